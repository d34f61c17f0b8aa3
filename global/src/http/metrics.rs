//! The health check, and metrics in Prometheus's text format.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use jump_runs::api::{DONE, Done};

use super::App;
use crate::db::{Tx, lock};
use crate::error::{Error, Result};
use crate::live;

/// Less than a monitor waits.
const HEALTH_PATIENCE: Duration = Duration::from_secs(3);
const BUCKET_SECONDS: [f64; 8] = [0.001, 0.005, 0.02, 0.05, 0.2, 1.0, 5.0, f64::INFINITY];

/// Name, help text and query.
const TOTALS: [(&str, &str, &str); 7] = [
    ("runs", "Runs stored.", "SELECT value FROM counters WHERE name = 'runs'"),
    ("maps", "Maps known.", "SELECT COUNT(*) FROM maps"),
    ("players", "Players with a finished map.", "SELECT COUNT(*) FROM players WHERE maps > 0"),
    ("held_runs", "Runs that wait for a login.", "SELECT COUNT(*) FROM runs WHERE held = 1 AND removed_by IS NULL"),
    ("verification_queue", "Bests that wait for a verifier.", "SELECT COUNT(*) FROM verifications"),
    ("waiting_claims", "Claims that wait for approval.", "SELECT COUNT(*) FROM accounts WHERE approved = 0"),
    (
        "open_flags",
        "Flags that wait for a moderator.",
        "SELECT COUNT(*) FROM flags JOIN runs ON id = run WHERE dismissed = 0 AND removed_by IS NULL",
    ),
];

/// What this copy of the service has answered.
#[derive(Default)]
pub struct Metrics(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    requests: BTreeMap<(String, u16), u64>,
    /// How many requests took no longer than each of [`BUCKET_SECONDS`].
    buckets: [u64; BUCKET_SECONDS.len()],
    total: Duration,
}

impl Metrics {
    pub fn note(&self, route: &str, status: StatusCode, took: Duration) {
        let mut counts = lock(&self.0);
        *counts.requests.entry((route.to_owned(), status.as_u16())).or_default() += 1;
        counts.total += took;
        for (count, limit) in counts.buckets.iter_mut().zip(BUCKET_SECONDS) {
            *count += u64::from(took.as_secs_f64() <= limit);
        }
    }

    fn lines(&self) -> Vec<String> {
        let counts = lock(&self.0);
        let mut lines = vec![heading("requests_total", "Requests answered.", "counter")];
        lines.extend(counts.requests.iter().map(|((route, status), count)| {
            format!("jump_requests_total{{route=\"{route}\",status=\"{status}\"}} {count}")
        }));
        lines.push(heading("request_seconds", "Time taken to answer.", "histogram"));
        lines.extend(counts.buckets.iter().zip(BUCKET_SECONDS).map(|(count, limit)| {
            format!("jump_request_seconds_bucket{{le=\"{}\"}} {count}", limit.to_string().replace("inf", "+Inf"))
        }));
        lines.push(format!("jump_request_seconds_sum {}", counts.total.as_secs_f64()));
        lines.push(format!("jump_request_seconds_count {}", counts.requests.values().sum::<u64>()));
        lines
    }
}

pub async fn health(State(app): State<App>) -> Result<Json<Done>> {
    let answer = tokio::time::timeout(HEALTH_PATIENCE, app.check_health()).await;
    answer.unwrap_or_else(|_| Err(Error::Storage("it gave the health check no answer".into()))).map(|()| Json(DONE))
}

pub async fn prometheus(State(app): State<App>) -> Result<impl IntoResponse> {
    let lines = [app.read(gauges).await?, app.metrics.lines()].concat();
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], lines.join("\n") + "\n"))
}

fn gauges(tx: &mut Tx) -> Result<Vec<String>> {
    let gauge = |name, help, value: usize| format!("{}\njump_{name} {value}", heading(name, help, "gauge"));
    let mut lines = vec![gauge("live_servers", "Game servers heard from lately.", live::servers(tx)?.len())];
    for (name, help, sql) in TOTALS {
        lines.push(gauge(name, help, tx.value(sql, &[])?));
    }
    Ok(lines)
}

fn heading(name: &str, help: &str, kind: &str) -> String {
    format!("# HELP jump_{name} {help}\n# TYPE jump_{name} {kind}")
}
