//! Makes random statements.

use super::expressions::{built_in, convert, operator};
use super::generate::{Generator, HUGE};
use super::tree::*;
use esslc::Stage;

impl Generator {
    fn block(&mut self, depth: usize) -> Vec<Statement> {
        let (scope, mut statements) = (self.scope.len(), Vec::new());
        for _ in 0..1 + self.random.below(3) {
            self.statement(depth, &mut statements);
        }
        self.scope.truncate(scope);
        statements
    }

    fn condition(&mut self) -> Expression {
        self.orderly(|generator| {
            let depth = 1 + generator.random.below(2);
            generator.expression(BOOL, depth)
        })
    }

    pub fn statement(&mut self, depth: usize, out: &mut Vec<Statement>) {
        let (first, scope) = (out.len(), self.scope.len());
        self.plain_statement(depth, out);
        if self.program.has_twin && self.random.percent(50) {
            let declared = self.scope.split_off(scope);
            let aside = self.aside(&out[first]);
            out.insert(first, aside);
            self.scope.extend(declared);
        }
    }

    /// Work that shares a part of the next statement, or is heavy enough to keep a branch from being flattened.
    fn aside(&mut self, next: &Statement) -> Statement {
        let mut parts = match next {
            Statement::Declare(_, Some(value)) | Statement::Evaluate(value) | Statement::If(value, ..) => {
                vec![value]
            }
            _ => Vec::new(),
        };
        let mut shared = Vec::new();
        while let Some(part) = parts.pop() {
            parts.extend(&part.operands);
            if part.is_pure() && part.ty.has_precision() && part.ty.is_basic() && !part.operands.is_empty() {
                shared.push(part);
            }
        }
        if !shared.is_empty() && self.random.percent(50) {
            let part = self.random.pick(&shared).clone();
            let is_whole = self.program.components(part.ty) >= 4;
            return Statement::Aside(convert(VEC4, if is_whole { part } else { convert(FLOAT, part) }));
        }
        let cost = self.cost;
        let work =
            std::iter::repeat_with(|| self.rounding_function(VEC4, 2)).find(Expression::is_pure).unwrap();
        self.cost = cost;
        Statement::Aside(work)
    }

    fn plain_statement(&mut self, depth: usize, out: &mut Vec<Statement>) {
        match self.random.below(100) {
            0..20 => {
                let ty = self.any_type();
                let variable = self.declare("v", ty, "");
                if self.program.is_opaque(ty) || self.random.percent(10) {
                    out.push(Statement::Declare(variable, None));
                    if !(self.style.wild && self.random.percent(30)) {
                        self.fill(variable, out);
                    }
                } else {
                    out.push(Statement::Declare(variable, Some(self.full(ty))));
                }
                self.scope.push((variable, true));
            }
            20..34 if depth > 0 => {
                let (test, then) = (self.condition(), self.block(depth - 1));
                out.push(Statement::If(
                    test,
                    then,
                    if self.random.percent(50) { self.block(depth - 1) } else { Vec::new() },
                ));
            }
            34..47 if depth > 0 && self.can_afford(200) => self.repetition(depth - 1, out),
            47..57 if self.can_break || self.random.percent(50) => {
                let test = self.condition();
                let mut arms = [Vec::new(), Vec::new()];
                for arm in arms.iter_mut().filter(|_| depth > 0) {
                    *arm = if self.random.percent(35) { self.block(depth - 1) } else { Vec::new() };
                }
                let first = self.random.pick(&[0, 0, 0, 1]);
                self.exit(&mut arms[first]);
                if self.random.percent(8) {
                    self.exit(&mut arms[1 - first]);
                }
                let [then, otherwise] = arms;
                out.push(Statement::If(test, then, otherwise));
            }
            57..66 if self.program.is_300() && depth > 0 && self.can_afford(100) => {
                out.push(self.switch(depth - 1))
            }
            57..67 if self.style.crowded && depth > 1 && self.can_afford(200) => {
                out.push(self.chain(depth - 2))
            }
            67..74 if self.style.mixed => self.narrowing(out),
            74..90 if self.style.textures && self.random.percent(70) => self.sampling(out),
            80..95 if self.style.wild => {
                // The last bits, which a sum would otherwise drop.
                let scaled = operator(
                    FLOAT,
                    "*",
                    [self.rounding_function(FLOAT, 0), Expression::literal(FLOAT, 4096)],
                );
                out.push(Statement::Evaluate(self.add_somewhere(built_in(FLOAT, "fract", [scaled]))));
            }
            _ => out.push(Statement::Evaluate(self.orderly(|generator| {
                let chance = if generator.style.textures { 60 } else { 25 };
                let call = if generator.random.percent(chance) { generator.call(None, 1) } else { None };
                let ((variable, _), depth) =
                    (generator.random.pick(&generator.scope), generator.random.below(3));
                let ty = Some(generator.program.variables[variable].ty)
                    .filter(|&ty| !generator.program.is_opaque(ty));
                let ty =
                    ty.filter(|_| generator.random.percent(50)).unwrap_or_else(|| generator.value_type());
                call.or_else(|| generator.change(ty, depth))
                    .or_else(|| generator.change(FLOAT, depth))
                    .unwrap()
            }))),
        }
    }

    fn add_somewhere(&mut self, value: Expression) -> Expression {
        let target = match self.random.percent(50) {
            true => self.narrow(self.variable(MAIN_OUTPUT), FLOAT, true, 0),
            false => self.path(FLOAT, true, 0).unwrap(),
        };
        Expression::new(FLOAT, Node::Assign("+="), [target, value])
    }

    /// Changes a member of a parameter that holds a sampler, if there is one, and makes a lookup.
    fn sampling(&mut self, out: &mut Vec<Statement>) {
        let writable = self.scope.iter().filter(|(_, is_writable)| *is_writable);
        let holders = writable
            .map(|&(variable, _)| self.variable(variable))
            .filter(|it| self.program.holds_sampler(it.ty));
        let members: Vec<_> =
            holders.flat_map(|holder| self.parts(holder, &|ty| !self.program.is_opaque(ty))).collect();
        if !members.is_empty() {
            let member = self.random.pick(&members);
            out.push(Statement::Evaluate(self.orderly(|generator| generator.change_of(member.clone(), 1))));
        }
        out.push(Statement::Evaluate(self.orderly(|generator| {
            let lookup = generator.lookup(FLOAT, 1).unwrap();
            generator.add_somewhere(lookup)
        })));
    }

    /// A `highp` operation whose result fits a coarser variable, and then work on that which could absorb it.
    fn narrowing(&mut self, out: &mut Vec<Statement>) {
        let (variable, huge) = (self.declare("v", FLOAT, ""), self.extreme(HUGE));
        let number = |value: f64| Expression::literal(FLOAT, value);
        let scaled =
            operator(FLOAT, "*", [self.variable(variable), number(self.random.pick(&[2.0, 0.5, -2.0]))]);
        let (fine, coarse) = match self.random.below(4) {
            0 => (operator(FLOAT, "-", [huge, number(HUGE.1 - 1.0)]), scaled),
            1 => (operator(FLOAT, "*", [huge, number(1.0 / HUGE.1)]), scaled),
            2 => {
                let reciprocal = operator(FLOAT, "/", [number(1.0), self.variable(variable)]);
                (built_in(FLOAT, "sqrt", [huge]), operator(FLOAT, "*", [reciprocal, number(256.0)]))
            }
            _ => {
                let far = operator(FLOAT, "+", [self.full(FLOAT), number(4096.0)]);
                (operator(FLOAT, "-", [far, number(4095.0)]), scaled)
            }
        };
        out.push(Statement::Declare(variable, Some(fine)));
        out.push(Statement::Evaluate(self.orderly(|generator| generator.add_somewhere(coarse.clone()))));
    }

    /// A chain of `else if`, some of whose arms leave.
    fn chain(&mut self, depth: usize) -> Statement {
        let arms = (0..3 + self.random.below(8)).map(|_| {
            let (choice, which) =
                (self.orderly(|generator| generator.index(4, 1)), self.random.between(0, 3));
            let mut arm = self.block(depth.min(1));
            if self.random.percent(15) {
                self.exit(&mut arm);
            }
            (operator(BOOL, "==", [choice, Expression::literal(INT, which)]), arm)
        });
        let arms: Vec<_> = arms.collect();
        let last = self.block(depth);
        arms.into_iter().rfold(last, |rest, (test, arm)| vec![Statement::If(test, arm, rest)]).remove(0)
    }

    /// Its sections may fall through, and `default` may be anywhere or missing.
    fn switch(&mut self, depth: usize) -> Statement {
        let selector = self.orderly(|generator| match generator.random.below(3) {
            0 => generator.index(4, 1),
            1 => generator.integer_index(4, 1),
            _ => generator.expression(INT, 1),
        });
        let values = [0, 1, 2, 3, -1, i32::MIN.into()].map(|value| Some(selector.ty.kind().wrap(value)));
        let mut unused = [&values[..], &[None]].concat();
        let could_break = std::mem::replace(&mut self.can_break, true);
        let mut sections = Vec::new();
        while sections.is_empty() || unused.len() > 1 && self.random.percent(70) {
            let count = self.random.pick(&[1, 1, 1, 2]);
            let labels = (0..count).map(|_| unused.remove(self.random.below(unused.len()))).collect();
            let mut body = self.block(depth.min(1));
            match self.random.below(10) {
                0..5 => body.push(Statement::Break),
                5 | 6 => self.exit(&mut body),
                _ => {}
            }
            sections.push(Section { labels, body });
        }
        self.can_break = could_break;
        Statement::Switch(selector, sections)
    }

    fn exit(&mut self, out: &mut Vec<Statement>) {
        let exit = match (self.random.below(10), self.returns) {
            (0..4, _) if self.can_break => Statement::Break,
            (4..7, _) if self.can_continue => Statement::Continue,
            (7, _) if self.program.stage == Stage::Fragment => Statement::Discard,
            (_, Some(ty)) if ty != VOID => Statement::Return(Some(self.full(ty))),
            (_, Some(_)) => Statement::Return(None),
            (_, None) => {
                if self.can_afford(100) {
                    self.digest(out);
                }
                Statement::Return(None)
            }
        };
        out.push(exit);
    }

    /// An int from 0 to `trips`. It is never wild: with 32 bits that could be billions of trips.
    fn small_limit(&mut self, trips: usize) -> Expression {
        let is_wild = std::mem::replace(&mut self.style.wild, false);
        let limit = self.orderly(|generator| generator.index(trips + 1, 1));
        self.style.wild = is_wild;
        limit
    }

    /// A loop that ends, since nothing else writes its counter.
    pub fn repetition(&mut self, depth: usize, out: &mut Vec<Statement>) {
        let is_open = self.style.open_loops && self.random.percent(60);
        let last = if is_open { LoopForm::Do } else { LoopForm::For };
        let form = self.random.pick(&[LoopForm::For, LoopForm::For, LoopForm::While, last, last]);
        let global = self
            .random
            .percent(50)
            .then(|| self.idle_counters.pop().or_else(|| self.spare_counters.pop()))
            .flatten();
        let counter = global.unwrap_or_else(|| {
            let ty = if self.random.percent(80) { INT } else { FLOAT };
            let ty = if self.program.is_300() && self.random.percent(25) { UINT } else { ty };
            self.declare("i", ty, "")
        });
        let has_prelude = self.random.percent(if global.is_some() { 60 } else { 10 });
        let prelude = if has_prelude { self.block(0) } else { Vec::new() };

        let ty = self.program.variables[counter].ty;
        let number = |value: usize| Expression::literal(ty, value as f64);
        let trips = self.random.pick(&[0, 1, 2, 2, 3, 3, 3, 4, 4, if self.trips == 1 { 19 } else { 2 }]);
        let (scope, counters, outer_trips) = (self.scope.len(), self.counters.len(), self.trips);
        self.trips *= trips.max(1);

        let index = self.variable(counter);
        let step =
            |operator, is_prefix| Expression::new(ty, Node::Step { operator, is_prefix }, [index.clone()]);
        let limit = match is_open && self.random.percent(50) {
            true => convert(ty, self.small_limit(trips)),
            false => number(trips),
        };
        let (start, comparison, step) = match (form, self.random.below(5)) {
            (LoopForm::While, 0..3) if is_open => (0, operator(BOOL, "<", [step("++", false), limit]), None),
            (LoopForm::Do, _) => (0, operator(BOOL, "<", [step("++", true), limit]), None),
            (_, 0) => (trips, operator(BOOL, ">", [index.clone(), number(0)]), Some(step("--", false))),
            (_, 1) => {
                let by_two = Expression::new(ty, Node::Assign("+="), [index.clone(), number(2)]);
                (0, operator(BOOL, "<=", [index.clone(), limit]), Some(by_two))
            }
            (_, choice) => {
                self.counters.extend((ty == INT).then_some((counter, trips)));
                (0, operator(BOOL, "<", [index.clone(), limit]), Some(step("++", choice == 2)))
            }
        };
        self.scope.push((counter, false));
        let test = match is_open && self.random.percent(35) {
            true => Expression::new(BOOL, Node::Sequenced("&&"), [comparison, self.condition()]),
            false => comparison,
        };
        let outer_jumps = (self.can_break, self.can_continue);
        (self.can_break, self.can_continue) = (true, form != LoopForm::While || step.is_none());
        let body = self.block(depth);
        (self.can_break, self.can_continue) = outer_jumps;
        self.scope.truncate(scope);
        self.counters.truncate(counters);
        self.trips = outer_trips;
        out.push(Statement::Loop(Box::new(Loop {
            form,
            counter,
            start: number(start),
            prelude,
            test,
            step,
            body,
        })));
        self.idle_counters.extend(global);
        if global.is_some() && self.random.percent(50) {
            out.push(Statement::Evaluate(
                self.orderly(|generator| generator.add_somewhere(convert(FLOAT, index.clone()))),
            ));
        }
    }
}
