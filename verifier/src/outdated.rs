//! Finds the runs that an earlier version of the rules may have made faster than is now possible.
//!
//! A run is suspect if its map and its events offer one of the old faults a chance, or if the map is now read in
//! another way. It is cleared if its inputs give the same run under the present rules and reading.

use jump_mapfile::{Class, Contents, Entity};
use jump_runs::replay::{EventKind, Replay, Stance, Weapon};
use jump_runs::{Fingerprint, Rules, RunTime, Verdict};

use crate::{Error, Verifier};

/// A rule that has changed, and under which a run could have gained. Changes that input could make up for are not here.
struct Fault {
    /// The first version without it.
    mended_in: Rules,
    description: &'static str,
    had_a_chance: fn(&Evidence) -> bool,
}

const OTHER_READING: &str = "the map was read in another way than it is now";

const MOVERS: &[Class] =
    &[Class::Door, Class::RotatingDoor, Class::SecretDoor, Class::Plat, Class::Button, Class::Train, Class::Rotating];

const FAULTS: &[Fault] = &[
    Fault {
        mended_in: Rules::V2,
        description: "a finish at 0.000 was ranked",
        had_a_chance: |run| run.replay.header.run.time == RunTime::ZERO,
    },
    Fault {
        mended_in: Rules::V2,
        description: "lag could shorten the wait for a mover or a timer",
        had_a_chance: |run| run.lagged() && (run.map_has(MOVERS) || run.any(|it| it.get("delay").is_some())),
    },
    Fault {
        mended_in: Rules::V2,
        description: "a burst of commands could skip damage",
        had_a_chance: |run| run.lagged() && run.map_has(&[Class::Hurt, Class::Laser]),
    },
    Fault {
        mended_in: Rules::V2,
        description: "a blast counted late as a fall, and at speed gates",
        had_a_chance: |run| run.fired() && run.had(|event| matches!(event, EventKind::Knockback { .. })),
    },
    Fault {
        mended_in: Rules::V2,
        description: "projectiles passed through movers",
        had_a_chance: |run| run.fired() && run.map_has(MOVERS),
    },
    Fault {
        mended_in: Rules::V2,
        description: "grenades ignored trigger_gravity",
        had_a_chance: |run| run.threw_a_grenade() && run.map_has(&[Class::Gravity]),
    },
    Fault {
        mended_in: Rules::V2,
        description: "a grenade, a teleport or a spawn could leave standing what it now destroys or sets off",
        had_a_chance: |run| {
            let teleported = run.had(|event| matches!(event, EventKind::Teleport { .. }));
            let can_be_shot = run.map_has(&[Class::SecretDoor]) || run.any(|it| it.int("health") != 0);
            run.map_has(&[Class::Explosive])
                || run.any(|it| it.classname().starts_with("monster_"))
                || can_be_shot && (teleported || run.threw_a_grenade() || run.map_has(&[Class::KillBox]))
        },
    },
    Fault {
        mended_in: Rules::V2,
        description: "with ezmode, the player could steer while falling from the spawn point",
        had_a_chance: |run| {
            let mut fall = run.replay.path.iter().take_while(|sample| !sample.stance.contains(Stance::ON_GROUND));
            run.map.msets.ezmode && fall.any(|sample| !sample.keys.is_empty())
        },
    },
    Fault {
        mended_in: Rules::V2,
        description: "a power-up that had been touched too early could still be the finish",
        had_a_chance: |run| {
            use Class::*;
            let power_ups = [Invulnerability, Silencer, Breather, Enviro, PowerScreen, PowerShield];
            run.map.msets.checkpoint_total > 0 && run.map_has(&power_ups)
        },
    },
    Fault {
        mended_in: Rules::V2,
        description: "bolts passed through the player",
        had_a_chance: |run| run.map_has(&[Class::Blaster]),
    },
    Fault {
        mended_in: Rules::V2,
        description: "only a player used up a one-shot push",
        had_a_chance: |run| {
            run.had(|event| matches!(event, EventKind::Push { .. }))
                && run.any(|entity| entity.class() == Some(Class::Push) && entity.flags() & 1 != 0)
        },
    },
    Fault {
        mended_in: Rules::V2,
        description: "a teleporter to scenery without its file did nothing",
        had_a_chance: |run| {
            let lacks = |it: &Entity, class, key| it.class() == Some(class) && it.get(key).is_none();
            run.map_has(&[Class::Teleporter, Class::TriggerTeleport])
                && run.any(|it| lacks(it, Class::Speaker, "noise") || lacks(it, Class::ModelSpawner, "model"))
        },
    },
    Fault {
        mended_in: Rules::V2,
        description: "hand grenades and a fast launcher could be put away",
        had_a_chance: |run| {
            let holds_on = |weapon| {
                weapon == Weapon::HandGrenade || (weapon == Weapon::RocketLauncher && run.map.msets.fast_firing)
            };
            let mut weapons =
                run.events().filter_map(|event| if let EventKind::Equip { weapon } = event { weapon } else { None });
            weapons.any(holds_on) && weapons.next().is_some()
        },
    },
    Fault {
        mended_in: Rules::V2,
        description: "a live grenade vanished when the player was disarmed",
        had_a_chance: |run| {
            use Class::*;
            let disarms = run.map_has(&[StartLine, WeaponClear, Hurt]) || run.any(|it| it.is("target", "start_line"));
            disarms && run.had(|event| matches!(event, EventKind::Equip { weapon: Some(Weapon::HandGrenade) }))
        },
    },
    Fault {
        mended_in: Rules::V2,
        description: "armour did not hold back regained health",
        had_a_chance: |run| run.any(|it| it.class().is_some_and(|class| class.name().starts_with("item_armor"))),
    },
];

struct Evidence<'a> {
    replay: &'a Replay,
    map: Contents,
}

impl Evidence<'_> {
    fn events(&self) -> impl Iterator<Item = EventKind> {
        self.replay.events.iter().map(|event| event.kind)
    }

    fn had(&self, is_wanted: fn(EventKind) -> bool) -> bool {
        self.events().any(is_wanted)
    }

    /// Whether its commands and the server's frames ever slipped apart by more than a frame.
    fn lagged(&self) -> bool {
        let moment_after = |commands: u32| self.replay.path.get(commands.checked_sub(1)? as usize).map(|it| it.at);
        let frames = self.replay.inputs.iter().flat_map(|inputs| inputs.frames.iter());
        let slips: Vec<i64> = (0..)
            .zip(frames)
            .filter_map(|(n, frame)| Some(100 * n - i64::from(moment_after(frame.commands)?)))
            .collect();
        slips.iter().max().zip(slips.iter().min()).is_some_and(|(most, least)| most - least > 100)
    }

    fn fired(&self) -> bool {
        self.had(|event| matches!(event, EventKind::Shot { .. }))
    }

    fn threw_a_grenade(&self) -> bool {
        self.had(|event| matches!(event, EventKind::Shot { weapon: Weapon::GrenadeLauncher | Weapon::HandGrenade, .. }))
    }

    fn any(&self, is_wanted: impl Fn(&Entity) -> bool) -> bool {
        self.map.entities.iter().any(is_wanted)
    }

    fn map_has(&self, classes: &[Class]) -> bool {
        self.any(|entity| entity.class().is_some_and(|class| classes.contains(&class)))
    }
}

impl Verifier {
    /// The faults of earlier rules that a run may have gained by. The inner error is why that cannot be told here.
    pub fn old_advantages(&mut self, replay: &Replay) -> Result<Result<Vec<&'static str>, String>, Error> {
        let rules = replay.header.setup.as_ref().and_then(|setup| setup.rules().ok());
        let Some(rules) = rules else { return Ok(Ok(Vec::new())) };
        let (name, defaults) = (&replay.header.run.map, self.default_msets());
        let text = match self.files.entity_text(name) {
            Ok(text) => text,
            Err(error) if rules < Rules::CURRENT => return Ok(Err(format!("{name}: {error}"))),
            Err(_) => return Ok(Ok(Vec::new())),
        };
        let [reading, present] =
            [replay.header.run.fingerprint, None].map(|run| self.files.reading_of_run(name, &defaults, run));
        let run = Evidence { replay, map: self.files.contents_as(name, &text, &defaults, reading) };
        let chances = FAULTS.iter().filter(|fault| rules < fault.mended_in && (fault.had_a_chance)(&run));
        let mut faults: Vec<_> = chances.map(|fault| fault.description).collect();

        let mut today = replay.clone();
        today.header.setup.iter_mut().for_each(|setup| setup.rules_version = Rules::CURRENT.number());
        if let Some(fingerprint) = today.header.run.fingerprint.as_mut().filter(|_| reading != present) {
            let Fingerprint { entities, msets, .. } =
                self.files.contents_as(name, &text, &defaults, present).fingerprint();
            (fingerprint.entities, fingerprint.msets) = (entities, msets);
            faults.push(OTHER_READING);
        }
        let is_cleared = faults.is_empty() || self.verify(&today)? == Verdict::Verified;
        Ok(Ok(if is_cleared { Vec::new() } else { faults }))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use jump_mapfile::{MapFiles, Msets, Reading};
    use jump_runs::replay::Keys;

    use super::*;

    /// The faults that had a chance in one of the first release's runs, once `change` has been made to it.
    fn chances(name: &str, added: &str, change: impl Fn(&mut Replay)) -> Vec<&'static str> {
        let release = Path::new(env!("CARGO_MANIFEST_DIR")).join("../releases/0.1.0");
        let mut replay =
            Replay::decode(&std::fs::read(release.join(format!("replays/{name}.Ann.q2jr"))).unwrap()).unwrap();
        change(&mut replay);
        let (files, name) = (MapFiles::scan(&release.join("jump"), &[release.join("jump")]), &replay.header.run.map);
        let mut text = files.entity_text(name).unwrap();
        text.retain(|&byte| byte != 0);
        text.extend(added.bytes());
        let run =
            Evidence { replay: &replay, map: files.contents_as(name, &text, &Msets::default(), Reading::Generous) };
        FAULTS.iter().filter(|fault| (fault.had_a_chance)(&run)).map(|fault| fault.description).collect()
    }

    #[test]
    fn a_key_in_the_fall_from_an_ezmode_spawn_is_a_chance() {
        let pressing = |keys| {
            move |replay: &mut Replay| {
                let mut path: Vec<_> = replay.path.iter().copied().collect();
                (path[0].keys, path[0].stance, path[1].stance) = (keys, Stance::empty(), Stance::ON_GROUND);
                replay.path = path.into_iter().collect();
            }
        };
        assert!(chances("recall-in-ezmode", "", pressing(Keys::FORWARD))[0].contains("could steer"));
        assert!(chances("recall-in-ezmode", "", pressing(Keys::empty())).is_empty());
        assert!(chances("teleporter", "", pressing(Keys::FORWARD)).is_empty());
    }

    #[test]
    fn lag_near_a_mover_is_a_chance() {
        assert!(chances("held-back-on-a-lift", "", |_| {})[0].contains("shorten the wait"));
        assert!(chances("lift", "", |_| {}).is_empty());
    }

    #[test]
    fn a_monster_that_could_be_stood_on_is_a_chance() {
        let monster = r#"{ "classname" "monster_soldier" "origin" "600 0 24" }"#;
        assert!(chances("teleporter", monster, |_| {})[0].contains("could leave standing"));
    }
}
