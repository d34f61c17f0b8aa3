//! The website's forms, sent as no browser test can: twice at once, incomplete, or from elsewhere.

use jump_runs::api::*;
use serde_json::json;

use crate::fixture::*;

/// A visitor who keeps the cookie.
#[derive(Clone)]
pub struct Visit {
    pub url: String,
    pub cookie: String,
}

impl Visit {
    pub fn new(world: &World) -> Self {
        Self { url: world.public.url().to_owned(), cookie: String::new() }
    }

    pub fn registered(world: &World, name: &str) -> Self {
        let mut visit = Self::new(world);
        assert_eq!(visit.post("/register", &[("name", name), ("password", PASSWORD)]).0, 303);
        visit
    }

    pub fn get(&self, path: &str) -> String {
        let request = jump_client::agent().get(format!("{}{path}", self.url));
        request.header("cookie", &self.cookie).call().unwrap().body_mut().read_to_string().unwrap()
    }

    /// The status, and the page or else where it leads.
    fn post(&mut self, path: &str, form: &[(&str, &str)]) -> (u16, String) {
        let request = jump_client::agent().post(format!("{}{path}", self.url));
        let mut answer = request.header("cookie", &self.cookie).send_form(form.iter().copied()).unwrap();
        if let Some(cookie) = answer.headers().get("set-cookie") {
            self.cookie = between(cookie.to_str().unwrap(), "", ";").to_owned();
        }
        let next = answer.headers().get("location").map(|next| next.to_str().unwrap().to_owned());
        (answer.status().as_u16(), next.unwrap_or_else(|| answer.body_mut().read_to_string().unwrap()))
    }

    pub fn proof(&self) -> String {
        between(&self.get("/account"), "name=\"proof\" value=\"", "\"").to_owned()
    }

    /// Sends a form as its page would, with the proof.
    pub fn submit(&mut self, path: &str, form: &[(&str, &str)]) -> (u16, String) {
        self.post(path, &[form, &[("proof", &self.proof())]].concat())
    }

    /// Sends a form twice at once and then a third time, and returns where all three lead.
    fn double_click(&mut self, path: &str, form: &[(&str, &str)]) -> String {
        let (mut second, mut third) = (self.clone(), self.clone());
        let (first, second) = std::thread::scope(|scope| {
            let second = scope.spawn(|| second.post(path, form));
            (self.post(path, form), second.join().unwrap())
        });
        assert_eq!((first.0, &second, &third.post(path, form)), (303, &first, &first));
        first.1
    }
}

pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start)
        .and_then(|(_, rest)| rest.split_once(end))
        .unwrap_or_else(|| panic!("no {start} in {text}"))
        .0
}

#[test]
fn a_code_from_the_website_logs_in_on_a_server_once_even_while_the_account_is_locked() {
    on_each_database(|world| {
        let mut ann = Visit::registered(world, "Ann");
        assert_eq!(ann.post("/account", &[("action", "code"), ("proof", &"0".repeat(32))]).0, 403);
        let guess = |_| refusal(world.south.post("/logins", &credentials("Ann", "not the one"))).0;
        assert!((0..9).map(guess).any(|status| status == 429));
        let new_code = |ann: &mut Visit| {
            credentials("Ann", between(&ann.submit("/account", &[("action", "code")]).1, ">login ", "<"))
        };
        let code = new_code(&mut ann);
        assert!(world.north.post::<Login>("/logins", &code).is_ok());
        assert!(world.south.post::<Login>("/logins", &code).is_err());
        assert!(ann.get("/account").contains("<dt>north</dt>"));

        let code = new_code(&mut ann);
        let typed = [("name", "Ann"), ("password", code["password"].as_str().unwrap())];
        assert_ne!(Visit::new(world).post("/login", &typed).0, 303, "a code is for the game alone");
        let issued = world.moderate(json!({ "action": "reset-code", "name": "Ann" }));
        ann.submit("/account", &[("action", "end-other-logins")]);
        let reset = [("name", "Ann"), ("code", issued.rsplit(' ').next().unwrap()), ("password", "battery staple")];
        assert!(Visit::new(world).post("/reset", &reset).1.contains("reset code is wrong"));
        assert!(world.north.post::<Login>("/logins", &code).is_err());
        assert!(!ann.get("/account").contains("<dt>north</dt>"));
    });
}

#[test]
fn a_double_click_on_an_account_form_reports_what_it_did() {
    on_each_database(|world| {
        let (mut ann, new) = (Visit::new(world), "battery staple");
        let form = [("name", "Ann"), ("password", PASSWORD), ("again", PASSWORD)];
        assert_eq!(ann.double_click("/register", &form), "/account?done=register");
        let proof = ann.proof();
        let form = [("proof", &*proof), ("action", "password"), ("old", PASSWORD), ("new", new), ("again", new)];
        assert_eq!(ann.double_click("/account", &form), "/account?done=password");

        let issued = world.moderate(json!({ "action": "reset-code", "name": "Ann" }));
        let form = [("name", "Ann"), ("code", issued.rsplit(' ').next().unwrap()), ("password", PASSWORD)];
        assert_eq!(ann.double_click("/reset", &form), "/account?done=reset");

        let proof = ann.proof();
        let form = [("proof", &*proof), ("action", "delete"), ("password", PASSWORD)];
        assert_eq!(ann.clone().post("/account", &form).1, "/account?done=delete");
        assert_eq!(ann.post("/account", &form).1, "/account?done=log-out");
        assert!(ann.post("/login", &[("name", "Ann"), ("password", PASSWORD)]).1.contains("is not registered"));
    });
}

#[test]
fn a_mistake_shows_the_form_again_with_the_reason() {
    on_each_database(|world| {
        let (mut ann, mut stranger) = (Visit::registered(world, "Ann"), Visit::new(world));
        let other = world.submit(run("Bob", "lane", 3000)).id.to_string();
        let check = |(status, page): (u16, String), reason: &str, button: &str| {
            assert!((400..500).contains(&status) && page.contains(button), "{reason}: {status} {page}");
            assert!(between(&page, "role=\"alert\">", "</p>").contains(reason), "{reason}: {page}");
        };
        for (path, form, reason) in [
            ("/login", &[][..], "the name is missing"),
            ("/login", &[("name", "Ann")], "the password is missing"),
            ("/login", &[("name", "\u{416}"), ("password", PASSWORD)], "only the game"),
            ("/register", &[("name", "Ann"), ("password", "not the one")], "registered already"),
            ("/register", &[("name", "Cy"), ("password", PASSWORD), ("again", "other")], "passwords differ"),
            ("/reset", &[("name", "Ann"), ("code", "guess"), ("password", "not the one")], "reset code is wrong"),
            ("/moderation", &[], "for moderators"),
            ("/account", &[("action", "hide")], "your login has ended"),
        ] {
            check(stranger.post(path, form), reason, "type=\"password\"");
        }
        for (form, reason) in [
            (&[][..], "out of date"),
            (&[("action", "password"), ("new", PASSWORD)], "the current password is missing"),
            (&[("action", "delete"), ("password", "not the one")], "wrong password"),
            (&[("action", "accept"), ("run", "7")], "the run does not fit"),
            (&[("action", "disown"), ("run", &other)], "under another name"),
        ] {
            check(ann.submit("/account", form), reason, "Get a code");
        }

        let remove = [("action", "remove"), ("run", &other)];
        assert_eq!(ann.submit("/moderation", &remove).0, 403);
        world.moderate(json!({ "action": "promote", "name": "Ann" }));
        check(ann.post("/moderation", &remove), "out of date", "Flagged runs");
        check(ann.submit("/moderation", &remove), "has changed", "Flagged runs");
        check(ann.submit("/moderation", &[("action", "ban")]), "incomplete", "Flagged runs");
        assert_eq!(world.times("lane"), "Bob 3.000");
    });
}

#[test]
fn every_moderation_page_answers_and_a_double_click_there_acts_once() {
    on_each_database(|world| {
        let mut ann = Visit::registered(world, "Ann");
        world.moderate(json!({ "action": "promote", "name": "Ann" }));
        let id = world.submit(imported("Old", "lane", 1000)).id;
        world.submit(run("Bob", "lane", 2000));
        world.north.post::<Registration>("/accounts", &credentials("Old", PASSWORD)).unwrap();

        let page = ann.get(&format!("/runs/{id}"));
        let (seen, proof, run) = (between(&page, "name=\"seen\" value=\"", "\""), ann.proof(), id.to_string());
        let form = [("proof", &*proof), ("seen", seen), ("action", "remove"), ("run", &run)];
        let next = ann.double_click("/moderation", &form);
        world.moderate(json!({ "action": "ban", "name": "Bob", "reason": "macros" }));
        for (path, part) in [
            (&*next, "Old on lane in 1.000 s"),
            ("/moderation", "on north; it waits"),
            ("/moderation/players?name=old", "1 imported"),
            ("/moderation/bans", "macros"),
            ("/moderation/merges?from=Bob&into=Old", "will be banned too"),
            (&format!("/moderation/removed?find={id}"), "Removed by a moderator."),
            ("/moderation/maps?find=LA&state=listed", "Retire"),
            ("/moderation/log?find=REMOVED", "Old on lane in 1.000 s"),
        ] {
            let page = ann.get(path);
            assert_eq!(page.matches(part).count(), 1, "{path}: {page}");
        }
    });
}
