//! The engine, cvars and protocol that give a player the movement that a replay names.

use jump_host::wire::Protocol;
use jump_host::{Engine, EngineKind};
use jump_mapfile::Reading;
use jump_runs::MapName;
use jump_runs::replay::Setup;

/// Runs with equal stages can share a running engine.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stage {
    map: String,
    pub reading: Reading,
    /// Its place in the settings.
    pub engine: usize,
    pub cvars: Vec<(&'static str, String)>,
    pub protocol: Protocol,
}

impl Stage {
    /// The error is why no engine here can move a player that way.
    pub fn choose(map: &MapName, reading: Reading, setup: &Setup, engines: &[Engine]) -> Result<Self, String> {
        let movement = &setup.movement;
        let needs_q2pro = movement.strafejump_hack || movement.waterjump_hack || movement.qw_mode != 0;
        let was_q2pro = setup.engine.to_ascii_lowercase().contains("q2pro");
        let kind = if needs_q2pro || was_q2pro { EngineKind::Q2pro } else { EngineKind::Yamagi };
        // Another engine may well give the same path. If it does not, the game calls that unverifiable.
        let stand_in = (!needs_q2pro && !engines.is_empty()).then_some(0);
        let engine = engines.iter().position(|engine| engine.kind() == kind).or(stand_in).ok_or_else(|| {
            format!("its movement rules need an engine that is not here: it was set on {}", setup.engine.escape_debug())
        })?;

        // At 2 a waiver holds for every protocol. QuakeWorld movement is only for Q2PRO's own.
        let waiver = |is_on: bool| if is_on { "2" } else { "0" }.to_owned();
        let mut cvars = vec![("sv_airaccelerate", movement.air_accelerate.to_string())];
        if engines[engine].kind() == EngineKind::Q2pro {
            cvars.push(("sv_strafejump_hack", waiver(movement.strafejump_hack)));
            cvars.push(("sv_waterjump_hack", waiver(movement.waterjump_hack)));
            cvars.push(("sv_qwmod", movement.qw_mode.to_string()));
        }
        let protocol = if movement.qw_mode == 0 { Protocol::Original } else { Protocol::Q2pro };
        Ok(Self { map: map.key(), reading, engine, cvars, protocol })
    }
}
