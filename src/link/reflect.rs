//! What a linked program says about its interface. All of it is read off the linked IL.

use super::matching::active;
use crate::diagnostic::Code;
use crate::il::{
    BuiltIn, Class, Element, File, Interpolation, Layout, Leaf, NameBudget, Opcode, Property, Shader,
    Storage, Variable, serialize_type,
};
use crate::{BasicType, Diagnostic, Precision, Stage};
use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};
use std::ops::Range;

pub(super) fn precision_name<S: Serializer>(
    precision: &Option<Precision>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    precision.map(Precision::keyword).serialize(serializer)
}

pub(super) fn without_first_index(name: &str) -> &str {
    name.strip_suffix("[0]").unwrap_or(name)
}

/// Where a value lies in one stage's registers. Each column of a matrix takes the next register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Placement {
    /// The first register, or for a sampler the first sampler slot.
    pub register: usize,
    /// The first component in each register, 0 to 3.
    pub component: usize,
    /// Registers from one array element to the next.
    pub stride: usize,
}

impl Placement {
    pub(super) fn of(variable: &Variable, leaf: Leaf) -> Placement {
        let (register, component) = (leaf.start(variable) as usize, variable.component.into());
        Placement { register, component, stride: leaf.ty.columns() }
    }
}

/// An attribute that the vertex shader uses statically.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Attribute {
    /// The GLSL name.
    pub name: String,
    /// A scalar, vector or matrix type. Only GLSL ES 3.00 has integer ones.
    #[serde(rename = "type", serialize_with = "serialize_type")]
    pub ty: BasicType,
    /// Its declared precision.
    #[serde(serialize_with = "precision_name")]
    pub precision: Option<Precision>,
    /// Its first location. The locations are the vertex shader's input registers.
    /// An attribute that no instruction reads can lie past `limits.vertex_attribs`.
    pub location: u32,
    /// The same, in registers.
    #[serde(flatten)]
    pub placement: Placement,
}

/// A uniform outside any block that either stage uses statically, or one leaf of such a struct.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Uniform {
    /// The name that `glGetActiveUniform` reports, such as `lights[1].weights[0]`.
    pub name: String,
    /// Its type, or that of its elements.
    #[serde(rename = "type", serialize_with = "serialize_type")]
    pub ty: BasicType,
    /// The highest precision of the stages that use it. Truth values have none.
    #[serde(serialize_with = "precision_name")]
    pub precision: Option<Precision>,
    /// The declared length of an array, and 1 for anything else.
    pub size: u32,
    /// The location of its first element, which the others follow. `gl_DepthRange` has none.
    pub location: Option<i32>,
    /// Where the vertex shader reads it, if it uses it.
    pub vertex: Option<Placement>,
    /// Where the fragment shader reads it, if it uses it.
    pub fragment: Option<Placement>,
    /// Its value after a link, if it has an initialiser: the bits of each scalar as its registers hold them, by
    /// element, column and then row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial_bits: Option<Vec<u32>>,
}

impl Uniform {
    /// The name without an array's final `[0]`.
    pub fn base_name(&self) -> &str {
        without_first_index(&self.name)
    }

    /// Whether it is an array, even of one element.
    pub fn is_array(&self) -> bool {
        self.name.ends_with(']')
    }

    /// Where a stage reads it, if that stage uses it.
    pub fn placement(&self, stage: Stage) -> Option<Placement> {
        [self.vertex, self.fragment][stage as usize]
    }
}

/// A varying that the fragment shader uses statically, or one member of such a struct.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Varying {
    /// The GLSL name; for a struct's member, as in `light.color`.
    pub name: String,
    /// Its type, or that of its elements.
    #[serde(rename = "type", serialize_with = "serialize_type")]
    pub ty: BasicType,
    /// Its precision in the fragment shader.
    #[serde(serialize_with = "precision_name")]
    pub precision: Option<Precision>,
    /// The length of an array, and 1 for anything else.
    pub size: u32,
    /// Whether the vertex shader's output is invariant.
    pub invariant: bool,
    /// How it varies over a primitive. One that holds integers is flat.
    #[serde(skip)]
    pub interpolation: Interpolation,
    /// Whether the fragment shader declares it `centroid`, and it is not flat.
    #[serde(skip)]
    pub centroid: bool,
    /// Where it lies in the vertex shader's outputs, and equally in the fragment shader's inputs.
    #[serde(flatten)]
    pub placement: Placement,
}

/// What a rasteriser must allow for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Flags {
    /// The fragment shader can discard.
    pub discards: bool,
    /// The fragment shader uses `dFdx`, `dFdy` or `fwidth`.
    pub uses_derivatives: bool,
    /// A fragment's result can depend on its quad: through derivatives, or a texture's level of detail.
    pub needs_quads: bool,
    /// The fragment shader uses `gl_FragCoord`.
    pub uses_frag_coord: bool,
    /// The fragment shader uses `gl_FrontFacing`.
    pub uses_front_facing: bool,
    /// The fragment shader uses `gl_PointCoord`.
    pub uses_point_coord: bool,
    /// The vertex shader assigns to `gl_PointSize`.
    pub writes_point_size: bool,
    /// The fragment shader assigns to `gl_FragDepth` or `gl_FragDepthEXT`.
    pub writes_depth: bool,
    /// The vertex shader reads textures.
    pub vertex_textures: bool,
    /// `gl_FragColor` goes to every draw buffer, since the shader enables `EXT_draw_buffers`.
    pub broadcasts_color: bool,
}

/// The register of each built-in variable in use, in the order of `BuiltIn`.
pub(super) fn built_ins(shaders: &[Shader; 2]) -> [Option<usize>; BuiltIn::ALL.len()] {
    let mut registers = [None; BuiltIn::ALL.len()];
    for variable in shaders.iter().flat_map(Shader::variables).filter(|variable| variable.used) {
        if let Some(built_in) = variable.built_in() {
            registers[built_in as usize] = Some(variable.register.into());
        }
    }
    registers
}

pub(super) fn flags(
    [vertex, fragment]: &[Shader; 2],
    built_ins: &[Option<usize>; BuiltIn::ALL.len()],
) -> Flags {
    let has = |holds: fn(Opcode) -> bool| fragment.instructions.iter().any(|each| holds(each.opcode));
    let uses = |built_in: BuiltIn| built_ins[built_in as usize].is_some();
    Flags {
        discards: has(|opcode| opcode == Opcode::Kil),
        uses_derivatives: has(|opcode| opcode.has(Property::ReadsQuad) && opcode.class() == Class::Alu),
        needs_quads: has(|opcode| opcode.has(Property::ReadsQuad)),
        uses_frag_coord: uses(BuiltIn::FragCoord),
        uses_front_facing: uses(BuiltIn::FrontFacing),
        uses_point_coord: uses(BuiltIn::PointCoord),
        writes_point_size: uses(BuiltIn::PointSize),
        writes_depth: uses(BuiltIn::FragDepth),
        vertex_textures: vertex.instructions.iter().any(|each| each.opcode.class() == Class::Texture),
        broadcasts_color: fragment.broadcasts_color && uses(BuiltIn::FragColor),
    }
}

pub(super) fn too_many_names(things: &str) -> Diagnostic {
    let message = format!("the flattened names of the {things} take more than {} bytes", NameBudget::BYTES);
    Diagnostic::error(Code::LimitExceeded, message)
}

/// A shader's active attributes or varyings.
fn inputs(shader: &Shader) -> impl Iterator<Item = &Variable> {
    active(shader, Storage::Input).map(|(_, input)| input).filter(|input| input.is_declared_input())
}

pub(super) fn attributes(vertex: &Shader) -> Vec<Attribute> {
    let attribute = |input: &Variable| {
        let Element::Basic(ty, precision) = input.ty.element else {
            unreachable!("no attribute is a struct")
        };
        let placement = Placement { register: input.register.into(), component: 0, stride: ty.columns() };
        Attribute { name: input.name.clone(), ty, precision, location: input.register.into(), placement }
    };
    inputs(vertex).map(attribute).collect()
}

pub(super) fn varyings([vertex, fragment]: &[Shader; 2]) -> Result<Vec<Varying>, Diagnostic> {
    let (layout, mut budget) = (Layout::new(&fragment.structs), NameBudget::new());
    let marked: FxHashSet<&str> =
        vertex.variables.iter().filter(|it| it.invariant).map(|it| &*it.name).collect();
    let mut varyings = Vec::new();
    for input in inputs(fragment) {
        let leaves = layout.named_leaves(input, &mut budget).ok_or_else(|| too_many_names("varyings"))?;
        let invariant = vertex.invariant_outputs || marked.contains(&*input.name);
        varyings.extend(leaves.into_iter().map(|(name, leaf)| Varying {
            name,
            ty: leaf.ty,
            precision: leaf.precision,
            size: leaf.length.unwrap_or(1),
            invariant,
            interpolation: input.interpolation,
            centroid: input.sharing().is_centroid,
            placement: Placement::of(input, leaf),
        }));
    }
    Ok(varyings)
}

impl Varying {
    pub(super) fn registers(&self) -> Range<usize> {
        let Placement { register, stride, .. } = self.placement;
        register..register + stride * self.size as usize
    }
}

/// The masks of `read`, but only for the registers of the varyings that are chosen.
pub(super) fn components_of(varyings: &[Varying], read: &[u8], chosen: fn(&Varying) -> bool) -> Vec<u8> {
    let mut components = vec![0; read.len()];
    for registers in varyings.iter().filter(|varying| chosen(varying)).map(Varying::registers) {
        components[registers.clone()].copy_from_slice(&read[registers]);
    }
    components
}

/// In the order of declaration, the vertex shader's first.
pub(super) fn uniforms(shaders: &[Shader; 2]) -> Result<Vec<Uniform>, Diagnostic> {
    let layouts = shaders.each_ref().map(|shader| Layout::new(&shader.structs));
    let indices = shaders.each_ref().map(|shader| shader.indices_by_name(Storage::Uniform));
    let mut table = UniformTable { uniforms: Vec::new(), next_location: 0 };
    let mut budget = NameBudget::new();
    for (stage, shader) in shaders.iter().enumerate() {
        for Variable { name, .. } in shader.variables.iter().filter(|v| v.storage.file() == File::Uniform) {
            if stage == 1 && indices[0].contains_key(name.as_str()) {
                continue;
            }
            let first = table.uniforms.len();
            for ((shader, layout), indices) in shaders.iter().zip(&layouts).zip(&indices) {
                let variable = indices.get(name.as_str()).map(|&index| &shader.variables[index]);
                let Some(variable) = variable.filter(|variable| variable.used) else { continue };
                // Names that the other stage has put in the table are paid for.
                let budget = if table.uniforms.len() == first { &mut budget } else { &mut NameBudget::new() };
                let leaves =
                    layout.named_leaves(variable, budget).ok_or_else(|| too_many_names("uniforms"))?;
                for (entry, (name, leaf)) in (first..).zip(leaves) {
                    table.add(entry, shader.stage, variable, name, leaf);
                }
                if let Some(mut rest) = variable.initial_value.as_deref() {
                    for uniform in &mut table.uniforms[first..] {
                        let own = rest.split_off(..uniform.size as usize * uniform.ty.components());
                        uniform.initial_bits = own.map(Vec::from);
                    }
                }
            }
        }
    }
    Ok(table.uniforms)
}

struct UniformTable {
    uniforms: Vec<Uniform>,
    next_location: i32,
}

impl UniformTable {
    /// Records a stage's use of a leaf in an entry, which is new unless the other stage made it.
    fn add(&mut self, entry: usize, stage: Stage, variable: &Variable, mut name: String, leaf: Leaf) {
        let Leaf { ty, precision, length, .. } = leaf;
        if entry == self.uniforms.len() {
            name.extend(length.and(Some("[0]")));
            let size = length.unwrap_or(1);
            let location = (!variable.is_built_in()).then_some(self.next_location);
            self.next_location += location.map_or(0, |_| size as i32);
            self.uniforms.push(Uniform {
                name,
                ty,
                precision,
                size,
                location,
                vertex: None,
                fragment: None,
                initial_bits: None,
            });
        }
        let uniform = &mut self.uniforms[entry];
        uniform.precision = uniform.precision.max(precision);
        let placement = if stage == Stage::Vertex { &mut uniform.vertex } else { &mut uniform.fragment };
        *placement = Some(Placement::of(variable, leaf));
    }
}
