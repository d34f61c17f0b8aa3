//! Where movers differ from the original game, which `oracle` covers.

use jump_testbed::Input;

use super::{Ann, entity, gate, lane, spot};

fn height(ann: &Ann) -> f32 {
    ann.sees("*1").unwrap().origin.z
}

#[test]
fn msets_speed_doors_up_or_hold_them_open() {
    let with = |msets| Ann::on(lane(msets, [gate("func_door", 300..316, "angle=-1 speed=10")]));
    assert_eq!([with("").time(), with("fastdoors 1").time()], ["5.824", "2.984"]);
    for (msets, open) in [("fastdoors 1", false), ("fastdoors 1 slowdoors 1", true)] {
        assert_eq!(height(with(msets).run().hold(Input::IDLE, 5000)) > 0.0, open);
    }
}

#[test]
fn a_sliding_door_is_silent_and_a_locked_one_says_why() {
    let doors = [
        gate("func_door", 100..116, "angle=-1 message=unseen"),
        gate("func_door", 400..416, "targetname=x message=_Find_the_switch"),
    ];
    let mut ann = Ann::on(lane("", doors));
    assert_eq!(ann.run().messages(), ["Find the switch"]);
    assert!(!ann.server.inbox(ann.id).sound_names().iter().any(|name| name.starts_with("doors/")));
}

#[test]
fn a_corner_changes_its_trains_speed_and_fires_on_arrival() {
    let mut ann = Ann::on(lane(
        "",
        [
            entity("func_train", "targetname=train target=a speed=10").volume([0, 0, 0], [8, 8, 8]),
            spot("path_corner", [0, 0, 200], "targetname=a target=b"),
            spot("path_corner", [0, 0, 400], "targetname=b speed=200 wait=-1 pathtarget=bell"),
            entity("trigger_relay", "targetname=bell message=Arrived"),
            gate("trigger_once", 30..40, "target=train"),
        ],
    ));
    assert_eq!(ann.hold(Input::FORWARD, 1500).messages(), ["Arrived"]);
    assert_eq!(height(&ann), 401.0);
}

#[test]
fn an_elevator_goes_where_its_user_says() {
    let mut ann = Ann::on(lane(
        "",
        [
            entity("func_train", "targetname=car target=low speed=500").volume([0, 0, 0], [8, 8, 8]),
            spot("path_corner", [0, 0, 200], "targetname=low"),
            spot("path_corner", [0, 0, 300], "targetname=high"),
            entity("trigger_elevator", "targetname=call target=car"),
            gate("trigger_once", 30..40, "target=call pathtarget=high"),
        ],
    ));
    assert_eq!([height(&ann), height(ann.hold(Input::FORWARD, 1000))], [201.0, 301.0]);
}

#[test]
fn an_item_rides_a_lift_and_a_door_grinds_one_in_its_way() {
    const RAILGUN: &str = "models/weapons/g_rail/tris.md2";
    let always = entity("trigger_always", "target=move delay=0.5");
    let floor = entity("func_door", "targetname=move angle=-1 wait=-1 lip=-92").volume([850, -64, 0], [950, 64, 6]);
    let mut ann = Ann::on(lane("", [floor, always.clone()]));
    assert_eq!(ann.hold(Input::IDLE, 2000).sees(RAILGUN).unwrap().origin.z.round(), 121.0);

    let press = entity("func_door", "targetname=move angle=-2 wait=-1").volume([850, -64, 100], [950, 64, 200]);
    assert_eq!(Ann::on(lane("", [press, always])).hold(Input::IDLE, 2000).sees(RAILGUN), None);
}
