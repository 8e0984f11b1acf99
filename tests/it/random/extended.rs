//! Makes the random expressions that GLSL ES 1.00 lacks: of 32-bit integers, of matrices, and with the later functions.

use super::expressions::{built_in, convert, operator, positive};
use super::generate::Generator;
use super::tree::{Base, Expression, INT, Kind, Node, Type, UINT};

/// Integers that a float cannot hold, or whose bits are a float that a careless copy would change.
pub const WIDE: [u32; 9] = [
    0x7FFF_FFFF,
    0x8000_0000,
    0x8000_0001,
    0x0100_0001,
    0x3F80_0000,
    0xBF80_0000,
    0x7F80_0001,
    0x9E37_79B1,
    0xFFFF,
];

/// An operator whose right operand is a scalar constant.
fn with(name: &'static str, value: Expression, constant: u32) -> Expression {
    let constant = Expression::literal(Type::vector(value.ty.kind(), 1), constant);
    operator(value.ty, name, [value, constant])
}

/// A few bits that depend on all of an integer's, and that floats can add without rounding.
pub fn hashed(value: Expression, bits: u32) -> Expression {
    with(">>", with("*", value, 0x9E37_79B1), 32 - bits)
}

impl Generator {
    fn integer_kind(&mut self) -> Kind {
        if self.program.is_300() { self.random.pick(&[Kind::Int, Kind::Uint]) } else { Kind::Int }
    }

    /// Usually makes a value one that converts to another kind with a known result.
    pub fn convertible(&mut self, value: Expression, to: Kind) -> Expression {
        match (value.ty.base, to) {
            _ if !self.program.is_extended() || self.random.percent(4) => value,
            (Base::Vector(Kind::Int | Kind::Uint, _), Kind::Float) => hashed(value, 2),
            (Base::Vector(Kind::Float, _), Kind::Uint) => built_in(value.ty, "abs", [value]),
            _ => value,
        }
    }

    /// An index that is worked out in integers.
    pub fn integer_index(&mut self, count: usize, depth: usize) -> Expression {
        let last = count as u32 - 1;
        match self.integer_kind() {
            Kind::Uint => with("%", self.expression(UINT, depth), last + 1),
            _ if self.random.percent(50) => with("&", self.expression(INT, depth), last),
            _ => {
                let [low, high] = [0, last].map(|bound| Expression::literal(INT, bound));
                built_in(INT, "clamp", [self.expression(INT, depth), low, high])
            }
        }
    }

    /// The right operand of `%`, a shift or a bit operator. Only in a wild program can it be out of range.
    pub fn bit_operand(&mut self, name: &str, ty: Type, depth: usize) -> Expression {
        let is_shift = matches!(name, "<<" | ">>");
        let kind = if is_shift { self.integer_kind() } else { ty.kind() };
        let ty = Type::vector(kind, if self.random.percent(40) { 1 } else { self.program.components(ty) });
        match name {
            _ if self.style.wild && self.random.percent(50) => self.expression(ty, depth),
            "%" if self.random.percent(50) => Expression::literal(ty, self.random.pick(&[1, 2, 3, 8, 10])),
            "%" => with("+", with("&", self.expression(ty, depth), 15), 1),
            _ if !is_shift => self.expression(ty, depth),
            _ if self.random.percent(50) => Expression::literal(ty, self.random.pick(&[0, 1, 2, 8, 16, 31])),
            _ => with("&", self.expression(ty, depth), 31),
        }
    }

    /// Something of a basic type, if the choice suits it.
    pub fn extended(&mut self, ty: Type, depth: usize) -> Option<Expression> {
        match ty.base {
            Base::Vector(Kind::Float, width) => self.of_floats(width, depth),
            Base::Vector(Kind::Bool, width) => self.random.percent(10).then(|| {
                let tested = self.expression(Type::vector(Kind::Float, width), depth);
                built_in(ty, self.random.pick(&["isnan", "isinf"]), [tested])
            }),
            Base::Vector(..) => Some(self.of_integers(ty, depth)),
            Base::Matrix(columns, rows) => Some(self.of_matrices(columns, rows, depth)),
            _ => None,
        }
    }

    fn of_integers(&mut self, ty: Type, depth: usize) -> Expression {
        let (width, is_signed) = (self.program.components(ty), ty.kind() == Kind::Int);
        match self.random.below(14) {
            0 => operator(ty, "~", [self.expression(ty, depth)]),
            1 => {
                // Zero is left out, as its sign is open.
                let floats = positive(self.expression(Type::vector(Kind::Float, width), depth));
                let floats =
                    if self.random.percent(50) { operator(floats.ty, "-", [floats]) } else { floats };
                built_in(ty, if is_signed { "floatBitsToInt" } else { "floatBitsToUint" }, [floats])
            }
            2 if is_signed => built_in(ty, self.random.pick(&["abs", "sign"]), [self.expression(ty, depth)]),
            2..5 => {
                let other = self.random.pick(&[Type::vector(ty.kind(), 1), ty]);
                let operands = [ty, other].map(|ty| self.expression(ty, depth));
                built_in(ty, self.random.pick(&["min", "max"]), operands)
            }
            5 if self.program.is_300() => {
                let mut arrays = self.scope.iter().map(|&(variable, _)| self.variable(variable));
                let length =
                    arrays.rfind(|it| it.ty.length > 0).map(|it| Expression::new(INT, Node::Length, [it]));
                convert(ty, length.unwrap_or_else(|| self.literal(INT)))
            }
            _ => {
                let name = self.random.pick(&["%", "&", "|", "^", "<<", ">>"]);
                let left = self.expression(ty, depth);
                let left = if name == "%" && is_signed && !self.style.wild {
                    with("&", left, WIDE[0])
                } else {
                    left
                };
                operator(ty, name, [left, self.bit_operand(name, ty, depth)])
            }
        }
    }

    fn of_floats(&mut self, width: usize, depth: usize) -> Option<Expression> {
        let ty = Type::vector(Kind::Float, width);
        Some(match self.random.below(10) {
            0 => built_in(ty, self.random.pick(&["trunc", "roundEven"]), [self.expression(ty, depth)]),
            1 => built_in(
                ty,
                "mix",
                [ty, ty, Type::vector(Kind::Bool, width)].map(|ty| self.expression(ty, depth)),
            ),
            2 => Expression::new(ty, Node::Modf, [self.expression(ty, depth), self.path(ty, true, depth)?]),
            3 => {
                // The sign and two bits of the fraction, of a number from 2 to 4.
                let kind = self.integer_kind();
                let bits = with("&", self.expression(Type::vector(kind, width), depth), 0x8060_0000);
                let name = if kind == Kind::Int { "intBitsToFloat" } else { "uintBitsToFloat" };
                built_in(ty, name, [with("|", bits, 0x4000_0000)])
            }
            4 if width == 1 => {
                let size = self.random.pick(&[2, 2, 3, 4]);
                built_in(ty, "determinant", [self.expression(Type::matrix(size, size), depth.min(1))])
            }
            4 | 5 if width > 1 => {
                let inner = self.other_side(width);
                let vector = Type::vector(Kind::Float, inner);
                let types = self
                    .random
                    .pick(&[[Type::matrix(inner, width), vector], [vector, Type::matrix(width, inner)]]);
                operator(ty, "*", types.map(|ty| self.expression(ty, depth)))
            }
            _ => return None,
        })
    }

    /// The length of a matrix's side, given that of the other.
    pub fn other_side(&mut self, side: usize) -> usize {
        if self.program.is_300() { 2 + self.random.below(3) } else { side }
    }

    fn of_matrices(&mut self, columns: usize, rows: usize, depth: usize) -> Expression {
        let (ty, inner) = (Type::matrix(columns, rows), self.other_side(rows));
        let (node, types) = match self.random.below(3) {
            0 => (Node::BuiltIn("transpose"), vec![Type::matrix(rows, columns)]),
            1 => (
                Node::BuiltIn("outerProduct"),
                [rows, columns].map(|it| Type::vector(Kind::Float, it)).to_vec(),
            ),
            _ => (Node::Operator("*"), vec![Type::matrix(inner, rows), Type::matrix(columns, inner)]),
        };
        Expression::new(ty, node, types.into_iter().map(|ty| self.expression(ty, depth)).collect::<Vec<_>>())
    }
}
