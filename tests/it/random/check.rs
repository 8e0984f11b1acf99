//! Holds every build of one random program to its oracles.

use super::arithmetic::texel;
use super::evaluate::{Seen, evaluate};
use super::glsl::{Asides, glsl};
use super::tree::{ASIDE, Base, Declaration, MAIN_OUTPUT, Program};
use super::{order, precision};
use crate::harness::{Build, ENGINES, Values, cannot_flatten, run_with, values};
use esslc::exec::{Engine, Lookup, Textures};
use esslc::il::{File, Opcode};
use esslc::{Options, Shader};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The pixels of a picture of 4 by 3: enough for branches and loops to diverge.
pub const CELLS: [[u8; 2]; 12] =
    [[0, 0], [1, 0], [2, 0], [3, 0], [0, 1], [1, 1], [2, 1], [3, 1], [0, 2], [1, 2], [2, 2], [3, 2]];

/// For each cell, its outputs, or `None` if it discards.
type Outputs = Vec<Option<Values>>;

/// Something that checking a program put to the test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Covered {
    KnownAnswer,
    FlatBuild,
    LookupThroughStructParameter,
    /// A loop that drew no warning made more trips than `limits.loop_iterations`.
    CountedLoopPastCap,
    GlobalCounterPastCap,
    MinimumPrecision,
    /// A program with a twin uses a function that the SIMD executor computes its own way.
    TwinWithPolynomials,
    IndexedTemporaries,
    IndexedConstants,
    IndexedBlock,
    FallThrough,
}

pub struct Fault {
    /// What went wrong, in a way that survives shrinking.
    pub kind: String,
    pub details: String,
}

struct Texels;

impl Textures for Texels {
    fn sample(&self, lookup: &Lookup<'_>, mut channels: [&mut [f32]; 4]) {
        for (lane, (&s, &t)) in lookup.coordinates[0].iter().zip(lookup.coordinates[1]).enumerate() {
            for (channel, value) in channels.iter_mut().zip(texel(lookup.unit.into(), s.into(), t.into())) {
                channel[lane] = value as f32;
            }
        }
    }
}

/// The values of the uniforms outside blocks.
pub fn plain_uniforms(program: &Program) -> Values {
    let mut uniforms = Values::new();
    for (variable, numbers) in &program.initial {
        let (variable, mut numbers) = (&program.variables[*variable], numbers.iter());
        if variable.qualifier == "uniform" {
            for (name, count) in program.leaves(&variable.name, variable.ty) {
                uniforms.insert(name, numbers.by_ref().take(count).map(|&number| number as f32).collect());
            }
        }
    }
    uniforms
}

fn uniforms(program: &Program) -> Values {
    let mut uniforms = plain_uniforms(program);
    for (place, block) in program.blocks.iter().enumerate() {
        let words = block.words(program).into_iter().map(f32::from_bits);
        uniforms.insert(block.name(place), words.collect());
    }
    uniforms
}

/// The SIMD executor has its own polynomials for these.
fn has_polynomials(shader: &Shader) -> bool {
    let differs = |opcode| {
        matches!(opcode, Opcode::Sin | Opcode::Cos | Opcode::Scs | Opcode::Ex2 | Opcode::Lg2 | Opcode::Pow)
    };
    shader.instructions().iter().any(|instruction| differs(instruction.opcode))
}

/// The outputs that every implementation must give, if the language settles them.
pub fn answer(program: &Program, seen: &mut Seen) -> Option<Outputs> {
    order::of_functions(program)?;
    CELLS.iter().map(|cell| evaluate(program, cell.map(f64::from), seen).ok()).collect()
}

pub fn check(program: &Program) -> Result<BTreeSet<Covered>, Fault> {
    let attempt = || {
        let mut trial = Trial::new(program);
        Build::ALL.into_iter().try_for_each(|build| trial.build(build))?;
        Ok(trial.covered)
    };
    catch_unwind(AssertUnwindSafe(attempt))
        .unwrap_or_else(|_| Err(Fault { kind: "panics".into(), details: glsl(program, Asides::Kept) }))
}

/// One program, and what its builds must give.
struct Trial {
    /// With its precisions fitted to its values.
    program: Program,
    /// The program's, with the tight cap.
    options: Options,
    /// The tree gave the right outputs.
    is_exact: bool,
    /// Its precisions are mixed, and those outputs hold on any device.
    fits_precisions: bool,
    /// For each engine, the tree's outputs, or else those of the first build.
    expected: [Option<Outputs>; 2],
    covered: BTreeSet<Covered>,
}

impl Trial {
    fn new(program: &Program) -> Trial {
        let mut seen = Seen::default();
        let answer = answer(program, &mut seen);
        let (precisions, is_exact) = (precision::fit(program, &seen.needs), answer.is_some());
        let built_in = Declaration::Variable(MAIN_OUTPUT);
        let mut trial = Trial {
            fits_precisions: is_exact
                && precisions.get(&built_in).is_some_and(|it| *it == program.precisions[&built_in]),
            // Where rounding matters, invariance keeps the optimiser to exact rewrites.
            program: Program { precisions, is_invariant: !is_exact && !program.has_twin, ..program.clone() },
            options: program.options.clone(),
            is_exact,
            expected: [answer.clone(), answer],
            covered: BTreeSet::new(),
        };
        if is_exact {
            let mut sampled = seen.sampled.iter().map(|&variable| &program.variables[variable]);
            let is_passed =
                sampled.any(|it| it.qualifier != "uniform" && matches!(it.ty.base, Base::Struct(_)));
            trial.cover(Covered::KnownAnswer, true);
            trial.cover(Covered::LookupThroughStructParameter, is_passed);
            trial.cover(Covered::FallThrough, seen.falls_through);
            if program.has_tight_cap {
                trial.tighten_cap(&seen);
            }
        }
        trial
    }

    fn cover(&mut self, covered: Covered, is_covered: bool) {
        self.covered.extend(is_covered.then_some(covered));
    }

    /// Lowers the cap until only the loops that drew a warning are sure to fit under it.
    fn tighten_cap(&mut self, seen: &Seen) {
        let source = self.source(Asides::Dropped);
        let (lines, outcome): (Vec<_>, _) =
            (source.lines().collect(), esslc::check(self.program.stage, &[&source], &self.options));
        // The codes of warnings about loops start with X.
        let warnings = outcome.diagnostics.iter().filter(|warning| warning.code().starts_with('X'));
        let warned_lines = warnings.map(|warning| lines[warning.location().unwrap().line as usize - 1]);
        let words: BTreeSet<_> =
            warned_lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric())).collect();
        let warned =
            seen.trips.iter().filter(|(counter, _)| words.contains(&*self.program.variables[**counter].name));
        // The test that ends a loop takes a trip too.
        let cap = 1 + warned.map(|(_, &trips)| trips).max().unwrap_or(0);
        self.options.limits.loop_iterations = cap;
        for (&counter, _) in seen.trips.iter().filter(|(_, trips)| **trips > cap) {
            self.cover(Covered::CountedLoopPastCap, true);
            self.cover(Covered::GlobalCounterPastCap, counter < self.program.globals);
        }
    }

    fn source(&self, asides: Asides) -> String {
        glsl(&self.program, asides)
    }

    fn fault(&self, kind: String, details: String) -> Fault {
        let (source, limits) = (self.source(Asides::Kept), &self.options.limits);
        let limits = format!(
            "loop_iterations: {}, inlining: {}, merging: {}",
            limits.loop_iterations, limits.inlining, limits.merging
        );
        Fault {
            kind,
            details: format!("{source}{limits}\nuniforms: {:?}\n{details}", uniforms(&self.program)),
        }
    }

    /// The shader as read back from its text. `None` if it cannot be flat.
    fn compile(&self, build: Build, options: &Options, asides: Asides) -> Result<Option<Shader>, Fault> {
        let fault = |what: &str, details| self.fault(format!("{build:?} {what}"), details);
        let shader = match build.compile_with(options.clone(), self.program.stage, &self.source(asides)) {
            Ok(shader) => shader,
            // Nested loops with no bound can use up the work limit before their own.
            Err(error) if build == Build::Flat && (cannot_flatten(&error) || error.code() == "E0001") => {
                return Ok(None);
            }
            Err(error) => return Err(fault(&format!("is refused: {}", error.message()), error.to_string())),
        };
        match shader.to_string().parse::<Shader>() {
            Ok(read) if read == shader => Ok(Some(read)),
            Ok(_) => Err(fault("changes when read back", shader.to_string())),
            Err(error) => Err(fault("cannot be read back", error.to_string())),
        }
    }

    fn run(&self, shader: &Shader, engine: Engine) -> Outputs {
        let invocations = CELLS.map(|cell| {
            let [x, y] = cell.map(f32::from);
            let mut inputs = values([("cell", &[x, y]), ("gl_FragCoord", &[x + 0.5, y + 0.5, 0.5, 1.0])]);
            for (variable, numbers) in self.program.initial_in(cell.map(f64::from)) {
                let name = self.program.variables[variable].name.clone();
                inputs.insert(name, numbers.into_iter().map(|number| number as f32).collect());
            }
            inputs
        });
        let mut outputs = run_with(&Texels, shader, engine, &uniforms(&self.program), &invocations);
        outputs.iter_mut().flatten().for_each(|outputs| drop(outputs.remove(ASIDE)));
        outputs
    }

    fn build(&mut self, build: Build) -> Result<(), Fault> {
        let Some(shader) = self.compile(build, &self.options, Asides::Dropped)? else { return Ok(()) };
        let twin =
            if self.program.has_twin { self.compile(build, &self.options, Asides::Kept)? } else { None };
        let starved = if self.fits_precisions { precision::starve(&shader) } else { None };
        for (covered, file) in [
            (Covered::IndexedTemporaries, File::Temp),
            (Covered::IndexedConstants, File::Constant),
            (Covered::IndexedBlock, File::Block),
        ] {
            let mut registers =
                shader.instructions().iter().flat_map(|it| it.sources()).map(|it| it.register);
            self.cover(covered, registers.any(|it| it.file == file && it.relative.is_some()));
        }
        self.cover(Covered::FlatBuild, build == Build::Flat);
        self.cover(Covered::TwinWithPolynomials, twin.is_some() && has_polynomials(&shader));
        self.cover(Covered::MinimumPrecision, starved.is_some());

        for (index, engine) in ENGINES.into_iter().enumerate() {
            let actual = self.run(&shader, engine);
            if self.expected[index].is_none() {
                let reference = self.expected[0].clone().filter(|_| !has_polynomials(&shader));
                self.expected[index] = Some(reference.unwrap_or_else(|| actual.clone()));
            }
            let expected = self.expected[index].as_ref().unwrap();
            let fault = |what: &str, details| {
                self.fault(format!("{build:?} on {engine:?} {what}"), format!("{details}\n{shader}"))
            };
            if let Some(twin) = &twin
                && let Some(details) = difference(&self.run(twin, engine), &actual)
            {
                return Err(fault("changes with other work", format!("{details}\n{twin}")));
            }
            if let Some(details) = difference(&actual, expected) {
                let uncapped = self.compile(build, &self.program.options, Asides::Dropped)?;
                let is_capped =
                    uncapped.is_some_and(|it| difference(&self.run(&it, engine), expected).is_none());
                let what = if self.is_exact { "is wrong" } else { "differs from O0" };
                return Err(fault(if is_capped { "caps a counted loop" } else { what }, details));
            }
        }
        if let Some(twin) = &twin {
            let [alone, beside_work] = [&shader, twin].map(|it| self.run(it, Engine::MinimumPrecision));
            if let Some(details) = difference(&beside_work, &alone) {
                let kind = format!("{build:?} changes with other work at minimum precision");
                return Err(self.fault(kind, format!("{details}\n{twin}\n{shader}")));
            }
        }
        let expected = self.expected[0].as_ref().unwrap();
        match starved.and_then(|starved| difference(&self.run(&starved, Engine::MinimumPrecision), expected))
        {
            Some(details) => {
                Err(self.fault(format!("{build:?} loses precision"), format!("{details}\n{shader}")))
            }
            None => Ok(()),
        }
    }
}

/// Infinities and NaNs are beyond what even invariance promises.
fn difference(actual: &Outputs, expected: &Outputs) -> Option<String> {
    let is_finite = |outputs: &Option<Values>| {
        outputs.iter().flat_map(Values::values).flatten().all(|value| value.is_finite())
    };
    let index =
        (0..CELLS.len()).find(|&index| is_finite(&expected[index]) && actual[index] != expected[index])?;
    Some(format!("cell {:?} gives {:?}, not {:?}", CELLS[index], actual[index], expected[index]))
}
