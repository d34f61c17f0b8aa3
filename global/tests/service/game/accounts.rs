use jump_testbed::Team;

use super::*;

const PASSWORD: &str = "hunter2hunter2";

/// The variable that the server had the client set, and its value.
pub fn remembered(server: &Server, player: PlayerId) -> (String, String) {
    let set =
        server.inbox(player).stufftexts.iter().rev().find_map(|line| line.strip_prefix("set jump_login_")).unwrap();
    let [variable, token] = set.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{set} has flags") };
    (format!("jump_login_{variable}"), token.to_owned())
}

/// Connects a client that holds the variable, and does as the server's stuffed command says.
pub fn reconnect(server: &mut Server, name: &str, (variable, token): &(String, String)) -> PlayerId {
    let player = server.join(name, Team::Hard);
    let question =
        server.inbox(player).stufftexts.iter().find_map(|line| line.strip_prefix("cmd jump_resume")).unwrap();
    let answer = format!("jump_resume{}", question.trim_end().replace(&format!("${variable}"), token));
    server.command(player, &answer);
    player
}

#[test]
fn a_claimed_name_counts_after_login_and_brings_its_settings_and_bests() {
    let network = Network::start();
    let (mut east, mut west) = (network.server("east"), network.server("west"));
    let ann = east.connect("Ann");
    east.command(ann, "gchat off");
    for name in ["Bob", "Cyril"] {
        east.connect(name);
        east.command(ann, &format!("ignore {name}"));
    }
    assert_has(ask(&mut east, ann, "register short"), "a password has 8 to 128 characters");
    assert_has(ask(&mut east, ann, &format!("register {PASSWORD}")), "Logged in as Ann.");
    eventually(&mut east, "settings", |_| {
        network.proxy.requests().iter().any(|request| request.head[0].contains("/account "))
    });

    let ann = west.join("Ann", Team::Hard);
    await_line(&mut west, ann, "This name is registered");
    west.run_to_finish(ann);
    await_line(&mut west, ann, "Global: 2.984 is held");
    assert_has(ask(&mut west, ann, "login wrong one"), "wrong password");
    assert_has(ask(&mut west, ann, &format!("login {PASSWORD}")), "Held runs that now count: 1.");
    await_line(&mut west, ann, "Your global best on lane is 2.984, rank 1 of 1, set on west.");
    assert_has(ask(&mut west, ann, "race g self"), "Ann, 2.984 seconds");
    assert_has(ask(&mut west, ann, "gchat"), "is shown");
    for name in ["Cyril", "Dee"] {
        let speaker = west.connect(name);
        west.command(speaker, "say good luck");
    }
    assert_eq!((count_lines(&west, ann, "Cyril: good"), count_lines(&west, ann, "Dee: good")), (0, 1));
    assert_has(ask(&mut west, ann, "presence off"), "leave you out");

    assert_has(ask(&mut west, ann, &format!("deleteaccount {PASSWORD}")), "Your account is deleted");
    let ann = east.players()[0];
    await_line(&mut east, ann, "Your login has ended");
}

#[test]
fn a_login_is_remembered_through_a_restart_and_an_outage() {
    let network = Network::start();
    let mut east = network.server("east");
    let ann = east.connect("Ann");
    east.command(ann, &format!("register {PASSWORD}"));
    let memory = remembered(&east, ann);

    network.proxy.hang_up();
    east.kill_and_restart();
    let ann = reconnect(&mut east, "Ann", &memory);
    await_line(&mut east, ann, "Logged in as Ann.");
    east.run_to_finish(ann);
    east.disconnect(ann);
    network.mend();
    await_status(&mut east, "outbox: 0 waiting");
    assert_eq!(network.world.times("lane"), "Ann 2.984");

    await_status(&mut east, "connected as");
    let ann = reconnect(&mut east, "Ann", &memory);
    assert_has(ask(&mut east, ann, &format!("changepassword {PASSWORD} battery-staple")), "Your password is changed");
    assert_has(ask(&mut east, ann, "logout"), "You are logged out.");
    east.disconnect(ann);
    let ann = reconnect(&mut east, "Ann", &memory);
    assert_eq!(count_lines(&east, ann, "Logged in"), 0);
}

#[test]
fn a_real_client_stays_logged_in_across_a_reconnect() {
    let Some(client) = jump_testbed::client::ClientSetup::find_or_skip() else { return };
    let network = Network::start();
    let mut server = network.setup("east").cvar("zombietime", 0).start_live();
    let mut client = client.size(320, 240).cvar("name", "Ann").connect(server.sandbox()).unwrap();
    client.run(&format!("register {PASSWORD}")).unwrap();
    client.wait_for("Logged in as Ann").unwrap();
    assert!(!client.run("userinfo").unwrap().concat().contains("jump_login"));

    client.run("disconnect").unwrap();
    // While the engine still lists the old connection, it would take the new one's packets for that one's.
    let deadline = Instant::now() + PATIENCE;
    while server.console("status").iter().any(|line| line.contains("127.0.0.1")) {
        assert!(Instant::now() < deadline, "{:#?}", server.console("status"));
    }
    client.run(&format!("connect {}", server.sandbox().address())).unwrap();
    while client.console().iter().filter(|line| line.contains("Logged in as Ann")).count() < 2 {
        assert!(Instant::now() < deadline, "{:#?}", client.console());
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn a_password_reaches_no_log_and_no_chat_however_it_is_mistyped() {
    let network = Network::start();
    let mut server = network.server("east");
    let (ann, bob) = (server.connect("Ann"), server.connect("Bob"));
    let typed = [
        "register ",
        "login ",
        "logn ",
        "loign ",
        "login",
        "/login ",
        "say login ",
        "say /register ",
        "gsay login ",
        "regster ",
        "changepasword old ",
        "changepassword ",
        "deleteacount ",
    ];
    for start in typed {
        server.command(ann, &format!("{start}{PASSWORD}"));
        server.skip(3);
    }
    (0..7).for_each(|_| server.send(ann, &format!("login {PASSWORD}")));
    server.settle();
    await_line(&mut server, ann, "Too many attempts");
    let token = remembered(&server, ann).1;
    server.command(ann, &format!("jump_resume {token}"));
    server.quit();

    let logs = server.sandbox().port_dir().join("logs").read_dir().unwrap();
    let mut seen: Vec<String> = logs.map(|log| std::fs::read_to_string(log.unwrap().path()).unwrap()).collect();
    seen.extend([server.console_lines(), server.inbox(bob).lines()].concat());
    seen.retain(|text| text.contains(PASSWORD) || text.contains(&token));
    assert_eq!(seen, [""; 0]);
}

#[test]
fn registering_is_hinted_at_after_three_bests() {
    let network = Network::start();
    let mut east = network.setup("east").cvar("jump_messages", 1).start();
    await_status(&mut east, "connected as");
    let ann = east.join("Ann", Team::Hard);
    for pause_ms in [900, 600, 300] {
        assert_eq!(count_lines(&east, ann, "Hint:"), 0);
        dawdle(&mut east, ann, pause_ms);
        east.command(ann, "team hard");
    }
    await_line(&mut east, ann, "Hint: \"register\"");
}
