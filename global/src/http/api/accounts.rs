//! Accounts, which game servers use on their players' behalf.

use axum::Json;
use axum::extract::State;
use jump_runs::api::{
    Account, AccountChange, AccountDeletion, ClaimList, Credentials, Credit, DONE, Done, KnownClaims, Login, LoginId,
    LoginPlace, OwnRuns, PasswordChange, Registration, Resumed,
};

use super::Answer;
use crate::accounts::{self, logins, passwords};
use crate::http::extract::{Body, GameServer, Path};
use crate::http::{App, Caller};
use crate::records::ownership;
use crate::sign_in;

/// Claim a name. A password has 8 to 128 characters.
#[utoipa::path(
    post,
    path = "/accounts",
    request_body = Credentials,
    responses((status = OK, body = Registration)),
    security(("server" = [])),
)]
pub async fn register(
    State(app): State<App>,
    GameServer(server): GameServer,
    caller: Caller,
    Body(credentials): Body<Credentials>,
) -> Answer<Registration> {
    caller.count_password_attempt(&app)?;
    let login = app.with_password(move |database| {
        let origin = accounts::Origin { server: server.id, ..Default::default() };
        let player = accounts::register(database, &credentials, &origin)?;
        player.map(|player| database.write(|tx| sign_in::start(tx, player, server.id))).transpose()
    });
    login.await.map(|login| Json(Registration { pending: login.is_none(), login }))
}

/// List the claimed names, unless the caller has them already.
#[utoipa::path(
    post,
    path = "/claims",
    request_body = KnownClaims,
    responses((status = OK, body = ClaimList)),
    security(("server" = [])),
)]
pub async fn claims(State(app): State<App>, _: GameServer, Body(known): Body<KnownClaims>) -> Answer<ClaimList> {
    app.read(move |tx| accounts::claim_list(tx, known.revision)).await.map(Json)
}

/// Log a player in on this server.
#[utoipa::path(
    post,
    path = "/logins",
    request_body = Credentials,
    responses((status = OK, body = Login)),
    security(("server" = [])),
)]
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

/// Take up a remembered login.
#[utoipa::path(
    post,
    path = "/logins/{id}/resume",
    params(("id" = LoginId, Path, description = "The hash of the login's token")),
    responses((status = OK, body = Resumed)),
    security(("server" = [])),
)]
pub async fn resume(
    State(app): State<App>,
    GameServer(server): GameServer,
    Path(login): Path<LoginId>,
) -> Answer<Resumed> {
    app.write(move |tx| sign_in::resume(tx, login, server.id)).await.map(Json)
}

/// Let every server take a login up, for a player in the same network.
#[utoipa::path(
    post,
    path = "/logins/{id}/share",
    params(("id" = LoginId, Path, description = "The hash of the login's token")),
    request_body = LoginPlace,
    responses((status = OK, body = Done)),
    security(("server" = [])),
)]
pub async fn share(
    State(app): State<App>,
    GameServer(server): GameServer,
    Path(login): Path<LoginId>,
    Body(place): Body<LoginPlace>,
) -> Answer<Done> {
    app.write(move |tx| logins::share(tx, login, server.id, place.network)).await.map(|()| Json(DONE))
}

/// Take up a login that another server has shared.
#[utoipa::path(
    post,
    path = "/logins/{id}/join",
    params(("id" = LoginId, Path, description = "The hash of the login's token")),
    request_body = LoginPlace,
    responses((status = OK, body = Resumed)),
    security(("server" = [])),
)]
pub async fn join(
    State(app): State<App>,
    GameServer(server): GameServer,
    Path(login): Path<LoginId>,
    Body(place): Body<LoginPlace>,
) -> Answer<Resumed> {
    let resumed = app.write(move |tx| {
        logins::require_network(tx, login, place.network)?;
        sign_in::resume(tx, login, server.id)
    });
    resumed.await.map(Json)
}

/// Credit what the player ran on this connection before they logged in.
#[utoipa::path(
    post,
    path = "/logins/{id}/runs",
    params(("id" = LoginId, Path, description = "The hash of the login's token")),
    request_body = OwnRuns,
    responses((status = OK, body = Credit)),
    security(("server" = [])),
)]
pub async fn credit(
    State(app): State<App>,
    GameServer(server): GameServer,
    Path(login): Path<LoginId>,
    Body(own): Body<OwnRuns>,
) -> Answer<Credit> {
    let credit = app.write(move |tx| {
        let player = logins::require(tx, login, server.id)?;
        ownership::credit_connection(tx, player, server.id, &own.runs)
    });
    credit.await.map(Json)
}

/// End a login.
#[utoipa::path(
    post,
    path = "/logins/{id}/end",
    params(("id" = LoginId, Path, description = "The hash of the login's token")),
    responses((status = OK, body = Done)),
    security(("server" = [])),
)]
pub async fn log_out(
    State(app): State<App>,
    GameServer(server): GameServer,
    Path(login): Path<LoginId>,
) -> Answer<Done> {
    app.write(move |tx| logins::end(tx, login, server.id)).await.map(|()| Json(DONE))
}

/// Change presence, or add to the account's settings, which hold at most 8 KiB.
#[utoipa::path(
    post,
    path = "/logins/{id}/account",
    params(("id" = LoginId, Path, description = "The hash of the login's token")),
    request_body = AccountChange,
    responses((status = OK, body = Account)),
    security(("server" = [])),
)]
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

/// Change the password, which ends the account's other logins.
#[utoipa::path(
    post,
    path = "/logins/{id}/password",
    params(("id" = LoginId, Path, description = "The hash of the login's token")),
    request_body = PasswordChange,
    responses((status = OK, body = Done)),
    security(("server" = [])),
)]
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

/// Delete the account.
#[utoipa::path(
    post,
    path = "/logins/{id}/delete-account",
    params(("id" = LoginId, Path, description = "The hash of the login's token")),
    request_body = AccountDeletion,
    responses((status = OK, body = Done)),
    security(("server" = [])),
)]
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
