//! The menus that the join menu leads to.

use jump_ffi::Slot;
use jump_hud::screens::MenuLine::{Blank, Note, Title};

use crate::command::{Args, Command, Outcome};
use crate::display::{self, Choices};
use crate::game::{Feature, Game};
use crate::options::Messages;
use crate::player::Switch;
use crate::run::TopTimes;
use crate::{maps, vote};

/// Each switch's label, its command, and where it stands until that is used. The command names the preference too.
const SWITCHES: [(&str, Switch); 7] = [
    ("Clean HUD", Switch { name: "cleanhud", default: false }),
    ("Other players", Switch { name: "jumpers", default: true }),
    ("The record's ghost", Switch { name: "ghost", default: true }),
    ("Jump lengths", Switch { name: "showjumps", default: false }),
    ("Others' finishes", Switch { name: "showtimes", default: true }),
    ("Chat", Switch { name: "showchat", default: true }),
    ("Recall with speed", Switch { name: "velstore", default: false }),
];
const REPLAYS_LISTED: usize = 8;

/// Settings, replays and votes, without the console.
pub struct Menus;

impl Feature for Menus {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(&["settings"], "", "Opens the menu of your settings", |game, slot, args| {
                    open(game, slot, args, settings)
                }),
                Command::player(&["replaymenu"], "", "Opens the menu of this map's replays", |game, slot, args| {
                    open(game, slot, args, replays)
                }),
                Command::player(&["votemenu"], "", "Opens the menu of votes", |game, slot, args| {
                    open(game, slot, args, votes)
                }),
            ]
        }
    }
}

fn open(game: &mut Game, slot: Slot, _: &Args, menu: fn(&Game, Slot) -> Choices) -> Outcome {
    display::open_menu(game, slot, menu);
    Ok(())
}

fn titled(title: &str) -> Choices {
    Choices::default().line(Title(title.into())).line(Blank)
}

fn with_way_back(menu: Choices) -> Choices {
    menu.line(Blank).choice("Back", "", "menu main")
}

fn settings(game: &Game, slot: Slot) -> Choices {
    let (player, position) = (&game.players[slot], |is_on| if is_on { "on" } else { "off" });
    let is_classic = display::has_classic_hud(game, player);
    let mut menu = titled("Settings").choice(
        "Classic HUD",
        position(is_classic),
        format!("hud classic {}", position(!is_classic)),
    );
    for (label, switch) in SWITCHES {
        menu = menu.choice(
            label,
            position(switch.is_on(player)),
            format!("{} {}", switch.name, position(!switch.is_on(player))),
        );
    }
    for (label, kind) in [("Hints", Messages::HINTS), ("Medals", Messages::MEDALS), ("Lost places", Messages::RIVALRY)]
    {
        menu = menu.choice(label, position(kind.are_wanted(game, player)), format!("messages {}", kind.word()));
    }
    with_way_back(menu)
}

fn replays(game: &Game, _: Slot) -> Choices {
    let watchable = game.states.get::<TopTimes>().entries().iter().filter(|entry| entry.replay_bytes > 0);
    let mut menu = titled("Replays");
    if watchable.clone().next().is_none() {
        return with_way_back(menu.line(Note("This map has none yet".into())));
    }
    for entry in watchable.take(REPLAYS_LISTED) {
        menu = menu.choice(
            format!("{} {}", entry.rank, entry.player.to_text()),
            entry.time.to_string(),
            format!("replay #{}", entry.rank),
        );
    }
    let menu = menu.line(Blank).choice("Watch your best", "", "replay self").choice("Race the record", "", "race");
    with_way_back(menu.choice("Race your best", "", "race self").choice("Stop racing", "", "race off"))
}

fn votes(game: &Game, _: Slot) -> Choices {
    let menu = titled("Votes");
    if let Some(motion) = vote::in_progress(game) {
        return with_way_back(menu.line(Note(motion)).line(Blank).choice("Yes", "", "yes").choice("No", "", "no"));
    }
    let wishes = [
        ("A random map", "random"),
        ("One you have not done", "todo"),
        ("An easy one", "tier 1"),
        ("One that suits you", "suggest"),
        ("The map of the day", "daily"),
        ("Win back a place", "revenge"),
        ("The tutorial", jump_course::Lesson::MAP),
    ];
    let menu = wishes.into_iter().fold(menu, |menu, (label, wish)| match wish {
        jump_course::Lesson::MAP => menu.choice(label, "", "tutorial"),
        _ => menu.choice(label, "", format!("mapvote {wish}")),
    });
    with_way_back(if maps::time_left(game).is_some() {
        menu.choice("Ten more minutes", "", "votetime 10")
    } else {
        menu
    })
}
