//! Stores with names, and keeping all stores in the database under their owner's name.

use jump_ffi::Slot;
use jump_mapfile::Msets;
use jump_runs::PlayerName;
use jump_sql::stores::{GetStores, MAX_NAMED_STORES, SetStore};

use super::Snapshot;
use super::stored::Store;
use super::stores::{self, Recent};
use crate::command::{Args, Command, Outcome};
use crate::game::{Feature, Game};
use crate::world::stored::Frozen;

/// The row that holds the unnamed stores. No store can be given this name.
const RECENT_ROW: &str = "*";
const MAX_NAMED: usize = MAX_NAMED_STORES as usize - 1;
const MAX_NAME_LENGTH: usize = 16;

/// Stores that outlast a connection and a map change.
pub struct NamedStores;

#[derive(Default)]
pub(super) struct Shelf {
    owner: Option<PlayerName>,
    stores: Vec<(String, Snapshot)>,
    /// The unnamed stores as the database has them; `None` until it has answered.
    saved_recent: Option<Vec<u8>>,
}

impl Feature for NamedStores {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(&["stores"], "", "Lists your stores on this map", list),
                Command::player(&["unstore"], "<name>", "Deletes a named store", delete),
            ]
        }
    }

    fn map_changing(&self, game: &mut Game, _: &mut Msets) {
        game.players.connected_slots().for_each(|slot| save_recent(game, slot));
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        load(game, slot);
    }

    fn userinfo_changed(&self, game: &mut Game, slot: Slot, old_name: PlayerName) {
        let player = &game.players[slot];
        if player.is_present() && player.name.key() != old_name.key() {
            save_recent(game, slot);
            *game.players[slot].states.get_mut() = Recent::default();
            stores::place_marker(game, slot);
            load(game, slot);
        }
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        save_recent(game, slot);
    }
}

/// Keeps a snapshot under a name, in place of any that has it.
pub(super) fn keep(game: &mut Game, slot: Slot, name: &str, snapshot: &Snapshot) -> Outcome {
    let is_word = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    if !is_word || name.len() > MAX_NAME_LENGTH || !name.contains(|letter: char| letter.is_ascii_alphabetic()) {
        return Err(
            format!("A store's name has up to {MAX_NAME_LENGTH} letters, digits, - and _, with a letter.").into()
        );
    }
    if !game.has_room_to_ask(game.players[slot].id.into()) {
        return Err("Your last stores are still being saved; try again in a moment.".into());
    }
    let shelf = game.players[slot].states.get_mut::<Shelf>();
    shelf.remove(name);
    if shelf.stores.len() >= MAX_NAMED {
        return Err(format!("You have {MAX_NAMED} named stores here; reuse a name or \"unstore\" one.").into());
    }
    shelf.stores.push((name.to_owned(), snapshot.clone()));
    write(game, slot, name, serde_json::to_vec(&Store::freeze(snapshot)).ok());
    game.tell(slot, format!("Stored as \"{name}\"."));
    Ok(())
}

/// The store of that name, in any letter case.
pub(super) fn find<'a>(game: &'a Game, slot: Slot, name: &str) -> Result<&'a Snapshot, String> {
    game.players[slot].states.get::<Shelf>().find(name).ok_or_else(|| unknown(name))
}

fn unknown(name: &str) -> String {
    format!("You have no store \"{name}\" on this map; \"stores\" lists them.")
}

fn list(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let states = &game.players[slot].states;
    let numbered = (1..).zip(&states.get::<Recent>().0).map(|(number, store): (u8, _)| (number.to_string(), store));
    let named = states.get::<Shelf>().stores.iter().map(|(name, store)| (name.clone(), store));
    let lines: Vec<String> = numbered
        .chain(named)
        .map(|(name, store)| {
            let (time, [x, y, z]) = (store.elapsed.to_string(), store.body.origin.to_array());
            format!("{name:MAX_NAME_LENGTH$} {time:>8} s  at {x:.0} {y:.0} {z:.0}")
        })
        .collect();
    if lines.is_empty() {
        return Err("You have no stores on this map; \"store [name]\" makes one.".into());
    }
    game.tell(slot, lines.join("\n"));
    Ok(())
}

fn delete(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let name: String = args.required(0)?;
    find(game, slot, &name)?;
    game.players[slot].states.get_mut::<Shelf>().remove(&name);
    write(game, slot, &name, None);
    game.tell(slot, format!("Store \"{name}\" is deleted."));
    Ok(())
}

fn load(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    let (id, owner) = (player.id, player.name);
    *player.states.get_mut() = Shelf { owner: Some(owner), ..Shelf::default() };
    game.ask_on_map(GetStores { player: owner, map: game.level.name.clone() }, move |game, rows| {
        let shelf = game.players.find(id).map(|player| player.states.get::<Shelf>());
        if shelf.is_some_and(|shelf| shelf.owner == Some(owner) && shelf.saved_recent.is_none()) {
            unpack(game, slot, rows);
        }
    });
}

/// What was stored while the rows were on their way is newer than they are.
fn unpack(game: &mut Game, slot: Slot, rows: Vec<(String, Vec<u8>)>) {
    let states = &mut game.players[slot].states;
    states.get_mut::<Shelf>().saved_recent = Some(b"[]".to_vec());
    for (name, json) in rows {
        let outcome = if name == RECENT_ROW {
            states.get_mut::<Shelf>().saved_recent = Some(json.clone());
            serde_json::from_slice(&json).map(|older: Vec<Store>| states.get_mut::<Recent>().append(older.thaw()))
        } else {
            serde_json::from_slice(&json).map(|store: Store| states.get_mut::<Shelf>().add_if_new(&name, store.thaw()))
        };
        if let Err(error) = outcome {
            log::warn!("store \"{name}\" on {} cannot be read: {error}", game.level.name);
        }
    }
    stores::place_marker(game, slot);
}

/// Unnamed stores change many times a minute, so they are written only when their owner or the map goes.
fn save_recent(game: &mut Game, slot: Slot) {
    let states = &game.players[slot].states;
    let json = serde_json::to_vec(&states.get::<Recent>().0.iter().map(Store::freeze).collect::<Vec<_>>()).ok();
    let saved = &states.get::<Shelf>().saved_recent;
    if saved.is_some() && *saved != json {
        write(game, slot, RECENT_ROW, json);
    }
}

fn write(game: &mut Game, slot: Slot, name: &str, state: Option<Vec<u8>>) {
    let player = &game.players[slot];
    let (id, Some(owner)) = (player.id, player.states.get::<Shelf>().owner) else { return };
    let request = SetStore { player: owner, map: game.level.name.clone(), name: name.to_owned(), state };
    if name == RECENT_ROW {
        game.storage.ask(request);
    } else {
        game.ask_for(id, request, |_, _, ()| {});
    }
}

impl Shelf {
    fn find(&self, name: &str) -> Option<&Snapshot> {
        self.stores.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, store)| store)
    }

    fn add_if_new(&mut self, name: &str, store: Snapshot) {
        if self.find(name).is_none() {
            self.stores.push((name.to_owned(), store));
        }
    }

    fn remove(&mut self, name: &str) {
        self.stores.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
    }
}
