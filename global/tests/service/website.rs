use jump_runs::api::*;

use crate::fixture::*;

#[test]
fn every_page_shows_names_as_text_and_links_to_them_without_loss() {
    on_each_database(|world| {
        assert_eq!(world.fetch("/").0, 200);
        let (name, map) = ("<b>&#%'\u{c1}", "a#b&c%'");
        let id = world.submit(with_replay(&run(name, map, 3000))).id;
        world.submit(run("Bob", "other", 1000));
        let (player, map) = (format!("/player?name={}", url_escaped(name)), format!("/maps/{}", url_escaped(map)));
        let left = "/player?name=Bob&left";
        for path in ["/", "/maps", "/rankings", "/search?q=%3Cb", &map, &player, left, &format!("/runs/{id}")] {
            let (status, page) = world.fetch(path);
            assert_eq!(status, 200, "{path}: {page}");
            assert!(page.contains("&#60;b&#62;&#38;#%&#39;<i>A</i>"), "{path}: {page}");
            assert!(page.contains(&player.replace("/player", "")), "{path}: {page}");
            assert!(
                !page.contains("<b>&") && !page.contains("//"),
                "{path} has markup from a name, or an outside link"
            );
        }
        for (path, status) in [("/maps/none", 404), ("/player?name=none", 404), ("/none", 404), ("/runs/7", 400)] {
            let (found, page) = world.fetch(path);
            assert_eq!((found, page.contains("role=\"alert\"")), (status, true), "{path}");
        }
    });
}

#[test]
fn segments_and_the_kind_of_world_are_marked_on_a_runs_page() {
    on_each_database(|world| {
        let ann = run("Ann", "lane", 3000);
        let mut recorded = crate::fixture::replay(&ann);
        recorded.header.extras.set(jump_runs::RECALLS, 4);
        recorded.header.extras.set(jump_runs::WORLD, jump_runs::WorldKind::Own);
        let replay = Some(jump_runs::api::Base64(recorded.encode()));
        world.submit(jump_runs::api::Submission { replay, ..ann.clone().into() });
        let whole = world.submit(run("Bob", "lane", 4000)).id;

        assert_eq!(world.fetch("/maps/lane").1.matches(">segments<").count(), 1);
        assert!(world.fetch(&format!("/runs/{}", ann.id)).1.contains("Recalls that put the clock back: 4."));
        assert!(!world.fetch(&format!("/runs/{whole}")).1.contains("segments"));
        assert!(world.fetch(&format!("/runs/{}", ann.id)).1.contains("s own</dd>"));
        assert!(world.fetch(&format!("/runs/{whole}")).1.contains("shared with other players"));
    });
}

#[test]
fn a_run_offers_its_picture_and_demo() {
    on_each_database(|world| {
        let id = world.submit(with_replay(&run("A/\"n", "lane", 3000))).id;
        assert!(world.fetch(&format!("/runs/{id}/path.svg")).1.contains("<path d=\"M"));
        let mut demo = jump_client::agent().get(format!("{}/runs/{id}/demo.dm2", world.public.url())).call().unwrap();
        assert_eq!(demo.headers()["content-disposition"], "attachment; filename=\"lane_A__n_3000.dm2\"");
        assert!(demo.body_mut().read_to_vec().unwrap().ends_with(&(-1i32).to_le_bytes()));
    });
}
