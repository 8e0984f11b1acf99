//! The integer expressions of `#if` and `#line`.

use super::pasted;
use super::state::Preprocessor;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::numbers::typed_integer;
use crate::syntax::token::{Kind, Operator, Token};

/// Reads expressions from the rest of a directive. Each method gives `None` once it has logged an error.
struct Evaluator {
    code: Code,
    /// The next token.
    token: Token,
    /// False in an operand that `&&` or `||` does not evaluate.
    is_live: bool,
}

impl Preprocessor<'_, '_> {
    /// The values of the expressions that fill a directive's line: at least one, and at most `most`.
    pub(super) fn evaluate(
        &mut self,
        line: &[Token],
        end: Span,
        most: usize,
        code: Code,
    ) -> Option<Vec<i64>> {
        self.reading(line, end, |this| {
            let mut evaluator = Evaluator { code, token: this.next_expanded(), is_live: true };
            let mut values = vec![evaluator.binary(this, 0)?];
            while evaluator.token.kind != Kind::End {
                if values.len() == most {
                    return evaluator.expected(this, "the end of the line");
                }
                values.push(evaluator.binary(this, 0)?);
            }
            Some(values)
        })
    }
}

impl Evaluator {
    fn expected<T>(&self, input: &mut Preprocessor, what: &str) -> Option<T> {
        if let Some(error) = input.output.blame_semicolon(self.token) {
            input.log.stop(error);
            return None;
        }
        let found = input.output.names.describe(self.token);
        let error =
            Diagnostic::error(self.code, format!("expected {what}, found {found}")).at(self.token.span);
        input.log.report(error.with_optional_help(pasted::advice_in(found.as_bytes())));
        None
    }

    /// An expression whose operators all bind tighter than `floor`.
    fn binary(&mut self, input: &mut Preprocessor, floor: u8) -> Option<i64> {
        let mut left = self.unary(input)?;
        while let Kind::Sign(operator) | Kind::Infix(operator) = self.token.kind
            && operator.precedence() > floor
            && operator != Operator::Xor
        {
            let (span, was_live) = (self.token.span, self.is_live);
            self.token = input.next_expanded();
            self.is_live &= !matches!((operator, left != 0), (Operator::And, false) | (Operator::Or, true));
            let right = input.nested(span, |input| self.binary(input, operator.precedence()))?;
            self.is_live = was_live;
            left = match apply(operator, left, right) {
                None if was_live => {
                    input.log.error(
                        self.code,
                        span,
                        format!("`{left} {} {right}` has no value", operator.spelling()),
                    );
                    return None;
                }
                value => value.unwrap_or(0),
            };
        }
        Some(left)
    }

    fn unary(&mut self, input: &mut Preprocessor) -> Option<i64> {
        let token = self.token;
        let value = match token.kind {
            Kind::Sign(operator) | Kind::Prefix(operator) => {
                self.token = input.next_expanded();
                let operand = input.nested(token.span, |input| self.unary(input))?;
                return apply(operator, 0, operand);
            }
            Kind::OpenParenthesis => {
                self.token = input.next_expanded();
                let value = input.nested(token.span, |input| self.binary(input, 0))?;
                self.closing(input)?;
                value
            }
            Kind::Number => match typed_integer(input.output.names.text(token.name), input.output.version) {
                Some((value, _)) if value <= u32::MAX.into() => value,
                _ => return self.expected(input, "an integer of 32 bits"),
            },
            Kind::Word if input.output.names.text(token.name) == "defined" => {
                if token.expanded && input.options.restrictions.literal_defined {
                    let error = Diagnostic::error(self.code, "`defined` cannot come out of a macro in WebGL");
                    input.log.report(error.at(token.span).under_restriction("literal_defined"));
                    return None;
                }
                self.defined(input)?
            }
            Kind::Word if self.code == Code::Preprocessor => {
                if self.is_live {
                    let name = input.output.names.text(token.name);
                    let error = Diagnostic::error(self.code, format!("`{name}` is not a macro with a value"));
                    let error = error.at(token.span).with_help(format!("test it with `defined({name})`"));
                    input.log.forgive(input.options.leniency.undefined_in_if, error);
                }
                0
            }
            _ => return self.expected(input, "an integer"),
        };
        self.token = input.next_expanded();
        Some(value)
    }

    fn closing(&self, input: &mut Preprocessor) -> Option<()> {
        if self.token.kind == Kind::CloseParenthesis { Some(()) } else { self.expected(input, "`)`") }
    }

    /// Reads the operand of `defined`, without expanding it, up to its last token.
    fn defined(&mut self, input: &mut Preprocessor) -> Option<i64> {
        self.token = input.next_pending()?;
        let is_parenthesized = self.token.kind == Kind::OpenParenthesis;
        if is_parenthesized {
            self.token = input.next_pending()?;
        }
        if self.token.kind != Kind::Word {
            return self.expected(input, "a macro's name");
        }
        let is_defined = input.macro_of(self.token).is_some();
        if is_parenthesized {
            self.token = input.next_pending()?;
            self.closing(input)?;
        }
        Some(is_defined.into())
    }
}

/// An operator's result, if it has one. For a prefix operator, pass 0 as `left`: `-x` is `0 - x`, and `!x` is
/// `0 == x`.
fn apply(operator: Operator, left: i64, right: i64) -> Option<i64> {
    use Operator::*;
    Some(match operator {
        Or => (left != 0 || right != 0).into(),
        And => (left != 0 && right != 0).into(),
        BitOr => left | right,
        BitXor => left ^ right,
        BitAnd => left & right,
        Equal | Not => (left == right).into(),
        NotEqual => (left != right).into(),
        Less => (left < right).into(),
        LessEqual => (left <= right).into(),
        Greater => (left > right).into(),
        GreaterEqual => (left >= right).into(),
        ShiftLeft => left.checked_shl(right.try_into().ok()?)?,
        ShiftRight => left.checked_shr(right.try_into().ok()?)?,
        Plus => left.wrapping_add(right),
        Minus => left.wrapping_sub(right),
        Times => left.wrapping_mul(right),
        Divide => left.checked_div(right)?,
        Remainder => left.checked_rem(right)?,
        BitNot => !right,
        Xor | Increment | Decrement => return None,
    })
}
