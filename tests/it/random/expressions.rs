//! Makes random expressions of a given type.

use super::extended::WIDE;
use super::generate::{Generator, TINY};
use super::order;
use super::tree::{BOOL, Base, Expression, FLOAT, INT, Kind, Node, SAMPLER, Type, VEC4, VOID};

pub fn built_in(ty: Type, name: &'static str, operands: impl Into<Vec<Expression>>) -> Expression {
    Expression::new(ty, Node::BuiltIn(name), operands)
}

pub fn operator(ty: Type, name: &'static str, operands: impl Into<Vec<Expression>>) -> Expression {
    Expression::new(ty, Node::Operator(name), operands)
}

pub fn convert(ty: Type, operand: Expression) -> Expression {
    Expression::new(ty, Node::Construct, [operand])
}

pub fn clamped(value: Expression, low: f64, high: f64) -> Expression {
    built_in(value.ty, "clamp", [value, Expression::literal(FLOAT, low), Expression::literal(FLOAT, high)])
}

/// At least 1.
pub fn positive(value: Expression) -> Expression {
    operator(value.ty, "+", [built_in(value.ty, "abs", [value]), Expression::literal(FLOAT, 1)])
}

impl Generator {
    /// Makes a whole expression, again and again until its order of evaluation does not matter.
    pub fn orderly(&mut self, mut make: impl FnMut(&mut Generator) -> Expression) -> Expression {
        loop {
            let (cost, expression) = (self.cost, make(self));
            if self.style.wild || order::of_expression(&self.program, &self.calls, &expression).is_some() {
                return expression;
            }
            self.cost = cost;
        }
    }

    pub fn full(&mut self, ty: Type) -> Expression {
        self.orderly(|generator| {
            let depth = generator.random.pick(&[0, 1, 1, 2, 2, 3]);
            generator.expression(ty, depth)
        })
    }

    pub fn literal(&mut self, ty: Type) -> Expression {
        let value = match (ty.base, ty.kind()) {
            (base, _) if ty.length > 0 => {
                let elements: Vec<_> = (0..ty.length).map(|_| self.literal(Type::of(base))).collect();
                return Expression::new(ty, Node::Construct, elements);
            }
            (Base::Struct(place), _) => {
                let members = self.program.structs[place].clone().into_iter();
                return Expression::new(
                    ty,
                    Node::Construct,
                    members.map(|member| self.literal(member)).collect::<Vec<_>>(),
                );
            }
            (Base::Vector(kind, width), _) if width > 1 && self.random.percent(60) => {
                let parts: Vec<_> = (0..width).map(|_| self.literal(Type::vector(kind, 1))).collect();
                return Expression::new(ty, Node::Construct, parts);
            }
            (_, Kind::Bool) => self.random.between(0, 1).into(),
            (_, Kind::Float) if self.style.wild && self.random.percent(30) => {
                f64::from(self.random.between(-30, 30)) / 10.0
            }
            (_, Kind::Int | Kind::Uint) if self.program.is_extended() && self.random.percent(15) => {
                self.random.pick(&WIDE).into()
            }
            // Too long for a half float.
            (_, Kind::Float) if self.style.mixed && self.random.percent(4) => 2049.0,
            (_, Kind::Int) if self.style.mixed && self.random.percent(4) => 2051.0,
            (_, Kind::Float) if self.random.percent(12) => self.random.pick(&[0.5, -0.5, 1.5]),
            _ => self.random.pick(&[0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0, 3.0, -1.0, -2.0]),
        };
        Expression::literal(ty, value)
    }

    pub fn expression(&mut self, ty: Type, depth: usize) -> Expression {
        self.cost += self.trips;
        let Some(depth) = depth.checked_sub(1) else {
            let path = if self.random.percent(82) { self.path(ty, false, 0) } else { None };
            return path.unwrap_or_else(|| self.literal(ty));
        };
        let made = match self.random.below(100) {
            0..6 => self.path(ty, false, depth + 1),
            6..13 => {
                let operands = [BOOL, ty, ty].map(|ty| self.expression(ty, depth));
                Some(Expression::new(ty, Node::Conditional, operands))
            }
            13..18 => self.change(ty, depth),
            18..20 => {
                let other = self.value_type();
                self.change(other, depth).map(|first| {
                    Expression::new(ty, Node::Sequenced(","), [first, self.expression(ty, depth)])
                })
            }
            20..32 => self.call(Some(ty), depth),
            32..38 => {
                let whole = self.value_type();
                self.reaches(whole, ty, false).then(|| {
                    let whole = self.expression(whole, depth);
                    self.narrow(whole, ty, false, depth)
                })
            }
            38..52 => Some(self.construct(ty, depth)),
            52..75 if self.style.textures && self.reaches(VEC4, ty, false) => self.lookup(ty, depth),
            _ if !ty.is_basic() => None,
            60..90 if self.program.is_extended() => self.extended(ty, depth),
            75..90 if self.style.lenient && ty.kind() == Kind::Int => Some(self.int_function(ty, depth)),
            90..100 if self.style.mixed && ty == BOOL => Some(self.tiny_comparison()),
            _ => None,
        };
        made.unwrap_or_else(|| match ty.base {
            _ if !ty.is_basic() => self.expression(ty, depth),
            Base::Vector(Kind::Bool, width) => self.truth(width, depth),
            Base::Vector(Kind::Float, width) if self.random.percent(50) => self.function(width, depth),
            _ => self.arithmetic(ty, depth),
        })
    }

    fn construct(&mut self, ty: Type, depth: usize) -> Expression {
        let types = match ty.base {
            base if ty.length > 0 => vec![Type::of(base); ty.length],
            Base::Struct(place) => self.program.structs[place].clone(),
            Base::Matrix(..) if self.random.percent(25) => {
                let columns = 2 + self.random.below(3);
                vec![Type::matrix(columns, self.other_side(columns))]
            }
            _ if self.random.percent(15) => vec![Type::vector(self.kind(), 1)],
            _ => {
                let (mut types, mut missing) = (Vec::new(), self.program.components(ty));
                while missing > 0 {
                    let kind = if self.random.percent(70) { ty.kind() } else { self.kind() };
                    let width = if missing > 4 {
                        2 + self.random.below(3)
                    } else {
                        self.random.pick(&[1, 1, 1, 2, 2, 3, 4])
                    };
                    types.push(Type::vector(kind, width));
                    missing = missing.saturating_sub(width);
                }
                types
            }
        };
        let depth = if types.len() > 3 { depth.min(1) } else { depth };
        let operand = |from| {
            let operand = self.expression(from, depth);
            if ty.is_basic() { self.convertible(operand, ty.kind()) } else { operand }
        };
        Expression::new(ty, Node::Construct, types.into_iter().map(operand).collect::<Vec<_>>())
    }

    /// The right operand of an operator whose left operand and result have this type.
    fn right_operand(&mut self, name: &str, ty: Type, depth: usize) -> Expression {
        let scalar = Type::vector(ty.kind(), 1);
        let other = if self.random.percent(30) { scalar } else { ty };
        match (name, ty.base) {
            ("/", Base::Vector(Kind::Int | Kind::Uint, _)) if self.random.percent(50) => {
                let floats = Type::vector(Kind::Float, self.program.components(other));
                convert(other, positive(self.expression(floats, depth)))
            }
            ("/", Base::Vector(Kind::Int | Kind::Uint, _)) => {
                Expression::literal(scalar, self.random.pick(&[2, 3, -2, 7]))
            }
            ("/", Base::Vector(..)) if self.style.wild => positive(self.expression(other, depth)),
            ("/", _) => Expression::literal(scalar, self.random.pick(&[2.0, -2.0, 0.5, 1.0])),
            ("*", Base::Vector(Kind::Float, size)) if size > 1 && self.random.percent(15) => {
                self.expression(Type::matrix(size, size), depth)
            }
            ("*", Base::Matrix(columns, rows)) if columns != rows && other == ty => {
                self.expression(Type::matrix(columns, columns), depth)
            }
            ("*", _) if self.random.percent(40) => self.literal(other),
            _ => self.expression(other, depth),
        }
    }

    fn arithmetic(&mut self, ty: Type, depth: usize) -> Expression {
        let left = self.expression(ty, depth);
        let name = self.random.pick(&["+", "+", "+", "-", "-", "-", "*", "*", "*", "/", "negate"]);
        if name == "negate" {
            return operator(ty, "-", [left]);
        }
        let mut operands = [left, self.right_operand(name, ty, depth)];
        let are_matrices = operands.iter().all(|operand| matches!(operand.ty.base, Base::Matrix(..)));
        if are_matrices && operands[1].ty != ty {
            return operator(ty, name, operands);
        } else if name != "/" && self.random.percent(40) {
            operands.reverse();
        }
        if name == "*" && are_matrices && self.random.percent(40) {
            built_in(ty, "matrixCompMult", operands)
        } else {
            operator(ty, name, operands)
        }
    }

    /// A call of a built-in function that gives floats.
    fn function(&mut self, width: usize, depth: usize) -> Expression {
        let ty = Type::vector(Kind::Float, width);
        let other = if self.random.percent(35) { FLOAT } else { ty };
        if self.style.wild && self.random.percent(40) {
            return self.rounding_function(ty, depth);
        }
        let (name, types) = match (self.random.below(12), width) {
            (0 | 1, 1) => ("dot", vec![Type::vector(Kind::Float, 1 + self.random.below(4)); 2]),
            (0, 3) => ("cross", vec![ty; 2]),
            (2 | 3, _) => (self.random.pick(&["min", "max"]), vec![ty, other]),
            (4, _) => ("step", vec![other, ty]),
            (5, _) => ("mix", vec![ty, ty, other]),
            (6 | 7, _) => {
                let (low, high) = self.random.pick(&[(0.0, 1.0), (0.0, 1.0), (-2.0, 3.0), (-1.0, 1.0)]);
                return clamped(self.expression(ty, depth), low, high);
            }
            (8, _) => {
                let divisor = Expression::literal(other, self.random.pick(&[1, 2, 4, 8, -4]));
                return built_in(ty, "mod", [self.expression(ty, depth), divisor]);
            }
            _ => (self.random.pick(&["abs", "abs", "sign", "floor", "floor", "ceil", "fract"]), vec![ty]),
        };
        built_in(ty, name, types.into_iter().map(|ty| self.expression(ty, depth)).collect::<Vec<_>>())
    }

    /// A lookup, or some of its channels.
    pub fn lookup(&mut self, ty: Type, depth: usize) -> Option<Expression> {
        let operands =
            [self.path(SAMPLER, false, depth)?, self.expression(Type::vector(Kind::Float, 2), depth.min(1))];
        Some(self.narrow(built_in(VEC4, "texture2D", operands), ty, false, 0))
    }

    /// A call that only the lenient profile allows.
    fn int_function(&mut self, ty: Type, depth: usize) -> Expression {
        let (value, other) = (self.expression(ty, depth), self.random.pick(&[INT, ty]));
        match self.random.pick(&["abs", "clamp", "min", "max"]) {
            "abs" => built_in(ty, "abs", [value]),
            "clamp" => {
                built_in(ty, "clamp", [value, Expression::literal(other, -1), Expression::literal(other, 3)])
            }
            name => built_in(ty, name, [value, self.expression(other, depth)]),
        }
    }

    /// A comparison that only `highp` gets right.
    fn tiny_comparison(&mut self) -> Expression {
        let mut operands = [self.extreme(TINY), Expression::literal(FLOAT, 0)];
        operands.rotate_left(self.random.below(2));
        operator(BOOL, self.random.pick(&["<", "<=", ">", ">=", "==", "!="]), operands)
    }

    /// A function whose result is rounded, on arguments in its domain.
    pub fn rounding_function(&mut self, ty: Type, depth: usize) -> Expression {
        let [a, b] = [depth, 0].map(|depth| self.expression(ty, depth));
        if self.program.is_extended() && self.random.percent(15) {
            return built_in(
                ty,
                self.random.pick(&["sinh", "cosh", "tanh", "asinh"]),
                [clamped(a, -3.0, 3.0)],
            );
        }
        match self.random.below(9) {
            0 => built_in(ty, self.random.pick(&["sin", "cos", "atan", "radians"]), [a]),
            1 => built_in(
                ty,
                self.random.pick(&["sqrt", "inversesqrt", "log", "log2", "normalize"]),
                [positive(a)],
            ),
            2 => built_in(
                ty,
                self.random.pick(&["asin", "acos", "exp", "exp2", "tan"]),
                [clamped(a, -1.0, 1.0)],
            ),
            3 => built_in(ty, "pow", [positive(a), clamped(b, -2.0, 2.0)]),
            4 => built_in(ty, self.random.pick(&["mod", "atan"]), [a, positive(b)]),
            5 => {
                built_in(ty, "smoothstep", [Expression::literal(FLOAT, -1), Expression::literal(FLOAT, 2), a])
            }
            6 => built_in(ty, "reflect", [a, b]),
            7 => built_in(ty, "faceforward", [a, b, self.expression(ty, 0)]),
            _ => convert(ty, built_in(FLOAT, "length", [self.expression(VEC4, depth)])),
        }
    }

    fn truth(&mut self, width: usize, depth: usize) -> Expression {
        let ty = Type::vector(Kind::Bool, width);
        let numbers = Type::vector(self.kind_among(&[Kind::Float, Kind::Float, Kind::Int]), width);
        let (node, types) = match (self.random.below(12), width > 1) {
            (0, true) => (Node::BuiltIn("not"), vec![ty]),
            (1..4, true) => (
                Node::BuiltIn(self.random.pick(&["equal", "notEqual"])),
                vec![Type::vector(self.kind(), width); 2],
            ),
            (_, true) => {
                let name =
                    self.random.pick(&["lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual"]);
                (Node::BuiltIn(name), vec![numbers; 2])
            }
            (0, _) => (Node::Operator("!"), vec![BOOL]),
            (1, _) => (
                Node::BuiltIn(self.random.pick(&["any", "all"])),
                vec![Type::vector(Kind::Bool, 2 + self.random.below(3))],
            ),
            (2 | 3, _) => (Node::Sequenced(self.random.pick(&["&&", "||"])), vec![BOOL; 2]),
            (4, _) => (Node::Operator(self.random.pick(&["^^", "==", "!="])), vec![BOOL; 2]),
            (5, _) => (Node::Operator(self.random.pick(&["==", "!="])), vec![self.value_type(); 2]),
            _ => (Node::Operator(self.random.pick(&["<", "<=", ">", ">=", "==", "!="])), vec![numbers; 2]),
        };
        Expression::new(ty, node, types.into_iter().map(|ty| self.expression(ty, depth)).collect::<Vec<_>>())
    }

    /// An assignment, increment or decrement, if anything of this type can be written.
    pub fn change(&mut self, ty: Type, depth: usize) -> Option<Expression> {
        let target = self.path(ty, true, depth)?;
        Some(self.change_of(target, depth))
    }

    pub fn change_of(&mut self, target: Expression, depth: usize) -> Expression {
        let ty = target.ty;
        let is_numeric = ty.kind() != Kind::Bool && ty.is_basic();
        match self.random.below(10) {
            0 | 1 if is_numeric => {
                let step = Node::Step {
                    operator: self.random.pick(&["++", "--"]),
                    is_prefix: self.random.percent(50),
                };
                Expression::new(ty, step, [target])
            }
            6 | 7 if is_numeric && ty.kind().is_integer() && self.program.is_extended() => {
                let names = ["&=", "|=", "^=", "<<=", ">>=", "%="];
                let name = self
                    .random
                    .pick(&names[..if ty.kind() == Kind::Uint || self.style.wild { 6 } else { 5 }]);
                let operand = self.bit_operand(name.trim_end_matches('='), ty, depth);
                Expression::new(ty, Node::Assign(name), [target, operand])
            }
            2..6 if is_numeric => {
                let name = self.random.pick(&["+=", "+=", "+=", "-=", "-=", "*=", "/="]);
                Expression::new(ty, Node::Assign(name), [target, self.right_operand(&name[..1], ty, depth)])
            }
            _ => Expression::new(ty, Node::Assign("="), [target, self.expression(ty, depth)]),
        }
    }

    /// A call of an earlier function that gives this type, or any, if its arguments can be found.
    pub fn call(&mut self, ty: Option<Type>, depth: usize) -> Option<Expression> {
        let result_of = |function: usize| {
            self.program.functions[function].result.as_ref().map_or(VOID, |result| result.ty)
        };
        let fits = |&function: &usize| {
            self.can_afford(self.costs[function])
                && ty.is_none_or(|ty| self.reaches(result_of(function), ty, false))
        };
        let choices: Vec<_> = (0..self.program.functions.len())
            .filter(fits)
            .map(|function| (function, result_of(function)))
            .collect();
        let (function, result) = (!choices.is_empty()).then(|| self.random.pick(&choices))?;
        self.cost += self.trips * self.costs[function];
        let mut arguments = Vec::new();
        for parameter in self.program.functions[function].parameters.clone() {
            let (ty, qualifier) =
                (self.program.variables[parameter].ty, self.program.variables[parameter].qualifier);
            let is_written = qualifier.ends_with("out");
            let needs_variable = is_written || self.program.is_opaque(ty);
            arguments.push(if needs_variable {
                self.path(ty, is_written, depth)?
            } else {
                self.expression(ty, depth)
            });
        }
        let call = Expression::new(result, Node::Call(function), arguments);
        Some(if let Some(ty) = ty { self.narrow(call, ty, false, depth) } else { call })
    }
}
