//! Works out what holds of a value whatever the inputs are: that it is whole, within some range, or a unit vector.

use super::Builder;
use crate::codegen::ssa::{Facts, NodeId, Op, Operands, Scalar, Vector, all_lanes};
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

    /// Whether the lanes of `mask` are made by an operation that has no negative results.
    pub(super) fn is_never_negative(&self, vector: &Vector, mask: Mask) -> bool {
        all_lanes(vector, mask, |scalar| {
            let is_made_so = |id: NodeId| self.graph[id].is(Opcode::Sqrt) || self.graph[id].is(Opcode::Ex2);
            !scalar.is_negated()
                && (scalar.is_absolute()
                    || scalar.node().is_some_and(is_made_so)
                    || self.squared(scalar).is_some())
        })
    }

    /// Whether the lanes of `mask` are `1 - x`, for an `x` that is never negative.
    pub(super) fn is_never_above_one(&self, vector: &Vector, mask: Mask) -> bool {
        self.made_by(Opcode::Add, vector, mask).is_some_and(|([a, b, _], _)| {
            all_lanes(&b, mask, |it| it == Scalar::ONE)
                && self.is_never_negative(&a.map(Scalar::negated), mask)
        })
    }

    /// Whether a scalar is `dot(n, n)`, where `n` was normalised at least as accurately as is wanted now.
    pub(super) fn is_square_of_unit_vector(&self, square: Scalar) -> bool {
        let normalized = || {
            let (unit, mask) = self.squared(square)?;
            let ([vector, scale, _], accuracy) = self.made_by(Opcode::Mul, &unit, mask)?;
            let ([inner_square, ..], _) = self.made_by(Opcode::Rsq, &scale, mask)?;
            let (measured, measured_mask) = self.squared(inner_square[0])?;
            let is_own_length =
                measured_mask == mask && mask.iter().all(|lane| measured[lane] == vector[lane]);
            let coarsest = [scale[0], inner_square[0]].map(|it| self.graph[NodeId(it.index())].accuracy);
            Some(is_own_length && accuracy.min(coarsest[0]).min(coarsest[1]) >= self.accuracy)
        };
        normalized() == Some(true)
    }

    /// `v` and its lanes, if a scalar is `dot(v, v)`.
    pub(super) fn squared(&self, scalar: Scalar) -> Option<(Vector, Mask)> {
        let node = &self.graph[scalar.node().filter(|_| !scalar.has_modifiers())?];
        let is_dot = matches!(node.op, Op::Alu(Opcode::Dp2 | Opcode::Dp3 | Opcode::Dp4));
        (is_dot && node.operands[0] == node.operands[1]).then(|| (node.operands[0], node.lanes_read()[0]))
    }
}
