//! What each client is sent over UDP, the engine's frames included.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use jump_testbed::host::Player;

use crate::crowd::{LAP, Library};
use crate::report;

const PLAYERS: u32 = 16;
const FRAME: Duration = Duration::from_millis(100);

pub fn compare(libraries: &[Library]) -> Result<()> {
    // A library that drops a joining player must not cost the others their figures.
    let failed = |library: &Library, error: anyhow::Error| {
        vec![library.name.clone(), error.to_string().trim().to_owned(), String::new()]
    };
    let rows: Vec<Vec<String>> =
        libraries.iter().map(|library| row(library).unwrap_or_else(|error| failed(library, error))).collect();
    let title = "Sent to each of 16 running players in real time, without IP and UDP headers";
    report::table(title, &["Library", "Bytes/s", "Frames/s"], &rows);
    Ok(())
}

fn row(library: &Library) -> Result<Vec<String>> {
    let server = library.on_lane().start_live();
    // One by one: the stock game overflows clients that load at the same time.
    let connect = |number| Player::connect(server.sandbox().address(), &format!("runner{number:02}"));
    let players = (0..PLAYERS).map(connect).collect::<Result<Vec<_>, _>>()?;
    if library.is_jump_mod {
        players.iter().for_each(|player| player.send("team hard"));
    }

    let bytes = || players.iter().map(|player| player.inbox().bytes).sum::<usize>() as f64 / f64::from(PLAYERS);
    play_lap(library, &players);
    let (start, bytes_before, first_frame) = (Instant::now(), bytes(), players[0].frame().number);
    play_lap(library, &players);
    let seconds = start.elapsed().as_secs_f64();
    Ok(vec![
        library.name.clone(),
        format!("{:.0}", (bytes() - bytes_before) / seconds),
        format!("{:.1}", f64::from(players[0].frame().number - first_frame) / seconds),
    ])
}

fn play_lap(library: &Library, players: &[Player]) {
    let mut random = fastrand::Rng::with_seed(1);
    for frame in 0..LAP {
        for (index, player) in (0..).zip(players) {
            let planned = library.lane_habit().at(frame + index * LAP / PLAYERS, &mut random);
            if let Some(command) = planned.command {
                player.send(command);
            }
            player.press(planned.keys);
        }
        thread::sleep(FRAME);
    }
}
