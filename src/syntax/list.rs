//! The lists of the syntax tree.

use bumpalo::Bump;
use std::cell::Cell;

/// A linked list, which grows in an arena without ever being copied. It is a ring, held by its last
/// link, so that one word gives both of its ends.
pub(crate) struct List<'a, T>(Option<&'a Link<'a, T>>);

struct Link<'a, T> {
    item: T,
    /// The link after this one; `None` in a ring of one, as a link cannot be made pointing at itself.
    next: Cell<Option<&'a Link<'a, T>>>,
}

impl<'a, T> Link<'a, T> {
    fn next(&'a self) -> &'a Self {
        self.next.get().unwrap_or(self)
    }
}

impl<'a, T> List<'a, T> {
    pub(super) const EMPTY: Self = List(None);

    #[inline]
    pub(super) fn of(item: T, arena: &'a Bump) -> Self {
        List(Some(arena.alloc(Link { item, next: Cell::new(None) })))
    }

    /// This list followed by `rest`. It relinks both, so neither may be used again.
    #[inline]
    pub(super) fn join(self, rest: Self) -> Self {
        let (Some(middle), Some(last)) = (self.0, rest.0) else { return List(self.0.or(rest.0)) };
        let first = middle.next();
        middle.next.set(Some(last.next()));
        last.next.set(Some(first));
        rest
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let (last, mut previous) = (self.0, self.0);
        std::iter::from_fn(move || {
            let link = previous?.next();
            previous = Some(link).filter(|&link| last.is_some_and(|last| !std::ptr::eq(link, last)));
            Some(&link.item)
        })
    }

    /// What `map` makes of each item, in order.
    #[inline]
    pub fn map_in<U>(&self, arena: &'a Bump, mut map: impl FnMut(&'a T) -> U) -> &'a mut [U] {
        let mut items = self.iter();
        arena.alloc_slice_fill_with(self.iter().count(), |_| map(items.next().expect("they were counted")))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The item, if there is exactly one.
    pub fn only(&self) -> Option<&'a T> {
        self.0.filter(|last| last.next.get().is_none()).map(|last| &last.item)
    }
}
