//! What `jumpctl doctor` asks.

use axum::Json;
use axum::extract::State;
use jump_runs::Timestamp;
use jump_runs::api::ServiceStatus;

use super::Answer;
use crate::http::App;

/// The service's version and clock, and how far behind its verifiers are.
#[utoipa::path(get, path = "/status", responses((status = OK, body = ServiceStatus)))]
pub async fn status(State(app): State<App>) -> Answer<ServiceStatus> {
    let status = app.read(|tx| {
        Ok(ServiceStatus {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            unverified: tx.value("SELECT COUNT(*) FROM verifications", &[])?,
            oldest_unverified: tx
                .find("SELECT date FROM verifications JOIN runs ON id = run ORDER BY run LIMIT 1", &[])?,
            now: Timestamp::now(),
        })
    });
    status.await.map(Json)
}
