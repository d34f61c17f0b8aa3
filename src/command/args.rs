//! What follows a command's name.

use std::str::FromStr;

use jump_ffi::Engine;
use jump_runs::text;

use super::Refusal;

/// A command's name and arguments, as game text.
#[derive(Clone, Debug, Default)]
pub struct Args {
    /// The name that the command was called by, as typed.
    pub name: String,
    words: Vec<String>,
    raw: String,
}

impl Args {
    /// The command that the engine is running.
    pub(super) fn from_engine(engine: &Engine) -> Self {
        let mut words = engine.arguments().into_iter().map(|word| text::from_bytes(&word));
        Self {
            name: words.next().unwrap_or_default(),
            words: words.collect(),
            raw: text::from_bytes(&engine.argument_text()),
        }
    }

    /// Splits a line at spaces. Quotes do not group.
    pub fn from_line(line: &str) -> Self {
        let words = line.split(' ').filter(|word| !word.is_empty()).map(str::to_owned).collect();
        Self { name: String::new(), words, raw: line.to_owned() }.shifted()
    }

    /// The same line with the first argument as its name, as for `sv status`.
    pub fn shifted(&self) -> Self {
        Self {
            name: self.get(0).unwrap_or_default().to_owned(),
            words: self.words.iter().skip(1).cloned().collect(),
            raw: skip_word(&self.raw).to_owned(),
        }
    }

    /// All arguments.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// An argument, counted from 0.
    pub fn get(&self, index: usize) -> Option<&str> {
        self.words.get(index).map(String::as_str)
    }

    /// An argument in lower case, or nothing if it is missing; for matching keywords.
    pub fn keyword(&self, index: usize) -> String {
        self.get(index).unwrap_or_default().to_ascii_lowercase()
    }

    /// An argument that must be there and must parse.
    pub fn required<T: FromStr>(&self, index: usize) -> Result<T, Refusal> {
        self.optional(index)?.ok_or(Refusal::Usage)
    }

    /// An argument that must parse if it is there.
    pub fn optional<T: FromStr>(&self, index: usize) -> Result<Option<T>, Refusal> {
        self.get(index).map(|word| word.parse().or(Err(Refusal::Usage))).transpose()
    }

    /// The text from an argument on, as typed, less the pair of quotes that clients put around chat.
    pub fn text_from(&self, index: usize) -> &str {
        let text = (0..index).fold(self.raw.as_str(), |rest, _| skip_word(rest)).trim_matches(' ');
        text.strip_prefix('"').map_or(text, |inner| inner.strip_suffix('"').unwrap_or(inner))
    }
}

fn skip_word(text: &str) -> &str {
    let text = text.trim_start_matches(' ');
    let rest = match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => text.split_once(' '),
    };
    rest.map_or("", |(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_keeps_its_spacing_and_loses_its_quotes() {
        let args = Args { raw: r#""Big Al"  "hi  there""#.into(), ..Args::default() };
        assert_eq!(args.text_from(1), "hi  there");
        assert_eq!(args.text_from(2), "");
    }

    #[test]
    fn a_bad_number_is_a_usage_error_and_a_missing_one_may_be_fine() {
        let args = Args::from_line("maptimes lane 2");
        assert_eq!((args.name.as_str(), args.text_from(0)), ("maptimes", "lane 2"));
        assert_eq!(args.required::<u32>(0), Err(Refusal::Usage));
        assert_eq!((args.optional::<u32>(1), args.optional::<u32>(2)), (Ok(Some(2)), Ok(None)));
    }
}
