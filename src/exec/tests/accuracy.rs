//! The vector functions keep the bounds that docs/executor.md states.

use crate::exec::math;

const SPECIAL: [f32; 15] = {
    let (infinity, subnormal) = (f32::INFINITY, 1e-42);
    [0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 0.5, -0.5, 1e30, subnormal, infinity, -infinity, f32::NAN]
};

fn sweep(low: f64, high: f64) -> impl Iterator<Item = f32> {
    (0..=50_021).map(move |step| (low + (high - low) * f64::from(step) / 50_021.0) as f32)
}

#[test]
fn sine_and_cosine() {
    for angle in sweep(-7.0, 7.0).chain(sweep(-1e5, 1e5)).chain(sweep(0.0, math::LARGEST_ANGLE.into())) {
        let (sine, cosine) = f64::from(angle).sin_cos();
        assert!((f64::from(math::sin(angle)) - sine).abs() < 3e-7, "sin({angle})");
        assert!((f64::from(math::cos(angle)) - cosine).abs() < 3e-7, "cos({angle})");
        assert!(math::sin(angle).abs() <= 1.0 && math::cos(angle).abs() <= 1.0);
    }
    assert_eq!((math::sin(0.0), math::cos(0.0), math::sin(std::f32::consts::FRAC_PI_2)), (0.0, 1.0, 1.0));
    assert!(math::sin(f32::NAN).is_nan() && math::cos(f32::INFINITY).is_nan());
}

#[test]
fn powers_and_logarithms_of_two() {
    for x in sweep(-125.0, 127.99) {
        let power = f64::from(x).exp2();
        assert!((f64::from(math::exp2(x)) / power - 1.0).abs() < 3e-7, "exp2({x})");
    }
    for x in sweep(-149.0, 127.99).map(f32::exp2).chain(sweep(0.5, 2.0)) {
        let logarithm = f64::from(x).log2();
        assert!((f64::from(math::log2(x)) - logarithm).abs() <= 3e-7 * logarithm.abs(), "log2({x})");
    }
    for whole in -125..128 {
        assert_eq!(math::exp2(whole as f32), 2f32.powi(whole));
        assert_eq!(math::log2(2f32.powi(whole)), whole as f32);
    }
}

fn pow(base: f32, exponent: f32) -> f32 {
    math::finish_power(base, exponent, math::exp2(exponent * math::log2(base.abs())))
}

#[test]
fn powers() {
    for (base, exponent) in sweep(0.001, 30.0).zip([0.45, 2.2, -3.0, 12.0].into_iter().cycle()) {
        let power = f64::from(base).powf(exponent.into());
        let bound = 3e-7 * (1.0 + power.log2().abs());
        assert!((f64::from(pow(base, exponent)) / power - 1.0).abs() < bound, "pow({base}, {exponent})");
    }
}

#[test]
fn special_values_follow_the_reference() {
    let alike = |actual: f32, expected: f32| {
        let close =
            actual == expected || (actual - expected).abs() <= 2.4e-38 + 4e-5 * expected.abs().min(f32::MAX);
        if expected.is_nan() {
            actual.is_nan()
        } else {
            close && actual.is_sign_negative() == expected.is_sign_negative()
        }
    };
    for a in SPECIAL {
        assert!(alike(math::exp2(a), libm::exp2f(a)) && alike(math::log2(a), libm::log2f(a)), "{a}");
        for b in SPECIAL {
            assert!(alike(pow(a, b), libm::powf(a, b)), "pow({a}, {b})");
        }
    }
}
