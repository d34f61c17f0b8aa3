//! A scenario and another game's trace of it, kept in a folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use jump_ffi::{Buttons, UserCmd};
use jump_testbed::host::Sandbox;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Row, Scenario, Stage, Trace, first_difference};

const MAP_FOLDERS: [&str; 3] = ["maps", "ent", "mapsent"];

/// A scenario, with the result that is wanted of it.
#[derive(Clone, Debug)]
pub struct Case {
    pub scenario: Scenario,
    pub expected: Trace,
}

impl Case {
    /// Reads a case's folder.
    pub fn read(folder: &Path) -> Result<Self> {
        let expected = Trace {
            moves: read_table(&folder.join("trace.csv"))?,
            frames: read_table(&folder.join("frames.csv"))?,
            finish: read_table(&folder.join("finish.csv"))?.into_iter().next(),
            prints: Vec::new(),
        };
        let mut files = BTreeMap::new();
        for name in MAP_FOLDERS.into_iter().filter(|name| folder.join(name).is_dir()) {
            for path in entries(&folder.join(name))? {
                let contents = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
                files.insert(format!("{name}/{}", path.file_name().unwrap_or_default().display()), contents);
            }
        }
        let map = files.keys().find_map(|path| path.strip_prefix("maps/")?.strip_suffix(".bsp"));
        let map = map.with_context(|| format!("{} has no .bsp in maps/", folder.display()))?.to_owned();
        let first = expected.moves.first().with_context(|| format!("trace.csv in {} has no rows", folder.display()))?;
        let scenario = Scenario {
            map,
            files,
            rows: read_input(&folder.join("input.csv"))?,
            first_compared: first.row,
            has_own_world: false,
        };
        Ok(Self { scenario, expected })
    }

    /// Writes the folder that [`Self::read`] reads.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let input: String = self.scenario.rows.iter().map(|row| format!("{row}\n")).collect();
        let tables = [
            ("input.csv", input.into_bytes()),
            ("trace.csv", table(&self.expected.moves)?),
            ("frames.csv", table(&self.expected.frames)?),
            ("finish.csv", table(self.expected.finish.as_slice())?),
        ];
        let files = self.scenario.files.iter().map(|(name, contents)| (name.as_str(), contents));
        for (name, contents) in files.chain(tables.iter().map(|(name, contents)| (*name, contents))) {
            let path = folder.join(name);
            let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, contents));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

/// Plays every case in a folder on our library, and panics with the first difference of each that has one.
///
/// `JUMP_TEST_CASE` keeps only the cases whose path contains it. `prepare` gets each server's folder before it starts.
pub fn check_cases(folder: &Path, prepare: impl Fn(&Scenario, &Sandbox)) {
    let cases = entries(folder).unwrap();
    assert!(!cases.is_empty(), "{} holds no cases", folder.display());
    let wanted = std::env::var("JUMP_TEST_CASE").unwrap_or_default();
    let mut failures = Vec::new();
    for path in cases.iter().filter(|path| path.to_string_lossy().contains(&wanted)) {
        let Case { scenario, expected } = Case::read(path).unwrap();
        for has_own_world in [false, true] {
            let setup = Stage::setup(None, &[Scenario { has_own_world, ..scenario.clone() }], 0);
            prepare(&scenario, setup.sandbox());
            let case = format!("{} in {} world", path.display(), if has_own_world { "its own" } else { "a shared" });
            match first_difference(&Stage::open(setup).play(&scenario), &expected) {
                Some(difference) => failures.push(format!("{case}: {difference}")),
                None => println!("{case} agrees"),
            }
        }
    }
    assert!(failures.is_empty(), "{} of the cases differ:\n{}", failures.len(), failures.join("\n"));
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = listed.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

fn read_table<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_path(path);
    let rows = reader.and_then(|reader| reader.into_deserialize().collect());
    rows.with_context(|| format!("cannot read {}", path.display()))
}

fn table(rows: &[impl Serialize]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.serialize(row))?;
    Ok(writer.into_inner()?)
}

fn read_input(path: &Path) -> Result<Vec<Row>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).trim(csv::Trim::All).from_path(path);
    let records = reader.with_context(|| format!("cannot read {}", path.display()))?.into_records();
    let read = |(number, record): (usize, csv::Result<_>)| {
        let row = record.map_err(Into::into).and_then(|record| read_row(&record));
        row.with_context(|| format!("{} row {number}", path.display()))
    };
    let rows: Vec<Row> = records.enumerate().map(read).collect::<Result<_>>()?;
    ensure!(matches!(rows.first(), Some(Row::Userinfo(_))), "{} must begin with a userinfo row", path.display());
    Ok(rows)
}

fn read_row(record: &csv::StringRecord) -> Result<Row> {
    // A spreadsheet pads short rows with empty cells.
    let text = || record.iter().skip(1).collect::<Vec<_>>().join(",").trim_end_matches(',').to_owned();
    Ok(match &record[0] {
        "move" => {
            let (_, msec, buttons, pitch, yaw, forward, side, up): (&str, _, _, i32, i32, _, _, _) =
                record.deserialize(None)?;
            // An angle wraps, so it may be written signed or not.
            let (buttons, angles) = (Buttons::from_bits_retain(buttons), [pitch as i16, yaw as i16, 0]);
            Row::Move(UserCmd { msec, buttons, angles, forward, side, up, ..UserCmd::default() })
        }
        "command" => Row::Command(text()),
        "userinfo" => Row::Userinfo(text()),
        other => bail!("{other:?} is not move, command or userinfo"),
    })
}
