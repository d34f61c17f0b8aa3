//! Remembered logins. Each belongs to the game server that asked for it, or to the website.

use jump_runs::Timestamp;
use jump_runs::api::{LoginId, Secret};

use crate::db::Tx;
use crate::error::{Error, Result};
use crate::players::PlayerId;
use crate::secrets;

/// Stands for a game server's id in the website's logins.
pub const WEBSITE: i64 = 0;
/// A login ends after this long without use.
pub(crate) const LIFETIME_DAYS: i64 = 90;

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
        "SELECT player FROM logins WHERE token_hash = ?1 AND server = ?2 AND used >= ?3",
        &[&login, &server, &oldest_valid_use()],
    )
}

/// Like [`find`], for a login that must be valid.
pub(crate) fn require(tx: &mut Tx, login: LoginId, server: i64) -> Result<PlayerId> {
    find(tx, login, server)?.ok_or_else(|| Error::Denied("this login has ended: log in again".into()))
}

/// Whether a run is the player's own: they held a login at the finish, or have logged in on that server since.
pub(crate) fn vouches(
    tx: &mut Tx,
    player: PlayerId,
    server: i64,
    login: Option<LoginId>,
    date: Timestamp,
) -> Result<bool> {
    tx.exists(
        "SELECT 1 FROM logins WHERE player = ?1 AND server = ?2 AND (token_hash = ?3 OR used > ?4)",
        &[&player, &server, &login, &date],
    )
}

/// Ends one login.
pub fn end(tx: &mut Tx, login: LoginId, server: i64) -> Result<()> {
    tx.execute("DELETE FROM logins WHERE token_hash = ?1 AND server = ?2", &[&login, &server]).map(drop)
}

/// Ends all of a player's logins but one.
pub(crate) fn end_all(tx: &mut Tx, player: PlayerId, keep: Option<LoginId>) -> Result<()> {
    tx.execute("DELETE FROM logins WHERE player = ?1 AND token_hash <> COALESCE(?2, '')", &[&player, &keep]).map(drop)
}

/// The game servers that remember the player, and when each last did.
pub(crate) fn on_servers(tx: &mut Tx, player: PlayerId) -> Result<Vec<(String, Timestamp)>> {
    tx.all(
        "SELECT name, MAX(used) FROM logins JOIN clients ON id = server WHERE player = ?1 AND used >= ?2
         GROUP BY name ORDER BY name",
        &[&player, &oldest_valid_use()],
        |row| Ok((row.take()?, row.take()?)),
    )
}

fn oldest_valid_use() -> i64 {
    Timestamp::now().ms() - LIFETIME_DAYS * 24 * 60 * 60 * 1000
}
