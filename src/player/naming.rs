//! How commands name a player: by any [`Spelling`] of the name, or by number. Digits are a name wherever somebody has
//! that name, and `#3` is always a number.

use jump_ffi::Slot;
use jump_runs::{Fit, PlayerName, Spelling};
use jump_sql::naming::FindNames;

use super::{Player, Players};
use crate::command::{Args, Caller, Outcome, Refusal};
use crate::game::Game;

/// A player whom a word means.
#[derive(Clone, Copy, Debug)]
pub struct Person {
    pub name: PlayerName,
    /// `None` if they are not here.
    pub slot: Option<Slot>,
}

/// What a word means to a command that also takes a page or a place there.
#[derive(Clone, Copy, Debug)]
pub enum Meant {
    Person(Person),
    Number(u32),
}

impl Player {
    /// The number that `playerlist` shows, from 1.
    pub fn number(&self) -> usize {
        self.slot().index() + 1
    }
}

impl Players {
    /// The player whom a word means, for a command that needs them to be here.
    pub fn named(&self, word: &str, asker: Option<Slot>) -> Result<Slot, Refusal> {
        if word.is_empty() {
            return Err(Refusal::Usage);
        }
        if means_self(word) {
            return asker.ok_or(Refusal::Usage);
        }
        if let Some(number) = Spelling::marked_number(word) {
            return self.numbered(number);
        }
        let number = Spelling::bare_number(word);
        let loosest = if number.is_some() { Fit::Alike } else { Fit::Part };
        match (word.parse().map_or(Ok(None), |spelling| self.fitting(spelling, loosest))?, number) {
            (Some(slot), _) => Ok(slot),
            (None, Some(number)) => self.numbered(number),
            (None, None) => Err(not_here(word)),
        }
    }

    fn numbered(&self, number: u32) -> Result<Slot, Refusal> {
        let player = self.connected().find(|player| player.number() == number as usize);
        player.map(Player::slot).ok_or_else(|| not_here(&number.to_string()))
    }

    fn fitting(&self, spelling: Spelling, loosest: Fit) -> Result<Option<Slot>, Refusal> {
        let found = spelling.choose(self.connected().map(|player| (player.name, player.slot())), loosest);
        let several = |_| format!("\"{}\" fits several players; use a number from \"playerlist\".", spelling.0);
        Ok(found.map_err(several)?.map(|(_, slot)| slot))
    }

    fn person(&self, slot: Slot) -> Person {
        Person { name: self[slot].name, slot: Some(slot) }
    }
}

impl Game {
    /// Runs `then` with the player whom a word means, here or not. A number is one from `playerlist`.
    pub fn find_player(
        &mut self,
        caller: Caller,
        word: &str,
        then: impl FnOnce(&mut Game, Person) -> Outcome + 'static,
    ) -> Outcome {
        self.find_player_or_number(caller, word, Fit::Part, |game, meant| match meant {
            Meant::Person(person) => then(game, person),
            Meant::Number(number) => {
                let person = game.players.person(game.players.numbered(number)?);
                then(game, person)
            }
        })
    }

    /// The same, but the number is the command's to interpret. A part fits only the names of those who are here.
    pub fn find_player_or_number(
        &mut self,
        caller: Caller,
        word: &str,
        loosest: Fit,
        then: impl FnOnce(&mut Game, Meant) -> Outcome + 'static,
    ) -> Outcome {
        if let Some(number) = Spelling::marked_number(word) {
            return then(self, Meant::Number(number));
        }
        if means_self(word) {
            let own = self.players.person(caller.slot().ok_or(Refusal::Usage)?);
            return then(self, Meant::Person(own));
        }
        let (spelling, number) = (spelled(word)?, Spelling::bare_number(word));
        if let Ok(Some(slot)) = self.players.fitting(spelling, Fit::Exact) {
            let person = self.players.person(slot);
            return then(self, Meant::Person(person));
        }
        self.ask_for(caller, FindNames(spelling), move |game, caller, known| {
            let meant = decide(&game.players, spelling, &known, number, loosest);
            let outcome = meant.and_then(|meant| then(game, meant));
            explain_late(game, caller, outcome);
        });
        Ok(())
    }
}

/// Runs a command whose last argument may be a number, unless all of its words are somebody's name, as in `Agent 007`.
pub fn whole_name_first(
    game: &mut Game,
    caller: Caller,
    args: &Args,
    command: fn(&mut Game, Caller, &Args) -> Outcome,
) -> Outcome {
    let ends_in_digits = matches!(args.words(), [_, .., last] if Spelling::bare_number(last).is_some());
    let Some(spelling) = args.words().join(" ").parse().ok().filter(|_| ends_in_digits) else {
        return command(game, caller, args);
    };
    let typed = args.clone();
    game.ask_for(caller, FindNames(spelling), move |game, caller, known| {
        let is_name = !known.is_empty() || game.players.fitting(spelling, Fit::Alike) != Ok(None);
        let args =
            if is_name { Args::from_line(&format!("{} {}", typed.name, Spelling::of(spelling.0))) } else { typed };
        let outcome = command(game, caller, &args);
        explain_late(game, caller, outcome);
    });
    Ok(())
}

/// The name that a word spells, whether or not anybody has it.
pub fn spelled(word: &str) -> Result<Spelling, Refusal> {
    word.parse().map_err(|error| format!("That is no name: {error}.").into())
}

/// The command that has the usage is no longer at hand.
fn explain_late(game: &mut Game, caller: Caller, outcome: Outcome) {
    match outcome {
        Err(Refusal::Usage) => game.reply(caller, "Those arguments do not fit; \"help\" shows the usage."),
        outcome => game.explain(caller, outcome),
    }
}

fn decide(
    players: &Players,
    spelling: Spelling,
    known: &[PlayerName],
    number: Option<u32>,
    loosest: Fit,
) -> Result<Meant, Refusal> {
    let absent = |fit| -> Result<_, Refusal> {
        let found = spelling.choose(known.iter().map(|&name| (name, ())), fit).map_err(|tie| format!("{tie}."))?;
        Ok(found.map(|(name, ())| Meant::Person(Person { name, slot: None })))
    };
    let present =
        |fit| Ok::<_, Refusal>(players.fitting(spelling, fit)?.map(|slot| Meant::Person(players.person(slot))));
    if let Some(meant) = absent(Fit::Exact)? {
        return Ok(meant);
    }
    if let Some(meant) = present(Fit::Alike)? {
        return Ok(meant);
    }
    if let Some(meant) = absent(Fit::Alike)?.or(number.map(Meant::Number)) {
        return Ok(meant);
    }
    let word = Spelling::of(spelling.0);
    present(loosest)?.ok_or_else(|| format!("Nobody called {word} has played here; \"!seen {word}\" searches.").into())
}

fn means_self(word: &str) -> bool {
    ["self", "me"].iter().any(|own| own.eq_ignore_ascii_case(word))
}

fn not_here(word: &str) -> Refusal {
    format!("There is no player \"{word:.32}\"; \"playerlist\" shows who is here.").into()
}
