use jump_client::Client;
use jump_global::Options;
use jump_global::clients::Role;
use jump_runs::api::*;
use jump_runs::{RunId, Verdict};
use serde_json::json;

use crate::fixture::*;

fn lease(verifier: &Client) -> Option<RunId> {
    verifier.post::<Lease>("/verifications/lease", &()).unwrap().job.map(|job| job.run.id)
}

fn report(verifier: &Client, id: RunId, verdict: Verdict, flags: Vec<Flag>) {
    verifier.post::<Done>(&format!("/verifications/{id}"), &VerificationReport { verdict, flags }).unwrap();
}

#[test]
fn verifiers_share_the_new_bests_and_boards_show_their_verdicts() {
    on_each_database(|world| {
        let (one, two) = (world.admit("one", Role::Verifier), world.admit("two", Role::Verifier));
        let [ann, _slower, bob] = [("Ann", 3000), ("Ann", 5000), ("Bob", 4000)]
            .map(|(player, ms)| world.submit(with_replay(&run(player, "lane", ms))).id);
        assert_eq!(refusal(world.north.post("/verifications/lease", &())).0, 401);
        assert_eq!(refusal(one.post("/runs", &json!({ "submissions": [] }))).0, 401);
        assert_eq!([lease(&one), lease(&two), lease(&one)], [Some(ann), Some(bob), None]);

        report(&one, ann, Verdict::Verified, vec![]);
        report(&two, ann, Verdict::Unverifiable { reason: "no such map here".into() }, vec![]);
        let verified: Vec<bool> = world.board("lane").page.rows.iter().map(|row| row.verified).collect();
        assert_eq!(verified, [true, false]);
    });
}

#[test]
fn a_mismatch_is_flagged_and_stays_until_a_moderator_acts() {
    on_each_database(|world| {
        let verifier = world.admit("one", Role::Verifier);
        let id = world.submit(with_replay(&run("Ann", "lane", 3000))).id;
        let verdict = Verdict::Mismatch { command: 17, distance: 4.5, reason: "the path differs".into() };
        report(&verifier, id, verdict.clone(), vec![Flag { kind: "stalls".into(), detail: "one of 900 ms".into() }]);
        assert_eq!(world.times("lane"), "Ann 3.000");
        assert_eq!(world.public.get::<RunDetail>(&format!("/runs/{id}")).unwrap().verdict, Some(verdict));
        let kinds: Vec<String> = world.queue().flags.into_iter().map(|flagged| flagged.flag.kind).collect();
        assert_eq!(kinds, ["mismatch", "stalls"]);

        world.moderate(json!({ "action": "dismiss", "run": id }));
        assert_eq!(world.queue().flags, []);
    });
}

#[test]
fn a_lapsed_lease_is_handed_out_again_but_not_for_ever() {
    with_options(Options { lease_seconds: 0, ..Options::default() }, |world| {
        let verifier = world.admit("one", Role::Verifier);
        let id = world.submit(with_replay(&run("Ann", "lane", 3000))).id;
        assert_eq!(std::iter::from_fn(|| lease(&verifier)).take(9).collect::<Vec<_>>(), [id; 5]);
        assert_eq!(world.queue().flags[0].flag.kind, "unverifiable");

        assert_eq!(world.moderate(json!({ "action": "reverify" })), "Verdicts cleared: 1");
        assert_eq!(lease(&verifier), Some(id));
    });
}
