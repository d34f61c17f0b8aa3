//! What the engine calls.

use std::ffi::{c_char, c_void};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering};

use jump_ffi::abi::{API_VERSION_EX, Export, ExportEx, Import, ImportEx};
use jump_rig_link::{Entry, Event, SOCKET_VARIABLE, Setup};
use libloading::Library;

use crate::meter::{self, measure};
use crate::shim::{self, Shim};
use crate::{calls, imports, repeatable};

/// The virtual clock in microseconds, which the game reads through a pointer.
pub static CLOCK: AtomicU64 = AtomicU64::new(0);
/// The table that the engine holds.
static TABLE: AtomicPtr<Export> = AtomicPtr::new(std::ptr::null_mut());

pub fn load(engine: Import) -> *mut Export {
    let socket = std::env::var_os(SOCKET_VARIABLE).expect("the shim runs only under jump-testbed");
    let mut test = UnixStream::connect(socket).expect("the test listens");
    let setup: Setup = jump_rig_link::receive(&mut test).expect("the test sends a setup");
    CLOCK.store(setup.clock, Ordering::Relaxed);
    repeatable::CHANCE.store(setup.chance, Ordering::Relaxed);
    meter::IS_ON.store(setup.is_metered, Ordering::Relaxed);
    Shim::install(engine, test);
    if let Err(error) = load_game(&setup, engine) {
        shim::fail(format!("cannot load {}: {error}", setup.library.display()));
    }
    let table = Box::into_raw(Box::new(Export { init, shutdown, spawn_entities, run_frame, ..shim::game() }));
    TABLE.store(table, Ordering::Relaxed);
    table
}

fn load_game(setup: &Setup, engine: Import) -> Result<(), libloading::Error> {
    type Entry<I, E> = unsafe extern "C" fn(*const I) -> *mut E;
    // SAFETY: the test names a game library, and these are the signatures of its entry points.
    unsafe {
        let library = Library::new(&setup.library)?;
        let game = library.get::<Entry<Import, Export>>(b"GetGameAPI")?(&imports::table(engine));
        if let Ok(extended) = library.get::<Entry<ImportEx, ExportEx>>(b"GetGameAPIEx") {
            let game_ex = extended(Box::leak(Box::new(extensions(setup))));
            if setup.filters_entities {
                shim::with(|shim| shim.game_ex = game_ex);
            }
        }
        shim::with(|shim| (shim.game, shim.library) = (game, Some(library)));
    }
    Ok(())
}

/// Q2PRO's second table, which is how the game gets the clock. Its version says whether entities are filtered.
fn extensions(setup: &Setup) -> ImportEx {
    ImportEx {
        version: if setup.filters_entities { API_VERSION_EX } else { API_VERSION_EX - 1 },
        size: size_of::<ImportEx>() as u32,
        local_sound: std::ptr::null(),
        get_configstring: None,
        clip: std::ptr::null(),
        in_vis: std::ptr::null(),
        get_extension: Some(get_extension),
        tag_realloc: std::ptr::null(),
    }
}

unsafe extern "C" fn get_extension(name: *const c_char) -> *mut c_void {
    // SAFETY: the game passes a C string.
    let is_clock = unsafe { shim::bytes(name) } == b"q2jump clock";
    if is_clock { CLOCK.as_ptr().cast() } else { std::ptr::null_mut() }
}

/// The engine reads the edict array from our table, so it has to follow the game's.
fn publish_edicts() {
    let Export { edicts, edict_size, num_edicts, max_edicts, .. } = shim::game();
    let table = TABLE.load(Ordering::Relaxed);
    // SAFETY: `load` made the table, and it is never freed.
    unsafe { *table = Export { edicts, edict_size, num_edicts, max_edicts, ..*table } };
}

unsafe extern "C" fn init() {
    // SAFETY: the engine's call, passed on.
    measure(Entry::Init, || unsafe { (shim::game().init)() });
    publish_edicts();
}

unsafe extern "C" fn shutdown() {
    if shim::with(|shim| shim.is_serving) {
        shim::fail("the engine raised an error inside a call from the game".to_owned());
    }
    // SAFETY: the engine's call, passed on.
    unsafe { (shim::game().shutdown)() };
    drop(shim::with(|shim| shim.library.take()));
    shim::report(Event::Unloaded);
    shim::with(Shim::answer);
}

unsafe extern "C" fn spawn_entities(map: *const c_char, entities: *const c_char, spawn_point: *const c_char) {
    shim::with(|shim| {
        shim.assets.clear();
        shim.in_game.clear();
        shim.loading_frames = 2;
    });
    repeatable::seed_chance();
    // SAFETY: the engine's call, passed on.
    unsafe {
        shim::report(Event::MapStarted(shim::bytes(map).to_vec()));
        measure(Entry::SpawnEntities, || (shim::game().spawn_entities)(map, entities, spawn_point));
    }
    publish_edicts();
}

unsafe extern "C" fn run_frame() {
    if shim::with(|shim| shim.loading_frames) > 0 {
        shim::with(|shim| shim.loading_frames -= 1);
        calls::frame();
    } else {
        calls::serve();
    }
    publish_edicts();
}
