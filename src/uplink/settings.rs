//! Where the service is, and this server's token.

use std::io::ErrorKind;
use std::path::Path;

use jump_runs::api::Secret;

use crate::game::Game;
use crate::server::CvarDeclaration;

pub(super) const URL: CvarDeclaration = CvarDeclaration::new(
    "jump_global_url",
    "",
    "The global service, in quotes, read at each map load. Its token is in `JUMP_GLOBAL_TOKEN` or `<port>/global_token`",
);
pub(super) const WEBSITE: CvarDeclaration = CvarDeclaration::new(
    "jump_global_website",
    "",
    "The service's address as players are told it, in quotes. Empty: `jump_global_url`",
);
pub(super) const FOLLOW: CvarDeclaration = CvarDeclaration::new(
    "jump_global_follow",
    "1",
    "Follow the global moderators' decisions, and put this server's to them; read at each map load",
);
const TOKEN_VARIABLE: &str = "JUMP_GLOBAL_TOKEN";
const TOKEN_FILE: &str = "global_token";
const AUTHORITY_FILE: &str = "global_ca.pem";

/// All that it takes to reach the service.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Settings {
    pub url: String,
    pub website: String,
    pub token: Secret,
    /// The certificates to trust in place of the public ones.
    pub authority: Option<Vec<u8>>,
    pub opted_out: bool,
}

/// Reads the cvar and the files. `None` if no service is named; an error says what is missing.
pub(super) fn read(game: &Game) -> Result<Option<Settings>, String> {
    let url = URL.text(&game.engine).trim().to_owned();
    if url.is_empty() {
        return Ok(None);
    }
    if url.ends_with(':') {
        return Err(format!("{} is \"{url}\": put the URL in quotes, since // starts a comment", URL.name));
    }
    let file = game.place.port_dir.join(TOKEN_FILE);
    let token = match std::env::var(TOKEN_VARIABLE).ok().and_then(|text| Secret::token_in(text.as_bytes())) {
        Some(token) => token,
        None => read_if_there(&file)?.and_then(|bytes| Secret::token_in(&bytes)).ok_or_else(|| {
            format!("there is no token: put it in {} or in the variable {TOKEN_VARIABLE}", file.display())
        })?,
    };
    let website = WEBSITE.text(&game.engine).trim().trim_end_matches('/').to_owned();
    let opted_out = FOLLOW.number(&game.engine) == 0.0;
    Ok(Some(Settings {
        url,
        website,
        token,
        opted_out,
        authority: read_if_there(&game.place.port_dir.join(AUTHORITY_FILE))?,
    }))
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, String> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("cannot read {}: {error}", path.display())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_reads_the_same_however_it_was_saved() {
        let saved: [&[u8]; 4] =
            [b"ab12", b"\xef\xbb\xbf ab12\r\n\r\n", b"\xff\xfea\0b\x001\x002\0\r\0\n\0", b"\"ab12\"\n"];
        assert!(saved.iter().all(|bytes| Secret::token_in(bytes) == Some(Secret("ab12".into()))));
        assert_eq!(Secret::token_in(b" \n"), None);
    }
}
