//! The demo's status bar. It uses only the stock font and digits, so that it shows in any client.

use jump_runs::replay::{Keys, Playback};
use jump_wire::{PrintLevel, Writer, cs, svc};

use super::configstring;

/// Stats 2 to 4 hold the timer's seconds and tenths and the speed; 6 to 8 name the three lines of text.
const STATUS_BAR: &str = "yb -32 xv 200 num 5 2 xv 292 num 1 3 xv 0 num 4 4 yb -16 xv 284 string . \
     yb -42 xv 26 string2 Speed xv 250 string2 Time \
     xv 100 yb -32 stat_string 6 yb -22 stat_string 7 xl 8 yt 48 stat_string 8";
const KEYS_LINE: u16 = cs::GENERAL;
const PROGRESS_LINE: u16 = cs::GENERAL + 1;
const TITLE_LINE: u16 = cs::GENERAL + 2;
const KEY_LABELS: [(Keys, &str); 7] = [
    (Keys::LEFT, "<"),
    (Keys::FORWARD, "^"),
    (Keys::BACK, "v"),
    (Keys::RIGHT, ">"),
    (Keys::JUMP, " J"),
    (Keys::CROUCH, " C"),
    (Keys::ATTACK, " *"),
];

/// Remembers the lines sent so far.
pub struct Hud<'a> {
    playback: &'a Playback,
    lines: [String; 2],
    finished: bool,
}

impl<'a> Hud<'a> {
    pub fn new(playback: &'a Playback) -> Self {
        Self { playback, lines: Default::default(), finished: false }
    }

    /// The configstrings that never change.
    pub fn opening(&self) -> impl Iterator<Item = Writer> {
        let run = &self.playback.header.run;
        let title = [run.player.as_bytes(), format!(" {} {}", run.time, run.map).as_bytes()].concat();
        [configstring(cs::STATUS_BAR, STATUS_BAR.as_bytes()), configstring(TITLE_LINE, &title)].into_iter()
    }

    /// Writes the text that changed, and returns the stats.
    pub fn update(&mut self, ms: f64, out: &mut Writer) -> [i16; 32] {
        let playback = self.playback;
        let pose = playback.pose_at(ms);
        let lines = [keys_line(pose.keys), progress_line(playback, ms)];
        for ((index, new), old) in [KEYS_LINE, PROGRESS_LINE].into_iter().zip(&lines).zip(&self.lines) {
            if new != old {
                out.bytes(&configstring(index, new.as_bytes()).0);
            }
        }
        self.lines = lines;

        if !self.finished && !playback.is_cut() && ms >= playback.finish_moment() {
            self.finished = true;
            let run = &playback.header.run;
            let line = format!("{} finished in {} seconds\n", run.player, run.time);
            out.u8(svc::PRINT).u8(PrintLevel::High as u8).string(line.as_bytes());
        }

        let tenths = playback.timer_at(ms) / 100;
        let health = 100;
        let stats = [
            0,
            health,
            tenths / 10,
            tenths % 10,
            pose.speed() as u32,
            0,
            KEYS_LINE.into(),
            PROGRESS_LINE.into(),
            TITLE_LINE.into(),
        ];
        std::array::from_fn(|slot| stats.get(slot).map_or(0, |&stat| i16::try_from(stat).unwrap_or(i16::MAX)))
    }
}

fn keys_line(keys: Keys) -> String {
    let label =
        |(key, label): (Keys, &str)| if keys.contains(key) { label.to_owned() } else { " ".repeat(label.len()) };
    KEY_LABELS.map(label).concat()
}

fn progress_line(playback: &Playback, ms: f64) -> String {
    let status = playback.status_at(ms);
    let tallies = [("CP", status.checkpoints), ("Lap", status.laps)].into_iter().filter(|(_, tally)| tally.total > 0);
    tallies.map(|(name, tally)| format!("{name} {}/{} ", tally.done, tally.total)).collect()
}
