//! From the typed tree to SSA, inlining, unrolling and folding on the way.
//!
//! Every value is a run of lanes. An expression leaves its lanes on a stack, and a variable is a run
//! of slots that hold its current lanes, so copies, swizzles and arguments make no nodes. A variable
//! that has to live in fixed registers has their names in its slots, and is loaded and stored.

mod branch;
mod call;
mod expression;
mod loops;
mod place;
mod plan;
mod promotion;
mod statement;
mod variables;

use super::builder::{Builder, Effort};
use super::interface::Registers;
use super::ssa::{Graph, Lane, Node, NodeId, Op};
use super::survey::Survey;
use super::too_large;
use crate::check::induction::TRIP_FUEL;
use crate::check::tree::{FunctionId, Storage, Type, Unit, VariableId};
use crate::diagnostic::Span;
use crate::{Diagnostic, Options, Precision, ScalarKind};
use plan::Plan;
use promotion::Promotions;

/// The work that one node stands for, in units of [`Limits::generated_code`](crate::Limits).
const NODE_WORK: u64 = 12;
/// Work between two comparisons with that limit.
const AUDIT_INTERVAL: u64 = 256;

/// One component of a variable.
#[derive(Clone, Copy)]
struct Slot {
    lane: Lane,
    /// Its place in its vector or column.
    row: u8,
    kind: ScalarKind,
    precision: Option<Precision>,
    /// The variable whose value it holds, if it is not a flag, a result or the name of a register.
    variable: Option<VariableId>,
}

impl Slot {
    const FLAG: Slot =
        Slot { lane: Lane::ZERO, row: 0, kind: ScalarKind::Bool, precision: None, variable: None };
}

/// Why lowering ended early.
enum Stop {
    /// Inlining has outgrown its budget: start again with subroutines.
    TooMuchInlining,
    Error(Box<Diagnostic>),
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Stop {
        Stop::Error(Box::new(error))
    }
}

type Lowered<T = ()> = Result<T, Stop>;

/// What `return`, `break` and `continue` leave. Numbers are slots.
#[derive(Clone, Copy)]
enum Scope<'a> {
    /// `main` or an inlined function. Once `returned` is set, the rest is skipped.
    Inlined {
        function: FunctionId,
        returned: usize,
        result: usize,
    },
    Subroutine(FunctionId),
    /// `skipping` skips the rest of this trip, and `stopped` all later trips.
    Unrolled {
        skipping: usize,
        stopped: usize,
    },
    Repeated(loops::Repeat<'a>),
}

struct Lowering<'a> {
    unit: &'a Unit<'a>,
    options: &'a Options,
    plan: &'a Plan,
    /// Where each variable of the interface starts.
    registers: &'a [Registers],
    builder: Builder,
    survey: Survey<'a>,

    stack: Vec<Lane>,
    slots: Vec<Slot>,
    /// Each variable's first slot.
    homes: Vec<u32>,
    /// Where the source last wrote each variable, so that an output's final move has a useful line.
    last_writes: Vec<u32>,
    /// The run-time indices of the places in use.
    terms: Vec<place::Term>,
    /// The `out` arguments of the calls in progress.
    out_arguments: Vec<place::Place>,
    /// The slots of a zero value of each struct that has had one made.
    blank_structs: Vec<Vec<Slot>>,
    /// Scratch for walking types.
    pending_types: Vec<(Type, Option<Precision>)>,

    scopes: Vec<Scope<'a>>,
    branches: branch::Branches,
    /// The phis of the open loops.
    carried: Vec<loops::Carried>,
    /// False after a jump, until the next join.
    reachable: bool,

    /// For each subroutine, the slots that name the registers of its parameters and result.
    mailboxes: Vec<u32>,
    /// Whether each function has been called.
    called: Vec<bool>,
    promotions: Promotions,
    /// No variable is in fixed registers or promoted, so reading one is copying its slots.
    slots_hold_values: bool,
    /// Fixed temporaries handed out.
    temps: u32,

    work: u64,
    next_audit: u64,
    trip_fuel: u32,
    /// Work done on copies of code, and the work before this copy if this is one.
    growth: u64,
    copying_since: Option<u64>,
    /// The product of the trips of the unrolled loops that this is in.
    unrolling: u32,
}

/// A whole shader in SSA.
pub(super) struct Routines {
    /// `main`, then the subroutines, each before those that it calls.
    pub graphs: Vec<(FunctionId, Graph)>,
    /// The temporaries that arrays and calls have taken.
    pub fixed_temps: u32,
}

/// Lowers a shader that has a `main`.
///
/// Whether inlining fits its budget, and which variables need fixed registers, shows only while
/// lowering. So the rare shader that needs either starts again, at most four times, which is simpler
/// than predicting what unrolling will fold. Each attempt has the whole of `limits.generated_code`.
pub(super) fn lower(
    unit: &Unit,
    main: FunctionId,
    options: &Options,
    registers: &[Registers],
) -> Result<Routines, Diagnostic> {
    let mut plan = Plan::default();
    if !options.optimize && !options.flat {
        plan.choose_subroutines(unit, main, 0);
    }
    loop {
        let mut lowering = Lowering::new(unit, options, &plan, registers);
        let (graphs, fixed_temps) = (lowering.routines(main), lowering.temps);
        let promoted = lowering.promotions.promoted;
        match graphs {
            Err(Stop::TooMuchInlining) => plan.choose_subroutines(unit, main, plan::SUBROUTINE_SIZE),
            // This graph holds made-up values, and work that ran out may have gone on merging them.
            _ if !promoted.is_empty() => plan.fix_promoted(unit, &promoted),
            Ok(graphs) => return Ok(Routines { graphs, fixed_temps }),
            Err(Stop::Error(error)) => return Err(*error),
        }
    }
}

impl<'a> Lowering<'a> {
    fn new(
        unit: &'a Unit<'a>,
        options: &'a Options,
        plan: &'a Plan,
        registers: &'a [Registers],
    ) -> Lowering<'a> {
        let invariant = unit.invariant_outputs
            || unit.variables.iter().any(|v| v.invariant && v.storage == Storage::Output);
        let effort = match (options.optimize, invariant) {
            (false, _) => Effort::Plain,
            (true, true) => Effort::Exact,
            (true, false) => Effort::Relaxed,
        };
        Lowering {
            unit,
            options,
            plan,
            registers,
            builder: Builder::new(effort),
            survey: Survey::new(unit, &plan.subroutine_sizes),
            stack: Vec::with_capacity(128),
            slots: Vec::with_capacity(if unit.variables.len() > 16 { 512 } else { 96 }),
            homes: vec![0; unit.variables.len()],
            last_writes: vec![0; unit.variables.len()],
            terms: Vec::new(),
            out_arguments: Vec::new(),
            blank_structs: Vec::new(),
            pending_types: Vec::new(),
            scopes: Vec::new(),
            branches: branch::Branches::default(),
            carried: Vec::new(),
            reachable: true,
            mailboxes: Vec::new(),
            called: vec![false; unit.functions.len()],
            promotions: Promotions::new(unit.variables.len()),
            slots_hold_values: plan.fixes_nothing(),
            temps: 0,
            work: 0,
            next_audit: 0,
            trip_fuel: TRIP_FUEL,
            growth: 0,
            copying_since: None,
            unrolling: 1,
        }
    }

    fn routines(&mut self, main: FunctionId) -> Lowered<Vec<(FunctionId, Graph)>> {
        self.place_globals()?;
        self.place_mailboxes()?;
        self.statements(self.unit.initializers)?;
        self.inline(main, self.stack.len())?;
        self.write_outputs();
        let (mut graphs, mut current) = (Vec::new(), main);
        for &function in &self.plan.subroutines {
            if self.called[function.0 as usize] {
                self.work += self.builder.graph.nodes.len() as u64 * NODE_WORK;
                let fresh = Builder::new(self.builder.effort);
                graphs.push((current, std::mem::replace(&mut self.builder, fresh).graph));
                current = function;
                self.subroutine(function)?;
            }
        }
        self.audit()?;
        graphs.push((current, std::mem::take(&mut self.builder.graph)));
        Ok(graphs)
    }

    /// Counts work towards the limit that keeps time and memory bounded.
    #[inline]
    fn spend(&mut self, work: usize) -> Lowered {
        self.work += work as u64;
        if self.work < self.next_audit { Ok(()) } else { self.audit() }
    }

    fn audit(&mut self) -> Lowered {
        self.next_audit = self.work + AUDIT_INTERVAL;
        let limit = self.options.limits.generated_code.min(Lane::MAX_INDEX / 2);
        if self.work + self.builder.graph.nodes.len() as u64 * NODE_WORK <= u64::from(limit) {
            return Ok(());
        }
        let error = too_large("generating its code takes too much work", self.here());
        Err(error.with_help(format!("`limits.generated_code` is {limit}")).into())
    }

    /// Notes that the code from here on is, or is not, a copy, and says whether it was before.
    fn set_copying(&mut self, copying: bool) -> bool {
        let since = std::mem::replace(&mut self.copying_since, copying.then_some(self.work));
        self.growth += since.map_or(0, |since| self.work - since);
        since.is_some()
    }

    fn may_grow(&self) -> bool {
        self.growth + self.copying_since.map_or(0, |since| self.work - since)
            <= self.options.limits.inlining.into()
    }

    fn here(&self) -> Span {
        Span { start: self.builder.offset, end: self.builder.offset }
    }

    #[inline]
    fn components(&self, ty: Type) -> usize {
        ty.components(self.unit.structs) as usize
    }

    fn marker(&mut self, op: Op) -> NodeId {
        self.builder.push(Node::marker(op))
    }

    /// Has the lanes of `mask` go to a phi when control passes the marker `edge`.
    fn move_on(&mut self, edge: NodeId, phi: NodeId, mask: u8, values: [Lane; 4]) {
        let id = self.builder.push(Node::unary(Op::Move { phi, edge }, mask, values));
        self.builder.chain(phi, id);
        let graph = &mut self.builder.graph;
        (graph[id].parent, graph[id].offset) = (edge, graph[edge].offset);
        graph[id].precision = graph[phi].precision;
    }
}
