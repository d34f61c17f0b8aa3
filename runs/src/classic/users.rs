//! `users.t` and `lastseen.ini`.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::Row;
use super::words::{self, Word};
use crate::{PlayerName, Timestamp};

/// A user's number on one port.
pub type Uid = u32;

/// How many users the classic mod can hold; their uids must be below this.
pub const MAX_USERS: usize = 2048;

/// A line of `users.t`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct User {
    pub uid: Uid,
    pub maps: u32,
    pub points: u32,
    pub name: PlayerName,
}

/// Words for each user in today's layout, `JumpMod084` and `JumpMod067`. Each has the uid first and the name last.
const WIDTHS: [usize; 3] = [4, 10, 9];

/// Reads `users.t` in any layout. Headers go missing, so the layout is the one that explains most of the file.
pub fn read_users(file: &[u8]) -> Vec<Row<User>> {
    let file = words::original(file);
    let words = words::split_uncommented(&file);
    let (words, widths) = match words.split_first() {
        Some((header, rest)) if header.is("JumpMod084") => (rest, [10, 9, 4]),
        Some((header, rest)) if header.is("JumpMod067") => (rest, [9, 10, 4]),
        _ => (words.as_slice(), WIDTHS),
    };
    let flawless = widths.into_iter().map(|width| by_word(words, width)).find(|rows| rising(rows) == rows.len());
    let mut rows = flawless.unwrap_or_else(|| {
        let readings = widths.map(|width| [by_line(words, width), by_word(words, width)].map(|rows| (width, rows)));
        // Of equal readings, `min_by_key` keeps the first.
        let best = readings.into_iter().flatten().min_by_key(|(width, rows)| Reverse(width * plausibility(rows)));
        best.map(|(_, rows)| rows).unwrap_or_default()
    });
    let mut taken = HashSet::new();
    for row in &mut rows {
        if let Ok(User { uid, name, .. }) = row.value
            && !taken.insert(uid)
        {
            row.value = Err(format!("{name} has uid {uid}, which an earlier user has"));
        }
    }
    rows
}

/// Writes `users.t` in today's layout. The names must come from [`super::storable_names`].
pub fn write_users(users: &[User]) -> Vec<u8> {
    let line = |user: &User| {
        [format!("{} {} {} ", user.uid, user.maps, user.points).as_bytes(), user.name.as_bytes(), b"\n"].concat()
    };
    users.iter().flat_map(line).collect()
}

/// Reads `lastseen.ini`.
pub fn read_last_seen(file: &[u8]) -> Vec<Row<(Uid, Timestamp)>> {
    let file = words::original(file);
    let words = words::split_uncommented(&file);
    let mut rows = Vec::new();
    // A moment has too many digits for a uid, so each pair starts at a small number.
    for pair in words.chunk_by(|_, next| next.parse::<u16>().is_none_or(|uid| uid == 0)).flat_map(|run| run.chunks(2)) {
        let visit = match pair {
            [uid, at] => {
                uid.parse().zip(at.parse::<u32>().map(|seconds| Timestamp::from_ms(i64::from(seconds) * 1000)))
            }
            _ => None,
        };
        rows.push(pair[0].row(visit.ok_or_else(|| format!("{} is not a uid and a Unix time", words::quote(pair)))));
    }
    rows
}

/// Writes `lastseen.ini`.
pub fn write_last_seen(visits: &[(Uid, Timestamp)]) -> Vec<u8> {
    visits.iter().flat_map(|(uid, at)| format!(" {uid} {}", at.ms() / 1000).into_bytes()).collect()
}

/// Read the right way, uids rise and most names are not numbers.
fn plausibility(rows: &[Row<User>]) -> usize {
    let is_named = |row: &&Row<User>| row.value.as_ref().is_ok_and(|user| !user.name.as_bytes()[0].is_ascii_digit());
    rising(rows) + rows.iter().filter(is_named).count()
}

/// How many users follow none, or one with a lower uid.
fn rising(rows: &[Row<User>]) -> usize {
    let uids: Vec<_> = rows.iter().filter_map(|row| Some(row.value.as_ref().ok()?.uid)).collect();
    uids.len().min(1) + uids.windows(2).filter(|pair| pair[0] < pair[1]).count()
}

fn by_line(words: &[Word], width: usize) -> Vec<Row<User>> {
    words::lines(words).map(|line| row(line, width)).collect()
}

/// Reads regardless of lines. After a damaged user it goes on where the next one starts.
fn by_word(mut words: &[Word], width: usize) -> Vec<Row<User>> {
    let starts_user = |words: &[Word]| numbers(words, width).is_some();
    let mut rows = Vec::new();
    while !words.is_empty() {
        let after = |count: usize| words.get(count..).unwrap_or_default();
        let length = if !starts_user(words) {
            (1..words.len()).find(|&count| starts_user(after(count))).unwrap_or(words.len())
        } else if words.len() >= width && users_ahead(after(width - 1), width) > users_ahead(after(width), width) {
            // A name made of control codes that count as white space.
            width - 1
        } else {
            width.min(words.len())
        };
        rows.push(row(&words[..length], width));
        words = after(length);
    }
    rows
}

/// For how many users, up to a few, reading from here stays in step. A name can be a number, so one proves little.
fn users_ahead(words: &[Word], width: usize) -> usize {
    const ENOUGH: usize = 4;
    let in_step = words.chunks(width).take(ENOUGH).take_while(|user| numbers(user, width).is_some()).count();
    if in_step * width == words.len() { ENOUGH } else { in_step }
}

/// The uid, maps and points, if the words start with as many numbers as a user has.
fn numbers(words: &[Word], width: usize) -> Option<(Uid, u32, u32)> {
    let numbers: Vec<i64> = words.get(..width - 1)?.iter().map(Word::parse).collect::<Option<_>>()?;
    let count = |number: i64| u32::try_from(number).unwrap_or(0);
    Some((u16::try_from(numbers[0]).ok()?.into(), count(numbers[1]), count(numbers[width - 2])))
}

fn row(words: &[Word], width: usize) -> Row<User> {
    let name = words.iter().skip(width - 1).map(|word| word.bytes).collect::<Vec<_>>().join(&b'_');
    words[0].row(match numbers(words, width) {
        Some((uid, ..)) if name.is_empty() => Err(format!("user {uid} has no name")),
        // Several words are a name with spaces, which the classic mod would have stored this way.
        Some((uid, maps, points)) if words.len() == width || name.len() <= PlayerName::MAX_LEN => {
            Ok(User { uid, maps, points, name: PlayerName::truncated(&name) })
        }
        _ => Err(format!("{} is not {} numbers and a name", words::quote(words), width - 1)),
    })
}
