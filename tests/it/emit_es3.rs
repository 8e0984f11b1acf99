//! What the back ends make of integers, blocks, qualifiers and the lookups of GLSL ES 3.00.

use crate::emit::{count, disassemble};
use crate::harness::{Build, snapshot};
use esslc::emit::{self, Graph};
use esslc::{Limits, Options, Profile, Shader, Stage};
use rspirv::spirv::Op;

/// The source starts on line 3.
pub fn compile(build: Build, stage: Stage, source: &str) -> Shader {
    let source = format!("#version 300 es\nprecision mediump float;\n{source}");
    build.compile_with(Options::new(Profile::Es3), stage, &source).unwrap()
}

fn spirv_of(stage: Stage, source: &str) -> String {
    disassemble(&emit::spirv(&compile(Build::O1, stage, source)).unwrap())
}

pub const INTERFACE: &str = "struct Tag { uint id; vec2 at; };
layout(std140) uniform Light { vec3 color; int rank; } lights[2];
uniform highp isampler2DArray cells;
uniform int shift;
flat in Tag tag;
centroid in vec2 uv;
layout(location = 2) out ivec4 cell;
layout(location = 0) out vec4 color;
void main() {
    cell = texelFetch(cells, ivec3(tag.at, tag.id), 0) >> shift;
    color = vec4(lights[1].color * uv.x, lights[1].rank);
}";

#[test]
fn a_typed_interface_in_every_form() {
    let shader = compile(Build::O1, Stage::Fragment, INTERFACE);
    let bindings = emit::bindings(&shader).unwrap();
    let forms = [
        ("IL", shader.to_string()),
        ("bindings", bindings.iter().map(|it| serde_json::to_string(it).unwrap() + "\n").collect()),
        ("data flow", emit::dot(&shader, Graph::DataFlow).unwrap()),
        ("SPIR-V", disassemble(&emit::spirv(&shader).unwrap())),
    ];
    snapshot(
        "emit/typed",
        &forms.map(|(title, text)| format!("==== {title}\n{}\n\n", text.trim_end())).concat(),
    );
}

/// No driver that `.ci/backends` has would show an integer that passed through a float.
#[test]
fn spirv_holds_no_integer_in_a_float() {
    let source = "uniform ivec4 table[3]; in uvec2 given; flat out uvec2 a; flat out ivec4 b;
        ivec4 either(ivec4 x, ivec4 y) { return given.x < 5u ? x : y; }
        void main() {
            ivec4 kept[2] = ivec4[](table[0], ivec4(-1, 1, 0x7F800001, 5));
            a = given;
            for (uint i = 0u; i < given.y; i++) { a = a.yx; kept[0] = either(kept[1], kept[0].wzyx); }
            b = kept[given.x];
        }";
    for build in [Build::O0, Build::O1] {
        let module =
            rspirv::dr::load_words(emit::spirv(&compile(build, Stage::Vertex, source)).unwrap()).unwrap();
        let declared = &module.types_global_values;
        let mut floats = Vec::new();
        for it in declared {
            let is_vector =
                it.class.opcode == Op::TypeVector && floats.contains(&Some(it.operands[0].unwrap_id_ref()));
            floats.extend((it.class.opcode == Op::TypeFloat || is_vector).then_some(it.result_id));
        }
        let mut casts = module.all_inst_iter().filter(|it| it.class.opcode == Op::Bitcast);
        assert!(
            count(&module, Op::Bitcast) > 0 && !casts.any(|it| floats.contains(&it.result_type)),
            "{build:?}"
        );
    }
}

#[test]
fn spirv_relaxes_nothing_that_touches_an_integer() {
    let source = "uniform lowp int n; uniform lowp usampler2D ids; flat in lowp ivec2 at; out lowp uvec4 id;
                  void main() { id = texelFetch(ids, at * n, 0) + uint(n); }";
    assert!(!spirv_of(Stage::Fragment, source).contains("RelaxedPrecision"));
}

#[test]
fn a_lone_shader_gets_the_locations_that_it_asks_for() {
    let source = "in mat2 free; layout(location = 1) in ivec2 fixed_; in float last;
                  void main() { gl_Position = vec4(free[0] + vec2(fixed_), last, gl_VertexID); }";
    let bindings = emit::bindings(&compile(Build::O1, Stage::Vertex, source)).unwrap();
    assert_eq!(bindings.iter().map(|it| it.slot).collect::<Vec<_>>(), [2, 1, 4]);
    let text = spirv_of(Stage::Vertex, source);
    assert!(text.contains("BuiltIn VertexIndex") && text.matches(" Location ").count() == 4, "{text}");
}

#[test]
fn arb_says_what_needs_nothing_new() {
    let source = "uniform sampler2D s; uniform mat3x2 m; in vec2 v; layout(location = 1) out vec4 color;
        void main() { color = vec4(0); for (int i = 0; i < 3; i++) color += texture(s, v + m[i]) * float(i % 2); }";
    let text = emit::arb(&compile(Build::Flat, Stage::Fragment, source), &Limits::default()).unwrap().text;
    for line in ["OPTION ARB_draw_buffers;", "# result.color[1] = vec4 color", " = result.color[1];"] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn arb_refuses_the_rest_on_its_line() {
    for (declaration, value, message) in [
        ("uniform int n;", "vec4(n * 2)", "no integers"),
        ("uniform B { vec4 b; };", "b", "no uniform blocks"),
        ("flat in vec4 f;", "f", "no flat varyings, such as `f`"),
        ("centroid in vec4 c;", "c", "no centroid varyings"),
        ("uniform sampler2D s;", "textureOffset(s, v.xy, ivec2(1))", "offset"),
        ("uniform sampler2D s;", "texelFetch(s, ivec2(1), 0)", "single texel"),
        ("uniform sampler2D s;", "textureSize(s, 0).xyxy", "size"),
        ("uniform lowp sampler2DShadow s;", "texture(s, v.xyz)", "`sampler2DShadow`"),
        ("uniform lowp sampler2DArray s;", "texture(s, v.xyz)", "`sampler2DArray`"),
        ("uniform lowp isampler2D s;", "texture(s, v.xy)", "`isampler2D`"),
    ] {
        let source =
            format!("{declaration} in vec4 v; out vec4 color; void main() {{\ncolor = vec4({value});\n}}");
        let shader = compile(Build::Flat, Stage::Fragment, &source);
        let error = emit::arb(&shader, &Limits::default()).unwrap_err().to_string();
        assert!(error.contains(message) && error.contains("0:4:"), "{error}");
    }
    let shader = compile(Build::Flat, Stage::Fragment, "out int n; void main() {\nn = 1; }");
    let error = emit::arb(&shader, &Limits::default()).unwrap_err().to_string();
    assert!(error.contains("no integers, such as `n`") && error.contains("0:4:"), "{error}");
}
