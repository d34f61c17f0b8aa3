//! Links and wording that the templates share.

use std::collections::BTreeSet;

use jump_runs::api::{BoardRow, Page, RankingRow, url_escaped};
use jump_runs::{Clock, Digest, MapName, PlayerName, RunTime, Timestamp, text};

use crate::http::App;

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

/// The website's address without its last slash, or nothing if the service was not told it.
pub fn site(app: &App) -> String {
    app.settings.public_url.as_deref().unwrap_or_default().trim_end_matches('/').to_owned()
}

pub fn map_url(map: &MapName) -> String {
    format!("/maps/{}", url_escaped(map.as_str()))
}

/// The page of a board that has a player's row.
pub fn row_url(map: &MapName, version: &Option<Digest>, player: &PlayerName) -> String {
    let version = version.map(|version| format!("version={version}&")).unwrap_or_default();
    format!("{}?{version}player={}#own", map_url(map), url_escaped(&player.to_text()))
}

/// The first and last pages and those around this one. `None` stands for those that are left out.
pub fn page_numbers<T>(list: &Page<T>) -> Vec<Option<u32>> {
    let near = list.page.saturating_sub(2).max(1)..=list.page.saturating_add(2).min(list.pages);
    let numbers = BTreeSet::from_iter(near.chain([1, list.pages]));
    let with_gap = |&number: &u32| {
        let follows_a_gap = number > 1 && !numbers.contains(&(number - 1));
        follows_a_gap.then_some(None).into_iter().chain([Some(number)])
    };
    numbers.iter().flat_map(with_gap).collect()
}

/// Whether a map's name is too long to be kept on one line everywhere.
pub fn is_long(map: &MapName) -> bool {
    map.as_str().len() > 20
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
