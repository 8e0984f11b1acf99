//! The extensions of ES 3.0 phones, and the mistakes that their apps contain.

use crate::harness::{Build, ENGINES, run, values};
use crate::language::codes;
use esslc::Stage::{Fragment, Vertex};
use esslc::{Extensions, Leniency, Options, Profile};

/// A switch, the code of what it forgives, some globals, and statements that leave 7 in `r`. The uniform `u` is 2.
const MISTAKES: &[(&str, &str, &str, &str)] = &[
    ("version_300_features", "S0004", "", "r = float(int(u) * 11 % 15);"),
    ("version_300_features", "S0004", "", "int i = int(u); i <<= 2; r = float(~i ^ -16);"),
    ("version_300_features", "L0001", "const float W[] = float[](1.0, 3.0, 7.0);", "r = W[int(u)];"),
    ("version_300_features", "L0001", "", "float[7] a; r = float(a.length());"),
    ("version_300_features", "S0027", "", "float a[2], b[2]; a[1] = 5.0; b = a; r = b[1] + u;"),
    (
        "version_300_features",
        "S0004",
        "struct S { float f[2]; };",
        "S a, b; a.f[1] = u; r = a == b ? 0.0 : 7.0;",
    ),
    ("version_300_features", "S0004", "", "float a[1], b[1]; b[0] = 7.0; r = (u < 1.0 ? a : b)[0];"),
    (
        "version_300_features",
        "S0041",
        "struct S { float f[1]; }; S f() { S s; s.f[0] = 7.0; return s; }",
        "r = f().f[0];",
    ),
    ("sampler_choice", "S0004", "uniform sampler2D a, b;", "r = texture2D(u > 1.0 ? a : b, vec2(7.0)).x;"),
    (
        "hidden_parameter",
        "S0022",
        "float f(inout float t) { float t = t + 3.0; return t; }",
        "r = u; float x = f(r); r += x;",
    ),
    ("reserved_word_names", "L0003", "float output(float half) { return half + 5.0; }", "r = output(u);"),
    ("scalar_swizzle", "S0026", "", "r.x = dot(u.rr, vec2(1.0, 2.0)) + (1.0).s;"),
    ("variable_const", "S0013", "const float TWICE = u * 2.0;", "const float more = TWICE + 3.0; r = more;"),
];

fn shader(globals: &str, body: &str) -> String {
    format!("uniform float u; varying float r; {globals} void main() {{ {body} }}")
}

#[test]
fn each_mistake_is_forgiven_by_its_switch_and_refused_by_name_without() {
    let others = [
        ("uniform_initializer", "S0052", "uniform vec2 shift = vec2(0.25);".to_owned()),
        ("version_100_es", "P0001", "#version 100 es\n".to_owned()),
    ];
    let is_of_lenient3 =
        |name: &&str| Options::new(Profile::Lenient3).get(name) != Options::new(Profile::Lenient).get(name);
    for name in Options::names().filter(is_of_lenient3).filter_map(|name| name.strip_prefix("leniency.")) {
        assert!(MISTAKES.iter().any(|row| row.0 == name) || others.iter().any(|row| row.0 == name), "{name}");
    }
    let mistakes =
        MISTAKES.iter().map(|&(switch, code, globals, body)| (switch, code, shader(globals, body)));
    for (switch, code, source) in mistakes.chain(others) {
        for profile in [Profile::Es, Profile::Lenient, Profile::Es3] {
            let error = esslc::check(Vertex, &[&source], &Options::new(profile)).into_result().unwrap_err();
            assert_eq!(error.code(), code, "{source}");
            assert!(error.help().unwrap().contains("the `lenient3` profile accepts"), "{source}: {error:?}");
        }
        let mut options = Options::default();
        options.set(&format!("leniency.{switch}"), 1).unwrap();
        let found = codes(Vertex, &source, &options);
        assert!(
            found.contains(code) && found.split(' ').all(|each| each.ends_with('?')),
            "{source}: {found}"
        );
    }
}

#[test]
fn a_forgiven_mistake_does_what_its_author_meant() {
    for (.., globals, body) in MISTAKES {
        for (build, engine) in Build::ALL.into_iter().flat_map(|build| ENGINES.map(|engine| (build, engine)))
        {
            let shader =
                build.compile_with(Options::new(Profile::Lenient3), Vertex, &shader(globals, body)).unwrap();
            let outputs = run(&shader, engine, &values([("u", &[2.0])]), &[values([])]);
            assert_eq!(outputs[0].as_ref().unwrap()["r"], [7.0], "{body} at {build:?}");
        }
    }
}

#[test]
fn what_is_near_a_forgiven_mistake_is_still_refused() {
    let cases = [
        ("", "r = u % 2.0;", "S0004"),
        ("", "uint i;", "L0002"),
        ("uniform B { float f; };", "", "L0001"),
        ("uniform sampler2D a[2], b[2];", "u > 1.0 ? a : b;", "S0004"),
        ("void f(float t, float t) {}", "", "S0022"),
        ("void f(float t) { float t; float t; }", "", "S0022? S0022"),
        ("", "half h;", "L0003? L0002"),
        ("", "u.y;", "S0026"),
        ("", "const float c = u; c = 1.0;", "S0013? S0027"),
        ("", "const int n = int(u); float a[n];", "S0013? S0015"),
        ("uniform float v = u;", "", "S0052"),
    ];
    for (globals, body, expected) in cases {
        assert_eq!(
            codes(Vertex, &shader(globals, body), &Options::new(Profile::Lenient3)),
            expected,
            "{globals}{body}"
        );
    }
}

#[test]
fn exact_ints_have_32_bits() {
    let source =
        "float holds[16777217 - 16777216 == 1 && 2147483647 + 1 < 0 && 99999999999 == 0x7FFFFFFF ? 1 : 0];";
    assert_eq!(codes(Vertex, source, &Options::new(Profile::Lenient3)), "");
    assert_eq!(codes(Vertex, source, &Options::new(Profile::Es3)), "S0017");
}

/// An extension, a version's first line, and a fragment shader that needs it there.
const USES: &[(&str, &str, &str)] = &[
    ("EXT_shader_framebuffer_fetch", "", "void main() { gl_LastFragData[3]; }"),
    ("EXT_shader_framebuffer_fetch", "#version 300 es", "layout(location = 1) inout lowp vec3 color;"),
    ("ARM_shader_framebuffer_fetch", "", "lowp vec4 gl_LastFragColorARM;"),
    ("ARM_shader_framebuffer_fetch", "#version 300 es", "void main() { gl_LastFragColorARM; }"),
    ("EXT_blend_func_extended", "", "void main() { gl_SecondaryFragDataEXT[0] = gl_FragData[0] = vec4(1); }"),
    ("EXT_blend_func_extended", "#version 300 es", "int a[gl_MaxDualSourceDrawBuffersEXT];"),
    (
        "EXT_blend_func_extended",
        "#version 300 es",
        "layout(location = 0) out int a; layout(index = 1, location = 0) out int b;",
    ),
    ("EXT_shadow_samplers", "", "uniform sampler2DShadow depths;"),
    ("OES_EGL_image_external_essl3", "#version 300 es", "uniform samplerExternalOES video;"),
];

#[test]
fn an_extension_must_be_offered_and_enabled() {
    for (name, version, body) in USES {
        let enabled = format!("{version}\n#if GL_{name}\n#extension GL_{name} : require\n#endif\n{body}");
        let bare = format!("{version}\n{body}");
        assert_eq!(codes(Fragment, &enabled, &Options::new(Profile::Es3)), "", "{enabled}");
        assert_eq!(codes(Fragment, &bare, &Options::new(Profile::Es3)), "C0009", "{bare}");
        assert_eq!(codes(Fragment, &bare, &Options::new(Profile::Lenient3)), "C0009?", "{bare}");

        let mut older = Options::new(Profile::Lenient);
        (older.version_300, older.extensions, older.leniency) =
            (true, Extensions::all(true), Leniency::all(true));
        let undefined = format!("{version}\n#ifdef GL_{name}\n#error\n#endif");
        for options in [older, Options::new(Profile::WebGl2)] {
            assert_eq!(codes(Fragment, &undefined, &options), "");
            for source in [&bare, &format!("{version}\n#extension GL_{name} : require")] {
                let error = esslc::check(Fragment, &[source], &options).into_result().unwrap_err();
                assert!(error.help().unwrap().starts_with("the `es3` profile offers it"), "{error:?}");
            }
        }
    }
}

#[test]
fn the_extensions_have_their_rules() {
    let cases = [
        ("", "highp vec4 gl_LastFragData[1];", "C0001"),
        ("", "void f() { gl_LastFragData[0]; } lowp vec4 gl_LastFragData[gl_MaxDrawBuffers];", "C0001"),
        ("", "void main() { gl_LastFragData[0] = vec4(1); }", "S0027"),
        ("", "void main() { gl_SecondaryFragDataEXT[1]; }", "S0020"),
        ("", "void main() { gl_FragData[0] = gl_SecondaryFragColorEXT = vec4(1); }", "C0010"),
        ("#version 300 es", "void main() { gl_LastFragData[0]; gl_SecondaryFragColorEXT; }", "L0002 L0002"),
        ("#version 300 es", "out int a, b;", ""),
        ("#version 300 es", "inout bool a;", "S0058"),
        ("#version 300 es", "layout(index = 1) out int a;", "S0059"),
        ("#version 300 es", "layout(location = 0, index = 2) out int a;", "S0059"),
        ("#version 300 es", "layout(location = 0, index = 1) inout int a;", "S0059"),
        ("#version 300 es", "layout(location = 1, index = 1) out int a;", "C0014"),
        ("#version 300 es", "layout(location = 0, index = 1) out int a, b;", "C0014"),
    ];
    let directives =
        "#extension GL_EXT_shader_framebuffer_fetch : enable\n#extension GL_EXT_blend_func_extended : enable";
    for (version, body, expected) in cases {
        assert_eq!(
            codes(Fragment, &format!("{version}\n{directives}\n{body}"), &Options::new(Profile::Es3)),
            expected,
            "{body}"
        );
    }
}

#[test]
fn the_last_colour_has_its_declared_precision_and_only_the_buffers_that_are_named() {
    let text = |body: &str| {
        let source = format!("#extension GL_EXT_shader_framebuffer_fetch : require\n{body}");
        Build::O1.compile_with(Options::new(Profile::Es3), Fragment, &source).unwrap().to_string()
    };
    let first = text(
        "lowp vec4 gl_LastFragData[gl_MaxDrawBuffers]; void main() { gl_FragColor = gl_LastFragData[0]; }",
    );
    assert!(first.contains("low vec4[1] = gl_LastFragData"), "{first}");
    let second = text("void main() { gl_FragColor = gl_LastFragData[1]; }");
    assert!(second.contains("medium vec4[4] = gl_LastFragData"), "{second}");
}
