//! Heats: live races, in which entrants start together and each sets an ordinary ranked run.

mod commands;
mod rules;
mod standings;

use jump_ffi::{MoveFlags, Slot, UserCmd};
use jump_hud::green;
use jump_runs::{Run, Team, Timestamp};
use jump_sql::finish::{Finish, Saved};
use jump_sql::heats::{self, HeatResult, SaveHeat};
use rules::{Event, Heat, Status};

use crate::command::Command;
use crate::display::{View, Widget};
use crate::game::{Feature, Game};
use crate::player::{self, Player, PlayerId};
use crate::{replay, world};

crate::game::states! {
    OnGame is GameStates.heat {
        openings: commands::Openings => Forever,
        current: Current => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.heat {
        may_open_from: commands::MayOpenFrom => Forever,
        countdown: Countdown => Attempt,
    }
}

/// Runs the map's heat, if it has one.
pub struct Heats;

#[derive(Default)]
struct Current {
    heat: Option<Heat<PlayerId>>,
    opener: Option<PlayerId>,
}

impl Feature for Heats {
    fn commands(&self) -> &'static [Command] {
        commands::ALL
    }

    fn widgets(&self) -> &'static [Widget] {
        &[standings::WIDGET]
    }

    /// A held player's commands are not run at all, so the run that follows is one from a fresh spawn.
    fn intercept(&self, game: &mut Game, slot: Slot, _: &UserCmd, _: &UserCmd) -> bool {
        is_held(game, slot)
    }

    fn finishing(&self, game: &mut Game, slot: Slot, finish: &mut Finish) {
        let player = game.players[slot].id;
        if let Some(heat) = heat_mut(game).filter(|_| finish.run.is_ranked()) {
            heat.finish(player, finish.run.id);
        }
    }

    fn saved(&self, game: &mut Game, _: Option<Slot>, run: &Run, _: &Saved) {
        if let Some(heat) = heat_mut(game) {
            heat.saved(run.id, run.time);
        }
    }

    fn frame(&self, game: &mut Game) {
        if heat(game).is_some() {
            advance(game);
        }
    }

    fn hud_view(&self, game: &Game, view: &mut View) {
        view.countdown = seconds_to_start(game, view.subject);
    }

    /// The client predicts a teleport's freeze by itself, and can still look around in one.
    fn view(&self, game: &mut Game, slot: Slot) {
        if is_held(game, slot) {
            let movement = &mut game.engine.player_state_mut(slot).movement;
            (movement.flags, movement.time) = (MoveFlags::TIME_TELEPORT, u8::MAX);
        }
    }
}

fn heat(game: &Game) -> Option<&Heat<PlayerId>> {
    game.states.get::<Current>().heat.as_ref()
}

fn heat_mut(game: &mut Game) -> Option<&mut Heat<PlayerId>> {
    game.states.get_mut::<Current>().heat.as_mut()
}

fn status(game: &Game, slot: Slot) -> Option<Status> {
    heat(game)?.status(game.players[slot].id)
}

fn is_held(game: &Game, slot: Slot) -> bool {
    matches!(status(game, slot), Some(Status::Held(_))) && game.players[slot].team == Some(Team::Hard)
}

/// The active Hard players who have not entered.
fn awaited(game: &Game) -> impl Iterator<Item = &Player> {
    let is_active = |player: &&Player| player.team == Some(Team::Hard) && !player.is_idle();
    game.players.present().filter(is_active).filter(|player| status(game, player.slot()).is_none())
}

fn advance(game: &mut Game) {
    drop_the_departed(game);
    let (now, anyone_awaited) = (game.engine.now(), awaited(game).next().is_some());
    for event in heat_mut(game).map(|heat| heat.advance(now, anyone_awaited)).unwrap_or_default() {
        act_on(game, event);
    }
    count_down(game);
}

/// Between rounds an entrant may be on any team.
fn drop_the_departed(game: &mut Game) {
    let departed = |entrant: &&rules::Entrant<PlayerId>| match game.players.find(entrant.player) {
        Some(player) => player.team != Some(Team::Hard) && entrant.status != Status::Resting,
        None => true,
    };
    let Some(heat) = heat(game) else { return };
    for player in heat.remaining().filter(departed).map(|entrant| entrant.player).collect::<Vec<PlayerId>>() {
        heat_mut(game).into_iter().for_each(|heat| heat.leave(player));
    }
}

fn act_on(game: &mut Game, event: Event<PlayerId>) {
    match event {
        Event::Hold(entrant) => {
            player::join(game, entrant.slot, Some(Team::Hard));
            level_the_field(game, entrant.slot);
        }
        Event::Release(entrant) => {
            level_the_field(game, entrant.slot);
            game.center_print(entrant.slot, green(">>>   G O !   <<<"));
        }
        Event::RoundOver(places) => {
            let Some(heat) = heat(game).filter(|heat| heat.best_of > 1) else { return };
            let mut text = green(format_args!("Heat {}, round {}:", heat.number, heat.round));
            for (place, name, time) in places {
                text += &format!("\n{place:>2}. {:<15} {time:>9}", name.to_text());
            }
            tell_entrants(game, &text);
        }
        Event::Over => end(game),
    }
}

/// Gives an entrant who has yet to move the same world as the others. Their clock has stood still while they were held.
fn level_the_field(game: &mut Game, slot: Slot) {
    world::start_afresh(game, slot);
    player::set_clock(game, slot);
    replay::begin_again(game, slot);
}

/// The last number that a player was shown.
#[derive(Default)]
struct Countdown(u8);

fn seconds_to_start(game: &Game, slot: Slot) -> Option<u8> {
    let Some(Status::Held(Some(release))) = status(game, slot) else { return None };
    Some(release.saturating_sub(game.engine.now()).as_secs_f32().ceil() as u8)
}

fn count_down(game: &mut Game) {
    for slot in game.players.present_slots() {
        if let Some(seconds) = seconds_to_start(game, slot)
            && std::mem::replace(&mut game.players[slot].states.get_mut::<Countdown>().0, seconds) != seconds
        {
            game.center_print(slot, format!("The heat starts in {seconds}"));
        }
    }
}

fn tell_entrants(game: &mut Game, text: &str) {
    for slot in game.players.present_slots() {
        if status(game, slot).is_some() || game.players[slot].team.is_none() {
            game.tell(slot, text);
        }
    }
}

/// Ends the heat, if there is one, with the result that it has so far.
pub fn end(game: &mut Game) {
    let Some(heat) = game.states.get_mut::<Current>().heat.take() else { return };
    if heat.entrants.iter().all(|entrant| entrant.best.is_none()) {
        return game.announce(format!("Heat {} ends without a finish.", heat.number));
    }
    let entrants = heat.result().into_iter().map(|(place, entrant)| heats::Entrant {
        player: entrant.name,
        place,
        time: entrant.best,
        wins: entrant.wins,
    });
    let result = HeatResult {
        map: game.level.name.clone(),
        date: Timestamp::now(),
        rounds: heat.round,
        entrants: entrants.collect(),
    };
    game.announce(format!("{}\n{}", green(format_args!("Result of heat {}:", heat.number)), result_lines(&result)));
    game.ask(SaveHeat(result), |_, saved| {
        if let Err(error) = saved {
            log::error!("a heat's result was not stored: {error}");
        }
    });
}

fn result_lines(result: &HeatResult) -> String {
    let line = |entrant: &heats::Entrant| {
        let name = entrant.player.to_text();
        match (entrant.place, entrant.time) {
            (Some(place), Some(time)) if result.rounds > 1 => {
                format!("{place:>2}. {name:<15} {time:>9}  won {} of {}", entrant.wins, result.rounds)
            }
            (Some(place), Some(time)) => format!("{place:>2}. {name:<15} {time:>9}"),
            _ => format!(" -  {name:<15} did not finish"),
        }
    };
    result.entrants.iter().map(line).collect::<Vec<String>>().join("\n")
}
