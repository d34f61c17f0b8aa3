//! The account and moderation pages in Chromium, on a phone's 360 pixels. No page that is opened may cut anything off.
//! With `JUMP_TEST_SCREENSHOTS` set to a folder, each is also saved there.

use jump_global::Options;
use jump_global::clients::Role;
use jump_runs::api::*;
use jump_runs::{Run, RunId, Verdict};
use serde_json::json;

use crate::chromium::Chromium;
use crate::fixture::*;

/// As wide as a name and a map's name get.
const WIDE: &str = "WWWWWWWWWWWWWWW";
const LONG_MAP: &str = "the_longest_and_widest_mmmmmmap";
/// The text and the controls that stick out of their card or of the window.
const CUT_OFF: &str = "[...document.querySelectorAll('main *')].filter(element => {
    const [box, card] = [element, element.parentElement.closest('.card') ?? document.body].map(e => e.getBoundingClientRect());
    return box.width > 0 && (box.left < card.left - 1 || box.right > Math.min(card.right, 360) + 1);
}).map(element => element.outerHTML.slice(0, 200))";

/// Somebody at the website.
struct Visitor {
    browser: Chromium,
    world: World,
    pages: u32,
    _folder: tempfile::TempDir,
}

impl Visitor {
    fn start() -> Option<Self> {
        let (mut browser, folder) = (Chromium::start()?, tempfile::tempdir().unwrap());
        browser.resize(360, 800);
        let options = Options { public_rate: 0, ..Options::default() };
        let world = World::start(folder.path().join("db").to_str().unwrap(), options);
        Some(Self { browser, world, pages: 0, _folder: folder })
    }

    fn moderator() -> Option<Self> {
        let mut visitor = Self::start()?;
        visitor.world.register("Mod");
        visitor.world.moderate(json!({ "action": "promote", "name": "Mod" }));
        visitor.open("/account");
        visitor.enter("Log in", &[("name", "Mod"), ("password", PASSWORD)]);
        Some(visitor)
    }

    #[track_caller]
    fn open(&mut self, path: &str) {
        self.browser.open(&format!("{}{path}", self.world.public.url()));
        self.look();
    }

    /// Clicks the button or link with this label, in the entry that says `near`.
    #[track_caller]
    fn press(&mut self, label: &str, near: &str) {
        self.choose(label, near);
        self.browser.loading(|browser| browser.click("#chosen"));
        self.look();
    }

    /// Types into the form that has this button, and presses Enter.
    #[track_caller]
    fn enter(&mut self, label: &str, fields: &[(&str, &str)]) {
        self.choose(label, "");
        for (field, text) in fields {
            self.browser
                .eval(&format!("{{ const field = chosen.form.elements.{field}; field.focus(); field.select() }}"));
            self.browser.call("Input.insertText", json!({ "text": text }));
        }
        let key = json!({ "type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r" });
        self.browser.loading(|browser| drop(browser.call("Input.dispatchKeyEvent", key)));
        self.look();
    }

    #[track_caller]
    fn reload(&mut self) {
        self.browser.loading(|browser| drop(browser.call("Page.reload", json!({}))));
    }

    #[track_caller]
    fn reads(&mut self, part: &str) {
        let text = self.browser.text("main");
        assert!(text.to_lowercase().contains(&part.to_lowercase()), "{part:?} is not in:\n{text}");
    }

    #[track_caller]
    fn choose(&mut self, label: &str, near: &str) {
        self.browser.eval(&format!(
            "[...document.querySelectorAll('main button, main a')].find(element => element.innerText.trim() == {}
                && (element.closest('.entry') ?? element).innerText.includes({})).id = 'chosen'",
            json!(label),
            json!(near)
        ));
    }

    #[track_caller]
    fn look(&mut self) {
        self.browser.eval("document.querySelectorAll('details').forEach(details => details.open = true)");
        assert_eq!(self.browser.eval(CUT_OFF), json!([]), "{}", self.browser.eval("location.href"));
        let Some(folder) = std::env::var_os("JUMP_TEST_SCREENSHOTS") else { return };
        self.pages += 1;
        let test = std::thread::current().name().unwrap().rsplit(':').next().unwrap().to_owned();
        for (width, height) in [(1280, 1000), (360, 1600)] {
            self.browser.resize(width, height);
            let file = format!("{}/{test:.20}-{:02}-{width}.png", folder.display(), self.pages);
            std::fs::write(file, self.browser.screenshot()).unwrap();
        }
    }

    fn claim(&self, name: &str) {
        self.world.submit(imported(name, LONG_MAP, 3000));
        self.world.north.post::<Registration>("/accounts", &credentials(name, PASSWORD)).unwrap();
    }

    fn waiting(&self) -> Vec<String> {
        self.world.queue().claims.iter().map(|claim| claim.name.to_text()).collect()
    }
}

#[test]
fn an_owner_registers_and_judges_each_run() {
    let Some(mut ann) = Visitor::start() else { return };
    ann.open("/account");
    ann.enter("Register", &[("name", "Ann "), ("password", PASSWORD), ("again", "correct hrose")]);
    ann.reads("the two passwords differ");
    ann.enter("Register", &[("password", PASSWORD), ("again", PASSWORD)]);
    ann.reload();
    ann.reads("Your name is registered");

    let held = |ann: &Visitor, ms| ann.world.submit(run("Ann", LONG_MAP, ms)).id;
    let [_, own] = [1000, 21_599_999].map(|ms| held(&ann, ms));
    ann.open("/account");
    held(&ann, 2000);
    ann.press("Mine", "21599.999");
    ann.press("Not mine", "1.000");
    ann.reads("1 run that you have disowned");
    assert_eq!(ann.world.times(LONG_MAP), "Ann 21599.999");

    ann.open(&format!("/runs/{own}"));
    ann.press("This run is not mine", "");
    assert_eq!(ann.world.times(LONG_MAP), "");
    ann.press("Mine after all", "1.000");
    assert_eq!(ann.world.times(LONG_MAP), "Ann 1.000");

    ann.enter("Change it", &[("old", PASSWORD), ("new", "battery staple"), ("again", "battery staple")]);
    ann.reload();
    ann.reads("Your password is changed");
    ann.press("Get a code", "");
    let code = ann.browser.text(".code").replace("login ", "");
    assert!(ann.world.north.post::<Login>("/logins", &credentials("Ann", &code)).is_ok());
    ann.enter("Delete it", &[("password", "battery staple")]);
    ann.reads("Your account is deleted");
}

#[test]
fn the_queue_acts_on_what_its_page_showed() {
    let Some(mut visitor) = Visitor::moderator() else { return };
    for name in ["Ann", WIDE, "Line\nend"] {
        visitor.claim(name);
    }
    let flagged = visitor.world.submit(run(WIDE, LONG_MAP, 2000)).id;
    let flags = ["stall", "copied_inputs"].map(|kind| Flag { kind: kind.into(), detail: "x".repeat(80) }).into();
    let report = VerificationReport { verdict: Verdict::Verified, flags };
    visitor.world.admit("checker", Role::Verifier).post::<Done>(&format!("/verifications/{flagged}"), &report).unwrap();
    assert!(visitor.world.south.post::<Done>(&format!("/runs/{flagged}/remove"), &()).is_err());

    visitor.press("Moderation", "");
    visitor.reads("2, of which 1 imported and 1 held");
    visitor.world.moderate(json!({ "action": "approve", "names": ["Ann"] }));
    visitor.press("Reject", "Ann");
    visitor.reads("has changed since the page was drawn");
    assert!(visitor.world.north.post::<Login>("/logins", &credentials("Ann", PASSWORD)).is_ok());

    visitor.claim("Late");
    visitor.press("Approve these 2", "");
    assert_eq!(visitor.waiting(), ["Late"]);
    visitor.world.moderate(json!({ "action": "reject", "name": "Late" }));
    visitor.claim("Late");
    visitor.press("Approve", "Late");
    visitor.reads("Rejected before");
    assert_eq!(visitor.waiting(), ["Late"], "the page showed somebody else's claim");

    visitor.press("Dismiss", "stall");
    assert_eq!(visitor.world.queue().flags.iter().map(|run| &run.flag.kind).collect::<Vec<_>>(), ["copied_inputs"]);
    visitor.press("2.000", "copied_inputs");
    visitor.reads("copied_inputs");
    visitor.reads("Dismissed");
    visitor.open("/moderation");
    visitor.press("Accept", "south asks for the removal of 2.000");
    visitor.press("Removed runs", "");
    visitor.enter("Find", &[("find", "www")]);
    visitor.press("Restore", "2.000");
    visitor.reads("No removed run is found");
}

#[test]
fn bans_and_merges_are_seen_first_and_can_be_undone() {
    let Some(mut visitor) = Visitor::moderator() else { return };
    for (name, ms) in [("P\u{e5}st", 1000), (WIDE, 2000)] {
        visitor.world.submit(run(name, "lane", ms));
    }
    let everybody = visitor.world.times("lane");
    visitor.open("/moderation/players");
    visitor.enter("Find", &[("name", "Mod")]);
    visitor.reads("nobody can ban themselves");
    visitor.enter("Find", &[("name", "pest")]);
    assert_eq!(visitor.world.times("lane"), everybody);
    visitor.enter("Ban Pest", &[("reason", "macros")]);

    visitor.press("Merge or rename…", "");
    visitor.enter("Preview", &[("into", "WWW")]);
    visitor.reads("Nobody is called “WWW”");
    visitor.enter("Preview", &[("into", "Mod")]);
    visitor.press("Merge", "");
    visitor.reads("would lock you out");
    visitor.enter("Preview", &[("into", WIDE)]);
    visitor.reads("will be banned too");
    visitor.press("Merge", "");
    assert_eq!(visitor.world.times("lane"), "");
    visitor.press("Undo", "Pest");
    visitor.press("Bans", "");
    visitor.press("Lift the ban", "macros");
    assert_eq!(visitor.world.times("lane"), everybody);

    for word in 0..22 {
        visitor.world.moderate(json!({ "action": "filter", "word": word.to_string() }));
    }
    visitor.press("Log", "");
    visitor.press("Next →", "");
    visitor.reads("is now a moderator");
}

#[test]
fn a_moderator_keeps_the_map_list_and_resets_a_password() {
    let Some(mut visitor) = Visitor::moderator() else { return };
    visitor.world.submit(run("Ann", LONG_MAP, 3000));
    let edited: RunId =
        visitor.world.submit(Run { fingerprint: Some(fingerprint("edited")), ..run("Bob", LONG_MAP, 1000) }).id;
    visitor.open("/moderation/maps");
    visitor.press("Retire", LONG_MAP);
    assert_eq!(visitor.world.points(), "");
    visitor.press("List", LONG_MAP);
    visitor.press("Make it score", "");
    assert_eq!((visitor.world.points(), visitor.world.board(LONG_MAP).page.rows[0].run), ("Bob 25".into(), edited));
    visitor.press("Begin a new board", "");
    assert_eq!(visitor.world.points(), "");
    visitor.press("Undo the new board", "");
    assert_eq!(visitor.world.points(), "Bob 25");
    visitor.press("Close the list", "");
    visitor.reads("The list is closed");

    let login = visitor.world.register("Bob");
    visitor.world.north.post::<Account>(&format!("/logins/{login}/account"), &json!({ "hidden": true })).unwrap();
    visitor.open("/moderation/players?name=Bob");
    visitor.press("Issue a reset code", "");
    let code = visitor.browser.text(".code");
    visitor.open("/moderation/log");
    assert!(!visitor.browser.text("main").contains(&code));
    visitor.open("/account");
    visitor.press("Log out", "");
    visitor.press("Lost your password?", "");
    let new = "battery staple";
    visitor.enter("Set the password", &[("name", "Bob"), ("code", &code), ("password", new), ("again", new)]);
    visitor.reads("leave you out");
    assert!(visitor.world.north.post::<Resumed>(&format!("/logins/{login}/resume"), &()).is_err());
    assert!(visitor.world.north.post::<Login>("/logins", &credentials("Bob", new)).is_ok());
}
