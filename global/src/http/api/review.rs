//! What verifiers and moderators do.

use axum::Json;
use axum::extract::State;
use jump_runs::RunId;
use jump_runs::api::{DONE, Done, Lease, ModerationQueue, SceneUpload, VerificationReport};
use serde::Serialize;

use super::Answer;
use crate::http::App;
use crate::http::extract::{Body, LARGE, Moderator, Path, Verifier};
use crate::moderation::{self, Action};
use crate::{scenes, verification};

/// What was done, as the log has it.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Outcome {
    pub outcome: String,
}

/// Take the next best to verify.
#[utoipa::path(
    post,
    path = "/verifications/lease",
    responses((status = OK, body = Lease)),
    security(("verifier" = [])),
)]
pub async fn lease(State(app): State<App>, Verifier(verifier): Verifier) -> Answer<Lease> {
    let seconds = app.settings.lease_seconds;
    app.write(move |tx| verification::lease(tx, &verifier, seconds)).await.map(Json)
}

/// Report a verdict. A mismatch is flagged without being asked.
#[utoipa::path(
    post,
    path = "/verifications/{id}",
    params(("id" = RunId, Path)),
    request_body = VerificationReport,
    responses((status = OK, body = Done)),
    security(("verifier" = [])),
)]
pub async fn report(
    State(app): State<App>,
    _: Verifier,
    Path(id): Path<RunId>,
    Body(report): Body<VerificationReport>,
) -> Answer<Done> {
    app.write(move |tx| verification::report(tx, id, &report)).await.map(|()| Json(DONE))
}

/// Take the next run whose scene is to be filmed.
#[utoipa::path(post, path = "/scenes/lease", responses((status = OK, body = Lease)), security(("verifier" = [])))]
pub async fn lease_scene(State(app): State<App>, _: Verifier) -> Answer<Lease> {
    app.write(scenes::lease).await.map(Json)
}

/// Send a run's scene, for its demo.
#[utoipa::path(
    post,
    path = "/scenes/{id}",
    params(("id" = RunId, Path)),
    request_body = SceneUpload,
    responses((status = OK, body = Done)),
    security(("verifier" = [])),
)]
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

/// Open flags and waiting claims.
#[utoipa::path(
    get,
    path = "/moderation",
    responses((status = OK, body = ModerationQueue)),
    security(("moderator" = [])),
)]
pub async fn queue(State(app): State<App>, _: Moderator) -> Answer<ModerationQueue> {
    app.read(moderation::queue).await.map(Json)
}

/// Carry out a moderator's action. Its fields are the arguments of `jump-global moderate`.
#[utoipa::path(
    post,
    path = "/moderation",
    request_body = Action,
    responses((status = OK, body = Outcome)),
    security(("moderator" = [])),
)]
pub async fn moderate(
    State(app): State<App>,
    Moderator(moderator): Moderator,
    Body(action): Body<Action>,
) -> Answer<Outcome> {
    let outcome = app.write(move |tx| moderation::apply(tx, &moderator.name, &action)).await?;
    Ok(Json(Outcome { outcome }))
}
