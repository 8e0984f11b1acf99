//! Declares a shader's inputs, outputs and uniforms, and gives registers to those that it uses.

use super::too_large;
use crate::check::tree::{Element, Storage, Type, Unit};
use crate::{Diagnostic, Precision, il};

/// A variable's first register and first sampler slot, or how many of each a type takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Registers {
    pub vector: u32,
    pub sampler: u32,
}

impl Registers {
    fn after(self, ty: Type, structs: &[Registers]) -> Registers {
        let each = match ty.element {
            Element::Basic(basic) if basic.is_sampler() => Registers { vector: 0, sampler: 1 },
            Element::Basic(basic) => Registers { vector: basic.columns() as u32, sampler: 0 },
            Element::Struct(id) => structs[id.0 as usize],
            Element::Void | Element::Error => Registers::default(),
        };
        let advance = |start: u32, each: u32| start.saturating_add(each.saturating_mul(ty.length.max(1)));
        Registers { vector: advance(self.vector, each.vector), sampler: advance(self.sampler, each.sampler) }
    }
}

/// The structs that uniforms use, with the new number and the size of each of the unit's.
fn uniform_structs(unit: &Unit) -> (Vec<il::Struct>, Vec<u32>, Vec<Registers>) {
    let mut needed = Vec::new();
    let need = |needed: &mut Vec<bool>, ty: Type| {
        if let Element::Struct(id) = ty.element {
            needed.resize(unit.structs.len(), false);
            needed[id.0 as usize] = true;
        }
    };
    unit.variables.iter().filter(|v| v.storage == Storage::Uniform).for_each(|v| need(&mut needed, v.ty));
    for place in (0..needed.len()).rev() {
        if needed[place] {
            unit.structs[place].members.iter().for_each(|member| need(&mut needed, member.ty));
        }
    }
    let (mut structs, mut numbers, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    for (definition, needed) in unit.structs.iter().zip(needed) {
        numbers.push(structs.len() as u32);
        sizes.push(definition.members.iter().fold(Registers::default(), |size, m| size.after(m.ty, &sizes)));
        if needed {
            let members = definition.members.iter();
            let members =
                members.map(|m| il::Member { name: m.name.into(), ty: il_type(m.ty, m.precision, &numbers) });
            structs.push(il::Struct { name: definition.name.into(), members: members.collect() });
        }
    }
    (structs, numbers, sizes)
}

fn il_type(ty: Type, precision: Option<Precision>, struct_numbers: &[u32]) -> il::Type {
    let element = match ty.element {
        Element::Basic(basic) => il::Element::Basic(basic, precision),
        Element::Struct(id) => il::Element::Struct(struct_numbers[id.0 as usize]),
        Element::Void | Element::Error => unreachable!("the checker refuses such variables"),
    };
    il::Type { element, length: Some(ty.length).filter(|&length| length > 0) }
}

/// Fills in the shader's declarations, and says where each of the unit's variables starts.
pub(super) fn declare(unit: &Unit, shader: &mut il::Shader) -> Result<Vec<Registers>, Diagnostic> {
    let (structs, struct_numbers, struct_sizes) = uniform_structs(unit);
    shader.structs = structs;
    shader.variables.reserve(unit.variables.len().min(24));
    let mut starts = vec![Registers::default(); unit.variables.len()];
    let mut next = [Registers::default(); 3];
    for (variable, start) in unit.variables.iter().zip(&mut starts) {
        let storage = match variable.storage {
            Storage::Input => il::Storage::Input,
            Storage::Output => il::Storage::Output,
            Storage::Uniform => il::Storage::Uniform,
            _ => continue,
        };
        let next = &mut next[storage as usize];
        *start = *next;
        if variable.used {
            *next = start.after(variable.ty, &struct_sizes);
        }
        if next.vector.max(next.sampler) > u16::MAX.into() {
            return Err(too_large(
                "this variable does not fit in the 65535 registers of its kind",
                variable.span,
            ));
        }
        shader.variables.push(il::Variable {
            name: variable.name.into(),
            storage,
            ty: il_type(variable.ty, variable.precision, &struct_numbers),
            used: variable.used,
            invariant: variable.invariant,
            register: if next.vector > start.vector { start.vector as u16 } else { 0 },
            component: 0,
            sampler: if next.sampler > start.sampler { start.sampler as u16 } else { 0 },
        });
    }
    Ok(starts)
}
