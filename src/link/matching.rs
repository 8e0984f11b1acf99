//! Whether two shaders agree about what they share (GLSL ES 1.00, sections 4.2.4, 4.3.5 and 4.6.4; GLSL ES 3.00,
//! sections 4.2.5, 4.3.7, 4.3.9 and 4.3.10).

use super::compare::{Comparer, Difference};
use crate::diagnostic::{Code, Log, Tolerance, nearest};
use crate::il::{BuiltIn, Instruction, Layout, Packing, Register, Shader, Storage, UniformBlock, Variable};
use crate::{Diagnostic, Leniency, Restrictions, SourceLine, Stage, Version};
use rustc_hash::FxHashMap;

/// A varying that the fragment shader uses, by its index among each stage's variables.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub vertex: usize,
    pub fragment: usize,
}

/// A shader's statically used variables of one storage, with their indices.
pub(super) fn active(shader: &Shader, storage: Storage) -> impl Iterator<Item = (usize, &Variable)> {
    shader
        .variables
        .iter()
        .enumerate()
        .filter(move |(_, variable)| variable.used && variable.storage == storage)
}

pub(super) fn varyings(vertex: &Shader, fragment: &Shader) -> Vec<Pair> {
    let outputs = vertex.indices_by_name(Storage::Output);
    let pair =
        |(fragment, input): (usize, &Variable)| Some(Pair { vertex: *outputs.get(&*input.name)?, fragment });
    active(fragment, Storage::Input).filter(|(_, input)| input.is_declared_input()).filter_map(pair).collect()
}

pub(super) fn check(
    vertex: &Shader,
    fragment: &Shader,
    leniency: &Leniency,
    restrictions: &Restrictions,
    log: &mut Log,
) {
    for (shader, stage) in [(vertex, Stage::Vertex), (fragment, Stage::Fragment)] {
        if shader.stage != stage {
            let message = format!("a {} shader was given as the {stage} shader", shader.stage);
            return log.report(Diagnostic::error(Code::WrongStage, message));
        }
        if shader.routines.is_empty() {
            let message = format!("the {stage} shader has no `main`");
            log.report(Diagnostic::error(Code::MissingMain, message).in_stage(stage));
        }
    }
    if let Some(error) = dialect_mismatch(vertex, fragment) {
        return log.report(error);
    }
    let comparer = Comparer::new(vertex, fragment, restrictions.identical_blocks);
    let mut matcher = Matcher { vertex, fragment, comparer, log, searches_left: 100 };
    let [outputs, uniforms] = [Storage::Output, Storage::Uniform].map(|it| vertex.indices_by_name(it));
    let find =
        |indices: &FxHashMap<&str, usize>, name| indices.get(name).map(|&index| &vertex.variables[index]);
    for variable in &fragment.variables {
        let name = variable.name.as_str();
        match variable.storage {
            _ if variable.is_built_in() => {
                if let Some(output) = variable.built_in().and_then(BuiltIn::made_from) {
                    matcher.built_in(variable, output.name(), find(&outputs, output.name()));
                }
            }
            Storage::Input if !variable.fetched => matcher.varying(find(&outputs, name), variable),
            Storage::Uniform => {
                if let Some(other) = find(&uniforms, name) {
                    matcher.uniform(other, variable, leniency);
                }
            }
            Storage::Input | Storage::Output => {}
        }
    }
    let blocks: FxHashMap<&str, _> = vertex.uniform_blocks.iter().map(|it| (it.name.as_str(), it)).collect();
    for block in &fragment.uniform_blocks {
        if let Some(other) = blocks.get(block.name.as_str()) {
            matcher.block(other, block, restrictions.identical_blocks);
        }
    }
}

struct Matcher<'a> {
    vertex: &'a Shader,
    fragment: &'a Shader,
    comparer: Comparer<'a>,
    log: &'a mut Log,
    /// Finding a variable's line, or a name like its own, reads a whole shader. Only so many messages do.
    searches_left: u32,
}

fn mismatch(kind: &str, name: &str, Difference { path, found: [first, second], .. }: Difference) -> String {
    format!("the {kind} `{name}{path}` is {first} in the vertex shader and {second} in the fragment shader")
}

/// Help for one who names an output that the vertex shader lacks.
pub(super) fn near_output(vertex: &Shader, name: &str) -> Option<String> {
    let outputs = vertex.variables.iter().filter(|it| it.storage == Storage::Output && !it.is_built_in());
    let nearest = nearest(name, outputs.take(64).map(|output| output.name.as_str()), Tolerance::Slip)?;
    Some(format!("the vertex shader declares `{nearest}`"))
}

/// Why the two cannot link, if they are written in different languages.
fn dialect_mismatch(vertex: &Shader, fragment: &Shader) -> Option<Diagnostic> {
    let (first, second) = (vertex.version(), fragment.version());
    let (message, help) = if first != second {
        let message = format!("the vertex shader is {first}, and the fragment shader is {second}");
        (message, "give both the same `#version`")
    } else if vertex.dialect != fragment.dialect {
        let stage = if vertex.has_exact_ints() { Stage::Vertex } else { Stage::Fragment };
        (format!("only the {stage} shader has 32-bit ints"), "compile both with `exact_ints`, or neither")
    } else {
        return None;
    };
    Some(Diagnostic::error(Code::VersionMismatch, message).with_help(help))
}

/// The line of the first instruction that reads a variable's registers.
fn first_read(shader: &Shader, variable: &Variable) -> Option<SourceLine> {
    let (file, registers) = (variable.storage.file(), Layout::new(&shader.structs).registers(variable));
    let is_in_variable =
        |register: Register| register.file == file && registers.contains(&register.index.into());
    let reads = |instruction: &Instruction| variable.used && instruction.registers().any(is_in_variable);
    shader.source_line(shader.instructions.iter().position(reads)?)
}

impl Matcher<'_> {
    /// An error about one of the fragment shader's variables.
    fn error(&mut self, code: Code, variable: &Variable, message: String) -> Diagnostic {
        self.searches_left = self.searches_left.saturating_sub(1);
        let line = (self.searches_left > 0).then(|| first_read(self.fragment, variable)).flatten();
        Diagnostic::error(code, message).in_stage(Stage::Fragment).on_line(line)
    }

    fn is_invariant(&self, output: Option<&Variable>) -> bool {
        self.vertex.invariant_outputs || output.is_some_and(|output| output.invariant)
    }

    fn built_in(&mut self, input: &Variable, output_name: &str, output: Option<&Variable>) {
        if input.invariant && !self.is_invariant(output) {
            let message =
                format!("`{}` is invariant, and the vertex shader's `{output_name}` is not", input.name);
            let error = self.error(Code::InvarianceMismatch, input, message);
            self.log.report(error.with_help(format!("add `invariant {output_name};` to the vertex shader")));
        }
    }

    fn varying(&mut self, output: Option<&Variable>, input: &Variable) {
        let name = &input.name;
        let Some(output) = output else {
            if input.used {
                let message =
                    format!("the varying `{name}` is used here, and the vertex shader does not declare it");
                let error = self.error(Code::UndeclaredVarying, input, message);
                let help = (self.searches_left > 0).then(|| near_output(self.vertex, name)).flatten();
                self.log.report(error.with_optional_help(help));
            }
            return;
        };
        // `centroid` need not match: the conformance tests overrule section 4.3.9 there.
        let interpolations = || [output, input].map(|it| format!("`{:?}`", it.interpolation).to_lowercase());
        let difference = (self.comparer.types(output.ty, input.ty).filter(|found| !found.only_precision))
            .or_else(|| {
                (output.interpolation != input.interpolation).then(|| Difference::of(interpolations()))
            });
        // From 3.00 on, only an output is invariant.
        let invariance_matters = self.vertex.version() == Version::Es100;
        if let Some(difference) = difference {
            let error = self.error(Code::VaryingMismatch, input, mismatch("varying", name, difference));
            self.log.report(error);
        } else if invariance_matters && input.invariant != self.is_invariant(Some(output)) {
            let stage = if input.invariant { Stage::Fragment } else { Stage::Vertex };
            let message = format!("the varying `{name}` is invariant only in the {stage} shader");
            let error = self.error(Code::InvarianceMismatch, input, message);
            self.log.report(error.with_help("declare it `invariant` in both shaders, or in neither"));
        }
    }

    fn uniform(&mut self, first: &Variable, second: &Variable, leniency: &Leniency) {
        let difference = self.comparer.types(first.ty, second.ty);
        if let (Some(value), Some(other)) = (&first.initial_value, &second.initial_value)
            && value != other
            && difference.as_ref().is_none_or(|difference| difference.only_precision)
        {
            let message =
                format!("the uniform `{}` has a different initial value in each shader", second.name);
            let error = self.error(Code::UniformMismatch, second, message);
            self.log.report(error.with_help("give it the same value in both, or a value in only one"));
        }
        let Some(difference) = difference else { return };
        let only_precision = difference.only_precision;
        let error = self.error(Code::UniformMismatch, second, mismatch("uniform", &second.name, difference));
        if only_precision {
            let forgiven = leniency.uniform_precision_mismatch
                || (leniency.unused_uniform_precision_mismatch && !(first.used && second.used));
            self.log.forgive(forgiven, error.with_help("declare it with the same precision in both"));
        } else {
            self.log.report(error);
        }
    }

    /// Section 4.3.7 of GLSL ES 3.00. Precision changes nothing in a block's layout, and phones let it differ.
    fn block(&mut self, first: &UniformBlock, second: &UniformBlock, identical: bool) {
        let differ = |describe: fn(&UniformBlock) -> String| {
            Some([first, second].map(describe)).filter(|[first, second]| first != second).map(Difference::of)
        };
        let difference = differ(|block| format!("`{}`", Packing::NAMES[block.packing as usize].1))
            .or_else(|| {
                differ(|block| block.length.map_or("no array".into(), |n| format!("an array of {n}")))
            })
            .or_else(|| {
                differ(|it| {
                    format!(
                        "declared {} an instance name",
                        if it.instance.is_some() { "with" } else { "without" }
                    )
                })
            })
            .or_else(|| self.comparer.members(first.members, second.members));
        let Some(difference) = difference else { return };
        let is_forgiven = difference.only_precision && !identical;
        let kind = if difference.path.is_empty() { "uniform block" } else { "block's member" };
        let error = Diagnostic::error(Code::BlockMismatch, mismatch(kind, &second.name, difference))
            .in_stage(Stage::Fragment)
            .with_help("declare the block alike in both shaders");
        self.log.report(if is_forgiven { error.into_warning() } else { error });
    }
}
