//! Maps that q2jump reads more generously than classic, played after their records have been imported.

use jump_compare::check_cases;
use jump_testbed::test_data;

use crate::folders::Scratch;
use crate::takeover::import;

#[test]
fn a_map_that_came_with_classics_records_plays_as_in_classic() {
    let Some(cases) = test_data("JUMP_TEST_CASES") else { return };
    check_cases(&cases.join("readings"), |scenario, sandbox| {
        let scratch = Scratch::new();
        for (path, contents) in &scenario.files {
            scratch.write(&format!("old/{path}"), contents);
        }
        scratch.write("old/27910/maplist.ini", format!("[maplist]\n{}\n###\n", scenario.map));
        scratch.write("old/27910/users.t", "0 1 25 Bob\n");
        scratch.write(&format!("old/27910/{}.t", scenario.map), "05/11/19 60.000000 0 1\n");
        import(&scratch.path("old"), sandbox);
    });
}
