//! The parser that `build.rs` generates from `grammar/essl.lalrpop`.

pub(super) use grammar::ShaderParser;

/// `build.rs` has the generated code call this in place of `vec!`. It takes the same `"a".to_string(), ..`,
/// and leaves only a table of the strings and one call in each state.
macro_rules! expected {
    ($($terminal:literal.to_string(),)*) => {
        $crate::syntax::parser::generated::owned(&[$($terminal),*])
    };
}

#[cold]
#[inline(never)]
fn owned(terminals: &[&str]) -> Vec<String> {
    terminals.iter().map(|&terminal| terminal.to_owned()).collect()
}

lalrpop_util::lalrpop_mod!(
    #[allow(unused_imports, reason = "LALRPOP repeats the imports in each module that it writes")]
    grammar,
    "/essl.rs"
);
