//! Running a server from inside it. Every command here also works from the console and rcon, as `sv <command>`.

mod accounts;
mod bans;
mod conduct;
mod give;
mod house_rules;
mod login;
mod map_list;
mod settings;
mod skins;
mod throttle;
mod times;
mod versions;

use std::fmt::Display;

pub use bans::{Bans, ban_on, terms};
pub use conduct::{Subject, boot, conduct, conduct_mut, silence};
use jump_ffi::Slot;
use jump_runs::{PlayerName, Team};
pub use versions::compare as compare_versions;

use crate::command::{Args, Caller, Command, Outcome};
use crate::game::{Feature, Game};
use crate::player::{self, Player};
use crate::run;
use crate::server::{CvarDeclaration, log_activity};

crate::game::states! {
    OnGame is GameStates.admin {
        accounts: accounts::Accounts => Forever,
        ban_list: bans::BanList => Forever,
        records: conduct::Records => Map,
        models: skins::Models => Map,
        throttle: throttle::Throttle => Forever,
        shared: SharedChanges => Forever,
        notice: versions::Notice => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.admin {
        login: login::Login => Forever,
        banned_names: bans::BannedNames => Forever,
    }
}

#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    Command::player(&["admin"], "[account] [password]", "Logs in as an admin, or lists your rights", login::log_in),
    Command::player(&["unadmin"], "", "Logs out as an admin", login::log_out),
    Command::player(&["autoadmin"], "", "", |_, _, _| Ok(())),
    Command::anyone(&["changepass"], "<account> <old-password> <new-password>",
        "Changes an admin's password; the console needs no old one", accounts::change_password),
    Command::anyone(&["addadmin"], "<account> <password> <level>", "Adds an admin", accounts::add).level(5),
    Command::anyone(&["remadmin"], "<account>", "Removes an admin", accounts::remove).level(5),
    Command::anyone(&["changeadmin"], "<account> <level>", "Changes an admin's level", accounts::change_level).level(5),
    Command::anyone(&["listadmin", "listadmins"], "", "Lists the admins", accounts::list).level(5),

    Command::anyone(&["unsilence"], "<player>", "Lifts a silence", conduct::unsilence).level(1),
    Command::anyone(&["bring"], "<player> [to whom]", "Moves a player who is not on Hard to you, or to another", house_rules::bring).level(1),
    Command::anyone(&["give"], "<all|weapons|ammo|armor|health|jetpack> [player]", "Equips you or another, on Easy", give::give).level(1),
    Command::anyone(&["skinlist"], "", "Lists the models from `models.cfg` that an admin may wear", skins::list).level(5),
    Command::anyone(&["whois"], "<player>", "Shows a player's address and client", house_rules::whois).level(5),
    Command::anyone(&["togglehud"], "", "Switches everyone's HUD off or on", house_rules::toggle_hud).level(5),

    Command::anyone(&["remtime"], "<rank|name> [all] [map]",
        "Removes a best time, or with `all` each of that player's; the next best moves up", times::remove).level(4),
    Command::anyone(&["remalltimes"], "[map]", "Removes all times of a map", times::remove_all).level(4),
    Command::anyone(&["remplayer"], "<name> [text]",
        "Removes a player's times from all maps, and asks the global moderators for a ban", times::remove_player).level(4),
    Command::anyone(&["restoretime"], "[number]", "Undoes a removal; by default this map's latest", times::restore).level(4),
    Command::anyone(&["listremoved"], "[page]", "Lists the removals", times::list_removals).level(4),
    Command::anyone(&["newboard"], "[undo] [map]",
        "Starts a fresh board for a map that has changed; the old one stays viewable", times::new_board).level(4),
    Command::anyone(&["changename"], "<old> <new>", "Gives a player's times a new name", times::rename).level(5),
    Command::anyone(&["mergeplayers"], "<from> <into>", "Credits one player's times to another, for good", times::merge)
        .level(5),

    Command::anyone(&["addmap", "addsinglemap"], "<map>", "Adds a map to the list: an installed one, or one from the map library", map_list::add).level(5),
    Command::anyone(&["addmaps"], "", "Adds the maps named in `addmaps.ini`, or without one every installed map",
        map_list::add_many).level(5),
    Command::anyone(&["remmap"], "<map|number>", "Takes a map off the list; its times are kept", map_list::remove).level(5),
    Command::anyone(&["sortmaps"], "", "Sorts the map list by name", map_list::sort).level(5),
    Command::anyone(&["ratereset"], "", "Sets every map's play count to zero", map_list::reset_plays).level(5),
    Command::anyone(&["updatescores", "test"], "", "Reads the map list and the scores again", map_list::reload).level(5),

    Command::anyone(&["gset"], "[name] [value]", "Lists, explains or changes the server's settings", settings::gset).level(5),
    Command::anyone(&["aset"], "[right|command] [level]", "Lists or changes the levels that admin commands need",
        settings::aset).level(5),
];

/// How many changes to admins and bans from the jump folder's other ports have been taken up.
#[derive(Default)]
struct SharedChanges(u64);

/// Admins' accounts and commands, and the rules that they set for players.
pub struct Administration;

impl Feature for Administration {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn cvars(&self) -> &'static [CvarDeclaration] {
        &[house_rules::PASSWORD]
    }

    fn map_loaded(&self, game: &mut Game) {
        accounts::refresh(game);
        versions::compare(game);
        skins::load(game);
    }

    fn admit(&self, game: &mut Game, slot: Slot) -> Result<(), String> {
        house_rules::check_password(game, slot)?;
        conduct::recognise(game, slot)
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        login::schedule_prompt(game, slot);
        versions::tell(game, slot);
    }

    fn userinfo_changed(&self, game: &mut Game, slot: Slot, _: PlayerName) {
        if game.players[slot].admin_level > 0 {
            player::publish_skin(game, slot);
        }
    }

    fn permit_name(&self, game: &Game, player: &Player, name: PlayerName) -> bool {
        conduct::permits_name(game, player, name)
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        conduct::remember(game, slot);
    }

    fn permit(&self, game: &mut Game, _: Caller, command: &Command, _: &Args) -> Outcome {
        house_rules::permit(game, command)
    }

    /// Logs an admin command. Arguments are left out if it failed, since a password may have slipped among them.
    fn command_ran(&self, game: &mut Game, caller: Caller, command: &Command, args: &Args, outcome: &Outcome) {
        match outcome {
            _ if command.level == 0 => {}
            Err(_) => log(game, caller, format_args!("{} was refused", command.name())),
            Ok(()) if command.takes_a_password() => log(game, caller, command.name()),
            Ok(()) => log(game, caller, format!("{} {}", command.name(), args.words().join(" ")).trim_end()),
        }
    }

    fn skin_of<'a>(&self, game: &Game, player: &'a Player) -> Option<&'a str> {
        skins::own_skin(game, player)
    }

    fn permit_join(&self, game: &Game, _: Slot, team: Team) -> Outcome {
        house_rules::permit_join(game, team)
    }

    fn frame(&self, game: &mut Game) {
        login::prompt(game);
        let changes = game.storage.status().shared_changes;
        if std::mem::replace(&mut game.states.get_mut::<SharedChanges>().0, changes) != changes {
            accounts::refresh(game);
            bans::reload(game);
        }
    }
}

/// Has all that is shown of the boards read again, and the bans, after a decision here or on the global service.
pub fn boards_changed(game: &mut Game) {
    run::reload_records(game);
    run::refresh_totals(game);
    versions::compare(game);
    bans::reload(game);
}

/// Notes in `activity.txt` what an admin did.
pub fn log(game: &Game, caller: Caller, deed: impl Display) {
    let who = caller.slot().map_or_else(
        || "console".to_owned(),
        |slot| {
            format!("{} ({})", login::account(&game.players[slot]).unwrap_or("none"), game.players[slot].name.to_text())
        },
    );
    log_activity(format_args!("admin {who}: {deed}"));
}

/// What players are told that the caller is called, at the start of a sentence.
pub fn public_name(game: &Game, caller: Caller) -> String {
    caller.slot().map_or_else(|| "The console".to_owned(), |slot| game.players[slot].name.to_text())
}

/// What a ban, removal or edit is signed with.
pub fn signature(game: &Game, caller: Caller) -> String {
    caller.slot().and_then(|slot| login::account(&game.players[slot])).unwrap_or("console").to_owned()
}
