//! The map list, and going from one map to the next.

mod change;
mod choices;
mod clock;
mod end_menu;
mod guide;
mod list;
mod loadable;
mod recent;
mod supply;

pub use change::{change_to, is_ending};
pub use choices::{random_maps, redraw_next_maps};
pub use clock::{MapClock, add_time, apply_time_limit, minutes_to_spare, time_left};
pub use guide::Guide;
use jump_ffi::{Slot, UserCmd};
use jump_hud::{BarFull, Topic, X, Y};
use jump_runs::{Run, Team};
use jump_sql::finish::Saved;
pub use list::{Maps, edit_list};
pub use loadable::{find_loadable, is_on_q2pro};
pub use recent::{is_offered, refuse_recent};
pub use supply::{Fetch, Offer, OnFetched, Supply, set_fetch, set_offers};

use crate::command::{Command, Outcome};
use crate::display::{Bar, Modes, Text, View, Widget};
use crate::game::{Feature, Game};
use crate::server::CvarDeclaration;

crate::game::states! {
    OnGame is GameStates.maps {
        guide: Guide => Forever,
        change: change::Change => Map,
        map_clock: clock::MapClock => Map,
        end_menu: end_menu::EndMenu => Map,
        maps: list::Maps => Forever,
        own_list: list::OwnList => Forever,
        holds: loadable::Holds => Forever,
        recent: recent::Recent => Map,
        supply: supply::Supply => Forever,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.maps {
        graced: change::Graced => Attempt,
        ballot: end_menu::Ballot => Map,
    }
}

/// Keeps [`Maps`] current, and ends a map when its time is up.
pub struct Rotation;

impl Feature for Rotation {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::anyone(&["lastmaps"], "", "Lists the maps played last", recent::list),
                Command::anyone(&["nextmap"], "", "Shows which maps the end-of-map menu will offer", choices::show),
                Command::player(
                    &["pick"],
                    "[1-3|extend]",
                    "Chooses in the end-of-map menu, or opens it",
                    end_menu::pick,
                ),
            ]
        }
    }

    fn cvars(&self) -> &'static [CvarDeclaration] {
        &[list::FILE]
    }

    fn widgets(&self) -> &'static [Widget] {
        &[
            Widget { name: "lastmaps", help: "The last three maps, and the count", modes: Modes::EVERY, draw: maps },
            Widget { name: "addedtime", help: "Minutes added to the map", modes: Modes::EVERY, draw: added_time },
        ]
    }

    fn start(&self, game: &mut Game) {
        loadable::note_start(game);
    }

    fn map_loaded(&self, game: &mut Game) {
        loadable::hold_present_map(game);
        list::load(game);
        redraw_next_maps(game);
        recent::load(game);
    }

    fn spawned(&self, game: &mut Game, slot: Slot) {
        end_menu::offer(game, slot);
    }

    fn permit_join(&self, game: &Game, _: Slot, _: Team) -> Outcome {
        if change::is_intermission(game) { Err("The map is changing.".into()) } else { Ok(()) }
    }

    fn intercept(&self, game: &mut Game, _: Slot, _: &UserCmd, _: &UserCmd) -> bool {
        change::is_intermission(game)
    }

    fn saved(&self, game: &mut Game, _: Option<Slot>, run: &Run, saved: &Saved) {
        if saved.is_record() && run.map.same_map(&game.level.name) {
            clock::reward_record(game);
        }
    }

    fn frame(&self, game: &mut Game) {
        clock::tick(game);
        end_menu::tick(game);
        change::tick(game);
    }

    fn view(&self, game: &mut Game, slot: Slot) {
        if change::is_intermission(game) {
            game.engine.player_state_mut(slot).movement.kind = jump_ffi::MoveKind::FREEZE;
        }
    }
}

fn maps(game: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    for (map, row) in recent::maps(game).iter().zip(1..=3) {
        bar.map_name(row, &format!("{:.16}", map.as_str()));
    }
    let count = |game: &Game, _: &View| Some(game.states.get::<Maps>().all().len() as i64);
    bar.say(Topic::MapCount, Text::Of(count, |count, line| write!(line, "{count:>4}")));
    let text = format!("Maps: {}", game.states.get::<Maps>().all().len());
    bar.fixed_text(X::Right(text.len() as i16 * 8), Y::Top(42), &text);
    Ok(())
}

fn added_time(game: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let added = |game: &Game, _: &View| Some(game.states.get::<MapClock>().added_minutes.into());
    bar.say(Topic::AddedTime, Text::Of(added, |minutes, line| write!(line, "{:>+4}", minutes.clamp(-999, 999))));
    let minutes = game.states.get::<MapClock>().added_minutes;
    if minutes != 0 {
        bar.fixed_text(X::Right(40), Y::Top(100), &format!("{minutes:>+5}"));
    }
    Ok(())
}
