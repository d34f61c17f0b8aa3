use jump_runs::{score::Scorecard, *};
use proptest::prelude::*;

use crate::fixture;

proptest! {
    #[test]
    fn any_name_crosses_json_unchanged(bytes in prop::collection::vec(1..=255u8, 1..=15)) {
        let name = PlayerName::new(&bytes).unwrap();
        let back: PlayerName = serde_json::from_str(&serde_json::to_string(&name).unwrap()).unwrap();
        prop_assert_eq!(back.as_bytes(), bytes);
        prop_assert!(name.to_string().bytes().all(|byte| (b' '..=b'~').contains(&byte)));
    }

    #[test]
    fn errors_quote_any_character_in_printable_ascii(c: char) {
        let word = format!("{c}/");
        let errors = format!(
            "{} {} {}",
            word.parse::<MapName>().unwrap_err(),
            word.parse::<RunTime>().unwrap_err(),
            word.parse::<Clock>().unwrap_err(),
        );
        prop_assert!(errors.bytes().all(|byte| (b' '..=b'~').contains(&byte)), "{}", errors);
    }

    #[test]
    fn a_printed_time_reads_back(ms: u32) {
        let time = RunTime::from_ms(ms);
        prop_assert_eq!(time.to_string().parse(), Ok(time));
    }
}

#[test]
fn case_is_one_player_but_a_high_bit_twin_is_another() {
    let name = |bytes: &[u8]| PlayerName::new(bytes).unwrap();
    assert!(name(b"Ann").same_player(&name(b"aNN")));
    assert_ne!(name(b"\xc1nn").key(), name(b"Ann").key());
    assert_ne!(name(b"\xc1nn").key(), name(b"\xe1nn").key());
    assert_eq!(name(b"\xc1nn").to_string(), "Ann");
}

#[test]
fn whatever_a_client_sends_becomes_a_name() {
    assert_eq!(PlayerName::truncated(b"").to_text(), "unnamed");
    assert_eq!(PlayerName::truncated(b"a_name_that_goes_on").to_text(), "a_name_that_goe");
    assert_eq!("\u{416}".parse::<PlayerName>(), Err(InvalidPlayerName::ForeignCharacter));
}

#[test]
fn map_names_are_safe_in_paths_and_commands() {
    for good in ["q2dm1", "Jump#3!", "1337", "-v1.2_12"] {
        assert_eq!(MapName::new(good).unwrap().as_str(), good);
    }
    for bad in ["", "../x", "a/b", "a\\b", "a;quit", "a b", "a\n", "$rcon", "a+b", "*a", ".a", "x.DM2", &"m".repeat(55)]
    {
        assert!(MapName::new(bad).is_err(), "{bad:?}");
    }
}

#[test]
fn times_round_and_gaps_are_signed() {
    assert_eq!(RunTime::from_seconds(f64::from(12.345_f32)), Some(RunTime::from_ms(12_345)));
    assert_eq!(RunTime::from_seconds(f64::NAN), None);
    let [fast, slow] = [2984, 3000].map(RunTime::from_ms);
    assert_eq!([fast - slow, slow - fast, fast - fast].map(|gap| gap.to_string()), ["-0.016", "+0.016", "+0.000"]);
}

#[test]
fn a_percent_score_needs_eleven_firsts() {
    let mut standing = Scorecard::default();
    [1; 10].into_iter().chain([2, 15, 16]).for_each(|place| standing.add(place));
    assert_eq!((standing.points(), standing.percent()), (271, None));
    standing.add(1);
    assert_eq!(standing.percent(), Some(296.0 * 4.0 / 14.0));
}

#[test]
fn a_fingerprint_names_what_changed() {
    let old = fixture::run().fingerprint.unwrap();
    let new = Fingerprint { bsp: None, msets: Digest::of(b"gravity 100"), ..old };
    assert_ne!(old.id(), new.id());
    assert_eq!(old.differences(&new), [FingerprintPart::Bsp, FingerprintPart::Msets]);
}

#[test]
fn a_run_crosses_json_unchanged() {
    let json = serde_json::to_string(&fixture::run()).unwrap();
    assert_eq!(serde_json::from_str::<Run>(&json).unwrap(), fixture::run());
}

#[test]
fn a_verdict_that_could_not_be_stored_is_not_read() {
    let read = |distance: f64| {
        let verdict = serde_json::json!({ "verdict": "mismatch", "command": 1, "distance": distance, "reason": "" });
        serde_json::from_str::<Verdict>(&verdict.to_string()).is_ok()
    };
    assert_eq!([4.5, 1e39, -1e39].map(read), [true, false, false]);
}

#[test]
fn plain_lines_keep_their_breaks_and_lose_their_colour() {
    assert_eq!(text::plain_lines("\u{c1}nn\nwins \u{2603}"), b"Ann\nwins ?\n");
}

#[test]
fn a_saved_file_reads_the_same_in_each_encoding_and_game_bytes_stay() {
    let text = "name \u{201c}Zo\u{eb}\u{201d}\r\n";
    let in_utf16 =
        |mark: &str, unit: fn(u16) -> [u8; 2]| format!("{mark}{text}").encode_utf16().flat_map(unit).collect();
    let mut files: Vec<Vec<u8>> = vec![text.into(), format!("\u{feff}{text}").into()];
    for mark in ["", "\u{feff}"] {
        files.extend([in_utf16(mark, u16::to_le_bytes), in_utf16(mark, u16::to_be_bytes)]);
        files.push([in_utf16(mark, u16::to_le_bytes), vec![0x1a]].concat());
    }
    for file in files {
        assert_eq!(jump_runs::text::decode_file(&file), text.as_bytes(), "{file:x?}");
    }
    assert_eq!(jump_runs::text::decode_file(b"\xc1nn \x80\xff\0"), b"\xc1nn \x80\xff\0");
    assert_eq!(jump_runs::text::decode_file(b"\xef\xbb\xbf\xc1nn"), b"\xc1nn");
}

#[test]
fn a_time_must_follow_the_clock_that_it_names() {
    use jump_runs::{Clock, Run, RunTime};
    let follows = |clock, command_ms: Option<u32>, wall_ms, time_ms| {
        let [wall_time, time] = [wall_ms, time_ms].map(RunTime::from_ms);
        Run { clock, command_time: command_ms.map(RunTime::from_ms), wall_time, time, ..crate::fixture::run() }
            .follows_its_clock()
    };
    assert!(follows(Clock::Command, Some(10), 12, 10) && !follows(Clock::Command, Some(10), 12, 12));
    assert!(follows(Clock::Charged, Some(10), 15, 11) && !follows(Clock::Charged, Some(10), 15, 9));
    assert!(follows(Clock::Wall, Some(10), 15, 15) && !follows(Clock::Wall, Some(10), 15, 11));
    assert!(follows(Clock::Imported, None, 15, 15) && !follows(Clock::Imported, None, 15, 11));
    assert!(!follows(Clock::Charged, None, 15, 15));
}
