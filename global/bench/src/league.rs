//! Medals, a map of the day and a cup, so that their pages have something to show.

use std::time::Instant;

use anyhow::Result;
use jump_client::Client;
use jump_global::db::Database;
use jump_global::league;
use jump_league::cups::SaveCup;
use jump_runs::api::Done;
use jump_runs::league::Cup;
use jump_runs::league::cups::CupState;
use jump_runs::{RunId, Timestamp};

use crate::community::Community;

const CUP_ROUNDS: u32 = 8;
const CUP_PLAYERS: u32 = 64;

/// Does what the service would do in the background after an import, and makes the busiest map today's.
pub fn grade_maps(database: &Database) -> Result<()> {
    let began = Instant::now();
    database.write(|tx| league::with(tx, |db| jump_league::daily::set_map(db, None, &Community::map_name(0))))?;
    while league::catch_up(database)? {}
    println!("Grading the maps took {} s", began.elapsed().as_secs());
    Ok(())
}

/// A full server plays every round.
pub fn hold_cup(server: &Client, community: &mut Community) -> Result<RunId> {
    let mut cup = Cup::new("Benchmark", 15, (0..CUP_ROUNDS).map(Community::map_name).collect(), Timestamp::now());
    cup.state = CupState::Running;
    for round in &mut cup.rounds {
        round.start_clock(Timestamp::now());
        for player in (0..CUP_PLAYERS).map(Community::name) {
            let time_ms = community.random.u32(10_000..14_000);
            crate::send(server, &[community.run(player, round.map.clone(), time_ms, false)])?;
        }
        round.stop_clock(Timestamp::now());
    }
    server.post::<Done>("/league/cups", &SaveCup { cup: cup.clone(), now: Timestamp::now() })?;
    Ok(cup.id)
}
