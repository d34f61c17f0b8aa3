use jump_course::{Brush, Course, Entity, Rise, contents};

use crate::bsp::Bsp;

#[test]
fn every_point_has_the_contents_of_the_brushes_around_it() {
    let course = Course::room("mixed")
        .block([100, -50, 0], [200, 50, 60])
        .brush(Brush::cuboid([150, -100, 0], [400, 100, 40]).water())
        .brush(Brush::ramp([300, -20, 0], [500, 20, 100], Rise::PlusX));
    let bsp = Bsp(course.to_bsp());
    let steps = |from: i32, to: i32| (from..to).step_by(10).map(|step| step as f32 + 0.3);
    for x in steps(0, 600) {
        for y in steps(-120, 120) {
            for z in steps(-10, 120) {
                let in_block = (100.0..200.0).contains(&x) && y.abs() < 50.0 && z < 60.0;
                let in_ramp = x < 500.0 && y.abs() < 20.0 && z < (x - 300.0) / 2.0;
                let solid = z < 0.0 || in_block || in_ramp;
                let wet = (150.0..400.0).contains(&x) && y.abs() < 100.0 && (0.0..40.0).contains(&z);
                let expected = u32::from(solid) * contents::SOLID + u32::from(wet) * contents::WATER;
                assert_eq!(bsp.contents(0, [x, y, z]), expected, "at {x} {y} {z}");
            }
        }
    }
}

#[test]
fn a_brush_entity_gets_a_model_of_its_own() {
    let door = Entity::new("func_door").key("speed", 50).volume([100, 0, 0], [116, 64, 64]);
    let bsp = Bsp(Course::room("door").entity(door).to_bsp());
    assert!(bsp.entities().contains("\"classname\" \"func_door\"\n\"speed\" \"50\"\n\"model\" \"*1\"\n"));
    assert_eq!(bsp.contents(1, [108.0, 32.0, 32.0]), contents::SOLID);
    assert_eq!(bsp.contents(0, [108.0, 32.0, 32.0]), 0);
}
