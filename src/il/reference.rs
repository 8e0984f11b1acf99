//! Keeps the opcode reference in `docs/il.md` equal to the table.

use super::{Opcode, Shape};

const HEADING: &str = "| opcode | operands | meaning |\n| --- | --- | --- |\n";

fn row(opcode: Opcode) -> String {
    let sources = ["a", "b", "c"][..opcode.source_count()].join(", ");
    let operands = match opcode.shape() {
        Shape::Bare => String::new(),
        Shape::Conditional if opcode == Opcode::Cal => "routine, condition".into(),
        Shape::Conditional => "condition".into(),
        Shape::Source(_) => sources,
        Shape::Lookup(..) => format!("d, {sources}, sampler, target"),
        Shape::Lanewise(_) | Shape::Replicated(_) | Shape::Fixed(_) => format!("d, {sources}"),
    };
    format!("| `{}` | {operands} | {} |\n", opcode.mnemonic(), opcode.description())
}

#[test]
fn the_opcode_reference_is_current() {
    let rows: String = Opcode::ALL.iter().copied().map(row).collect();
    crate::manual::assert_ends_with("il.md", HEADING, &rows);
}
