//! How ranges, lengths and flags are typed.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::IpNet;
use jump_sql::bans::BanFlags;

use crate::command::Refusal;

/// Each flag's word, and what it forbids.
pub(super) const FLAGS: [(BanFlags, &str, &str); 6] = [
    (BanFlags::CONNECT, "connect", "connecting"),
    (BanFlags::CHAT, "chat", "chat"),
    (BanFlags::MAP_VOTES, "mapvotes", "calling map and time votes"),
    (BanFlags::BOOT_VOTES, "bootvotes", "calling boot votes"),
    (BanFlags::SILENCE_VOTES, "silencevotes", "calling silence votes"),
    (BanFlags::MOVE, "play", "joining a team"),
];

/// How long a ban lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Length {
    ThisMap,
    Minutes(u32),
    Forever,
}

/// A bare number is hours, with classic's 0 and -1.
pub(super) fn length(word: &str) -> Result<Length, Refusal> {
    let (number, unit) = word.split_at(word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len()));
    let minutes = match (word, unit) {
        ("0" | "map", _) => return Ok(Length::ThisMap),
        ("-1" | "forever", _) => return Ok(Length::Forever),
        (_, "m") => 1,
        (_, "" | "h") => 60,
        (_, "d") => 24 * 60,
        (_, "w") => 7 * 24 * 60,
        _ => return Err(Refusal::Usage),
    };
    let minutes = number.parse::<u32>().ok().and_then(|number| number.checked_mul(minutes));
    minutes.filter(|&minutes| minutes > 0).map(Length::Minutes).ok_or(Refusal::Usage)
}

/// Classic's sum of numbers, or words joined by commas.
pub(super) fn flags(word: &str) -> Option<BanFlags> {
    let named = |word: &str| FLAGS.iter().find(|(_, name, _)| *name == word).map(|&(flag, ..)| flag);
    let flags = word.parse().map(BanFlags::from_bits_truncate).ok().or_else(|| word.split(',').map(named).collect());
    flags.filter(|flags| !flags.is_empty())
}

/// An address, a CIDR range, or IPv4 whose last octets are missing or among `wildcards`.
pub(super) fn range(word: &str, wildcards: &[&str]) -> Result<IpNet, Refusal> {
    let by_octets = || {
        let parts: Vec<&str> = word.split('.').collect();
        let known = parts.iter().rposition(|part| !wildcards.contains(part))? + 1;
        let mut octets = [0; 4];
        for (index, part) in parts[..known].iter().enumerate() {
            *octets.get_mut(index)? = part.parse().ok()?;
        }
        // A lone number is more likely a player's than sixteen million addresses.
        (2..=4).contains(&parts.len()).then(|| IpNet::new_assert(Ipv4Addr::from(octets).into(), 8 * known as u8))
    };
    let single = || word.parse::<IpAddr>().ok().map(IpNet::from);
    let range = by_octets().or_else(single).or_else(|| word.parse::<IpNet>().ok());
    range.map(canonical).ok_or("That is no address range; write 10.1.2.3, 10.1.*.* or 2001:db8::/32.".into())
}

/// Players' IPv4 addresses are compared as such, so a range of them in IPv6's spelling would match nobody.
fn canonical(range: IpNet) -> IpNet {
    let first = range.network().to_canonical();
    let free_bits = range.max_prefix_len() - range.prefix_len();
    IpNet::new_assert(first, IpNet::from(first).max_prefix_len() - free_bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_read_in_every_spelling() {
        let read = |word| range(word, &["*", "256"]).map(|range| range.to_string()).ok();
        for (word, meant) in [
            ("10.1.2.3", "10.1.2.3/32"),
            ("10.1.256.256", "10.1.0.0/16"),
            ("10.1.2.*", "10.1.2.0/24"),
            ("10.1", "10.1.0.0/16"),
            ("10.1.2.3/8", "10.0.0.0/8"),
            ("2001:db8::1/32", "2001:db8::/32"),
            ("::ffff:10.1.2.3", "10.1.2.3/32"),
            ("::ffff:10.1.2.3/112", "10.1.0.0/16"),
            ("::ffff:10.1.2.3/64", "::/64"),
        ] {
            assert_eq!(read(word).as_deref(), Some(meant));
        }
        for word in ["", "3", "*.*.*.*", "10.*.2.3", "1.2.3.4.5", "10.1.2.300", "::/129"] {
            assert_eq!(read(word), None, "{word}");
        }
    }

    #[test]
    fn lengths_and_flags_are_classics_or_words() {
        let lengths = ["0", "-1", "2", "30m", "1w"].map(|word| length(word).unwrap());
        let minutes = Length::Minutes;
        assert_eq!(lengths, [Length::ThisMap, Length::Forever, minutes(120), minutes(30), minutes(10080)]);
        assert!(["", "-2", "d", "0m", "00", "99999999999"].into_iter().all(|word| length(word).is_err()));
        assert_eq!(flags("6"), flags("chat,mapvotes"));
        assert_eq!((flags("8"), flags("rude")), (None, None));
    }
}
