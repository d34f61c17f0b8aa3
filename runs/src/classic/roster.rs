//! Between the classic mod's numbered users and our players, who have only names.

use std::collections::{BTreeMap, HashSet};

use super::words::is_space;
use super::{Uid, User};
use crate::PlayerName;

/// Gives each uid a name of its own, so that users whom the classic mod kept apart stay apart.
#[derive(Debug, Clone, Default)]
pub struct Roster {
    names: BTreeMap<Uid, PlayerName>,
    taken: HashSet<PlayerName>,
}

impl Roster {
    /// Of names that differ only in case, the lowest uid keeps its own. The others end in `~` and their uid.
    pub fn new(users: &[User]) -> Self {
        let wanted: BTreeMap<_, _> = users.iter().map(|user| (user.uid, user.name)).collect();
        let mut taken = HashSet::new();
        let (mut names, later): (BTreeMap<_, _>, BTreeMap<_, _>) =
            wanted.into_iter().partition(|(_, name)| taken.insert(name.folded()));
        for (uid, name) in later {
            let name = numbered(name.as_bytes(), uid, &taken);
            taken.insert(name.folded());
            names.insert(uid, name);
        }
        Self { names, taken }
    }

    /// The user's name, or `user~<uid>` for one that `users.t` lacks: their times hold places all the same.
    pub fn name(&self, uid: Uid) -> PlayerName {
        self.names.get(&uid).copied().unwrap_or_else(|| numbered(b"user", uid, &self.taken))
    }

    /// Whether `users.t` has the uid.
    pub fn knows(&self, uid: Uid) -> bool {
        self.names.contains_key(&uid)
    }
}

/// Players' names as `users.t` can hold them, in the same order: `_` for white space, and still all different.
pub fn storable_names(names: &[PlayerName]) -> Vec<PlayerName> {
    let is_storable = |name: &PlayerName| !name.as_bytes().iter().copied().any(is_space);
    let mut taken: HashSet<_> = names.iter().filter(|name| is_storable(name)).map(|name| name.folded()).collect();
    let storable = |(index, name): (Uid, &PlayerName)| {
        if is_storable(name) {
            return *name;
        }
        let bytes: Vec<u8> = name.as_bytes().iter().map(|&byte| if is_space(byte) { b'_' } else { byte }).collect();
        let plain = PlayerName::truncated(&bytes);
        let name = if taken.contains(&plain.folded()) { numbered(&bytes, index, &taken) } else { plain };
        taken.insert(name.folded());
        name
    };
    (0..).zip(names).map(storable).collect()
}

fn numbered(name: &[u8], uid: Uid, taken: &HashSet<PlayerName>) -> PlayerName {
    let candidate = |attempt: u32| {
        let suffix = if attempt == 0 { format!("~{uid}") } else { format!("~{attempt}~{uid}") };
        let kept = name.len().min(PlayerName::MAX_LEN.saturating_sub(suffix.len()));
        PlayerName::truncated(&[&name[..kept], suffix.as_bytes()].concat())
    };
    (0..).map(candidate).find(|name| !taken.contains(&name.folded())).expect("only so many names are taken")
}
