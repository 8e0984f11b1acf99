//! Writes IL text. Every compile ends here, so it appends bytes and avoids `fmt`.

use super::format::Format;
use super::{
    MAGIC, PRECISIONS, QUIET_NAN, SELECTORS, STAGES, STORAGES, precision_suffix, target_name, test_name,
};
use crate::bits::Bits;
use crate::il::{
    Class, Condition, Element, File, Instruction, Interpolation, Layout, Opcode, Packing, Register, Selector,
    Shader, Shape, Source, Type, UniformBlock, Variable, lanes,
};
use crate::{SourceLine, Version, diagnostic};
use rustc_hash::FxHashMap;

/// Deeper code is indented no further, so that the text stays linear in size.
const MAX_INDENT: usize = 16;
const REGISTERS_PER_LINE: usize = 16;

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
            for _ in 0..depth.min(MAX_INDENT) {
                out.text("  ");
            }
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

pub(super) fn annotated(
    annotated: &Shader,
    source: &diagnostic::SourceText,
    several_strings: bool,
) -> Vec<u8> {
    let mut quotes = FxHashMap::default();
    let mut previous = None;
    let mut buffer = Vec::new();
    shader(annotated, &mut buffer, |index, out| {
        let Some(origin) = annotated.source_line(index).filter(|&origin| Some(origin) != previous) else {
            return;
        };
        previous = Some(origin);
        let SourceLine { string, line } = origin;
        let Some(quote) = quotes.entry((string, line)).or_insert_with(|| source.quote(origin)) else {
            return;
        };
        out.text("# ");
        if several_strings {
            out.number(string as usize).byte(b':');
        }
        out.number(line as usize).text(": ").text(quote).byte(b'\n');
    });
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
        if number >= 10 {
            self.long_number(number / 10);
        }
        self.byte(b'0' + (number % 10) as u8)
    }

    fn long_number(&mut self, number: usize) {
        self.number(number);
    }

    fn float(&mut self, bits: u32) -> &mut Self {
        let magnitude = f32::from_bits(bits).abs();
        if bits >> 31 == 1 {
            self.byte(b'-');
        }
        if magnitude <= 16_777_216.0 && (magnitude as u32) as f32 == magnitude {
            self.number(magnitude as usize)
        } else if magnitude.is_finite() {
            let mut digits = ryu::Buffer::new();
            let digits = digits.format_finite(magnitude);
            self.text(digits.strip_suffix(".0").unwrap_or(digits))
        } else if magnitude.is_infinite() {
            self.text("inf")
        } else if bits << 1 == QUIET_NAN << 1 {
            self.text("nan")
        } else {
            self.text("nan(").number(bits as usize & 0x7F_FFFF).byte(b')')
        }
    }

    /// A constant has no type, so it is spelt as what it is read as, or else as what it looks like.
    fn constant(&mut self, bits: u32, is_read_as_integer: bool, format: Format) -> &mut Self {
        if format == Format::V1 || bits == 0 || !(is_read_as_integer || Bits(bits).looks_like_integer()) {
            return self.float(bits);
        }
        self.signed(bits.cast_signed()).byte(b'i')
    }

    fn signed(&mut self, number: i32) -> &mut Self {
        self.text(if number < 0 { "-" } else { "" }).number(number.unsigned_abs() as usize)
    }

    fn declarations(&mut self, shader: &Shader, format: Format) {
        if format == Format::V3 && shader.dialect.version == Version::Es100 {
            self.text("OPTION language_100;\n");
            if shader.dialect.exact_ints {
                self.text("OPTION exact_ints;\n");
            }
        }
        if shader.invariant_outputs {
            self.text("OPTION invariant_outputs;\n");
        }
        if shader.broadcasts_color {
            self.text("OPTION broadcast_color;\n");
        }
        for (index, definition) in shader.structs.iter().enumerate() {
            self.text("STRUCT t").number(index).text(" = ").text(&definition.name);
            self.text(if definition.name.is_empty() { "{" } else { " {" });
            for (index, member) in definition.members.iter().enumerate() {
                self.text(if index == 0 { "" } else { ", " }).text(if member.row_major {
                    "row_major "
                } else {
                    ""
                });
                self.ty(member.ty).byte(b' ').text(&member.name);
            }
            self.text("};\n");
        }
        let layout = Layout::new(&shader.structs);
        for variable in &shader.variables {
            self.variable(&layout, variable, format);
        }
        for block in &shader.uniform_blocks {
            self.uniform_block(block);
        }
        if let Some((first, others)) = shader.feedback.names.split_first() {
            self.text("FEEDBACK ").text(shader.feedback.mode.name()).text(" = {").text(first);
            for name in others {
                self.text(", ").text(name);
            }
            self.text("};\n");
        }
        let integers = if format == Format::V1 { Vec::new() } else { shader.integer_constants() };
        for (index, constant) in shader.constants.iter().enumerate() {
            let integers = integers.get(index).copied().unwrap_or(0);
            self.text("PARAM  c").number(index).text(" = {").constant(constant[0], integers & 1 == 1, format);
            for (component, &bits) in constant.iter().enumerate().skip(1) {
                self.text(", ").constant(bits, integers >> component & 1 == 1, format);
            }
            self.text("};\n");
        }
        self.register_list("TEMP   ", File::Temp, shader.temps.into());
        self.register_list("ADDRESS ", File::Address, shader.addresses.into());
    }

    fn register_list(&mut self, keyword: &str, file: File, count: usize) {
        for first in (0..count).step_by(REGISTERS_PER_LINE) {
            self.text(keyword).byte(file.letter()).number(first);
            for index in first + 1..count.min(first + REGISTERS_PER_LINE) {
                self.bytes(&[b',', b' ', file.letter()]).number(index);
            }
            self.text(";\n");
        }
    }

    fn variable(&mut self, layout: &Layout, variable: &Variable, format: Format) {
        let keyword = STORAGES[variable.storage as usize].1;
        // The registers line up after `OUTPUT`, which is one letter longer than the others.
        self.text(keyword).byte(b' ');
        if keyword.len() < "OUTPUT".len() {
            self.byte(b' ');
        }
        let size = layout.size(variable.ty);
        if !variable.used {
            self.text("unused");
        }
        if variable.used && size.registers > 0 {
            self.byte(variable.storage.file().letter()).number(variable.register.into());
            if variable.component > 0 {
                self.mask(variable.mask());
            }
        }
        if variable.used && size.samplers > 0 {
            self.text(if size.registers > 0 { ", s" } else { "s" }).number(variable.sampler.into());
        }
        self.text(" : ");
        if variable.invariant {
            self.text("invariant ");
        }
        if variable.interpolation == Interpolation::Flat {
            self.text("flat ");
        }
        if variable.centroid {
            self.text("centroid ");
        }
        if variable.fetched {
            self.text("fetched ");
        }
        if let Some(location) = variable.location {
            self.text("location(").number(location.into()).text(") ");
        }
        if variable.blend_index > 0 {
            self.text("index(").number(variable.blend_index.into()).text(") ");
        }
        self.ty(variable.ty).text(" = ").text(&variable.name);
        if let Some(value) = &variable.initial_value {
            for (index, &bits) in value.iter().enumerate() {
                self.text(if index == 0 { " initially {" } else { ", " }).constant(bits, false, format);
            }
            self.byte(b'}');
        }
        self.text(";\n");
    }

    fn uniform_block(&mut self, block: &UniformBlock) {
        self.text("BLOCK  ");
        match block.used {
            true => self.byte(File::Block.letter()).number(block.register.into()),
            false => self.text("unused"),
        };
        self.text(" : ").text(Packing::NAMES[block.packing as usize].1).byte(b' ');
        self.ty(Type { element: Element::Struct(block.members), length: block.length })
            .text(" = ")
            .text(&block.name);
        if let Some(instance) = &block.instance {
            self.text(" as ").text(instance);
        }
        self.text(";\n");
    }

    fn ty(&mut self, ty: Type) -> &mut Self {
        match ty.element {
            Element::Basic(basic, None) => self.text(basic.name()),
            Element::Basic(basic, Some(precision)) => {
                self.text(PRECISIONS[precision as usize].1).byte(b' ').text(basic.name())
            }
            Element::Struct(index) => self.byte(b't').number(index as usize),
        };
        match ty.length {
            Some(length) => self.byte(b'[').number(length as usize).byte(b']'),
            None => self,
        }
    }

    fn instruction(&mut self, shader: &Shader, instruction: &Instruction) -> &mut Self {
        let opcode = instruction.opcode;
        self.text(opcode.mnemonic());
        if instruction.sets_condition {
            self.byte(b'C');
        }
        if instruction.saturate {
            self.text("_SAT");
        }
        if let Some(precision) = instruction.precision {
            self.bytes(&[b'.', precision_suffix(precision).as_bytes()[0]]);
        }
        match opcode.shape() {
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
            self.text(", ").register(&instruction.sampler).text(", ").text(target_name(instruction.target));
            if instruction.offset != [0; 3] {
                for (axis, &texels) in instruction.offset[..instruction.target.axes()].iter().enumerate() {
                    self.text(if axis == 0 { ", (" } else { ", " }).signed(texels.into());
                }
                self.byte(b')');
            }
        }
        self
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
        self.byte(register.file.letter()).number(register.index.into());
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
        let [x, y, z, w] = swizzle.map(|selector| SELECTORS[selector as usize]);
        if swizzle == Selector::IDENTITY {
            self
        } else if swizzle == [swizzle[0]; 4] {
            self.bytes(&[b'.', x])
        } else {
            self.bytes(&[b'.', x, y, z, w])
        }
    }

    fn mask(&mut self, mask: u8) -> &mut Self {
        self.byte(b'.');
        for lane in lanes(mask) {
            self.byte(SELECTORS[lane]);
        }
        self
    }
}
