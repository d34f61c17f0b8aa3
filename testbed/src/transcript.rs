//! Reading what the game prints, as a player's script would.

use jump_runs::PlayerName;

/// A finish, as it was announced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finish {
    pub line: String,
    /// As printed, such as `2.984`.
    pub time: String,
    pub ms: u32,
}

impl Finish {
    /// Reads a line that announces this player's ranked finish, or tells the reader of one that does not rank.
    pub fn parse(line: &str, name: &str) -> Option<Self> {
        let rest =
            (line.split_once(" finished in ").filter(|(shown, _)| is_shown_as(name, shown)).map(|(_, rest)| rest))
                .or_else(|| line.strip_prefix("Practice time: "))
                .or_else(|| line.strip_prefix("Your time of ").filter(|rest| rest.contains("not ranked")))?;
        let time = rest.split(' ').next().filter(|word| is_time(word))?;
        Some(Self { line: line.to_owned(), time: time.to_owned(), ms: time.replace('.', "").parse().ok()? })
    }
}

/// A guest goes by the claimed name that theirs looks like, with a mark.
fn is_shown_as(name: &str, shown: &str) -> bool {
    let likeness = |name: &str| name.parse().map(|name: PlayerName| name.likeness()).unwrap_or_default();
    name == shown || shown.strip_suffix("(guest)").is_some_and(|start| likeness(name).starts_with(&likeness(start)))
}

/// One row of `maptimes`. It equals a pair of name and time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardRow {
    pub name: String,
    pub time: String,
}

impl BoardRow {
    /// The rows among some lines: those with a rank, a one-word name and, last of its kind, a time.
    pub fn parse_all(lines: &[String]) -> Vec<Self> {
        lines.iter().filter_map(|line| Self::parse(line)).collect()
    }

    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        words.next()?.trim_end_matches('.').parse::<u32>().ok()?;
        let name = words.find(|word| *word != "*")?.to_owned();
        Some(Self { name, time: words.rfind(|word| is_time(word))?.to_owned() })
    }
}

impl PartialEq<(&str, &str)> for BoardRow {
    fn eq(&self, (name, time): &(&str, &str)) -> bool {
        self.name == *name && self.time == *time
    }
}

fn is_time(word: &str) -> bool {
    let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    word.split_once('.').is_some_and(|(seconds, ms)| is_number(seconds) && is_number(ms) && ms.len() == 3)
}

/// The count on the `pending:` line of `sv status`. Other games have none.
pub(crate) fn pending(status: &[String]) -> u32 {
    let count = status.iter().find_map(|line| line.trim().strip_prefix("pending:")?.split_whitespace().next());
    count.and_then(|count| count.parse().ok()).unwrap_or(0)
}

/// The value of a key in an info string.
pub(crate) fn info_value<'a>(info: &'a str, key: &str) -> Option<&'a str> {
    let fields: Vec<&str> = info.split('\\').skip(1).collect();
    fields.chunks_exact(2).find(|pair| pair[0] == key).map(|pair| pair[1])
}
