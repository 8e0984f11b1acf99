//! Works out whether values are whole numbers, and whether they are within 0..=1.

use super::Builder;
use crate::codegen::ssa::{Facts, Operands, Scalar};
use crate::il::{DataType, Mask, Opcode, Property};

impl Builder {
    pub(super) fn facts(&self, scalar: Scalar) -> Facts {
        let unmodified = match (scalar.node(), self.graph.float(scalar)) {
            (Some(id), _) => self.graph[id].facts,
            // The cast is quicker than rounding. It misses whole numbers above 2^31, which loses only a shortcut.
            (_, Some(value)) => Facts { is_whole: value as i32 as f32 == value, is_unit: value.abs() <= 1.0 },
            _ => Facts::NONE,
        };
        Facts { is_unit: unmodified.is_unit && !scalar.is_negated(), ..unmodified }
    }

    /// Whether a scalar is known to be 0 or 1.
    pub(super) fn is_truth(&self, scalar: Scalar) -> bool {
        self.facts(scalar) == Facts::TRUTH
    }

    /// What the table of opcodes says of its result in all the lanes of `mask`, given these operands.
    pub(super) fn facts_of_result(&self, opcode: Opcode, mask: Mask, operands: &Operands) -> Facts {
        if opcode.result_type() == DataType::Truth {
            return Facts::TRUTH;
        } else if opcode.has(Property::Whole) {
            return Facts { is_whole: true, ..Facts::NONE };
        }
        let mut kept =
            Facts { is_whole: opcode.has(Property::KeepsWhole), is_unit: opcode.has(Property::KeepsUnit) };
        for operand in opcode.value_sources() {
            for lane in mask {
                if kept == Facts::NONE {
                    return kept;
                }
                let given = self.facts(operands[operand][lane]);
                kept =
                    Facts { is_whole: kept.is_whole & given.is_whole, is_unit: kept.is_unit & given.is_unit };
            }
        }
        kept
    }
}
