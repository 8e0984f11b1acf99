//! What the formulas of `definitions.rs` run on, and the short names that they are written with.

use crate::BasicType;
use crate::bits::Bits;
use crate::il::Opcode;

/// Up to four lanes of a [`Machine`]. Those past the width in use hold anything.
pub(crate) type Vector<M> = [<M as Machine>::Scalar; 4];

/// Something that can carry out IL arithmetic.
pub(crate) trait Machine {
    /// One component of a value: a constant, or whatever the code generator knows of it.
    type Scalar: Copy;

    /// A float that a formula names.
    fn constant(&mut self, value: f32) -> Self::Scalar;
    /// The constant that has exactly these bits.
    fn bits(&mut self, bits: Bits) -> Self::Scalar;
    /// Only for floats, as is `absolute`.
    fn negate(&mut self, scalar: Self::Scalar) -> Self::Scalar;
    fn absolute(&mut self, scalar: Self::Scalar) -> Self::Scalar;
    /// Applies an opcode that [`scalar`](crate::il::eval::scalar) knows to each of `width` lanes.
    fn lanewise(&mut self, opcode: Opcode, width: usize, operands: &[Vector<Self>]) -> Vector<Self>;
    fn dot(&mut self, width: usize, a: Vector<Self>, b: Vector<Self>) -> Self::Scalar;
    fn cross(&mut self, a: Vector<Self>, b: Vector<Self>) -> Vector<Self>;

    /// How many moves it would take to bring some scalars into one register.
    fn cost_to_gather(&self, _scalars: &[Self::Scalar]) -> usize {
        0
    }
}

/// An operand: its type, and its components, matrices by column.
#[derive(Clone, Copy)]
pub(crate) struct Value<'v, Scalar> {
    pub ty: BasicType,
    pub scalars: &'v [Scalar],
}

impl<Scalar: Copy> Value<'_, Scalar> {
    /// One column of a matrix, or the whole of a vector. A scalar is repeated, whichever column is asked for.
    #[inline]
    pub(super) fn column(&self, column: usize) -> [Scalar; 4] {
        let (&last, _) = self.scalars.split_last().expect("a value has components");
        match *self.scalars.get(column * self.ty.rows()..).unwrap_or_default() {
            [x, y, z, w, ..] => [x, y, z, w],
            [x, y, _] => [x, y, last, last],
            [x, _] => [x, last, last, last],
            _ => [last; 4],
        }
    }
}

macro_rules! opcode_methods {
    ($($name:ident $opcode:ident($($operand:ident),*);)*) => {
        $(pub fn $name(&mut self, $($operand: Vector<M>),*) -> Vector<M> {
            self.machine.lanewise(Opcode::$opcode, self.width, &[$($operand),*])
        })*
    };
}

/// A machine working on vectors of one width, so that formulas read as formulas.
pub(super) struct Lanes<'m, M> {
    pub machine: &'m mut M,
    pub width: usize,
}

impl<M: Machine> Lanes<'_, M> {
    opcode_methods! {
        add Add(a, b);
        mul Mul(a, b);
        div Div(a, b);
        min Min(a, b);
        max Max(a, b);
        less Slt(a, b);
        sqrt Sqrt(a);
        floor Flr(a);
        if_negative Cmp(test, then, otherwise);
    }

    pub fn op(&mut self, opcode: Opcode, operands: &[Vector<M>]) -> Vector<M> {
        self.machine.lanewise(opcode, self.width, operands)
    }

    pub fn splat(&mut self, value: f32) -> Vector<M> {
        [self.machine.constant(value); 4]
    }

    /// A vector of integer constants.
    pub fn integers(&mut self, values: [u32; 4]) -> Vector<M> {
        values.map(|value| self.machine.bits(value.into()))
    }

    pub fn neg(&mut self, a: Vector<M>) -> Vector<M> {
        a.map(|lane| self.machine.negate(lane))
    }

    pub fn abs(&mut self, a: Vector<M>) -> Vector<M> {
        a.map(|lane| self.machine.absolute(lane))
    }

    pub fn sub(&mut self, a: Vector<M>, b: Vector<M>) -> Vector<M> {
        let b = self.neg(b);
        self.add(a, b)
    }

    /// Applies an opcode to a vector and a constant.
    pub fn with(&mut self, opcode: Opcode, a: Vector<M>, constant: f32) -> Vector<M> {
        let constant = self.splat(constant);
        self.op(opcode, &[a, constant])
    }

    /// Applies an opcode to a vector and an integer constant.
    pub fn with_integer(&mut self, opcode: Opcode, a: Vector<M>, constant: u32) -> Vector<M> {
        let constant = self.integers([constant; 4]);
        self.op(opcode, &[a, constant])
    }

    /// `constant - a`.
    pub fn taken_from(&mut self, constant: f32, a: Vector<M>) -> Vector<M> {
        let a = self.neg(a);
        self.with(Opcode::Add, a, constant)
    }

    pub fn mad(&mut self, a: Vector<M>, b: Vector<M>, c: Vector<M>) -> Vector<M> {
        let product = self.mul(a, b);
        self.add(product, c)
    }

    /// The coefficients start with that of the highest power.
    pub fn polynomial(&mut self, coefficients: &[f32], x: Vector<M>) -> Vector<M> {
        let highest = self.splat(coefficients[0]);
        coefficients[1..].iter().fold(highest, |sum, &coefficient| {
            let product = self.mul(sum, x);
            self.with(Opcode::Add, product, coefficient)
        })
    }

    /// `magnitude`, negated where `sign` is negative.
    pub fn with_sign_of(&mut self, sign: Vector<M>, magnitude: Vector<M>) -> Vector<M> {
        let negated = self.neg(magnitude);
        self.if_negative(sign, negated, magnitude)
    }

    /// The dot product, in every lane.
    pub fn dot(&mut self, a: Vector<M>, b: Vector<M>) -> Vector<M> {
        if self.width == 1 { [self.mul(a, b)[0]; 4] } else { [self.machine.dot(self.width, a, b); 4] }
    }

    /// Works a formula out on the first lane alone, and copies its result to every lane.
    pub fn once(&mut self, formula: impl FnOnce(&mut Lanes<M>) -> Vector<M>) -> Vector<M> {
        [formula(&mut Lanes { machine: self.machine, width: 1 })[0]; 4]
    }
}
