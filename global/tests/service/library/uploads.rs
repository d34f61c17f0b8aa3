//! The upload form and an upload's page. `jumpctl`'s tests take them through a browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use super::*;
use crate::fixture::*;
use crate::forms::{Visit, between};

fn upload(visit: &Visit, proof: &str, name: &str, file: &[u8]) -> (u16, String) {
    upload_by("<b>Ann</b>", visit, proof, name, file)
}

fn upload_by(authors: &str, visit: &Visit, proof: &str, name: &str, file: &[u8]) -> (u16, String) {
    let text = |field, value| format!("--cut\r\nContent-Disposition: form-data; name=\"{field}\"\r\n\r\n{value}\r\n");
    let fields = text("proof", proof) + &text("authors", authors) + &text("description", "Ten gaps.\r\nOne ramp.");
    let head = format!("{fields}--cut\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n");
    let request = jump_client::agent().post(format!("{}/upload", visit.url)).header("cookie", &visit.cookie);
    let request = request.content_type("multipart/form-data; boundary=cut");
    let mut answer = request.send([head.as_bytes(), file, b"\r\n--cut--\r\n"].concat()).unwrap();
    (answer.status().as_u16(), answer.body_mut().read_to_string().unwrap())
}

#[track_caller]
fn assert_says((status, page): (u16, String), expected: u16, parts: &[&str]) -> String {
    assert!(status == expected && parts.iter().all(|part| page.contains(part)), "{status} {parts:?}\n{page}");
    page
}

#[test]
fn an_upload_is_judged_at_once_and_is_its_senders_alone_until_a_moderator_publishes_it() {
    on_each_database(|world| {
        let [mut ann, mut bob, mut mo] = ["Ann", "Bob", "Mo"].map(|name| Visit::registered(world, name));
        world.moderate(json!({ "action": "promote", "name": "Mo" }));
        let send = |ann: &Visit, zip: Vec<u8>, parts: &[&str]| {
            let page = assert_says(upload(ann, &ann.proof(), "lane.zip", &zip), 200, parts);
            format!("/uploads/{}", between(&page, "href=\"/uploads/", "\""))
        };
        let draft = zipped(&textured("lane", "ann/wall").without("weapon_railgun"), &[("readme.txt", "")]);
        let first =
            send(&ann, draft, &[">no finish<", "textures/ann/wall.wal", "readme.txt</code> is not a kind of file"]);
        let mended = zipped(&textured("lane", "ann/wall"), &[("textures/ann/wall.wal", "wall")]);
        let second = send(&ann, mended.clone(), &[">playable<", "lacks none"]);
        assert!(ann.get(&first).contains("A later upload took its place."));
        for (visit, authors) in [(&ann, "Ann and Cy"), (&bob, "Bob")] {
            upload_by(authors, visit, &visit.proof(), "lane.zip", &mended);
        }
        assert!(ann.get(&second).contains("<dd>Ann and Cy</dd>"), "only its sender can mend an upload's words");
        send(&ann, mended, &["these very files already"]);

        assert!(bob.get(&second).contains("for its sender and the moderators"));
        assert_eq!(world.fetch(&format!("{second}/files.zip")).0, 403);
        assert_eq!(world.fetch("/download/jump/maps/lane.bsp").0, 404);
        for (visit, action) in [(&mut ann, "publish"), (&mut bob, "withdraw")] {
            assert_eq!(visit.submit(&second, &[("action", action)]).0, 403);
        }
        assert!(mo.get("/moderation/uploads").contains(&second) && !mo.get("/moderation/uploads").contains(&first));
        assert_says(mo.submit(&second, &[("action", "publish")]), 200, &["which is in test", "List it"]);
        let credits = world.package("lane").credits;
        assert_eq!((&credits.authors[..], &credits.description[..]), ("<b>Ann</b>", "Ten gaps.\nOne ramp."));
        assert_eq!(credits.released, Some(jump_runs::Timestamp::now().day()));
        assert!(!mo.get(&second).contains("<b>Ann"));

        let rival = send(&bob, zipped(&textured("other", "ann/wall"), &[("wall.wal", "Bob's")]), &["used by lane"]);
        assert_says(mo.submit(&rival, &[("action", "publish")]), 409, &["choose which to keep"]);
        assert_says(mo.submit(&rival, &[("action", "reject"), ("reason", "Rename the folder")]), 200, &["Rejected"]);
        assert!(bob.get(&rival).contains("Rename the folder"));
    });
}

#[test]
fn an_upload_that_cannot_be_taken_says_why_and_leaves_no_file() {
    on_each_database(|world| {
        let (ann, bsp) = (Visit::registered(world, "Ann"), Course::lane().to_bsp());
        assert_says(upload(&Visit::new(world), "", "lane.bsp", b""), 403, &["log in"]);
        assert_says(upload(&ann, &"0".repeat(32), "lane.bsp", &bsp), 403, &["out of date"]);
        let refused: [(&str, &[u8], &str); 5] = [
            ("", b"", "choose a file"),
            ("lane.rar", b"Rar!", "is a RAR archive"),
            ("art.zip", &archive::zip(&[("textures/a/b.wal", "")]), "holds no map"),
            ("my lane.bsp", &bsp, "must be renamed"),
            ("lane.bsp", &bsp[..900], "lane.bsp is unreadable: cut short"),
        ];
        for (name, file, reason) in refused {
            assert_says(upload(&ann, &ann.proof(), name, file), 400, &[reason, "One ramp."]);
        }
        let folders = world.service.database().files().folder().read_dir().unwrap().flatten();
        assert_eq!(folders.flat_map(|folder| folder.path().read_dir().unwrap()).count(), 0);

        let (mut stream, mut answer) = (TcpStream::connect(world.service.address()).unwrap(), String::new());
        let head = format!("Host: times\r\nCookie: {}\r\nContent-Length: 200000000\r\nConnection: close", ann.cookie);
        write!(stream, "POST /upload HTTP/1.1\r\n{head}\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.contains("larger than 128 MiB"), "it is refused before a byte of it is sent: {answer}");
    });
}
