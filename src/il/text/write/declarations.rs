//! Writes what comes before the first routine.

use super::Writer;
use crate::Version;
use crate::bits::Bits;
use crate::il::text::format::Format;
use crate::il::text::{PRECISIONS, QUIET_NAN, STORAGES};
use crate::il::{Element, File, Interpolation, Layout, Packing, Shader, Size, Type, UniformBlock, Variable};

const REGISTERS_PER_LINE: usize = 16;

/// How the declarations refer to things.
#[derive(Clone, Copy)]
pub(super) enum Names<'a> {
    /// Registers and structs by their numbers.
    Numbers,
    /// Registers not at all, and structs by these names.
    Structs(&'a [String]),
}

impl Writer {
    pub(super) fn declarations(&mut self, shader: &Shader, format: Format) {
        self.interface(shader, format, Names::Numbers);
        let integers = if format == Format::V1 || shader.constants.is_empty() {
            Vec::new()
        } else {
            shader.integer_constants()
        };
        for (index, &constant) in shader.constants.iter().enumerate() {
            let integers = integers.get(index).copied().unwrap_or(0);
            self.text("PARAM  c")
                .number(index)
                .text(" = ")
                .constant_register(constant, integers, format)
                .text(";\n");
        }
        self.register_list("TEMP   ", File::Temp, shader.temps.into());
        self.register_list("ADDRESS ", File::Address, shader.addresses.into());
    }

    #[inline(always)]
    pub(super) fn constant_register(
        &mut self,
        constant: [u32; 4],
        integers: u8,
        format: Format,
    ) -> &mut Self {
        self.byte(b'{').constant(constant[0], integers & 1 == 1, format);
        for (component, &bits) in constant.iter().enumerate().skip(1) {
            self.text(", ").constant(bits, integers >> component & 1 == 1, format);
        }
        self.byte(b'}')
    }

    /// Everything but the constants and the scratch registers.
    pub(super) fn interface(&mut self, shader: &Shader, format: Format, names: Names) {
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
            match names {
                Names::Numbers => {
                    self.text("STRUCT t").number(index).text(" = ").text(&definition.name);
                    self.text(if definition.name.is_empty() { "{" } else { " {" })
                }
                Names::Structs(names) => self.text("STRUCT ").text(&names[index]).text(" {"),
            };
            for (index, member) in definition.members.iter().enumerate() {
                if index > 0 {
                    self.text(", ");
                }
                if member.row_major {
                    self.text("row_major ");
                }
                self.ty(member.ty, names).byte(b' ').text(&member.name);
            }
            self.text("};\n");
        }
        let layout = Layout::new(&shader.structs);
        for variable in &shader.variables {
            self.variable(&layout, variable, format, names);
        }
        for block in &shader.uniform_blocks {
            self.uniform_block(block, names);
        }
        if let Some((first, others)) = shader.feedback.names.split_first() {
            self.text("FEEDBACK ").text(shader.feedback.mode.name()).text(" = {").text(first);
            for name in others {
                self.text(", ").text(name);
            }
            self.text("};\n");
        }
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

    fn variable(&mut self, layout: &Layout, variable: &Variable, format: Format, names: Names) {
        let keyword = STORAGES[variable.storage as usize].1;
        // The registers line up after `OUTPUT`, which is one letter longer than the others.
        self.text(keyword).byte(b' ');
        if keyword.len() < "OUTPUT".len() {
            self.byte(b' ');
        }
        match names {
            _ if !variable.used => self.text("unused : "),
            Names::Numbers => self.registers(layout.size(variable.ty), variable).text(" : "),
            Names::Structs(_) => self,
        };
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
        self.ty(variable.ty, names).text(" = ").text(&variable.name);
        if let Some(value) = &variable.initial_value {
            for (index, &bits) in value.iter().enumerate() {
                self.text(if index == 0 { " initially {" } else { ", " }).constant(bits, false, format);
            }
            self.byte(b'}');
        }
        self.text(";\n");
    }

    #[inline(always)]
    fn registers(&mut self, size: Size, variable: &Variable) -> &mut Self {
        if size.registers > 0 {
            self.byte(variable.storage.file().letter()).number(variable.register.into());
            if variable.component > 0 {
                self.mask(variable.mask());
            }
        }
        if size.samplers > 0 {
            self.text(if size.registers > 0 { ", s" } else { "s" }).number(variable.sampler.into());
        }
        self
    }

    fn uniform_block(&mut self, block: &UniformBlock, names: Names) {
        self.text("BLOCK  ");
        match names {
            _ if !block.used => self.text("unused : "),
            Names::Numbers => self.byte(File::Block.letter()).number(block.register.into()).text(" : "),
            Names::Structs(_) => self,
        };
        self.text(Packing::NAMES[block.packing as usize].1).byte(b' ');
        self.ty(Type { element: Element::Struct(block.members), length: block.length }, names)
            .text(" = ")
            .text(&block.name);
        if let Some(instance) = &block.instance {
            self.text(" as ").text(instance);
        }
        self.text(";\n");
    }

    fn ty(&mut self, ty: Type, names: Names) -> &mut Self {
        match ty.element {
            Element::Basic(basic, None) => self.text(basic.name()),
            Element::Basic(basic, Some(precision)) => {
                self.text(PRECISIONS[precision as usize].1).byte(b' ').text(basic.name())
            }
            Element::Struct(index) => match names {
                Names::Numbers => self.byte(b't').number(index as usize),
                Names::Structs(names) => self.text(&names[index as usize]),
            },
        };
        match ty.length {
            Some(length) => self.byte(b'[').number(length as usize).byte(b']'),
            None => self,
        }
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
    pub(super) fn constant(&mut self, bits: u32, is_read_as_integer: bool, format: Format) -> &mut Self {
        if format == Format::V1 || bits == 0 || !(is_read_as_integer || Bits(bits).looks_like_integer()) {
            return self.float(bits);
        }
        self.signed(bits.cast_signed()).byte(b'i')
    }
}
