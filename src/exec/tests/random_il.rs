//! Seeded random fragment shaders, as IL text, with every kind of divergence.

use super::split_mix::Random;
use crate::il::{Class, Opcode, Property};
use std::fmt::Write;

/// The opcodes whose results the two executors need not agree on to the bit.
const APPROXIMATE: [Opcode; 7] =
    [Opcode::Cos, Opcode::Ex2, Opcode::Exp, Opcode::Lg2, Opcode::Pow, Opcode::Scs, Opcode::Sin];

const DECLARATIONS: &str = "!!ESSLfp1.0
INPUT v0 : high vec4[3] = inputs;
PARAM p0 : high vec4[4] = uniforms;
PARAM s0 : low sampler2D[2] = images;
PARAM s2 : low samplerCube = cube;
PARAM s3 : low sampler3D = volume;
PARAM c0 = {0, 1, 2, 3};
PARAM c1 = {-1, 0.5, 4, -0.25};
OUTPUT o0 : medium vec4[4] = gl_FragData;
TEMP r0, r1, r2, r3, r4, r5;
ADDRESS a0;
";

impl Random {
    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// Near zero, and often whole, so that comparisons and indices go every way.
    pub fn value(&mut self) -> f32 {
        if self.one_in(3) { self.below(6) as f32 - 2.0 } else { self.below(6001) as f32 / 1000.0 - 2.5 }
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
    writer.text += "main:\nMOV r0, v0;\nMOV r1, v1;\nMOV r2.xy, p0;\nSCC v2;\n";
    for _ in 0..3 {
        writer.statements(0, false);
    }
    writer.text += "MOV o1, r0;\nADD o2, r1, r2;\n";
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

    fn register(&mut self, files: &[(char, usize)]) -> String {
        let (letter, count) = self.random.pick(files);
        if (self.arrays || !"ro".contains(letter)) && self.random.one_in(6) {
            let stride = if count > 2 { self.random.pick(&[1, 2]) } else { 1 };
            let first = self.random.below(count - stride);
            return format!("{letter}{first}[a0.{} of 2 by {stride}]", self.lane());
        }
        format!("{letter}{}", self.random.below(count))
    }

    fn source(&mut self) -> String {
        let register =
            self.register(&[('r', 6), ('r', 3), ('r', 3), ('v', 3), ('v', 3), ('p', 4), ('c', 2), ('o', 4)]);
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
        let suffixes = self.random.pick(&["", "", "", "C", "C", "_SAT", "C_SAT"]);
        let destination = self.register(&[('r', 6), ('r', 3), ('r', 3), ('o', 4)]);
        let mask = self.random.pick(&["", ".x", ".y", ".zw", ".xy", ".xyz", ".xw"]);
        let mut operands: Vec<_> = (0..opcode.source_count()).map(|_| self.source()).collect();
        if opcode == Opcode::Swz {
            operands = vec![self.random.pick(&["r0", "r1", "r4", "v2"]).into()];
            operands.extend((0..4).map(|_| self.random.pick(&["x", "-y", "z", "w", "0", "1", "-1"]).into()));
        } else if opcode.class() == Class::Texture {
            let image = format!("{}, 2D", self.register(&[('s', 2)]));
            operands.push(self.random.pick(&[&image, &image, "s2, CUBE", "s3, 3D"]).into());
        }
        format!("{}{suffixes} {destination}{mask}, {}", opcode.mnemonic(), operands.join(", "))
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
