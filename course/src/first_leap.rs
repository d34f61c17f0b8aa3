//! The built-in course: three sides of a flooded courtyard at dusk, climbing from pillar to pillar.
//!
//! Every gap can be cleared by running and jumping. A strafe jumper skips pillars and cuts the corners.

use crate::{Brush, Course, Entity, Lamp, Lighting, Point, Rise, Route, assets, contents, surface};

/// The sky is drawn 2,300 units from the eye and hides what is farther, so the yard cannot be longer.
const YARD_MINS: Point = [-224, -384, -192];
const YARD_MAXS: Point = [2112, 1280, 768];
const WATER_LEVEL: i32 = -128;
const WALL_TOP: i32 = 192;
const SPAWN: Point = [-64, 0, 25];

const CYAN: [f32; 3] = [0.1, 0.8, 1.0];
const VIOLET: [f32; 3] = [0.8, 0.3, 1.0];
const GOLD: [f32; 3] = [1.0, 0.6, 0.1];
const GREEN: [f32; 3] = [0.2, 1.0, 0.4];

/// A pillar: its extent in x and y, the height of its top and the colour of its light strip.
struct Pillar([i32; 2], [i32; 2], i32, [f32; 3]);

const PILLARS: [Pillar; 12] = [
    Pillar([-192, 192], [-160, 160], 0, GREEN),
    Pillar([288, 448], [-96, 96], 0, CYAN),
    Pillar([576, 736], [-96, 96], 16, CYAN),
    Pillar([864, 1024], [-96, 96], 32, CYAN),
    Pillar([1184, 1568], [-64, 64], 32, CYAN),
    Pillar([1728, 1984], [-128, 128], 96, GREEN),
    Pillar([1792, 1920], [256, 384], 112, VIOLET),
    Pillar([1792, 1920], [512, 640], 128, VIOLET),
    Pillar([1728, 1984], [768, 1024], 128, GREEN),
    Pillar([1024, 1248], [816, 976], 128, GOLD),
    Pillar([512, 832], [768, 1024], 288, GOLD),
    Pillar([-32, 320], [736, 1056], 224, GOLD),
];

impl Course {
    /// The map that a new server starts on.
    pub fn first_leap() -> Self {
        let course = Self::new("firstleap")
            .world_key("message", "First Leap")
            .world_key("sky", assets::SKY)
            .world_key("mset", "checkpoint_total 2")
            .spawn(SPAWN, 0)
            .entity(checkpoint(0, [1856, 0, 128]))
            .entity(checkpoint(1, [1856, 896, 160]))
            .entity(Entity::new("info_player_intermission").at([-160, -256, 448]).key("angles", "20 32 0"))
            .brush(paved(Brush::ramp([1440, -64, 32], [1568, 64, 96], Rise::PlusX)))
            .brush(paved(Brush::cuboid([1376, 864, 112], [1728, 928, 128])))
            .brush(strip([1376, 888, 104], [1728, 904, 112], GOLD))
            .lit(lighting());
        let course = PILLARS.iter().fold(course, pillar);
        finish(jump_pad(way_back(courtyard(course))))
    }
}

impl Route {
    /// A plain run through [`Course::first_leap`], without strafe jumps.
    pub fn first_leap() -> Self {
        Self::default()
            .run(0.0, 824)
            .leap(0.0, 904)
            .leap(0.0, 984)
            .leap(0.0, 976)
            .leap(0.0, 1824)
            .leap(0.0, 880)
            .run(90.0, 472)
            .leap(90.0, 856)
            .leap(90.0, 856)
            .leap(90.0, 776)
            .run(180.0, 1544)
            .leap(180.0, 2576)
            .leap(180.0, 1480)
    }
}

fn courtyard(course: Course) -> Course {
    let ([west, south, bed], [east, north, _]) = (YARD_MINS, YARD_MAXS);
    let water = Brush::cuboid(YARD_MINS, [east, north, WATER_LEVEL]).texture("q2jump/water");
    let mut course = course
        .walls_with(YARD_MINS, YARD_MAXS, |slab| slab.sky().texture("q2jump/glow").texel_size(64.0))
        .brush(water.contents(contents::WATER).surface(surface::WARP).texel_size(4.0));
    let walls = [
        ([west, south], [west + 32, north]),
        ([east - 32, south], [east, north]),
        ([west + 32, south], [east - 32, south + 32]),
        ([west + 32, north - 32], [east - 32, north]),
    ];
    for ([x0, y0], [x1, y1]) in walls {
        course = course
            .brush(stone([x0, y0, bed], [x1, y1, WALL_TOP - 24]))
            .brush(strip([x0, y0, WALL_TOP - 24], [x1, y1, WALL_TOP - 16], GOLD))
            .brush(stone([x0, y0, WALL_TOP - 16], [x1, y1, WALL_TOP]))
            .brush(Brush::cuboid([x0, y0, WALL_TOP], [x1, y1, YARD_MAXS[2]]).player_clip());
    }
    course
}

fn pillar(course: Course, &Pillar([x0, x1], [y0, y1], top, colour): &Pillar) -> Course {
    course
        .brush(paved(Brush::cuboid([x0, y0, top - 16], [x1, y1, top])))
        .brush(strip([x0 + 2, y0 + 2, top - 24], [x1 - 2, y1 - 2, top - 16], colour))
        .brush(stone([x0 + 16, y0 + 16, YARD_MINS[2]], [x1 - 16, y1 - 16, top - 24]))
}

/// Whoever falls into the water is back at the start.
fn way_back(course: Course) -> Course {
    let pool = Brush::cuboid(YARD_MINS, [YARD_MAXS[0], YARD_MAXS[1], WATER_LEVEL + 8]).surface(surface::NO_DRAW);
    course
        .entity(Entity::new("trigger_teleport").key("target", "start").brush(pool))
        .entity(Entity::new("info_teleport_destination").at(SPAWN).key("targetname", "start").key("angle", 0))
}

fn jump_pad(course: Course) -> Course {
    let (mins, maxs) = ([1040, 832, 128], [1120, 960, 130]);
    let plate = Brush::cuboid(mins, maxs).texture("q2jump/arrows").texel_size(1.0).glowing([0.7; 3]);
    let volume = Brush::cuboid(mins, [maxs[0], maxs[1], 136]).surface(surface::NO_DRAW);
    course.brush(plate).entity(Entity::new("trigger_push").key("angles", "-60 180 0").key("speed", 70).brush(volume))
}

fn finish(course: Course) -> Course {
    let sign = Brush::cuboid([152, 768, 384], [168, 1024, 448]).texture("q2jump/finish").glowing([0.8; 3]);
    let floor = Brush::cuboid([-32, 736, 224], [160, 1056, 225]).texture("q2jump/chequer");
    let volume = Brush::cuboid([-32, 736, 224], [160, 1056, 384]).surface(surface::NO_DRAW);
    course
        .brush(stone([144, 736, 224], [176, 768, 464]))
        .brush(stone([144, 1024, 224], [176, 1056, 464]))
        .brush(sign)
        .brush(floor)
        .entity(Entity::new("trigger_finish").brush(volume))
}

fn checkpoint(id: u8, origin: Point) -> Entity {
    Entity::new("cpbox_large").at(origin).key("count", id)
}

fn lighting() -> Lighting {
    let lamps = PILLARS.iter().flat_map(|&Pillar([x0, x1], [y0, y1], top, colour)| {
        let (x, y) = ((x0 + x1) / 2, (y0 + y1) / 2);
        let around = [[x0 - 24, y], [x1 + 24, y], [x, y0 - 24], [x, y1 + 24]];
        around.map(|[x, y]| Lamp { origin: [x, y, top - 40], colour, reach: 240.0 })
    });
    Lighting {
        ambient: [0.24, 0.31, 0.46],
        sun: [0.8, 0.62, 0.3],
        toward_sun: [-0.45, -0.6, 0.66],
        lamps: lamps.collect(),
    }
}

fn stone(mins: Point, maxs: Point) -> Brush {
    Brush::cuboid(mins, maxs).texture("q2jump/stone")
}

fn paved(brush: Brush) -> Brush {
    brush.texture("q2jump/metal").top_texture("q2jump/tile").texel_size(1.0)
}

fn strip(mins: Point, maxs: Point, colour: [f32; 3]) -> Brush {
    Brush::cuboid(mins, maxs).texture("q2jump/glow").texel_size(8.0).glowing(colour)
}
