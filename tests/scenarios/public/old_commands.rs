//! Every command name of the two earlier mods, and the manual's tables of them.

use jump_testbed::{Course, Server};

const CLASSIC: &str = "team observer inven store recall kill reset velstore hook unhook noclip goto replay rstop \
    rep_repeat repstats race chasemode chaseme score help maptimes maptimeswp playertimes playerscores playermaps \
    mapsdone mapsleft maplist votelist lastmaps !stats 1st compare !seen !fps playerlist players time uptime coord \
    !help !commands commands mapvote votemap votetime timevote nominate rand boot silence yes no say say_team steam \
    say_person p_say !w jumpers cmsg showtimes mute_cprep ezmsg cleanhud id flashlight idle showjumps debug \
    autorecord use wave putaway invnext invprev invuse weapnext weapprev weaplast admin stats !login !logout \
    !version unadmin changepass unsilence bring give dummyvote mvote pvote cvote dvotes addtime nextmaps addent \
    addbox movebox skinbox alignent shiftent moveent skinent rement listents entlist addclip remallents lock mset \
    ghost remtime remalltimes gset aset addmap remmap sortmaps ratereset updatescores changename addadmin remadmin \
    changeadmin listadmin addban remban listbans banflags whois togglehud skinlist syncglobaldata";
const REFRESH: &str = "score2 help2 maptimesglobal playertimesglobal playerscoresglobal playermapsglobal maplistnew \
    msetlist votekick test globaltimes globalmaps globalscores raceglobal invnextw invprevw invnextp invprevp god";
const CONSOLE: &str = "addmaps addsinglemap say changepass addip removeip listip writeip test";
/// They answer with a refusal, or are sent by clients and answered with silence.
const WITHOUT_EFFECT: &str = "poppins playtag slap throwup addball stuff notarget cpsound drop invdrop autoadmin \
    !!silentversionstuff";

fn find(name: &str) -> &'static q2jump::command::Command {
    q2jump::command::all().find(|command| command.names.contains(&name)).unwrap_or_else(|| panic!("no {name}"))
}

#[test]
fn every_old_name_is_a_command_and_is_in_the_manual() {
    let manual = include_str!("../../../docs/old-commands.md");
    for name in [CLASSIC, REFRESH, CONSOLE, WITHOUT_EFFECT].join(" ").split(' ') {
        assert_eq!(find(name).help.is_empty(), WITHOUT_EFFECT.split(' ').any(|dead| dead == name), "{name}");
        assert!(manual.contains(&format!("`{name}`")), "{name} is not in old-commands.md");
    }
}

#[test]
fn every_setting_is_in_the_manual() {
    let manual = include_str!("../../../docs/admin.md");
    let defaults = jump_mapfile::Settings::default();
    let rows = jump_mapfile::Gset::ALL.iter().map(|gset| {
        let default = defaults.value(&jump_mapfile::Setting::Gset(gset));
        format!("| `{}` | {default} | {} | {} |\n", gset.name, gset.kind, gset.help)
    });
    let table: String = rows.collect();
    assert!(manual.contains(&table), "docs/admin.md needs this table:\n{table}");
}

#[test]
fn every_admin_command_works_from_the_console() {
    let for_players_only = q2jump::command::all()
        .filter(|command| command.level > 0 && !command.is_for(q2jump::command::Caller::Console))
        .map(|command| command.name());
    assert_eq!(for_players_only.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn no_old_name_turns_into_chat_or_fails_on_odd_arguments() {
    let mut server = Server::on(Course::lane());
    let [ann] = super::crowd(&mut server, ["Ann"]);
    super::promote(&mut server, ann, 20);
    server.set_cvar("flood_msgs", 0);
    let names = [CLASSIC, REFRESH, WITHOUT_EFFECT].join(" ");
    for name in names.split(' ').filter(|name| !["say", "unadmin"].contains(name)) {
        for arguments in ["", "0", "-2147483648 4294967295", "\u{e9}\u{e9} \"\" nan"] {
            server.send(ann, &format!("{name} {arguments}"));
        }
        server.frame();
    }
    let logs = super::all_logs(&mut server);
    assert!(!logs.contains("Ann: ") && !logs.contains("internal error") && !logs.contains("panic"), "{logs}");
}
