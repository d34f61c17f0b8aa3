//! Each feature's own data, found by its type and reset when its scope ends.

/// How long a state lasts before it returns to its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// On a player: until they spawn or change team. This is what keeps practice out of a ranked run.
    Attempt,
    /// Until the map changes.
    Map,
    /// Until the library is unloaded; on a player, until they leave.
    Forever,
}

/// Has one value of type `T`.
pub trait Holds<T> {
    fn held(&self) -> &T;
    fn held_mut(&mut self) -> &mut T;
}

/// Declares a module's part of [`GameStates`] or [`PlayerStates`]: the types of its data, each with its [`Scope`].
macro_rules! states {
    ($part:ident is $owner:ident.$module:ident {
        $($(#[$condition:meta])* $field:ident: $type:ty => $scope:ident,)*
    }) => {
        #[derive(Default)]
        pub struct $part {
            $($(#[$condition])* $field: $type,)*
        }

        impl $part {
            #[allow(unused_variables, reason = "a build may leave every field out")]
            pub(crate) fn end(&mut self, scope: $crate::game::Scope) {
                $($(#[$condition])* if $crate::game::Scope::$scope <= scope {
                    self.$field = Default::default();
                })*
            }
        }

        $($(#[$condition])* impl $crate::game::Holds<$type> for $crate::game::$owner {
            fn held(&self) -> &$type {
                &self.$module.$field
            }

            fn held_mut(&mut self) -> &mut $type {
                &mut self.$module.$field
            }
        })*
    };
}
pub(crate) use states;

macro_rules! owner {
    ($(#[$doc:meta])* $owner:ident of $part:ident: $($module:ident)*) => {
        $(#[$doc])*
        #[derive(Default)]
        pub struct $owner {
            $(pub(crate) $module: crate::$module::$part,)*
        }

        impl $owner {
            /// The value of a type.
            pub fn get<T>(&self) -> &T
            where
                Self: Holds<T>,
            {
                self.held()
            }

            /// The value of a type, to change.
            pub fn get_mut<T>(&mut self) -> &mut T
            where
                Self: Holds<T>,
            {
                self.held_mut()
            }

            /// Resets every value whose scope is `scope` or shorter.
            pub fn end(&mut self, scope: Scope) {
                $(self.$module.end(scope);)*
            }
        }
    };
}

owner! {
    /// What the features keep for the whole server.
    GameStates of OnGame:
    admin chat command display editor heat info maps race replay run server settings sounds uplink verify vote
    weapon world
    cup daily league medals options tutorial welcome
}

owner! {
    /// What they keep for each player.
    PlayerStates of OnPlayer:
    admin chat command display editor heat info learn maps options player practice race replay run server spectate
    stats uplink verify weapon world
    daily medals rivalry tutorial welcome
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::Hidden;

    #[test]
    fn a_state_lasts_until_its_own_scope_or_a_longer_one_ends() {
        for (ending, is_kept) in [(Scope::Attempt, true), (Scope::Map, false), (Scope::Forever, false)] {
            let mut states = PlayerStates::default();
            states.get_mut::<Hidden>().others = true;
            states.end(ending);
            assert_eq!(states.get::<Hidden>().others, is_kept, "{ending:?}");
        }
    }
}
