use jump_runs::api::*;
use serde_json::json;

use crate::fixture::*;

/// A visitor who keeps the cookie.
struct Visit<'a> {
    world: &'a World,
    cookie: String,
}

impl<'a> Visit<'a> {
    fn registered(world: &'a World, name: &str) -> Self {
        let mut visit = Self { world, cookie: String::new() };
        assert_eq!(visit.post("/register", &[("name", name), ("password", PASSWORD)]).0, 303);
        visit
    }

    fn get(&self, path: &str) -> String {
        let request = jump_client::agent().get(format!("{}{path}", self.world.public.url()));
        request.header("cookie", &self.cookie).call().unwrap().body_mut().read_to_string().unwrap()
    }

    fn post(&mut self, path: &str, form: &[(&str, &str)]) -> (u16, String) {
        let request = jump_client::agent().post(format!("{}{path}", self.world.public.url()));
        let mut answer = request.header("cookie", &self.cookie).send_form(form.iter().copied()).unwrap();
        if let Some(cookie) = answer.headers().get("set-cookie") {
            self.cookie = between(cookie.to_str().unwrap(), "", ";").to_owned();
        }
        (answer.status().as_u16(), answer.body_mut().read_to_string().unwrap())
    }

    /// Sends a form as its page would, with the proof.
    fn submit(&mut self, path: &str, form: &[(&str, &str)]) -> (u16, String) {
        let page = self.get("/account");
        self.post(path, &[form, &[("proof", between(&page, "name=\"proof\" value=\"", "\""))]].concat())
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start)
        .and_then(|(_, rest)| rest.split_once(end))
        .unwrap_or_else(|| panic!("no {start} in {text}"))
        .0
}

#[test]
fn every_page_shows_names_as_text_and_links_to_them_without_loss() {
    on_each_database(|world| {
        assert_eq!(world.fetch("/").0, 200);
        let (name, map) = ("<b>&#%'\u{c1}", "a#b&c%'");
        let id = world.submit(with_replay(&run(name, map, 3000))).id;
        world.submit(run("Bob", "other", 1000));
        let (player, map) = (format!("/player?name={}", url_escaped(name)), format!("/maps/{}", url_escaped(map)));
        let left = "/player?name=Bob&left";
        for path in ["/", "/maps", "/rankings", "/search?q=%3Cb", &map, &player, left, &format!("/runs/{id}")] {
            let (status, page) = world.fetch(path);
            assert_eq!(status, 200, "{path}: {page}");
            assert!(page.contains("&#60;b&#62;&#38;#%&#39;<i>A</i>"), "{path}: {page}");
            assert!(page.contains(&player.replace("/player", "")), "{path}: {page}");
            assert!(
                !page.contains("<b>&") && !page.contains("//"),
                "{path} has markup from a name, or an outside link"
            );
        }
        for (path, status) in [("/maps/none", 404), ("/player?name=none", 404), ("/none", 404), ("/runs/7", 400)] {
            let (found, page) = world.fetch(path);
            assert_eq!((found, page.contains("role=\"alert\"")), (status, true), "{path}");
        }
    });
}

#[test]
fn a_run_that_is_made_of_segments_is_marked_on_its_board_and_its_page() {
    on_each_database(|world| {
        let ann = run("Ann", "lane", 3000);
        let mut recorded = crate::fixture::replay(&ann);
        recorded.header.extras.set(jump_runs::RECALLS, 4);
        let replay = Some(jump_runs::api::Base64(recorded.encode()));
        world.submit(jump_runs::api::Submission { replay, ..ann.clone().into() });
        let whole = world.submit(run("Bob", "lane", 4000)).id;

        assert_eq!(world.fetch("/maps/lane").1.matches(">segments<").count(), 1);
        assert!(world.fetch(&format!("/runs/{}", ann.id)).1.contains("Recalls that put the clock back: 4."));
        assert!(!world.fetch(&format!("/runs/{whole}")).1.contains("segments"));
    });
}

#[test]
fn a_run_offers_its_picture_and_demo() {
    on_each_database(|world| {
        let id = world.submit(with_replay(&run("A/\"n", "lane", 3000))).id;
        assert!(world.fetch(&format!("/runs/{id}/path.svg")).1.contains("<path d=\"M"));
        let mut demo = jump_client::agent().get(format!("{}/runs/{id}/demo.dm2", world.public.url())).call().unwrap();
        assert_eq!(demo.headers()["content-disposition"], "attachment; filename=\"lane_A__n_3000.dm2\"");
        assert!(demo.body_mut().read_to_vec().unwrap().ends_with(&(-1i32).to_le_bytes()));
    });
}

#[test]
fn a_code_from_the_website_logs_in_on_a_server_once_even_while_the_account_is_locked() {
    on_each_database(|world| {
        let mut ann = Visit::registered(world, "Ann");
        assert_eq!(ann.post("/account", &[("action", "code"), ("proof", &"0".repeat(32))]).0, 403);
        let guess = |_| refusal(world.south.post("/logins", &credentials("Ann", "not the one"))).0;
        assert!((0..9).map(guess).any(|status| status == 429));
        let page = ann.submit("/account", &[("action", "code")]).1;
        let code = credentials("Ann", between(&page, ">login ", "<"));
        assert!(world.north.post::<Login>("/logins", &code).is_ok());
        assert!(world.south.post::<Login>("/logins", &code).is_err());
        assert!(ann.get("/account").contains("<dt>north</dt>"));
    });
}

#[test]
fn an_owner_judges_held_runs_and_can_leave() {
    on_each_database(|world| {
        let mut ann = Visit::registered(world, "Ann");
        for (ms, action) in [(1000, "disown-held"), (3000, "credit-held")] {
            assert_eq!(world.submit(run("Ann", "lane", ms)).status, RunStatus::Held);
            assert_eq!(ann.submit("/account", &[("action", action)]).0, 200);
        }
        assert_eq!(world.times("lane"), "Ann 3.000");

        assert!(ann.submit("/account", &[("action", "hide")]).1.contains("leave you out"));
        assert_eq!(
            ann.submit("/account", &[("action", "password"), ("old", PASSWORD), ("new", "battery staple")]).0,
            200
        );
        assert!(ann.submit("/account", &[("action", "delete"), ("password", PASSWORD)]).1.contains("wrong password"));
        assert_eq!(ann.submit("/account", &[("action", "delete"), ("password", "battery staple")]).0, 303);
        assert!(ann.post("/login", &[("name", "Ann"), ("password", "battery staple")]).1.contains("is not registered"));
    });
}

#[test]
fn only_a_promoted_account_moderates() {
    on_each_database(|world| {
        let id = world.submit(imported("Old", "lane", 1000)).id.to_string();
        world.north.post::<Registration>("/accounts", &credentials("Old", PASSWORD)).unwrap();
        let mut ann = Visit::registered(world, "Ann");
        assert_eq!(ann.submit("/moderation", &[("action", "remove"), ("run", &id)]).0, 403);

        world.moderate(json!({ "action": "promote", "name": "Ann" }));
        assert!(ann.get("/moderation").contains("name=\"claim\" value=\"Old\""));
        assert_eq!(ann.submit("/moderation", &[("action", "approve"), ("claim", "Old"), ("name", "Old")]).0, 303);
        assert_eq!(ann.submit("/moderation", &[("action", "remove"), ("run", &id)]).0, 303);
        assert_eq!((world.times("lane"), world.queue().claims), (String::new(), vec![]));
        assert!(ann.get("/moderation").contains("Old on lane in 1.000 s"));
    });
}
