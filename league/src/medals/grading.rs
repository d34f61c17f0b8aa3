//! Working out what one map's board is worth, and changing only the rows that differ from the last time.

use std::collections::{BTreeMap, BTreeSet};

use jump_runs::league::rivalry::Line;
use jump_runs::league::{Medal, MedalTimes, Tier, mastery, tiers};
use jump_runs::{MapName, RunTime, Timestamp, rank};

use crate::rivalry;
use crate::rows::board_of;
use crate::step::{Effect, Step};
use crate::tables::{Cell, Db, Json, Result, ToCell};

const MAPS_AT_ONCE: u32 = 25;
/// A stint ends with the map that takes it past so many lines.
const LINES_AT_ONCE: usize = 500;
/// Players' paces drift, so even a board that has not changed gets its tier again after a week.
const TIER_LASTS_MS: i64 = 7 * 24 * 60 * 60 * 1000;

/// A player's part in a map's grade.
#[derive(Clone, Copy, PartialEq)]
struct Merit {
    /// `None` with only a medal from an earlier board.
    line: Option<Line>,
    medal: Option<Medal>,
    nearness: Option<i64>,
    points: u32,
}

type Merits = BTreeMap<i64, Merit>;
/// The columns of `masters` from `points` to `paced`.
type Sums = [i64; 8];

impl Merit {
    fn sums(&self) -> Sums {
        let [bronze, silver, gold, platinum] = Medal::ALL.map(|medal| i64::from(self.medal == Some(medal)));
        let (nearness, paced) = self.nearness.map_or((0, 0), |nearness| (nearness, 1));
        [self.points.into(), self.line.is_some().into(), bronze, silver, gold, platinum, nearness, paced]
    }
}

/// Some of the maps to grade. Those being played come before a backlog, and a tier's renewal last.
pub(crate) fn due(db: &mut Db) -> Result<Vec<i64>> {
    db.column(
        "SELECT id FROM (
             SELECT id, CASE WHEN map IS NULL THEN 1 WHEN known.revision <> grades.revision THEN 0 ELSE 2 END AS urgency
             FROM {maps} AS known LEFT JOIN grades ON map = id
             WHERE map IS NULL OR known.revision <> grades.revision OR known.listed <> grades.listed OR graded_at < ?1
             UNION ALL SELECT map, 0 FROM grades WHERE NOT EXISTS (SELECT 1 FROM maps WHERE id = map)) AS due
         ORDER BY urgency, id LIMIT ?2",
        &[&(db.now.ms() - TIER_LASTS_MS), &MAPS_AT_ONCE],
    )
}

/// One stint of the maps that are due.
pub(crate) fn steps(db: &mut Db) -> Result<Vec<Step>> {
    let (mut steps, mut lines) = (Vec::new(), 0);
    for map in due(db)? {
        let guard = "SELECT revision, graded_at FROM grades WHERE map = ?1";
        let (step, players) = Step::rehearse(db, guard, &[&map], |db| grade(db, map))?;
        steps.push(step);
        lines += players;
        if lines > LINES_AT_ONCE {
            break;
        }
    }
    Ok(steps)
}

/// Returns how many players the map has.
pub(super) fn grade(db: &mut Db, map: i64) -> Result<usize> {
    let known: Option<(MapName, bool, i64)> =
        db.first("SELECT name, listed, revision FROM {maps} AS known WHERE id = ?1", &[&map])?;
    let graded: Option<(bool, Option<Json<MedalTimes>>)> =
        db.first("SELECT listed, medals FROM grades WHERE map = ?1", &[&map])?;
    let is_first_look = graded.is_none();
    let (was_listed, old_medals) = graded.unwrap_or_default();
    let (chosen_tier, chosen_medals): (Option<Tier>, Option<Json<MedalTimes>>) =
        db.first("SELECT tier, medals FROM map_labels WHERE map = ?1", &[&map])?.unwrap_or_default();
    let is_listed = known.as_ref().is_some_and(|known| known.1);
    let board = board_of(db.all("SELECT player, run, time_ms, date FROM {bests} AS best WHERE map = ?1", &[&map])?);
    let old = load(db, map)?;

    let mut old_board: Vec<Line> = old.values().filter_map(|merit| merit.line).collect();
    old_board.sort_by_key(Line::order);
    // After an upgrade or an import, nobody knows who held a place before.
    if !is_first_look {
        rivalry::note(db, map, &old_board, &board)?;
    }

    let times: Vec<RunTime> = board.iter().map(|line| line.time).collect();
    let medals = chosen_medals.map(|chosen| chosen.0).or_else(|| MedalTimes::of_board(&times));
    // A new run also wins what was on offer while it was made, unless it is the first of a fresh board.
    let is_same_board = old_board.first().is_some_and(|old| board.iter().any(|line| line.player == old.player));
    let offered = old_medals.map(|old| old.0).filter(|_| is_same_board);
    let held = award(db, map, &board, |line| {
        let is_new = rank::beats(line.time, old.get(&line.player).and_then(|merit| Some(merit.line?.time)));
        [medals, offered.filter(|_| is_new)].into_iter().flatten().filter_map(|times| times.won_by(line.time)).max()
    })?;
    let tier = match chosen_tier.or_else(|| Tier::of_built_in(&known.as_ref()?.0)) {
        Some(tier) => Some(tier),
        None => estimate_tier(db, map)?,
    };

    let mut new: Merits = held
        .iter()
        .map(|(&player, &medal)| (player, Merit { line: None, medal: Some(medal), nearness: None, points: 0 }))
        .collect();
    new.extend(board.iter().map(|&line| {
        let nearness = (board.len() >= tiers::PLAYERS_FOR_A_PACE).then(|| tiers::nearness(line.time, times[0]));
        let points = tier.filter(|_| is_listed).map_or(0, |tier| mastery::points(tier, line.time, times[0]));
        (line.player, Merit { line: Some(line), medal: held.get(&line.player).copied(), nearness, points })
    }));
    store(db, map, &old, &new)?;
    Effect::SumUpOpinions(map).cause(db)?;
    add_up(db, [(&old, -i64::from(was_listed)), (&new, i64::from(is_listed))])?;

    db.execute("DELETE FROM grades WHERE map = ?1", &[&map])?;
    if let Some((_, _, revision)) = known {
        // A board that came in bulk was judged before its players' paces were known, so it is due once more.
        let graded_at = if board.len() > 2 * old_board.len() + 1 { Timestamp::default() } else { db.now };
        db.execute(
            "INSERT INTO grades VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
            &[&map, &revision, &is_listed, &graded_at, &(board.len() as u32), &tier, &medals.map(Json)],
        )?;
    }
    Ok(board.len())
}

fn load(db: &mut Db, map: i64) -> Result<Merits> {
    let rows: Vec<(i64, Option<i64>, _, _, _, _, _)> =
        db.all("SELECT player, run, time_ms, date, medal, nearness, points FROM merits WHERE map = ?1", &[&map])?;
    let merits = rows.into_iter().map(|(player, run, time, date, medal, nearness, points)| {
        (player, Merit { line: run.map(|run| Line { player, run, time, date }), medal, nearness, points })
    });
    Ok(merits.collect())
}

/// Gives each line the medal that it wins, if that is better than its player's. Returns every player's medal.
fn award(db: &mut Db, map: i64, board: &[Line], wins: impl Fn(&Line) -> Option<Medal>) -> Result<BTreeMap<i64, Medal>> {
    let sql = "SELECT player, MAX(medal) FROM medals JOIN {runs} AS counted ON id = run WHERE map = ?1 GROUP BY player";
    let mut held: BTreeMap<i64, Medal> = db.all(sql, &[&map])?.into_iter().collect();
    let mut awards = Vec::new();
    for line in board {
        if let Some(medal) = wins(line).filter(|medal| Some(medal) > held.get(&line.player)) {
            held.insert(line.player, medal);
            awards.push([map.cell(), line.run.cell(), medal.cell()]);
        }
    }
    db.execute_for(
        "INSERT INTO medals VALUES {rows} ON CONFLICT (map, run) DO UPDATE SET medal = excluded.medal",
        &awards,
    )?;
    Ok(held)
}

fn estimate_tier(db: &mut Db, map: i64) -> Result<Option<Tier>> {
    let paces: Vec<Option<i64>> =
        db.column("SELECT pace FROM {bests} AS best LEFT JOIN masters USING (player) WHERE map = ?1", &[&map])?;
    let finishers = paces.len();
    let Some(pace) = tiers::judged_pace(paces.into_iter().map(|pace| pace.unwrap_or(tiers::pace(0, 0))).collect())
    else {
        return Ok(None);
    };
    let slower: u32 = db.value("SELECT COUNT(*) FROM masters WHERE maps > 0 AND pace < ?1", &[&pace])?;
    let players: u32 = db.value("SELECT COUNT(*) FROM masters WHERE maps > 0", &[])?;
    Ok(Some(Tier::estimate(slower.into(), players.into(), finishers)))
}

fn store(db: &mut Db, map: i64, old: &Merits, new: &Merits) -> Result<()> {
    for player in old.keys().filter(|player| !new.contains_key(player)) {
        db.execute("DELETE FROM merits WHERE map = ?1 AND player = ?2", &[&map, player])?;
    }
    let changed = new.iter().filter(|&(player, merit)| old.get(player) != Some(merit));
    let rows = changed.map(|(player, Merit { line, medal, nearness, points })| {
        let (time, date) = line.map(|line| (line.time, line.date)).unwrap_or_default();
        let run = line.map(|line| line.run);
        [map.cell(), player.cell(), run.cell(), time.cell(), date.cell(), medal.cell(), nearness.cell(), points.cell()]
    });
    db.execute_for(
        "INSERT INTO merits VALUES {rows} ON CONFLICT (map, player) DO UPDATE SET run = excluded.run,
         time_ms = excluded.time_ms, date = excluded.date, medal = excluded.medal, nearness = excluded.nearness,
         points = excluded.points",
        &rows.collect::<Vec<_>>(),
    )
}

/// Adds each set of merits so many times to its players' sums.
fn add_up(db: &mut Db, parts: [(&Merits, i64); 2]) -> Result<()> {
    let players: BTreeSet<i64> = parts.iter().flat_map(|(merits, _)| merits.keys().copied()).collect();
    let rows = players.into_iter().filter_map(|player| {
        let part = |(merits, times): (&Merits, i64)| {
            merits.get(&player).map_or([0; 8], |merit| merit.sums().map(|sum| sum * times))
        };
        let [out, into] = parts.map(part);
        let step: Sums = std::array::from_fn(|column| out[column] + into[column]);
        let [points, maps, bronze, silver, gold, platinum, nearness, paced] = step;
        // The pace is for a new row, whose sums are the step itself.
        let pace = tiers::pace(nearness, paced.max(0));
        (step != [0; 8])
            .then(|| [player, points, maps, bronze, silver, gold, platinum, nearness, paced, pace].map(Cell::Integer))
    });
    let sums = ["points", "maps", "bronze", "silver", "gold", "platinum", "nearness", "paced"];
    let sums = sums.map(|sum| format!("{sum} = masters.{sum} + excluded.{sum}")).join(", ");
    let pace = tiers::pace_in_sql("masters.nearness + excluded.nearness", "masters.paced + excluded.paced");
    let sql = format!("INSERT INTO masters VALUES {{rows}} ON CONFLICT (player) DO UPDATE SET {sums}, pace = {pace}");
    db.execute_for(&sql, &rows.collect::<Vec<_>>())
}
