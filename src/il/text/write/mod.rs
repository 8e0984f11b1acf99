//! Writes IL text. Every compile ends here, so it appends bytes and avoids `fmt`.

mod declarations;
mod quotes;
pub(super) mod review;

pub(super) use quotes::Quotes;

use super::format::Format;
use super::{MAGIC, SELECTORS, STAGES, precision_suffix, target_name, test_name};
use crate::il::{Class, Condition, Instruction, Mask, Opcode, Register, Selector, Shader, Shape, Source};

/// Deeper code is indented no further, so that the text stays linear in size.
const MAX_INDENT: usize = 16;

/// `before` may add lines above each instruction.
pub(super) fn shader(shader: &Shader, buffer: &mut Vec<u8>, mut before: impl FnMut(usize, &mut Writer)) {
    buffer.reserve(64 + 40 * (shader.variables.len() + shader.constants.len() + shader.instructions.len()));
    let mut out = Writer(std::mem::take(buffer));
    let format = Format::of(shader);
    out.text(MAGIC)
        .text(STAGES[shader.stage as usize].1)
        .text(Format::NUMBERS[format as usize].1)
        .byte(b'\n');
    out.declarations(shader, format);
    let mut depth = 1;
    for block in shader.blocks() {
        let routine = &shader.routines[block.routine];
        if routine.instructions.start == block.instructions.start {
            out.text(&routine.name);
        } else {
            out.byte(b'b').number(block.number);
        }
        out.text(":\n");
        for index in block.instructions {
            let instruction = &shader.instructions[index];
            let opcode = instruction.opcode;
            depth -= usize::from(opcode.closes());
            before(index, &mut out);
            out.first(2 * depth.min(MAX_INDENT), [b' '; 2 * MAX_INDENT]);
            out.instruction(shader, instruction).byte(b'\n');
            depth += usize::from(opcode.opens());
        }
    }
    out.text("END\n");
    *buffer = out.0;
}

pub(super) fn instruction(shader: &Shader, instruction: &Instruction) -> Vec<u8> {
    let mut out = Writer(Vec::new());
    out.instruction(shader, instruction);
    out.0
}

pub(super) fn annotated(annotated: &Shader, mut quotes: Quotes) -> Vec<u8> {
    let mut buffer = Vec::new();
    shader(annotated, &mut buffer, |index, out| quotes.write(annotated, index, out));
    buffer
}

/// It owns the buffer so that the length can stay in a register.
pub(super) struct Writer(Vec<u8>);

impl Writer {
    #[inline(always)]
    fn byte(&mut self, byte: u8) -> &mut Self {
        self.0.push(byte);
        self
    }

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    #[inline(always)]
    fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    #[inline(always)]
    fn number(&mut self, number: usize) -> &mut Self {
        if number < 10 { self.byte(b'0' + number as u8) } else { self.long_number(number) }
    }

    #[inline(never)]
    fn long_number(&mut self, number: usize) -> &mut Self {
        self.number(number / 10).number(number % 10)
    }

    /// The first `count` of some bytes. To add them all and drop the others needs neither a loop nor a call.
    #[inline(always)]
    fn first<const N: usize>(&mut self, count: usize, bytes: [u8; N]) -> &mut Self {
        let end = self.0.len() + count;
        self.bytes(&bytes).0.truncate(end);
        self
    }

    fn signed(&mut self, number: i32) -> &mut Self {
        self.text(if number < 0 { "-" } else { "" }).number(number.unsigned_abs() as usize)
    }

    /// The opcode and its suffixes.
    #[inline(always)]
    fn operation(&mut self, instruction: &Instruction) -> &mut Self {
        self.text(instruction.opcode.mnemonic());
        if instruction.sets_condition {
            self.byte(b'C');
        }
        if instruction.saturate {
            self.text("_SAT");
        }
        if let Some(precision) = instruction.precision {
            self.bytes(&[b'.', precision_suffix(precision).as_bytes()[0]]);
        }
        self
    }

    fn instruction(&mut self, shader: &Shader, instruction: &Instruction) -> &mut Self {
        self.operation(instruction);
        match instruction.opcode.shape() {
            Shape::Bare => self,
            Shape::Conditional => self.branch(shader, instruction),
            Shape::Source(_) => self.byte(b' ').source(&instruction.sources[0]),
            _ => self.operands(instruction),
        }
        .byte(b';')
    }

    fn operands(&mut self, instruction: &Instruction) -> &mut Self {
        self.byte(b' ').register(&instruction.destination.register);
        if instruction.destination.mask != 0b1111 {
            self.mask(instruction.destination.mask);
        }
        if instruction.opcode == Opcode::Swz {
            let source = &instruction.sources[0];
            self.text(", ").register(&source.register);
            for (lane, &selector) in source.swizzle.iter().enumerate() {
                self.text(if source.negate >> lane & 1 == 0 { ", " } else { ", -" });
                self.byte(SELECTORS[selector as usize]);
            }
            return self;
        }
        for source in instruction.sources() {
            self.text(", ").source(source);
        }
        if instruction.opcode.class() == Class::Texture {
            self.text(", ").register(&instruction.sampler).target(instruction);
        }
        self
    }

    /// What follows a lookup's sampler.
    #[inline(always)]
    fn target(&mut self, lookup: &Instruction) {
        self.text(", ").text(target_name(lookup.target));
        if lookup.offset != [0; 3] {
            for (axis, &texels) in lookup.offset[..lookup.target.axes()].iter().enumerate() {
                self.text(if axis == 0 { ", (" } else { ", " }).signed(texels.into());
            }
            self.byte(b')');
        }
    }

    fn branch(&mut self, shader: &Shader, instruction: &Instruction) -> &mut Self {
        let Condition { test, swizzle } = instruction.condition;
        let test = test_name(test);
        if instruction.opcode == Opcode::Cal {
            let callee = shader.routines.get(usize::from(instruction.callee));
            self.byte(b' ').text(callee.map_or("?", |routine| &routine.name));
        }
        match instruction.opcode {
            Opcode::If => self.byte(b' ').text(test).swizzle(swizzle),
            _ if instruction.condition == Condition::ALWAYS => self,
            _ => self.text(" (").text(test).swizzle(swizzle).byte(b')'),
        }
    }

    #[inline(always)]
    fn source(&mut self, source: &Source) -> &mut Self {
        if source.negate != 0 {
            self.byte(b'-');
        }
        if source.absolute {
            self.byte(b'|');
        }
        self.register(&source.register).swizzle(source.swizzle);
        if source.absolute { self.byte(b'|') } else { self }
    }

    #[inline(always)]
    fn register(&mut self, register: &Register) -> &mut Self {
        match register.index {
            digit @ ..10 => self.bytes(&[register.file.letter(), b'0' + digit as u8]),
            index => self.byte(register.file.letter()).long_number(index.into()),
        };
        if register.relative.is_some() { self.relative(register) } else { self }
    }

    #[cold]
    fn relative(&mut self, register: &Register) -> &mut Self {
        let Some(relative) = register.relative else { return self };
        self.text("[a").number(relative.address.into()).mask(1 << (relative.component & 3));
        self.text(" of ").number(relative.length.into());
        if relative.stride != 1 {
            self.text(" by ").number(relative.stride.into());
        }
        self.byte(b']')
    }

    #[inline(always)]
    fn swizzle(&mut self, swizzle: [Selector; 4]) -> &mut Self {
        let word = u32::from_le_bytes(swizzle.map(|selector| selector as u8));
        if word == u32::from_le_bytes([0, 1, 2, 3]) {
            return self;
        }
        let ([x, y, z, w], is_one_selector) =
            (swizzle.map(|selector| SELECTORS[selector as usize]), word == word.rotate_left(8));
        self.first(if is_one_selector { 2 } else { 5 }, [b'.', x, y, z, w])
    }

    fn mask(&mut self, mask: u8) -> &mut Self {
        const SPELLINGS: &[u8; 80] =
            b".    .x   .y   .xy  .z   .xz  .yz  .xyz .w   .xw  .yw  .xyw .zw  .xzw .yzw .xyzw";
        let mask = Mask::from_bits(mask);
        self.first(1 + mask.len(), SPELLINGS.as_chunks::<5>().0[usize::from(mask.bits())])
    }
}
