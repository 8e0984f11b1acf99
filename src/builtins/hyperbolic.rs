//! The hyperbolic functions. No step overflows unless the result does, and none cancels near zero.

use super::machine::{Lanes, Machine, Vector};
use crate::il::Opcode;
use std::f32::consts::{LN_2, LOG2_E};

/// Below this magnitude an odd function comes from its Taylor series, whose first missing term is under 5e-7 of it.
const SMALL: f32 = 0.25;

// Each series is that of `f(x) / x` in powers of `x * x`, highest first.
const SINH: [f32; 3] = [1.0 / 120.0, 1.0 / 6.0, 1.0];
const TANH: [f32; 4] = [-17.0 / 315.0, 2.0 / 15.0, -1.0 / 3.0, 1.0];
const ASINH: [f32; 4] = [-5.0 / 112.0, 3.0 / 40.0, -1.0 / 6.0, 1.0];
const ATANH: [f32; 5] = [1.0 / 9.0, 1.0 / 7.0, 1.0 / 5.0, 1.0 / 3.0, 1.0];

/// The series where `x` is small, and `otherwise` elsewhere.
fn series_or<M: Machine>(m: &mut Lanes<M>, series: &[f32], x: Vector<M>, otherwise: Vector<M>) -> Vector<M> {
    let (square, magnitude) = (m.mul(x, x), m.abs(x));
    let factor = m.polynomial(series, square);
    let (near_zero, excess) = (m.mul(factor, x), m.with(Opcode::Add, magnitude, -SMALL));
    m.if_negative(excess, near_zero, otherwise)
}

/// `exp(x) / 2` and `exp(-x) / 2`.
fn half_exponentials<M: Machine>(m: &mut Lanes<M>, x: Vector<M>) -> [Vector<M>; 2] {
    [LOG2_E, -LOG2_E].map(|factor| {
        let exponent = m.with(Opcode::Mul, x, factor);
        let exponent = m.with(Opcode::Add, exponent, -1.0);
        m.op(Opcode::Ex2, &[exponent])
    })
}

/// `(1 + x) / (1 - x)`.
fn sum_over_difference<M: Machine>(m: &mut Lanes<M>, x: Vector<M>) -> Vector<M> {
    let (sum, difference) = (m.with(Opcode::Add, x, 1.0), m.taken_from(1.0, x));
    m.div(sum, difference)
}

pub(super) fn sinh<M: Machine>(m: &mut Lanes<M>, x: Vector<M>) -> Vector<M> {
    let [rising, falling] = half_exponentials(m, x);
    let difference = m.sub(rising, falling);
    series_or(m, &SINH, x, difference)
}

pub(super) fn cosh<M: Machine>(m: &mut Lanes<M>, x: Vector<M>) -> Vector<M> {
    let [rising, falling] = half_exponentials(m, x);
    m.add(rising, falling)
}

pub(super) fn tanh<M: Machine>(m: &mut Lanes<M>, x: Vector<M>) -> Vector<M> {
    let magnitude = m.abs(x);
    let exponent = m.with(Opcode::Mul, magnitude, -2.0 * LOG2_E);
    let decay = m.op(Opcode::Ex2, &[exponent]);
    let decay = m.neg(decay);
    let ratio = sum_over_difference(m, decay);
    let signed = m.with_sign_of(x, ratio);
    series_or(m, &TANH, x, signed)
}

/// `log(|x| + sqrt(x*x + 1))`, with the sign of `x`.
pub(super) fn asinh<M: Machine>(m: &mut Lanes<M>, x: Vector<M>) -> Vector<M> {
    let (magnitude, one, half) = (m.abs(x), m.splat(1.0), m.splat(0.5));
    let square = m.mad(x, x, one);
    // The bound takes over when the square overflows, and halving keeps the sum in range.
    let (root, bound) = (m.sqrt(square), m.add(magnitude, one));
    let root = m.min(root, bound);
    let mean = m.op(Opcode::Lrp, &[half, magnitude, root]);
    let (logarithm, ln_2) = (m.op(Opcode::Lg2, &[mean]), m.splat(LN_2));
    let logarithm = m.mad(logarithm, ln_2, ln_2);
    let signed = m.with_sign_of(x, logarithm);
    series_or(m, &ASINH, x, signed)
}

/// `2 asinh(sqrt((x - 1) / 2))`, which unlike the logarithm is accurate near 1.
pub(super) fn acosh<M: Machine>(m: &mut Lanes<M>, x: Vector<M>) -> Vector<M> {
    let excess = m.with(Opcode::Add, x, -1.0);
    let half = m.with(Opcode::Mul, excess, 0.5);
    let root = m.sqrt(half);
    let half_angle = asinh(m, root);
    m.add(half_angle, half_angle)
}

pub(super) fn atanh<M: Machine>(m: &mut Lanes<M>, x: Vector<M>) -> Vector<M> {
    let ratio = sum_over_difference(m, x);
    let logarithm = m.op(Opcode::Lg2, &[ratio]);
    let half = m.with(Opcode::Mul, logarithm, 0.5 * LN_2);
    series_or(m, &ATANH, x, half)
}
