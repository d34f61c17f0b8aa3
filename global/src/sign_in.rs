//! Logging in, which is where accounts meet records: it credits the runs that were held for the name's owner.

use jump_runs::api::{Login, LoginId, Resumed};

use crate::accounts::{self, logins};
use crate::db::Tx;
use crate::error::Result;
use crate::players::PlayerId;
use crate::records::runs;

/// Logs in a player who has proved who they are.
pub fn start(tx: &mut Tx, player: PlayerId, server: i64) -> Result<Login> {
    let token = logins::issue(tx, player, server)?;
    let Resumed { account, credited } = resume(tx, token.digest(), server)?;
    Ok(Login { token, account, credited })
}

/// Takes up a login again, which credits the runs that were held on this server.
pub(crate) fn resume(tx: &mut Tx, login: LoginId, server: i64) -> Result<Resumed> {
    let player = logins::renew(tx, login, server)?;
    Ok(Resumed { credited: runs::release_held(tx, player, Some(server))?, account: accounts::load(tx, player)? })
}
