//! The ranges, lengths and flags that admins type for a ban.

#[path = "../../src/admin/bans/syntax.rs"]
mod syntax;

use jump_runs::text;

use self::syntax::{FLAGS, Length};

pub fn check(bytes: &[u8]) {
    let word = text::from_bytes(bytes);
    for wildcards in [["*", "256"], ["*", "0"]] {
        let Ok(range) = syntax::range(&word, &wildcards) else { continue };
        assert_eq!(syntax::range(&range.to_string(), &wildcards), Ok(range));
        // Players' addresses are made canonical before they are compared.
        assert!(range.contains(&range.network().to_canonical()), "a ban on {range} would hit nobody");
    }
    if let Ok(Length::Minutes(minutes)) = syntax::length(&word) {
        assert!(minutes > 0, "the ban would be over as it began");
        assert_eq!(syntax::length(&format!("{minutes}m")), Ok(Length::Minutes(minutes)));
    }
    if let Some(flags) = syntax::flags(&word) {
        let words: Vec<_> = FLAGS.iter().filter(|(flag, ..)| flags.contains(*flag)).map(|&(_, word, _)| word).collect();
        assert_eq!(syntax::flags(&words.join(",")), Some(flags));
        assert_eq!(syntax::flags(&flags.bits().to_string()), Some(flags));
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let ranges = ["10.1.2.3", "10.1.*.256", "10.1.2.3/8", "2001:db8::1/128", "::ffff:10.1.2.3"];
    ranges.into_iter().chain(["30m", "2w", "forever", "chat,mapvotes", "259"]).map(Vec::from).collect()
}
