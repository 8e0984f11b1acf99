//! Whether two shaders agree about what they share (GLSL ES 1.00, sections 4.2.4, 4.3.5 and 4.6.4; GLSL ES 3.00,
//! sections 4.2.5, 4.3.7, 4.3.9 and 4.3.10).

use super::compare::{Comparer, Difference};
use super::misspelling::meant_output;
use crate::diagnostic::{Code, Log};
use crate::il::{BuiltIn, Packing, Shader, Storage, UniformBlock, Variable};
use crate::{Diagnostic, Leniency, Restrictions, Stage, Version};
use rustc_hash::FxHashMap;

/// Finding a declaration's column, or a name like its own, can read a whole shader. Only so many messages do.
const MAX_SEARCHES: u32 = 1_000;

/// Something that both shaders declare, by its index among each stage's variables or blocks.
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
    let mut matcher = Matcher { vertex, fragment, comparer, log, searches_left: MAX_SEARCHES };
    let [outputs, uniforms] = [Storage::Output, Storage::Uniform].map(|it| vertex.indices_by_name(it));
    for (fragment, variable) in fragment.variables.iter().enumerate() {
        let name = variable.name.as_str();
        let pair =
            |indices: &FxHashMap<&str, usize>| indices.get(name).map(|&vertex| Pair { vertex, fragment });
        match variable.storage {
            _ if variable.is_built_in() => {
                if let Some(output) = variable.built_in().and_then(BuiltIn::made_from) {
                    matcher.built_in(fragment, output.name(), outputs.get(output.name()).copied());
                }
            }
            Storage::Input if !variable.fetched => match pair(&outputs) {
                Some(pair) => matcher.varying(pair),
                None if variable.used => matcher.undeclared_varying(fragment),
                None => {}
            },
            Storage::Uniform => pair(&uniforms).into_iter().for_each(|pair| matcher.uniform(pair, leniency)),
            Storage::Input | Storage::Output => {}
        }
    }
    let blocks: FxHashMap<&str, _> =
        vertex.uniform_blocks.iter().map(|it| it.name.as_str()).zip(0..).collect();
    for (fragment, block) in fragment.uniform_blocks.iter().enumerate() {
        if let Some(&vertex) = blocks.get(block.name.as_str()) {
            matcher.block(Pair { vertex, fragment }, restrictions.identical_blocks);
        }
    }
}

struct Matcher<'a> {
    vertex: &'a Shader,
    fragment: &'a Shader,
    comparer: Comparer<'a>,
    log: &'a mut Log,
    searches_left: u32,
}

fn mismatch(kind: &str, name: &str, Difference { path, found: [first, second], .. }: Difference) -> String {
    format!("the {kind} `{name}{path}` is {first} in the vertex shader and {second} in the fragment shader")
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

impl Matcher<'_> {
    fn may_search(&mut self) -> bool {
        self.searches_left = self.searches_left.saturating_sub(1);
        self.searches_left > 0
    }

    /// An error at one of the fragment shader's declarations.
    fn error_at(&mut self, code: Code, index: usize, message: String) -> Diagnostic {
        let error = Diagnostic::error(code, message).in_stage(Stage::Fragment);
        if self.may_search() { error.at_declaration(self.fragment.declaration(index)) } else { error }
    }

    /// The same, with a label on the vertex shader's.
    fn error(&mut self, code: Code, pair: Pair, message: String) -> Diagnostic {
        let (error, other) =
            (self.error_at(code, pair.fragment, message), self.vertex.declaration(pair.vertex));
        if self.searches_left > 0 {
            error.with_declaration(other, "the vertex shader's declaration")
        } else {
            error
        }
    }

    fn is_invariant(&self, output: Option<usize>) -> bool {
        self.vertex.invariant_outputs || output.is_some_and(|output| self.vertex.variables[output].invariant)
    }

    fn built_in(&mut self, index: usize, output_name: &str, output: Option<usize>) {
        let input = &self.fragment.variables[index];
        if input.invariant && !self.is_invariant(output) {
            let message =
                format!("`{}` is invariant, and the vertex shader's `{output_name}` is not", input.name);
            let error = self.error_at(Code::InvarianceMismatch, index, message);
            self.log.report(error.with_help(format!("add `invariant {output_name};` to the vertex shader")));
        }
    }

    fn undeclared_varying(&mut self, index: usize) {
        let Variable { name, ty, .. } = &self.fragment.variables[index];
        let message = format!(
            "the varying `{name}` is used in the fragment shader, and the vertex shader does not declare it"
        );
        let error = self.error_at(Code::UndeclaredVarying, index, message);
        let meant = (self.searches_left > 0 && !self.log.is_stopped()).then(|| {
            // An output that the fragment shader reads under its right name was not meant by another.
            let inputs = self.fragment.indices_by_name(Storage::Input);
            let is_free = |output: &Variable| {
                inputs.get(&*output.name).is_none_or(|&it| !self.fragment.variables[it].used)
            };
            let is_wanted = |output| self.comparer.types(output, *ty).is_none_or(|it| it.only_precision);
            meant_output(self.vertex, name, is_free, is_wanted)
        });
        self.log.report(match meant.flatten() {
            Some(output) => error
                .with_declaration(self.vertex.declaration(output), "a varying with a similar name")
                .with_help(format!("the vertex shader declares `{}`", self.vertex.variables[output].name)),
            None => error.with_help("declare it in the vertex shader too, and write it there"),
        });
    }

    fn varying(&mut self, pair: Pair) {
        let (output, input) = (&self.vertex.variables[pair.vertex], &self.fragment.variables[pair.fragment]);
        let name = &input.name;
        // `centroid` need not match: the conformance tests overrule section 4.3.9 there.
        let interpolations = || [output, input].map(|it| format!("`{:?}`", it.interpolation).to_lowercase());
        let difference = (self.comparer.types(output.ty, input.ty).filter(|found| !found.only_precision))
            .or_else(|| {
                (output.interpolation != input.interpolation).then(|| Difference::of(interpolations()))
            });
        // From 3.00 on, only an output is invariant.
        let invariance_matters = self.vertex.version() == Version::Es100;
        if let Some(difference) = difference {
            let error = self.error(Code::VaryingMismatch, pair, mismatch("varying", name, difference));
            self.log.report(error.with_help("declare it alike in both shaders"));
        } else if invariance_matters && input.invariant != self.is_invariant(Some(pair.vertex)) {
            let stage = if input.invariant { Stage::Fragment } else { Stage::Vertex };
            let message = format!("the varying `{name}` is invariant only in the {stage} shader");
            let error = self.error(Code::InvarianceMismatch, pair, message);
            self.log.report(error.with_help("declare it `invariant` in both shaders, or in neither"));
        }
    }

    fn uniform(&mut self, pair: Pair, leniency: &Leniency) {
        let (first, second) = (&self.vertex.variables[pair.vertex], &self.fragment.variables[pair.fragment]);
        let difference = self.comparer.types(first.ty, second.ty);
        if let (Some(value), Some(other)) = (&first.initial_value, &second.initial_value)
            && value != other
            && difference.as_ref().is_none_or(|difference| difference.only_precision)
        {
            let message =
                format!("the uniform `{}` has a different initial value in each shader", second.name);
            let error = self.error(Code::UniformMismatch, pair, message);
            self.log.report(error.with_help("give it the same value in both, or a value in only one"));
        }
        let Some(difference) = difference else { return };
        let only_precision = difference.only_precision;
        let error = self.error(Code::UniformMismatch, pair, mismatch("uniform", &second.name, difference));
        if only_precision {
            let forgiven = leniency.uniform_precision_mismatch
                || (leniency.unused_uniform_precision_mismatch && !(first.used && second.used));
            self.log.forgive(forgiven, error.with_help("declare it with the same precision in both"));
        } else {
            self.log.report(error.with_help("declare it alike in both shaders, or give one another name"));
        }
    }

    /// Section 4.3.7 of GLSL ES 3.00. Precision changes nothing in a block's layout, and phones let it differ.
    fn block(&mut self, pair: Pair, identical: bool) {
        let (first, second) =
            (&self.vertex.uniform_blocks[pair.vertex], &self.fragment.uniform_blocks[pair.fragment]);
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
        let declarations = Pair {
            vertex: self.vertex.variables.len() + pair.vertex,
            fragment: self.fragment.variables.len() + pair.fragment,
        };
        let error = self
            .error(Code::BlockMismatch, declarations, mismatch(kind, &second.name, difference))
            .with_help("declare the block alike in both shaders");
        self.log.report(if is_forgiven { error.into_warning() } else { error });
    }
}
