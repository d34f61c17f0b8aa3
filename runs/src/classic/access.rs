//! `admin.cfg` and `jumpbans.ini`.

use std::net::Ipv4Addr;

use chrono::DateTime;

use super::Row;
use super::words::{self, Word};
use crate::{PlayerName, Timestamp, text};

/// A line of `admin.cfg`. It has no `Debug`, because the password is in the clear.
#[derive(Clone, PartialEq, Eq)]
pub struct Admin {
    pub name: String,
    pub password: Vec<u8>,
    pub level: u8,
}

/// A line of `jumpbans.ini`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ban {
    pub who: Banned,
    pub flags: u32,
    /// `None` is for good.
    pub expires: Option<Timestamp>,
}

/// Whom a ban is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Banned {
    Name(PlayerName),
    /// All addresses that share the first `octets` with this one.
    Addresses {
        first: Ipv4Addr,
        octets: u8,
    },
}

/// Stands for any octet.
const WILDCARD: u16 = 256;

/// Reads `admin.cfg`. No reason for a bad row quotes it, since it may hold a password.
pub fn read_admins(file: &[u8]) -> Vec<Row<Admin>> {
    records(file, "Jump039", 3, |record| {
        let malformed = || "it is not a name, a password and a level".to_owned();
        let [name, password, level] = record else { return Err(malformed()) };
        let level = level.parse().ok_or_else(malformed)?;
        Ok(Admin { name: text::from_bytes(name.bytes), password: password.bytes.to_vec(), level })
    })
}

/// Reads `jumpbans.ini`.
pub fn read_bans(file: &[u8]) -> Vec<Row<Ban>> {
    records(file, "Bans", 4, |record| {
        let malformed = || format!("{} is not a name or address, 0 or 1, flags and an expiry", words::quote(record));
        let [who, is_address, flags, expiry] = record else { return Err(malformed()) };
        let who = match is_address.parse::<u8>().ok_or_else(malformed)? {
            0 => Banned::Name(PlayerName::truncated(who.bytes)),
            _ => addresses(who)?,
        };
        let (flags, seconds) = flags.parse().zip(expiry.parse::<i64>()).ok_or_else(malformed)?;
        // An expiry beyond the calendar is for good too.
        let expires = DateTime::from_timestamp(seconds, 0).filter(|_| seconds > 0);
        Ok(Ban { who, flags, expires: expires.map(Timestamp::from) })
    })
}

/// Writes `jumpbans.ini`. Names must come from [`super::storable_names`].
pub fn write_bans(bans: &[Ban]) -> Vec<u8> {
    let mut file = b"Bans\n".to_vec();
    for ban in bans {
        match ban.who {
            Banned::Name(name) => file.extend([name.as_bytes(), b" 0"].concat()),
            Banned::Addresses { first, octets } => {
                let octet = |(index, octet): (u8, u8)| if index < octets { octet.into() } else { WILDCARD }.to_string();
                file.extend(((0..).zip(first.octets()).map(octet).collect::<Vec<_>>().join(".") + " 1").bytes());
            }
        }
        file.extend(format!(" {} {} \n", ban.flags, ban.expires.map_or(0, |at| at.ms() / 1000)).bytes());
    }
    file
}

/// Reads a record from each line, or several from one that holds whole records end to end.
fn records<T>(file: &[u8], header: &str, width: usize, read: impl Fn(&[Word]) -> Result<T, String>) -> Vec<Row<T>> {
    let file = words::original(file);
    let words = words::split_uncommented(&file);
    let body = &words[usize::from(words.first().is_some_and(|first| first.is(header)))..];
    let records =
        words::lines(body).flat_map(|line| line.chunks(if line.len() % width == 0 { width } else { line.len() }));
    records.map(|record| record[0].row(read(record))).collect()
}

fn addresses(word: &Word) -> Result<Banned, String> {
    let quoted = words::quote(&[*word]);
    let fields: Option<Vec<u16>> =
        word.bytes.split(|&byte| byte == b'.').map(|bytes| Word { bytes, ..*word }.parse()).collect();
    let fields = fields.filter(|fields| fields.len() == 4 && fields.iter().all(|&field| field <= WILDCARD));
    let fields = fields.ok_or_else(|| format!("{quoted} is not an IPv4 address"))?;
    let octets = fields.iter().take_while(|&&field| field != WILDCARD).count();
    if fields[octets..].iter().any(|&field| field != WILDCARD) {
        return Err(format!("{quoted} has a wildcard before a number, so it is no address range; ban a range by hand"));
    }
    let first: [u8; 4] = std::array::from_fn(|index| u8::try_from(fields[index]).unwrap_or(0));
    Ok(Banned::Addresses { first: first.into(), octets: octets as u8 })
}
