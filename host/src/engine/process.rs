use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Error, Result, text};

/// Generous, since only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const LINES_IN_ERRORS: usize = 40;

/// A running server and its console. Dropping it kills the server.
#[derive(Debug)]
pub struct Process {
    child: Child,
    output: Receiver<String>,
    console: Vec<String>,
    commands_sent: u32,
}

impl Process {
    /// Starts a program with its standard input and output as the console.
    pub fn spawn(mut command: Command) -> Result<Self> {
        let failed = Error::during(format!("start {}", command.get_program().display()));
        let (child_sender, child) = mpsc::channel();
        let (line_sender, output) = mpsc::channel();
        // The kernel kills the server when the thread that started it ends, so that is the one which reads to the end.
        thread::spawn(move || {
            let started = io::pipe().and_then(|(reader, writer)| {
                Ok((command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).spawn()?, reader))
            });
            drop(command);
            match started {
                Ok((child, reader)) => {
                    let _ = child_sender.send(Ok(child));
                    forward_lines(reader, &line_sender);
                }
                Err(error) => drop(child_sender.send(Err(error))),
            }
        });
        let child = child.recv().unwrap_or_else(|error| Err(io::Error::other(error))).map_err(failed)?;
        Ok(Self { child, output, console: Vec::new(), commands_sent: 0 })
    }

    /// The server's process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Types a command and returns what the console printed until the server had run it.
    pub fn command(&mut self, line: &str) -> Result<Vec<String>> {
        self.commands_sent += 1;
        let marker = format!("done-{}-", self.commands_sent);
        let start = self.console().len();
        // A server that has ended shows below, with its last words.
        let _ = self.send(&format!("{line}\necho {marker}"));
        let end = self.wait_from(start, &marker)?;
        self.console.remove(end);
        Ok(self.console[start..end].to_vec())
    }

    /// Types a command without waiting. Use it for `map` and `gamemap`, after which Yamagi holds queued commands back.
    pub fn send(&mut self, line: &str) -> Result<()> {
        let bytes = text::to_bytes(&format!("{line}\n"));
        let written = self.child.stdin.as_mut().map_or(Ok(()), |input| input.write_all(&bytes));
        written.map_err(Error::during("write to the server's console"))
    }

    /// Waits until some line of the console, old or new, contains `part`, and returns it.
    pub fn wait_for(&mut self, part: &str) -> Result<String> {
        self.wait_from(0, part).map(|index| self.console[index].clone())
    }

    /// Every line printed so far.
    pub fn console(&mut self) -> &[String] {
        self.console.extend(self.output.try_iter());
        &self.console
    }

    /// The end of the console, for an error message.
    pub fn last_words(&mut self) -> String {
        if !self.is_running() {
            self.console.extend(self.output.iter());
        }
        let lines = self.console();
        lines[lines.len().saturating_sub(LINES_IN_ERRORS)..].join("\n")
    }

    /// Whether the server has yet to end.
    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Types `quit` and waits for the end.
    pub fn quit(&mut self) -> Result<ExitStatus> {
        self.send("quit")?;
        self.wait()
    }

    /// Waits for the server to end by itself.
    pub fn wait(&mut self) -> Result<ExitStatus> {
        match self.read_until(self.console.len(), |_| false, "it to end") {
            Err(Error::Ended { .. }) | Ok(_) => self.child.wait().map_err(Error::during("wait for the server")),
            Err(error) => Err(error),
        }
    }

    /// Ends the server as `kill -9` does.
    pub fn kill(&mut self) {
        // Either fails only if it has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    fn wait_from(&mut self, start: usize, part: &str) -> Result<usize> {
        self.read_until(start, |line| line.contains(part), &format!("{part:?} on the console"))
    }

    fn read_until(&mut self, start: usize, wanted: impl Fn(&str) -> bool, awaited: &str) -> Result<usize> {
        let deadline = Instant::now() + PATIENCE;
        let mut index = start;
        loop {
            if index == self.console.len() {
                match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                    Ok(line) => self.console.push(line),
                    Err(RecvTimeoutError::Timeout) => {
                        return Err(Error::TimedOut { awaited: awaited.to_owned(), output: self.last_words() });
                    }
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(Error::Ended { awaited: awaited.to_owned(), console: self.last_words() });
                    }
                }
            }
            if wanted(&self.console[index]) {
                return Ok(index);
            }
            index += 1;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn forward_lines(reader: PipeReader, lines: &Sender<String>) {
    for line in BufReader::new(reader).split(b'\n').map_while(io::Result::ok) {
        if lines.send(text::from_bytes(&line)).is_err() {
            break;
        }
    }
}
