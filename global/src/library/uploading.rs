//! A mapper's upload.

use std::path::Path;

use jump_mapfile::{Bundle, BundleLimits, LeftOut, Size};

use super::changes::Review;
use super::intake::{Intake, Origin, Taken};
use super::packages::{self, Sender, Status};
use super::publishing;
use crate::db::{Database, Tx};
use crate::error::{Error, Result};
use crate::players::PlayerId;

/// The largest file that is taken.
pub const LARGEST_UPLOAD: u64 = 128 << 20;
/// How many maps of one account can wait before it may send more.
const MOST_WAITING: u32 = 20;
/// Anybody can register, and nobody may fill the disk.
const MOST_WAITING_BYTES: u64 = 4 << 30;

/// What came of an upload.
#[derive(Debug, Default)]
pub struct Uploaded {
    /// Each with whether the library had it already.
    pub maps: Vec<(Review, bool)>,
    /// Each is a sentence about a map that was not taken.
    pub refusals: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

/// Refuses before the file is read, if too much waits for the moderators.
pub fn check_room(tx: &mut Tx, account: PlayerId) -> Result<()> {
    let sql = "SELECT COUNT(*) FROM packages WHERE account = ?1 AND status = 'waiting'";
    if tx.value::<u32>(sql, &[&account])? >= MOST_WAITING {
        return Err(Error::Denied(format!(
            "you have {MOST_WAITING} maps waiting: withdraw one, or wait for a moderator"
        )));
    }
    let sql = "SELECT CAST(COALESCE(SUM(size), 0) AS BIGINT) FROM package_files JOIN packages ON id = package
               WHERE status = 'waiting' AND account IS NOT NULL";
    if tx.value::<u64>(sql, &[])? >= MOST_WAITING_BYTES {
        let limit = Size(MOST_WAITING_BYTES);
        return Err(Error::Denied(format!("{limit} of uploads are waiting for the moderators: try again another day")));
    }
    Ok(())
}

/// Takes in the maps of a file, which its sender called `name`. They wait for a moderator.
pub fn take(database: &Database, file: &Path, name: &str, sender: Sender) -> Result<Uploaded> {
    let bundle = Bundle::of_file(file, name, BundleLimits::UPLOAD)
        .map_err(|error| Error::Invalid(format!("\"{name}\" {error}")))?;
    if bundle.maps().len() == 0 {
        let refused = bundle.left_out().iter().find(|file| file.name.to_ascii_lowercase().ends_with(".bsp"));
        return Err(Error::Invalid(match refused {
            Some(LeftOut { name, reason }) => format!("\"{name}\" {reason}"),
            None => format!("\"{name}\" holds no map: pack the .bsp together with its textures"),
        }));
    }
    let origin = Origin { sender, ..Origin::default() };
    let (mut intake, mut uploaded) = (Intake::new(database, &bundle, &origin)?, Uploaded::default());
    for map in bundle.maps() {
        match intake.take(map) {
            Ok(Taken { mut package, is_new }) => {
                if is_new {
                    database.write(|tx| withdraw_earlier(tx, database, &package))?;
                } else if package.status == Status::Waiting && package.sender.account == origin.sender.account {
                    database.write(|tx| package.mend_credits(tx, &origin.sender.credits))?;
                }
                uploaded.maps.push((database.read(|tx| Review::of(tx, database.files(), package))?, !is_new));
            }
            Err(error @ Error::Storage(_)) => return Err(error),
            Err(error) => uploaded.refusals.push(error.to_string()),
        }
    }
    if uploaded.maps.is_empty() {
        return Err(Error::Invalid(uploaded.refusals.join("; ")));
    }
    Ok(Uploaded { left_out: intake.left_out(), ..uploaded })
}

/// A mapper who mends a map and sends it again means the moderators to see only that.
fn withdraw_earlier(tx: &mut Tx, database: &Database, newest: &packages::Package) -> Result<()> {
    for mut earlier in packages::of_map(tx, &newest.map)? {
        if earlier.status == Status::Waiting
            && earlier.sender.account == newest.sender.account
            && earlier.row < newest.row
        {
            publishing::reject(tx, database.files(), &mut earlier, "A later upload took its place.")?;
        }
    }
    Ok(())
}
