//! `!!ARBvp1.0` and `!!ARBfp1.0` programs, from straight-line IL.
//!
//! `lower` rewrites a shader into the part of the IL that ARB has, `schedule` may reorder that, `usage` holds it
//! to the device's limits, and `text` spells it.

mod assembly;
mod builder;
mod components;
mod expand;
mod hints;
mod lower;
mod operand;
mod pool;
mod profile;
mod schedule;
#[cfg(test)]
mod tests;
mod text;
mod usage;

pub use usage::ArbUsage;

use super::arrays::Arrays;
use super::bindings::{Binding, bindings_with};
use super::ports::Ports;
use crate::il::{File, Shader, Storage};
use crate::{Diagnostic, Limits, Stage};
use assembly::Assembly;

/// An ARB program, and where it expects its data.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arb {
    /// The text for `glProgramStringARB`. Its comments repeat the bindings and the usage.
    pub text: String,
    /// What each attribute, texture coordinate, `program.local` and texture unit holds.
    pub bindings: Vec<Binding>,
    /// What it asks of the hardware.
    pub usage: ArbUsage,
}

/// Writes a shader that was compiled with [`Options::flat`](crate::Options::flat) as ARB assembly.
///
/// Fails, on the source line where there is one, if it needs something that the profile lacks or
/// exceeds a limit of the device.
pub fn arb(shader: &Shader, limits: &Limits) -> Result<Arb, Diagnostic> {
    write(shader, limits).map_err(|error| error.in_stage(shader.stage))
}

/// Only a vertex program has an address register, and it reaches only parameters.
fn addressed_arrays(shader: &Shader) -> Arrays {
    match shader.stage {
        Stage::Vertex => Arrays::new(shader, &[File::Uniform, File::Constant]),
        Stage::Fragment => Arrays::default(),
    }
}

fn write(shader: &Shader, limits: &Limits) -> Result<Arb, Diagnostic> {
    let (inputs, outputs) =
        (Ports::new(shader, Storage::Input)?, Ports::outputs(shader, limits.draw_buffers)?);
    let arrays = addressed_arrays(shader);
    let mut code = lower::lower(shader, &inputs, &outputs, &arrays)?;
    if shader.stage == Stage::Fragment
        && profile::indirections(&code.instructions) > limits.arb_texture_indirections as usize
    {
        schedule::group_lookups(&mut code);
    }
    let assembly = Assembly::new(shader, inputs, outputs, arrays, code);
    let usage = usage::count(&assembly);
    usage::check(&assembly, usage, limits)?;
    let bindings = bindings_with(shader, &assembly.inputs, &assembly.outputs)?;
    Ok(Arb { text: text::write(&assembly, &bindings, usage), bindings, usage })
}
