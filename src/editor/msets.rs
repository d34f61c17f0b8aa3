//! `mset` and `msetlist`.

use jump_hud::green;
use jump_mapfile::Mset;

use super::{readings, saving};
use crate::admin;
use crate::command::{Args, Caller, Outcome};
use crate::game::Game;
use crate::output::wrap;

pub(super) fn list(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let (msets, defaults) = (game.level.msets(), &game.level.default_msets);
    let pair = |mset: &Mset| format!("{}={}", mset.name, mset.value(msets));
    let own = wrap(msets.differences(defaults).map(pair));
    let rest = wrap(Mset::ALL.iter().filter(|mset| mset.value(msets) == mset.value(defaults)).map(pair));
    let own = if own.is_empty() { " none" } else { &own };
    let titles = [green(format_args!("Settings of {}:", game.level.name)), green("The server's defaults:")];
    game.reply(caller, [&titles[0], own, &titles[1], &rest].join("\n"));
    Ok(())
}

pub(super) fn change(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let mset = match args.keyword(0).as_str() {
        "" => return list(game, caller, args),
        "reading" => return readings::choose(game, caller, args),
        "clear" => {
            return saving::edit(game, caller, |files| {
                files.clear_msets().map(|()| "The map has its own settings again.".into())
            });
        }
        name => Mset::find(name).map_err(|error| format!("{error}."))?,
    };
    if args.get(1).is_none() {
        let (value, help) = (mset.value(game.level.msets()), mset.help.replace('`', "\""));
        game.reply(caller, format!("{} is {value} ({}). {help}", mset.name, mset.kind));
        return Ok(());
    }
    let (value, editor) = (args.text_from(1).to_owned(), admin::signature(game, caller));
    saving::edit(game, caller, move |files| {
        let mut set = |name, value: &str| files.map.msets.set(name, value).map_err(|error| format!("{error}."));
        let changed = [set("edited_by", &editor)?, set(mset.name, &value)?];
        files.save_msets(&changed)?;
        Ok(format!("{} is {} now.", mset.name, mset.value(&files.map.msets)))
    })
}
