//! Each feature's own data, found by its type and reset when its scope ends.

use std::any::{Any, TypeId};
use std::cell::OnceCell;

/// Far more types than the game has.
const CAPACITY: usize = 96;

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
    cells: Box<[OnceCell<Entry>]>,
}

struct Entry {
    id: TypeId,
    value: Box<dyn Any>,
    scope: Scope,
    reset: fn(&mut dyn Any),
}

impl Default for States {
    fn default() -> Self {
        Self { cells: (0..CAPACITY).map(|_| OnceCell::new()).collect() }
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

    fn place_of<T: State>(&self) -> usize {
        let new = || Entry {
            id: TypeId::of::<T>(),
            value: Box::new(T::default()),
            scope: T::SCOPE,
            reset: |value| *value.downcast_mut::<T>().expect("the entry holds that type") = T::default(),
        };
        let home = const { size_of::<T>() + 7 * align_of::<T>() } + std::any::type_name::<T>().len() * 13;
        (home..home + CAPACITY)
            .map(|place| place % CAPACITY)
            .find(|&place| self.cells[place].get_or_init(new).id == TypeId::of::<T>())
            .expect("there are fewer state types than CAPACITY")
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
