//! What a player can ask about the server, the others and their own link.

mod link;

use jump_ffi::{Slot, UserCmd};
use jump_runs::Timestamp;

use crate::command::{Args, Caller, Command, Outcome};
use crate::game::{Feature, Game};
use crate::output::{Table, spell_duration};
use crate::player::{Player, team_name};
use crate::{VERSION, maps};

crate::game::states! {
    OnGame is GameStates.info {
        started: Started => Forever,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.info {
        drift: link::Drift => Map,
        told_unranked: link::ToldUnranked => Attempt,
    }
}

const COMMANDS: &[Command] = &[
    Command::anyone(&["playerlist", "players"], "", "Lists the players, with the numbers that commands take", players),
    Command::anyone(
        &["netstatus"],
        "[player]",
        "Shows ping, fps and clock drift, and whether a run will rank",
        link::status,
    ),
    Command::anyone(&["!fps"], "", "Lists everyone's declared and measured frame rate", link::frame_rates),
    Command::anyone(&["time", "timeleft"], "", "Shows the date, and the time left on this map", time),
    Command::anyone(&["uptime"], "", "Shows how long the game has been running", uptime),
    Command::anyone(&["!version"], "", "Shows the game's version", version),
    Command::player(&["coord"], "", "Shows where you are", coordinates),
];

#[derive(Default)]
struct Started(std::time::Duration);

/// Answers questions.
pub struct Information;

impl Feature for Information {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn start(&self, game: &mut Game) {
        game.states.get_mut::<Started>().0 = game.engine.now();
    }

    fn input_arrived(&self, game: &mut Game, slot: Slot, command: &UserCmd, _: &UserCmd) {
        link::count(game, slot, command.msec);
    }

    fn frame(&self, game: &mut Game) {
        link::watch(game);
    }
}

fn players(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let mut table = Table::new(format!("Players on {}", game.level.name), format!("No. {:<15} Ping Team", "Name"));
    for player in game.players.connected() {
        let (ping, name) = (game.engine.ping(player.slot()).min(9999), player.name.to_text());
        table.row(format!(
            "{:>3} {name:<15} {ping:>4} {:<9} {}",
            player.number(),
            team_name(player.team),
            notes(player)
        ));
    }
    game.reply(caller, table.text());
    Ok(())
}

fn notes(player: &Player) -> String {
    let notes = [(!player.is_present(), "loading"), (player.is_idle(), "idle"), (player.admin_level > 0, "admin")];
    notes.iter().filter(|(applies, _)| *applies).map(|&(_, note)| note).collect::<Vec<_>>().join(" ")
}

fn time(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let left = maps::time_left(game).map_or("no time limit".into(), |left| spell_duration(left.as_secs()) + " left");
    let now = Timestamp::now().utc().format("%Y-%m-%d %H:%M");
    game.reply(caller, format!("It is {now} UTC. {} has {left}.", game.level.name));
    Ok(())
}

fn uptime(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let seconds = (game.engine.now() - game.states.get::<Started>().0).as_secs();
    game.reply(caller, format!("The game has been running for {}.", spell_duration(seconds)));
    Ok(())
}

fn version(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    game.reply(caller, format!("q2jump {VERSION}"));
    Ok(())
}

fn coordinates(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let body = &game.players[slot].body;
    let ([x, y, z], yaw) = (body.origin.to_array(), body.view_angles.y.rem_euclid(360.0));
    game.tell(slot, format!("You are at {x:.0} {y:.0} {z:.0}, facing {yaw:.0}."));
    Ok(())
}
