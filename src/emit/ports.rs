//! Which port each of a shader's input and output registers is, and which variables lie in it.

use super::built_ins::Port;
use super::errors::inexpressible;
use crate::bits::Encoding;
use crate::il::{BuiltIn, Element, File, Interpolation, Layout, Mask, Shader, Storage, Variable};
use crate::{Diagnostic, Precision, ScalarKind, Stage};
use std::cell::LazyCell;
use std::collections::BTreeSet;

/// Far more inputs, or outputs, than any device has.
pub(super) const MAX_PORTS: usize = 2048;

/// Bytes kept of each variable's name, which is ASCII, in that of a register.
const MAX_NAME: usize = 256;

/// An input or output register that holds some variables.
#[derive(Clone)]
pub(super) struct PortRegister<'s> {
    pub port: Port,
    /// The register that holds its value: its own, but for the copies of a broadcast colour.
    pub held_in: u16,
    /// The components that the variables take.
    pub components: Mask,
    /// What the pipeline passes in it.
    pub encoding: Encoding,
    /// The first four variables, each with which of its registers this is, if it has several.
    parts: Vec<(&'s Variable, Option<u32>)>,
}

impl PortRegister<'_> {
    pub fn name(&self) -> String {
        let mut name = String::new();
        for (variable, row) in &self.parts {
            let kept = &variable.name[..variable.name.len().min(MAX_NAME)];
            name.extend([if name.is_empty() { "" } else { "_" }, kept]);
            name.extend(row.map(|row| format!("_{row}")));
        }
        name
    }

    /// The kind of number that the pipeline passes in it.
    pub fn kind(&self) -> ScalarKind {
        match self.encoding {
            Encoding::Float => ScalarKind::Float,
            Encoding::Signed => ScalarKind::Int,
            Encoding::Unsigned => ScalarKind::Uint,
        }
    }

    pub fn is_invariant(&self) -> bool {
        self.parts.iter().any(|(variable, _)| variable.invariant)
    }

    pub fn is_flat(&self) -> bool {
        self.parts.iter().any(|(variable, _)| variable.interpolation == Interpolation::Flat)
    }

    /// The others that share it may then be taken at the centroid too, as that is within the pixel.
    pub fn is_centroid(&self) -> bool {
        self.parts.iter().any(|(variable, _)| variable.centroid)
    }

    pub fn is_relaxed(&self) -> bool {
        let is_low = |element| matches!(element, Element::Basic(_, Some(Precision::Low | Precision::Medium)));
        self.encoding == Encoding::Float && self.parts.iter().all(|(variable, _)| is_low(variable.ty.element))
    }
}

/// A shader's inputs, or its outputs, by register.
pub(super) struct Ports<'s>(Vec<Option<PortRegister<'s>>>);

impl<'s> Ports<'s> {
    pub fn new(shader: &'s Shader, storage: Storage) -> Result<Ports<'s>, Diagnostic> {
        let layout = Layout::new(&shader.structs);
        let mut ports = Ports(vec![None; shader.register_count(storage.file())]);
        let variables = || shader.variables.iter().filter(|each| each.used && each.storage == storage);
        let is_varying = (shader.stage == Stage::Vertex) == (storage == Storage::Output);
        let mut encodings = Vec::new();
        for variable in variables() {
            encodings.clear();
            layout.leaves(variable.ty, |leaf| {
                let registers = leaf.ty.columns() * leaf.length.unwrap_or(1) as usize;
                encodings.extend(std::iter::repeat_n(shader.dialect.encoding(leaf.ty.kind()), registers));
            });
            for ((row, index), &encoding) in (0..).zip(layout.registers(variable)).zip(&encodings) {
                let row = (encodings.len() > 1).then_some(row);
                ports.add(index, variable, row, encoding)?;
            }
        }
        ports.number_locations();
        if !is_varying {
            let (second, first) =
                variables().filter(|it| !it.is_built_in()).partition(|it| it.is_second_color());
            ports.follow_layouts(first, &layout)?;
            ports.follow_layouts(second, &layout)?;
        } else if variables().any(|variable| variable.fetched) {
            ports.follow_outputs(shader, &layout)?;
        }
        Ok(ports)
    }

    /// Gives each fetched input the draw buffers of the output that it is one with.
    fn follow_outputs(&mut self, shader: &Shader, layout: &Layout) -> Result<(), Diagnostic> {
        let (outputs, by_name) =
            (Ports::new(shader, Storage::Output)?, shader.indices_by_name(Storage::Output));
        for input in shader.variables.iter().filter(|variable| variable.used && variable.fetched) {
            let output = Some(&shader.variables[by_name[input.name.as_str()]]).filter(|output| output.used);
            let given = output.and_then(|output| outputs.port(output.register)?.location());
            for (location, index) in
                (given.unwrap_or(input.location.unwrap_or(0).into())..).zip(layout.registers(input))
            {
                self.0[index].as_mut().expect("the variable lies there").port = Port::LastColor(location);
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        index: usize,
        variable: &'s Variable,
        row: Option<u32>,
        encoding: Encoding,
    ) -> Result<(), Diagnostic> {
        let declared = if variable.fetched { Port::LastColor(0) } else { Port::Location(0) };
        let port = variable.built_in().map_or(declared, |it| Port::of(it, row.unwrap_or(0)));
        let empty =
            PortRegister { port, held_in: index as u16, components: Mask::NONE, encoding, parts: Vec::new() };
        let register = self.0[index].get_or_insert(empty);
        if register.port != port {
            let (name, other) = (&variable.name, register.name());
            return Err(inexpressible(format!("`{name}` cannot share a register with `{other}`")));
        }
        register.components |= Mask::from_bits(variable.mask());
        if register.parts.len() < 4 {
            register.parts.push((variable, row));
        }
        Ok(())
    }

    /// Gives attributes or colours the locations that their layouts ask for, and the rest the lowest that are free.
    fn follow_layouts(&mut self, mut variables: Vec<&Variable>, layout: &Layout) -> Result<(), Diagnostic> {
        // The linker has seen to a program's attributes, and may have had other wishes to meet.
        let is_in_place = |it: &&Variable| {
            let is_at = |location: u16| self.port(it.register) == Some(Port::Location(location.into()));
            it.storage == Storage::Input && it.location.is_none_or(is_at)
        };
        if variables.iter().all(is_in_place) {
            return Ok(());
        }
        variables.sort_by_key(|variable| variable.location.is_none());
        let (mut taken, mut free) = (BTreeSet::new(), 0);
        for variable in variables {
            let registers = layout.registers(variable);
            if variable.location.is_none() {
                while let Some(last) = taken.range(free..free + registers.len() as u32).next_back() {
                    free = last + 1;
                }
            }
            for (location, index) in (variable.location.map_or(free, u32::from)..).zip(registers) {
                if !taken.insert(location) {
                    let name = &variable.name;
                    return Err(inexpressible(format!(
                        "`{name}` cannot share location {location} with another"
                    )));
                }
                let port = match variable.storage {
                    Storage::Input => Port::Location,
                    _ if variable.is_second_color() => Port::SecondColor,
                    _ => Port::Color,
                };
                self.0[index].as_mut().expect("the variable lies there").port = port(location);
            }
        }
        Ok(())
    }

    /// A location is a register's number, not counting the built-in variables before it.
    fn number_locations(&mut self) {
        let mut next = 0;
        for register in &mut self.0 {
            match register {
                Some(PortRegister { port: Port::Location(location), .. }) => *location = next,
                None => {}
                Some(_) => continue,
            }
            next += 1;
        }
    }

    /// The outputs. A colour that goes to every draw buffer has a copy for each, after the registers.
    pub fn outputs(shader: &'s Shader, draw_buffers: u32) -> Result<Ports<'s>, Diagnostic> {
        let mut ports = Ports::new(shader, Storage::Output)?;
        let is_color = |each: &&Variable| each.used && each.built_in() == Some(BuiltIn::FragColor);
        if shader.broadcasts_color
            && let Some(color) = shader.variables.iter().find(is_color)
        {
            if ports.registers().saturating_add(draw_buffers as usize) > MAX_PORTS {
                let name = &color.name;
                return Err(inexpressible(format!("`{name}` cannot go to {draw_buffers} draw buffers")));
            }
            ports.0.extend((1..draw_buffers).map(|buffer| {
                Some(PortRegister {
                    port: Port::Color(buffer),
                    held_in: color.register,
                    components: Mask::ALL,
                    encoding: Encoding::Float,
                    parts: vec![(color, Some(buffer))],
                })
            }));
        }
        // Blending with two colours leaves fewer draw buffers, and drivers refuse an output for any other.
        let second_colors =
            ports.iter().filter(|(_, output)| matches!(output.port, Port::SecondColor(_))).count() as u32;
        for slot in ports.0.iter_mut().filter(|_| second_colors > 0) {
            slot.take_if(|it| {
                it.parts[0].0.is_built_in() && matches!(it.port, Port::Color(n) if n >= second_colors)
            });
        }
        Ok(ports)
    }

    /// The inputs of framebuffer fetch that some instruction reads, each with its register and its draw buffer.
    pub fn last_colors_read(&self, shader: &Shader) -> impl Iterator<Item = (u16, u32, &PortRegister<'s>)> {
        let read = LazyCell::new(|| shader.components_named(File::Input));
        self.iter().filter_map(move |(index, input)| match input.port {
            Port::LastColor(buffer) if read[usize::from(index)] != 0 => Some((index, buffer, input)),
            _ => None,
        })
    }

    pub fn registers(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, register: u16) -> Option<&PortRegister<'s>> {
        self.0.get(usize::from(register))?.as_ref()
    }

    pub fn port(&self, register: u16) -> Option<Port> {
        self.get(register).map(|register| register.port)
    }

    pub fn has(&self, port: Port) -> bool {
        self.iter().any(|(_, register)| register.port == port)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u16, &PortRegister<'s>)> {
        self.0.iter().enumerate().filter_map(|(index, register)| Some((index as u16, register.as_ref()?)))
    }
}
