//! Telling chat from a mistyped command, and above all from a mistyped login.

use jump_ffi::Slot;
use strsim::damerau_levenshtein as distance;

use crate::command::{self, Args, Caller, Command, Outcome};
use crate::game::Game;

/// Clients' own commands and cvars, with their usage. A typo in one sends the whole line to the server.
const CLIENT_SECRETS: [(&str, &str); 3] =
    [("rcon_password", "<password>"), ("password", "<password>"), ("rcon", "<password> <command>")];
/// Clients' commands that carry another command or a cvar. The last is a typo too short for [`is_near`].
const DEFINITIONS: [&str; 5] = ["alias", "bind", "set", "seta", "ste"];
const LONGEST_NAME: usize = 32;

/// What is typed at the console and is no command is chat, unless it is nearly a command.
pub(super) fn unknown_command(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let (caller, typed) = (Caller::from(game.players[slot].id), bare(&args.name));
    let secret = secrets().filter(|(name, _)| hides_a_secret(&typed, name, args.words().len())).map(|(name, _)| name);
    let ordinary = command::all()
        .filter(|command| command.is_for(caller) && !command.help.is_empty() && takes(command, args.words().len()))
        .flat_map(|command| command.names.iter().copied())
        .filter(|name| is_near(&typed, name));
    match secret.chain(ordinary).min_by_key(|name| distance(&typed, name)) {
        Some(name) => {
            let is_the_clients = CLIENT_SECRETS.iter().any(|(secret, _)| *secret == name);
            let name = if is_the_clients { name.to_owned() } else { command::as_typed(name) };
            Err(format!("That is not a command; did you mean \"{name}\"? To chat, use \"say\".").into())
        }
        None => {
            command::run_line(game, caller, &format!("say {} {}", args.name, args.text_from(0)));
            Ok(())
        }
    }
}

/// Stops a login that was typed at the chat prompt, by itself or inside an alias, a bind or a `set`.
pub(super) fn refuse_passwords(text: &str) -> Outcome {
    let words = words_of(text, &[' ', '"']);
    let is_definition = words.first().is_some_and(|first| DEFINITIONS.iter().any(|name| is_near(first, name)));
    let defines_a_login = || {
        let words = words_of(text, &[' ', '"', '\'', ';']);
        (1..words.len()).any(|start| is_login(&words[start..], reaches_the_password))
    };
    if is_login(&words, holds_a_password) || is_definition && defines_a_login() {
        return Err("That looks like a login, so it was not sent. Use the console, or begin with another word.".into());
    }
    Ok(())
}

fn words_of(text: &str, separators: &[char]) -> Vec<String> {
    let words = text.split(separators).filter(|word| !word.is_empty()).map(bare);
    words.skip_while(|word| word == "cmd" || word == "sv").collect()
}

/// Whether the first word names something that takes a password, and the number of the others `fits` its usage.
fn is_login(words: &[String], fits: fn(&str, usize) -> bool) -> bool {
    let Some((first, arguments)) = words.split_first() else { return false };
    secrets().any(|(name, usage)| {
        let is_glued = first.strip_prefix(name).is_some_and(|rest| !["", "s", "ed", "ing"].contains(&rest));
        is_near(first, name) && fits(usage, arguments.len()) || is_glued && fits(usage, arguments.len() + 1)
    })
}

/// A password that comes first may have spaces in it. For the others the count must fit, so that "admin is anyone
/// there" still goes through.
fn holds_a_password(usage: &str, words: usize) -> bool {
    let comes_first = reaches_the_password(usage, 1);
    reaches_the_password(usage, words) && (comes_first || words <= usage.matches(['<', '[']).count())
}

/// Whether so many words after a command's name go as far as its password.
fn reaches_the_password(usage: &str, words: usize) -> bool {
    words > usage.split(['<', '[']).skip(1).take_while(|argument| !argument.contains("password")).count()
}

/// The names of all that takes a password, with their usage.
fn secrets() -> impl Iterator<Item = (&'static str, &'static str)> {
    let commands = command::all().filter(|command| command.takes_a_password());
    let names =
        commands.flat_map(|command| command.names.iter().map(|name| (name.trim_start_matches('!'), command.usage)));
    names.chain(CLIENT_SECRETS)
}

/// Without the marks that other games put before a command.
fn bare(word: &str) -> String {
    word.trim_start_matches(['/', '\\', '!', '.', '`', '~'])
        .chars()
        .take(LONGEST_NAME)
        .collect::<String>()
        .to_lowercase()
}

/// Short names are left alone: too many words are a letter away from them.
fn is_near(typed: &str, name: &str) -> bool {
    let name = name.trim_start_matches('!');
    let allowed = match name.len().min(typed.len() + 1) {
        ..4 => 0,
        4..8 => 1,
        _ => 2,
    };
    typed.len().abs_diff(name.len()) <= allowed && distance(typed, name) <= allowed
}

/// Wider than [`is_near`], and it takes in a missing or a misplaced space.
fn hides_a_secret(typed: &str, name: &str, arguments: usize) -> bool {
    let is_garbled = typed.len() >= 3 && typed.starts_with(&name[..1]) && distance(typed, name) <= name.len() * 2 / 5;
    let is_split = typed.len() >= 4 && name.starts_with(typed);
    is_near(typed, name) || typed.starts_with(name) || arguments > 0 && (is_garbled || is_split)
}

fn takes(command: &Command, arguments: usize) -> bool {
    arguments <= command.usage.split_whitespace().count() || command.usage.contains("text")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyday_words_are_not_near_a_command() {
        for word in ["hi", "hello", "gg", "lol", "nice", "thanks", "yeah", "ok", "wow", "good", "how", "what", "brb"] {
            let near: Vec<_> =
                command::all().flat_map(|command| command.names).filter(|name| is_near(word, name)).collect();
            assert!(near.is_empty(), "{word}: {near:?}");
        }
    }

    #[test]
    fn garbled_logins_are_recognised() {
        for typed in ["admn", "amdin", "amdni", "adminbob", "adm", "sdmin", "dmin", "aadmin"] {
            assert!(hides_a_secret(typed, "admin", 2), "{typed}");
        }
    }
}
