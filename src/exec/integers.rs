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
