//! Each numeric built-in function and integer operator against a 64-bit reference over its domain: at run time, and folded
//! by the checker and by the optimiser.

mod bits;
mod matrices;

use crate::harness::{Build, ENGINES, Random, Values, run, values};
use esslc::{BasicType, Stage, Version};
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

/// An expression of floats, whose arguments are `a`, `b` and `c`.
struct Subject<'s> {
    version: Version,
    call: &'s str,
    arguments: &'s [BasicType],
    result: BasicType,
}

const NAMES: [&str; 3] = ["a", "b", "c"];
const VECTORS: [BasicType; 4] = [BasicType::Float, BasicType::Vec2, BasicType::Vec3, BasicType::Vec4];

impl Subject<'_> {
    /// Gives `judge` how each result was got, its arguments and itself. `pick` makes a component of an argument.
    fn exercise(&self, mut pick: impl FnMut(usize) -> f32, judge: impl Fn(&str, &Values, &[f32])) {
        let Subject { call, result, .. } = *self;
        let declared = || NAMES.into_iter().zip(self.arguments);
        let sample = |_| {
            let mut components = |index, count| (0..count).map(|_| pick(index)).collect();
            declared()
                .enumerate()
                .map(|(index, (name, ty))| (name.into(), components(index, ty.components())))
                .collect()
        };
        let samples: Vec<Values> = (0..SAMPLES).map(sample).collect();
        let (header, input, output) = match self.version {
            Version::Es100 => ("", "attribute", "varying"),
            _ => ("#version 300 es\n", "in", "out"),
        };
        let inputs: String = declared().map(|(name, ty)| format!("{input} {ty} {name}; ")).collect();
        let source =
            format!("{header}{inputs}{output} {result} result; void main() {{ result = {result}({call}); }}");
        for build in Build::ALL {
            let shader = build.compile(Stage::Vertex, &source).unwrap();
            for engine in ENGINES {
                let how = format!("at {build:?} on {engine:?}");
                for (arguments, outputs) in samples.iter().zip(run(&shader, engine, &values([]), &samples)) {
                    judge(&how, arguments, &outputs.unwrap()["result"]);
                }
            }
        }
        let literal = |value: &f32| match self.version {
            Version::Es100 => format!("{value:?}"),
            _ => format!("uintBitsToFloat({}u)", value.to_bits()),
        };
        for qualifier in ["const", ""] {
            let mut source = format!("{header}{output} {result} results[{FOLDED_SAMPLES}]; void main() {{");
            for (index, arguments) in samples[..FOLDED_SAMPLES].iter().enumerate() {
                source += "{";
                for (name, ty) in declared() {
                    let components: Vec<_> = arguments[name].iter().map(literal).collect();
                    source += &format!("{qualifier} {ty} {name} = {ty}({});", components.join(", "));
                }
                source +=
                    &format!("{qualifier} {result} result = {result}({call}); results[{index}] = result; }}");
            }
            let shader = Build::O1.compile(Stage::Vertex, &(source + "}")).unwrap();
            let moves = FOLDED_SAMPLES * result.columns();
            assert!(shader.instructions().len() <= moves, "{call} is not folded:\n{shader}");
            let outputs = run(&shader, ENGINES[0], &values([]), &[values([])]).remove(0).unwrap();
            for (arguments, actual) in samples.iter().zip(outputs["results"].chunks(result.components())) {
                judge("when folded", arguments, actual);
            }
        }
    }

    /// The reference gives NaN where the language leaves the result open.
    fn is_close(&self, domains: &[Domain], tolerance: f64, reference: Reference) {
        let mut random = Random(7);
        self.exercise(
            |index| sample(&mut random, domains[index]),
            |how, arguments, actual| {
                let wide: Vec<Vec<f64>> =
                    arguments.values().map(|v| v.iter().map(|&x| x.into()).collect()).collect();
                for (expected, &actual) in reference(&wide).into_iter().zip(actual) {
                    let error = (expected - f64::from(actual)).abs();
                    let is_close = expected.is_nan() || error <= tolerance * expected.abs().max(1.0);
                    let is_close = is_close && !(tolerance == INVERSE_TRIGONOMETRY && error > tolerance);
                    assert!(is_close, "{} of {arguments:?} {how} is {actual}, not {expected}", self.call);
                }
            },
        );
    }

    /// The reference takes the bits of each argument's components, and gives those of the result's.
    fn has_bits(&self, pick: fn(&mut Random) -> u32, reference: impl Fn(&[Vec<u32>]) -> Vec<u32>) {
        let (mut random, bits) =
            (Random(7), |floats: &[f32]| floats.iter().map(|it| it.to_bits()).collect::<Vec<_>>());
        self.exercise(
            |_| f32::from_bits(pick(&mut random)),
            |how, arguments, actual| {
                let arguments: Vec<_> = arguments.values().map(|floats| bits(floats)).collect();
                assert_eq!(bits(actual), reference(&arguments), "{} of {arguments:x?} {how}", self.call);
            },
        );
    }
}

fn check_in(
    version: Version,
    call: &str,
    widths: &[usize],
    domains: &[Domain],
    tolerance: f64,
    reference: Reference,
) {
    for result in widths.iter().map(|width| VECTORS[width - 1]) {
        Subject { version, call, arguments: &vec![result; domains.len()], result }
            .is_close(domains, tolerance, reference);
    }
}

fn check(call: &str, widths: &[usize], domains: &[Domain], tolerance: f64, reference: Reference) {
    check_in(Version::Es100, call, widths, domains, tolerance, reference);
}

type Function = fn(f64, f64, f64) -> f64;

/// A function that works component by component.
fn each_in(version: Version, call: &str, domains: &[Domain], tolerance: f64, function: Function) {
    check_in(version, call, &[1, 4], domains, tolerance, &|arguments| {
        let at = |index: usize, lane: usize| arguments.get(index).map_or(0.0, |argument| argument[lane]);
        (0..arguments[0].len()).map(|lane| function(at(0, lane), at(1, lane), at(2, lane))).collect()
    });
}

fn each(call: &str, domains: &[Domain], tolerance: f64, function: Function) {
    each_in(Version::Es100, call, domains, tolerance, function);
}

fn each_300(call: &str, domains: &[Domain], tolerance: f64, function: Function) {
    each_in(Version::Es300, call, domains, tolerance, function);
}

fn of_300<'s>(call: &'s str, arguments: &'s [BasicType], result: BasicType) -> Subject<'s> {
    Subject { version: Version::Es300, call, arguments, result }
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
fn hyperbolic_functions() {
    for domain in [UNIT, (-20.0, 20.0)] {
        each_300("sinh(a)", &[domain], TIGHT, |a, _, _| a.sinh());
        each_300("cosh(a)", &[domain], TIGHT, |a, _, _| a.cosh());
    }
    // `exp` overflows here, and half of it does not.
    each_300("sinh(a)", &[(-89.4, -88.0)], 1e-5, |a, _, _| a.sinh());
    each_300("cosh(a)", &[(88.0, 89.4)], 1e-5, |a, _, _| a.cosh());
    for domain in [ANY, (-1e3, 1e3), (-3e38, 3e38)] {
        each_300("tanh(a)", &[domain], TIGHT, |a, _, _| a.tanh());
        each_300("asinh(a)", &[domain], TIGHT, |a, _, _| a.asinh());
    }
    each_300("tanh(a)", &[(20.0, 1e3)], 0.0, |_, _, _| 1.0);
    for domain in [(1.0, 9.0), (1.0, 3e38)] {
        each_300("acosh(a)", &[domain], TIGHT, |a, _, _| a.acosh());
    }
    each_300("atanh(a)", &[(-0.9999, 0.9999)], TIGHT, |a, _, _| a.atanh());
}

#[test]
fn hyperbolic_functions_keep_their_relative_accuracy_near_zero() {
    for domain in [(1e-20, 1e-6), (-0.5, -1e-3)] {
        each_300("sinh(a) / a", &[domain], TIGHT, |a, _, _| a.sinh() / a);
        each_300("tanh(a) / a", &[domain], TIGHT, |a, _, _| a.tanh() / a);
        each_300("asinh(a) / a", &[domain], TIGHT, |a, _, _| a.asinh() / a);
        each_300("atanh(a) / a", &[domain], TIGHT, |a, _, _| a.atanh() / a);
    }
    each_300("acosh(a) * 4096.0", &[(1.0, 1.0001)], TIGHT, |a, _, _| a.acosh() * 4096.0);
}

#[test]
fn rounding() {
    for domain in [ANY, (-1e10, 1e10)] {
        each_300("trunc(a)", &[domain], 0.0, |a, _, _| a.trunc());
        // Halving makes ties of the whole samples.
        each_300("roundEven(a * 0.5)", &[domain], 0.0, |a, _, _| (a * 0.5).round_ties_even());
        each_300("round(a * 0.5)", &[domain], 0.0, |a, _, _| (a * 0.5).round_ties_even());
    }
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
