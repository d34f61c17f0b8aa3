//! Yamagi's or Q2PRO's real client on a virtual screen, without retail data: for screenshots, demos and prediction.

mod display;
mod placeholders;
mod q2pro;
mod yamagi;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use jump_course::assets::{self, Asset};
use jump_host::{Engine, EngineKind, Process, Sandbox, confined};

use self::display::Display;
use crate::built_library;

const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(20);
const GAME: &str = "game.so";

const SETTINGS: &str = "set allow_download 0; set cl_http_downloads 0; set in_grab 0
set cl_maxfps 30; set cl_run 1; set crosshair 1; set rate 25000
";

/// What differs from one client to the other.
struct Dialect {
    /// Its own files, relative to a sandbox's jump folder.
    home: &'static str,
    settings: &'static str,
    prepare: Prepare,
    demo_command: &'static str,
    /// What it prints when it has started, and at the end of a demo.
    started: &'static str,
    demo_over: &'static str,
    /// Relative to `home`.
    screenshot_file: &'static str,
    type_in: fn(&mut RealClient, &str) -> Result<()>,
    ask_position: fn(&mut RealClient) -> Result<()>,
    ask_screenshot: fn(&mut RealClient) -> Result<()>,
    /// The three numbers, if a line is the answer to `viewpos`.
    position: fn(&str) -> Option<&str>,
}

/// Adds a client's arguments and files, given its home, the server's files, its program and the screen's size.
type Prepare = fn(&mut Command, &Sandbox, &Sandbox, &Path, (u16, u16)) -> Result<()>;

/// How to start a client.
#[derive(Clone, Debug)]
pub struct ClientSetup {
    program: Engine,
    size: (u16, u16),
    settings: String,
}

/// A running client. Dropping it ends the client and its screen.
pub struct RealClient {
    process: Process,
    display: Display,
    home: Sandbox,
    dialect: &'static Dialect,
    steps: u32,
}

impl ClientSetup {
    /// A 640x480 client: the one `Q2_CLIENT` names, else Debian's Yamagi. Fails where no client can run.
    pub fn find() -> Result<Self> {
        let remedy = "install Debian's xvfb, xdotool, libgl1, libgl1-mesa-dri and libsdl2-2.0-0";
        for tool in ["Xvfb", "xdotool"] {
            Command::new(tool).arg("-help").output().with_context(|| format!("cannot run {tool}: {remedy}"))?;
        }
        let program = Engine::client()?;
        let libraries = Command::new("ldd").arg(&program).output().context("cannot run ldd")?.stdout;
        let is_complete = !String::from_utf8_lossy(&libraries).contains("not found");
        ensure!(is_complete, "{} lacks a library: {remedy}", program.display());
        Ok(Self { program: Engine::at(program), size: (640, 480), settings: String::new() })
    }

    /// Like [`Self::find`], for a test that has to pass where no client can run. It then says so.
    pub fn find_or_skip() -> Option<Self> {
        let found = Self::find().inspect_err(|error| eprintln!("{error:#}"));
        found.inspect_err(|_| jump_skip::skip("Q2_CLIENT")).ok()
    }

    /// The same for a test that needs one of the two clients.
    pub fn of_kind_or_skip(kind: EngineKind) -> Option<Self> {
        let setup = Self::find_or_skip()?;
        if setup.kind() != kind {
            jump_skip::skip(if kind == EngineKind::Q2pro { "q2pro" } else { "quake2" });
            return None;
        }
        Some(setup)
    }

    /// Which client it is: Q2PRO if its file name says so.
    pub fn kind(&self) -> EngineKind {
        self.program.kind()
    }

    /// Sets the screen's size in pixels.
    pub fn size(mut self, width: u16, height: u16) -> Self {
        self.size = (width, height);
        self
    }

    /// Sets a cvar of the client, such as `name`, `r_hudscale` or `cl_maxfps`.
    pub fn cvar(mut self, name: &str, value: &str) -> Self {
        self.settings += &format!("set {name} \"{value}\"\n");
        self
    }

    /// Joins the server that runs in a sandbox, and waits for the first picture of the map.
    pub fn connect(&self, server: &Sandbox) -> Result<RealClient> {
        self.start(Some(server), &assets::art(), ["+connect", &server.address().to_string()])
    }

    /// Joins a server with none of its files, and downloads them. `retail` adds to the stand-ins for Quake 2's own.
    pub fn connect_as_newcomer(&self, server: SocketAddr, retail: &[Asset]) -> Result<RealClient> {
        let setup = self.clone().cvar("allow_download", "1").cvar("cl_http_downloads", "1");
        setup.start(None, retail, ["+connect", &server.to_string()])
    }

    /// Plays a `.dm2` file on a map from a sandbox. See [`RealClient::wait_for_the_demo_to_end`].
    pub fn play_demo(&self, files: &Sandbox, demo: &[u8]) -> Result<RealClient> {
        files.write("demos/watched.dm2", demo)?;
        // Yamagi plays it through a server of its own, which wants some game under Yamagi's name for it.
        if !files.jump_dir().join(GAME).exists() {
            files.install_library(&built_library("q2jump"), GAME)?;
        }
        self.start(Some(files), &assets::art(), [self.dialect().demo_command, "watched.dm2"])
    }

    fn dialect(&self) -> &'static Dialect {
        match self.kind() {
            EngineKind::Yamagi => &yamagi::DIALECT,
            EngineKind::Q2pro => &q2pro::DIALECT,
        }
    }

    fn start(&self, files: Option<&Sandbox>, owned: &[Asset], first_command: [&str; 2]) -> Result<RealClient> {
        let (home, dialect) = (Sandbox::new(&self.program)?, self.dialect());
        let base = home.jump_dir().join(dialect.home).join("baseq2");
        assets::install(&[&placeholders::all(), owned].concat(), &base)?;
        let settings = [SETTINGS, dialect.settings, &self.settings].concat();
        home.write(format!("{}/jump/autoexec.cfg", dialect.home), settings)?;

        let display = Display::open(self.size)?;
        let mut command = confined(home.engine().program());
        command.current_dir(home.root()).env("HOME", home.root()).env_remove("XDG_DATA_HOME");
        command.env("DISPLAY", display.name()).env("LIBGL_ALWAYS_SOFTWARE", "1");
        (dialect.prepare)(&mut command, &home, files.unwrap_or(&home), self.program.program(), self.size)?;
        // A client listens too, and Yamagi's crashes if it has to change its game folder while connecting.
        command.args(["+set", "public", "0", "+set", "game", "jump"]).args(first_command);
        let mut client = RealClient { process: Process::spawn(command)?, display, home, dialect, steps: 0 };
        client.wait_for_the_map()?;
        Ok(client)
    }
}

impl RealClient {
    /// Runs console commands, separated by `;`, and returns what was printed meanwhile.
    ///
    /// Those that the client does not know go to the server, whose answer may come later.
    pub fn run(&mut self, commands: &str) -> Result<Vec<String>> {
        self.steps += 1;
        let marker = format!("step-{}-done", self.steps);
        let start = self.console().len();
        // Clearing takes the marker off the screen again.
        (self.dialect.type_in)(self, &format!("{commands}\necho {marker}\nclear"))?;
        self.process.wait_for(&marker)?;
        Ok(self.console()[start..].iter().take_while(|line| !line.contains(&marker)).cloned().collect())
    }

    /// Holds keys down, named as their commands are without the plus: `["forward", "moveup"]`.
    pub fn hold(&mut self, keys: &[&str], duration: Duration) -> Result<()> {
        let all = |sign: char| keys.iter().map(|key| format!("{sign}{key};")).collect::<String>();
        self.run(&all('+'))?;
        thread::sleep(duration);
        self.run(&all('-')).map(drop)
    }

    /// Saves what is on the screen as a PNG file.
    pub fn screenshot(&mut self, file: &Path) -> Result<()> {
        let start = self.console().len();
        (self.dialect.ask_screenshot)(self)?;
        wait_until(&mut self.process, "the screenshot", |process| {
            Ok(process.console()[start..].iter().any(|line| line.contains("Wrote")).then_some(()))
        })?;
        self.run("")?;
        let taken = self.own_file(self.dialect.screenshot_file);
        fs::copy(&taken, file).with_context(|| format!("cannot save the screenshot as {}", file.display()))?;
        Ok(fs::remove_file(taken)?)
    }

    /// Minimises the window for a while, and gives it the focus again.
    pub fn minimise(&mut self, duration: Duration) -> Result<()> {
        self.display.hide_window(duration)
    }

    /// Runs `action`, and returns each prediction miss that the client reported meanwhile. Q2PRO's reports
    /// them only if it was built for debugging.
    pub fn prediction_misses(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<String>> {
        let knows_how = self.run("cl_showmiss")?.iter().any(|line| line.contains(r#""cl_showmiss" is"#));
        ensure!(knows_how, "this build of the client does not report prediction misses");
        self.run("cl_showmiss 1")?;
        let start = self.console().len();
        action(self)?;
        self.run("cl_showmiss 0")?;
        Ok(self.console()[start..].iter().filter(|line| line.contains("prediction miss")).cloned().collect())
    }

    /// Where the client's eye is, in whole units.
    pub fn position(&mut self) -> Result<[i32; 3]> {
        let lines = self.run("viewpos")?;
        lines.iter().find_map(|line| self.dialect.parse_position(line)).context("viewpos printed no position")
    }

    /// Waits until some line of the console, old or new, contains `part`, and returns it.
    pub fn wait_for(&mut self, part: &str) -> Result<String> {
        Ok(self.process.wait_for(part)?)
    }

    /// Waits until the demo has been played to its end.
    pub fn wait_for_the_demo_to_end(&mut self) -> Result<()> {
        self.wait_for(self.dialect.demo_over).map(drop)
    }

    /// Types `quit`, and returns the config that the client has saved for its next start.
    pub fn quit(mut self) -> Result<String> {
        (self.dialect.type_in)(&mut self, "quit")?;
        self.process.wait()?;
        Ok(fs::read_to_string(self.own_file("jump/config.cfg"))?)
    }

    /// A file that it has downloaded, whatever the letter case that it was saved in.
    pub fn downloaded(&self, path: &str) -> Option<Vec<u8>> {
        let entry = |folder: PathBuf, name: &str| {
            folder
                .read_dir()
                .ok()?
                .flatten()
                .find(|entry| entry.file_name().eq_ignore_ascii_case(name))
                .map(|entry| entry.path())
        };
        fs::read(path.split('/').try_fold(self.own_file("jump"), entry)?).ok()
    }

    /// Every line printed so far.
    pub fn console(&mut self) -> &[String] {
        self.process.console()
    }

    fn own_file(&self, path: &str) -> PathBuf {
        self.home.jump_dir().join(self.dialect.home).join(path)
    }

    /// Until the map is drawn the eye is at the origin. Keys pressed while it loads may be lost.
    fn wait_for_the_map(&mut self) -> Result<()> {
        let (dialect, deadline) = (self.dialect, Instant::now() + PATIENCE);
        self.process.wait_for(dialect.started)?;
        self.display.adopt_window()?;
        while self.process.is_running() && Instant::now() < deadline {
            (dialect.ask_position)(self)?;
            thread::sleep(10 * POLL);
            // A short demo can be over before the first look.
            if self.console().iter().any(|line| line.contains(dialect.demo_over)) {
                return Ok(());
            }
            if self.console().iter().filter_map(|line| dialect.parse_position(line)).any(|eye| eye != [0; 3]) {
                return self.run("").map(drop);
            }
        }
        bail!("the client never showed the map; the last output was:\n{}", self.process.last_words())
    }
}

impl Dialect {
    fn parse_position(&self, line: &str) -> Option<[i32; 3]> {
        let numbers = (self.position)(line)?.split(' ').filter_map(|number| number.parse().ok());
        numbers.collect::<Vec<_>>().try_into().ok()
    }
}

fn wait_until<T>(
    process: &mut Process,
    awaited: &str,
    mut check: impl FnMut(&mut Process) -> Result<Option<T>>,
) -> Result<T> {
    let deadline = Instant::now() + PATIENCE;
    while process.is_running() && Instant::now() < deadline {
        if let Some(found) = check(process)? {
            return Ok(found);
        }
        thread::sleep(POLL);
    }
    bail!("gave up waiting for {awaited}; the last output was:\n{}", process.last_words())
}
