//! Messages to a supervisor, as files in its private folder: whoever may write there may send them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};

use crate::hosting::program::Post;

const REQUEST: &str = "request";
const ANSWER: &str = "answer";

#[derive(Serialize, Deserialize)]
pub enum Request {
    Restart,
    Type(String),
}

/// What the console printed, or why not.
pub type Answer = Result<Vec<u8>, String>;

pub fn ask(post: &Post, request: &Request) -> anyhow::Result<Vec<u8>> {
    let path = post.work_dir().join(uuid::Uuid::new_v4().to_string());
    write(&path.with_extension(REQUEST), request)
        .with_context(|| format!("cannot write to {}", post.work_dir().display()))?;
    loop {
        let is_running = post.is_running();
        if let Some(answer) = take::<Answer>(&path.with_extension(ANSWER)) {
            return answer.map_err(anyhow::Error::msg);
        }
        if !is_running {
            bail!("{} ended before it could answer.", post.program.title());
        }
        thread::sleep(Duration::from_millis(25));
    }
}

/// A request, and where its answer goes.
pub fn next(post: &Post) -> Option<(Request, PathBuf)> {
    letters(post, REQUEST).find_map(|path| Some((take(&path)?, path.with_extension(ANSWER))))
}

pub fn answer(at: &Path, answer: &Answer) {
    _ = write(at, answer);
}

/// What was meant for an earlier supervisor must not act on this one.
pub fn discard_requests(post: &Post) {
    letters(post, REQUEST).for_each(|path| _ = fs::remove_file(path));
}

fn letters(post: &Post, kind: &str) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(post.work_dir()).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(move |path| path.extension().is_some_and(|extension| extension == kind))
}

fn write(path: &Path, message: &impl Serialize) -> std::io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(&serde_json::to_vec(message)?)?;
    Ok(file.persist(path).map(drop)?)
}

fn take<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    _ = fs::remove_file(path);
    serde_json::from_slice(&bytes).ok()
}
