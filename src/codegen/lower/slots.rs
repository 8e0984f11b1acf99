//! Makes the slots of a value of any type, and takes runs of slots apart into columns.
//!
//! Slots are named by their index in `Lowering::slots`. A *column* is what one register could hold: a `float` or its
//! like, a `vec2` to `vec4`, or one column of a matrix. Nodes work on a column at a time.

use super::{Lowered, Lowering};
use crate::bits::Encoding;
use crate::check::tree::{Element, Type, VariableId};
use crate::codegen::ssa::{Accuracy, Scalar, Vector};
use crate::{BasicType, Precision, ScalarKind};

/// One component of a variable.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// Its value at this point; or, if its variable lives in registers, its component of one.
    pub scalar: Scalar,
    /// Its index in its column.
    pub row: u8,
    pub kind: ScalarKind,
    /// That of the nodes that copy or merge it.
    pub accuracy: Accuracy,
    /// The variable that merges of it are counted against. Flags, results and slots that name registers have none.
    pub variable: Option<VariableId>,
}

/// A column's first slot, and how many it has.
#[derive(Clone, Copy)]
pub(super) struct ColumnSlots {
    pub first: usize,
    pub width: usize,
}

impl Lowering<'_> {
    /// The accuracy of the nodes that make a value of this kind, to which the language gives `precision`.
    pub(super) fn accuracy_of(&self, kind: ScalarKind, precision: Option<Precision>) -> Accuracy {
        match (kind, self.unit.dialect.encoding(kind)) {
            (ScalarKind::Bool, _) | (_, Encoding::Signed | Encoding::Unsigned) => Accuracy::Exact,
            // The result must be exact, and in 16 bits 4095 / 64 rounds up to 64.
            (ScalarKind::Int | ScalarKind::Uint, Encoding::Float) => Accuracy::High,
            (ScalarKind::Float | ScalarKind::Sampler, _) => precision.map_or(Accuracy::High, Accuracy::from),
        }
    }

    /// Adds a slot for a truth value that starts false.
    pub(super) fn add_flag(&mut self) -> usize {
        self.slots.push(Slot {
            scalar: Scalar::ZERO,
            row: 0,
            kind: ScalarKind::Bool,
            accuracy: Accuracy::Exact,
            variable: None,
        });
        self.slots.len() - 1
    }

    /// Adds the slots of one column of a basic type.
    #[inline(always)]
    pub(super) fn add_column(&mut self, ty: BasicType, precision: Option<Precision>, scalars: Vector) {
        let (kind, end) = (ty.kind(), self.slots.len() + ty.rows());
        let accuracy = self.accuracy_of(kind, precision);
        // To add four and drop the spare ones needs no loop.
        let slot = |row: u8| Slot { scalar: scalars[usize::from(row)], row, kind, accuracy, variable: None };
        self.slots.extend([0, 1, 2, 3].map(slot));
        self.slots.truncate(end);
    }

    /// Adds the slots of a value that starts at zero, and gives the first.
    pub(super) fn add_zero_value(&mut self, ty: Type, precision: Option<Precision>) -> Lowered<usize> {
        let first = self.slots.len();
        match ty {
            Type { element: Element::Basic(basic), length: 0 } if !basic.is_matrix() => {
                self.add_column(basic, precision, [Scalar::ZERO; 4]);
            }
            // Some shaders pass structs to every function, so each struct is walked only once.
            Type { element: Element::Struct(id), length: 0 } => {
                self.variables.zero_structs.resize(self.unit.structs.len(), Vec::new());
                if self.variables.zero_structs[id].is_empty() {
                    self.add_zero_columns(ty, None)?;
                    self.variables.zero_structs[id] = self.slots[first..].to_vec();
                } else {
                    self.slots.extend_from_slice(&self.variables.zero_structs[id]);
                    self.spend(self.slots.len() - first)?;
                }
            }
            _ => self.add_zero_columns(ty, precision)?,
        }
        Ok(first)
    }

    /// Adds the slots of a value that starts at zero, by walking its type.
    pub(super) fn add_zero_columns(&mut self, ty: Type, precision: Option<Precision>) -> Lowered {
        self.spend(self.components(ty))?;
        // The parts that are still to come, the next one last.
        let mut pending = Vec::new();
        let mut next = Some((ty, precision));
        while let Some((ty, precision)) = next {
            match ty.element {
                Element::Basic(basic) => {
                    for _ in 0..ty.length.max(1) as usize * basic.columns() {
                        self.add_column(basic, precision, [Scalar::ZERO; 4]);
                    }
                }
                Element::Struct(id) => {
                    self.spend(1)?;
                    if ty.length > 1 {
                        pending.push((Type { length: ty.length - 1, ..ty }, None));
                    }
                    pending
                        .extend(self.unit.structs[id].members.iter().rev().map(|it| (it.ty, it.precision)));
                }
                Element::Void | Element::Error => {}
            }
            next = pending.pop();
        }
        Ok(())
    }

    /// The column that starts at the slot `first`, cut short at the slot `end`. `None` if `first` is not before `end`.
    pub(super) fn column_at(&self, first: usize, end: usize) -> Option<ColumnSlots> {
        let rest = self.slots.get(first + 1..end)?;
        Some(ColumnSlots { first, width: 1 + rest.iter().take_while(|slot| slot.row > 0).count() })
    }

    /// The scalars in a column's slots.
    pub(super) fn scalars_in(&self, ColumnSlots { first, width }: ColumnSlots) -> Vector {
        [0, 1, 2, 3].map(|row| self.slots[first + row.min(width - 1)].scalar)
    }
}
