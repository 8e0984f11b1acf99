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
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/il.md");
    let stored = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (prose, _) = stored.split_once(HEADING).unwrap();
    let current = format!("{prose}{HEADING}{}", Opcode::ALL.iter().copied().map(row).collect::<String>());
    if std::env::var_os("ESSLC_BLESS").is_some() {
        return std::fs::write(path, current).unwrap();
    }
    assert!(stored == current, "docs/il.md is stale: run this test with ESSLC_BLESS=1");
}
