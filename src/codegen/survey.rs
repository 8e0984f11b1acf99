//! Looks ahead over a loop or a function, and all that it calls, before it is lowered.

use crate::check::induction::Induction;
use crate::check::tree::{Expr, ExprKind, FunctionId, Loop, Stmt, Storage, Unit, VariableId};
use std::ops::Range;

/// What lowering has to know of a loop before it starts on the body.
#[derive(Clone)]
pub(super) struct LoopSummary {
    /// Operations in the body and the condition, with all calls inlined.
    pub size: u32,
    step_size: u32,
    /// Where [`Survey::written`] finds the variables.
    written: Range<usize>,
    /// Only the step writes the index.
    pub keeps_index: bool,
    /// It has a `continue` of its own.
    pub continues: bool,
    /// It holds a `return` from the function that it is in.
    pub returns: bool,
    /// Some array in it is indexed by a variable.
    pub indexes_array: bool,
}

/// What has been seen so far in the innermost loop.
#[derive(Clone, Copy, Default)]
struct Seen {
    /// The time at which the walk entered the loop.
    start: u32,
    continues: bool,
    returns: bool,
    indexes_array: bool,
}

#[derive(Clone, Copy, Default)]
struct VariableMarks {
    /// The time at which the walk last passed its declaration.
    declared: u32,
    /// The start of the last loop whose summary lists it.
    listed: u32,
    is_named: bool,
}

/// A walk over the typed tree. Each loop is walked once and its summary kept, so nests take linear time.
pub(super) struct Survey<'a> {
    unit: &'a Unit<'a>,
    /// The size of each function that stays a subroutine. The walk does not enter those: what they
    /// share with their callers is in fixed registers, which no loop has to carry.
    subroutine_sizes: &'a [Option<u32>],
    /// The functions reached, each after those that it calls.
    pub functions: Vec<FunctionId>,
    /// Work done, for the caller to charge and reset.
    pub visits: usize,
    /// Past this many visits the walk enters no more functions, and its summaries are of no use.
    pub most_visits: usize,
    /// Advances with each loop entered.
    time: u32,
    seen: Seen,
    /// The variables written since the outermost open loop began, with repeats.
    writes: Vec<VariableId>,
    /// The lists of all the summaries.
    written: Vec<VariableId>,
    summaries: Vec<Option<LoopSummary>>,
    variables: Vec<VariableMarks>,
    /// For each function, the start of the last loop in which it was walked, and its size.
    function_sizes: Vec<Option<(u32, u32)>>,
}

impl<'a> Survey<'a> {
    pub fn new(unit: &'a Unit<'a>, subroutine_sizes: &'a [Option<u32>]) -> Survey<'a> {
        Survey {
            unit,
            subroutine_sizes,
            functions: Vec::new(),
            visits: 0,
            most_visits: usize::MAX,
            time: 0,
            seen: Seen::default(),
            writes: Vec::new(),
            written: Vec::new(),
            summaries: Vec::new(),
            variables: Vec::new(),
            function_sizes: Vec::new(),
        }
    }

    /// Most shaders have no loop, so the tables are made on first use.
    fn make_tables(&mut self) {
        self.summaries.resize(self.unit.loops as usize, None);
        self.variables.resize(self.unit.variables.len(), VariableMarks::default());
        self.function_sizes.resize(self.unit.functions.len(), None);
    }

    /// Walks some functions and statements, for [`Survey::functions`] and [`Survey::is_named`].
    pub fn reach(&mut self, functions: &[FunctionId], statements: &[Stmt]) {
        self.make_tables();
        functions.iter().for_each(|&id| _ = self.function(id));
        self.statements(statements);
    }

    pub fn is_named(&self, id: VariableId) -> bool {
        self.variables[id.0 as usize].is_named
    }

    /// The size of a function that has been reached, with all calls inlined.
    pub fn size_of(&self, id: FunctionId) -> Option<u32> {
        self.function_sizes[id.0 as usize].map(|(_, size)| size)
    }

    /// The variables from outside a loop that it writes.
    pub fn written(&self, summary: &LoopSummary) -> &[VariableId] {
        &self.written[summary.written.clone()]
    }

    pub fn summary(&mut self, looped: &Loop) -> LoopSummary {
        self.make_tables();
        if let Some(summary) = &self.summaries[looped.number as usize] {
            return summary.clone();
        }
        self.time += 1;
        let outer = std::mem::replace(&mut self.seen, Seen { start: self.time, ..Seen::default() });
        let first_write = self.writes.len();
        let size = self.statements(looped.body).saturating_add(self.expressions(&looped.condition));
        let keeps_index =
            Induction::of(looped).is_some_and(|it| !self.writes[first_write..].contains(&it.index));
        let step_size = self.expressions(&looped.step);
        let Seen { start, continues, returns, indexes_array } = std::mem::replace(&mut self.seen, outer);

        let first = self.written.len();
        for id in self.writes.drain(first_write..) {
            let marks = &mut self.variables[id.0 as usize];
            if marks.declared < start && std::mem::replace(&mut marks.listed, start) != start {
                self.written.push(id);
            }
        }
        let written = first..self.written.len();
        let summary =
            LoopSummary { size, step_size, written, keeps_index, continues, returns, indexes_array };
        self.summaries[looped.number as usize].insert(summary).clone()
    }

    fn declare(&mut self, id: VariableId) {
        if self.unit.variables[id.0 as usize].storage != Storage::Global {
            self.variables[id.0 as usize].declared = self.seen.start;
        }
    }

    fn write(&mut self, target: &Expr) {
        self.writes.extend(target.root());
    }

    /// This and the following methods give the size of what they visit, with all calls inlined.
    fn function(&mut self, id: FunctionId) -> u32 {
        if let Some(&Some(size)) = self.subroutine_sizes.get(id.0 as usize) {
            return size;
        }
        match self.function_sizes[id.0 as usize] {
            Some((walked_in, size)) if walked_in == self.seen.start => size,
            _ if self.visits > self.most_visits => u32::MAX,
            earlier => {
                let (function, returns) = (&self.unit.functions[id.0 as usize], self.seen.returns);
                function.parameters.iter().for_each(|&parameter| self.declare(parameter));
                let size = self.statements(function.body.unwrap_or_default());
                self.seen.returns = returns;
                self.function_sizes[id.0 as usize] = Some((self.seen.start, size));
                self.functions.extend(earlier.is_none().then_some(id));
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
                self.variables[id.0 as usize].is_named = true;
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
                for (argument, parameter) in
                    arguments.iter().zip(self.unit.functions[id.0 as usize].parameters)
                {
                    if matches!(
                        self.unit.variables[parameter.0 as usize].storage,
                        Storage::Out | Storage::InOut
                    ) {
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

    fn inner_loop(&mut self, looped: &Loop) -> u32 {
        if self.time == 0 {
            // `reach` wants no summaries, and without them it walks each function only once.
            let parts = looped.condition.iter().chain(&looped.step);
            return self.statements(looped.body).saturating_add(self.expressions(parts));
        }
        let summary = self.summary(looped);
        self.visits += summary.written.len();
        self.writes.extend_from_slice(&self.written[summary.written]);
        self.seen.returns |= summary.returns;
        self.seen.indexes_array |= summary.indexes_array;
        summary.size.saturating_add(summary.step_size)
    }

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
