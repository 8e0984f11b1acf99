//! When each variable was written, and the constant that it is sure to hold. Counting a loop's trips needs
//! both: the value that its index starts with, and that its body leaves the index alone.
//!
//! This is not a flow analysis. It sees the source once, in order, and trusts a stored constant only in the
//! list of statements that stored it. There, only the statements written between a store and a read can run
//! between them.

use super::tree::VariableId;
use crate::bits::Bits;
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

/// A moment in the checking of a shader. Each write, call and list of statements gets a later one than the
/// last, so moments compare as positions in the source do. The default comes before them all.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Time(u32);

/// A constant that a variable was given.
#[derive(Clone, Copy)]
struct Stored {
    value: Bits,
    /// When the list of statements that stored it began.
    list: Time,
}

/// What has been seen of one variable.
#[derive(Clone, Copy, Default)]
struct History {
    last_write: Time,
    write_before_last: Time,
    /// What the last write stored, if that was a constant.
    stored: Option<Stored>,
}

pub(super) struct Stores<'a> {
    clock: Time,
    /// When the innermost list of statements began, which tells it from every other list.
    list: Time,
    last_call: Time,
    /// Indexed by [`VariableId`].
    histories: ArenaVec<'a, History>,
}

impl<'a> Stores<'a> {
    pub fn with_capacity(variables: usize, arena: &'a Bump) -> Stores<'a> {
        let (start, histories) = (Time::default(), ArenaVec::with_capacity_in(variables, arena));
        Stores { clock: start, list: start, last_call: start, histories }
    }

    /// Makes room for the variable with the next id.
    #[inline]
    pub fn add_variable(&mut self) {
        self.histories.push(History::default());
    }

    /// A moment that is later than everything noted so far.
    #[inline]
    pub fn now(&mut self) -> Time {
        self.clock.0 += 1;
        self.clock
    }

    /// Notes that a list of statements begins. Pass the result to [`Stores::leave_list`] at its end.
    #[inline]
    pub fn enter_list(&mut self) -> Time {
        let inner = self.now();
        std::mem::replace(&mut self.list, inner)
    }

    #[inline]
    pub fn leave_list(&mut self, outer: Time) {
        self.list = outer;
    }

    /// Notes a call of one of the shader's own functions.
    #[inline]
    pub fn note_call(&mut self) {
        self.last_call = self.now();
    }

    /// Notes a write to a variable, or to a part of it.
    #[inline]
    pub fn note_write(&mut self, id: VariableId) {
        let (last_write, history) = (self.now(), &mut self.histories[id]);
        *history = History { last_write, write_before_last: history.last_write, stored: None };
    }

    /// Notes that the last write to a variable was a whole statement, which stored this constant.
    #[inline]
    pub fn note_constant(&mut self, id: VariableId, value: Bits) {
        self.histories[id].stored = Some(Stored { value, list: self.list });
    }

    /// The constant that the last write to a variable stored, if the current list of statements made it.
    /// A call since then may still have changed a global.
    pub fn constant(&self, id: VariableId) -> Option<Bits> {
        self.histories[id].stored.filter(|stored| stored.list == self.list).map(|stored| stored.value)
    }

    #[inline]
    pub fn is_written(&self, id: VariableId) -> bool {
        self.last_write(id) > Time::default()
    }

    #[inline]
    pub fn last_write(&self, id: VariableId) -> Time {
        self.histories[id].last_write
    }

    pub fn write_before_last(&self, id: VariableId) -> Time {
        self.histories[id].write_before_last
    }

    /// The moment of whatever was noted last. Within an expression, only a write or a call moves it on.
    pub fn latest(&self) -> Time {
        self.clock
    }

    pub fn has_call_since(&self, time: Time) -> bool {
        self.last_call > time
    }
}
