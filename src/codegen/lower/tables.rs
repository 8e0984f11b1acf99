//! Elements of constant arrays. An array that is indexed at run time becomes a *table*: a run of constant registers,
//! one for each column, which an address chooses among. Either way, the code does not depend on the array's length.

use super::indexing::MAX_SELECTED_ELEMENTS;
use super::place::Place;
use super::{Lowered, Lowering};
use crate::Precision;
use crate::bits::Bits;
use crate::check::tree::{Expr, Type};
use crate::codegen::ssa::{Accuracy, Node, Op, Scalar, Window};
use crate::codegen::too_large;
use crate::il::{File, Mask, Opcode};
use rustc_hash::FxHashMap;

/// A variable can be promoted instead, so it gets a table only while all tables together have at most so many registers,
const MAX_OPTIONAL_REGISTERS: u16 = 8_192;
/// and until so many slots have been searched for constants.
const MAX_SEARCHED: u32 = 1 << 20;

#[derive(Default)]
pub(super) struct Tables {
    pub registers: Vec<[Bits; 4]>,
    /// Each table's first register. Every use of a `const` variable has the same slice, so its address is the key.
    starts: FxHashMap<(*const [Bits], Type), u16>,
    /// The same, by what the table holds.
    starts_by_contents: FxHashMap<Box<[[Bits; 4]]>, u16>,
    searched: u32,
}

impl Tables {
    /// The first register of a table with these contents, unless a new one would end past the register `limit`.
    fn add(&mut self, contents: &[[Bits; 4]], limit: u16) -> Option<u16> {
        if let Some(&start) = self.starts_by_contents.get(contents) {
            return Some(start);
        }
        let start = self.registers.len();
        (start + contents.len() <= limit.into()).then(|| {
            self.registers.extend(contents);
            self.starts_by_contents.insert(contents.into(), start as u16);
            start as u16
        })
    }
}

/// An array, with a register for each column. `rows` has the row of each component of one element.
fn in_registers(array: &[Bits], rows: &[u8]) -> Vec<[Bits; 4]> {
    let mut registers = Vec::new();
    for (&bits, &row) in array.iter().zip(rows.iter().cycle()) {
        registers.extend((row == 0).then_some([Bits::ZERO; 4]));
        registers.last_mut().expect("an element starts at row 0")[usize::from(row)] = bits;
    }
    registers
}

impl Lowering<'_> {
    /// Puts `element`, which is `whole[index]` of a constant array, in new slots.
    #[inline(never)]
    pub(super) fn place_in_constant(
        &mut self,
        element: &Expr,
        whole: &Expr,
        index: &Expr,
        inherited: Option<Precision>,
    ) -> Lowered<Place> {
        let (array, index) = (whole.constant().expect("it is a constant"), self.index(index)?);
        let (count, length) = (self.components(element.ty), whole.ty.length as usize);
        let known = self.known_index(index, length);
        if known.is_none() && !self.wants_table(length) {
            let slots = self.place(whole, inherited)?;
            return Ok(self.part_of(slots, whole.ty, index, count));
        }
        let first = self.add_zero_value(element.ty, element.precision.or(inherited))?;
        if let Some(known) = known {
            for (slot, &bits) in self.slots[first..].iter_mut().zip(&array[known * count..]) {
                slot.scalar = self.builder.constant(bits);
            }
            return Ok(self.place_at(first, element.ty));
        }

        let rows: Vec<u8> = self.slots[first..].iter().map(|slot| slot.row).collect();
        let key = (std::ptr::from_ref(array), element.ty);
        let table = match self.tables.starts.get(&key) {
            Some(&start) => start,
            None => {
                self.spend(array.len())?;
                let start = self.tables.add(&in_registers(array, &rows), u16::MAX).ok_or_else(|| {
                    too_large("its constant arrays need more than 65535 registers", element.span)
                })?;
                self.tables.starts.insert(key, start);
                start
            }
        };
        let top = self.stack.len();
        self.builder.offset = element.span.start;
        self.read_table(table, length, index, &rows);
        self.slots[first..].iter_mut().zip(self.stack.drain(top..)).for_each(|(slot, it)| slot.scalar = it);
        Ok(self.place_at(first, element.ty))
    }

    /// Pushes the value of a place from a table, if it has one run-time index and each element that this could choose is
    /// a constant just now. That serves the lookup tables that are not declared `const`, or that are passed to functions.
    #[cold]
    pub(super) fn read_if_all_constant(&mut self, place: &Place) -> bool {
        let [index] = self.indices[place.indices()] else { return false };
        // Where an int is a float the code is meant for ARB assembly too, and is kept free of tables.
        if !self.unit.dialect.exact_ints || !self.wants_table(index.length) {
            return false;
        }
        let mut array = Vec::new();
        for element in 0..index.length {
            for component in 0..place.count {
                let scalar = self.slots[place.slot(component) + element * index.stride].scalar;
                match self.builder.graph.bits(scalar) {
                    Some(bits) if self.tables.searched < MAX_SEARCHED => array.push(bits),
                    _ => return false,
                }
                self.tables.searched += 1;
            }
        }
        // A swizzle or a single component does not start at row 0.
        let row = |component| {
            if place.count <= 4 { component as u8 } else { self.slots[place.slot(component)].row }
        };
        let rows: Vec<u8> = (0..place.count).map(row).collect();
        let table = self.tables.add(&in_registers(&array, &rows), MAX_OPTIONAL_REGISTERS);
        table.inspect(|&table| self.read_table(table, index.length, index.value, &rows)).is_some()
    }

    fn wants_table(&self, length: usize) -> bool {
        // Flat code is meant for ARB assembly, which can index only uniforms.
        length > MAX_SELECTED_ELEMENTS && !self.options.flat
    }

    /// Pushes the element that an index chooses in the table that starts at the register `table`.
    fn read_table(&mut self, table: u16, length: usize, index: Scalar, rows: &[u8]) {
        let columns = rows.chunk_by(|_, &next| next > 0);
        let (length, stride) = (length as u16, columns.clone().count() as u16);
        self.builder.accuracy = Accuracy::Exact;
        let address = self.builder.unary(Opcode::Arl, Mask::X, [index; 4])[0];
        for (column, first) in columns.zip(table..) {
            let window = Window { file: File::Constant, first, length, stride };
            let view = self
                .builder
                .number_node(Node { address, ..Node::without_operands(Op::View(window), Mask::ALL) });
            self.stack.extend((0..column.len()).map(|row| view.scalar(row)));
        }
    }
}
