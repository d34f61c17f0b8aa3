//! The menu that greets a player on every map.

use jump_ffi::Slot;
use jump_hud::screens::MenuLine::{Blank, Note, Title};
use jump_runs::Team;

use super::Choices;
use crate::game::Game;

pub(super) fn join_menu(game: &Game, _: Slot) -> Choices {
    let heads = |team: Option<Team>| game.players.present().filter(|player| player.team == team).count().to_string();
    Choices::default()
        .line(Title("q2jump".into()))
        .line(Note(game.level.name.to_string()))
        .line(Blank)
        .choice("Easy: practise", heads(Some(Team::Easy)), "team easy")
        .choice("Hard: set a time", heads(Some(Team::Hard)), "team hard")
        .choice("Spectate", heads(None), "observer")
        .choice("Follow a player", "", "chase")
        .choice("Watch the record", "", "replay")
        .line(Blank)
        .choice("Scoreboard", "", "score")
        .choice("Replays and races", "", "replaymenu")
        .choice("Votes", "", "votemenu")
        .choice("Settings", "", "settings")
        .choice("List the commands", "", "commands")
        .line(Blank)
        .line(Note("[ and ] move, Enter picks".into()))
        .line(Note("Tab opens and closes".into()))
        .line(Note(crate::VERSION.into()))
}
