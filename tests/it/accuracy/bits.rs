//! Whatever is right to the bit: integers, conversions and packing. Integers go in and out through the bit casts.

use super::of_300;
use crate::harness::Random;
use esslc::BasicType::{Float, Vec2, Vec4};
use half::f16;

/// Small integers, the ends of both ranges, and anything.
fn any_integer(random: &mut Random) -> u32 {
    match random.below(4) {
        0 => random.between(-3, 40) as u32,
        1 => {
            random.pick(&[0, 1, u32::MAX, 1 << 31, (1 << 31) - 1, (1 << 31) + 1, 0x7F80_0001, (1 << 24) + 1])
        }
        _ => (random.below(1 << 16) << 16 | random.below(1 << 16)) as u32,
    }
}

/// Floats around the ranges of the packed formats, those that are no numbers, and anything.
fn any_float(random: &mut Random) -> u32 {
    match random.below(4) {
        0 => random
            .pick(&[
                0.0,
                -0.0,
                1.0,
                -1.0,
                0.5,
                65_520.0,
                3e9,
                -3e9,
                1e-7,
                f32::INFINITY,
                -f32::INFINITY,
                f32::NAN,
            ])
            .to_bits(),
        1 => any_integer(random),
        _ => (random.between(-100_000, 100_000) as f32 / 70_000.0).to_bits(),
    }
}

/// Checks an expression of `A`, `B` and `C` as ints and as uints. The reference's result is cut to 32 bits.
fn integers(expression: &str, reference: fn(i64, i64, i64) -> i64) {
    for is_signed in [true, false] {
        integers_of(is_signed, expression, reference);
    }
}

fn integers_of(is_signed: bool, expression: &str, reference: fn(i64, i64, i64) -> i64) {
    let (to, from, ty) = if is_signed {
        ("floatBitsToInt", "intBitsToFloat", "ivec4")
    } else {
        ("floatBitsToUint", "uintBitsToFloat", "uvec4")
    };
    let word = |word: &str| match word {
        "A" | "B" | "C" => format!("{to}({})", word.to_lowercase()),
        _ => word.to_owned(),
    };
    let words: Vec<_> = expression.split(' ').map(word).collect();
    let wide = |bits: u32| if is_signed { i64::from(bits as i32) } else { i64::from(bits) };
    of_300(&format!("{from}({ty}({}))", words.join(" ")), &[Vec4; 3], Vec4).has_bits(any_integer, |v| {
        (0..4).map(|lane| reference(wide(v[0][lane]), wide(v[1][lane]), wide(v[2][lane])) as u32).collect()
    });
}

#[test]
fn arithmetic_wraps() {
    integers("A + B", |a, b, _| a + b);
    integers("A - B", |a, b, _| a - b);
    integers("A * B", |a, b, _| a.wrapping_mul(b));
    integers("- A", |a, _, _| -a);
    // The language leaves division by zero open, and the IL does not.
    integers("A / B", |a, b, _| a.checked_div(b).unwrap_or(-1));
    integers("A % B", |a, b, _| a.checked_rem(b).unwrap_or(-1));
}

#[test]
fn bit_operators() {
    integers("A & B", |a, b, _| a & b);
    integers("A | B", |a, b, _| a | b);
    integers("A ^ B", |a, b, _| a ^ b);
    integers("~ A", |a, _, _| !a);
    integers("A << B", |a, b, _| a << (b & 31));
    // The left operand alone says whether a shift is signed.
    integers("A >> ivec4( B )", |a, b, _| a >> (b & 31));
    integers("A >> uvec4( B )", |a, b, _| a >> (b & 31));
}

#[test]
fn integer_functions() {
    integers_of(true, "abs( A )", |a, _, _| a.abs());
    integers_of(true, "sign( A )", |a, _, _| a.signum());
    integers("min( A , B )", |a, b, _| a.min(b));
    integers("max( A , B )", |a, b, _| a.max(b));
    integers("clamp( A , B , C )", |a, low, high| a.max(low).min(high));
    integers("lessThan( A , B )", |a, b, _| (a < b).into());
    integers("lessThanEqual( A , B )", |a, b, _| (a <= b).into());
    integers("greaterThan( A , B )", |a, b, _| (a > b).into());
    integers("greaterThanEqual( A , B )", |a, b, _| (a >= b).into());
    integers("equal( A , B )", |a, b, _| (a == b).into());
    integers("notEqual( A , B )", |a, b, _| (a != b).into());
}

fn floats(call: &str, reference: fn(f32) -> u32) {
    of_300(call, &[Vec4], Vec4)
        .has_bits(any_float, |v| v[0].iter().map(|&a| reference(f32::from_bits(a))).collect());
}

#[test]
fn conversions() {
    integers("bvec4( A )", |a, _, _| (a != 0).into());
    integers("floatBitsToInt(vec4( A ))", |a, _, _| (a as f32).to_bits().into());
    floats("intBitsToFloat(ivec4(a))", |a| a as i32 as u32);
    floats("uintBitsToFloat(uvec4(a))", |a| a as u32);
}

#[test]
fn what_is_no_number_is_found_and_not_selected() {
    floats("isnan(a)", |a| f32::from(a.is_nan()).to_bits());
    floats("isinf(a)", |a| f32::from(a.is_infinite()).to_bits());
    floats("not(isnan(-a))", |a| f32::from(!a.is_nan()).to_bits());
    floats("mix(a, vec4(2.0), isnan(a))", |a| if a.is_nan() { 2.0 } else { a }.to_bits());
    floats("mix(vec4(2.0), a, not(isinf(a)))", |a| if a.is_infinite() { 2.0 } else { a }.to_bits());
}

fn packs(name: &str, half: fn(f32) -> u16) {
    of_300(&format!("uintBitsToFloat({name}(a))"), &[Vec2], Float).has_bits(any_float, |v| {
        let [low, high] = [0, 1].map(|lane| u32::from(half(f32::from_bits(v[0][lane]))));
        vec![low | high << 16]
    });
}

fn unpacks(name: &str, value: fn(u16) -> f32) {
    let call = format!("{name}(floatBitsToUint(a))");
    // Which NaN comes out is open.
    of_300(&format!("mix({call}, vec2(9.0), isnan({call}))"), &[Float], Vec2).has_bits(any_integer, |v| {
        [0, 16]
            .map(|shift| value((v[0][0] >> shift) as u16))
            .map(|it| if it.is_nan() { 9.0 } else { it }.to_bits())
            .to_vec()
    });
}

#[test]
fn packing() {
    packs("packSnorm2x16", |a| {
        (if a.is_nan() { -1.0 } else { a.clamp(-1.0, 1.0) } * 32767.0).round_ties_even() as i16 as u16
    });
    packs("packUnorm2x16", |a| (a.clamp(0.0, 1.0) * 65535.0).round_ties_even() as u16);
    packs("packHalf2x16", |a| if a.is_nan() { f16::NAN } else { f16::from_f32(a) }.to_bits());
    unpacks("unpackSnorm2x16", |half| (f64::from(half as i16) / 32767.0).max(-1.0) as f32);
    unpacks("unpackUnorm2x16", |half| (f64::from(half) / 65535.0) as f32);
    unpacks("unpackHalf2x16", |half| f16::from_bits(half).to_f32());
}
