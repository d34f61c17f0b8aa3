//! The account of what became of every row of a source.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use jump_runs::classic::{Roster, UNDATED, Uid};
use jump_runs::{PlayerName, Timestamp};

use super::Changes;

/// Counts rows, and passes on a line for each one that is skipped, so that memory does not grow with them.
pub struct Ledger<'a> {
    pub tallies: BTreeMap<Subject, Tally>,
    /// Filled in at the end.
    pub changes: Changes,
    say: Box<dyn FnMut(&str) + 'a>,
}

/// A kind of row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Players,
    Visits,
    Times,
    Replays,
    Maps,
    Settings,
    Admins,
    Bans,
}

/// What became of the rows of one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub imported: u64,
    pub merged: u64,
    pub skipped: u64,
}

/// What became of a row that was not skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Imported,
    /// The same, or something better, was here already.
    Merged,
}

/// Where in the source a row is.
#[derive(Clone, Copy, Debug)]
pub enum Place<'a> {
    File(&'a str),
    Line(&'a str, u32),
    /// A table of Refresh's database, and a row id.
    Row(&'a str, i64),
}

impl<'a> Ledger<'a> {
    /// `say` gets each skip and note as a line.
    pub fn new(say: impl FnMut(&str) + 'a) -> Self {
        Self { tallies: BTreeMap::new(), changes: Changes::default(), say: Box::new(say) }
    }

    pub fn count(&mut self, subject: Subject, outcome: Outcome) {
        let tally = self.tallies.entry(subject).or_default();
        match outcome {
            Outcome::Imported => tally.imported += 1,
            Outcome::Merged => tally.merged += 1,
        }
    }

    pub fn skip(&mut self, subject: Subject, place: Place, reason: impl Display) {
        self.tallies.entry(subject).or_default().skipped += 1;
        (self.say)(&format!("skipped: {place}: {reason}"));
    }

    /// Says something about a row that is not skipped.
    pub fn note(&mut self, place: Place, remark: impl Display) {
        (self.say)(&format!("note: {place}: {remark}"));
    }

    /// Whose time a row is, with a note if the source has lost the name.
    pub fn name(&mut self, place: Place, roster: &Roster, uid: Uid) -> PlayerName {
        let name = roster.name(uid);
        if !roster.knows(uid) {
            self.note(place, format!("no user has the number {uid}, so the time goes to {name}"));
        }
        name
    }

    /// A time's date, with a note if the source's cannot be read.
    pub fn date(&mut self, place: Place, date: Option<Timestamp>) -> Timestamp {
        date.unwrap_or_else(|| {
            self.note(place, format!("the date is not in the calendar, so the time is dated {}", UNDATED.day()));
            UNDATED
        })
    }
}

impl Outcome {
    /// `Imported` for a row that is new here.
    pub fn of(is_new: bool) -> Self {
        if is_new { Self::Imported } else { Self::Merged }
    }
}

impl Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Players => "players",
            Self::Visits => "last visits",
            Self::Times => "times",
            Self::Replays => "replays",
            Self::Maps => "map list",
            Self::Settings => "settings files",
            Self::Admins => "admins",
            Self::Bans => "bans",
        })
    }
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A file's name is as untrusted as its contents.
        let printable = |name: &str| name.replace(char::is_control, "?");
        match self {
            Self::File(file) => f.write_str(&printable(file)),
            Self::Line(file, line) => write!(f, "{} line {line}", printable(file)),
            Self::Row(table, row) => write!(f, "{} table {table} row {row}", crate::FILE_NAME),
        }
    }
}
