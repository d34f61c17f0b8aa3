//! Asking an engine what any client may.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use jump_runs::{MapName, text};

use crate::hosting::host::reachable;

const OUT_OF_BAND: &[u8] = b"\xff\xff\xff\xff";
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Status {
    pub map: Option<MapName>,
    pub engine_version: Option<String>,
    pub players: usize,
}

/// An engine that has met an error stays alive, but deaf.
pub fn answers(address: SocketAddr) -> bool {
    ask(address, "ping").is_some()
}

/// `None` if the engine does not answer, or does not tell how many play.
pub fn status(address: SocketAddr) -> Option<Status> {
    let status = ask(address, "status");
    let mut lines = status.iter().flat_map(|status| status.lines().skip(1));
    let words: Vec<&str> = lines.next().unwrap_or_default().split('\\').skip(1).collect();
    let value = |key: &str| words.chunks_exact(2).find(|pair| pair[0] == key).map(|pair| pair[1]);
    // Q2PRO can be told to leave the players out of its status, and a long host name cuts their count off this.
    let count = |info: String| info.rsplit_once('/')?.0.rsplit(' ').next()?.parse().ok();
    let counted = (value("maxclients") != Some("1")).then(|| ask(address, "info 34").and_then(count)).flatten();
    let players = counted.max(status.as_ref().map(|_| lines.count()))?;
    let engine_version = value("version").map(|version| text::plain(&text::to_bytes_lossy(version)));
    Some(Status { map: value("mapname").and_then(|map| map.parse().ok()), engine_version, players })
}

/// Sends a line, and returns the answer from its first word on.
pub fn ask(address: SocketAddr, line: &str) -> Option<String> {
    let address = reachable(address);
    let own: SocketAddr = match address {
        _ if address.ip().is_loopback() => (address.ip(), 0).into(),
        SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED, 0).into(),
        SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED, 0).into(),
    };
    let socket = UdpSocket::bind(own).ok()?;
    socket.connect(address).and_then(|()| socket.set_read_timeout(Some(PATIENCE))).ok()?;
    socket.send(&[OUT_OF_BAND, &text::to_bytes_lossy(line), b"\n"].concat()).ok()?;
    let mut buffer = [0; 8192];
    let mut receive = || {
        let length = socket.recv(&mut buffer).ok()?;
        buffer[..length].strip_prefix(OUT_OF_BAND).map(text::from_bytes)
    };
    let mut answer = receive()?;
    // The remote console's answer may take several packets.
    while let Some(more) = line.starts_with("rcon").then(&mut receive).flatten() {
        answer += more.strip_prefix("print\n").unwrap_or(&more);
    }
    Some(answer)
}
