//! What the world may cost a command.

use jump_testbed::{Entry, Input, Setup, Team};

use super::{Ann, gate, lane, spot};

/// Nothing here makes a sound, since the rig allocates to pass one on.
#[test]
fn commands_among_doors_zones_and_teleporters_allocate_nothing() {
    let course = lane(
        "",
        [
            gate("func_door", 100..116, "angle=-1 wait=0.1"),
            gate("trigger_multiple", 150..160, "target=wall delay=0.3"),
            gate("func_wall", 1000..1010, "targetname=wall spawnflags=2"),
            gate("jump_cpbrush", 200..210, "count=1 spawnflags=1"),
            gate("trigger_hurt", 250..300, "spawnflags=4"),
            gate("trigger_gravity", 350..400, "gravity=400 spawnflags=1"),
            gate("one_way_wall", 450..460, ""),
            gate("trigger_teleport", 600..650, "target=back"),
            spot("info_teleport_destination", [0, 0, 10], "targetname=back"),
        ],
    );
    let mut ann = Ann::joining(Setup::new(course).metered(), Team::Hard);
    ann.hold(Input::FORWARD, 100).server.take_costs();
    let commands =
        ann.hold(Input::FORWARD, 8000).server.take_costs().into_iter().filter(|cost| cost.entry == Entry::Think);
    assert_eq!(commands.map(|cost| cost.allocations).sum::<u32>(), 0);
    assert!(!ann.has_finished(), "the teleporter kept her going round");
}
