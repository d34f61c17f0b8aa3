//! A supervisor's process, and its console.
//!
//! On Linux the console is a pair of pipes. The engines for Windows insist on a real one, so there they share the
//! supervisor's, and commands go by the remote console.

use std::io::{self, BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{self, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::mailbox::Answer;
use crate::hosting::port::query;

pub const TICK: Duration = Duration::from_millis(100);
const STOP_PATIENCE: Duration = Duration::from_secs(30);
const ANSWER_PATIENCE: Duration = Duration::from_secs(10);
/// A database query's answer comes a frame or two after its command has run.
const AFTERWORD: Duration = Duration::from_millis(700);
/// The engines read 255 bytes of their console at a time, and the mark follows the line.
const LONGEST_LINE: usize = 230;
const MARK: &str = "q2jump-done";

pub struct Child {
    process: process::Child,
    input: Option<ChildStdin>,
    output: Receiver<Vec<u8>>,
    remote: Option<RemoteConsole>,
    marks_due: u32,
}

pub struct RemoteConsole {
    pub address: SocketAddr,
    pub password: String,
}

/// A command that ends with this process, and prints each line as it comes.
pub fn tied_command(program: &Path) -> Command {
    if !cfg!(target_os = "linux") {
        return Command::new(program);
    }
    let mut command = Command::new("setpriv");
    command.args(["--pdeathsig", "TERM", "stdbuf", "-oL"]).arg(program);
    command
}

impl Child {
    pub fn spawn(command: &mut Command, remote: Option<RemoteConsole>) -> io::Result<Self> {
        // Ctrl-C is for the supervisor, which then ends the process in good order.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let (lines, output) = mpsc::channel();
        if remote.is_some() {
            let console = |name| std::fs::File::options().read(true).write(true).open(name);
            command.stdin(console("CONIN$")?).stdout(console("CONOUT$")?).stderr(console("CONOUT$")?);
        } else {
            let (reader, writer) = io::pipe()?;
            command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
            // This thread never waits for anything else, so that no print can hold a frame up.
            let mut read = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            thread::spawn(move || read.try_for_each(|line| lines.send(line)));
        }
        let spawned = command.spawn();
        // The pipe ends only when no copy of its writing end is left.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut process = spawned?;
        Ok(Self { input: process.stdin.take(), process, output, remote, marks_due: 0 })
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.process.try_wait(), Ok(None))
    }

    /// Passes on what it prints for a while, and returns that too.
    pub fn listen(&mut self, time: Duration) -> Vec<u8> {
        let (deadline, mut heard) = (Instant::now() + time, Vec::new());
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(left) {
                Ok(line) if line.trim_ascii() == MARK.as_bytes() => self.marks_due = self.marks_due.saturating_sub(1),
                Ok(mut line) => {
                    line.push(b'\n');
                    _ = io::stdout().write_all(&line);
                    heard.extend(line);
                }
                Err(RecvTimeoutError::Timeout) => return heard,
                Err(RecvTimeoutError::Disconnected) => {
                    thread::sleep(left);
                    return heard;
                }
            }
        }
    }

    pub fn type_line(&mut self, line: &[u8]) {
        if let Some(input) = &mut self.input {
            _ = input.write_all(&[line, b"\n"].concat());
        }
    }

    /// Types a line, and returns what is printed until it has run.
    pub fn ask(&mut self, line: &str) -> Answer {
        const SILENT: &str = "The server has not run the command yet: its console may say why.";
        if line.len() > LONGEST_LINE {
            return Err(format!(
                "A command has at most {LONGEST_LINE} bytes: put a longer one in a file, and exec that."
            ));
        }
        let first_words = line.split(';').filter_map(|command| command.split_whitespace().next());
        // After these Yamagi holds back what is queued until a player joins, and nothing runs after an end.
        let is_last = { first_words }.any(|word| ["map", "gamemap", "quit", "recycle"].contains(&word));
        if let Some(RemoteConsole { address, password }) = &self.remote {
            let answer = query::ask(*address, &format!("rcon \"{password}\" {line}")).or(is_last.then(String::new));
            return answer
                .map(|text| jump_runs::text::to_bytes_lossy(text.trim_start_matches("print\n")))
                .ok_or(SILENT.into());
        }
        self.listen(Duration::ZERO);
        let earlier_marks = self.marks_due;
        self.marks_due += u32::from(!is_last);
        self.type_line(if is_last { line.to_owned() } else { format!("{line}\necho {MARK}") }.as_bytes());
        let (deadline, mut heard) = (Instant::now() + ANSWER_PATIENCE, Vec::new());
        while self.marks_due > earlier_marks && !self.has_ended() {
            if Instant::now() > deadline {
                return Err(SILENT.into());
            }
            heard.extend(self.listen(TICK / 4));
        }
        heard.extend(self.listen(AFTERWORD));
        Ok(heard)
    }

    /// Lets it save and quit, and returns how it ended.
    pub fn end(mut self) -> io::Result<ExitStatus> {
        if !self.has_ended() {
            self.ask_to_end();
        }
        let deadline = Instant::now() + STOP_PATIENCE;
        while !self.has_ended() && Instant::now() < deadline {
            self.listen(TICK / 4);
        }
        _ = self.process.kill();
        // Its last words say why it ended.
        while let Ok(line) = self.output.recv_timeout(TICK * 10) {
            _ = io::stdout().write_all(&[&line[..], b"\n"].concat());
        }
        self.process.wait()
    }

    #[cfg(unix)]
    fn ask_to_end(&mut self) {
        _ = rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.process),
            rustix::process::Signal::TERM,
        );
    }

    /// Windows has no gentle signal. What the service has acknowledged is on disk already.
    #[cfg(not(unix))]
    fn ask_to_end(&mut self) {
        if self.remote.is_some() { _ = self.ask("quit") } else { _ = self.process.kill() }
    }
}
