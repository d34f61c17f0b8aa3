//! The test's calls, made on the game as the engine would make them for a real client.

use std::sync::atomic::Ordering;

use jump_ffi::abi::Edict;
use jump_ffi::{Cvar, EntityEvent, EntityState, Features, ServerFlags};
use jump_rig_link::{Call, Entry, Event, Slot};

use crate::arguments::Arguments;
use crate::exports::CLOCK;
use crate::meter::measure;
use crate::shim::{self, Shim, c_string, player};
use crate::workers;

/// The engine's userinfo buffer, which the game may write to.
const USERINFO_SIZE: usize = 512;

/// Takes calls until one hands control to the engine.
pub fn serve() {
    shim::with(|shim| shim.is_serving = true);
    while shim::with(|shim| shim.is_serving) {
        shim::with(Shim::answer);
        let Ok(calls) = shim::with(|shim| jump_rig_link::receive::<Vec<Call>>(&mut shim.test)) else {
            std::process::exit(0);
        };
        calls.into_iter().for_each(perform);
    }
}

fn perform(call: Call) {
    let game = shim::game();
    // SAFETY: the test names only slots below `maxclients`, whose edicts and clients the game keeps valid.
    unsafe {
        match call {
            Call::Clock(microseconds) => CLOCK.store(microseconds, Ordering::Relaxed),
            Call::Connect { slot, userinfo, address } => connect(slot, &userinfo, &address),
            Call::Begin(slot) => {
                shim::with(|shim| shim.in_game.insert(slot));
                call_for(slot, Entry::Client, |edict| (game.client_begin)(edict));
            }
            Call::Userinfo(slot, text) => {
                let mut text = buffer(&text);
                call_for(slot, Entry::Client, |edict| (game.client_userinfo_changed)(edict, text.as_mut_ptr().cast()));
            }
            Call::Disconnect(slot) => {
                call_for(slot, Entry::Client, |edict| (game.client_disconnect)(edict));
                shim::with(|shim| shim.in_game.remove(&slot));
            }
            Call::Command(slot, line) => {
                with_arguments(&line, || call_for(slot, Entry::Command, |edict| (game.client_command)(edict)));
            }
            Call::Think(slot, mut command) => {
                call_for(slot, Entry::Think, |edict| (game.client_think)(edict, &raw mut command));
            }
            Call::TracedThink(slot, command) => {
                shim::with(|shim| shim.last_move = None);
                perform(Call::Think(slot, command));
                shim::report(Event::Moved(shim::with(|shim| shim.last_move)));
            }
            Call::Ping(slot, ms) => (*(*player(slot)).client).ping = ms.into(),
            Call::AwaitWorkers => workers::await_idle(),
            Call::Frame => frame(),
            Call::ServerCommand(line) => with_arguments(&line, || (game.server_command)()),
            Call::SetCvar(name, value) => {
                (shim::engine().cvar_forceset)(c_string(&name).as_ptr(), c_string(&value).as_ptr());
            }
            Call::ReadCvar(name) => shim::report(Event::Cvar(cvar(&name))),
            Call::ReadPlayer(slot) => shim::report(Event::Player(Box::new((*(*player(slot)).client).ps))),
            Call::ReadEntities(viewer) => shim::report(Event::Entities(entities_for(viewer))),
            Call::RunEngine(text) => {
                (shim::engine().add_command_string)(c_string(&text).as_ptr());
                shim::with(|shim| shim.is_serving = false);
            }
        }
    }
}

fn call_for<T>(slot: Slot, entry: Entry, call: impl FnOnce(*mut Edict) -> T) -> T {
    let edict = player(slot);
    measure(entry, || call(edict))
}

/// Runs a frame, keeps what it would send, and clears the events as the engine does.
pub fn frame() {
    let run_frame = shim::game().run_frame;
    // SAFETY: a map is loaded.
    measure(Entry::Frame, || unsafe { run_frame() });
    let game = shim::game();
    let mut sent = Vec::new();
    for number in 1..game.num_edicts as u16 {
        let address = game.edicts.wrapping_byte_add(usize::from(number) * game.edict_size as usize);
        // SAFETY: edicts below `num_edicts` exist, and the game is not running.
        let edict = unsafe { &mut *address };
        if is_sent(edict) {
            sent.push(edict.s.as_received(number, edict.s.packed_solid()));
        }
    }
    let viewers =
        shim::with(|shim| if shim.game_ex.is_null() { Vec::new() } else { shim.in_game.iter().copied().collect() });
    let sent_to_each = viewers.into_iter().map(|viewer| (viewer, as_sent_to(viewer, &sent))).collect();
    for entity in &sent {
        // SAFETY: as above.
        unsafe { (*shim::edict(entity.number() as usize)).s.event = EntityEvent::NONE };
    }
    shim::with(|shim| (shim.last_frame, shim.last_frame_for) = (sent, sent_to_each));
    shim::report(Event::FrameEnded);
}

fn entities_for(viewer: Option<Slot>) -> Vec<EntityState> {
    shim::with(|shim| viewer.and_then(|viewer| shim.last_frame_for.get(&viewer)).unwrap_or(&shim.last_frame).clone())
}

/// As Q2PRO's `SV_BuildClientFrame` asks the game about each entity.
fn as_sent_to(viewer: Slot, entities: &[EntityState]) -> Vec<EntityState> {
    // SAFETY: the game keeps its table alive, and is asked about its own edicts, between frames as on Q2PRO.
    unsafe {
        let (game_ex, viewer) = (*shim::with(|shim| shim.game_ex), player(viewer));
        let edict = |entity: &EntityState| shim::edict(entity.number() as usize);
        let is_visible =
            |entity: &&EntityState| game_ex.entity_visible_to_client.is_none_or(|ask| ask(viewer, edict(entity)) != 0);
        let customized = |entity: &EntityState| {
            let mut own = EntityState::default();
            let has_own =
                game_ex.customize_entity_to_client.is_some_and(|ask| ask(viewer, edict(entity), &raw mut own) != 0);
            if has_own { own } else { *entity }
        };
        entities.iter().filter(is_visible).map(customized).collect()
    }
}

fn is_sent(edict: &Edict) -> bool {
    let state = &edict.s;
    let shows = state.model.get() != 0 || !state.effects.is_empty() || state.sound.get() != 0 || state.event.get() != 0;
    shows && edict.svflags & ServerFlags::NO_CLIENT.bits() == 0
}

fn connect(slot: Slot, userinfo: &[u8], address: &str) {
    let is_agreed = |side: &[u8]| {
        let bits = cvar(side).and_then(|value| String::from_utf8_lossy(&value).parse().ok()).unwrap_or(0);
        Features::from_bits_retain(bits).contains(Features::EXTRA_USERINFO)
    };
    let extra: &[u8] = if is_agreed(b"sv_features") && is_agreed(b"g_features") { b"\0\\major\\34" } else { b"" };
    let mut text = buffer(&[userinfo, extra, b"\\ip\\", address.as_bytes()].concat());
    let (game, text) = (shim::game(), text.as_mut_ptr().cast());
    // SAFETY: the slot is valid, and the buffer is terminated and as large as the game expects.
    unsafe {
        if call_for(slot, Entry::Client, |edict| (game.client_connect)(edict, text)) == 0 {
            shim::report(Event::Refused(slot, shim::bytes(text).to_vec()));
        } else {
            call_for(slot, Entry::Client, |edict| (game.client_userinfo_changed)(edict, text));
        }
    }
}

/// Twice the usual size, as Q2PRO's is for the second info string.
fn buffer(userinfo: &[u8]) -> Vec<u8> {
    let mut buffer = userinfo[..userinfo.len().min(USERINFO_SIZE - 1)].to_vec();
    buffer.resize(2 * USERINFO_SIZE, 0);
    buffer
}

fn cvar(name: &[u8]) -> Option<Vec<u8>> {
    // SAFETY: the table is the engine's own, and this is its thread.
    unsafe { shim::engine().find_cvar(name) }.map(Cvar::text)
}

fn with_arguments(line: &[u8], call: impl FnOnce()) {
    shim::with(|shim| shim.arguments = Some(Arguments::split(line)));
    call();
    shim::with(|shim| shim.arguments = None);
}
