//! Calls of built-in functions: which each version and profile accepts, their precision, and their effects.

use crate::harness::{Build, ENGINES, run, values};
use crate::language::codes;
use esslc::Stage::{self, Fragment, Vertex};
use esslc::il::Opcode;
use esslc::{Options, Precision, Profile};

const SAMPLERS_300: &str = "#version 300 es
    precision highp float; uniform sampler2D s; uniform lowp isampler3D i; uniform lowp samplerCube cube;
    uniform lowp sampler2DArrayShadow layers; uniform ivec2 n; uniform vec4 u;";

#[track_caller]
fn assert_codes(profile: Profile, stage: Stage, globals: &str, cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        let source = format!("{globals}\nvoid main() {{ {body} }}");
        assert_eq!(codes(stage, &source, &Options::new(profile)), *expected, "{body} in {profile:?}");
    }
}

/// Runs a vertex shader that writes `result`, with `u` set to 2.5, -1.25, 7, 3.
#[track_caller]
fn assert_result(options: &Options, source: &str, expected: [f32; 4]) {
    for build in Build::ALL {
        let shader = build.compile_with(options.clone(), Vertex, source).unwrap();
        for engine in ENGINES {
            let outputs = run(&shader, engine, &values([("u", &[2.5, -1.25, 7.0, 3.0])]), &[values([])]);
            assert_eq!(
                outputs[0].as_ref().unwrap()["result"],
                expected,
                "{build:?} on {engine:?}:\n{shader}"
            );
        }
    }
}

#[test]
fn signatures_tie_their_kinds_and_sizes_together() {
    let cases = [
        ("ivec4 a = texture(i, u.xyz); float b = textureGrad(layers, u, u.xy, u.zw);", ""),
        ("ivec3 a = textureSize(layers, 0); ivec2 b = textureSize(cube, 1);", ""),
        ("mat2x3 a = outerProduct(u.xyz, u.xy); mat3x2 b = transpose(a);", ""),
        ("vec4 a = texture(i, u.xyz);", "S0001"),
        ("texture(layers, u, 1.0);", "C0005"),
        ("texelFetch(cube, ivec3(0), 0);", "C0005"),
        ("textureOffset(cube, u.xyz, ivec3(0));", "C0005"),
        ("textureLodOffset(s, u.xy, 0, ivec2(0));", "C0005"),
        ("inverse(mat2x3(1.0));", "C0005"),
        ("matrixCompMult(mat2x3(1.0), mat3x2(1.0));", "C0005"),
        ("abs(1u); max(1u, 1); mix(u, u, true); min(1, n);", "C0005 C0005 C0005 C0005"),
        ("modf(u.x, u.y);", "S0027"),
        ("float f; const float c = modf(1.5, f);", "S0013"),
    ];
    assert_codes(Profile::Es3, Fragment, SAMPLERS_300, &cases);
    assert_codes(Profile::Es3, Vertex, SAMPLERS_300, &[("texture(s, u.xy, 1.0); dFdx(u);", "C0005 C0005")]);
    assert_codes(
        Profile::Lenient3,
        Vertex,
        SAMPLERS_300,
        &[("textureLodOffset(s, u.xy, 0, ivec2(0));", "C0005?")],
    );
}

#[test]
fn a_texel_offset_is_a_constant_within_the_limits() {
    for (profile, outside) in [(Profile::Es3, "C0015?"), (Profile::WebGl2, "C0015")] {
        let cases = [
            ("const int k = 4; textureOffset(s, u.xy, ivec2(-2 * k, 7), u.z);", ""),
            ("textureOffset(s, u.xy, n);", "C0015"),
            ("textureOffset(s, u.xy, ivec2(0, 8));", outside),
            ("texelFetchOffset(i, ivec3(0), 0, ivec3(0, 0, -9));", outside),
            // No instruction can hold this one.
            ("textureGradOffset(s, u.xy, u.xy, u.zw, ivec2(256));", "C0015"),
        ];
        assert_codes(profile, Fragment, SAMPLERS_300, &cases);
    }
}

#[test]
fn some_results_have_a_precision_of_their_own() {
    for (value, expected) in [
        ("uintBitsToFloat(bits)", Precision::High),
        ("unpackUnorm2x16(bits).x", Precision::High),
        ("unpackHalf2x16(bits).x", Precision::Medium),
        ("float(textureSize(s, 0).x)", Precision::High),
        ("texelFetch(s, ivec2(0), 0).x", Precision::Low),
    ] {
        let source = format!(
            "#version 300 es\nuniform lowp uint bits; uniform lowp sampler2D s; uniform lowp float f; out highp float o;
             void main() {{ o = {value} - f; }}"
        );
        let shader = Build::O0.compile(Vertex, &source).unwrap();
        let is_difference = |opcode| matches!(opcode, Opcode::Add | Opcode::Sub);
        let difference = shader.instructions().iter().find(|it| is_difference(it.opcode)).unwrap();
        assert_eq!(difference.precision, Some(expected), "{value}");
    }
}

#[test]
fn modf_evaluates_each_argument_once() {
    let source = "#version 300 es
        uniform vec4 u; out vec4 result;
        void main() {
            float x = u.y, whole[2];
            int i = 0;
            float fraction = modf(x--, whole[i++]);
            for (int trip = 0; trip < 2; trip++, x += modf(x, x)) x *= 2.0;
            result = vec4(fraction, whole[0], x, i);
        }";
    // The compound assignment reads `x` after `modf` has written it.
    assert_result(&Options::new(Profile::Es3), source, [-0.25, -1.0, -9.0, 1.0]);
}

#[test]
fn whole_comparisons_take_each_component_by_its_kind() {
    let source = "#version 300 es
        uniform vec4 u; out vec4 result;
        struct S { float f; int i; };
        const S ZERO = S(0.0, 0), LEAST = S(0.0, 1 << 31), ONES = S(0.0, -1);
        void main() {
            int one = int(u.w) - 2;
            result = vec4(
                S[](ZERO, S(0.0, one << 31)) == S[](ZERO, ZERO) || LEAST == ZERO,
                S[](S(0.0, -one), ZERO) == S[](ONES, ZERO) && ONES == ONES,
                S(intBitsToFloat(one << 31), 0) == ZERO && S(-0.0, 0) == ZERO,
                S(intBitsToFloat(-one), 0) == S(intBitsToFloat(-1), 0));
        }";
    assert_result(&Options::new(Profile::Es3), source, [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn lenient3_lends_later_functions_to_100() {
    let globals = "precision highp float; uniform sampler2D s; uniform vec4 u;";
    for (body, in_es, in_lenient3) in [
        ("transpose(mat2(u));", "L0002", "C0005?"),
        ("texture(s, u.xy); texelFetch(s, ivec2(u), 0);", "L0002 L0002", "C0005? C0005?"),
        ("mix(u, u, bvec4(u));", "C0005", "C0005?"),
        ("round(1);", "L0002", "C0005? C0005?"),
        ("texture2DLod(s, u.xy, 0.0);", "C0005", "C0005?"),
        ("round(true);", "L0002", "C0005"),
        ("packHalf2x16(u.xy);", "L0002", "L0002"),
        ("float f = round;", "L0002", "L0002"),
    ] {
        assert_codes(Profile::Es, Fragment, globals, &[(body, in_es)]);
        assert_codes(Profile::Lenient3, Fragment, globals, &[(body, in_lenient3)]);
        let source = format!("{globals} void main() {{ {body} }}");
        let refusal = Build::O1.compile(Fragment, &source).unwrap_err();
        let names_profile = refusal.help().is_some_and(|help| help.contains("`lenient3`"));
        assert!(names_profile || !in_lenient3.ends_with('?'), "{body}: {refusal}");
    }
}

#[test]
fn a_shaders_own_function_comes_before_a_lent_one() {
    let source = "uniform vec4 u; varying vec4 result;
        float before() { return round(u.x); }
        float round(float x) { return 10.0; }
        float max(float a, float b, float c) { return 20.0; }
        float inverse;
        void main() { result = vec4(before(), round(1), round(u.xy).y, max(1, 2, 3) + inverse); }";
    assert_result(&Options::new(Profile::Lenient3), source, [2.0, 10.0, -1.0, 20.0]);
}

#[test]
fn lent_operators_and_functions_work_on_ints_that_are_floats() {
    let mut options = Options::new(Profile::Lenient3);
    options.exact_ints = false;
    let source = |value| {
        format!(
            "uniform vec4 u; uniform sampler2D s; varying vec4 result;
             void main() {{ int a = int(u.z), b = int(u.w); result = vec4({value}); }}"
        )
    };
    assert_result(&options, &source("a % b, ~a, (a << b) ^ 9, -a >> 1"), [1.0, -8.0, 49.0, -4.0]);
    assert_result(
        &options,
        &source("texelFetch(s, ivec2(a, b), b).xy, textureSize(s, b)"),
        [7.0, 3.0, 8.0, 4.0],
    );
    assert_result(
        &options,
        &source("clamp(a, 0, b), intBitsToFloat(floatBitsToInt(u.x)), 7 % 4, 6 & 3"),
        [3.0, 2.5, 3.0, 2.0],
    );
}

#[test]
fn extensions_bring_their_lookups() {
    let shadow =
        "#extension GL_EXT_shadow_samplers : require\nuniform lowp sampler2DShadow s; uniform highp vec4 u;";
    let cases = [
        ("lowp float f = shadow2DEXT(s, u.xyz) + shadow2DProjEXT(s, u);", ""),
        ("texture2D(s, u.xy);", "C0005"),
    ];
    assert_codes(Profile::Es3, Fragment, shadow, &cases);
    let external = "#version 300 es\n#extension GL_OES_EGL_image_external_essl3 : require
        uniform samplerExternalOES s; uniform highp vec4 u;";
    let cases = [
        ("texture(s, u.xy, 1.0); textureProj(s, u); texelFetch(s, textureSize(s, 0), 0);", ""),
        ("textureLod(s, u.xy, 0.0); textureOffset(s, u.xy, ivec2(0));", "C0005 C0005"),
    ];
    assert_codes(Profile::Es3, Fragment, external, &cases);
}
