//! Console commands' arguments. The game's own files are compiled here, without the rest of the game.

#[expect(dead_code, reason = "there is no engine to take a command from")]
#[path = "../../src/command/args.rs"]
mod args;
#[expect(dead_code, reason = "nobody can type a run's id")]
#[path = "../../src/replay/choice.rs"]
mod choice;
#[path = "../../src/command/refusal.rs"]
mod refusal;

use jump_runs::{Digest, MapName, PlayerName, RunId, RunTime, Spelling, text};

pub use self::args::Args;
use self::choice::Choice;
pub use self::refusal::Refusal;

pub fn check(bytes: &[u8]) {
    let line = text::from_bytes(bytes);
    let args = Args::from_line(&line);
    assert_eq!(args.shifted().words(), args.words().get(1..).unwrap_or_default());
    for index in 0..=args.words().len().min(4) {
        assert!(line.contains(args.text_from(index)));
        match Choice::parse(&args, index) {
            Ok(Choice::Rank(rank)) => assert!(rank >= 1),
            Ok(Choice::Player(name)) => {
                let spelled_out = Args::from_line(&format!("replay name {}", Spelling::of(name.0)));
                assert_eq!(Choice::parse(&spelled_out, 0), Ok(Choice::Player(name)));
            }
            Err(Refusal::Because(reason)) => crate::assert_printable(reason),
            _ => {}
        }
        args.get(index).and_then(|word| word.parse::<MapName>().err()).inspect(|error| crate::assert_printable(error));
        if let Ok(map) = args.required::<MapName>(index) {
            assert!(!map.as_str().contains(['/', '\\', ';', '"', '$', ' ']) && !map.as_str().contains(".."), "{map}");
        }
        reads_back(&args, index, PlayerName::to_text);
        reads_back(&args, index, RunTime::to_string);
        reads_back(&args, index, RunId::to_string);
        reads_back(&args, index, Digest::to_string);
    }
}

fn reads_back<T: std::str::FromStr + PartialEq>(args: &Args, index: usize, write: fn(&T) -> String) {
    if let Ok(value) = args.required(index) {
        assert!(write(&value).parse().is_ok_and(|again: T| again == value), "{}", write(&value));
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let ids = format!("remtime {} {}", RunId::from_bytes([7; 16]), Digest::of(b""));
    ["replay global 3", "race name Big Al", "maptimes lane#2 4.312", r#"say "hi  there""#, &ids].map(Vec::from).into()
}
