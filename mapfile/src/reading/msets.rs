//! Map settings as the earlier mods read them. Those that are only seen or heard stay as they are.

use super::{EarlierMod, Reading};
use crate::number::leading_int;
use crate::{Class, Entity, Mset, Msets, Settings, mset};

/// In the order in which `readCfgFile` tries them: a line sets the first whose name begins with the line's word.
const IN_FILES: &str = "addedtimeoverride allowsrj announcements bfg blaster checkpoint_total cmsg damage droptofloor \
    edited_by ezmode falldamage fast_firing fastdoors fasttele fog ghost ghosty_model gravity health hyperblaster \
    lap_total quad_damage railgun regen rocket rocketjump_fix singlespawn slowdoors timelimit weapons";
/// Those that `worldspawn_mset` knows.
const IN_WORLDSPAWN: &str = "bfg blaster checkpoint_total damage droptofloor fast_firing fastdoors fasttele gravity \
    health hyperblaster lap_total quad_damage railgun regen rocket weapons";
const IN_REFRESH: &str = "bfg checkpoints damage fasttele gravity grenadelauncher hyperblaster rocket";
const ONLY_IN_GER: [&str; 3] = ["announcements", "fog", "railgun"];
/// Classic compares these with 1.
const ON_ONLY_AT_ONE: [&str; 6] = ["bfg", "ezmode", "fast_firing", "hyperblaster", "railgun", "rocket"];

/// A place in a file that is about a setting.
struct Mention {
    file: String,
    line: u32,
    mset: &'static Mset,
    /// The value that the earlier mod takes from it, if any.
    value: Option<i32>,
    /// What it does there, should that be the cause of a difference.
    habit: &'static str,
}

/// A setting and its value, or why a line sets nothing.
type Parsed<'a> = Result<(&'a str, i32), &'static str>;

impl EarlierMod<'_> {
    pub fn read_msets(&mut self, entities: &[Entity], msets: &mut Msets) {
        let (generous, plain) = (msets.clone(), Msets::default());
        let of_play = || Mset::ALL.iter().filter(|mset| mset.affects_play);
        of_play().for_each(|mset| _ = mset::apply(msets, mset.name, &mset.value(&plain)));
        let mentions = self.mentions(&entities[0]);
        for Mention { mset, value, .. } in mentions.iter().filter(|mention| mention.mset.affects_play) {
            let is_off = |value| value != 1 && self.reading != Reading::Refresh && ON_ONLY_AT_ONE.contains(&mset.name);
            if let &Some(value) = value {
                _ = mset::apply(msets, mset.name, &if is_off(value) { 0 } else { value }.to_string());
            }
        }
        if self.reading == Reading::Refresh {
            let spawns = entities.iter().filter(|entity| entity.class() == Some(Class::PlayerDeathmatch));
            (msets.singlespawn, msets.weapons) = (generous.singlespawn || spawns.count() > 1, msets.hyperblaster);
        }

        for mset in msets.differences(&generous) {
            let (name, who) = (mset.name, self.reading);
            let (file, line, habit) = match mentions.iter().rfind(|mention| mention.mset.name == name) {
                Some(mention) => (mention.file.clone(), Some(mention.line), mention.habit),
                None => (entities[0].source.file(self.map), None, unmentioned_habit(who, name)),
            };
            let (theirs, ours) = (mset.value(msets), mset.value(&generous));
            self.note(
                &file,
                line,
                format!("{name} is {theirs} in {who}, which {habit}; read generously, it is {ours}"),
            );
        }
    }

    /// In the order in which they apply.
    fn mentions(&self, world: &Entity) -> Vec<Mention> {
        let own_file = format!("ent/{}.cfg", self.map);
        let in_file = |file: &str, parse: &dyn for<'a> Fn(&'a str) -> Parsed<'a>, meant: fn(&str) -> _| {
            let text = self.files.raw_text(file)?;
            let lines = (1..).zip(text.split('\n'));
            Some(lines.filter_map(|(line, text)| mention(file, line, parse(text), meant(text))).collect::<Vec<_>>())
        };
        let in_world = self.worldspawn_mentions(world);
        if self.reading == Reading::Refresh {
            let own = in_file(&own_file, &refresh_line, mset::named_by_line);
            return in_world.into_iter().chain(own.unwrap_or_default()).collect();
        }
        let defaults = in_file(Settings::FILE, &|line| self.default_line(line), Settings::mset_named_by_line);
        let own = in_file(&own_file, &|line| self.classic_line(line), mset::named_by_line);
        defaults.unwrap_or_default().into_iter().chain(own.unwrap_or(in_world)).collect()
    }

    fn worldspawn_mentions(&self, world: &Entity) -> Vec<Mention> {
        let (file, key) = (world.source.file(self.map), world.get("mset").unwrap_or_default());
        let unknown = Err("does not take it from the worldspawn key, or not written so");
        let ignored = mset::set_by_worldspawn(key).filter_map(|mset| mention(&file, world.line, unknown, Some(mset)));
        let words: Vec<&str> = key.split(' ').filter(|word| !word.is_empty()).collect();
        let taken = words.windows(2).filter_map(|pair| {
            let parsed = match self.reading {
                Reading::Refresh => refresh_pair(pair[0], pair[1]),
                _ => Ok((self.known(IN_WORLDSPAWN).find(|name| name.eq_ignore_ascii_case(pair[0]))?, atoi(pair[1]))),
            };
            mention(&file, world.line, parsed, None)
        });
        ignored.chain(taken).collect()
    }

    fn classic_line<'a>(&self, line: &'a str) -> Parsed<'a> {
        let (word, value) = quoted_pair(line)?;
        let name = self.known(IN_FILES).find(|name| name.starts_with(&word.to_ascii_lowercase()));
        Ok((name.ok_or("has no setting of that name")?, value))
    }

    /// A line of `jump_mod.cfg`, where a map setting's default has a `g` before its name.
    fn default_line<'a>(&self, line: &'a str) -> Parsed<'a> {
        let (word, value) = quoted_pair(line)?;
        let mut names = self.known(IN_FILES).filter(|name| !["rocketjump_fix", "weapons"].contains(name));
        let name = names.find(|name| word.to_ascii_lowercase().strip_prefix('g') == Some(name));
        Ok((name.ok_or("has no default of that name")?, value))
    }

    fn known(&self, names: &'static str) -> impl Iterator<Item = &'static str> + use<> {
        let is_ger = self.reading == Reading::Ger;
        names.split(' ').filter(move |name| if is_ger { *name != "ezmode" } else { !ONLY_IN_GER.contains(name) })
    }
}

/// `meant` is the setting that the generous reading finds there.
fn mention(file: &str, line: u32, parsed: Parsed, meant: Option<&'static Mset>) -> Option<Mention> {
    let (mset, value, habit) = match parsed {
        Ok((name, 0)) => (Mset::find(name).ok()?, Some(0), "takes anything but a number for 0"),
        Ok((name, value @ 2..)) if ON_ONLY_AT_ONE.contains(&name) => {
            (Mset::find(name).ok()?, Some(value), "switches it on only at 1")
        }
        Ok((name, value)) => (Mset::find(name).ok()?, Some(value), "takes it from this line"),
        Err(habit) => (meant?, None, habit),
    };
    Some(Mention { file: file.to_owned(), line, mset, value, habit })
}

fn unmentioned_habit(reading: Reading, mset: &str) -> &'static str {
    match (reading, mset) {
        (Reading::Refresh, "singlespawn") => "uses only the first spawn point",
        (Reading::Refresh, "weapons") => "lets a hyperblaster fire",
        _ => "finds no line that it can read",
    }
}

/// As classic's `breakLine`.
fn quoted_pair(line: &str) -> Result<(&str, i32), &'static str> {
    const BLANKS: [char; 2] = [' ', '\t'];
    let pair = line.trim_start_matches(BLANKS).split_once(BLANKS).and_then(|(word, rest)| {
        let (value, _) = rest.trim_start_matches(BLANKS).strip_prefix('"')?.split_once('"')?;
        (!value.is_empty()).then(|| (word, atoi(value)))
    });
    pair.ok_or("needs a name, a space and a value in quotes")
}

fn refresh_line(line: &str) -> Parsed<'_> {
    let (name, value) = line.trim().split_once(' ').ok_or("needs a name, a space and a value")?;
    refresh_pair(name, value.trim().trim_matches('"'))
}

fn refresh_pair<'a>(name: &'a str, value: &str) -> Parsed<'a> {
    IN_REFRESH.split(' ').find(|&known| known == name).ok_or("has no setting of that name")?;
    Ok((name, value.parse().ok().filter(|&value| value >= 0).ok_or("takes only whole numbers from 0 up")?))
}

fn atoi(text: &str) -> i32 {
    leading_int(text).map_or(0, |(value, _)| value)
}
