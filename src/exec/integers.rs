//! The integer opcodes that processors have no vector instruction for, in a form that vectorises.
//!
//! A double holds any 32-bit integer, and comes near enough to the quotient of two for its whole part to be exact.
//! So these give the same bits as the opcodes' formulas.

use crate::bits::Bits;

/// The low 32 bits of a number's whole part, if that is below 2^51.
#[inline(always)]
fn whole_part(value: f64) -> u32 {
    (value.trunc() + super::math::DOUBLE_ROUNDER).to_bits() as u32
}

/// `IDIV` or `UDIV`, then `IMOD` or `UMOD`, by whether `T` is signed.
#[inline(always)]
pub(super) fn divide<T: From<Bits> + Into<f64>>(a: f32, b: f32) -> (f32, f32) {
    let quotient = whole_part(T::from(a.into()).into() / T::from(b.into()).into());
    let remainder = a.to_bits().wrapping_sub(quotient.wrapping_mul(b.to_bits()));
    let by_zero = if b.to_bits() == 0 { u32::MAX } else { 0 };
    (f32::from_bits(quotient | by_zero), f32::from_bits(remainder | by_zero))
}

/// `F2I` or `F2U`, given the type's least and greatest value.
#[inline(always)]
pub(super) fn from_float(value: f32, least: f64, greatest: f64) -> f32 {
    let value = if value.is_nan() { 0.0 } else { f64::from(value) };
    let raised = if value > least { value } else { least };
    f32::from_bits(whole_part(if raised < greatest { raised } else { greatest }))
}

#[test]
fn doubles_give_the_bits_of_the_formulas() {
    use crate::il::{Opcode, eval};
    let near_powers =
        (0..32).flat_map(|power| [-1, 0, 1].map(|step| (1_u32 << power).wrapping_add_signed(step)));
    let edges = [
        0x4EFF_FFFF,
        0x4F00_0000,
        0x4F7F_FFFF,
        0x4F80_0000,
        0x3F7F_FFFF,
        0x7F80_0000,
        0x7FC0_0000,
        1_000_003,
    ];
    let all: Vec<_> =
        near_powers.chain(edges).flat_map(|bits| [bits, !bits, bits ^ 1 << 31]).map(f32::from_bits).collect();
    for (a, b) in all.iter().flat_map(|&a| all.iter().map(move |&b| (a, b))) {
        let (signed, unsigned) = (divide::<i32>(a, b), divide::<u32>(a, b));
        for (opcode, result) in [
            (Opcode::Idiv, signed.0),
            (Opcode::Imod, signed.1),
            (Opcode::Udiv, unsigned.0),
            (Opcode::Umod, unsigned.1),
            (Opcode::F2i, from_float(a, i32::MIN.into(), i32::MAX.into())),
            (Opcode::F2u, from_float(a, 0.0, u32::MAX.into())),
        ] {
            let sources = [a, b, b].map(Bits::from);
            assert_eq!(Bits::from(result), eval::scalar(opcode, sources), "{opcode:?} {sources:x?}");
        }
    }
}
