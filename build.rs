//! Generates the parser from `grammar/`.

use std::{env, fs, path::PathBuf};

/// Each state of the parser builds its list of expected tokens string by string, which would be most of the
/// parser's machine code.
const GENERATED: &str = "let __expected = alloc::vec![";
/// This macro, in `src/syntax/parser/generated.rs`, builds the same list from a table.
const PATCHED: &str = "let __expected = expected![";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=grammar");
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    lalrpop::Configuration::new().force_build(true).set_in_dir("grammar").set_out_dir(&folder).process()?;

    let parser = folder.join("essl.rs");
    let code = fs::read_to_string(&parser)?;
    if !code.contains(GENERATED) {
        return Err(format!("LALRPOP no longer writes `{GENERATED}`, so build.rs cannot patch it").into());
    }
    Ok(fs::write(parser, code.replace(GENERATED, PATCHED))?)
}
