//! Asking the library what is new, every few seconds.

use jump_hud::green;
use jump_runs::api::{LibraryNews, MapArrival, ProblemKind, url_escaped};

use super::{Library, downloads, following};
use crate::game::Game;
use crate::uplink::{clean, link};

const FRAMES_BETWEEN_POLLS: u32 = 30;
/// For a service of a release that had no library.
const FRAMES_AFTER_REFUSAL: u32 = 6000;
const MOST_ARRIVALS: usize = 10;

#[derive(Default)]
pub(super) struct Poll {
    cursor: Option<u64>,
    is_asking: bool,
    frames_to_wait: u32,
}

impl Poll {
    pub fn hurry(&mut self) {
        self.frames_to_wait = 0;
    }
}

pub(super) fn poll(game: &mut Game) {
    let Library { poll, played, .. } = game.states.get_mut::<Library>();
    poll.frames_to_wait = poll.frames_to_wait.saturating_sub(1);
    if poll.is_asking || poll.frames_to_wait > 0 || played.is_reading {
        return;
    }
    (poll.is_asking, poll.frames_to_wait) = (true, FRAMES_BETWEEN_POLLS);
    let after = poll.cursor.map(|cursor| format!("&after={cursor}")).unwrap_or_default();
    let bsp = played.bsp.map(|hash| format!("&bsp={hash}")).unwrap_or_default();
    let path = format!("/library/news?map={}{bsp}{after}", url_escaped(game.level.name.as_str()));
    let Some(link) = link::get(game) else { return };
    let answer = link.news.give(move |client| client.get::<LibraryNews>(&path));
    link::when_answered(game, None, answer, |game, answer| {
        let poll = &mut game.states.get_mut::<Library>().poll;
        poll.is_asking = false;
        match &answer {
            Ok(news) => {
                poll.cursor = Some(news.cursor);
                downloads::point_at(game, news);
                news.arrivals.iter().take(MOST_ARRIVALS).for_each(|arrival| announce(game, arrival));
            }
            Err(failure) if failure.kind() == Some(ProblemKind::NoRoute) => poll.frames_to_wait = FRAMES_AFTER_REFUSAL,
            Err(_) => {}
        }
        following::follow(game, answer.ok().map(|news| news.revision));
    });
}

fn announce(game: &mut Game, arrival: &MapArrival) {
    let (map, authors) = (&arrival.map, clean(&arrival.authors, 60));
    let by = if authors.is_empty() { String::new() } else { format!(" by {authors}") };
    let is_offered = following::is_following(game) && !map.same_map(&game.level.name);
    let hint = if is_offered { format!(" Try \"mapvote {map}\".") } else { String::new() };
    game.announce(format!("{} {map}{by}.{hint}", green(format!("{}:", arrival.headline()))));
}
