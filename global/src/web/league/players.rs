//! Mastery, and a player's medals and lost places.

use askama::Template;
use axum::extract::State;
use jump_league::medals::{GetMastery, Master, Mastery};
use jump_league::rivalry::{GetLosses, Loss};
use jump_runs::league::{Medal, mastery::WORTH};
use jump_runs::{PlayerName, api};

use super::sized;
use crate::db::Tx;
use crate::error::Result;
use crate::http::App;
use crate::http::extract::Query;
use crate::league;
use crate::web::page::{Given, Page, render};
use crate::web::view::{self, NameView};

const ROWS_IN_A_PANEL: u32 = 5;

/// The cards beside a player's bests.
#[derive(Template)]
#[template(path = "league/player_panel.html")]
pub struct PlayerPanel {
    player: PlayerName,
    master: Option<Master>,
    losses: api::Page<Loss>,
}

impl PlayerPanel {
    pub fn of(tx: &mut Tx, player: PlayerName) -> Result<Self> {
        Ok(Self {
            player,
            master: league::ask(tx, GetMastery { player: Some(player), page: None, per_page: Some(1) })?.own,
            losses: league::ask(tx, GetLosses { player, open: None, page: None, per_page: Some(ROWS_IN_A_PANEL) })?,
        })
    }
}

#[derive(Template)]
#[template(path = "league/mastery.html")]
struct MasteryPage {
    mastery: Mastery,
    here: String,
}

#[derive(Template)]
#[template(path = "league/rivals.html")]
struct RivalsPage {
    player: PlayerName,
    losses: api::Page<Loss>,
    here: String,
}

pub async fn mastery(State(app): State<App>, query: Given<Query<GetMastery>>) -> Page {
    let question = query?.0;
    let here = format!("/mastery?{}", sized(question.per_page));
    render(&MasteryPage { here, mastery: app.read(|tx| league::ask(tx, question)).await? })
}

pub async fn rivals(State(app): State<App>, query: Given<Query<GetLosses>>) -> Page {
    let question = GetLosses { open: None, ..query?.0 };
    let player = question.player;
    let here = format!("/rivals?player={}&{}", api::url_escaped(&player.to_text()), sized(question.per_page));
    render(&RivalsPage { player, here, losses: app.read(|tx| league::ask(tx, question)).await? })
}
