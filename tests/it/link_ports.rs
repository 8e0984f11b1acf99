//! Attributes, varyings and fragment outputs that have locations, interpolation, integers or structs.

use crate::link::{assert_refused, es3, link_300, linked, shade_vertex, shader, shaders_300};
use esslc::exec::{Engine, Executor};
use esslc::il::Interpolation;
use esslc::{BuiltIn, Options, Profile, Program, Shader, Stage, UniformStore};

#[test]
fn stages_of_different_languages_do_not_link() {
    let (options, exact) = (es3(&[]), es3(&[("exact_ints", 1)]));
    let [new, _] = shaders_300("|", "|", &options);
    let (old, fragment) = (shader(Stage::Vertex, "|", &exact), shader(Stage::Fragment, "|", &options));
    let message = "the vertex shader is GLSL ES 3.00, and the fragment shader is GLSL ES 1.00";
    assert_refused(esslc::link(&new, &fragment, &[], &options), "E0306", message);
    assert_refused(esslc::link(&old, &fragment, &[], &options), "E0306", "only the vertex shader has 32-bit");
}

#[test]
fn varyings_match_in_type_and_interpolation() {
    for (vertex, fragment, message) in [
        ("flat out float v; |", "in float v; |", "`flat` in the vertex shader and `smooth` in"),
        ("out float v; |", "flat in float v; |", "`smooth` in the vertex shader and `flat` in"),
        ("flat out int v; |", "flat in uint v; |", "`int` in the vertex shader and `uint`"),
        ("out mat2x3 v; |", "in mat3x2 v; |", "`mat2x3`"),
        ("out struct A { float x; } v; |", "in struct B { float x; } v; |", "`struct B`"),
        ("out struct A { float x; } v; |", "in struct A { vec2 x; } v; |", "`v.x` is `float`"),
        ("out struct A { float x; } v; |", "in struct A { float y; } v; |", "member 1 is `y`"),
    ] {
        assert_refused(link_300(vertex, fragment, &es3(&[])), "L0008", message);
    }
}

#[test]
fn the_vertex_shader_says_what_is_invariant_and_the_fragment_shader_what_is_centroid() {
    let fragment = "in lowp vec2 a; centroid in vec2 b; flat centroid in vec2 c; | a; b; c;";
    let outputs = "centroid out vec2 a; out vec2 b; flat out vec2 c;";
    let qualifiers = |vertex: &str| {
        let program = linked(link_300(vertex, fragment, &es3(&[])));
        program.varyings().iter().map(|it| (it.invariant, it.centroid)).collect::<Vec<_>>()
    };
    assert_eq!(
        qualifiers(&format!("{outputs} invariant a; |")),
        [(true, false), (false, true), (false, false)]
    );
    let source = format!("#version 300 es\n#pragma STDGL invariant(all)\n{outputs} void main() {{}}");
    let [vertex, fragment] =
        [shader(Stage::Vertex, &source, &es3(&[])), shaders_300("|", fragment, &es3(&[]))[1].clone()];
    assert!(linked(esslc::link(&vertex, &fragment, &[], &es3(&[]))).varyings().iter().all(|it| it.invariant));
}

#[test]
fn a_location_in_the_source_wins_and_built_in_inputs_come_last() {
    let vertex = "layout(location = 1) in mat3x2 m; in ivec2 bound; in uint rest; flat out ivec4 v; |
                  v = ivec4(gl_InstanceID, gl_VertexID, bound.y, rest); gl_Position = m[2].xyxy;";
    let options = es3(&[("limits.vertex_attribs", 5)]);
    let [vertex, fragment] = shaders_300(vertex, "flat in ivec4 v; out ivec4 o; | o = v;", &options);
    let program =
        linked(esslc::link(&vertex, &fragment, &[("m", 0), ("bound", 4), ("gl_VertexID", 0)], &options));
    let located: Vec<_> = program.attributes().iter().map(|it| (&*it.name, it.location)).collect();
    assert_eq!(located, [("m", 1), ("bound", 4), ("rest", 0)]);
    let [id, instance] = [BuiltIn::VertexId, BuiltIn::InstanceId].map(|it| program.built_in(it).unwrap());
    assert_eq!((id.min(instance), id.max(instance)), (5, 6));
    let mut inputs = [[u32::MAX; 4], [0; 4], [0; 4], [0; 4], [0, 1 << 31, 0, 0], [0; 4], [0; 4]];
    (inputs[id][0], inputs[instance][0]) = (11, 12);
    assert_eq!(shade_vertex(&UniformStore::new(&program), &inputs)[0], [12, 11, 1 << 31, u32::MAX]);

    let aliased = esslc::link(&vertex, &fragment, &[("rest", 3)], &options);
    assert_refused(aliased, "E0304", "`m` and `rest` are bound to one location");
    assert_refused(
        esslc::link(&vertex, &fragment, &[], &es3(&[("limits.vertex_attribs", 4)])),
        "L0004",
        "need 5",
    );
}

#[test]
fn only_webgl_refuses_an_alias_that_is_not_used() {
    let vertex = "layout(location = 0) in vec4 a; layout(location = 0) in vec4 b; | gl_Position = a;";
    linked(link_300(vertex, "|", &es3(&[])));
    assert_refused(link_300(vertex, "|", &Options::new(Profile::WebGl2)), "E0304", "`a` and `b`");
}

fn shade_fragment(program: &Program, varyings: &[[u32; 4]]) -> Vec<[u32; 4]> {
    let mut executor = Executor::new(program.il(Stage::Fragment), Engine::Reference);
    let inputs: Vec<_> =
        varyings[..executor.input_registers()].iter().map(|it| it.map(f32::from_bits)).collect();
    let mut outputs = vec![[0.0; 4]; 4 * executor.output_registers()];
    executor.shade_quads(&mut [1], &inputs.repeat(4), &mut outputs, &()).unwrap();
    outputs[..executor.output_registers()].iter().map(|it| it.map(f32::to_bits)).collect()
}

#[test]
fn outputs_lie_at_their_locations() {
    let fragment = "layout(location = 2) out ivec2 ids[2]; layout(location = 1) out vec4 idle;
                    layout(location = 0) out uint top; |
                    gl_FragDepth = 0.5; ids[1] = ivec2(-1, 3); top = 0x80000000u;";
    let program = linked(link_300("|", fragment, &es3(&[])));
    let outputs: Vec<_> =
        program.outputs().iter().map(|it| (&*it.name, it.location, it.register, it.size)).collect();
    assert_eq!(outputs, [("ids", 2, 2, 2), ("top", 0, 0, 1)]);
    assert_eq!((program.color_outputs(), program.built_in(BuiltIn::FragDepth)), (0..4, Some(4)));
    let expected = [[1 << 31, 0, 0, 0], [0; 4], [0; 4], [u32::MAX, 3, 0, 0], [0.5_f32.to_bits(), 0, 0, 0]];
    assert_eq!(shade_fragment(&program, &[]), expected);
    let locations = ["ids", "ids[0]", "ids[1]", "top"].map(|name| program.frag_data_location(name));
    assert_eq!(locations, [2, 2, 3, 0].map(Some));
    for name in ["ids[2]", "top[0]", "idle", "gl_FragDepth", "ids[", ""] {
        assert_eq!(program.frag_data_location(name), None, "{name}");
    }
    assert_eq!(linked(link_300("|", "|", &es3(&[]))).color_outputs(), 0..0);

    let moved = program.to_string().replace("location(0)", "location(1)");
    let error = Program::from_text(moved.as_bytes(), &es3(&[])).unwrap_err();
    assert_eq!(error.message(), "`top` is not where linking puts it");
}

#[test]
fn outputs_in_il_text_are_held_to_the_rules_of_the_source() {
    let vertex: Shader = "!!ESSLvp3.0 main: END".parse().unwrap();
    for (first, second, message) in [
        ("", "location(1)", "leave `a` no room among the 3 draw buffers"),
        ("location(0)", "location(1)", "`a` and `b` both take location 1"),
        ("location(3)", "location(0)", "up to `a` need 5 draw buffers, and the limit is 3"),
    ] {
        let text = format!(
            "!!ESSLfp3.0 OUTPUT o0 : {first} low vec4[2] = a; OUTPUT o2 : {second} low int = b; main: END"
        );
        assert_refused(
            esslc::link(&vertex, &text.parse().unwrap(), &[], &es3(&[("limits.draw_buffers", 3)])),
            "E0310",
            message,
        );
    }
}

#[test]
fn packing_keeps_kinds_apart_and_bits_whole() {
    let declare = |way: &str| {
        let list = [
            "float a",
            "centroid @ float b",
            "flat @ float c",
            "flat @ int d",
            "flat @ uvec2 e",
            "vec2 f",
            "flat @ ivec2 g",
            "flat @ uint h",
            "flat @ struct S { int n; vec2 x; } s",
        ];
        list.map(|it| if it.contains('@') { it.replace('@', way) } else { format!("{way} {it}") }).join(";")
    };
    let vertex = format!(
        "in ivec4 i; {}; | a = 1.0; b = 2.0; c = 3.0; d = i.x; e = uvec2(i.yz) >> 1; f = vec2(4, 5); g = ~i.zw;
         h = uint(i.w); s = S(i.y, vec2(6, 7));",
        declare("out")
    );
    let fragment = format!(
        "{}; layout(location = 0) out vec4 x[2]; layout(location = 2) out ivec4 n[2]; |
         x[0] = vec4(a, b, c, 0); x[1] = vec4(f, s.x); n[0] = ivec4(d, e, h); n[1] = ivec4(g, s.n, 0);",
        declare("in")
    );
    let floats = [[1.0, 2.0, 3.0, 0.0], [4.0, 5.0, 6.0, 7.0_f32]].map(|it| it.map(f32::to_bits));
    let input = [0x7F80_0001, 0xFFFF_FFFF, 2, 1 << 31];
    let ints = [[0x7F80_0001, 0x7FFF_FFFF, 1, 1 << 31], [!2, !(1 << 31), u32::MAX, 0]];
    // By the specification's count, the flat ones take three vectors and the others one.
    for (limit, registers) in [(16, 10), (7, 7), (4, 7)] {
        let program = linked(link_300(&vertex, &fragment, &es3(&[("limits.varying_vectors", limit)])));
        assert_eq!(program.varying_components().len(), registers);
        let varyings = shade_vertex(&UniformStore::new(&program), &[input]);
        assert_eq!(shade_fragment(&program, &varyings), [floats, ints].concat());
        for varying in program.varyings() {
            let register = varying.placement.register;
            let all = |holds: bool| u8::from(holds) * program.varying_components()[register];
            assert_eq!(
                program.flat_components()[register],
                all(varying.interpolation == Interpolation::Flat)
            );
            assert_eq!(program.centroid_components()[register], all(varying.centroid));
        }
        let names: Vec<_> = program.varyings()[8..].iter().map(|it| &it.name).collect();
        assert_eq!(names, ["s.n", "s.x"]);
        assert_eq!(Program::from_bytes(&program.to_bytes()).unwrap(), program);
    }
    let refused = link_300(&vertex, &fragment, &es3(&[("limits.varying_vectors", 3)]));
    assert_refused(refused, "L0006", "the varyings need 4 vectors");
}

/// Links these varyings, with every value written and read.
fn pass_on(varyings: &[(&str, &str)], more: &str, options: &Options) -> esslc::Outcome<Program> {
    let each = |text: &dyn Fn(&str, &str) -> String| {
        varyings.iter().map(|(ty, name)| text(ty, name)).collect::<String>()
    };
    let vertex = each(&|ty, name| format!("out {ty} {name}; uniform {ty} u{name};"));
    let fragment = each(&|ty, name| format!("in {ty} {name}; uniform {ty} w{name};"));
    let vertex = format!("{vertex} | {}", each(&|_, name| format!("{name} = u{name};")));
    let fragment =
        format!("{fragment} | {} {more}", each(&|_, name| format!("if ({name} == w{name}) discard;")));
    link_300(&vertex, &fragment, options)
}

#[test]
fn varyings_are_counted_as_section_11_says() {
    let example = [
        ("vec4", "a"),
        ("mat3", "b"),
        ("mat2x3", "c"),
        ("vec2[6]", "d"),
        ("vec2[4]", "e"),
        ("vec2", "f"),
        ("float[3]", "g"),
        ("float[2]", "h"),
        ("float", "i"),
    ];
    linked(pass_on(&example, "", &es3(&[])));
    for (ty, needed) in [("mat2x4", 4), ("mat4x2", 4), ("mat3x2[2]", 6)] {
        let refused = pass_on(&[(ty, "m")], "", &es3(&[("limits.varying_vectors", needed - 1)]));
        assert_refused(refused, "L0006", &format!("the varyings need {needed} vectors"));
    }
    let (full, reads) = ([("vec4[16]", "v")], "if (gl_FragCoord.x > 1.0) discard;");
    linked(pass_on(&full, "", &es3(&[])));
    linked(pass_on(&full, &format!("if (false) {{ {reads} }}"), &es3(&[])));
    assert_refused(pass_on(&full, reads, &es3(&[])), "L0006", "the fragment shader's inputs need 17 vectors");
    let refused = pass_on(&full, "", &es3(&[("limits.vertex_output_vectors", 15)]));
    assert_refused(refused, "L0006", "the vertex shader's outputs need 16 vectors");
}

#[test]
fn only_webgl_counts_outputs_that_go_nowhere() {
    let vertex = "out vec4 v[17]; | v[0] = vec4(1);";
    linked(link_300(vertex, "|", &es3(&[("optimize", 0)])));
    assert_refused(link_300(vertex, "|", &Options::new(Profile::WebGl2)), "L0006", "outputs need 17 vectors");
}

#[test]
fn reflection_gains_keys_only_where_the_il_is_new() {
    let keys =
        |program: &Program| serde_json::from_str::<serde_json::Value>(&program.reflection_json()).unwrap();
    let old = keys(&crate::link::program("varying vec2 v; |", "varying vec2 v; | v;"));
    assert_eq!((old.as_object().unwrap().len(), old["varyings"][0].get("flat")), (8, None));
    let fragment = "flat in int v; out int o; | o = v ^ -7; gl_FragDepth = 0.0;";
    let new = keys(&linked(link_300("flat out int v; |", fragment, &es3(&[]))));
    assert_eq!((&new["version"], &new["varyings"][0]["flat"]), (&300.into(), &true.into()));
    assert_eq!((&new["flat_components"][0], &new["built_ins"]["gl_FragDepth"]), (&1.into(), &1.into()));
    assert!(
        new["constant_bits"]["fragment"][0].as_array().unwrap().contains(&(-7_i32).cast_unsigned().into())
    );
    let output = serde_json::json!([{"name": "o", "type": "int", "precision": "highp", "size": 1, "location": 0, "blend_index": 0, "register": 0}]);
    assert_eq!(new["outputs"], output);
}
