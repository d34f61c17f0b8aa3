//! How commands name a player.

use jump_ffi::Slot;
use jump_runs::text;

use super::{Player, Players};
use crate::command::Refusal;

impl Player {
    /// The number that `playerlist` shows, from 1.
    pub fn number(&self) -> usize {
        self.slot().index() + 1
    }
}

impl Players {
    /// The player whom a word means: by number, else by name, else by a part of one name alone. Letter case and
    /// colour need not match, since few can type them.
    pub fn named(&self, word: &str) -> Result<Slot, Refusal> {
        let plain = |name: &[u8]| text::plain(name).to_ascii_lowercase();
        let (number, typed) = (word.parse::<usize>().ok(), text::to_bytes_lossy(word));
        let part = plain(&typed);
        let rules: [&dyn Fn(&Player) -> bool; 4] = [
            &|player| number == Some(player.number()),
            &|player| player.name.as_bytes().eq_ignore_ascii_case(&typed),
            &|player| plain(player.name.as_bytes()) == part,
            &|player| number.is_none() && plain(player.name.as_bytes()).contains(&part),
        ];
        if word.is_empty() {
            return Err(Refusal::Usage);
        }
        for rule in rules {
            let mut found = self.connected().filter(|player| rule(player));
            match (found.next(), found.next()) {
                (Some(player), None) => return Ok(player.slot()),
                (Some(_), Some(_)) => {
                    return Err(format!("\"{word}\" fits several players; use a number from \"playerlist\".").into());
                }
                _ => {}
            }
        }
        Err(format!("There is no player \"{word:.32}\"; \"playerlist\" shows who is here.").into())
    }
}
