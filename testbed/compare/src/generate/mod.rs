//! Courses and play drawn from a seed. The same seed gives the same scenario while the generator stays as it is.

mod course;
mod input;

use std::collections::BTreeMap;

use course::Plan;
pub use course::part_names;
use fastrand::Rng;

use crate::Scenario;

/// The names of the parts that a seed's course is made of.
pub fn parts_of(seed: u64) -> Vec<&'static str> {
    Plan::draw("", &mut Rng::with_seed(seed).fork()).parts
}

/// The scenario of a seed.
pub fn generate(seed: u64) -> Scenario {
    let map = format!("seed{seed}");
    let mut random = Rng::with_seed(seed);
    let plan = Plan::draw(&map, &mut random.fork());
    let (rows, first_compared) = input::draw(&plan, &mut random);
    let mut files = BTreeMap::new();
    let mut course = plan.course;
    if random.bool() {
        let lines: String = plan.msets.iter().map(|(name, value)| format!("{name} \"{value}\"\n")).collect();
        files.insert(format!("ent/{map}.cfg"), lines.into_bytes());
    } else {
        let pairs: Vec<_> = plan.msets.iter().map(|(name, value)| format!("{name} {value}")).collect();
        course = course.world_key("mset", pairs.join(" "));
    }
    files.insert(format!("maps/{map}.bsp"), course.to_bsp());
    Scenario { map, files, rows, first_compared, has_own_world: false }
}

/// One of these, at random.
fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}
