//! `<map>.t`, and the `<map>.ini` that came before it.

use std::collections::HashMap;

use chrono::{NaiveDate, NaiveTime};

use super::words::{self, Word};
use super::{Row, Uid};
use crate::{PlayerName, RunTime, Timestamp, text};

/// The day that the classic mod gives a time without a date: 5 March 2002.
pub const UNDATED: Timestamp = Timestamp::from_ms(1_015_286_400_000);

/// A user's best on a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Time {
    /// The start of the day in UTC, plus a millisecond for each equal time of that day that is listed earlier.
    /// `None` if the file's date is not in the calendar.
    pub date: Option<Timestamp>,
    pub time: RunTime,
    pub uid: Uid,
    pub completions: u32,
}

/// A line of `<map>.ini`, from before there were uids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OldestTime {
    pub date: Option<Timestamp>,
    pub time: RunTime,
    pub player: PlayerName,
}

/// Reads `<map>.t`. The `Jump067` layout lists its top ten twice, so a user can have two rows.
pub fn read_times(file: &[u8]) -> Vec<Row<Time>> {
    let file = words::original(file);
    let mut words = words::split_uncommented(&file);
    let is_marker = |word: &Word| word.is("JUMPMOD067TOP10TIMES") || word.is("JUMPMOD067ALLTIMES");
    if words.first().is_some_and(|header| header.is("Jump067")) {
        words.drain(..words.iter().position(is_marker).unwrap_or(words.len().min(3)));
        words.retain(|word| !is_marker(word));
    }
    let ends_in_mid_word = file.last().is_some_and(|&byte| byte == 0 || !words::is_space(byte));
    let mut ties = HashMap::new();
    let mut rows = Vec::new();
    // Each record starts with a date, so a damaged one cannot shift those after it.
    let mut groups = words.chunk_by(|_, next| !is_date(next)).peekable();
    while let Some(group) = groups.next() {
        let (record, rest) = group.split_at(if is_date(&group[0]) { group.len().min(4) } else { 0 });
        if let Some(first) = record.first() {
            let mut time = read_record(record, ends_in_mid_word && groups.peek().is_none());
            if let Ok(Time { date: Some(date), time, .. }) = &mut time {
                let earlier: &mut i64 = ties.entry((*date, *time)).or_default();
                *date = Timestamp::from_ms(date.ms() + *earlier);
                *earlier += 1;
            }
            rows.push(first.row(time));
        }
        rows.extend(words::lines(rest).map(|line| line[0].row(Err(not_a_time(line)))));
    }
    rows
}

/// Writes `<map>.t`. The times must be in the order of the board.
pub fn write_times(times: &[Time]) -> Vec<u8> {
    let line = |time: &Time| {
        let day = time.date.unwrap_or(UNDATED).max(YEAR_2000).utc().format("%d/%m/%y");
        format!("{day} {}000 {} {}\n", time.time, time.uid, time.completions).into_bytes()
    };
    times.iter().flat_map(line).collect()
}

/// Two digits cannot name an earlier year.
const YEAR_2000: Timestamp = Timestamp::from_ms(946_684_800_000);

/// Reads `<map>.ini`: `seconds item player`, and a date in all but the earliest files.
pub fn read_oldest_times(file: &[u8]) -> Vec<Row<OldestTime>> {
    let file = words::original(file);
    let words = words::split_uncommented(&file);
    let mut rest = match words.as_slice() {
        [header, _map, rest @ ..] if header.is("Jump020") => rest,
        [header, rest @ ..] if header.is("Jump015") => rest,
        all => all,
    };
    let mut rows = Vec::new();
    while let Some(first) = rest.first() {
        let (length, value) = match rest {
            [time, _item, player, after @ ..] if seconds(time).is_some() => {
                let dated = after.first().filter(|word| is_date(word));
                let (date, player) = (dated.map_or(Some(UNDATED), date), PlayerName::truncated(player.bytes));
                (3 + usize::from(dated.is_some()), positive_time(time).map(|time| OldestTime { date, time, player }))
            }
            _ => {
                let length = (1..rest.len()).find(|&next| seconds(&rest[next]).is_some()).unwrap_or(rest.len());
                (length, Err(format!("{} is not seconds, an item and a player", words::quote(&rest[..length]))))
            }
        };
        rows.push(first.row(value));
        rest = &rest[length..];
    }
    rows
}

fn read_record(record: &[Word], may_be_cut: bool) -> Result<Time, String> {
    let (time, uid, completions) = match record {
        [_, time, uid, completions] => (time, uid, completions.parse::<i32>()),
        [_, time, uid] if !may_be_cut => (time, uid, Some(1)),
        _ if may_be_cut => return Err(format!("the file ends in the middle of {}", words::quote(record))),
        _ => return Err(not_a_time(record)),
    };
    let time = positive_time(time)?;
    let (uid, completions) = uid.parse().zip(completions).ok_or_else(|| not_a_time(record))?;
    Ok(Time { date: date(&record[0]), time, uid, completions: completions.max(1).unsigned_abs() })
}

fn not_a_time(words: &[Word]) -> String {
    format!("{} is not a date, seconds, a uid and completions", words::quote(words))
}

fn positive_time(word: &Word) -> Result<RunTime, String> {
    let time = seconds(word).filter(|time| *time > RunTime::ZERO);
    time.ok_or_else(|| format!("{} is not a time in seconds above zero", words::quote(&[*word])))
}

/// Under some locales, C prints a decimal comma.
fn seconds(word: &Word) -> Option<RunTime> {
    text::from_bytes(word.bytes).replace(',', ".").parse().ok()
}

/// Whether a word stands for a date, in the calendar or not. A wrong clock has classic write `01/01/-30`.
fn is_date(word: &Word) -> bool {
    let fields = || word.bytes.split(|&byte| byte == b'/');
    let is_number = |bytes| Word { bytes, ..*word }.parse::<i64>().is_some();
    date_fields(word).is_some() || fields().count() == 3 && fields().all(is_number)
}

fn date_fields(word: &Word) -> Option<[u32; 3]> {
    let mut fields = word.bytes.split(|byte| b"/.-".contains(byte)).map(|bytes| Word { bytes, ..*word }.parse());
    let date = [fields.next()??, fields.next()??, fields.next()??];
    fields.next().is_none().then_some(date)
}

fn date(word: &Word) -> Option<Timestamp> {
    let (year, month, day) = match date_fields(word)? {
        [year @ 1990..=2099, month, day] | [day, month, year @ 1990..=2099] => (year, month, day),
        [day, month, year @ 0..=99] => (2000 + year, month, day),
        _ => return None,
    };
    Some(NaiveDate::from_ymd_opt(year as i32, month, day)?.and_time(NaiveTime::MIN).and_utc().into())
}
