//! Each client's own status bar, put together from the widgets of its mode.

use std::rc::Rc;

use jump_ffi::Slot;
use jump_hud::{BarFull, StatusBar, Style, slots};

use super::widgets::KeyPictures;
use super::{View, shows, toggles};
use crate::FEATURES;
use crate::game::Game;

/// A status bar that reads its values from the game.
pub type Bar = StatusBar<Game, View>;
/// A line of its text.
pub type Text = jump_hud::Text<Game, View>;

bitflags::bitflags! {
    /// What a HUD can be about. Each has its own bar, so widgets of different modes share STAT slots.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Modes: u8 {
        const EASY = 1;
        const HARD = 2;
        const REPLAY = 4;
        const SPECTATING = 8;
        const PLAYING = Self::EASY.bits() | Self::HARD.bits();
        const LIVE = Self::PLAYING.bits() | Self::SPECTATING.bits();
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
pub(super) struct CurrentBar {
    built: Option<Rc<Built>>,
    is_stale: bool,
}

/// Players who made the same choices share one.
struct Built {
    mode: Modes,
    style: Style,
    widgets: Vec<&'static str>,
    bar: Bar,
}

/// Has a player's widgets chosen again in the next frame.
pub fn rebuild_status_bar(game: &mut Game, slot: Slot) {
    game.players[slot].states.get_mut::<CurrentBar>().is_stale = true;
}

impl CurrentBar {
    fn in_mode(&self, mode: Modes) -> Option<&Rc<Built>> {
        self.built.as_ref().filter(|built| !self.is_stale && built.mode == mode)
    }
}

/// Has every bar drawn again, after a change to what its fixed text shows.
pub fn rebuild_status_bars(game: &mut Game) {
    game.players.present_slots().for_each(|slot| rebuild_status_bar(game, slot));
}

#[derive(Default)]
pub(super) struct AllOff(bool);

/// Takes everyone's status bar away until the next map, or gives it back. True if they are now off.
pub fn switch_all_status_bars(game: &mut Game) -> bool {
    game.states.get_mut::<AllOff>().0 ^= true;
    rebuild_status_bars(game);
    game.states.get::<AllOff>().0
}

/// The viewer's stats. Their bar and its text are queued if they have changed.
pub(super) fn fill(game: &mut Game, view: &View) -> [i16; 32] {
    let current = game.players[view.viewer].states.get::<CurrentBar>().in_mode(view.mode);
    let built = current.cloned().unwrap_or_else(|| change(game, view));
    let mut stats = [0; 32];
    stats[slots::HEALTH] = view.health;
    view.figures.write(&game.states.get::<KeyPictures>().0, &mut stats);
    // The sources read the whole game, so the strings are taken out of it meanwhile.
    let mut strings = std::mem::take(&mut game.players[view.viewer].output.strings);
    jump_ffi::guard("a widget", || built.bar.fill(game, view, &mut stats, &mut strings));
    game.players[view.viewer].output.strings = strings;
    stats
}

fn change(game: &mut Game, view: &View) -> Rc<Built> {
    let built = build(game, view);
    let player = &mut game.players[view.viewer];
    let old =
        std::mem::replace(player.states.get_mut(), CurrentBar { built: Some(Rc::clone(&built)), is_stale: false });
    if let Some(old) = old.built {
        built.bar.replace(&old.bar, &mut player.output.strings);
    }
    player.output.set_status_bar(built.bar.as_bytes());
    built
}

fn build(game: &Game, view: &View) -> Rc<Built> {
    let (viewer, is_off) = (&game.players[view.viewer], game.states.get::<AllOff>().0);
    let style = if is_off { Style::Standard } else { toggles::style(game, viewer) };
    let is_shown = |widget: &&Widget| !is_off && widget.modes.contains(view.mode) && shows(viewer, widget.name);
    let chosen: Vec<&Widget> = all_widgets().filter(is_shown).collect();
    let widgets: Vec<&str> = chosen.iter().map(|widget| widget.name).collect();
    let mut in_use = game.players.present().filter_map(|player| player.states.get::<CurrentBar>().in_mode(view.mode));
    if let Some(built) = in_use.find(|built| built.style == style && built.widgets == widgets) {
        return Rc::clone(built);
    }
    let mut bar = Bar::new(style);
    for widget in chosen {
        if let Err(error) = bar.add(|bar| (widget.draw)(game, bar)) {
            log::error!("the HUD leaves out \"{}\": {error}", widget.name);
        }
    }
    Rc::new(Built { mode: view.mode, style, widgets, bar })
}
