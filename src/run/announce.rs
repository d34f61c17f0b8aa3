//! What is said of a run once it is saved.

use std::fmt::{Arguments, Write};

use arrayvec::ArrayVec;
use jump_ffi::{MAX_CLIENTS, PrintLevel, Slot};
use jump_hud::green;
use jump_runs::{Clock, Run, Team};
use jump_sql::finish::Saved;

use crate::game::Game;
use crate::player::{self, Player, PlayerId, Switch};

/// Whether others' finishes show when they are no personal best.
pub const ALL_TIMES: Switch = Switch { name: "showtimes", default: true };

/// What there is to say of a run beyond its [`Run`]. It is taken at the finish, as the player may be gone by the save.
pub(super) struct Remarks {
    advice: String,
    recalls: u32,
}

impl Remarks {
    pub fn on(player: &Player) -> Self {
        Self { advice: super::frame_rate_advice(player), recalls: player.timer.recalls() }
    }
}

pub(super) fn announce(game: &mut Game, player: PlayerId, run: &Run, saved: &Saved, remarks: &Remarks) {
    let on_this_map = run.map.same_map(&game.level.name);
    if run.is_ranked() {
        let line = finish_line(run, saved, remarks.recalls, on_this_map);
        game.print_to_console(&line);
        let is_concerned = |reader: &Player| reader.id == player || player::chased(reader) == Some(player.slot);
        let is_public = game.players.find(player).is_none() || !game.is_hushed(player.slot);
        let wants_it =
            |reader: &&Player| is_concerned(reader) || is_public && (saved.is_best || ALL_TIMES.is_on(reader));
        let readers: ArrayVec<Slot, MAX_CLIENTS> =
            game.players.connected().filter(wants_it).map(Player::slot).collect();
        game.print_to_each(&readers, PrintLevel::High, &line);
    }
    for note in private_notes(run, saved, &remarks.advice) {
        game.reply(player.into(), note);
    }
}

/// Players' scripts and bots read the start of this line, so it never changes.
fn finish_line(run: &Run, saved: &Saved, recalls: u32, on_this_map: bool) -> String {
    let name = if saved.is_held { run.player.as_guest() } else { run.player }.to_text();
    let mut text = String::with_capacity(128);
    let _ = write!(text, "{name} finished in {} seconds (", run.time);
    let mut separator = "";
    let mut add = |detail: Arguments<'_>| _ = write!(text, "{}{detail}", std::mem::replace(&mut separator, " | "));
    let gaps =
        [("PB", saved.previous_best.as_ref().filter(|_| !saved.is_held)), ("1st", saved.previous_record.as_ref())];
    for (label, gap) in gaps.into_iter().filter_map(|(label, other)| Some((label, run.time - other?.time))) {
        if gap.is_faster() { add(format_args!("{label} {}", green(gap))) } else { add(format_args!("{label} {gap}")) }
    }
    if let Some(best) = saved.best.as_ref().filter(|_| saved.is_best) {
        add(format_args!("rank {}/{}", best.rank, saved.players));
    }
    if saved.is_held {
        add(format_args!("held"));
    }
    if recalls > 0 {
        add(format_args!("in segments, {recalls} recall{}", if recalls == 1 { "" } else { "s" }));
    }
    if !on_this_map {
        add(format_args!("on {}", run.map));
    }
    text.push(')');
    if saved.is_record() {
        let news = if saved.previous_record.is_some() { "has set a new record" } else { "has set the first time" };
        text += &format!("\n{}", green(format_args!("{name} {news} on {}!", run.map)));
        if let Some(old) = &saved.previous_record {
            let _ = write!(text, " {}'s {} has fallen.", old.player.to_text(), old.time);
        }
    }
    text
}

pub(super) fn practice_note(run: &Run) -> String {
    format!("Practice time: {} seconds. Join Hard to rank.", run.time)
}

fn private_notes(run: &Run, saved: &Saved, advice: &str) -> Vec<String> {
    let commands = run.command_time.unwrap_or(run.time);
    let note = match (run.unranked, run.clock) {
        _ if run.team == Team::Easy => Some(practice_note(run)),
        (Some(reason), _) => {
            Some(format!("Your time of {} seconds is not ranked: {}.{advice}", run.time, reason.explanation()))
        }
        (None, Clock::Wall) => {
            Some(format!("Your game ran for {commands} s while {} s passed, so the longer time counts.", run.wall_time))
        }
        (None, Clock::Charged) => Some(format!(
            "Your game ran for {commands} s; {} s is added for time that it skipped or lagged.",
            run.time - commands
        )),
        (None, _) if run.wall_time.ms().saturating_add(200 + commands.ms() / 20) < commands.ms() => {
            Some(format!("Your game ran for {commands} s in only {} s, so the longer time counts.", run.wall_time))
        }
        (None, _) => None,
    };
    let unlisted = (run.is_ranked() && saved.is_best && !saved.scores)
        .then(|| format!("{} is not in the map list, so the time is kept but earns no points.", run.map));
    note.into_iter().chain(unlisted).collect()
}
