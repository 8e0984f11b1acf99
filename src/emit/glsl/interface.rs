//! The declarations of the guest's inputs, outputs, uniforms and blocks. Only what the code reads is declared.

use super::expression::Expression;
use super::places::{Place, Root, variable_name};
use super::{GlslVersion, Result, Writer, names};
use crate::emit::built_ins::Port;
use crate::emit::errors::inexpressible;
use crate::emit::targets::Texture;
use crate::il::{
    BuiltIn, Element, File, Interpolation, Layout, Register, Shader, Storage, Type, UniformBlock, Variable,
};
use crate::{BasicType, ScalarKind, Stage};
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
        };
        // The stages must agree on a struct's name, so one that has none of its own is named after its members.
        let mut taken: FxHashSet<&str> =
            shader.variables.iter().map(|variable| variable.name.as_str()).collect();
        for definition in &shader.structs {
            let name = if !definition.name.is_empty() && taken.insert(&definition.name) {
                names::global(&definition.name).into()
            } else {
                let members = definition.members.iter().map(|it| declared.declaration(it.ty, &it.name) + ";");
                names::hashed(&members.collect::<String>())
            };
            declared.struct_names.push(name);
        }
        declared
    }

    fn declaration(&self, ty: Type, name: &str) -> String {
        let element = match ty.element {
            Element::Basic(basic, _) => on_host(basic).name(),
            Element::Struct(index) => &self.struct_names[index as usize],
        };
        format!("{element} {name}{}", brackets(ty.length))
    }
}

/// The host binds an external image as it does any other texture.
fn on_host(ty: BasicType) -> BasicType {
    if ty == BasicType::SamplerExternal { BasicType::Sampler2D } else { ty }
}

/// Whether it is one of the ways to give a colour, which has a [`Port::Color`].
fn is_color(shader: &Shader, variable: &Variable) -> bool {
    (shader.stage, variable.storage) == (Stage::Fragment, Storage::Output)
        && variable.built_in().is_none_or(BuiltIn::is_color)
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
        if is_old { Ok(()) } else { self.require(&format!("`{ty}`")) }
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
            _ if variable.interpolation == Interpolation::Flat => {
                self.require(&format!("flat varyings, such as `{name}`"))?
            }
            Element::Struct(_) => self.require(&format!("struct varyings, such as `{name}`"))?,
            Element::Basic(ty, _) if ty.kind().is_integer() => {
                self.require(&format!("32-bit integers, such as `{name}`"))?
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
        let components: Vec<usize> = (first..first + ty.rows()).collect();
        let mut value =
            self.components(register, self.integers.in_port(File::Output, index), &components, ty.kind())?;
        let is_old = self.version == GlslVersion::Desktop120;
        let targets = match variable.built_in() {
            Some(BuiltIn::FragDepth) => vec!["gl_FragDepth".into()],
            _ if !is_color(self.shader, variable) || !(is_old || variable.is_built_in()) => vec![path],
            _ => {
                let padding = [0.0, 0.0, 0.0, 1.0].map(Expression::float);
                value = Expression::join([&[value], &padding[ty.rows()..]].concat());
                let array = if is_old { "gl_FragData".into() } else { self.names.get("fragData") };
                self.color_buffers(variable, index)
                    .iter()
                    .map(|buffer| format!("{array}[{buffer}]"))
                    .collect()
            }
        };
        targets.iter().try_for_each(|target| self.line(&format!("{target} = {};", value.text)))
    }

    /// The draw buffers that one register of a colour goes to.
    fn color_buffers(&self, variable: &Variable, index: u16) -> Vec<u32> {
        let buffer = |port| if let Port::Color(buffer) = port { Some(buffer) } else { None };
        match variable.built_in() {
            Some(BuiltIn::FragColor) => {
                self.outputs.iter().filter_map(|(_, output)| buffer(output.port)).collect()
            }
            _ => self.outputs.port(index).and_then(buffer).into_iter().collect(),
        }
    }

    /// The directives and the default precisions.
    pub fn preamble(&self) -> String {
        let mut lines = vec![format!("#version {}", self.version.words())];
        lines.extend(self.lod_extension.map(|how| format!("#extension GL_ARB_shader_texture_lod : {how}")));
        let invariants =
            || self.shader.used_invariant_outputs().filter(|_| self.shader.stage == Stage::Vertex);
        // Desktop GLSL wants the qualifier on both ends of a varying, and a fragment shader of GLSL ES 3.00 has none.
        lines.extend(invariants().any(|it| !it.is_built_in()).then(|| "#pragma STDGL invariant(all)".into()));
        if self.version == GlslVersion::Es300 {
            let types = ["float", "int"].iter().chain(&self.declared.sampler_types);
            lines.extend(types.map(|ty| format!("precision highp {ty};")));
        }
        lines.extend(invariants().filter(|it| it.is_built_in()).map(|it| format!("invariant {};", it.name)));
        lines.join("\n") + "\n"
    }

    pub fn declarations(&mut self) -> Result<String> {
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
        let text: String = structs.chain(blocks).chain(variables).collect();
        self.spend(text.len()).map(|()| text)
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

    /// `None` for one that the version has built in.
    fn variable_declaration(&self, variable: &Variable) -> Option<String> {
        let (is_old, stage) = (self.version == GlslVersion::Desktop120, self.shader.stage);
        let is_color = is_color(self.shader, variable);
        if is_color && variable.is_built_in() && !is_old {
            let buffers =
                self.outputs.iter().filter(|(_, output)| matches!(output.port, Port::Color(_))).count();
            return Some(format!(
                "layout(location = 0) out vec4 {}[{buffers}];\n",
                self.names.get("fragData")
            ));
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
        let layout = match ports.and_then(|ports| ports.port(variable.register)) {
            Some(Port::Location(location) | Port::Color(location)) => {
                format!("layout(location = {location}) ")
            }
            Some(Port::BuiltIn(_)) | None => String::new(),
        };
        let flat = if variable.interpolation == Interpolation::Flat { "flat " } else { "" };
        let centroid = if variable.centroid { "centroid " } else { "" };
        let declaration = self.declared.declaration(variable.ty, &variable_name(variable));
        Some(format!("{layout}{flat}{centroid}{keyword} {declaration};\n"))
    }
}
