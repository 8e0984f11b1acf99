//! The help for a value or an operand of the wrong type: what to write instead.

use super::Checker;
use super::tree::{Expr, ExprKind};
use crate::syntax::Operator;
use crate::{BasicType, ScalarKind};

/// What completes the first `given` components of a vector, as GL completes an attribute: `, 0.0, 1.0`.
pub(super) fn padding(ty: BasicType, given: usize) -> String {
    let [zero, one] = match ty.kind() {
        ScalarKind::Float => [", 0.0", ", 1.0"],
        ScalarKind::Uint => [", 0u", ", 1u"],
        ScalarKind::Bool => [", false", ", true"],
        ScalarKind::Int | ScalarKind::Sampler => [", 0", ", 1"],
    };
    (given..ty.rows()).map(|component| if component == 3 { one } else { zero }).collect()
}

impl<'a> Checker<'a, '_> {
    /// What stands for a value in an example: its name, if it is a variable.
    pub(super) fn example_name(&self, value: &Expr) -> &'a str {
        match value.kind {
            ExprKind::Variable(id) => self.variables[id].name,
            _ => "...",
        }
    }

    /// An example of the value made into another type, if there is a usual way.
    pub(super) fn converted_example(&self, value: &Expr, to: BasicType) -> Option<String> {
        let (from, name) = (value.ty.basic()?, self.example_name(value));
        if to.is_sampler() || from.is_sampler() || from.components() > 1 && to.is_matrix() != from.is_matrix()
        {
            None
        } else if from.is_vector() && from.rows() < to.rows() {
            Some(format!("`{to}({name}{})`", padding(to, from.rows())))
        } else if from.is_vector() && from.kind() == to.kind() {
            let name = if name == "..." { "(...)" } else { name };
            Some(format!("`{name}.{}`", &"xyzw"[..to.rows()]))
        } else {
            Some(format!("`{to}({name})`"))
        }
    }

    /// How to give a value the type that is wanted.
    pub(super) fn conversion_help(&self, value: &Expr, to: BasicType) -> Option<String> {
        let from = value.ty.basic()?;
        if let (BasicType::Int, Some(&[bits])) = (from, value.constant()) {
            let number = self.encoding(from).whole_text(bits);
            // What was folded from something longer, such as `1 / 2`, may not be the number that was meant.
            let is_literal = value.precision.is_none() && value.span.range().len() <= number.len();
            match to {
                BasicType::Float if is_literal => return Some(format!("write `{number}.0`")),
                BasicType::Float => {
                    return Some(format!(
                        "this is the int {number}; write it with floats, or convert it with `float(...)`"
                    ));
                }
                BasicType::Uint if is_literal && !number.starts_with('-') => {
                    return Some(format!("write `{number}u`"));
                }
                _ => {}
            }
        }
        let example = self.converted_example(value, to)?;
        Some(match from.is_vector() {
            true if from.rows() < to.rows() => format!("add what is missing, as in {example}"),
            true if from.kind() == to.kind() => format!("choose from its components, as in {example}"),
            _ => format!("convert it with {example}"),
        })
    }

    /// What to do about operands that an operator does not take.
    pub(super) fn operand_help(&self, operator: Operator, operands: &[Expr]) -> Option<String> {
        use {Operator::*, ScalarKind::*};
        let (first, second) = (operands.first()?, operands.last()?);
        let (left, right) = (first.ty.basic()?, second.ty.basic()?);
        let is_ordering = operator.precedence() == Less.precedence();
        let help = match (operator, left.kind(), right.kind()) {
            (_, Sampler, _) | (_, _, Sampler) => return None,
            (Not, Bool, _) => "for a vector of truth values, use `not`",
            (Not | And | Or | Xor, ..) if left.rows() == 1 && right.rows() == 1 => {
                "a number is no truth value; compare it with zero"
            }
            (And | Or | Xor, Bool, Bool) => "make a vector one truth value with `any` or `all`",
            _ if operands.len() == 1 => return None,
            _ if is_ordering && (left.is_vector() || right.is_vector()) => {
                "for vectors, use `lessThan` and its kin"
            }
            (_, Bool, Float | Int | Uint) if is_ordering => {
                "comparisons do not chain; write `a < b && b < c`"
            }
            (Remainder, Float, _) | (Remainder, _, Float) => "for floats, use `mod`",
            (BitXor, Float, _) => "for a power, use `pow`",
            (BitAnd | BitOr | BitXor, Bool, Bool) => "for truth values, use `&&`, `||` or `^^`",
            (BitAnd | BitOr | BitXor, Int | Uint, Bool) => {
                "a comparison binds more tightly; use parentheses, as in `(a & b) == 0`"
            }
            (ShiftLeft | ShiftRight | And | Or | Xor, ..) => return None,
            (_, Int, Uint) | (_, Uint, Int) => {
                "signed and unsigned do not mix; convert one with a constructor, or end a number in `u`"
            }
            (Plus | Minus | Times | Divide, Bool, _) | (Plus | Minus | Times | Divide, _, Bool) => {
                "a truth value is no number; convert it with a constructor, as in `float(...)`"
            }
            (Plus | Minus | Times | Divide | Equal | NotEqual, ..) => {
                return self.size_help(operator, [(first, left), (second, right)]);
            }
            _ => return None,
        };
        Some(help.to_owned())
    }

    /// What to do about two operands whose sizes do not fit together.
    fn size_help(&self, operator: Operator, mut operands: [(&Expr, BasicType); 2]) -> Option<String> {
        let [(first, left), (second, right)] = operands;
        operands.sort_by_key(|(_, ty)| ty.components());
        let [(smaller, small), (larger, large)] = operands;
        let is_comparison = matches!(operator, Operator::Equal | Operator::NotEqual);
        match (left.is_matrix(), right.is_matrix()) {
            _ if small.components() == 1 => self
                .converted_example(smaller, large)
                .filter(|_| is_comparison)
                .map(|it| format!("compare with {it}")),
            (true, false) if operator == Operator::Times => self.product_help(second, left.columns()),
            (false, true) if operator == Operator::Times => self.product_help(first, right.rows()),
            (true, false) | (false, true) => Some("only `*` takes a matrix and a vector".to_owned()),
            (true, true)
                if operator == Operator::Times
                    && [left, right].iter().any(|it| it.rows() != it.columns()) =>
            {
                Some("the left one needs as many columns as the right one has rows".to_owned())
            }
            _ if small.components() == large.components() => None,
            _ => {
                let (shrunk, grown) =
                    (self.converted_example(larger, small)?, self.converted_example(smaller, large)?);
                Some(format!("give both one size, as with {shrunk} or {grown}"))
            }
        }
    }

    /// What to do about a vector that is multiplied with a matrix which needs one of another size.
    fn product_help(&self, vector: &Expr, size: usize) -> Option<String> {
        let (wanted, given) = (BasicType::vector(ScalarKind::Float, size), vector.ty.basic()?.rows());
        let fix = if given + 1 == size {
            let name = self.example_name(vector);
            format!(
                "write `{wanted}({name}, 1.0)` for a position, or `{wanted}({name}, 0.0)` for a direction"
            )
        } else {
            self.conversion_help(vector, wanted).filter(|_| given != size)?
        };
        Some(format!("the matrix needs a `{wanted}`; {fix}"))
    }
}
