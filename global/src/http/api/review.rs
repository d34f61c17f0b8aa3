//! What verifiers and moderators do.

use axum::Json;
use axum::extract::State;
use jump_runs::RunId;
use jump_runs::api::{DONE, Done, Lease, ModerationQueue, SceneUpload, VerificationReport};
use serde_json::{Value, json};

use super::Answer;
use crate::http::App;
use crate::http::extract::{Body, LARGE, Moderator, Path, Verifier};
use crate::moderation::{self, Action};
use crate::{scenes, verification};

pub async fn lease(State(app): State<App>, Verifier(verifier): Verifier) -> Answer<Lease> {
    let seconds = app.settings.lease_seconds;
    app.write(move |tx| verification::lease(tx, &verifier, seconds)).await.map(Json)
}

pub async fn report(
    State(app): State<App>,
    _: Verifier,
    Path(id): Path<RunId>,
    Body(report): Body<VerificationReport>,
) -> Answer<Done> {
    app.write(move |tx| verification::report(tx, id, &report)).await.map(|()| Json(DONE))
}

pub async fn lease_scene(State(app): State<App>, _: Verifier) -> Answer<Lease> {
    app.write(scenes::lease).await.map(Json)
}

pub async fn upload_scene(
    State(app): State<App>,
    _: Verifier,
    Path(id): Path<RunId>,
    Body(SceneUpload { scene }): Body<SceneUpload, LARGE>,
) -> Answer<Done> {
    let stored = app.compute(move |database| {
        scenes::check(&scene.0)?;
        database.write(|tx| scenes::store(tx, id, &scene.0))
    });
    stored.await.map(|()| Json(DONE))
}

pub async fn queue(State(app): State<App>, _: Moderator) -> Answer<ModerationQueue> {
    app.read(moderation::queue).await.map(Json)
}

pub async fn moderate(
    State(app): State<App>,
    Moderator(moderator): Moderator,
    Body(action): Body<Action>,
) -> Answer<Value> {
    let outcome = app.write(move |tx| moderation::apply(tx, &moderator.name, &action)).await?;
    Ok(Json(json!({ "outcome": outcome })))
}
