//! Random programs. Every build, on both executors and read back from text, must give what the
//! program's own tree says; where the tree has no answer, the builds must agree with each other.
//!
//! `ESSLC_FIRST_SEED` and `ESSLC_PROGRAMS` choose the programs, and `ESSLC_SHRINK` how many failures of each
//! kind are cut down and printed. `ESSLC_DUMP` names a file that gets the portable ones of GLSL ES 1.00 as JSON lines, for
//! another implementation to draw.

mod arithmetic;
mod blocks;
mod check;
mod evaluate;
mod expressions;
mod extended;
mod generate;
mod globals;
mod glsl;
mod order;
mod paths;
mod precision;
mod shrink;
mod statements;
mod tree;

use check::{Covered, Fault, check, uniforms};
use esslc::Stage;
use glsl::{Asides, glsl};
use serde_json::json;
use std::collections::BTreeMap;
use tree::{Language, Program};

const QUICK_RUN: u64 = 250;
/// The least percentage of programs that must put each thing to the test: about two thirds of the usual.
type Floors = &'static [(Covered, u64)];
const FLOORS_100: Floors = &[
    (Covered::KnownAnswer, 50),
    (Covered::FlatBuild, 65),
    (Covered::LookupThroughStructParameter, 3),
    (Covered::CountedLoopPastCap, 14),
    (Covered::GlobalCounterPastCap, 3),
    (Covered::MinimumPrecision, 14),
    (Covered::TwinWithPolynomials, 3),
    (Covered::IndexedTemporaries, 6),
];
const FLOORS_LENIENT3: Floors = &[(Covered::KnownAnswer, 50), (Covered::IndexedConstants, 4)];
const FLOORS_300: Floors = &[
    (Covered::KnownAnswer, 50),
    (Covered::FlatBuild, 65),
    (Covered::CountedLoopPastCap, 12),
    (Covered::MinimumPrecision, 14),
    (Covered::IndexedTemporaries, 6),
    (Covered::IndexedConstants, 5),
    (Covered::IndexedBlock, 14),
    (Covered::FallThrough, 4),
];

/// A case for a suite, all `highp`. The colour is scrambled so that any small difference shows in eight bits.
fn portable_case(seed: u64, program: &Program) -> serde_json::Value {
    let program = Program { precisions: BTreeMap::new(), ..program.clone() };
    let fragment = glsl(&program, Asides::Dropped).replace("void main()", "void shade()")
        + "void main() { shade(); gl_FragColor = fract(gl_FragColor * (37.0 / 256.0) + 0.25); }\n";
    let attributes = json!({"position": [[-1, -1], [3, -1], [-1, 3]]});
    json!({
        "name": format!("random/{seed}"),
        "vertex": "attribute vec4 position; void main() { gl_Position = position; }",
        "fragment": fragment,
        "scene": {"size": [4, 3], "attributes": attributes, "uniforms": uniforms(&program)},
    })
}

#[test]
fn random_programs_agree_in_100() {
    agree(Language::Es100, FLOORS_100);
}

#[test]
fn random_programs_agree_in_lenient3() {
    agree(Language::Lenient3, FLOORS_LENIENT3);
}

#[test]
fn random_programs_agree_in_300() {
    agree(Language::Es300, FLOORS_300);
}

fn agree(language: Language, floors: Floors) {
    let setting =
        |name, default| std::env::var(name).map_or(default, |text: String| text.parse().expect(name));
    let (first, count) = (setting("ESSLC_FIRST_SEED", 0), setting("ESSLC_PROGRAMS", QUICK_RUN));
    let (dump_path, mut dump) =
        (std::env::var_os("ESSLC_DUMP").filter(|_| language == Language::Es100), String::new());
    let (mut coverage, mut failures) =
        (BTreeMap::from_iter(floors.iter().map(|&(covered, _)| (covered, 0))), BTreeMap::new());
    for seed in first..first + count {
        let (program, style) = generate::generate(seed, language);
        match check(&program) {
            Ok(covered) => {
                covered.iter().for_each(|&covered| *coverage.entry(covered).or_default() += 1);
                let is_portable = program.stage == Stage::Fragment && !style.textures && !style.lenient;
                if dump_path.is_some() && is_portable && covered.contains(&Covered::KnownAnswer) {
                    dump += &format!("{}\n", portable_case(seed, &program));
                }
            }
            Err(Fault { kind, .. }) => {
                println!("seed {seed}, a {} shader: {kind}, in {style:?}", program.stage);
                let so_far: &mut u64 = failures.entry(kind.clone()).or_default();
                *so_far += 1;
                if *so_far <= setting("ESSLC_SHRINK", 1) {
                    let small = shrink::shrink(program, |smaller| {
                        check(smaller).is_err_and(|fault| fault.kind == kind)
                    });
                    println!("{}\n", check(&small).unwrap_err().details);
                }
            }
        }
    }
    dump_path.iter().for_each(|path| std::fs::write(path, &dump).unwrap());
    println!("{count} programs covered {coverage:#?}");
    assert!(failures.is_empty(), "{failures:#?}");
    for &(covered, floor) in floors {
        assert!(
            count < QUICK_RUN || 100 * coverage[&covered] >= floor * count,
            "too few programs cover {covered:?}"
        );
    }
}

#[test]
fn shrinking_keeps_the_fault_and_little_else() {
    let source = |program: &Program| glsl(program, Asides::Kept);
    let has_fault = |program: &Program| {
        let source = source(program);
        source.contains("continue;")
            && esslc::check(program.stage, &[source], &program.options).value.is_some()
    };
    let program = (0..).map(|seed| generate::generate(seed, Language::Es100).0).find(has_fault).unwrap();
    let small = shrink::shrink(program.clone(), has_fault);
    let statements = |program: &Program| source(program).lines().filter(|line| line.starts_with(' ')).count();
    assert!(has_fault(&small) && 2 * statements(&small) < statements(&program), "{}", source(&small));
}
