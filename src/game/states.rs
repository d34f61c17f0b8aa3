//! Each feature's own data, found by its type and reset when its scope ends.

use std::any::{Any, TypeId};
use std::cell::OnceCell;
use std::hash::{Hash, Hasher};

/// Far more types than the game has.
const CAPACITY: usize = 128;

/// Data that starts as its default, and returns to it whenever its scope ends.
pub trait State: Default + 'static {
    const SCOPE: Scope;
}

/// How long a [`State`] lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// On a player: until they spawn or change team. This is what keeps practice out of a ranked run.
    Attempt,
    /// Until the map changes.
    Map,
    /// Until the library is unloaded; on a player, until they leave.
    Forever,
}

/// One value of every [`State`] type.
pub struct States {
    /// Open addressing by type. A cell fills on first use, so reading needs no `&mut`.
    cells: Box<[OnceCell<Entry>; CAPACITY]>,
}

struct Entry {
    id: TypeId,
    value: Box<dyn Any>,
    scope: Scope,
    reset: fn(&mut dyn Any),
}

impl Default for States {
    fn default() -> Self {
        Self { cells: Box::new([const { OnceCell::new() }; CAPACITY]) }
    }
}

impl States {
    /// The value of a type.
    pub fn get<T: State>(&self) -> &T {
        let entry = self.cells[self.place_of::<T>()].get();
        entry.and_then(|entry| entry.value.downcast_ref()).expect("the place holds that type")
    }

    /// The value of a type, to change.
    pub fn get_mut<T: State>(&mut self) -> &mut T {
        let entry = self.cells[self.place_of::<T>()].get_mut();
        entry.and_then(|entry| entry.value.downcast_mut()).expect("the place holds that type")
    }

    /// Resets every value whose scope is `scope` or shorter.
    pub fn end(&mut self, scope: Scope) {
        for entry in self.cells.iter_mut().filter_map(OnceCell::get_mut).filter(|entry| entry.scope <= scope) {
            (entry.reset)(entry.value.as_mut());
        }
    }

    #[inline]
    fn place_of<T: State>(&self) -> usize {
        let mut home = Home(0);
        TypeId::of::<T>().hash(&mut home);
        let home = home.finish() as usize % CAPACITY;
        if self.cells[home].get().is_some_and(|entry| entry.id == TypeId::of::<T>()) {
            return home;
        }
        self.search_from::<T>(home)
    }

    #[inline(never)]
    fn search_from<T: State>(&self, home: usize) -> usize {
        let new = || Entry {
            id: TypeId::of::<T>(),
            value: Box::new(T::default()),
            scope: T::SCOPE,
            reset: |value| *value.downcast_mut::<T>().expect("the entry holds that type") = T::default(),
        };
        (home..home + CAPACITY)
            .map(|place| place % CAPACITY)
            .find(|&place| self.cells[place].get_or_init(new).id == TypeId::of::<T>())
            .expect("there are fewer state types than CAPACITY")
    }
}

/// A type's id is a hash already. Taken as it is, the compiler works the place out.
struct Home(u64);

impl Hasher for Home {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |sum, &byte| sum.wrapping_add(byte.into()));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Laps(u8);
    #[derive(Default)]
    struct Wins(u8);

    impl State for Laps {
        const SCOPE: Scope = Scope::Attempt;
    }
    impl State for Wins {
        const SCOPE: Scope = Scope::Map;
    }

    #[test]
    fn a_scope_ends_the_shorter_ones_too() {
        let mut states = States::default();
        for (ending, left) in [(Scope::Attempt, (0, 2)), (Scope::Map, (0, 0))] {
            (states.get_mut::<Laps>().0, states.get_mut::<Wins>().0) = (1, 2);
            states.end(ending);
            assert_eq!((states.get::<Laps>().0, states.get::<Wins>().0), left);
        }
    }
}
