//! The text of a trace: the inputs, each step with its source line and its effect, and the outputs.

use crate::dependence::components;
use crate::stages::Unit;
use esslc::exec::{Step, Stepper};
use esslc::il::{Element, File, Nesting, Opcode, Storage, Type, Variable};
use esslc::{BasicType, Reporter, ScalarKind, Shader, SourceLine, escape_controls};
use std::collections::HashMap;

const MOST_INDENTS: usize = 16;
const EFFECT_COLUMN: usize = 44;

pub struct Listing<'a> {
    shader: &'a Shader,
    source: Option<Reporter<'a>>,
    /// The source lines quoted so far, by string and number.
    quotes: HashMap<(u32, u32), String>,
    pub text: String,
    /// Where each step's line ends in the text.
    step_ends: Vec<usize>,
    line: Option<SourceLine>,
    nestings: Vec<Nesting>,
    /// The trip that each loop is in, by the index of its first instruction.
    trips: Vec<u32>,
}

impl<'a> Listing<'a> {
    pub fn new(shader: &'a Shader, unit: Option<&'a Unit>) -> Listing<'a> {
        Listing {
            shader,
            source: unit.map(|unit| Reporter::new("", std::slice::from_ref(&unit.input.bytes))),
            quotes: HashMap::new(),
            text: String::new(),
            step_ends: Vec::new(),
            line: None,
            nestings: shader.regions(),
            trips: vec![0; shader.instructions().len()],
        }
    }

    pub fn variables(&mut self, heading: &str, storage: Storage, stepper: &Stepper<'_>) {
        let file = if storage == Storage::Input { File::Input } else { File::Output };
        let variables =
            self.shader.variables().iter().filter(|variable| variable.used && variable.storage == storage);
        let lines: String =
            variables.map(|variable| show_variable(self.shader, variable, file, stepper)).collect();
        if !lines.is_empty() {
            self.text += &format!("{heading}\n{lines}");
        }
    }

    pub fn step(&mut self, number: usize, step: &Step) {
        if let Some(line) = self.shader.source_line(step.instruction).filter(|&line| Some(line) != self.line)
        {
            let quote = || match self.shader.source_file(line) {
                Some(file) => file.quote(line.line),
                None => self.source.as_ref()?.quote(line),
            };
            let quote =
                self.quotes.entry((line.string, line.line)).or_insert_with(|| quote().unwrap_or_default());
            self.text += &format!("\n{}: {quote}\n", line_name(self.shader, line));
            self.line = Some(line);
        }
        let mut effects = Vec::new();
        if let Some((destination, values)) = step.written {
            let register =
                register_name(destination.register.file, destination.register.index.into(), destination.mask);
            effects.push(format!("{register} = {}", show_values(values, step.kinds, destination.mask)));
        } else if let Some(values) = step.condition {
            effects.push(format!("condition = {}", show_values(values, [ScalarKind::Float; 4], 0b1111)));
        }
        effects.extend(step.taken.map(|taken| self.outcome(step.instruction, taken)));
        let indent = "  ".repeat(self.nestings[step.instruction].depth.min(MOST_INDENTS));
        let instruction = indent + &self.shader.instruction_text(step.instruction);
        self.text += format!("{number:6}  {instruction:EFFECT_COLUMN$} {}", effects.join("  ")).trim_end();
        self.step_ends.push(self.text.len());
        self.text.push('\n');
    }

    /// Adds a note to the line of a step, if that step is shown.
    pub fn remark(&mut self, number: usize, note: &str) {
        if let Some(&end) = self.step_ends.get(number - 1) {
            self.text.insert_str(end, note);
        }
    }

    fn outcome(&mut self, instruction: usize, taken: bool) -> String {
        let opener = self.nestings[instruction].own.map_or(instruction, |region| region.opener);
        let trip = &mut self.trips[opener];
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

/// Such as `line 7`, or `line 7 of noise.glsl` if it is not in the shader's own file.
pub fn line_name(shader: &Shader, line: SourceLine) -> String {
    let file = shader.source_file(line).map(|file| format!(" of {}", escape_controls(file.name())));
    format!("line {}{}", line.line, file.unwrap_or_default())
}

/// A line for each of its registers.
fn show_variable(shader: &Shader, variable: &Variable, file: File, stepper: &Stepper<'_>) -> String {
    let (all, mut text) = (shader.components_of(variable), String::new());
    let mut rest = &all[..];
    each_vector(shader, variable.ty, &variable.name, &mut |name, ty| {
        let scalars = rest.split_off(..ty.rows()).expect("each scalar has a component");
        let (index, mask) = (scalars[0].0, scalars.iter().map(|(_, component)| 1 << component).sum());
        let (register, values) = (register_name(file, index, mask), stepper.register(file, index as u16));
        let kind = if shader.has_exact_ints() { ty.kind() } else { ScalarKind::Float };
        text += &format!("  {register:8} {name} = {}\n", show_values(values, [kind; 4], mask));
    });
    text
}

/// Visits each scalar, vector and column in a value, with its name and the type that it is or is a column of.
fn each_vector(shader: &Shader, mut ty: Type, name: &str, visit: &mut dyn FnMut(&str, BasicType)) {
    match (ty.length.take(), ty.element) {
        (Some(length), _) => {
            (0..length).for_each(|index| each_vector(shader, ty, &format!("{name}[{index}]"), visit))
        }
        (None, Element::Basic(basic, _)) if basic.columns() == 1 => visit(name, basic),
        (None, Element::Basic(basic, _)) => {
            (0..basic.columns()).for_each(|column| visit(&format!("{name}[{column}]"), basic))
        }
        (None, Element::Struct(index)) => {
            for member in &shader.structs()[index as usize].members {
                each_vector(shader, member.ty, &format!("{name}.{}", member.name), visit);
            }
        }
        _ => {}
    }
}

fn register_name(file: File, index: usize, mask: u8) -> String {
    let letter = char::from(file.letter());
    let swizzle: String = components(mask).map(|component| ['x', 'y', 'z', 'w'][component]).collect();
    if mask == 0b1111 { format!("{letter}{index}") } else { format!("{letter}{index}.{swizzle}") }
}

fn show_values(values: [f32; 4], kinds: [ScalarKind; 4], mask: u8) -> String {
    let show = |component: usize| match (kinds[component], values[component]) {
        (ScalarKind::Int, value) => value.to_bits().cast_signed().to_string(),
        (ScalarKind::Uint, value) => value.to_bits().to_string(),
        (_, value) => format!("{value:?}").trim_end_matches(".0").to_owned(),
    };
    let shown: Vec<_> = components(mask).map(show).collect();
    if let [only] = &shown[..] { only.clone() } else { format!("({})", shown.join(", ")) }
}
