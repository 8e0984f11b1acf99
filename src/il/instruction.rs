//! Instructions and their operands.

use super::{Mask, Opcode, Shape, Target, lanes};
use crate::Precision;

/// A family of registers, each with its own numbering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum File {
    /// `r`: scratch values, which start at zero.
    #[default]
    Temp,
    /// `v`: attributes, or a fragment's varyings.
    Input,
    /// `o`: results, which start at zero and may be read back.
    Output,
    /// `p`: uniforms.
    Uniform,
    /// `c`: pooled literals.
    Constant,
    /// `s`: sampler slots.
    Sampler,
    /// `a`: whole numbers for relative indexing, which start at zero.
    Address,
    /// `u`: the bytes of uniform blocks, sixteen to a register.
    Block,
}

/// A run-time choice among `length` evenly spaced registers. The choice is clamped to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Relative {
    /// The address register that holds the choice.
    pub address: u16,
    /// Which of its components, 0 to 3.
    pub component: u8,
    /// How many registers there are to choose from; at least 1.
    pub length: u16,
    /// The distance from one to the next; at least 1.
    pub stride: u16,
}

/// Four 32-bit values, or a sampler slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Register {
    /// The family.
    pub file: File,
    /// The number; with `relative`, that of the first choice.
    pub index: u16,
    /// Adds `clamp(address, 0, length - 1) * stride` to the number.
    pub relative: Option<Relative>,
}

impl Register {
    pub(crate) const fn new(file: File, index: u16) -> Register {
        Register { file, index, relative: None }
    }

    /// Every number that this operand can reach.
    pub(crate) fn candidates(self) -> impl Iterator<Item = usize> + Clone {
        let (length, stride) = self.relative.map_or((1, 1), |r| (r.length, r.stride));
        (0..usize::from(length)).map(move |element| usize::from(self.index) + element * usize::from(stride))
    }
}

/// What one lane of a source reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selector {
    /// The register's first component.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
    /// The fourth.
    W,
    /// The number 0; only in `SWZ`.
    Zero,
    /// The number 1; only in `SWZ`.
    One,
}

impl Selector {
    pub(crate) const IDENTITY: [Selector; 4] = [Selector::X, Selector::Y, Selector::Z, Selector::W];

    /// The component read, 0 to 3, unless this is a number.
    pub fn component(self) -> Option<usize> {
        Some(self as usize).filter(|&component| component < 4)
    }
}

/// A value read: swizzled, then made absolute, then negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Source {
    /// Where it is read from.
    pub register: Register,
    /// What each lane reads.
    pub swizzle: [Selector; 4],
    /// Whether signs are cleared; never in `SWZ`.
    pub absolute: bool,
    /// The lanes negated, x in bit 0. All or none, except in `SWZ`.
    pub negate: u8,
}

impl Source {
    pub(crate) const fn new(register: Register) -> Source {
        Source { register, swizzle: Selector::IDENTITY, absolute: false, negate: 0 }
    }

    /// The components of its register that some of its lanes read; x in bit 0 of both.
    pub(crate) fn components(&self, lanes_read: u8) -> u8 {
        components(self.swizzle, lanes_read)
    }

    /// What it reads from a register that holds these values. Only sign bits ever change.
    #[inline]
    pub fn value_from(&self, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        let kept_bits = u32::MAX >> u32::from(self.absolute);
        // In the order of the selectors.
        let choices = [x, y, z, w, 0.0, 1.0];
        std::array::from_fn(|lane| {
            let flipped_bit = u32::from(self.negate >> lane & 1) << 31;
            f32::from_bits(choices[self.swizzle[lane] as usize].to_bits() & kept_bits ^ flipped_bit)
        })
    }

    /// What it reads, if it names one of these constant registers directly.
    pub(crate) fn constant_value(&self, constants: &[[u32; 4]]) -> Option<[f32; 4]> {
        let Register { file: File::Constant, index, relative: None } = self.register else { return None };
        Some(self.value_from(constants[usize::from(index)].map(f32::from_bits)))
    }
}

/// Where a result goes. All of an instruction's reads come before its write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Destination {
    /// The register written.
    pub register: Register,
    /// The components written, x in bit 0.
    pub mask: u8,
}

/// How a lane of the condition code is compared with zero. NaN passes only `NotEqual` and `True`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// `F`
    False,
    /// `LT`
    Less,
    /// `EQ`
    Equal,
    /// `LE`
    LessEqual,
    /// `GT`
    Greater,
    /// `NE`
    NotEqual,
    /// `GE`
    GreaterEqual,
    /// `T`
    True,
}

/// Holds if any of the swizzled lanes of the condition code, which start at zero, passes the test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Condition {
    /// The comparison.
    pub test: Test,
    /// The lanes compared.
    pub swizzle: [Selector; 4],
}

impl Condition {
    pub(crate) const ALWAYS: Condition = Condition { test: Test::True, swizzle: Selector::IDENTITY };
}

/// One statement of a shader. Fields that its opcode does not use keep their defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Instruction {
    /// What it does.
    pub opcode: Opcode,
    /// The least precision that the result needs. `None`, as for truth values, means exact.
    pub precision: Option<Precision>,
    /// `_SAT`: the result is clamped to 0..=1, and NaN becomes 0.
    pub saturate: bool,
    /// `C`: each component written also sets that lane of the condition code.
    pub sets_condition: bool,
    /// Where the result goes.
    pub destination: Destination,
    /// For flow instructions, when they act.
    pub condition: Condition,
    /// For lookups, the sampler slot.
    pub sampler: Register,
    /// For lookups, the kind of texture.
    pub target: Target,
    /// For lookups, how many texels are added to the coordinates along each axis.
    pub offset: [i8; 3],
    /// For `CAL`, the routine's index in [`Shader::routines`](super::Shader::routines).
    pub callee: u16,
    pub(crate) sources: [Source; 3],
}

const _: () = assert!(size_of::<Instruction>() <= 112);

impl Instruction {
    pub(crate) const fn new(opcode: Opcode) -> Instruction {
        let unused = Register::new(File::Temp, 0);
        Instruction {
            opcode,
            precision: None,
            saturate: false,
            sets_condition: false,
            destination: Destination { register: unused, mask: 0 },
            condition: Condition::ALWAYS,
            sampler: unused,
            target: Target::Texture2D,
            offset: [0; 3],
            callee: 0,
            sources: [Source::new(unused); 3],
        }
    }

    /// The values read, in order.
    pub fn sources(&self) -> &[Source] {
        &self.sources[..self.opcode.source_count()]
    }

    /// The lanes of a source, after its swizzle, that the written result depends on; x in bit 0.
    pub fn lanes_read(&self, source: usize) -> u8 {
        self.lanes_read_of_each().get(source).map_or(0, |read| read.bits())
    }

    #[inline(always)]
    fn lanes_read_of_each(&self) -> [Mask; 3] {
        match self.opcode.shape() {
            Shape::Lookup(sampling) => sampling.lanes_read(self.target),
            _ => self.opcode.lanes_read(Mask::from_bits(self.destination.mask)),
        }
    }

    /// The components of a source's register that the written result depends on; x in bit 0.
    pub(crate) fn components_read(&self, source: usize) -> u8 {
        self.sources[source].components(self.lanes_read(source))
    }

    /// Makes the lanes that nothing reads spell each swizzle as plainly as possible.
    pub(crate) fn tidy_swizzles(&mut self) {
        let (reads, is_swz) = (self.lanes_read_of_each(), self.opcode == Opcode::Swz);
        for (source, read) in self.sources[..self.opcode.source_count()].iter_mut().zip(reads) {
            if read == Mask::ALL {
                continue;
            }
            let repeated = REPEATED_LANES[usize::from(read.bits())];
            let tidy = repeated.map(|lane| source.swizzle[lane as usize & 3]);
            source.swizzle = if read.has_several() && tidy == repeated { Selector::IDENTITY } else { tidy };
            if is_swz {
                source.negate &= read.bits();
            }
        }
    }
}

/// For each set of lanes that are read, the lane that each lane copies: the last up to it that is read, or else the first.
const REPEATED_LANES: [[Selector; 4]; 16] = {
    let (mut table, mut read) = ([[Selector::X; 4]; 16], 1_usize);
    while read < table.len() {
        let (mut last, mut lane) = (read.trailing_zeros() as usize, 0);
        while lane < 4 {
            last = if read >> lane & 1 == 1 { lane } else { last };
            table[read][lane] = Selector::IDENTITY[last];
            lane += 1;
        }
        read += 1;
    }
    table
};

/// The components that some lanes of a swizzle select.
pub(super) fn components(swizzle: [Selector; 4], mask: u8) -> u8 {
    lanes(mask).fold(0, |components, lane| components | 1 << swizzle[lane] as u8) & 0b1111
}
