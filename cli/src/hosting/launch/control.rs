//! Starting, stopping and asking supervisors.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, bail, ensure};
use jump_mapfile::secrets;

use super::job::{self, Job};
use super::mailbox::{self, Request};
use super::remember::remember;
use super::{RestartArgs, SendArgs, StartArgs, Targets, default_port, first_release, parse, prepare};
use crate::hosting::port::{note, query};
use crate::hosting::program::Post;
use crate::hosting::settings::{self, PortSettings};
use crate::hosting::{Folder, Host, Program, backups, say, user};
use crate::table;

const POLL: Duration = Duration::from_millis(50);
const EMPTY_POLL: Duration = Duration::from_secs(1);
/// A supervisor that is being restarted lets go of its lock for a moment.
const HANDOVER: Duration = Duration::from_secs(5);
const RESTART_PATIENCE: Duration = Duration::from_secs(600);
const LINES_OF_A_FAILURE: usize = 30;

/// A host that is ready to start programs, and the options to start them with.
struct Starter {
    host: Host,
    given: PortSettings,
    found_engine: Option<PathBuf>,
}

pub fn start(args: StartArgs) -> anyhow::Result<ExitCode> {
    let (mut starter, programs) = Starter::new(&args, |host| {
        let has_ports =
            !host.settings.ports.is_empty() || host.settings.service.is_some() || host.settings.verifier.is_some();
        host.programs().into_iter().chain((!has_ports).then(|| default_port(host))).collect()
    })?;
    let is_for_all = args.targets.names.is_empty();
    let mut failures = Vec::new();
    for post in programs.into_iter().map(|program| starter.host.post(program)).collect::<Vec<_>>() {
        let title = post.program.title();
        if is_for_all && post.is_running() {
            say(format!("{title} is running already."));
        } else if is_for_all && post.left_down_file().exists() {
            say(format!("{title} was not running before, and stays down until \"start {}\".", post.program));
        } else if let Err(error) = starter.start(&post) {
            failures.push(format!("{error:#}"));
        }
    }
    ensure!(failures.is_empty(), failures.join("\n"));
    Ok(ExitCode::SUCCESS)
}

pub fn stop(targets: &Targets) -> anyhow::Result<ExitCode> {
    let (named, host) = (targets.programs()?, Host::open_despite_mistakes(targets.folder.jump_dir()?)?);
    // What a port was started with can be read only while it runs.
    _ = first_release::adopt(&host);
    user::hand_over(&host, &[])?;
    user::step_down(&host)?;
    let posts =
        if named.is_empty() { host.known_programs() } else { named.clone() }.into_iter().map(|one| host.post(one));
    let (running, down): (Vec<Post>, Vec<Post>) = posts.partition(Post::is_running);
    for post in down {
        say(format!("{} is not running.", post.program.title()));
        if named.is_empty() && !running.is_empty() && post.was_used() && matches!(post.program, Program::Port(_)) {
            _ = fs::write(post.left_down_file(), "");
        }
    }
    // The ports go first, so that none of them finds its service gone.
    let (ports, others): (Vec<&Post>, Vec<&Post>) =
        running.iter().partition(|post| matches!(post.program, Program::Port(_)));
    for group in [ports, others] {
        group.iter().try_for_each(|post| ask_to_stop(post))?;
        for post in group {
            await_stop(post);
            say(format!("Stopped {}.", post.program.name()));
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub fn restart(args: RestartArgs) -> anyhow::Result<ExitCode> {
    let running = |host: &Host| host.known_programs().into_iter().filter(|one| host.post(*one).is_running()).collect();
    let (mut starter, programs) = Starter::new(&args.start, running)?;
    ensure!(!programs.is_empty(), "Nothing is running in {}: \"start\" starts it.", starter.host.jump.display());
    let mut waiting: Vec<Post> = programs.into_iter().map(|program| starter.host.post(program)).collect();
    let mut is_first_round = true;
    while !waiting.is_empty() {
        let mut still_waiting = Vec::new();
        for post in waiting {
            match args.when_empty.then(|| why_not_empty(&post)).flatten() {
                // One that fails ends this, so that the others go on with the version that works.
                None => starter.restart(&post)?,
                Some(reason) => {
                    if is_first_round {
                        say(format!("{} {reason}; waiting.", post.program.title()));
                    }
                    still_waiting.push(post);
                }
            }
        }
        (waiting, is_first_round) = (still_waiting, false);
        thread::sleep(if waiting.is_empty() { Duration::ZERO } else { EMPTY_POLL });
    }
    Ok(ExitCode::SUCCESS)
}

pub fn list(folder: &Folder) -> anyhow::Result<ExitCode> {
    let host = Host::open_despite_mistakes(folder.jump_dir()?)?;
    let row = |post: Post| {
        let mut row = [&post.program.to_string(), "stopped", "-", "-", "-", "-"].map(str::to_owned);
        if post.is_running() {
            let (state, address) = (post.state(), address_of(&post));
            let status = address.filter(|_| matches!(post.program, Program::Port(_))).and_then(query::status);
            let is_ready = status.is_some() || state.as_ref().is_some_and(|state| state.is_ready);
            row[1] = if is_ready { "running" } else { "restarting" }.to_owned();
            let cells = [
                address.map(|at| {
                    if matches!(post.program, Program::Port(_)) { at.ip().to_string() } else { at.to_string() }
                }),
                state.map(|state| state.pid.to_string()).or(post.lock_words().into_iter().next()),
                status.as_ref().map(|status| status.players.to_string()),
                status.and_then(|status| Some(status.map?.to_string())),
            ];
            row[2..].iter_mut().zip(cells).for_each(|(cell, known)| *cell = known.unwrap_or("-".to_owned()));
        }
        row
    };
    let posts: Vec<Post> = host.known_programs().into_iter().map(|program| host.post(program)).collect();
    table::print(
        ["PORT", "STATE", "ADDRESS", "PID", "PLAYERS", "MAP"],
        &posts.into_iter().map(row).collect::<Vec<_>>(),
    )?;
    Ok(ExitCode::SUCCESS)
}

pub fn send(args: &SendArgs) -> anyhow::Result<ExitCode> {
    let (program, host): (Program, _) = (parse(&args.port)?, Host::open_despite_mistakes(args.folder.jump_dir()?)?);
    user::step_down(&host)?;
    let (post, title) = (host.post(program), program.title());
    ensure!(post.is_running(), "{title} is not running: start it with \"start {program}\".");
    ensure!(
        !first_release::was_its(&post),
        "{title} runs under an earlier launcher: \"restart {program}\" replaces that."
    );
    let line = args.command.join(" ").replace(['\n', '\r'], " ");
    io::stdout().write_all(&mailbox::ask(&post, &Request::Type(line))?)?;
    Ok(ExitCode::SUCCESS)
}

impl Starter {
    /// Also returns the programs that were named, or else those that `all` chooses.
    fn new(args: &StartArgs, all: impl Fn(&Host) -> Vec<Program>) -> anyhow::Result<(Self, Vec<Program>)> {
        let (named, host) = (args.targets.programs()?, args.targets.folder.open()?);
        let given = args.options.to_settings(&host)?;
        let host = first_release::adopt(&host)?;
        let programs = if named.is_empty() { all(&host) } else { named.clone() };
        let found_engine = prepare(&host, &programs, &given)?;
        let will_run = |program: &Program| named.contains(program) || !host.post(*program).left_down_file().exists();
        backups::take_if_upgrading(&host, &Vec::from_iter(programs.iter().copied().filter(will_run)))?;
        Ok((Self { host, given, found_engine }, programs))
    }

    fn job(&self, program: Program) -> anyhow::Result<Job> {
        Job::new(&self.host, program, &self.given, self.found_engine.as_deref())
    }

    /// Options that fail are not remembered.
    fn start(&mut self, post: &Post) -> anyhow::Result<()> {
        ensure!(!post.is_running(), post.in_use());
        self.job(post.program)?.check()?;
        if self.given.map.is_some() {
            note::leave(post, None);
        }
        self.launch(post)
    }

    fn launch(&mut self, post: &Post) -> anyhow::Result<()> {
        let before = settings::read(&self.host.jump)?;
        let host = remember(&self.host, post.program, &self.given)?;
        self.spawn(post).inspect_err(|_| _ = settings::write(&host.jump, &before))?;
        self.host = host;
        Ok(())
    }

    fn spawn(&self, post: &Post) -> anyhow::Result<()> {
        let path = post.console_file();
        _ = fs::rename(&path, path.with_added_extension("1"));
        let console = secrets::private_file().append(true).create(true).open(&path);
        let console = console.with_context(|| format!("cannot write {}", path.display()))?;
        let mut command = supervisor_command(
            &self.host,
            post.program,
            self.found_engine.as_deref().or(self.given.engine.as_deref()),
        )?;
        command.arg("--background").stdin(Stdio::null()).stdout(console.try_clone()?).stderr(console);
        // CREATE_NO_WINDOW: a console of its own, which nobody sees.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        let mut supervisor = command.spawn().context("cannot start jumpctl")?;
        loop {
            if let Some(state) = post.state().filter(|state| state.pid == supervisor.id() && state.is_ready) {
                say(state.greeting);
                return Ok(());
            }
            ensure!(supervisor.try_wait()?.is_none(), last_words(post));
            thread::sleep(POLL);
        }
    }

    fn restart(&mut self, post: &Post) -> anyhow::Result<()> {
        let program = post.program;
        if !post.is_running() {
            return self.start(post);
        }
        self.job(program)?.check_settings()?;
        if first_release::was_its(post) {
            ensure!(
                !first_release::is_under_systemd(post),
                "{} runs under an earlier launcher, which only systemd can replace: systemctl restart q2jump@{program}",
                program.title()
            );
            let map = address_of(post).and_then(query::status).and_then(|status| status.map);
            ask_to_stop(post)?;
            await_stop(post);
            note::leave(post, map);
            self.launch(post)?;
        } else {
            self.host = remember(&self.host, program, &self.given)?;
            let before = post.state().map(|state| state.launched_ms);
            mailbox::ask(post, &Request::Restart)?;
            await_return(post, before)?;
        }
        say(format!("Restarted {}.", program.name()));
        Ok(())
    }
}

/// `jumpctl run`, on a host that has been prepared.
pub fn supervisor_command(host: &Host, program: Program, found_engine: Option<&Path>) -> anyhow::Result<Command> {
    let mut command = Command::new(job::runnable(host, program, "jumpctl")?);
    command
        .args(["run", &program.to_string(), "--dir"])
        .arg(&host.jump)
        .current_dir(&host.jump)
        .env_remove("Q2_ENGINE");
    command.args(found_engine.iter().flat_map(|engine| ["--found-engine".as_ref(), engine.as_os_str()]));
    Ok(command)
}

fn address_of(post: &Post) -> Option<SocketAddr> {
    let Program::Port(port) = post.program else { return post.state()?.address };
    post.state()
        .and_then(|state| state.address)
        .or_else(|| Some((post.lock_words().get(1)?.parse::<std::net::IpAddr>().ok()?, port).into()))
}

fn why_not_empty(post: &Post) -> Option<String> {
    let is_down = !post.is_running() || post.state().is_some_and(|state| !state.is_ready);
    if is_down || !matches!(post.program, Program::Port(_)) {
        return None;
    }
    match address_of(post).and_then(query::status).map(|status| status.players) {
        Some(0) => None,
        Some(1) => Some("has a player".to_owned()),
        Some(count) => Some(format!("has {count} players")),
        None => Some("does not tell how many play".to_owned()),
    }
}

fn ask_to_stop(post: &Post) -> anyhow::Result<()> {
    let refusal = || format!("Cannot stop {}; run this as the user who started it", post.program.name());
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process};
        let pid = post.lock_words().first().and_then(|pid| Pid::from_raw(pid.parse::<u32>().ok()?.try_into().ok()?));
        if let Some(pid) = pid {
            return kill_process(pid, Signal::TERM).with_context(refusal);
        }
    }
    fs::write(post.stop_file(), "").with_context(refusal)
}

fn await_stop(post: &Post) {
    while post.is_running() {
        thread::sleep(POLL);
    }
}

fn await_return(post: &Post, launched_before: Option<i64>) -> anyhow::Result<()> {
    let (asked, mut last_seen) = (Instant::now(), Instant::now());
    while !post.state().is_some_and(|state| state.is_ready && Some(state.launched_ms) != launched_before) {
        if post.is_running() {
            last_seen = Instant::now();
        }
        if last_seen.elapsed() > HANDOVER || asked.elapsed() > RESTART_PATIENCE {
            bail!("{}\n{} has not come back.", last_words(post), post.program.title());
        }
        thread::sleep(POLL);
    }
    Ok(())
}

fn last_words(post: &Post) -> String {
    let console = String::from_utf8_lossy(&fs::read(post.console_file()).unwrap_or_default()).into_owned();
    let lines: Vec<&str> = console.lines().collect();
    lines[lines.len().saturating_sub(LINES_OF_A_FAILURE)..].join("\n")
}
