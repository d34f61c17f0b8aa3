//! A replay as a `.dm2` demo, which any Quake 2 client that has the map can play.

mod frame;
mod hud;
mod stage;
mod stills;
mod surroundings;

use jump_runs::replay::{MARGIN_MS, MAX_RUN_MS, Playback};
use jump_runs::scene::Scene;
use jump_runs::text;
use jump_wire::{PROTOCOL, Writer, cs, svc};

use self::frame::{Content, Frames};
pub use self::stills::stills;
use self::{hud::Hud, stage::Stage, surroundings::Surroundings};

/// Yamagi sends each block through its network channel, which drops one of more than 1,392 bytes.
pub const MAX_BLOCK: usize = 1390;
const FRAME_MS: f64 = 100.0;
/// No recording is longer, but a file of a few bytes can claim weeks between two samples.
const LONGEST_MS: f64 = (MAX_RUN_MS + 3 * MARGIN_MS) as f64;
const SETTINGS_PER_FRAME: usize = 4;
const GAME_FOLDER: &[u8] = b"jump";
/// The length that marks the end of the file.
const END: i32 = -1;

/// Writes the run in first person, with the game's HUD, the weapon and its shots, amid whatever the scene holds.
pub fn export(playback: &Playback, scene: &Scene) -> Vec<u8> {
    let stage = Stage::new(playback, scene);
    let mut surroundings = Surroundings::new(scene, stage::FIRST_FREE_ENTITY, stage.scene_assets);
    surroundings.advance_to(playback.first_moment());
    let (mut file, mut hud, mut frames) = (Blocks::default(), Hud::new(playback), Frames::default());
    frames.baselines.extend(surroundings.baselines());

    file.add(&server_data(playback));
    let checksum = scene.checksum.map(|checksum| checksum.to_string());
    let checksum = checksum.as_deref().map(|checksum| (cs::MAP_CHECKSUM, checksum));
    for (index, text) in stage.configstrings().chain(checksum).chain(std::mem::take(&mut surroundings.unsent)) {
        file.add(&configstring(index, &text::to_bytes_lossy(text)));
    }
    hud.opening().for_each(|message| file.add(&message));
    frames.baseline_messages().for_each(|baseline| file.add(&baseline));
    file.add(Writer::default().u8(svc::STUFFTEXT).string(b"precache\n"));
    file.end_block();

    for (index, ms) in frame_moments(playback).enumerate() {
        surroundings.advance_to(ms);
        let (mut block, mut effects) = (Writer::default(), Writer::default());
        let stats = hud.update(ms, &mut block);
        for (index, text) in std::iter::from_fn(|| surroundings.unsent.pop_first()).take(SETTINGS_PER_FRAME) {
            block.bytes(&configstring(index, &text::to_bytes_lossy(text)).0);
        }
        stage.write_effects(&mut effects, ms - FRAME_MS, ms);
        let view = stage.view(ms);
        let entities = stage.entities(ms).chain(surroundings.near(view.origin, ms)).collect();
        let mut content = Content { view, stats, entities, snaps: playback.snaps_between(ms - FRAME_MS, ms) };
        // Q2PRO shows NODELTA while its latest frame has no base, so the one such frame shares a block with the next.
        if index == 0 {
            let entities = std::mem::take(&mut content.entities);
            frames.write(&mut block, MAX_BLOCK, &content);
            content.entities = entities;
        }
        frames.write(&mut block, MAX_BLOCK - effects.0.len(), &content);
        file.add(block.bytes(&effects.0));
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
        if self.block.len() + messages.0.len() > MAX_BLOCK {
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
