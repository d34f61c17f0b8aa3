//! Yamagi's real client on a virtual screen, without retail data: for screenshots, demos and prediction.

mod display;
mod placeholders;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use jump_course::assets;
use jump_host::{Engine, Process, Sandbox, confined};

use self::display::Display;
use crate::built_library;

const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(20);
/// The client's own files, relative to a sandbox's jump folder.
const HOME: &str = "../.yq2";
const GAME: &str = "game.so";
const RENDERER: &str = "ref_gl1.so";

const SETTINGS: &str = "set allow_download 0; set cl_http_downloads 0; set busywait 0; set r_vsync 0; set in_grab 0
set vid_maxfps 30; set cl_maxfps 30; set cl_run 1; set crosshair 1; set rate 25000; set gl1_overbrightbits 0
set r_hudscale 1; set r_consolescale 1; set crosshair_scale 1; set r_2D_unfiltered 1; set vid_gamma 1
bind F6 \"exec step.cfg\"; bind F7 viewpos; bind F8 \"screenshot png\"
";

/// How to start a client.
#[derive(Clone, Debug)]
pub struct ClientSetup {
    program: PathBuf,
    size: (u16, u16),
    settings: String,
}

/// A running client. Dropping it ends the client and its screen.
pub struct RealClient {
    process: Process,
    display: Display,
    home: Sandbox,
    steps: u32,
}

impl ClientSetup {
    /// A 640x480 client: the one `Q2_CLIENT` names, else Debian's. Fails where no client can run.
    pub fn find() -> Result<Self> {
        let remedy = "install Debian's xvfb, xdotool, libgl1, libgl1-mesa-dri and libsdl2-2.0-0";
        for tool in ["Xvfb", "xdotool"] {
            Command::new(tool).arg("-help").output().with_context(|| format!("cannot run {tool}: {remedy}"))?;
        }
        let program = Engine::client()?;
        let libraries = Command::new("ldd").arg(&program).output().context("cannot run ldd")?.stdout;
        let is_complete = !String::from_utf8_lossy(&libraries).contains("not found");
        ensure!(is_complete, "{} lacks a library: {remedy}", program.display());
        Ok(Self { program, size: (640, 480), settings: SETTINGS.to_owned() })
    }

    /// Like [`Self::find`], for a test that has to pass where no client can run. It then says so.
    pub fn find_or_skip() -> Option<Self> {
        let found = Self::find().inspect_err(|error| eprintln!("{error:#}"));
        found.inspect_err(|_| jump_skip::skip("Q2_CLIENT")).ok()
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
        self.start(server, ["+connect", &server.address().to_string()])
    }

    /// Plays a `.dm2` file on a map from a sandbox. At its end the console says `Server was killed`.
    pub fn play_demo(&self, files: &Sandbox, demo: &[u8]) -> Result<RealClient> {
        files.write("demos/watched.dm2", demo)?;
        // The client plays it through a server of its own, which wants some game under Yamagi's name for it.
        if !files.jump_dir().join(GAME).exists() {
            files.install_library(&built_library("q2jump"), GAME)?;
        }
        self.start(files, ["+demomap", "watched.dm2"])
    }

    fn start(&self, files: &Sandbox, first_command: [&str; 2]) -> Result<RealClient> {
        let home = Sandbox::new(&Engine::at(self.program.clone()))?;
        home.install_library(&self.program.with_file_name(RENDERER), &format!("../{RENDERER}"))?;
        let base = home.jump_dir().join(HOME).join("baseq2");
        assets::install(&[placeholders::all(), assets::art()].concat(), &base)?;
        home.write(format!("{HOME}/jump/autoexec.cfg"), &self.settings)?;

        let display = Display::open(self.size)?;
        let mut command = confined(home.engine().program());
        command.current_dir(home.root()).env("HOME", home.root()).env_remove("XDG_DATA_HOME");
        command.env("DISPLAY", display.name()).env("LIBGL_ALWAYS_SOFTWARE", "1");
        command.arg("-datadir").arg(files.root());
        // The client listens too, and crashes if it has to change its game folder while connecting.
        let cvars = [
            ("ip", "127.0.0.1"),
            ("port", &home.address().port().to_string()),
            ("public", "0"),
            ("game", "jump"),
            ("vid_renderer", "gl1"),
            ("r_mode", "-1"),
            ("r_customwidth", &self.size.0.to_string()),
            ("r_customheight", &self.size.1.to_string()),
            ("s_initsound", "0"),
        ];
        command.args(cvars.into_iter().flat_map(|(name, value)| ["+set", name, value])).args(first_command);
        let mut client = RealClient { process: Process::spawn(command)?, display, home, steps: 0 };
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
        self.type_in(&format!("{commands}\necho {marker}\nclear"))?;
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
        // A key of its own, because running a file would print over the picture.
        let start = self.console().len();
        self.display.press("F8")?;
        wait_until(&mut self.process, "the screenshot", |process| {
            Ok(process.console()[start..].iter().any(|line| line.contains("Wrote")).then_some(()))
        })?;
        self.run("")?;
        let taken = self.home.jump_dir().join(HOME).join("jump/scrnshot/q2_0000.png");
        fs::copy(&taken, file).with_context(|| format!("cannot save the screenshot as {}", file.display()))?;
        Ok(fs::remove_file(taken)?)
    }

    /// Runs `action`, and returns each prediction miss that the client reported meanwhile.
    pub fn prediction_misses(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<String>> {
        self.run("cl_showmiss 1")?;
        let start = self.console().len();
        action(self)?;
        self.run("cl_showmiss 0")?;
        Ok(self.console()[start..].iter().filter(|line| line.contains("prediction miss")).cloned().collect())
    }

    /// Where the client's eye is, in whole units.
    pub fn position(&mut self) -> Result<[i32; 3]> {
        let lines = self.run("viewpos")?;
        lines.iter().find_map(|line| parse_position(line)).context("viewpos printed no position")
    }

    /// Waits until some line of the console, old or new, contains `part`, and returns it.
    pub fn wait_for(&mut self, part: &str) -> Result<String> {
        Ok(self.process.wait_for(part)?)
    }

    /// Every line printed so far.
    pub fn console(&mut self) -> &[String] {
        self.process.console()
    }

    /// The client reads no standard input, so commands go through a file that a key executes.
    fn type_in(&self, commands: &str) -> Result<()> {
        fs::write(self.home.jump_dir().join(HOME).join("jump/step.cfg"), format!("{commands}\n"))?;
        self.display.press("F6")
    }

    /// Until the map is drawn the eye is at the origin. Keys pressed while it loads may be lost.
    fn wait_for_the_map(&mut self) -> Result<()> {
        self.process.wait_for("Yamagi Quake II Initialized")?;
        let is_showing = wait_until(&mut self.process, "the client to show the map", |process| {
            self.display.press("F7")?;
            thread::sleep(10 * POLL);
            let console = process.console();
            // A short demo can be over before the first look.
            let is_over = console.iter().any(|line| line.contains("Server was killed"));
            let has_eye = console.iter().filter_map(|line| parse_position(line)).any(|eye| eye != [0; 3]);
            Ok((is_over || has_eye).then_some(!is_over))
        })?;
        if is_showing {
            self.run("")?;
        }
        Ok(())
    }
}

fn parse_position(line: &str) -> Option<[i32; 3]> {
    let (numbers, _) = line.strip_prefix("position: ")?.split_once(',')?;
    numbers.split(' ').filter_map(|number| number.parse().ok()).collect::<Vec<_>>().try_into().ok()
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
