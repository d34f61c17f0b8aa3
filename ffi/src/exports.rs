//! The functions that the engine calls. Each runs inside the one panic guard.

use std::cell::{Cell, UnsafeCell};
use std::ffi::{c_char, c_int};
use std::rc::Rc;

use crate::edicts::Edicts;
use crate::engine::Extensions;
use crate::{Call, Engine, Game, MAX_EDICTS, Slot, UserCmd, abi, guard, text};

/// The size of the buffer that `ClientConnect` gets.
const USERINFO_BUFFER: usize = 512;
const NO_SAVES: &[u8] = b"q2jump has no saved games: times and replays are saved as they are set.\n";

/// Makes the crate a game library that runs the given [`Game`].
#[macro_export]
macro_rules! export_game {
    ($game:ty) => {
        /// The entry point of every Quake 2 engine.
        ///
        /// # Safety
        /// Only an engine may call this, with its import table.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn GetGameAPI(import: *const $crate::abi::Import) -> *mut $crate::abi::Export {
            // SAFETY: as the caller promises.
            unsafe { $crate::exports::get_game_api::<$game>(import) }
        }

        /// Q2PRO's second entry point.
        ///
        /// # Safety
        /// Only an engine may call this, with its extended import table.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn GetGameAPIEx(import: *const $crate::abi::ImportEx) -> *const $crate::abi::ExportEx {
            // SAFETY: as the caller promises.
            unsafe { $crate::exports::get_game_api_ex::<$game>(import) }
        }
    };
}

/// All that outlives a call. The library may stay mapped between loads, so `get_game_api` resets it.
struct Library {
    import: Cell<Option<abi::Import>>,
    extensions: Cell<Extensions>,
    export: UnsafeCell<Option<abi::Export>>,
    export_ex: UnsafeCell<Option<abi::ExportEx>>,
    /// Held here too, so that the engine's pointers stay good if the game fails to start.
    edicts: UnsafeCell<Option<Rc<Edicts>>>,
    /// A boxed game of the one type that the library exports, or null.
    game: Cell<*mut ()>,
    in_call: Cell<bool>,
}

// SAFETY: an engine calls its game from one thread, and nothing else reaches this value.
unsafe impl Sync for Library {}

static LIBRARY: Library = Library {
    import: Cell::new(None),
    extensions: Cell::new(Extensions { filters_entities: false, clock: None }),
    export: UnsafeCell::new(None),
    export_ex: UnsafeCell::new(None),
    edicts: UnsafeCell::new(None),
    game: Cell::new(std::ptr::null_mut()),
    in_call: Cell::new(false),
};

/// The body of `GetGameAPI`.
///
/// # Safety
/// `import` is a live engine's table, the engine keeps to the game API from here on, and `G` is the same in
/// every call.
#[doc(hidden)]
pub unsafe fn get_game_api<G: Game>(import: *const abi::Import) -> *mut abi::Export {
    // SAFETY: the table is on the caller's stack, so it is copied.
    LIBRARY.import.set(Some(unsafe { *import }));
    LIBRARY.extensions.set(Extensions::default());
    LIBRARY.in_call.set(false);
    let export = abi::Export {
        apiversion: abi::API_VERSION,
        init: init::<G>,
        shutdown: shutdown::<G>,
        spawn_entities: spawn_entities::<G>,
        write_game: write_game::<G>,
        read_game: read_game::<G>,
        write_level: ignore_level,
        read_level: ignore_level,
        client_connect: client_connect::<G>,
        client_begin: client_begin::<G>,
        client_userinfo_changed: client_userinfo_changed::<G>,
        client_disconnect: client_disconnect::<G>,
        client_command: client_command::<G>,
        client_think: client_think::<G>,
        run_frame: run_frame::<G>,
        server_command: server_command::<G>,
        edicts: std::ptr::null_mut(),
        edict_size: size_of::<abi::Edict>() as c_int,
        num_edicts: 0,
        max_edicts: MAX_EDICTS as c_int,
    };
    // SAFETY: no engine holds the table between loads.
    unsafe { (*LIBRARY.export.get()).insert(export) }
}

/// The body of `GetGameAPIEx`.
///
/// # Safety
/// `import` is a live engine's table, of at least the size that it states.
#[doc(hidden)]
pub unsafe fn get_game_api_ex<G: Game>(import: *const abi::ImportEx) -> *const abi::ExportEx {
    // SAFETY: every version starts with these two fields, and the rest is read only if it is there.
    let (version, clock) = unsafe {
        let whole = (*import).size as usize >= size_of::<abi::ImportEx>();
        let get_extension = if whole { (*import).get_extension } else { None };
        ((*import).version, get_extension.map(|get| get(c"q2jump clock".as_ptr())))
    };
    LIBRARY.extensions.set(Extensions {
        filters_entities: version >= abi::API_VERSION_EX,
        clock: clock.filter(|clock| !clock.is_null()).map(|clock| clock.cast_const().cast()),
    });
    let export = abi::ExportEx {
        version: abi::API_VERSION_EX,
        size: size_of::<abi::ExportEx>() as u32,
        get_extension: None,
        can_save: Some(can_save),
        prep_frame: None,
        restart_filesystem: None,
        customize_entity_to_client: Some(customize_entity_to_client::<G>),
        entity_visible_to_client: Some(entity_visible_to_client::<G>),
    };
    // SAFETY: no engine holds the table between loads.
    unsafe { (*LIBRARY.export_ex.get()).insert(export) }
}

/// Lends out the game, unless it failed to start or is lent out already.
fn borrow_game<G: Game, T>(work: impl FnOnce(&mut G) -> Option<T>) -> Option<T> {
    if LIBRARY.in_call.replace(true) {
        return None;
    }
    // SAFETY: `in_call` was false, so there is no other reference.
    let result = unsafe { LIBRARY.game.get().cast::<G>().as_mut() }.and_then(work);
    LIBRARY.in_call.set(false);
    result
}

fn enter<G: Game, T>(call: Call, work: impl FnOnce(&mut G) -> T) -> Option<T> {
    borrow_game(|game: &mut G| {
        let result = guard(call, || work(game));
        if result.is_none() {
            guard(format_args!("the recovery from {call}"), || game.recover(call));
        }
        result
    })
}

fn enter_for<G: Game, T>(
    edict: *mut abi::Edict,
    call: fn(Slot) -> Call,
    work: impl FnOnce(&mut G, Slot) -> T,
) -> Option<T> {
    // SAFETY: only `init` and `shutdown` change the field.
    let edicts = unsafe { (*LIBRARY.edicts.get()).as_ref() }?;
    let slot = edicts.slot_at(edicts.index_of(edict)?)?;
    enter(call(slot), |game| work(game, slot))
}

unsafe extern "C" fn init<G: Game>() {
    crate::guard::install_hook();
    // SAFETY: `get_game_api` came first, and no other call is under way.
    unsafe {
        let (Some(import), Some(export)) = (LIBRARY.import.get(), &mut *LIBRARY.export.get()) else { return };
        let export: *mut abi::Export = export;
        let game = guard(Call::Init, || {
            let (engine, fitness) = Engine::new(import, export, LIBRARY.extensions.get());
            *LIBRARY.edicts.get() = Some(engine.edicts.clone());
            fitness.and_then(|()| G::init(engine))
        });
        match game.unwrap_or_else(|| Err("it panicked; see logs/server.txt".to_owned())) {
            Ok(game) => LIBRARY.game.set(Box::into_raw(Box::new(game)).cast()),
            Err(reason) => {
                let notice = text::CText::<1024>::new(format!("q2jump cannot start: {reason}\n").as_bytes());
                (import.dprintf)(c"%s".as_ptr(), notice.as_ptr());
            }
        }
    }
}

unsafe extern "C" fn shutdown<G: Game>() {
    let game = LIBRARY.game.replace(std::ptr::null_mut());
    if !game.is_null() {
        // SAFETY: `init` boxed it. If a call is under way, the engine hit an error inside an import and will `longjmp`
        // over that call, so its reference is never used again. The game must still save what it holds and end its threads.
        let game = unsafe { Box::from_raw(game.cast::<G>()) };
        guard(Call::Shutdown, || game.shutdown());
    }
    // SAFETY: the engine is done with the entities.
    unsafe { *LIBRARY.edicts.get() = None };
    LIBRARY.in_call.set(false);
}

unsafe extern "C" fn spawn_entities<G: Game>(map: *const c_char, entities: *const c_char, _spawn_point: *const c_char) {
    // SAFETY: both strings last through the call.
    let (map, entities) = unsafe { (text::borrow(map), text::borrow(entities)) };
    enter(Call::SpawnEntities, |game: &mut G| {
        game.engine().begin_map();
        game.spawn_entities(map, entities);
    });
}

unsafe extern "C" fn write_game<G: Game>(_file: *const c_char, autosave: abi::Bool) {
    if autosave == 0 {
        refuse_save::<G>();
    }
}

unsafe extern "C" fn read_game<G: Game>(_file: *const c_char) {
    refuse_save::<G>();
}

fn refuse_save<G: Game>() {
    enter(Call::SaveOrLoadGame, |game: &mut G| game.engine().print_to_console(NO_SAVES));
}

/// Yamagi and R1Q2 save the level on every `gamemap`, so this is not worth a message.
unsafe extern "C" fn ignore_level(_file: *const c_char) {}

unsafe extern "C" fn can_save() -> abi::Bool {
    if let Some(import) = LIBRARY.import.get() {
        // SAFETY: the format takes exactly one string.
        unsafe { (import.dprintf)(c"%s".as_ptr(), text::CText::<128>::new(NO_SAVES).as_ptr()) };
    }
    0
}

unsafe extern "C" fn client_connect<G: Game>(edict: *mut abi::Edict, userinfo: *mut c_char) -> abi::Bool {
    // SAFETY: the string lasts through the call, and is not borrowed when it is rewritten below.
    let text = unsafe { text::borrow(userinfo) };
    let connect = |game: &mut G, slot| {
        let has_extra = !userinfo.is_null() && game.engine().features().contains(crate::Features::EXTRA_USERINFO);
        // SAFETY: with that feature agreed, the engine's own keys follow the terminator as a second string.
        let extra = if has_extra { unsafe { text::borrow(userinfo.add(text.len() + 1)) } } else { &[] };
        game.client_connect(slot, &[text, extra].concat())
    };
    let reason = match enter_for(edict, Call::ClientConnect, connect) {
        Some(Ok(())) => return 1,
        Some(Err(reason)) => reason,
        None => "The server failed to admit you.".to_owned(),
    };
    let refusal = refusal(&reason);
    if !userinfo.is_null() {
        // SAFETY: the buffer holds `USERINFO_BUFFER` bytes, and the refusal is shorter.
        unsafe { userinfo.cast::<u8>().copy_from(refusal.as_ptr(), refusal.len()) };
    }
    0
}

/// A whole userinfo string that carries only the reason, so that it fits whatever the client sent.
fn refusal(reason: &str) -> Vec<u8> {
    let allowed = |byte: &u8| (b' '..=b'~').contains(byte) && !b"\\\";".contains(byte);
    let mut userinfo = b"\\rejmsg\\".to_vec();
    userinfo.extend(reason.bytes().filter(allowed).take(USERINFO_BUFFER / 2));
    userinfo.push(0);
    userinfo
}

unsafe extern "C" fn client_begin<G: Game>(edict: *mut abi::Edict) {
    enter_for(edict, Call::ClientBegin, G::client_begin);
}

unsafe extern "C" fn client_userinfo_changed<G: Game>(edict: *mut abi::Edict, userinfo: *mut c_char) {
    // SAFETY: the string lasts through the call.
    let userinfo = unsafe { text::borrow(userinfo) };
    enter_for(edict, Call::ClientUserinfoChanged, |game: &mut G, slot| game.client_userinfo_changed(slot, userinfo));
}

unsafe extern "C" fn client_disconnect<G: Game>(edict: *mut abi::Edict) {
    enter_for(edict, Call::ClientDisconnect, G::client_disconnect);
}

unsafe extern "C" fn client_command<G: Game>(edict: *mut abi::Edict) {
    enter_for(edict, Call::ClientCommand, G::client_command);
}

unsafe extern "C" fn client_think<G: Game>(edict: *mut abi::Edict, command: *mut UserCmd) {
    // SAFETY: the command lasts through the call.
    if let Some(&command) = unsafe { command.as_ref() } {
        enter_for(edict, Call::ClientThink, |game: &mut G, slot| game.client_think(slot, command));
    }
}

unsafe extern "C" fn run_frame<G: Game>() {
    if LIBRARY.game.get().is_null() {
        end_server();
    }
    enter(Call::RunFrame, |game: &mut G| {
        game.engine().begin_frame();
        game.run_frame();
        game.engine().end_frame();
    });
}

/// Ends a server whose game has not started. Every frame asks anew, since Yamagi holds back what was queued while a
/// map loaded until a player joins.
fn end_server() {
    let Some(import) = LIBRARY.import.get() else { return };
    // SAFETY: the table is the calling engine's, which copies the text.
    unsafe {
        let is_in_a_client = import.find_cvar(b"dedicated").is_some_and(|dedicated| dedicated.number() == 0.0);
        (import.add_command_string)(if is_in_a_client { c"killserver\n" } else { c"quit\n" }.as_ptr());
    }
}

unsafe extern "C" fn server_command<G: Game>() {
    enter(Call::ServerCommand, G::server_command);
}

unsafe extern "C" fn entity_visible_to_client<G: Game>(viewer: *mut abi::Edict, entity: *mut abi::Edict) -> abi::Bool {
    let visible = borrow_game(|game: &mut G| {
        let engine = game.engine();
        Some(engine.is_visible(engine.edicts.index_of(viewer)?, engine.edicts.index_of(entity)?))
    });
    visible.unwrap_or(true).into()
}

unsafe extern "C" fn customize_entity_to_client<G: Game>(
    viewer: *mut abi::Edict,
    entity: *mut abi::Edict,
    sent: *mut crate::EntityState,
) -> abi::Bool {
    let state = borrow_game(|game: &mut G| {
        let engine = game.engine();
        engine.state_for(engine.edicts.index_of(viewer)?, engine.edicts.index_of(entity)?)
    });
    // SAFETY: the engine's buffer begins with a state. It reads no more of it for a game without protocol extensions.
    state.map(|state| unsafe { sent.write(state) }).is_some().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_stays_one_value_and_fits_the_buffer() {
        assert_eq!(refusal("No \"a\\b\";\n"), b"\\rejmsg\\No ab\0");
        assert!(refusal(&"x".repeat(2000)).len() <= USERINFO_BUFFER);
    }
}
