//! The player models that only admins may wear.

use crate::command::{Args, Caller, Outcome, Right};
use crate::game::Game;
use crate::player::Player;

use crate::output::wrap;

const FILE: &str = "models.cfg";

#[derive(Default)]
pub(super) struct Models(Vec<String>);

pub(super) fn load(game: &mut Game) {
    let mut warnings = Vec::new();
    game.states.get_mut::<Models>().0 =
        jump_mapfile::read_word_list(&game.place.jump_dir, FILE, |_| None, &mut warnings);
    game.report_warnings(&warnings);
}

/// The admin's own `skin`, if they may wear it in place of their team's.
pub(super) fn own_skin<'a>(game: &Game, player: &'a Player) -> Option<&'a str> {
    let skin = player.userinfo.get("skin").filter(|_| Right::MODEL.is_held_by(game, player.id.into()))?;
    let (model, picture) = skin.split_once('/')?;
    // Clients make a path of it.
    let is_plain = picture.len() <= 16 && picture.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (is_plain && game.states.get::<Models>().0.iter().any(|known| known == model)).then_some(skin)
}

pub(super) fn list(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let models = Some(&game.states.get::<Models>().0).filter(|models| !models.is_empty());
    let models = models.ok_or_else(|| format!("{FILE} names no models."))?;
    game.reply(caller, format!("Set \"skin <model>/<skin>\" to wear one of these:\n{}", wrap(models)));
    Ok(())
}
