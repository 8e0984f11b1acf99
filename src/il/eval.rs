//! What each arithmetic opcode computes, for constant folding and the reference interpreter alike.

use super::{Opcode, Shape, Test};

/// One lane of a lanewise opcode, or the result of one that reads only x.
///
/// A lone value has no neighbours, so its derivatives are 0.
pub(crate) fn scalar(opcode: Opcode, a: f32, b: f32, c: f32) -> f32 {
    match opcode {
        Opcode::Abs => a.abs(),
        Opcode::Add => a + b,
        Opcode::Arl if a.is_nan() => 0.0,
        Opcode::Arl | Opcode::Flr => a.floor(),
        Opcode::Cmp if a < 0.0 => b,
        Opcode::Cmp => c,
        Opcode::Cos => libm::cosf(a),
        Opcode::Ddx | Opcode::Ddy | Opcode::Sfl => 0.0,
        Opcode::Div => a / b,
        Opcode::Ex2 => libm::exp2f(a),
        Opcode::Frc => a - a.floor(),
        Opcode::Lg2 => libm::log2f(a),
        Opcode::Lrp => a * b + (1.0 - a) * c,
        Opcode::Mad => a * b + c,
        Opcode::Max if b > a || a.is_nan() => b,
        Opcode::Min if b < a || a.is_nan() => b,
        Opcode::Max | Opcode::Min | Opcode::Mov | Opcode::Swz => a,
        Opcode::Mul => a * b,
        Opcode::Pow => libm::powf(a, b),
        Opcode::Rcp => 1.0 / a,
        Opcode::Rsq => 1.0 / a.abs().sqrt(),
        Opcode::Seq => f32::from(a == b),
        Opcode::Sge => f32::from(a >= b),
        Opcode::Sgt => f32::from(a > b),
        Opcode::Sin => libm::sinf(a),
        Opcode::Sle => f32::from(a <= b),
        Opcode::Slt => f32::from(a < b),
        Opcode::Sne => f32::from(a != b),
        Opcode::Sqrt => a.sqrt(),
        Opcode::Ssg => f32::from(a > 0.0) - f32::from(a < 0.0),
        Opcode::Str => 1.0,
        Opcode::Sub => a - b,
        Opcode::Trunc => a.trunc(),
        _ => unreachable!("{opcode:?} does not work on single lanes"),
    }
}

/// All four lanes of any arithmetic opcode.
pub(crate) fn vector(opcode: Opcode, [a, b, c]: [[f32; 4]; 3]) -> [f32; 4] {
    let dot = |lanes| (1..lanes).fold(a[0] * b[0], |sum, lane: usize| sum + a[lane] * b[lane]);
    match opcode {
        Opcode::Dp2 => [dot(2); 4],
        Opcode::Dp3 => [dot(3); 4],
        Opcode::Dp4 => [dot(4); 4],
        Opcode::Dph => [dot(3) + b[3]; 4],
        Opcode::Dst => [1.0, a[1] * b[1], a[2], b[3]],
        Opcode::Exp => [libm::exp2f(a[0].floor()), a[0] - a[0].floor(), libm::exp2f(a[0]), 1.0],
        Opcode::Log => {
            let magnitude = a[0].abs();
            let exponent = libm::log2(f64::from(magnitude)).floor() as f32;
            [exponent, magnitude / libm::exp2f(exponent), libm::log2f(magnitude), 1.0]
        }
        Opcode::Scs => [libm::cosf(a[0]), libm::sinf(a[0]), 0.0, 0.0],
        Opcode::Xpd => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 0.0],
        _ if matches!(opcode.shape(), Shape::Replicated(_)) => [scalar(opcode, a[0], b[0], 0.0); 4],
        _ => std::array::from_fn(|lane| scalar(opcode, a[lane], b[lane], c[lane])),
    }
}

/// The `_SAT` suffix.
pub(crate) fn saturate(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// Whether one lane of the condition code passes a test.
pub(crate) fn passes(test: Test, value: f32) -> bool {
    match test {
        Test::False => false,
        Test::Less => value < 0.0,
        Test::Equal => value == 0.0,
        Test::LessEqual => value <= 0.0,
        Test::Greater => value > 0.0,
        Test::NotEqual => value != 0.0,
        Test::GreaterEqual => value >= 0.0,
        Test::True => true,
    }
}
