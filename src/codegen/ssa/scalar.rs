//! Scalars, which are what operands are made of, and vectors of them.

use crate::ids::id_type;
use crate::il::{File, Mask};

id_type! {
    /// An index into [`Graph::nodes`](super::Graph::nodes). A node that was made later has a greater one.
    pub(crate) NodeId
}

impl NodeId {
    /// The parent of whatever is in no branch or loop. It is no real node, so it also ends a list.
    pub const ROOT: NodeId = NodeId(0);

    /// One component of the node's result.
    pub fn scalar(self, component: usize) -> Scalar {
        Scalar::pack(NODE_ORIGIN, self.0, component)
    }

    /// The node's whole result.
    pub fn vector(self) -> Vector {
        [0, 1, 2, 3].map(|component| self.scalar(component))
    }
}

/// One 32-bit value: a component of a node's result, a component of a register, or a constant.
/// It may also have the two *modifiers* that an IL source has for free: absolute value, and then negation.
///
/// Scalars are copied, compared and hashed all the time, so each is packed in one word:
///
/// ```text
/// | origin: 3 bits | index: 25 bits | component: 2 bits | absolute | negated |
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Scalar(u32);

const NEGATED: u32 = 0b01;
const ABSOLUTE: u32 = 0b10;
const MODIFIERS: u32 = ABSOLUTE | NEGATED;
const COMPONENT_SHIFT: u32 = 2;
const COMPONENT: u32 = 0b11 << COMPONENT_SHIFT;
const INDEX_SHIFT: u32 = 4;
const ORIGIN_SHIFT: u32 = 29;
const ORIGIN: u32 = 0b111 << ORIGIN_SHIFT;

const NODE_ORIGIN: u32 = 0;
const CONSTANT_ORIGIN: u32 = 1;
/// The file of each origin that is a register. Address registers are only ever the results of nodes.
const FILE_OF_ORIGIN: [Option<File>; 8] = [
    None,
    None,
    Some(File::Temp),
    Some(File::Input),
    Some(File::Output),
    Some(File::Uniform),
    Some(File::Sampler),
    Some(File::Block),
];

/// The origin of each file that has one, by the file's discriminant.
const ORIGIN_OF_FILE: [Option<u8>; 8] = {
    let (mut origins, mut origin) = ([None; 8], 0);
    while origin < FILE_OF_ORIGIN.len() {
        if let Some(file) = FILE_OF_ORIGIN[origin] {
            origins[file as usize] = Some(origin as u8);
        }
        origin += 1;
    }
    origins
};

impl Scalar {
    /// Every graph starts its constants with these two.
    pub const ZERO: Scalar = Scalar::constant(0);
    pub const ONE: Scalar = Scalar::constant(1);
    /// The greatest index of a node or a constant that fits.
    pub const MAX_INDEX: u32 = (1 << (ORIGIN_SHIFT - INDEX_SHIFT)) - 1;

    const fn pack(origin: u32, index: u32, component: usize) -> Scalar {
        Scalar(origin << ORIGIN_SHIFT | index << INDEX_SHIFT | (component as u32) << COMPONENT_SHIFT)
    }

    /// The constant at this index of [`Graph::constants`](super::Graph::constants).
    pub const fn constant(index: u32) -> Scalar {
        Scalar::pack(CONSTANT_ORIGIN, index, 0)
    }

    /// The four components of an input, an output, a uniform, a sampler or a fixed temporary.
    pub fn register(file: File, index: u32) -> Vector {
        let origin = ORIGIN_OF_FILE[file as usize].expect("scalars can name this file");
        [0, 1, 2, 3].map(|component| Scalar::pack(origin.into(), index, component))
    }

    /// The node whose result it is part of.
    pub fn node(self) -> Option<NodeId> {
        (self.0 >> ORIGIN_SHIFT == NODE_ORIGIN).then_some(NodeId(self.0 >> INDEX_SHIFT))
    }

    /// Its node's entry in a table by node, if it has a node and the table goes that far.
    #[inline(always)]
    pub fn entry_in<T>(self, by_node: &[T]) -> Option<&T> {
        // Any other origin makes this greater than the id of every node.
        by_node.get((self.0 >> INDEX_SHIFT) as usize)
    }

    /// The file of the register that it is part of.
    pub fn file(self) -> Option<File> {
        FILE_OF_ORIGIN[(self.0 >> ORIGIN_SHIFT) as usize]
    }

    pub fn is_constant(self) -> bool {
        self.0 >> ORIGIN_SHIFT == CONSTANT_ORIGIN
    }

    /// Whether it is part of a register that the shader can write, so that what it holds may change.
    pub fn is_writable_register(self) -> bool {
        matches!(self.file(), Some(File::Temp | File::Output))
    }

    /// Whether it is the float 0 or -0. [`Scalar::ZERO`] is +0, which is also the zero of every other type.
    pub fn is_either_zero(self) -> bool {
        self.unmodified() == Scalar::ZERO
    }

    /// Whether it is one of the constants that `SWZ` can make: the float 0 or 1, with either sign.
    pub fn is_zero_or_one(self) -> bool {
        self.is_either_zero() || self.unmodified() == Scalar::ONE
    }

    /// The index of its node, register or constant.
    pub fn index(self) -> u32 {
        self.0 >> INDEX_SHIFT & Scalar::MAX_INDEX
    }

    pub fn component(self) -> usize {
        ((self.0 & COMPONENT) >> COMPONENT_SHIFT) as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & NEGATED != 0
    }

    pub fn is_absolute(self) -> bool {
        self.0 & ABSOLUTE != 0
    }

    pub fn has_modifiers(self) -> bool {
        self.0 & MODIFIERS != 0
    }

    pub fn has_modifiers_of(self, other: Scalar) -> bool {
        (self.0 ^ other.0) & MODIFIERS == 0
    }

    pub fn unmodified(self) -> Scalar {
        Scalar(self.0 & !MODIFIERS)
    }

    pub fn negated(self) -> Scalar {
        Scalar(self.0 ^ NEGATED)
    }

    pub fn negated_if(self, negate: bool) -> Scalar {
        if negate { self.negated() } else { self }
    }

    /// A constant is kept without its sign, so it needs no modifier for this.
    pub fn absolute(self) -> Scalar {
        if self.is_constant() { self.unmodified() } else { Scalar(self.0 & !NEGATED | ABSOLUTE) }
    }

    /// `self`, with the modifiers of `other` applied on top of its own.
    pub fn modified_like(self, other: Scalar) -> Scalar {
        if other.is_absolute() { self.absolute() } else { self }.negated_if(other.is_negated())
    }

    /// Whether one IL source could read both. It could if they differ only in their component. It also could if
    /// both are constants, because any four of those can be put in one register.
    #[inline(always)]
    pub fn shares_source_with(self, other: Scalar) -> bool {
        (self.0 ^ other.0) & self.bits_of_source() == 0
    }

    /// The bits that it has in common with each scalar that shares its source.
    #[inline(always)]
    fn bits_of_source(self) -> u32 {
        if self.is_constant() { ORIGIN } else { !COMPONENT }
    }

    /// A key that two scalars have in common if they share a source, or would if their nodes had one register.
    #[inline(always)]
    pub fn kinship(self) -> u32 {
        self.0 & if self.node().is_some() { MODIFIERS } else { self.bits_of_source() }
    }

    /// Whether both are parts of one node's result, of one register, or are one constant, whatever their modifiers.
    #[inline(always)]
    pub fn shares_origin_with(self, other: Scalar) -> bool {
        self.0 >> INDEX_SHIFT == other.0 >> INDEX_SHIFT
    }

    /// The packed word, for keys of hash tables.
    pub fn word(self) -> u32 {
        self.0
    }
}

/// A scalar for each lane. A mask that comes with it says which lanes count, and the others may hold anything.
pub(crate) type Vector = [Scalar; 4];

/// A node's operands. It reads as many of them as its operation has.
pub(crate) type Operands = [Vector; 3];

/// Fills an operand that is not read.
pub(crate) const UNUSED: Vector = [Scalar::ZERO; 4];

/// The lanes of a vector for whose scalars something holds.
#[inline(always)]
pub(crate) fn lanes_where(vector: &Vector, holds: impl Fn(Scalar) -> bool) -> Mask {
    Mask::from_fn(|lane| holds(vector[lane]))
}

/// Whether something holds for the scalar in each lane of `mask`.
#[inline]
pub(crate) fn all_lanes(vector: &Vector, mask: Mask, holds: impl Fn(Scalar) -> bool) -> bool {
    mask.iter().all(|lane| holds(vector[lane]))
}

/// Whether one IL source could read all the lanes of `mask`. If not, they are *scattered*.
#[inline]
pub(crate) fn is_one_source(vector: &Vector, mask: Mask) -> bool {
    let first = vector[mask.lowest()];
    (1..4).all(|lane| first.shares_source_with(vector[lane]) || !mask.contains(lane))
}

/// The same lane of each operand.
#[inline(always)]
pub(crate) fn across([a, b, c]: &Operands, lane: usize) -> [Scalar; 3] {
    [a[lane], b[lane], c[lane]]
}
