//! A scratch folder to run `jumpctl` in, and the earlier mods' files to fill it with.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use jump_runs::{Clock, Run, RunId, RunTime, Timestamp};
use jump_sql::finish::SaveRun;
use jump_sql::stats::{GetRanking, RankBy};
use jump_sql::{Database, Page};
use serde_json::Value;
use tempfile::TempDir;

/// Where the tests import to.
pub const PORT: &str = "new/27910";

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a small classic server in `old`, which has one of every kind of file.
    pub fn with_classic() -> Self {
        let scratch = Self::new();
        scratch.write("old/27910/users.t", "0 2 45 Ann\n1 2 45 Bob\n12 1 16 1337\n");
        scratch.write("old/27910/lane.t", "05/11/19 2.984000 0 2\n06/11/19 3.528999 1 5\n07/11/19 4.100000 12 1\n");
        scratch.write("old/27910/#go!_12.t", "01/01/20 7.000000 1 1\n02/01/20 8.000000 0 3\n");
        scratch.write("old/27910/maplist.ini", "[JumpMod067]\n[maplist]\nlane 7\n#go!_12 2\n###\n");
        scratch.write("old/27910/lastseen.ini", " 0 1600000000 1 1700000000");
        scratch.write("old/jumpdemo/lane.dj2", demo(29));
        scratch.write("old/jumpdemo/lane_12.dj3", demo(41));
        scratch.write("old/jumpdemo/#go!_12_1.dj3", demo(70));
        scratch.write("old/admin.cfg", "Jump039\nroot hunter2 5\n");
        scratch.write("old/jumpbans.ini", "Bans\n192.0.2.256 1 1 0 \nEve 0 2 0 \n");
        scratch.write("old/jump_mod.cfg", "ggravity \"800\"\n");
        scratch.write("old/ent/lane.cfg", "fasttele \"1\"\n");
        scratch
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Standard output on success; else both outputs.
    pub fn try_run(&self, arguments: &str) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jumpctl"));
        let output = command.current_dir(self.0.path()).args(arguments.split(' ')).output().unwrap();
        let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if output.status.success() { Ok(out) } else { Err(out + &error) }
    }

    pub fn run(&self, arguments: &str) -> String {
        self.try_run(arguments).unwrap()
    }

    pub fn import(&self) -> String {
        self.run(&format!("import old --into {PORT}"))
    }

    /// A board as `name ms xcompletions`, and `replay` where there is one.
    pub fn board(&self, port: &str, map_and_options: &str) -> Vec<String> {
        let lines: Vec<Value> =
            serde_json::from_str(&self.run(&format!("times --json --dir {port} {map_and_options}"))).unwrap();
        let line = |line: &Value| {
            let replay = if line["replay_bytes"] == 0 { "" } else { " replay" };
            format!("{} {} x{}{replay}", line["name"].as_str().unwrap(), line["time_ms"], line["completions"])
        };
        lines.iter().map(line).collect()
    }

    pub fn database(&self, port: &str) -> Database {
        Database::create(&self.path(port)).unwrap()
    }

    pub fn points(&self, port: &str) -> Vec<String> {
        let ranking = self.database(port).run(GetRanking { by: RankBy::Points, page: Page::ALL }).unwrap();
        ranking.players.rows.iter().map(|row| format!("{} {}", row.player.to_text(), row.standing.points())).collect()
    }

    /// Saves a run on `lane` as a server would.
    pub fn finish(&self, player: &str, ms: u32) {
        let time = RunTime::from_ms(ms);
        let base = Run::imported(player.parse().unwrap(), "lane".parse().unwrap(), time, Timestamp::now());
        let run = Run { id: RunId::random(), clock: Clock::Command, command_time: Some(time), ..base };
        self.database(PORT).run(SaveRun::from(run)).unwrap();
    }

    /// Every file under a folder, with its contents.
    pub fn contents(&self, relative: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        fn walk(path: &Path) -> Vec<(PathBuf, Vec<u8>)> {
            match fs::read_dir(path) {
                Ok(entries) => entries.flat_map(|entry| walk(&entry.unwrap().path())).collect(),
                Err(_) => fs::read(path).into_iter().map(|bytes| (path.to_owned(), bytes)).collect(),
            }
        }
        walk(&self.path(relative)).into_iter().collect()
    }
}

/// A classic demo that runs along the x axis.
pub fn demo(frames: u16) -> Vec<u8> {
    let frame = |index: u16| [0.0, 0.0, 0.0, f32::from(index) * 30.0, 0.0, 24.0, 0.0].map(f32::to_le_bytes);
    (0..frames).flat_map(frame).flatten().collect()
}

/// A report's line for one kind of row: read, imported, merged and skipped.
pub fn tally(report: &str, subject: &str) -> [u32; 4] {
    let line = report.lines().find_map(|line| line.strip_prefix(subject)).unwrap_or_else(|| panic!("{report}"));
    line.split_whitespace().map(|count| count.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap()
}
