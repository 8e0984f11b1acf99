//! Directives, macros, and source as people save it.

use esslc::{Options, Profile, Stage};

/// The preprocessed text with its white space taken out, or else the code of the first error.
fn expand_with(options: &Options, sources: &[impl AsRef<[u8]>]) -> String {
    let outcome = esslc::preprocess(Stage::Vertex, sources, options);
    match outcome.value {
        Some(text) => text.split_whitespace().collect(),
        None => outcome.diagnostics[0].code().to_owned(),
    }
}

#[track_caller]
fn assert_expansions(profile: Profile, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(expand_with(&Options::new(profile), &[source]), *expected, "{source:?}");
    }
}

#[test]
fn macros_expand_as_in_cpp() {
    let cases = [
        ("#define A B + 1\n#define B A * 2\nA B", "A*2+1B+1*2"),
        ("#define F(x) x\nF(F(1)) F + F\n(2)", "1F+2"),
        ("#define F (x)\nF", "(x)"),
        ("#define F(a, b) [a|b]\nF((1, 2), ) F(,)", "[(1,2)|][|]"),
        ("#define F() 1\n#define G F\nG()", "1"),
        ("#define f(a) a * g\n#define g(a) f(a)\nf(2)(9)", "2*9*g"),
        ("#define F(x) x(x)\nF(F)", "F(F)"),
        ("#define PAIR 1, 2\n#define F(a) a\nF(PAIR)", "1,2"),
        ("#define highp\nhighp float", "float"),
        ("A\n#define A 1\nA\n#undef A\nA", "A1A"),
        ("#define A 1 + 2\n#define A 1  /* */ + 2\nA", "1+2"),
        ("#define F(x) x\nF(\n#if 0\n1\n#else\n2\n#endif\n)", "2"),
        ("#define A 1 + 2\n#define A 1+2", "P0001"),
        ("#define F(a, a) a", "P0001"),
        ("#define F(a) a\nF(1", "P0001"),
        ("#define F() 1\nF(2)", "P0001"),
        ("#undef __LINE__", "C0001"),
    ];
    assert_expansions(Profile::Es, &cases);
}

#[test]
fn conditions_are_evaluated_as_in_cpp() {
    let truths = [
        "1 + 2 * 3 == 7",
        "10 - 3 - 2 == 5",
        "-7 / 2 == -3 && -7 % 2 == -1",
        "(1 << 4 | 010 ^ 0xE+1 & 3) == 27",
        "!(1 < 0) && ~0 == -1",
        "1 || 1 / 0",
        "!(0 && UNKNOWN)",
        "defined GL_ES && !defined(UNKNOWN) && HAS_ES",
        "__VERSION__ == 100 && GL_FRAGMENT_PRECISION_HIGH && GL_OES_texture_3D",
    ];
    let test =
        |condition: &str| format!("#define HAS_ES defined(GL_ES)\n#if {condition}\nyes\n#else\nno\n#endif");
    for condition in truths {
        assert_expansions(
            Profile::Es,
            &[(&test(condition), "yes"), (&test(&format!("!({condition})")), "no")],
        );
    }
    for condition in [
        "",
        "1 / 0",
        "1 << -1",
        "1.0",
        "UNKNOWN",
        "(1",
        "1 2",
        "1 ^^ 1",
        "defined",
        "1 ? 1 : 0",
        "4294967296",
    ] {
        assert_expansions(Profile::Es, &[(&test(condition), "P0001")]);
    }
}

#[test]
fn skipped_groups_may_hold_anything() {
    let cases = [
        (
            "#if 0\n#bogus ' \" é \0\n#if (\n#else junk\n#endif junk\n#elif 1\na\n#elif 1 / 0\nb\n#else\nc\n#endif",
            "a",
        ),
        ("#if 0\n/*\n#endif\n*/ a #endif\n#endif\nb", "b"),
        ("#if 0\na / b /= c /*\n#endif\n*/ d // /*\r#else\re\n#endif", "e"),
        ("#if 0\r\na\r\rb #else\n/* */ # /*\n*/ else\r\n__LINE__\n#endif", "7"),
        ("#if 0\n#if 1\n#else /*\n#endif */\na\n#endif\n#define A /*\n#else */\n#endif\nA", "A"),
    ];
    assert_expansions(Profile::Es, &cases);
}

#[test]
fn only_a_backslash_at_the_end_of_a_line_joins_it_to_the_next() {
    let cases = [
        ("\\\n#define AB 1\nA\\\nB A\\\n\\\r\nB", "11"),
        ("// C:\\shaders\\sky\n#define AB \\\n 1\n/* \\ */ A\\\nB // \\", "1"),
        ("1 // C:\\\\\n2\n3", "13"),
    ];
    assert_expansions(Profile::Es, &cases);
}

#[test]
fn line_and_file_follow_the_source() {
    let cases = [
        ("__LINE__,/*\n*/__LINE__,\\\n__LINE__", "1,2,3"),
        ("#define HERE(a) __LINE__,a\nHERE(__LINE__\n)", "3,2"),
        ("#define N 20\n#line N + 1 (2 * 2)\n__LINE__,__FILE__", "21,4"),
    ];
    assert_expansions(Profile::Es, &cases);
    assert_eq!(expand_with(&Options::default(), &["\n\n", "", "\n__FI", "LE__,__LINE__"]), "3,1");
}

#[test]
fn pasting_joins_unexpanded_arguments() {
    let cases = [
        ("#define J(a, b) a##b\n#define x 1\n#define xy 2\nJ(x, y) J(, x) J(x,) J(+, =)", "211+="),
        ("#define J(a, b, c) a ## b ## c\n#define v4 5\nJ(v, , 4)", "5"),
        ("#define J(a, b) a##b\nJ(+, x)", "P0001"),
    ];
    for (source, expected) in cases {
        assert_eq!(expand_with(&Options::new(Profile::Lenient), &[source]), expected, "{source:?}");
    }
}

#[test]
fn options_define_macros() {
    let mut options = Options::default();
    let defines = [("N", "1 + 2"), ("EMPTY", ""), ("P", "(x)"), ("TWICE(x)", "x * 2")];
    options.defines = defines.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
    assert_eq!(
        expand_with(&options, &["#version 100\n#define N 1 + 2\nTWICE(N) EMPTY P"]),
        "#version1001+2*2(x)"
    );
    options.defines.push(("two words".to_owned(), String::new()));
    assert_eq!(expand_with(&options, &[""]), "P0001");
}

#[test]
fn the_text_keeps_lines_and_directives_and_forms_no_new_tokens() {
    let source = "#version 100\n#define NEG -1\n#pragma optimize(off) // why\nvoid main() {\n\tint a=-NEG, b = max(NEG, 2);\n}";
    let text = esslc::preprocess(Stage::Vertex, &[source], &Options::default()).value.unwrap();
    assert_eq!(
        text,
        "#version 100\n\n#pragma optimize(off)\nvoid main() {\n\tint a=- - 1, b = max(- 1, 2);\n}\n"
    );
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_code() {
    let clean =
        "#version 100\n// größe\n#define ONE(x) x\nvoid main() {\n  gl_Position = vec4(ONE(1.0));\n}\n";
    let compile = |sources: &[&[u8]]| esslc::compile(Stage::Vertex, sources, &Options::default());
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{clean}").encode_utf16().flat_map(unit).collect::<Vec<_>>()
    };
    let variants = [
        format!("\u{FEFF}{clean}").into_bytes(),
        format!("{clean}\0\0").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace(' ', "\t").into_bytes(),
        clean.replace("ONE(x)", "O\\\nNE\\\r\n(x) \\\n").replace("größe", "a \\\n b").into_bytes(),
        clean.chars().map(|latin1| latin1 as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let expected = compile(&[clean.as_bytes()]).value.unwrap();
    for variant in &variants {
        assert_eq!(compile(&[variant]).value.as_ref(), Some(&expected), "{}", variant.escape_ascii());
    }
    let bytewise: Vec<_> = clean.as_bytes().chunks(1).collect();
    assert_eq!(compile(&bytewise).value.as_ref(), Some(&expected));

    let unmarked = compile(&[&utf16(u16::to_le_bytes)[2..]]).diagnostics;
    assert!(
        unmarked.iter().any(|each| each.help().is_some_and(|help| help.contains("UTF-16"))),
        "{unmarked:?}"
    );
}

#[test]
fn a_pragma_sets_the_level_of_warnings_for_the_next_line() {
    let (a, b) = ("lowp float a = 3.0;", "lowp float b = 3.0;");
    for (source, expected) in [
        (format!("#pragma esslc allow(C0012)\n\n// Why.\n{a}\n{b}"), "warning C0012 5"),
        (format!("{a}\n#pragma esslc deny(C0001, C0012)\n{b}"), "warning C0012 1, error C0012 3"),
        (format!("#pragma esslc allow(C0012)\n#pragma esslc deny(all)\n{a}"), ""),
        (format!("#pragma esslc allow(C0001)\n#define A__\n{a}"), "warning C0012 3"),
        (format!("#pragma esslc allow(C0012)\n#define A {a}\nA\n{b}"), "warning C0012 4"),
        (format!("#if 0\n#pragma esslc allow(C0012)\n#endif\n{a}"), "warning C0012 4"),
        ("#pragma esslc allow(all)\nfloat a = b;".to_owned(), "error L0002 2"),
        (format!("#pragma esslc allow(C9999, C0012)\n{a}"), "warning P0001 1"),
        (format!("#pragma esslc allow C0012\n{a}"), "warning P0001 1, warning C0012 2"),
        ("#pragma esslc allow()\n#pragma esslc\nint a;".to_owned(), "warning P0001 1, warning P0001 2"),
        ("#pragma esslc allow(all)\n".to_owned(), "warning P0001 1"),
    ] {
        let said = esslc::check(Stage::Vertex, &[&source], &Options::default()).diagnostics;
        let said =
            said.iter().map(|it| format!("{} {} {}", it.severity(), it.code(), it.location().unwrap().line));
        assert_eq!(said.collect::<Vec<_>>().join(", "), expected, "{source}");
    }
}
