//! `help` and `commands`, from the features' declarations.

use jump_hud::green;

use super::{Args, Caller, Command, Outcome, all, as_typed, find, level_needed, level_of};
use crate::game::{Feature, Game};
use crate::{FEATURES, PURPOSES, display, output};

/// Takes in the commands that need an admin's level, or the console.
const ADMIN: Purpose = Purpose { word: "admin", help: "Running the server", examples: "", features: &[] };
/// Takes in those of a feature that no purpose names.
const OTHER: Purpose = Purpose { word: "other", help: "Everything else", examples: "", features: &[] };

/// What some features' commands are for. `src/features.rs` lists them.
pub struct Purpose {
    pub word: &'static str,
    pub help: &'static str,
    /// The commands to try first.
    pub examples: &'static str,
    pub features: &'static [&'static dyn Feature],
}

/// A subject that `help` explains, and that is no one command.
pub struct HelpTopic {
    pub word: &'static str,
    pub text: &'static str,
}

/// Lists and explains commands.
pub struct Help;

impl Feature for Help {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::anyone(
                    &["help"],
                    "[command|topic]",
                    "Explains a command or a topic; alone, as F1, it works like `score`",
                    help,
                ),
                Command::anyone(
                    &["commands", "!commands", "!help"],
                    "[group|all]",
                    "Lists the commands by purpose",
                    commands,
                ),
            ]
        }
    }
}

/// F1 sends `help`, and has opened the scoreboard for twenty years.
fn help(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let word = args.keyword(0);
    if let (Some(slot), "") = (caller.slot(), word.as_str()) {
        display::next_board(game, slot);

        return Ok(());
    }
    let command = find(game, &word, caller).map(explain);
    let topic = topics().find(|topic| topic.word == word).map(|topic| topic.text.to_owned());
    if command.is_none() && topic.is_none() {
        return commands(game, caller, args);
    }
    game.reply(caller, command.into_iter().chain(topic).collect::<Vec<_>>().join("\n"));
    Ok(())
}

fn commands(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let word = args.keyword(0);
    let text = match (word.as_str(), purposes().find(|purpose| purpose.word == word)) {
        ("", _) if caller != Caller::Console => overview(game, caller),
        ("" | "all", _) => every_name(game, caller),
        (_, Some(purpose)) => group(game, caller, purpose),
        (_, None) => explain(
            find(game, &word, caller)
                .ok_or_else(|| format!("There is no command \"{word:.32}\"; \"commands\" lists them."))?,
        ),
    };
    game.reply(caller, text);
    Ok(())
}

fn topics() -> impl Iterator<Item = &'static HelpTopic> {
    FEATURES.iter().flat_map(|feature| feature.help_topics())
}

fn purposes() -> impl Iterator<Item = &'static Purpose> {
    PURPOSES.iter().chain([&ADMIN, &OTHER])
}

fn purpose_of(command: &Command) -> &'static Purpose {
    let has_it = |feature: &&dyn Feature| feature.commands().iter().any(|own| own.name() == command.name());
    if command.level > 0 || matches!(command.handler, super::Handler::Console(_)) {
        return &ADMIN;
    }
    PURPOSES.iter().find(|purpose| purpose.features.iter().any(has_it)).unwrap_or(&OTHER)
}

/// The commands that a caller may give, by name.
fn usable(game: &Game, caller: Caller) -> Vec<&'static Command> {
    let level = level_of(game, caller);
    let is_usable =
        |command: &&Command| command.is_for(caller) && level_needed(game, command) <= level && !command.help.is_empty();
    let mut commands: Vec<&Command> = all().filter(is_usable).collect();
    commands.sort_unstable_by_key(|command| command.name());
    commands
}

fn overview(game: &Game, caller: Caller) -> String {
    let in_use: Vec<&str> = usable(game, caller).into_iter().map(|command| purpose_of(command).word).collect();
    let mut lines = vec![green("Commands (\"commands <group>\" explains a group's, \"commands all\" names all):")];
    lines.extend(purposes().filter(|purpose| in_use.contains(&purpose.word)).map(
        |Purpose { word, help, examples, .. }| {
            format!(" {} {help:<33} {examples}", green(format!("{word:<8}"))).trim_end().to_owned()
        },
    ));
    lines.push(green("Topics (\"help <topic>\"):"));
    lines.push(output::wrap(topics().map(|topic| topic.word)));
    lines.join("\n")
}

fn group(game: &Game, caller: Caller, purpose: &Purpose) -> String {
    let commands = usable(game, caller).into_iter().filter(|command| purpose_of(command).word == purpose.word);
    let line = |command: &Command| {
        // Its first clause, which leaves the rest to `help`.
        let summary = command.help.split([';', ':']).next().unwrap_or_default().replace('`', "\"");
        format!("\n {:<18} {summary}", command.name())
    };
    green(format!("{} (\"help <command>\" says more):", purpose.help)) + &commands.map(line).collect::<String>()
}

fn every_name(game: &Game, caller: Caller) -> String {
    let names = usable(game, caller).into_iter().map(Command::name);
    format!("{}\n{}", green("Commands (\"help <command>\" explains one):"), output::wrap(names))
}

fn explain(command: &Command) -> String {
    let mut text = format!("{}\n  {}.", green(command.synopsis()), command.help.replace('`', "\""));
    if command.names.len() > 1 {
        let others: Vec<String> = command.names[1..].iter().map(|name| as_typed(name)).collect();
        text += &format!("\n  Also: {}", others.join(", "));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn examples_are_their_groups_own_and_topics_fit_the_console() {
        for purpose in PURPOSES {
            for name in purpose.examples.split(' ') {
                let command = all().find(|command| command.names.contains(&name));
                assert_eq!(command.map(|command| purpose_of(command).word), Some(purpose.word), "{name}");
            }
        }
        for line in topics().flat_map(|topic| topic.text.lines()) {
            assert!(line.len() <= output::Table::COLUMNS, "{line}");
        }
    }
}
