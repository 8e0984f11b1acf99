//! The parser that `build.rs` generates from `grammar/essl.lalrpop`.

pub(super) use grammar::ShaderParser;

/// `build.rs` has the generated code use this in place of LALRPOP's own error. That owns a list of strings, and so
/// would make the result of every state larger.
#[expect(dead_code, reason = "the generated code makes every variant, with every field")]
pub(crate) enum ParseError<Location, Terminal, Error> {
    UnrecognizedToken { token: (Location, Terminal, Location), expected: () },
    UnrecognizedEof { location: Location, expected: () },
    ExtraToken { token: (Location, Terminal, Location) },
    User { error: Error },
}

/// `build.rs` has the generated code call this in place of `vec!`. It takes the same `"a".to_string(), ..`, and leaves
/// them with the builder as a table.
macro_rules! expected {
    ($builder:ident; $($terminal:literal.to_string(),)*) => {
        $builder.expected = &[$($terminal),*]
    };
}

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::let_unit_value, reason = "`expected!` has no value")]
    #[allow(unused_imports, reason = "LALRPOP repeats the imports in each module that it writes")]
    grammar,
    "/essl.rs"
);
