//! Reads what comes before the first routine.

use super::{Reader, look_up, mask, register_name};
use crate::il::text::format::Format;
use crate::il::text::scan::Result;
use crate::il::text::{PRECISIONS, STORAGES};
use crate::il::verify::Culprit;
use crate::il::{
    Element, FeedbackMode, File, Interpolation, Layout, Member, Packing, Storage, Struct, Type, UniformBlock,
    Variable,
};
use crate::{BasicType, Version};
use std::str::FromStr;

/// What a variable's declaration named, to be compared with what its type needs.
#[derive(Default)]
pub(super) struct NamedRegisters {
    register: bool,
    sampler: bool,
    mask: Option<u8>,
}

impl Reader<'_> {
    pub(super) fn declaration(&mut self) -> Result<Option<Culprit>> {
        if self.scanner.eat_word("OPTION") {
            self.option()?;
        } else if self.scanner.eat_word("BLOCK") {
            return self.uniform_block().map(Some);
        } else if self.shader.feedback.names.is_empty() && self.scanner.eat_word("FEEDBACK") {
            return self.feedback().map(Some);
        } else if self.scanner.eat_word("TEMP") {
            self.shader.temps = self.register_list(File::Temp, self.shader.temps)?;
        } else if self.scanner.eat_word("ADDRESS") {
            self.shader.addresses = self.register_list(File::Address, self.shader.addresses)?;
        } else if self.scanner.eat_word("STRUCT") {
            return self.struct_definition().map(Some);
        } else {
            let storage =
                self.scanner.word("a declaration, `main:` or `END`", |word| look_up(&STORAGES, word))?;
            if storage != Storage::Uniform || !self.scanner.starts_with("c") {
                return self.variable(storage).map(Some);
            }
            self.constant()?;
        }
        Ok(None)
    }

    fn option(&mut self) -> Result<()> {
        let (shader, format) = (&mut self.shader, self.format);
        self.scanner.word("an option, such as `invariant_outputs`", |word| {
            match (word, format) {
                ("invariant_outputs", _) => shader.invariant_outputs = true,
                ("broadcast_color", _) => shader.broadcasts_color = true,
                ("language_100", Format::V3) if shader.dialect == format.dialect() => {
                    shader.dialect = Format::V1.dialect()
                }
                ("exact_ints", Format::V3) if shader.version() == Version::Es100 => {
                    shader.dialect.exact_ints = true
                }
                _ => return None,
            }
            Some(())
        })
    }

    /// Takes the name of the next register or struct, as they are declared in order.
    fn numbered(&mut self, letter: u8, number: usize) -> Result<()> {
        let name = format!("{}{number}", char::from(letter));
        if self.scanner.eat_word(&name) { Ok(()) } else { Err(self.scanner.expected(&format!("`{name}`"))) }
    }

    fn register_list(&mut self, file: File, mut count: u16) -> Result<u16> {
        loop {
            let next = count.checked_add(1).ok_or_else(|| self.scanner.expected("no more registers"))?;
            self.numbered(file.letter(), count.into())?;
            count = next;
            if !self.scanner.eat(",") {
                return Ok(count);
            }
        }
    }

    fn constant(&mut self) -> Result<()> {
        if u16::try_from(self.shader.constants.len()).is_err() {
            return Err(self.scanner.expected("no more registers"));
        }
        self.numbered(b'c', self.shader.constants.len())?;
        self.scanner.expect("=")?;
        let mut bits = [0; 4];
        for (bits, before) in bits.iter_mut().zip(["{", ",", ",", ","]) {
            self.scanner.expect(before)?;
            *bits = self.bits()?;
        }
        self.shader.constants.push(bits);
        self.scanner.expect("}")
    }

    fn bits(&mut self) -> Result<u32> {
        let integer = if self.format == Format::V1 { None } else { self.scanner.try_signed("i") };
        integer.map_or_else(|| self.scanner.float_bits(), |integer| Ok(i32::cast_unsigned(integer)))
    }

    fn struct_definition(&mut self) -> Result<Culprit> {
        let index = self.shader.structs.len();
        self.numbered(b't', index)?;
        self.scanner.expect("=")?;
        let name = self.scanner.try_word(Some).unwrap_or_default().into();
        self.scanner.expect("{")?;
        let mut members = Vec::new();
        while members.is_empty() || self.scanner.eat(",") {
            self.take_room()?;
            let row_major = self.scanner.eat_word("row_major");
            members.push(Member {
                ty: self.ty()?,
                name: self.scanner.word("a name", Some)?.into(),
                row_major,
            });
        }
        self.scanner.expect("}")?;
        self.shader.structs.push(Struct { name, members });
        Ok(Culprit::Struct(index))
    }

    fn variable(&mut self, storage: Storage) -> Result<Culprit> {
        let in_file = |file| move |word| register_name(word).filter(|r| r.file == file).map(|r| r.index);
        let used = !self.scanner.eat_word("unused");
        let (mut register, mut sampler, mut components) = (None, None, None);
        if used {
            register = self.scanner.try_word(in_file(storage.file()));
            if register.is_some() && self.scanner.eat(".") {
                components = Some(self.scanner.word("components, in order", mask)?);
            }
            if register.is_none() || self.scanner.eat(",") {
                let what =
                    format!("a `{}` register, a sampler or `unused`", char::from(storage.file().letter()));
                sampler = Some(self.scanner.word(&what, in_file(File::Sampler))?);
            }
        }
        self.scanner.expect(":")?;
        let invariant = self.scanner.eat_word("invariant");
        let interpolation =
            if self.scanner.eat_word("flat") { Interpolation::Flat } else { Interpolation::Smooth };
        let centroid = self.scanner.eat_word("centroid");
        let fetched = self.scanner.eat_word("fetched");
        let location = self.qualifier("location", "a location up to 65535")?;
        let blend_index = self.qualifier("index", "0 or 1")?.unwrap_or(0);
        let ty = self.ty()?;
        self.scanner.expect("=")?;
        let name = self.scanner.word("a name", Some)?.into();
        let initial_value = self.scanner.eat_word("initially").then(|| self.initial_value()).transpose()?;
        self.shader.variables.push(Variable {
            name,
            storage,
            ty,
            used,
            invariant,
            interpolation,
            centroid,
            location,
            blend_index,
            fetched,
            initial_value,
            register: register.unwrap_or(0),
            component: components.map_or(0, |mask| mask.trailing_zeros() as u8),
            sampler: sampler.unwrap_or(0),
        });
        self.named_registers.push(NamedRegisters {
            register: register.is_some(),
            sampler: sampler.is_some(),
            mask: components,
        });
        Ok(Culprit::Variable(self.named_registers.len() - 1))
    }

    /// A qualifier with a number in brackets, if it comes next.
    fn qualifier<T: FromStr>(&mut self, keyword: &str, what: &str) -> Result<Option<T>> {
        if !self.scanner.eat_word(keyword) {
            return Ok(None);
        }
        self.scanner.expect("(")?;
        let number = self.scanner.number(what)?;
        self.scanner.expect(")")?;
        Ok(Some(number))
    }

    fn initial_value(&mut self) -> Result<Box<[u32]>> {
        self.scanner.expect("{")?;
        let mut value = vec![self.bits()?];
        while self.scanner.eat(",") {
            value.push(self.bits()?);
        }
        self.scanner.expect("}")?;
        Ok(value.into())
    }

    fn uniform_block(&mut self) -> Result<Culprit> {
        let used = !self.scanner.eat_word("unused");
        let in_file = |word| register_name(word).filter(|it| it.file == File::Block);
        let register = if used { self.scanner.word("a `u` register or `unused`", in_file)?.index } else { 0 };
        self.scanner.expect(":")?;
        let packing =
            self.scanner.word("`shared`, `packed` or `std140`", |word| look_up(&Packing::NAMES, word))?;
        let members = self.scanner.word("a struct", |word| word.strip_prefix('t')?.parse().ok())?;
        let length = self.length()?;
        self.scanner.expect("=")?;
        let name = self.scanner.word("a name", Some)?.into();
        let mut instance = None;
        if self.scanner.eat_word("as") {
            instance = Some(self.scanner.word("a name", Some)?.into());
        }
        self.shader.uniform_blocks.push(UniformBlock {
            name,
            instance,
            packing,
            members,
            length,
            used,
            register,
        });
        Ok(Culprit::UniformBlock(self.shader.uniform_blocks.len() - 1))
    }

    fn feedback(&mut self) -> Result<Culprit> {
        self.shader.feedback.mode =
            self.scanner.word("`interleaved` or `separate`", |word| look_up(&FeedbackMode::NAMES, word))?;
        self.scanner.expect("=")?;
        self.scanner.expect("{")?;
        while self.shader.feedback.names.is_empty() || self.scanner.eat(",") {
            self.take_room()?;
            let mut name = self.scanner.word("an output's name", Some)?.to_owned();
            if self.scanner.eat(".") {
                name.extend([".", self.scanner.word("a member's name", Some)?]);
            } else if self.scanner.eat("[") {
                name.extend(["[", self.scanner.word("an index", Some)?, "]"]);
                self.scanner.expect("]")?;
            }
            self.shader.feedback.names.push(name);
        }
        self.scanner.expect("}")?;
        Ok(Culprit::Feedback)
    }

    pub(super) fn check_named_registers(&self) -> Result<()> {
        let layout = Layout::new(&self.shader.structs);
        for (index, (variable, named)) in self.shader.variables.iter().zip(&self.named_registers).enumerate()
        {
            let size = layout.size(variable.ty);
            let fits = (named.register, named.sampler) == (size.registers > 0, size.samplers > 0)
                && named.mask.is_none_or(|mask| mask == variable.mask());
            if variable.used && !fits {
                let message = format!("the registers of `{}` do not suit its type", variable.name);
                return Err(self.blame(Culprit::Variable(index), message));
            }
        }
        Ok(())
    }

    fn ty(&mut self) -> Result<Type> {
        let precision = self.scanner.try_word(|word| look_up(&PRECISIONS, word));
        let element = self.scanner.word("a type", |word| match word.strip_prefix('t') {
            Some(number) if precision.is_none() => number.parse().ok().map(Element::Struct),
            _ => BasicType::ALL.iter().find(|ty| ty.name() == word).map(|&ty| Element::Basic(ty, precision)),
        })?;
        Ok(Type { element, length: self.length()? })
    }

    fn length(&mut self) -> Result<Option<u32>> {
        if !self.scanner.eat("[") {
            return Ok(None);
        }
        let length = self.scanner.number("a length")?;
        self.scanner.expect("]")?;
        Ok(Some(length))
    }
}
