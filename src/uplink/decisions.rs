//! Showing what the service has decided, and telling admins what it has made of their own decisions.

use jump_runs::api::{Decision, Fate};
use jump_sql::sync::deeds::{DeedState, Errand, ListErrands, ListUntold, NoteTold};

use super::{link, reason};
use crate::admin;
use crate::command::{Args, Caller, Outcome};
use crate::game::Game;
use crate::output::{Table, page_at};

const FRAMES_BETWEEN_LOOKS: u32 = 20;

/// Whether storage is being asked what there is to tell.
#[derive(Default)]
pub(super) struct Telling(bool);

pub(super) fn follow(game: &mut Game) {
    let Some(link) = link::get(game) else { return };
    let (has_changed, is_away) = (link.uploader.take_change(), link.pulse.outage.is_some());
    if has_changed {
        admin::boards_changed(game);
    }
    if (has_changed || game.level.frame.is_multiple_of(FRAMES_BETWEEN_LOOKS)) && !game.states.get::<Telling>().0 {
        game.states.get_mut::<Telling>().0 = true;
        let admins = admins(game).into_iter().map(|(_, account)| account).collect();
        game.ask(ListUntold { admins, unsent_too: is_away }, |game, errands| {
            game.states.get_mut::<Telling>().0 = false;
            errands.into_iter().flatten().for_each(|errand| tell(game, errand));
        });
    }
}

pub(super) fn list(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    game.ask_for(caller, ListErrands(page_at(args, 0)?), |game, caller, errands| {
        let mut table = Table::new("Decisions for the global service", format!("{:<10} {:<12} What", "Date", "By"));
        for errand in &errands.rows {
            table.row(format!("{} {:<12.12} {}", errand.first.date.day(), reason(&errand.first.by), reason(errand)));
        }
        table.page(&errands, "decision", "requests");
        game.reply(caller, table.text());
    });
    Ok(())
}

/// Whoever is not here is told when they next log in.
fn tell(game: &mut Game, errand: Errand) {
    let is_opted_out = link::get(game).is_some_and(link::Link::is_opted_out);
    let stays = is_opted_out || matches!(errand.first.decision, Decision::Banned { .. });
    let upshot = match errand.progress {
        DeedState::Unsent => ", since the service is away",
        DeedState::Answered(Fate::Declined | Fate::Overtaken) if stays => "; it holds on this server alone",
        DeedState::Answered(Fate::Declined | Fate::Overtaken) => ", and undone here",
        _ => "",
    };
    let line = format!("Global: {}{upshot}.", reason(&errand));
    let callers: Vec<_> = admins(game).into_iter().filter(|(_, account)| *account == errand.first.by).collect();
    if !callers.is_empty() {
        callers.into_iter().for_each(|(caller, _)| game.reply(caller, &line));
        game.storage.ask(NoteTold(errand));
    }
}

/// Everybody who can be told, with what their decisions are signed.
fn admins(game: &Game) -> Vec<(Caller, String)> {
    let players = game.players.present().filter(|player| player.admin_level > 0).map(|player| player.id.into());
    players.chain([Caller::Console]).map(|caller| (caller, admin::signature(game, caller))).collect()
}
