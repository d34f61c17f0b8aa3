use jump_runs::api::Ranking;
use jump_runs::{Run, RunTime, Timestamp};
use jump_sql::Database;
use jump_sql::finish::SaveRun;
use jump_testbed::Team;

use super::*;

#[test]
fn a_finish_that_is_told_of_no_points_gets_none() {
    let network = Network::start();
    let mut server = network.setup("east").course(Course::room("hall")).port_file("maplist.ini", "hall\n").start();
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    await_line(&mut server, ann, "earns no points");
    await_line(&mut server, ann, "Global: 2.984");
    assert_eq!((network.world.times("lane"), network.world.points()), ("Ann 2.984".into(), String::new()));
    assert_eq!(network.world.public.get::<Ranking>("/rankings/maps").unwrap().map_count, 0);

    server.sv("addmap lane");
    server.command(ann, "kill");
    server.run_to_finish(ann);
    eventually(&mut server, "points", |_| network.world.points() == "Ann 25");
}

#[test]
fn a_changed_map_does_not_take_over_an_imported_board_and_its_admin_is_warned() {
    let network = Network::start();
    let setup = network.setup("east");
    let (time, date) = (RunTime::from_ms(3500), Timestamp::from_ms(1_100_000_000_000));
    let old = Run::imported("Old".parse().unwrap(), "lane".parse().unwrap(), time, date);
    Database::create(&setup.sandbox().port_dir()).unwrap().run(SaveRun::from(old)).unwrap();
    setup.sandbox().hand_over().unwrap();
    let mut server = setup.start();

    assert_has(server.sv("mset gravity 100").join("\n"), "lane has changed (map settings) since 1 of its times");
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    await_line(&mut server, ann, "on this version of the map, which earns no points");

    server.sv("mset gravity 800");
    let bob = server.join("Bob", Team::Hard);
    server.run_to_finish(bob);
    eventually(&mut server, "points", |_| network.world.points() == "Bob 25, Old 20");
}
