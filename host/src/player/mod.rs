//! A client without a window that plays in real time over UDP.

mod link;
mod session;

use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use link::Link;
use link::Path;
use session::{Session, Stage};

use crate::wire::{Frame, MAX_PACKET};
use crate::{Error, Inbox, Input, Result};

/// Generous, since only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// A repeated `connect` would throw away the connection that the first one made.
const HANDSHAKE_RETRY: Duration = Duration::from_secs(3);

/// A connected player. A thread of its own keeps sending commands, as a real client does; dropping it leaves.
#[derive(Debug)]
pub struct Player {
    shared: Arc<Shared>,
    link: Link,
    thread: Option<JoinHandle<()>>,
}

#[derive(Debug)]
struct Shared {
    session: Mutex<Session>,
    changed: Condvar,
}

impl Player {
    /// Joins on a perfect link at 125 commands a second, and waits for the first frame.
    pub fn connect(server: SocketAddr, name: &str) -> Result<Self> {
        Self::connect_with(server, &Self::userinfo(name), Link::default())
    }

    /// Joins with any userinfo and link, and waits for the first frame.
    pub fn connect_with(server: SocketAddr, userinfo: &str, link: Link) -> Result<Self> {
        let socket = UdpSocket::bind((server.ip(), 0)).and_then(|socket| {
            socket.connect(server)?;
            socket.set_nonblocking(true)?;
            Ok((socket.local_addr()?.port(), socket))
        });
        let (qport, socket) = socket.map_err(Error::during(format!("open a socket to {server}")))?;
        let session = Mutex::new(Session::new(userinfo.to_owned(), link.protocol, qport));
        let shared = Arc::new(Shared { session, changed: Condvar::new() });
        let thread = thread::spawn({
            let shared = Arc::clone(&shared);
            move || converse(&shared, &socket, Path::new(link))
        });
        let player = Self { shared, link, thread: Some(thread) };
        player.wait_for_map(1)?;
        Ok(player)
    }

    /// The userinfo of an ordinary client with this name.
    pub fn userinfo(name: &str) -> String {
        format!("\\name\\{name}\\skin\\male/grunt\\rate\\15000\\msg\\0\\hand\\2\\fov\\90")
    }

    /// Sends a console command without waiting.
    pub fn send(&self, line: &str) {
        self.send_together(&[line]);
    }

    /// Sends console commands in one packet. Yamagi runs the first seven.
    pub fn send_together(&self, lines: &[&str]) {
        self.shared.lock().queue_commands(lines);
    }

    /// Sends a console command and waits until the server has run it and sent a frame since.
    pub fn command(&self, line: &str) -> Result<()> {
        self.send(line);
        self.flush()
    }

    /// Sends a console command, waits for a line that contains `part`, and returns all lines printed meanwhile.
    pub fn ask(&self, line: &str, part: &str) -> Result<Vec<String>> {
        let start = self.shared.lock().inbox.prints.len();
        self.send(line);
        self.wait_until(&format!("{part:?} in answer to {line:?}"), |inbox, _| {
            Some(inbox.lines_since(start)).filter(|lines| lines.iter().any(|line| line.contains(part)))
        })
    }

    /// Holds these keys whenever nothing is scripted, from now on.
    pub fn press(&self, input: Input) {
        self.shared.lock().held = input;
    }

    /// Appends to the script: hold these keys for so many milliseconds of commands. It does not wait.
    pub fn hold(&self, input: Input, ms: u32) {
        let commands = ms.div_ceil(self.link.msec.max(1).into());
        self.shared.lock().script.extend((0..commands).map(|_| input));
    }

    /// Waits until the script and all console commands have reached the server, and for the frame after.
    pub fn flush(&self) -> Result<()> {
        self.wait("the server to take every command", |session| session.is_drained().then_some(()))?;
        self.wait_frames(1)
    }

    /// Waits for so many more frames.
    pub fn wait_frames(&self, count: usize) -> Result<()> {
        let target = self.shared.lock().frames_received + count;
        self.wait("a frame", |session| (session.frames_received >= target).then_some(()))
    }

    /// Waits until the player is in the game on its `count`th map.
    pub fn wait_for_map(&self, count: usize) -> Result<()> {
        self.wait("the map to load", |session| (session.maps_entered >= count).then_some(()))
    }

    /// Waits until some printed line, old or new, contains `part`, and returns the latest such.
    pub fn wait_for_line(&self, part: &str) -> Result<String> {
        self.wait_until(&format!("a line with {part:?}"), |inbox, _| inbox.line_with(part))
    }

    /// Waits until `check` finds something in what has been received. `awaited` names it in the error.
    pub fn wait_until<T>(&self, awaited: &str, mut check: impl FnMut(&Inbox, &Frame) -> Option<T>) -> Result<T> {
        self.wait(awaited, |session| check(&session.inbox, &session.frame))
    }

    /// Fetches a file as a client that lacks it would; `None` if the server refuses.
    pub fn download(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.shared.lock().download = (None, false);
        self.send(&format!("download {path}"));
        self.wait(path, |session| session.download.1.then(|| session.download.0.clone()))
    }

    /// A copy of everything received so far.
    pub fn inbox(&self) -> Inbox {
        self.shared.lock().inbox.clone()
    }

    /// The latest frame: the player's state and stats, and the entities in view.
    pub fn frame(&self) -> Frame {
        self.shared.lock().frame.clone()
    }

    /// Whether the server has yet to drop the player.
    pub fn is_connected(&self) -> bool {
        !self.shared.lock().is_over()
    }

    fn wait<T>(&self, awaited: &str, mut check: impl FnMut(&Session) -> Option<T>) -> Result<T> {
        let deadline = Instant::now() + PATIENCE;
        let mut session = self.shared.lock();
        loop {
            if let Some(found) = check(&session) {
                return Ok(found);
            }
            let (awaited, output) = (|| awaited.to_owned(), || session.inbox.lines().join("\n"));
            match &session.stage {
                Stage::Refused(reason) => return Err(Error::Refused(reason.clone())),
                Stage::Ended(reason) => {
                    return Err(Error::Disconnected { awaited: awaited(), reason: format!("{reason}\n{}", output()) });
                }
                _ if Instant::now() > deadline => return Err(Error::TimedOut { awaited: awaited(), output: output() }),
                _ => {}
            }
            let waited = self.shared.changed.wait_timeout(session, Duration::from_secs(1));
            session = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.shared.lock().stage = Stage::Ended("the player left".to_owned());
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Sends and receives until the session is over. Failed sends are lost packets, which the protocol allows for.
fn converse(shared: &Shared, socket: &UdpSocket, mut path: Path) {
    let mut buffer = [0; 4 * MAX_PACKET];
    let mut next_command = Instant::now();
    let mut last_handshake: Option<(Stage, Instant)> = None;
    loop {
        let mut session = shared.lock();
        while !session.is_over()
            && let Ok(length) = socket.recv(&mut buffer)
        {
            session.receive(&buffer[..length]);
            shared.changed.notify_all();
        }
        if session.is_over() {
            let _ = socket.send(&session.farewell());
            return;
        }

        let now = Instant::now();
        if session.is_shaking_hands() {
            let is_fresh = |(stage, sent): &(Stage, Instant)| *stage == session.stage && now - *sent < HANDSHAKE_RETRY;
            if !last_handshake.as_ref().is_some_and(is_fresh) {
                let _ = socket.send(&session.next_packet(0));
                last_handshake = Some((session.stage.clone(), now));
            }
            next_command = now + path.link.interval();
        } else {
            last_handshake = None;
        }
        // A late wake-up is made up for at once, so the commands keep to the clock.
        while next_command <= now {
            path.push(next_command, session.next_packet(path.link.msec), session.stage == Stage::Playing);
            next_command += path.link.interval();
        }
        drop(session);
        while let Some(packet) = path.pop_arrived(now) {
            let _ = socket.send(&packet);
        }
        let wake = path.next_arrival().map_or(next_command, |arrival| arrival.min(next_command));
        thread::sleep(wake.saturating_duration_since(Instant::now()));
    }
}
