//! What a player feels of the game's clocks, in real time: how soon a blast arrives, and how well movement is predicted.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;
use jump_testbed::client::{ClientSetup, RealClient};
use jump_testbed::course::Entity;
use jump_testbed::{Course, Input, Link, Setup, Team};

use crate::crowd::Library;
use crate::report::{self, Sample, ms};

const SHOTS: usize = 30;
const JUMPS: usize = 12;
const RIDE: Duration = Duration::from_secs(20);
/// Long enough to land after a rocket jump.
const FLIGHT: Duration = Duration::from_millis(2500);

pub fn compare(libraries: &[Library]) -> Result<()> {
    let mods = || libraries.iter().filter(|library| library.is_jump_mod);
    let header = ["Library", "Perfect link", "40 ms of jitter", "Clock 4% slow"];
    let rows = mods().map(knockback_row).collect::<Result<Vec<_>>>()?;
    report::table(&format!("From pressing fire to the blast's arrival: median / p90 of {SHOTS} shots"), &header, &rows);

    match ClientSetup::find() {
        Ok(client) => {
            let client = client.size(320, 240).cvar("cl_maxfps", "120");
            let rows = mods().map(|library| prediction_row(library, &client)).collect::<Result<Vec<_>>>()?;
            let header = ["Library", &format!("A lift, for {} s", RIDE.as_secs()), &format!("{JUMPS} rocket jumps")];
            report::table("A real client's prediction: misses / their sum in units / the largest", &header, &rows);
        }
        Err(error) => println!("\nPrediction needs a real client: {error:#}"),
    }
    Ok(())
}

fn range() -> Course {
    Course::room("range").world_key("mset", "rocket 1").point("weapon_rocketlauncher", [0, 0, 24])
}

/// The spawn is on a platform that goes up and down, and rests at each end.
fn shaft() -> Course {
    let corner = |name: &str, next: &str, z| {
        Entity::new("path_corner").at([-64, -64, z]).keys(&format!("targetname={name} target={next} wait=1"))
    };
    let lift = Entity::new("func_train").volume([-64, -64, 0], [64, 64, 16]).keys("target=low speed=150");
    let shaft = Course::new("shaft").walls([-64, -64, 0], [64, 64, 600]).spawn([0, 0, 500], 0);
    shaft.entity(lift).entity(corner("low", "high", 0)).entity(corner("high", "low", 400))
}

fn knockback_row(library: &Library) -> Result<Vec<String>> {
    let server = library.on_course(range()).start_live();
    let perfect = Link::default();
    let links = [perfect, Link { jitter: Duration::from_millis(40), ..perfect }, Link { speed: 0.96, ..perfect }];
    let mut row = vec![library.name.clone()];
    let mut random = fastrand::Rng::with_seed(1);
    for (index, link) in links.into_iter().enumerate() {
        let player = server.join_with(&format!("shooter{index}"), Team::Hard, link);
        let mut delays = Vec::new();
        for _ in 0..SHOTS {
            player.press(Input::IDLE.looking(89.0, 0.0));
            sleep(FLIGHT + Duration::from_millis(random.u64(..100)));
            let pressed = Instant::now();
            player.press(Input::ATTACK.looking(89.0, 0.0));
            player.wait_until("the blast", |_, frame| (frame.player.movement.velocity[2] > 800).then_some(()))?;
            delays.push(ms(pressed.elapsed()));
        }
        row.push(delays.into_iter().collect::<Sample>().cell(90, 0));
    }
    Ok(row)
}

fn prediction_row(library: &Library, client: &ClientSetup) -> Result<Vec<String>> {
    let ride = misses(library.on_course(shaft()), client, |client| client.hold(&[], RIDE))?;
    let jumps = misses(library.on_course(range()), client, |client| {
        client.hold(&["lookdown"], Duration::from_secs(1))?;
        (0..JUMPS).try_for_each(|_| {
            client.hold(&["attack", "moveup"], Duration::from_millis(150))?;
            client.hold(&[], FLIGHT)
        })
    })?;
    Ok(vec![library.name.clone(), ride, jumps])
}

fn misses(setup: Setup, client: &ClientSetup, play: impl FnOnce(&mut RealClient) -> Result<()>) -> Result<String> {
    let server = setup.start_live();
    let mut client = client.connect(server.sandbox())?;
    // A spawn sets the player's clock by how late their commands have been, and loading a map delays them.
    sleep(Duration::from_secs(3));
    client.run("team hard")?;
    sleep(Duration::from_secs(3));
    // Both clients print "prediction miss on FRAME: EIGHTHS". Yamagi adds the axes with their signs.
    let units = |line: &String| Some(line.rsplit_once(": ")?.1.split(' ').next()?.parse::<f64>().ok()?.abs() / 8.0);
    let sizes: Vec<f64> = client.prediction_misses(play)?.iter().filter_map(units).collect();
    let (sum, largest) = (sizes.iter().sum::<f64>().abs(), sizes.iter().copied().fold(0.0, f64::max));
    Ok(format!("{} / {sum:.0} / {largest:.0}", sizes.len()))
}
