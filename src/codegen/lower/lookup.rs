//! The texture functions.

use super::expression::basic_type;
use super::{Lowered, Lowering};
use crate::builtins::{Detail, Lookup};
use crate::check::tree::Expr;
use crate::codegen::ssa::{Accuracy, Node, Op, Operands, Scalar, UNUSED, Vector, Window};
use crate::il::{File, Mask, Opcode, Target};
use crate::{Diagnostic, Precision, ScalarKind};

/// With no precision to go by, nothing may be lost.
fn accuracy_or_exact(precision: Option<Precision>) -> Accuracy {
    precision.map_or(Accuracy::Exact, Accuracy::from)
}

impl Lowering<'_> {
    pub(super) fn lookup(&mut self, expr: &Expr, lookup: Lookup, arguments: &[Expr]) -> Lowered {
        let (top, mut values) = (self.stack.len(), [UNUSED; 4]);
        for (index, argument) in arguments.iter().enumerate() {
            self.expression(argument, None)?;
            values[index] = self.vector_on_stack(top, self.stack.len() - top);
            self.stack.truncate(top);
        }
        let [[sampler, ..], mut coordinate, third, fourth] = values;
        let Some(target) = Target::of(basic_type(&arguments[0])) else {
            return Err(Diagnostic::internal("this lookup has no sampler").at(expr.span).into());
        };
        self.builder.offset = expr.span.start;

        // Lane w of the coordinate can hold a reference value, a divisor, a bias or a level, but only one of them.
        let given = Mask::first(target.dimensions() + usize::from(target.is_shadow()));
        let divisor = coordinate[basic_type(&arguments[1]).rows() - 1];
        let (opcode, w) = match lookup.detail {
            Detail::Implicit if lookup.projective && divisor != Scalar::ONE => (Opcode::Txp, divisor),
            Detail::Implicit => (Opcode::Tex, Scalar::ZERO),
            Detail::Bias if given == Mask::ALL => (Opcode::Txb2, Scalar::ZERO),
            Detail::Bias => (Opcode::Txb, third[0]),
            Detail::Level => (Opcode::Txl, third[0]),
            Detail::Gradients => (Opcode::Txd, Scalar::ZERO),
            Detail::Fetch => (Opcode::Txf, third[0]),
            Detail::Size => (Opcode::Txq, Scalar::ZERO),
        };
        if lookup.projective && lookup.detail != Detail::Implicit {
            // The quotient is the lookup's own intermediate, and need not fit `lowp`.
            self.builder.accuracy = accuracy_or_exact(arguments[1].precision).max(Accuracy::Medium);
            coordinate = self.builder.binary(Opcode::Div, given, coordinate, [divisor; 4]);
        }
        if given != Mask::ALL {
            coordinate[3] = w;
        }

        let result = basic_type(expr);
        let precision =
            expr.precision.or(arguments[0].precision).filter(|_| result.kind() == ScalarKind::Float);
        self.builder.accuracy = accuracy_or_exact(precision);
        let texel = self.sample(
            sampler,
            &|window| Op::Lookup(opcode, target, lookup.offset, window),
            &[coordinate, third, fourth],
        )?;
        self.stack.extend(&texel[..result.rows()]);
        Ok(())
    }

    /// A sampler's scalar names its register, or a view of several. It may also be the result of selects, if it came
    /// from an array whose elements are not evenly spaced, or from a `?:`. No register can hold that result, so then each candidate is
    /// sampled, and the same selects choose among the colours.
    fn sample(&mut self, sampler: Scalar, op: &dyn Fn(Window) -> Op, operands: &Operands) -> Lowered<Vector> {
        self.spend(1)?;
        if let Some((Opcode::Cmp, [tested, first, second])) = self.builder.graph.definition(sampler) {
            let first = self.sample(first, op, operands)?;
            let second = self.sample(second, op, operands)?;
            return Ok(self.builder.compute(Opcode::Cmp, Mask::ALL, [[tested; 4], first, second]));
        }
        let (window, address) = match (sampler.node().map(|id| &self.builder.graph[id]), Window::of(sampler))
        {
            (Some(&Node { op: Op::View(window), address, .. }), _) => (window, address),
            (_, Some(window @ Window { file: File::Sampler, .. })) => (window, Scalar::ZERO),
            _ => return Err(Diagnostic::internal("this lookup has lost its sampler").at(self.here()).into()),
        };
        let node = Node { address, ..Node::new(op(window), Mask::ALL, *operands) };
        Ok(self.builder.number_node(node).vector())
    }
}
