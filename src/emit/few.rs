//! A list that needs no allocation, for the lanes of a vector and the operands of one operation.

use std::ops::Deref;

/// The longest list is a SPIR-V shuffle's operands: two vectors and four lanes.
const CAPACITY: usize = 6;

#[derive(Clone, Copy, Default)]
pub(super) struct Few<T> {
    items: [T; CAPACITY],
    length: usize,
}

impl<T: Copy + Default> FromIterator<T> for Few<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Few<T> {
        let mut few = Few::default();
        for item in items {
            few.items[few.length] = item;
            few.length += 1;
        }
        few
    }
}

impl<T> Deref for Few<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.length]
    }
}
