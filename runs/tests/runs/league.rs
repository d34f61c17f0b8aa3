//! The rules of medals, rivalry, days and cups, on examples that are small enough to work by hand.

use jump_runs::league::days::{self, Candidate};
use jump_runs::league::rivalry::{Line, overtakings};
use jump_runs::league::{Cup, Day, Medal, MedalTimes, Season, Tag, Tier, mastery, ordinal};
use jump_runs::{RunTime, Timestamp};

fn ms(ms: u32) -> RunTime {
    RunTime::from_ms(ms)
}

fn day(text: &str) -> Day {
    text.parse().unwrap()
}

#[test]
fn a_medal_goes_by_the_record_or_by_the_board_whichever_is_kinder() {
    let tight = MedalTimes::of_board(&[10_000, 10_010, 10_020, 10_030].map(ms)).unwrap();
    assert_eq!(tight.times, [17_500, 13_000, 11_000, 10_200].map(ms));
    assert_eq!(
        [10_200, 10_201, 17_501].map(|time| tight.won_by(ms(time))),
        [Some(Medal::Platinum), Some(Medal::Gold), None]
    );

    // One player has found a shortcut.
    let board: Vec<RunTime> = std::iter::once(2000).chain((2..=40).map(|place| 20_000 + place * 100)).map(ms).collect();
    assert_eq!(MedalTimes::of_board(&board).unwrap().times, [23_200, 22_000, 20_800, 20_200].map(ms));
}

#[test]
fn each_of_the_first_four_finishers_opens_a_medal() {
    let won = |players: usize| MedalTimes::of_board(&vec![ms(5000); players]).and_then(|times| times.won_by(ms(5000)));
    assert_eq!([0, 1, 3, 4].map(won), [None, Some(Medal::Bronze), Some(Medal::Gold), Some(Medal::Platinum)]);
    assert!(MedalTimes::chosen([4, 3, 3, 1].map(ms)).is_err());
    assert_eq!(MedalTimes::chosen([4, 3, 2, 1].map(ms)).unwrap().won_by(ms(1)), Some(Medal::Platinum));
}

#[test]
fn every_finish_earns_mastery_and_a_nearer_one_more() {
    let [first, .., fifth] = Tier::ALL;
    assert_eq!([10_000, 20_000, 9_000_000].map(|time| mastery::points(first, ms(time), ms(10_000))), [10, 4, 2]);
    assert_eq!(mastery::points(fifth, ms(12_500), ms(10_000)), 712);
    assert_eq!([1, 2, 4].map(|finishers| Tier::estimate(99, 100, finishers).number()), [2, 3, 5]);
    assert_eq!(Tier::estimate(0, 0, 1), first);
}

#[test]
fn only_a_new_run_takes_a_place() {
    let now = day("2027-01-10").start();
    let line = |player, run, time| Line { player, run, time: ms(time), date: now };
    let passed = |before: &[Line], after: &[Line]| -> Vec<(i64, i64, u32)> {
        overtakings(before, after, now).iter().map(|it| (it.winner.player, it.loser.player, it.place)).collect()
    };
    let board = [line(1, 1, 100), line(2, 2, 200), line(3, 3, 300), line(4, 4, 400)];
    assert_eq!(passed(&board, &[line(3, 5, 50), board[0], board[1], board[3]]), [(3, 1, 1), (3, 2, 2)]);
    assert_eq!(passed(&board, &[board[0], line(2, 5, 100), board[2], board[3]]), [], "a tie");
    assert_eq!(passed(&board, &[line(4, 1, 100), board[1], board[2]]), [], "a merge");
    assert_eq!(passed(&board, &[board[1], line(1, 0, 250), board[2], board[3]]), [], "a removal");
    assert_eq!(passed(&board[1..], &[Line { date: Timestamp::from_ms(0), ..board[0] }, board[1]]), [], "an import");
    assert_eq!(passed(&[], &[line(2, 2, 50), board[0]]), [(2, 1, 1)], "two at once");
}

#[test]
fn no_map_comes_again_early() {
    let shortest_wait_and_unfinished_draws = |count: u32, finished: u32| {
        let map = |number| Candidate {
            map: format!("m{number}").parse().unwrap(),
            is_finished: number < finished,
            last_day: None,
        };
        let mut maps: Vec<Candidate> = (0..count).map(map).collect();
        let (mut shortest, mut unfinished) = (i64::MAX, 0);
        for today in (0..400).map(|days| day("2027-01-01").plus(days)) {
            let drawn = days::draw(today, maps.clone()).unwrap();
            let is_any_waiting = maps.iter().any(|map| map.is_finished && map.last_day.is_none());
            let drawn = maps.iter_mut().find(|map| map.map == drawn).unwrap();
            assert!(drawn.last_day.is_none() || !is_any_waiting, "{today}: every finished map has its turn first");
            shortest =
                drawn.last_day.replace(today).map_or(shortest, |last| shortest.min(today.number() - last.number()));
            unfinished += u32::from(!drawn.is_finished);
        }
        (shortest, unfinished)
    };
    assert!(matches!(shortest_wait_and_unfinished_draws(10, 10), (6.., 0)));
    assert!(matches!(shortest_wait_and_unfinished_draws(100, 90), (45.., 0)));
    assert!(matches!(shortest_wait_and_unfinished_draws(100, 1), (30.., 380..)));
}

#[test]
fn days_make_seasons_and_streaks() {
    let season: Season = "2028-02".parse().unwrap();
    assert_eq!((day("2028-02-29").season(), season.last_day()), (season, day("2028-02-29")));
    assert_eq!((season.title(), season.to_string()), ("February 2028".into(), "2028-02".into()));
    assert!("2028-13".parse::<Season>().is_err() && "+99999-01-01".parse::<Day>().is_err());

    let played = ["2028-03-02", "2028-03-01", "2028-02-29", "2028-02-27"].map(day);
    assert_eq!(["2028-03-02", "2028-03-03", "2028-03-04"].map(|today| days::streak(&played, day(today))), [3, 3, 0]);
    assert_eq!([1, 15, 16].map(days::points), [30, 6, 5]);
    assert_eq!([1, 2, 3, 4, 11, 22, 113].map(ordinal), ["1st", "2nd", "3rd", "4th", "11th", "22nd", "113th"]);
}

#[test]
fn a_cups_ties_go_by_wins() {
    let mut cup = Cup::new("Winter", 15, vec!["a".parse().unwrap(); 2], Timestamp::now());
    cup.points = vec![3, 2, 1];
    let names = |names: &str| names.split(' ').map(|name| name.parse().unwrap()).collect::<Vec<_>>();
    let table = cup.standings(&[names("Ann Bob Cy Dee"), names("Cy Bob Ann")]);
    let rows: Vec<String> = table.iter().map(|row| format!("{} {} {}", row.rank, row.player, row.points)).collect();
    assert_eq!(rows, ["1 Ann 4", "1 Cy 4", "3 Bob 4", "4 Dee 0"]);
    cup.points = vec![1, 2];
    assert_eq!(cup.check().unwrap_err(), "a lower place cannot get more points than a higher one");
}

#[test]
fn a_tag_needs_some_agreement() {
    let tag = |word: &str| word.parse::<Tag>().unwrap();
    assert_eq!(Tag::list(Tag::agreed(vec![(tag("maze"), 1), (tag("Ramp"), 2), (tag("ICE"), 8)])), "ice, ramps");
}
