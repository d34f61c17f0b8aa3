//! Replays in our format and in the earlier mods', and all that is done with one that was read.

#[path = "../../runs/tests/runs/fixture.rs"]
pub mod fixture;

use jump_host::wire::Decoder;
use jump_runs::replay::{Event, FORMAT_VERSION, Header, Playback, Replay, Span};
use jump_runs::review::{self, Handwriting};
use jump_runs::scene::Scene;

/// Parts an input into sections, each a tag and a body. Lengths and the checksum are added here, or hardly any
/// mutation would reach a section's decoder.
const DIVIDER: &str = "<|>";
/// Exports cost by the second. Longer replays would slow the search and reach no more code.
const LONGEST_EXPORT_MS: f64 = 20_000.0;

pub fn check_file(input: &[u8]) {
    for file in [input.to_vec(), sealed(input), assembled(input)] {
        match Replay::decode(&file) {
            Ok(replay) => {
                assert!(Header::decode(&file).is_ok_and(|header| header.run == replay.header.run));
                exercise(replay);
            }
            Err(error) => crate::assert_printable(error),
        }
    }
}

/// The file that has an input's sections.
pub fn assembled(mut input: &[u8]) -> Vec<u8> {
    let mut framed = Vec::new();
    while let ([tag, body @ ..], rest) = crate::split_once(input, DIVIDER) {
        framed.extend(postcard::to_stdvec(&(tag, body)).unwrap());
        input = rest;
    }
    sealed(&framed)
}

fn sealed(sections: &[u8]) -> Vec<u8> {
    let file = [&b"Q2JR"[..], &[FORMAT_VERSION.0, FORMAT_VERSION.1], sections].concat();
    [&file, &blake3::hash(&file).as_bytes()[..8]].concat()
}

pub fn file_seeds() -> Vec<Vec<u8>> {
    let (whole, short) = (fixture::replay(), short_replay());
    [whole.without_inputs(), short.without_inputs(), whole, short].iter().map(divided).collect()
}

/// Quick to decode, with an event of the fixture's at each sample.
pub fn short_replay() -> Replay {
    let mut replay = fixture::replay();
    let inputs = replay.inputs.as_mut().unwrap();
    inputs.commands = inputs.commands.iter().take(16).copied().collect();
    inputs.frames = inputs.frames.iter().take(2).copied().collect();
    replay.path = replay.path.iter().take(16).copied().collect();
    replay.events = (0..).zip(replay.events.iter()).map(|(sample, &event)| Event { sample, ..event }).collect();
    replay.header.span = Span { start: 1, finish: Some(14), zero_at: 16 };
    replay
}

/// The input that [`assembled`] makes this replay of.
pub fn divided(replay: &Replay) -> Vec<u8> {
    let file = replay.encode();
    let (mut unread, mut seed) = (&file[6..file.len() - 8], Vec::new());
    while let Ok(((tag, body), rest)) = postcard::take_from_bytes::<(u8, &[u8])>(unread) {
        seed.extend([&[tag], body, DIVIDER.as_bytes()].concat());
        unread = rest;
    }
    assert_eq!(assembled(&seed), file, "the envelope has changed, and inputs would not get past it");
    seed
}

pub fn check_demo(demo: &[u8]) {
    let imports = [Replay::from_classic(fixture::run(), demo), Replay::from_refresh(fixture::run(), demo)];
    imports.into_iter().flatten().for_each(exercise);
}

pub fn demo_seeds() -> Vec<Vec<u8>> {
    [fixture::replay(), short_replay()].iter().flat_map(|replay| [replay.to_classic(), replay.to_refresh()]).collect()
}

fn exercise(replay: Replay) {
    let public = replay.inputs.is_some().then(|| replay.without_inputs());
    for copy in [&replay].into_iter().chain(&public) {
        let again = Replay::decode(&copy.encode()).expect("what was encoded decodes");
        assert!(again.path == copy.path && again.events == copy.events && again.inputs == copy.inputs);
        assert_eq!((again.header.run, again.header.span), (copy.header.run.clone(), copy.header.span));
    }
    replay.command_time();
    review::flags(&replay).iter().for_each(|flag| crate::assert_printable(&flag.detail));
    Handwriting::of(&replay);

    let playback = Playback::new(replay);
    let (first, last) = (playback.first_moment(), playback.last_moment());
    assert!(first <= last);
    let events = playback.events.iter().take(16).map(|event| playback.moment_of(event.sample as usize) + 1.0);
    let spread = (-1..=9).map(|eighth| first + (last - first) * f64::from(eighth) / 8.0);
    spread.chain(events).for_each(|ms| sample(&playback, ms));
    if last - playback.moment_of(0) <= LONGEST_EXPORT_MS {
        assert_eq!(playback.to_classic().len() / 28, playback.to_refresh().len() / 48);
        assert_playable(&jump_dm2::export(&playback, &Scene::default()));
    }
}

fn sample(playback: &Playback, ms: f64) {
    let pose = playback.pose_at(ms);
    assert!([pose.origin, pose.velocity, pose.view].as_flattened().iter().all(|number| number.is_finite()));
    assert!(playback.projectiles_at(ms).flat_map(|projectile| projectile.origin).all(f32::is_finite));
    assert!(playback.timer_at(ms) <= playback.header.run.time.ms());
    assert!(playback.distance_at(ms).is_finite());
    assert!(playback.events_between(ms - 100.0, ms).all(|event| event.sample as usize <= pose.sample));
    playback.status_at(ms).gun_frame(ms);
}

/// Every block of a `.dm2` fits a packet, and a client understands it.
fn assert_playable(mut demo: &[u8]) {
    let mut client = Decoder::default();
    while demo != (-1_i32).to_le_bytes() {
        let (length, rest) = demo.split_first_chunk().unwrap();
        let (block, rest) = rest.split_at(u32::from_le_bytes(*length) as usize);
        assert!(block.len() <= jump_dm2::MAX_BLOCK);
        client.decode(block).unwrap();
        demo = rest;
    }
}
