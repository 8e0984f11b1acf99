//! Every diagnostic code, once. `P`, `L` and `S` codes are the specification's; the rest are ours.

macro_rules! codes {
    ($($variant:ident $text:literal $meaning:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code {
            $($variant,)*
        }

        impl Code {
            pub(crate) fn text(self) -> &'static str {
                match self { $(Code::$variant => $text,)* }
            }
        }

        #[cfg(test)]
        pub(super) const MEANINGS: &[(&str, &str)] = &[$(($text, $meaning)),*];
    };
}

codes! {
    // Preprocessor, parser and checker.
    Syntax "L0001" "Syntax error.";

    // Code generator.
    LimitExceeded "E0001" "The input is past one of the compiler's own limits.";
    CannotFlatten "E0002" "Straight-line code was asked for, and a loop has no small constant bound.";

    // IL text and program binaries.
    InvalidIl "E0101" "IL that cannot be read, or that fails verification.";

    // Linker.
    MissingMain "L0009" "A shader has no `main`.";

    // Back ends.
    Inexpressible "E0201" "The target cannot express something that the shader does.";
}
