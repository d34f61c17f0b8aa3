use jump_testbed::Team;

use super::*;

const PASSWORD: &str = "hunter2hunter2";

/// The variable that the server had the client set, and its value.
fn remembered(server: &Server, player: PlayerId) -> (String, String) {
    let set =
        server.inbox(player).stufftexts.iter().rev().find_map(|line| line.strip_prefix("set jump_login_")).unwrap();
    let [variable, token] = set.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{set} has flags") };
    (format!("jump_login_{variable}"), token.to_owned())
}

/// Connects a client that holds the variable, and does as the server's stuffed command says.
fn reconnect(server: &mut Server, name: &str, (variable, token): &(String, String)) -> PlayerId {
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
    assert_has(ask(&mut west, ann, "gchat"), "is shown");
    assert_has(ask(&mut west, ann, "presence off"), "leave you out");

    assert_has(ask(&mut west, ann, &format!("deleteaccount {PASSWORD}")), "Your account is deleted");
    let ann = east.players()[0];
    await_line(&mut east, ann, "Your login has ended");
}

#[test]
fn a_login_is_remembered_through_a_restart_and_an_outage_by_its_own_server_alone() {
    let network = Network::start();
    let (mut east, mut west) = (network.server("east"), network.server("west"));
    let ann = east.connect("Ann");
    east.command(ann, &format!("register {PASSWORD}"));
    let memory = remembered(&east, ann);

    let elsewhere = west.connect("Ann");
    assert_eq!(ask(&mut west, elsewhere, &format!("jump_resume {}", memory.1)).matches("Logged in").count(), 0);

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
