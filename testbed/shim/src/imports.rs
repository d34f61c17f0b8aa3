//! What the game calls. Output for clients goes to the test, in wire format; the rest is the engine's.

use std::ffi::{c_char, c_float, c_int};

use glam::Vec3;
use jump_ffi::abi::{Bool, Cvar, Edict, Import};
use jump_ffi::{Solid, cs};
use jump_host::wire::{Writer, svc};
use jump_rig_link::{Audience, Event, Slot};

use crate::shim::{self, Shim, bytes};

type Text = *const c_char;

const CHANNEL_EVERYWHERE: c_int = 8;
const CHANNEL_RELIABLE: c_int = 16;

unsafe extern "C" {
    fn rig_bprintf(level: c_int, format: Text, ...);
    fn rig_dprintf(format: Text, ...);
    fn rig_cprintf(edict: *mut Edict, level: c_int, format: Text, ...);
    fn rig_centerprintf(edict: *mut Edict, format: Text, ...);
    fn rig_error(format: Text, ...);
}

pub fn table(engine: Import) -> Import {
    Import {
        bprintf: rig_bprintf,
        dprintf: rig_dprintf,
        cprintf: rig_cprintf,
        centerprintf: rig_centerprintf,
        error: rig_error,
        sound,
        positioned_sound,
        configstring,
        modelindex,
        soundindex,
        imageindex,
        setmodel,
        pmove: crate::meter::pmove,
        multicast,
        unicast,
        write_char: write_byte,
        write_byte,
        write_short,
        write_long,
        write_float,
        write_string,
        write_position,
        write_dir,
        write_angle,
        cvar,
        argc,
        argv,
        args,
        add_command_string,
        ..engine
    }
}

fn message(build: impl FnOnce(&mut Writer) -> &mut Writer) -> Vec<u8> {
    let mut writer = Writer(shim::with(Shim::buffer));
    build(&mut writer);
    writer.0
}

fn append(build: impl FnOnce(&mut Writer) -> &mut Writer) {
    shim::with(|shim| {
        build(&mut shim.message);
    });
}

/// In the engine this call goes through the shared write buffer, and would spoil a message under way.
fn require_no_message(call: &str) {
    if shim::with(|shim| !shim.message.0.is_empty()) {
        shim::fail(format!("the game called {call} in the middle of a network message"));
    }
}

fn slot_of(edict: *mut Edict) -> Option<Slot> {
    shim::number_of(edict).checked_sub(1)?.try_into().ok()
}

fn send_to(edict: *mut Edict, reliable: bool, bytes: Vec<u8>) {
    if let Some(slot) = slot_of(edict) {
        shim::report(Event::Sent { to: Audience::One(slot), reliable, bytes });
    }
}

fn print_to_console(text: &[u8]) {
    let mut line = shim::with(Shim::buffer);
    line.extend_from_slice(text);
    shim::report(Event::Console(line));
}

/// The players to whom `reaches`, the engine's `inPVS` or `inPHS`, says that a point is near.
fn near(point: Vec3, reaches: unsafe extern "C" fn(*const Vec3, *const Vec3) -> Bool) -> Audience {
    let slots = shim::with(|shim| shim.in_game.clone()).into_iter();
    // SAFETY: a player in the game has an edict.
    Audience::Several(slots.filter(|&slot| unsafe { reaches(&point, &(*shim::player(slot)).s.origin) } != 0).collect())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rig_on_bprint(level: c_int, text: Text) {
    // SAFETY: printf.c passes a C string.
    let text = unsafe { bytes(text) };
    print_to_console(text);
    shim::report(Event::Broadcast(message(|out| out.u8(svc::PRINT).u8(level as u8).string(text))));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rig_on_cprint(edict: *mut Edict, level: c_int, text: Text) {
    // SAFETY: printf.c passes a C string.
    let text = unsafe { bytes(text) };
    if edict.is_null() {
        return print_to_console(text);
    }
    // SAFETY: the game passes one of its edicts.
    if unsafe { (*edict).client.is_null() } {
        shim::fail("the game printed to an entity that is not a client".to_owned());
    }
    send_to(edict, true, message(|out| out.u8(svc::PRINT).u8(level as u8).string(text)));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rig_on_centerprint(edict: *mut Edict, text: Text) {
    require_no_message("centerprintf");
    // SAFETY: printf.c passes a C string.
    send_to(edict, true, message(|out| out.u8(svc::CENTERPRINT).string(unsafe { bytes(text) })));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rig_on_error(text: Text) {
    // SAFETY: printf.c passes a C string.
    shim::fail(format!("the game raised an error: {}", unsafe { bytes(text) }.escape_ascii()));
}

unsafe extern "C" fn sound(edict: *mut Edict, channel: c_int, index: c_int, volume: f32, reach: f32, delay: f32) {
    // SAFETY: the game's arguments, passed on.
    unsafe { positioned_sound(std::ptr::null(), edict, channel, index, volume, reach, delay) }
}

unsafe extern "C" fn positioned_sound(
    position: *const Vec3,
    edict: *mut Edict,
    channel: c_int,
    index: c_int,
    volume: c_float,
    attenuation: c_float,
    delay: c_float,
) {
    require_no_message("sound");
    if !((0.0..=1.0).contains(&volume) && (0.0..=4.0).contains(&attenuation) && (0.0..=0.255).contains(&delay)) {
        shim::fail(format!("a sound has volume {volume}, attenuation {attenuation} and delay {delay}"));
    }
    // SAFETY: the game passes one of its edicts, and a point or null.
    let (Some(source), position) = (unsafe { (edict.as_ref(), position.as_ref()) }) else { return };
    let centre = if source.solid == Solid::Brush as c_int { (source.mins + source.maxs) / 2.0 } else { Vec3::ZERO };
    let position = position.copied().unwrap_or(source.s.origin + centre);
    let emitter = (shim::number_of(edict) << 3) as i16 | (channel & 7) as i16;
    let bytes = message(|out| {
        let volume_attenuation_position_entity = 15;
        out.u8(svc::SOUND).u8(volume_attenuation_position_entity).u8(index as u8);
        out.u8((volume * 255.0) as u8).u8((attenuation * 64.0) as u8).i16(emitter).position(position)
    });
    let is_everywhere = attenuation == 0.0 || channel & CHANNEL_EVERYWHERE != 0;
    let to = if is_everywhere { Audience::Everyone } else { near(position, shim::engine().in_phs) };
    shim::report(Event::Sent { to, reliable: channel & CHANNEL_RELIABLE != 0, bytes });
}

unsafe extern "C" fn configstring(index: c_int, text: Text) {
    // SAFETY: the game's arguments, passed on.
    unsafe {
        (shim::engine().configstring)(index, text);
        announce(index as u16, bytes(text));
    }
}

fn announce(index: u16, text: &[u8]) {
    require_no_message("configstring, or registered an asset,");
    let bytes = message(|out| out.u8(svc::CONFIGSTRING).i16(index.cast_signed()).string(text));
    shim::report(Event::Sent { to: Audience::Everyone, reliable: true, bytes });
}

/// Tells the test of an asset the first time that the engine gives it an index.
///
/// # Safety
/// `name` is a C string.
unsafe fn register(table: u16, index: c_int, name: Text) -> c_int {
    let slot = table + index as u16;
    if index != 0 && shim::with(|shim| shim.assets.insert(slot)) {
        // SAFETY: the caller's promise.
        announce(slot, unsafe { bytes(name) });
    }
    index
}

unsafe extern "C" fn modelindex(name: Text) -> c_int {
    // SAFETY: the game's argument, passed on.
    unsafe { register(cs::MODELS, (shim::engine().modelindex)(name), name) }
}

unsafe extern "C" fn soundindex(name: Text) -> c_int {
    // SAFETY: the game's argument, passed on.
    unsafe { register(cs::SOUNDS, (shim::engine().soundindex)(name), name) }
}

unsafe extern "C" fn imageindex(name: Text) -> c_int {
    // SAFETY: the game's argument, passed on.
    unsafe { register(cs::IMAGES, (shim::engine().imageindex)(name), name) }
}

unsafe extern "C" fn setmodel(edict: *mut Edict, name: Text) {
    // SAFETY: the game's arguments, passed on.
    unsafe {
        (shim::engine().setmodel)(edict, name);
        register(cs::MODELS, (*edict).s.model.get().into(), name);
    }
}

fn take_message() -> Vec<u8> {
    shim::with(|shim| {
        let next = shim.buffer();
        std::mem::replace(&mut shim.message.0, next)
    })
}

unsafe extern "C" fn multicast(origin: *const Vec3, kind: c_int) {
    // SAFETY: the game passes a point, or null for a message to everyone.
    let origin = unsafe { origin.as_ref() }.copied().unwrap_or_default();
    let to = match kind % 3 {
        0 => Audience::Everyone,
        1 => near(origin, shim::engine().in_phs),
        _ => near(origin, shim::engine().in_pvs),
    };
    shim::report(Event::Sent { to, reliable: kind >= 3, bytes: take_message() });
}

extern "C" fn unicast(edict: *mut Edict, reliable: Bool) {
    send_to(edict, reliable != 0, take_message());
}

extern "C" fn write_byte(value: c_int) {
    append(|out| out.u8(value as u8));
}

extern "C" fn write_short(value: c_int) {
    append(|out| out.i16(value as i16));
}

extern "C" fn write_long(value: c_int) {
    append(|out| out.i32(value));
}

extern "C" fn write_float(_: c_float) {
    shim::fail("the game called WriteFloat, which is an error on Q2PRO".to_owned());
}

extern "C" fn write_angle(degrees: c_float) {
    write_byte((degrees * 256.0 / 360.0) as c_int);
}

unsafe extern "C" fn write_string(text: Text) {
    // SAFETY: the game passes a C string or null.
    append(|out| out.string(unsafe { bytes(text) }));
}

unsafe extern "C" fn write_position(point: *const Vec3) {
    // SAFETY: the game passes a point.
    append(|out| out.position(unsafe { *point }));
}

unsafe extern "C" fn write_dir(direction: *const Vec3) {
    // SAFETY: the game passes a direction or null.
    append(|out| out.direction(unsafe { direction.as_ref() }.copied().unwrap_or_default()));
}

/// On every engine this keeps to the strictest rule, Yamagi 8.70's: without a default, nothing is found. With the
/// cvar `rig_hides_cvars` it stands for an engine that gives the game none at all.
unsafe extern "C" fn cvar(name: Text, default: Text, flags: c_int) -> *mut Cvar {
    let engine = shim::engine();
    // SAFETY: the game's arguments, passed on to the engine's own table.
    unsafe {
        let is_refused = default.is_null() || engine.find_cvar(b"rig_hides_cvars").is_some();
        if is_refused { std::ptr::null_mut() } else { (engine.cvar)(name, default, flags) }
    }
}

extern "C" fn argc() -> c_int {
    let count = shim::with(|shim| Some(shim.arguments.as_ref()?.words.len() as c_int));
    // SAFETY: the engine answers at any time.
    count.unwrap_or_else(|| unsafe { (shim::engine().argc)() })
}

extern "C" fn argv(index: c_int) -> Text {
    let word = shim::with(|shim| {
        Some(shim.arguments.as_ref()?.words.get(index as usize).map_or(c"".as_ptr(), |word| word.as_ptr()))
    });
    // SAFETY: the engine checks the index.
    word.unwrap_or_else(|| unsafe { (shim::engine().argv)(index) })
}

extern "C" fn args() -> Text {
    let rest = shim::with(|shim| Some(shim.arguments.as_ref()?.rest.as_ptr()));
    // SAFETY: the engine answers at any time.
    rest.unwrap_or_else(|| unsafe { (shim::engine().args)() })
}

unsafe extern "C" fn add_command_string(text: Text) {
    // SAFETY: the game passes a C string.
    shim::report(Event::EngineCommand(unsafe { bytes(text) }.to_vec()));
}
