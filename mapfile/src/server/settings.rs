//! `jump_mod.cfg`: server settings, default map settings and admin levels, in classic's format.

use std::collections::BTreeMap;
use std::path::Path;

use super::gset::retired;
use super::{Gset, Gsets, read, read_or_warn};
use crate::files::find_ignoring_case;
use crate::mset::{self, Value};
use crate::overrides::{WriteError, write_file};
use crate::text::{checked_statements, with_statement};
use crate::warning::{FileWarnings, quoted, suggestion};
use crate::{Mset, MsetKind, Msets, Warning};

const LEVELS: MsetKind = MsetKind::Number(1, Settings::HIGHEST_LEVEL as i32);

/// All that `jump_mod.cfg` says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub gsets: Gsets,
    /// What a map's own settings start from.
    pub default_msets: Msets,
    /// The level of each right that the file names: `boot` for `ADMIN_BOOT_LEVEL`.
    pub levels: BTreeMap<String, u8>,
}

/// One thing that the file can set.
#[derive(Clone, Debug)]
pub enum Setting {
    Gset(&'static Gset),
    DefaultMset(&'static Mset),
    /// The admin level that a right needs.
    Level(String),
}

impl Settings {
    /// The file's name in the jump folder.
    pub const FILE: &str = "jump_mod.cfg";
    /// No admin level is above this.
    pub const HIGHEST_LEVEL: u8 = 20;

    /// Reads the file of a jump folder. Without one, everything has its default.
    pub fn load(jump_dir: &Path) -> (Self, Vec<Warning>) {
        let (mut settings, mut all_warnings) = (Self::default(), Vec::new());
        let mut warnings = FileWarnings::new(Self::FILE, &mut all_warnings);
        let text = read_or_warn(jump_dir, Self::FILE, &mut warnings).unwrap_or_default();
        for (line, statement) in checked_statements(&text, &mut warnings) {
            let (name, value) = split(statement);
            if let Err(problem) = settings.read_line(name, value) {
                warnings.at(line, problem);
            }
        }
        (settings, all_warnings)
    }

    /// A setting's value, as the file holds it; empty for a level that the file leaves alone.
    pub fn value(&self, setting: &Setting) -> String {
        match setting {
            Setting::Gset(gset) => (gset.get)(&self.gsets),
            Setting::DefaultMset(mset) => mset.value(&self.default_msets),
            Setting::Level(right) => self.levels.get(right).map(u8::to_string).unwrap_or_default(),
        }
    }

    /// Changes a setting in memory. A value outside its range changes nothing.
    pub fn set(&mut self, setting: &Setting, value: &str) -> Result<(), String> {
        let outcome = setting.kind().allows(value).then(|| match setting {
            Setting::Gset(gset) => (gset.set)(&mut self.gsets, value),
            Setting::DefaultMset(mset) => self.default_msets.set(mset.name, value).ok().map(drop),
            Setting::Level(right) => i32::read(value).map(|level| _ = self.levels.insert(right.clone(), level as u8)),
        });
        outcome.flatten().ok_or_else(|| format!("{} takes {}, not {}", setting.name(), setting.kind(), quoted(value)))
    }

    /// The map setting whose default a line of the file is about.
    pub(crate) fn mset_named_by_line(line: &str) -> Option<&'static Mset> {
        let name = split(line.trim()).0;
        Mset::ALL
            .iter()
            .find(|mset| [Some(name), name.get(1..)].iter().flatten().any(|it| it.eq_ignore_ascii_case(mset.name)))
    }

    fn read_line(&mut self, name: &str, value: &str) -> Result<(), String> {
        let setting = match (Setting::find(name), retired(&name.to_ascii_lowercase())) {
            (Ok(setting), _) => setting,
            (Err(_), Some(old)) if old.neutral.is_none_or(|neutral| neutral == value) => return Ok(()),
            (Err(problem), _) => return Err(problem),
        };
        match &setting {
            Setting::DefaultMset(mset) => mset::apply(&mut self.default_msets, mset.name, value),
            // Classic allows these any number, and goes by whether it is 0.
            Setting::Gset(gset) if gset.kind == MsetKind::Switch && (gset.set)(&mut self.gsets, value).is_some() => {
                Ok(())
            }
            _ => self.set(&setting, value).map_err(|problem| format!("{problem}; the line is ignored")),
        }
    }
}

impl Setting {
    /// The setting of this name, in any letter case. A default map setting goes with or without its `g`.
    pub fn find(name: &str) -> Result<Self, String> {
        let lower = name.to_ascii_lowercase();
        let right = lower.strip_prefix("admin_").and_then(|rest| rest.strip_suffix("_level"));
        // Messages name a setting without quoting it.
        let right = right.filter(|right| right.bytes().all(|byte| byte.is_ascii_graphic()));
        let gset = || Gset::ALL.iter().find(|gset| gset.name == lower || gset.name == format!("g{lower}"));
        let mset = || Mset::find(&lower).ok().or_else(|| Mset::find(lower.strip_prefix('g')?).ok());
        let found = right.map(|right| Self::Level(right.to_owned()));
        found.or_else(|| gset().map(Self::Gset)).or_else(|| mset().map(Self::DefaultMset)).ok_or_else(|| {
            if let Some(old) = retired(&lower) {
                return format!("{} has no effect: {}", quoted(name), old.reason);
            }
            let known = Gset::ALL.iter().map(|gset| gset.name).chain(Mset::ALL.iter().map(|mset| mset.name));
            format!("{} is not a server setting{}", quoted(name), suggestion(name, known))
        })
    }

    /// Every server setting, then every default map setting.
    pub fn all() -> impl Iterator<Item = Self> {
        Gset::ALL.iter().map(Self::Gset).chain(Mset::ALL.iter().map(Self::DefaultMset))
    }

    /// Its name in the file.
    pub fn name(&self) -> String {
        match self {
            Self::Gset(gset) => gset.name.to_owned(),
            Self::DefaultMset(mset) => format!("g{}", mset.name),
            Self::Level(right) => format!("ADMIN_{}_LEVEL", right.to_ascii_uppercase()),
        }
    }

    /// The values that it takes.
    pub fn kind(&self) -> MsetKind {
        match self {
            Self::Gset(gset) => gset.kind,
            Self::DefaultMset(mset) => mset.kind,
            Self::Level(_) => LEVELS,
        }
    }

    /// What it does, in a line.
    pub fn help(&self) -> &'static str {
        match self {
            Self::Gset(gset) => gset.help,
            Self::DefaultMset(mset) => mset.help,
            Self::Level(_) => "The admin level that these commands need.",
        }
    }

    /// Writes this one setting. Every other line stays, since operators and other ports edit the file too.
    pub fn save(&self, value: &str, jump_dir: &Path) -> Result<(), WriteError> {
        let path = find_ignoring_case(jump_dir, Settings::FILE);
        let text = read(&path).map_err(|cause| WriteError::new(&path, cause))?.unwrap_or_default();
        let is_this = |line: &str| Self::find(split(line).0).is_ok_and(|other| other.name() == self.name());
        write_file(&path, &with_statement(&text, &format!("{} \"{value}\"", self.name()), is_this))
    }
}

fn split(statement: &str) -> (&str, &str) {
    let (name, value) = mset::split(statement);
    // A line pasted from the console.
    let is_command = ["gset", "aset", "set"].iter().any(|command| name.eq_ignore_ascii_case(command));
    let (name, value) = if is_command { mset::split(value) } else { (name, value) };
    (mset::unquote(name), mset::unquote(value))
}
