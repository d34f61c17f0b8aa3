//! Declares a stored type together with its conversions from and to the type that the game works with.

use arrayvec::ArrayVec;

/// The stored form of a `Live` value.
pub trait Frozen {
    type Live;

    fn freeze(live: &Self::Live) -> Self;
    fn thaw(&self) -> Self::Live;
}

/// Declares structs and enums that mirror live ones, and implements [`Frozen`] for them.
///
/// Fields and variants are matched by name, so the two orders need not agree, and one that is missing on either side
/// does not compile. Live fields after `without` are not stored, and thaw as their defaults.
macro_rules! frozen {
    () => {};
    (
        $(#[$meta:meta])*
        struct $name:ident of $live:path { $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)? }
        $(without { $($unstored:ident),+ })?
        $(; $($rest:tt)*)?
    ) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* $field: $type,)*
        }

        impl $crate::world::stored::Frozen for $name {
            type Live = $live;

            fn freeze(live: &$live) -> Self {
                let $live { $($field,)* $($($unstored: _,)+)? } = live;
                Self { $($field: $crate::world::stored::Frozen::freeze($field),)* }
            }

            fn thaw(&self) -> $live {
                $live {
                    $($field: $crate::world::stored::Frozen::thaw(&self.$field),)*
                    $($($unstored: Default::default(),)+)?
                }
            }
        }

        $crate::world::stored::frozen! { $($($rest)*)? }
    };
    (
        $(#[$meta:meta])*
        enum $name:ident of $live:path {
            $($(#[cfg($condition:meta)])? $variant:ident $(($inner:ty))? $({ $($field:ident: $type:ty),+ })?),+ $(,)?
        }
        $(; $($rest:tt)*)?
    ) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        pub enum $name {
            $($(#[cfg($condition)])? $variant $(($inner))? $({ $($field: $type),+ })?,)+
        }

        impl $crate::world::stored::Frozen for $name {
            type Live = $live;

            fn freeze(live: &$live) -> Self {
                type Live = $live;
                match live {
                    $($(#[cfg($condition)])?
                    Live::$variant $(($crate::world::stored::binding!(inner: $inner)))? $({ $($field),+ })? => {
                        Self::$variant
                            $((<$inner as $crate::world::stored::Frozen>::freeze(inner)))?
                            $({ $($field: $crate::world::stored::Frozen::freeze($field)),+ })?
                    })+
                }
            }

            fn thaw(&self) -> $live {
                type Live = $live;
                match self {
                    $($(#[cfg($condition)])?
                    Self::$variant $(($crate::world::stored::binding!(inner: $inner)))? $({ $($field),+ })? => {
                        Live::$variant
                            $((<$inner as $crate::world::stored::Frozen>::thaw(inner)))?
                            $({ $($field: $crate::world::stored::Frozen::thaw($field)),+ })?
                    })+
                }
            }
        }

        $crate::world::stored::frozen! { $($($rest)*)? }
    };
}
pub(crate) use frozen;

/// Just the name. The type is there because an optional part of a macro must mention what makes it present.
macro_rules! binding {
    ($name:ident: $type:ty) => {
        $name
    };
}
pub(crate) use binding;

macro_rules! stored_as_they_are {
    ($($type:ty),+) => {$(
        impl Frozen for $type {
            type Live = Self;

            fn freeze(live: &Self) -> Self {
                *live
            }

            fn thaw(&self) -> Self {
                *self
            }
        }
    )+};
}

stored_as_they_are!(bool, u8, u16, u32, u64, u128, usize, i32, f32, glam::Vec3, jump_runs::RunTime);
// The engine's interface fixes these.
stored_as_they_are!(jump_ffi::Bounds, jump_ffi::Contents, jump_ffi::MoveState);

impl<T: Frozen> Frozen for Option<T> {
    type Live = Option<T::Live>;

    fn freeze(live: &Self::Live) -> Self {
        live.as_ref().map(T::freeze)
    }

    fn thaw(&self) -> Self::Live {
        self.as_ref().map(T::thaw)
    }
}

impl<A: Frozen, B: Frozen> Frozen for (A, B) {
    type Live = (A::Live, B::Live);

    fn freeze((first, second): &Self::Live) -> Self {
        (A::freeze(first), B::freeze(second))
    }

    fn thaw(&self) -> Self::Live {
        (self.0.thaw(), self.1.thaw())
    }
}

impl<T: Frozen, const N: usize> Frozen for [T; N] {
    type Live = [T::Live; N];

    fn freeze(live: &Self::Live) -> Self {
        live.each_ref().map(T::freeze)
    }

    fn thaw(&self) -> Self::Live {
        self.each_ref().map(T::thaw)
    }
}

impl<T: Frozen, const N: usize> Frozen for ArrayVec<T, N> {
    type Live = ArrayVec<T::Live, N>;

    fn freeze(live: &Self::Live) -> Self {
        live.iter().map(T::freeze).collect()
    }

    fn thaw(&self) -> Self::Live {
        self.iter().map(T::thaw).collect()
    }
}

impl<T: Frozen> Frozen for Vec<T> {
    type Live = Vec<T::Live>;

    fn freeze(live: &Self::Live) -> Self {
        live.iter().map(T::freeze).collect()
    }

    fn thaw(&self) -> Self::Live {
        self.iter().map(T::thaw).collect()
    }
}
