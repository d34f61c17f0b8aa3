//! What a player could play next.

use jump_runs::league::{Medal, MedalTimes, Tier};
use jump_runs::{MapName, PlayerName, RunTime};

use super::guide::{BEST_RATED, BRIEFS, BriefRow};
use crate::Question;
use crate::tables::{Db, Json, Result};

/// Of each kind. A server may lack some, or have just played them.
const MOST: u32 = 6;
/// A veteran has thousands, and the latest say most about them.
const LATEST_BESTS: u32 = 200;

/// A map, with the player's best and medal on it.
type Played = (MapName, Option<Tier>, Json<MedalTimes>, RunTime, Option<Medal>);

crate::asked! {
    /// Maps that suit a player.
    pub struct Suggest {
        pub player: PlayerName,
    }
}

crate::sent! {
    /// A map, and why it suits the player.
    pub struct Suggestion {
        pub map: MapName,
        pub tier: Option<Tier>,
        /// The medal that is within reach, and by how much it was missed. Without it the map is yet to be finished.
        pub medal: Option<Medal>,
        pub missing: Option<RunTime>,
    }
}

impl Suggestion {
    /// As it follows the map's name.
    pub fn reason(&self) -> String {
        match (self.medal.zip(self.missing), self.tier) {
            (Some((medal, missing)), _) => format!("{medal} is {missing} away"),
            (None, Some(tier)) => format!("tier {tier}, new to you"),
            (None, None) => "nobody has finished it".to_owned(),
        }
    }
}

impl Question for Suggest {
    type Answer = Vec<Suggestion>;
    const PATH: &str = "/league/suggestions";

    /// By turns a well rated map that is new to the player, near their tier, and one of their nearest medals.
    fn answer(&self, db: &mut Db) -> Result<Self::Answer> {
        let player = db.player(Some(self.player))?;
        let played: Vec<Played> = db.all(
            "SELECT name, tier, medals, time_ms, medal FROM merits JOIN grades USING (map) JOIN maps ON id = map
             WHERE player = ?1 AND run IS NOT NULL AND listed = 1 AND medals IS NOT NULL ORDER BY date DESC LIMIT ?2",
            &[&player, &LATEST_BESTS],
        )?;
        let tier = Tier::next_for(&played.iter().filter_map(|played| played.1).collect::<Vec<_>>());
        let fresh: Vec<BriefRow> = db.all(
            &format!(
                "{BRIEFS} WHERE known.listed = 1 AND id NOT IN (SELECT map FROM merits WHERE player = ?1)
                 ORDER BY ABS(COALESCE(grades.tier, 9) - ?2), {BEST_RATED}, COALESCE(players, 0) DESC, id LIMIT ?3"
            ),
            &[&player, &tier, &MOST],
        )?;

        let mut near: Vec<(u64, Suggestion)> = Vec::new();
        for (map, tier, Json(times), time, held) in played {
            if let Some(medal) = MedalTimes::next_after(held).filter(|&medal| times.is_open(medal)) {
                let missing = time.ms().saturating_sub(times.time(medal).ms());
                let share = u64::from(missing) * 10_000 / u64::from(time.ms().max(1));
                near.push((
                    share,
                    Suggestion { map, tier, medal: Some(medal), missing: Some(RunTime::from_ms(missing)) },
                ));
            }
        }
        near.sort_by_key(|(share, suggestion)| (*share, suggestion.map.key()));
        let mut near = near.into_iter().map(|(_, suggestion)| suggestion);
        let mut fresh = fresh.into_iter().map(|(map, tier, ..)| Suggestion { map, tier, medal: None, missing: None });
        Ok((0..MOST).flat_map(|_| [fresh.next(), near.next()]).flatten().collect())
    }
}
