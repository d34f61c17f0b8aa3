//! Server settings, each declared once.

use crate::MsetKind::{self, Number, Switch, Text};
use crate::mset::Value;

/// The declaration of one server setting.
#[derive(Debug)]
pub struct Gset {
    /// The name that files are written with.
    pub name: &'static str,
    /// The values that it takes.
    pub kind: MsetKind,
    /// What it does, in a line.
    pub help: &'static str,
    pub(super) get: fn(&Gsets) -> String,
    pub(super) set: fn(&mut Gsets, &str) -> Option<()>,
}

macro_rules! gsets {
    ($(#[doc = $help:literal] $name:ident: $type:ty = $default:expr, $kind:expr;)*) => {
        /// The settings that hold on every map.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Gsets {
            $(#[doc = $help] pub $name: $type,)*
        }

        impl Default for Gsets {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Gset {
            /// Every setting, by name.
            pub const ALL: &[Gset] = &[$(Gset {
                name: stringify!($name),
                kind: $kind,
                help: $help.trim_ascii(),
                get: |gsets| gsets.$name.write(),
                set: |gsets, text| Value::read(text).map(|value| gsets.$name = value),
            },)*];
        }
    };
}

gsets! {
    /// Minutes that can be added to a map before a time vote needs everyone's yes.
    addedtimemap: i32 = 15, Number(0, 999);
    /// Tells everyone when an admin adds time.
    addtime_announce: bool = true, Switch;
    /// Players may vote to boot an admin.
    allow_admin_boot: bool = true, Switch;
    /// `race` works.
    allow_race_spark: bool = true, Switch;
    /// Minutes that a vote in a map's last minute offers to add; 0 holds no such vote.
    autotime: i32 = 10, Number(0, 100);
    /// Names the admin who cancels a vote.
    cvote_announce: bool = true, Switch;
    /// `flashlight` works.
    flashlight: bool = true, Switch;
    /// Tournament rules: no `store`, hook, `noclip`, replays or map votes.
    gtourney: bool = false, Switch;
    /// The ghost hides within this many units of a player who has hidden the others.
    hideghost: i32 = 300, Number(0, 2000);
    /// The map's time stands still while the server is empty.
    holdtime: bool = true, Switch;
    /// The hook works on Easy and after a finish.
    hook: bool = true, Switch;
    /// The speed at which the hook pulls.
    hookpull: i32 = 750, Number(1, 10000);
    /// The speed at which the hook flies.
    hookspeed: i32 = 1200, Number(1, 10000);
    /// Seconds of idling after which a player who is no admin gives up their place on a full server of 13 or more; 0 is never.
    idle_kick: i32 = 300, Number(0, 86400);
    /// Tenths of a second for which the best times show between maps.
    intermission: i32 = 50, Number(1, 999);
    /// A player gets a jetpack after a finish.
    jetpack: bool = true, Switch;
    /// The most seconds that a map change waits for runs in progress on Hard.
    map_end_grace: i32 = 60, Number(0, 600);
    /// Plays `sound/5_minute.wav` and `sound/1_minute.wav`, if the server has them.
    map_end_warn_sounds: bool = true, Switch;
    /// How many of the last maps cannot be voted for.
    maps_pass: i32 = 5, Number(0, 64);
    /// Failed votes after which a player can call no more on this map; 0 is no limit.
    max_votes: i32 = 3, Number(0, 10);
    /// Seconds into a map before a map vote, with over two players.
    nomapvotetime: i32 = 300, Number(0, 10800);
    /// Seconds into a map before a time vote, with over two players.
    notimevotetime: i32 = 300, Number(0, 10800);
    /// The file in `sound/` that plays on a new record.
    numberone_wav: String = "numberone.wav".to_owned(), Text;
    /// Above 1, a personal best plays one of so many `sound/jump<n>.wav`, in place of `sound/jump.wav`.
    numsoundwavs: i32 = 1, Number(1, 9);
    /// Plays the sounds for a personal best and a record.
    playsound: bool = true, Switch;
    /// Names the admin who passes a vote.
    pvote_announce: bool = true, Switch;
    /// Nobody can join Hard.
    read_only_mode: bool = false, Switch;
    /// `store` works only on the ground.
    store_safe: bool = false, Switch;
    /// A booted player stays out until the next map.
    temp_ban_on_kick: bool = true, Switch;
    /// The most minutes that votes can add to a map.
    voteextratime: i32 = 60, Number(0, 999);
    /// Seconds for which the end-of-map menu is open.
    votingtime: i32 = 20, Number(1, 60);
}

/// One of classic's settings that does nothing here.
pub(super) struct Retired {
    /// The beginnings of its names.
    names: &'static [&'static str],
    pub(super) reason: &'static str,
    /// For one that changed times: the value at which it did not.
    pub(super) neutral: Option<&'static str>,
}

const RETIRED: &[Retired] = &[
    Retired { names: &["time_adjust"], reason: "times are never adjusted", neutral: Some("0") },
    Retired { names: &["walkthru"], reason: "players never block each other", neutral: Some("1") },
    Retired {
        names: &["weapon_fire_min_delay"],
        reason: "launchers pause 500 ms unless a map sets allowsrj",
        neutral: Some("500"),
    },
    Retired {
        names: &["autohop"],
        reason: "every jump takes its own press, so that times compare",
        neutral: Some("0"),
    },
    Retired {
        names: &["dev"],
        reason: "noclip and the hook never work in a run on Hard; use Easy",
        neutral: Some("0"),
    },
    Retired { names: &["fpskick"], reason: "a run outside 20 to 120 fps is unranked instead", neutral: None },
    Retired { names: &["global_"], reason: "set the cvar jump_global_url instead", neutral: None },
    Retired { names: &["html_"], reason: "jump-global serves the web pages", neutral: None },
    Retired { names: &["overtime"], reason: "there is no overtime", neutral: None },
    Retired { names: &["maplist_times"], reason: "play counts are in the database", neutral: None },
    Retired {
        names: &["admin_max_addtime", "debug", "kill_delay", "playtag", "voteseed"],
        reason: "there is nothing for it to switch",
        neutral: None,
    },
    Retired {
        names: &["admin_model", "gbest_time_glow", "ghost_glow", "glow_", "invis", "model_store", "target_glow"],
        reason: "these looks are fixed",
        neutral: None,
    },
    Retired { names: &["numberone_length", "respawn_sound", "transparent"], reason: "it is fixed", neutral: None },
];

/// The retired setting of this lower-case name.
pub(super) fn retired(name: &str) -> Option<&'static Retired> {
    RETIRED.iter().find(|retired| retired.names.iter().any(|start| name.starts_with(start)))
}
