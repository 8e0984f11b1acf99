//! The functions that the output defines for itself, where GLSL has none or leaves a case undefined.

use super::Writer;
use super::expression::{Expression, type_name};
use crate::ScalarKind::{self, Float, Int, Uint};
use rustc_hash::FxHashSet;

/// A function of `a`, `b` and `c`, which have the types that it is called with.
pub(super) struct Helper {
    name: &'static str,
    result: ScalarKind,
    /// `None` for one that is written for scalars, and gives a lane for each lane of its arguments.
    width: Option<usize>,
    body: &'static str,
}

const fn lanewise(name: &'static str, result: ScalarKind, body: &'static str) -> Helper {
    Helper { name, result, width: None, body }
}

const fn four_floats(name: &'static str, body: &'static str) -> Helper {
    Helper { name, result: Float, width: Some(4), body }
}

/// An address clamped to 0..=b. A NaN fails the first test.
pub(super) const INDEX: Helper = lanewise("index", Int, "return a > 0.0 ? (a < float(b) ? int(a) : b) : 0;");
pub(super) const SELECT: Helper = lanewise("ifNegative", Float, "return a < 0.0 ? b : c;");
pub(super) const SELECT_INTEGERS: Helper = Helper { result: Int, ..SELECT };

/// A driver's division may be 2.5 ulp out, and integer division and `mod` need whole quotients exact.
pub(super) const DIVIDE: Helper = lanewise(
    "divide",
    Float,
    "float quotient = a / b, whole = floor(quotient + 0.5);
    return whole * b == a ? whole : quotient;",
);

/// `pow` takes neither a negative base nor `0^0`.
pub(super) const POWER: Helper = lanewise(
    "power",
    Float,
    "float result = pow(fract(b) == 0.0 ? abs(a) : a, b);
    return b == 0.0 ? 1.0 : a < 0.0 && fract(b * 0.5) == 0.5 ? -result : result;",
);

// GLSL 1.20 lacks these two.
pub(super) const TRUNCATE: Helper = lanewise("truncate", Float, "return a < 0.0 ? ceil(a) : floor(a);");
pub(super) const ROUND: Helper = lanewise(
    "roundToEven",
    Float,
    "float below = floor(a), rest = a - below;
    return rest > 0.5 || (rest == 0.5 && fract(below * 0.5) != 0.0) ? below + 1.0 : below;",
);

pub(super) const DISTANCES: Helper = four_floats("distances", "return vec4(1.0, a.x * b.x, a.y, b.y);");
pub(super) const COSINE_AND_SINE: Helper =
    four_floats("cosineAndSine", "return vec4(cos(a), sin(a), 0.0, 0.0);");
pub(super) const EXPONENTIAL: Helper =
    four_floats("exponentialParts", "return vec4(exp2(floor(a)), fract(a), exp2(a), 1.0);");
pub(super) const LOGARITHM: Helper = four_floats(
    "logarithmParts",
    "float logarithm = log2(abs(a)), exponent = floor(logarithm);
    return vec4(exponent, abs(a) / exp2(exponent), logarithm, 1.0);",
);

// GLSL defines no division by zero, and no remainder of a negative number.
pub(super) const UNSIGNED_QUOTIENT: Helper =
    lanewise("divide", Uint, "return b == 0u ? 0xFFFFFFFFu : a / max(b, 1u);");
pub(super) const UNSIGNED_REMAINDER: Helper =
    lanewise("remainder", Uint, "return b == 0u ? 0xFFFFFFFFu : a % max(b, 1u);");
pub(super) const QUOTIENT: Helper = lanewise(
    "divide",
    Int,
    "uint size = uint(abs(a)) / max(uint(abs(b)), 1u);
    return b == 0 ? -1 : int((a < 0) != (b < 0) ? 0u - size : size);",
);
pub(super) const REMAINDER: Helper = lanewise(
    "remainder",
    Int,
    "uint size = uint(abs(a)) % max(uint(abs(b)), 1u);
    return b == 0 ? -1 : int(a < 0 ? 0u - size : size);",
);

// A driver may fold a test for NaN away, unless it is made on the bits.
pub(super) const TO_INT: Helper = lanewise(
    "toInt",
    Int,
    "if ((floatBitsToInt(a) & 0x7FFFFFFF) > 0x7F800000) return 0;
    return a >= 2147483648.0 ? 0x7FFFFFFF : int(max(a, -2147483648.0));",
);
pub(super) const TO_UINT: Helper = lanewise(
    "toUint",
    Uint,
    "if (floatBitsToUint(a) > 0x7F800000u) return 0u;
    return a >= 4294967296.0 ? 0xFFFFFFFFu : uint(a);",
);

// GLSL 3.30 has no `packHalf2x16`, and that of GLSL ES may round either way.
pub(super) const TO_HALF: Helper = lanewise(
    "toHalf",
    Int,
    "int bits = floatBitsToInt(a), size = bits & 0x7FFFFFFF, minus = (bits >> 16) & 0x8000;
    if (size > 0x7F800000) return 0x7E00;
    if (size < 0x38800000) return minus | int(roundEven(abs(a) * 16777216.0));
    return minus | min((size - 0x38000000 + 0xFFF + ((size >> 13) & 1)) >> 13, 0x7C00);",
);
pub(super) const FROM_HALF: Helper = lanewise(
    "fromHalf",
    Float,
    "int size = a & 0x7FFF, bits = size < 0x7C00 ? (size << 13) + 0x38000000 : (size << 13) | 0x7F800000;
    if (size < 0x400) bits = floatBitsToInt(float(size) * 5.9604644775390625e-8);
    return intBitsToFloat(bits | ((a & 0x8000) << 16));",
);

/// The definitions so far, each after those that it calls.
#[derive(Default)]
pub(super) struct Helpers {
    pub text: String,
    heads: FxHashSet<String>,
}

impl Helpers {
    /// Adds a function, unless it is there.
    pub fn define(&mut self, head: String, body: &str) {
        if !self.heads.contains(&head) {
            self.text +=
                &format!("{}{head} {{\n    {body}\n}}\n", if self.heads.is_empty() { "" } else { "\n" });
            self.heads.insert(head);
        }
    }
}

impl Writer<'_> {
    pub fn helper(&mut self, helper: &Helper, arguments: &[Expression]) -> Expression {
        let (name, width) = (self.names.get(helper.name), helper.width.unwrap_or(arguments[0].width));
        let parameters: Vec<_> = arguments
            .iter()
            .zip(["a", "b", "c"])
            .map(|(it, name)| Expression::whole(name.into(), it.kind, it.width))
            .collect();
        let typed: Vec<_> =
            parameters.iter().map(|it| [type_name(it.kind, it.width), &it.text].join(" ")).collect();
        let head = [type_name(helper.result, width), " ", &name, "(", &typed.join(", "), ")"].concat();
        if helper.width.is_some() || width == 1 {
            self.helpers.define(head, helper.body);
        } else if !self.helpers.heads.contains(&head) {
            let lane = |lane| {
                self.helper(helper, &parameters.iter().map(|it| it.clone().pick(&[lane])).collect::<Vec<_>>())
            };
            let body = format!("return {};", Expression::join((0..width).map(lane).collect()).text);
            self.helpers.define(head, &body);
        }
        Expression::typed_call(&name, arguments, helper.result, width)
    }
}
