//! A corridor furnished from `parts.txt`, which also describes its notation.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fastrand::Rng;
use jump_ffi::Contents;
use jump_testbed::Course;
use jump_testbed::course::{Brush, Entity, Point, Rise};

use super::pick;

const FIRST_PART_X: i32 = 130;
const PART_LENGTH: i32 = 240;

struct Part {
    group: &'static str,
    name: &'static str,
    lines: Vec<&'static str>,
}

static PARTS: LazyLock<Vec<Part>> = LazyLock::new(|| {
    let mut parts: Vec<Part> = Vec::new();
    for line in include_str!("parts.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix('[').and_then(|heading| heading.trim_end_matches(']').split_once(' ')) {
            Some((group, name)) => parts.push(Part { group, name, lines: Vec::new() }),
            None => parts.last_mut().expect("a heading comes first").lines.push(line),
        }
    }
    parts
});

/// The name of every part that a course can have.
pub fn part_names() -> impl Iterator<Item = &'static str> {
    PARTS.iter().map(|part| part.name)
}

/// A course, with what a player needs to know of it.
pub struct Plan {
    pub course: Course,
    pub msets: BTreeMap<String, String>,
    pub parts: Vec<&'static str>,
    /// From the start to the finish.
    pub length: i32,
    pub is_armed: bool,
    /// Entities that come after the movers. Classic reuses the slot of one that is gone, and acts in the slots' order.
    later: Vec<Entity>,
}

impl Plan {
    pub fn draw(map: &str, random: &mut Rng) -> Self {
        let count = random.i32(1..=3);
        let length = FIRST_PART_X + count * PART_LENGTH;
        let course = Course::new(map).walls([-256, -128, 0], [length + 160, 128, 512]);
        let is_armed = random.u8(..5) < 2;
        let mut plan = Self { course, msets: BTreeMap::new(), parts: Vec::new(), length, is_armed, later: Vec::new() };
        let groups = [("start", 0)].into_iter().chain(is_armed.then_some(("arms", 0)));
        let groups = groups.chain((0..count).map(|index| ("way", FIRST_PART_X + index * PART_LENGTH)));
        let settings = std::iter::repeat_n(("settings", 0), pick(random, &[0, 0, 1, 2]));
        for (group, x) in groups.chain([("finish", length)]).chain(settings) {
            let part = pick(random, &PARTS.iter().filter(|part| part.group == group).collect::<Vec<_>>());
            plan.parts.push(part.name);
            for line in &part.lines {
                match line.strip_prefix("? ") {
                    Some(_) if random.bool() => {}
                    optional => plan = plan.with(optional.unwrap_or(line), x, random),
                }
            }
        }
        plan.course = plan.later.drain(..).fold(plan.course, Course::entity);
        plan
    }

    fn with(mut self, line: &str, x: i32, random: &mut Rng) -> Self {
        let line = line.replace('#', &self.parts.len().to_string());
        let (keys, words): (Vec<_>, Vec<_>) = line.split(' ').partition(|word| word.contains('='));
        let class = expand(words[0], random);
        let numbers: Vec<i32> = words[1..].iter().map(|word| expand(word, random).parse().expect("a number")).collect();
        let points: Vec<Point> = numbers.chunks(3).map(|point| [point[0], point[1], point[2]]).collect();
        let keys: Vec<(String, String)> = (keys.iter().filter_map(|pair| pair.split_once('=')))
            .map(|(key, value)| (key.to_owned(), expand(value, random)))
            .filter(|(_, value)| !value.is_empty())
            .collect();
        let placed = |point: Point| [point[0] + x, point[1], point[2]];
        if class == "MSET" {
            self.msets.extend(keys);
        } else if class.starts_with(char::is_uppercase) {
            self.course = self.course.brush(world_brush(&class, placed(points[0]), placed(points[1]), random));
        } else {
            let entity = keys.iter().fold(Entity::new(&class), |entity, (key, value)| entity.key(key, value));
            let entity = match points[..] {
                [origin] => entity.at(placed(origin)),
                [low, high] if class == "func_water" => entity.brush(Brush::cuboid(placed(low), placed(high)).water()),
                [low, high] => entity.volume(placed(low), placed(high)),
                [origin, low, high] => entity.at(placed(origin)).volume(low, high),
                _ => panic!("{line:?} needs 3, 6 or 9 numbers"),
            };
            if class.starts_with("func_") && !matches!(&*class, "func_wall" | "func_explosive" | "func_object") {
                self.course = self.course.entity(entity);
            } else {
                self.later.push(entity);
            }
        }
        self
    }
}

/// Settles each choice and range in a word.
fn expand(word: &str, random: &mut Rng) -> String {
    let settle = |field: &str| {
        let choice = pick(random, &field.split('|').collect::<Vec<_>>());
        let range = choice.split_once("..").and_then(|(low, high)| Some(low.parse::<i32>().ok()?..=high.parse().ok()?));
        range.map_or_else(|| choice.to_owned(), |range| random.i32(range).to_string())
    };
    word.split(',').map(settle).collect::<Vec<_>>().join(" ")
}

fn world_brush(kind: &str, low: Point, high: Point, random: &mut Rng) -> Brush {
    let brush = Brush::cuboid(low, high);
    match kind {
        "SOLID" => brush,
        "RAMP" => Brush::ramp(low, high, pick(random, &[Rise::PlusX, Rise::PlusX, Rise::MinusX, Rise::PlusY])),
        "SLICK" => brush.slick(),
        "CLIP" => brush.player_clip(),
        "SKY" => brush.sky(),
        "WATER" => brush.water(),
        "SLIME" => brush.slime(),
        "LAVA" => brush.lava(),
        "LADDER" => brush.contents((Contents::SOLID | Contents::LADDER).bits().cast_unsigned()),
        "CURRENT" => {
            let filling = if high[2] < 16 { Contents::SOLID } else { Contents::WATER };
            let flow = pick(random, &[Contents::CURRENT_0, Contents::CURRENT_90, Contents::CURRENT_180]);
            brush.contents((filling | flow).bits().cast_unsigned())
        }
        _ => panic!("{kind} is not a kind of brush"),
    }
}
