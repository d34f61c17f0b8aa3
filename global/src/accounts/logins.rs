//! Remembered logins. Each belongs to the website, or to the game server that asked for it until that shares it.

use jump_runs::api::{LoginId, Secret};
use jump_runs::{Digest, Timestamp};

use crate::db::Tx;
use crate::error::{Error, Result};
use crate::players::PlayerId;
use crate::secrets;

/// Stands for a game server's id in the website's logins.
pub const WEBSITE: i64 = 0;
/// A login ends after this long without use.
pub(crate) const LIFETIME_DAYS: i64 = 90;
/// The login ?1, if the server ?2 may use it.
const USABLE: &str = "token_hash = ?1 AND (server = ?2 OR network IS NOT NULL AND ?2 <> 0)";

/// Makes a login, and returns its token.
pub(crate) fn issue(tx: &mut Tx, player: PlayerId, server: i64) -> Result<Secret> {
    tx.execute("DELETE FROM logins WHERE player = ?1 AND used < ?2", &[&player, &oldest_valid_use()])?;
    let token = secrets::token()?;
    tx.execute(
        "INSERT INTO logins (token_hash, player, server, used) VALUES (?1, ?2, ?3, ?4)",
        &[&token.digest(), &player, &server, &Timestamp::now()],
    )?;
    Ok(token)
}

/// Notes that a valid login is in use, and says whose it is.
pub(crate) fn renew(tx: &mut Tx, login: LoginId, server: i64) -> Result<PlayerId> {
    let player = require(tx, login, server)?;
    tx.execute("UPDATE logins SET used = ?2 WHERE token_hash = ?1", &[&login, &Timestamp::now()])?;
    Ok(player)
}

/// Whose login this is, if it is valid on this server.
pub fn find(tx: &mut Tx, login: LoginId, server: i64) -> Result<Option<PlayerId>> {
    tx.find(
        &format!("SELECT player FROM logins WHERE {USABLE} AND used >= ?3 AND ended IS NULL"),
        &[&login, &server, &oldest_valid_use()],
    )
}

/// Like [`find`], for a login that must be valid.
pub(crate) fn require(tx: &mut Tx, login: LoginId, server: i64) -> Result<PlayerId> {
    find(tx, login, server)?.ok_or_else(|| Error::Denied("this login has ended: log in again".into()))
}

/// Lets every game server use a login. The first network that is named stays its own.
pub(crate) fn share(tx: &mut Tx, login: LoginId, server: i64, network: Digest) -> Result<()> {
    require(tx, login, server)?;
    tx.execute("UPDATE logins SET network = ?2 WHERE token_hash = ?1 AND network IS NULL", &[&login, &network])
        .map(drop)
}

/// Checks that a shared login is shown from the network in which it was made.
pub(crate) fn require_network(tx: &mut Tx, login: LoginId, network: Digest) -> Result<()> {
    let fits = tx.exists("SELECT 1 FROM logins WHERE token_hash = ?1 AND network = ?2", &[&login, &network])?;
    fits.then_some(()).ok_or_else(|| Error::Denied("this login was made in another network: log in again".into()))
}

/// Whether a run is the player's own: they held a login at the finish.
pub(crate) fn vouches(
    tx: &mut Tx,
    player: PlayerId,
    server: i64,
    login: Option<LoginId>,
    date: Timestamp,
) -> Result<bool> {
    tx.exists(
        &format!("SELECT 1 FROM logins WHERE {USABLE} AND player = ?3 AND (ended IS NULL OR ended > ?4)"),
        &[&login, &server, &player, &date],
    )
}

/// Ends one login.
pub fn end(tx: &mut Tx, login: LoginId, server: i64) -> Result<()> {
    let sql = format!("UPDATE logins SET ended = ?3 WHERE {USABLE} AND ended IS NULL");
    tx.execute(&sql, &[&login, &server, &Timestamp::now()]).map(drop)
}

/// Ends all of a player's logins but one, and the codes that could make another.
pub(crate) fn end_all(tx: &mut Tx, player: PlayerId, keep: Option<LoginId>) -> Result<()> {
    tx.execute("UPDATE accounts SET code_hash = NULL, reset_hash = NULL WHERE player = ?1", &[&player])?;
    let sql = "UPDATE logins SET ended = ?3 WHERE player = ?1 AND token_hash <> COALESCE(?2, '') AND ended IS NULL";
    tx.execute(sql, &[&player, &keep, &Timestamp::now()]).map(drop)
}

/// The game servers on which the player has logged in, and when each login was last used.
pub(crate) fn on_servers(tx: &mut Tx, player: PlayerId) -> Result<Vec<(String, Timestamp)>> {
    tx.all(
        "SELECT name, MAX(used) FROM logins JOIN clients ON id = server WHERE player = ?1 AND used >= ?2
         AND ended IS NULL GROUP BY name ORDER BY name",
        &[&player, &oldest_valid_use()],
        |row| Ok((row.take()?, row.take()?)),
    )
}

fn oldest_valid_use() -> i64 {
    Timestamp::now().ms() - LIFETIME_DAYS * 24 * 60 * 60 * 1000
}
