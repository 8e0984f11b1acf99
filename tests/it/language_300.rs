//! Which shaders of GLSL ES 3.00 are accepted, and by which profiles.

use crate::language::codes;
use esslc::Stage::{self, Fragment, Vertex};
use esslc::{Options, Precision, PrecisionFormat, Profile, ScalarKind, Version};

#[track_caller]
fn assert_shaders(stage: Stage, profile: Profile, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let found = codes(stage, &format!("#version 300 es\n{source}"), &Options::new(profile));
        assert_eq!(found, *expected, "{source}");
    }
}

/// Checks bodies of a vertex shader's `main`.
#[track_caller]
fn assert_bodies(profile: Profile, cases: &[(&str, &str)]) {
    const GLOBALS: &str = "struct S { float f; }; struct A { float f[2]; }; uniform sampler2D t[2]; uniform int n;
        uniform uint u; uniform B { vec4 v[2]; } b[2]; int g; void touch() { g++; } int[2] two() { return int[](1, 2); }";
    for (body, expected) in cases {
        assert_shaders(Vertex, profile, &[(&format!("{GLOBALS} void main() {{ {body} }}"), expected)]);
    }
}

#[test]
fn only_the_newer_profiles_accept_it() {
    for profile in [Profile::Es, Profile::WebGl, Profile::Lenient] {
        assert_shaders(Vertex, profile, &[("", "P0007")]);
    }
    for profile in [Profile::Es3, Profile::WebGl2, Profile::Lenient3] {
        assert_shaders(Vertex, profile, &[("in uint a;", "")]);
        let options = Options::new(profile);
        assert_eq!(codes(Vertex, "attribute float uint;", &options), "");
        assert_eq!(
            options.precision_format(Fragment, ScalarKind::Uint, Precision::High),
            PrecisionFormat::INT_32
        );
        assert_eq!(options.exact_ints, profile == Profile::Lenient3);
    }
}

#[test]
fn the_version_is_on_the_first_line() {
    let cases = [
        ("\u{FEFF} \t# version\t300 es // now\r\n", "", ""),
        ("\n#version 300 es\n", "P0005", "P0005?"),
        ("// Title\n#version 300 es\n", "P0005", "P0005?"),
        ("#version 300 es\n#version 300 es\n", "P0005", "P0005?"),
        ("#define A\n#version 300 es\n", "P0005", "P0005"),
        ("#version 300\n", "P0001", "P0001"),
        ("#version 300 es core\n", "P0001", "P0001"),
        ("#version 310 es\n", "P0007", "P0007"),
    ];
    for (source, strict, lenient) in cases {
        let found =
            [Profile::Es3, Profile::Lenient3].map(|profile| codes(Vertex, source, &Options::new(profile)));
        assert_eq!(found, [strict, lenient], "{source:?}");
    }
}

#[test]
fn the_version_of_a_source_is_found_however_it_is_saved() {
    let utf16: Vec<u8> = "\u{FEFF}#version 300 es\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Version::of_source(&[utf16]), Version::Es300);
    assert_eq!(Version::of_source(&["/* Title */\n#vers", "ion 300 es"]), Version::Es300);
    for source in ["", "#version 100", "#version 310 es", "// #version 300 es"] {
        assert_eq!(Version::of_source(&[source]), Version::Es100, "{source}");
    }
}

#[test]
fn macros_follow_the_version() {
    let mut options = Options::new(Profile::Es3);
    options.fragment_highp = false;
    let source = "#version 300 es
        #if __VERSION__ == 300u && GL_FRAGMENT_PRECISION_HIGH && !defined GL_EXT_shader_texture_lod
        highp float f;
        #endif
        void main() { f = gl_FragCoord.x; }";
    assert_eq!(codes(Fragment, source, &options), "");
}

#[test]
fn numbers_and_names() {
    let long = |length| format!("int {};", "a".repeat(length));
    let cases = [
        ("uint a = 0xFFFFFFFFu + 017U + 0u; float b = 1.f + .5F + 1e3f; int packed;", ""),
        ("int a = 4294967296;", "L0001"),
        ("float a = 1f;", "L0001"),
        ("uint a = 1.0u;", "L0001"),
        ("uint a = 09u;", "L0001"),
        ("int a__b;", "C0001?"),
        ("int sample;", "L0003"),
        (&long(1_024), ""),
        (&long(1_025), "L0001"),
    ];
    assert_shaders(Vertex, Profile::Es3, &cases);
}

#[test]
fn constant_expressions_are_folded() {
    let truths = [
        "0xFFFFFFFF == -1 && 2147483648 == -2147483647 - 1 && -1u == 4294967295u && 16777217 != 16777216",
        "7 % 4 == 3 && (6 & 3 | 8 ^ 1) == 11 && ~0u >> 31 == 1u && -8 >> 1u == -4 && 1 << 2 + 1 == 8",
        "table[2u] == 5 && table.length() == 3 && int[](4, 5)[1] == 5 && table == int[3](-1, 0, 5)",
        // The same bits are a NaN and a negative zero as floats, but not as ints.
        "Pair(-1, 0.0) == Pair(-1, -0.0) && Pair(0x80000000, 0.0) != Pair(0, 0.0)",
        "Pair[](Pair(1, 2.0), Pair(-1, 0.0)) == Pair[2](Pair(1, 2.0), Pair(-1, -0.0))",
        "mat2x3(1, 2, 3, 4, 5, 6)[1] == vec3(4, 5, 6) && mat2x2(1.0) == mat2(1.0) && lengths.length() == 4",
        "gl_MaxDrawBuffers == 4 && gl_MinProgramTexelOffset == -8 && gl_MaxProgramTexelOffset == 7",
        "gl_MaxVertexOutputVectors == 16 && gl_MaxFragmentInputVectors == 16",
    ];
    for truth in truths {
        let source = format!(
            "struct Pair {{ int i; float f; }}; const int table[] = int[](-1, 0, 5); uniform float lengths[4u];
            float holds[({truth}) ? 1 : 0];"
        );
        assert_shaders(Vertex, Profile::WebGl2, &[(&source, "")]);
    }
}

#[test]
fn operators_take_their_types() {
    let cases = [
        ("uvec2 x = u % uvec2(3u); x <<= n; x >>= ivec2(1); x &= u; x = ~x ^ u; x++; x = -x; g <<= u;", ""),
        (
            "mat2x3 m; vec3 a = m * vec2(1); vec2 c = a * m; mat4x3 p = m * mat4x2(1); m *= mat2(1); m /= m;",
            "",
        ),
        ("mat2x3 m; m * vec3(1);", "S0004"),
        ("mat2x3 m; m + mat3x2(1);", "S0004"),
        ("mat2x3 m; m[2];", "S0020"),
        ("mat2x3 m; vec3 a; a *= m;", "S0004"),
        ("g &= ivec2(1);", "S0004"),
        ("u < n;", "S0004"),
        ("~1.0;", "S0004"),
        ("const int c = (1, 2);", "S0013"),
    ];
    assert_bodies(Profile::Es3, &cases);
}

#[test]
fn arrays_are_values() {
    let cases = [
        (
            "int a[] = two(), c[2] = a; a = c; bool same = a == two(); int[] d = a, e = int[](1); g = e[0];",
            "",
        ),
        ("S[2] a = S[](S(1.0), S(2.0)); S[] c = a; S[2]; A d = A(float[2](1.0, 2.0)); d == d;", ""),
        ("const int c = t.length() + b.length() + b[0].v.length();", ""),
        ("const int c = two().length();", "S0013"),
        ("int a[3] = two();", "S0001"),
        ("t == t;", "S0004"),
        ("sampler2D[](t[0]);", "S0007"),
        ("float[]();", "S0009"),
        ("b[0] = b[1];", "S0027"),
        ("b[0], 1;", "S0004"),
        ("b[0].v[n]; b[1].v[0].x = 1.0;", "S0027"),
    ];
    assert_bodies(Profile::Es3, &cases);
}

#[test]
fn webgl_2_allows_any_loop_or_index_but_less_of_other_things() {
    let choices =
        ["int a[2]; a = n > 0 ? a : a;", "A a; a = (g++, a);", "n > 0 ? touch() : touch();", "touch(), g++;"];
    assert_bodies(Profile::Es3, &choices.map(|body| (body, "")));
    assert_bodies(Profile::WebGl2, &choices.map(|body| (body, "S0004")));
    assert_bodies(Profile::WebGl2, &[("int a[2]; while (g < n) a[g++] = 1;", "X0001?")]);
    let options = Options::new(Profile::WebGl2);
    let late = "uniform float u; float copy = u;\n#extension all : warn\n";
    assert_eq!(codes(Vertex, late, &options), "S0012? P0001?");
    assert_shaders(
        Vertex,
        Profile::WebGl2,
        &[(late, "P0001"), ("uniform float u; float copy = u;", "S0012")],
    );
    assert_eq!(codes(Vertex, "void main() { while (false) {} }", &options), "X0001");
}

#[test]
fn a_switch_is_no_loop_and_spoils_none() {
    let cases = [
        ("switch (n) {} switch (u) { case 0u: default: ; }", ""),
        ("for (int i = 0; i < 4; i++) switch (i) { case 0: continue; case 1: if (n > 0) break; g++; }", ""),
        ("for (int i = 0; i < 4; i++) switch (n) { case 0: i++; }", "X0003?"),
        ("int i = 0; while (i < 4) { switch (n) { case 0: continue; } i++; }", "X0001?"),
        ("int i = 0; switch (n) { case 0: i = 1; case 1: for (; i < 4; i++) {} }", "X0006?"),
        ("switch (n) { case 0: int a; case 1: int a; }", "S0022"),
        ("switch (n) { case 0: int a; } a;", "L0002"),
        ("switch (n) { case 0: switch (n) { case 0: continue; } }", "C0008"),
    ];
    assert_bodies(Profile::Es3, &cases);
    let results = [
        ("case 0: return 1; break; case 1: default: return 2;", ""),
        ("case 0: return 1;", "S0040?"),
        ("case 0: if (n > 0) break; default: return 2;", "S0040?"),
        ("default: return 1; case 0: n++;", "S0040?"),
    ];
    for (body, expected) in results {
        assert_shaders(
            Vertex,
            Profile::Es3,
            &[(&format!("int f(int n) {{ switch (n) {{ {body} }} }}"), expected)],
        );
    }
}

#[test]
fn inputs_outputs_and_blocks() {
    let vertex = [
        ("layout(location = 12u) in mat4x2 m; invariant flat centroid out highp ivec2 i[2];", ""),
        ("struct S { mat2 m; int i; }; flat out S s; invariant s, gl_Position;", ""),
        ("layout(location = 13) in mat4x2 m;", "C0014"),
        ("layout(location = 4294967295u) in mat2 m;", "C0014"),
        ("in float a[2];", "S0049"),
        ("in bool;", "S0049"),
        ("in float a = 1.0;", "S0050"),
        ("void f() { out float a; }", "S0047"),
        ("flat smooth out float a;", "C0003"),
        ("out centroid float a;", "C0003"),
        ("void f() { gl_VertexID = 1; }", "S0027"),
        ("layout(row_major) uniform; uniform B { uniform layout(column_major) mat2 m; };", "C0003"),
        ("uniform B { int a; } b; int a; void f() { int B; }", ""),
        ("uniform B { int a; }; int B;", "S0024"),
        ("uniform B { int a; } b[];", "S0018"),
        ("uniform B { int a[]; };", "S0018"),
        ("struct S { int i; } f() { return S(1); } S s;", ""),
        ("uniform float length; int f(); int f(); int f() { return 1; }", ""),
    ];
    assert_shaders(Vertex, Profile::Es3, &vertex);
    let fragment = [
        ("invariant out uvec2 a[4]; void main() { a[3][a[0].x] = 1u; gl_FragDepth = 0.5; }", ""),
        ("layout(location = 3) out int a; layout(location = 0) out int b[3];", ""),
        ("layout(location = 1) out int a; layout(location = 0) out int b[3];", "C0014"),
        ("layout(location = 1) out int a, b;", "C0014"),
        ("out int a, b;", "C0014 C0014"),
        ("out int a[5];", "C0014"),
        ("flat out int a;", "C0003"),
        ("layout(location = 0) in lowp float a;", "S0060"),
    ];
    assert_shaders(Fragment, Profile::Es3, &fragment);
}

#[test]
fn an_option_reads_back_as_it_was_set() {
    let mut options = Options::default();
    for (name, value) in Options::names().flat_map(|name| [(name, 1), (name, 0)]) {
        options.set(name, value).unwrap();
        assert_eq!(options.get(name), Some(value), "{name}");
    }
    assert_eq!(options.get("limits.optimize"), None);
}
