//! Counted loops of every form against plain simulation.

use crate::harness::{Build, ENGINES, Random, Values, run};
use esslc::il::Opcode;
use esslc::{Options, Profile, Stage};

const LOOPS: usize = 400;
const MOST_TRIPS: usize = 300;

type Comparison = fn(&f32, &f32) -> bool;
/// Each operator, and the one that means the same with its operands swapped.
const COMPARISONS: [(&str, &str, Comparison); 6] = [
    ("<", ">", f32::lt),
    ("<=", ">=", f32::le),
    (">", "<", f32::gt),
    (">=", "<=", f32::ge),
    ("==", "==", f32::eq),
    ("!=", "!=", f32::ne),
];

/// A loop that ends, with its number of trips, the sum of its indices, and the index that it leaves.
fn random_loop(random: &mut Random) -> Option<(String, [f32; 3])> {
    let (ty, unit) =
        random.pick(&[("int", 1.0), ("int", 1.0), ("float", 1.0), ("float", 0.25), ("float", 0.1)]);
    let literal = |value: f32| if ty == "int" { format!("{value}") } else { format!("{value:?}") };
    let [start, limit] = [(); 2].map(|()| random.between(-12, 40) as f32 * unit);
    let size = random.between(1, 7) as f32 * unit;
    let (step, advance) = match random.below(9) {
        0 | 1 => (1.0, random.pick(&["i++", "++i"]).to_owned()),
        2 => (-1.0, random.pick(&["i--", "--i"]).to_owned()),
        3 | 4 => (size, format!("i += {}", literal(size))),
        5 => (-size, format!("i -= {}", literal(size))),
        6 => (-size, format!("i += {}", literal(-size))),
        7 => (size, format!("i -= {}", literal(-size))),
        _ => (size, format!("i = i + {}", literal(size))),
    };
    let (operator, mirrored, holds) = random.pick(&COMPARISONS);
    let (start_text, limit_text) = (literal(start), literal(limit));
    let test = if random.percent(80) {
        format!("i {operator} {limit_text}")
    } else {
        format!("{limit_text} {mirrored} i")
    };

    let body = "trips++; sum += float(i) * scale;";
    let form = random.below(5);
    let source = match form {
        0 => format!("{ty} i = {start_text}; do {{ {body} {advance}; }} while ({test}); last = float(i);"),
        1 => format!("{ty} i = {start_text}; while ({test}) {{ {body} {advance}; }} last = float(i);"),
        2 => format!("{ty} i = {start_text}; for (; {test}; {advance}) {{ {body} }} last = float(i);"),
        3 => format!("{ty} i; for (i = {start_text}; {test}; {advance}) {{ {body} }} last = float(i);"),
        _ => format!("for ({ty} i = {start_text}; {test}; {advance}) {{ {body} }}"),
    };
    let (mut index, mut trips, mut sum) = (start, 0, 0.0);
    while (form == 0 && trips == 0) || holds(&index, &limit) {
        (trips, sum, index) = (trips + 1, sum + index, index + step);
        if trips > MOST_TRIPS {
            return None;
        }
    }
    Some((source, [trips as f32, sum, if form == 4 { 0.0 } else { index }]))
}

#[test]
fn loops_run_as_often_as_simulation_says() {
    let mut random = Random(1);
    let uniforms = crate::harness::values([("scale", &[1.0])]);
    for (text, expected) in std::iter::repeat_with(|| random_loop(&mut random)).flatten().take(LOOPS) {
        let source = format!(
            "uniform float scale; invariant varying vec3 result;
             void main() {{
                 float trips = 0.0, sum = 0.0, last = 0.0;
                 {text}
                 result = vec3(trips, sum, last);
             }}"
        );
        // These must get an exact count. Other forms may get a cap and a `BRK` instead.
        let is_counted = text.contains("for (") && !text.contains("i = i");
        for build in Build::ALL {
            let shader = match build.compile(Stage::Vertex, &source) {
                Err(_) if build == Build::Flat && !is_counted => continue,
                compiled => compiled.unwrap_or_else(|error| panic!("`{text}` at {build:?}: {error}")),
            };
            let breaks = shader.instructions().iter().any(|instruction| instruction.opcode == Opcode::Brk);
            assert!(!(is_counted && breaks), "`{text}` at {build:?} has no exact count");
            for engine in ENGINES {
                let outputs = run(&shader, engine, &uniforms, &[Values::new()]).remove(0).unwrap();
                assert_eq!(outputs["result"], expected, "`{text}` at {build:?} on {engine:?}");
            }
        }
    }
}

/// A loop over 32-bit integers near an end of their range or near zero, its trips, and whether its index wraps.
fn random_integer_loop(random: &mut Random) -> Option<(String, usize, bool)> {
    let (ty, suffix, range) =
        random.pick(&[("int", "", i64::from(i32::MIN)..1 << 31), ("uint", "u", 0..1_i64 << 32)]);
    let wrapped = |number: i64| (number - range.start).rem_euclid(1 << 32) + range.start;
    let (centre, unit) = (random.pick(&[0, 1 << 24, 1 << 31]), random.pick(&[1, 1, 1, 1 << 26]));
    let [start, limit] = [(); 2].map(|()| wrapped(centre + i64::from(random.between(-20, 20)) * unit));
    let (size, (sign, direction)) =
        (i64::from(random.between(1, 7)) * unit, random.pick(&[('+', 1), ('-', -1)]));
    let advance = if size == 1 { format!("i{sign}{sign}") } else { format!("i {sign}= {size}{suffix}") };
    let (operator, _, holds) = random.pick(&COMPARISONS);
    let (mut index, mut trips, mut wraps) = (start, 0, false);
    while holds(&((index - limit).signum() as f32), &0.0) {
        let next = index + direction * size;
        (index, trips, wraps) = (wrapped(next), trips + 1, wraps || !range.contains(&next));
        if trips > MOST_TRIPS {
            return None;
        }
    }
    Some((format!("for ({ty} i = {start}{suffix}; i {operator} {limit}{suffix}; {advance})"), trips, wraps))
}

#[test]
fn an_integer_loop_is_counted_unless_its_index_wraps() {
    let (mut random, mut wrapping) = (Random(1), 0);
    for (head, trips, wraps) in
        std::iter::repeat_with(|| random_integer_loop(&mut random)).flatten().take(LOOPS)
    {
        let source =
            format!("#version 300 es\nout float result; void main() {{ result = 0.0; {head} result++; }}");
        let warnings = esslc::check(Stage::Vertex, &[&source], &Options::new(Profile::Es3)).diagnostics;
        let codes: Vec<_> = warnings.iter().map(|warning| warning.code()).collect();
        assert_eq!(codes, Vec::from_iter(wraps.then_some("X0008")), "`{head}`");
        wrapping += usize::from(wraps);
        for build in [Build::O0, Build::O1] {
            let shader = build.compile(Stage::Vertex, &source).unwrap();
            let breaks = shader.instructions().iter().any(|instruction| instruction.opcode == Opcode::Brk);
            assert_eq!(breaks, wraps, "`{head}` at {build:?}");
            for engine in ENGINES {
                let outputs = run(&shader, engine, &Values::new(), &[Values::new()]).remove(0).unwrap();
                assert_eq!(outputs["result"], [trips as f32], "`{head}` at {build:?} on {engine:?}");
            }
        }
    }
    assert!(wrapping > LOOPS / 20, "only {wrapping} indices wrap");
}
