//! `gset` and `aset`.

use jump_mapfile::{Setting, Settings};

use super::house_rules;
use crate::command::{self, Args, Caller, Outcome, Right, level_of};
use crate::game::Game;
use crate::output::wrap;

pub(super) fn gset(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let settings = game.states.get::<Settings>();
    let Some(name) = args.get(0) else {
        let pairs = Setting::all().map(|setting| format!("{}={}", setting.name(), settings.value(&setting)));
        game.reply(caller, format!("Server settings (\"gset <name>\" explains one):\n{}", wrap(pairs)));
        return Ok(());
    };
    let setting = Setting::find(name).map_err(|problem| format!("{problem}."))?;
    if matches!(setting, Setting::Level(_)) {
        return Err("Admin levels are set with \"aset\".".into());
    }
    if args.get(1).is_some() {
        return change(game, caller, setting, args.text_from(1));
    }
    let (name, value) = (setting.name(), settings.value(&setting));
    game.reply(caller, format!("{name} is {value} ({}). {}", setting.kind(), setting.help().replace('`', "\"")));
    Ok(())
}

pub(super) fn aset(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let word = args.keyword(0);
    if word.is_empty() {
        let pairs = Right::all().into_iter().map(|right| format!("{}={}", right.name, right.level(game)));
        game.reply(caller, format!("Admin levels (\"aset <right>\" explains one):\n{}", wrap(pairs)));
        return Ok(());
    }
    let name = word.strip_prefix("admin_").and_then(|rest| rest.strip_suffix("_level")).unwrap_or(&word);
    let of_command = || Right::of(command::all().find(|command| command.names.contains(&name))?);
    let right = Right::all().into_iter().find(|right| right.name == name).or_else(of_command);
    let right = right.ok_or("That is no right or admin command; \"aset\" lists the rights.")?;
    let setting = Setting::Level(right.name.to_owned());
    match args.optional::<u8>(1)? {
        Some(level) if level.max(right.level(game)) > level_of(game, caller) => {
            Err("That is above your own level.".into())
        }
        Some(level) => change(game, caller, setting, &level.to_string()),
        None => {
            let commands = command::all().filter(|command| Right::of(command) == Some(right));
            let names = wrap(commands.map(|command| command.name()));
            game.reply(caller, format!("{} is {}.\n{names}", setting.name(), right.level(game)));
            Ok(())
        }
    }
}

fn change(game: &mut Game, caller: Caller, setting: Setting, value: &str) -> Outcome {
    let mut settings = game.states.get::<Settings>().clone();
    settings.set(&setting, value).map_err(|problem| format!("{problem}."))?;
    let (value, jump_dir) = (settings.value(&setting), game.place.jump_dir.clone());
    let when = if matches!(setting, Setting::DefaultMset(_)) { "from the next map on" } else { "now" };
    let report = format!("{} is {value} {when}", setting.name());
    game.on_disk(
        Some(caller),
        move || setting.save(&value, &jump_dir),
        move |game, saved| match saved {
            Ok(()) => game.reply(caller, format!("{report}.")),
            Err(error) => game.reply(caller, format!("The change lasts only for this map: {error}.")),
        },
    )?;
    *game.states.get_mut() = settings;
    house_rules::enforce(game);
    Ok(())
}
