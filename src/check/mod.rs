//! Scopes, types, precision, constants and loop bounds: from the syntax tree to a typed tree.
//!
//! Whatever has been reported gets the type [`Type::ERROR`], about which nothing more is said.

mod access;
mod calls;
mod constants;
mod declarations;
mod expressions;
mod functions;
pub(crate) mod induction;
mod loops;
mod names;
mod outputs;
mod precision;
mod qualifiers;
mod scope;
mod statements;
mod structs;
pub(crate) mod tree;

use crate::bits::Bits;
use crate::diagnostic::{Code, Diagnostic, Log};
use crate::language::{Behaviors, Version};
use crate::syntax::{Names, Preprocessed, ast};
use crate::{Options, Stage, stack};
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use functions::Functions;
use loops::Exits;
use scope::SymbolTable;
use structs::StructFacts;
use tree::{Element, FunctionId, Stmt, Struct, Type, Unit, Variable, VariableId};

/// What the checker knows of a variable, beyond what the tree says.
#[derive(Clone, Copy, Default)]
struct Facts<'a> {
    /// That of a `const` variable.
    value: Option<&'a [Bits]>,
    is_const_parameter: bool,
    is_built_in: bool,
    /// How many expressions name it.
    uses: u32,
    /// It counts a loop that encloses the statement being checked.
    is_loop_index: bool,
    /// The times of the last write to it, and of the one before.
    writes: [u32; 2],
    /// The constant that the last write stored, and the list of statements that did so.
    stored: Option<(Bits, u32)>,
}

/// The most variable thing that an expression depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Dependence {
    Constants,
    LoopIndices,
    /// The shader's own uniforms too.
    Globals,
    Anything,
}

struct Checker<'a, 'b> {
    arena: &'a Bump,
    names: &'b Names<'a>,
    options: &'b Options,
    log: &'b mut Log,
    version: Version,
    stage: Stage,
    extensions: Behaviors,
    symbols: SymbolTable<'a>,
    structs: ArenaVec<'a, Struct<'a>>,
    struct_facts: ArenaVec<'a, StructFacts<'a>>,
    variables: ArenaVec<'a, Variable<'a>>,
    facts: ArenaVec<'a, Facts<'a>>,
    functions: Functions<'a>,
    /// Those of every list that is being built, the innermost last.
    statements: ArenaVec<'a, Stmt<'a>>,
    /// The time at which the innermost list began, which names it.
    list: u32,
    /// Advances with each write, call and list, in the order of the source.
    clock: u32,
    last_call: u32,
    function: Option<FunctionId>,
    has_return: bool,
    /// Those of the innermost loop.
    exits: Option<Exits>,
    dependence: Dependence,
    colors: outputs::Colors,
    /// What is left of `limits.constant_components`.
    constant_budget: u32,
    trip_fuel: u32,
    /// How many loops have begun.
    loops: u32,
    /// Implicit conversions have made the tree deeper than the source.
    has_conversions: bool,
    reported: Reported,
}

/// Things that are said only once.
#[derive(Default)]
struct Reported {
    missing_precision: bool,
    /// A bit for each extension.
    extensions: u32,
}

/// Checks a shader. The tree is of use only if no error was logged.
pub(crate) fn check<'a>(
    shader: &ast::Shader<'a>,
    input: &Preprocessed<'a>,
    stage: Stage,
    options: &Options,
    log: &mut Log,
) -> Unit<'a> {
    let (arena, count) = (input.arena, input.names.count());
    let mut checker = Checker {
        arena,
        names: &input.names,
        options,
        log,
        version: input.version,
        stage,
        extensions: input.extensions,
        symbols: SymbolTable::new(arena, count, stage),
        structs: ArenaVec::new_in(arena),
        struct_facts: ArenaVec::new_in(arena),
        variables: ArenaVec::with_capacity_in(count, arena),
        facts: ArenaVec::with_capacity_in(count, arena),
        functions: Functions::new(arena),
        statements: ArenaVec::with_capacity_in(count, arena),
        list: 0,
        clock: 0,
        last_call: 0,
        function: None,
        has_return: false,
        exits: None,
        dependence: Dependence::Constants,
        colors: outputs::Colors::default(),
        constant_budget: options.limits.constant_components,
        trip_fuel: induction::TRIP_FUEL,
        loops: 0,
        has_conversions: false,
        reported: Reported::default(),
    };
    stack::with_depth(shader.depth, || shader.items.iter().for_each(|item| checker.item(item)));
    let depth = checker.check_calls();
    checker.settle_outputs();
    let broadcasts_color = checker.broadcasts_color();
    Unit {
        version: input.version,
        stage,
        structs: checker.structs.into_bump_slice(),
        variables: checker.variables.into_bump_slice(),
        main: checker.functions.main,
        loops: checker.loops,
        functions: checker.functions.finish(),
        initializers: checker.statements.into_bump_slice(),
        invariant_outputs: input.invariant_outputs,
        broadcasts_color,
        depth: if checker.has_conversions { depth.saturating_mul(2) } else { depth },
    }
}

impl<'a> Checker<'a, '_> {
    fn item(&mut self, item: &ast::Item<'a>) {
        match item.kind {
            _ if self.log.is_stopped() => {}
            ast::ItemKind::Declaration(declaration) => {
                self.declaration(declaration);
                self.functions.note_initializer(item.depth);
            }
            ast::ItemKind::Precision(ty) => self.default_precision(ty),
            ast::ItemKind::Function(prototype, body) => self.function(prototype, body, item.depth),
            ast::ItemKind::Semicolon(span) => {
                let error =
                    Diagnostic::error(Code::Syntax, "a `;` cannot stand alone outside a function").at(span);
                self.log.forgive(self.options.leniency.stray_semicolon, error.with_help("remove it"));
            }
        }
    }

    fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    fn variable(&self, id: VariableId) -> &Variable<'a> {
        &self.variables[id.0 as usize]
    }

    fn facts(&mut self, id: VariableId) -> &mut Facts<'a> {
        &mut self.facts[id.0 as usize]
    }

    fn add_variable(&mut self, variable: Variable<'a>, facts: Facts<'a>) -> VariableId {
        self.variables.push(variable);
        self.facts.push(facts);
        VariableId(self.variables.len() as u32 - 1)
    }

    /// Runs `check`, and tells what the expressions that it checked depend on.
    fn tracking<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, Dependence) {
        let outer = std::mem::replace(&mut self.dependence, Dependence::Constants);
        let (result, inner) = (check(self), self.dependence);
        self.dependence = outer.max(inner);
        (result, inner)
    }

    /// A type as the source would write it.
    #[cold]
    fn type_name(&self, ty: Type) -> String {
        let element = match ty.element {
            Element::Void | Element::Error => "void",
            Element::Basic(basic) => basic.name(),
            Element::Struct(id) if self.structs[id.0 as usize].name.is_empty() => "struct",
            Element::Struct(id) => self.structs[id.0 as usize].name,
        };
        if ty.length == 0 { element.to_owned() } else { format!("{element}[{}]", ty.length) }
    }
}
