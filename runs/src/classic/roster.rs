//! Between the classic mod's numbered users and our players, who have only names.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::words::is_space;
use super::{Time, Uid, User};
use crate::PlayerName;

/// Whose times a uid's are.
#[derive(Debug, Clone, Default)]
pub struct Roster {
    users: BTreeMap<Uid, PlayerName>,
    /// The spelling of each player's lowest uid, by folded name.
    spellings: HashMap<PlayerName, PlayerName>,
}

impl Roster {
    /// Users whose names differ only in case are one player: the classic mod gives all their points to the lowest uid.
    pub fn new(users: &[User]) -> Self {
        let users: BTreeMap<_, _> = users.iter().map(|user| (user.uid, user.name)).collect();
        Self { spellings: users.values().rev().map(|&name| (name.folded(), name)).collect(), users }
    }

    /// The player's name, or `user~<uid>` for one that `users.t` lacks: their times hold places all the same.
    pub fn name(&self, uid: Uid) -> PlayerName {
        match self.users.get(&uid) {
            Some(name) => self.spellings[&name.folded()],
            None => self.numbered(b"user", uid),
        }
    }

    /// Whether `users.t` has the uid.
    pub fn knows(&self, uid: Uid) -> bool {
        self.users.contains_key(&uid)
    }

    /// The name for each uid on one board.
    ///
    /// A player with two uids can hold two places there. The slower goes to `<name>~<uid>`, since dropping it would
    /// change the points of everyone behind.
    pub fn names_on(&self, board: &[Time]) -> HashMap<Uid, PlayerName> {
        let mut ranked: Vec<_> = board.iter().collect();
        ranked.sort_by_key(|row| crate::rank::key(row.time, row.date));
        let (mut names, mut placed) = (HashMap::new(), HashSet::new());
        for &Time { uid, .. } in ranked {
            let name = self.name(uid);
            names
                .entry(uid)
                .or_insert_with(|| if placed.insert(name) { name } else { self.numbered(name.as_bytes(), uid) });
        }
        names
    }

    fn numbered(&self, name: &[u8], uid: Uid) -> PlayerName {
        numbered(name, uid, |folded| self.spellings.contains_key(folded))
    }
}

/// Players' names as the classic mod can take them, in the same order and still all different.
///
/// `_` stands for white space, which would split a name; for `%`, since the mod uses names as `printf` formats and
/// crashes on them; and for `"`, which would end a string in its scoreboards.
pub fn storable_names(names: &[PlayerName]) -> Vec<PlayerName> {
    let is_unsafe = |byte: u8| is_space(byte) || matches!(byte, b'%' | b'"');
    let is_storable = |name: &PlayerName| !name.as_bytes().iter().copied().any(is_unsafe);
    let mut taken: HashSet<_> = names.iter().filter(|name| is_storable(name)).map(|name| name.folded()).collect();
    let storable = |(index, name): (Uid, &PlayerName)| {
        if is_storable(name) {
            return *name;
        }
        let bytes: Vec<u8> = name.as_bytes().iter().map(|&byte| if is_unsafe(byte) { b'_' } else { byte }).collect();
        let plain = PlayerName::truncated(&bytes);
        let name = if taken.contains(&plain.folded()) {
            numbered(&bytes, index, |folded| taken.contains(folded))
        } else {
            plain
        };
        taken.insert(name.folded());
        name
    };
    (0..).zip(names).map(storable).collect()
}

fn numbered(name: &[u8], uid: Uid, is_taken: impl Fn(&PlayerName) -> bool) -> PlayerName {
    let candidate = |attempt: u32| {
        let suffix = if attempt == 0 { format!("~{uid}") } else { format!("~{attempt}~{uid}") };
        let kept = name.len().min(PlayerName::MAX_LEN.saturating_sub(suffix.len()));
        PlayerName::truncated(&[&name[..kept], suffix.as_bytes()].concat())
    };
    (0..).map(candidate).find(|name| !is_taken(&name.folded())).expect("only so many names are taken")
}
