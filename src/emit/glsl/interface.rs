//! The declarations of the guest's inputs, outputs, uniforms and blocks. Only what the code reads is declared.

use super::expression::Expression;
use super::places::{Place, Root, variable_name};
use super::{GlslVersion, MAX_BYTES, Result, Writer, names};
use crate::bits::Encoding;
use crate::emit::built_ins::Port;
use crate::emit::errors::{inexpressible, too_large};
use crate::emit::few::Few;
use crate::emit::targets::Texture;
use crate::il::{
    BuiltIn, Element, File, Interpolation, Layout, Register, Shader, Storage, Type, UniformBlock, Variable,
};
use crate::{BasicType, ScalarKind, Stage, Version};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// What has been found to be needed, by its index in the shader's lists.
pub(super) struct Declared {
    variables: BTreeSet<usize>,
    blocks: BTreeSet<usize>,
    structs: BTreeSet<usize>,
    /// The host's name for each struct.
    struct_names: Vec<String>,
    sampler_types: BTreeSet<&'static str>,
    attribute_registers: FxHashSet<usize>,
    /// The declarations of the samplers for framebuffer fetch.
    pub last_colors: BTreeSet<String>,
}

fn brackets(length: Option<u32>) -> String {
    length.map_or(String::new(), |length| format!("[{length}]"))
}

impl Declared {
    pub fn new(shader: &Shader) -> Declared {
        let mut declared = Declared {
            variables: BTreeSet::new(),
            blocks: BTreeSet::new(),
            structs: BTreeSet::new(),
            struct_names: Vec::new(),
            sampler_types: BTreeSet::new(),
            attribute_registers: FxHashSet::default(),
            last_colors: BTreeSet::new(),
        };
        // The stages must agree on a struct's name, so one that has none of its own is named after its members.
        let mut taken: FxHashSet<&str> =
            shader.variables.iter().map(|variable| variable.name.as_str()).collect();
        for definition in &shader.structs {
            let own = names::of_struct(&definition.name).filter(|_| taken.insert(&definition.name));
            let name = if let Some(own) = own {
                own.into()
            } else {
                let members = definition.members.iter().map(|it| declared.declaration(it.ty, &it.name) + ";");
                names::hashed(members)
            };
            declared.struct_names.push(name);
        }
        declared
    }

    fn element_name(&self, element: Element) -> &str {
        match element {
            Element::Basic(basic, _) => on_host(basic).name(),
            Element::Struct(index) => &self.struct_names[index as usize],
        }
    }

    fn declaration(&self, ty: Type, name: &str) -> String {
        [self.element_name(ty.element), " ", name, &brackets(ty.length)].concat()
    }
}

/// The host binds an external image as it does any other texture.
pub(super) fn on_host(ty: BasicType) -> BasicType {
    if ty == BasicType::SamplerExternal { BasicType::Sampler2D } else { ty }
}

/// Whether it is one of the ways to give a colour.
fn is_color(shader: &Shader, variable: &Variable) -> bool {
    (shader.stage, variable.storage) == (Stage::Fragment, Storage::Output)
        && variable.built_in() != Some(BuiltIn::FragDepth)
}

impl Writer<'_> {
    /// Refuses a type that the version lacks.
    pub fn check_type(&self, ty: BasicType) -> Result<()> {
        let is_old = match ty.sampler() {
            Some(sampler) => {
                sampler.texel == ScalarKind::Float && Texture::of(sampler.target).glsl_120.is_some()
            }
            None => ty.kind() != ScalarKind::Uint,
        };
        if is_old { Ok(()) } else { self.require(format_args!("`{ty}`")) }
    }

    fn declare_type(&mut self, ty: Type) -> Result<()> {
        match ty.element {
            Element::Basic(basic, _) => {
                self.declared.sampler_types.extend(basic.is_sampler().then(|| on_host(basic).name()));
                self.check_type(basic)
            }
            Element::Struct(index) if self.declared.structs.insert(index as usize) => {
                self.declare_members(index)
            }
            Element::Struct(_) => Ok(()),
        }
    }

    fn declare_members(&mut self, definition: u32) -> Result<()> {
        let shader = self.shader;
        shader.structs[definition as usize].members.iter().try_for_each(|member| self.declare_type(member.ty))
    }

    /// Notes that something is needed, or refuses it.
    pub fn declare(&mut self, root: Root) -> Result<()> {
        let shader = self.shader;
        match root {
            Root::Block(index) if self.declared.blocks.insert(index) => {
                self.require("uniform blocks")?;
                self.declare_members(shader.uniform_blocks[index].members)
            }
            Root::Variable(index) if self.declared.variables.insert(index) => {
                self.declare_variable(&shader.variables[index])
            }
            Root::Block(_) | Root::Variable(_) => Ok(()),
        }
    }

    fn declare_variable(&mut self, variable: &Variable) -> Result<()> {
        let name = &variable.name;
        match variable.ty.element {
            _ if variable.storage == Storage::Uniform => {}
            _ if variable.is_second_color() => {
                self.require(format_args!("second colour for blending, such as `{name}`"))?
            }
            _ if variable.interpolation == Interpolation::Flat => {
                self.require(format_args!("flat varyings, such as `{name}`"))?
            }
            Element::Struct(_) => self.require(format_args!("struct varyings, such as `{name}`"))?,
            Element::Basic(ty, _) if ty.kind().is_integer() => {
                self.require(format_args!("32-bit integers, such as `{name}`"))?
            }
            Element::Basic(..) => {}
        }
        if variable.is_built_in() {
            return Ok(());
        }
        if (self.shader.stage, variable.storage) == (Stage::Vertex, Storage::Input)
            && !Layout::new(&[])
                .registers(variable)
                .all(|register| self.declared.attribute_registers.insert(register))
        {
            return Err(inexpressible(format!(
                "`{name}` shares its location with another attribute that is read"
            )));
        }
        self.declare_type(variable.ty)
    }

    /// The statements that give every output its value.
    pub fn copy_outputs(&mut self) -> Result<()> {
        let (shader, layout) = (self.shader, Layout::new(&self.shader.structs));
        for (number, variable) in shader.variables.iter().enumerate() {
            if !variable.used || variable.storage != Storage::Output {
                continue;
            }
            self.declare(Root::Variable(number))?;
            for index in layout.registers(variable) {
                self.copy_output(variable, index as u16)?;
            }
        }
        let lacks_position =
            shader.stage == Stage::Vertex && !self.outputs.has(Port::of(BuiltIn::Position, 0));
        if lacks_position { self.line("gl_Position = vec4(0.0);") } else { Ok(()) }
    }

    fn copy_output(&mut self, variable: &Variable, index: u16) -> Result<()> {
        let (register, first) = (Register::new(File::Output, index), usize::from(variable.component));
        let (_, Place::Row { path, ty, .. }) = self.places.find(register, first, None) else {
            unreachable!("each of an output's registers starts with a row")
        };
        let components: Few<usize> = (first..first + ty.rows()).collect();
        let value =
            self.components(register, self.integers.in_port(File::Output, index), &components, ty.kind())?;
        let is_built_in = variable.is_built_in() || self.version == GlslVersion::Desktop120;
        match variable.built_in() {
            Some(BuiltIn::FragDepth) => self.assign("gl_FragDepth", &value.text),
            _ if is_built_in && is_color(self.shader, variable) => {
                self.copy_built_in_color(variable, index, value)
            }
            _ => self.assign(&path, &value.text),
        }
    }

    /// The directives and the default precisions.
    pub fn preamble(&self) -> String {
        let mut lines = vec![format!("#version {}", self.version.words())];
        lines.extend(self.lod_extension.map(|how| format!("#extension GL_ARB_shader_texture_lod : {how}")));
        let has_second_color =
            self.outputs.iter().any(|(_, output)| matches!(output.port, Port::SecondColor(_)));
        if has_second_color && self.version == GlslVersion::Es300 {
            lines.push("#extension GL_EXT_blend_func_extended : require".into());
        }
        if self.version == GlslVersion::Es300 {
            let types = ["float", "int"].iter().chain(&self.declared.sampler_types);
            lines.extend(types.map(|ty| format!("precision highp {ty};")));
        }
        let invariants = self.shader.used_invariant_outputs().filter(|_| self.shader.stage == Stage::Vertex);
        lines.extend(invariants.filter(|it| it.is_built_in()).map(|it| format!("invariant {};", it.name)));
        lines.join("\n") + "\n"
    }

    pub fn declarations(&self) -> Result<String> {
        let (shader, declared) = (self.shader, &self.declared);
        let mut defined = FxHashSet::default();
        let structs = declared
            .structs
            .iter()
            .filter(|&&index| defined.insert(&declared.struct_names[index]))
            .map(|&index| {
                let members = shader.structs[index].members.iter();
                let members = members
                    .map(|it| format!("    {};\n", declared.declaration(it.ty, &names::member(&it.name))));
                format!("struct {} {{\n{}}};\n", declared.struct_names[index], members.collect::<String>())
            });
        let blocks =
            declared.blocks.iter().map(|&index| self.block_declaration(&shader.uniform_blocks[index]));
        let variables = declared
            .variables
            .iter()
            .filter_map(|&index| self.variable_declaration(&shader.variables[index]));
        let mut text = String::new();
        for declaration in structs.chain(blocks).chain(variables).chain(declared.last_colors.iter().cloned())
        {
            text += &declaration;
            if self.bytes + text.len() > MAX_BYTES {
                return Err(too_large("GLSL"));
            }
        }
        Ok(text)
    }

    fn block_declaration(&self, block: &UniformBlock) -> String {
        let members = self.shader.structs[block.members as usize].members.iter().map(|member| {
            let order = if member.row_major { "layout(row_major) " } else { "" };
            format!("    {order}{};\n", self.declared.declaration(member.ty, &names::global(&member.name)))
        });
        let instance =
            block.instance.iter().map(|name| format!(" {}{}", names::global(name), brackets(block.length)));
        let (members, instance): (String, String) = (members.collect(), instance.collect());
        format!("layout(std140) uniform {} {{\n{members}}}{instance};\n", names::global(&block.name))
    }

    /// GLSL ES 3.00 takes the qualifier on the vertex shader's end of a varying alone. Desktop GLSL wants it on both
    /// or neither, and only in 1.00 can a fragment shader tell.
    fn is_written_invariant(&self, variable: &Variable) -> bool {
        let (shader, is_es) = (self.shader, self.version == GlslVersion::Es300);
        let is_on_both_ends = !is_es && shader.version() == Version::Es100;
        match (shader.stage, variable.storage) {
            (Stage::Vertex, Storage::Output) => {
                (is_es || is_on_both_ends) && (variable.invariant || shader.invariant_outputs)
            }
            (Stage::Fragment, Storage::Input) => is_on_both_ends && variable.invariant,
            _ => false,
        }
    }

    /// `None` for one that the version has built in.
    fn variable_declaration(&self, variable: &Variable) -> Option<String> {
        let (is_old, stage) = (self.version == GlslVersion::Desktop120, self.shader.stage);
        let is_color = is_color(self.shader, variable);
        if is_color && variable.is_built_in() && !is_old {
            return Some(self.built_in_color_declaration(variable));
        } else if variable.is_built_in() || (is_color && is_old) {
            return None;
        }
        let (ports, keyword) = match (variable.storage, stage) {
            (Storage::Uniform, _) => (None, "uniform"),
            (Storage::Input, Stage::Vertex) if is_old => (None, "attribute"),
            _ if is_old => (None, "varying"),
            (Storage::Input, _) => ((stage == Stage::Vertex).then_some(&self.inputs), "in"),
            (Storage::Output, _) => (is_color.then_some(&self.outputs), "out"),
        };
        let index = if variable.is_second_color() { ", index = 1" } else { "" };
        let location = ports.and_then(|ports| ports.port(variable.register)?.location());
        let layout =
            location.map_or(String::new(), |location| format!("layout(location = {location}{index}) "));
        let invariant = if self.is_written_invariant(variable) { "invariant " } else { "" };
        let flat = if variable.interpolation == Interpolation::Flat { "flat " } else { "" };
        let centroid = if variable.centroid { "centroid " } else { "" };
        let declaration = self.declared.declaration(variable.ty, &variable_name(variable));
        let mut text = [&layout, invariant, flat, centroid, keyword, " ", &declaration].concat();
        // GLSL ES has no initialisers for uniforms, so there the host takes the value from the bindings.
        if let Some(mut bits) =
            variable.initial_value.as_deref().filter(|_| self.version != GlslVersion::Es300)
        {
            text += " = ";
            self.write_value(&mut text, variable.ty, &mut bits);
        }
        Some(text + ";\n")
    }

    /// Appends a constructor of the values at the front of `bits`, unless the text is too long already.
    fn write_value(&self, text: &mut String, ty: Type, bits: &mut &[u32]) {
        if text.len() > MAX_BYTES {
            return;
        }
        text.extend([self.declared.element_name(ty.element), &brackets(ty.length), "("]);
        let mut part = |ty| {
            self.write_value(text, ty, bits);
            *text += ", ";
        };
        match (ty.element, ty.length) {
            (element, Some(length)) => (0..length).for_each(|_| part(Type { element, length: None })),
            (Element::Struct(index), None) => {
                self.shader.structs[index as usize].members.iter().for_each(|it| part(it.ty))
            }
            (Element::Basic(basic, _), None) => {
                let is_float = self.shader.dialect.encoding(basic.kind()) == Encoding::Float;
                let held = if is_float { ScalarKind::Float } else { basic.kind() };
                for &scalar in bits.split_off(..basic.components()).expect("each scalar has a value") {
                    text.extend([&Expression::literal(held, &[scalar]).text, ", "]);
                }
            }
        }
        text.replace_range(text.len() - ", ".len().., ")");
    }
}
