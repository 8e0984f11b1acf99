//! Uniform blocks: what must agree, their limits, and their reflection.

use crate::link::{assert_refused, es3, link_300, linked};
use esslc::exec::{Engine, Executor};
use esslc::{GlError, Options, Profile, Program, Stage, UniformStore};

#[test]
fn blocks_that_disagree_are_refused() {
    let matrices = "struct S { int n; mat2 m; };";
    for (vertex, fragment, message) in [
        (
            "uniform B { vec3 x; };",
            "uniform B { vec4 x; };",
            "`B.x` is `vec3` in the vertex shader and `vec4`",
        ),
        ("uniform B { vec3 x; };", "uniform B { vec3 y; };", "member 1 is `y`"),
        ("uniform B { vec3 x; };", "uniform B { vec3 x, y; };", "no member 2"),
        (
            "uniform B { int x; };",
            "layout(std140) uniform B { int x; };",
            "`shared` in the vertex shader and `std140`",
        ),
        ("uniform B { int x; } b[2];", "uniform B { int x; } b[3];", "an array of 2"),
        ("uniform B { int x; } b[1];", "uniform B { int x; } b;", "no array"),
        ("uniform B { int x; } b;", "uniform B { int x; };", "without an instance name"),
        (
            "uniform B { mat2 x; };",
            "layout(row_major) uniform B { lowp mat2 x; };",
            "`B.x` is `column_major`",
        ),
        ("uniform B { layout(row_major) S x[2]; };", "uniform B { S x[2]; };", "`B.x` is `row_major`"),
        ("uniform A { int x; };", "uniform B { int x; };", "`x` is a member of a uniform block, and"),
        ("uniform int x[2]; int f() { return x[0]; }", "uniform B { int x; };", "`x` is a member"),
    ] {
        let [vertex, fragment] = [vertex, fragment].map(|it| format!("{matrices} {it} |"));
        assert_refused(link_300(&vertex, &fragment, &es3(&[])), "E0307", message);
    }
}

#[test]
fn only_webgl_refuses_differences_that_change_no_layout() {
    let vertex = "uniform B { lowp vec2 x; } first; |";
    for (fragment, warnings) in
        [("uniform B { vec2 x; } second; |", 1), ("layout(row_major) uniform B { lowp vec2 x; } first; |", 0)]
    {
        let outcome = link_300(vertex, fragment, &es3(&[]));
        assert_eq!(outcome.diagnostics.len(), warnings);
        let precision = linked(outcome).block_members()[0].precision;
        assert_eq!(precision == Some(esslc::Precision::High), warnings == 1);
        assert_refused(link_300(vertex, fragment, &Options::new(Profile::WebGl2)), "E0307", "`B.x`");
    }
}

const SAMPLE: &str = "struct Part { bvec2 on; mat3x2 turn; };
    layout(std140) uniform Sample {
        float a; vec2 b; vec3 c; uint d; float e[2]; layout(row_major) Part parts[2]; mat2x3 m[2]; int last;
    } it[2];";

#[test]
fn members_are_laid_out_as_std140() {
    let program = linked(link_300(&format!("{SAMPLE} |"), "|", &es3(&[])));
    let members: Vec<_> = (program.block_members().iter())
        .map(|it| {
            format!("{} {} {} {} {}", it.name, it.offset, it.array_stride, it.matrix_stride, it.row_major)
        })
        .collect();
    let expected = [
        "a 0 0 0 false",
        "b 8 0 0 false",
        "c 16 0 0 false",
        "d 28 0 0 false",
        "e[0] 32 16 0 false",
        "parts[0].on 64 0 0 false",
        "parts[0].turn 80 0 16 true",
        "parts[1].on 112 0 0 false",
        "parts[1].turn 128 0 16 true",
        "m[0] 160 32 16 false",
        "last 224 0 0 false",
    ];
    assert_eq!(members, expected.map(|it| format!("Sample.{it}")));
    let blocks: Vec<_> =
        program.uniform_blocks().iter().map(|it| (&*it.name, it.size, it.members.clone())).collect();
    assert_eq!(blocks, [("Sample[0]", 240, 0..11), ("Sample[1]", 240, 0..11)]);

    let json: serde_json::Value = serde_json::from_str(&program.reflection_json()).unwrap();
    let turn = serde_json::json!({"name": "Sample.parts[0].turn", "type": "mat3x2", "precision": "highp", "size": 1,
                                  "offset": 80, "array_stride": 0, "matrix_stride": 16, "row_major": true});
    assert_eq!((&json["blocks"][1]["members"][6], &json["blocks"][1]["size"]), (&turn, &240.into()));
}

#[test]
fn the_code_reads_each_member_where_the_reflection_puts_it() {
    let vertex = format!(
        "uniform Before {{ int x; }} before[3]; {SAMPLE} |
         gl_Position = vec4(it[1].parts[1].turn[2][1], it[1].m[1][0][2], it[1].e[1], it[1].b.y);"
    );
    let program = linked(link_300(&vertex, "|", &es3(&[])));
    let mut bytes = [0; 240];
    for (name, scalar, value) in
        [("parts[1].turn", 5, 1.0_f32), ("m", 8, 2.0), ("e[0]", 1, 3.0), ("b", 1, 4.0)]
    {
        let member = &program.block_members()[program.uniform_index(&format!("Sample.{name}")).unwrap()];
        bytes[member.offsets().nth(scalar).unwrap()..][..4].copy_from_slice(&value.to_le_bytes());
    }
    let at = program.uniform_blocks()[program.uniform_block_index("Sample[1]").unwrap()].vertex.unwrap();
    assert_eq!((at.index, at.register), (4, 15));
    let (mut executor, mut position) =
        (Executor::new(program.il(Stage::Vertex), Engine::Reference), [[0.0; 4]]);
    executor.set_block(at.index, &bytes);
    executor.shade_vertices(1, &[], &mut position, &()).unwrap();
    assert_eq!(position, [[1.0, 2.0, 3.0, 4.0]]);
}

fn mixed() -> Program {
    let late = "layout(packed) uniform Late { int late[2]; };";
    let vertex = format!(
        "layout(packed) uniform Idle {{ int idle; }}; {late} uniform Kept {{ int kept; }}; uniform int u; | u;"
    );
    linked(link_300(&vertex, &format!("uniform Row {{ int x; }} row[2]; {late} | late[0];"), &es3(&[])))
}

#[test]
fn a_packed_block_is_active_only_if_it_is_used() {
    let program = mixed();
    let blocks: Vec<_> = program
        .uniform_blocks()
        .iter()
        .map(|it| (&*it.name, it.vertex, it.fragment.map(|at| at.index)))
        .collect();
    assert_eq!(
        blocks,
        [("Kept", None, None), ("Row[0]", None, None), ("Row[1]", None, None), ("Late", None, Some(2))]
    );
    let indices = ["Kept", "Row", "Row[1]", "Row[2]", "Kept[0]", "Idle", "row", ""]
        .map(|it| program.uniform_block_index(it));
    assert_eq!(indices, [Some(0), Some(1), Some(2), None, None, None, None, None]);
}

#[test]
fn members_have_indices_after_the_other_uniforms_and_no_locations() {
    let program = mixed();
    assert_eq!((program.uniforms().len(), program.block_members()[2].block), (1, 3));
    let indices = ["u", "kept", "Row.x", "late", "late[0]"].map(|name| program.uniform_index(name));
    assert_eq!(indices, [0, 1, 2, 3, 3].map(Some));
    for name in ["idle", "late[1]", "kept[0]", "u[0]", "Row[0].x", "row.x", "x"] {
        assert_eq!(program.uniform_index(name), None, "{name}");
    }
    assert_eq!(["u", "kept", "late[1]"].map(|name| program.uniform_location(name)), [Some(0), None, None]);
}

#[test]
fn bindings_start_at_zero_and_stay_within_the_limit() {
    let (mut store, limits) =
        (UniformStore::new(&mixed()), es3(&[("limits.uniform_buffer_bindings", 9)]).limits);
    let results =
        [(1, 8), (2, 9), (4, 0)].map(|(block, binding)| store.set_block_binding(block, binding, &limits));
    assert_eq!(results, [Ok(()), Err(GlError::InvalidValue), Err(GlError::InvalidValue)]);
    assert_eq!(store.block_bindings(), [0, 8, 0, 0]);
}

#[test]
fn blocks_are_held_to_the_limits() {
    let block = "uniform B { vec4 v[2]; } b[3];";
    let vertex = format!("{block} | gl_Position = b[0].v[0] + b[2].v[1];");
    let fragment = format!("{block} out vec4 o; | o = b[0].v[0] + b[1].v[0] + b[2].v[0];");
    for (limit, needed, message) in [
        ("vertex_uniform_blocks", 2, "the vertex shader's uniform blocks need 2 buffers"),
        ("fragment_uniform_blocks", 3, "the fragment shader's uniform blocks need 3 buffers"),
        ("combined_uniform_blocks", 5, "both shaders need 5 buffers"),
        ("uniform_block_size", 32, "the members of `B` need 32 bytes"),
    ] {
        let link = |value| link_300(&vertex, &fragment, &es3(&[(&format!("limits.{limit}"), value)]));
        linked(link(needed));
        assert_refused(link(needed - 1), "E0308", message);
    }
    let strict = es3(&[("limits.vertex_uniform_blocks", 2), ("restrictions.limits_count_static_use", 1)]);
    assert_refused(link_300(&vertex, &fragment, &strict), "E0308", "need 3 buffers");
}

#[test]
fn a_vast_block_that_is_not_used_is_refused_quickly() {
    let doubling: String = (1..60).map(|n| format!("STRUCT t{n} = {{t{0} a, t{0} b}};", n - 1)).collect();
    for (structs, ty) in
        [("", "t0[4000000000]"), ("STRUCT t1 = {t0[4000000000] all};", "t1"), (&doubling, "t59")]
    {
        let text = format!(
            "!!ESSLvp3.0 STRUCT t0 = {{bool b}}; {structs} BLOCK unused : shared {ty} = B as b; main: END
             !!ESSLfp3.0 main: END"
        );
        let error = Program::from_text(text.as_bytes(), &Options::default()).unwrap_err();
        assert!(error.message().contains("names of the uniform blocks"), "{error}");
    }
}
