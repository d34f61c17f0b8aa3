//! Matches the classic mod's demos to times. A demo holds no name or time, so its file name is all there is.

use jump_runs::Run;
use jump_runs::classic::Uid;
use jump_runs::replay::Replay;
use jump_sql::import::{Importer, Ledger, Place, Subject};

use super::folder::{File, Folder};
use super::source::Source;

/// The demos that no time has claimed yet.
pub struct Demos {
    unclaimed: Folder,
    /// Uids are per port, so another port's user may have written a file of the same name.
    shared: bool,
}

impl Demos {
    pub fn open(source: &Source) -> anyhow::Result<Self> {
        Ok(Self { unclaimed: source.jump.subfolder("jumpdemo")?, shared: source.shares_demos })
    }

    /// Imports a time's demo, if there is one. The record's second copy stands in for a missing or damaged one.
    pub fn attach(&mut self, run: &Run, uid: Uid, is_record: bool, importer: &mut Importer) -> jump_sql::Result<()> {
        let own = self.unclaimed.take(&format!("{}_{uid}.dj3", run.map));
        let record = if is_record { self.unclaimed.take(&format!("{}.dj2", run.map)) } else { None };
        for file in own.iter().chain(&record) {
            importer.replay(run.id, Place::File(&file.label), |run| self.convert(file, run))?;
        }
        Ok(())
    }

    pub fn skip_the_rest(&self, ledger: &mut Ledger) {
        for file in self.unclaimed.files() {
            let reason = match file.stem("dj3").or(file.stem("dj2")) {
                Some(_) => "no time on this port belongs to it",
                None => "only .dj2 and .dj3 files are demos that the classic mod plays",
            };
            ledger.skip(Subject::Replays, Place::File(&file.label), reason);
        }
    }

    fn convert(&self, file: &File, run: Run) -> Result<Replay, String> {
        // The classic mod ranks by its frame count once that is half a second from its clock.
        const SLACK_MS: f64 = 700.0;
        let time = run.time;
        let replay = Replay::from_classic(run, &file.read()?).map_err(|error| error.to_string())?;
        let length_ms = replay.path.len() as f64 * 100.0;
        if self.shared && (length_ms - f64::from(time.ms())).abs() > SLACK_MS {
            return Err(format!(
                "it lasts {:.1} s and the time is {time}, so it is another port's",
                length_ms / 1000.0
            ));
        }
        Ok(replay)
    }
}
