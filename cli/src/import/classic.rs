//! Imports a port of the classic mod, one file at a time.

use std::collections::HashSet;

use indicatif::ProgressBar;
use ipnet::Ipv4Net;
use jump_runs::classic::{self, Banned, Roster, Row, Time, Uid};
use jump_runs::{MapName, PlayerName, Run, Timestamp};
use jump_sql::admins::{Admin, Password};
use jump_sql::bans::{Ban, BanFlags, Target};
use jump_sql::import::{Importer, Place, Subject};

use super::demos::Demos;
use super::folder::File;
use super::source::{Source, TimesFile, times_file};

pub fn import(source: &Source, importer: &mut Importer, bar: &ProgressBar) -> anyhow::Result<()> {
    let roster = import_users(source, importer)?;
    import_visits(source.port.find("lastseen.ini"), &roster, importer)?;

    let mut demos = Demos::open(source)?;
    let files: Vec<File> = source.port.files().filter(|file| times_file(file).is_some()).collect();
    bar.set_length(files.len() as u64);
    for file in &files {
        import_times(file, &roster, &mut demos, importer)?;
        bar.inc(1);
    }
    demos.skip_the_rest(importer.ledger);

    import_admins(source.jump.find("admin.cfg"), importer)?;
    import_bans(source.jump.find("jumpbans.ini"), importer)
}

/// Hands each readable row of a file to `accept`, and skips the others.
pub fn each_row<T>(
    file: Option<&File>,
    subject: Subject,
    read: impl FnOnce(&[u8]) -> Vec<Row<T>>,
    importer: &mut Importer,
    mut accept: impl FnMut(&mut Importer, Place, T) -> jump_sql::Result<()>,
) -> anyhow::Result<()> {
    let Some(file) = file else { return Ok(()) };
    match file.read() {
        Err(reason) => importer.ledger.skip(subject, Place::File(&file.label), reason),
        Ok(bytes) => {
            for Row { line, value } in read(&bytes) {
                let place = Place::Line(&file.label, line);
                match value {
                    Ok(value) => accept(importer, place, value)?,
                    Err(reason) => importer.ledger.skip(subject, place, reason),
                }
            }
        }
    }
    Ok(())
}

fn import_users(source: &Source, importer: &mut Importer) -> anyhow::Result<Roster> {
    let file = source.port.find("users.t");
    let rows = classic::read_users(&file.as_ref().map(File::require).transpose()?.unwrap_or_default());
    let roster = Roster::new(&classic::readable(rows.clone()));
    each_row(
        file.as_ref(),
        Subject::Players,
        |_| rows,
        importer,
        |importer, place, user| importer.classic_user(&user, &roster, place),
    )?;
    Ok(roster)
}

fn import_visits(file: Option<File>, roster: &Roster, importer: &mut Importer) -> anyhow::Result<()> {
    each_row(file.as_ref(), Subject::Visits, classic::read_last_seen, importer, |importer, place, (uid, at)| {
        let reason = match (roster.knows(uid), at.ms()) {
            (false, _) => format!("no user has the number {uid}"),
            (true, 0) => format!("user {uid} was never seen"),
            (true, _) => return importer.visit(&roster.name(uid), at),
        };
        importer.ledger.skip(Subject::Visits, place, reason);
        Ok(())
    })
}

fn import_times(file: &File, roster: &Roster, demos: &mut Demos, importer: &mut Importer) -> anyhow::Result<()> {
    let Some((kind, stem)) = times_file(file) else { return Ok(()) };
    let map = MapName::new(stem).map_err(|error| error.to_string());
    let mut runs: Vec<(Run, Option<Uid>)> = Vec::new();
    let mut add = |importer: &mut Importer, place: Place, player, uid, time, date, completions| match &map {
        Ok(map) => {
            let run = Run::imported(player, map.clone(), time, importer.ledger.date(place, date));
            importer.time(&run, completions)?;
            runs.push((run, uid));
            Ok(())
        }
        Err(reason) => {
            importer.ledger.skip(Subject::Times, place, reason);
            Ok(())
        }
    };
    match kind {
        TimesFile::Numbered => {
            let read = |bytes: &[u8]| named_times(bytes, roster);
            each_row(Some(file), Subject::Times, read, importer, |importer, place, (player, row)| {
                let owner = importer.ledger.name(place, roster, row.uid);
                if player != owner {
                    importer.ledger.note(
                        place,
                        format!("{owner} has a better time here under another uid, so this one goes to {player}"),
                    );
                }
                add(importer, place, player, Some(row.uid), row.time, row.date, row.completions)
            })
        }
        TimesFile::Oldest => {
            each_row(Some(file), Subject::Times, classic::read_oldest_times, importer, |importer, place, row| {
                add(importer, place, row.player, None, row.time, row.date, 1)
            })
        }
    }?;
    importer.keep_order(runs.iter().map(|(run, _)| run))?;
    runs.sort_by_key(|(run, _)| run.time);
    // The oldest files are from before the demos that we can read.
    let numbered = runs.iter().filter_map(|(run, uid)| Some((run, (*uid)?)));
    Ok(numbered.enumerate().try_for_each(|(index, (run, uid))| demos.attach(run, uid, index == 0, importer))?)
}

fn named_times(file: &[u8], roster: &Roster) -> Vec<Row<(PlayerName, Time)>> {
    let rows = classic::read_times(file);
    let names = roster.names_on(&classic::readable(rows.clone()));
    rows.into_iter().map(|row| Row { line: row.line, value: row.value.map(|time| (names[&time.uid], time)) }).collect()
}

fn import_admins(file: Option<File>, importer: &mut Importer) -> anyhow::Result<()> {
    let mut names = HashSet::new();
    each_row(file.as_ref(), Subject::Admins, classic::read_admins, importer, |importer, place, admin| {
        if names.insert(admin.name.to_ascii_lowercase()) {
            return importer.admin(Admin { name: admin.name, level: admin.level }, Password(admin.password));
        }
        importer.ledger.skip(Subject::Admins, place, "an earlier admin has this name; add this one under another");
        Ok(())
    })
}

fn import_bans(file: Option<File>, importer: &mut Importer) -> anyhow::Result<()> {
    each_row(file.as_ref(), Subject::Bans, classic::read_bans, importer, |importer, place, ban| {
        let target = match ban.who {
            Banned::Name(name) => Target::Name(name),
            Banned::Addresses { first, octets } => Target::Network(Ipv4Net::new_assert(first, 8 * octets).into()),
        };
        let (flags, expires) = (BanFlags::from_bits_truncate(ban.flags), ban.expires);
        let reason = if expires.is_some_and(|expires| expires <= Timestamp::now()) {
            "it has expired"
        } else if flags.is_empty() {
            "it forbids nothing beyond the map that was being played"
        } else {
            return importer.ban(&Ban { target, flags, expires, reason: String::new(), by: "import".to_owned() });
        };
        importer.ledger.skip(Subject::Bans, place, reason);
        Ok(())
    })
}
