//! What the back ends make of framebuffer fetch, a second colour for blending, and uniforms' initial values.

use crate::emit::disassemble;
use crate::emit_glsl::glsl;
use crate::harness::{Build, snapshot};
use esslc::emit::{self, GlslVersion, Role};
use esslc::{Limits, Options, Profile, Shader, Stage};

const FETCH: &str = "#extension GL_EXT_shader_framebuffer_fetch : require\n";
const BLEND: &str = "#extension GL_EXT_blend_func_extended : require\n";

fn compile(source: &str) -> Shader {
    Build::Flat.compile_with(Options::new(Profile::Lenient3), Stage::Fragment, source).unwrap()
}

/// The decorations, without what they decorate.
fn decorations(shader: &Shader) -> Vec<String> {
    let text = disassemble(&emit::spirv(shader).unwrap());
    let lines = text.lines().filter_map(|line| line.strip_prefix("OpDecorate ")?.split_once(' '));
    lines.map(|(_, rest)| rest.to_owned()).filter(|rest| rest != "RelaxedPrecision").collect()
}

fn slots(shader: &Shader, role: Role) -> Vec<(String, u32)> {
    let bindings = emit::bindings(shader).unwrap().into_iter().filter(|binding| binding.role == role);
    bindings.map(|binding| (binding.name, binding.slot)).collect()
}

fn assert_refused_on_line(shader: &Shader, line: usize, what: &str) {
    let errors = [
        emit::arb(shader, &Limits::default()).unwrap_err(),
        glsl(shader, GlslVersion::Desktop120).unwrap_err(),
    ];
    for error in errors.map(|error| error.to_string()) {
        assert!(error.contains(what) && error.contains(&format!("0:{line}:")), "{error}");
    }
}

#[test]
fn only_a_draw_buffer_that_is_read_is_fetched() {
    let shader = compile(&format!("{FETCH}void main() {{\ngl_FragColor = gl_LastFragData[2].wzyx; }}"));
    assert_eq!(slots(&shader, Role::LastColor), [("gl_LastFragData[2]".into(), 2)]);
    assert_eq!(
        decorations(&shader),
        ["InputAttachmentIndex 2", "DescriptorSet 1", "Binding 34", "Location 0"]
    );
    assert_refused_on_line(&shader, 3, "no framebuffer fetch");
}

#[test]
fn an_inout_colour_is_fetched_from_its_own_location() {
    let shader = compile(&format!(
        "#version 300 es\n{FETCH}in lowp vec3 tint; layout(location = 3) inout highp uint count;
         layout(location = 1) inout lowp vec3 color; void main() {{ count++; color *= tint; }}"
    ));
    assert_eq!(slots(&shader, Role::LastColor), [("count".into(), 3), ("color".into(), 1)]);
    assert_eq!(slots(&shader, Role::Varying), [("tint".into(), 0)]);
    snapshot("emit/fetch", &glsl(&shader, GlslVersion::Es300).unwrap());
}

#[test]
fn a_second_colour_has_index_1_and_leaves_one_draw_buffer() {
    for [first, second] in
        [["gl_FragColor", "gl_SecondaryFragColorEXT"], ["gl_FragData[0]", "gl_SecondaryFragDataEXT[0]"]]
    {
        let shader = compile(&format!(
            "{BLEND}#extension GL_EXT_draw_buffers : enable\nvoid main() {{ {first} = vec4(1);\n{second} = vec4(0.5); }}"
        ));
        assert_eq!(decorations(&shader), ["Location 0", "Location 0", "Index 1"]);
        assert_eq!(slots(&shader, Role::SecondOutput).len(), 1);
        let text = glsl(&shader, GlslVersion::Desktop330).unwrap();
        assert!(
            text.contains("out vec4 fragColor;") && text.contains("index = 1) out vec4 secondaryFragColor;"),
            "{text}"
        );
        assert!(glsl(&shader, GlslVersion::Es300).unwrap().contains(BLEND));
        assert_refused_on_line(&shader, 4, "no second colour");
    }
}

#[test]
fn initial_values_reach_the_bindings_and_desktop_glsl() {
    let shader = compile(
        "struct S { int n; bvec2 on; }; uniform S s[2] = S[2](S(-3, bvec2(true, false)), S(4, bvec2(false)));
         uniform mat2 m = mat2(2.0); void main() { gl_FragColor = vec4(m[1], s[1].n, s[0].on.y); }",
    );
    let bits: Vec<_> =
        emit::bindings(&shader).unwrap().into_iter().map(|it| it.initial_bits.unwrap()).collect();
    let [one, two] = [1.0, 2.0].map(f32::to_bits);
    assert_eq!(bits, [vec![-3_i32 as u32], vec![one, 0], vec![4], vec![0, 0], vec![two, 0, 0, two]]);
    let text = glsl(&shader, GlslVersion::Desktop330).unwrap();
    assert!(
        text.contains("uniform S s[2] = S[2](S(int(-3), bvec2(1.0, 0.0)), S(int(4), bvec2(0.0, 0.0)));"),
        "{text}"
    );
    assert!(glsl(&shader, GlslVersion::Es300).unwrap().contains("uniform mat2 m;"));
}

#[test]
fn an_arb_comment_spells_an_initial_integer_as_one() {
    let shader = compile(
        "uniform ivec2 n = ivec2(3, -1); uniform float f = 0.5;
         void main() { gl_FragColor = vec4(f); if (false) gl_FragColor.xy = vec2(n); }",
    );
    let text = emit::arb(&shader, &Limits::default()).unwrap().text;
    assert!(text.contains("n\n#   initially 3, -1\n") && text.contains("f\n#   initially 0.5\n"), "{text}");
}
