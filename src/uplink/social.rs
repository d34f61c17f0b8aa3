//! The other servers: who plays there, and talking to them.

use jump_ffi::Slot;
use jump_hud::green;
use jump_runs::PlayerName;
use jump_runs::api::{ChatMessage, Done, MAX_CHAT, Servers};

use super::{accounts, clean, link, shown};
use crate::chat;
use crate::command::{Args, Caller, Command, Outcome, Refusal};
use crate::game::{Feature, Game};
use crate::output::{self, Table};
use crate::player::Switch;
use crate::server::log_activity;

const HEARS_CHAT: Switch = Switch { name: "gchat", default: true };
const MAX_SERVERS: usize = 20;
/// Four names of full length fit a line.
const NAMES_PER_LINE: usize = 4;
const MAX_NAMES: usize = 16;

/// Cross-server chat, and the list of servers.
pub struct Social;

impl Feature for Social {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::anyone(&["servers"], "", "Lists the linked servers, with their maps and players", servers),
                Command::player(&["gsay"], "<text>", "Talks to every linked server", say),
                Command::player(&["gchat"], "[on|off]", "Shows or hides chat from `gsay`", |game, slot, args| {
                    let state = if HEARS_CHAT.set_by(game, slot, args)? { "shown" } else { "hidden" };
                    game.tell(slot, format!("Chat from other servers is {state}."));
                    Ok(())
                }),
            ]
        }
    }
}

/// Prints a message, which may be one of this server's own coming back.
pub(super) fn hear_chat(game: &mut Game, server: &str, player: PlayerName, text: &str) {
    let (label, text) = (format!("[{}] {}", clean(server, 24), shown(player)), clean(text, MAX_CHAT));
    log_activity(format_args!("{label}: {text}"));
    game.print_to_console(format!("{label}: {text}"));
    chat::relay(game, &label, player, &text, |listener| HEARS_CHAT.is_on(listener));
}

fn say(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let text = output::one_line(args.text_from(0)).ok_or(Refusal::Usage)?;
    chat::may_say(game, slot, &text)?;
    let player = &game.players[slot];
    let message = ChatMessage { from: accounts::visitor(player), text: text.chars().take(MAX_CHAT).collect() };
    link::ask_for(
        game,
        player.id,
        move |client| client.post::<Done>("/chat", &message),
        |game, _| {
            link::get_mut(game).into_iter().for_each(|link| link.pulse.hurry());
        },
    )
}

fn servers(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    link::ask_for(
        game,
        caller,
        |client| client.get("/servers"),
        move |game, Servers { servers }| {
            let mut table =
                Table::new("Linked servers", format!("{:<24} {:<16} {:>7} Address", "Server", "Map", "Players"));
            for server in servers.iter().take(MAX_SERVERS) {
                let title = clean(if server.title.is_empty() { &server.name } else { &server.title }, 24);
                let (map, address) = (server.map.as_ref().map_or("", |map| map.as_str()), clean(&server.address, 64));
                table.row(format!("{title:<24} {map:<16.16} {:>7} {address}", server.players.len()));
                let names: Vec<String> =
                    server.players.iter().take(MAX_NAMES).map(|&name| green(shown(name))).collect();
                names.chunks(NAMES_PER_LINE).for_each(|line| table.row(format!("  {}", line.join(", "))));
            }
            game.reply(caller, table.text());
        },
    )
}
