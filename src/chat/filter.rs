//! The optional word filter.

use std::collections::HashSet;

use jump_ffi::Slot;
use jump_runs::text;

use crate::command::{Args, Outcome};
use crate::game::Game;
use crate::player::Switch;

const FILE: &str = "word_filter.txt";
pub(super) const FILTER: Switch = Switch { name: "wordfilter", default: true };

/// In lower case. One that ends in `*` stands for every word that begins so.
#[derive(Default)]
pub(super) struct Words(HashSet<String>);

pub(super) fn load(game: &mut Game) {
    let mut warnings = Vec::new();
    let words = jump_mapfile::read_word_list(&game.place.jump_dir, FILE, fault, &mut warnings);
    game.states.get_mut::<Words>().0 = words.into_iter().collect();
    game.report_warnings(&warnings);
}

fn fault(word: &str) -> Option<String> {
    let stem = word.strip_suffix('*').unwrap_or(word);
    let can_match = !stem.is_empty() && stem.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (!can_match).then(|| "a word has only letters from a to z and digits, and may end in *".to_owned())
}

pub(super) fn apply(game: &Game, text: &str) -> String {
    game.states.get::<Words>().hide_in(text)
}

pub(super) fn toggle(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let is_on = FILTER.set_by(game, slot, args)?;
    game.tell(slot, if is_on { "Chat is filtered for you." } else { "You read chat unfiltered." });
    Ok(())
}

impl Words {
    /// Whole words only, in any case or colour.
    fn hide_in(&self, text: &str) -> String {
        let mut bytes = text::to_bytes_lossy(text);
        let plain = text::plain(&bytes).to_ascii_lowercase();
        let mut start = 0;
        for word in plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|_| !self.0.is_empty()) {
            if self.0.contains(word) || (1..=word.len()).any(|end| self.0.contains(&format!("{}*", &word[..end]))) {
                bytes[start..start + word.len()].fill(b'*');
            }
            start += word.len() + 1;
        }
        text::from_bytes(&bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_and_marked_beginnings_are_hidden() {
        let words = Words(["darn".to_owned(), "heck*".to_owned()].into());
        assert_eq!(words.hide_in("DARN it, darning hecking check"), "**** it, darning ******* check");
        assert_eq!(words.hide_in(&format!("oh {}!", jump_hud::green("darn"))), "oh ****!");
        let is_refused = ["darn", "heck*", "d*rn", "a$$", "*"].map(|word| fault(word).is_some());
        assert_eq!(is_refused, [false, false, true, true, true]);
    }
}
