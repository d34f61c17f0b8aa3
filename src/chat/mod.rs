//! Chat: public, team and private.

mod filter;
mod flood;
mod listening;
mod typos;

use jump_ffi::{PrintLevel, Slot};
use jump_runs::PlayerName;
use jump_sql::bans::BanFlags;

use crate::admin;
use crate::command::{Args, Caller, Command, Outcome, Refusal};
use crate::game::{Feature, Game};
use crate::output::one_line;
use crate::player::{self, Gesture, Player, team_name};
use crate::server::{CvarDeclaration, log_activity};

crate::game::states! {
    OnGame is GameStates.chat {
        words: filter::Words => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.chat {
        spoken: flood::Spoken => Forever,
        ignored_as: listening::IgnoredAs => Forever,
    }
}

const SWITCH: &str = "[on|off]";

const COMMANDS: &[Command] = &[
    Command::anyone(&["say"], "<text>", "Talks to everyone", say),
    Command::player(&["say_team", "steam"], "<text>", "Talks to your team", say_team),
    Command::anyone(&["say_person", "p_say", "!w"], "<player> <text>", "Talks to one player", say_person),
    Command::player(
        &["ignorechat", "ignore"],
        "[player]",
        "Hides a player's chat from you, or lists whose is",
        listening::ignore,
    ),
    Command::player(&["unignorechat", "unignore"], "<player|all>", "Shows a player's chat again", listening::unignore),
    Command::player(&["showchat"], SWITCH, "Shows or hides public chat", listening::show_chat),
    Command::player(&["wordfilter"], SWITCH, "Applies the server's word filter to what you read", filter::toggle),
    Command::player(&["wave"], "[0-4]", "Makes a gesture", wave),
];

/// Lets players talk.
pub struct Chat;

impl Feature for Chat {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn cvars(&self) -> &'static [CvarDeclaration] {
        flood::CVARS
    }

    fn map_loaded(&self, game: &mut Game) {
        filter::load(game);
    }

    fn userinfo_changed(&self, game: &mut Game, slot: Slot, old_name: PlayerName) {
        listening::follow_rename(game, slot, old_name);
    }

    fn unknown_command(&self, game: &mut Game, slot: Slot, args: &Args) -> Option<Outcome> {
        Some(typos::unknown_command(game, slot, args))
    }
}

#[derive(Clone, Copy)]
enum Audience {
    Everyone,
    Team,
    One(Slot),
}

fn say(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let text = args.text_from(0);
    // The chat prompt is where people have always typed these, here or in other games.
    match text.split(' ').next().unwrap_or_default() {
        "!w" if text != "!w" => say_person(game, caller, &Args::from_line(text)),
        "!top" | "!wr" | "!pb" | "!rank" | "!rtv" | "!spec" | "!restart" | "!r" if caller != Caller::Console => {
            crate::command::run_line(game, caller, text);
            Ok(())
        }
        _ => speak(game, caller, Audience::Everyone, text),
    }
}

fn say_team(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    speak(game, game.players[slot].id.into(), Audience::Team, args.text_from(0))
}

fn say_person(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let listener = game.players.named(args.get(1).and(args.get(0)).ok_or(Refusal::Usage)?, caller.slot())?;
    speak(game, caller, Audience::One(listener), args.text_from(1))
}

fn speak(game: &mut Game, caller: Caller, audience: Audience, text: &str) -> Outcome {
    let Some(text) = one_line(text) else { return Ok(()) };
    let speaker = caller.slot();
    if let Some(slot) = speaker {
        may_say(game, slot, &text)?;
    }
    let name = speaker.map_or("console".to_owned(), |slot| game.players[slot].name.to_text());
    let team = speaker.and_then(|slot| game.players[slot].team);
    let label = match audience {
        Audience::Everyone => name,
        Audience::Team => format!("({name} to {})", team_name(team)),
        Audience::One(listener) => format!("({name} to {})", game.players[listener].name.to_text()),
    };
    let line = format!("{label}: {text}");
    match audience {
        Audience::One(_) => log_activity(format_args!("{label}: a private message")),
        _ => log_activity(&line),
    }
    if speaker.is_none() || !matches!(audience, Audience::One(_)) {
        game.print_to_console(&line);
    }
    let names: Vec<PlayerName> = speaker.iter().flat_map(|&slot| listening::names_of(&game.players[slot])).collect();
    deliver(game, &label, &text, |listener| {
        let is_addressed = match audience {
            Audience::Everyone => speaker.is_none() || listening::SHOW_CHAT.is_on(listener),
            Audience::Team => listener.team == team,
            Audience::One(addressee) => listener.slot() == addressee,
        };
        let is_ignored = names.iter().any(|&name| listening::ignores(listener, name));
        speaker == Some(listener.slot()) || is_addressed && !is_ignored
    });
    Ok(())
}

/// Lets a player's line through, unless it is a login or they are muted or flooding.
pub fn may_say(game: &mut Game, slot: Slot, text: &str) -> Outcome {
    typos::refuse_passwords(text)?;
    refuse_muted(game, &game.players[slot])?;
    flood::count(game, slot)
}

/// Prints a line from elsewhere to those whom `is_addressed` picks, as each wants it filtered.
pub fn relay(game: &mut Game, label: &str, speaker: PlayerName, text: &str, is_addressed: impl Fn(&Player) -> bool) {
    deliver(game, label, text, |listener| is_addressed(listener) && !listening::ignores(listener, speaker));
}

fn deliver(game: &mut Game, label: &str, text: &str, hears: impl Fn(&Player) -> bool) {
    let (line, filtered) = (format!("{label}: {text}"), format!("{label}: {}", filter::apply(game, text)));
    for slot in game.players.connected_slots() {
        let listener = &game.players[slot];
        if hears(listener) {
            game.print(slot, PrintLevel::Chat, if filter::FILTER.is_on(listener) { &filtered } else { &line });
        }
    }
}

fn refuse_muted(game: &Game, player: &Player) -> Outcome {
    match admin::ban_on(game, player, BanFlags::CHAT) {
        Some(ban) => Err(format!("You are muted {}.", admin::terms(ban)).into()),
        None if admin::conduct(game, player).is_silenced => Err("You are silenced until the next map.".into()),
        None => Ok(()),
    }
}

fn wave(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    const GESTURES: [Gesture; 5] = [Gesture::Flip, Gesture::Salute, Gesture::Taunt, Gesture::Wave, Gesture::Point];
    let number = args.optional::<usize>(0)?.unwrap_or(0);
    player::gesture(game, slot, *GESTURES.get(number).ok_or(Refusal::Usage)?);
    Ok(())
}
