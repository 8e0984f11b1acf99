//! Random programs. Every build, on both executors and read back from text, must give what the
//! program's own tree says; where the tree has no answer, the builds must agree with each other.
//!
//! `ESSLC_FIRST_SEED` and `ESSLC_PROGRAMS` choose the programs, and `ESSLC_SHRINK` how many failures are cut
//! down and printed. `ESSLC_DUMP` names a file that gets the portable ones as JSON lines, for another
//! implementation to draw.

mod evaluate;
mod expressions;
mod generate;
mod order;
mod shrink;
mod tree;

use crate::harness::{Build, ENGINES, Values, cannot_flatten, run, values};
use esslc::exec::Engine;
use esslc::il::Opcode;
use esslc::{Shader, Stage};
use serde_json::json;
use std::panic::catch_unwind;
use tree::Program;

const QUICK_RUN: u64 = 250;
/// The pixels of a picture of 4 by 3: enough for branches and loops to diverge.
const CELLS: [[u8; 2]; 12] =
    [[0, 0], [1, 0], [2, 0], [3, 0], [0, 1], [1, 1], [2, 1], [3, 1], [0, 2], [1, 2], [2, 2], [3, 2]];

type Outputs = Vec<Option<Values>>;

/// The right outputs, if the language fixes them.
fn answer(program: &Program) -> Option<Outputs> {
    order::of_functions(program)?;
    CELLS.iter().map(|cell| evaluate::evaluate(program, cell.map(f64::from)).ok()).collect()
}

fn uniforms(program: &Program) -> Values {
    let mut uniforms = Values::new();
    for (variable, numbers) in &program.initial {
        let (variable, mut numbers) = (&program.variables[*variable], numbers.iter());
        for (name, count) in program
            .leaves(&variable.name, variable.ty)
            .into_iter()
            .filter(|_| variable.qualifier == "uniform")
        {
            uniforms.insert(name, numbers.by_ref().take(count).map(|&number| number as f32).collect());
        }
    }
    uniforms
}

/// Where rounding matters, the pragma keeps the optimiser to exact rewrites.
fn source(program: &Program, is_exact: bool) -> String {
    format!("{}{}", if is_exact { "" } else { "#pragma STDGL invariant(all)\n" }, program.glsl())
}

/// What went wrong, in a way that survives shrinking, and the details.
type Fault = (String, String);

/// The SIMD executor has its own polynomials for these.
fn engines_round_alike(shader: &Shader) -> bool {
    let differs = |opcode| {
        matches!(opcode, Opcode::Sin | Opcode::Cos | Opcode::Scs | Opcode::Ex2 | Opcode::Lg2 | Opcode::Pow)
    };
    !shader.instructions().iter().any(|instruction| differs(instruction.opcode))
}

/// Gives whether the tree had the answer, and whether there was a flat build.
fn check(program: &Program) -> Result<[bool; 2], Fault> {
    let mut expected = answer(program);
    let (is_exact, mut is_flat) = (expected.is_some(), false);
    let (source, uniforms) = (source(program, is_exact), uniforms(program));
    let cells = CELLS.map(|cell| cell.map(f32::from));
    let invocations =
        cells.map(|[x, y]| values([("cell", &[x, y]), ("gl_FragCoord", &[x + 0.5, y + 0.5, 0.5, 1.0])]));
    for build in Build::ALL {
        let fault = |what: &str, details: String| (format!("{build:?} {what}"), details);
        let shader = match catch_unwind(|| build.compile(program.stage, &source)) {
            Ok(Ok(shader)) => shader,
            // Nested loops with no bound can use up the work limit before their own.
            Ok(Err(error)) if build == Build::Flat && (cannot_flatten(&error) || error.code() == "E0001") => {
                continue;
            }
            Ok(Err(error)) => {
                return Err(fault(&format!("is refused: {}", error.message()), error.to_string()));
            }
            Err(_) => return Err(fault("panics", String::new())),
        };
        is_flat |= build == Build::Flat;
        let read: Shader =
            shader.to_string().parse().map_err(|error| fault("cannot be read back", format!("{error}")))?;
        if read != shader {
            return Err(fault("changes when read back", shader.to_string()));
        }
        for engine in
            ENGINES.into_iter().filter(|&engine| engine == Engine::Reference || engines_round_alike(&read))
        {
            let actual = run(&read, engine, &uniforms, &invocations);
            let expected = expected.get_or_insert_with(|| actual.clone());
            // Infinities and NaNs are beyond what even the pragma promises.
            let is_finite = |outputs: &Option<Values>| {
                outputs.iter().flat_map(Values::values).flatten().all(|value| value.is_finite())
            };
            if let Some(place) = (0..CELLS.len())
                .find(|&place| is_finite(&expected[place]) && actual[place] != expected[place])
            {
                let (cell, actual, expected) = (CELLS[place], &actual[place], &expected[place]);
                let details = format!(
                    "cell {cell:?} gives {actual:?}, not {expected:?}\nuniforms: {uniforms:?}\n{shader}"
                );
                return Err(fault(
                    &format!("on {engine:?} {}", if is_exact { "is wrong" } else { "differs from O0" }),
                    details,
                ));
            }
        }
    }
    Ok([is_exact, is_flat])
}

/// A case for a suite. The colour is scrambled so that any small difference shows in eight bits.
fn portable_case(seed: u64, program: &Program) -> serde_json::Value {
    let fragment = program.glsl().replace("void main()", "void shade()")
        + "void main() { shade(); gl_FragColor = fract(gl_FragColor * (37.0 / 256.0) + 0.25); }\n";
    let attributes = json!({"position": [[-1, -1], [3, -1], [-1, 3]]});
    json!({
        "name": format!("random/{seed}"),
        "vertex": "attribute vec4 position; void main() { gl_Position = position; }",
        "fragment": fragment,
        "scene": {"size": [4, 3], "attributes": attributes, "uniforms": uniforms(program)},
    })
}

#[test]
fn random_programs_agree() {
    let setting =
        |name, default| std::env::var(name).map_or(default, |text: String| text.parse().expect(name));
    let (first, count) = (setting("ESSLC_FIRST_SEED", 0), setting("ESSLC_PROGRAMS", QUICK_RUN));
    let dump_path = std::env::var_os("ESSLC_DUMP");
    let (mut exact, mut flat, mut failures, mut dump) = (0, 0, 0, String::new());
    for seed in first..first + count {
        let (program, style) = generate::generate(seed);
        match check(&program) {
            Ok([is_exact, is_flat]) => {
                (exact, flat) = (exact + u64::from(is_exact), flat + u64::from(is_flat));
                if dump_path.is_some() && is_exact && !style.textures && program.stage == Stage::Fragment {
                    dump += &format!("{}\n", portable_case(seed, &program));
                }
            }
            Err((what, _)) => {
                println!("seed {seed}, a {} shader: {what}", program.stage);
                failures += 1;
                if failures <= setting("ESSLC_SHRINK", 2) {
                    let small = shrink::shrink(program, |smaller| {
                        check(smaller).is_err_and(|(other, _)| other == what)
                    });
                    println!(
                        "{}{}\n",
                        source(&small, answer(&small).is_some()),
                        check(&small).unwrap_err().1
                    );
                }
            }
        }
    }
    dump_path.iter().for_each(|path| std::fs::write(path, &dump).unwrap());
    println!("{count} programs: {exact} with a known answer, {flat} with a flat build, {failures} failed");
    assert_eq!(failures, 0);
    assert!(
        count < QUICK_RUN || (exact > count / 2 && flat > count / 2),
        "too few programs are fully checked"
    );
}

#[test]
fn shrinking_keeps_the_fault_and_little_else() {
    let has_fault = |program: &Program| {
        let source = program.glsl();
        source.contains("continue;")
            && esslc::check(program.stage, &[source], &Default::default()).value.is_some()
    };
    let program = (0..).map(|seed| generate::generate(seed).0).find(has_fault).unwrap();
    let small = shrink::shrink(program.clone(), has_fault);
    let statements = |program: &Program| program.glsl().lines().filter(|line| line.starts_with(' ')).count();
    assert!(has_fault(&small) && 2 * statements(&small) < statements(&program), "{}", small.glsl());
}
