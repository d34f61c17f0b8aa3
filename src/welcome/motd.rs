//! The message of the day: `motd.txt` in the port's folder, or else in the jump folder.

use std::fs::File;
use std::io::{ErrorKind, Read};

use jump_runs::text;

use crate::command::{Args, Caller, Outcome};
use crate::game::Game;
use crate::output::one_line;

const FILE: &str = "motd.txt";
const MOST_LINES: usize = 12;
const MOST_BYTES: u64 = 8192;

#[derive(Default)]
pub(super) struct Motd(String);

pub(super) fn load(game: &mut Game) {
    for path in [game.place.port_dir.join(FILE), game.place.jump_dir.join(FILE)] {
        let mut bytes = Vec::new();
        match File::open(&path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes)) {
            Ok(_) => {
                let (lines, is_cut) = lines_of(&bytes);
                if is_cut {
                    log::warn!("{}: only its first {MOST_LINES} lines are shown", path.display());
                }
                game.states.get_mut::<Motd>().0 = lines;
                return;
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => log::warn!("cannot read {}: {error}", path.display()),
        }
    }
}

/// The lines to print, and whether there were more. The game's font has no letters beyond ASCII.
fn lines_of(file: &[u8]) -> (String, bool) {
    let printable = |letter: char| match letter {
        '\r' | '\n' | ' '..='~' => letter,
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{201c}' | '\u{201d}' => '"',
        '\u{2013}' | '\u{2014}' => '-',
        _ if letter.is_whitespace() => ' ',
        _ => '?',
    };
    let text: String = String::from_utf8_lossy(&text::decode_file(file)).chars().map(printable).collect();
    let mut lines = text.split(['\r', '\n']).filter_map(one_line);
    (lines.by_ref().take(MOST_LINES).collect::<Vec<_>>().join("\n"), lines.next().is_some())
}

/// Empty without one.
pub(super) fn text(game: &Game) -> &str {
    &game.states.get::<Motd>().0
}

pub(super) fn show(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let text = Some(text(game)).filter(|text| !text.is_empty()).ok_or("This server has no message of the day.")?;
    let text = text.to_owned();
    game.reply(caller, text);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_alike_however_it_was_saved() {
        let windows = "\u{feff}It\u{2019}s cup night \r\n\r\nat\t20:00\r\n";
        let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for file in [b"It's cup night\nat 20:00", windows.as_bytes(), &wide] {
            assert_eq!(lines_of(file), ("It's cup night\nat 20:00".to_owned(), false));
        }
        assert!(lines_of("line\n".repeat(13).as_bytes()).1);
    }
}
