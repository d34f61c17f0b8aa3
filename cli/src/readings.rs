//! Having the maps with imported records play as they did on the server that the records came from.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use jump_mapfile::{MapFiles, Marked, Reading, Settings};
use jump_sql::Database;
use jump_sql::import::{ImportedMap, ListImportedMaps, NoteMapsMatched};
use jump_sql::maps::{ImportedVersion, SetImportedVersions};
use rayon::prelude::*;

#[derive(clap::Args)]
pub struct Args {
    /// The port's folder, such as jump/27910; its server can keep running
    #[arg(value_name = "PORT_DIR")]
    dir: PathBuf,
    #[command(flatten)]
    origin: Origin,
    /// Report what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args, Clone, Copy)]
pub struct Origin {
    /// The mod that the records were set on: classic, 1.35ger or refresh [default: told by its files]
    #[arg(long, value_name = "MOD")]
    pub from: Option<Reading>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut database = Database::open(&args.dir)?;
    let maps = database.run(ListImportedMaps { unless_matched: false })?;
    let jump_dir = args.dir.join("..").canonicalize()?;
    let plan = Plan::new(&maps, &jump_dir, &jump_dir, args.origin);
    if !args.dry_run {
        plan.carry_out(&jump_dir, &mut database)?;
    }
    plan.report()?;
    let (count, due) = (maps.len(), plan.due().count());
    let outcome = if args.dry_run { "This was a dry run." } else { "A map takes its reading up when it next loads." };
    Ok(writeln!(io::stdout(), "\nMaps with imported records: {count}. Given another reading: {due}. {outcome}")?)
}

/// Each map with the reading of its records, and whether it needs that.
pub struct Plan<'a> {
    maps: Vec<(&'a ImportedMap, Reading, Marked)>,
    /// Where their BSPs are looked for.
    game_dirs: Vec<PathBuf>,
}

impl<'a> Plan<'a> {
    /// Examines the maps with the files of `jump_dir`. The records came from `source_dir`, which may have the BSPs.
    pub fn new(maps: &'a [ImportedMap], jump_dir: &Path, source_dir: &Path, origin: Origin) -> Self {
        let with_base = |dir: &Path| [dir.to_owned(), dir.join("../baseq2")];
        let game_dirs = [with_base(jump_dir), with_base(source_dir)].concat();
        let files = MapFiles::scan(jump_dir, &game_dirs);
        let (classic, defaults) = (Reading::of_classic_folder(source_dir), Settings::load(jump_dir).0.default_msets);
        let examine = |map: &'a ImportedMap| {
            let reading = origin.from.unwrap_or(if map.is_from_refresh { Reading::Refresh } else { classic });
            (map, reading, files.examine(&map.name, &defaults, reading))
        };
        Self { maps: maps.par_iter().map(examine).collect(), game_dirs }
    }

    pub fn carry_out(&self, jump_dir: &Path, database: &mut Database) -> anyhow::Result<()> {
        let due: Vec<_> = self.due().collect();
        let saved = due.par_iter().try_for_each(|(map, reading, _)| reading.save(jump_dir, &map.name));
        saved.context("not every map has the reading of its records; run `jumpctl maps match-records` on the port")?;
        database.run(SetImportedVersions(self.versions(jump_dir)))?;
        Ok(database.run(NoteMapsMatched)?)
    }

    /// The maps as they now play. Where that is not certain, the server notes it when it first loads the map.
    fn versions(&self, jump_dir: &Path) -> Vec<ImportedVersion> {
        let (files, defaults) = (MapFiles::scan(jump_dir, &self.game_dirs), Settings::load(jump_dir).0.default_msets);
        let version = |(ImportedMap { name, .. }, _, marked): &(&ImportedMap, Reading, Marked)| {
            let version = files.fingerprint(name, &defaults).ok().filter(|_| !files.has_engine_override(name))?;
            Some(ImportedVersion { map: name.clone(), version, replaces: marked.is_due() })
        };
        self.maps.par_iter().filter_map(version).collect()
    }

    pub fn report(&self) -> io::Result<()> {
        let mut out = io::stdout().lock();
        for reading in Reading::ALL {
            let (mut lines, mut unseen) = (Vec::new(), 0);
            for (ImportedMap { name, .. }, _, marked) in self.maps.iter().filter(|planned| planned.1 == reading) {
                match marked {
                    Marked::Because(causes) => lines.extend(causes.iter().map(|cause| format!("{name}: {cause}"))),
                    Marked::Already(chosen) if *chosen != reading => {
                        lines.push(format!("{name}: not so, since {} says {}", Reading::file(name), chosen.word()));
                    }
                    Marked::Unseen => unseen += 1,
                    Marked::Already(_) | Marked::Unaffected => {}
                }
            }
            lines.extend((unseen > 0).then(|| format!("the maps whose .bsp is not here to be examined ({unseen})")));
            if !lines.is_empty() {
                writeln!(out, "\nRead as in {reading}, where their records were set:\n  {}", lines.join("\n  "))?;
            }
        }
        Ok(())
    }

    fn due(&self) -> impl Iterator<Item = &(&'a ImportedMap, Reading, Marked)> {
        self.maps.iter().filter(|(.., marked)| marked.is_due())
    }
}
