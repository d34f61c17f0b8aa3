//! Work that is done by reading alone, and stored later. A large board takes long to read, and mostly changes a few rows.

use crate::medals;
use crate::tables::{Cell, Db, Params, Result, Statement};

/// What is to be written for one map, day or cup.
pub struct Step {
    /// A query whose answer changes when anybody takes such a step.
    guard: Statement,
    seen: Vec<Vec<Cell>>,
    effects: Vec<Effect>,
}

pub(crate) enum Effect {
    Run(Statement),
    KeepReplay(i64),
    /// Opinions may come in meanwhile, so a map's are summed up only when the step is taken.
    SumUpOpinions(i64),
}

impl Step {
    /// Does `work`, which must not read what it writes, with its effects put off.
    pub(crate) fn rehearse<T>(
        db: &mut Db,
        guard: &str,
        params: Params,
        work: impl FnOnce(&mut Db) -> Result<T>,
    ) -> Result<(Self, T)> {
        let guard = db.statement(guard, params);
        let seen = db.tables.query(&guard.0, &guard.1)?;
        db.put_off = Some(Vec::new());
        let (outcome, effects) = (work(db), db.put_off.take().unwrap_or_default());
        Ok((Self { guard, seen, effects }, outcome?))
    }

    /// Does nothing if another has been taken since. What has only changed since is due again.
    pub(crate) fn take(self, db: &mut Db) -> Result<()> {
        if db.tables.query(&self.guard.0, &self.guard.1)? != self.seen {
            return Ok(());
        }
        self.effects.into_iter().try_for_each(|effect| effect.cause(db))
    }

    pub(crate) fn take_all(steps: Vec<Self>, db: &mut Db) -> Result<()> {
        steps.into_iter().try_for_each(|step| step.take(db))
    }
}

impl Effect {
    /// At once, unless a step is being rehearsed.
    pub(crate) fn cause(self, db: &mut Db) -> Result<()> {
        if let Some(effects) = &mut db.put_off {
            effects.push(self);
            return Ok(());
        }
        match self {
            Self::Run((sql, params)) => db.tables.execute(&sql, &params),
            Self::KeepReplay(run) => db.tables.keep_replay(run),
            Self::SumUpOpinions(map) => medals::sum_up(db, map),
        }
    }
}
