//! The scenes of demos. The service has neither maps nor an engine, so verifiers film them.

use jump_runs::api::{Base64, Lease, VerificationJob};
use jump_runs::scene::Scene;
use jump_runs::{RunId, Timestamp};

use crate::db::Tx;
use crate::error::{Error, Result};
use crate::records::{replays, runs};

/// A run that a verifier took and could not film is offered again after so long, as the map may have come by then.
const RETRY_SECONDS: u32 = 24 * 60 * 60;

/// Hands a verifier the newest run that has no scene.
pub(crate) fn lease(tx: &mut Tx) -> Result<Lease> {
    let now = Timestamp::now().ms();
    let sql = "SELECT uuid FROM scenes JOIN runs ON id = run WHERE due <= ?1 ORDER BY due, run DESC LIMIT 1";
    let Some(id) = tx.find(sql, &[&now])? else { return Ok(Lease { job: None, seconds: RETRY_SECONDS }) };
    let (stored, replay) = replays::load(tx, id)?;
    tx.execute("UPDATE scenes SET due = ?2 WHERE run = ?1", &[&stored.id, &(now + i64::from(RETRY_SECONDS) * 1000)])?;
    Ok(Lease { job: Some(VerificationJob { run: stored.run, replay: Base64(replay) }), seconds: RETRY_SECONDS })
}

/// Refuses bytes that are no scene.
pub(crate) fn check(bytes: &[u8]) -> Result<()> {
    Scene::decode(bytes).map(drop).map_err(|error| Error::Invalid(error.to_string()))
}

/// Keeps a checked scene, in place of any earlier one.
pub(crate) fn store(tx: &mut Tx, id: RunId, bytes: &Vec<u8>) -> Result<()> {
    let run = runs::require(tx, id)?.id;
    tx.execute("UPDATE scenes SET due = NULL, data = ?2 WHERE run = ?1", &[&run, bytes]).map(drop)
}

/// `None` until it has been filmed.
pub(crate) fn load(tx: &mut Tx, id: RunId) -> Result<Option<Scene>> {
    let sql = "SELECT data FROM scenes JOIN runs ON id = run WHERE uuid = ?1 AND data IS NOT NULL";
    Ok(tx.find::<Vec<u8>>(sql, &[&id])?.and_then(|bytes| Scene::decode(&bytes).ok()))
}

/// How many bytes a run's scene has, which tells one filming from the next. `None` until it has been filmed.
pub(crate) fn size(tx: &mut Tx, id: RunId) -> Result<Option<u32>> {
    Ok(tx.find("SELECT length(data) FROM scenes JOIN runs ON id = run WHERE uuid = ?1", &[&id])?.flatten())
}
