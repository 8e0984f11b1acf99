//! `esslc trace`.

use crate::blame::{Blame, Origin, components};
use crate::link::Unit;
use crate::scene::{SceneArgs, Setup, pair};
use crate::session::Session;
use crate::{Failure, Result, output};
use clap::{ArgGroup, Args};
use esslc::exec::{Engine, Step, Stepper};
use esslc::il::{Element, File, Opcode, Storage, Variable};
use esslc::render::{Draw, RenderError};
use esslc::{Options, Reporter, Shader, SourceLine, Stage};
use std::collections::HashMap;

const MOST_INDENTS: usize = 16;
const EFFECT_COLUMN: usize = 44;

#[derive(Args)]
#[command(group = ArgGroup::new("subject").required(true))]
pub struct TraceArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// Trace the fragment at this pixel, counted from the lower left as gl_FragCoord is
    #[arg(long, group = "subject", value_name = "X,Y", value_parser = |text: &str| pair(text, &[','], "10,20"))]
    pixel: Option<[u32; 2]>,
    /// Trace this vertex, counted from 0
    #[arg(long, group = "subject", value_name = "N")]
    vertex: Option<usize>,
    /// Show at most this many steps; the rest still run
    #[arg(long, value_name = "N", default_value = "10000")]
    steps: usize,
}

impl TraceArgs {
    fn stage(&self) -> Stage {
        if self.pixel.is_some() { Stage::Fragment } else { Stage::Vertex }
    }

    fn stepper<'a>(&self, draw: &'a mut Draw) -> Result<Stepper<'a>> {
        Ok(match self.pixel {
            Some(pixel) => draw.trace_pixel(pixel)?,
            None => draw.trace_vertex(self.vertex.unwrap_or(0))?,
        })
    }
}

pub fn trace(args: &TraceArgs, session: &mut Session) -> Result<()> {
    let mut setup = Setup::load(&args.scene, session)?;
    if setup.passes.len() > 1 {
        return Err(Failure::Other(
            "only one fragment shader can be traced; give it --input instead of a chain".into(),
        ));
    }
    let (stage, input) = (args.stage(), setup.input.clone());
    let mut draw = setup.draw(0, Engine::Reference)?;
    let mut stepper = args.stepper(&mut draw)?;
    let program = setup.passes[0].program.clone();
    let shader = program.il(stage);
    let mut listing = Listing::new(shader, setup.passes[0].stages.unit(stage));
    listing.variables("inputs", Storage::Input, &stepper);
    let mut blame = Blame::new(shader);
    let ended = blame.follow(&mut stepper, |number, step| {
        if number <= args.steps {
            listing.step(number, step);
        }
    });
    if blame.steps > args.steps {
        let hidden = blame.steps - args.steps;
        listing.text += &format!("\n{hidden} more steps are not shown; --steps sets how many are\n");
    }
    match ended {
        Ok(()) if stepper.is_discarded() => listing.text += "\nthe fragment is discarded\n",
        Ok(()) => listing.variables("\noutputs", Storage::Output, &stepper),
        Err(_) => {}
    }
    let Listing { mut text, step_ends, .. } = listing;
    if let Some(&end) = blame.first_used.and_then(|origin| step_ends.get(origin.step - 1)) {
        text.insert_str(end, "  <-- not finite");
    }
    setup.input = input;
    text += &conclusion(shader, blame.first_used, blame_as_written(args, &mut setup, &session.options));
    output::print(output::escape_lines(&text).as_bytes())?;
    Ok(ended.map_err(|error| RenderError::Shade(stage, error))?)
}

/// The first NaN or infinity that the unoptimised shader uses, and its line. An optimised instruction may do
/// the work of several lines, of which it names one. `None` also if there is no source to compile again.
fn blame_as_written(args: &TraceArgs, setup: &mut Setup, options: &Options) -> Option<(Origin, SourceLine)> {
    let (stage, pass) = (args.stage(), &mut setup.passes[0]);
    let unit = pass.stages.unit(stage).filter(|unit| unit.shader.source_line(0).is_some())?;
    let mut as_written = options.clone();
    (as_written.optimize, as_written.flat) = (false, false);
    let shader = esslc::compile(stage, &[&unit.input.bytes], &as_written).value?;
    let mut pair = [&pass.stages.vertex.as_ref()?.shader, &pass.stages.fragment.as_ref()?.shader];
    pair[stage as usize] = &shader;
    pass.program = esslc::link(pair[0], pair[1], &[], options).value?;

    let mut draw = setup.draw(0, Engine::Reference).ok()?;
    let shader = setup.passes[0].program.il(stage);
    let mut blame = Blame::new(shader);
    // A run that is stopped has still shown what it used until then.
    let _ = blame.follow(&mut args.stepper(&mut draw).ok()?, |_, _| {});
    let origin = blame.first_used?;
    Some((origin, shader.source_line(origin.instruction)?))
}

fn conclusion(
    shader: &Shader,
    traced: Option<Origin>,
    mut as_written: Option<(Origin, SourceLine)>,
) -> String {
    let mut text = String::new();
    if let Some(Origin { step, instruction, kind }) = traced {
        let agreeing = as_written.take_if(|(_, line)| Some(*line) == shader.source_line(instruction));
        let line = agreeing.map(|(_, line)| format!(", on line {}", line.line)).unwrap_or_default();
        let instruction = shader.instruction_text(instruction);
        text += &format!("the first {kind} is made at step {step}{line}: {instruction}\n");
    }
    if let Some((Origin { kind, .. }, SourceLine { line, .. })) = as_written {
        text += &format!("in the source as written, the first {kind} is made on line {line}\n");
    }
    if text.is_empty() { text } else { format!("\n{text}") }
}

struct Listing<'a> {
    shader: &'a Shader,
    source: Option<Reporter<'a>>,
    /// The source lines quoted so far, by number.
    quotes: HashMap<u32, String>,
    text: String,
    /// Where each step's line ends in the text.
    step_ends: Vec<usize>,
    line: Option<SourceLine>,
    /// How many arms and loops each instruction is in.
    depths: Vec<usize>,
    /// For the last instruction of an arm or loop, the place of its first. For any other, its own place.
    openers: Vec<usize>,
    /// The trip that each loop is in, by the place of its first instruction.
    trips: Vec<u32>,
}

impl<'a> Listing<'a> {
    fn new(shader: &'a Shader, unit: Option<&'a Unit>) -> Listing<'a> {
        let (mut open, mut depths, mut openers) = (Vec::new(), Vec::new(), Vec::new());
        for (place, instruction) in shader.instructions().iter().enumerate() {
            use Opcode::{Else, EndIf, EndLoop, EndRep, If, Loop, Rep};
            let closed = open.pop_if(|_| matches!(instruction.opcode, Else | EndIf | EndRep | EndLoop));
            openers.push(closed.unwrap_or(place));
            depths.push(open.len());
            open.extend(matches!(instruction.opcode, If | Else | Rep | Loop).then_some(place));
        }
        Listing {
            shader,
            source: unit.map(|unit| Reporter::new("", std::slice::from_ref(&unit.input.bytes))),
            quotes: HashMap::new(),
            text: String::new(),
            step_ends: Vec::new(),
            line: None,
            depths,
            openers,
            trips: vec![0; shader.instructions().len()],
        }
    }

    fn variables(&mut self, heading: &str, storage: Storage, stepper: &Stepper<'_>) {
        let file = if storage == Storage::Input { File::Input } else { File::Output };
        let variables =
            self.shader.variables().iter().filter(|variable| variable.used && variable.storage == storage);
        let lines: String = variables.map(|variable| show_variable(variable, file, stepper)).collect();
        if !lines.is_empty() {
            self.text += &format!("{heading}\n{lines}");
        }
    }

    fn step(&mut self, number: usize, step: &Step) {
        if let Some(line) = self.shader.source_line(step.instruction).filter(|&line| Some(line) != self.line)
        {
            let quote = || self.source.as_ref().and_then(|source| source.quote(line)).unwrap_or_default();
            let quote = self.quotes.entry(line.line).or_insert_with(quote);
            self.text += &format!("\nline {}: {quote}\n", line.line);
            self.line = Some(line);
        }
        let mut effects = Vec::new();
        if let Some((destination, values)) = step.written {
            let register =
                register_name(destination.register.file, destination.register.index.into(), destination.mask);
            effects.push(format!("{register} = {}", show_values(values, destination.mask)));
        } else if let Some(values) = step.condition {
            effects.push(format!("condition = {}", show_values(values, 0b1111)));
        }
        effects.extend(step.taken.map(|taken| self.outcome(step.instruction, taken)));
        let indent = "  ".repeat(self.depths[step.instruction].min(MOST_INDENTS));
        let instruction = indent + &self.shader.instruction_text(step.instruction);
        self.text += format!("{number:6}  {instruction:EFFECT_COLUMN$} {}", effects.join("  ")).trim_end();
        self.step_ends.push(self.text.len());
        self.text.push('\n');
    }

    fn outcome(&mut self, instruction: usize, taken: bool) -> String {
        let trip = &mut self.trips[self.openers[instruction]];
        let (yes, no) = match self.shader.instructions()[instruction].opcode {
            Opcode::EndRep | Opcode::EndLoop if taken => {
                *trip += 1;
                return format!("trip {trip}");
            }
            Opcode::Rep | Opcode::Loop => {
                *trip = 1;
                ("trip 1", "no trips")
            }
            Opcode::EndRep | Opcode::EndLoop => ("", "the loop ends"),
            Opcode::Brk => ("leaves the loop", "not taken"),
            Opcode::Cal => ("calls", "not taken"),
            Opcode::Ret => ("returns", "not taken"),
            Opcode::Kil => ("discards", "not taken"),
            _ => ("taken", "not taken"),
        };
        if taken { yes } else { no }.into()
    }
}

fn show_variable(variable: &Variable, file: File, stepper: &Stepper<'_>) -> String {
    let Element::Basic(ty, _) = variable.ty.element else { return String::new() };
    let (mask, registers) = (
        ((1 << ty.rows()) - 1) << variable.component,
        ty.columns() * variable.ty.length.unwrap_or(1) as usize,
    );
    let lines = (0..registers).map(|offset| {
        let element = variable.ty.length.map(|_| format!("[{}]", offset / ty.columns())).unwrap_or_default();
        let column = if ty.columns() > 1 { format!("[{}]", offset % ty.columns()) } else { String::new() };
        let index = usize::from(variable.register) + offset;
        let (register, values) = (register_name(file, index, mask), stepper.register(file, index as u16));
        format!("  {register:8} {}{element}{column} = {}\n", variable.name, show_values(values, mask))
    });
    lines.collect()
}

fn register_name(file: File, index: usize, mask: u8) -> String {
    let letter = match file {
        File::Input => 'v',
        File::Output => 'o',
        File::Address => 'a',
        _ => 'r',
    };
    let swizzle: String = components(mask).map(|component| ['x', 'y', 'z', 'w'][component]).collect();
    if mask == 0b1111 { format!("{letter}{index}") } else { format!("{letter}{index}.{swizzle}") }
}

fn show_values(values: [f32; 4], mask: u8) -> String {
    let show = |component: usize| format!("{:?}", values[component]).trim_end_matches(".0").to_owned();
    let shown: Vec<_> = components(mask).map(show).collect();
    if let [only] = &shown[..] { only.clone() } else { format!("({})", shown.join(", ")) }
}
