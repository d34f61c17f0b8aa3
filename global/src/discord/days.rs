//! The result of each map of the day.

use jump_league::daily::{DayBoard, results_to_announce};

use super::literal;
use crate::error::Result;
use crate::http::App;
use crate::league;

/// The messages that no copy of the service has posted.
pub(super) async fn take_results(app: &App) -> Result<Vec<String>> {
    if app.read(|tx| league::with(tx, |db| results_to_announce(db, false))).await?.is_empty() {
        return Ok(Vec::new());
    }
    let results = app.write(|tx| league::with(tx, |db| results_to_announce(db, true))).await?;
    let website = app.settings.public_url.as_deref().map(|url| url.trim_end_matches('/'));
    Ok(results.iter().map(|(board, is_correction)| message(board, *is_correction, website)).collect())
}

fn message(board: &DayBoard, is_correction: bool, website: Option<&str>) -> String {
    let title = if is_correction { "The result has changed for the map" } else { "The map" };
    let map = literal(board.map.as_ref().map_or("", |map| map.as_str()));
    let mut lines = vec![format!("{title} of {}, **{map}**. Players who finished it: {}", board.day, board.page.total)];
    lines.extend(
        board
            .page
            .rows
            .iter()
            .map(|row| format!("{}\\. **{}** {} s", row.place, literal(&row.player.to_string()), row.time)),
    );
    lines.extend(website.map(|website| format!("<{website}/daily?day={}>", board.day)));
    lines.join("\n")
}
