//! The cases in the folder that `JUMP_TEST_CASES` names. Those in `readings/` need an import, so `jumpctl` tests them.

use jump_compare::check_cases;
use jump_testbed::test_data;

fn check(group: &str) {
    if let Some(folder) = test_data("JUMP_TEST_CASES") {
        check_cases(&folder.join(group), |_, _| {});
    }
}

#[test]
fn what_played_as_in_classic_under_the_first_rules_still_does() {
    check("agree");
}

#[test]
fn what_differed_under_the_first_rules_plays_as_in_classic() {
    check("differ");
}
