//! Days, seasons and cups.

use askama::Template;
use axum::extract::State;
use jump_league::cups::{CupResults, GetCup, ListCups};
use jump_league::daily::{DayBoard, GetDay, GetSeason, SeasonTable};
use jump_runs::RunId;
use jump_runs::api;
use jump_runs::league::{Cup, Day, days};

use super::sized;
use crate::http::App;
use crate::http::extract::{Path, Query};
use crate::league;
use crate::records::maps;
use crate::web::page::{Given, Page, render};
use crate::web::view::{self, NameView};

#[derive(Template)]
#[template(path = "league/day.html")]
struct DayPage {
    board: DayBoard,
    season: SeasonTable,
    today: Day,
    here: String,
}

#[derive(Template)]
#[template(path = "league/season.html")]
struct SeasonPage {
    table: SeasonTable,
    here: String,
}

#[derive(Template)]
#[template(path = "league/cups.html")]
struct CupList {
    cups: api::Page<Cup>,
    here: String,
}

#[derive(Template)]
#[template(path = "league/cup.html")]
struct CupPage {
    results: CupResults,
    /// For each round, whether its map has a page.
    are_known: Vec<bool>,
}

pub async fn day(State(app): State<App>, query: Given<Query<GetDay>>) -> Page {
    let question = query?.0;
    let page = app.read(move |tx| {
        let (size, board) = (sized(question.per_page), league::ask(tx, question)?);
        let season =
            league::ask(tx, GetSeason { season: Some(board.day.season()), per_page: Some(5), ..GetSeason::default() })?;
        Ok(DayPage {
            here: format!("/daily?day={}&{size}", board.day),
            board,
            season,
            today: Day::of(league::now(tx)?),
        })
    });
    render(&page.await?)
}

pub async fn season(State(app): State<App>, query: Given<Query<GetSeason>>) -> Page {
    let question = query?.0;
    let (size, table) = (sized(question.per_page), app.read(|tx| league::ask(tx, question)).await?);
    render(&SeasonPage { here: format!("/season?season={}&{size}", table.season), table })
}

pub async fn cups(State(app): State<App>, query: Given<Query<ListCups>>) -> Page {
    let question = query?.0;
    render(&CupList {
        here: format!("/cups?{}", sized(question.per_page)),
        cups: app.read(|tx| league::ask(tx, question)).await?,
    })
}

pub async fn cup(State(app): State<App>, id: Given<Path<RunId>>) -> Page {
    let id = id?.0;
    let page = app.read(move |tx| {
        let results = league::ask(tx, GetCup { id })?;
        let known = results.cup.rounds.iter().map(|round| maps::find(tx, &round.map).map(|map| map.is_some()));
        Ok(CupPage { are_known: known.collect::<crate::error::Result<_>>()?, results })
    });
    render(&page.await?)
}
