//! Linking what phones add: framebuffer fetch, a second colour for blending, and uniforms' initial values.

use crate::link::{assert_refused, es3, linked, shade_vertex, shader};
use esslc::{BuiltIn, Linker, Options, Outcome, Program, Shader, Stage, UniformStore};

const OLDER: &str = "OPTION language_100;";

/// Each stage's IL text, between the header and `END`.
fn link_text(
    vertex: &str,
    fragment: &str,
    outputs: &[(&str, u32, u8)],
    options: &Options,
) -> Outcome<Program> {
    let [vertex, fragment] = [("vp", vertex), ("fp", fragment)].map(|(stage, text)| {
        let text =
            format!("!!ESSL{stage}3.0 {text} {} END", if text.contains("main:") { "" } else { "main:" });
        text.parse::<Shader>().unwrap_or_else(|error| panic!("{error}\n{text}"))
    });
    let outcome = Linker::new(&vertex, &fragment, options).output_bindings(outputs).link();
    if let Some(program) = &outcome.value {
        assert_eq!(&Program::from_bytes(&program.to_bytes()).unwrap(), program);
    }
    outcome
}

fn last_colors(program: &Program) -> Vec<(u32, usize)> {
    program.last_colors().iter().map(|color| (color.location, color.register)).collect()
}

#[test]
fn the_last_colours_follow_the_varyings_and_are_listed_if_read() {
    let fragment = format!(
        "{OLDER} INPUT v0 : medium vec4[4] = gl_LastFragData; INPUT v4 : low vec4 = gl_LastFragColorARM;
         INPUT v5 : low vec4 = paint; OUTPUT o0 : medium vec4 = gl_FragColor; main: MAD o0, v2, v4, v5;"
    );
    let program =
        linked(link_text(&format!("{OLDER} OUTPUT o0 : low vec4 = paint;"), &fragment, &[], &es3(&[])));
    assert_eq!((last_colors(&program), program.varying_components()), (vec![(2, 3), (0, 5)], &[15][..]));
    assert_eq!(program.built_in(BuiltIn::LastFragData), Some(1));
    let json: serde_json::Value = serde_json::from_str(&program.reflection_json()).unwrap();
    assert_eq!(json["last_colors"][0], serde_json::json!({"location": 2, "type": "vec4", "register": 3}));
}

#[test]
fn a_fetched_input_is_no_varying() {
    let vertex = "OUTPUT o0 : high float = color; OUTPUT o1 : high vec4 = paint;";
    let fragment = "INPUT v0 : fetched location(1) low uvec2[2] = color; INPUT v2 : low vec4 = paint;
                    OUTPUT o0 : location(1) low uvec2[2] = color; main: IADD o1.xy, v1, v2;";
    let program = linked(link_text(vertex, fragment, &[], &es3(&[("limits.fragment_input_vectors", 1)])));
    assert_eq!((last_colors(&program), program.varyings().len()), (vec![(2, 2)], 1));
    assert!(program.to_string().contains("IADD o2.xy, v2, v0;"), "{program}");
}

#[test]
fn second_colours_follow_the_first() {
    let fragment =
        "OUTPUT o0 : high float = gl_FragDepth; OUTPUT o1 : location(1) index(1) low vec4 = factor;
                    OUTPUT o2 : location(0) low vec4[2] = colors;";
    let program = linked(link_text("", fragment, &[], &es3(&[("limits.dual_source_draw_buffers", 2)])));
    assert_eq!((program.color_outputs(), program.second_color_outputs()), (0..2, 2..4));
    assert_eq!((program.outputs()[0].register, program.built_in(BuiltIn::FragDepth)), (3, Some(4)));
    assert_eq!(
        ["factor", "colors[1]", "other"].map(|name| program.frag_data_index(name)),
        [Some(1), Some(0), None]
    );
    let outcome = link_text("", &fragment.replace("location(1)", "location(0)"), &[], &es3(&[]));
    assert_eq!(outcome.diagnostics[0].help(), Some("the limit is `limits.dual_source_draw_buffers`"));
    assert_refused(outcome, "E0310", "the outputs up to `colors` need 2 draw buffers, and the limit is 1");

    let fragment = format!(
        "{OLDER} OUTPUT o0 : low vec4[1] = gl_SecondaryFragDataEXT; OUTPUT o1 : low vec4[4] = gl_FragData;"
    );
    let program = linked(link_text(OLDER, &fragment, &[], &es3(&[])));
    assert_eq!((program.color_outputs(), program.second_color_outputs()), (1..5, 0..1));
}

#[test]
fn outputs_without_locations_are_bound_or_take_the_free_ones() {
    let fragment =
        "OUTPUT o0 : low vec4[2] = a; OUTPUT o2 : location(1) low vec4 = b; OUTPUT o3 : low vec4 = c;
                    INPUT v0 : fetched low vec4 = c; main: MOV o3, v0;";
    let link = |bindings: &[_]| link_text("", fragment, bindings, &es3(&[("limits.draw_buffers", 6)]));
    let locations = |program: Program| {
        (["a", "b", "c"].map(|it| program.frag_data_location(it).unwrap()), last_colors(&program))
    };
    assert_eq!(locations(linked(link(&[]))), ([2, 1, 0], vec![(0, 0)]));
    let bindings = [("c", 0, 0), ("b", 0, 0), ("a[0]", 4, 0), ("c", 3, 0), ("other", 99, 9)];
    assert_eq!(locations(linked(link(&bindings))), ([4, 1, 3], vec![(3, 0)]));
    for (binding, message) in [
        (("a", 0, 0), "`a` and `b` both take location 1"),
        (("a", 5, 0), "need 7 draw buffers"),
        (("a", u32::MAX, 0), "`a` cannot be at location 4294967295"),
        (("a", 0, 2), "index 2"),
        (("c", 0, 1), "`c` cannot be at location 0, index 1"),
    ] {
        assert_refused(link(&[binding]), "E0310", message);
    }
}

#[test]
fn an_initial_value_in_either_stage_is_the_value_after_a_link() {
    let declare = |place: &str, value: &str| {
        format!("STRUCT t0 = S {{high ivec2 n, bool on}}; PARAM {place} : t0[2] = s {value};")
    };
    let value = "initially {1i, -2i, 1, 3i, 4i, 0}";
    let vertex = format!("{} OUTPUT o0 : high vec4 = gl_Position; main: MOV o0, p2.xyxy;", declare("p0", ""));
    let program = linked(link_text(&vertex, &declare("unused", value), &[], &es3(&[])));
    assert!(program.il(Stage::Vertex).to_string().contains(&format!("= s {value};")));
    let store = UniformStore::new(&program);
    assert_eq!(shade_vertex(&store, &[]), [[3, 4, 3, 4]]);
    assert!(store.ints(0).unwrap().eq([1, -2]) && store.ints(1).unwrap().eq([1]));
    let json: serde_json::Value = serde_json::from_str(&program.reflection_json()).unwrap();
    assert_eq!(json["uniforms"][2]["initial_bits"], serde_json::json!([3, 4]));

    linked(link_text(&declare("p0", value), &declare("p0", value), &[], &es3(&[])));
    let other = declare("unused", &value.replace("4i", "5i"));
    assert_refused(
        link_text(&declare("p0", value), &other, &[], &es3(&[])),
        "E0301",
        "a different initial value",
    );
}

#[test]
fn each_comes_from_the_source_to_the_reflection() {
    let options = Options::new(esslc::Profile::Lenient3);
    let fragment = "#version 300 es
        #extension GL_EXT_shader_framebuffer_fetch : require
        #extension GL_EXT_blend_func_extended : require
        precision highp float;
        layout(location = 0) inout vec4 color; layout(location = 0, index = 1) out vec4 factor;
        uniform ivec2 steps = ivec2(3, -4);
        void main() { color *= 0.5; factor = vec4(steps, steps); }";
    let [vertex, fragment] =
        [(Stage::Vertex, "#version 300 es\nvoid main() {}"), (Stage::Fragment, fragment)]
            .map(|(stage, source)| shader(stage, source, &options));
    let program = linked(esslc::link(&vertex, &fragment, &[], &options));
    let program = Program::from_bytes(&program.to_bytes()).unwrap();
    assert_eq!((last_colors(&program), program.second_color_outputs()), (vec![(0, 0)], 1..2));
    assert!(UniformStore::new(&program).ints(0).unwrap().eq([3, -4]));
}
