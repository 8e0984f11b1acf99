//! `esslc trace`.

use crate::link::Unit;
use crate::scene::{SceneArgs, Setup, pair};
use crate::session::{Session, printable};
use crate::{Failure, Result, output};
use clap::{ArgGroup, Args};
use esslc::exec::{Engine, Step, Stepper};
use esslc::il::{Element, File, Opcode, Storage, Variable};
use esslc::render::RenderError;
use esslc::{Shader, SourceLine, Stage};

const MOST_INDENTS: usize = 16;
const EFFECT_COLUMN: usize = 44;
const LONGEST_QUOTE: usize = 160;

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

pub fn trace(args: &TraceArgs, session: &mut Session) -> Result<()> {
    let mut setup = Setup::load(&args.scene, session)?;
    if setup.passes.len() > 1 {
        return Err(Failure::Other(
            "only one fragment shader can be traced; give it --input instead of a chain".into(),
        ));
    }
    let mut draw = setup.draw(0, Engine::Reference)?;
    let (stage, mut stepper) = match args.pixel {
        Some(pixel) => (Stage::Fragment, draw.trace_pixel(pixel)?),
        None => (Stage::Vertex, draw.trace_vertex(args.vertex.unwrap_or(0))?),
    };
    let pass = &setup.passes[0];
    let mut listing = Listing::new(pass.program.il(stage), pass.stages.unit(stage));
    listing.variables("inputs", Storage::Input, &stepper);
    let ended = listing.steps(&mut stepper, args.steps);
    match ended {
        Ok(()) if stepper.is_discarded() => listing.text += "\nthe fragment is discarded\n",
        Ok(()) => listing.variables("\noutputs", Storage::Output, &stepper),
        Err(_) => {}
    }
    listing.text.extend(listing.first_non_finite.take());
    output::print(listing.text.as_bytes())?;
    Ok(ended.map_err(|error| RenderError::Shade(stage, error))?)
}

struct Listing<'a> {
    shader: &'a Shader,
    source_lines: Vec<String>,
    text: String,
    line: Option<SourceLine>,
    /// How many arms and loops each instruction is in.
    depths: Vec<usize>,
    /// For the last instruction of an arm or loop, the place of its first. For any other, its own place.
    openers: Vec<usize>,
    /// The trip that each loop is in, by the place of its first instruction.
    trips: Vec<u32>,
    first_non_finite: Option<String>,
}

impl<'a> Listing<'a> {
    fn new(shader: &'a Shader, unit: Option<&Unit>) -> Listing<'a> {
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
            source_lines: unit.map(|unit| source_lines(&unit.input.bytes)).unwrap_or_default(),
            text: String::new(),
            line: None,
            depths,
            openers,
            trips: vec![0; shader.instructions().len()],
            first_non_finite: None,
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

    fn steps(
        &mut self,
        stepper: &mut Stepper<'_>,
        most: usize,
    ) -> std::result::Result<(), esslc::exec::ShadeError> {
        let mut count = 0;
        let ended = stepper.try_for_each(|step| {
            let step = step?;
            count += 1;
            let non_finite = step.non_finite().filter(|_| self.first_non_finite.is_none());
            if let Some(value) = non_finite {
                let kind = if value.is_nan() { "NaN" } else { "infinity" };
                let line =
                    self.shader.source_line(step.instruction).map(|line| format!(", on line {}", line.line));
                let (line, instruction) =
                    (line.unwrap_or_default(), self.shader.instruction_text(step.instruction));
                self.first_non_finite =
                    Some(format!("\nthe first {kind} is made at step {count}{line}: {instruction}\n"));
            }
            if count <= most {
                self.step(count, &step, non_finite.is_some());
            }
            Ok(())
        });
        if count > most {
            self.text += &format!("\n{} more steps are not shown; --steps sets how many are\n", count - most);
        }
        ended
    }

    fn step(&mut self, number: usize, step: &Step, is_first_non_finite: bool) {
        let line = self.shader.source_line(step.instruction);
        if let Some(SourceLine { line: number, .. }) = line.filter(|_| line != self.line) {
            let quote = self.source_lines.get((number as usize).wrapping_sub(1)).map_or("", |text| text);
            self.text += &format!("\nline {number}: {quote}\n");
            self.line = line;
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
        effects.extend(is_first_non_finite.then(|| "<-- not finite".into()));
        let indent = "  ".repeat(self.depths[step.instruction].min(MOST_INDENTS));
        let instruction = indent + &self.shader.instruction_text(step.instruction);
        self.text += format!("{number:6}  {instruction:EFFECT_COLUMN$} {}", effects.join("  ")).trim_end();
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

fn source_lines(bytes: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    let quote = |line: &str| printable(&line.trim().chars().take(LONGEST_QUOTE).collect::<String>());
    text.trim_start_matches('\u{FEFF}').split(['\n', '\r']).map(quote).collect()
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

fn components(mask: u8) -> impl Iterator<Item = usize> {
    (0..4).filter(move |component| mask >> component & 1 != 0)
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
