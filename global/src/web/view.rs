//! Links and wording that the templates share.

use jump_runs::api::{BoardRow, RankingRow, url_escaped};
use jump_runs::{Clock, MapName, PlayerName, RunTime, Timestamp, text};

/// What the templates ask of a player's name.
pub trait NameView {
    /// In the query, where even `..` is only text.
    fn query(&self) -> String;
    /// Its stretches of one colour, as the game draws them: whether green, and the text.
    fn stretches(&self) -> Vec<(bool, String)>;
}

impl NameView for PlayerName {
    fn query(&self) -> String {
        format!("name={}", url_escaped(&self.to_text()))
    }

    fn stretches(&self) -> Vec<(bool, String)> {
        let stretches = self.as_bytes().chunk_by(|a, b| a.is_ascii() == b.is_ascii());
        stretches.map(|bytes| (!bytes[0].is_ascii(), text::plain(bytes))).collect()
    }
}

pub fn map_url(map: &MapName) -> String {
    format!("/maps/{}", url_escaped(map.as_str()))
}

pub fn is_imported(row: &BoardRow) -> bool {
    row.clock == Clock::Imported
}

/// The gap to the record; nothing for the record itself.
pub fn gap(row: &BoardRow, record: &Option<RunTime>) -> String {
    record.filter(|_| row.rank > 1).map(|record| (row.time - record).to_string()).unwrap_or_default()
}

pub fn percent(row: &RankingRow) -> String {
    row.percent.map_or_else(|| "–".into(), |percent| format!("{percent:.1}%"))
}

/// `12,345`.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 map`, `2 maps`.
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `5 min ago`, or the day for anything older than a month.
pub fn ago(date: &Timestamp) -> String {
    match (Timestamp::now().ms() - date.ms()) / 60_000 {
        ..1 => "just now".into(),
        minutes @ 1..60 => format!("{minutes} min ago"),
        minutes @ 60..1440 => format!("{} h ago", minutes / 60),
        minutes @ 1440..43_200 => format!("{} ago", counted(minutes / 1440, "day")),
        _ => date.day(),
    }
}
