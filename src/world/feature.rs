//! Plugs the world into the game.

use arrayvec::ArrayVec;
use glam::Vec3;
use jump_ffi::{Buttons, MAX_CLIENTS, Slot, units};
use jump_runs::replay::EventKind;
use jump_runs::{Rules, Team, Timestamp};

use super::copies::{self, CopyId};
use super::scenery::Figures;
use super::time::SECOND;
use super::{Condition, Gains, Interaction, Side, World, act, fair_play, hud, report, smoothing, spawn};
use crate::display::{View, Widget};
use crate::game::{Feature, Game};
use crate::player::{self, Mode, Moved, MovedBy, Step, Tick};
use crate::run::TopTimes;

/// The map's entities.
pub struct Entities;

/// As in `ClientBeginServerFrame`, it takes a fresh press of attack to come back, however early after the death.
#[derive(Default)]
pub(super) struct WantsRespawn {
    was_attacking: bool,
    has_pressed: bool,
}

impl Feature for Entities {
    fn widgets(&self) -> &'static [Widget] {
        hud::WIDGETS
    }

    fn map_loaded(&self, game: &mut Game) {
        load(game);
    }

    fn turn_to(&self, game: &mut Game, slot: Slot) {
        copies::turn_to(game, slot);
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        for copy in [CopyId::Own(slot), CopyId::Spare(slot)] {
            game.states.get_mut::<World>().drop_copy(&mut game.engine, copy);
        }
    }

    fn run_started(&self, game: &mut Game, slot: Slot) {
        fair_play::begin(game, slot);
    }

    /// On a flag map both sides rank.
    fn team_named(&self, game: &mut Game, slot: Slot, word: &str) -> Option<Team> {
        let side = match word {
            "red" => Some(Side::Red),
            "blue" => Some(Side::Blue),
            _ => None,
        };
        spawn::choose_side(game, slot, side).then_some(Team::Hard)
    }

    fn spawn_point(&self, game: &mut Game, slot: Slot) -> Option<(Vec3, Vec3)> {
        Some(spawn::spawn_point(game, slot))
    }

    fn spawned(&self, game: &mut Game, slot: Slot) {
        let condition = Condition::new(&game.players[slot].body, spawn::side_of(game, slot), game.level.msets());
        *game.players[slot].states.get_mut() = condition;
        game.states.get_mut::<World>().chapter = None;
        act(game, |scene| scene.clear_spawn(slot));
        fair_play::prepare(game, slot);
    }

    fn before_move(&self, game: &mut Game, slot: Slot, step: &mut Step) {
        let (world, states) = (game.states.get::<World>(), &mut game.players[slot].states);
        let Condition { gains, has_lost_aim, .. } = states.get_mut();
        (step.gravity, *has_lost_aim) = (gains.take_gravity(step.gravity), false);
        world.set_brushes_for(Some(gains), &mut game.engine);
        world.set_bolts_for(Some(states.get()), &mut game.engine);
    }

    fn after_move(&self, game: &mut Game, slot: Slot, moved: &Moved) {
        game.states.get::<World>().set_brushes_for(None, &mut game.engine);
        game.states.get::<World>().set_bolts_for(None, &mut game.engine);
        if let Some(gravity) = moved.new_gravity {
            game.raise(slot, EventKind::Gravity { gravity });
        }
        fair_play::judge_move(game, slot, units::from_eighths(moved.before.origin));
        let player = &mut game.players[slot];
        let (wish, is_attacking) =
            (player.states.get_mut::<WantsRespawn>(), moved.command.buttons.contains(Buttons::ATTACK));
        let is_fresh_press = !std::mem::replace(&mut wish.was_attacking, is_attacking) && is_attacking;
        wish.has_pressed = player.body.mode == Mode::Dead && (wish.has_pressed || is_fresh_press);
        match player.body.mode {
            Mode::Walking => act(game, |scene| scene.after_move(slot, &moved.touched)),
            Mode::Flying => player.states.get_mut::<Condition>().settle(&player.body),
            Mode::Dead => {}
        }
        fair_play::count_command(game, slot, moved.command.msec);
    }

    fn tick(&self, game: &mut Game, tick: Tick) {
        if tick.is_frame {
            game.states.get_mut::<World>().enter(&mut game.engine, CopyId::Base);
        }
        act(game, |scene| {
            tick.players.iter().for_each(|&slot| scene.begin_tick(slot));
            if copies::moves_with(scene.world.kind, tick) {
                scene.run_frame(tick.players);
            }
        });
    }

    fn frame(&self, game: &mut Game) {
        if game.states.get::<World>().show.needs_figures {
            let figures = figures(game);
            game.states.get_mut::<World>().show_figures(&mut game.engine, figures);
        }
        let world = game.states.get::<World>();
        if !world.index.portals.is_empty() {
            let seen: ArrayVec<CopyId, MAX_CLIENTS> =
                game.players.present().map(|player| world.copy_for(player)).collect();
            act(game, |scene| scene.open_portals(seen.iter().copied().chain([CopyId::Base])));
        }
    }

    fn after_frame(&self, game: &mut Game, slot: Slot) {
        smoothing::show(game, slot);
    }

    fn view(&self, game: &mut Game, slot: Slot) {
        copies::turn_to(game, slot);
        game.engine.show_layer(slot, game.states.get::<World>().copy.layer());
        let subject = &game.players[game.players[slot].shown()];
        let (eyes, gains) = (subject.body.eyes(), subject.states.get::<Condition>().gains.clone());
        let strings = &mut game.players[slot].output.strings;
        game.states.get::<World>().show_to(&mut game.engine, slot, eyes, &gains, strings);
        hud::tilt_view(game, slot);
    }

    fn hud_view(&self, game: &Game, view: &mut View) {
        let health = game.players[view.subject].states.get::<Condition>().vitals.health;
        view.health = health.clamp(0, i16::MAX.into()) as i16;
    }
}

/// Ends the players' tick once their projectiles have flown, so that a blast counts as a fall and at a speed gate.
pub struct Aftermath;

impl Feature for Aftermath {
    fn tick(&self, game: &mut Game, tick: Tick) {
        if game.level.rules >= Rules::V2 {
            act(game, |scene| tick.players.iter().for_each(|&slot| scene.end_tick(slot)));
        }
        if tick.is_frame && game.level.world_kind == jump_runs::WorldKind::Shared {
            fair_play::count_frame(game);
        }
    }
}

/// Brings the dead back.
pub struct Respawns;

impl Feature for Respawns {
    fn tick(&self, game: &mut Game, tick: Tick) {
        for &slot in tick.players {
            let states = &game.players[slot].states;
            if states.get::<WantsRespawn>().has_pressed && states.get::<Condition>().vitals.frames_dead >= SECOND {
                player::spawn(game, slot);
            }
        }
    }
}

/// A move by command must not count as a fall, nor may a barrier send the player back. A teleporter sees to that itself.
pub fn settle(game: &mut Game, slot: Slot, by: MovedBy) {
    let player = &mut game.players[slot];
    if by == MovedBy::Order {
        player.states.get_mut::<Condition>().settle(&player.body);
    }
}

/// Does what another player once did in a shared world: see [`super::Scene::replay`].
pub fn repeat(game: &mut Game, interaction: Interaction, is_ahead: bool) {
    if interaction.thing.index() < game.states.get::<World>().in_play {
        act(game, |scene| scene.replay(interaction, is_ahead));
        fair_play::echo(game, interaction);
    }
}

/// Looks at the map while its checkpoint walls are as they are for a player with these gains.
pub fn as_met_with<T>(game: &mut Game, gains: &Gains, look: impl FnOnce(&Game) -> T) -> T {
    game.states.get::<World>().set_brushes_for(Some(gains), &mut game.engine);
    let seen = look(game);
    game.states.get::<World>().set_brushes_for(None, &mut game.engine);
    seen
}

/// Takes the map's entities away, and spawns those of `game.level.map` as if the map had just loaded.
pub fn reload(game: &mut Game) {
    game.engine.free_layers();
    let old = std::mem::take(game.states.get_mut::<World>());
    let things = old.fixtures.iter().filter_map(|fixture| fixture.entity);
    things.chain(old.show.entities()).for_each(|entity| game.engine.free_at_once(entity));
    load(game);
}

/// Takes up changed settings that do not bear on play, and leaves every thing as it is.
pub fn adopt_msets(game: &mut Game) {
    game.states.get_mut::<World>().msets.clone_from(game.level.msets());
}

fn load(game: &mut Game) {
    const MOST_WARNINGS: usize = 30;
    let (world, warnings) = World::load(&mut game.engine, &mut game.players, &game.level);
    game.level.world_kind = world.kind;
    *game.states.get_mut() = world;
    game.engine.sound(report::MESSAGE_SOUND);
    let more = warnings.len().saturating_sub(MOST_WARNINGS);
    let more = (more > 0).then(|| format!("{}: {more} more entities have faults", game.level.name));
    for warning in warnings.iter().take(MOST_WARNINGS).map(ToString::to_string).chain(more) {
        log::warn!("{warning}");
        game.print_to_console(warning);
    }
}

fn figures(game: &Game) -> Figures {
    const DAY: i64 = 24 * 60 * 60;
    let left = game.level.ends_at.map(|end| end.saturating_sub(game.engine.now())).unwrap_or_default();
    Figures {
        seconds_left: left.as_secs().try_into().unwrap_or(u32::MAX),
        record: game.states.get::<TopTimes>().record().map(|record| record.time),
        second_of_day: (Timestamp::now().ms() / 1000).rem_euclid(DAY) as i32,
    }
}
