//! Each numeric built-in function against a 64-bit reference over its domain: at run time, and folded
//! by the checker and by the optimiser.

use crate::harness::{Build, ENGINES, Random, Values, run, values};
use esslc::Stage;
use std::f64::consts::PI;

const SAMPLES: usize = 512;
const FOLDED_SAMPLES: usize = 12;
/// Errors are relative to the larger of 1 and the right value.
const TIGHT: f64 = 4e-6;
const INVERSE_TRIGONOMETRY: f64 = 1e-4;

/// The least and greatest value of an argument's components.
type Domain = (f64, f64);
const ANY: Domain = (-8.0, 8.0);
const UNIT: Domain = (-1.0, 1.0);
const POSITIVE: Domain = (0.001, 900.0);

/// The arguments, each a vector of the width under test, give the result's components.
type Reference<'r> = &'r dyn Fn(&[Vec<f64>]) -> Vec<f64>;

/// A quarter of the values are whole or on the domain's edge, where steps and poles lie.
fn sample(random: &mut Random, (low, high): Domain) -> f32 {
    let value = low + (high - low) * random.below(1 << 20) as f64 / f64::from(1 << 20);
    match random.below(16) {
        0 => low as f32,
        1 => high as f32,
        2 | 3 => value.round().clamp(low, high) as f32,
        _ => value as f32,
    }
}

/// `call` names its arguments `a`, `b` and `c`. The reference gives NaN where the language leaves it open.
fn check(call: &str, widths: &[usize], domains: &[Domain], tolerance: f64, reference: Reference) {
    let mut random = Random(7);
    for &width in widths {
        let ty = ["float", "vec2", "vec3", "vec4"][width - 1];
        let arguments = |_| {
            let names = ["a", "b", "c"].map(String::from).into_iter();
            names
                .zip(domains)
                .map(|(name, &domain)| (name, (0..width).map(|_| sample(&mut random, domain)).collect()))
                .collect()
        };
        let samples: Vec<Values> = (0..SAMPLES).map(arguments).collect();
        let judge = |how: &str, arguments: &Values, actual: &[f32]| {
            let wide: Vec<Vec<f64>> =
                arguments.values().map(|v| v.iter().map(|&x| x.into()).collect()).collect();
            for (expected, &actual) in reference(&wide).into_iter().zip(actual) {
                let error = (expected - f64::from(actual)).abs();
                let is_close = expected.is_nan() || error <= tolerance * expected.abs().max(1.0);
                let is_close = is_close && !(tolerance == INVERSE_TRIGONOMETRY && error > tolerance);
                assert!(is_close, "{call} of {arguments:?} {how} is {actual}, not {expected}");
            }
        };
        let source =
            format!("attribute {ty} a, b, c; varying {ty} result; void main() {{ result = {ty}({call}); }}");
        for build in Build::ALL {
            let shader = build.compile(Stage::Vertex, &source).unwrap();
            for engine in ENGINES {
                for (arguments, outputs) in samples.iter().zip(run(&shader, engine, &values([]), &samples)) {
                    judge(&format!("at {build:?} on {engine:?}"), arguments, &outputs.unwrap()["result"]);
                }
            }
        }
        for qualifier in ["const", ""] {
            let mut source = format!("varying {ty} results[{FOLDED_SAMPLES}]; void main() {{");
            for (index, arguments) in samples[..FOLDED_SAMPLES].iter().enumerate() {
                source += "{";
                for (name, components) in arguments {
                    source += &format!(
                        "{qualifier} {ty} {name} = {ty}({});",
                        format!("{components:?}").trim_matches(['[', ']'])
                    );
                }
                source += &format!("{qualifier} {ty} result = {ty}({call}); results[{index}] = result; }}");
            }
            let shader = Build::O1.compile(Stage::Vertex, &(source + "}")).unwrap();
            assert!(shader.instructions().len() <= FOLDED_SAMPLES, "{call} is not folded:\n{shader}");
            let outputs = run(&shader, ENGINES[0], &values([]), &[values([])]).remove(0).unwrap();
            for (arguments, actual) in samples.iter().zip(outputs["results"].chunks(width)) {
                judge("when folded", arguments, actual);
            }
        }
    }
}

/// A function that works component by component.
fn each(call: &str, domains: &[Domain], tolerance: f64, function: fn(f64, f64, f64) -> f64) {
    check(call, &[1, 4], domains, tolerance, &|arguments| {
        let at = |index: usize, lane: usize| arguments.get(index).map_or(0.0, |argument| argument[lane]);
        (0..arguments[0].len()).map(|lane| function(at(0, lane), at(1, lane), at(2, lane))).collect()
    });
}

#[test]
fn angles_and_trigonometry() {
    each("radians(a)", &[(-720.0, 720.0)], TIGHT, |a, _, _| a * PI / 180.0);
    each("degrees(a)", &[ANY], TIGHT, |a, _, _| a * 180.0 / PI);
    each("sin(a)", &[(-100.0, 100.0)], TIGHT, |a, _, _| a.sin());
    each("cos(a)", &[(-100.0, 100.0)], TIGHT, |a, _, _| a.cos());
    each("tan(a)", &[(-1.5, 1.5)], TIGHT, |a, _, _| a.tan());
    each("asin(a)", &[UNIT], INVERSE_TRIGONOMETRY, |a, _, _| a.asin());
    each("acos(a)", &[UNIT], INVERSE_TRIGONOMETRY, |a, _, _| a.acos());
    for domain in [(-2.0, 2.0), (-1e4, 1e4)] {
        each("atan(a)", &[domain], INVERSE_TRIGONOMETRY, |a, _, _| a.atan());
        each("atan(a, b)", &[domain, (-2.0, 2.0)], INVERSE_TRIGONOMETRY, |y, x, _| {
            if x == 0.0 && y == 0.0 { f64::NAN } else { (y + 0.0).atan2(x) }
        });
    }
}

#[test]
fn exponentials() {
    each("pow(a, b)", &[(0.0, 9.0), (0.125, 6.0)], TIGHT, |a, b, _| a.powf(b));
    each("pow(a, b)", &[(0.25, 9.0), (-4.0, 0.0)], TIGHT, |a, b, _| a.powf(b));
    each("exp(a)", &[(-20.0, 20.0)], TIGHT, |a, _, _| a.exp());
    each("exp2(a)", &[(-100.0, 100.0)], TIGHT, |a, _, _| a.exp2());
    each("log(a)", &[POSITIVE], TIGHT, |a, _, _| a.ln());
    each("log2(a)", &[POSITIVE], TIGHT, |a, _, _| a.log2());
    each("sqrt(a)", &[(0.0, 900.0)], TIGHT, |a, _, _| a.sqrt());
    each("inversesqrt(a)", &[POSITIVE], TIGHT, |a, _, _| 1.0 / a.sqrt());
}

#[test]
fn common_functions() {
    each("abs(a)", &[ANY], 0.0, |a, _, _| a.abs());
    each("sign(a)", &[UNIT], 0.0, |a, _, _| f64::from(a > 0.0) - f64::from(a < 0.0));
    each("floor(a)", &[ANY], 0.0, |a, _, _| a.floor());
    each("ceil(a)", &[ANY], 0.0, |a, _, _| a.ceil());
    each("fract(a)", &[ANY], TIGHT, |a, _, _| a - a.floor());
    for divisors in [(0.5, 5.0), (-5.0, -0.5)] {
        each("mod(a, b)", &[ANY, divisors], TIGHT, |a, b, _| a - b * (a / b).floor());
    }
    each("min(a, b)", &[ANY, ANY], 0.0, |a, b, _| a.min(b));
    each("max(a, b)", &[ANY, ANY], 0.0, |a, b, _| a.max(b));
    each("clamp(a, b, c)", &[ANY, (-4.0, 0.0), (0.0, 4.0)], 0.0, f64::clamp);
    each("mix(a, b, c)", &[ANY, ANY, (-0.5, 1.5)], TIGHT, |a, b, t| a * (1.0 - t) + b * t);
    each("step(a, b)", &[UNIT, UNIT], 0.0, |edge, x, _| f64::from(x >= edge));
    each("smoothstep(a, b, c)", &[(-4.0, -1.0), (0.0, 4.0), ANY], TIGHT, |low, high, x| {
        let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    });
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `s * a + t * b`.
fn blend(s: f64, a: &[f64], t: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| s * a + t * b).collect()
}

#[test]
fn geometry() {
    let all = &[1, 2, 3, 4];
    let length = |v: &[f64]| dot(v, v).sqrt();
    check("length(a)", all, &[ANY], TIGHT, &|v| vec![length(&v[0])]);
    check("distance(a, b)", all, &[ANY, ANY], TIGHT, &|v| vec![length(&blend(1.0, &v[0], -1.0, &v[1]))]);
    check("dot(a, b)", all, &[UNIT, ANY], TIGHT, &|v| vec![dot(&v[0], &v[1])]);
    check("normalize(a)", all, &[ANY], TIGHT, &|v| v[0].iter().map(|x| x / length(&v[0])).collect());
    check("cross(a, b)", &[3], &[UNIT, ANY], TIGHT, &|v| {
        [(1, 2), (2, 0), (0, 1)].map(|(i, j)| v[0][i] * v[1][j] - v[0][j] * v[1][i]).to_vec()
    });
    check("faceforward(a, b, c)", all, &[ANY, UNIT, UNIT], 0.0, &|v| {
        blend(if dot(&v[2], &v[1]) < 0.0 { 1.0 } else { -1.0 }, &v[0], 0.0, &v[0])
    });
    check("reflect(a, b)", all, &[UNIT, UNIT], TIGHT, &|v| {
        blend(1.0, &v[0], -2.0 * dot(&v[1], &v[0]), &v[1])
    });
    check("refract(a, b, float(c))", all, &[UNIT, UNIT, (0.4, 1.6)], 1e-4, &|v| {
        let (eta, cosine) = (v[2][0], dot(&v[1], &v[0]));
        match 1.0 - eta * eta * (1.0 - cosine * cosine) {
            k if k.abs() < 1e-4 => vec![],
            k if k < 0.0 => vec![0.0; 4],
            k => blend(eta, &v[0], -(eta * cosine + k.sqrt()), &v[1]),
        }
    });
}
