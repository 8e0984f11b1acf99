//! Generates the parser from `grammar/`.

use std::{env, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=grammar");
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    lalrpop::Configuration::new().force_build(true).set_in_dir("grammar").set_out_dir(&folder).process()?;

    // Each state builds its list of expected tokens string by string, which would be most of the
    // parser's machine code. `syntax::parser::expected` builds the same list from a table.
    let parser = folder.join("essl.rs");
    let code =
        fs::read_to_string(&parser)?.replace("let __expected = alloc::vec![", "let __expected = expected![");
    Ok(fs::write(parser, code)?)
}
