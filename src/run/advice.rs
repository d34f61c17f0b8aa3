//! What a player can do about a frame rate that keeps their run off the boards.

use jump_runs::Unranked;

use crate::player::Player;

/// The measured rate and the cvars that this client needs, to follow the reason. Empty if the rate is not at fault.
pub fn frame_rate_advice(player: &Player) -> String {
    let Some(fps) = player.timer.faulty_fps() else { return String::new() };
    let remedy = match (player.timer.unranked(), is_yamagi(&player.client_version)) {
        // At 144 or 300 frames a second, that makes 6 ms commands of `cl_maxfps 120`.
        (Some(Unranked::FpsTooHigh), Some(true)) => {
            "Set vid_maxfps 120 and cl_maxfps 120: Yamagi rounds each command to a drawn frame."
        }
        (Some(Unranked::FpsTooHigh), Some(false)) => "Set cl_maxfps 120.",
        (Some(Unranked::FpsTooHigh), None) => "Set cl_maxfps 120, and in Yamagi also vid_maxfps 120.",
        _ if player.userinfo.declared_fps > 20 => "Minimise the game only while you stand, or lower its graphics.",
        _ => "Set cl_maxfps between 20 and 120.",
    };
    format!(" It measured {fps} fps. {remedy}")
}

/// Other clients begin their version with a name, or with id's 3.2. `None` if the client has not said.
fn is_yamagi(version: &str) -> Option<bool> {
    let major = version.split('.').next().filter(|word| !word.is_empty())?;
    Some(major.parse::<u32>().is_ok_and(|major| major > 3))
}
