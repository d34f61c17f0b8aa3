//! A port's engine configs, made fit to run under the launcher.
//!
//! The engine sees no subfolder that might hold a secret, since Yamagi would let clients download it. So it runs copies,
//! which lie at the top of its view. They leave out what only the launcher can decide: the address, the folders and the
//! first map.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use jump_runs::MapName;

const PORT_CVARS: [&str; 4] = ["net_port", "port", "hostport", "ip_hostport"];
const ADDRESS_CVARS: [&str; 3] = ["net_ip", "net_ip6", "ip"];
const FOLDER_CVARS: [&str; 6] = ["game", "gamedir", "fs_game", "basedir", "homedir", "libdir"];
const MOST_FILES: usize = 200;
const LARGEST_FILE: u64 = 1 << 20;

#[derive(Default)]
pub struct Configs {
    jump: PathBuf,
    port: u16,
    /// How the copies' names begin.
    prefix: &'static str,
    /// Each copy's name and text.
    pub files: Vec<(String, String)>,
    /// The commands that run them.
    pub commands: String,
    /// The last map that they would have loaded, and the line that names it.
    pub map: Option<(MapName, String)>,
    cvars: HashMap<String, String>,
    /// Where, which cvar and its value.
    left_out: Vec<(String, String, String)>,
    faults: Vec<String>,
    /// The files being copied, outermost first.
    open: Vec<PathBuf>,
}

impl Configs {
    /// Reads `server.cfg` and the port's own, and then the cvars among the engine's arguments.
    pub fn read(jump: &Path, port: u16, arguments: &[String]) -> Self {
        let mut configs = Self { jump: jump.to_owned(), port, prefix: "launcher", ..Self::default() };
        for name in ["server.cfg".to_owned(), format!("{port}/server.cfg")] {
            let command = configs.copy(&name, &name).unwrap_or_default();
            configs.commands += &format!("{command}\n");
        }
        for (index, word) in arguments.iter().enumerate() {
            if let ("+set", [name, value, ..]) = (word.as_str(), &arguments[index + 1..]) {
                // The engines run these first of all, so a config would have the last word.
                let value = jump_runs::text::from_bytes(value.replace('"', "").as_bytes());
                let command = configs.rewrite(&format!("set {name} \"{value}\""), "the arguments");
                configs.commands += &format!("{command}\n");
            }
        }
        configs
    }

    /// The same for a line typed at the console, of which only `exec` is changed.
    pub fn for_line(jump: &Path, port: u16, line: &str) -> Self {
        let mut configs = Self { jump: jump.to_owned(), port, prefix: "launcher-typed", ..Self::default() };
        let runs_a_file =
            commands(line).iter().any(|command| words(command).first().is_some_and(|word| word == "exec"));
        configs.commands = if runs_a_file { configs.rewrite(line, "the command") } else { line.to_owned() };
        if let Some((map, _)) = &configs.map {
            configs.commands += &format!("; gamemap \"{map}\"");
        }
        configs
    }

    pub fn cvar(&self, name: &str) -> Option<&str> {
        self.cvars.get(name).map(String::as_str)
    }

    /// The port that the configs ask for.
    pub fn port(&self) -> Option<u16> {
        PORT_CVARS.iter().find_map(|name| self.cvar(name)?.parse().ok()).filter(|port| *port > 0)
    }

    /// A sentence for each line that has no effect, though it would have made a difference.
    pub fn remarks(&self, address: SocketAddr) -> Vec<String> {
        let remark = |(place, name, value): &(String, String, String)| {
            let (own, reason) = match name.as_str() {
                name if PORT_CVARS.contains(&name) => (address.port().to_string(), "this is port"),
                name if ADDRESS_CVARS.contains(&name) => (address.ip().to_string(), "this port listens on"),
                _ => ("jump".to_owned(), "the launcher runs the game in"),
            };
            (*value != own).then(|| format!("{place}: {name} \"{value}\" is left out, since {reason} {own}."))
        };
        self.left_out.iter().filter_map(remark).chain(self.faults.iter().cloned()).collect()
    }

    /// The command that runs a copy of a file. `None` if the jump folder lacks it: the engine may find it in a pak.
    fn copy(&mut self, name: &str, place: &str) -> Option<String> {
        let name = name.replace('\\', "/");
        let path = [name.clone(), format!("{name}.cfg")]
            .into_iter()
            .map(|name| self.jump.join(name))
            .find(|path| path.is_file())?;
        let text = match std::fs::metadata(&path) {
            _ if self.open.contains(&path) => Err("it runs itself".to_owned()),
            _ if self.files.len() >= MOST_FILES => Err(format!("{MOST_FILES} files have been run already")),
            Ok(file) if file.len() > LARGEST_FILE => Err("it is larger than 1 MiB".to_owned()),
            _ => std::fs::read(&path).map_err(|error| error.to_string()),
        };
        let text = match text {
            Ok(bytes) => jump_mapfile::from_saved_file(&bytes),
            Err(reason) => {
                self.faults.push(format!("{place}: {name} is not run: {reason}."));
                return Some(String::new());
            }
        };
        let (index, copy) = (self.files.len(), format!("{}-{}.cfg", self.prefix, self.files.len() + 1));
        self.files.push((copy.clone(), String::new()));
        self.open.push(path);
        let lines = (1..).zip(text.lines()).map(|(number, line)| self.rewrite(line, &format!("{name} line {number}")));
        self.files[index].1 = lines.filter(|line| !line.is_empty()).map(|line| line + "\n").collect();
        self.open.pop();
        Some(format!("exec {copy}"))
    }

    fn rewrite(&mut self, line: &str, place: &str) -> String {
        let kept =
            commands(line).into_iter().map(|command| self.replacement(command, place).unwrap_or(command.to_owned()));
        kept.filter(|command| !command.is_empty()).collect::<Vec<_>>().join("; ")
    }

    /// `None` for a command that stays as it is.
    fn replacement(&mut self, command: &str, place: &str) -> Option<String> {
        let words = words(command);
        let (name, value) = match (words.first()?.to_lowercase().as_str(), &words[1..]) {
            ("exec", [file, ..]) => return self.copy(&self.expand(file), place),
            ("map" | "gamemap", [map, ..]) => {
                match self.expand(map).parse() {
                    Ok(map) => self.map = Some((map, place.to_owned())),
                    Err(error) => self.faults.push(format!("{place}: the map is left out: {error}.")),
                }
                return Some(String::new());
            }
            ("set" | "seta" | "sets" | "setu", [name, value, ..]) => (name.to_lowercase(), value),
            (name, [value]) => (name.to_owned(), value),
            _ => return None,
        };
        let value = self.expand(value);
        self.cvars.insert(name.clone(), value.clone());
        let is_launchers = [&PORT_CVARS[..], &ADDRESS_CVARS, &FOLDER_CVARS].concat().contains(&name.as_str());
        is_launchers.then(|| {
            self.left_out.push((place.to_owned(), name, value));
            String::new()
        })
    }

    /// Configs that several ports share often run `$net_port.cfg` or the like.
    fn expand(&self, word: &str) -> String {
        let mut parts = word.split('$');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| {
            let end = part.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(part.len());
            let (name, rest) =
                part.strip_prefix('{').and_then(|part| part.split_once('}')).unwrap_or(part.split_at(end));
            match self.cvar(name) {
                _ if PORT_CVARS.contains(&name) => format!("{text}{}{rest}", self.port),
                Some(value) => format!("{text}{value}{rest}"),
                None => format!("{text}${part}"),
            }
        })
    }
}

/// A line's commands, without its comment.
fn commands(line: &str) -> Vec<&str> {
    let (mut commands, mut start, mut end, mut is_quoted) = (Vec::new(), 0, line.len(), false);
    for (at, c) in line.char_indices() {
        is_quoted ^= c == '"';
        // The engines disagree on a comment that begins within a word, so each is left to read that its own way.
        let begins_word = at == start || line[..at].ends_with([' ', '\t', '"']);
        if !is_quoted && begins_word && line[at..].starts_with("//") {
            end = at;
            break;
        }
        if !is_quoted && c == ';' {
            commands.push(&line[start..at]);
            start = at + 1;
        }
    }
    commands.push(&line[start..end]);
    commands.into_iter().map(str::trim_ascii).filter(|command| !command.is_empty()).collect()
}

fn words(command: &str) -> Vec<String> {
    let parts = command.split('"').enumerate();
    let words = parts
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_ascii_whitespace().collect() });
    words.map(str::to_owned).collect()
}
