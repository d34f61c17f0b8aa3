//! What the game asks of a real client's console, and what that console keeps for itself.

use jump_testbed::client::{ClientSetup, RealClient};
use jump_testbed::{Course, LiveServer};
use q2jump::command::is_kept;

/// Clients list these among their commands only to complete them, and pass them on.
const PASSED_ON: &str = "cycleweap drop give god invdrop inven invnext invprev invuse kill listentities noclip \
    notarget prog say say_team spawnentity spawnonstart teleport use wave weapnext weapprev";

/// Types a command until the server's answer has a line with these words.
fn ask_until(client: &mut RealClient, command: &str, words: &[&str]) {
    for _ in 0..100 {
        client.run(command).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300));
        if client.console().iter().any(|line| words.iter().all(|word| line.split(' ').any(|found| found == *word))) {
            return;
        }
    }
    panic!("{command} never gave {words:?}: {:#?}", client.console());
}

#[test]
fn the_game_learns_the_clients_settings_without_unsaving_them_and_knows_its_names() {
    let Some(setup) = ClientSetup::find_or_skip() else { return };
    let server = LiveServer::on(Course::lane());
    let mut client =
        setup.size(320, 240).cvar("name", "Ann").cvar("cl_maxfps", "29").connect(server.sandbox()).unwrap();
    ask_until(&mut client, "netstatus", &["29", "declared"]);
    client.run("cl_maxfps 11").unwrap();
    ask_until(&mut client, "netstatus", &["11", "declared"]);

    // Yamagi marks a cvar that it saves with a star. Q2PRO saves neither of these.
    let cvars = client.run("cvarlist").unwrap();
    for line in cvars.iter().filter(|line| line.contains(" cl_maxfps ") || line.contains(" cl_async ")) {
        assert!(line.starts_with('*'), "{line}");
    }

    let commands = client.run("cmdlist").unwrap();
    let cvar_names = cvars.iter().filter_map(|line| line.split_once(" \"")?.0.split(' ').next_back());
    let command_names = commands.iter().map(|line| line.trim()).filter(|line| !line.contains(' '));
    let names: Vec<String> = cvar_names.chain(command_names).map(str::to_lowercase).collect();
    assert!(["reset", "cl_maxfps"].iter().all(|name| names.iter().any(|found| found == name)), "{names:?}");
    let is_plain = |name: &str| name.starts_with(char::is_alphabetic) && !PASSED_ON.split(' ').any(|word| word == name);
    let unknown: Vec<_> = names.iter().filter(|name| is_plain(name) && !is_kept(name)).collect();
    assert!(unknown.is_empty(), "src/command/kept_names.txt lacks {unknown:?}");
}
