//! Whose figures a HUD shows.

use jump_ffi::{Buttons, Slot, UserCmd};
use jump_hud::Figures;
use jump_runs::replay::{FpsMeter, Keys};
use jump_runs::{Team, Unranked};

use super::Modes;
use crate::game::Game;
use crate::{each_feature, run};

/// What a player's HUD is about in this frame: themselves, a player they chase, or a replay.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub viewer: Slot,
    /// The player whose state widgets read: the viewer, unless they are chasing.
    pub subject: Slot,
    /// Exactly one mode.
    pub mode: Modes,
    pub figures: Figures,
    pub is_async: Option<bool>,
    pub health: i16,
    /// Why a run on Hard can no longer rank.
    pub unranked: Option<Unranked>,
    /// Seconds until the subject may start.
    pub countdown: Option<u8>,
}

impl View {
    /// A player's figures, as `viewer` sees them.
    pub fn showing(game: &Game, viewer: Slot, subject: Slot) -> Self {
        let player = &game.players[subject];
        let on_hard = player.team.filter(|&team| team == Team::Hard);
        Self {
            viewer,
            subject,
            mode: match player.team {
                Some(Team::Easy) => Modes::EASY,
                Some(Team::Hard) => Modes::HARD,
                None => Modes::SPECTATING,
            },
            figures: Figures {
                timer_ms: player.timer.elapsed().ms(),
                speed: player.body.speed(),
                keys: keys_held(&player.input).bits(),
                fps: player.states.get::<FpsMeter>().fps(),
            },
            is_async: player.userinfo.is_async,
            health: 100,
            unranked: on_hard.and_then(|hard| run::why_unranked(game, hard, player.timer.unranked())),
            countdown: None,
        }
    }

    pub(super) fn of(game: &Game, viewer: Slot) -> Self {
        let mut view = Self::showing(game, viewer, viewer);
        each_feature(|feature| feature.hud_view(game, &mut view));
        view
    }
}

fn keys_held(command: &UserCmd) -> Keys {
    let (forward, side, up) = (command.forward, command.side, command.up);
    let buttons = (command.buttons & Buttons::ATTACK).bits();
    Keys::of(&jump_runs::replay::Command { buttons, forward, side, up, ..Default::default() })
}
