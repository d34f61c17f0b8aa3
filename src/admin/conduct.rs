//! What is held against a player until the map changes. It follows them out of the server and back in.

use std::net::IpAddr;

use jump_ffi::Slot;
use jump_runs::PlayerName;

use super::throttle::origin;
use crate::command::{Args, Caller, Outcome};
use crate::game::Game;
use crate::player::{Player, PlayerId};

const MOST_RECORDS: usize = 512;
const MOST_VISITS: usize = 16;

/// A player who may have left by the time that something is done to them.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    pub id: PlayerId,
    pub name: PlayerName,
    address: Option<IpAddr>,
}

impl Subject {
    /// The player as they are now.
    pub fn of(player: &Player) -> Self {
        Self { id: player.id, name: player.name, address: player.address }
    }

    /// Where the player is now, even if they have left and come back.
    pub fn slot(self, game: &Game) -> Option<Slot> {
        let record = game.states.get::<Records>().0.iter().find(|record| record.visits.contains(&self.id));
        game.players.find(record.map_or(self.id, |record| record.latest.id)).map(Player::slot)
    }
}

/// Ordered from harmless to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Conduct {
    is_booted: bool,
    pub is_silenced: bool,
    pub failed_votes: i32,
}

struct Record {
    latest: Subject,
    /// Every connection that was taken for this player.
    visits: Vec<PlayerId>,
    /// The name that they had when they were silenced.
    silenced_as: Option<PlayerName>,
    conduct: Conduct,
}

impl Record {
    fn has_name(&self, name: PlayerName) -> bool {
        [self.latest.name].iter().chain(&self.silenced_as).any(|known| known.looks_like(&name))
    }
}

#[derive(Default)]
pub(super) struct Records(Vec<Record>);

/// A player's record on this map.
pub fn conduct(game: &Game, player: &Player) -> Conduct {
    let record = game.states.get::<Records>().0.iter().find(|record| record.latest.id == player.id);
    record.map(|record| record.conduct).unwrap_or_default()
}

/// The same, to change.
pub fn conduct_mut(game: &mut Game, subject: Subject) -> &mut Conduct {
    &mut record(game, subject).conduct
}

/// Drops a player, who may not come back on this map.
pub fn boot(game: &mut Game, subject: Subject, reason: &str) {
    let stays_out = game.gsets().temp_ban_on_kick;
    let record = record(game, subject);
    record.conduct.is_booted = stays_out;
    let id = record.latest.id;
    if game.is_here(id.into()) {
        game.drop_player(id.slot, reason);
    }
}

/// Mutes a player on this map.
pub fn silence(game: &mut Game, subject: Subject) {
    let record = record(game, subject);
    (record.conduct.is_silenced, record.silenced_as) = (true, Some(subject.name));
    let id = record.latest.id;
    game.reply(id.into(), "You are silenced until the next map.");
}

/// A silenced player is shown under the name that they were silenced under, and no other.
pub(super) fn permits_name(game: &Game, player: &Player, name: PlayerName) -> bool {
    let record = game.states.get::<Records>().0.iter().find(|record| record.latest.id == player.id);
    let silenced = record.filter(|record| record.conduct.is_silenced);
    silenced.is_none_or(|record| record.silenced_as.is_some_and(|known| known.looks_like(&name)))
}

pub(super) fn unsilence(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    game.find_player(caller, args.text_from(0), move |game, person| {
        let id = person.slot.map(|slot| game.players[slot].id);
        let records = game.states.get_mut::<Records>().0.iter_mut();
        let records = records.filter(|record| Some(record.latest.id) == id || record.has_name(person.name));
        let lifted = records.fold(false, |lifted, record| std::mem::take(&mut record.conduct.is_silenced) | lifted);
        let name = person.name.to_text();
        if !lifted {
            return Err(format!("{name} is not silenced. A mute is lifted with \"remban\".").into());
        }
        game.announce(format!("{} let {name} talk again.", super::public_name(game, caller)));
        Ok(())
    })
}

pub(super) fn remember(game: &mut Game, slot: Slot) {
    let subject = Subject::of(&game.players[slot]);
    record(game, subject).latest = subject;
}

/// Gives a newcomer the record of whoever left under that name or from that address.
pub(super) fn recognise(game: &mut Game, slot: Slot) -> Result<(), String> {
    let (newcomer, own_name) = (Subject::of(&game.players[slot]), game.players[slot].own_name);
    let has_name = |record: &Record| record.has_name(own_name);
    let has_address =
        |record: &Record| newcomer.address.is_some() && origin(record.latest.address) == origin(newcomer.address);
    let records = game.states.get_mut::<Records>().0.iter_mut();
    let record = records
        .filter(|record| record.conduct.is_booted || game.players.find(record.latest.id).is_none())
        .filter(|record| has_name(record) || has_address(record))
        .max_by_key(|record| (record.conduct, has_name(record)));
    match record {
        Some(record) if record.conduct.is_booted => return Err("You were booted, until the next map.".into()),
        Some(record) => {
            record.latest = newcomer;
            record.visits.insert(0, newcomer.id);
            record.visits.truncate(MOST_VISITS);
        }
        None => {}
    }
    Ok(())
}

fn record(game: &mut Game, subject: Subject) -> &mut Record {
    let records = &mut game.states.get_mut::<Records>().0;
    let index = records.iter().position(|record| record.visits.contains(&subject.id)).unwrap_or_else(|| {
        if records.len() >= MOST_RECORDS {
            records.remove((0..records.len()).min_by_key(|&index| records[index].conduct).unwrap_or(0));
        }
        records.push(Record {
            latest: subject,
            visits: vec![subject.id],
            silenced_as: None,
            conduct: Conduct::default(),
        });
        records.len() - 1
    });
    &mut records[index]
}
