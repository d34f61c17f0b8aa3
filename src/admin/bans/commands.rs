//! Adding, lifting and listing bans.

use jump_runs::Timestamp;
use jump_sql::bans::{AddBan, Ban, BanFlags, BanId, RemoveBan, Target};

use super::syntax::{self, FLAGS, Length};
use super::{BanList, Listed, enforce_on_all, hits, reload, terms};
use crate::admin::throttle::origin;
use crate::admin::{boards_changed, signature};
use crate::command::{Args, Caller, Outcome, Refusal, require_rank_over};
use crate::game::Game;
use crate::output::{self, Table, page_at};
use crate::player::{Person, Player, spelled};

const LONGEST_REASON: usize = 60;

pub(super) fn ban(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    restrict_player(game, caller, args, BanFlags::CONNECT)
}

pub(super) fn mute(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    restrict_player(game, caller, args, BanFlags::CHAT)
}

fn restrict_player(game: &mut Game, caller: Caller, args: &Args, flags: BanFlags) -> Outcome {
    let length = syntax::length(&args.keyword(1))?;
    let reason = args.text_from(2).to_owned();
    game.find_player(caller, args.get(0).unwrap_or_default(), move |game, Person { name, slot }| {
        // A ban on the name hits its look-alikes too.
        let alike = || game.players.connected().find(|player| player.name.looks_like(&name)).map(Player::slot);
        let slot = slot.or_else(alike);
        slot.map_or(Ok(()), |slot| require_rank_over(game, caller, slot))?;
        let network = slot.and_then(|slot| origin(game.players[slot].address));
        // A guest's name is also what its owner connects under.
        let own_name = Some(name).filter(|name| !name.is_guests() || network.is_none());
        let mut targets = own_name.map(Target::Name).into_iter().chain(network.map(Target::Network));
        targets.try_for_each(|target| impose(game, caller, target, length, flags, &reason))
    })
}

pub(super) fn add(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let word = args.get(1).ok_or(Refusal::Usage)?;
    let target = match args.keyword(0).as_str() {
        "ip" => Target::Network(syntax::range(word, &["*", "256"])?),
        "name" => Target::Name(spelled(word)?.0),
        _ => return Err(Refusal::Usage),
    };
    let length = syntax::length(&args.keyword(2))?;
    match syntax::flags(&args.keyword(3)) {
        Some(flags) => impose(game, caller, target, length, flags, args.text_from(4)),
        None if args.required::<i64>(3).is_ok() => Err("Those flags forbid nothing; \"banflags\" lists them.".into()),
        None => impose(game, caller, target, length, BanFlags::CONNECT, args.text_from(3)),
    }
}

pub(super) fn add_ip(game: &mut Game, args: &Args) -> Outcome {
    impose(game, Caller::Console, stock_range(args)?, Length::Forever, BanFlags::CONNECT, "")
}

fn impose(game: &mut Game, caller: Caller, target: Target, length: Length, flags: BanFlags, reason: &str) -> Outcome {
    let now = Timestamp::now();
    let expires = match length {
        Length::Minutes(minutes) => Some(Timestamp::from_ms(now.ms() + i64::from(minutes) * 60_000)),
        Length::ThisMap | Length::Forever => None,
    };
    let reason = output::one_line(reason).unwrap_or_default().chars().take(LONGEST_REASON).collect();
    let ban = Ban { target, flags, expires, reason, by: signature(game, caller) };
    let is_protected =
        |player: &&Player| hits(&ban, player, now) && require_rank_over(game, caller, player.slot()).is_err();
    if let Some(admin) = game.players.connected().find(is_protected) {
        return Err(format!("A ban on {target} would also hit the admin {}.", admin.name.to_text()).into());
    }
    let report = |listed: &Listed| {
        format!("Ban {}: {}, {} {}.", listed.id, listed.ban.target, words(listed.ban.flags), terms(listed))
    };
    if length == Length::ThisMap {
        let list = &game.states.get::<BanList>().0;
        let listed = Listed { id: list.iter().map(|listed| listed.id).min().unwrap_or(0).min(0) - 1, ban };
        game.reply(caller, report(&listed));
        game.states.get_mut::<BanList>().0.push(listed);
        enforce_on_all(game);
    } else {
        game.ask_for(caller, AddBan(ban.clone()), move |game, caller, id| {
            game.reply(caller, report(&Listed { id, ban }))
        });
        reload(game);
    }
    Ok(())
}

pub(super) fn remove(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    lift(game, caller, args.required(0)?)
}

pub(super) fn remove_ip(game: &mut Game, args: &Args) -> Outcome {
    let target = stock_range(args)?;
    let list = game.states.get::<BanList>().0.iter();
    let ids: Vec<BanId> = list.filter(|listed| listed.ban.target == target).map(|listed| listed.id).collect();
    ids.first().ok_or_else(|| format!("There is no ban on {target}."))?;
    ids.into_iter().try_for_each(|id| lift(game, Caller::Console, id))
}

fn lift(game: &mut Game, caller: Caller, id: BanId) -> Outcome {
    let list = &mut game.states.get_mut::<BanList>().0;
    let index =
        list.iter().position(|listed| listed.id == id).ok_or("There is no such ban; \"banlist\" lists them.")?;
    let report = format!("The ban on {} is lifted.", list.remove(index).ban.target);
    if id < 0 {
        game.reply(caller, report);
    } else {
        game.ask_for(caller, RemoveBan { id, by: signature(game, caller) }, |game, caller, _| {
            game.reply(caller, report)
        });
        boards_changed(game);
    }
    Ok(())
}

pub(super) fn list(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let now = Timestamp::now();
    let in_force =
        game.states.get::<BanList>().0.iter().filter(|listed| listed.ban.expires.is_none_or(|end| now < end));
    let bans = page_at(args, 0)?.of(in_force.collect());
    let mut table = Table::new("Bans", format!(" No. {:<18} {:<8} {:<8} Length", "Who", "Forbids", "By"));
    for listed @ Listed { id, ban } in &bans.rows {
        table.row(format!("{id:>4} {:<18} {:<8} {:<8.8} {}", ban.target, words(ban.flags), ban.by, terms(listed)));
    }
    table.page(&bans, "ban", "banlist");
    game.reply(caller, table.text());
    Ok(())
}

pub(super) fn list_flags(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let mut table = Table::new("Add the numbers, or join the words with commas.", "Flag Word         Forbids");
    for (flag, word, meaning) in FLAGS {
        table.row(format!("{:>4} {word:<12} {meaning}", flag.bits()));
    }
    game.reply(caller, table.text());
    Ok(())
}

fn stock_range(args: &Args) -> Result<Target, Refusal> {
    syntax::range(args.get(0).ok_or(Refusal::Usage)?, &["*", "0"]).map(Target::Network)
}

fn words(flags: BanFlags) -> String {
    FLAGS.iter().filter(|(flag, ..)| flags.contains(*flag)).map(|&(_, word, _)| word).collect::<Vec<_>>().join(",")
}
