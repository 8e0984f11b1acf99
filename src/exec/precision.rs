//! Rounding to the least that a precision guarantees.

use super::blocks::BlockParts;
use super::declarations::{Declaration, declarations};
use crate::il::{Shader, Storage};
use crate::{Precision, ScalarKind};

/// `mediump` is a half float. `lowp` is ten bits of fixed point, from -2 to 2, which has no NaN.
pub(super) fn round(value: f32, precision: Option<Precision>) -> f32 {
    match precision {
        Some(Precision::Low) if value.is_nan() => 0.0,
        Some(Precision::Low) => (value * 256.0).round_ties_even().clamp(-512.0, 512.0) / 256.0,
        Some(Precision::Medium) => nearest_half(value),
        Some(Precision::High) | None => value,
    }
}

/// The nearest half float, with ties to even. It has ten bits of fraction, and no exponent below -14.
fn nearest_half(value: f32) -> f32 {
    const EXPONENT_BITS: u32 = 0x7F80_0000;
    const LEAST_NORMAL: f32 = 1.0 / 16384.0;
    const LARGEST: f32 = 65504.0;
    if !value.is_finite() {
        return value;
    }
    let step = f32::from_bits(value.to_bits() & EXPONENT_BITS).max(LEAST_NORMAL) / 1024.0;
    let rounded = (value / step).round_ties_even() * step;
    if rounded.abs() > LARGEST { f32::INFINITY.copysign(value) } else { rounded }
}

pub(super) fn round_all(registers: &mut [[f32; 4]], precisions: &[[Option<Precision>; 4]]) {
    for (value, &precision) in registers.as_flattened_mut().iter_mut().zip(precisions.as_flattened()) {
        *value = round(*value, precision);
    }
}

/// The declared precision of each float that a shader is given, by register and component. An integer has none.
#[derive(Clone)]
pub(super) struct Declared {
    pub inputs: Vec<[Option<Precision>; 4]>,
    pub uniforms: Vec<[Option<Precision>; 4]>,
    pub blocks: Vec<[Option<Precision>; 4]>,
}

impl Declared {
    pub fn new(shader: &Shader, block_parts: &BlockParts) -> Declared {
        let of_float = |(kind, precision): Declaration| precision.filter(|_| kind == ScalarKind::Float);
        let of_floats = |all: Vec<[Declaration; 4]>| all.into_iter().map(|it| it.map(of_float)).collect();
        Declared {
            inputs: of_floats(declarations(shader, Storage::Input)),
            uniforms: of_floats(declarations(shader, Storage::Uniform)),
            blocks: of_floats(block_parts.declarations(shader)),
        }
    }
}

#[test]
fn medium_precision_is_that_of_a_half_float() {
    // Every half float and every tie between two has these low bits clear. Their neighbours are tried too.
    for bits in (0..=u32::MAX).step_by(1 << 12).flat_map(|bits| [bits.wrapping_sub(1), bits, bits + 1]) {
        let value = f32::from_bits(bits);
        let (ours, theirs) = (nearest_half(value), half::f16::from_f32(value).to_f32());
        assert!(ours.to_bits() == theirs.to_bits() || (ours.is_nan() && theirs.is_nan()), "{value:e}");
    }
}
