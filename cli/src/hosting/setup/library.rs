//! Giving a new service the host's maps.
//!
//! Linked ports send their players to the service for downloads, and Q2PRO's client asks nobody else for a texture.

use anyhow::Context;

use super::Args;
use super::questions::Questions;
use crate::hosting::port::Port;
use crate::hosting::settings::PortSettings;
use crate::hosting::{Host, say};

pub fn offer(args: &Args, host: &Host, questions: &Questions) -> anyhow::Result<()> {
    let later = format!("\"jumpctl global maps add {}\"", host.jump.display());
    let question = "Copy the maps, textures and sounds into the service's library, from which players download?";
    if args.no_library || !questions.yes_or_no(question, true)? {
        say(format!("The library stays empty. {later} fills it."));
    } else if args.dry_run {
        say("It would copy the maps, textures and sounds into the service's library.");
    } else {
        say("\nCopying the maps, textures and sounds into the service's library.");
        let mut command = host.service_command()?;
        command.args(["maps", "add"]).arg(&host.jump);
        for port in host.settings.ports.keys() {
            let (folder, file) = Port::new(host, port.0, &PortSettings::default()).map_list_location();
            let list = Some(jump_mapfile::find_ignoring_case(&folder, &file)).filter(|list| list.is_file());
            command.args(list.iter().flat_map(|list| ["--list".as_ref(), list.as_os_str()]));
        }
        if !command.status().context("cannot run jump-global")?.success() {
            say(format!("The library lacks what is named above. Once that is mended, {later} adds it."));
        }
        say("Each port plays the library's listed maps beside its own, unless q2jump.toml says follow_maps = false.");
    }
    Ok(())
}
