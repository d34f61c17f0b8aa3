//! Keeps a run in a shared world from gaining by commands that lag behind the server's frames, or run ahead of them.
//!
//! Each run on Hard has a spare copy of the world that moves on its commands, as its own world would. Only where the
//! player is somewhere that this copy does not yet allow, or no longer does, has the run depended on the difference.
//! All of it follows from the order of commands and frames, so the verifier comes to the same.

use glam::Vec3;
use jump_ffi::{Contents, Slot, Trace};
use jump_runs::{Rules, Team, WorldKind};

use super::copies::CopyId;
use super::kind::Kind;
use super::thing::Presence;
use super::{Condition, Interaction, Scene, Stimulus, ThingId, World};
use crate::game::Game;
use crate::player::{Body, Clock};

const FRAME_MS: i32 = 100;
/// Commands that are further ahead than this have not just come in a packet of their own.
const MOST_LEAD_MS: i32 = 170;

/// The account of a run that is being checked.
#[derive(Default)]
pub(super) struct Check(Option<Account>);

#[derive(Clone, Copy)]
struct Account {
    /// The spare copy's. It runs ahead of the player's by what has been charged.
    clock: Clock,
    /// Whether the clock has the command that is being run.
    has_counted: bool,
    /// How far the commands have fallen behind the frames, and run ahead of them. Neither goes below zero.
    lag_ms: i32,
    lead_ms: i32,
    /// What the player stands on.
    ridden: Option<ThingId>,
}

fn applies(game: &Game, slot: Slot) -> bool {
    game.level.world_kind == WorldKind::Shared
        && game.level.rules >= Rules::V2
        && game.players[slot].team == Some(Team::Hard)
}

fn scene(game: &mut Game) -> Scene<'_> {
    Scene { world: game.states.get_mut(), engine: &mut game.engine, players: &mut game.players }
}

/// Makes the spare copy at a spawn, so that no command has to allocate it.
pub(super) fn prepare(game: &mut Game, slot: Slot) {
    if applies(game, slot) {
        game.states.get_mut::<World>().copy_to(&mut game.engine, CopyId::Spare(slot));
    }
}

/// Begins from the world as it is. What came before a start is free.
pub(super) fn begin(game: &mut Game, slot: Slot) {
    if applies(game, slot) {
        prepare(game, slot);
        let player = &mut game.players[slot];
        let lag_ms = player.clock.ms_left().max(0).into();
        let account = Account { clock: player.clock, has_counted: true, lag_ms, lead_ms: 0, ridden: None };
        *player.states.get_mut() = Check(Some(account));
    }
}

/// Judges where a move has left a player, before they touch anything there.
pub(super) fn judge_move(game: &mut Game, slot: Slot, from: Vec3) {
    with_account(game, slot, |scene, account| {
        let body = scene.players[slot].body;
        let ground = body.ground.and_then(|ground| scene.world.thing_of(ground));
        if account.ridden != ground {
            scene.end_ride(slot, account);
            account.ridden = ground;
        }
        if account.lead_ms > MOST_LEAD_MS && scene.is_too_late(slot, &body, from, ground) {
            let body = &mut scene.players[slot].body;
            (body.origin, body.velocity) = (from, Vec3::ZERO);
        } else {
            scene.wait_while(slot, account, |scene| scene.obstacle(slot, &body, ground).is_some());
        }
    });
}

/// Counts a command that has run.
pub(super) fn count_command(game: &mut Game, slot: Slot, msec: u8) {
    with_account(game, slot, |scene, account| {
        if !std::mem::take(&mut account.has_counted) {
            account.clock.count(msec);
            (account.lag_ms, account.lead_ms) =
                ((account.lag_ms - i32::from(msec)).max(0), account.lead_ms + i32::from(msec));
        }
        while account.clock.take_tick() {
            scene.run_frame(&[]);
        }
    });
}

pub(super) fn count_frame(game: &mut Game) {
    for slot in game.players.present_slots() {
        with_account(game, slot, |_, account| {
            (account.lag_ms, account.lead_ms) = (account.lag_ms + FRAME_MS, (account.lead_ms - FRAME_MS).max(0));
        });
    }
}

/// Does in every spare copy what somebody has done to the shared world.
pub(super) fn echo(game: &mut Game, interaction: Interaction) {
    if game.level.world_kind != WorldKind::Shared || !game.states.get::<World>().bears_on_others(interaction) {
        return;
    }
    let during = interaction.during.filter(|_| matches!(interaction.stimulus, Stimulus::Block | Stimulus::Jam));
    for slot in game.players.present_slots() {
        if game.players[slot].states.get::<Check>().0.is_some() {
            scene(game).visit(CopyId::Spare(slot), |scene| scene.replay(Interaction { during, ..interaction }, false));
        }
    }
}

/// Works in a run's spare copy. The account is closed once the run is over.
#[inline]
fn with_account(game: &mut Game, slot: Slot, work: impl FnOnce(&mut Scene, &mut Account)) {
    let Some(mut account) = game.players[slot].states.get::<Check>().0 else { return };
    let is_running = game.players[slot].timer.is_running();
    scene(game).visit(CopyId::Spare(slot), |scene| {
        if is_running { work(scene, &mut account) } else { scene.end_ride(slot, &mut account) }
    });
    *game.players[slot].states.get_mut() = Check(is_running.then_some(account));
}

impl Scene<'_> {
    /// A ride is judged at its end, since a burst after a stall may have made up for it by then.
    fn end_ride(&mut self, slot: Slot, account: &mut Account) {
        if let Some(ridden) = account.ridden.take() {
            self.wait_while(slot, account, |scene| scene.world.differs(ridden));
        }
    }

    /// Charges the time that the copy needs to allow something, as far as the commands have lagged.
    fn wait_while(&mut self, slot: Slot, account: &mut Account, mut must_wait: impl FnMut(&mut Self) -> bool) {
        loop {
            let left = account.clock.ms_left().max(0);
            let has_missed_a_frame = account.lag_ms + i32::from(account.clock.look_ahead) >= FRAME_MS + i32::from(left);
            if !has_missed_a_frame || !must_wait(self) {
                return;
            }
            (account.clock.ms, account.lag_ms) = (account.clock.ms + left, account.lag_ms - i32::from(left));
            account.clock.take_tick();
            self.players[slot].timer.charge_wait(left.unsigned_abs().into());
            self.run_frame(&[]);
        }
    }

    /// Whether a move from `from` has taken a body into something, or onto something that is gone, and would have done so
    /// two frames ago too. An honest link puts this copy a frame ahead now and then.
    fn is_too_late(&mut self, slot: Slot, body: &Body, from: Vec3, ridden: Option<ThingId>) -> bool {
        const FRAMES: u32 = 2;
        let has_rested =
            |world: &World, id: ThingId| world.moved_in[id.index()].is_none_or(|frame| frame + FRAMES <= world.frame);
        if ridden.is_some_and(|id| has_rested(self.world, id) && self.world.differs(id)) {
            return self.trace_body(slot, body, Vec3::NEG_Z, None).fraction == 1.0;
        }
        let Some(id) = self.obstacle(slot, body, ridden) else { return false };
        let (shift, _) = self.world.step_of(id, FRAMES as f32);
        let mut is_in_it = |origin| self.obstacle(slot, &Body { origin, ..*body }, ridden) == Some(id);
        let was_there = shift != Vec3::ZERO && is_in_it(body.origin + shift);
        !is_in_it(from) && (was_there || has_rested(self.world, id))
    }

    /// What this copy has in a body's way that the shared world has not, or a trigger there that it lacks.
    fn obstacle(&mut self, slot: Slot, body: &Body, ridden: Option<ThingId>) -> Option<ThingId> {
        let (inside, world) = (self.trace_body(slot, body, Vec3::ZERO, ridden), &*self.world);
        let is_against = |&id: &ThingId| {
            let thing = &world.things[id.index()];
            let bad = if let Kind::Hurt(_) = thing.kind { Presence::Present } else { Presence::Hidden };
            thing.presence == bad && world.bounds_of(id).touches(body.bounds.at(body.origin))
        };
        let solid = world.thing_of(inside.entity).filter(|_| inside.start_solid);
        solid
            .into_iter()
            .chain(world.index.switched_triggers.iter().copied().filter(is_against))
            .find(|&id| world.differs(id))
    }

    fn trace_body(&mut self, slot: Slot, body: &Body, way: Vec3, skip: Option<ThingId>) -> Trace {
        let skip = skip.and_then(|id| self.world.fixtures[id.index()].entity);
        self.world.as_met_by(&self.players[slot].states.get::<Condition>().gains, self.engine, |engine| {
            engine.trace(body.origin, body.bounds, body.origin + way, skip, Contents::MASK_PLAYER_SOLID)
        })
    }
}

impl World {
    /// Whether a thing is elsewhere in this copy than in the shared world.
    fn differs(&self, id: ThingId) -> bool {
        let pose = |thing: &super::Thing| (thing.origin, thing.angles, thing.presence);
        self.thing_in(CopyId::Base, id).map(pose) != Some(pose(&self.things[id.index()]))
    }
}
