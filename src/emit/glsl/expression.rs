//! GLSL expressions, as text with a type.

use crate::BasicType;
use crate::ScalarKind::{self, Float, Int, Uint};
use crate::emit::few::Few;

/// How tightly an expression's outermost operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Loose,
    Product,
    Negation,
    /// A name, a number, a call or a selection.
    Whole,
}

/// A scalar or a vector.
#[derive(Clone)]
pub(super) struct Expression {
    pub text: String,
    pub kind: ScalarKind,
    pub width: usize,
    precedence: Precedence,
    /// The bits of its lanes, if it is a literal.
    pub constant: Option<Few<u32>>,
}

pub(super) fn type_name(kind: ScalarKind, width: usize) -> &'static str {
    BasicType::vector(kind, width).name()
}

fn number(kind: ScalarKind, bits: u32) -> String {
    match (kind, f32::from_bits(bits)) {
        (Float, value) if value.is_finite() => format!("{value:?}"),
        (Float, value) => format!("({:?} / 0.0)", if value.is_nan() { 0.0 } else { value.signum() }),
        (Uint, _) if bits > 0xFFFF => format!("0x{bits:X}u"),
        (Uint, _) => format!("{bits}u"),
        _ if bits.cast_signed() == i32::MIN => "(-2147483647 - 1)".into(),
        _ => bits.cast_signed().to_string(),
    }
}

impl Expression {
    /// One that needs no parentheses anywhere.
    pub fn whole(text: String, kind: ScalarKind, width: usize) -> Expression {
        Expression { text, kind, width, precedence: Precedence::Whole, constant: None }
    }

    pub fn literal(kind: ScalarKind, bits: &[u32]) -> Expression {
        let scalar = |&bits: &u32| {
            let text = number(kind, bits);
            let precedence = if text.starts_with('-') { Precedence::Negation } else { Precedence::Whole };
            Expression { precedence, ..Expression::whole(text, kind, 1) }
        };
        let joined = match bits.iter().all(|&each| each == bits[0]) {
            true => scalar(&bits[0]).pick(&[0; 4][..bits.len()]),
            false => Expression::join(bits.iter().map(scalar).collect()),
        };
        Expression { constant: Some(bits.iter().copied().collect()), ..joined }
    }

    pub fn float(value: f32) -> Expression {
        Expression::literal(Float, &[value.to_bits()])
    }

    /// A call whose result has the type of its first argument.
    pub fn call(function: &str, arguments: &[Expression]) -> Expression {
        Expression::typed_call(function, arguments, arguments[0].kind, arguments[0].width)
    }

    pub fn typed_call(
        function: &str,
        arguments: &[Expression],
        kind: ScalarKind,
        width: usize,
    ) -> Expression {
        let length: usize = arguments.iter().map(|argument| ", ".len() + argument.text.len()).sum();
        let mut text = String::with_capacity(function.len() + length);
        text.push_str(function);
        for (number, argument) in arguments.iter().enumerate() {
            text.push_str(if number == 0 { "(" } else { ", " });
            text.push_str(&argument.text);
        }
        text.push(')');
        Expression::whole(text, kind, width)
    }

    /// A vector of parts that are of one kind.
    pub fn join(mut parts: Vec<Expression>) -> Expression {
        let (kind, width) = (parts[0].kind, parts.iter().map(|part| part.width).sum());
        if parts.iter().all(|part| part.width == 1 && part.text == parts[0].text) {
            parts.truncate(1);
        }
        match &parts[..] {
            [only] if only.width == width => parts.remove(0),
            _ => Expression::typed_call(type_name(kind, width), &parts, kind, width),
        }
    }

    /// The pieces of its text, as an operand of something that binds so tightly.
    fn within(&self, precedence: Precedence) -> [&str; 3] {
        if self.precedence >= precedence { ["", &self.text, ""] } else { ["(", &self.text, ")"] }
    }

    pub fn pick(self, lanes: &[usize]) -> Expression {
        let (kind, width) = (self.kind, lanes.len());
        if lanes.iter().copied().eq(0..self.width) || (self.width, width) == (1, 1) {
            return self;
        } else if self.width == 1 {
            return Expression::typed_call(type_name(kind, width), &[self], kind, width);
        }
        let mut text =
            if self.precedence == Precedence::Whole { self.text } else { format!("({})", self.text) };
        text.push('.');
        text.extend(lanes.iter().map(|&lane| char::from(b"xyzw"[lane])));
        Expression::whole(text, kind, width)
    }

    pub fn prefixed(self, operator: &str) -> Expression {
        let [open, text, close] = self.within(Precedence::Whole);
        let text = [operator, open, text, close].concat();
        Expression { text, precedence: Precedence::Negation, constant: None, ..self }
    }

    pub fn infix(&self, operator: &str, other: &Expression) -> Expression {
        let operands = if matches!(operator, "+" | "-") { Precedence::Product } else { Precedence::Negation };
        let text =
            [self.within(operands), [" ", operator, " "], other.within(operands)].as_flattened().concat();
        let precedence = if operator == "*" { Precedence::Product } else { Precedence::Loose };
        Expression { text, kind: self.kind, width: self.width.max(other.width), precedence, constant: None }
    }

    /// Compares lane by lane, by an operator's spelling for scalars.
    pub fn compared(&self, operator: &str, other: &Expression) -> Expression {
        let function = match operator {
            _ if self.width == 1 => {
                return Expression { kind: ScalarKind::Bool, ..self.infix(operator, other) };
            }
            "<" => "lessThan",
            "<=" => "lessThanEqual",
            ">" => "greaterThan",
            ">=" => "greaterThanEqual",
            "==" => "equal",
            "!=" => "notEqual",
            _ => unreachable!("`{operator}` is no comparison"),
        };
        Expression::typed_call(function, &[self.clone(), other.clone()], ScalarKind::Bool, self.width)
    }

    /// Whether any lane compares so with zero.
    pub fn any_is(&self, operator: &str) -> Expression {
        let truths = self.compared(operator, &Expression::literal(Float, &[0; 4][..self.width]));
        if self.width == 1 { truths } else { Expression::typed_call("any", &[truths], ScalarKind::Bool, 1) }
    }

    /// `self ? then : otherwise`, where `self` is one comparison.
    pub fn choosing(&self, then: &Expression, otherwise: &Expression) -> Expression {
        let [first, second] = [then, otherwise].map(|arm| arm.within(Precedence::Product).concat());
        let text = [&self.text, " ? ", &first, " : ", &second].concat();
        Expression { text, kind: then.kind, width: then.width, precedence: Precedence::Loose, constant: None }
    }

    /// The same numbers, as another kind.
    pub fn converted(self, kind: ScalarKind) -> Expression {
        let width = self.width;
        if self.kind == kind {
            self
        } else {
            Expression::typed_call(type_name(kind, width), &[self], kind, width)
        }
    }

    /// The same bits, as another kind.
    pub fn cast(self, kind: ScalarKind) -> Expression {
        let (width, function) = match (self.kind, kind) {
            (Float, Int) => (self.width, "floatBitsToInt"),
            (Float, Uint) => (self.width, "floatBitsToUint"),
            (Int, Float) => (self.width, "intBitsToFloat"),
            (Uint, Float) => (self.width, "uintBitsToFloat"),
            _ => return self.converted(kind),
        };
        Expression::typed_call(function, &[self], kind, width)
    }
}
