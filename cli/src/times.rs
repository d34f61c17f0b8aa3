//! `jumpctl times`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use jump_runs::{BoardKey, Clock, Edition, Extras, MapName, PlayerName, RECALLS, RunId, RunTime, Timestamp, Verdict};
use jump_sql::boards::{Board, Entry, GetBoard};
use jump_sql::{Database, Page};
use serde::Serialize;

use crate::table;

#[derive(clap::Args)]
pub struct Args {
    /// The port's folder, such as jump/27910
    #[arg(long, value_name = "PORT_DIR")]
    dir: PathBuf,
    map: MapName,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    /// Leave out imported wall-clock times
    #[arg(long)]
    command_clock: bool,
    /// Show an earlier board, from before a `newboard`
    #[arg(long, value_name = "NUMBER")]
    board: Option<u32>,
    /// Show the newest board with runs on this version of the map, by the first digits of its hash
    #[arg(long, value_name = "HASH", conflicts_with = "board")]
    map_version: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let edition = Edition::chosen(args.map_version, args.board);
    let key = BoardKey { map: args.map.clone(), edition, command_clock: args.command_clock };
    let request = GetBoard { key, page: Page::ALL, viewer: None };
    let board = Database::open(&args.dir)?.run(request)?;
    if args.json {
        let lines: Vec<_> = board.entries.rows.iter().map(Line::from).collect();
        writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&lines)?)?;
    } else {
        print(&args.map, &board)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// A line of a board in JSON. The field names are a public interface.
#[derive(Serialize)]
pub struct Line {
    rank: u32,
    name: PlayerName,
    time_ms: RunTime,
    completions: u32,
    replay_bytes: u64,
    verdict: Option<&'static str>,
    verdict_detail: Option<String>,
    clock: Clock,
    date_ms: Timestamp,
    other_version: bool,
    run_id: RunId,
    #[serde(skip_serializing_if = "Extras::is_empty")]
    extras: Extras,
}

impl From<&Entry> for Line {
    fn from(entry: &Entry) -> Self {
        Self {
            rank: entry.rank,
            name: entry.player,
            time_ms: entry.time,
            completions: entry.completions,
            replay_bytes: entry.replay_bytes,
            verdict: entry.verdict.as_ref().map(Verdict::as_str),
            verdict_detail: entry.verdict.as_ref().map(Verdict::to_string),
            clock: entry.clock,
            date_ms: entry.date,
            other_version: entry.other_version,
            run_id: entry.run,
            extras: entry.extras.clone(),
        }
    }
}

fn print(map: &MapName, board: &Board) -> io::Result<()> {
    let Some(record) = &board.record else { return writeln!(io::stdout(), "{map} has no times.") };
    let row = |entry: &Entry| {
        let notes = [
            (entry.clock == Clock::Imported).then_some("wall clock"),
            entry.extras.get(RECALLS).map(|_| "segments"),
            entry.other_version.then_some("other map version"),
            (entry.replay_bytes == 0).then_some("no replay"),
            entry.verdict.as_ref().map(Verdict::as_str),
        ];
        [
            entry.rank.to_string(),
            entry.player.to_string(),
            entry.time.to_string(),
            (entry.time - record.time).to_string(),
            entry.date.day(),
            entry.completions.to_string(),
            notes.into_iter().flatten().collect::<Vec<_>>().join(", "),
        ]
    };
    let rows: Vec<_> = board.entries.rows.iter().map(row).collect();
    table::print([">Rank", "Name", ">Time", ">Gap", "Date", ">Finishes", "Notes"], &rows)?;
    match &board.command_clock_record {
        Some(best) if best.run != record.run => {
            writeln!(io::stdout(), "Best command-clock time: {} by {}", best.time, best.player)
        }
        _ => Ok(()),
    }
}
