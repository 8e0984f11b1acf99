//! Typed indices into tables.

/// Defines a type of index, by which slices and vectors can be indexed: `variables[id]`.
macro_rules! id_type {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(pub u32);

        $crate::ids::id_type!(@index $name, [T]);
        $crate::ids::id_type!(@index $name, Vec<T>);
        $crate::ids::id_type!(@index $name, bumpalo::collections::Vec<'_, T>);
    };
    (@index $name:ident, $table:ty) => {
        impl<T> std::ops::Index<$name> for $table {
            type Output = T;

            #[inline(always)]
            fn index(&self, id: $name) -> &T {
                &self[id.0 as usize]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $table {
            #[inline(always)]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0 as usize]
            }
        }
    };
}
pub(crate) use id_type;
