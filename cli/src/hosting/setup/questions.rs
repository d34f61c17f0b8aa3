//! Asking whoever is at the terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anyhow::ensure;

pub struct Questions {
    is_asking: bool,
    agrees_unasked: bool,
}

impl Questions {
    /// Nothing is asked of a script.
    pub fn new(yes: bool) -> Self {
        Self { is_asking: !yes && io::stdin().is_terminal(), agrees_unasked: yes }
    }

    /// Asks until `read` takes the answer. An empty one is the default.
    pub fn ask<T, E: Display>(
        &self,
        question: &str,
        default: &str,
        read: impl Fn(&str) -> Result<T, E>,
    ) -> anyhow::Result<T> {
        loop {
            let mut answer = String::new();
            if self.is_asking {
                write!(io::stdout(), "{question} [{default}] ").and_then(|()| io::stdout().flush())?;
                ensure!(io::stdin().read_line(&mut answer)? > 0, "The question was not answered, so setup ends here.");
            }
            match read(Some(answer.trim()).filter(|answer| !answer.is_empty()).unwrap_or(default)) {
                Ok(value) => return Ok(value),
                Err(error) => ensure!(self.is_asking && writeln!(io::stdout(), "{error}").is_ok(), "{error}"),
            }
        }
    }

    pub fn yes_or_no(&self, question: &str, default: bool) -> anyhow::Result<bool> {
        self.ask(question, if default { "yes" } else { "no" }, |answer| match answer.to_lowercase().as_str() {
            "y" | "yes" => Ok(true),
            "n" | "no" => Ok(false),
            _ => Err("Answer yes or no."),
        })
    }

    /// For what a script must ask for with `--yes`.
    pub fn consent(&self, question: &str) -> anyhow::Result<bool> {
        self.yes_or_no(question, self.is_asking || self.agrees_unasked)
    }
}
