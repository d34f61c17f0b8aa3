//! `maplist.ini`, in the layouts of both earlier mods.

use std::collections::HashSet;
use std::path::Path;

use jump_runs::MapName;

use super::read_or_warn;
use crate::Warning;
use crate::files::find_ignoring_case;
use crate::overrides::{WriteError, write_file};
use crate::text::is_blank;
use crate::warning::{FileWarnings, quoted};

const END: &str = "###";

/// Maps in the order that numbers them; the last is the newest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MapList(pub Vec<MapName>);

impl MapList {
    /// The file's name in a port's folder.
    pub const FILE: &str = "maplist.ini";

    /// Reads a list, if the file is there.
    pub fn load(folder: &Path, file: &str, warnings: &mut Vec<Warning>) -> Option<Self> {
        let mut warnings = FileWarnings::new(file, warnings);
        read_or_warn(folder, file, &mut warnings).map(|text| Self::parse(&text, &mut warnings))
    }

    /// Replaces the file, in the layout that both earlier mods read.
    pub fn save(&self, folder: &Path, file: &str) -> Result<(), WriteError> {
        let names: String = self.0.iter().map(|map| format!("{map}\n")).collect();
        write_file(&find_ignoring_case(folder, file), &format!("[maplist]\n{names}{END}\n"))
    }

    fn parse(text: &str, warnings: &mut FileWarnings) -> Self {
        let has_play_counts = text.to_ascii_lowercase().contains("[jumpmod0");
        let (mut maps, mut seen) = (Vec::new(), HashSet::new());
        for (number, line) in (1..).zip(text.lines()).take_while(|(_, line)| line.trim_matches(is_blank) != END) {
            let words = line.split(|c| is_blank(c) || matches!(c, '"' | ',' | ';')).filter(|word| !word.is_empty());
            let is_comment = line.trim_start_matches(is_blank).starts_with(';');
            let words = words.take_while(|word| !is_comment && !starts_comment(word)).filter(|word| !is_section(word));
            for (index, word) in words.enumerate() {
                if index > 0 && (has_play_counts || word.parse::<i64>().is_ok()) {
                    continue;
                }
                match MapName::new(bare_name(word)) {
                    Ok(map) if seen.insert(map.key()) => maps.push(map),
                    Ok(_) => {}
                    Err(error) => warnings.at(number, format!("{} is left out: {error}", quoted(word))),
                }
            }
        }
        Self(maps)
    }
}

fn starts_comment(word: &str) -> bool {
    word.starts_with("//") || word.starts_with('#')
}

fn is_section(word: &str) -> bool {
    word.starts_with('[') && word.ends_with(']')
}

/// People paste the output of `ls`.
fn bare_name(word: &str) -> &str {
    let name = word.strip_prefix("maps/").unwrap_or(word);
    let stem = name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("bsp"));
    stem.map_or(name, |(stem, _)| stem)
}
