//! The vertex shader for a fragment shader that is drawn alone.

use crate::il::{
    Destination, Element, File, Instruction, Layout, LineTable, Opcode, Register, Routine, Source, Storage,
    Type, Variable,
};
use crate::{BasicType, Precision, Program, Shader, Stage};

/// GLSL reserves names with two underscores, so no other variable has this one.
const CORNER: &str = "quad__position";

pub(super) fn is_used_by(program: &Program) -> bool {
    program.attrib_location(CORNER).is_some()
}

/// A vertex shader that links with `fragment`, and that a [`Draw`](super::Draw) gives a full-screen quad.
/// Each varying is as much as fits of (s, t, 0, 1), where s and t run from 0 to 1 from the lower left.
pub fn full_screen_vertex_shader(fragment: &Shader) -> Shader {
    let is_invariant =
        |name| fragment.variables.iter().any(|variable| variable.name == name && variable.invariant);
    let declare = |name: &str, storage, (basic, precision), used, invariant| {
        let ty = Type { element: Element::Basic(basic, Some(precision)), length: None };
        Variable { name: name.into(), storage, ty, used, invariant, register: 0, component: 0, sampler: 0 }
    };
    let (vec4, float) = ((BasicType::Vec4, Precision::High), (BasicType::Float, Precision::Medium));
    let mut variables = vec![
        declare(CORNER, Storage::Input, vec4, true, false),
        declare("gl_Position", Storage::Output, vec4, true, is_invariant("gl_FragCoord")),
        declare("gl_PointSize", Storage::Output, float, false, is_invariant("gl_PointCoord")),
    ];
    let write = |opcode, register, mask| {
        let mut instruction = Instruction::new(opcode);
        instruction.destination = Destination { register: Register::new(File::Output, register), mask };
        instruction.sources[0] = Source::new(Register::new(File::Input, 0));
        instruction
    };
    // The corners are at -1 and 1, so saturating gives 0 and 1.
    let mut instructions = vec![write(Opcode::Mov, 0, 0b1111)];
    let layout = Layout::new(&fragment.structs);
    for varying in
        fragment.variables.iter().filter(|v| v.storage == Storage::Input && v.used && !v.is_built_in())
    {
        let (first, registers) = (instructions.len(), layout.size(varying.ty).registers as usize);
        // The linker reports the varying that does not fit.
        let Ok(end) = u16::try_from(first + registers) else { break };
        let varying =
            Variable { storage: Storage::Output, register: first as u16, component: 0, ..varying.clone() };
        let saturated =
            |register| Instruction { saturate: true, ..write(Opcode::Mov, register, varying.mask()) };
        instructions.extend((first as u16..end).map(saturated));
        variables.push(varying);
    }
    let shader = Shader {
        stage: Stage::Vertex,
        invariant_outputs: false,
        broadcasts_color: false,
        structs: Vec::new(),
        variables,
        constants: Vec::new(),
        temps: 0,
        addresses: 0,
        routines: vec![Routine { name: "main".into(), instructions: 0..instructions.len() }],
        instructions,
        lines: LineTable::default(),
    };
    shader.debug_verify();
    shader
}
