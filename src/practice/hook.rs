//! The hook, for getting around a map on Easy or after a finish.

use jump_ffi::Slot;
use jump_runs::Team;

use crate::command::{Args, Command, Outcome};
use crate::game::{Feature, Game};
use crate::player::{self, Mode, MovedBy, Step, Tick};
use crate::weapon::{Aim, Line, LineStyle, Tether};
use crate::world::Condition;

/// A client forwards no command that starts with a sign, so these have to be its own.
const ALIASES: &str = "alias +hook \"cmd hook\"\nalias -hook \"cmd unhook\"";
const STYLE: LineStyle = LineStyle { aside: -8.0, colours: [208, 209, 210, 211] };

/// A line that pulls the player straight to where it holds.
pub struct Hook;

#[derive(Default)]
pub(super) struct Out(Option<Tether>);

#[derive(Default)]
pub(super) struct Drawn(Line);

impl Feature for Hook {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(&["hook"], "", "Shoots the hook, on Easy or after a finish; bind `+hook`", hook),
                Command::player(&["unhook"], "", "Lets go of the hook", unhook),
            ]
        }
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        game.stuff(slot, ALIASES);
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        self.view(game, slot);
    }

    fn before_move(&self, game: &mut Game, slot: Slot, step: &mut Step) {
        if let Some(line) = out(game, slot).filter(Tether::is_anchored) {
            let speed = game.gsets().hookpull as f32;
            let body = &mut game.players[slot].body;
            (body.velocity, step.gravity) = ((line.tip - body.origin).normalize_or_zero() * speed, 0.0);
        }
    }

    fn tick(&self, game: &mut Game, tick: Tick) {
        for &slot in tick.players {
            let Some(mut line) = out(game, slot) else { continue };
            if let Some(hit) = line.fly(game, slot) {
                line.stop(game, Some(hit.entity));
            }
            let line = line.followed(game).filter(|_| game.players[slot].body.mode == Mode::Walking);
            set_line(game, slot, line);
        }
    }

    fn view(&self, game: &mut Game, slot: Slot) {
        let (drawn, tip) = (game.players[slot].states.get::<Drawn>().0, out(game, slot).map(|line| line.tip));
        game.players[slot].states.get_mut::<Drawn>().0 = drawn.drawn(game, slot, tip, STYLE);
    }
}

/// The line would drag a player back from where a command has put them.
pub fn let_go_of_hook(game: &mut Game, slot: Slot, by: MovedBy) {
    if by == MovedBy::Order && out(game, slot).is_some() {
        set_line(game, slot, None);
    }
}

fn out(game: &Game, slot: Slot) -> Option<Tether> {
    game.players[slot].states.get::<Out>().0
}

fn set_line(game: &mut Game, slot: Slot, line: Option<Tether>) {
    let states = &mut game.players[slot].states;
    states.get_mut::<Out>().0 = line;
    states.get_mut::<Condition>().is_roped = line.is_some_and(|line| line.is_anchored());
}

fn hook(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    player::catch_up(game, slot);
    let player = &game.players[slot];
    if !game.gsets().hook {
        return Err("This server has no hook.".into());
    }
    if player.team != Some(Team::Easy) && !player.timer.is_finished() {
        return Err("The hook works on Easy, and after a finish.".into());
    }
    if player.body.mode != Mode::Walking || out(game, slot).is_some() {
        return Ok(());
    }
    player::release(game, slot);
    let aim = Aim::of(game, slot);
    let velocity = aim.forward * game.gsets().hookspeed as f32;
    let (mut line, hit) = Tether::shoot(game, slot, aim.muzzle(8.0, STYLE.aside, -8.0), velocity);
    if let Some(hit) = hit {
        line.stop(game, Some(hit.entity));
    }
    set_line(game, slot, Some(line));
    Ok(())
}

fn unhook(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    if out(game, slot).is_some() {
        set_line(game, slot, None);
    }
    Ok(())
}
