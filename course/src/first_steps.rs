//! The tutorial: five halls, each of which can be left only by its own technique.

use crate::{Brush, Course, Entity, Lamp, Lighting, Point, Rise, Route, contents, surface};

const HALF_WIDTH: i32 = 256;
const BACK: i32 = -128;
const PIT: i32 = -128;
const CEILING: i32 = 448;
/// The halls lie side by side, so far apart.
const SPACING: i32 = 768;

/// One hall of [`Course::first_steps`]. It is played towards +x.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// The word on its sign.
    pub sign: &'static str,
    pub title: &'static str,
    /// In lines that fit the middle of a screen.
    pub hint: &'static str,
    /// Where a player stands as it begins.
    pub start: Point,
    /// From a standstill there to the way out, by the technique.
    pub route: Route,
    middle: i32,
    length: i32,
    /// The height of the floor at the way out.
    exit_floor: i32,
    colour: [f32; 3],
}

impl Lesson {
    /// The tutorial's name.
    pub const MAP: &str = "firststeps";
    /// Its worldspawn's `message`, which tells it from another map of that name.
    pub const MESSAGE: &str = "First Steps";

    /// In the order of the halls.
    pub fn all() -> [Self; 5] {
        let lesson = |index: i32, sign, title, hint, aside, (length, exit_floor), colour, route| {
            // A sign's letters begin at a multiple of 256.
            let middle = 128 + (index - 2) * SPACING;
            Self { sign, title, hint, start: [0, middle + aside, 25], route, middle, length, exit_floor, colour }
        };
        let start = Route::default;
        [
            lesson(
                0,
                "STRAFE",
                "The strafe jump",
                "Run, and keep jumping. In the air hold\nforward and one strafe key, and turn the\nmouse slowly to that side. Change sides\nwith each jump. The gap takes speed 370.",
                64,
                (1344, 0),
                [0.1, 0.8, 1.0],
                start()
                    .run(0.0, 400)
                    .hop(21.0, -24.0, 1, 592)
                    .hop(-9.0, 15.0, -1, 616)
                    .hop(-12.0, -33.0, 1, 616)
                    .run(10.0, 1000),
            ),
            lesson(
                1,
                "CIRCLE",
                "The circle jump",
                "There is no room to hop. Face left, hold\nforward and strafe right, and swing the\nmouse round to the gap. Jump at the\nedge, and keep turning slowly.",
                -48,
                (640, 0),
                [0.8, 0.3, 1.0],
                start().look(130.0, 400).strafe(130.0, 10.0, 1, 360).hop(10.0, -28.0, 1, 616).run(0.0, 900),
            ),
            lesson(
                2,
                "DOUBLE",
                "The double jump",
                "Run at the box, and tap jump twice just\nbefore it. If you touch its top while\nyou still rise, the second jump adds to\nthe first.",
                0,
                (640, 128),
                [1.0, 0.6, 0.1],
                start().run(0.0, 712).leap(0.0, 64).run(0.0, 48).leap(0.0, 2400),
            ),
            lesson(
                3,
                "RAMP",
                "The ramp jump",
                "Run up the ramp, and jump just before\nits top. On the slope you are rising\nalready, and the jump adds to that.",
                0,
                (832, 136),
                [0.2, 1.0, 0.4],
                start().run(0.0, 1264).leap(0.0, 2000),
            ),
            lesson(
                4,
                "LADDER",
                "The ladder",
                "Walk into the ladder, look up and keep\nholding forward. Holding jump climbs\ntoo.",
                0,
                (640, 256),
                [1.0, 0.3, 0.3],
                start().run(0.0, 1000).climb(1800).run(0.0, 1400),
            ),
        ]
    }

    /// Whether a point is in this hall.
    pub fn holds(&self, [_, y, _]: [f32; 3]) -> bool {
        (y - self.middle as f32).abs() <= HALF_WIDTH as f32
    }

    /// Whether a player at this point has reached the way out.
    pub fn is_left_at(&self, [x, _, z]: [f32; 3]) -> bool {
        x + 16.0 >= (self.length - 96) as f32 && z > self.exit_floor as f32
    }

    /// The box between two places along the hall and two heights, so far to each side of its middle.
    fn slab(&self, [x0, x1]: [i32; 2], half_width: i32, [z0, z1]: [i32; 2]) -> Brush {
        Brush::cuboid([x0, self.middle - half_width, z0], [x1, self.middle + half_width, z1])
    }

    /// Solid from the bottom of the hall up to `top`, with a lit edge.
    fn platform(&self, course: Course, along: [i32; 2], half_width: i32, top: i32) -> Course {
        let edge = self.slab(along, half_width, [top - 16, top - 8]).texture("q2jump/glow").texel_size(16.0);
        course
            .brush(self.slab(along, half_width, [top - 8, top]).texture("q2jump/metal").top_texture("q2jump/tile"))
            .brush(edge.glowing(self.colour))
            .brush(self.slab(along, half_width, [PIT, top - 16]).texture("q2jump/stone").texel_size(4.0))
    }

    fn build(&self, course: Course, index: usize, is_last: bool) -> Course {
        let (mins, maxs) = ([BACK, self.middle - HALF_WIDTH, PIT], [self.length, self.middle + HALF_WIDTH, CEILING]);
        let (end, floor) = ([self.length - 96, self.length], self.exit_floor);
        let sign_bottom = (floor + 127) / 64 * 64;
        let sign = self.slab([self.length - 8, self.length], 128, [sign_bottom, sign_bottom + 64]);
        let way_out = if is_last { Entity::new("trigger_finish") } else { teleporter(index + 1) };
        let destination = Entity::new("info_teleport_destination").key("targetname", format_args!("lesson{index}"));
        let course = course
            .walls_with(mins, maxs, |slab| slab.texture("q2jump/stone").texel_size(4.0))
            .brush(sign.texture(&format!("q2jump/{}", self.sign.to_lowercase())).glowing([0.8; 3]))
            .brush(self.slab(end, HALF_WIDTH, [floor, floor + 1]).texture("q2jump/chequer"))
            .entity(way_out.brush(self.slab(end, HALF_WIDTH, [floor, CEILING]).surface(surface::NO_DRAW)))
            .entity(destination.at(self.start).key("angle", 0));
        match self.sign {
            "STRAFE" => {
                // At 120 fps, a hop that lands on its own level is held there for a moment on some engines.
                let course = self.platform(self.gap(course, index, HALF_WIDTH, [224, 992]), [224, 480], HALF_WIDTH, 8);
                self.platform(course, [480, 704], HALF_WIDTH, 16)
            }
            "CIRCLE" => self.gap(course, index, 112, [64, 320]),
            "DOUBLE" => self.platform(self.ledge(course, 304), [256, 304], 64, 48),
            "RAMP" => {
                let ramp = Brush::ramp([256, self.middle - 64, 0], [384, self.middle + 64, 64], Rise::PlusX);
                self.platform(self.ledge(course, 528), [384, 432], 64, 64).brush(ramp.texture("q2jump/tile"))
            }
            _ => {
                let ladder = self.slab([316, 320], 32, [0, floor]).contents(contents::SOLID | contents::LADDER);
                self.ledge(course, 320).brush(ladder.texture("q2jump/rungs").texel_size(1.0).glowing([0.8; 3]))
            }
        }
    }

    /// Water between two platforms. Whoever falls in is back at the hall's start.
    fn gap(&self, course: Course, index: usize, half_width: i32, [near, far]: [i32; 2]) -> Course {
        let pool = self.slab([BACK, self.length], HALF_WIDTH, [PIT, PIT + 48]);
        let water =
            pool.clone().texture("q2jump/water").contents(contents::WATER).surface(surface::WARP).texel_size(4.0);
        let course = self.platform(course, [BACK, near], half_width, 0);
        self.platform(course, [far, self.length], HALF_WIDTH, 0)
            .brush(water)
            .entity(teleporter(index).brush(pool.surface(surface::NO_DRAW)))
    }

    fn ledge(&self, course: Course, from: i32) -> Course {
        let course = self.platform(course, [BACK, from], HALF_WIDTH, 0);
        self.platform(course, [from, self.length], HALF_WIDTH, self.exit_floor)
    }

    fn lamps(&self) -> impl Iterator<Item = Lamp> {
        let colour = self.colour.map(|part| 0.35 + part / 4.0);
        (0..self.length).step_by(448).map(move |x| Lamp { origin: [x + 64, self.middle, 320], colour, reach: 640.0 })
    }
}

fn teleporter(to_lesson: usize) -> Entity {
    Entity::new("trigger_teleport").key("target", format_args!("lesson{to_lesson}"))
}

impl Course {
    /// The tutorial.
    pub fn first_steps() -> Self {
        let lessons = Lesson::all();
        let lamps = lessons.iter().flat_map(Lesson::lamps).collect();
        let course = Self::new(Lesson::MAP)
            .world_key("message", Lesson::MESSAGE)
            .spawn(lessons[0].start, 0)
            .lit(Lighting { ambient: [0.62, 0.64, 0.7], sun: [0.0; 3], toward_sun: [0.0, 0.0, 1.0], lamps });
        let halls = lessons.iter().enumerate();
        halls.fold(course, |course, (index, lesson)| lesson.build(course, index, index + 1 == lessons.len()))
    }
}
