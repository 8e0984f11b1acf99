//! Makes a random program from a seed: its declarations, functions and statements.

use super::expressions::{convert, operator};
use super::order::{self, Effects};
use super::tree::*;
use crate::harness::Random;
use esslc::Stage;

/// About how many operations one function may run, counting loops and calls.
const BUDGET: usize = 1500;

/// What one program may use.
pub struct Style {
    /// Arithmetic that rounds, indices out of range, and operands whose effects clash. The language
    /// leaves the results open, but all of our builds must still agree.
    pub wild: bool,
    pub textures: bool,
    /// Loops whose trips cannot be counted.
    open_loops: bool,
}

pub struct Generator {
    pub random: Random,
    pub style: Style,
    pub program: Program,
    /// The visible variables, and whether each can be written.
    pub scope: Vec<(usize, bool)>,
    /// The visible int counters that stay from 0 to below a bound.
    pub counters: Vec<(usize, usize)>,
    /// For each finished function, its effects and how many operations it may run.
    pub calls: Vec<Effects>,
    pub costs: Vec<usize>,
    /// The operations of the current function so far, and how often the current statement may run.
    pub cost: usize,
    pub trips: usize,
    loops: usize,
    /// The current function's type; `None` in `main`.
    returns: Option<Type>,
}

pub fn generate(seed: u64) -> (Program, Style) {
    let mut random = Random(seed);
    let stage = if random.percent(70) { Stage::Fragment } else { Stage::Vertex };
    let style =
        Style { wild: random.percent(20), textures: random.percent(20), open_loops: random.percent(40) };
    let program =
        Program { stage, structs: vec![], variables: vec![], globals: 0, functions: vec![], initial: vec![] };
    let (scope, counters, calls, costs) = Default::default();
    let mut generator = Generator {
        random,
        style,
        program,
        scope,
        counters,
        calls,
        costs,
        cost: 0,
        trips: 1,
        loops: 0,
        returns: None,
    };
    let unset = generator.globals();
    for _ in 0..generator.random.below(4) {
        generator.subroutine();
    }
    generator.main(&unset);
    (generator.program, generator.style)
}

fn assign(target: Expression, value: Expression) -> Statement {
    Statement::Evaluate(Expression::new(target.ty, Node::Assign("="), [target, value]))
}

impl Generator {
    pub fn can_afford(&self, cost: usize) -> bool {
        self.cost + self.trips * cost < BUDGET
    }

    pub fn kind(&mut self) -> Kind {
        self.random.pick(&[
            Kind::Float,
            Kind::Float,
            Kind::Float,
            Kind::Float,
            Kind::Int,
            Kind::Int,
            Kind::Bool,
        ])
    }

    pub fn holds_array(&self, ty: Type) -> bool {
        let in_struct =
            |place: usize| self.program.structs[place].iter().any(|&member| self.holds_array(member));
        ty.length > 0 || matches!(ty.base, Base::Struct(place) if in_struct(place))
    }

    fn any_type(&mut self) -> Type {
        let structs = self.program.structs.len();
        let base = match self.random.below(12) {
            0 => Base::Matrix(self.random.pick(&[2, 2, 2, 3, 3, 4])),
            1 | 2 if structs > 0 => Base::Struct(self.random.below(structs)),
            _ => Base::Vector(self.kind(), self.random.pick(&[1, 1, 1, 2, 2, 3, 4])),
        };
        let can_repeat = self.program.components(Type::of(base)) < 10;
        Type {
            base,
            length: if can_repeat && self.random.percent(18) { 2 + self.random.below(3) } else { 0 },
        }
    }

    /// A type that can be assigned, compared and returned.
    pub fn value_type(&mut self) -> Type {
        loop {
            let ty = self.any_type();
            if !self.holds_array(ty) {
                return ty;
            }
        }
    }

    pub fn variable(&self, variable: usize) -> Expression {
        Expression::new(self.program.variables[variable].ty, Node::Variable(variable), [])
    }

    fn declare(&mut self, prefix: &str, ty: Type, qualifier: &'static str) -> usize {
        let variable = self.program.variables.len();
        let name = if prefix.len() > 1 { prefix.to_owned() } else { format!("{prefix}{variable}") };
        self.program.variables.push(Variable { name, ty, qualifier });
        variable
    }

    /// Declares the globals, and gives those that `main` must set first.
    fn globals(&mut self) -> Vec<usize> {
        for _ in 0..self.random.below(3) {
            let members = (0..1 + self.random.below(3)).map(|_| self.any_type()).collect();
            self.program.structs.push(members);
        }
        let is_vertex = self.program.stage == Stage::Vertex;
        let cell =
            self.declare("cell", Type::vector(Kind::Float, 2), if is_vertex { "attribute" } else { "" });
        let mut unset =
            vec![self.declare(if is_vertex { "gl_Position" } else { "gl_FragColor" }, VEC4, "varying")];
        for _ in 0..if is_vertex { self.random.below(3) } else { 0 } {
            let ty = Some(self.any_type())
                .filter(|ty| ty.kind() == Kind::Float && !matches!(ty.base, Base::Struct(_)));
            unset.push(self.declare("o", ty.unwrap_or(FLOAT), "varying"));
        }
        for _ in 0..2 + self.random.below(4) {
            let ty = self.any_type();
            let is_basic = ty.length == 0 && !matches!(ty.base, Base::Struct(_));
            let qualifier = self.random.pick(&[
                "uniform",
                "uniform",
                "uniform",
                "",
                "",
                if is_basic { "const" } else { "" },
            ]);
            let variable = self.declare(&(qualifier.to_owned() + "g")[..1], ty, qualifier);
            if qualifier.is_empty() && !is_basic {
                unset.push(variable);
            } else {
                let values = self.whole_numbers(ty);
                self.program.initial.push((variable, values));
                self.scope.push((variable, qualifier.is_empty()));
            }
        }
        self.scope.extend(unset.iter().map(|&variable| (variable, true)));
        self.scope.extend([(cell, false); 2]);
        self.program.globals = self.program.variables.len();
        unset
    }

    fn whole_numbers(&mut self, ty: Type) -> Vec<f64> {
        match ty.base {
            Base::Struct(place) => {
                let members = self.program.structs[place].repeat(ty.length.max(1));
                members.into_iter().flat_map(|member| self.whole_numbers(member)).collect()
            }
            _ => {
                let (low, high) = if ty.kind() == Kind::Bool { (0, 1) } else { (-2, 3) };
                (0..self.program.components(ty)).map(|_| self.random.between(low, high).into()).collect()
            }
        }
    }

    /// The parts of a value, split until `is_small` holds.
    fn parts(&self, whole: Expression, is_small: &dyn Fn(Type) -> bool) -> Vec<Expression> {
        let parts: Vec<Expression> = match (whole.ty.base, whole.ty.element()) {
            _ if is_small(whole.ty) => return vec![whole],
            (_, Some((element, count))) => {
                let at = |place| {
                    Expression::new(
                        element,
                        Node::Index,
                        [whole.clone(), Expression::literal(INT, place as f64)],
                    )
                };
                (0..count).map(at).collect()
            }
            (Base::Struct(place), _) => {
                let members = self.program.structs[place].iter().enumerate();
                members
                    .map(|(place, &ty)| Expression::new(ty, Node::Member(place), [whole.clone()]))
                    .collect()
            }
            _ => Vec::new(),
        };
        parts.into_iter().flat_map(|part| self.parts(part, is_small)).collect()
    }

    /// Writes all of a variable that is not yet in scope.
    fn fill(&mut self, variable: usize, out: &mut Vec<Statement>) {
        for part in self.parts(self.variable(variable), &|ty| !self.holds_array(ty)) {
            let value = self.orderly(|generator| {
                let depth = generator.random.below(2);
                generator.expression(part.ty, depth)
            });
            out.push(assign(part, value));
        }
    }

    fn finish(&mut self, function: Function) {
        self.program.functions.push(function);
        self.calls = order::of_functions(&self.program).unwrap_or_default();
        self.costs.push(std::mem::take(&mut self.cost) + 1);
    }

    fn subroutine(&mut self) {
        let (scope, mut parameters, mut body) = (self.scope.len(), Vec::new(), Vec::new());
        for _ in 0..self.random.below(4) {
            // A type that some global has is sure to have an argument.
            let (global, _) = self.random.pick(&self.scope[..scope]);
            let ty =
                if self.random.percent(35) { self.program.variables[global].ty } else { self.value_type() };
            let qualifier = self.random.pick(&["in", "in", "const in", "inout", "inout", "out"]);
            let parameter = self.declare("p", ty, qualifier);
            if qualifier == "out" {
                self.fill(parameter, &mut body);
            }
            self.scope.push((parameter, qualifier != "const in"));
            parameters.push(parameter);
        }
        let ty = if self.random.percent(20) { VOID } else { self.value_type() };
        self.returns = Some(ty);
        for _ in 0..self.random.below(5) {
            self.statement(2, &mut body);
        }
        let result = (ty != VOID).then(|| self.full(ty));
        self.scope.truncate(scope);
        self.finish(Function { parameters, body, result });
    }

    fn main(&mut self, unset: &[usize]) {
        let mut body = Vec::new();
        self.returns = None;
        // No function can be called until every global has a value.
        let affordable = std::mem::replace(
            &mut self.costs,
            vec![BUDGET; self.calls.len().max(self.program.functions.len())],
        );
        self.scope.retain(|(variable, _)| !unset.contains(variable));
        for &variable in unset {
            self.fill(variable, &mut body);
            self.scope.insert(0, (variable, true));
        }
        self.costs = affordable;
        for _ in 0..3 + self.random.below(8) {
            self.statement(3, &mut body);
        }
        self.digest(&mut body);
        self.finish(Function { parameters: Vec::new(), body, result: None });
    }

    /// Adds most of the writable variables to the main output, so that a wrong one shows.
    fn digest(&mut self, out: &mut Vec<Statement>) {
        let output = self.variable(CELL + 1);
        for (variable, is_writable) in self.scope.clone() {
            if !is_writable
                || self.program.variables[variable].qualifier == "varying"
                || self.random.percent(25)
            {
                continue;
            }
            for part in self
                .parts(self.variable(variable), &|ty| ty.length == 0 && matches!(ty.base, Base::Vector(..)))
            {
                let (width, first) = (self.program.components(part.ty), self.random.below(4));
                let ty = Type::vector(Kind::Float, width);
                let lanes = Expression::new(
                    ty,
                    Node::Swizzle((0..width).map(|lane| (first + lane) % 4).collect()),
                    [output.clone()],
                );
                let name = self.random.pick(&["+=", "-="]);
                out.push(Statement::Evaluate(Expression::new(
                    ty,
                    Node::Assign(name),
                    [lanes, convert(ty, part)],
                )));
            }
        }
    }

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

    fn statement(&mut self, depth: usize, out: &mut Vec<Statement>) {
        match self.random.below(100) {
            0..20 => {
                let ty = self.any_type();
                let variable = self.declare("v", ty, "");
                if self.holds_array(ty) || self.random.percent(10) {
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
            34..47 if depth > 0 && self.can_afford(200) => out.push(self.repetition(depth - 1)),
            47..57 if self.loops > 0 || self.random.percent(50) => {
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
            _ => out.push(Statement::Evaluate(self.orderly(|generator| {
                let call = if generator.random.percent(25) { generator.call(None, 1) } else { None };
                let ((variable, _), depth) =
                    (generator.random.pick(&generator.scope), generator.random.below(3));
                let ty =
                    Some(generator.program.variables[variable].ty).filter(|&ty| !generator.holds_array(ty));
                let ty =
                    ty.filter(|_| generator.random.percent(50)).unwrap_or_else(|| generator.value_type());
                call.or_else(|| generator.change(ty, depth))
                    .or_else(|| generator.change(FLOAT, depth))
                    .unwrap()
            }))),
        }
    }

    fn exit(&mut self, out: &mut Vec<Statement>) {
        let exit = match (self.random.below(10), self.returns) {
            (0..4, _) if self.loops > 0 => Statement::Break,
            (4..7, _) if self.loops > 0 => Statement::Continue,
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

    /// A loop that ends, since nothing else writes its counter.
    fn repetition(&mut self, depth: usize) -> Statement {
        let is_open = self.style.open_loops && self.random.percent(60);
        let form = if is_open {
            self.random.pick(&[LoopForm::For, LoopForm::While, LoopForm::Do])
        } else {
            LoopForm::For
        };
        let ty = if self.random.percent(80) { INT } else { FLOAT };
        let trips = self.random.pick(&[0, 1, 2, 2, 3, 3, 3, 4, 4, if self.trips == 1 { 19 } else { 2 }]);
        let (counter, number) =
            (self.declare("i", ty, ""), |value: usize| Expression::literal(ty, value as f64));
        let (scope, counters, outer_trips) = (self.scope.len(), self.counters.len(), self.trips);
        self.trips *= trips.max(1);

        let index = self.variable(counter);
        let step =
            |operator, is_prefix| Expression::new(ty, Node::Step { operator, is_prefix }, [index.clone()]);
        let limit = match is_open && self.random.percent(50) {
            true => convert(ty, self.orderly(|generator| generator.index(trips + 1, 1))),
            false => number(trips),
        };
        let (start, comparison, step) = match (form, self.random.below(5)) {
            (LoopForm::While, _) => (0, operator(BOOL, "<", [step("++", false), limit]), None),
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
        self.loops += 1;
        let body = self.block(depth);
        self.loops -= 1;
        self.scope.truncate(scope);
        self.counters.truncate(counters);
        self.trips = outer_trips;
        Statement::Loop { form, counter, start: number(start), test, step, body }
    }
}
