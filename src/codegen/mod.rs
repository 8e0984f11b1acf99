//! From the typed tree to IL, through a private SSA form. Each pass runs once.

mod allocate;
mod builder;
mod copies;
mod emit;
mod gather;
mod hoist;
mod interface;
mod liveness;
mod lower;
mod pool;
mod ranges;
mod regroup;
mod select;
mod simplify;
mod ssa;
mod survey;

use crate::check::tree::Unit;
use crate::diagnostic::{Code, Span};
use crate::il::{self, LineTable, Routine};
use crate::{Diagnostic, Options, SourceLine, stack};
use ssa::{Graph, Op};

#[cold]
fn too_large(reason: &str, span: Span) -> Diagnostic {
    Diagnostic::error(Code::LimitExceeded, format!("the shader is too large to compile: {reason}")).at(span)
}

fn compile_routine(graph: &mut Graph, options: &Options, code: &mut emit::Code) {
    liveness::prune(graph);
    if options.optimize {
        select::fuse(graph);
        regroup::regroup(graph);
    }
    gather::gather(graph);
    if options.optimize {
        hoist::hoist(graph);
    }
    let allocation = allocate::allocate(graph, code.temps, code.addresses);
    emit::emit(graph, &allocation, code);
}

/// Generates a checked shader's IL. `line_of` gives the line that a byte offset is on.
pub(crate) fn generate(
    unit: &Unit,
    options: &Options,
    line_of: &dyn Fn(u32) -> SourceLine,
) -> Result<il::Shader, Diagnostic> {
    let mut shader = il::Shader {
        invariant_outputs: unit.invariant_outputs,
        broadcasts_color: unit.broadcasts_color,
        ..il::Shader::new(unit.stage)
    };
    let registers = interface::declare(unit, &mut shader)?;
    let Some(main) = unit.main else { return Ok(shader) };
    let lowered = stack::with_depth(unit.depth, || lower::lower(unit, main, options, &registers))?;

    let mut routine_of = vec![0; if lowered.graphs.len() > 1 { unit.functions.len() } else { 0 }];
    (0..).zip(&lowered.graphs).skip(1).for_each(|(place, (id, _))| routine_of[id.0 as usize] = place);
    let mut code = emit::Code { temps: lowered.fixed_temps, ..Default::default() };
    for (place, (id, mut graph)) in lowered.graphs.into_iter().enumerate() {
        for node in graph.nodes.iter_mut().filter(|_| !routine_of.is_empty()) {
            if let Op::Call(function) = &mut node.op {
                *function = routine_of[*function as usize];
            }
        }
        let (start, function) = (code.instructions.len(), &unit.functions[id.0 as usize]);
        compile_routine(&mut graph, options, &mut code);
        let name = if place == 0 { "main".into() } else { format!("f{place}_{}", function.name) };
        shader.routines.push(Routine { name, instructions: start..code.instructions.len() });
        let counts = [
            (code.temps as usize, "temporaries"),
            (code.addresses as usize, "address registers"),
            (code.pool.registers.len(), "constant registers"),
            (place + 1, "routines"),
        ];
        if let Some((_, what)) = counts.iter().find(|&&(count, _)| count > u16::MAX.into()) {
            return Err(too_large(&format!("it needs more than 65535 {what}"), function.span));
        }
    }
    (shader.temps, shader.addresses) = (code.temps as u16, code.addresses as u16);
    (shader.instructions, shader.constants) = (code.instructions, code.pool.registers);
    if let Some(excess) = shader.excess() {
        return Err(too_large(&excess, unit.functions[main.0 as usize].span));
    }
    shader.lines = LineTable(code.offsets.into_iter().map(line_of).collect());
    shader.debug_verify();
    Ok(shader)
}
