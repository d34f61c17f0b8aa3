//! The sounds that servers have long played for everyone. We ship none; each plays if the operator has it.

use jump_ffi::{Channel, EntityId, Slot, Sound, SoundIndex};
use jump_runs::Run;
use jump_sql::finish::Saved;

use crate::game::{Feature, Game};

crate::game::states! {
    OnGame is GameStates.sounds {
        installed: Installed => Map,
    }
}

/// An occasion for a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    FirstFinish,
    Record,
    FiveMinutes,
    OneMinute,
}

#[derive(Default)]
struct Installed(Vec<(Cue, SoundIndex)>);

/// Finds the sounds, and plays those for a finish.
pub struct Sounds;

impl Feature for Sounds {
    fn map_loaded(&self, game: &mut Game) {
        let gsets = game.gsets();
        let mut files = vec![
            (Cue::Record, gsets.numberone_wav.clone()),
            (Cue::FiveMinutes, "5_minute.wav".to_owned()),
            (Cue::OneMinute, "1_minute.wav".to_owned()),
        ];
        match gsets.numsoundwavs {
            1 => files.push((Cue::FirstFinish, "jump.wav".to_owned())),
            count => files.extend((1..=count).map(|number| (Cue::FirstFinish, format!("jump{number}.wav")))),
        }
        files.retain(|(_, file)| game.place.game_dirs.iter().any(|dir| dir.join("sound").join(file).is_file()));
        let sounds = files.into_iter().map(|(cue, file)| (cue, game.engine.sound(file))).collect();
        game.states.get_mut::<Installed>().0 = sounds;
    }

    fn saved(&self, game: &mut Game, _: Option<Slot>, _: &Run, saved: &Saved) {
        if saved.is_record() {
            play(game, Cue::Record);
        } else if saved.is_best && saved.previous_best.is_none() {
            play(game, Cue::FirstFinish);
        }
    }
}

/// Plays one of the occasion's sounds to everyone.
pub fn play(game: &mut Game, cue: Cue) {
    let is_wanted = match cue {
        Cue::FirstFinish | Cue::Record => game.gsets().playsound,
        Cue::FiveMinutes | Cue::OneMinute => game.gsets().map_end_warn_sounds,
    };
    let sounds: Vec<_> = game.states.get::<Installed>().0.iter().filter(|(known, _)| *known == cue).collect();
    if let Some(&(_, index)) = fastrand::choice(sounds).filter(|_| is_wanted) {
        game.engine.play(Sound { attenuation: 0.0, ..Sound::new(index, Channel::Auto) }, EntityId::WORLD, None);
    }
}
