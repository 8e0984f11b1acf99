//! Where a shader's variables lie for a driver. The back ends share one numbering.

use super::built_ins::Port;
use super::errors::too_large;
use super::glsl::{last_color_sampler, renamed_path};
use super::ports::Ports;
use super::uniform_blocks::Buffers;
use crate::il::{File, Interpolation, Layout, NameBudget, Shader, Storage, serialize_type};
use crate::{BasicType, Diagnostic, Stage};
use serde::Serialize;
use std::cell::LazyCell;

/// What a [`Binding`]'s slot counts. The SPIR-V bindings given here are the default ones, which [`Descriptors`](super::Descriptors)
/// can move. GLSL output goes by names, and has slots only as the locations of attributes and outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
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
    /// The second colour for blending into draw buffer `slot`: an output with that `Location` and `Index` 1 in SPIR-V.
    SecondOutput,
    /// What draw buffer `slot` holds, for framebuffer fetch: that input attachment in SPIR-V, and in GLSL a sampler,
    /// which [`Binding::glsl_name`] names.
    LastColor,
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
    /// For a uniform with an initialiser, the bits that each of its [components](Self::components) starts with.
    /// JSON has the key only if so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial_bits: Option<Vec<u32>>,
}

impl Binding {
    fn new(name: String, ty: BasicType, length: Option<u32>, role: Role, slot: u32) -> Binding {
        let glsl_name = renamed_path(&name);
        Binding { name, ty, length, role, slot, component: 0, flat: false, glsl_name, initial_bits: None }
    }

    /// The slot and the component of each of its scalars or samplers: by element, column and then row.
    pub fn components(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        crate::il::components_from(self.slot as usize, self.component, self.ty, self.length)
    }
}

/// Lists what a shader uses, in the order of declaration, with its blocks last. Built-in inputs and outputs are left out,
/// but for last and second colours.
///
/// Fails if two attributes or colours ask for one location, or if the names together pass 16 MiB.
pub fn bindings(shader: &Shader) -> Result<Vec<Binding>, Diagnostic> {
    bindings_with(shader, &Ports::new(shader, Storage::Input)?, &Ports::new(shader, Storage::Output)?)
}

/// The same, for a back end that has the ports already.
pub(super) fn bindings_with(
    shader: &Shader,
    inputs: &Ports,
    outputs: &Ports,
) -> Result<Vec<Binding>, Diagnostic> {
    let layout = Layout::new(&shader.structs);
    let (mut bindings, mut budget) = (Vec::new(), NameBudget::new());
    let inputs_read = LazyCell::new(|| shader.components_named(File::Input));
    for variable in shader.variables.iter().filter(|variable| variable.used) {
        let (role, ports) = match (variable.storage, shader.stage) {
            (Storage::Uniform, _) => (Role::Uniform, None),
            (Storage::Input, Stage::Vertex) => (Role::Attribute, Some(inputs)),
            (Storage::Input, Stage::Fragment) => (Role::Varying, Some(inputs)),
            (Storage::Output, _) => (Role::Varying, Some(outputs)),
        };
        let (role, location) = match ports.and_then(|ports| ports.port(variable.register)) {
            Some(Port::Location(location)) => (role, Some(location)),
            Some(Port::Color(location)) if !variable.is_built_in() => (Role::Output, Some(location)),
            Some(Port::SecondColor(location)) => (Role::SecondOutput, Some(location)),
            Some(Port::LastColor(location)) => (Role::LastColor, Some(location)),
            Some(Port::Color(_) | Port::BuiltIn(_)) => continue,
            None => (role, None),
        };
        let leaves =
            layout.named_leaves(variable, &mut budget).ok_or_else(|| too_large("a table of bindings"))?;
        let mut initial_bits = variable.initial_value.as_deref();
        for (name, leaf) in leaves {
            let role = if leaf.ty.is_sampler() { Role::Sampler } else { role };
            let slot = location.map_or_else(|| leaf.start(variable), |first| first + leaf.offset.registers);
            if role == Role::LastColor {
                // The host need only supply the draw buffers that are read.
                for element in (0..leaf.length.unwrap_or(1))
                    .filter(|&n| inputs_read[(leaf.start(variable) + n) as usize] != 0)
                {
                    let name = leaf.length.map_or_else(|| name.clone(), |_| format!("{name}[{element}]"));
                    budget.spend(name.len()).ok_or_else(|| too_large("a table of bindings"))?;
                    let glsl_name = Some(last_color_sampler(slot + element, leaf.ty.kind()));
                    bindings.push(Binding {
                        glsl_name,
                        ..Binding::new(name, leaf.ty, None, role, slot + element)
                    });
                }
                continue;
            }
            let scalars = leaf.ty.components() * leaf.length.unwrap_or(1) as usize;
            bindings.push(Binding {
                component: variable.component,
                flat: variable.interpolation == Interpolation::Flat,
                initial_bits: initial_bits.as_mut().and_then(|bits| bits.split_off(..scalars)).map(Vec::from),
                ..Binding::new(name, leaf.ty, leaf.length, role, slot)
            });
        }
    }
    for (slot, buffer) in (0..).zip(Buffers::new(shader).0) {
        let name = buffer.name(&shader.uniform_blocks[buffer.block].name);
        budget.spend(name.len()).ok_or_else(|| too_large("a table of bindings"))?;
        bindings.push(Binding::new(
            name,
            BasicType::UVec4,
            Some(buffer.registers.len() as u32),
            Role::Block,
            slot,
        ));
    }
    Ok(bindings)
}
