//! Looks ahead over a piece of the typed tree, and all that it calls, before it is lowered.

use crate::check::tree::{Expr, ExprKind, FunctionId, Loop, Stmt, Storage, Unit, VariableId};

/// What was found. The marks that it uses are kept, so that each survey costs only what it visits.
pub(super) struct Survey<'a> {
    unit: &'a Unit<'a>,
    /// Variables from outside that are written.
    pub written: Vec<VariableId>,
    /// Variables from outside that are read or written.
    pub named: Vec<VariableId>,
    /// The functions reached, each after those that it calls.
    pub functions: Vec<FunctionId>,
    /// Expressions and statements visited.
    pub visits: u32,
    /// The outermost code has a `continue` of its own, or a `return`.
    pub continues: bool,
    pub returns: bool,
    /// Some array is indexed by a variable.
    pub indexes_array: bool,
    loops: u32,
    calls: u32,
    stamp: u32,
    /// For each variable, the last survey that saw it named and written.
    variable_stamps: Vec<[u32; 2]>,
    /// For each function, the last survey that reached it, and its size with all calls inlined.
    function_sizes: Vec<(u32, u32)>,
}

impl<'a> Survey<'a> {
    pub fn new(unit: &'a Unit<'a>) -> Survey<'a> {
        Survey {
            unit,
            written: Vec::new(),
            named: Vec::new(),
            functions: Vec::new(),
            visits: 0,
            continues: false,
            returns: false,
            indexes_array: false,
            loops: 0,
            calls: 0,
            stamp: 0,
            variable_stamps: Vec::new(),
            function_sizes: Vec::new(),
        }
    }

    /// Forgets what has been found.
    pub fn restart(&mut self) {
        self.variable_stamps.resize(self.unit.variables.len(), [0; 2]);
        self.function_sizes.resize(self.unit.functions.len(), (0, 0));
        self.written.clear();
        self.named.clear();
        self.functions.clear();
        (self.continues, self.returns, self.indexes_array) = (false, false, false);
        self.visits = 0;
        self.stamp += 1;
    }

    pub fn is_written(&self, id: VariableId) -> bool {
        self.variable_stamps[id.0 as usize][1] == self.stamp
    }

    /// The size of a function that this survey has reached.
    pub fn size_of(&self, id: FunctionId) -> u32 {
        self.function_sizes[id.0 as usize].1
    }

    fn declare(&mut self, id: VariableId) {
        if self.unit.variables[id.0 as usize].storage != Storage::Global {
            self.variable_stamps[id.0 as usize] = [self.stamp; 2];
        }
    }

    fn write(&mut self, mut target: &Expr) {
        while let ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) =
            target.kind
        {
            target = base;
        }
        if let ExprKind::Variable(id) = target.kind
            && std::mem::replace(&mut self.variable_stamps[id.0 as usize][1], self.stamp) != self.stamp
        {
            self.written.push(id);
        }
    }

    /// This and the following methods give the size of what they visit, with all calls inlined.
    pub fn function(&mut self, id: FunctionId) -> u32 {
        if self.function_sizes[id.0 as usize].0 != self.stamp {
            let function = &self.unit.functions[id.0 as usize];
            function.parameters.iter().for_each(|&parameter| self.declare(parameter));
            self.calls += 1;
            self.function_sizes[id.0 as usize] =
                (self.stamp, self.statements(function.body.unwrap_or_default()));
            self.calls -= 1;
            self.functions.push(id);
        }
        self.size_of(id)
    }

    pub fn expressions<'e>(&mut self, list: impl IntoIterator<Item = &'e Expr<'e>>) -> u32 {
        list.into_iter().fold(0, |size: u32, expr| size.saturating_add(self.expression(expr)))
    }

    fn expression(&mut self, expr: &Expr) -> u32 {
        self.visits += 1;
        let inside = match expr.kind {
            ExprKind::Constant(_) => return 0,
            ExprKind::Variable(id) => {
                if std::mem::replace(&mut self.variable_stamps[id.0 as usize][0], self.stamp) != self.stamp {
                    self.named.push(id);
                }
                return 0;
            }
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => return self.expression(base),
            ExprKind::Index(base, index) => {
                self.indexes_array |= base.ty.length > 0 && !matches!(index.kind, ExprKind::Constant(_));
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
        self.loops += 1;
        let size = self.statements(looped.body);
        self.loops -= 1;
        size.saturating_add(self.expressions(looped.condition.iter().chain(&looped.step)))
    }

    pub fn statements(&mut self, list: &[Stmt]) -> u32 {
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
                    self.continues |= self.loops == 0 && self.calls == 0;
                    1
                }
                Stmt::Return(value, _) => {
                    self.returns |= self.calls == 0;
                    self.expressions(value)
                }
                Stmt::Break(_) | Stmt::Discard(_) => 1,
            });
        }
        size
    }
}
