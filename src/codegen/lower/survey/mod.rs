//! A walk that looks ahead over some code, and all that it calls, before it is lowered.
//!
//! It finds the code's *size*, which is its number of operations with all calls inlined, and the variables that it names
//! and writes. The plan asks that of whole functions. `loops.rs` keeps it for each loop.

mod loops;

pub(super) use loops::LoopSummary;

use super::call::is_copied_out;
use crate::check::tree::{Expr, ExprKind, FunctionId, Stmt, Storage, Unit, VariableId};

/// Numbers the loops in the order that the walk enters them, from 1. So a loop's is less than those inside it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u32);

/// What has been seen so far in the innermost loop that the walk is in.
#[derive(Clone, Copy, Default)]
struct Seen {
    /// Zero outside all loops.
    entry: Entry,
    continues: bool,
    returns: bool,
    indexes_array: bool,
}

#[derive(Clone, Copy, Default)]
struct VariableMarks {
    /// The loop in which the walk last passed its declaration.
    declared_in: Entry,
    /// The last loop whose summary lists it. That keeps it from being listed twice.
    listed_by: Entry,
    /// Some expression names it.
    is_named: bool,
}

/// The last walk over a function.
#[derive(Clone, Copy)]
struct FunctionWalk {
    /// The innermost loop at that time. Each other loop has to walk it again, to learn what it writes.
    walked_in: Entry,
    size: u32,
}

/// A walk over the typed tree. Each loop is walked once and its summary kept, so nests take linear time.
pub(super) struct Survey<'a> {
    unit: &'a Unit<'a>,
    /// By function: its size, if it stays a subroutine; or empty if none does. The walk does not enter those. What
    /// they share with their callers is in fixed registers, which no loop has to carry.
    subroutine_sizes: &'a [Option<u32>],
    /// The functions that have been reached, each after those that it calls, with their sizes.
    pub reached: Vec<(FunctionId, u32)>,
    /// The work done, for the caller to pay for and reset.
    pub visits: usize,
    /// Past this many visits the walk enters no more functions, and its summaries are of no use.
    pub max_visits: usize,
    /// False in [`Survey::reach`]. Without summaries, each function is walked only once.
    summarizes: bool,
    last_entry: Entry,
    seen: Seen,
    /// The variables written since the outermost open loop began, with repeats.
    writes: Vec<VariableId>,
    /// The variables that each summarised loop writes, one list after another.
    written_lists: Vec<VariableId>,
    /// By loop, by variable and by function.
    summaries: Vec<Option<LoopSummary>>,
    variables: Vec<VariableMarks>,
    functions: Vec<Option<FunctionWalk>>,
}

impl<'a> Survey<'a> {
    pub fn new(unit: &'a Unit<'a>, subroutine_sizes: &'a [Option<u32>]) -> Survey<'a> {
        Survey {
            unit,
            subroutine_sizes,
            reached: Vec::new(),
            visits: 0,
            max_visits: usize::MAX,
            summarizes: true,
            last_entry: Entry(0),
            seen: Seen::default(),
            writes: Vec::new(),
            written_lists: Vec::new(),
            summaries: Vec::new(),
            variables: Vec::new(),
            functions: Vec::new(),
        }
    }

    /// Most shaders have no loop, so the tables are made on first use.
    fn make_tables(&mut self) {
        self.summaries.resize(self.unit.loops as usize, None);
        self.variables.resize(self.unit.variables.len(), VariableMarks::default());
        self.functions.resize(self.unit.functions.len(), None);
    }

    /// Walks some functions and statements, for [`Survey::reached`] and [`Survey::is_named`].
    pub fn reach(&mut self, functions: &[FunctionId], statements: &[Stmt]) {
        self.make_tables();
        self.summarizes = false;
        functions.iter().for_each(|&id| _ = self.function(id));
        self.statements(statements);
    }

    pub fn is_named(&self, id: VariableId) -> bool {
        self.variables[id].is_named
    }

    fn declare(&mut self, id: VariableId) {
        if self.unit.variables[id].storage != Storage::Global {
            self.variables[id].declared_in = self.seen.entry;
        }
    }

    fn write(&mut self, target: &Expr) {
        self.writes.extend(target.root());
    }

    // Each of the methods that follow gives the size of what it walks. Sizes saturate.

    fn function(&mut self, id: FunctionId) -> u32 {
        if !self.subroutine_sizes.is_empty()
            && let Some(size) = self.subroutine_sizes[id]
        {
            return size;
        }
        match self.functions[id] {
            Some(FunctionWalk { walked_in, size }) if walked_in == self.seen.entry => size,
            _ if self.visits > self.max_visits => u32::MAX,
            earlier => {
                let (function, caller_returns) = (&self.unit.functions[id], self.seen.returns);
                function.parameters.iter().for_each(|&parameter| self.declare(parameter));
                let size =
                    self.statements(function.body.expect("each function that can be reached has a body"));
                // The callee's `return` does not leave the caller's loop.
                self.seen.returns = caller_returns;
                self.functions[id] = Some(FunctionWalk { walked_in: self.seen.entry, size });
                self.reached.extend(earlier.is_none().then_some((id, size)));
                size
            }
        }
    }

    fn expressions<'e>(&mut self, list: impl IntoIterator<Item = &'e Expr<'e>>) -> u32 {
        list.into_iter().fold(0, |size: u32, expr| size.saturating_add(self.expression(expr)))
    }

    fn expression(&mut self, expr: &Expr) -> u32 {
        self.visits += 1;
        let inside = match expr.kind {
            ExprKind::Constant(_) => return 0,
            ExprKind::Variable(id) => {
                self.variables[id].is_named = true;
                return 0;
            }
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => return self.expression(base),
            ExprKind::Index(base, index) => {
                self.seen.indexes_array |= base.ty.length > 0 && !matches!(index.kind, ExprKind::Constant(_));
                self.expressions([base, index])
            }
            ExprKind::Apply(_, list) | ExprKind::Lookup(_, list) | ExprKind::Aggregate(list) => {
                self.expressions(list)
            }
            ExprKind::Call(id, arguments) => {
                for (argument, &parameter) in arguments.iter().zip(self.unit.functions[id].parameters) {
                    if is_copied_out(&self.unit.variables[parameter]) {
                        self.write(argument);
                    }
                }
                self.expressions(arguments).saturating_add(self.function(id))
            }
            ExprKind::Assign { target, value, .. } => {
                self.write(target);
                self.expressions([target, value])
            }
            ExprKind::PostStep(target, _) => {
                self.write(target);
                self.expression(target)
            }
            ExprKind::And(a, b) | ExprKind::Or(a, b) | ExprKind::Comma(a, b) => self.expressions([a, b]),
            ExprKind::Choose(list) => self.expressions(list),
        };
        inside.saturating_add(1)
    }

    /// A branch or a loop counts two more than what is in it, for its own instructions.
    fn statements(&mut self, list: &[Stmt]) -> u32 {
        let mut size: u32 = 0;
        for statement in list {
            self.visits += 1;
            size = size.saturating_add(match *statement {
                Stmt::Expr(expr) => self.expression(expr),
                Stmt::Declare(id, value) => {
                    let size = self.expressions(value);
                    self.declare(id);
                    size
                }
                Stmt::If { condition, then, otherwise } => {
                    let size = self.expression(condition).saturating_add(self.statements(then));
                    size.saturating_add(self.statements(otherwise)).saturating_add(2)
                }
                Stmt::Loop(looped) => self.inner_loop(looped).saturating_add(2),
                Stmt::Continue(_) => {
                    self.seen.continues = true;
                    1
                }
                Stmt::Return(value, _) => {
                    self.seen.returns = true;
                    self.expressions(value)
                }
                Stmt::Break(_) | Stmt::Discard(_) => 1,
            });
        }
        size
    }
}
