//! Values that are checked as they are read, from the file or from a command line.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct PortNumber(pub u16);

impl FromStr for PortNumber {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.parse().ok().filter(|number: &u16| *number > 0 && number.to_string() == text);
        number.map(Self).ok_or_else(|| format!("{text:?} is not a port: give a number from 1024 to 65535."))
    }
}

/// An address to listen at.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Bind(pub IpAddr);

impl Bind {
    pub const LOOPBACK: Self = Self(IpAddr::V4(Ipv4Addr::LOCALHOST));
}

impl FromStr for Bind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let address = if text == "localhost" { Ok(Self::LOOPBACK) } else { text.parse().map(Self) };
        address.map_err(|_| format!("{text:?} is not an IP address: give one such as 127.0.0.1, or 0.0.0.0 for all."))
    }
}

/// A machine's name or address, as players type it.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct HostName(pub String);

impl FromStr for HostName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_name =
            !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
        let is_ipv6 =
            text.starts_with('[') && text.ends_with(']') && text.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        let name = (is_name || is_ipv6).then(|| Self(text.to_owned()));
        name.ok_or_else(|| {
            format!("{text:?} is not a machine's name: give one such as play.example.org, without a port.")
        })
    }
}

/// The address of a site, which is safe to write into a config.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Url {
    pub is_https: bool,
    pub host: HostName,
    pub port: Option<u16>,
    /// Empty, or a slash and more.
    pub path: String,
}

impl FromStr for Url {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (scheme, rest) = text.trim_end_matches('/').split_once("://")?;
            let (place, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let (host, port) = match place.rsplit_once(':').filter(|_| !place.ends_with(']')) {
                Some((host, port)) => (host, Some(port.parse::<PortNumber>().ok()?.0)),
                None => (place, None),
            };
            let is_plain = path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/.-_~%".contains(&byte));
            let url = Self { is_https: scheme == "https", host: host.parse().ok()?, port, path: path.to_owned() };
            (is_plain && matches!(scheme, "http" | "https")).then_some(url)
        };
        parse().ok_or_else(|| format!("{text:?} is not a site's address: give one such as https://times.example.org."))
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        write!(f, "{}://{}{port}{}", if self.is_https { "https" } else { "http" }, self.host.0, self.path)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
pub struct Hour(pub u32);

impl TryFrom<i64> for Hour {
    type Error = String;

    fn try_from(hour: i64) -> Result<Self, String> {
        let valid = u32::try_from(hour).ok().filter(|hour| *hour < 24);
        valid.map(Self).ok_or_else(|| format!("{hour} is not an hour: give one from 0 to 23."))
    }
}

macro_rules! read_by_parsing {
    ($($value:ty),*) => {$(
        impl TryFrom<String> for $value {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }
    )*};
}
read_by_parsing!(PortNumber, Bind, HostName, Url);
