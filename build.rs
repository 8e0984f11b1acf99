//! Generates the parser from `grammar/`.

use std::{env, fs, path::PathBuf};

/// What LALRPOP writes, and what takes its place. `src/syntax/parser/generated.rs` has the replacements.
///
/// As it is written, each state of the parser builds its list of expected tokens string by string. That would be most of
/// the parser's machine code, and would slow each state even when there is no error.
const PATCHES: [[&str; 2]; 2] = [
    ["let __expected = alloc::vec![", "let __expected = expected![b; "],
    ["__lalrpop_util::ParseError", "crate::syntax::parser::generated::ParseError"],
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=grammar");
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    lalrpop::Configuration::new().force_build(true).set_in_dir("grammar").set_out_dir(&folder).process()?;

    let parser = folder.join("essl.rs");
    let mut code = fs::read_to_string(&parser)?;
    for [generated, patched] in PATCHES {
        if !code.contains(generated) {
            return Err(format!("LALRPOP no longer writes `{generated}`, so build.rs cannot patch it").into());
        }
        code = code.replace(generated, patched);
    }
    Ok(fs::write(parser, code)?)
}
