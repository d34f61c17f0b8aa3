//! A replay as a `.dm2` demo, which any Quake 2 client that has the map can play.

mod frame;
mod hud;
mod scenery;
mod stage;

use jump_runs::replay::{MARGIN_MS, MAX_RUN_MS, Playback};

pub use self::scenery::Scenery;
use self::{hud::Hud, stage::Stage};
use jump_wire::{MAX_PACKET, PROTOCOL, Writer, cs, svc};

const FRAME_MS: f64 = 100.0;
/// No recording is longer, but a file of a few bytes can claim weeks between two samples.
const LONGEST_MS: f64 = (MAX_RUN_MS + 3 * MARGIN_MS) as f64;
const GAME_FOLDER: &[u8] = b"jump";
/// The length that marks the end of the file.
const END: i32 = -1;

/// Writes the run in first person with its timer, keys, weapon and shots. With the default scenery, only the map's fixed
/// geometry shows.
pub fn export(playback: &Playback, scenery: &Scenery) -> Vec<u8> {
    let stage = Stage::new(playback, scenery);
    let mut file = Blocks::default();
    file.add(&server_data(playback));
    for (index, text) in Hud::opening(playback).into_iter().chain(stage.configstrings()) {
        file.add(&configstring(index, &text));
    }
    stage.baselines().for_each(|baseline| file.add(&baseline));
    file.add(Writer::default().u8(svc::STUFFTEXT).string(b"precache\n"));
    file.end_block();

    let mut hud = Hud::default();
    let mut number = 0;
    for ms in frame_moments(playback) {
        // A client blends any short move, unless the frame before it is missing.
        number += if playback.snaps_between(ms - FRAME_MS, ms) { 2 } else { 1 };
        let mut block = Writer::default();
        let stats = hud.update(playback, ms, &mut block);
        frame::write(&mut block, number, &stage.view(ms), &stats, stage.entities(ms));
        stage.write_effects(&mut block, ms - FRAME_MS, ms);
        file.add(&block);
        file.end_block();
    }
    file.finish()
}

fn frame_moments(playback: &Playback) -> impl Iterator<Item = f64> {
    let first = playback.first_moment();
    let frames = ((playback.last_moment() - first).min(LONGEST_MS) / FRAME_MS).ceil() as u32;
    (0..=frames).map(move |frame| first + f64::from(frame) * FRAME_MS)
}

fn server_data(playback: &Playback) -> Writer {
    let (map_id, is_demo, slot) = (1, 1, 0);
    let mut message = Writer::default();
    message.u8(svc::SERVER_DATA).i32(PROTOCOL).i32(map_id).u8(is_demo).string(GAME_FOLDER).i16(slot);
    message.string(playback.header.run.map.as_str().as_bytes());
    message
}

fn configstring(index: u16, text: &[u8]) -> Writer {
    let mut message = Writer::default();
    message.u8(svc::CONFIGSTRING).i16(index.cast_signed()).string(&text[..text.len().min(cs::capacity(index))]);
    message
}

/// The file: each block is a length and then as many messages as fit a packet.
#[derive(Default)]
struct Blocks {
    file: Writer,
    block: Vec<u8>,
}

impl Blocks {
    fn add(&mut self, messages: &Writer) {
        if self.block.len() + messages.0.len() > MAX_PACKET {
            self.end_block();
        }
        self.block.extend(&messages.0);
    }

    fn end_block(&mut self) {
        self.file.i32(self.block.len() as i32).bytes(&self.block);
        self.block.clear();
    }

    fn finish(mut self) -> Vec<u8> {
        self.file.i32(END);
        self.file.0
    }
}

#[cfg(test)]
mod tests {
    use jump_runs::replay::{Replay, Sample};
    use jump_runs::{Run, RunTime, Timestamp};

    use super::*;

    #[test]
    fn a_replay_that_claims_weeks_is_cut_at_six_hours() {
        let run = Run::imported("Ann".parse().unwrap(), "lane".parse().unwrap(), RunTime::ZERO, Timestamp::default());
        let mut replay = Replay::from_classic(run, &[0; 28]).unwrap();
        replay.path.push(Sample { at: u32::MAX, ..Sample::default() });
        let playback = Playback::new(Replay::decode(&replay.encode()).unwrap());
        assert_eq!(frame_moments(&playback).last(), Some(LONGEST_MS));
    }
}
