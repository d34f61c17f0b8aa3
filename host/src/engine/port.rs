use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, UdpSocket};
use std::ops::Range;

use crate::{Error, Result};

/// Below the range that the kernel hands out, so that no client's socket takes a port while its server restarts.
const PORTS: Range<u16> = 20_000..27_000;
const ATTEMPTS: usize = 100;

/// A free loopback UDP port, kept from other users of this type, in any process, while the value lives.
#[derive(Debug)]
pub struct Port {
    address: SocketAddr,
    /// The TCP port of the same number serves as the lock.
    _claim: TcpListener,
}

impl Port {
    /// Picks a port.
    pub fn reserve() -> Result<Self> {
        let mut outcome = Err(io::ErrorKind::AddrInUse.into());
        for _ in 0..ATTEMPTS {
            outcome = outcome.or_else(|_| Self::claim((Ipv4Addr::LOCALHOST, fastrand::u16(PORTS)).into()));
        }
        outcome.map_err(Error::during("find a free port on 127.0.0.1"))
    }

    fn claim(address: SocketAddr) -> io::Result<Self> {
        let claim = TcpListener::bind(address)?;
        UdpSocket::bind(address)?;
        Ok(Self { address, _claim: claim })
    }

    /// The port on 127.0.0.1.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}
