//! Programs that hold a token: game servers, verifiers and moderators' tools.

use jump_runs::Timestamp;
use jump_runs::api::Secret;

use crate::db::{Row, Tx};
use crate::error::{Error, Result};
use crate::secrets;

/// As much of a name as fits a board in the game.
const MAX_NAME: usize = 24;

/// The holder of a valid token.
#[derive(Debug, Clone)]
pub struct Client {
    pub id: i64,
    pub name: String,
    pub role: Role,
}

/// What a token is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Server,
    Verifier,
    Moderator,
}

impl Role {
    /// The word in the database and in messages.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Server => "server",
            Self::Verifier => "verifier",
            Self::Moderator => "moderator",
        }
    }
}

/// Gives a name its token, of which only a hash is kept. A revoked name gets a new one and keeps its runs.
pub fn add(tx: &mut Tx, name: &str, role: Role) -> Result<Secret> {
    if name.trim().is_empty() || name.len() > MAX_NAME || !name.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return Err(Error::Invalid(format!(
            "{name:?} cannot be a name: use 1 to {MAX_NAME} printable ASCII characters"
        )));
    }
    let token = secrets::token()?;
    let added = tx.execute(
        "INSERT INTO clients (name, role, token_hash, created) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT (name) DO UPDATE SET token_hash = ?3, role = ?2 WHERE clients.token_hash IS NULL",
        &[&name, &role.as_str(), &token.digest(), &Timestamp::now()],
    )?;
    if added == 0 {
        return Err(Error::Conflict(format!("{name:?} has a token already: revoke it first, or choose another name")));
    }
    Ok(token)
}

/// Ends a token at once.
pub fn revoke(tx: &mut Tx, name: &str) -> Result<()> {
    match tx.execute("UPDATE clients SET token_hash = NULL, presence = NULL WHERE name = ?1", &[&name])? {
        0 => Err(Error::NotFound(format!("nothing is named {name:?}: `jump-global tokens` lists the names"))),
        _ => Ok(()),
    }
}

/// Whose token this is.
pub fn authenticate(tx: &mut Tx, token: &Secret) -> Result<Client> {
    tx.first("SELECT id, name, role FROM clients WHERE token_hash = ?1", &[&token.digest()], read)?.ok_or_else(|| {
        Error::Unauthorized("the token is unknown or revoked: ask the service's operator for a new one".into())
    })
}

/// Every client, and whether its token is still valid.
pub fn list(tx: &mut Tx) -> Result<Vec<(Client, bool)>> {
    tx.all("SELECT id, name, role, token_hash IS NOT NULL FROM clients ORDER BY name", &[], |row| {
        Ok((read(row)?, row.take()?))
    })
}

fn read(row: &mut Row) -> Result<Client> {
    let (id, name, word) = (row.take()?, row.take()?, row.take::<String>()?);
    let role = [Role::Server, Role::Verifier, Role::Moderator].into_iter().find(|role| role.as_str() == word);
    Ok(Client { id, name, role: role.ok_or_else(|| Error::Storage(format!("unknown role {word:?}")))? })
}
