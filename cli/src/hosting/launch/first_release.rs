//! Ports that the launcher of 0.1.0 started, or that `run` did. Their settings are read from their locks and processes.

use std::fs;

use clap::Parser;

use super::remember::{add_port, remember};
use super::script::Line;
use crate::hosting::program::Post;
use crate::hosting::settings::{Bind, Draft, PortNumber, PortSettings};
use crate::hosting::{Host, Program};

/// Writes such ports into the settings, and returns the host as it then is.
pub fn adopt(host: &Host) -> anyhow::Result<Host> {
    let posts = posts_in_use(host);
    let is_any_running = posts.iter().any(|post| was_its(post) && post.is_running());
    let mut adopted = host.clone();
    for post in posts.iter().filter(|post| new_port(host, post).is_some()) {
        adopted = remember(&adopted, post.program, &options_of(post))?;
        if is_any_running && !post.is_running() {
            fs::write(post.left_down_file(), "")?;
        }
    }
    posts.iter().for_each(Post::mark_known);
    Ok(adopted)
}

/// The settings as [`adopt`] would leave them. Nothing is written.
pub fn draft_adopting(host: &Host) -> anyhow::Result<Draft> {
    let mut draft = Draft::read(&host.jump)?;
    for post in posts_in_use(host) {
        new_port(host, &post).inspect(|&port| add_port(&mut draft, host, port, &options_of(&post)));
    }
    Ok(draft)
}

fn posts_in_use(host: &Host) -> Vec<Post> {
    let posts = host.known_programs().into_iter().map(|program| host.post(program));
    posts.filter(|post| was_its(post) || post.is_running()).collect()
}

fn new_port(host: &Host, post: &Post) -> Option<u16> {
    let Program::Port(port) = post.program else { return None };
    let was_taken_out = post.known_file().exists() && !host.settings.ports.is_empty();
    (!host.settings.ports.contains_key(&PortNumber(port)) && !was_taken_out).then_some(port)
}

pub fn was_its(post: &Post) -> bool {
    post.was_used() && post.state().is_none() && post.lock_words().len() < 3
}

/// Whether its unit would be left stopped, were its process ended by anybody but systemd.
pub fn is_under_systemd(post: &Post) -> bool {
    of_process(post, "cgroup").iter().any(|groups| groups.contains(&format!("/q2jump@{}.service", post.program)))
}

fn options_of(post: &Post) -> PortSettings {
    // The first two are the shell and the script, or `jumpctl` and its command.
    let line = Line::try_parse_from(of_process(post, "cmdline").into_iter().skip(2));
    let options = line.map(|line| line.options).unwrap_or_default();
    let engine = of_process(post, "environ").iter().find_map(|pair| Some(pair.strip_prefix("Q2_ENGINE=")?.into()));
    PortSettings {
        engine: engine.filter(|engine: &std::path::PathBuf| engine.is_absolute()),
        // The default is not written down, since a config may have named another address over it.
        bind: post.lock_words().get(1).and_then(|bind| bind.parse().ok()).filter(|bind| *bind != Bind::LOOPBACK),
        map: options.map.and_then(|map| map.parse().ok()),
        arguments: options.arguments,
    }
}

fn of_process(post: &Post, file: &str) -> Vec<String> {
    let pid = post.lock_words().first().and_then(|pid| pid.parse::<u32>().ok()).filter(|_| post.is_running());
    let bytes = pid.and_then(|pid| fs::read(format!("/proc/{pid}/{file}")).ok()).unwrap_or_default();
    String::from_utf8_lossy(&bytes).split_terminator('\0').map(str::to_owned).collect()
}
