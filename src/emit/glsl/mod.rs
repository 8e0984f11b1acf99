//! GLSL for a host's driver. Each instruction becomes a statement over the IL's registers, and the interface keeps the
//! guest's names and types, so that the host passes on its `glUniform*` calls and its buffers as they are.

mod colors;
mod expression;
mod flow;
mod helpers;
mod interface;
mod lookup;
mod names;
mod opcodes;
mod options;
mod places;
mod registers;

pub(super) use names::{last_color_sampler, renamed_path};
pub use options::{GlslOptions, GlslVersion};

use super::arrays::Arrays;
use super::bindings::{Binding, bindings_with};
use super::errors::{inexpressible, too_large};
use super::integers::Integers;
use super::ports::{MAX_PORTS, Ports};
use crate::il::{File, Nesting, Opcode, Shader, Storage};
use crate::{BasicType, Diagnostic};
use std::collections::BTreeMap;
use std::fmt::Display;

/// Bounds the memory taken. No driver would finish with more.
const MAX_BYTES: usize = 64 << 20;
/// Deeper statements are indented no further, so that the text stays linear in the IL.
const MAX_INDENT: usize = 32;

type Result<T> = std::result::Result<T, Diagnostic>;

/// A shader as GLSL, and the names of its variables.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Glsl {
    /// The text for `glShaderSource`.
    pub text: String,
    /// The locations of its attributes and colours, and the [`glsl_name`](Binding::glsl_name) of what was renamed.
    pub bindings: Vec<Binding>,
}

/// Writes a shader as desktop GLSL 3.30, or as another version.
///
/// Fails, on the source line where there is one, if it needs something that the version lacks.
pub fn glsl(shader: &Shader, options: &GlslOptions) -> std::result::Result<Glsl, Diagnostic> {
    write(shader, options).map_err(|error| error.in_stage(shader.stage))
}

fn write(shader: &Shader, options: &GlslOptions) -> Result<Glsl> {
    let (inputs, outputs) =
        (Ports::new(shader, Storage::Input)?, Ports::outputs(shader, options.draw_buffers)?);
    if outputs.iter().count() > MAX_PORTS {
        return Err(too_large("GLSL"));
    }
    let bindings = bindings_with(shader, &inputs, &outputs)?;
    let (regions, arrays) = (shader.regions(), Arrays::of_variables(shader));
    let mut writer = Writer {
        shader,
        version: options.version,
        integers: Integers::new(shader, &regions, &arrays, &inputs, &outputs),
        sampler_types: shader.sampler_types(),
        names: names::OwnNames::new(shader),
        places: places::Places::new(shader),
        declared: interface::Declared::new(shader),
        registers: BTreeMap::new(),
        flow: flow::Flow::new(shader, &regions),
        helpers: helpers::Helpers::default(),
        lod_extension: None,
        code: String::new(),
        depth: 0,
        bytes: 0,
        regions,
        arrays,
        inputs,
        outputs,
    };
    let functions = writer.functions()?;
    // The helpers come before the guest's structs, whose names could be those of their locals.
    let parts = [
        writer.preamble(),
        std::mem::take(&mut writer.helpers.text),
        writer.declarations()?,
        writer.register_declarations(),
        functions,
    ];
    let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
    Ok(Glsl { text, bindings })
}

struct Writer<'s> {
    shader: &'s Shader,
    version: GlslVersion,
    regions: Vec<Nesting>,
    arrays: Arrays,
    inputs: Ports<'s>,
    outputs: Ports<'s>,
    integers: Integers,
    sampler_types: Vec<Option<BasicType>>,
    names: names::OwnNames<'s>,
    places: places::Places<'s>,
    declared: interface::Declared,
    /// The variables for registers, by file, first register and whether it holds integers. An array has its length.
    registers: BTreeMap<(File, usize, bool), Option<usize>>,
    flow: flow::Flow,
    helpers: helpers::Helpers,
    /// What GLSL 1.20 must ask of `GL_ARB_shader_texture_lod`.
    lod_extension: Option<&'static str>,
    /// The statements of the function being written, and how many braces are open in it.
    code: String,
    depth: usize,
    /// How much text has been made.
    bytes: usize,
}

impl Writer<'_> {
    /// Refuses, in GLSL 1.20, something that came with 1.30 or later.
    fn require(&self, what: impl Display) -> Result<()> {
        match self.version {
            GlslVersion::Desktop120 => Err(inexpressible(format!("GLSL 1.20 has no {what}"))
                .with_help("GLSL 3.30 and GLSL ES 3.00 can say all that the IL can")),
            GlslVersion::Desktop330 | GlslVersion::Es300 => Ok(()),
        }
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if self.bytes <= MAX_BYTES { Ok(()) } else { Err(too_large("GLSL")) }
    }

    fn line(&mut self, text: &str) -> Result<()> {
        let start = self.code.len();
        self.code.extend(std::iter::repeat_n("    ", 1 + self.depth.min(MAX_INDENT)));
        self.code.extend([text, "\n"]);
        self.spend(self.code.len() - start)
    }

    fn assign(&mut self, target: &str, value: &str) -> Result<()> {
        self.line(&[target, " = ", value, ";"].concat())
    }

    /// The statements of a routine.
    fn body(&mut self, routine: usize) -> Result<String> {
        let shader = self.shader;
        for index in shader.routines.get(routine).map_or(0..0, |routine| routine.instructions.clone()) {
            self.depth = self.regions[index].depth;
            self.instruction(index).map_err(|error| error.on_line(shader.location_of(index)))?;
        }
        Ok(std::mem::take(&mut self.code))
    }

    /// Calls go only to later routines, so the last is defined first.
    fn functions(&mut self) -> Result<String> {
        let shader = self.shader;
        let mut bodies = (0..shader.routines.len().max(1))
            .map(|routine| self.body(routine))
            .collect::<Result<Vec<_>>>()?;
        let mut own_instructions = shader.routines.iter().take(1).flat_map(|main| main.instructions.clone());
        // The outputs are set last, so a `main` that returns early needs a function of its own.
        let returns = own_instructions.any(|index| shader.instructions[index].opcode == Opcode::Ret);
        let work = if returns {
            format!("    {}();\n", self.routine_name(0))
        } else {
            std::mem::take(&mut bodies[0])
        };
        self.depth = 0;
        self.fetch_last_colors()?;
        let fetches = std::mem::take(&mut self.code);
        self.finish_discarding()?;
        self.copy_outputs()?;
        let main = format!("void main() {{\n{}{fetches}{work}{}}}\n", self.array_clearing(), self.code);
        let routines = bodies.iter().enumerate().skip(usize::from(!returns)).rev();
        let routines =
            routines.map(|(number, body)| format!("void {}() {{\n{body}}}\n\n", self.routine_name(number)));
        Ok(routines.chain([main]).collect())
    }
}
