//! The cells of every variable, with a journal by which a path's stores can be taken back.
//!
//! A variable that is declared after a mark is out of scope when the walk comes back to that mark. So its stores are
//! neither taken back nor among the mark's changes, and nested branches do not hand their locals outwards.

use super::cell::{Cell, Extent, Gap};
use super::number::{Interval, Number};
use crate::check::tree::{FunctionId, Storage, Type, Unit, Variable, VariableId};
use crate::il::Interpolation;
use crate::{BuiltIn, Stage};
use std::ops::Range;

/// A value with more scalars than this has one cell for them all.
const MOST_CELLS: u32 = 256;
/// The work that one shader may take, in cells handled. Following calls could otherwise take any time.
const WORK: usize = 1 << 24;
/// What a cell costs to keep, so that the same budget bounds the memory.
pub(super) const KEEPING: usize = 8;

/// An index into the cells.
pub(super) type Address = usize;

pub(super) fn is_lumped(unit: &Unit, ty: Type) -> bool {
    ty.components(unit.structs) > MOST_CELLS
}

pub(super) fn cell_count(unit: &Unit, ty: Type) -> usize {
    if is_lumped(unit, ty) { 1 } else { ty.components(unit.structs) as usize }
}

/// The gap of a variable that is not set. A lumped one has a single cell.
pub(super) fn gap_in(variable: VariableId, cell: usize) -> Option<Gap> {
    Some(Gap { variable, cell: cell as u16, extent: Extent::Always, read: None, left_by: None, others: None })
}

struct Slot {
    cell: Cell,
    /// How many marks had been opened when its variable was last declared.
    declared: u32,
    /// Where it last is in the journal.
    entry: Option<u32>,
}

/// When a mark was opened.
#[derive(Clone, Copy, Default)]
struct Point {
    /// The journal's length then.
    start: usize,
    /// How many marks had been opened, with this one.
    number: u32,
}

/// A point that the memory can be taken back to. Marks are closed in the reverse order of their opening.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    own: Point,
    outer: Point,
}

impl Slot {
    /// Whether it was declared, and last stored, before a mark.
    fn is_older_than(&self, mark: Point) -> bool {
        self.declared < mark.number && self.entry.is_none_or(|entry| (entry as usize) < mark.start)
    }
}

#[derive(Default)]
pub(super) struct Memory {
    slots: Vec<Slot>,
    /// The first cell of each variable, and then of each function's result, once it has any.
    starts: Vec<Option<Address>>,
    /// What each slot was before its first store after each open mark.
    journal: Vec<(Address, Slot)>,
    innermost: Point,
    marks_opened: u32,
    unknowns: u32,
    work: usize,
}

impl Memory {
    pub fn new(unit: &Unit) -> Memory {
        let starts = vec![None; unit.variables.len() + unit.functions.len()];
        Memory { starts, ..Memory::default() }
    }

    pub fn spend(&mut self, work: usize) {
        self.work = self.work.saturating_add(work);
    }

    pub fn is_spent(&self) -> bool {
        self.work > WORK
    }

    /// A number that has nothing to do with any other.
    pub fn fresh(&mut self, range: Interval) -> Number {
        self.unknowns = self.unknowns.saturating_add(1);
        Number::unknown(self.unknowns, range)
    }

    pub fn variable(&mut self, unit: &Unit, id: VariableId) -> Range<Address> {
        let variable = &unit.variables[id];
        // Without a `main`, what else runs first is not known.
        let is_unset = matches!(variable.storage, Storage::Global | Storage::Output)
            && !variable.is_inout
            && unit.main.is_some();
        let varies = unit.stage == Stage::Fragment && starts_varying(variable);
        self.allocated(id.0 as usize, cell_count(unit, variable.ty), |cell, number| Cell {
            number,
            varies,
            gap: gap_in(id, cell).filter(|_| is_unset),
        })
    }

    pub fn result(&mut self, unit: &Unit, id: FunctionId) -> Range<Address> {
        let (owner, count) =
            (unit.variables.len() + id.0 as usize, cell_count(unit, unit.functions[id].result));
        self.allocated(owner, count, |_, number| Cell { number, varies: false, gap: None })
    }

    fn allocated(
        &mut self,
        owner: usize,
        count: usize,
        first_value: impl Fn(usize, Number) -> Cell,
    ) -> Range<Address> {
        let start = *self.starts[owner].get_or_insert(self.slots.len());
        if start == self.slots.len() {
            self.spend(count * KEEPING);
            // Even a `void` result takes a slot, so that no two owners have one start.
            for cell in 0..count.max(1) {
                let cell = first_value(cell, self.fresh(Interval::ANY));
                self.slots.push(Slot { cell, declared: 0, entry: None });
            }
        }
        start..start + count
    }

    pub fn get(&self, address: Address) -> Cell {
        self.slots[address].cell
    }

    /// Starts a cell's life, which lasts no longer than the innermost mark.
    pub fn declare(&mut self, address: Address, cell: Cell) {
        self.slots[address].declared = self.marks_opened;
        self.set(address, cell);
    }

    pub fn set(&mut self, address: Address, mut cell: Cell) {
        if !cell.number.is_one_value() {
            cell.number = self.fresh(cell.number.range);
        }
        let slot = &mut self.slots[address];
        if slot.is_older_than(self.innermost) {
            let entry = slot.entry.replace(self.journal.len() as u32);
            // Only growth costs memory.
            let work =
                if self.journal.len() == self.journal.capacity() { self.journal.len() * KEEPING } else { 0 };
            self.journal.push((address, Slot { entry, ..*slot }));
            self.work = self.work.saturating_add(work);
        }
        slot.cell = cell;
        self.spend(1);
    }

    pub fn open(&mut self) -> Mark {
        self.marks_opened += 1;
        let own = Point { start: self.journal.len(), number: self.marks_opened };
        Mark { own, outer: std::mem::replace(&mut self.innermost, own) }
    }

    /// The cells stored since a mark, each once.
    pub fn changes(&mut self, mark: Mark) -> Vec<(Address, Cell)> {
        self.spend(self.journal.len() - mark.own.start);
        let firsts =
            self.journal[mark.own.start..].iter().filter(|(_, before)| before.is_older_than(mark.own));
        firsts.map(|&(address, _)| (address, self.get(address))).collect()
    }

    /// Takes back every store since the innermost mark.
    pub fn undo(&mut self) {
        for (address, before) in self.journal.drain(self.innermost.start..).rev() {
            self.slots[address] = before;
        }
    }

    /// Takes back every store since the innermost mark, which is this one, and forgets it.
    pub fn close(&mut self, mark: Mark) {
        self.undo();
        self.innermost = mark.outer;
    }
}

/// Whether the pixels of one primitive can start with different values of a fragment shader's variable.
fn starts_varying(variable: &Variable) -> bool {
    let is_per_primitive = variable.interpolation == Interpolation::Flat
        || BuiltIn::from_name(variable.name) == Some(BuiltIn::FrontFacing);
    variable.is_inout || variable.storage == Storage::Input && !is_per_primitive
}
