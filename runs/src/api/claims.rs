//! What a game server needs to tell a name's owner from a guest.

use serde::{Deserialize, Serialize};

use crate::{Digest, PlayerName, RunId};

/// The most runs in one [`OwnRuns`].
pub const MAX_OWN_RUNS: usize = 500;

/// `POST /claims`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct KnownClaims {
    /// The `revision` of the list that the caller has.
    pub revision: Option<Digest>,
}

/// The answer to [`KnownClaims`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ClaimList {
    /// Tells this service from any other, at whatever address it is reached.
    pub service: Digest,
    pub revision: Digest,
    /// Left out if the caller has this revision. A name that is not here belongs to the owner of the first one that
    /// looks like it and has an owner.
    pub names: Option<Vec<ClaimedName>>,
}

/// A known name that is claimed, or that looks like one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ClaimedName {
    pub name: PlayerName,
    /// The account's name. None for a player who was there before the claim.
    pub owner: Option<PlayerName>,
}

/// `POST /logins/{id}/runs`: what was run under the account's name on the connection that has now logged in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OwnRuns {
    /// They need not have been delivered yet.
    pub runs: Vec<RunId>,
}

/// The answer to [`OwnRuns`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Credit {
    /// Those of the runs that are the owner's now and were not before.
    pub credited: Vec<RunId>,
    /// How many others wait for the owner's word.
    pub held: u32,
}

/// `POST /logins/{id}/share` and `POST /logins/{id}/join`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LoginPlace {
    /// A hash of the login's token and the player's network. It tells nothing to whoever lacks the token.
    pub network: Digest,
}
