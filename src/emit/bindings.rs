//! Where a shader's variables lie for a driver. The back ends share one numbering.

use super::built_ins::Port;
use super::errors::too_large;
use super::glsl::renamed_path;
use super::ports::Ports;
use super::uniform_blocks::Buffers;
use crate::il::{Interpolation, Layout, NameBudget, Shader, Storage, serialize_type};
use crate::{BasicType, Diagnostic, Stage};
use serde::Serialize;

/// What a [`Binding`]'s slot counts. The SPIR-V bindings given here are the default ones, which [`Descriptors`](super::Descriptors)
/// can move. GLSL output goes by names, and has slots only as the locations of attributes and outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// `vertex.attrib[slot]` in ARB; an input's `Location` in SPIR-V.
    Attribute,
    /// `texcoord[slot]` in ARB; a `Location` in SPIR-V.
    Varying,
    /// `program.local[slot]` in ARB; byte `16 * slot` of the block at binding 0 in SPIR-V.
    Uniform,
    /// `texture[slot]` in ARB; the combined image sampler at binding `1 + slot` in SPIR-V.
    Sampler,
    /// A colour that a fragment shader declares: `result.color[slot]` in ARB; an output's `Location` in SPIR-V.
    Output,
    /// A uniform block, or one element of an array of them: the uniform buffer at binding `slot` in SPIR-V.
    /// Its bytes are given as an array of `uvec4`.
    Block,
}

/// Where a driver finds a variable, or one member of a struct.
///
/// Each element of an array and each column of a matrix takes the next slot. Bools are floats, and so are ints
/// unless the shader [has exact ones](Shader::has_exact_ints).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Binding {
    /// The name, such as `lights[1].color`. An array's has no `[0]`.
    pub name: String,
    /// Its type, or that of the array's elements.
    #[serde(rename = "type", serialize_with = "serialize_type")]
    pub ty: BasicType,
    /// For an array, its length.
    pub length: Option<u32>,
    /// The kind of slot.
    pub role: Role,
    /// Its first slot.
    pub slot: u32,
    /// Its first component in each of its slots, 0 to 3.
    pub component: u8,
    /// Whether it is a `flat` varying. JSON has the key only if so.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub flat: bool,
    /// Its name in [GLSL output](super::glsl()), if a host's compiler would refuse its own. JSON has the key only if so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glsl_name: Option<String>,
}

impl Binding {
    /// The slot and the component of each of its scalars or samplers: by element, column and then row.
    pub fn components(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        crate::il::components_from(self.slot as usize, self.component, self.ty, self.length)
    }
}

/// Lists what a shader uses, in the order of declaration, with its blocks last. Built-in inputs and outputs are left out.
pub fn bindings(shader: &Shader) -> Result<Vec<Binding>, Diagnostic> {
    let layout = Layout::new(&shader.structs);
    let (inputs, outputs) = (Ports::new(shader, Storage::Input)?, Ports::new(shader, Storage::Output)?);
    let (mut bindings, mut budget) = (Vec::new(), NameBudget::new());
    for variable in shader.variables.iter().filter(|variable| variable.used) {
        let (role, ports) = match (variable.storage, shader.stage) {
            (Storage::Uniform, _) => (Role::Uniform, None),
            (Storage::Input, Stage::Vertex) => (Role::Attribute, Some(&inputs)),
            (Storage::Input, Stage::Fragment) => (Role::Varying, Some(&inputs)),
            (Storage::Output, _) => (Role::Varying, Some(&outputs)),
        };
        let (role, location) = match ports.and_then(|ports| ports.port(variable.register)) {
            Some(Port::Location(location)) => (role, Some(location)),
            Some(Port::Color(location)) if !variable.is_built_in() => (Role::Output, Some(location)),
            Some(Port::Color(_) | Port::BuiltIn(_)) => continue,
            None => (role, None),
        };
        let leaves =
            layout.named_leaves(variable, &mut budget).ok_or_else(|| too_large("a table of bindings"))?;
        bindings.extend(leaves.into_iter().map(|(name, leaf)| Binding {
            glsl_name: renamed_path(&name),
            name,
            ty: leaf.ty,
            length: leaf.length,
            role: if leaf.ty.is_sampler() { Role::Sampler } else { role },
            slot: location.map_or_else(|| leaf.start(variable), |first| first + leaf.offset.registers),
            component: variable.component,
            flat: variable.interpolation == Interpolation::Flat,
        }));
    }
    for (slot, buffer) in (0..).zip(Buffers::new(shader).0) {
        let name = buffer.name(&shader.uniform_blocks[buffer.block].name);
        budget.spend(name.len()).ok_or_else(|| too_large("a table of bindings"))?;
        let length = Some(buffer.registers.len() as u32);
        bindings.push(Binding {
            glsl_name: renamed_path(&name),
            name,
            ty: BasicType::UVec4,
            length,
            role: Role::Block,
            slot,
            component: 0,
            flat: false,
        });
    }
    Ok(bindings)
}
