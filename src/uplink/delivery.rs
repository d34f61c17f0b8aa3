//! Telling players and operators what became of runs.

use jump_ffi::Slot;
use jump_runs::api::{Placing, Receipt, RunStatus};
use jump_runs::{Run, RunId, RunTime, Team};
use jump_sql::outbox::{Delivery, GetDelivery, ListOutbox, Retry};

use super::{Delivered, decisions, link, reason};
use crate::command::{Args, Caller, Command, Outcome};
use crate::game::Game;
use crate::output::{Table, page_at};

/// How many of a player's runs are followed.
const RUNS_KEPT: usize = 5;
/// The end of an outage brings many at once.
const RECEIPTS_PER_FRAME: usize = 32;

pub(super) const COMMANDS: &[Command] = &[
    Command::player(
        &["delivery", "globalstatus"],
        "",
        "Shows whether your latest runs have reached the global service",
        delivery,
    ),
    Command::anyone(
        &["outbox"],
        "[parked | waiting] [page] | retry [row]",
        "Lists the runs that the global service has refused or has yet to get, or sends refused ones again",
        outbox,
    )
    .level(5),
    Command::anyone(
        &["requests"],
        "[page]",
        "Lists what admins have decided here, and what the global service has made of it",
        decisions::list,
    )
    .level(4),
];

/// A player's latest Hard finishes, oldest first.
#[derive(Default)]
pub(super) struct SentRuns(Vec<SentRun>);

struct SentRun {
    id: RunId,
    time: RunTime,
    /// Of the map that it was set on.
    serial: u32,
    /// What the player was told of its receipt.
    news: Option<String>,
}

pub(super) fn expect_receipt(game: &mut Game, slot: Slot, run: &Run) {
    let sent = &mut game.players[slot].states.get_mut::<SentRuns>().0;
    if run.team == Team::Hard {
        sent.drain(..sent.len().saturating_sub(RUNS_KEPT - 1));
        sent.push(SentRun { id: run.id, time: run.time, serial: game.level.serial, news: None });
    }
}

/// Follows a finish with its global rank: once, and only for whoever set it.
pub(super) fn tell_receipts(game: &mut Game) {
    for _ in 0..RECEIPTS_PER_FRAME {
        let Some(receipt) = link::get_mut(game).and_then(|link| link.uploader.next_receipt()) else { return };
        for slot in game.players.connected_slots() {
            let mut sent = game.players[slot].states.get_mut::<SentRuns>().0.iter_mut();
            let Some(run) = sent.find(|run| run.id == receipt.id && run.news.is_none()) else { continue };
            let line = format!("Global: {} {}.", run.time, run.news.insert(describe(&receipt, run.time)));
            let (time, is_on_this_map) = (run.time, run.serial == game.level.serial);
            if receipt.status != RunStatus::Unranked {
                game.tell(slot, line);
            }
            if let (RunStatus::Ranked, Some(Placing { is_best, .. })) = (receipt.status, receipt.placing) {
                game.raise(slot, Delivered { run: receipt.id, time, is_best, is_on_this_map });
            }
        }
    }
}

fn describe(receipt: &Receipt, time: RunTime) -> String {
    match (receipt.status, receipt.placing) {
        (RunStatus::Ranked, Some(placing)) => describe_rank(placing, time),
        (RunStatus::Held, _) => {
            "is held, since this name is registered. It counts if you \"login\" before you leave".into()
        }
        (RunStatus::Banned, _) => "does not count, since this name is banned".into(),
        (RunStatus::Removed, _) => "has been removed".into(),
        (RunStatus::Refused, _) => refused(receipt.reason.as_deref().unwrap_or_default()),
        _ => "has reached the global service".into(),
    }
}

fn describe_rank(placing: Placing, time: RunTime) -> String {
    let Placing { rank, players, best, record, .. } = placing;
    let lead =
        if placing.is_best { "is".to_owned() } else { format!("({}). Your global best is {best},", time - best) };
    let gap = if rank > 1 { format!(" ({})", best - record) } else { String::new() };
    let apart = if placing.other_version.is_some() { " on this version of the map, which earns no points" } else { "" };
    format!("{lead} rank {rank} of {players}{gap}{apart}")
}

fn refused(why: &str) -> String {
    format!("was refused, and is kept on this server: {}", reason(why))
}

fn delivery(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let state = link::get(game).map_or("not set up on this server".to_owned(), |link| link.pulse.to_string());
    game.tell(slot, format!("Global service: {state}."));
    let player = &game.players[slot];
    let runs: Vec<_> =
        player.states.get::<SentRuns>().0.iter().map(|run| (run.id, run.time, run.news.clone())).collect();
    if runs.is_empty() {
        return Err("You have not finished on Hard since you connected.".into());
    }
    let caller = player.id;
    for (id, time, news) in runs {
        game.ask_for(caller, GetDelivery(id), move |game, caller, delivery| {
            let state = match delivery {
                Some(Delivery::Delivered) => news.unwrap_or_else(|| "has reached the global service".into()),
                Some(Delivery::Waiting) => "is saved here, and waits to be sent".into(),
                Some(Delivery::Parked(why)) => refused(&why),
                None => "is not saved yet".into(),
            };
            game.reply(caller, format!("{time} {state}."));
        });
    }
    Ok(())
}

fn outbox(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let which = match args.keyword(0).as_str() {
        "" | "parked" => "parked",
        "waiting" => "waiting",
        "retry" => {
            game.ask_for(caller, Retry(args.optional(1)?), |game, caller, rows| {
                game.reply(caller, format!("Parked runs put back in line: {rows}."));
            });
            return Ok(());
        }
        _ => return Err(crate::command::Refusal::Usage),
    };
    game.ask_for(
        caller,
        ListOutbox { parked: which == "parked", page: page_at(args, 1)? },
        move |game, caller, list| {
            let heading = format!("{:>7} {:<15} {:>10} Map", "Row", "Name", "Time");
            let mut table = Table::new(format!("Outbox: {which}"), heading);
            for item in &list.rows {
                let run = &item.stored.run;
                table.row(format!("{:>7} {:<15} {:>10} {}", item.row, run.player, run.time, run.map));
                item.parked.iter().for_each(|why| table.row(format!("{:>7} {why}", "")));
            }
            table.page(&list, "row", &format!("outbox {which}"));
            game.reply(caller, table.text());
        },
    );
    Ok(())
}
