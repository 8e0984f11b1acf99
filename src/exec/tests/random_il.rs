//! Seeded random fragment shaders, as IL text, with every kind of divergence.

use super::split_mix::Random;
use crate::il::{Class, DataType, Opcode, Property, Sampling, Target, target_name};
use std::fmt::Write;

/// The opcodes whose results the two executors need not agree on to the bit.
const APPROXIMATE: [Opcode; 7] =
    [Opcode::Cos, Opcode::Ex2, Opcode::Exp, Opcode::Lg2, Opcode::Pow, Opcode::Scs, Opcode::Sin];

/// Floats and integers keep to their own registers, because the engines need not make the same NaN.
const DECLARATIONS: &str = "!!ESSLfp3.0
STRUCT t0 = {high vec4[3] floats, high ivec4[2] integers};
INPUT v0 : high vec4[3] = inputs;
INPUT v3 : flat high ivec4[2] = integers;
PARAM p0 : high vec4[4] = uniforms;
PARAM p4 : high ivec4[2] = counts;
PARAM s0 : low sampler2D[2] = images;
PARAM s2 : low samplerCube = cube;
PARAM s3 : low sampler3D = volume;
PARAM s4 : low sampler2DArray = array;
PARAM s5 : low sampler2DShadow = shadow;
PARAM s6 : low samplerCubeShadow = shadow_cube;
PARAM s7 : low sampler2DArrayShadow = shadow_array;
PARAM s8 : low isampler2D[2] = signed;
OUTPUT o0 : location(0) medium vec4[4] = colors;
OUTPUT o4 : location(4) high ivec4[2] = results;
BLOCK u0 : std140 t0[2] = Block as blocks;
PARAM c0 = {0, 1, 2, 3};
PARAM c1 = {-1, 0.5, 4, -0.25};
PARAM c2 = {0, 1i, 2i, -1i};
PARAM c3 = {-2147483648i, 2139095041i, 33i, -7i};
TEMP r0, r1, r2, r3, r4, r5, r6, r7, r8;
ADDRESS a0;
";

/// Runs of registers, as a letter, the first number and a count.
type Registers = [(char, usize, usize)];

const FLOAT_RESULTS: &Registers = &[('r', 0, 6), ('r', 0, 3), ('r', 0, 3), ('o', 0, 4)];
const FLOATS: &Registers = &[
    ('r', 0, 6),
    ('r', 0, 3),
    ('r', 0, 3),
    ('v', 0, 3),
    ('v', 0, 3),
    ('p', 0, 4),
    ('c', 0, 2),
    ('o', 0, 4),
    ('u', 5, 3),
];
const INTEGER_RESULTS: &Registers = &[('r', 6, 3), ('r', 6, 2), ('o', 4, 2)];
const INTEGERS: &Registers = &[
    ('r', 6, 3),
    ('r', 6, 2),
    ('v', 3, 2),
    ('v', 3, 2),
    ('p', 4, 2),
    ('c', 2, 2),
    ('o', 4, 2),
    ('u', 3, 2),
    ('u', 8, 2),
];

/// Each has a target, and whether its texels are integers.
const SAMPLERS: [((char, usize, usize), Target, bool); 8] = [
    (('s', 0, 2), Target::Texture2D, false),
    (('s', 2, 1), Target::Cube, false),
    (('s', 3, 1), Target::Texture3D, false),
    (('s', 4, 1), Target::Array2D, false),
    (('s', 5, 1), Target::Shadow2D, false),
    (('s', 6, 1), Target::ShadowCube, false),
    (('s', 7, 1), Target::ShadowArray2D, false),
    (('s', 8, 2), Target::Texture2D, true),
];

impl Random {
    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// Near zero, and often whole, so that comparisons and indices go every way.
    pub fn value(&mut self) -> f32 {
        if self.one_in(3) { self.below(6) as f32 - 2.0 } else { self.below(6001) as f32 / 1000.0 - 2.5 }
    }

    /// The bits of an integer: often small, and otherwise at an edge or anything at all.
    pub fn integer(&mut self) -> f32 {
        f32::from_bits(match self.below(5) {
            0 => self.pick(&[1 << 31, u32::MAX >> 1, u32::MAX, 0x7F80_0001, 0xFF80_0000]),
            1 => (self.below(1 << 16) << 16 | self.below(1 << 16)) as u32,
            _ => (self.below(5) as u32).wrapping_sub(1),
        })
    }
}

struct Writer<'a> {
    random: &'a mut Random,
    text: String,
    routine: usize,
    routines: usize,
    /// Features that change how a whole shader is decoded, so only some shaders have them.
    returns: bool,
    arrays: bool,
    quads: bool,
}

pub fn shader(random: &mut Random) -> String {
    let routines = random.pick(&[1, 1, 1, 2, 3]);
    let [returns, arrays, quads] = [3, 3, 2].map(|odds| random.one_in(odds));
    let mut writer =
        Writer { random, text: DECLARATIONS.into(), routine: 0, routines, returns, arrays, quads };
    writer.text += "main:\nMOV r0, v0;\nMOV r1, v1;\nMOV r2.xy, p0;\nMOV r6, v3;\nSCC v2;\n";
    for _ in 0..3 {
        writer.statements(0, false);
    }
    writer.text += "MOV o1, r0;\nADD o2, r1, r2;\nXOR o5, r6, r7;\n";
    for routine in 1..routines {
        writer.routine = routine;
        writeln!(writer.text, "f{routine}_routine:").unwrap();
        writer.statements(1, false);
    }
    writer.text + "END\n"
}

impl Writer<'_> {
    fn lane(&mut self) -> char {
        self.random.pick(&['x', 'y', 'z', 'w'])
    }

    fn swizzle(&mut self) -> String {
        (0..self.random.pick(&[1, 4])).map(|_| self.lane()).collect()
    }

    fn register(&mut self, files: &Registers) -> String {
        let (letter, start, count) = self.random.pick(files);
        if count > 1 && (self.arrays || !"ro".contains(letter)) && self.random.one_in(6) {
            let stride = if count > 2 { self.random.pick(&[1, 2]) } else { 1 };
            let first = start + self.random.below(count - stride);
            return format!("{letter}{first}[a0.{} of 2 by {stride}]", self.lane());
        }
        format!("{letter}{}", start + self.random.below(count))
    }

    fn source(&mut self) -> String {
        let register = self.register(FLOATS);
        let value = format!("{register}.{}", self.swizzle());
        let value = if self.random.one_in(8) { format!("|{value}|") } else { value };
        if self.random.one_in(4) { format!("-{value}") } else { value }
    }

    fn condition(&mut self) -> String {
        let test = self.random.pick(&["LT", "LT", "GT", "GT", "LE", "GE", "EQ", "NE", "T", "F"]);
        format!("{test}.{}", self.swizzle())
    }

    fn operation(&mut self) -> String {
        let opcode = loop {
            let opcode = self.random.pick(Opcode::ALL);
            let unfit =
                opcode.class() == Class::Flow || APPROXIMATE.contains(&opcode) || opcode == Opcode::Arl;
            if !unfit && (self.quads || !opcode.has(Property::ReadsQuad)) {
                break if self.random.one_in(3) {
                    self.random.pick(&[Opcode::Mov, Opcode::Mad, Opcode::Add])
                } else {
                    opcode
                };
            }
        };
        let sampler = opcode.sampling().map(|sampling| self.sampler(sampling));
        let copies_integers = opcode != Opcode::Swz && self.random.one_in(3);
        let is_integer = |ty| ty == DataType::Integer || (ty == DataType::Copied && copies_integers);
        let gives_integers = is_integer(opcode.result_type()) || matches!(sampler, Some((_, true)));
        let suffixes =
            if gives_integers { "" } else { self.random.pick(&["", "", "", "C", "C", "_SAT", "C_SAT"]) };
        let destination = self.register(if gives_integers { INTEGER_RESULTS } else { FLOAT_RESULTS });
        let mask = self.random.pick(&["", ".x", ".y", ".zw", ".xy", ".xyz", ".xw"]);
        let operand = |source| match is_integer(opcode.source_type(source)) {
            true => format!("{}.{}", self.register(INTEGERS), self.swizzle()),
            false => self.source(),
        };
        let mut operands: Vec<_> = (0..opcode.source_count()).map(operand).collect();
        if opcode == Opcode::Swz {
            operands = vec![self.random.pick(&["r0", "r1", "r4", "v2"]).into()];
            operands.extend((0..4).map(|_| self.random.pick(&["x", "-y", "z", "w", "0", "1", "-1"]).into()));
        }
        operands.extend(sampler.map(|(text, _)| text));
        format!("{}{suffixes} {destination}{mask}, {}", opcode.mnemonic(), operands.join(", "))
    }

    /// A lookup's sampler, target and any offset, and whether its texels are integers.
    fn sampler(&mut self, sampling: Sampling) -> (String, bool) {
        let suitable: Vec<_> =
            SAMPLERS.into_iter().filter(|&(_, target, _)| sampling.suits(target)).collect();
        let (slots, target, has_integers) = self.random.pick(&suitable);
        let mut text = format!("{}, {}", self.register(&[slots]), target_name(target));
        if sampling.offset_axes(target) > 0 && self.random.one_in(3) {
            let offsets: Vec<_> =
                (0..target.axes()).map(|_| self.random.pick(&["-8", "-1", "1", "2"])).collect();
            write!(text, ", ({})", offsets.join(", ")).unwrap();
        }
        (text, has_integers)
    }

    fn line(&mut self, line: &str) {
        writeln!(self.text, "{line};").unwrap();
    }

    fn statements(&mut self, depth: usize, in_loop: bool) {
        for _ in 0..self.random.below(8) {
            let (condition, source) = (self.condition(), self.source());
            let line = match self.random.below(26) {
                0..=3 if depth < 3 => {
                    self.line(&format!("IF {condition}"));
                    self.statements(depth + 1, in_loop);
                    if self.random.one_in(2) {
                        self.line("ELSE");
                        self.statements(depth + 1, in_loop);
                    }
                    "ENDIF".into()
                }
                4..=5 if depth < 3 => {
                    let loops = [
                        ("REP c0.x", "ENDREP"),
                        ("REP c0.w", "ENDREP"),
                        ("REP c1.z", "ENDREP"),
                        ("LOOP a0.y, c0.wxyy", "ENDLOOP"),
                    ];
                    let (opener, closer) = self.random.pick(&loops);
                    self.line(opener);
                    self.statements(depth + 1, true);
                    closer.into()
                }
                6..=7 if in_loop => format!("BRK ({condition})"),
                8 if in_loop => format!("CONT ({condition})"),
                9 if self.routine > 0 || self.returns && depth > 0 => format!("RET ({condition})"),
                10..=11 if self.routine + 1 < self.routines => {
                    let callee = self.routine + 1 + self.random.below(self.routines - self.routine - 1);
                    format!("CAL f{callee}_routine ({condition})")
                }
                12 if depth > 0 && self.random.one_in(2) => format!("KIL {source}"),
                13 => format!("SCC {source}"),
                14 => format!("ARL a0.{}, {source}", self.random.pick(&["x", "yz", "xyzw"])),
                _ => self.operation(),
            };
            self.line(&line);
        }
    }
}
