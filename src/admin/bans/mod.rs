//! Bans and mutes, by name and by address range.

mod commands;
mod syntax;

use jump_ffi::Slot;
use jump_runs::{PlayerName, Team, Timestamp};
use jump_sql::bans::{Ban, BanFlags, BanId, ListBans, Target};

use crate::command::{Caller, Command, Outcome};
use crate::game::{Feature, Game};
use crate::player::{self, Player};

#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    Command::anyone(&["ban"], "<player> <hours|30m|7d|map|forever> [text]",
        "Bans a player by name and address", commands::ban).level(5),
    Command::anyone(&["mute"], "<player> <hours|30m|7d|map|forever> [text]",
        "Mutes a player by name and address", commands::mute).level(5),
    Command::anyone(&["banadd", "addban"], "<ip|name> <range|name> <hours|30m|7d|map|forever> [flags] [text]",
        "Bans a name, or a range such as `10.1.*.*` or `2001:db8::/32`", commands::add).level(5),
    Command::anyone(&["remban"], "<number>", "Lifts a ban", commands::remove).level(5),
    Command::anyone(&["banlist", "listbans"], "[page]", "Lists the bans", commands::list).level(5),
    Command::anyone(&["banflags"], "", "Lists what a ban can forbid", commands::list_flags).level(5),
    Command::console(&["addip"], "<range>", "Bans a range for good; an octet of 0 stands for any", commands::add_ip).level(5),
    Command::console(&["removeip"], "<range>", "Lifts the bans on a range", commands::remove_ip).level(5),
    Command::console(&["listip", "writeip"], "[page]", "Lists the bans, which are always saved",
        |game, args| commands::list(game, Caller::Console, args)).level(5),
];

/// A ban in force.
#[derive(Clone)]
pub struct Listed {
    /// Negative for one that ends with the map, and so is never stored.
    id: BanId,
    ban: Ban,
}

#[derive(Default)]
pub(super) struct BanList(Vec<Listed>);

/// The banned names that a player has had on this connection. A new name lifts nothing.
#[derive(Default)]
pub(super) struct BannedNames(Vec<PlayerName>);

/// Keeps the banned out.
pub struct Bans;

impl Feature for Bans {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn map_loaded(&self, game: &mut Game) {
        game.states.get_mut::<BanList>().0.retain(|listed| listed.id > 0);
        reload(game);
    }

    fn admit(&self, game: &mut Game, slot: Slot) -> Result<(), String> {
        ban_on(game, &game.players[slot], BanFlags::CONNECT)
            .map_or(Ok(()), |ban| Err(format!("You are banned {}.", terms(ban))))
    }

    fn userinfo_changed(&self, game: &mut Game, slot: Slot, old_name: PlayerName) {
        let is_listed = |listed: &Listed| matches!(listed.ban.target, Target::Name(name) if name.looks_like(&old_name));
        let is_banned = game.states.get::<BanList>().0.iter().any(is_listed);
        let former = &mut game.players[slot].states.get_mut::<BannedNames>().0;
        if is_banned && !former.iter().any(|name| name.looks_like(&old_name)) {
            former.push(old_name);
        }
        enforce(game, slot);
    }

    fn permit_name(&self, game: &Game, player: &Player, name: PlayerName) -> bool {
        let now = Timestamp::now();
        let list = game.states.get::<BanList>().0.iter().map(|listed| &listed.ban);
        let mut mutes = list.filter(|ban| ban.flags.contains(BanFlags::CHAT) && hits(ban, player, now)).peekable();
        let is_named = |ban: &Ban| match ban.target {
            Target::Name(muted) => muted.looks_like(&name),
            Target::Network(_) => false,
        };
        mutes.peek().is_none() || mutes.any(is_named)
    }

    fn permit_join(&self, game: &Game, slot: Slot, _: Team) -> Outcome {
        let ban = ban_on(game, &game.players[slot], BanFlags::MOVE);
        ban.map_or(Ok(()), |ban| Err(format!("You may only watch {}.", terms(ban)).into()))
    }
}

/// A ban that forbids a player something.
pub fn ban_on<'a>(game: &'a Game, player: &Player, flag: BanFlags) -> Option<&'a Listed> {
    let now = Timestamp::now();
    let applies = |ban: &Ban| ban.flags.contains(flag) && hits(ban, player, now);
    game.states.get::<BanList>().0.iter().find(|listed| applies(&listed.ban))
}

fn hits(ban: &Ban, player: &Player, now: Timestamp) -> bool {
    let former = &player.states.get::<BannedNames>().0;
    [player.name, player.own_name].iter().chain(former).any(|name| ban.applies(name, player.address, now))
}

/// How long a ban lasts and why, to end a sentence with.
pub fn terms(listed: &Listed) -> String {
    let length = match listed.ban.expires {
        _ if listed.id < 0 => "until the next map".to_owned(),
        Some(end) => format!("until {} UTC", end.utc().format("%Y-%m-%d %H:%M")),
        None => "for good".to_owned(),
    };
    if listed.ban.reason.is_empty() { length } else { format!("{length} ({})", listed.ban.reason) }
}

/// After a start, the banned can get in before storage has answered. They are dropped then.
pub(super) fn reload(game: &mut Game) {
    game.ask(ListBans, |game, stored| match stored {
        Ok(stored) => {
            let list = &mut game.states.get_mut::<BanList>().0;
            list.retain(|listed| listed.id < 0);
            list.extend(stored.into_iter().map(|(id, ban)| Listed { id, ban }));
            enforce_on_all(game);
        }
        Err(error) => log::warn!("the bans cannot be read: {error}"),
    });
}

fn enforce_on_all(game: &mut Game) {
    game.players.connected_slots().for_each(|slot| enforce(game, slot));
}

fn enforce(game: &mut Game, slot: Slot) {
    let player = &game.players[slot];
    if let Some(terms) = ban_on(game, player, BanFlags::CONNECT).map(terms) {
        game.drop_player(slot, &format!("you are banned {terms}"));
    } else if let Some(terms) = player.team.and_then(|_| ban_on(game, player, BanFlags::MOVE)).map(terms) {
        player::join(game, slot, None);
        game.tell(slot, format!("You may only watch {terms}."));
    }
}
