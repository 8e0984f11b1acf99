//! Builds what depends on a truth value, which is a scalar that is 1 for true and 0 for false.
//!
//! The IL tests numbers against zero: `IF` in several ways, and `CMP` and `KIL` for being negative. So where a truth
//! value came from a comparison with zero, the number is tested itself, and the comparison usually dies.

use super::{Builder, Effort};
use crate::codegen::ssa::{Accuracy, Node, NodeId, Op, Scalar, Vector, all_lanes, is_one_source};
use crate::il::{Mask, Opcode, Test};

impl Builder {
    pub fn not(&mut self, truth: Scalar) -> Scalar {
        self.on_scalars(Opcode::Seq, truth, Scalar::ZERO)
    }

    /// A number, and a test against zero that it passes exactly when `truth` holds.
    pub fn test_of(&self, truth: Scalar) -> (Scalar, Test) {
        use Opcode::*;
        match self.graph.definition(truth).filter(|_| self.effort > Effort::Plain && !truth.has_modifiers()) {
            Some((Seq, [x, zero, _])) if zero.is_either_zero() => (x, Test::Equal),
            Some((Sne, [x, zero, _])) if zero.is_either_zero() => (x, Test::NotEqual),
            Some((Slt, [x, zero, _])) if zero.is_either_zero() => (x, Test::Less),
            Some((Slt, [zero, x, _])) if zero.is_either_zero() => (x.negated(), Test::Less),
            Some((Sge, [x, zero, _])) if zero.is_either_zero() => (x, Test::GreaterEqual),
            Some((Sge, [zero, x, _])) if zero.is_either_zero() => (x.negated(), Test::GreaterEqual),
            _ => (truth, Test::NotEqual),
        }
    }

    /// A number that is negative exactly when `truth` holds.
    fn negative_if(&self, truth: Scalar) -> Scalar {
        match self.test_of(truth) {
            (number, Test::Less) => number,
            _ => truth.negated(),
        }
    }

    /// `truth ? then : otherwise`, in the lanes of `mask`.
    pub fn select(&mut self, truth: Scalar, mask: Mask, then: Vector, otherwise: Vector) -> Vector {
        if all_lanes(&then, mask, |it| it == Scalar::ONE)
            && all_lanes(&otherwise, mask, Scalar::is_either_zero)
        {
            return [truth; 4];
        }
        // `!c ? a : b` is `c ? b : a`.
        let (tested, mut choices) = match self.test_of(truth) {
            (opposite, Test::Equal) if self.is_truth(opposite) => {
                (self.negative_if(opposite), [otherwise, then])
            }
            _ => (self.negative_if(truth), [then, otherwise]),
        };
        // `c ? (c ? a : b) : d` is `c ? a : d`, and likewise on the other side.
        for (side, choice) in choices.iter_mut().enumerate() {
            for lane in mask {
                if let Some((Opcode::Cmp, [inner_tested, inner_choices @ ..])) =
                    self.graph.definition(choice[lane])
                    && inner_tested == tested
                {
                    choice[lane] = inner_choices[side].modified_like(choice[lane]);
                }
            }
        }
        // A `CMP` that tests a number does the work of a comparison too, and comparisons are exact.
        let tests_truth = tested.unmodified() == truth.unmodified() || self.is_truth(tested.unmodified());
        let accuracy = if tests_truth { self.accuracy } else { Accuracy::Exact };
        self.absorbing(accuracy, |this| {
            this.compute(Opcode::Cmp, mask, [[tested; 4], choices[0], choices[1]])
        })
    }

    /// Discards the fragment if `truth` holds.
    pub fn kill(&mut self, truth: Scalar) -> NodeId {
        let (mask, tested) = self.negative_if_any(truth).unwrap_or((Mask::X, [self.negative_if(truth); 4]));
        self.push(Node::unary(Op::Kill, mask, tested))
    }

    /// If `truth` is `any(v)`: lanes that one source can read, each negative exactly when that lane of `v` holds.
    ///
    /// The definition of `any(v)` is `dot(v, v) != 0`. `KIL` tests four lanes at once, so it needs neither step.
    fn negative_if_any(&self, truth: Scalar) -> Option<(Mask, Vector)> {
        let (count, Test::NotEqual) = self.test_of(truth) else { return None };
        let (truths, mask) = self.squared(count.unmodified())?;
        if !all_lanes(&truths, mask, |scalar| self.is_truth(scalar)) {
            return None;
        }
        let candidates = [truths.map(|truth| self.negative_if(truth)), truths.map(Scalar::negated)];
        candidates.into_iter().find(|tested| is_one_source(tested, mask)).map(|tested| (mask, tested))
    }
}
