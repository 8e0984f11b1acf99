//! Scopes, types, precision, constants and loop bounds: from the syntax tree to a typed tree.
//!
//! Whatever has been reported gets the type [`Type::ERROR`], about which nothing more is said.
//!
//! Most files here add methods to the one [`Checker`]. Section numbers are those of the GLSL ES 1.00
//! specification, unless they say otherwise.

mod access;
mod advice;
mod arrays;
mod blocks;
mod call_graph;
mod calls;
mod candidates;
mod constants;
mod constructors;
mod conversions;
mod declarations;
mod dispatch;
mod expressions;
mod extensions;
mod functions;
pub(crate) mod induction;
mod initializers;
mod interface;
mod invariance;
mod layout;
mod locations;
mod lookups;
mod loops;
mod names;
mod operators;
mod out_of_sight;
mod outputs;
mod overloads;
mod precision;
mod qualifiers;
mod reserved;
mod scope;
mod statements;
mod stores;
mod structs;
mod switch;
pub(crate) mod tree;
mod undeclared;
mod values;
mod versions;
mod writes;

use crate::bits::Bits;
use crate::diagnostic::{Code, Diagnostic, Log};
use crate::language::{Behaviors, Dialect, Version};
use crate::syntax::{Names, Preprocessed, ast};
use crate::{BuiltIn, Options, Stage, stack};
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use functions::Functions;
use loops::Exits;
use scope::SymbolTable;
use stores::Stores;
use structs::StructFacts;
use tree::{Element, FunctionId, Stmt, Struct, Type, UniformBlock, Unit, Variable, VariableId};

/// What the checker knows of a variable, beyond what the tree says.
#[derive(Clone, Copy, Default)]
struct VariableFacts<'a> {
    /// Its value, if it is a `const` variable.
    value: Option<&'a [Bits]>,
    /// It is `const`, but has no constant value: a parameter, or a variable that `leniency.variable_const` forgives.
    is_read_only: bool,
    /// Which built-in input or output it is, if it is one.
    built_in: Option<BuiltIn>,
    /// It is `gl_DepthRange`, which a global's initialiser may not read even where it may read uniforms.
    is_built_in_uniform: bool,
    /// How many expressions name it.
    uses: u32,
    /// How many of those index it with the constant 0.
    uses_of_first: u32,
    /// It is the index of a loop that encloses the statement being checked.
    is_loop_index: bool,
}

/// The most variable thing that an expression depends on. Each allows for those before it too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Dependence {
    Constants,
    LoopIndices,
    /// The shader's own uniforms and other globals.
    Globals,
    Anything,
}

struct Checker<'a, 'b> {
    arena: &'a Bump,
    /// The whole of what is being checked, so that a message can look ahead.
    shader: &'b ast::Shader<'a>,
    names: &'b Names<'a>,
    options: &'b Options,
    log: &'b mut Log,
    version: Version,
    stage: Stage,
    extensions: Behaviors,
    symbols: SymbolTable<'a>,
    /// Indexed by [`tree::StructId`], as is `struct_facts`.
    structs: ArenaVec<'a, Struct<'a>>,
    struct_facts: ArenaVec<'a, StructFacts<'a>>,
    /// Indexed by [`VariableId`], as is `facts`.
    variables: ArenaVec<'a, Variable<'a>>,
    facts: ArenaVec<'a, VariableFacts<'a>>,
    functions: Functions<'a>,
    /// The statements of every list that is being built, those of the innermost list last.
    statements: ArenaVec<'a, Stmt<'a>>,
    stores: Stores<'a>,
    /// The function whose body is being checked.
    function: Option<FunctionId>,
    /// That body has had a `return`.
    has_return: bool,
    /// The jumps seen so far in the innermost loop or `switch`; `None` outside any.
    exits: Option<Exits>,
    /// What the expressions checked so far depend on. See [`Checker::tracking`].
    dependence: Dependence,
    colors: outputs::Colors,
    locations: locations::Locations,
    uniform_blocks: ArenaVec<'a, UniformBlock<'a>>,
    folded_calls: ArenaVec<'a, tree::Expr<'a>>,
    /// What the next uniform block inherits.
    default_layout: layout::BlockLayout,
    /// What is left of `limits.constant_components`.
    constant_budget: u32,
    /// What is left of [`induction::TRIP_FUEL`].
    trip_fuel: u32,
    /// How many loops have begun.
    loops: u32,
    /// Implicit conversions, or calls that were expanded, have made the tree deeper than the source.
    has_conversions: bool,
    reported: Reported,
    /// Constants that wait to be reported until it is known which functions run.
    out_of_range: Vec<precision::OutOfRange>,
}

/// Things that are said only once.
#[derive(Default)]
struct Reported {
    /// Bit `ty as u64` is set once a lack of that type's default precision has been reported.
    missing_precisions: u64,
    /// Bit `extension as u32` is set once the first use of that extension has been dealt with.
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
        shader,
        names: &input.names,
        options,
        log,
        version: input.version,
        stage,
        extensions: input.extensions,
        symbols: SymbolTable::new(arena, count, stage, input.version),
        structs: ArenaVec::with_capacity_in(8, arena),
        struct_facts: ArenaVec::with_capacity_in(8, arena),
        variables: ArenaVec::with_capacity_in(count, arena),
        facts: ArenaVec::with_capacity_in(count, arena),
        functions: Functions::new(arena),
        statements: ArenaVec::with_capacity_in(count, arena),
        stores: Stores::with_capacity(count, arena),
        function: None,
        has_return: false,
        exits: None,
        dependence: Dependence::Constants,
        colors: outputs::Colors::default(),
        locations: locations::Locations::default(),
        uniform_blocks: ArenaVec::new_in(arena),
        folded_calls: ArenaVec::new_in(arena),
        default_layout: layout::BlockLayout::initial(options),
        constant_budget: options.limits.constant_components,
        trip_fuel: induction::TRIP_FUEL,
        loops: 0,
        has_conversions: false,
        reported: Reported::default(),
        out_of_range: Vec::new(),
    };
    input.invariant_outputs.inspect(|&span| checker.check_invariant_pragma(span));
    stack::with_depth(shader.depth, || shader.items.iter().for_each(|item| checker.item(item)));
    let depth = checker.check_calls();
    checker.settle_outputs();
    let broadcasts_color = checker.broadcasts_color();
    Unit {
        dialect: Dialect::new(input.version, options),
        uniform_blocks: checker.uniform_blocks.into_bump_slice(),
        stage,
        structs: checker.structs.into_bump_slice(),
        variables: checker.variables.into_bump_slice(),
        main: checker.functions.main,
        folded_calls: checker.folded_calls.into_bump_slice(),
        loops: checker.loops,
        functions: checker.functions.finish(),
        initializers: checker.statements.into_bump_slice(),
        invariant_outputs: input.invariant_outputs.is_some(),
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
            ast::ItemKind::UniformBlock(block) => self.uniform_block(block),
            ast::ItemKind::DefaultLayout(ty) => self.set_default_layout(ty),
            ast::ItemKind::Semicolon(span) => {
                let error =
                    Diagnostic::error(Code::Syntax, "a `;` cannot stand alone outside a function").at(span);
                self.log.forgive(self.options.leniency.stray_semicolon, error.with_help("remove it"));
            }
        }
    }

    #[inline]
    fn add_variable(&mut self, variable: Variable<'a>, facts: VariableFacts<'a>) -> VariableId {
        self.variables.push(variable);
        self.facts.push(facts);
        self.stores.add_variable();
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
            Element::Struct(id) if self.structs[id].name.is_empty() => "struct",
            Element::Struct(id) => self.structs[id].name,
        };
        if ty.length == 0 { element.to_owned() } else { format!("{element}[{}]", ty.length) }
    }
}
