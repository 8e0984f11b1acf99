//! Whether two shaders agree about what they share (GLSL ES 1.00, sections 4.2.4, 4.3.5 and 4.6.4).

use crate::diagnostic::{Code, Log, Tolerance, nearest};
use crate::il::{BuiltIn, Element, Instruction, Layout, Register, Shader, Storage, Type, Variable};
use crate::{Diagnostic, Leniency, SourceLine, Stage};
use rustc_hash::FxHashMap;

/// A varying that the fragment shader uses, by its index among each stage's variables.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub vertex: usize,
    pub fragment: usize,
}

/// The indices of a shader's variables of one storage.
pub(super) fn by_name(shader: &Shader, storage: Storage) -> FxHashMap<&str, usize> {
    let variables = shader.variables.iter().enumerate().filter(|(_, variable)| variable.storage == storage);
    variables.map(|(index, variable)| (variable.name.as_str(), index)).collect()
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
    let outputs = by_name(vertex, Storage::Output);
    let pair =
        |(fragment, input): (usize, &Variable)| Some(Pair { vertex: *outputs.get(&*input.name)?, fragment });
    active(fragment, Storage::Input).filter_map(pair).collect()
}

pub(super) fn check(vertex: &Shader, fragment: &Shader, leniency: &Leniency, log: &mut Log) {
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
    let mut matcher = Matcher { vertex, fragment, structs: FxHashMap::default(), log, searches_left: 100 };
    let (outputs, uniforms) = (by_name(vertex, Storage::Output), by_name(vertex, Storage::Uniform));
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
            Storage::Input => matcher.varying(find(&outputs, name), variable),
            Storage::Uniform => {
                if let Some(other) = find(&uniforms, name) {
                    matcher.uniform(other, variable, leniency);
                }
            }
            Storage::Output => {}
        }
    }
}

/// The first way in which two types differ. A difference in more than precision comes before any other.
#[derive(Clone)]
struct Difference {
    only_precision: bool,
    /// The members that lead to it, each after a dot.
    path: String,
    /// What each stage has there.
    found: [String; 2],
}

struct Matcher<'a> {
    vertex: &'a Shader,
    fragment: &'a Shader,
    /// Each pair of structs is compared once, however often it is nested.
    structs: FxHashMap<(u32, u32), Option<Difference>>,
    log: &'a mut Log,
    /// Finding a variable's line, or a name like its own, reads a whole shader. Only so many messages do.
    searches_left: u32,
}

/// Keeps a message about deeply nested members with long names short.
const MAX_PATH: usize = 200;

fn spell(shader: &Shader, ty: Type, with_precision: bool) -> String {
    let element = match ty.element {
        Element::Basic(basic, Some(precision)) if with_precision => {
            format!("{} {basic}", precision.keyword())
        }
        Element::Basic(basic, _) => basic.to_string(),
        Element::Struct(index) => format!("struct {:.MAX_PATH$}", shader.structs[index as usize].name),
    };
    let length = ty.length.map(|length| format!("[{length}]")).unwrap_or_default();
    format!("`{}{length}`", element.trim_end())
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

    fn mismatch(
        &mut self,
        code: Code,
        kind: &str,
        variable: &Variable,
        difference: Difference,
    ) -> Diagnostic {
        let Difference { path, found: [first, second], .. } = difference;
        let name = &variable.name;
        let message = format!(
            "the {kind} `{name}{path}` is {first} in the vertex shader and {second} in the fragment shader"
        );
        self.error(code, variable, message)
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
                self.log.report(match (self.searches_left > 0).then(|| self.near_miss(name)).flatten() {
                    Some(other) => error.with_help(format!("the vertex shader declares `{other}`")),
                    None => error,
                });
            }
            return;
        };
        if let Some(difference) = self.compare(output.ty, input.ty).filter(|found| !found.only_precision) {
            let error = self.mismatch(Code::VaryingMismatch, "varying", input, difference);
            self.log.report(error);
        } else if input.invariant != self.is_invariant(Some(output)) {
            let stage = if input.invariant { Stage::Fragment } else { Stage::Vertex };
            let message = format!("the varying `{name}` is invariant only in the {stage} shader");
            let error = self.error(Code::InvarianceMismatch, input, message);
            self.log.report(error.with_help("declare it `invariant` in both shaders, or in neither"));
        }
    }

    fn near_miss(&self, name: &str) -> Option<&str> {
        let outputs =
            self.vertex.variables.iter().filter(|v| v.storage == Storage::Output && !v.is_built_in());
        nearest(name, outputs.take(64).map(|output| output.name.as_str()), Tolerance::Slip)
    }

    fn uniform(&mut self, first: &Variable, second: &Variable, leniency: &Leniency) {
        let Some(difference) = self.compare(first.ty, second.ty) else { return };
        let only_precision = difference.only_precision;
        let error = self.mismatch(Code::UniformMismatch, "uniform", second, difference);
        if only_precision {
            let forgiven = leniency.uniform_precision_mismatch
                || (leniency.unused_uniform_precision_mismatch && !(first.used && second.used));
            self.log.forgive(forgiven, error.with_help("declare it with the same precision in both"));
        } else {
            self.log.report(error);
        }
    }

    fn compare(&mut self, first: Type, second: Type) -> Option<Difference> {
        let only_precision = match (first.element, second.element) {
            _ if first.length != second.length => false,
            (Element::Basic(..), _) if first == second => return None,
            (Element::Basic(first, _), Element::Basic(second, _)) => first == second,
            (Element::Struct(first), Element::Struct(second))
                if self.vertex.structs[first as usize].name
                    == self.fragment.structs[second as usize].name =>
            {
                if let Some(known) = self.structs.get(&(first, second)) {
                    return known.clone();
                }
                let difference = self.compare_members(first, second);
                self.structs.insert((first, second), difference.clone());
                return difference;
            }
            _ => false,
        };
        let found = [spell(self.vertex, first, only_precision), spell(self.fragment, second, only_precision)];
        Some(Difference { only_precision, path: String::new(), found })
    }

    fn compare_members(&mut self, first: u32, second: u32) -> Option<Difference> {
        let (vertex, fragment) = (self.vertex, self.fragment);
        let lists = [&vertex.structs[first as usize].members, &fragment.structs[second as usize].members];
        let mut in_precision = None;
        for index in 0..lists[0].len().max(lists[1].len()) {
            let members = lists.map(|list| list.get(index));
            let difference = match members {
                [Some(first), Some(second)] if first.name == second.name => {
                    self.compare(first.ty, second.ty).map(|inner| Difference {
                        path: format!(".{:.MAX_PATH$}{:.MAX_PATH$}", first.name, inner.path),
                        ..inner
                    })
                }
                _ => {
                    let found = members.map(|member| match member {
                        Some(member) => {
                            format!("a struct whose member {} is `{:.MAX_PATH$}`", index + 1, member.name)
                        }
                        None => format!("a struct with no member {}", index + 1),
                    });
                    Some(Difference { only_precision: false, path: String::new(), found })
                }
            };
            if difference.as_ref().is_some_and(|difference| !difference.only_precision) {
                return difference;
            }
            in_precision = in_precision.or(difference);
        }
        in_precision
    }
}
