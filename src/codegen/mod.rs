//! From the typed tree to IL, through a private SSA form.
//!
//! `docs/code-generator.md` is the place to start. It defines the words used here, and follows one shader through
//! every pass. [`compile_routine`] lists the passes that follow lowering, each of which runs once.

mod allocate;
mod assemble;
mod builder;
mod fuse;
mod gather;
mod hoist;
mod inspect;
mod interface;
mod invariance;
mod lower;
mod prune;
mod regroup;
mod ssa;

pub use inspect::CompilerPass;

use crate::check::tree::{FunctionId, Unit};
use crate::diagnostic::{Code, Span};
use crate::il::{self, Routine, Runs};
use crate::{Diagnostic, Options, SourceLine, stack};
use bumpalo::Bump;
use inspect::Inspector;
use interface::Interface;
use ssa::Graph;

/// Gives the line that a byte of the source text is on.
type LineOf<'a> = &'a dyn Fn(u32) -> SourceLine;

/// Generates a checked shader's IL.
pub(crate) fn generate(unit: &Unit, options: &Options, arena: &Bump) -> Result<il::Shader, Diagnostic> {
    generate_with(unit, options, arena, &mut Inspector::new(unit, None))
}

/// Generates a checked shader's IL, but gives only what its routines looked like after one pass.
pub(crate) fn print_after(
    pass: CompilerPass,
    unit: &Unit,
    options: &Options,
    arena: &Bump,
    line_of: LineOf,
) -> Result<String, Diagnostic> {
    let mut inspector = Inspector::new(unit, Some((pass, line_of)));
    generate_with(unit, options, arena, &mut inspector)?;
    Ok(inspector.printed)
}

/// Takes one lowered routine through the passes, and appends its instructions to `code`.
fn compile_routine(
    graph: &mut Graph,
    options: &Options,
    invariant_registers: &Runs,
    code: &mut assemble::Code,
    arena: &Bump,
    inspector: &mut Inspector,
) -> Result<(), Diagnostic> {
    inspector.after(CompilerPass::LOWER, graph)?;
    invariance::raise_accuracy(graph, invariant_registers, arena);
    prune::prune(graph, arena);
    inspector.after(CompilerPass::PRUNE, graph)?;
    if options.optimize {
        fuse::fuse(graph, invariant_registers.0.is_empty(), arena);
    }
    inspector.after(CompilerPass::FUSE, graph)?;
    if options.optimize {
        regroup::regroup(graph, arena);
    }
    inspector.after(CompilerPass::REGROUP, graph)?;
    gather::gather(graph, arena);
    inspector.after(CompilerPass::GATHER, graph)?;
    if options.optimize {
        hoist::hoist(graph);
    }
    inspector.after(CompilerPass::HOIST, graph)?;
    let allocation = allocate::allocate(graph, code.registers, arena);
    inspector.after_allocation(graph, &allocation);
    assemble::assemble(graph, &allocation, code, arena);
    Ok(())
}

fn generate_with(
    unit: &Unit,
    options: &Options,
    arena: &Bump,
    inspector: &mut Inspector,
) -> Result<il::Shader, Diagnostic> {
    let mut shader = il::Shader {
        dialect: unit.dialect,
        invariant_outputs: unit.invariant_outputs,
        broadcasts_color: unit.broadcasts_color,
        ..il::Shader::new(unit.stage)
    };
    let interface = Interface::declare(unit, &mut shader, arena)?;
    let Some(main) = unit.main else { return Ok(shader) };
    let lowered = stack::with_depth(unit.depth, || lower::lower(unit, main, options, &interface, arena))?;

    let invariant_registers = invariance::invariant_registers(&shader);
    let mut code = assemble::Code {
        pool: assemble::Pool::new(&lowered.tables, unit.dialect.exact_ints),
        routine_indices: routine_indices(unit, &lowered.graphs)?,
        ..Default::default()
    };
    code.registers.temps = lowered.fixed_temps;
    for (index, (id, mut graph)) in lowered.graphs.into_iter().enumerate() {
        let (function, start) = (&unit.functions[id], code.instructions.len());
        // Overloads share a name, so the index tells them apart.
        let name = if id == main { "main".into() } else { format!("f{index}_{}", function.name) };
        inspector.start_routine(&name);
        compile_routine(&mut graph, options, &invariant_registers, &mut code, arena, inspector)?;
        shader.routines.push(Routine { name, instructions: start..code.instructions.len() });
        shader.temps = count_in_16_bits(code.registers.temps as usize, "temporaries", function.span)?;
        shader.addresses =
            count_in_16_bits(code.registers.addresses as usize, "address registers", function.span)?;
        count_in_16_bits(code.pool.len(), "constant registers", function.span)?;
    }
    (shader.instructions, shader.constants) = (code.instructions, code.pool.into_registers());
    if let Some(excess) = shader.excess() {
        return Err(too_large(&excess, unit.functions[main].span));
    }
    shader.origins.instructions = code.offsets;
    shader.debug_verify();
    Ok(shader)
}

/// By function, the index of its routine if it has one. Empty if there is only `main`, which nothing calls.
fn routine_indices(unit: &Unit, graphs: &[(FunctionId, Graph)]) -> Result<Vec<Option<u16>>, Diagnostic> {
    let mut indices = Vec::new();
    for (index, &(id, _)) in graphs.iter().enumerate().skip(1) {
        indices.resize(unit.functions.len(), None);
        indices[id] = Some(count_in_16_bits(index + 1, "routines", unit.functions[id].span)? - 1);
    }
    Ok(indices)
}

/// The IL numbers its registers and routines in 16 bits.
fn count_in_16_bits(count: usize, what: &str, span: Span) -> Result<u16, Diagnostic> {
    count.try_into().map_err(|_| too_large(&format!("it needs more than {} {what}", u16::MAX), span))
}

#[cold]
fn too_large(reason: &str, span: Span) -> Diagnostic {
    Diagnostic::error(Code::LimitExceeded, format!("the shader is too large to compile: {reason}")).at(span)
}
