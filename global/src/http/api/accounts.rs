//! Accounts, which game servers use on their players' behalf.

use axum::Json;
use axum::extract::State;
use jump_runs::api::{
    Account, AccountChange, AccountDeletion, Credentials, DONE, Done, Login, LoginId, PasswordChange, Registration,
    Resumed,
};

use super::Answer;
use crate::accounts::{self, logins, passwords};
use crate::http::extract::{Body, GameServer, Path};
use crate::http::{App, Caller};
use crate::sign_in;

pub async fn register(
    State(app): State<App>,
    GameServer(server): GameServer,
    caller: Caller,
    Body(credentials): Body<Credentials>,
) -> Answer<Registration> {
    caller.count_password_attempt(&app)?;
    let login = app.with_password(move |database| {
        let player = accounts::register(database, &credentials)?;
        player.map(|player| database.write(|tx| sign_in::start(tx, player, server.id))).transpose()
    });
    login.await.map(|login| Json(Registration { pending: login.is_none(), login }))
}

pub async fn log_in(
    State(app): State<App>,
    GameServer(server): GameServer,
    caller: Caller,
    Body(credentials): Body<Credentials>,
) -> Answer<Login> {
    caller.count_password_attempt(&app)?;
    let player = app.with_password(move |database| passwords::authenticate(database, &credentials)).await?;
    app.write(move |tx| sign_in::start(tx, player, server.id)).await.map(Json)
}

pub async fn resume(
    State(app): State<App>,
    GameServer(server): GameServer,
    Path(login): Path<LoginId>,
) -> Answer<Resumed> {
    app.write(move |tx| sign_in::resume(tx, login, server.id)).await.map(Json)
}

pub async fn log_out(
    State(app): State<App>,
    GameServer(server): GameServer,
    Path(login): Path<LoginId>,
) -> Answer<Done> {
    app.write(move |tx| logins::end(tx, login, server.id)).await.map(|()| Json(DONE))
}

pub async fn change(
    State(app): State<App>,
    GameServer(server): GameServer,
    Path(login): Path<LoginId>,
    Body(change): Body<AccountChange>,
) -> Answer<Account> {
    let account = app.write(move |tx| {
        let player = logins::require(tx, login, server.id)?;
        accounts::change(tx, player, change)
    });
    account.await.map(Json)
}

pub async fn change_password(
    State(app): State<App>,
    GameServer(server): GameServer,
    caller: Caller,
    Path(login): Path<LoginId>,
    Body(change): Body<PasswordChange>,
) -> Answer<Done> {
    caller.count_password_attempt(&app)?;
    let player = app.read(move |tx| logins::require(tx, login, server.id)).await?;
    app.with_password(move |database| passwords::change(database, player, &change, Some(login))).await?;
    Ok(Json(DONE))
}

pub async fn delete(
    State(app): State<App>,
    GameServer(server): GameServer,
    caller: Caller,
    Path(login): Path<LoginId>,
    Body(deletion): Body<AccountDeletion>,
) -> Answer<Done> {
    caller.count_password_attempt(&app)?;
    let player = app.read(move |tx| logins::require(tx, login, server.id)).await?;
    app.with_password(move |database| passwords::confirm(database, player, &deletion.password)).await?;
    app.write(move |tx| accounts::delete(tx, player)).await.map(|()| Json(DONE))
}
