//! Who runs the servers. The engines refuse root, so under root it is the jump folder's owner, or else `nobody`.

#[cfg_attr(not(target_os = "linux"), path = "none.rs")]
mod root;

use std::path::PathBuf;

pub use root::{create_for, hand_over, keep_within_reach, name, step_down};

use super::{Host, Program, install, say};

/// Gets a host ready to run these programs, and makes this process the server's user.
pub fn prepare(host: &Host, programs: &[Program]) -> anyhow::Result<()> {
    // Root's programs stay root's, and a user's folder gets no file of root's.
    let installs_first = root::owns(&host.jump);
    if installs_first {
        install::for_launcher(host)?;
    }
    hand_over(host, programs)?;
    step_down(host)?;
    if !installs_first {
        install::for_launcher(host)?;
    }
    programs.iter().try_for_each(|program| host.post(*program).create_folders())?;
    close_secrets(host);
    Ok(())
}

pub fn close_secrets(host: &Host) {
    let open: Vec<PathBuf> = jump_mapfile::secrets::close_all(&host.jump, &host.port_dirs());
    for path in open {
        say(format!("Other users can read {}, and so can a web server: make it the server's user's.", path.display()));
    }
}
