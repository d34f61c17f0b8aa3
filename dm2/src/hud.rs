//! The demo's HUD: the game's own timer, speed, keys and frame rate, with whose run it is and how far it has come.

use jump_hud::{Figures, KEY_PICTURES, PrivateStrings, StatusBar, Text, Topic, X, Y, slots};
use jump_runs::replay::Playback;
use jump_wire::{PrintLevel, Writer, cs, svc};

use crate::configstring;

/// It reads a replay at a moment.
type Bar = StatusBar<Playback, f64>;

/// The image indices of [`KEY_PICTURES`].
const PICTURES: [u8; 7] = [1, 2, 3, 4, 5, 6, 7];
/// Q2PRO can colour the crosshair by the health, which a replay does not hold.
const HEALTH: i16 = 100;

pub struct Hud<'a> {
    playback: &'a Playback,
    bar: Bar,
    strings: PrivateStrings,
    has_finished: bool,
}

impl<'a> Hud<'a> {
    pub fn new(playback: &'a Playback) -> Self {
        let mut bar = Bar::of_a_run(playback.header.run.map.as_str());
        bar.say(Topic::Checkpoints, Text::Free(|run, &ms, line| line.tally("Chkpts", run.status_at(ms).checkpoints)));
        bar.say(Topic::Laps, Text::Free(|run, &ms, line| line.tally("Laps", run.status_at(ms).laps)));
        let title = Text::Free(|run: &Playback, _, line| {
            line.labelled("Replay", format_args!("{} {}", run.header.run.player.to_text(), run.header.run.time));
        });
        bar.line(X::Middle(72), Y::Bottom(44), title).expect("the bar has room for a line");
        Self { playback, bar, strings: PrivateStrings::default(), has_finished: false }
    }

    /// The configstrings that never change.
    pub fn opening(&self) -> impl Iterator<Item = Writer> {
        let pictures = PICTURES.into_iter().zip(KEY_PICTURES);
        let pictures = pictures.map(|(index, name)| configstring(cs::IMAGES + u16::from(index), name.as_bytes()));
        pictures.chain([configstring(cs::STATUS_BAR, self.bar.as_bytes())])
    }

    /// Writes the text that changed, and returns the stats.
    pub fn update(&mut self, ms: f64, out: &mut Writer) -> [i16; 32] {
        let (playback, mut stats) = (self.playback, [0; 32]);
        let (pose, timer_ms) = (playback.pose_at(ms), playback.timer_at(ms));
        stats[slots::HEALTH] = HEALTH;
        Figures { timer_ms, speed: pose.speed(), keys: pose.keys.bits(), fps: playback.fps_at(ms) }
            .write(&PICTURES, &mut stats);
        self.bar.fill(playback, &ms, &mut stats, &mut self.strings);
        self.strings.flush(|index, text| {
            out.bytes(&configstring(index, text).0);
            true
        });

        if !self.has_finished && !playback.is_cut() && ms >= playback.finish_moment() {
            self.has_finished = true;
            let run = &playback.header.run;
            let line = format!("{} finished in {} seconds\n", run.player, run.time);
            out.u8(svc::PRINT).u8(PrintLevel::High as u8).string(line.as_bytes());
            out.u8(svc::CENTERPRINT).string(run.time.to_string().as_bytes());
        }
        stats
    }
}
