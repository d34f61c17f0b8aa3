//! Headless Chromium, driven through its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use jump_runs::api::Base64;
use serde_json::{Value, json};

const OPTIONS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--hide-scrollbars",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/// A browser with one tab. An error in a page's script, or a breach of its content policy, fails the test.
pub struct Chromium {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    loads: u64,
    _profile: tempfile::TempDir,
}

impl Chromium {
    /// `None`, with the test noted as skipped, where it is not installed.
    pub fn start() -> Option<Self> {
        if !jump_skip::has_program("chromium") {
            return None;
        }
        let profile = tempfile::tempdir().unwrap();
        // The protocol goes through descriptors 3 and 4.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"]).args(OPTIONS);
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata().unwrap()) == 0 {
            command.arg("--no-sandbox");
        }
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, answers, session: None, calls: 0, loads: 0, _profile: profile };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({ "targetId": tab, "flatten": true }));
        browser.session = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.resize(1280, 900);
        Some(browser)
    }

    /// Loads a page afresh, even if only its fragment differs from the last one's.
    pub fn open(&mut self, url: &str) {
        if url.contains('#') {
            self.open("about:blank");
        }
        self.loading(|browser| drop(browser.call("Page.navigate", json!({ "url": url }))));
    }

    /// Does something that leads to another page, and waits until that has loaded.
    pub fn loading(&mut self, act: impl FnOnce(&mut Self)) {
        let before = self.loads;
        act(self);
        while self.loads == before {
            self.receive();
        }
    }

    /// The value of an expression, or of the promise that it gives.
    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> Value {
        let arguments = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", arguments);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {}", answer["exceptionDetails"]);
        answer["result"]["value"].take()
    }

    /// Waits until an expression is true, and then until the page has been drawn.
    #[track_caller]
    pub fn until(&mut self, condition: &str) {
        self.eval(&format!(
            "(async () => {{
                const [frame, deadline] = [() => new Promise(requestAnimationFrame), Date.now() + 120000];
                while (!({condition})) if (await frame() && Date.now() > deadline) throw document.body.innerText;
                await frame();
                await frame();
            }})()"
        ));
    }

    /// What the first element that matches a selector says.
    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        self.eval(&format!("document.querySelector({}).innerText", json!(selector))).as_str().unwrap().to_owned()
    }

    /// A window of this size in CSS pixels. A narrow one is a phone's, with a touch screen.
    pub fn resize(&mut self, width: u32, height: u32) {
        let size = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600 });
        self.call("Emulation.setDeviceMetricsOverride", size);
        self.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": width < 600, "maxTouchPoints": 5 }));
    }

    /// `light` or `dark`.
    pub fn prefer(&mut self, scheme: &str) {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
    }

    /// Scrolls to an element, and gives its left, top, width and height in the window.
    #[track_caller]
    pub fn find(&mut self, selector: &str) -> [f64; 4] {
        let place = self.eval(&format!(
            "{{ const element = document.querySelector({});
                element.scrollIntoView({{ block: 'nearest' }});
                const box = element.getBoundingClientRect();
                [box.left, box.top, box.width, box.height] }}",
            json!(selector)
        ));
        serde_json::from_value(place).unwrap()
    }

    /// Clicks the middle of an element with the mouse.
    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        let [left, top, width, height] = self.find(selector);
        for kind in ["mousePressed", "mouseReleased"] {
            self.mouse(kind, [left + width / 2.0, top + height / 2.0]);
        }
    }

    /// `mousePressed`, `mouseMoved` or `mouseReleased`, with the left button.
    pub fn mouse(&mut self, kind: &str, [x, y]: [f64; 2]) {
        let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "buttons": 1, "clickCount": 1 });
        self.call("Input.dispatchMouseEvent", event);
    }

    /// Makes a call of the protocol, and returns its result.
    #[track_caller]
    pub fn call(&mut self, method: &str, arguments: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": arguments });
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{call}\0").as_bytes()).unwrap();
        let id = self.calls;
        let mut answer = std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == id).unwrap();
        assert!(answer["error"].is_null(), "{method}: {}", answer["error"]);
        answer["result"].take()
    }

    /// The window as a PNG file.
    pub fn screenshot(&mut self) -> Vec<u8> {
        serde_json::from_value::<Base64>(self.call("Page.captureScreenshot", json!({}))["data"].take()).unwrap().0
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.answers.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        let (method, details) = (message["method"].as_str().unwrap_or_default(), &message["params"]);
        let is_error = match method {
            "Runtime.exceptionThrown" => true,
            "Runtime.consoleAPICalled" => details["type"] == "error",
            "Log.entryAdded" => details["entry"]["level"] == "error" && details["entry"]["source"] != "network",
            _ => false,
        };
        assert!(!is_error, "{details}");
        self.loads += u64::from(method == "Page.loadEventFired");
        message
    }
}

impl Drop for Chromium {
    /// It quits when its pipe closes.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        _ = std::io::copy(&mut self.answers, &mut std::io::sink());
        _ = self.process.wait();
    }
}
