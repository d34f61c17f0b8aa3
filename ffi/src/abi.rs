//! Game API 3 as C sees it. Only this crate and test shims need these types; the game uses `Engine`.

use std::ffi::{c_char, c_float, c_int, c_void};

use glam::Vec3;

use crate::state::{EntityState, MoveState, PlayerState, UserCmd};

pub const API_VERSION: c_int = 3;
pub const API_VERSION_EX: u32 = 3;

/// C's `qboolean`: four bytes, and any non-zero value is true.
pub type Bool = c_int;
type Text = *const c_char;
type Vector = *const Vec3;

/// `game_import_t`: what the engine offers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Import {
    pub bprintf: unsafe extern "C" fn(c_int, Text, ...),
    pub dprintf: unsafe extern "C" fn(Text, ...),
    pub cprintf: unsafe extern "C" fn(*mut Edict, c_int, Text, ...),
    pub centerprintf: unsafe extern "C" fn(*mut Edict, Text, ...),
    pub sound: unsafe extern "C" fn(*mut Edict, c_int, c_int, c_float, c_float, c_float),
    pub positioned_sound: unsafe extern "C" fn(Vector, *mut Edict, c_int, c_int, c_float, c_float, c_float),
    pub configstring: unsafe extern "C" fn(c_int, Text),
    pub error: unsafe extern "C" fn(Text, ...),
    pub modelindex: unsafe extern "C" fn(Text) -> c_int,
    pub soundindex: unsafe extern "C" fn(Text) -> c_int,
    pub imageindex: unsafe extern "C" fn(Text) -> c_int,
    pub setmodel: unsafe extern "C" fn(*mut Edict, Text),
    pub trace: unsafe extern "C" fn(Vector, Vector, Vector, Vector, *mut Edict, c_int) -> Trace,
    pub pointcontents: unsafe extern "C" fn(Vector) -> c_int,
    pub in_pvs: unsafe extern "C" fn(Vector, Vector) -> Bool,
    pub in_phs: unsafe extern "C" fn(Vector, Vector) -> Bool,
    pub set_area_portal_state: unsafe extern "C" fn(c_int, Bool),
    pub areas_connected: unsafe extern "C" fn(c_int, c_int) -> Bool,
    pub linkentity: unsafe extern "C" fn(*mut Edict),
    pub unlinkentity: unsafe extern "C" fn(*mut Edict),
    pub box_edicts: unsafe extern "C" fn(Vector, Vector, *mut *mut Edict, c_int, c_int) -> c_int,
    pub pmove: unsafe extern "C" fn(*mut Pmove),
    pub multicast: unsafe extern "C" fn(Vector, c_int),
    pub unicast: unsafe extern "C" fn(*mut Edict, Bool),
    pub write_char: unsafe extern "C" fn(c_int),
    pub write_byte: unsafe extern "C" fn(c_int),
    pub write_short: unsafe extern "C" fn(c_int),
    pub write_long: unsafe extern "C" fn(c_int),
    pub write_float: unsafe extern "C" fn(c_float),
    pub write_string: unsafe extern "C" fn(Text),
    pub write_position: unsafe extern "C" fn(Vector),
    pub write_dir: unsafe extern "C" fn(Vector),
    pub write_angle: unsafe extern "C" fn(c_float),
    pub tag_malloc: unsafe extern "C" fn(c_int, c_int) -> *mut c_void,
    pub tag_free: unsafe extern "C" fn(*mut c_void),
    pub free_tags: unsafe extern "C" fn(c_int),
    pub cvar: unsafe extern "C" fn(Text, Text, c_int) -> *mut Cvar,
    pub cvar_set: unsafe extern "C" fn(Text, Text) -> *mut Cvar,
    pub cvar_forceset: unsafe extern "C" fn(Text, Text) -> *mut Cvar,
    pub argc: unsafe extern "C" fn() -> c_int,
    pub argv: unsafe extern "C" fn(c_int) -> Text,
    pub args: unsafe extern "C" fn() -> Text,
    pub add_command_string: unsafe extern "C" fn(Text),
    /// Never call it: dedicated Yamagi leaves it uninitialised.
    pub debug_graph: *const c_void,
}

/// `game_export_t`: what the game offers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Export {
    pub apiversion: c_int,
    pub init: unsafe extern "C" fn(),
    pub shutdown: unsafe extern "C" fn(),
    pub spawn_entities: unsafe extern "C" fn(Text, Text, Text),
    pub write_game: unsafe extern "C" fn(Text, Bool),
    pub read_game: unsafe extern "C" fn(Text),
    pub write_level: unsafe extern "C" fn(Text),
    pub read_level: unsafe extern "C" fn(Text),
    pub client_connect: unsafe extern "C" fn(*mut Edict, *mut c_char) -> Bool,
    pub client_begin: unsafe extern "C" fn(*mut Edict),
    pub client_userinfo_changed: unsafe extern "C" fn(*mut Edict, *mut c_char),
    pub client_disconnect: unsafe extern "C" fn(*mut Edict),
    pub client_command: unsafe extern "C" fn(*mut Edict),
    pub client_think: unsafe extern "C" fn(*mut Edict, *mut UserCmd),
    pub run_frame: unsafe extern "C" fn(),
    pub server_command: unsafe extern "C" fn(),
    pub edicts: *mut Edict,
    pub edict_size: c_int,
    pub num_edicts: c_int,
    pub max_edicts: c_int,
}

/// Q2PRO's `game_import_ex_t`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ImportEx {
    pub version: u32,
    pub size: u32,
    pub local_sound: *const c_void,
    pub get_configstring: Option<unsafe extern "C" fn(c_int) -> Text>,
    pub clip: *const c_void,
    pub in_vis: *const c_void,
    pub get_extension: Option<unsafe extern "C" fn(Text) -> *mut c_void>,
    pub tag_realloc: *const c_void,
}

/// Q2PRO's `game_export_ex_t`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ExportEx {
    pub version: u32,
    pub size: u32,
    pub get_extension: Option<unsafe extern "C" fn(Text) -> *mut c_void>,
    pub can_save: Option<unsafe extern "C" fn() -> Bool>,
    pub prep_frame: Option<unsafe extern "C" fn()>,
    pub restart_filesystem: Option<unsafe extern "C" fn()>,
    pub customize_entity_to_client: Option<unsafe extern "C" fn(*mut Edict, *mut Edict, *mut EntityState) -> Bool>,
    pub entity_visible_to_client: Option<unsafe extern "C" fn(*mut Edict, *mut Edict) -> Bool>,
}

/// The part of `edict_t` that the engine knows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Edict {
    pub s: EntityState,
    pub client: *mut Client,
    pub inuse: Bool,
    pub linkcount: c_int,
    pub area: [*mut c_void; 2],
    pub num_clusters: c_int,
    pub clusternums: [c_int; 16],
    pub headnode: c_int,
    pub areanum: c_int,
    pub areanum2: c_int,
    pub svflags: c_int,
    pub mins: Vec3,
    pub maxs: Vec3,
    pub absmin: Vec3,
    pub absmax: Vec3,
    pub size: Vec3,
    pub solid: c_int,
    pub clipmask: c_int,
    pub owner: *mut Edict,
}

/// The part of `gclient_t` that the engine knows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Client {
    pub ps: PlayerState,
    pub ping: c_int,
    pub client_num: c_int,
}

/// `cplane_t`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: Vec3,
    pub dist: c_float,
    pub kind: u8,
    pub signbits: u8,
    pub pad: [u8; 2],
}

/// `csurface_t`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Surface {
    pub name: [u8; 16],
    pub flags: c_int,
    pub value: c_int,
}

/// `trace_t`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Trace {
    pub allsolid: Bool,
    pub startsolid: Bool,
    pub fraction: c_float,
    pub endpos: Vec3,
    pub plane: Plane,
    pub surface: *mut Surface,
    pub contents: c_int,
    pub ent: *mut Edict,
}

/// `pmove_t`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Pmove {
    pub s: MoveState,
    pub cmd: UserCmd,
    pub snapinitial: Bool,
    pub numtouch: c_int,
    pub touchents: [*mut Edict; 32],
    pub viewangles: Vec3,
    pub viewheight: c_float,
    pub mins: Vec3,
    pub maxs: Vec3,
    pub groundentity: *mut Edict,
    pub watertype: c_int,
    pub waterlevel: c_int,
    pub trace: unsafe extern "C" fn(Vector, Vector, Vector, Vector) -> Trace,
    pub pointcontents: unsafe extern "C" fn(Vector) -> c_int,
}

/// The start of `cvar_t`; the rest differs by engine.
#[repr(C)]
pub struct Cvar {
    pub name: Text,
    pub string: Text,
    pub latched_string: Text,
    pub flags: c_int,
    pub modified: Bool,
    pub value: c_float,
    pub next: *mut Cvar,
}

/// Asserts a struct's size and its fields' offsets, each as `64-bit | 32-bit` or as one figure for both.
macro_rules! assert_layout {
    ($type:ty, $($size:literal)|+; $($field:ident @ $($offset:literal)|+),* $(,)?) => {
        const _: () = {
            assert!(size_of::<$type>() == for_target(&[$($size),+]));
            $(assert!(std::mem::offset_of!($type, $field) == for_target(&[$($offset),+]));)*
        };
    };
}

const fn for_target(figures: &[usize]) -> usize {
    if cfg!(target_pointer_width = "64") { figures[0] } else { figures[figures.len() - 1] }
}

assert_layout!(Import, 352 | 176; trace @ 96 | 48, pmove @ 168 | 84, write_char @ 192 | 96, cvar @ 288 | 144,
    debug_graph @ 344 | 172);
assert_layout!(Export, 152 | 80; init @ 8 | 4, edicts @ 128 | 64, edict_size @ 136 | 68, num_edicts @ 140 | 72,
    max_edicts @ 144 | 76);
assert_layout!(ImportEx, 56 | 32; local_sound @ 8, get_extension @ 40 | 24);
assert_layout!(ExportEx, 56 | 32; get_extension @ 8, entity_visible_to_client @ 48 | 28);
assert_layout!(EntityState, 84; origin @ 4, angles @ 16, old_origin @ 28, model @ 40, model2 @ 44, model3 @ 48,
    model4 @ 52, frame @ 56, skin @ 60, effects @ 64, render @ 68, packed_solid @ 72, sound @ 76, event @ 80);
assert_layout!(MoveState, 28; origin @ 4, velocity @ 10, flags @ 16, time @ 17, gravity @ 18, delta_angles @ 20);
assert_layout!(PlayerState, 184; view_angles @ 28, view_offset @ 40, kick_angles @ 52, gun_angles @ 64,
    gun_offset @ 76, gun @ 88, gun_frame @ 92, blend @ 96, fov @ 112, view_flags @ 116, stats @ 120);
assert_layout!(Client, 192; ping @ 184, client_num @ 188);
assert_layout!(UserCmd, 16; buttons @ 1, angles @ 2, forward @ 8, side @ 10, up @ 12, impulse @ 14, light_level @ 15);
assert_layout!(Plane, 20; dist @ 12, kind @ 16, signbits @ 17);
assert_layout!(Surface, 24; flags @ 16, value @ 20);
assert_layout!(Trace, 72 | 56; startsolid @ 4, fraction @ 8, endpos @ 12, plane @ 24, surface @ 48 | 44,
    contents @ 56 | 48, ent @ 64 | 52);
assert_layout!(Pmove, 384 | 240; cmd @ 28, snapinitial @ 44, numtouch @ 48, touchents @ 56 | 52,
    viewangles @ 312 | 180, viewheight @ 324 | 192, mins @ 328 | 196, maxs @ 340 | 208, groundentity @ 352 | 220,
    watertype @ 360 | 224, waterlevel @ 364 | 228, trace @ 368 | 232, pointcontents @ 376 | 236);
assert_layout!(Cvar, 48 | 28; string @ 8 | 4, latched_string @ 16 | 8, flags @ 24 | 12, modified @ 28 | 16,
    value @ 32 | 20, next @ 40 | 24);
assert_layout!(Edict, 280 | 260; client @ 88 | 84, inuse @ 96 | 88, linkcount @ 100 | 92, area @ 104 | 96,
    num_clusters @ 120 | 104, clusternums @ 124 | 108, headnode @ 188 | 172, areanum @ 192 | 176,
    areanum2 @ 196 | 180, svflags @ 200 | 184, mins @ 204 | 188, maxs @ 216 | 200, absmin @ 228 | 212,
    absmax @ 240 | 224, size @ 252 | 236, solid @ 264 | 248, clipmask @ 268 | 252, owner @ 272 | 256);
