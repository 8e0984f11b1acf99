//! Branch-free functions of one number, which vectorise. docs/executor.md states their error bounds.

/// Adding this leaves a float of magnitude below 2^22, rounded to a whole number, in the low bits.
const ROUNDER: f32 = 12_582_912.0;
/// The same for a double.
pub(super) const DOUBLE_ROUNDER: f64 = 6_755_399_441_055_744.0;
const SIGN: u32 = 1 << 31;

/// Past this, [`sin`] and [`cos`] lose accuracy.
pub(super) const LARGEST_ANGLE: f32 = 1e8;

/// Minimax polynomials, highest power first. `sin(2 pi t) / t` in `t * t`, for `t` up to a quarter.
const SINE: [f32; 5] = [39.710_583, -76.574_95, 81.602_23, -41.341_68, std::f32::consts::TAU];
/// `2^f` for `f` within a half of 0.
const EXP2: [f32; 6] =
    [0.001_326_525, 0.009_671_184, 0.055_507_295, 0.240_222_47, std::f32::consts::LN_2 - 1.8e-7, 1.0];
/// `log2((1 + s) / (1 - s)) / s` in `s * s`, for `s` up to 0.172.
const LOG2: [f32; 4] = [0.431_759_74, 0.576_713_4, 0.961_798_85, 2.885_39];

/// The even and the odd powers are summed apart, so that neither sum waits for the other.
#[inline(always)]
fn polynomial<const N: usize>(coefficients: &[f32; N], x: f32) -> f32 {
    let (square, mut sums) = (x * x, [coefficients[0], coefficients[1]]);
    for index in 2..N - 1 {
        sums[index % 2] = sums[index % 2] * square + coefficients[index];
    }
    (sums[(N - 1) % 2] * x + sums[N % 2]) * x + coefficients[N - 1]
}

/// The nearest whole number to a value in 0..2^22. Unlike `as`, it is two vector instructions.
#[inline(always)]
pub(crate) fn to_whole(value: f32) -> u32 {
    (value + ROUNDER).to_bits() & 0x3F_FFFF
}

/// Clamps; NaN gives `low`.
#[inline(always)]
pub(crate) fn clamp(value: f32, low: f32, high: f32) -> f32 {
    let raised = if value > low { value } else { low };
    if raised < high { raised } else { high }
}

/// An angle as a part of a turn, within a half of 0. Doubles keep large angles accurate.
#[inline(always)]
fn turns(angle: f32) -> f32 {
    let turns = f64::from(angle) * (1.0 / std::f64::consts::TAU);
    (turns - (turns + DOUBLE_ROUNDER - DOUBLE_ROUNDER)) as f32
}

#[inline(always)]
fn sine_of_quarter(turns: f32, sign: f32) -> f32 {
    let sine = turns * polynomial(&SINE, turns * turns);
    (if sine > 1.0 { 1.0 } else { sine }).copysign(sign)
}

#[inline(always)]
pub(super) fn sin(angle: f32) -> f32 {
    let turns = turns(angle);
    let (near, far) = (turns.abs(), 0.5 - turns.abs());
    sine_of_quarter(if near < far { near } else { far }, turns)
}

#[inline(always)]
pub(super) fn cos(angle: f32) -> f32 {
    let rest = 0.25 - turns(angle).abs();
    sine_of_quarter(rest.abs(), rest)
}

/// Results below 2^-125 are 0, since processors are very slow with subnormal numbers.
#[inline(always)]
pub(super) fn exp2(x: f32) -> f32 {
    let bounded = clamp(x, -125.0, 128.0);
    let shifted = bounded + ROUNDER;
    let fraction = polynomial(&EXP2, bounded - (shifted - ROUNDER));
    let power = f32::from_bits(fraction.to_bits().wrapping_add(shifted.to_bits() << 23));
    let power = if x < -125.0 { 0.0 } else { power };
    if x.is_nan() { x } else { power }
}

#[inline(always)]
pub(super) fn log2(x: f32) -> f32 {
    const ROOT_OF_HALF: u32 = std::f32::consts::FRAC_1_SQRT_2.to_bits();
    // A subnormal's bits, read as an integer, are its value times 2^149.
    let subnormal = x < f32::MIN_POSITIVE;
    let bits = (if subnormal { x.to_bits() as i32 as f32 } else { x }).to_bits().wrapping_sub(ROOT_OF_HALF);
    let exponent = (bits as i32 >> 23) as f32 - if subnormal { 149.0 } else { 0.0 };
    let mantissa = f32::from_bits((bits & 0x7F_FFFF) + ROOT_OF_HALF);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let outside = if x == 0.0 { f32::NEG_INFINITY } else { f32::NAN };
    let whole = if x < f32::INFINITY { exponent } else { x };
    (if x > 0.0 { whole } else { outside }) + s * polynomial(&LOG2, s * s)
}

/// A power with the special cases of C's `powf`, given `exp2(exponent * log2(base.abs()))`.
#[inline(always)]
pub(super) fn finish_power(base: f32, exponent: f32, magnitude: f32) -> f32 {
    let magnitude = if (exponent == 0.0) | (base.abs() == 1.0) { 1.0 } else { magnitude };
    let (whole, half) = (exponent.floor() == exponent, exponent * 0.5);
    let sign = if whole & (half.floor() != half) { base.to_bits() & SIGN } else { 0 };
    let undefined = !whole & (base < 0.0) & (base > f32::NEG_INFINITY);
    if undefined { f32::NAN } else { f32::from_bits(magnitude.to_bits() | sign) }
}
