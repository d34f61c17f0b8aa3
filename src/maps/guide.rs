//! Every listed map's tier, rating and tags, for menus and votes. It lasts through an outage of the service.

use jump_league::medals::MapBrief;
use jump_runs::MapName;
use jump_runs::league::Tag;

/// In the order of their names in lower case.
#[derive(Default)]
pub struct Guide(pub Vec<MapBrief>);

impl Guide {
    pub fn of(&self, map: &MapName) -> Option<&MapBrief> {
        self.position(map).map(|index| &self.0[index])
    }

    /// Takes in what is newer.
    pub fn update(&mut self, brief: &MapBrief) {
        if let Some(index) = self.position(&brief.map) {
            self.0[index] = brief.clone();
        }
    }

    /// A map's tier, or a dash.
    pub fn tier(&self, map: &MapName) -> String {
        self.of(map).and_then(|brief| brief.tier).map_or("-".to_owned(), |tier| tier.to_string())
    }

    /// As in `tier 2, 4.5/5, ice`, with as much as fits in so many columns. Empty if nothing is known.
    pub fn summary(&self, map: &MapName, columns: usize) -> String {
        let Some(brief) = self.of(map) else { return String::new() };
        let figures = [brief.tier.map(|tier| format!("tier {tier}")), brief.stars.map(|stars| format!("{stars:.1}/5"))];
        let parts = figures.into_iter().flatten().chain(brief.tags.iter().map(Tag::to_string));
        let longer = |summary: String, part: String| {
            Some(format!("{summary}, {part}")).filter(|it| it.len() <= columns).unwrap_or(summary)
        };
        parts.reduce(longer).unwrap_or_default()
    }

    /// The maps that fit, in random order.
    pub fn shuffled(&self, fits: impl Fn(&MapBrief) -> bool) -> Vec<&MapName> {
        let mut maps: Vec<&MapName> = self.0.iter().filter(|brief| fits(brief)).map(|brief| &brief.map).collect();
        fastrand::shuffle(&mut maps);
        maps
    }

    fn position(&self, map: &MapName) -> Option<usize> {
        let key = map.key();
        self.0.binary_search_by(|brief| brief.map.key().cmp(&key)).ok()
    }
}
