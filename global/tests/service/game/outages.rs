use std::collections::BTreeMap;

use jump_runs::api::Board;
use jump_testbed::Team;

use super::*;
use crate::program::{Running, output};

const ROUNDS: u32 = 12;

/// Each round, every server has a finish, and then something breaks.
#[test]
fn three_servers_feed_one_service_through_outages_dropped_replies_and_kills() {
    let (folder, proxy) = (tempfile::tempdir().unwrap(), Mock::start());
    let database = folder.path().join("global.sqlite3").to_str().unwrap().to_owned();
    let mut servers =
        ["a", "b", "c"].map(|name| linked(&proxy.url, &output(&database, &["add-server", name]).unwrap()).start());
    let mut service = Running::serve(&database);
    let mut random = fastrand::Rng::with_seed(11);
    let mut announced = BTreeMap::<String, Vec<u32>>::new();

    for round in 0..ROUNDS {
        let address = service.address;
        match round % 4 {
            0 => proxy.hang_up(),
            1 => proxy.behave(move |request| Some(request.pass_to(address)[..0].to_vec())),
            _ => proxy.pass_to(address),
        }
        for server in &mut servers {
            let name = *random.choice(&["Ann", "<b>&#%'", "Cy", "Dee"]).unwrap();
            let player = server.join(name, Team::Hard);
            let finish = dawdle(server, player, random.u32(..500));
            announced.entry(name.to_owned()).or_default().push(finish.ms);
            server.wait(random.u32(..2000));
            server.disconnect(player);
        }
        servers[random.usize(..3)].kill_and_restart();
        if round % 3 == 2 {
            drop(service);
            service = Running::serve(&database);
        }
    }

    proxy.pass_to(service.address);
    for server in &mut servers {
        server.kill_and_restart();
        await_status(server, "connected as");
        await_status(server, "outbox: 0 waiting, 0 parked");
    }
    let rows = service.client().get::<Board>("/maps/lane/board").unwrap().page.rows;
    let board: BTreeMap<_, _> =
        rows.iter().map(|row| (row.player.to_text(), (row.time.ms(), row.completions))).collect();
    let expected =
        announced.into_iter().map(|(name, times)| (name, (*times.iter().min().unwrap(), times.len() as u32)));
    assert_eq!(board, expected.collect());
}
