//! What a row of the opcode table says, and the macro that turns the rows into code.
//!
//! A row is a description, a variant, a mnemonic, some [`Property`]s in brackets, and one of these forms:
//!
//! | form | each lane that is written gets |
//! | --- | --- |
//! | `lanewise(a: T, ..) -> T { formula }` | the formula of the same lane of each source |
//! | `scalar(a: T, ..) -> T { formula }` | the formula of lane x of each source |
//! | `replicated(a: LANES, ..) { formula }` | the formula of those lanes of each source, as floats |
//! | `fixed(a: LANES, ..) { formula }` | its own one of the formula's four floats |
//! | `lookup(sampling)` | a channel of a texture; see [`Sampling`] |
//! | `effect(shape)` | nothing: the executors and back ends each know what it does |
//! | `control(kind, shape)` | nothing: it ends a basic block; see [`Control`] |
//!
//! `T` is `f32`, `i32`, `u32`, `bool`, or `Bits` for a value that is only copied.

use super::{Mask, Target};
use crate::bits::Bits;

/// The unit that would run an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Class {
    /// Arithmetic.
    Alu,
    /// A texture lookup.
    Texture,
    /// Control flow, the condition code, and discarding.
    Flow,
}

/// The operands that an opcode takes, and how its result's lanes come from theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A destination and this many sources. Each lane written reads the same lane of each source.
    Lanewise(u8),
    /// A destination, and the lanes read of each source. One number goes to every lane written.
    Replicated(&'static [u8]),
    /// A destination, and the lanes read of each source. Each lane of the result has its own meaning.
    Fixed(&'static [u8]),
    /// A destination, a coordinate and any other sources, a sampler and a target.
    Lookup(Sampling),
    /// One source, of which these lanes are read, and no destination.
    Source(u8),
    /// A condition.
    Conditional,
    /// No operands.
    Bare,
}

/// What an instruction that ends a basic block does. The executors, the linker and the graphs match on this with no
/// catch-all arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    If,
    Else,
    EndIf,
    /// `REP` or `LOOP`.
    Loop,
    EndLoop,
    Break,
    Continue,
    Call,
    Return,
}

/// What a lookup's sources hold besides its coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sampling {
    Plain,
    /// Lane w is a divisor of the coordinates.
    Projective,
    /// Lane w is added to the level of detail.
    Biased,
    /// Lane w is the level of detail.
    AtLevel,
    /// Two more sources are the coordinates' derivatives in x and y.
    WithGradients,
    /// Lane x of a second source is added to the level of detail.
    BiasedApart,
    /// The coordinates are integers that count texels, and lane w is an integer level.
    Fetch,
    /// There are no coordinates. Lane x is an integer level, whose size is wanted.
    Size,
}

impl Sampling {
    pub const fn source_count(self) -> usize {
        use Sampling::*;
        match self {
            Plain | Projective | Biased | AtLevel | Fetch | Size => 1,
            BiasedApart => 2,
            WithGradients => 3,
        }
    }

    /// The lanes that it reads of each source. A shadow lookup's reference value follows its coordinates.
    #[inline]
    pub fn lanes_read(self, target: Target) -> [Mask; 3] {
        use Sampling::*;
        let given = Mask::first(target.dimensions() + usize::from(target.is_shadow()));
        match self {
            Plain => [given, Mask::NONE, Mask::NONE],
            Projective | Biased | AtLevel | Fetch => [given | Mask::only(3), Mask::NONE, Mask::NONE],
            WithGradients => [given, Mask::first(target.axes()), Mask::first(target.axes())],
            BiasedApart => [given, Mask::X, Mask::NONE],
            Size => [Mask::X, Mask::NONE, Mask::NONE],
        }
    }

    /// Whether it can be used on a kind of texture.
    pub fn suits(self, target: Target) -> bool {
        use {Sampling::*, Target::*};
        match self {
            Plain | WithGradients | Size => true,
            Projective => !matches!(target, Array2D | ShadowCube | ShadowArray2D),
            Biased | AtLevel => !matches!(target, ShadowCube | ShadowArray2D),
            BiasedApart => target == ShadowCube,
            Fetch => matches!(target, Texture2D | Texture3D | Array2D),
        }
    }

    /// How many axes it can be offset along.
    pub fn offset_axes(self, target: Target) -> usize {
        let has_none = self == Sampling::Size || matches!(target, Target::Cube | Target::ShadowCube);
        if has_none { 0 } else { target.axes() }
    }

    pub(super) const fn row(self) -> Row {
        let row = Row::of_floats(Class::Texture, Shape::Lookup(self));
        match self {
            Sampling::Fetch => row.reading(&[DataType::Integer]),
            Sampling::Size => Row { result: DataType::Integer, ..row.reading(&[DataType::Integer]) },
            _ => row,
        }
    }
}

pub(super) const X: u8 = 0b0001;
pub(super) const XY: u8 = 0b0011;
pub(super) const XYZ: u8 = 0b0111;
pub(super) const XYZW: u8 = 0b1111;
pub(super) const YZ: u8 = 0b0110;
pub(super) const YW: u8 = 0b1010;

/// Something that is true of some opcodes. Leaving one out of the last group only loses an optimisation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    /// The verifier refuses it in a vertex shader.
    FragmentOnly,
    /// In a fragment shader, its result depends on the other fragments of the quad.
    ReadsQuad,
    /// Its result jumps, so that an error in the last place of a source can show.
    Steps,

    /// Its two sources can change places.
    Commutes,
    /// Its result is a whole number.
    Whole,
    /// Its result is not below zero.
    NeverNegative,
    /// Its result is whole if its [value sources](super::Opcode::value_sources) are.
    KeepsWhole,
    /// Its result is within 0..=1 if they are.
    KeepsUnit,
    /// Its result is not below zero if they are not. A division by -0, which gives minus infinity, is left aside.
    KeepsSign,
}

/// How an opcode takes the 32 bits of a source or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DataType {
    Float,
    /// The float 1 or 0.
    Truth,
    /// Signed or unsigned. It has no modifiers, no precision, no `_SAT` and no `C`.
    Integer,
    /// Whatever they are: they are only copied.
    Copied,
}

/// A Rust type that formulas are written in.
pub(super) trait Datum {
    const TYPE: DataType;
}

impl Datum for f32 {
    const TYPE: DataType = DataType::Float;
}

impl Datum for i32 {
    const TYPE: DataType = DataType::Integer;
}

impl Datum for u32 {
    const TYPE: DataType = DataType::Integer;
}

impl Datum for bool {
    const TYPE: DataType = DataType::Truth;
}

impl Datum for Bits {
    const TYPE: DataType = DataType::Copied;
}

/// A row, without its words and its formula.
pub(super) struct Row {
    pub class: Class,
    pub shape: Shape,
    pub reads: Reads,
    pub control: Option<Control>,
    pub sources: [DataType; 3],
    pub result: DataType,
}

impl Row {
    pub const fn of_floats(class: Class, shape: Shape) -> Row {
        Row {
            class,
            shape,
            reads: Reads::of(shape),
            control: None,
            sources: [DataType::Float; 3],
            result: DataType::Float,
        }
    }

    /// The same, with these types for its first sources.
    pub const fn reading(mut self, types: &[DataType]) -> Row {
        self.sources.split_at_mut(types.len()).0.copy_from_slice(types);
        self
    }
}

/// The lanes that a shape reads of each source. The code generator asks this of each node in each pass, so it
/// is worked out beforehand.
pub(super) struct Reads {
    pub always: [Mask; 3],
    /// These are read only if the instruction works on them.
    pub if_working: [Mask; 3],
}

impl Reads {
    const fn of(shape: Shape) -> Reads {
        let mut reads = Reads { always: [Mask::NONE; 3], if_working: [Mask::NONE; 3] };
        let mut source = 0;
        while source < 3 {
            match shape {
                Shape::Lanewise(count) if source < count as usize => reads.if_working[source] = Mask::ALL,
                Shape::Replicated(lanes) | Shape::Fixed(lanes) if source < lanes.len() => {
                    reads.always[source] = Mask::from_bits(lanes[source]);
                }
                Shape::Source(lanes) if source == 0 => reads.always[source] = Mask::from_bits(lanes),
                _ => {}
            }
            source += 1;
        }
        reads
    }
}

/// Takes an opcode's formula as a function of its own type, which can then be inlined in a loop.
pub(crate) trait FormulaUser {
    type Output;

    /// For the forms `lanewise` and `scalar`. The formula ignores sources that the opcode does not have.
    fn scalar(self, formula: impl Fn([Bits; 3]) -> Bits) -> Self::Output;
    /// For the forms `replicated` and `fixed`.
    fn vector(self, formula: impl Fn([[f32; 4]; 3]) -> [f32; 4]) -> Self::Output;
}

macro_rules! row {
    (lanewise($($name:ident: $ty:ident),*) -> $result:ident) => {
        row!(@typed Lanewise([$(<$ty>::TYPE),*].len() as u8), ($($ty),*) -> $result)
    };
    (scalar($($name:ident: $ty:ident),*) -> $result:ident) => {
        row!(@typed Replicated(&[$(row!(@x $name)),*]), ($($ty),*) -> $result)
    };
    (replicated($($name:ident: $lanes:ident),*)) => { Row::of_floats(Class::Alu, Replicated(&[$($lanes),*])) };
    (fixed($($name:ident: $lanes:ident),*)) => { Row::of_floats(Class::Alu, Fixed(&[$($lanes),*])) };
    (lookup($sampling:ident)) => { Sampling::$sampling.row() };
    (effect($shape:expr)) => { Row::of_floats(Class::Flow, $shape) };
    (control($kind:ident, $shape:expr)) => { Row { control: Some(Control::$kind), ..Row::of_floats(Class::Flow, $shape) } };
    (@x $name:ident) => { X };
    (@typed $shape:expr, ($($ty:ident),*) -> $result:ident) => {
        Row { result: <$result>::TYPE, ..Row::of_floats(Class::Alu, $shape).reading(&[$(<$ty>::TYPE),*]) }
    };
}
pub(super) use row;

macro_rules! give_formula {
    ($user:ident, replicated($($name:ident: $lanes:ident),*) $formula:block) => {
        Some($user.vector(|[$($name,)* ..]| [$formula; 4]))
    };
    ($user:ident, fixed($($name:ident: $lanes:ident),*) $formula:block) => {
        Some($user.vector(|[$($name,)* ..]| $formula))
    };
    ($user:ident, $form:ident($($name:ident: $ty:ident),*) -> $result:ident $formula:block) => {
        Some($user.scalar(#[inline(always)] |[$($name,)* ..]| {
            $(let $name = <$ty>::from($name);)*
            let result: $result = $formula;
            Bits::from(result)
        }))
    };
    ($user:ident, $form:ident $operands:tt) => { None };
}
pub(super) use give_formula;

macro_rules! opcodes {
    ($(
        #[doc = $prose:literal]
        $variant:ident $mnemonic:literal [$($property:ident)*]
        $form:ident $operands:tt $(-> $result:ident)? $($formula:block)?;
    )*) => {
        /// What an instruction does. In the descriptions, `a`, `b` and `c` are its sources.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Opcode {
            $(#[doc = $prose] $variant,)*
        }

        impl Opcode {
            /// Every opcode.
            pub const ALL: &[Opcode] = &[$(Opcode::$variant),*];

            /// The name in IL text.
            pub const fn mnemonic(self) -> &'static str {
                match self { $(Opcode::$variant => $mnemonic,)* }
            }

            /// What it computes, as a line of Markdown.
            pub const fn description(self) -> &'static str {
                match self { $(Opcode::$variant => $prose,)* }.trim_ascii_start()
            }

            pub(crate) const fn has(self, property: Property) -> bool {
                const PROPERTIES: &[u32] = &[$(0 $(| 1 << Property::$property as u32)*),*];
                PROPERTIES[self as usize] >> property as u32 & 1 == 1
            }

            pub(super) const fn row(self) -> &'static Row {
                const ROWS: &[Row] = &[$(row!($form $operands $(-> $result)?)),*];
                &ROWS[self as usize]
            }

            /// Gives the formula of an arithmetic opcode to its user. `None` for any other opcode.
            #[inline(always)]
            pub(crate) fn with_formula<U: FormulaUser>(self, user: U) -> Option<U::Output> {
                match self {
                    $(Opcode::$variant => give_formula!(user, $form $operands $(-> $result)? $($formula)?),)*
                }
            }
        }
    };
}
pub(super) use opcodes;
