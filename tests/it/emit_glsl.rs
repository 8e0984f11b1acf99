//! GLSL output. `.ci/backends` also gives it to glslang and Mesa.

use crate::emit_es3::{INTERFACE, compile};
use crate::harness::{Build, ENGINES, Values, run, shader_files, snapshot};
use esslc::emit::{self, GlslOptions, GlslVersion, Role};
use esslc::{Diagnostic, Options, Profile, Shader, Stage};

pub fn glsl(shader: &Shader, version: GlslVersion) -> Result<String, Diagnostic> {
    let mut options = GlslOptions::default();
    options.version = version;
    emit::glsl(shader, &options).map(|written| written.text)
}

/// GLSL ES 3.00 output is input for esslc too.
fn compiled_again(shader: &Shader) -> Shader {
    let text = glsl(shader, GlslVersion::Es300).unwrap();
    let compiled = Build::O1.compile_with(Options::new(Profile::Es3), shader.stage(), &text);
    compiled.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[test]
fn one_shader_in_every_version() {
    let source = "precision mediump float; uniform sampler2D image; uniform int count; uniform vec2 steps[4];
        varying vec2 uv;
        void main() {
            if (uv.x < 0.0) discard;
            for (int i = 0; i < 400; i++) {
                if (i >= count) break;
                gl_FragColor += texture2D(image, uv + steps[i]) / float(count);
            }
        }";
    let (old, new) =
        (Build::O1.compile(Stage::Fragment, source).unwrap(), compile(Build::O1, Stage::Fragment, INTERFACE));
    let texts = [
        glsl(&old, GlslVersion::Desktop120),
        glsl(&old, GlslVersion::Es300),
        glsl(&new, GlslVersion::Desktop330),
    ];
    snapshot("emit/glsl", &texts.map(Result::unwrap).join("\n"));
}

#[test]
fn the_output_of_every_test_shader_compiles_with_the_names_in_its_bindings() {
    for file in shader_files(&["realistic", "features"]) {
        for shader in Build::ALL.into_iter().filter_map(|build| build.compile_file(&file)) {
            let bindings = emit::bindings(&shader).unwrap().into_iter();
            let listed: Vec<_> = bindings.map(|it| it.glsl_name.unwrap_or(it.name)).collect();
            for declared in emit::bindings(&compiled_again(&shader)).unwrap() {
                assert!(
                    declared.role == Role::Output || listed.contains(&declared.name),
                    "{}: {declared:?}",
                    file.name
                );
            }
        }
    }
}

/// Each choice of a relative operand must name the member that lies there, whether or not one subscript can say it.
#[test]
fn a_relative_operand_reads_the_right_member() {
    let operands = [
        "p0[a0.x of 8].xxxx",
        "p1[a0.x of 2 by 4].yxyx",
        "p1[a0.x of 2].y",
        "p2[a0.x of 3 by 2].x",
        "p8[a0.x of 4].yxxy",
    ];
    let numbers = |first: usize, count: usize| (first..first + count).map(|n| n as f32).collect::<Vec<_>>();
    let mut uniforms = Values::from([("m".into(), numbers(100, 8))]);
    for (element, first) in [(0, 10), (1, 50)] {
        uniforms.insert(format!("s[{element}].a"), numbers(first, 1));
        uniforms.insert(format!("s[{element}].b"), numbers(first + 1, 4));
        uniforms.insert(format!("s[{element}].c"), numbers(first + 5, 3));
    }
    let choices: Vec<_> =
        (-1..9).map(|choice| Values::from([("choice".into(), vec![choice as f32])])).collect();
    for operand in operands {
        let shader: Shader = format!(
            "!!ESSLvp1.0\nSTRUCT t0 = S {{high float a, low sampler2D t, high vec2[2] b, high vec3 c}};
             INPUT v0 : high float = choice; PARAM p0, s0 : t0[2] = s; PARAM p8 : high mat2[2] = m;
             OUTPUT o0 : high vec4 = gl_Position; ADDRESS a0; main: ARL a0.x, v0.x; MOV o0, {operand};\nEND"
        )
        .parse()
        .unwrap();
        let [wanted, got] =
            [&shader, &compiled_again(&shader)].map(|it| run(it, ENGINES[0], &uniforms, &choices));
        assert_eq!(got, wanted, "{operand}");
    }
}

#[test]
fn integers_pass_through_no_float() {
    let source =
        "#define ODD ivec2(-1, 1), ivec2(0x7F800001, 5), ivec2(2),
        uniform ivec4 table[3]; in uvec2 given; in float x; flat out uvec2 a; flat out ivec4 b; out float y;
        void main() {
            const ivec2 odd[24] = ivec2[](ODD ODD ODD ODD ODD ODD ODD ivec2(-1, 1), ivec2(0x7F800001, 5), ivec2(2));
            y = sin(x) * x;
            a = given;
            for (uint i = 0u; i < given.y; i++) { a = x < float(i) ? a.yx : uvec2(odd[i]); y = y * y + x; }
            b = table[given.x];
        }";
    for build in [Build::O0, Build::O1] {
        let text = glsl(&compile(build, Stage::Vertex, source), GlslVersion::Desktop330).unwrap();
        assert!(
            text.contains("const ivec4")
                && !text.contains("BitsToFloat(ir")
                && !text.contains("BitsToFloat(ic"),
            "{text}"
        );
    }
}

#[test]
fn a_name_changes_only_if_a_host_would_refuse_it() {
    let long = "n".repeat(1025);
    let source = format!(
        "struct S {{ float distance, smooth; }}; uniform S layout[2]; uniform struct {{ float x; }} r0;
         uniform float texture, esslc_texture, a__b, {long}, index, table[3]; attribute float uint;
         void main() {{
             gl_Position = vec4(layout[1].distance + layout[0].smooth * r0.x, texture + esslc_texture + a__b, {long}, table[int(index + uint)]);
         }}"
    );
    let shader = Build::O1.compile_with(Options::new(Profile::Lenient), Stage::Vertex, &source).unwrap();
    let bindings = emit::glsl(&shader, &GlslOptions::default()).unwrap().bindings;
    let names: Vec<_> = bindings.iter().map(|it| it.glsl_name.clone().unwrap_or(it.name.clone())).collect();
    let declared: Vec<_> =
        emit::bindings(&compiled_again(&shader)).unwrap().into_iter().map(|it| it.name).collect();
    assert_eq!(names, declared);
    assert_eq!(names[..2], ["esslc_layout[0].distance", "esslc_layout[0].esslc_smooth"]);
    assert_eq!(names[4..8], ["r0.x", "esslc_texture", "esslc_esslcU_texture", "esslc_aU_U_b"]);
    assert_eq!((names[8].len(), &names[9..]), (13, &["index", "table", "esslc_uint"].map(String::from)[..]));
}

#[test]
fn what_120_lacks_is_an_error_on_its_line() {
    for (declaration, value, message) in [
        ("uniform int n;", "n * 2", "no 32-bit integers"),
        ("uniform uint n;", "uintBitsToFloat(n)", "no `uint`"),
        ("uniform B { vec4 b; };", "b", "no uniform blocks"),
        ("flat in vec4 f;", "f", "no flat varyings"),
        ("struct S { vec4 a; }; in S s;", "s.a", "no struct varyings"),
        ("uniform sampler2D s;", "textureOffset(s, v.xy, ivec2(1))", "offset"),
        ("uniform sampler2D s;", "texelFetch(s, ivec2(1), 0)", "single texel"),
        ("uniform sampler2D s;", "textureSize(s, 0).xyxy", "size"),
        ("uniform lowp samplerCubeShadow s;", "texture(s, v)", "`samplerCubeShadow`"),
        ("uniform lowp isampler2D s;", "texture(s, v.xy)", "`isampler2D`"),
    ] {
        let source =
            format!("{declaration} in vec4 v; out vec4 color; void main() {{\ncolor = vec4({value});\n}}");
        let shader = compile(Build::O1, Stage::Fragment, &source);
        let error = glsl(&shader, GlslVersion::Desktop120).unwrap_err().to_string();
        assert!(error.contains(message) && error.contains("0:4:"), "{error}");
        assert!(glsl(&shader, GlslVersion::Desktop330).is_ok());
    }
}

#[test]
fn a_discard_waits_only_for_a_derivative() {
    let text = |rest: &str| {
        let source = format!(
            "in vec4 v; out vec4 color; void main() {{ color = dFdx(v); if (color.x < 0.0) discard; {rest} }}"
        );
        glsl(&compile(Build::O0, Stage::Fragment, &source), GlslVersion::Desktop330).unwrap()
    };
    assert!(!text("").contains("discarded") && text("").contains("discard;"));
    assert!(text("color = dFdy(color);").contains("if (discarded) discard;"));
}

#[test]
fn invariance_is_on_the_ends_of_a_varying_that_the_version_wants() {
    let old = |stage, source| Build::O1.compile(stage, source).unwrap();
    let shaders = [
        old(Stage::Vertex, "invariant varying vec4 v; void main() { v = vec4(1); }"),
        old(Stage::Vertex, "#pragma STDGL invariant(all)\nvarying vec4 v; void main() { v = vec4(1); }"),
        old(Stage::Fragment, "invariant varying lowp vec4 v; void main() { gl_FragColor = v; }"),
        compile(Build::O1, Stage::Vertex, "invariant out vec4 v; void main() { v = vec4(1); }"),
    ];
    let is_invariant = |line: &str| line.starts_with("invariant") && line.ends_with(" v;");
    for (version, wanted) in [
        (GlslVersion::Desktop120, [true, true, true, false]),
        (GlslVersion::Desktop330, [true, true, true, false]),
        (GlslVersion::Es300, [true, true, false, true]),
    ] {
        let texts = shaders.each_ref().map(|shader| glsl(shader, version).unwrap());
        assert_eq!(texts.map(|text| text.lines().any(is_invariant)), wanted, "{version:?}");
    }
    let position = old(Stage::Vertex, "invariant gl_Position; void main() { gl_Position = vec4(1); }");
    assert!(glsl(&position, GlslVersion::Desktop330).unwrap().contains("invariant gl_Position;"));
}

#[test]
fn an_external_image_is_a_plain_texture_in_every_function() {
    let source = "#version 300 es
        #extension GL_OES_EGL_image_external_essl3 : require
        uniform samplerExternalOES video; out lowp vec4 color;
        void main() { color = texelFetch(video, textureSize(video, 0) / 2, 0); }";
    let shader = Build::O1.compile_with(Options::new(Profile::Es3), Stage::Fragment, source).unwrap();
    assert_eq!(emit::bindings(&compiled_again(&shader)).unwrap()[0].ty.name(), "sampler2D");
}

#[test]
fn aliased_attributes_are_refused_only_if_both_are_needed() {
    let text = |first: &str| {
        let il = format!(
            "!!ESSLvp1.0\nINPUT v0 : high {first} = a; INPUT v0 : high vec3 = b; OUTPUT o0 : high vec4 = gl_Position;
             main: ADD o0, v0.x, v0.z;\nEND"
        );
        glsl(&il.parse().unwrap(), GlslVersion::Es300)
    };
    assert!(text("vec4").unwrap().contains("a.xxxx + a.zzzz"));
    assert!(text("vec2").unwrap_err().message().contains("`b` shares its location"));
}

#[test]
fn extreme_il_is_written_or_refused() {
    let written =
        |text: String| glsl(&format!("!!ESSLvp1.0\n{text}\nEND").parse().unwrap(), GlslVersion::Desktop330);
    assert!(written(String::new()).unwrap().contains("gl_Position = vec4(0.0);"));
    let nested =
        written(format!("main: {} RET; {}", "IF T;".repeat(20_000), "ENDIF;".repeat(20_000))).unwrap();
    assert!(nested.len() < 300 * 20_000);
    let scattered = "MOV r0, p0[a0.x of 65535].x;".repeat(20);
    let name = "n".repeat(1000);
    let error =
        written(format!("PARAM p0 : high mat2[32768] = {name}; TEMP r0; ADDRESS a0; main: {scattered}"));
    assert!(error.unwrap_err().message().contains("too large"));
}
