//! Writes what comes before the first routine.

use super::Writer;
use crate::Version;
use crate::bits::Bits;
use crate::il::text::format::Format;
use crate::il::text::{PRECISIONS, QUIET_NAN, STORAGES};
use crate::il::{Element, File, Interpolation, Layout, Packing, Shader, Type, UniformBlock, Variable};

const REGISTERS_PER_LINE: usize = 16;

impl Writer {
    pub(super) fn declarations(&mut self, shader: &Shader, format: Format) {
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
}
