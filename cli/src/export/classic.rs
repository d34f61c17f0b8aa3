//! Writes a jump folder that the classic mod can run on.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use ipnet::IpNet;
use jump_runs::classic::{self, Banned, MAX_USERS, Time, Uid, User};
use jump_runs::{MapName, PlayerName};
use jump_sql::bans::{ListBans, Target};
use jump_sql::boards::GetBoard;
use jump_sql::export::Snapshot;
use jump_sql::map_lists::{ListMaps, MapOrder};
use jump_sql::replays::LoadRunReplay;
use jump_sql::stats::GetProfile;
use jump_sql::{Error, Page};

use crate::progress;

/// The longest map name and the most bans that the classic mod has room for.
const MAX_MAP_NAME: usize = 31;
const MAX_BANS: usize = 64;

pub fn export(snapshot: &Snapshot, jump_dir: &Path, port: u16) -> anyhow::Result<()> {
    let (port_dir, demo_dir) = (jump_dir.join(port.to_string()), jump_dir.join("jumpdemo"));
    // Uids are given afresh, so files of an earlier numbering would credit the wrong players.
    for path in [&port_dir, &demo_dir, &jump_dir.join("jumpbans.ini")] {
        ensure!(!path.exists(), "{} exists already; export to a new folder", path.display());
    }
    for dir in [&port_dir, &demo_dir] {
        fs::create_dir_all(dir).with_context(|| format!("cannot make {}", dir.display()))?;
    }
    let mut export =
        Export { snapshot, port_dir: &port_dir, demo_dir: &demo_dir, uids: HashMap::new(), times: 0, demos: 0 };
    export.users()?;
    export.map_list()?;
    let maps = snapshot.maps_with_times()?;
    let bar = progress::bar("Exporting");
    bar.set_length(maps.len() as u64);
    bar.wrap_iter(maps.iter()).try_for_each(|map| export.board(map))?;
    bar.finish_and_clear();
    write(&jump_dir.join("jumpbans.ini"), &bans(snapshot)?)?;
    let Export { uids, times, demos, .. } = export;
    Ok(writeln!(
        io::stdout(),
        "Wrote {} users, {times} times and {demos} demos to {}.",
        uids.len(),
        jump_dir.display()
    )?)
}

struct Export<'a> {
    snapshot: &'a Snapshot<'a>,
    port_dir: &'a Path,
    demo_dir: &'a Path,
    uids: HashMap<PlayerName, Uid>,
    times: u64,
    demos: u64,
}

impl Export<'_> {
    fn users(&mut self) -> anyhow::Result<()> {
        let mut players = self.snapshot.players_with_times()?;
        for player in players.split_off(players.len().min(MAX_USERS)) {
            left_out(format!(
                "{player}: the classic mod holds {MAX_USERS} users, and those with most points go first"
            ))?;
        }
        let (mut users, mut visits) = (Vec::new(), Vec::new());
        for ((uid, &player), name) in (0..).zip(&players).zip(classic::storable_names(&players)) {
            let profile = self.snapshot.run(GetProfile(player))?.context("a player with times has no row")?;
            users.push(User { uid, maps: profile.standing.maps, points: profile.standing.points(), name });
            visits.extend(profile.last_seen.map(|at| (uid, at)));
            self.uids.insert(player, uid);
        }
        write(&self.port_dir.join("users.t"), &classic::write_users(&users))?;
        write(&self.port_dir.join("lastseen.ini"), &classic::write_last_seen(&visits))
    }

    fn map_list(&self) -> anyhow::Result<()> {
        let mut maps = Vec::new();
        for row in self.snapshot.run(ListMaps::new(MapOrder::Number, Page::ALL))?.rows {
            match row.map.as_str().len() {
                ..=MAX_MAP_NAME => maps.push(row.map),
                _ => left_out(format!("{} from the map list: the name is too long for the classic mod", row.map))?,
            }
        }
        write(&self.port_dir.join("maplist.ini"), &classic::write_map_list(&maps))
    }

    fn board(&mut self, map: &MapName) -> anyhow::Result<()> {
        if map.key() == "users" {
            return left_out(format!("{map}: its times would take the place of users.t"));
        }
        let mut times = Vec::new();
        for entry in self.snapshot.run(GetBoard::new(map.clone(), Page::ALL))?.entries.rows {
            let Some(&uid) = self.uids.get(&entry.player) else { continue };
            times.push(Time { date: Some(entry.date), time: entry.time, uid, completions: entry.completions });
            match self.snapshot.run(LoadRunReplay(entry.run)) {
                Ok(None) => {}
                Ok(Some(replay)) => {
                    let demo = replay.to_classic();
                    write(&self.demo_dir.join(format!("{map}_{uid}.dj3")), &demo)?;
                    if times.len() == 1 {
                        write(&self.demo_dir.join(format!("{map}.dj2")), &demo)?;
                    }
                    self.demos += 1;
                }
                Err(Error::Refused(reason)) => left_out(format!("the replay of {} on {map}: {reason}", entry.player))?,
                Err(error) => return Err(error.into()),
            }
        }
        self.times += times.len() as u64;
        write(&self.port_dir.join(format!("{map}.t")), &classic::write_times(&times))
    }
}

fn bans(snapshot: &Snapshot) -> anyhow::Result<Vec<u8>> {
    let mut bans = Vec::new();
    for (_, ban) in snapshot.run(ListBans)? {
        let who = match ban.target {
            // A ban has to match the name that the player types, and the classic mod prints this one safely.
            Target::Name(name) if !name.as_bytes().contains(&b' ') => Some(Banned::Name(name)),
            Target::Name(name) => Some(Banned::Name(classic::storable_names(&[name])[0])),
            Target::Network(IpNet::V4(range)) if range.prefix_len() % 8 == 0 => {
                Some(Banned::Addresses { first: range.network(), octets: range.prefix_len() / 8 })
            }
            Target::Network(_) => None,
        };
        match who.filter(|_| bans.len() < MAX_BANS) {
            Some(who) => bans.push(classic::Ban { who, flags: ban.flags.bits(), expires: ban.expires }),
            None => left_out(format!(
                "the ban on {}: the classic mod holds {MAX_BANS}, on names or whole IPv4 octets",
                ban.target
            ))?,
        }
    }
    Ok(classic::write_bans(&bans))
}

fn left_out(what: String) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "left out: {what}")?)
}

fn write(path: &Path, contents: &[u8]) -> anyhow::Result<()> {
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}
