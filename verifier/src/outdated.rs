//! Finds the runs that an earlier version of the rules may have made faster than is now possible.
//!
//! A run is suspect if its map and its events offer one of the old faults a chance. It is cleared if its inputs give
//! the same run under the present rules.

use jump_mapfile::{Class, Contents, Entity};
use jump_runs::replay::{EventKind, Replay, Weapon};
use jump_runs::{Rules, RunTime, Verdict};

use crate::{Error, Verifier};

/// A rule that has changed, and under which a run could have gained. Changes that input could make up for are not here.
struct Fault {
    /// The first version without it.
    mended_in: Rules,
    description: &'static str,
    had_a_chance: fn(&Evidence) -> bool,
}

const FAULTS: &[Fault] = &[
    Fault {
        mended_in: Rules::V2,
        description: "a finish at 0.000 was ranked",
        had_a_chance: |run| run.replay.header.run.time == RunTime::ZERO,
    },
    Fault {
        mended_in: Rules::V2,
        description: "a blast counted late as a fall, and at speed gates",
        had_a_chance: |run| run.fired() && run.had(|event| matches!(event, EventKind::Knockback { .. })),
    },
    Fault {
        mended_in: Rules::V2,
        description: "projectiles passed through movers",
        had_a_chance: |run| {
            use Class::*;
            run.fired() && run.map_has(&[Door, RotatingDoor, SecretDoor, Plat, Button, Train, Rotating])
        },
    },
    Fault {
        mended_in: Rules::V2,
        description: "grenades ignored trigger_gravity",
        had_a_chance: |run| run.threw_a_grenade() && run.map_has(&[Class::Gravity]),
    },
    Fault {
        mended_in: Rules::V2,
        description: "a grenade or a teleport could leave standing what it now destroys or sets off",
        had_a_chance: |run| {
            let teleported = run.had(|event| matches!(event, EventKind::Teleport { .. }));
            let breaks = run.map_has(&[Class::Explosive, Class::SecretDoor]) || run.any(|it| it.int("health") != 0);
            breaks && (teleported || run.threw_a_grenade() || run.map_has(&[Class::KillBox]))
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
        let Some(rules) = rules.filter(|&rules| rules < Rules::CURRENT) else { return Ok(Ok(Vec::new())) };
        let (name, defaults) = (&replay.header.run.map, self.default_msets());
        let text = match self.files.entity_text(name) {
            Ok(text) => text,
            Err(error) => return Ok(Err(format!("{name}: {error}"))),
        };
        let reading = self.files.reading_of_run(name, &defaults, replay.header.run.fingerprint);
        let run = Evidence { replay, map: self.files.contents_as(name, &text, &defaults, reading) };
        let chances = FAULTS.iter().filter(|fault| rules < fault.mended_in && (fault.had_a_chance)(&run));
        let faults: Vec<_> = chances.map(|fault| fault.description).collect();

        let mut today = replay.clone();
        today.header.setup.iter_mut().for_each(|setup| setup.rules_version = Rules::CURRENT.number());
        let is_cleared = faults.is_empty() || self.verify(&today)? == Verdict::Verified;
        Ok(Ok(if is_cleared { Vec::new() } else { faults }))
    }
}
