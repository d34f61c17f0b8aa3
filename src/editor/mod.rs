//! Changing a map from inside it: its settings, and the entities of `ent/<map>.add` and `.rem`.

mod clip;
mod draft;
mod msets;
mod outline;
mod readings;
mod saved;
mod saving;

use jump_ffi::Slot;

use crate::command::{Args, Caller, Command, Outcome};
use crate::game::{Feature, Game};
use crate::player::PlayerId;

crate::game::states! {
    OnGame is GameStates.editor {
        lock: Lock => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.editor {
        marks: clip::Marks => Map,
        draft: draft::Draft => Map,
    }
}

const EDITOR: u8 = 3;

#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    Command::anyone(&["mset"], "[name|clear] [value]", "Lists, explains or changes this map's settings", msets::change)
        .level(4),
    Command::anyone(&["msetlist"], "", "Lists this map's settings", msets::list),

    Command::anyone(&["addent"], "[classname <class>|<key> <value>|create|clear]",
        "Drafts an entity where you stand, sets one of its keys, or saves it", draft::edit).level(EDITOR),
    Command::anyone(&["addbox"], "<1-3|4-6 id>",
        "Drafts a small, medium or large box: solid, or from 4 on a checkpoint", draft::add_box).level(EDITOR),
    Command::anyone(&["movebox"], "[x y z]", "Moves the draft to you, or to a point", draft::move_here).level(EDITOR),
    Command::anyone(&["skinbox"], "<1-10>", "Gives the draft a skin", draft::skin).level(EDITOR),
    Command::anyone(&["alignent"], "<x|y|z> [number]", "Lines the draft up with a saved entity, by default the nearest",
        draft::align).level(EDITOR),
    Command::anyone(&["shiftent"], "<x|y|z> <units>", "Moves the draft along an axis", draft::shift).level(EDITOR),
    Command::anyone(&["addclip"], "<mark1|mark2|create|checkpoint id> [x y z]",
        "Marks two corners, then saves an invisible wall or checkpoint between them", clip::edit).level(EDITOR),

    Command::anyone(&["listents", "entlist"], "[page]", "Lists the added entities", saved::list).level(EDITOR),
    Command::anyone(&["moveent"], "<number> [x y z]", "Moves an added entity to you, or to a point",
        saved::move_here).level(EDITOR),
    Command::anyone(&["skinent"], "<number> <1-10>", "Gives an added entity a skin", saved::skin).level(EDITOR),
    Command::anyone(&["rement"], "<number|all>", "Removes an added entity", saved::remove).level(EDITOR),
    Command::anyone(&["remallents"], "<text|weapons|spawns|buttons|list|clear|apply>",
        "Removes the map's own entities whose class contains the text", saved::remove_own).level(EDITOR),
    Command::anyone(&["lock"], "", "Keeps other admins from editing this map, or lets them again", lock).level(EDITOR),
];

/// The in-game editor.
pub struct Editor;

impl Feature for Editor {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn start(&self, game: &mut Game) {
        readings::check_imported_maps(game);
    }

    fn view(&self, game: &mut Game, slot: Slot) {
        if game.players[slot].admin_level > 0 {
            outline::draw(game, slot);
        }
    }
}

/// It ends when its holder leaves or logs out.
#[derive(Default)]
struct Lock(Option<PlayerId>);

fn lock(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    require_unlocked(game, caller)?;
    let holder = caller.slot().map(|slot| game.players[slot].id);
    let lock = &mut game.states.get_mut::<Lock>().0;
    *lock = holder.filter(|_| *lock != holder);
    let line = if lock.is_some() { "Only you can edit this map now." } else { "Every admin can edit this map." };
    game.reply(caller, line);
    Ok(())
}

fn require_unlocked(game: &Game, caller: Caller) -> Outcome {
    let holder = game.states.get::<Lock>().0.and_then(|id| game.players.find(id));
    match holder.filter(|holder| holder.admin_level > 0 && ![Caller::Console, holder.id.into()].contains(&caller)) {
        Some(holder) => Err(format!("{} has locked the editor.", holder.name.to_text()).into()),
        None => Ok(()),
    }
}
