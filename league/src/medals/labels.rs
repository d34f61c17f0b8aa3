//! What people say of a map: players' ratings and tags, and a moderator's tier and medals.

use std::collections::{BTreeMap, BTreeSet};

use jump_runs::league::tags::{MOST_PER_PLAYER, MOST_STARS};
use jump_runs::league::{MedalTimes, Tag, Tier};
use jump_runs::{MapName, PlayerName, RunTime};

use super::grading::grade;
use super::{GetMap, MapCard};
use crate::Question;
use crate::tables::{Db, Error, Json, Result};

const OPINIONS: &str = "FROM opinions JOIN {runs} AS counted ON id = run WHERE map = ?1";

crate::sent! {
    /// A player's rating of a map that they have finished, their tags for it, or both. What is missing stays as it was.
    pub struct Opinion {
        pub map: MapName,
        pub player: PlayerName,
        pub stars: Option<u32>,
        pub tags: Option<Vec<Tag>>,
    }
}

impl Question for Opinion {
    type Answer = MapCard;
    const PATH: &str = "/league/opinions";
    const CHANGES: bool = true;

    fn answer(&self, db: &mut Db) -> Result<MapCard> {
        let tags: Option<BTreeSet<Tag>> = self.tags.as_ref().map(|tags| tags.iter().copied().collect());
        if self.stars.is_some_and(|stars| !(1..=MOST_STARS.into()).contains(&stars)) {
            return Err(Error::Refused(format!("a rating is 1 to {MOST_STARS} stars")));
        }
        if tags.as_ref().is_some_and(|tags| tags.len() > MOST_PER_PLAYER) {
            return Err(Error::Refused(format!("you can give a map {MOST_PER_PLAYER} tags at most")));
        }
        let (map, player) = (db.tables.find_map(&self.map)?, db.player(Some(self.player))?);
        let best = db.first("SELECT map, run FROM {bests} AS best WHERE map = ?1 AND player = ?2", &[&map, &player])?;
        let Some((map, run)): Option<(i64, i64)> = best else {
            return Err(Error::Refused(format!("finish {} on Hard before you rate or tag it", self.map)));
        };
        let (old_stars, old_tags) = opinion_of(db, map, player)?;
        let sql = format!("DELETE FROM opinions WHERE map = ?1 AND run IN (SELECT run {OPINIONS} AND player = ?2)");
        db.execute(&sql, &[&map, &player])?;
        let (now, tags) = (db.now, Json(tags.map_or(old_tags, Vec::from_iter)));
        db.execute(
            "INSERT INTO opinions VALUES (?1, ?2, ?3, ?4, ?5)",
            &[&map, &run, &now, &self.stars.or(old_stars), &tags],
        )?;
        sum_up(db, map)?;
        GetMap { map: self.map.clone(), player: Some(self.player) }.answer(db)
    }
}

pub(super) fn opinion_of(db: &mut Db, map: i64, player: Option<i64>) -> Result<(Option<u32>, Vec<Tag>)> {
    let sql = format!("SELECT stars, tags {OPINIONS} AND player = ?2 ORDER BY opinions.date DESC, run DESC");
    let (stars, Json(tags)) = db.first(&sql, &[&map, &player])?.unwrap_or_default();
    Ok((stars, tags))
}

/// Works out a map's rating and tags. Of two players who have become one, the later opinion stands.
pub(crate) fn sum_up(db: &mut Db, map: i64) -> Result<()> {
    if !db.value::<bool>("SELECT 1 FROM opinions WHERE map = ?1 LIMIT 1", &[&map])? {
        return Ok(());
    }
    let rows: Vec<(i64, Option<u32>, Json<Vec<Tag>>)> =
        db.all(&format!("SELECT player, stars, tags {OPINIONS} ORDER BY opinions.date, run"), &[&map])?;
    let opinions: BTreeMap<_, _> = rows.into_iter().map(|(player, stars, tags)| (player, (stars, tags))).collect();
    let stars: Vec<u32> = opinions.values().filter_map(|opinion| opinion.0).collect();
    let mut given = BTreeMap::<Tag, u32>::new();
    opinions.values().flat_map(|(_, tags)| &tags.0).for_each(|&tag| *given.entry(tag).or_default() += 1);
    add_row(db, map)?;
    db.execute(
        "UPDATE map_labels SET stars = ?2, raters = ?3, tags = ?4 WHERE map = ?1",
        &[&map, &stars.iter().sum::<u32>(), &(stars.len() as u32), &Json(Tag::agreed(given.into_iter().collect()))],
    )
}

/// Sets a map's tier, or leaves it to the estimate again. Says what was done.
pub fn set_tier(db: &mut Db, name: &MapName, tier: Option<Tier>) -> Result<String> {
    let map = db.require_map(name)?;
    add_row(db, map)?;
    db.execute("UPDATE map_labels SET tier = ?2 WHERE map = ?1", &[&map, &tier])?;
    grade(db, map)?;
    Ok(tier.map_or(format!("The tier of {name} is estimated again"), |tier| format!("{name} is now tier {tier}")))
}

/// Sets a map's medal times, bronze first, or with none leaves them to the board again. Says what was done.
pub fn set_medals(db: &mut Db, name: &MapName, times: &[RunTime]) -> Result<String> {
    let chosen = (!times.is_empty()).then(|| MedalTimes::chosen(times.try_into().unwrap_or_default()));
    let chosen = chosen.transpose().map_err(|fault| Error::Refused(fault.to_owned()))?;
    let map = db.require_map(name)?;
    // Runs that are waiting to be graded were made for the old times.
    grade(db, map)?;
    add_row(db, map)?;
    db.execute("UPDATE map_labels SET medals = ?2 WHERE map = ?1", &[&map, &chosen.map(Json)])?;
    grade(db, map)?;
    Ok(match chosen.map(|chosen| chosen.times) {
        Some([bronze, silver, gold, platinum]) => {
            format!("The medals of {name} are now at {bronze}, {silver}, {gold} and {platinum}")
        }
        None => format!("The medals of {name} follow its board again"),
    })
}

fn add_row(db: &mut Db, map: i64) -> Result<()> {
    db.execute("INSERT INTO map_labels (map) VALUES (?1) ON CONFLICT DO NOTHING", &[&map])
}
