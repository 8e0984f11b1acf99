//! Makes a random program from a seed: its style, declarations and functions.

use super::expressions::convert;
use super::extended::hashed;
use super::order::{self, Effects};
use super::tree::*;
use crate::harness::Random;
use esslc::{Options, Precision, Profile, Stage};

/// Uniforms that overflow a half float, and that vanish in one.
pub const HUGE: (&str, f64) = ("huge", 65_536.0);
pub const TINY: (&str, f64) = ("tiny", -1.0 / (1 << 30) as f64);

/// About how many operations one function may run, counting loops and calls.
const BUDGET: usize = 1500;

/// What one program may use.
#[derive(Debug)]
pub struct Style {
    /// Arithmetic that rounds, indices out of range, and operands whose effects clash. The language
    /// leaves the results open, but all of our builds must still agree.
    pub wild: bool,
    pub textures: bool,
    /// Loops whose trips cannot be counted.
    pub open_loops: bool,
    /// Precisions other than `highp`.
    pub mixed: bool,
    /// Long arrays, more variables, deeper branches and chains of `else if`.
    pub crowded: bool,
    /// The lenient profile, and its functions of ints.
    pub lenient: bool,
}

pub struct Generator {
    pub random: Random,
    pub style: Style,
    pub program: Program,
    /// The visible variables, and whether each can be written.
    pub scope: Vec<(usize, bool)>,
    /// The visible int counters that stay from 0 to below a bound.
    pub counters: Vec<(usize, usize)>,
    /// Global counters that no function has taken, and those of this function that no open loop is using.
    pub spare_counters: Vec<usize>,
    pub idle_counters: Vec<usize>,
    /// For each finished function, its effects and how many operations it may run.
    pub calls: Vec<Effects>,
    pub costs: Vec<usize>,
    /// The operations of the current function so far, and how often the current statement may run.
    pub cost: usize,
    pub trips: usize,
    pub can_break: bool,
    pub can_continue: bool,
    /// The current function's type; `None` in `main`.
    pub returns: Option<Type>,
}

pub fn generate(seed: u64, language: Language) -> (Program, Style) {
    let mut random = Random(seed);
    let wild = random.percent(22);
    let style = Style {
        wild,
        textures: random.percent(25),
        open_loops: random.percent(40),
        mixed: random.percent(30),
        crowded: random.percent(10),
        lenient: random.percent(8) && language == Language::Es100,
    };
    let has_twin = wild && random.percent(50);
    // A fragment's colour is only `mediump`, which few mixed programs fit.
    let is_vertex = has_twin || random.percent(if style.mixed { 80 } else { 15 });
    let mut options = Options::new(match language {
        Language::Es100 if style.lenient => Profile::Lenient,
        Language::Es100 => Profile::Es,
        Language::Lenient3 => Profile::Lenient3,
        Language::Es300 => Profile::Es3,
    });
    options.limits.diagnostics = u32::MAX;
    if random.percent(15) {
        options.limits.inlining = random.pick(&[0, 30, 300]);
    }
    if random.percent(20) {
        options.limits.merging = random.pick(&[0, 4, 40]);
    }
    let program = Program {
        language,
        stage: if is_vertex { Stage::Vertex } else { Stage::Fragment },
        options,
        has_tight_cap: random.percent(70),
        has_twin,
        is_invariant: false,
        precisions: Default::default(),
        structs: vec![],
        variables: vec![],
        globals: 0,
        blocks: vec![],
        functions: vec![],
        initial: vec![],
    };
    let (scope, counters, spare_counters, idle_counters, calls, costs) = Default::default();
    let mut generator = Generator {
        random,
        style,
        program,
        scope,
        counters,
        spare_counters,
        idle_counters,
        calls,
        costs,
        cost: 0,
        trips: 1,
        can_break: false,
        can_continue: false,
        returns: None,
    };
    let unset = generator.globals();
    for _ in 0..generator.random.below(4) + usize::from(generator.style.textures) {
        generator.subroutine();
    }
    generator.main(&unset);
    if generator.style.mixed {
        generator.mix_precisions();
    }
    (generator.program, generator.style)
}

fn assign(target: Expression, value: Expression) -> Statement {
    Statement::Evaluate(Expression::new(target.ty, Node::Assign("="), [target, value]))
}

impl Generator {
    pub fn can_afford(&self, cost: usize) -> bool {
        self.cost + self.trips * cost < BUDGET
    }

    /// In 3.00, `Int` stands for either kind of integer.
    pub fn kind_among(&mut self, kinds: &[Kind]) -> Kind {
        match self.random.pick(kinds) {
            Kind::Int if self.program.is_300() && self.random.percent(45) => Kind::Uint,
            kind => kind,
        }
    }

    pub fn kind(&mut self) -> Kind {
        if self.program.is_extended() && self.random.percent(20) {
            return self.kind_among(&[Kind::Int]);
        }
        self.kind_among(&[
            Kind::Float,
            Kind::Float,
            Kind::Float,
            Kind::Float,
            Kind::Int,
            Kind::Int,
            Kind::Bool,
        ])
    }

    /// Any type without a sampler.
    pub fn any_type(&mut self) -> Type {
        let structs = (0..self.program.structs.len()).map(Base::Struct);
        let structs: Vec<_> = structs.filter(|&base| !self.program.holds_sampler(Type::of(base))).collect();
        let base = match self.random.below(12) {
            0 => {
                let columns = self.random.pick(&[2, 2, 2, 3, 3, 4]);
                Base::Matrix(columns, self.other_side(columns))
            }
            1 | 2 if !structs.is_empty() => self.random.pick(&structs),
            _ => Base::Vector(self.kind(), self.random.pick(&[1, 1, 1, 2, 2, 3, 4])),
        };
        let length = match self.program.components(Type::of(base)) {
            1 | 2 if self.style.crowded && self.random.percent(20) => self.random.pick(&[5, 9, 20]),
            ..10 if self.random.percent(18) => 2 + self.random.below(3),
            _ => 0,
        };
        Type { base, length }
    }

    /// A type that can be assigned, compared and returned.
    pub fn value_type(&mut self) -> Type {
        loop {
            let ty = self.any_type();
            if !self.program.is_opaque(ty) {
                return ty;
            }
        }
    }

    pub fn variable(&self, variable: usize) -> Expression {
        Expression::new(self.program.variables[variable].ty, Node::Variable(variable), [])
    }

    /// [`HUGE`] or [`TINY`].
    pub fn extreme(&self, (name, _): (&str, f64)) -> Expression {
        self.variable(self.program.variables.iter().position(|variable| variable.name == name).unwrap())
    }

    /// A stem of one letter is numbered, and a longer one is the whole name.
    pub fn declare(&mut self, stem: &str, ty: Type, qualifier: &'static str) -> usize {
        let variable = self.program.variables.len();
        let name = if stem.len() > 1 { stem.to_owned() } else { format!("{stem}{variable}") };
        self.program.variables.push(Variable { name, ty, qualifier });
        variable
    }

    /// Gives each declaration a precision, which may yet prove too coarse for its values.
    fn mix_precisions(&mut self) {
        let Program { stage, variables, structs, functions, precisions, .. } = &mut self.program;
        let variables = variables.iter().enumerate().map(|(place, it)| (Declaration::Variable(place), it.ty));
        let members = structs.iter().enumerate().flat_map(|(place, members)| {
            members.iter().enumerate().map(move |(member, &ty)| (Declaration::Member(place, member), ty))
        });
        let results = functions.iter().enumerate();
        let results =
            results.filter_map(|(place, it)| Some((Declaration::Result(place), it.result.as_ref()?.ty)));
        for (declaration, _) in variables.chain(members).chain(results).filter(|(_, ty)| ty.has_precision()) {
            let choices =
                [Precision::Low, Precision::Low, Precision::Medium, Precision::Medium, Precision::High];
            precisions.insert(declaration, self.random.pick(&choices));
        }
        let built_in = if *stage == Stage::Vertex { Precision::High } else { Precision::Medium };
        precisions.insert(Declaration::Variable(MAIN_OUTPUT), built_in);
    }

    /// The parts of a value, split until `is_small` holds.
    pub fn parts(&self, whole: Expression, is_small: &dyn Fn(Type) -> bool) -> Vec<Expression> {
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
    pub fn fill(&mut self, variable: usize, out: &mut Vec<Statement>) {
        for part in self.parts(self.variable(variable), &|ty| !self.program.is_opaque(ty)) {
            let value = self.orderly(|generator| {
                let depth = generator.random.below(2);
                generator.expression(part.ty, depth)
            });
            out.push(assign(part, value));
        }
    }

    fn finish(&mut self, function: Function) {
        self.program.functions.push(function);
        self.idle_counters.clear();
        self.calls = order::of_functions(&self.program).unwrap_or_default();
        self.costs.push(std::mem::take(&mut self.cost) + 1);
    }

    fn subroutine(&mut self) {
        let (scope, mut parameters, mut body) = (self.scope.len(), Vec::new(), Vec::new());
        let globals: Vec<Type> =
            self.scope.iter().map(|&(global, _)| self.program.variables[global].ty).collect();
        let sampling: Vec<Type> =
            globals.iter().copied().filter(|&ty| self.program.holds_sampler(ty)).collect();
        for _ in 0..self.random.below(4).max(usize::from(self.style.textures)) {
            // A type that some global has is sure to have an argument.
            let ty = if self.style.textures && self.random.percent(60) {
                let ty = self.random.pick(&sampling);
                if self.random.percent(70) { Type::of(ty.base) } else { ty }
            } else if self.random.percent(35) {
                self.random.pick(&globals)
            } else {
                self.value_type()
            };
            let qualifiers = ["in", "in", "const in", "inout", "inout", "out"];
            let qualifier =
                self.random.pick(&qualifiers[..if self.program.holds_sampler(ty) { 3 } else { 6 }]);
            let parameter = self.declare("p", ty, qualifier);
            if qualifier == "out" {
                self.fill(parameter, &mut body);
            }
            self.scope.push((parameter, qualifier != "const in"));
            parameters.push(parameter);
        }
        let ty = if self.random.percent(20) { VOID } else { self.value_type() };
        self.returns = Some(ty);
        if self.style.textures && self.random.percent(50) {
            self.repetition(1, &mut body);
        }
        for _ in 0..self.random.below(5) {
            self.statement(2, &mut body);
        }
        let result = (ty != VOID).then(|| self.full(ty));
        self.scope.truncate(scope);
        self.finish(Function { parameters, body, result });
    }

    /// It first writes the globals that are `unset`.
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
            self.statement(if self.style.crowded { 4 } else { 3 }, &mut body);
        }
        self.digest(&mut body);
        self.finish(Function { parameters: Vec::new(), body, result: None });
    }

    /// Adds most of the writable variables to the main output, so that a wrong one shows.
    pub fn digest(&mut self, out: &mut Vec<Statement>) {
        let output = self.variable(MAIN_OUTPUT);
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
                let is_wide = self.program.is_extended() && part.ty.kind().is_integer();
                let part = if is_wide { hashed(part, 5) } else { part };
                out.push(Statement::Evaluate(Expression::new(
                    ty,
                    Node::Assign(name),
                    [lanes, convert(ty, part)],
                )));
            }
        }
    }
}
