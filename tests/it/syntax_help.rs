//! What is said of the usual slips in a shader's text.

use esslc::{Diagnostic, Options, Profile, Severity, Stage};

fn check(source: &str) -> Vec<Diagnostic> {
    esslc::check(Stage::Vertex, &[source], &Options::new(Profile::Es3)).diagnostics
}

/// The line and column of each diagnostic.
fn places(source: &str) -> Vec<(u32, u32)> {
    check(source).iter().map(|it| it.location().unwrap()).map(|at| (at.line, at.column.unwrap())).collect()
}

#[test]
fn slips_get_help() {
    for (source, help) in [
        ("float x = 1.0 \u{2013} 2.0;", "write `-`"),
        ("float x = 1.0 \u{D7} 2.0;", "write `*`"),
        ("float\u{A0}x;", "no-break space"),
        ("float x\u{200B};", "invisible"),
        ("float x\u{FF1B}", "write `;`"),
        ("\u{201C}x", "curly quote"),
        ("#define\u{A0}X", "no-break space"),
        ("#ifdef X\u{200B}\n#endif", "invisible"),
        ("#if 1 \u{2212} 1\n#endif", "write `-`"),
        ("#version\u{A0}300 es", "no-break space"),
        ("#extension all\u{A0}: warn", "no-break space"),
        ("#extension OES_standard_derivatives : enable", "`GL_OES_standard_derivatives`?"),
        ("#version 330 core", "`#version 300 es`"),
        ("#version 120", "`#version 100`"),
        ("#version 101", "`#version 100`"),
        ("float x = 2.0 ** 3.0;", "`pow(x, y)`"),
        ("bool x = true and false;", "`&&`"),
        ("void f(bool a) { if (a or a) {} }", "`||`"),
        ("void f(bool a) { if (not a) {} }", "`!`"),
        ("float x = 2.0(1.0 + 1.0);", "`*` missing"),
        ("float a; a = 1.0;", "inside a function"),
    ] {
        let said = check(source);
        assert!(said[0].help().is_some_and(|it| it.contains(help)), "{source}: {said:?}");
    }
}

#[test]
fn an_extension_that_is_off_names_its_switch() {
    let source = ["#extension GL_OES_standard_derivatives : enable"];
    let said = esslc::check(Stage::Fragment, &source, &Options::new(Profile::WebGl)).diagnostics;
    assert!(said[0].help().unwrap().contains("`extensions.standard_derivatives`"));
}

#[test]
fn a_macro_that_ends_with_a_semicolon_is_one_error() {
    let many = format!("void f() {{ {} }}", "sin(PI + 1.0);".repeat(500));
    for uses in [
        "void f() { float a = PI * 2.0, b = sin(PI); a = PI; a = PI - 1.0; for (a = -PI; a < PI; a++) {} }",
        "const float a = PI; const float b = 2.0 * PI;",
        "#define TAU (2.0 * PI)\nfloat a = TAU, b = TAU;",
        "void f(float a) { if (a > 0.0) a = PI; else a = 0.0; }",
        "#define PI 3.14;\nfloat a[PI];",
        &many,
    ] {
        let source = format!("#define PI 3.14;\n{uses}");
        let line = if uses.starts_with("#define PI") { 2 } else { 1 };
        assert_eq!(places(&source), [(line, 16)], "{uses}");
        assert_eq!(check(&source)[0].severity(), Severity::Error);
    }
    assert_eq!(places("#define N 3;\n#if N > 2\n#endif\n#if N\n#endif"), [(1, 12)]);
    assert_eq!(places("#define SQ(x) (x * x);\nfloat a = SQ(2.0) / 2.0;\nfloat b = ;"), [(1, 22), (3, 11)]);
}

#[test]
fn a_legal_semicolon_in_a_macro_is_not_blamed() {
    let macros = "#define PI 3.14;\n#define CALL f();\n#define DECLARE float d;\nDECLARE void f() {}\n";
    let body = |body| format!("{macros}void g() {{ {body} }}");
    assert_eq!(places(&body("d = PI; d = PI CALL CALL;")), []);
    assert_eq!(places(&body("d = PI; CALL; d = ;")), [(5, 30)]);
    assert_eq!(places(&format!("{}\nconst float k = PI;", body("CALL;"))), [(1, 16)]);
    assert_eq!(places(&body("CALL; for (d = 0.0; d < PI; d++) {}")), [(1, 16)]);
    assert_eq!(places(&body("d = PI; if (d > 0.0) CALL; else {}")), [(2, 17)]);
    let [lost] = &check(&body("d = PI - 1.0; d = PI + 1.0;"))[..] else { panic!() };
    assert_eq!((lost.severity(), lost.location().unwrap().line), (Severity::Warning, 1));
}

#[test]
fn parsing_goes_on_in_a_switch_and_after_a_block() {
    let lines = |source: &str| {
        places(&format!("#version 300 es\n{source}")).iter().map(|at| at.0).collect::<Vec<_>>()
    };
    let switch = "void f(int x) { switch (x) {\ncase +: x = 1;\ncase 2: x = ;\ndefault: break; }\nx = ; }";
    assert_eq!(lines(switch), [3, 4, 6]);
    assert_eq!(lines("layout(std140) uniform B {\nfloat a b;\nfloat c; } b;\nfloat d = ;"), [3, 5]);
}
