//! Keeping one program running.

use std::io::{self, BufRead};
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{bail, ensure};
use jump_runs::Timestamp;

use super::child::{Child, TICK};
use super::job::Job;
use super::mailbox::{self, Request};
use crate::hosting::port::configs::Configs;
use crate::hosting::port::note::{self, Note};
use crate::hosting::port::{query, view};
use crate::hosting::program::{Post, State};
use crate::hosting::settings::PortSettings;
use crate::hosting::{Host, Program, VERSION, backups, say};

const START_PATIENCE: Duration = Duration::from_secs(60);
const PROBE_INTERVAL: Duration = Duration::from_secs(10);
const MISSED_PROBES: u32 = 6;
const FIRST_PAUSE: Duration = Duration::from_secs(1);
/// Running for this long also counts as having recovered.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const CONSOLE_LIMIT: u64 = 10 << 20;

pub struct Supervisor {
    pub host: Host,
    pub program: Program,
    /// The options of the command line.
    pub given: PortSettings,
    pub found_engine: Option<PathBuf>,
    #[cfg_attr(not(unix), expect(dead_code))]
    pub is_in_background: bool,
}

/// Why a process is over.
enum Ending {
    Stop,
    Restart,
    Ended,
    /// It lives, and is of no use.
    Failed(String),
}

/// What reaches a supervisor from outside.
struct Senses {
    post: Post,
    is_told_to_stop: Arc<AtomicBool>,
    typed: Receiver<Vec<u8>>,
}

impl Supervisor {
    /// Returns when the program has quit or was stopped, and fails if it cannot start in the first place.
    pub fn run(mut self) -> anyhow::Result<()> {
        #[cfg(unix)]
        if self.is_in_background {
            _ = rustix::process::setsid();
        }
        let post = self.host.post(self.program);
        ensure!(!post.is_running(), post.in_use());
        let mut job = self.job()?;
        job.check()?;
        let _lock = post.take(job.address())?;
        if self.host.programs().contains(&self.program) {
            post.mark_known();
        }
        let senses = Senses::open(post.clone())?;
        let mut state = State { pid: std::process::id(), version: VERSION.to_owned(), ..State::default() };
        let (mut has_run, mut pause) = (false, FIRST_PAUSE);
        // A note that was left means that the last supervisor did not stop in good order, or was restarted.
        let mut map = Note::read(&post).map();
        loop {
            state = State { launched_ms: Timestamp::now().ms(), is_ready: false, address: job.address(), ..state };
            post.publish(&state);
            let started = Instant::now();
            let (ending, status) = match job.spawn(map.clone()) {
                Ok(mut child) => (self.attend(&job, &mut child, &senses, &mut state, has_run), Some(child.end()?)),
                Err(error) => (Ending::Failed(format!("could not start ({error:#})")), None),
            };
            has_run |= std::mem::take(&mut state.is_ready);
            post.publish(&state);
            let note = if matches!(job, Job::Port(..)) { Note::read(&post) } else { Note::Playing(None, None) };
            let subject = self.subject();
            let fate = match (ending, status.filter(|status| !status.success())) {
                (Ending::Stop, _) => break,
                (Ending::Restart, _) => None,
                (Ending::Ended, _) if matches!(note, Note::Recycled(_)) => {
                    say(format!("{subject} is recycled."));
                    None
                }
                (Ending::Failed(fate), _) => Some(fate),
                (Ending::Ended, Some(status)) => Some(format!("ended with status {}", number_of(status))),
                (Ending::Ended, None) if note == Note::Starting => Some("did not run the game".to_owned()),
                (Ending::Ended, None) => break,
            };
            let is_recycled = matches!(note, Note::Recycled(_));
            let last_map = std::mem::replace(&mut map, note.map());
            if let Some(fate) = &fate {
                if !has_run {
                    note::leave(&post, None);
                    bail!("{subject} {fate} at its start: its console says why.");
                }
                if started.elapsed() >= LONGEST_PAUSE {
                    pause = FIRST_PAUSE;
                } else if map == last_map {
                    // It may be the map that it came back to that brings it down.
                    map = None;
                }
                say(format!("{subject} {fate}; restarting it in {} s.", pause.as_secs()));
                if senses.stops_within(pause) {
                    break;
                }
                pause = (pause * 2).min(LONGEST_PAUSE);
            } else if !is_recycled {
                self.become_the_installed_version()?;
            }
            job = self.job_by_present_settings().unwrap_or_else(|error| {
                say(format!("The settings stay as they were: {error:#}"));
                job
            });
        }
        note::leave(&post, None);
        Ok(())
    }

    fn job(&self) -> anyhow::Result<Job> {
        Job::new(&self.host, self.program, &self.given, self.found_engine.as_deref())
    }

    fn job_by_present_settings(&mut self) -> anyhow::Result<Job> {
        self.host = Host::open(self.host.jump.clone())?;
        self.job()
    }

    /// Waits for a process to serve, and then looks after it until it is over.
    fn attend(&self, job: &Job, child: &mut Child, senses: &Senses, state: &mut State, has_run: bool) -> Ending {
        let (started, mut last_probe, mut missed) = (Instant::now(), Instant::now(), 0);
        for tick in 1u64.. {
            child.listen(TICK);
            if senses.must_stop() {
                return Ending::Stop;
            } else if child.has_ended() {
                break;
            }
            if !state.is_ready {
                match job.is_ready() {
                    Err(fate) => return Ending::Failed(fate),
                    // The service may be migrating a large database.
                    Ok(false) if matches!(job, Job::Port(..)) && started.elapsed() > START_PATIENCE => {
                        return Ending::Failed("does not answer".to_owned());
                    }
                    Ok(false) => {}
                    // A verifier shows only by lasting that it can work.
                    Ok(true) if matches!(job, Job::Verifier(_)) && tick < 10 => {}
                    Ok(true) => self.announce(job, state, has_run),
                }
                continue;
            }
            senses.typed.try_iter().for_each(|line| child.type_line(&line));
            match mailbox::next(&senses.post) {
                Some((Request::Restart, reply)) => {
                    mailbox::answer(&reply, &Ok(Vec::new()));
                    return Ending::Restart;
                }
                Some((Request::Type(line), reply)) => mailbox::answer(&reply, &type_line(job, child, &line)),
                None => {}
            }
            if let (Job::Port(port, _), 0) = (job, tick % 10) {
                _ = view::link_new_files(port);
            }
            if last_probe.elapsed() >= PROBE_INTERVAL {
                last_probe = Instant::now();
                missed = if job.answers() { 0 } else { missed + 1 };
                if missed >= MISSED_PROBES {
                    return Ending::Failed("does not answer".to_owned());
                }
                rotate_console(&senses.post);
            }
        }
        Ending::Ended
    }

    fn announce(&self, job: &Job, state: &mut State, has_run: bool) {
        if let Job::Port(port, _) = job {
            state.engine_version = query::status(port.address).and_then(|status| status.engine_version);
            state.has_private_entities = note::has_private_entities(&port.post);
        }
        (state.is_ready, state.greeting) = (true, job.greeting());
        if !has_run {
            say(&state.greeting);
            backups::take_nightly(self.host.jump.clone());
        }
        self.host.post(self.program).publish(state);
    }

    fn subject(&self) -> String {
        match self.program {
            Program::Port(port) => format!("The server on port {port}"),
            other => other.title(),
        }
    }

    /// Runs `bin/jumpctl` in place of this program and in the same process, so that systemd sees no end.
    #[cfg(unix)]
    fn become_the_installed_version(&self) -> anyhow::Result<()> {
        let mut command = super::control::supervisor_command(&self.host, self.program, self.found_engine.as_deref())?;
        let PortSettings { engine, bind, map, arguments } = &self.given;
        command.arg("--resumed").args(self.is_in_background.then_some("--background"));
        command
            .args(bind.iter().map(|bind| format!("--bind={}", bind.0)))
            .args(map.iter().map(|map| format!("--map={map}")));
        command
            .args(engine.iter().flat_map(|engine| ["--engine".as_ref(), engine.as_os_str()]))
            .arg("--")
            .args(arguments);
        Err(std::os::unix::process::CommandExt::exec(&mut command).into())
    }

    /// Windows cannot, so there the game and the service are new, and the supervisor is after its next stop.
    #[cfg(not(unix))]
    fn become_the_installed_version(&self) -> anyhow::Result<()> {
        Ok(())
    }
}

impl Senses {
    fn open(post: Post) -> io::Result<Self> {
        use signal_hook::consts;
        let is_told_to_stop = Arc::new(AtomicBool::new(false));
        #[cfg(unix)]
        signal_hook::flag::register(consts::SIGHUP, is_told_to_stop.clone())?;
        for signal in [consts::SIGINT, consts::SIGTERM] {
            signal_hook::flag::register(signal, is_told_to_stop.clone())?;
        }
        let (lines, typed) = mpsc::channel();
        // On Windows the engine reads the console itself.
        if cfg!(unix) {
            thread::spawn(move || {
                io::stdin().lock().split(b'\n').map_while(Result::ok).try_for_each(|line| lines.send(line))
            });
        }
        mailbox::discard_requests(&post);
        Ok(Self { post, is_told_to_stop, typed })
    }

    fn must_stop(&self) -> bool {
        self.is_told_to_stop.load(Ordering::Relaxed) || self.post.stop_file().exists()
    }

    /// Pauses. A request to restart cuts that short.
    fn stops_within(&self, pause: Duration) -> bool {
        let deadline = Instant::now() + pause;
        while Instant::now() < deadline && !self.must_stop() {
            match mailbox::next(&self.post) {
                Some((Request::Restart, reply)) => {
                    mailbox::answer(&reply, &Ok(Vec::new()));
                    break;
                }
                Some((_, reply)) => {
                    mailbox::answer(&reply, &Err("The server is down, and about to be restarted.".into()))
                }
                None => thread::sleep(TICK),
            }
        }
        self.must_stop()
    }
}

fn type_line(job: &Job, child: &mut Child, line: &str) -> mailbox::Answer {
    let Job::Port(port, _) = job else { return Err("Only a port has a console.".to_owned()) };
    let configs = Configs::for_line(&port.host.jump, port.address.port(), line);
    view::write_configs(port, &configs).map_err(|error| format!("{error:#}"))?;
    let remarks = configs.remarks(port.address).into_iter().flat_map(|remark| (remark + "\n").into_bytes());
    Ok(remarks.chain(child.ask(&configs.commands)?).collect())
}

/// The file is open for appending in this process, so it is emptied where it is.
fn rotate_console(post: &Post) {
    let console = post.console_file();
    if console.metadata().is_ok_and(|file| file.len() > CONSOLE_LIMIT) {
        _ = fs::copy(&console, console.with_added_extension("1")).and_then(|_| fs::write(&console, ""));
    }
}

/// As a shell gives it.
fn number_of(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
