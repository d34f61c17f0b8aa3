//! `jumpctl maps`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;
use jump_mapfile::{LoadedMap, MapFiles, Msets, Physics, Reading, Report, Settings, Verdict};
use jump_runs::{MapName, text};
use rayon::prelude::*;

use crate::{readings, table};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Give every map a verdict, with its overrides applied
    Check {
        /// A jump folder, or a folder of .bsp files
        dir: PathBuf,
        /// Check only these maps
        maps: Vec<MapName>,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
        /// Fail unless every map is playable
        #[arg(long)]
        strict: bool,
    },
    /// Print a map's fingerprint, settings and entities as a server would play it
    Show {
        /// A jump folder, or a folder of .bsp files
        dir: PathBuf,
        map: MapName,
    },
    /// Have each map with imported records play as it did on the server that they came from
    MatchRecords(readings::Args),
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Check { dir, maps, json, strict } => {
            let reports = check(&dir, &maps)?;
            if json {
                writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&reports)?)?;
            } else {
                print_table(&reports)?;
            }
            let all_playable = reports.iter().all(|report| report.verdict == Verdict::Playable);
            Ok(if strict && !all_playable { ExitCode::FAILURE } else { ExitCode::SUCCESS })
        }
        Command::MatchRecords(args) => readings::run(&args).map(|()| ExitCode::SUCCESS),
        Command::Show { dir, map } => {
            let (files, defaults) = scan(&dir)?;
            let own_text = files.entity_text(&map).with_context(|| format!("{map}.bsp"))?;
            show(&files.load(&map, &own_text, &defaults, &Physics::default()))?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// The maps, and the server's default settings. A folder named `maps` has its overrides and archives beside it.
fn scan(dir: &Path) -> anyhow::Result<(MapFiles, Msets)> {
    let dir = dir.canonicalize().with_context(|| format!("cannot open {}", dir.display()))?;
    ensure!(dir.is_dir(), "{} is a file; give the folder that it is in", dir.display());
    let is_maps_folder = dir.file_name().is_some_and(|name| name.eq_ignore_ascii_case("maps"));
    let jump_dir = dir.parent().filter(|_| is_maps_folder).unwrap_or(&dir);
    let mut files = MapFiles::scan(jump_dir, &[]);
    files.add_maps_folder(jump_dir);
    files.warnings().iter().for_each(|warning| eprintln!("jumpctl: {warning}"));
    Ok((files, Settings::load(jump_dir).0.default_msets))
}

fn check(dir: &Path, chosen: &[MapName]) -> anyhow::Result<Vec<Report>> {
    let (files, defaults) = scan(dir)?;
    let names: Vec<_> =
        if chosen.is_empty() { files.names().collect() } else { chosen.iter().map(MapName::as_str).collect() };
    ensure!(
        !names.is_empty(),
        "{} has no maps: no .bsp in it, in its maps folder, or in a .pak or .pkz",
        dir.display()
    );
    let progress = ProgressBar::new(names.len() as u64);
    let reports = names.par_iter().map(|name| files.check(name, &defaults)).inspect(|_| progress.inc(1)).collect();
    progress.finish_and_clear();
    Ok(reports)
}

fn print_table(reports: &[Report]) -> io::Result<()> {
    let mut rows = Vec::new();
    let mut totals = BTreeMap::new();
    for report in reports {
        *totals.entry(report.verdict).or_insert(0) += 1;
        let map = || text::plain(report.map.as_bytes());
        if report.problems.is_empty() {
            rows.push([map(), report.verdict.to_string(), String::new()]);
        }
        rows.extend(report.problems.iter().map(|problem| [map(), problem.verdict.to_string(), problem.detail.clone()]));
        rows.extend(report.warnings.iter().map(|warning| [map(), "warning".to_owned(), warning.to_string()]));
        let reading = format!("read: {}", report.reading.word());
        rows.extend(report.departures.iter().map(|line| [map(), reading.clone(), line.to_string()]));
    }
    table::print(["map", "verdict", "detail"], &rows)?;
    let totals: Vec<_> = totals.iter().rev().map(|(verdict, count)| format!("{count} {verdict}")).collect();
    writeln!(io::stdout(), "\n{} checked: {}", reports.len(), totals.join(", "))
}

/// The output is valid entity text, so it can start a `mapsent/<map>.ent`.
fn show(map: &LoadedMap) -> io::Result<()> {
    map.warnings.iter().for_each(|warning| eprintln!("jumpctl: {warning}"));
    let mut out = io::stdout().lock();
    writeln!(out, "// version {}", map.fingerprint.id())?;
    if map.reading != Reading::Generous {
        writeln!(out, "// reading {}", map.reading.word())?;
    }
    for mset in map.msets.differences(&Msets::default()) {
        writeln!(out, "// mset {} \"{}\"", mset.name, mset.value(&map.msets))?;
    }
    map.entities.iter().try_for_each(|entity| out.write_all(&text::to_bytes_lossy(&entity.to_string())))
}
