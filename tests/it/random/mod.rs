//! Random programs. Every build, on both executors and read back from text, must give what the
//! program's own tree says; where the tree has no answer, the builds must agree with each other.
//!
//! `ESSLC_FIRST_SEED` and `ESSLC_PROGRAMS` choose the programs, and `ESSLC_SHRINK` how many failures of each
//! kind are cut down and printed.
//!
//! `generate` makes a `tree` from a seed, `glsl` writes it, `evaluate` works out its answer, and `check` holds the
//! compiler to that.

mod arithmetic;
mod blocks;
mod check;
mod dump;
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

use check::{Covered, Fault, check};
use glsl::{Asides, glsl};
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

/// A number from the environment.
fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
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
    let (first, count) = (setting("ESSLC_FIRST_SEED", 0), setting("ESSLC_PROGRAMS", QUICK_RUN));
    let (mut coverage, mut failures) =
        (BTreeMap::from_iter(floors.iter().map(|&(covered, _)| (covered, 0))), BTreeMap::new());
    for seed in first..first + count {
        let (program, style) = generate::generate(seed, language);
        match check(&program) {
            Ok(covered) => covered.into_iter().for_each(|covered| *coverage.entry(covered).or_default() += 1),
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
