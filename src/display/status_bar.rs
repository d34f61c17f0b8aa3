//! Each client's own status bar, put together from the widgets of its mode.

use std::rc::Rc;

use jump_ffi::Slot;
use jump_hud::{BarFull, StatusBar};

use super::{View, shows};
use crate::game::{Game, Scope, State};
use crate::{FEATURES, admin};

/// A status bar that reads its values from the game.
pub type Bar = StatusBar<Game, View>;

bitflags::bitflags! {
    /// What a HUD can be about. Each has its own bar, so widgets of different modes share STAT slots.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Modes: u8 {
        const EASY = 1;
        const HARD = 2;
        const REPLAY = 4;
        const SPECTATING = 8;
        const PLAYING = Self::EASY.bits() | Self::HARD.bits();
        const TIMED = Self::PLAYING.bits() | Self::REPLAY.bits();
        const EVERY = Self::TIMED.bits() | Self::SPECTATING.bits();
    }
}

/// One element of the HUD.
#[derive(Clone, Copy)]
pub struct Widget {
    /// The word by which a player switches it.
    pub name: &'static str,
    pub help: &'static str,
    pub modes: Modes,
    /// Adds it to a bar. That happens once for each map and mode; its sources are read in every frame.
    pub draw: fn(&Game, &mut Bar) -> Result<(), BarFull>,
}

/// Every feature's widgets.
pub fn all_widgets() -> impl Iterator<Item = &'static Widget> {
    FEATURES.iter().flat_map(|feature| feature.widgets())
}

#[derive(Default)]
struct CurrentBar(Option<(Modes, Rc<Bar>)>);

impl State for CurrentBar {
    const SCOPE: Scope = Scope::Map;
}

/// Has a player's bar put together again in the next frame.
pub fn rebuild_status_bar(game: &mut Game, slot: Slot) {
    game.players[slot].states.get_mut::<CurrentBar>().0 = None;
}

/// The same for everyone.
pub fn rebuild_status_bars(game: &mut Game) {
    game.players.present_slots().for_each(|slot| rebuild_status_bar(game, slot));
}

/// The viewer's stats. Their bar and its text are queued if they have changed.
pub(super) fn fill(game: &mut Game, view: &View) -> [i16; 32] {
    let bar = match &game.players[view.viewer].states.get::<CurrentBar>().0 {
        Some((mode, bar)) if *mode == view.mode => Rc::clone(bar),
        _ => {
            let bar = Rc::new(build(game, view));
            let player = &mut game.players[view.viewer];
            player.output.set_status_bar(bar.as_bytes());
            player.states.get_mut::<CurrentBar>().0 = Some((view.mode, Rc::clone(&bar)));
            bar
        }
    };
    let mut stats = [0; 32];
    // The sources read the whole game, so the strings are taken out of it meanwhile.
    let mut strings = std::mem::take(&mut game.players[view.viewer].output.strings);
    jump_ffi::guard("a widget", || bar.fill(game, view, &mut stats, &mut strings));
    game.players[view.viewer].output.strings = strings;
    stats
}

fn build(game: &Game, view: &View) -> Bar {
    let viewer = &game.players[view.viewer];
    let mut bar = Bar::default();
    if admin::is_hud_off(game) {
        return bar;
    }
    for widget in all_widgets().filter(|widget| widget.modes.contains(view.mode) && shows(viewer, widget.name)) {
        if let Err(error) = bar.add(|bar| (widget.draw)(game, bar)) {
            log::error!("the HUD leaves out \"{}\": {error}", widget.name);
        }
    }
    bar
}
