//! From the typed tree to SSA. It inlines calls, unrolls loops and flattens branches on the way.
//!
//! Lowering runs the shader, in a sense, with scalars in the role of numbers. Every value is a run of scalars: a
//! struct's members and an array's elements in order, and a matrix by columns.
//!
//! - An expression leaves its scalars on the *stack*.
//! - A variable is a run of *slots*, each of which holds the scalar that is one component's value at this point.
//!
//! So an assignment, a swizzle or an argument only copies scalars, and makes no node. Where paths join, the slots that
//! differ get phis.
//!
//! A few variables cannot live that way, and get *fixed registers*: see `plan.rs`. Their slots hold the components of
//! those registers for good, and reading or writing them makes a `Load` or a `Store`.
//!
//! The files of this folder add methods to one [`Lowering`], each for one part of the language.

mod branch;
mod budget;
mod call;
mod expression;
mod indexing;
mod lookup;
mod loops;
mod place;
mod plan;
mod probes;
mod promotion;
mod registers;
mod slots;
mod statement;
mod survey;
mod tables;
mod variables;

use super::builder::{Builder, Effort};
use super::interface::Interface;
use super::ssa::{Graph, Scalar};
use crate::bits::Bits;
use crate::check::tree::{FunctionId, Storage, Type, Unit};
use crate::diagnostic::Span;
use crate::{Diagnostic, Options};
use bumpalo::Bump;
use plan::Plan;

/// Why an attempt at lowering ended early.
enum Stop {
    /// Inlining has outgrown `limits.inlining`: start again with subroutines.
    TooMuchInlining,
    /// It is boxed so that the result of each step, in frames that recurse, stays small.
    Error(Box<Diagnostic>),
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Stop {
        Stop::Error(Box::new(error))
    }
}

type Lowered<T = ()> = Result<T, Stop>;

/// One attempt at lowering a shader.
struct Lowering<'a> {
    unit: &'a Unit<'a>,
    options: &'a Options,
    interface: &'a Interface<'a>,
    plan: &'a Plan,
    builder: Builder,
    budget: budget::Budget,
    survey: survey::Survey<'a>,
    promotions: promotion::Promotions<'a>,

    /// The values of the expressions that are being evaluated.
    stack: Vec<Scalar>,
    /// The variables that are alive, the innermost last; and among them, flags and the results of calls.
    slots: Vec<slots::Slot>,
    variables: variables::Variables<'a>,
    tables: tables::Tables,
    /// The run-time indices of the places that are in use.
    indices: Vec<indexing::RuntimeIndex>,

    /// The functions and loops that this point is in, the innermost last.
    scopes: Vec<statement::Scope<'a>>,
    branches: branch::Branches,
    /// The phis of the loops among those scopes.
    carried: Vec<loops::Carried>,
    calls: call::Calls<'a>,
    /// False after a jump, until the next join.
    is_reachable: bool,
}

/// A whole shader in SSA.
pub(super) struct Routines {
    /// `main`, then the subroutines, each before those that it calls.
    pub graphs: Vec<(FunctionId, Graph)>,
    /// How many temporaries, from the first on, are fixed registers.
    pub fixed_temps: u32,
    /// The first constant registers, which hold the constant arrays that are indexed at run time.
    pub tables: Vec<[Bits; 4]>,
}

/// Lowers a shader that has a `main`.
///
/// Whether inlining fits its limit, and which variables need fixed registers, shows only while lowering. So the rare
/// shader that needs either starts again with a new plan, at most four times. That is simpler than predicting what
/// unrolling will fold. Each attempt may do the whole of the work that `limits.generated_code` allows.
pub(super) fn lower(
    unit: &Unit,
    main: FunctionId,
    options: &Options,
    interface: &Interface,
    arena: &Bump,
) -> Result<Routines, Diagnostic> {
    let mut plan = Plan::default();
    if !options.optimize && !options.flat {
        plan.choose_subroutines(unit, main, 0);
    }
    loop {
        let mut lowering = Lowering::new(unit, options, interface, &plan, arena);
        let (graphs, fixed_temps) = (lowering.routines(main), lowering.variables.fixed_temps);
        let promoted = lowering.promotions.promoted;
        match graphs {
            Err(Stop::TooMuchInlining) => plan.choose_subroutines(unit, main, plan::SUBROUTINE_SIZE),
            // Once a variable is promoted its reads give a made-up value, so such graphs must never be returned.
            // Nor is an error believed: the work may have run out on what fixed registers will make cheap.
            _ if !promoted.is_empty() => plan.fix_promoted(unit, &promoted),
            Ok(graphs) => return Ok(Routines { graphs, fixed_temps, tables: lowering.tables.registers }),
            Err(Stop::Error(error)) => return Err(*error),
        }
    }
}

fn effort(unit: &Unit, options: &Options) -> Effort {
    let has_invariant_output = unit.invariant_outputs
        || unit.variables.iter().any(|it| it.invariant && it.storage == Storage::Output);
    match (options.optimize, has_invariant_output) {
        (false, _) => Effort::Plain,
        (true, true) => Effort::Exact,
        (true, false) => Effort::Relaxed,
    }
}

impl<'a> Lowering<'a> {
    fn new(
        unit: &'a Unit<'a>,
        options: &'a Options,
        interface: &'a Interface<'a>,
        plan: &'a Plan,
        arena: &'a Bump,
    ) -> Lowering<'a> {
        Lowering {
            unit,
            options,
            interface,
            plan,
            builder: Builder::new(effort(unit, options), unit.dialect.exact_ints),
            budget: budget::Budget::new(),
            survey: survey::Survey::new(unit, &plan.subroutine_sizes),
            promotions: promotion::Promotions::new(unit, arena),
            // These capacities suffice for most shaders.
            stack: Vec::with_capacity(128),
            slots: Vec::with_capacity(if unit.variables.len() > 16 { 512 } else { 96 }),
            variables: variables::Variables::new(unit, arena),
            tables: tables::Tables::default(),
            indices: Vec::new(),
            scopes: Vec::new(),
            branches: branch::Branches::default(),
            carried: Vec::new(),
            calls: call::Calls::new(unit, arena),
            is_reachable: true,
        }
    }

    /// Lowers `main`, and then each subroutine that has turned out to be called.
    fn routines(&mut self, main: FunctionId) -> Lowered<Vec<(FunctionId, Graph)>> {
        self.add_lasting_variables()?;
        self.add_mailboxes()?;
        self.statements(self.unit.initializers)?;
        self.inline(main, self.stack.len())?;
        self.write_outputs();
        let (mut graphs, mut current) = (Vec::new(), main);
        for &function in &self.plan.subroutines {
            if self.calls.is_called[function] {
                let fresh = Builder::new(self.builder.effort, self.unit.dialect.exact_ints);
                let finished = std::mem::replace(&mut self.builder, fresh).graph;
                self.budget.charge_for_finished(&finished);
                graphs.push((current, finished));
                current = function;
                self.subroutine(function)?;
            }
        }
        self.audit()?;
        graphs.push((current, std::mem::take(&mut self.builder.graph)));
        Ok(graphs)
    }

    /// The point in the source text that lowering has come to.
    fn here(&self) -> Span {
        Span { start: self.builder.offset, end: self.builder.offset }
    }

    /// How many scalars a value of this type is.
    #[inline]
    fn components(&self, ty: Type) -> usize {
        ty.components(self.unit.structs) as usize
    }
}
