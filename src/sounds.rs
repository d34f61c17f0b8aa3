//! The sounds for a finish and for the end of a map, under classic's names.
//!
//! We ship none. They are named even if the server lacks the files, since players have their own.

use jump_ffi::{Channel, EntityId, Message, Slot, Sound, SoundIndex};
use jump_runs::Run;
use jump_sql::finish::Saved;

use crate::game::{Feature, Game};

crate::game::states! {
    OnGame is GameStates.sounds {
        named: Named => Map,
    }
}

/// An occasion for a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Best,
    Record,
    FiveMinutes,
    OneMinute,
}

#[derive(Default)]
struct Named {
    classic: Vec<(Cue, SoundIndex)>,
    /// Short sounds of the base game, where a newcomer cannot download classic's and would hear nothing.
    chimes: Vec<(Cue, SoundIndex)>,
}

/// Names the sounds, and plays those for a finish.
pub struct Sounds;

impl Feature for Sounds {
    fn map_loaded(&self, game: &mut Game) {
        let is_here = |file: &String| game.place.game_dirs.iter().any(|dir| dir.join("sound").join(file).is_file());
        let (record, bests) = (game.gsets().numberone_wav.clone(), best_files(game.gsets().numsoundwavs, is_here));
        let chimes = [
            (!bests.iter().any(is_here)).then_some((Cue::Best, "misc/secret.wav")),
            (!is_here(&record)).then_some((Cue::Record, "misc/pc_up.wav")),
        ];
        let others = [(Cue::Record, &*record), (Cue::FiveMinutes, "5_minute.wav"), (Cue::OneMinute, "1_minute.wav")];
        let classic = bests.iter().map(|file| (Cue::Best, file.as_str())).chain(others);
        let classic = classic.map(|(cue, file)| (cue, game.engine.sound(file))).collect();
        let chimes = chimes.into_iter().flatten().map(|(cue, file)| (cue, game.engine.sound(file))).collect();
        *game.states.get_mut() = Named { classic, chimes };
    }

    /// As in classic, everyone hears a record and a first finish. Any other best is the runner's and their chasers'.
    fn saved(&self, game: &mut Game, runner: Option<Slot>, run: &Run, saved: &Saved) {
        if !saved.is_best || !run.map.same_map(&game.level.name) || !game.gsets().playsound {
            return;
        }
        let cue = if saved.is_record() { Cue::Record } else { Cue::Best };
        let is_for_all = saved.is_record() || saved.previous_best.is_none();
        if is_for_all {
            play_to_all(game, cue);
        }
        let named = game.states.get::<Named>();
        let own = [pick(&named.classic, cue).filter(|_| !is_for_all), pick(&named.chimes, cue)];
        for listener in game.players.present().filter(|player| Some(player.shown()) == runner) {
            for index in own.into_iter().flatten() {
                let sound = Sound { attenuation: 0.0, ..Sound::new(index, Channel::Auto) };
                game.engine.unicast(listener.slot(), Message::Sound(sound, listener.slot().entity(), None));
            }
        }
    }
}

/// Warns everyone that the map is ending.
pub fn warn(game: &mut Game, cue: Cue) {
    if game.gsets().map_end_warn_sounds {
        play_to_all(game, cue);
    }
}

/// Classic numbers several from 0, and our first release from 1, so the files that the server has decide.
fn best_files(count: i32, is_here: impl Fn(&String) -> bool) -> Vec<String> {
    let numbered = |number| format!("jump{number}.wav");
    let here: Vec<String> = (0..=count).map(numbered).filter(is_here).collect();
    match count {
        ..=1 => vec!["jump.wav".to_owned()],
        _ if here.is_empty() => (0..count).map(numbered).collect(),
        _ => here,
    }
}

fn pick(sounds: &[(Cue, SoundIndex)], cue: Cue) -> Option<SoundIndex> {
    let sounds: Vec<_> = sounds.iter().filter(|(known, _)| *known == cue).collect();
    fastrand::choice(sounds).map(|&(_, index)| index)
}

fn play_to_all(game: &mut Game, cue: Cue) {
    // A record's sound is often a song. On a channel of its own, the next record cuts it off.
    let channel = if cue == Cue::Record { Channel::Voice } else { Channel::Auto };
    if let Some(index) = pick(&game.states.get::<Named>().classic, cue) {
        game.engine.play(Sound { attenuation: 0.0, ..Sound::new(index, channel) }, EntityId::WORLD, None);
    }
}
