//! How the service is, for those who look after a host.

use serde::{Deserialize, Serialize};

use crate::Timestamp;

/// `GET /status`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ServiceStatus {
    /// The service's release, such as `0.1.0`.
    pub version: String,
    /// Its clock.
    #[serde(rename = "now_ms")]
    pub now: Timestamp,
    /// Bests that wait for a verifier.
    pub unverified: u64,
    /// When the first of those in line was set.
    #[serde(rename = "oldest_unverified_ms")]
    pub oldest_unverified: Option<Timestamp>,
}
