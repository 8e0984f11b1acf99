//! Writes the form of the IL for review, in which nothing is known by a number that an edit elsewhere would change.
//! `docs/snapshots.md` defines it.

mod edges;
mod operands;
mod parts;
mod values;
mod webs;

use super::declarations::Names;
use super::{MAX_INDENT, Quotes, Writer};
use crate::il::text::STAGES;
use crate::il::text::format::Format;
use crate::il::{File, Runs, Shader};
use parts::Parts;
use rustc_hash::FxHashMap;
use values::Values;

/// What the operands of one shader are called.
struct Review<'a> {
    shader: &'a Shader,
    format: Format,
    routines: Vec<String>,
    parts: Parts<'a>,
    values: Values,
    /// The constants that are indexed.
    tables: Runs,
}

pub(in crate::il::text) fn shader(shader: &Shader, mut quotes: Option<Quotes>) -> Vec<u8> {
    let (format, parts) = (Format::of(shader), Parts::new(shader));
    let routines = distinct(shader.routines.iter().map(|routine| without_number(&routine.name)));
    let (values, tables) = (Values::new(shader, &parts), Runs::indexed(shader, File::Constant));
    let review = Review { shader, format, routines, parts, values, tables };
    let mut out = Writer(Vec::new());
    out.text("!!REVIEW")
        .text(STAGES[shader.stage as usize].1)
        .text(Format::NUMBERS[format as usize].1)
        .byte(b'\n');
    review.declarations(&mut out);
    let mut depth = 1;
    for (routine, name) in shader.routines.iter().zip(&review.routines) {
        out.text(name).text(":\n");
        for index in routine.instructions.clone() {
            let opcode = shader.instructions[index].opcode;
            depth -= usize::from(opcode.closes());
            if let Some(quotes) = &mut quotes {
                quotes.write(shader, index, &mut out);
            }
            out.text(&"  ".repeat(depth.min(MAX_INDENT)));
            review.instruction(index, &mut out);
            depth += usize::from(opcode.opens());
        }
    }
    out.text("END\n");
    out.0
}

impl Review<'_> {
    fn declarations(&self, out: &mut Writer) {
        let names = self.shader.structs.iter().map(|it| if it.name.is_empty() { "struct" } else { &it.name });
        out.interface(self.shader, self.format, Names::Structs(&distinct(names)));
        let integers = self.shader.integer_constants();
        for (table, registers) in self.tables.0.iter().enumerate() {
            out.text("PARAM  %table").number(table).text(" = {\n");
            for register in registers.clone() {
                out.text("  ").constant_register(
                    self.shader.constants[register],
                    integers[register],
                    self.format,
                );
                out.text(",\n");
            }
            out.text("};\n");
        }
        for (name, length) in self.values.arrays() {
            out.text("TEMP   ").text(&name).byte(b'[').number(length).text("];\n");
        }
    }
}

/// `noise` for `f3_noise`.
fn without_number(label: &str) -> &str {
    let is_number = |prefix: &str| prefix.strip_prefix('f').is_some_and(|it| it.parse::<u32>().is_ok());
    label
        .split_once('_')
        .filter(|&(prefix, name)| is_number(prefix) && !name.is_empty())
        .map_or(label, |it| it.1)
}

/// The names, with `'2` after the second that is alike, and so on.
fn distinct<'n>(names: impl Iterator<Item = &'n str>) -> Vec<String> {
    let mut counts = FxHashMap::default();
    let numbered = |name| {
        let count: &mut usize = counts.entry(name).or_default();
        *count += 1;
        marked(name, *count)
    };
    names.map(numbered).collect()
}

/// The name of one of several things that are called alike, counting from 1.
fn marked(name: &str, count: usize) -> String {
    if count == 1 { name.to_owned() } else { format!("{name}'{count}") }
}
