//! The settings that a client publishes. Yamagi passes them on unchecked.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use jump_runs::{PlayerName, text};

/// A client's `\key\value` pairs, as game text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Userinfo {
    text: String,
    /// Settings that the client gave when it was asked. What it publishes itself comes first.
    answers: Vec<(&'static str, String)>,
    /// Degrees, from 1 to 160.
    pub fov: f32,
    /// `cl_async`, if the client has such a setting.
    pub is_async: Option<bool>,
    /// `cl_maxfps`; 0 if there is none.
    pub declared_fps: u16,
    /// `hand`: 0 right, 1 left, 2 centre.
    pub hand: i32,
}

impl Userinfo {
    /// Reads whatever a client sent.
    pub fn parse(bytes: &[u8]) -> Self {
        Self::default().updated(bytes)
    }

    /// The same client's, once it has sent this.
    pub(super) fn updated(&self, bytes: &[u8]) -> Self {
        Self::new(text::from_bytes(bytes), self.answers.clone())
    }

    /// The same client's, once it has answered a question about these settings.
    pub(super) fn with_answers<const N: usize>(&self, answers: [(&'static str, Option<f32>); N]) -> Self {
        let answers = answers.into_iter().filter_map(|(key, value)| Some((key, value?.to_string())));
        Self::new(self.text.clone(), answers.collect())
    }

    fn new(text: String, answers: Vec<(&'static str, String)>) -> Self {
        let mut userinfo = Self { text, answers, ..Self::default() };
        userinfo.fov = userinfo.number::<f32>("fov").filter(|&fov| fov >= 1.0).map_or(90.0, |fov| fov.min(160.0));
        userinfo.is_async = userinfo.number::<f32>("cl_async").map(|value| value != 0.0);
        userinfo.declared_fps = userinfo.number::<f32>("cl_maxfps").map_or(0, |fps| fps as u16);
        userinfo.hand = userinfo.number::<f32>("hand").map_or(0, |hand| hand as i32);
        userinfo
    }

    /// A key's value. Like the engine, this takes the first of two.
    pub fn get(&self, key: &str) -> Option<&str> {
        let mut words = self.text.strip_prefix('\\').unwrap_or(&self.text).split('\\');
        let answers = self.answers.iter().map(|(key, value)| (*key, value.as_str()));
        let mut pairs = std::iter::from_fn(|| words.next().zip(words.next())).chain(answers);
        pairs.find(|&(known, _)| known == key).map(|(_, value)| value)
    }

    /// A value that the engine adds at a connect. Its own comes last, should a client have sent one too.
    /// It is sought from the end, since a key without a value would turn the engine's key into one.
    pub fn added_by_engine(&self, key: &str) -> Option<&str> {
        self.text.rsplit_once(&format!("\\{key}\\"))?.1.split('\\').next()
    }

    /// A key's value, if it is a number.
    pub fn number<T: FromStr>(&self, key: &str) -> Option<T> {
        self.get(key)?.trim().parse().ok()
    }

    /// The name, without the line ends that would let it forge a line of its own.
    pub fn name(&self) -> PlayerName {
        let mut name = text::to_bytes_lossy(self.get("name").unwrap_or_default());
        name.retain(|byte| byte & 0x7f != b'\n');
        PlayerName::truncated(&name)
    }

    /// The address that the engine added. Only the userinfo of a connect can be trusted with it.
    pub(super) fn address(&self) -> Option<IpAddr> {
        let address = self.added_by_engine("ip")?;
        // Yamagi puts an IPv4 address in brackets too.
        let host = address.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(address, |(host, _)| host);
        let address = host.parse::<SocketAddr>().map(|address| address.ip()).or_else(|_| host.parse::<IpAddr>());
        address.ok().map(|address| address.to_canonical())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_userinfo_gives_sane_values() {
        let userinfo =
            Userinfo::parse(b"\\name\\a\nb\x8a\xe3\\fov\\NaN\\ip\\10.0.0.1\\ip\\[::ffff:127.0.0.1]:27901\\odd");
        assert_eq!(userinfo.name().as_bytes(), b"ab\xe3");
        assert_eq!((userinfo.fov, userinfo.is_async), (90.0, None));
        assert_eq!(userinfo.address(), Some(IpAddr::from([127, 0, 0, 1])));
        assert_eq!(Userinfo::parse(b"\\ip\\[10.0.0.1]:27901").address(), Some(IpAddr::from([10, 0, 0, 1])));
        let shifted = Userinfo::parse(b"\\ip\\10.0.0.9\\dangling\\ip\\10.0.0.1:27901");
        assert_eq!(shifted.address(), Some(IpAddr::from([10, 0, 0, 1])));
        assert_eq!(Userinfo::parse(b"").name().as_bytes(), b"unnamed");
    }
}
