//! `ent/<map>.rem` as the earlier mods read it.

use super::{EarlierMod, Reading};
use crate::warning::quoted;
use crate::{Entity, Overrides};

/// Classic looks at no more entries than this.
const MOST_ENTRIES: usize = 20;

impl EarlierMod<'_> {
    /// `own` are the map's entities, of which the file takes some away.
    pub fn read_removals(&mut self, own: &[Entity], overrides: &mut Overrides) {
        let file = format!("ent/{}.rem", self.map);
        let Some(text) = self.files.raw_text(&file) else { return };
        let (removed, habit) = match self.reading {
            Reading::Refresh => (Vec::new(), "has no such file"),
            _ if text.starts_with(|first| matches!(first, '1'..='9')) => return,
            _ => (classic_entries(&text), "stops at a blank line or after 20, and misreads capitals, spaces and CRLF"),
        };
        let generous = std::mem::replace(&mut overrides.removed, removed);
        let generous = Overrides { removed: generous, added: Vec::new() };
        let mut classes: Vec<&str> = own.iter().map(Entity::classname).collect();
        classes.sort_unstable();
        classes.dedup();
        for class in classes.into_iter().filter(|class| generous.removes(class) != overrides.removes(class)) {
            let part = generous.removed.iter().find(|part| class.contains(*part));
            let has_part = |line: &str| part.is_some_and(|part| line.to_ascii_lowercase().contains(part));
            let line = (1..).zip(text.split('\n')).find(|(_, line)| has_part(line)).map(|(number, _)| number);
            let fate = if overrides.removes(class) { "goes" } else { "stays" };
            self.note(&file, line, format!("{} {fate} in {}, which {habit}", quoted(class), self.reading));
        }
    }
}

/// What `Load_Remove_File` finds. It loses the file's first byte, and the last of each line, be that a line end or not.
fn classic_entries(text: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let mut entry = line.chars();
        if index == 0 && entry.next() == Some('\n') {
            continue;
        }
        entry.next_back();
        let entry = entry.as_str();
        let repeats_the_last = !line.ends_with('\n') && entries.last().is_some_and(|last| last.contains(entry));
        if entry.len() < Overrides::SHORTEST_REMOVAL || repeats_the_last {
            break;
        }
        if !entry.contains("umpMod") {
            entries.push(entry.to_owned());
        }
    }
    entries.truncate(MOST_ENTRIES);
    // With a carriage return an entry matches no class, and an editor should not write them back.
    entries.retain(|entry| !entry.contains(char::is_control));
    entries
}
