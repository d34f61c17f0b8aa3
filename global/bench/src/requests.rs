//! What visitors ask for.

use jump_runs::RunId;

use crate::community::Community;

/// The map that every service has, on which the runs with replays are.
pub const COURSE: &str = "firstleap";

/// Runs with replays, and a cup.
pub struct Watched {
    pub short: Vec<RunId>,
    /// Three hours each.
    pub long: [RunId; 2],
    pub cup: RunId,
}

/// A kind of request, with the path of the nth.
pub type Request = (&'static str, fn(&mut Community, &Watched, usize) -> String);

/// Everything that anybody may ask for. A short run's files are each asked for once, so they are never cached.
pub const ALL: &[Request] = &[
    ("front page", |_, _, _| "/".into()),
    ("board, page", |c, _, _| format!("/maps/{}", c.map())),
    ("board, API", |c, _, _| format!("/api/v1/maps/{}/board?per_page=15&player={}", c.map(), c.player())),
    ("board at a player's row", |c, _, _| format!("/maps/{}?player={}", c.map(), c.player())),
    ("busiest board by the command clock", |c, _, _| format!("/maps/map0?clock=command&page={}", c.page())),
    ("map's history, API", |c, _, _| format!("/api/v1/maps/{}", c.map())),
    ("maps", |c, _, _| format!("/maps?page={}", c.page() % (c.maps / 25 + 1))),
    ("ranking, page", |c, _, _| format!("/rankings?page={}", c.page())),
    ("ranking, API", |c, _, _| format!("/api/v1/rankings/maps?page={}", c.page())),
    ("ranking at a player's row", |c, _, _| format!("/rankings?by=maps&player={}", c.player())),
    ("player, page", |c, _, _| format!("/player?name={}", c.player())),
    ("player, API", |c, _, _| format!("/api/v1/player?name={}", c.player())),
    ("maps left", |c, _, _| format!("/player?name={}&left", c.player())),
    ("maps to play next", |c, _, _| format!("/player?name={}&next", c.player())),
    ("other boards", |c, _, _| format!("/player?name={}&other", c.player())),
    ("search", |c, _, n| format!("/search?q={}", if n % 10 == 0 { "a".into() } else { c.page().to_string() })),
    ("maps by tier and rating", |_, _, n| format!("/maps?{}", ["tier=1", "order=rating", "order=players"][n % 3])),
    ("maps by name", |c, _, _| format!("/maps?q={}", c.page())),
    ("mastery", |c, _, _| format!("/mastery?page={}", c.page())),
    ("mastery at a player's row, API", |c, _, _| format!("/api/v1/league/mastery?player={}", c.player())),
    ("lost places", |c, _, _| format!("/rivals?player={}", c.player())),
    ("lost places, API", |c, _, _| format!("/api/v1/league/losses?player={}", c.player())),
    ("map's medals, API", |c, _, _| format!("/api/v1/league/map?map={}&player={}", c.map(), c.player())),
    ("maps' tiers, API", |_, _, n| format!("/api/v1/league/{}", ["maps", "all-maps"][n % 2])),
    ("suggestions, API", |c, _, _| format!("/api/v1/league/suggestions?player={}", c.player())),
    ("map of the day", |_, _, n| ["/daily", "/api/v1/league/day"][n % 2].into()),
    ("season", |_, _, n| ["/season", "/api/v1/league/season"][n % 2].into()),
    ("list of cups", |_, _, n| ["/cups", "/api/v1/league/cups"][n % 2].into()),
    ("cup", |_, w, n| format!("{}{}", ["/cups/", "/api/v1/league/cup?id="][n % 2], w.cup)),
    ("records, servers and lists, API", |_, _, n| {
        format!("/api/v1/{}", ["records", "servers", "overrides", "readings", "maps", "status", "openapi.json"][n % 7])
    }),
    ("library's list and news, API", |_, _, n| format!("/api/v1/library/{}", ["maps", "news"][n % 2])),
    ("downloads", |_, _, n| format!("/download/jump/maps/{COURSE}.{}", ["bsp", "filelist"][n % 2])),
    ("forms", |_, _, n| ["/account", "/start", "/api/v1/league/lessons"][n % 3].into()),
    ("health, metrics and static files", |_, _, n| {
        ["/health", "/metrics", "/robots.txt", "/static/style.css"][n % 4].into()
    }),
    ("classic's times", |c, _, _| format!("/27910/{}.t", c.map())),
    ("classic's users", |_, _, _| "/27910/users.t".into()),
    ("run, page", |_, w, n| format!("/runs/{}", w.short[n])),
    ("run, API", |_, w, n| format!("/api/v1/runs/{}", w.short[n])),
    ("short run's replay", |_, w, n| format!("/api/v1/runs/{}/replay", w.short[n])),
    ("short run's track", |_, w, n| format!("/runs/{}/track.gz", w.short[n])),
    ("short run's gaps", |_, w, n| format!("/api/v1/runs/{}/path?against={}", w.short[n], w.short[0])),
    ("short run's outline", |_, w, n| format!("/runs/{}/path.svg", w.short[n])),
    ("short run's demo", |_, w, n| format!("/runs/{}/demo.dm2", w.short[n])),
    ("run's picture", |_, w, _| format!("/runs/{}/picture.jpg", w.short[0])),
    ("map's picture", |_, _, _| format!("/maps/{COURSE}/picture.jpg")),
    ("map's geometry", |_, _, _| format!("/maps/{COURSE}/geometry.gz")),
    ("map's textures", |_, _, _| format!("/maps/{COURSE}/textures.gz")),
    ("long run's replay", |_, w, _| format!("/api/v1/runs/{}/replay", w.long[0])),
    ("long run's track", |_, w, _| format!("/runs/{}/track.gz", w.long[0])),
    ("long run's gaps", |_, w, _| format!("/api/v1/runs/{}/path?against={}", w.long[0], w.long[1])),
    ("long run's demo", |_, w, _| format!("/runs/{}/demo.dm2", w.long[0])),
];

/// The costliest. The service is started afresh for them, so nothing is cached at first.
pub const COSTLY: &[Request] = &[
    ("board", |c, _, _| format!("/maps/map0?clock=command&per_page=100&player={}", c.player())),
    ("player", |c, _, _| format!("/player?name={}&per_page=100", c.player())),
    ("search", |_, _, _| "/search?q=a&per_page=100".into()),
    ("users", |_, _, _| "/27910/users.t".into()),
    ("track", |_, w, n| format!("/runs/{}/track.gz", w.long[n / 8 % 2])),
    ("gaps", |_, w, n| format!("/api/v1/runs/{}/path?against={}", w.long[n / 8 % 2], w.long[1 - n / 8 % 2])),
    ("demo", |_, w, n| format!("/runs/{}/demo.dm2", w.long[n / 8 % 2])),
    ("picture", |c, w, _| format!("/runs/{}/picture.jpg", w.short[c.random.usize(..w.short.len())])),
];
