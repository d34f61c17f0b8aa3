//! Splitting a command line as Yamagi does.

use std::ffi::CString;

use crate::shim::c_string;

const MAX_WORDS: usize = 80;

/// What `argc`, `argv` and `args` answer.
#[derive(Debug, Default)]
pub struct Arguments {
    pub words: Vec<CString>,
    /// Everything after the first word, quotes included.
    pub rest: CString,
}

impl Arguments {
    pub fn split(mut line: &[u8]) -> Self {
        let mut arguments = Self::default();
        loop {
            line = &line[line.iter().take_while(|&&byte| byte != b'\n' && is_blank(byte)).count()..];
            if line.is_empty() || line[0] == b'\n' {
                return arguments;
            }
            if arguments.words.len() == 1 {
                let end = line.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1);
                arguments.rest = c_string(&line[..end]);
            }
            let (word, length) = match line {
                [b'/', b'/', ..] => return arguments,
                [b'"', quoted @ ..] => {
                    let word = quoted.split(|&byte| byte == b'"').next().unwrap_or_default();
                    (word, line.len().min(word.len() + 2))
                }
                _ => {
                    let word = line.split(|&byte| is_blank(byte)).next().unwrap_or_default();
                    (word, word.len())
                }
            };
            if arguments.words.len() < MAX_WORDS {
                arguments.words.push(c_string(word));
            }
            line = &line[length..];
        }
    }
}

/// C compares a signed `char`, so a coloured byte outside quotes separates words.
fn is_blank(byte: u8) -> bool {
    byte.cast_signed() <= b' '.cast_signed()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_group_words_and_stay_in_the_rest() {
        let arguments = Arguments::split(b"  say \"two words\" end // note \n");
        assert_eq!(arguments.words, [c"say", c"two words", c"end"].map(CString::from));
        assert_eq!(arguments.rest.as_c_str(), c"\"two words\" end // note");
    }
}
