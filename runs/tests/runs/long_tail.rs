//! Tiers and mastery on a generated community: a few regulars, a long tail of visitors, and mostly easy maps.

use jump_runs::RunTime;
use jump_runs::league::{Tier, mastery, tiers};

const PLAYERS: usize = 1200;
const MAPS: usize = 800;
/// Finishes every map that a middling player can, and none of the others.
const FARMER: usize = 0;
/// As fast as anybody, and holds the record on every map of the easier half.
const FAST_FARMER: usize = 1;

struct Map {
    /// The skill that it takes, from 0 to 1.
    difficulty: f64,
    /// Players with their times, the fastest first.
    board: Vec<(usize, RunTime)>,
}

/// Each player's skill, and the maps.
fn community(seed: u64) -> (Vec<f64>, Vec<Map>) {
    let mut dice = fastrand::Rng::with_seed(seed);
    let skills: Vec<f64> = (0..PLAYERS).map(|_| dice.f64().powi(2)).collect();
    // The share of the maps that a player has tried. Skill comes with play, but many good players have left.
    let activity: Vec<f64> = skills.iter().map(|skill| 0.004 + (0.1 + 0.8 * skill) * dice.f64().powi(6)).collect();
    let maps = (0..MAPS).map(|_| {
        let (difficulty, fastest) = (0.9 * dice.f64().powi(3), 5000.0 + 60_000.0 * dice.f64());
        let mut board = Vec::new();
        for player in 0..PLAYERS {
            let slowness = match player {
                FARMER if difficulty < 0.3 => 0.15,
                FAST_FARMER if difficulty < 0.11 => 0.0,
                FARMER | FAST_FARMER => continue,
                _ if dice.f64() > activity[player] || skills[player] < difficulty => continue,
                _ => 0.01 + (1.0 - skills[player]) * (0.5 + dice.f64()) + 0.15 * dice.f64(),
            };
            board.push((player, RunTime::from_ms((fastest * (1.0 + slowness)) as u32)));
        }
        board.sort_by_key(|&(_, time)| time);
        Map { difficulty, board }
    });
    (skills.clone(), maps.filter(|map| !map.board.is_empty()).collect())
}

fn estimate_tiers(maps: &[Map]) -> Vec<Tier> {
    let mut sums = vec![None::<(i64, i64)>; PLAYERS];
    for map in maps {
        for &(player, time) in &map.board {
            let (nearness, paced) = sums[player].get_or_insert_default();
            if map.board.len() >= tiers::PLAYERS_FOR_A_PACE {
                (*nearness, *paced) = (*nearness + tiers::nearness(time, map.board[0].1), *paced + 1);
            }
        }
    }
    let paces: Vec<Option<i64>> = sums.into_iter().map(|sums| sums.map(|(sum, maps)| tiers::pace(sum, maps))).collect();
    let tier = |map: &Map| {
        let judged = tiers::judged_pace(map.board.iter().filter_map(|&(player, _)| paces[player]).collect());
        let slower = paces.iter().flatten().filter(|&&pace| Some(pace) < judged).count();
        Tier::estimate(slower as u64, paces.iter().flatten().count() as u64, map.board.len())
    };
    maps.iter().map(tier).collect()
}

#[test]
fn tiers_follow_difficulty_and_farming_does_not_top_mastery() {
    for seed in 1..=3 {
        let (skills, maps) = community(seed);
        let tiers = estimate_tiers(&maps);
        let of_tier = Tier::ALL.map(|tier| {
            let found = maps.iter().zip(&tiers).filter(|(_, estimate)| **estimate == tier);
            let difficulties: Vec<f64> = found.map(|(map, _)| map.difficulty).collect();
            (difficulties.len(), difficulties.iter().sum::<f64>() / difficulties.len() as f64)
        });

        let (mut points, mut finished, mut classic) = ([0; PLAYERS], [0; PLAYERS], [0; PLAYERS]);
        for (map, &tier) in maps.iter().zip(&tiers) {
            for (place, &(player, time)) in (1..).zip(&map.board) {
                points[player] += mastery::points(tier, time, map.board[0].1);
                finished[player] += 1;
                classic[player] += jump_runs::score::points(place);
            }
        }
        let rank = |totals: &[u32], player: usize| totals.iter().filter(|&&total| total > totals[player]).count() + 1;
        let ranks =
            [FARMER, FAST_FARMER].map(|player| [&finished, &classic, &points].map(|totals| rank(totals, player)));
        println!(
            "seed {seed}: maps and mean difficulty by tier {of_tier:.2?}; ranks by maps, points, mastery {ranks:?}"
        );

        assert!(of_tier.is_sorted_by(|easier, harder| easier.1 < harder.1));
        assert!(ranks[0][0] <= 5 && ranks[1][1] == 1, "the farmers should lead the older rankings");
        assert!(ranks.iter().all(|[.., by_mastery]| *by_mastery > 20));
        assert!((2..PLAYERS).filter(|&player| rank(&points, player) <= 10).all(|player| skills[player] > 0.7));
        assert!((0..PLAYERS).all(|player| (finished[player] > 0) == (points[player] > 0)));
    }
}
