//! The names that clients and engines keep for themselves.
//!
//! A client runs its own command or cvar of that name and sends nothing. So a command's first name, which help and the
//! manual advise, is never one of these. An old name may be: it still arrives with `cmd` in front.

const KEPT: &str = include_str!("kept_names.txt");

/// Whether some client or engine keeps this name from the game.
pub fn is_kept(name: &str) -> bool {
    let mut kept = KEPT.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    kept.any(|kept| kept.strip_suffix('*').map_or(kept == name, |start| name.starts_with(start)))
}

/// What a player types to send this name from any client.
pub fn as_typed(name: &str) -> String {
    if is_kept(name) { format!("cmd {name}") } else { name.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::command::{self, Command, Handler};

    fn for_players() -> impl Iterator<Item = &'static Command> {
        command::all().filter(|command| !matches!(command.handler, Handler::Console(_)) && !command.help.is_empty())
    }

    #[test]
    fn every_commands_first_name_leaves_every_client() {
        assert_eq!(for_players().map(Command::name).filter(|name| is_kept(name)).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn only_released_names_are_kept_by_a_client() {
        let mut kept: Vec<_> = for_players().flat_map(|command| command.names).filter(|name| is_kept(name)).collect();
        kept.sort();
        assert_eq!(kept, [&"addban", &"ignore", &"listbans", &"reset", &"unignore"]);
        assert!(is_kept("cl_maxfps") && is_kept("save") && !is_kept("race"));
    }
}
