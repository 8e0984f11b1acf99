//! The vertex shader for a fragment shader that is drawn alone.

use super::conventions::VertexData;
use crate::il::{
    Destination, Element, File, Instruction, Layout, Mask, Opcode, Register, Routine, Source, Storage, Type,
    Variable,
};
use crate::{BasicType, BuiltIn, Precision, Program, ScalarKind, Shader, Stage, Version};

/// GLSL reserves names with two underscores, so no other variable has this one.
const CORNER: &str = "quad__position";

pub(super) fn is_used_by(program: &Program) -> bool {
    program.attrib_location(CORNER).is_some()
}

/// A vertex shader that links with `fragment`, and that a [`Draw`](super::Draw) gives a full-screen quad.
/// Each varying is as much as fits of (s, t, 0, 1), where s and t run from 0 to 1 from the lower left.
pub fn full_screen_vertex_shader(fragment: &Shader) -> Shader {
    quad_shader(fragment, |_| None)
}

/// As [`full_screen_vertex_shader`], but the varyings that are named as normals, tangents or colours come from
/// attributes, which [`Draw::fill_for_preview`](super::Draw::fill_for_preview) sets.
pub fn preview_vertex_shader(fragment: &Shader) -> Shader {
    quad_shader(fragment, VertexData::named)
}

fn quad_shader(fragment: &Shader, data_of: fn(&str) -> Option<VertexData>) -> Shader {
    // An invariant input of the fragment shader needs the output that it comes from to be invariant too.
    let is_invariant = |output| {
        let inputs =
            fragment.variables.iter().filter(|variable| variable.invariant).filter_map(Variable::built_in);
        inputs.filter_map(BuiltIn::made_from).any(|source| source == output)
    };
    let mut variables = vec![
        declare(CORNER, Storage::Input, BasicType::Vec4, Some(Precision::High)),
        Variable {
            invariant: is_invariant(BuiltIn::Position),
            ..declare_built_in(BuiltIn::Position, fragment.version())
        },
        Variable {
            used: false,
            invariant: is_invariant(BuiltIn::PointSize),
            ..declare_built_in(BuiltIn::PointSize, fragment.version())
        },
    ];
    let write = |opcode, register, mask, input| {
        let mut instruction = Instruction::new(opcode);
        instruction.destination = Destination { register: Register::new(File::Output, register), mask };
        instruction.sources[0] = Source::new(Register::new(File::Input, input));
        instruction
    };
    let (mut instructions, mut first) = (vec![write(Opcode::Mov, 0, Mask::ALL.bits(), 0)], 1);
    let layout = Layout::new(&fragment.structs);
    // What the attributes after the corner hold.
    let mut attributes = Vec::new();
    for varying in fragment.variables.iter().filter(|v| v.used && v.is_declared_input()) {
        // The linker reports the varying that does not fit.
        let Ok(end) = u16::try_from(u64::from(first) + u64::from(layout.size(varying.ty).registers)) else {
            break;
        };
        let varying = Variable { storage: Storage::Output, register: first, component: 0, ..varying.clone() };
        let input = data_of(&varying.name).map(|data| {
            if !attributes.contains(&data) {
                attributes.push(data);
                let attribute = declare(
                    &format!("quad__{data:?}"),
                    Storage::Input,
                    BasicType::Vec4,
                    Some(Precision::High),
                );
                variables.push(Variable { register: attributes.len() as u16, ..attribute });
            }
            1 + attributes.iter().take_while(|&&other| other != data).count() as u16
        });
        layout.leaves(varying.ty, |leaf| {
            let (mask, registers) = (Mask::first(leaf.ty.rows()).bits(), leaf.components(&varying));
            // The corners are at -1 and 1, so both of these give 0 and 1.
            instructions.extend(registers.step_by(leaf.ty.rows()).map(
                |(register, _)| match leaf.ty.kind() {
                    ScalarKind::Float => {
                        let copy = write(Opcode::Mov, register as u16, mask, input.unwrap_or(0));
                        Instruction { saturate: input.is_none(), ..copy }
                    }
                    _ => write(Opcode::F2u, register as u16, mask, 0),
                },
            ));
        });
        variables.push(varying);
        first = end;
    }
    let has_structs = variables.iter().any(|variable| matches!(variable.ty.element, Element::Struct(_)));
    let mut structs = if has_structs { fragment.structs.clone() } else { Vec::new() };
    // This shader has no blocks, so the lists of their members are plain structs here.
    structs.iter_mut().flat_map(|it| &mut it.members).for_each(|member| member.row_major = false);
    let shader = Shader {
        dialect: fragment.dialect,
        structs,
        variables,
        routines: vec![Routine { name: "main".into(), instructions: 0..instructions.len() }],
        instructions,
        ..Shader::new(Stage::Vertex)
    };
    shader.debug_verify();
    shader
}

/// A used variable in the first register of its file.
fn declare(name: &str, storage: Storage, basic: BasicType, precision: Option<Precision>) -> Variable {
    let (name, ty) = (name.into(), Type { element: Element::Basic(basic, precision), length: None });
    Variable::new(name, storage, ty)
}

fn declare_built_in(built_in: BuiltIn, version: Version) -> Variable {
    let declaration = built_in.declaration_in(version);
    declare(declaration.name, declaration.storage, declaration.ty, declaration.precision)
}
