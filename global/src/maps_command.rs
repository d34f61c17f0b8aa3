//! `jump-global maps`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use jump_mapfile::{Size, Verdict};
use jump_runs::MapName;
use jump_runs::api::{Credits, MapState};

use crate::db::{Database, Tx};
use crate::error::{Error, Result};
use crate::library::changes::{Review, listed};
use crate::library::import::{Fate, Import, Imported, ImportedMap};
use crate::library::packages::{self, Package, Sender, Status};
use crate::library::publishing::Choices;
use crate::library::{catalog, credits};
use crate::map_review::{self, MapAction};
use crate::moderation::log;

const OPERATOR: &str = "console";
/// An import of more maps than this names only those that need attention.
const MOST_DETAILED: usize = 20;

/// What an operator does in the map library.
#[derive(Debug, clap::Subcommand)]
pub enum MapsCommand {
    /// Take in BSPs, zips, paks and jump folders, and publish whatever needs no choice
    Add {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// [default: a known map's stays, a jump folder's follow its map lists, and others go into test]
        #[arg(long)]
        state: Option<State>,
        /// A map list that counts beside a jump folder's own, such as the file that jump_maplist names
        #[arg(long = "list", value_name = "FILE")]
        lists: Vec<PathBuf>,
        #[command(flatten)]
        choices: Choices,
        #[arg(long, default_value = "")]
        authors: String,
    },
    /// List the library's maps, and the uploads that wait
    List {
        /// Only the uploads
        #[arg(long)]
        waiting: bool,
    },
    /// Print a map's versions, with the verdict, files and changes of the current one and of those that wait
    Show { map: MapName },
    #[command(flatten)]
    Review(MapAction),
}

/// A state in which an import can put its maps.
#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum State {
    Test,
    Listed,
    Retired,
}

/// What a command has to say.
#[derive(Debug, Default)]
pub struct Said {
    pub lines: Vec<String>,
    /// What it could not do, though it did the rest.
    pub refusals: Vec<String>,
}

impl MapsCommand {
    pub fn run(self, database: &Database) -> Result<Said> {
        let lines = match self {
            Self::Add { paths, state, lists, choices, authors } => {
                if let Some(missing) = lists.iter().find(|list| !list.is_file()) {
                    return Err(Error::Invalid(format!("there is no map list at {}", missing.display())));
                }
                let lists = lists.iter().flat_map(std::path::absolute).collect();
                let credits = credits::checked(&Credits { authors, ..Credits::default() })?;
                let sender = Sender { name: OPERATOR.into(), account: None, credits };
                return add(database, &Import { sender, choices, state: state.map(State::into), lists }, &paths);
            }
            Self::List { waiting } => database.read(|tx| list(tx, waiting))?,
            Self::Show { map } => database.read(|tx| show(tx, database, &map))?,
            Self::Review(action) => {
                let outcome = database.write(|tx| map_review::apply(tx, database.files(), OPERATOR, &action));
                vec![outcome.map_err(|error| match error {
                    Error::Conflict(reason) => Error::Conflict(with_option(&reason)),
                    error => error,
                })?]
            }
        };
        Ok(Said { lines, refusals: Vec::new() })
    }
}

impl From<State> for MapState {
    fn from(state: State) -> Self {
        match state {
            State::Test => Self::Test,
            State::Listed => Self::Listed,
            State::Retired => Self::Retired,
        }
    }
}

fn add(database: &Database, import: &Import, paths: &[PathBuf]) -> Result<Said> {
    let style = ProgressStyle::with_template("{msg:28!} {wide_bar} {pos}/{len}").expect("the template is valid");
    let progress = ProgressBar::no_length().with_style(style);
    let imported = import.run(database, paths, &progress);
    progress.finish_and_clear();
    let Imported { maps, refusals, left_out, assets } = imported?;

    let needs_attention = |map: &&ImportedMap| match map.fate {
        Fate::Added => map.package.check.verdict != Verdict::Playable || !map.lacks.is_empty(),
        Fate::Updated | Fate::Waits(_) => true,
        Fate::Known => false,
    };
    let shown = maps.iter().filter(|map| maps.len() <= MOST_DETAILED || needs_attention(map));
    let mut lines: Vec<String> = shown.flat_map(describe_import).collect();
    let mut by_reason = BTreeMap::<String, Vec<String>>::new();
    left_out.into_iter().for_each(|file| by_reason.entry(file.reason).or_default().push(file.name));
    lines.extend(
        by_reason.into_iter().filter_map(|(reason, names)| listed(&format!("Left out, as it {reason}"), names)),
    );

    let count = |test: fn(&Fate) -> bool| maps.iter().filter(|map| test(&map.fate)).count();
    let (added, updated) = (count(|fate| *fate == Fate::Added), count(|fate| *fate == Fate::Updated));
    let (known, waiting) = (count(|fate| *fate == Fate::Known), count(|fate| matches!(fate, Fate::Waits(_))));
    let shared = if assets > 0 { format!(" Textures, sounds and models added: {assets}.") } else { String::new() };
    let totals = format!(
        "Maps added: {added}. Updated: {updated}. Known already: {known}. Waiting: {waiting}. Refused: {}.{shared}",
        refusals.len()
    );
    if added + updated + assets > 0 {
        database.write(|tx| log::write(tx, OPERATOR, &totals))?;
    }
    lines.push(totals);
    Ok(Said { lines, refusals })
}

fn describe_import(map: &ImportedMap) -> Vec<String> {
    let ImportedMap { package, state, .. } = map;
    let fate = match &map.fate {
        Fate::Added => format!("added, {state}"),
        Fate::Updated => format!("updated, {state}"),
        Fate::Known if package.status == Status::Former => format!("an earlier version, {}", package.id.short()),
        Fate::Known => format!("known already, {state}"),
        Fate::Waits(reason) => format!("waits, since {}", with_option(reason)),
    };
    let problem = package.check.remarks.first().filter(|_| package.check.verdict != Verdict::Playable).cloned();
    let details = problem.into_iter().chain(listed("Lacks", map.lacks.clone())).map(|line| format!("    {line}"));
    [format!("{}: {}; {fate}", package.map, package.check.verdict)].into_iter().chain(details).collect()
}

fn with_option(missing_choice: &str) -> String {
    let option =
        if missing_choice.ends_with("carries on") { "--board carry-on|new" } else { "--conflicts keep|replace" };
    format!("{missing_choice}, with {option}")
}

fn list(tx: &mut Tx, only_waiting: bool) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for entry in if only_waiting { Vec::new() } else { catalog::list(tx)?.maps } {
        if let Some(package) = packages::current(tx, &entry.map)? {
            lines.push(format!("{:<24}  {:<8}  {}", entry.map, entry.state.as_str(), package.check.verdict));
        }
    }
    let waiting = packages::waiting(tx, u32::MAX)?;
    lines.extend(waiting.iter().map(|package| format!("{:<24}  {}", package.map, headline(package))));
    let nothing = if only_waiting { "No upload is waiting" } else { "The library is empty: fill it with `maps add`" };
    Ok(if lines.is_empty() { vec![nothing.to_owned()] } else { lines })
}

fn show(tx: &mut Tx, database: &Database, map: &MapName) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for package in packages::of_map(tx, map)? {
        lines.push(headline(&package));
        if package.status == Status::Former {
            continue;
        }
        let review = Review::of(tx, database.files(), package)?;
        let files = review.files.iter().map(|(path, size)| format!("has {path} ({})", Size(*size)));
        let lacks = review.lacks.iter().map(|path| format!("lacks {path}"));
        let conflicts = review.conflicts.iter().map(|conflict| format!("conflict: {conflict}"));
        let board = listed("Plays differently from the version that has times", review.unlike_scoring);
        let details = review.package.check.remarks.into_iter().chain(review.changes).chain(board);
        lines.extend(details.chain(files).chain(lacks).chain(conflicts).map(|line| format!("    {line}")));
    }
    if lines.is_empty() { Err(Error::NotFound(format!("the library does not have {map}"))) } else { Ok(lines) }
}

fn headline(package: &Package) -> String {
    let Package { id, status, check, sender, added, .. } = package;
    format!("{:<8}  {}; {} from {} on {}", status.as_str(), check.verdict, id.short(), sender.name, added.day())
}
