//! Where a shader's variables lie for a driver. The ARB and SPIR-V writers share one numbering.

use super::{inexpressible, too_large};
use crate::il::{Element, Layout, NameBudget, Shader, Storage, Variable};
use crate::{BasicType, Diagnostic, Precision, Stage};
use serde::{Serialize, Serializer};

/// Far more inputs, or outputs, than any device has.
pub(super) const MAX_PORTS: usize = 2048;

/// What a [`Binding`]'s slot counts.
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
}

/// Where a driver finds a variable, or one member of a struct.
///
/// Each element of an array and each column of a matrix takes the next slot. Ints and bools are floats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Binding {
    /// The name, such as `lights[1].color`. An array's has no `[0]`.
    pub name: String,
    /// Its type, or that of the array's elements.
    #[serde(rename = "type", serialize_with = "type_name")]
    pub ty: BasicType,
    /// For an array, its length.
    pub length: Option<u32>,
    /// The kind of slot.
    pub role: Role,
    /// Its first slot.
    pub slot: u32,
    /// Its first component in each of its slots, 0 to 3.
    pub component: u8,
}

fn type_name<S: Serializer>(ty: &BasicType, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(ty)
}

/// Lists what a shader uses, in the order of declaration. Built-in inputs and outputs are left out.
pub fn bindings(shader: &Shader) -> Result<Vec<Binding>, Diagnostic> {
    let layout = Layout::new(&shader.structs);
    let ports = [Ports::new(shader, Storage::Input)?, Ports::new(shader, Storage::Output)?];
    let (mut bindings, mut budget) = (Vec::new(), NameBudget::new());
    for variable in shader.variables.iter().filter(|variable| variable.used) {
        let (role, first) = match (variable.storage, shader.stage) {
            (Storage::Uniform, _) => (Role::Uniform, variable.register.into()),
            (storage, stage) => {
                let slot = ports[usize::from(storage == Storage::Output)].get(variable.register.into());
                let Some(Port::Location(location)) = slot.map(|slot| slot.port) else { continue };
                let is_attribute = (storage, stage) == (Storage::Input, Stage::Vertex);
                (if is_attribute { Role::Attribute } else { Role::Varying }, location)
            }
        };
        let leaves =
            layout.named_leaves(variable, &mut budget).ok_or_else(|| too_large("a table of bindings"))?;
        for (name, leaf) in leaves {
            let (role, slot) = match leaf.ty.is_sampler() {
                true => (Role::Sampler, u32::from(variable.sampler) + leaf.offset.samplers),
                false => (role, first + leaf.offset.registers),
            };
            bindings.push(Binding {
                name,
                ty: leaf.ty,
                length: leaf.length,
                role,
                slot,
                component: variable.component,
            });
        }
    }
    Ok(bindings)
}

/// What an input or output register is to the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Port {
    /// An attribute or a varying.
    Location(u32),
    Position,
    PointSize,
    FragCoord,
    FrontFacing,
    PointCoord,
    Color(u32),
    FragDepth,
}

/// An input or output register, and the variables in it.
#[derive(Clone)]
pub(super) struct Slot<'s> {
    pub port: Port,
    /// The register that holds its value: its own, but for the copies of a broadcast colour.
    pub register: u16,
    /// The components that they take.
    pub lanes: u8,
    /// The first four of them, each with which of its registers this is, if it has several.
    parts: Vec<(&'s Variable, Option<u32>)>,
}

impl Slot<'_> {
    pub fn name(&self) -> String {
        let names = self.parts.iter().map(|(variable, place)| match place {
            Some(place) => format!("{:.256}_{place}", variable.name),
            None => format!("{:.256}", variable.name),
        });
        names.collect::<Vec<_>>().join("_")
    }

    pub fn is_invariant(&self) -> bool {
        self.parts.iter().any(|(variable, _)| variable.invariant)
    }

    pub fn is_relaxed(&self) -> bool {
        let is_low = |element| matches!(element, Element::Basic(_, Some(Precision::Low | Precision::Medium)));
        self.parts.iter().all(|(variable, _)| is_low(variable.ty.element))
    }
}

/// A shader's inputs, or its outputs, by register.
pub(super) struct Ports<'s>(Vec<Option<Slot<'s>>>);

impl<'s> Ports<'s> {
    pub fn new(shader: &'s Shader, storage: Storage) -> Result<Ports<'s>, Diagnostic> {
        let layout = Layout::new(&shader.structs);
        let mut slots: Vec<Option<Slot>> = vec![None; shader.register_count(storage.file())];
        for variable in
            shader.variables.iter().filter(|variable| variable.used && variable.storage == storage)
        {
            let registers = layout.size(variable.ty).registers;
            for (place, slot) in (0..registers).zip(&mut slots[variable.register.into()..]) {
                let port = match variable.name.as_str() {
                    "gl_Position" => Port::Position,
                    "gl_PointSize" => Port::PointSize,
                    "gl_FragCoord" => Port::FragCoord,
                    "gl_FrontFacing" => Port::FrontFacing,
                    "gl_PointCoord" => Port::PointCoord,
                    "gl_FragColor" | "gl_FragData" => Port::Color(place),
                    "gl_FragDepthEXT" => Port::FragDepth,
                    _ => Port::Location(0),
                };
                let slot = slot.get_or_insert(Slot {
                    port,
                    register: variable.register + place as u16,
                    lanes: 0,
                    parts: Vec::new(),
                });
                if slot.port != port {
                    let name = &variable.name;
                    return Err(inexpressible(format!(
                        "`{name}` cannot share a register with `{}`",
                        slot.name()
                    )));
                }
                slot.lanes |= variable.mask();
                if slot.parts.len() < 4 {
                    slot.parts.push((variable, (registers > 1).then_some(place)));
                }
            }
        }
        // A location is a register's number, not counting the built-in variables before it.
        let mut next = 0;
        for slot in &mut slots {
            match slot {
                Some(Slot { port: Port::Location(location), .. }) => *location = next,
                None => {}
                Some(_) => continue,
            }
            next += 1;
        }
        Ok(Ports(slots))
    }

    /// The outputs. A colour that goes to every draw buffer has a copy for each, after the registers.
    pub fn outputs(shader: &'s Shader, draw_buffers: u32) -> Result<Ports<'s>, Diagnostic> {
        let mut ports = Ports::new(shader, Storage::Output)?;
        let mut slots = ports.0.iter().flatten();
        if shader.broadcasts_color
            && let Some(color) = slots.find(|slot| slot.name() == "gl_FragColor").cloned()
        {
            if ports.registers().saturating_add(draw_buffers as usize) > MAX_PORTS {
                return Err(inexpressible(format!(
                    "`gl_FragColor` cannot go to {draw_buffers} draw buffers"
                )));
            }
            let copy = |buffer| {
                let parts = vec![(color.parts[0].0, Some(buffer))];
                Some(Slot { port: Port::Color(buffer), parts, ..color })
            };
            ports.0.extend((1..draw_buffers).map(copy));
        }
        Ok(ports)
    }

    pub fn registers(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, register: usize) -> Option<&Slot<'s>> {
        self.0.get(register)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u16, &Slot<'s>)> {
        self.0.iter().enumerate().filter_map(|(register, slot)| Some((register as u16, slot.as_ref()?)))
    }
}
