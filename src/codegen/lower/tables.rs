//! Elements of constant arrays. An array that is indexed at run time becomes a *table*: a run of constant registers,
//! one for each column, which an address chooses among. Either way, the work does not depend on the array's length.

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

#[derive(Default)]
pub(super) struct Tables {
    pub registers: Vec<[Bits; 4]>,
    /// Each table's first register. Every use of a `const` variable has the same slice, so its address is the key.
    starts: FxHashMap<(*const [Bits], Type), u16>,
}

impl Lowering<'_> {
    /// Puts the `element` of a constant `array` that a float `index` chooses in new slots. Gives `None` if selects
    /// should choose it instead.
    pub(super) fn constant_element(
        &mut self,
        element: &Expr,
        array: &[Bits],
        index: Scalar,
        precision: Option<Precision>,
    ) -> Lowered<Option<Place>> {
        let count = self.components(element.ty);
        let length = array.len() / count;
        let known = self.known_index(index, length);
        // Flat code is meant for ARB assembly, which can index only uniforms.
        if known.is_none() && (length <= MAX_SELECTED_ELEMENTS || self.options.flat) {
            return Ok(None);
        }
        let first = self.add_zero_value(element.ty, precision)?;
        if let Some(known) = known {
            for (slot, &bits) in self.slots[first..].iter_mut().zip(&array[known * count..]) {
                slot.scalar = self.builder.constant(bits);
            }
            return Ok(Some(self.place_at(first, element.ty)));
        }

        let rows: Vec<u8> = self.slots[first..].iter().map(|slot| slot.row).collect();
        let table = self.table(array, element, &rows)?;
        let stride = rows.iter().filter(|&&row| row == 0).count() as u16;
        (self.builder.accuracy, self.builder.offset) = (Accuracy::Exact, element.span.start);
        let address = self.builder.unary(Opcode::Arl, Mask::X, [index; 4])[0];
        let (mut next, mut register) = (first, table);
        while let Some(column) = self.column_at(next, first + count) {
            let window = Window { file: File::Constant, first: register, length: length as u16, stride };
            let view = self
                .builder
                .number_node(Node { address, ..Node::without_operands(Op::View(window), Mask::ALL) });
            (0..column.width).for_each(|row| self.slots[column.first + row].scalar = view.scalar(row));
            (next, register) = (next + column.width, register + 1);
        }
        Ok(Some(self.place_at(first, element.ty)))
    }

    /// The first register of an array's table. `rows` has the row of each component of one element.
    fn table(&mut self, array: &[Bits], element: &Expr, rows: &[u8]) -> Lowered<u16> {
        let key = (std::ptr::from_ref(array), element.ty);
        if let Some(&start) = self.tables.starts.get(&key) {
            return Ok(start);
        }
        self.spend(array.len())?;
        let registers = &mut self.tables.registers;
        let start = registers.len();
        for (&bits, &row) in array.iter().zip(rows.iter().cycle()) {
            registers.extend((row == 0).then_some([Bits::ZERO; 4]));
            registers.last_mut().expect("an element starts at row 0")[usize::from(row)] = bits;
        }
        if registers.len() > u16::MAX.into() {
            return Err(too_large("its constant arrays need more than 65535 registers", element.span).into());
        }
        self.tables.starts.insert(key, start as u16);
        Ok(start as u16)
    }
}
