//! Which shaders are accepted: the rules of GLSL ES 1.00, the profiles and their switches.

use esslc::Stage::{self, Fragment, Vertex};
use esslc::{Options, Precision, PrecisionFormat, Profile, ScalarKind};

/// The codes of a shader's diagnostics, with a `?` after each that is a warning.
pub fn codes(stage: Stage, source: &str, options: &Options) -> String {
    let outcome = esslc::check(stage, &[source], options);
    let mark = |each: &esslc::Diagnostic| if each.severity() == esslc::Severity::Warning { "?" } else { "" };
    outcome
        .diagnostics
        .iter()
        .map(|each| format!("{}{}", each.code(), mark(each)))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Checks bodies of a vertex shader's `main`.
#[track_caller]
fn assert_bodies(options: &Options, cases: &[(&str, &str)]) {
    const GLOBALS: &str =
        "struct S { float f; }; struct A { float f[2]; }; uniform sampler2D t[2]; uniform int n;
        uniform vec4 u[4]; int g; void touch() { g++; } void set(out int x) { x = 0; }";
    for (body, expected) in cases {
        assert_eq!(
            codes(Vertex, &format!("{GLOBALS} void main() {{ {body} }}"), options),
            *expected,
            "{body}"
        );
    }
}

#[test]
fn corners_of_the_grammar_and_of_scoping() {
    let cases = [
        ("float; S; float, a; S, b, c[2], d = S(1.0); b = c[1] = d; touch(void);", ""),
        ("S S = S(1.0); S.f = 2.0;", ""),
        ("int n = n; { int n = n + 1; }", ""),
        ("if (n > 0) if (n > 1) g = 1; else g = 2;", ""),
        ("n > 0 ? touch() : touch(); (g) = 1; n > 0 ? g : g = 2;", ""),
        ("{ struct S { int i; }; S s = S(1); } S s = S(1.0);", ""),
        ("(touch)();", "L0001"),
        ("void local();", "L0001"),
        ("if (true) int a; a = 1;", "L0002"),
        ("for (int i = 0; i < 2; i++) { int i; }", "S0022"),
        ("A a, b; a = b;", "S0027"),
        ("A a; (a, a).f[0];", ""),
        ("A a; bool b = a == a;", "S0004"),
        ("texture2D(n > 0 ? t[0] : t[1], vec2(0.0));", "S0004"),
        ("set(n);", "S0027"),
        ("set(g + 1);", "S0027"),
        ("vec2 v; v *= mat2(1.0); mat2 m; m *= v;", "S0004"),
        ("g += 1.0;", "S0004"),
        ("float f = 1.0; f.x;", "S0026"),
        ("mat3(mat2(1.0), 1.0);", "S0007"),
    ];
    assert_bodies(&Options::default(), &cases);
}

#[test]
fn constant_expressions_are_folded() {
    let truths = [
        "7 / -2 == -3 && 1 + 2 * 3 - 4 == 3 && 010 + 0x10 == 24",
        "(true || false && false) && !(true ^^ true) && 1 < 2 == true",
        "(false ? 1 : true ? 2 : 3) == 2 && (1, 2) == 2",
        "vec4(1, 2, 3, 4).wzy.yx == vec2(3, 4) && mat2(1, 2, 3, 4)[1][0] == 3.0",
        "outer.inner.v.y == 3.0 && outer == Outer(1, Inner(vec2(2, 3))) && outer.inner != Inner(vec2(2))",
        "dot(vec2(1, 2), vec2(3, 4)) == 11.0 && all(lessThan(ivec2(1), ivec2(2, 3)))",
        "gl_MaxDrawBuffers == 4 && gl_MaxVertexAttribs == 16",
    ];
    for truth in truths {
        let source = format!(
            "struct Inner {{ vec2 v; }}; struct Outer {{ int i; Inner inner; }};
            const Outer outer = Outer(1, Inner(vec2(2, 3))); float holds[({truth}) ? 1 : 0];"
        );
        assert_eq!(codes(Vertex, &source, &Options::default()), "", "{truth}");
    }
}

#[test]
fn loops_that_are_not_counted_say_why() {
    let cases = [
        ("for (float x = 1.0; 0.0 < x; x = x - 0.25) {}", ""),
        ("int i = 0; touch(); for (; i < 4; ++i) {}", ""),
        ("int i = 0; while (i < 4) { touch(); i += 2; }", ""),
        ("do {} while (false);", ""),
        ("int i = 0; while (i < 4) { if (n > 0) continue; i++; }", "X0001?"),
        ("int i = 0; while (i < 4) { i++; i++; }", "X0003?"),
        ("int i = 0; if (n > 0) i = 1; for (; i < 4; i++) {}", "X0006?"),
        ("int i = 0; for (int j = 0; j < 2; j++) for (; i < 4; i++) {}", "X0006?"),
        ("for (int i = 0; i < 4; i++) set(i);", "X0003?"),
        ("for (g = 0; g < 4; g++) touch();", "X0003?"),
        ("for (int i = 0; i < 4; i += n) {}", "X0007?"),
        ("for (int i = 0; i < 4; i--) {}", "X0008?"),
        ("for (;;) {}", "X0005?"),
    ];
    assert_bodies(&Options::default(), &cases);
}

#[test]
fn webgl_allows_only_the_loops_and_indices_of_appendix_a() {
    let cases = [
        ("for (int i = 0; i < 2; ++i) texture2D(t[1 - int(abs(float(i)))], vec2(0.0));", ""),
        ("gl_Position = u[n];", ""),
        ("for (int i = 0; i < 4; i--) {}", "X0008?"),
        ("int i = 0; while (i < 4) i++;", "X0001"),
        ("int i; for (i = 0; i < 4; i++) {}", "X0006"),
        ("for (int i = 0, j = 0; i < 4; i++) {}", "X0006"),
        ("for (int i = 0; 4 > i; i++) {}", "X0005"),
        ("for (int i = 0; i < 4; i = i + 1) {}", "X0005"),
        ("for (int i = 0; i < 4;) { i++; }", "X0005"),
        ("for (int i = 0; i < 4; i++) for (int j = 0; j < i; j++) {}", "X0007"),
        ("texture2D(t[n], vec2(0.0));", "C0011"),
        ("gl_Position[n] = 1.0;", "C0011"),
    ];
    assert_bodies(&Options::new(Profile::WebGl), &cases);
    let mut strict = Options::default();
    strict.strict_loops = true;
    assert_bodies(&strict, &[("for (int i = 0; i < 4; i--) {}", "X0008"), ("do {} while (false);", "X0001")]);
}

#[test]
fn webgl_has_limits_and_allowances_of_its_own() {
    let nested =
        "struct A { int i; }; struct B { A a; }; struct C { B b; }; struct D { C c; }; struct E { D d; };";
    let cases = [
        (nested, "", "E0001"),
        (&format!("int {};", "a".repeat(257)), "", "E0001"),
        ("int _webgl_a;", "", "C0001"),
        ("#ifndef GL_EXT_frag_depth\n#error\n#endif", "", "P0002"),
        ("uniform int u; int g = u + 1;", "S0012", "S0012?"),
        ("attribute float a; float g = a;", "S0012", "S0012"),
        ("int a;\n#extension all : warn", "P0001", "P0001?"),
        ("int a;\n#extension GL_EXT_frag_depth : disable", "P0001", "P0001 P0003?"),
        ("float g = gl_DepthRange.far;", "S0012", "S0012"),
        ("int a__b;", "C0001", "C0001?"),
        ("#define HAS(x) defined x\n#define D defined\n#if 0 || D A\n#endif", "", "P0001"),
    ];
    for (source, es, webgl) in cases {
        assert_eq!(
            [Profile::Es, Profile::WebGl].map(|it| codes(Vertex, source, &Options::new(it))),
            [es, webgl],
            "{source}"
        );
    }
}

#[test]
fn each_switch_of_leniency_forgives_its_own_mistake_alone() {
    let mistakes = [
        ("missing_precision", "uniform float u;"),
        ("late_extension", "int a;\n#extension GL_EXT_frag_depth : enable"),
        ("missing_extension_directive", "void main() { gl_FragDepthEXT = 0.0; }"),
        ("global_initializer_reads_globals", "int a = 1; int b = a;"),
        ("any_global_initializer", "int f() { return 1; } int a = f();"),
        ("float_suffix", "lowp float a = 1.0f;"),
        (
            "int_to_float",
            "void f(lowp float a, int b) {} void main() { f(1, 2); gl_FragColor = max(gl_FragCoord / 2, 0); }",
        ),
        ("macro_redefinition", "#define A 1\n#define A 2\nint a[A - 1];"),
        ("tokens_after_directive", "#if 1\n#else A\n#endif B"),
        ("late_version", "#define A\n#version 100"),
        ("stray_semicolon", "void main() {};"),
        ("double_underscore", "int a__b;"),
        ("gl_macro_names", "#define GL_MINE"),
        ("token_pasting", "#define V(n) ivec##n\nV(2) a;"),
        ("builtin_redefinition", "int sign(lowp float a) { return 1; } void main() { int a = sign(1.0); }"),
        ("undefined_in_if", "#if A\n#error\n#endif"),
        ("result_precision_mismatch", "lowp int f(); int f() { return 1; }"),
    ];
    let of_the_linker = |name: &String| name.contains("uniform_precision");
    let is_on =
        |name: &&str| name.starts_with("leniency.") && Options::new(Profile::Lenient).get(name) == Some(1);
    let switches: Vec<_> = Options::names().filter(is_on).map(String::from).collect();
    assert_eq!(switches.iter().filter(|name| !of_the_linker(name)).count(), mistakes.len());
    for (own, source) in mistakes {
        let strict = esslc::check(Fragment, &[source], &Options::default());
        assert!(strict.diagnostics[0].help().is_some_and(|help| help.contains("`lenient`")), "{own}");
        assert!(esslc::check(Fragment, &[source], &Options::new(Profile::Lenient)).value.is_some(), "{own}");
        for switch in &switches {
            let mut options = Options::default();
            options.set(switch, 1).unwrap();
            let outcome = esslc::check(Fragment, &[source], &options);
            let is_wider =
                own == "global_initializer_reads_globals" && switch.ends_with("any_global_initializer");
            assert_eq!(outcome.value.is_some(), switch.ends_with(own) || is_wider, "{own} with {switch}");
            assert!(!outcome.diagnostics.is_empty(), "{own} with {switch}");
        }
    }
}

#[test]
fn each_extension_needs_both_its_switch_and_its_directive() {
    let uses = [
        (
            "standard_derivatives",
            "GL_OES_standard_derivatives",
            "void main() { fwidth(gl_FragCoord); int flat_[int(dFdx(2.0)) + 1]; }",
        ),
        (
            "texture_3d",
            "GL_OES_texture_3D",
            "uniform sampler3D s; void main() { texture3DProj(s, vec4(1.0), 1.0); }",
        ),
        (
            "egl_image_external",
            "GL_OES_EGL_image_external",
            "uniform samplerExternalOES s; void main() { texture2D(s, vec2(0)); }",
        ),
        (
            "shader_texture_lod",
            "GL_EXT_shader_texture_lod",
            "uniform sampler2D s; void main() { texture2DLodEXT(s, vec2(0), 1.0); }",
        ),
        ("frag_depth", "GL_EXT_frag_depth", "void main() { gl_FragDepthEXT = 0.5; }"),
        ("draw_buffers", "GL_EXT_draw_buffers", "void main() { gl_FragData[3] = vec4(1.0); }"),
    ];
    for (switch, name, source) in uses {
        let mut options = Options::default();
        let with = |behavior| format!("#extension {name} : {behavior}\n{source}");
        let verdicts =
            ["require", "warn", "disable"].map(|behavior| codes(Fragment, &with(behavior), &options));
        assert_eq!(verdicts, ["", "C0009?", "C0009"], "{name}");
        assert!(esslc::compile(Fragment, &[with("enable")], &options).value.is_some(), "{name}");
        options.set(&format!("extensions.{switch}"), 0).unwrap();
        assert_eq!(codes(Fragment, &with("require"), &options), "P0003", "{name}");
    }
    let own =
        "int samplerExternalOES; lowp float dFdx(lowp float x) { return x; } void main() { dFdx(1.0); }";
    assert_eq!(codes(Fragment, own, &Options::default()), "");
}

#[test]
fn default_precisions_are_scoped_and_inherited() {
    let options = Options::default();
    assert_eq!(codes(Fragment, "void f() { precision lowp float; { float a = 3.0; } }", &options), "C0012?");
    assert_eq!(codes(Fragment, "void f() { { precision lowp float; } float a; }", &options), "S0032");
}

#[test]
fn a_device_without_fragment_highp() {
    let mut options = Options::default();
    options.set_precision_format(Fragment, ScalarKind::Float, Precision::High, PrecisionFormat::UNSUPPORTED);
    assert_eq!(
        options.precision_format(Fragment, ScalarKind::Int, Precision::High),
        PrecisionFormat::UNSUPPORTED
    );
    assert_eq!(options.precision_format(Vertex, ScalarKind::Int, Precision::High), PrecisionFormat::INT);
    let source = "#ifndef GL_FRAGMENT_PRECISION_HIGH\nhighp int a;\n#else\n#error\n#endif";
    assert_eq!([Vertex, Fragment].map(|stage| codes(stage, source, &options)), ["", "P0004"]);
}

#[test]
fn options_are_set_by_name() {
    let mut options = Options::default();
    assert!(Options::names().all(|name| options.set(name, 7).is_ok()));
    assert_eq!((options.limits.draw_buffers, options.restrictions.simple_loops), (7, true));
    let error = options.set("float_suffix", 1).unwrap_err().to_string();
    assert!(error.ends_with("did you mean `leniency.float_suffix`?"), "{error}");
}

#[test]
fn lenient_keeps_the_functions_of_ints_that_other_versions_have() {
    let cases = [
        (
            "int i = max(n, 1); ivec2 v = clamp(ivec2(n), 0, 3); i = sign(abs(i));",
            "C0005? C0005? C0005? C0005?",
        ),
        ("float f = min(n, 1.5);", "C0005?"),
        ("float f = floor(n);", "C0005?"),
    ];
    assert_bodies(&Options::new(Profile::Lenient), &cases);
    let truth = "float holds[max(7, 1) / 2 * 2 == 6 && abs(-3) / 2 == 1 ? 1 : 0];";
    assert_eq!(codes(Vertex, truth, &Options::new(Profile::Lenient)), "C0005? C0005?");
}

#[test]
fn a_vertex_shader_gets_gradients_from_the_extension_but_no_second_name_for_levels() {
    let calling = |call| {
        let source = format!(
            "#extension GL_EXT_shader_texture_lod : enable\nuniform samplerCube s; void main() {{ {call}; }}"
        );
        codes(Vertex, &source, &Options::default())
    };
    assert_eq!(calling("textureCubeGradEXT(s, vec3(1), vec3(0), vec3(0))"), "");
    assert_eq!(calling("textureCubeLodEXT(s, vec3(1), 0.0)"), "C0005");
}
