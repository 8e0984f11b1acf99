//! The inverse trigonometric functions, which the IL lacks, as minimax polynomials.

use super::machine::{Lanes, Machine, Vector};
use crate::il::Opcode;
use std::f32::consts::{FRAC_PI_2, PI};

/// `acos(x) / sqrt(1 - x)` on 0..=1, highest power first. `acos` comes out within 5e-5, and exact at 0 and 1.
const ACOS: [f32; 4] = [-0.021_641_394, 0.077_981_37, -0.213_301_32, FRAC_PI_2];
/// `atan(x) / x` on 0..=1 in powers of `x * x`, highest first. `atan` comes out within 2e-5.
const ATAN: [f32; 5] = [0.020_844_331, -0.085_154_82, 0.180_158_32, -0.330_304_56, 0.999_866_3];

fn acos_of_magnitude<M: Machine>(m: &mut Lanes<M>, x: Vector<M>) -> Vector<M> {
    let magnitude = m.abs(x);
    let rest = m.taken_from(1.0, magnitude);
    let (root, factor) = (m.sqrt(rest), m.polynomial(&ACOS, magnitude));
    m.mul(root, factor)
}

/// `mirror - angle` where `test` is negative, else `angle`.
fn reflected_if<M: Machine>(m: &mut Lanes<M>, test: Vector<M>, mirror: f32, angle: Vector<M>) -> Vector<M> {
    let reflected = m.taken_from(mirror, angle);
    m.if_negative(test, reflected, angle)
}

/// The angle of a point in the first quadrant.
fn quadrant_angle<M: Machine>(m: &mut Lanes<M>, y: Vector<M>, x: Vector<M>, origin_safe: bool) -> Vector<M> {
    let (smaller, mut larger) = (m.min(y, x), m.max(y, x));
    if origin_safe {
        larger = m.with(Opcode::Max, larger, f32::MIN_POSITIVE);
    }
    let ratio = m.div(smaller, larger);
    let square = m.mul(ratio, ratio);
    let factor = m.polynomial(&ATAN, square);
    let (angle, excess) = (m.mul(factor, ratio), m.sub(x, y));
    reflected_if(m, excess, FRAC_PI_2, angle)
}

pub(super) fn asin<M: Machine>(m: &mut Lanes<M>, x: Vector<M>) -> Vector<M> {
    let complement = acos_of_magnitude(m, x);
    let angle = m.taken_from(FRAC_PI_2, complement);
    m.with_sign_of(x, angle)
}

pub(super) fn acos<M: Machine>(m: &mut Lanes<M>, x: Vector<M>) -> Vector<M> {
    let angle = acos_of_magnitude(m, x);
    reflected_if(m, x, PI, angle)
}

pub(super) fn atan<M: Machine>(m: &mut Lanes<M>, slope: Vector<M>) -> Vector<M> {
    let (rise, run) = (m.abs(slope), m.splat(1.0));
    let angle = quadrant_angle(m, rise, run, false);
    m.with_sign_of(slope, angle)
}

/// The origin, which the language leaves undefined, gives 0.
pub(super) fn atan2<M: Machine>(m: &mut Lanes<M>, y: Vector<M>, x: Vector<M>) -> Vector<M> {
    let (rise, run) = (m.abs(y), m.abs(x));
    let angle = quadrant_angle(m, rise, run, true);
    let angle = reflected_if(m, x, PI, angle);
    m.with_sign_of(y, angle)
}
