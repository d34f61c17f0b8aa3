//! What the game says without being asked, and the switch for each kind.

use jump_ffi::Slot;
use jump_hud::green;

use crate::command::{Args, Outcome, Refusal};
use crate::game::Game;
use crate::player::{Player, Switch};
use crate::server::CvarDeclaration;

pub(super) const DEFAULT: CvarDeclaration = CvarDeclaration::new(
    "jump_messages",
    "1",
    "0 keeps hints, medals and the like from players who have not asked for them with `messages`. A change holds from the next map",
);

/// A kind of message that a player can do without.
#[derive(Clone, Copy)]
pub struct Messages {
    /// `messages_` and its word.
    preference: &'static str,
    help: &'static str,
}

#[derive(Default)]
pub(super) struct OnByDefault(pub bool);

/// Whether a player's choices have arrived.
#[derive(Default)]
pub(super) struct HasChosen(pub bool);

impl Messages {
    pub const WELCOME: Self = Self::new("messages_welcome", "The message of the day, and what to do on a team");
    pub const HINTS: Self = Self::new("messages_hints", "A command that would help, once each");
    pub const LESSONS: Self = Self::new("messages_lessons", "The hint in each hall of the tutorial");
    pub const RIVALRY: Self = Self::new("messages_rivalry", "The places that you have lost");
    pub const MEDALS: Self = Self::new("messages_medals", "Medals, and what to play next");
    pub const DAILY: Self = Self::new("messages_daily", "The map of the day, and your place on it");
    pub const CUPS: Self = Self::new("messages_cups", "A cup's announcements and standings");
    pub const LINKS: Self = Self::new("messages_links", "The address of a best's page");
    pub const ALL: [Self; 8] =
        [Self::WELCOME, Self::HINTS, Self::LESSONS, Self::RIVALRY, Self::MEDALS, Self::DAILY, Self::CUPS, Self::LINKS];

    const fn new(preference: &'static str, help: &'static str) -> Self {
        Self { preference, help }
    }

    /// What `messages` calls it.
    pub fn word(self) -> &'static str {
        &self.preference["messages_".len()..]
    }

    /// False until the player's choices have arrived, so that nobody gets what they have switched off.
    pub fn are_wanted(self, game: &Game, player: &Player) -> bool {
        let switch = Switch { name: self.preference, default: game.states.get::<OnByDefault>().0 };
        player.states.get::<HasChosen>().0 && switch.is_on(player)
    }

    /// Those who have not switched this kind off. It is for what they play by, which cannot wait for their choices.
    pub fn audience(self, game: &Game) -> Vec<Slot> {
        let switch = Switch { name: self.preference, default: true };
        game.players.connected().filter(|player| switch.is_on(player)).map(Player::slot).collect()
    }

    /// Prints lines to the console, and to the [`Self::audience`].
    pub fn announce(self, game: &mut Game, lines: impl AsRef<str>) {
        game.print_to_console(&lines);
        self.audience(game).into_iter().for_each(|slot| game.tell(slot, &lines));
    }

    /// Prints lines to a player who wants this kind.
    pub fn tell(self, game: &mut Game, slot: Slot, lines: impl AsRef<str>) {
        if self.are_wanted(game, &game.players[slot]) {
            game.tell(slot, lines);
        }
    }
}

pub(super) fn command(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let position = |is_on| if is_on { "on" } else { "off" };
    let (word, player) = (args.keyword(0), &game.players[slot]);
    let (word, wish) =
        if ["on", "off"].contains(&word.as_str()) { ("all".to_owned(), word) } else { (word, args.keyword(1)) };
    if word.is_empty() {
        let row = |kind: Messages| {
            format!("\n {:<8} {:<3}  {}", kind.word(), position(kind.are_wanted(game, player)), kind.help)
        };
        let heading = green("Messages (\"messages <kind>\" switches one, \"messages off\" all):");
        game.tell(slot, heading + &Messages::ALL.map(row).concat());
        return Ok(());
    }
    let kinds: Vec<Messages> = Messages::ALL.into_iter().filter(|kind| word == "all" || word == kind.word()).collect();
    let first =
        kinds.first().ok_or_else(|| format!("There are no \"{word:.32}\" messages; \"messages\" lists them."))?;
    let is_on = match wish.as_str() {
        "" => !first.are_wanted(game, player),
        "on" | "1" => true,
        "off" | "0" => false,
        _ => return Err(Refusal::Usage),
    };
    kinds.iter().for_each(|kind| game.set_preference(slot, kind.preference, position(is_on)));
    game.tell(slot, format!("Messages: {word} {}.", position(is_on)));
    Ok(())
}
