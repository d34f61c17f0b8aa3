//! Admin accounts. Passwords are hashed with Argon2 on the workers, and stored no other way.

use argon2::password_hash::{PasswordHash, SaltString};
use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use rusqlite::{Connection, Row};

use crate::query::{Columns, Query};
use crate::{Access, Error, Request, Result};

/// An account. Its name is unrelated to any player's, and matched in any case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Admin {
    pub name: String,
    pub level: u8,
}

/// A password as it was typed. It has no `Debug` or `Display`, so that it cannot reach a log.
#[derive(Clone, PartialEq, Eq)]
pub struct Password(pub Vec<u8>);

impl Password {
    pub(crate) fn hash(&self) -> Result<String> {
        if self.0.is_empty() {
            return Err(Error::refused("a password cannot be empty"));
        }
        let mut salt = [0; 16];
        getrandom::fill(&mut salt).map_err(|error| Error::refused(format!("no random salt to be had: {error}")))?;
        SaltString::encode_b64(&salt)
            .and_then(|salt| Ok(Argon2::default().hash_password(&self.0, &salt)?.to_string()))
            .map_err(|error| Error::refused(format!("the password cannot be hashed: {error}")))
    }

    fn matches(&self, hash: &str) -> bool {
        PasswordHash::new(hash).is_ok_and(|hash| Argon2::default().verify_password(&self.0, &hash).is_ok())
    }
}

/// Checks a login. Each takes the query worker some tens of milliseconds, so the caller throttles them.
pub struct LogIn {
    pub name: String,
    pub password: Password,
}

impl Request for LogIn {
    type Reply = Option<Admin>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let account =
            db.first("SELECT name, level, password_hash FROM admins WHERE name = ?1", &[&self.name], |row| {
                Ok((read(row)?, row.column::<String>(2)?))
            })?;
        match account {
            Some((admin, hash)) => Ok(self.password.matches(&hash).then_some(admin)),
            None => {
                // As slow as a wrong password, so that timing does not tell which names exist.
                let _ = self.password.hash();
                Ok(None)
            }
        }
    }
}

/// Adds an account under a name that is free.
pub struct AddAdmin {
    pub admin: Admin,
    pub password: Password,
}

impl Request for AddAdmin {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        let Admin { name, level } = &self.admin;
        match db.change("INSERT OR IGNORE INTO admins VALUES (?1, ?2, ?3)", &[name, &self.password.hash()?, level])? {
            0 => Err(Error::refused(format!("there is an admin called {name} already"))),
            _ => Ok(()),
        }
    }
}

/// Changes an account's level, its password, or both.
pub struct ChangeAdmin {
    pub name: String,
    pub level: Option<u8>,
    pub password: Option<Password>,
    /// If given, nothing changes unless this is the present password.
    pub old_password: Option<Password>,
}

impl Request for ChangeAdmin {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        if let Some(password) = self.old_password.clone() {
            let admin = LogIn { name: self.name.clone(), password }.run(db)?;
            admin.ok_or_else(|| Error::refused("wrong name or password"))?;
        }
        let changed = db.change(
            "UPDATE admins SET level = coalesce(?2, level), password_hash = coalesce(?3, password_hash) WHERE name = ?1",
            &[&self.name, &self.level, &self.password.as_ref().map(Password::hash).transpose()?],
        )?;
        found(changed, &self.name)
    }
}

/// Deletes the account of that name.
pub struct RemoveAdmin(pub String);

impl Request for RemoveAdmin {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        found(db.change("DELETE FROM admins WHERE name = ?1", &[&self.0])?, &self.0)
    }
}

/// Lists the accounts, oldest first.
pub struct ListAdmins;

impl Request for ListAdmins {
    type Reply = Vec<Admin>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        db.all("SELECT name, level FROM admins ORDER BY rowid", &[], read)
    }
}

fn read(row: &Row) -> rusqlite::Result<Admin> {
    Ok(Admin { name: row.column(0)?, level: row.column(1)? })
}

fn found(changed: usize, name: &str) -> Result<()> {
    if changed == 0 { Err(Error::refused(format!("there is no admin called {name}"))) } else { Ok(()) }
}
