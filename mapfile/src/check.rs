//! Judges a map without a server.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use jump_runs::MapName;
use serde::{Deserialize, Serialize};

use crate::load::Contents;
use crate::warning::{quoted, suggestion};
use crate::{BspError, Class, Entity, MapFiles, Msets, Reading, Role, Warning};

/// What is wrong with a map, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The BSP is damaged, or is not one.
    Unreadable,
    /// It needs more models than the protocol can name.
    TooManyModels,
    /// It has no spawn point.
    NoSpawn,
    /// No run on it can end.
    NoFinish,
    /// A teleporter, train or trigger names something that is not there.
    BrokenTargets,
    /// It has entities that the game does not know.
    UnknownClasses,
    /// Nothing is wrong.
    Playable,
}

/// The outcome of checking one map.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The map's name.
    pub map: String,
    /// The worst of its problems.
    pub verdict: Verdict,
    /// Every problem, worst first.
    pub problems: Vec<Problem>,
    /// Faults in its files that do not change the verdict.
    pub warnings: Vec<Warning>,
    /// Whose way of reading its files is followed.
    pub reading: Reading,
    /// The lines that this reading and the generous one take differently. For the generous one, classic's is compared.
    pub departures: Vec<Warning>,
}

/// One thing that is wrong with a map.
#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    /// Its kind.
    pub verdict: Verdict,
    /// What and where.
    pub detail: String,
}

impl MapFiles {
    /// Judges the map `name` as a server with these default settings would load it.
    pub fn check(&self, name: &str, defaults: &Msets) -> Report {
        let mut report = Report {
            map: name.to_owned(),
            verdict: Verdict::Playable,
            problems: Vec::new(),
            warnings: Vec::new(),
            reading: Reading::Generous,
            departures: Vec::new(),
        };
        let outcome = MapName::new(name)
            .map_err(|error| error.to_string())
            .and_then(|map| self.inspect(&map, defaults, &mut report).map_err(|error| error.to_string()));
        report.problems = outcome.unwrap_or_else(|detail| vec![Problem { verdict: Verdict::Unreadable, detail }]);
        report.problems.sort_by_key(|problem| problem.verdict);
        report.verdict = report.problems.first().map_or(Verdict::Playable, |problem| problem.verdict);
        report
    }

    /// Returns the problems, and puts all else that it finds in `report`.
    fn inspect(&self, map: &MapName, defaults: &Msets, report: &mut Report) -> Result<Vec<Problem>, BspError> {
        let mut bsp = self.open_bsp(map)?;
        let text = bsp.entity_text()?;
        let Contents { entities, msets, reading, warnings, .. } = self.contents(map, &text, defaults);
        let compared = if reading == Reading::Generous { Reading::Classic } else { reading };
        (report.warnings, report.reading) = (warnings, reading);
        report.departures = self.departures(map, &text, defaults, compared);
        let model_count = bsp.model_count();
        let mut spawned = Vec::new();
        for entity in &entities {
            match entity.model_fault(model_count) {
                Some(fault) => report.warnings.push(entity.warning(map, fault)),
                None => spawned.extend(entity.class().map(|class| (class, entity))),
            }
        }
        let found = [
            (Verdict::TooManyModels, Vec::from_iter(too_many_models(&spawned, model_count))),
            (Verdict::NoSpawn, Vec::from_iter(no_spawn(&spawned))),
            (Verdict::NoFinish, Vec::from_iter(no_finish(&spawned, &msets))),
            (Verdict::BrokenTargets, broken_targets(map, &entities).iter().map(Warning::to_string).collect()),
            (Verdict::UnknownClasses, unknown_classes(&entities)),
        ];
        let problems = found
            .into_iter()
            .flat_map(|(verdict, details)| details.into_iter().map(move |detail| Problem { verdict, detail }));
        Ok(problems.collect())
    }
}

impl Entity {
    /// Why the entity cannot be spawned in a BSP of `model_count` models, if its `model` is at fault.
    pub fn model_fault(&self, model_count: u32) -> Option<String> {
        let role = self.class()?.role();
        let model = self.get("model").unwrap_or_default();
        let is_valid = self.inline_model().is_some_and(|index| (1..model_count).contains(&index));
        match role {
            Role::Brush if model.is_empty() => Some("is left out: it needs a brush \"model\"".to_owned()),
            Role::Ignored => None,
            _ if is_valid || (role != Role::Brush && !model.starts_with('*')) => None,
            _ => Some(format!("is left out: the map has no brush model {}", quoted(model))),
        }
    }
}

fn too_many_models(spawned: &[(Class, &Entity)], model_count: u32) -> Option<String> {
    // Index 0 is no model, and 255 is a player's own.
    const MOST: usize = 254;
    let mut files = HashSet::new();
    for &(class, entity) in spawned {
        use Class::*;
        let own = entity.get("model").filter(|model| !model.is_empty());
        files.extend(match class {
            _ if entity.inline_model().is_some() => None,
            PlayerDeathmatch | Teleporter | TeleporterDest => Some("pad"),
            JumpBoxSmall | CpBoxSmall => Some("small box"),
            JumpBoxMedium | CpBoxMedium => Some("medium box"),
            JumpBoxLarge | CpBoxLarge => Some("large box"),
            Light | PlayerIntermission => None,
            _ if class.role() == Role::Item || class.group().section == "Scenery" && class.role() != Role::Ignored => {
                Some(own.unwrap_or(class.name()))
            }
            _ => None,
        });
    }
    let needed = model_count as usize + files.len();
    (needed > MOST).then(|| format!("needs {needed} models ({model_count} of them brushes), and the limit is {MOST}"))
}

fn no_spawn(spawned: &[(Class, &Entity)]) -> Option<String> {
    use Class::*;
    let is_spawn = |class| matches!(class, PlayerDeathmatch | PlayerStart | PlayerTeam1 | PlayerTeam2);
    (!spawned.iter().any(|&(class, _)| is_spawn(class)))
        .then(|| "add an info_player_start or info_player_deathmatch".to_owned())
}

fn no_finish(spawned: &[(Class, &Entity)], msets: &Msets) -> Option<String> {
    let has = |wanted| spawned.iter().any(|&(class, _)| class == wanted);
    if has(Class::FlagTeam1) || has(Class::FlagTeam2) {
        return (!has(Class::FlagTeam1) || !has(Class::FlagTeam2)).then(|| "a flag map needs both flags".to_owned());
    }
    if !spawned.iter().any(|&(_, entity)| entity.acts_as().is_some_and(|class| class.finishes(msets))) {
        return Some("add a trigger_finish, or a weapon that no mset makes usable".to_owned());
    }
    let checkpoints: HashSet<_> = spawned.iter().filter_map(|(_, entity)| entity.checkpoint_id()).collect();
    let (found, needed) = (checkpoints.len(), msets.checkpoint_total);
    if (found as i32) < needed {
        return Some(format!("checkpoint_total is {needed}, and the map has {found} checkpoints"));
    }
    let laps_can_be_done = msets.lap_total <= 0 || (msets.lap_total >= 2 && has(Class::LapCounter));
    (!laps_can_be_done).then(|| "lap_total must be 2 or more, with a trigger_lapcounter".to_owned())
}

/// A warning for each target that names nothing, and each teleporter or train that has none.
pub fn broken_targets(map: &MapName, entities: &[Entity]) -> Vec<Warning> {
    let present = || entities.iter().filter(|entity| entity.class().is_none_or(|class| class.role() != Role::Ignored));
    let names_of = |entity: &Entity| entity.get("targetname").map(str::to_ascii_lowercase);
    let all_names: HashSet<_> = entities.iter().filter_map(names_of).collect();
    let places: HashSet<_> = present().filter_map(names_of).collect();
    let mut broken = Vec::new();
    for entity in present() {
        let Some(class) = entity.class().filter(|class| class.role() != Role::Cosmetic) else { continue };
        let needs_target = matches!(class, Class::Teleporter | Class::TriggerTeleport | Class::Train);
        if needs_target && entity.get("target").is_none() {
            broken.push(entity.warning(map, "has no \"target\""));
        }
        for key in ["target", "killtarget", "pathtarget"] {
            let is_place = key == "target" && class.targets_a_place();
            if let Some(name) = entity.get(key).filter(|name| is_place || !name.is_empty())
                && !(key == "target" && class.target_is_keyword())
                && !(if is_place { &places } else { &all_names }).contains(&name.to_ascii_lowercase())
            {
                let problem = format!("has {key} {}, which is no entity's \"targetname\"", quoted(name));
                broken.push(entity.warning(map, problem));
            }
        }
    }
    broken
}

fn unknown_classes(entities: &[Entity]) -> Vec<String> {
    let names: BTreeSet<_> = entities.iter().filter(|entity| entity.class().is_none()).map(Entity::classname).collect();
    names.into_iter().map(describe_unknown_class).collect()
}

/// Names a class that the game does not know, with the one that may have been meant.
pub fn describe_unknown_class(name: &str) -> String {
    format!("{} is not an entity class{}", quoted(name), suggestion(name, Class::all().map(Class::name)))
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unreadable => "unreadable",
            Self::TooManyModels => "too many models",
            Self::NoSpawn => "no spawn",
            Self::NoFinish => "no finish",
            Self::BrokenTargets => "broken targets",
            Self::UnknownClasses => "unknown classes",
            Self::Playable => "playable",
        })
    }
}
