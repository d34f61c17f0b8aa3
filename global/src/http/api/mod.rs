//! Version 1 of the JSON API. Each handler declares its route, and the OpenAPI document is made from those declarations.

mod accounts;
pub(super) mod league;
mod library;
mod reading;
mod review;
mod servers;
mod status;
mod sync;

use axum::http::{Method, Uri};
use axum::{Json, Router};
use jump_runs::api::{PREFIX, Problem, RankBy};
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityScheme};
use utoipa::openapi::{Content, OpenApi, Ref, RefOr, ResponseBuilder, Server};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use crate::clients::Role;
use crate::error::{Error, Result};
use crate::records::boards::ClockFilter;

/// A JSON answer, or a problem.
type Answer<T> = Result<Json<T>>;

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "q2jump global time service",
        version = "1",
        description = "Times and dates are integer milliseconds. Ignore fields and kinds of event that you do not know.",
    ),
    components(schemas(Problem, RankBy, ClockFilter, jump_league::medals::MapOrder))
)]
struct Introduction;

fn handlers() -> OpenApiRouter<App> {
    OpenApiRouter::with_openapi(<Introduction as utoipa::OpenApi>::openapi())
        .routes(routes!(openapi))
        .routes(routes!(status::status))
        .routes(routes!(reading::maps))
        .routes(routes!(reading::map))
        .routes(routes!(reading::board))
        .routes(routes!(reading::ranking))
        .routes(routes!(reading::player))
        .routes(routes!(reading::records))
        .routes(routes!(reading::run))
        .routes(routes!(reading::replay))
        .routes(routes!(reading::path))
        .routes(routes!(reading::servers))
        .routes(routes!(reading::overrides))
        .routes(routes!(reading::readings))
        .routes(routes!(reading::override_file))
        .routes(routes!(library::library_news))
        .routes(routes!(library::library_maps))
        .routes(routes!(library::library_map))
        .routes(routes!(library::played_version))
        .routes(routes!(library::review_map))
        .routes(routes!(servers::submit))
        .routes(routes!(servers::upload_replay))
        .routes(routes!(servers::remove))
        .routes(routes!(servers::restore))
        .routes(routes!(servers::heartbeat))
        .routes(routes!(servers::chat))
        .routes(routes!(sync::feed))
        .routes(routes!(sync::take_deeds))
        .routes(routes!(sync::lost_runs))
        .routes(routes!(sync::list_requests))
        .routes(routes!(accounts::register))
        .routes(routes!(accounts::log_in))
        .routes(routes!(accounts::resume))
        .routes(routes!(accounts::claims))
        .routes(routes!(accounts::share))
        .routes(routes!(accounts::join))
        .routes(routes!(accounts::credit))
        .routes(routes!(accounts::log_out))
        .routes(routes!(accounts::change))
        .routes(routes!(accounts::change_password))
        .routes(routes!(accounts::delete))
        .merge(league::handlers())
        .routes(routes!(review::lease))
        .routes(routes!(review::report))
        .routes(routes!(review::lease_scene))
        .routes(routes!(review::upload_scene))
        .routes(routes!(review::queue))
        .routes(routes!(review::moderate))
}

pub fn router() -> Router<App> {
    Router::from(handlers()).fallback(unknown).method_not_allowed_fallback(unknown)
}

/// The method, in upper case, and the path of everything that the API answers.
pub fn routes() -> Vec<(&'static str, String)> {
    let paths = handlers().into_openapi().paths.paths;
    let methods =
        paths.into_iter().flat_map(|(path, item)| [("GET", item.get, path.clone()), ("POST", item.post, path)]);
    methods.filter_map(|(method, operation, path)| operation.map(|_| (method, path))).collect()
}

/// This document.
#[utoipa::path(get, path = "/openapi.json", responses((status = OK, body = Object)))]
async fn openapi() -> Json<OpenApi> {
    let mut document = handlers().into_openapi();
    document.servers = Some(vec![Server::new(PREFIX)]);

    let components = document.components.get_or_insert_default();
    for role in [Role::Server, Role::Verifier, Role::Moderator].map(Role::as_str) {
        let description = format!("From `jump-global add-{role}`.");
        let token = HttpBuilder::new().scheme(HttpAuthScheme::Bearer).description(Some(description));
        components.add_security_scheme(role, SecurityScheme::Http(token.build()));
    }
    let problem = ResponseBuilder::new()
        .description("Not done. A 413, 429 or 503 has Retry-After.")
        .content("application/json", Content::new(Some(Ref::from_schema_name("Problem"))));
    components.responses.insert("Problem".to_owned(), problem.into());
    for operation in document.paths.paths.values_mut().flat_map(|item| item.get.iter_mut().chain(&mut item.post)) {
        if let Some(RefOr::T(success)) = operation.responses.responses.get_mut("200") {
            success.description = "OK".to_owned();
        }
        operation.responses.responses.insert("default".to_owned(), RefOr::Ref(Ref::from_response_name("Problem")));
    }
    Json(document)
}

async fn unknown(method: Method, uri: Uri) -> Error {
    Error::NoRoute(format!("{method} {}", uri.path()))
}
