//! Players' names and skins.
//!
//! They go out as each client's own configstrings. Shared ones cannot be paced, and a full server joining teams at
//! once would overflow every client.

use jump_ffi::{MAX_CLIENTS, Slot, cs};
use jump_hud::Line;
use jump_runs::Team;

use crate::game::Game;
use crate::{FEATURES, output};

const EASY: &str = "female/ctf_r";
const HARD: &str = "female/ctf_b";

/// Names the team skins in slots that no player has, so that clients download and load them with the map.
pub(super) fn precache(game: &mut Game) {
    for (index, skin) in (game.engine.max_clients()..MAX_CLIENTS).rev().zip([EASY, HARD]) {
        game.engine.set_configstring(cs::PLAYER_SKINS + index as u16, format!("\\{skin}").as_bytes());
    }
}

/// Tells everyone how a player looks.
pub(crate) fn publish(game: &mut Game, subject: Slot) {
    output::show_to_recorder(game, index_of(subject), name_and_skin(game, subject, None).as_bytes());
    game.players.present_slots().for_each(|viewer| send(game, viewer, subject));
}

/// Tells a player how everyone looks.
pub(crate) fn send_all_to(game: &mut Game, viewer: Slot) {
    game.players.present_slots().for_each(|subject| send(game, viewer, subject));
}

fn send(game: &mut Game, viewer: Slot, subject: Slot) {
    let line = name_and_skin(game, subject, super::audience::skin_instead(game, viewer, subject));
    game.players[viewer].output.strings.set(index_of(subject), line);
}

fn name_and_skin(game: &Game, subject: Slot, instead: Option<&str>) -> Line {
    let (player, mut line) = (&game.players[subject], Line::default());
    let team_skin = if player.team == Some(Team::Hard) { HARD } else { EASY };
    let own = || FEATURES.iter().find_map(|feature| feature.skin_of(game, player));
    write!(line, "{}\\{}", player.name.to_text(), instead.or_else(own).unwrap_or(team_skin));
    line
}

fn index_of(subject: Slot) -> u16 {
    cs::PLAYER_SKINS + subject.index() as u16
}
