//! Logging in, and taking a login up again.

use jump_runs::api::{Login, LoginId, Resumed};

use crate::accounts::{self, logins};
use crate::db::Tx;
use crate::error::Result;
use crate::players::PlayerId;

/// Logs in a player who has proved who they are.
pub fn start(tx: &mut Tx, player: PlayerId, server: i64) -> Result<Login> {
    let token = logins::issue(tx, player, server)?;
    let Resumed { account, credited } = resume(tx, token.digest(), server)?;
    Ok(Login { token, account, credited })
}

/// Takes up a login again.
pub(crate) fn resume(tx: &mut Tx, login: LoginId, server: i64) -> Result<Resumed> {
    let player = logins::renew(tx, login, server)?;
    Ok(Resumed { credited: 0, account: accounts::load(tx, player)? })
}
