//! Built-in functions whose arguments are plainly outside what the specification defines.

use super::Walker;
use super::expression::Operand;
use super::number::Interval;
use crate::builtins::Operation;
use crate::check::tree::Expr;
use crate::diagnostic::{Code, Diagnostic, Span};

impl Walker<'_, '_> {
    #[inline(never)]
    pub(super) fn check_domain(&mut self, operation: Operation, values: &[Operand], operands: &[Expr]) {
        match operation {
            Operation::Pow => self.check_base(&values[0], operands[0].span),
            Operation::SmoothStep => {
                self.check_edges(&values[0], &values[1], operands[0].span.to(operands[1].span))
            }
            _ => {}
        }
    }

    /// Whether a value is never negative, and can be positive here. In `x > 0.0 ? a : b`, where `x` is never negative, it
    /// is only zero in `b`.
    fn is_plainly_positive(&self, range: Interval) -> bool {
        range.low > 0.0 || range.low == 0.0 && range.high > 0.0 && !self.has_tested_end
    }

    fn check_base(&mut self, base: &Operand, span: Span) {
        if base.cells.iter().any(|cell| self.is_plainly_positive(cell.number.range.negated()))
            && self.is_news(Code::NegativeBase, &[span])
        {
            let message =
                "the base of `pow` is negative: some devices give NaN, some 0, and some ignore the sign";
            let help = "multiply, as in `x * x`, for a small whole power; or write `pow(abs(x), y)`";
            self.log.report(Diagnostic::warning(Code::NegativeBase, message).at(span).with_help(help));
        }
    }

    fn check_edges(&mut self, first: &Operand, second: &Operand, span: Span) {
        let mut excesses = first.cells.iter().zip(&second.cells).map(|(a, b)| a.number.minus(b.number));
        let is_wrong = |&excess: &Interval| excess.only() == Some(0.0) || self.is_plainly_positive(excess);
        let Some(excess) = excesses.find(is_wrong) else { return };
        let (message, help) = match excess.high > 0.0 {
            true => (
                "the edges of `smoothstep` are reversed: some devices give a falling curve, and some a constant",
                "write `1.0 - smoothstep(low, high, x)`",
            ),
            false => (
                "the edges of `smoothstep` are equal, so it divides by zero: some devices give a step, and some NaN",
                "write `step(edge, x)`, or move the edges apart",
            ),
        };
        if self.is_news(Code::ReversedEdges, &[span]) {
            self.log.report(Diagnostic::warning(Code::ReversedEdges, message).at(span).with_help(help));
        }
    }
}
