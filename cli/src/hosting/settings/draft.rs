//! Changing `q2jump.toml` and keeping what its owner wrote there.

use std::io::Write;
use std::path::Path;

use anyhow::Context;
use toml_edit::{DocumentMut, Item, Table, Value};

use super::{FILE, Settings};

const NEW_FILE: &str = r#"# This host. "jumpctl restart" takes up a change. Paths count from this folder.

# Whether the ports fetch their maps from the global service's library.
follow_maps = false

# Each night the whole jump folder is copied and checked. A file that has not changed takes no more room.
[backups]
# folder = "../jump-backups"
# leave_out = ["maps"]
nightly = true
hour = 4
# The last backup of each of so many days and weeks is kept.
keep_days = 7
keep_weeks = 4
"#;

/// What is written above a key or a table when it is added. `*` is a port.
const COMMENTS: [(&str, &str); 10] = [
    ("engine", "The dedicated server: q2ded or q2proded."),
    ("bind", "Where the ports listen: 127.0.0.1 for this machine alone, 0.0.0.0 for everyone."),
    ("address", "This machine's name for players, shown in the service's list of servers."),
    ("global_url", "The global service, which runs elsewhere. Each port's token is in <port>/global_token."),
    ("ports.*", "A game server. It may have its own engine and bind, a first map, and arguments for the engine."),
    ("service", "The global service and its website run here. Also: database, files, discord_webhook, arguments."),
    ("service.public_url", "The website as players reach it."),
    ("service.behind_proxy", "Take visitors' addresses from the proxy in front of the service."),
    ("verifier", "A verifier runs here, and plays each new best again."),
    ("downloads", "Clients download maps from here over HTTP. Only public files are served."),
];

pub struct Draft(DocumentMut);

impl Draft {
    pub fn read(jump: &Path) -> anyhow::Result<Self> {
        let text = super::read(jump)?;
        super::parse(&text)?;
        Ok(Self(if text.trim().is_empty() { NEW_FILE } else { &text }.parse()?))
    }

    /// The table at a path such as `ports.27910`, which is added if it is missing.
    pub fn table(&mut self, path: &str) -> &mut Table {
        let mut table = self.0.as_table_mut();
        for name in path.split('.').filter(|name| !name.is_empty()) {
            let item = table.entry(name).or_insert_with(|| {
                let mut new = Table::new();
                new.set_implicit(name == "ports");
                new.decor_mut().set_prefix(comment(if name.parse::<u16>().is_ok() { "ports.*" } else { name }));
                Item::Table(new)
            });
            // One that was written in braces becomes an ordinary one.
            *item = Item::Table(std::mem::take(item).into_table().unwrap_or_default());
            let Item::Table(inner) = item else { unreachable!("it was just made a table") };
            table = inner;
        }
        table
    }

    pub fn set(&mut self, path: &str, value: impl Into<Value>) {
        let (above, name) = path.rsplit_once('.').unwrap_or(("", path));
        let (table, mut value) = (self.table(above), value.into());
        match table.get_mut(name).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => {
                let comment = comment(path);
                let comment = if above.is_empty() { &comment } else { comment.trim_start() };
                let key = toml_edit::Key::new(name).with_leaf_decor(toml_edit::Decor::new(comment, " "));
                table.insert_formatted(&key, Item::Value(value));
            }
        }
    }

    pub fn remove(&mut self, path: &str) {
        let (above, name) = path.rsplit_once('.').unwrap_or(("", path));
        let table = above.split('.').filter(|name| !name.is_empty()).try_fold(self.0.as_item_mut(), Item::get_mut);
        table.and_then(Item::as_table_like_mut).and_then(|table| table.remove(name));
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }

    pub fn settings(&self) -> anyhow::Result<Settings> {
        super::parse(&self.text())
    }

    pub fn save(&self, jump: &Path) -> anyhow::Result<Settings> {
        let settings = self.settings()?;
        write(jump, &self.text())?;
        Ok(settings)
    }
}

/// Replaces the file with one that only its owner can read.
pub fn write(jump: &Path, text: &str) -> anyhow::Result<()> {
    if super::read(jump)? == text {
        return Ok(());
    }
    let path = jump.join(FILE);
    let replace = || {
        let mut file = tempfile::NamedTempFile::new_in(jump)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

fn comment(path: &str) -> String {
    COMMENTS.iter().find(|(known, _)| *known == path).map(|(_, text)| format!("\n# {text}\n")).unwrap_or_default()
}
