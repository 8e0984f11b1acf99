//! Whether what the command says leads to the fix, and how warnings are allowed and denied.

use crate::cli::{Folder, Run};

/// The exit status and the lines of standard error, in the `short` format unless another is named.
fn run(files: &[(&str, &str)], words: &str) -> (i32, Vec<String>) {
    let folder = Folder::with(files);
    let format = if words.contains("--message-format") { "" } else { "--message-format short" };
    let Run { status, err, .. } = folder.run(&format!("{words} {format}"));
    (status, err.lines().map(String::from).collect())
}

/// Checks a fragment shader, whose first line is 2. Gives the status, and each message as far as its code.
fn headings(source: &str, flags: &str) -> (i32, String) {
    let source = format!("precision mediump float; uniform float f;\n{source}");
    let (status, lines) = run(&[("a.frag", &source)], &format!("check a.frag {flags}"));
    let heading = |line: &String| line.split_inclusive(']').next().unwrap_or("").replace("a.frag:", "");
    (status, lines.iter().map(heading).collect::<Vec<_>>().join(", "))
}

fn link(vertex: &str, fragment: &str, flags: &str) -> (i32, Vec<String>) {
    run(&[("a.vert", vertex), ("a.frag", fragment)], &format!("link a.vert a.frag {flags}"))
}

/// Each case is a mistake, how its only message ends, and the fix that this leads to. The mistake stands for the `@`.
#[track_caller]
fn assert_help(template: &str, cases: &[(&str, &str, &str)]) {
    for (mistake, help, fix) in cases {
        let check = |text| run(&[("a.frag", &template.replace('@', text))], "check a.frag");
        let (status, lines) = check(mistake);
        let said = lines[0].split("; the `lenient").next().unwrap();
        assert!(status == 1 && lines.len() == 1 && said.ends_with(help), "{mistake}: {lines:?}");
        assert_eq!(check(fix), (0, Vec::new()), "{fix}");
    }
}

const IN_MAIN: &str = "precision mediump float; uniform sampler2D t; uniform float f; uniform int n;
    uniform vec2 v2; uniform vec3 v3; uniform vec4 v4; uniform mat3 m3; uniform mat4 m4;
    void take(vec4 v) {} void main() { @ }";
const AT_TOP: &str = "precision mediump float;\n@";

#[test]
fn operands_of_the_wrong_size_get_an_example() {
    let homogeneous = "write `vec4(v3, 1.0)` for a position, or `vec4(v3, 0.0)` for a direction";
    let cases = [
        ("m4 * v3;", homogeneous, "m4 * vec4(v3, 1.0);"),
        ("v3 * m4;", homogeneous, "vec4(v3, 0.0) * m4;"),
        ("m4 * v2;", "as in `vec4(v2, 0.0, 1.0)`", "m4 * vec4(v2, 0.0, 1.0);"),
        ("m3 * v4;", "needs a `vec3`; choose from its components, as in `v4.xyz`", "m3 * v4.xyz;"),
        ("m3 * m4;", "`mat3(m4)` or `mat4(m3)`", "m3 * mat3(m4);"),
        ("m3 + v3;", "only `*` takes a matrix and a vector", "m3 * v3;"),
        ("v4 - v3;", "`v4.xyz` or `vec4(v3, 1.0)`", "v4.xyz - v3;"),
        ("v3 == f;", "compare with `vec3(f)`", "v3 == vec3(f);"),
        ("vec3 a; a += v4;", "as in `v4.xyz`", "vec3 a; a += v4.xyz;"),
        ("mat4 a; a *= v3;", "does not take `mat4` and `vec3`", "mat4 a; a *= m4;"),
        ("ivec2 a; a *= f;", "convert it with `int(f)`", "ivec2 a; a *= int(f);"),
    ];
    assert_help(IN_MAIN, &cases);
}

#[test]
fn a_vector_of_the_wrong_size_gets_an_example_wherever_it_is_given() {
    let (grow, shrink) = ("as in `vec4(v3, 1.0)`", "as in `v4.xyz`");
    let cases = [
        ("vec4 a = v3;", grow, "vec4 a = vec4(v3, 1.0);"),
        ("gl_FragColor = v3;", grow, "gl_FragColor = vec4(v3, 1.0);"),
        ("take(v3);", grow, "take(vec4(v3, 1.0));"),
        ("vec4(v3);", grow, "vec4(v3, 1.0);"),
        ("vec3 a = v4;", shrink, "vec3 a = v4.xyz;"),
        ("cross(v3, v4);", shrink, "cross(v3, v4.xyz);"),
        ("float a = texture2D(t, v2);", "as in `(...).x`", "float a = texture2D(t, v2).x;"),
        ("ivec3 a = v2;", "as in `ivec3(v2, 0)`", "ivec3 a = ivec3(v2, 0);"),
    ];
    assert_help(IN_MAIN, &cases);
    assert_help(
        "precision lowp float; vec4 g(vec3 v3) { return @; } void main() {}",
        &[("v3", grow, "vec4(v3, 1.0)")],
    );
}

#[test]
fn candidates_have_real_types() {
    let cases = [
        (
            "pow(v3, f);",
            "it takes `(vec3, vec3)`; for argument 2, convert it with `vec3(f)`",
            "pow(v3, vec3(f));",
        ),
        ("clamp(v2);", "it takes `(vec2, vec2, vec2)` or `(vec2, float, float)`", "clamp(v2, f, f);"),
        ("lessThan(f, f);", "it takes `(vec2, vec2)`", "lessThan(v2, v2);"),
        ("matrixCompMult(v3, v2);", "it takes `(mat3, mat3)`", "matrixCompMult(m3, m3);"),
    ];
    assert_help(IN_MAIN, &cases);
    let cases = [
        ("texelFetch(t, ivec2(0));", "it takes `(usampler2D, ivec2, int)`", "texelFetch(t, ivec2(0), 0);"),
        ("max(1u, 1 / 2);", "convert it with `uint(...)`", "max(1u, uint(1 / 2));"),
        ("min(ivec3(0));", "it takes `(ivec3, ivec3)` or `(ivec3, int)`", "min(ivec3(0), 1);"),
        (
            "inverse(mat2x3(1));",
            "it takes `(mat3)`; for argument 1, convert it with `mat3(...)`",
            "inverse(mat3(1));",
        ),
    ];
    assert_help("#version 300 es\nuniform lowp usampler2D t; void main() { @ }", &cases);
}

#[test]
fn a_declaration_that_is_out_of_sight_is_pointed_out() {
    let (prototype, upward) = ("or put its prototype there", "move the declaration above this use");
    let cases = [
        ("void main() { g(); } void g() {}", prototype, "void g(); void main() { g(); } void g() {}"),
        (
            "void g(int a) {} void main() { g(true); } void g(bool a) {}",
            prototype,
            "void g(int a) {} void g(bool a) {} void main() { g(true); }",
        ),
        (
            "void g(); void main() { g(true); } void g() {}",
            "it takes `()`",
            "void g() {} void main() { g(); }",
        ),
        ("void main() { k; } uniform float k;", upward, "uniform float k; void main() { k; }"),
        ("void main() { S s; } struct S { int a; };", upward, "struct S { int a; }; void main() { S s; }"),
        ("void main() { { float a; } a; }", "declare it before that", "void main() { float a; { } a; }"),
        ("void g() { float a; } void main() { a; }", "`a` is not declared", "float a; void main() { a; }"),
    ];
    assert_help(AT_TOP, &cases);
}

#[test]
fn the_habits_of_other_languages_get_their_glsl() {
    let cases = [
        ("f ^ 2.0;", "use `pow`", "pow(f, 2.0);"),
        ("0.0 < f < 1.0;", "write `a < b && b < c`", "0.0 < f && f < 1.0;"),
        ("float a; if (a = f) {}", "write `==`", "float a; if (a == f) {}"),
        (
            "float a = 1 / 2;",
            "this is the int 0; write it with floats, or convert it with `float(...)`",
            "float a = 1.0 / 2.0;",
        ),
        ("float a = 12;", "write `12.0`", "float a = 12.0;"),
        ("v3.length();", "write `length(v3)`", "length(v3);"),
        ("v3[f];", "convert it with `int(f)`", "v3[int(f)];"),
        ("v2.z;", "its components are `xy`, `rg` or `st`", "v2.y;"),
        ("lerp(f, f, f);", "use `mix`", "mix(f, f, f);"),
        ("float pi; PI;", "did you mean `pi`?", "float pi; pi;"),
        ("return v4;", "assign a colour to `gl_FragColor`", "gl_FragColor = v4;"),
        ("v2.x = f;", "copy it to a variable, and change that", "vec2 a = v2; a.x = f;"),
    ];
    assert_help(IN_MAIN, &cases);
}

#[test]
fn a_slip_in_the_text_is_one_error_with_its_fix() {
    assert_help(IN_MAIN, &[("f \u{2013} 1.0;", "write `-`", "f - 1.0;")]);
    assert_help(
        "#define PI @\nvoid main() { gl_FragColor = vec4(PI * 2.0, PI, sin(PI), 1.0); }",
        &[("3.14;", "remove it: a `#define` ends with its line", "3.14")],
    );
}

#[test]
fn an_extension_that_is_off_is_named_with_what_turns_it_on() {
    let directive = "#extension GL_OES_standard_derivatives : enable";
    let source = "void main() { dFdx(1.0); }";
    for (profile, help) in [("es", "start with"), ("webgl", "`extensions.standard_derivatives`")] {
        let (_, lines) = run(&[("a.frag", source)], &format!("check a.frag --profile {profile}"));
        assert!(lines[0].contains(help) && lines[0].contains(directive), "{lines:?}");
    }
    let source = format!("{directive}\n{source}");
    let flags = "check a.frag --profile webgl --set extensions.standard_derivatives=1";
    assert_eq!(run(&[("a.frag", &source)], flags), (0, Vec::new()));
}

#[test]
fn a_link_points_at_both_declarations() {
    let vertex = "/* é */ uniform vec3 k;\n\nvarying vec2 uv;\nvoid main() { uv = k.xy; }";
    let fragment = "uniform lowp vec4 k;\n  varying lowp vec3 uv;\nvoid main() { gl_FragColor = k + uv.x; }";
    let (status, lines) = link(vertex, fragment, "");
    assert!(status == 1 && lines.len() == 2, "{lines:?}");
    assert!(
        lines[0].starts_with("a.frag:1:19: error[E0301]") && lines[0].contains("(see a.vert:1:22); help:"),
        "{lines:?}"
    );
    assert!(
        lines[1].starts_with("a.frag:2:21: error[L0008]") && lines[1].contains("(see a.vert:3:14)"),
        "{lines:?}"
    );

    let human = link(vertex, fragment, "--message-format human").1.join("\n");
    assert!(
        human.contains("3 │ varying vec2 uv;") && human.contains("2 │   varying lowp vec3 uv;"),
        "{human}"
    );
    let json: serde_json::Value =
        serde_json::from_str(&link(vertex, fragment, "--message-format json").1[1]).unwrap();
    let other = &json["related"][0];
    assert!(other["file"] == "a.vert" && other["line"] == 3 && other["column"] == 14, "{json}");
}

#[test]
fn a_link_points_at_blocks_attributes_and_built_in_variables() {
    let shader =
        |ty| format!("#version 300 es\nuniform int a;\nuniform Block {{ highp {ty} x; }};\nvoid main() {{}}");
    let lines = link(&shader("int"), &shader("float").replace("uniform int a;\n", ""), "").1;
    assert!(
        lines[0].starts_with("a.frag:2:9: error[E0307]") && lines[0].contains("(see a.vert:3:9)"),
        "{lines:?}"
    );

    let vertex = "attribute vec4 a;\nattribute vec4 b; void main() { gl_Position = a + b; }";
    let lines = link(vertex, "void main() {}", "--profile webgl --bind a=0 --bind b=0").1;
    assert!(lines[0].starts_with("a.vert:2:16: error[E0304]"), "{lines:?}");
    let lines = link(vertex, "invariant gl_FragCoord; void main() {}", "").1;
    assert!(lines[0].starts_with("a.frag:1:11: error[E0302]"), "{lines:?}");
}

#[test]
fn a_link_points_into_included_files_and_preludes() {
    let files = [
        ("prelude.glsl", "// Both start with this.\nprecision mediump float;\n"),
        ("ports.glsl", "\n\n\nvarying vec2 uv;\n"),
        ("a.vert", "#include \"ports.glsl\"\nvoid main() { uv = vec2(0); }"),
        ("a.frag", "#line 70\nvarying vec4 uv; void main() { gl_FragColor = uv; }"),
    ];
    let lines = run(&files, "link a.vert a.frag --include prelude.glsl").1;
    assert!(
        lines[0].starts_with("a.frag:2:14: error[L0008]") && lines[0].contains("ports.glsl:4:14)"),
        "{lines:?}"
    );
}

#[test]
fn a_file_that_is_included_twice_is_told_from_a_plain_redefinition() {
    let said = |source| run(&[("f.glsl", "void f() {}"), ("a.vert", source)], "check a.vert").1.remove(0);
    assert!(said("#include \"f.glsl\"\n#include \"f.glsl\"\n").ends_with("start it with `#pragma once`"));
    assert!(said("#include \"f.glsl\"\nvoid f() {}").ends_with("is already defined with these parameters"));
}

#[test]
fn a_misspelt_varying_is_matched_only_with_a_likely_one() {
    let help = |outputs: &str, inputs: &str| {
        let vertex = format!("varying vec2 {outputs}; void main() {{}}");
        let lines = link(&vertex, &format!("varying lowp vec2 {inputs}; void main() {{ {inputs}; }}"), "").1;
        assert!(lines.len() == 1 && lines[0].contains("error[L0007]"), "{lines:?}");
        lines[0].split_once("declares `").map(|(_, rest)| rest.split('`').next().unwrap().to_owned())
    };
    assert_eq!(help("v_n, v_color", "v_colour").as_deref(), Some("v_color"));
    assert_eq!(help("v_n, outUv", "inUv").as_deref(), Some("outUv"));
    assert_eq!(help("v_n", "v_p"), None);
    assert_eq!(help("v_coord0", "v_coord0, v_coord1"), None);
    assert_eq!(help("v_position[2]", "v_pos"), None);
}

/// It draws C0012 on line 2, and X0007 on line 3.
const TWO_WARNINGS: &str = "void main() { f * 43758.5;\nfor (float i = 0.0; i < f; i++) {} }";

#[test]
fn a_warning_is_allowed_or_denied_by_its_code() {
    for (flags, status, said) in [
        ("", 0, "2:19: warning[C0012], 3:25: warning[X0007]"),
        ("--allow C0012", 0, "3:25: warning[X0007]"),
        ("--allow all", 0, ""),
        ("--deny x0007", 1, "2:19: warning[C0012], 3:25: error[X0007]"),
        ("--allow C0012 --deny all", 1, "3:25: error[X0007]"),
        ("--deny C0012 --allow all", 1, "2:19: error[C0012]"),
        ("--allow C0012 --deny-warnings", 1, "3:25: warning[X0007]"),
        ("--allow C0012 --allow X0007 --deny-warnings", 0, ""),
    ] {
        assert_eq!(headings(TWO_WARNINGS, flags), (status, said.to_owned()), "{flags}");
    }
    assert_eq!(headings(TWO_WARNINGS, "--allow C12").0, 2);
}

#[test]
fn an_error_cannot_be_allowed() {
    let source = "#pragma esslc allow(all)\nvoid main() { float a = 1; }";
    assert_eq!(headings(source, "--allow S0001 --allow all"), (1, "3:25: error[S0001]".to_owned()));
    assert!(
        run(&[("a.vert", source)], "check a.vert --allow S0001").1[0]
            .ends_with("only a warning can be allowed")
    );
    assert_eq!(headings(source, "--profile lenient"), (0, String::new()));
}

#[test]
fn warnings_that_are_allowed_or_come_first_hide_no_denied_one() {
    let source = format!("void main() {{ {}\nfor (float i = 0.0; i < f; i++) {{}} }}", "f * 1e5; ".repeat(5));
    assert_eq!(
        headings(&source, "--set limits.diagnostics=1 --allow C0012"),
        (0, "3:25: warning[X0007]".to_owned())
    );
    let (status, said) =
        headings(&source.replace("f * 1e5", "while (f > 0.0) {}"), "--set limits.diagnostics=1 --deny X0007");
    assert!(status == 1 && said.contains("error[X0007]"), "{said}");
}

#[test]
fn a_link_obeys_the_levels() {
    let (vertex, fragment) =
        ("uniform highp float k; void main() {}", "uniform lowp float k; void main() {}");
    let outcome = |(status, lines): (i32, Vec<String>)| (status, lines.len());
    assert_eq!(outcome(link(vertex, fragment, "")), (0, 1));
    assert_eq!(outcome(link(vertex, fragment, "--deny E0301")), (1, 1));
    assert_eq!(outcome(link(vertex, fragment, "--allow E0301 --deny-warnings")), (0, 0));
    assert_eq!(
        outcome(link(&format!("#pragma esslc allow(E0301)\n{vertex}"), fragment, "--deny all")),
        (0, 0)
    );
}

#[test]
fn levels_make_no_binary_stale() {
    let mut options = esslc::Options::default();
    let [vertex, fragment] = [esslc::Stage::Vertex, esslc::Stage::Fragment]
        .map(|stage| esslc::compile(stage, &["void main() {}"], &options).into_result().unwrap());
    let program = esslc::link(&vertex, &fragment, &[], &options).into_result().unwrap();
    options.warnings.set("all", esslc::WarningLevel::Deny).unwrap();
    assert!(program.was_built_with(&options));
}

#[test]
fn a_thing_is_said_once_for_a_macro_but_each_time_for_its_arguments() {
    let source = "#define HASH(x) (x * 43758.5)\nvoid main() { HASH(f);\nHASH(f); HASH(f); }";
    assert_eq!(headings(source, ""), (0, "3:15: warning[C0012]".to_owned()));
    assert_eq!(headings(&format!("#pragma esslc allow(C0012)\n{source}"), ""), (0, String::new()));
    let source = format!("uniform mediump float f;\n{source}");
    let human = run(&[("a.vert", &source)], "check a.vert --message-format human").1.join("\n");
    assert!(human.contains("the same goes for 2 more uses"), "{human}");

    let source = "#define SCALE(x) (f * x)\nvoid main() { SCALE(1e5);\nSCALE(1e5); }";
    assert_eq!(headings(source, ""), (0, "3:21: warning[C0012], 4:7: warning[C0012]".to_owned()));
    let source = "#define TWO 2\nvoid main() { f * TWO;\nf + TWO; }";
    assert_eq!(headings(source, ""), (1, "3:19: error[S0001]".to_owned()));
}

#[test]
fn a_constant_out_of_range_matters_only_where_it_can_run() {
    let library = "float unused() { return 1e5; }\nfloat used() { return 1e5; }\nconst float K = 1e5;\n";
    let said = headings(&format!("{library}void main() {{ used(); }}"), "").1;
    assert_eq!(said, "3:23: warning[C0012], 4:17: warning[C0012]");
    assert!(headings(library, "").1.starts_with("2:25: warning[C0012]"));
}
