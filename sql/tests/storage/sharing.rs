//! Admins and bans among the ports of one jump folder.

use std::fs;
use std::path::Path;

use jump_sql::admins::{AddAdmin, Admin, ChangeAdmin, ListAdmins, LogIn, Password, RemoveAdmin};
use jump_sql::bans::{AddBan, Ban, BanFlags, ListBans, RemoveBan, Target};
use jump_sql::{Database, SHARED_FILE_NAME, maintenance};
use tempfile::TempDir;

use crate::port::{Port, name};

fn join(port: &mut Port, jump: &Path) {
    port.settings.shared_file = Some(jump.join(SHARED_FILE_NAME));
    port.restart();
}

/// A port compares as it stops and as it starts, which spares the test the wait.
fn exchange(ports: &mut [Port]) -> Vec<String> {
    (0..2).for_each(|_| ports.iter_mut().for_each(Port::restart));
    let access = |port: &Port| {
        let admins = port.ask(ListAdmins).into_iter().map(|admin| format!("{}:{}", admin.name, admin.level));
        admins
            .chain(port.ask(ListBans).into_iter().map(|(_, ban)| ban.target.to_string()))
            .collect::<Vec<_>>()
            .join(" ")
    };
    ports.iter().map(access).collect()
}

fn admin(name: &str, password: &str, level: u8) -> AddAdmin {
    AddAdmin { admin: Admin { name: name.into(), level }, password: Password(password.into()) }
}

fn ban(target: Target) -> AddBan {
    AddBan(Ban { target, flags: BanFlags::CONNECT, expires: None, reason: "rude".into(), by: "boss".into() })
}

#[test]
fn changes_reach_every_port_and_outlast_a_restore_and_the_loss_of_the_file() {
    let (jump, mut ports) = (TempDir::new().unwrap(), [Port::new(), Port::new()]);
    ports.iter_mut().for_each(|port| join(port, jump.path()));
    assert_eq!(fs::read_dir(jump.path()).unwrap().count(), 0);
    ports[0].ask(admin("boss", "hunter2", 5));
    ports[0].ask(ban(Target::Network("10.1.0.0/16".parse().unwrap())));
    ports[1].ask(ban(Target::Name(name("P\u{e5}st"))));
    let shared = exchange(&mut ports);
    assert_eq!(shared, ["boss:5 10.1.0.0/16 Pest", "boss:5 Pest 10.1.0.0/16"]);
    assert!(ports[1].ask(LogIn { name: "boss".into(), password: Password("hunter2".into()) }).is_some());

    let backup = jump.path().join("backup");
    Database::open(&ports[0].dir()).unwrap().backup(&backup).unwrap();
    ports[1].ask(RemoveAdmin("BOSS".into()));
    ports[1].ask(RemoveBan { id: 2, by: "boss".into() });
    assert_eq!(exchange(&mut ports), ["Pest"; 2]);
    ports[0].storage.shutdown();
    maintenance::restore(&backup, &ports[0].dir()).unwrap();
    assert_eq!(exchange(&mut ports), ["Pest"; 2]);

    fs::write(jump.path().join(SHARED_FILE_NAME), "not a database, though long enough to be taken for one").unwrap();
    ports[0].ask(admin("new", "hunter3", 1));
    assert_eq!(exchange(&mut ports), ["new:1 Pest", "Pest"]);
    assert!(ports[0].storage.status().to_string().contains("cannot be shared"));
    fs::remove_file(jump.path().join(SHARED_FILE_NAME)).unwrap();
    assert_eq!(exchange(&mut ports), ["new:1 Pest"; 2]);
}

#[test]
fn accounts_of_one_name_from_before_stay_apart_until_one_changes() {
    let (jump, mut ports) = (TempDir::new().unwrap(), [Port::new(), Port::new()]);
    ports[0].ask(admin("boss", "one", 5));
    ports[1].ask(admin("boss", "other", 2));
    ports.iter_mut().for_each(|port| join(port, jump.path()));
    assert_eq!(exchange(&mut ports), ["boss:5", "boss:2"]);
    ports[1].ask(ChangeAdmin { name: "boss".into(), level: Some(3), password: None, old_password: None });
    assert_eq!(exchange(&mut ports), ["boss:3"; 2]);
}
