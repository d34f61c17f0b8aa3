//! The one list of features, in the order in which their hooks run, and of who hears each event.
//!
//! The order is a rule of the game: stored replays verify only if what moves a player keeps it.

use jump_ffi::Slot;
use jump_runs::replay::EventKind;

use crate::command::Purpose;
use crate::game::{Event, Feature, Game};
use crate::{
    admin, chat, command, cup, daily, display, editor, heat, info, league, learn, maps, medals, options, player,
    practice, race, replay, rivalry, run, server, settings, sounds, spectate, stats, tutorial, uplink, verify, vote,
    weapon, welcome, world,
};

macro_rules! phases {
    ($($(#[doc = $reason:literal])* $phase:ident { $($(#[$condition:meta])* $feature:path,)* })*) => {
        /// Everything that the game does beyond moving and timing players.
        pub const FEATURES: &[&dyn Feature] = &[$($($(#[$condition])* &$feature,)*)*];

        /// A loop over [`FEATURES`] for the hooks of a usercmd or a frame, written out so that an empty one costs nothing.
        #[inline(always)]
        pub fn each_feature(mut hook: impl FnMut(&dyn Feature)) {
            $($($(#[$condition])* hook(&$feature);)*)*
        }
    };
}

phases! {
    /// Settings, who may come in, and which map it is. All the rest reads these. At its end the clocks tick.
    Hosting {
        server::Operation,
        #[cfg(debug_assertions)]
        server::faults::Faults,
        server::Disk,
        settings::Configuration,
        player::Dropping,
        player::Idle,
        info::Information,
        admin::Bans,
        admin::Administration,
        maps::Rotation,
        player::Teams,
        player::Holding,
        player::Preferences,
        player::ClientSettings,
        player::Ticks,
        tutorial::Tutorial,
    }
    /// What moves a player by the map's rules. A respawn comes first, so that a new attempt gets a whole frame.
    Rules {
        world::Respawns,
        weapon::Gear,
        world::Entities,
        weapon::Shots,
        world::Aftermath,
    }
    /// What moves a player at their own wish, overruling the map.
    Practice {
        practice::Hook,
        practice::Takeover,
        practice::Stores,
        practice::Flight,
    }
    /// Sees what the two phases before have left. The witness counts a turn before the recorder stores it, and the
    /// verifier takes the replay that the recorder has made.
    Recording {
        replay::Witness,
        replay::Recorder,
        verify::Verifying,
    }
    /// Keeps account of runs, and moves nobody who is in one.
    Measuring {
        practice::NamedStores,
        practice::Rewind,
        practice::KillGuard,
        heat::Heats,
        learn::LiveGap,
        learn::Splits,
        learn::Efforts,
        learn::JumpStatistics,
        run::Records,
        run::PlayerTotals,
    }
    /// Cameras and figures. A chase copies a player's view, so that view must be complete by now.
    Watching {
        replay::Library,
        replay::Viewer,
        spectate::Chase,
        spectate::Jumpers,
        spectate::Figures,
        race::Race,
        race::Ghost,
    }
    /// The HUD's own widgets and screens, ahead of the community's.
    Screen {
        display::Hud,
        display::Screens,
    }
    /// Nothing here bears on a run, and the order within is free.
    Community {
        uplink::Uplink,
        uplink::GlobalBoards,
        uplink::Accounts,
        uplink::Social,
        uplink::MapLibrary,
        command::Help,
        command::Retired,
        command::Transcript,
        editor::Editor,
        stats::Statistics,
        vote::Votes,
        chat::Chat,
        options::Options,
        sounds::Sounds,
        welcome::Welcome,
        welcome::FamiliarNames,
        welcome::Menus,
        league::League,
        rivalry::Rivalry,
        medals::Medals,
        daily::Daily,
        cup::Cups,
    }
}

macro_rules! purposes {
    ($($word:literal, $help:literal, $examples:literal: $($feature:path),+;)*) => {
        /// The groups of `commands`.
        pub const PURPOSES: &[Purpose] =
            &[$(Purpose { word: $word, help: $help, examples: $examples, features: &[$(&$feature),+] },)*];
    };
}

purposes! {
    "play", "Getting started", "team kill pb wr tutorial":
        player::Teams, player::Idle, welcome::FamiliarNames, welcome::Welcome, tutorial::Tutorial, command::Help;
    "practice", "Learning a map on Easy", "store recall rewind gap splits":
        practice::Stores, practice::NamedStores, practice::Rewind, practice::Hook, practice::Flight, practice::Takeover,
        practice::KillGuard, learn::LiveGap, learn::Splits, learn::Efforts, learn::JumpStatistics, world::Entities;
    "watch", "Replays, races and other players", "replay race chase":
        replay::Viewer, race::Race, race::Ghost, spectate::Chase, spectate::Jumpers;
    "times", "Boards and rankings", "top playertimes mapsleft": stats::Statistics, uplink::GlobalBoards;
    "goals", "Medals, rivals and contests", "mapinfo daily rivals heat cup":
        medals::Medals, daily::Daily, rivalry::Rivalry, heat::Heats, cup::Cups;
    "votes", "Choosing the map", "rtv mapvote votetime yes no": vote::Votes, maps::Rotation;
    "chat", "Talking", "say gsay ignorechat": chat::Chat, uplink::Social;
    "screen", "The HUD, menus and messages", "settings hud messages score":
        display::Hud, display::Screens, welcome::Menus, options::Options;
    "weapons", "Weapons and gear", "use weapnext": weapon::Gear;
    "account", "Your name on all servers", "register login": uplink::Accounts, uplink::Uplink;
    "server", "This server and your link to it", "playerlist netstatus time":
        info::Information, admin::Administration, editor::Editor;
}

type Listeners<E> = &'static [fn(&mut Game, Slot, E)];

impl Event for world::Notice {
    /// The replay holds a notice ahead of the events that it causes.
    const LISTENERS: Listeners<Self> = &[replay::note_notice, weapon::follow_notice, verify::note_notice];
}

impl Event for player::MovedBy {
    const LISTENERS: Listeners<Self> =
        &[world::settle, practice::let_go_of_hook, replay::note_move, learn::interrupt_jump, learn::lose_route];
}

impl Event for world::CheckpointPassed {
    const LISTENERS: Listeners<Self> = &[learn::report_checkpoint];
}

impl Event for weapon::Order {
    const LISTENERS: Listeners<Self> = &[replay::note_order];
}

impl Event for player::CaughtUp {
    const LISTENERS: Listeners<Self> = &[replay::note_catch_up];
}

impl Event for EventKind {
    const LISTENERS: Listeners<Self> = &[replay::note];
}

impl Event for uplink::Delivered {
    const LISTENERS: Listeners<Self> = &[welcome::link_to_page, medals::follow_delivery, daily::follow_delivery];
}
