//! Describing maps by their tiers, medals, ratings and tags.

use jump_runs::api::Page;
use jump_runs::league::{Medal, MedalTimes, Tag, Tier};
use jump_runs::{MapName, PlayerName, RunTime};

use super::labels::opinion_of;
use crate::Question;
use crate::rows::Paging;
use crate::tables::{Db, Json, Result};

pub(super) const BRIEFS: &str = "SELECT name, grades.tier, players, stars, raters, tags
    FROM {maps} AS known LEFT JOIN grades ON grades.map = id LEFT JOIN map_labels ON map_labels.map = id";
/// In hundredths of a star, as if two more players had given three, so that one fan does not make a map the best.
pub(super) const BEST_RATED: &str = "(COALESCE(stars, 0) + 6) * 100 / (COALESCE(raters, 0) + 2) DESC";

pub(super) type BriefRow = (MapName, Option<Tier>, Option<u32>, Option<u32>, Option<u32>, Option<Json<Vec<Tag>>>);

crate::asked! {
    /// One map's card.
    pub struct GetMap {
        pub map: MapName,
        /// Whose medal and opinion to add.
        pub player: Option<PlayerName>,
    }

    /// The listed maps that fit a wish.
    #[derive(Default)]
    pub struct FindMaps {
        pub tier: Option<Tier>,
        pub tag: Option<Tag>,
        pub order: Option<MapOrder>,
        pub page: Option<u32>,
        pub per_page: Option<u32>,
    }

    /// Every listed map, by name.
    pub struct AllMaps {}
}

crate::sent! {
    /// How a list of maps is sorted.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum MapOrder {
        Name,
        Rating,
        Tier,
        Players,
    }

    /// A map in a list.
    pub struct MapBrief {
        pub map: MapName,
        /// Missing until somebody has finished it.
        pub tier: Option<Tier>,
        pub players: u32,
        /// The mean, from 1 to 5.
        pub stars: Option<f32>,
        pub raters: u32,
        pub tags: Vec<Tag>,
    }

    /// All that the league knows of a map.
    pub struct MapCard {
        pub brief: MapBrief,
        /// Whether a moderator has set the tier.
        pub is_tier_set: bool,
        pub medals: Option<MedalTimes>,
        /// Of the player who was asked about.
        pub own: OwnMerit,
    }

    /// What one player has on a map.
    #[derive(Default)]
    pub struct OwnMerit {
        pub time: Option<RunTime>,
        pub medal: Option<Medal>,
        /// Of mastery.
        pub points: u32,
        pub stars: Option<u32>,
        pub tags: Vec<Tag>,
    }
}

impl From<BriefRow> for MapBrief {
    fn from((map, tier, players, stars, raters, tags): BriefRow) -> Self {
        let raters = raters.unwrap_or(0);
        Self {
            tier: tier.or_else(|| Tier::of_built_in(&map)),
            map,
            players: players.unwrap_or(0),
            stars: stars.filter(|_| raters > 0).map(|stars| (10.0 * stars as f32 / raters as f32).round() / 10.0),
            raters,
            tags: tags.unwrap_or_default().0,
        }
    }
}

impl Question for GetMap {
    type Answer = MapCard;
    const PATH: &str = "/league/map";

    /// A map that nobody has finished has an empty card.
    fn answer(&self, db: &mut Db) -> Result<MapCard> {
        let (map, player) = (db.tables.find_map(&self.map)?.unwrap_or(0), db.player(self.player)?);
        let brief: Option<BriefRow> = db.first(&format!("{BRIEFS} WHERE id = ?1"), &[&map])?;
        let medals: Option<Json<MedalTimes>> = db.value("SELECT medals FROM grades WHERE map = ?1", &[&map])?;
        let set_tier: Option<Tier> = db.value("SELECT tier FROM map_labels WHERE map = ?1", &[&map])?;
        let (run, time, medal, points): (Option<i64>, _, _, _) = db
            .first("SELECT run, time_ms, medal, points FROM merits WHERE map = ?1 AND player = ?2", &[&map, &player])?
            .unwrap_or_default();
        let (stars, tags) = opinion_of(db, map, player)?;
        Ok(MapCard {
            brief: brief.unwrap_or_else(|| (self.map.clone(), None, None, None, None, None)).into(),
            is_tier_set: set_tier.is_some(),
            medals: medals.map(|medals| medals.0),
            own: OwnMerit { time: run.and(Some(time)), medal, points, stars, tags },
        })
    }
}

impl Question for FindMaps {
    type Answer = Page<MapBrief>;
    const PATH: &str = "/league/maps";

    fn answer(&self, db: &mut Db) -> Result<Self::Answer> {
        let paging = Paging::new(self.page, self.per_page);
        let (lowest, highest): (u32, u32) =
            self.tier.map_or((0, u32::MAX), |tier| (tier.number().into(), tier.number().into()));
        let tag = self.tag.map_or("%".to_owned(), |tag| format!("%\"{tag}\"%"));
        let fitting = format!(
            "{BRIEFS} WHERE known.listed = 1 AND COALESCE(grades.tier, 0) BETWEEN ?1 AND ?2 AND COALESCE(tags, '') LIKE ?3"
        );
        let order = match self.order.unwrap_or(MapOrder::Name) {
            MapOrder::Name => "LOWER(name)",
            MapOrder::Rating => BEST_RATED,
            MapOrder::Tier => "COALESCE(grades.tier, 6)",
            MapOrder::Players => "COALESCE(players, 0) DESC",
        };
        let total = db.value(&format!("SELECT COUNT(*) FROM ({fitting}) AS fitting"), &[&lowest, &highest, &tag])?;
        let rows: Vec<BriefRow> = db.all(
            &format!("{fitting} ORDER BY {order}, LOWER(name) LIMIT ?4 OFFSET ?5"),
            &[&lowest, &highest, &tag, &paging.limit, &paging.offset()],
        )?;
        Ok(paging.of(total, rows.into_iter().map(MapBrief::from).collect()))
    }
}

impl Question for AllMaps {
    type Answer = Vec<MapBrief>;
    const PATH: &str = "/league/all-maps";

    fn answer(&self, db: &mut Db) -> Result<Self::Answer> {
        let mut rows: Vec<BriefRow> = db.all(&format!("{BRIEFS} WHERE known.listed = 1"), &[])?;
        // Game servers search this order, and PostgreSQL's would go by its locale.
        rows.sort_by_cached_key(|row| row.0.key());
        Ok(rows.into_iter().map(MapBrief::from).collect())
    }
}
