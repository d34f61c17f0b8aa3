//! How far ahead or behind a player is against a chosen run.

use std::sync::Arc;

use jump_ffi::Slot;
use jump_hud::{BarFull, Line, Topic, X, Y, green};
use jump_runs::replay::Playback;
use jump_runs::{Gap, Run, RunId};
use jump_sql::finish::{Finish, Saved};

use super::route::{Follower, Runner};
use crate::command::{Args, Command, Outcome};
use crate::display::{Bar, Modes, Text, View, Widget, has_screen_open};
use crate::game::{Feature, Game};
use crate::player::{MovedBy, Player, tell_with_chasers};
use crate::replay::{self, Choice};
use crate::world::CheckpointPassed;

/// The preference that holds the arguments of the player's last `gap`.
const AGAINST: &str = "gap";

/// The live gap.
pub struct LiveGap;

#[derive(Default)]
pub(super) struct Reference {
    current: Option<Arc<Playback>>,
    /// A newer run for the same choice. It waits for the next attempt, so that this one's gap does not jump.
    next: Option<Arc<Playback>>,
}

#[derive(Default)]
pub(super) struct GapSoFar {
    follower: Follower,
    gap: Option<Gap>,
}

impl Feature for LiveGap {
    fn commands(&self) -> &'static [Command] {
        const {
            &[Command::player(
                &["gap"],
                "[self | <place> | now | <name> | g <place> | off]",
                "Chooses the run that the live gap and checkpoints compare with; your best by default",
                choose,
            )]
        }
    }

    fn widgets(&self) -> &'static [Widget] {
        &[Widget { name: "gap", help: "Time ahead of or behind the chosen run", modes: Modes::PLAYING, draw }]
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        reload(game, slot);
    }

    fn preferences_loaded(&self, game: &mut Game, slot: Slot) {
        *game.players[slot].states.get_mut() = Reference::default();
        reload(game, slot);
    }

    fn saved(&self, game: &mut Game, _: Option<Slot>, run: &Run, saved: &Saved) {
        let is_overtaken = |player: &Player| match choice(player) {
            Some(Choice::Own) => saved.is_best && player.name.same_player(&run.player),
            Some(Choice::Player(name)) => saved.is_best && name.fit(run.player).is_some(),
            Some(Choice::PlayerOrRank(..)) => saved.is_best,
            Some(Choice::Rank(rank)) => saved.is_best && saved.best.as_ref().is_some_and(|best| best.rank <= rank),
            Some(Choice::Now) => run.is_ranked(),
            Some(Choice::Global(_) | Choice::Run(_) | Choice::GlobalRun(_)) | None => false,
        };
        for slot in game.players.present_slots() {
            if is_overtaken(&game.players[slot]) {
                reload(game, slot);
            }
        }
    }

    fn run_removed(&self, game: &mut Game, run: RunId) {
        let is_it = |playback: &mut Arc<Playback>| playback.header.run.id == run;
        for slot in game.players.present_slots() {
            let Reference { current, next } = game.players[slot].states.get_mut();
            if [current.take_if(is_it), next.take_if(is_it)].iter().any(Option::is_some) {
                *game.players[slot].states.get_mut() = GapSoFar::default();
                if !matches!(choice(&game.players[slot]), Some(Choice::Global(_))) {
                    reload(game, slot);
                }
            }
        }
    }

    fn spawned(&self, game: &mut Game, slot: Slot) {
        let reference = game.players[slot].states.get_mut::<Reference>();
        reference.current = reference.next.take().or(reference.current.take());
    }

    fn after_frame(&self, game: &mut Game, slot: Slot) {
        let Player { states, timer, body, .. } = &mut game.players[slot];
        let super::OnPlayer { reference: Reference { current: Some(run), .. }, so_far, .. } = &mut states.learn else {
            return;
        };
        if timer.is_running() {
            let runner =
                Runner { origin: body.origin, velocity: body.velocity, elapsed_ms: timer.elapsed().ms().into() };
            so_far.gap = so_far.follower.gap_ms(run, runner).map(|ms| Gap::from_ms(ms.round() as i64));
        }
    }

    /// On the way the gap goes by the commands. At the finish it goes by the times that rank, charges included.
    fn finishing(&self, game: &mut Game, slot: Slot, finish: &mut Finish) {
        let super::OnPlayer { reference, so_far, .. } = &mut game.players[slot].states.learn;
        so_far.gap = reference.current.as_ref().map(|run| finish.run.time - run.header.run.time);
    }

    /// A start line begins the route afresh.
    fn run_started(&self, game: &mut Game, slot: Slot) {
        *game.players[slot].states.get_mut() = GapSoFar::default();
    }
}

/// A teleporter is part of the route. After any other move, the player's place on it has to be found afresh.
pub fn lose_route(game: &mut Game, slot: Slot, by: MovedBy) {
    if by == MovedBy::Order {
        *game.players[slot].states.get_mut() = GapSoFar::default();
    }
}

/// Tells a player, and those who follow them, how they stand at a checkpoint.
pub fn report_checkpoint(game: &mut Game, slot: Slot, CheckpointPassed { held, at, split }: CheckpointPassed) {
    let total = game.level.msets().checkpoint_total;
    let gap = checkpoint_gap(&game.players[slot]).map(|gap| format!(", {gap}")).unwrap_or_default();
    tell_with_chasers(game, slot, &format!("Checkpoint {held}/{total} at {at} seconds (split {split}{gap})"));
}

/// What to add to the line about the checkpoint that a player has just taken: the gap there in time and speed.
fn checkpoint_gap(player: &Player) -> Option<String> {
    let run = player.states.get::<Reference>().current.as_ref()?;
    let (own, theirs) =
        player.timer.splits().last().zip(run.header.run.splits.get(player.timer.splits().len().checked_sub(1)?))?;
    let gap = *own - *theirs;
    let speed = (player.body.speed() - run.pose_at(theirs.ms().into()).speed()).round() as i32;
    Some(format!("gap {}, speed {speed:+}", if gap.is_faster() { green(gap) } else { gap.to_string() }))
}

fn choice(player: &Player) -> Option<Choice> {
    match player.preference(AGAINST) {
        None => Some(Choice::Own),
        Some("off") => None,
        Some(words) => Choice::parse(&Args::from_line(&format!("gap {words}")), 0).ok(),
    }
}

fn choose(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let (words, chosen) = match (args.keyword(0).as_str(), args.get(1)) {
        ("", _) => ("self".to_owned(), Some(Choice::Own)),
        ("off", None) => ("off".to_owned(), None),
        _ => (args.words().join(" "), Some(Choice::parse(args, 0)?)),
    };
    game.set_preference(slot, AGAINST, words);
    *game.players[slot].states.get_mut() = Reference::default();
    *game.players[slot].states.get_mut() = GapSoFar::default();
    let Some(chosen) = chosen else {
        game.tell(slot, "The gap is off.");
        return Ok(());
    };
    replay::fetch(game, slot, chosen, move |game, found| match found {
        Ok(run) => {
            game.tell(slot, format!("The gap is against {}.", replay::title(game, &run)));
            adopt(game, slot, chosen, run);
        }
        Err(missing) => game.tell(slot, missing),
    });
    Ok(())
}

/// Quietly: a player without a best has nothing to be told.
fn reload(game: &mut Game, slot: Slot) {
    if let Some(chosen) = choice(&game.players[slot]) {
        replay::fetch(game, slot, chosen, move |game, found| {
            found.into_iter().for_each(|run| adopt(game, slot, chosen, run))
        });
    }
}

fn adopt(game: &mut Game, slot: Slot, chosen: Choice, run: Arc<Playback>) {
    let player = &mut game.players[slot];
    if choice(player) == Some(chosen) {
        let reference = player.states.get_mut::<Reference>();
        if player.timer.is_waiting() || player.timer.is_running() && reference.current.is_none() {
            *reference = Reference { current: Some(run), next: None };
        } else {
            reference.next = Some(run);
        }
    }
}

/// Stands for a gap that is blank for now. Its status line stays, so that those below do not jump about.
const BLANK: i64 = i64::MAX;

fn draw(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    if bar.is_classic() {
        let gap = |game: &Game, view: &View| {
            let has_reference = game.players[view.subject].states.get::<Reference>().current.is_some();
            has_reference.then(|| hundredths(game, view).unwrap_or(BLANK))
        };
        let write = |gap, line: &mut Line| {
            line.labelled("Gap", "");
            write_gap(gap, line);
        };
        bar.say(Topic::Gap, Text::Of(gap, write));
    }
    let gap = |game: &Game, view: &View| hundredths(game, view).filter(|_| !has_screen_open(game, view.viewer));
    let write = |gap, line: &mut Line| {
        write_gap(gap, line);
        line.align_right(7);
    };
    bar.line(X::Middle(124), Y::Middle(144), Text::Of(gap, write))
}

/// Finer than that, the figure would only flicker.
fn hundredths(game: &Game, view: &View) -> Option<i64> {
    let ms = game.players[view.subject].states.get::<GapSoFar>().gap?.ms();
    Some((ms + 5 * ms.signum()) / 10)
}

fn write_gap(hundredths: i64, line: &mut Line) {
    let (whole, part) = (hundredths.abs() / 100, hundredths.abs() % 100);
    match hundredths {
        BLANK => {}
        ..0 => line.green(format_args!("-{whole}.{part:02}")),
        _ => write!(line, "+{whole}.{part:02}"),
    }
}
