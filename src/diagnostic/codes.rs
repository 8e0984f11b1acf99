//! Every diagnostic code, once. `P`, `L` and `S` codes are the specification's; the rest are ours.

macro_rules! codes {
    ($($variant:ident $text:literal $meaning:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Code {
            $($variant,)*
        }

        impl Code {
            pub(crate) fn text(self) -> &'static str {
                match self { $(Code::$variant => $text,)* }
            }

            /// The code with this text, in either case.
            pub(crate) fn named(text: &str) -> Option<Code> {
                [$(Code::$variant),*].into_iter().find(|code| code.text().eq_ignore_ascii_case(text))
            }
        }

        #[cfg(test)]
        const MEANINGS: &[(&str, &str)] = &[$(($text, $meaning)),*];
    };
}

codes! {
    // Preprocessor, parser and checker.
    Preprocessor "P0001" "A directive or a macro's call is malformed.";
    ErrorDirective "P0002" "`#error`.";
    Extension "P0003" "`#extension` names one that is not supported, or enables `all`.";
    NoHighp "P0004" "`highp` in a fragment shader, on a device without it.";
    LateVersion "P0005" "`#version` is not first.";
    LineDirective "P0006" "`#line` has wrong parameters.";
    UnsupportedVersion "P0007" "`#version` asks for a version that the profile does not accept.";
    Syntax "L0001" "Syntax error.";
    Undeclared "L0002" "A name is not declared.";
    ReservedWord "L0003" "A reserved word is used.";
    TypeMismatch "S0001" "A value has the wrong type.";
    IndexType "S0002" "An index is not an integer.";
    Condition "S0003" "The condition of an `if` or a loop is not a `bool`.";
    Operands "S0004" "An operator is reserved, or does not take these types.";
    ChoiceCondition "S0005" "The condition of `?:` is not a `bool`.";
    ChoiceTypes "S0006" "The choices of `?:` differ in type.";
    ConstructorArguments "S0007" "A constructor does not take these arguments.";
    UnusedArgument "S0008" "A constructor has too many arguments.";
    TooFewArguments "S0009" "A constructor has too few arguments.";
    StructArguments "S0011" "An argument of a struct's constructor does not match its member.";
    NotConstant "S0012" "A global's initialiser is not constant.";
    ConstInitializer "S0013" "A constant's initialiser is not constant.";
    NotIntegralConstant "S0015" "An array's length, or an index that must be constant, is not a constant integer.";
    ArrayLength "S0017" "An array's length is less than 1.";
    MissingLength "S0018" "An array has no length, and no initialiser to take it from.";
    IndexTooLarge "S0020" "A constant index is past the end.";
    NegativeIndex "S0021" "A constant index is negative.";
    VariableRedefined "S0022" "A variable or member is declared twice in one scope.";
    FunctionRedefined "S0023" "A function is declared or defined twice, or is built in.";
    NameRedefined "S0024" "A name is declared twice in one scope.";
    MixedSwizzle "S0025" "A swizzle mixes sets of letters.";
    Field "S0026" "There is no such member or component.";
    NotAnLValue "S0027" "Something is written that cannot be.";
    PrecisionType "S0028" "A precision is given to a type that cannot have it.";
    MainSignature "S0029" "`main` is not `void main()`.";
    UninitializedConst "S0031" "A constant has no initialiser.";
    MissingPrecision "S0032" "A float or a sampler has no precision, and there is no default.";
    CannotBeInvariant "S0034" "A variable cannot be invariant.";
    LocalInvariant "S0035" "`invariant` inside a function.";
    RepeatedComponent "S0037" "A swizzle that is written repeats a component.";
    ReturnWithoutValue "S0038" "`return` lacks a value.";
    ReturnWithValue "S0039" "`return` has a value in a `void` function.";
    MissingReturn "S0040" "A function can end without a value (a warning), or has no `return` (an error).";
    ArrayResult "S0041" "A function's result holds an array, in GLSL ES 1.00.";
    ResultMismatch "S0042" "A function's return type differs from its prototype's.";
    QualifierMismatch "S0043" "A function's parameter qualifiers differ from its prototype's.";
    FragmentAttribute "S0044" "An attribute in a fragment shader.";
    LocalAttribute "S0045" "An attribute or an `in` variable inside a function.";
    LocalUniform "S0046" "A uniform inside a function.";
    LocalVarying "S0047" "A varying or an `out` variable inside a function.";
    VaryingType "S0048" "A varying cannot have this type.";
    AttributeType "S0049" "An attribute cannot have this type.";
    AttributeInitializer "S0050" "An attribute or an `in` variable has an initialiser.";
    VaryingInitializer "S0051" "A varying or an `out` variable has an initialiser.";
    UniformInitializer "S0052" "A uniform has an initialiser.";
    BuiltInOverloaded "S0054" "A function has the name of a built-in one, in GLSL ES 3.00.";
    OutputNotFlat "S0055" "A vertex shader's output holds integers, and is not `flat`.";
    InputNotFlat "S0056" "A fragment shader's input holds integers, and is not `flat`.";
    SwitchType "S0057" "A `switch` does not choose by an `int` or a `uint`.";
    OutputType "S0058" "A fragment shader's output cannot have this type.";
    InvalidLayout "S0059" "`layout` holds something that it cannot.";
    MisplacedLayout "S0060" "`layout` is on something that cannot have it.";
    ReservedName "C0001" "A reserved name is declared, or defined as a macro.";
    MisusedName "C0002" "A variable, function or type is used as one of the others.";
    Qualifier "C0003" "A qualifier is out of place or out of order.";
    InvalidType "C0004" "`void`, a sampler, an array or a struct's definition is where it cannot be.";
    NoOverload "C0005" "No function of this name takes these arguments.";
    Recursion "C0006" "A function calls itself, directly or not.";
    MissingBody "C0007" "A function that `main` can reach is never defined.";
    MisplacedJump "C0008" "`break` or `continue` with nothing to leave, or `discard` in a vertex shader.";
    ExtensionNotEnabled "C0009" "Something needs an extension that is not enabled.";
    BothColorOutputs "C0010" "Both `gl_FragColor` and `gl_FragData` are written, or their second colours.";
    VariableIndex "C0011" "An index is not made of constants and loop indices, as WebGL requires.";
    OutOfRange "C0012" "A constant is outside the range that its precision guarantees (a warning).";
    Label "C0013" "A `case` or `default` is missing, out of place, repeated or not constant.";
    Location "C0014" "The location of an input or output is missing, taken, or past the device's last.";
    TexelOffset "C0015" "A texel offset is not constant, or is outside the device's range.";
    WhileLoop "X0001" "A `while` or `do` loop is not counted, or not allowed.";
    LoopIndexWritten "X0003" "A loop's index is written in its body.";
    LoopIndexType "X0004" "A loop's index is not an `int` or a `float`.";
    LoopForm "X0005" "A `for` loop does not compare and step one index.";
    LoopStart "X0006" "A loop's start is not constant.";
    LoopBound "X0007" "A loop's limit or step is not constant.";
    EndlessLoop "X0008" "A counted loop never ends, or makes too many trips to count.";

    // Lints, which are warnings, and are given only on request.
    UnsetRead "W0001" "A variable is read before it is set.";
    UnsetOutParameter "W0002" "A function leaves an `out` parameter unset.";
    UnwrittenOutput "W0003" "A colour, `gl_Position` or a varying is not written.";
    DivergentDerivative "W0004" "A derivative is taken where neighbouring pixels may not all arrive.";
    DivergentLookup "W0005" "A lookup chooses its mipmap where neighbouring pixels may not all arrive.";
    DerivativeAfterDiscard "W0006" "A derivative, or a choice of mipmap, comes after some pixels are discarded.";
    NegativeBase "W0007" "The base of `pow` is negative.";
    ReversedEdges "W0008" "The edges of `smoothstep` are reversed or equal.";

    // Code generator.
    LimitExceeded "E0001" "The input is past one of the compiler's own limits.";
    CannotFlatten "E0002" "Straight-line code was asked for, and a loop has no small constant bound.";

    // IL text and program binaries.
    InvalidIl "E0101" "IL that cannot be read, or that fails verification.";
    InvalidProgram "E0102" "A program binary that is damaged or of another version, or IL that is not a linked program.";

    // Linker.
    UniformMismatch "E0301" "A uniform's type or precision differs between the shaders (the specification's second L0001).";
    TooManyAttributes "L0004" "The attributes do not fit the device's locations.";
    TooManyUniforms "L0005" "A shader's uniforms do not fit the device's vectors.";
    TooManyVaryings "L0006" "The varyings do not fit the device's vectors.";
    UndeclaredVarying "L0007" "The fragment shader uses a varying that the vertex shader does not declare.";
    VaryingMismatch "L0008" "A varying's type differs between the shaders.";
    MissingMain "L0009" "A shader has no `main`.";
    InvarianceMismatch "E0302" "A variable is invariant in only one of the shaders.";
    TooManySamplers "E0303" "The samplers need more texture units than the device has.";
    AliasedAttributes "E0304" "Two attributes are bound to one location, which WebGL and GLSL ES 3.00 forbid.";
    WrongStage "E0305" "A program needs one vertex shader and one fragment shader.";
    VersionMismatch "E0306" "The shaders differ in version, or in how they hold an `int`.";
    BlockMismatch "E0307" "A uniform block differs between the shaders.";
    TooManyBlocks "E0308" "The uniform blocks are more, or larger, than the device allows.";
    Feedback "E0309" "Transform feedback names what it cannot capture, or more than the device allows.";
    OutputLocation "E0310" "A fragment shader's output has no location of its own among the draw buffers.";

    // The C API, and faults of our own.
    InvalidArgument "E0401" "A function of the C API was given a null pointer or a number that it does not know.";
    Internal "E0402" "A fault in esslc itself, or a panic stopped at the border of the C API.";

    // Back ends.
    Inexpressible "E0201" "The target cannot express something that the shader does.";
}

#[test]
fn the_manual_lists_every_code() {
    let rows: String = MEANINGS.iter().map(|(code, meaning)| format!("| {code} | {meaning} |\n")).collect();
    crate::manual::assert_ends_with("diagnostics.md", "| code | meaning |\n| --- | --- |\n", &rows);
}
