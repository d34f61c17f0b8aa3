//! Carrying out a decision that has come as the feed words it: from a server, or back from one after a restore.

use jump_runs::api::{Decision, Ruling, VerificationReport};

use super::bans;
use super::merges::{self, Kind};
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::records::runs::{self, Authority};
use crate::records::{editions, listing, maps, ownership};
use crate::{feed, players, verification};

/// Carries out a ruling that is made already, and puts it in the feed as it is.
pub fn adopt(tx: &mut Tx, sender: i64, ruling: &Ruling) -> Result<()> {
    let effects = feed::quietly(tx, |tx| carry_out(tx, &ruling.decision, ruling.server.is_some()))?;
    feed::record_for(tx, sender, ruling)?;
    // Such as a ban that goes with a merge. They get its date, so that rulings which were lost later still follow.
    for effect in effects.into_iter().filter(|effect| !effect.decision.fulfils(&ruling.decision)) {
        let date = feed::date_after_standing(tx, &effect.decision, ruling.date)?;
        feed::record(tx, &Ruling { date, ..effect })?;
    }
    Ok(())
}

/// Does what a decision says, and announces it. One about a run that is not here waits for the run.
pub fn carry_out(tx: &mut Tx, decision: &Decision, is_servers: bool) -> Result<()> {
    let stored = decision.run().map(|run| runs::find(tx, run)).transpose()?;
    let authority = match stored {
        Some(None) => return Ok(()),
        Some(Some(stored)) if is_servers => Authority::Server(stored.server),
        _ => Authority::Moderator,
    };
    match decision {
        Decision::Removed { run } => runs::set_removed(tx, *run, true, authority).map(drop),
        Decision::Restored { run } => runs::set_removed(tx, *run, false, Authority::Moderator).map(drop),
        Decision::Judged { run, verdict: None } => verification::again(tx, Some(*run)).map(drop),
        Decision::Judged { run, verdict: Some(verdict) } => {
            verification::report(tx, *run, &VerificationReport { verdict: verdict.clone(), flags: Vec::new() })
        }
        Decision::Banned { player, reason } => {
            players::find_or_add(tx, *player)?;
            bans::ban(tx, *player, reason).map(drop)
        }
        Decision::Unbanned { player } => {
            players::find_or_add(tx, *player)?;
            bans::unban(tx, *player).map(drop)
        }
        Decision::Merged { from, into } => merges::join(tx, *from, *into, Kind::Merge).map(drop),
        Decision::Renamed { from, into } => merges::join(tx, *from, *into, Kind::Rename).map(drop),
        Decision::Unmerged { from, .. } => merges::unmerge(tx, *from).map(drop),
        Decision::Credited { run } => ownership::credit(tx, *run),
        Decision::Held { run } => ownership::hold(tx, *run),
        Decision::Canonical { map, version, carries_on } => {
            let mut map = maps::find_or_add(tx, map)?;
            if *carries_on {
                return editions::carry_on(tx, &mut map, version);
            }
            let (version, _) = maps::find_or_add_version(tx, &map, version)?;
            maps::make_canonical(tx, &mut map, version)
        }
        Decision::Listed { map, state } => {
            maps::find_or_add(tx, map).and_then(|mut map| listing::choose(tx, &mut map, *state))
        }
        Decision::NewBoard { map, board, since, version } => {
            maps::find_or_add(tx, map).and_then(|mut map| editions::open(tx, &mut map, *board, *since, *version))
        }
        Decision::OldBoard { map, board } => {
            maps::find_or_add(tx, map).and_then(|mut map| editions::close(tx, &mut map, *board))
        }
        _ => Err(Error::Invalid(format!("this service cannot carry out {decision}"))),
    }
}
