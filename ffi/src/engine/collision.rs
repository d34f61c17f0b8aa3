//! Traces, visibility and the engine's player movement.

use std::cell::Cell;
use std::ffi::c_int;
use std::mem::MaybeUninit;

use arrayvec::ArrayVec;
use glam::Vec3;

use super::Engine;
use crate::constants::{Contents, MAX_EDICTS, SurfaceFlags};
use crate::{Bounds, EntityId, MoveState, Slot, UserCmd, abi};

/// Yamagi stops the map on a portal number above the BSP's count, which no import reveals; see `set_area_portal`.
const MAX_AREA_PORTALS: usize = 1024;

/// Where a moving box stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trace {
    /// The whole way was inside something solid.
    pub all_solid: bool,
    pub start_solid: bool,
    /// How much of the way was clear: 1 if nothing was hit.
    pub fraction: f32,
    pub end: Vec3,
    pub normal: Vec3,
    pub surface: SurfaceFlags,
    /// What was hit; the world on a miss.
    pub entity: EntityId,
}

/// What one command did to a player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveResult {
    pub state: MoveState,
    pub view_angles: Vec3,
    pub view_height: f32,
    pub bounds: Bounds,
    pub ground: Option<EntityId>,
    pub liquid: Contents,
    /// 0 dry, 1 feet, 2 waist, 3 eyes.
    pub water_level: u8,
}

/// The solids other than the map itself that a player ran into, each once.
pub type Touched = ArrayVec<EntityId, 32>;

/// `Pmove`'s trace callback has no argument for who is moving.
#[derive(Clone, Copy)]
struct Mover {
    engine: *const Engine,
    edict: *mut abi::Edict,
    mask: Contents,
}

struct CurrentMover(Cell<Mover>);

// SAFETY: only an `Engine` and the `Pmove` that it calls reach this, and an `Engine` stays on the game thread.
unsafe impl Sync for CurrentMover {}

static MOVER: CurrentMover =
    CurrentMover(Cell::new(Mover { engine: std::ptr::null(), edict: std::ptr::null_mut(), mask: Contents::empty() }));

unsafe extern "C" fn trace_for_mover<const IS_LAYERED: bool>(
    start: *const Vec3,
    mins: *const Vec3,
    maxs: *const Vec3,
    end: *const Vec3,
) -> abi::Trace {
    let mover = MOVER.0.get();
    // SAFETY: only `Pmove` calls this, within `move_player`, which set the mover.
    unsafe {
        if IS_LAYERED {
            (*mover.engine).stage(swept(*start, Bounds::new(*mins, *maxs), *end));
        }
        ((*mover.engine).import.trace)(start, mins, maxs, end, mover.edict, mover.mask.bits())
    }
}

unsafe extern "C" fn contents_for_mover(point: *const Vec3) -> c_int {
    // SAFETY: as in `trace_for_mover`.
    unsafe { (*MOVER.0.get().engine).contents(*point).bits() }
}

fn swept(start: Vec3, bounds: Bounds, end: Vec3) -> Bounds {
    bounds.at(start).around_both(bounds.at(end))
}

impl Engine {
    /// Runs the engine's `Pmove`. Its rules follow the client being served, so call it from that client's think.
    /// `snap` says that the state is not what the last command left.
    #[inline]
    pub fn move_player(
        &mut self,
        slot: Slot,
        state: MoveState,
        command: UserCmd,
        snap: bool,
        mask: Contents,
        touched: &mut Touched,
    ) -> MoveResult {
        let mut pmove = abi::Pmove {
            s: state,
            cmd: command,
            snapinitial: snap.into(),
            numtouch: 0,
            touchents: [std::ptr::null_mut(); 32],
            viewangles: Vec3::ZERO,
            viewheight: 0.0,
            mins: Vec3::ZERO,
            maxs: Vec3::ZERO,
            groundentity: std::ptr::null_mut(),
            watertype: 0,
            waterlevel: 0,
            trace: if self.layers.is_empty() { trace_for_mover::<false> } else { trace_for_mover::<true> },
            pointcontents: if self.layers.is_empty() { self.import.pointcontents } else { contents_for_mover },
        };
        MOVER.0.set(Mover { engine: self, edict: self.edicts.edict(slot.entity().index()), mask });
        // SAFETY: the struct is complete, and both callbacks are valid during the call.
        unsafe { (self.import.pmove)(&mut pmove) };

        let others =
            pmove.touchents.iter().take(pmove.numtouch as usize).filter(|&&edict| edict != self.edicts.edict(0));
        for entity in others.filter_map(|&edict| self.id_of(edict)) {
            if !touched.contains(&entity) {
                touched.push(entity);
            }
        }
        MoveResult {
            state: pmove.s,
            view_angles: pmove.viewangles,
            view_height: pmove.viewheight,
            bounds: Bounds::new(pmove.mins, pmove.maxs),
            ground: self.id_of(pmove.groundentity),
            liquid: Contents::from_bits_retain(pmove.watertype),
            water_level: pmove.waterlevel as u8,
        }
    }

    /// Moves a box from `start` to `end` through everything in `mask`, but `skip`, its owner and what it owns.
    pub fn trace(&self, start: Vec3, bounds: Bounds, end: Vec3, skip: Option<EntityId>, mask: Contents) -> Trace {
        self.stage(swept(start, bounds, end));
        // R1Q2 may write to the start.
        let mut start = start;
        // SAFETY: the vectors live through the call, and a surface belongs to the loaded map.
        let (trace, surface) = unsafe {
            let skip = self.pointer(skip);
            let trace = (self.import.trace)(&raw mut start, &bounds.mins, &bounds.maxs, &end, skip, mask.bits());
            (trace, trace.surface.as_ref().map_or(0, |surface| surface.flags))
        };
        Trace {
            all_solid: trace.allsolid != 0,
            start_solid: trace.startsolid != 0,
            fraction: trace.fraction,
            end: trace.endpos,
            normal: trace.plane.normal,
            surface: SurfaceFlags::from_bits_retain(surface),
            entity: self.id_of(trace.ent).unwrap_or(EntityId::WORLD),
        }
    }

    /// What fills the map at a point.
    pub fn contents(&self, point: Vec3) -> Contents {
        self.stage(Bounds::POINT.at(point));
        // SAFETY: the vector lives through the call.
        Contents::from_bits_retain(unsafe { (self.import.pointcontents)(&point) })
    }

    /// Replaces `found` with the linked triggers whose boxes touch `bounds`, in the engine's order.
    pub fn triggers_in(&self, bounds: Bounds, found: &mut Vec<EntityId>) {
        const AREA_TRIGGERS: i32 = 2;
        self.stage(bounds);
        let mut buffer = MaybeUninit::<[*mut abi::Edict; MAX_EDICTS]>::uninit();
        let first = buffer.as_mut_ptr().cast::<*mut abi::Edict>();
        // SAFETY: the buffer holds every edict there is, and the engine fills as many as it reports.
        let edicts = unsafe {
            let count = (self.import.box_edicts)(&bounds.mins, &bounds.maxs, first, MAX_EDICTS as i32, AREA_TRIGGERS);
            std::slice::from_raw_parts(first, count.clamp(0, MAX_EDICTS as i32) as usize)
        };
        found.clear();
        found.extend(edicts.iter().filter_map(|&edict| self.id_of(edict)));
    }

    /// Whether one point might be seen from another.
    pub fn in_sight(&self, from: Vec3, to: Vec3) -> bool {
        // SAFETY: the vectors live through the call.
        unsafe { (self.import.in_pvs)(&from, &to) != 0 }
    }

    /// Whether one point might be heard from another.
    pub fn in_earshot(&self, from: Vec3, to: Vec3) -> bool {
        // SAFETY: the vectors live through the call.
        unsafe { (self.import.in_phs)(&from, &to) != 0 }
    }

    /// Opens or shuts an area portal. `portals_in_map` is the number of records in the BSP's area portal lump; give 0
    /// if it is not known, and nothing happens.
    pub fn set_area_portal(&mut self, portal: usize, portals_in_map: usize, open: bool) {
        if portal < portals_in_map.min(MAX_AREA_PORTALS) {
            // SAFETY: the number is in range.
            unsafe { (self.import.set_area_portal_state)(portal as i32, open.into()) };
        }
    }
}
