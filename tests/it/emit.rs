//! The back ends' output and refusals. `.ci/backends` also gives the output to real drivers.

use crate::harness::{Build, shader_files, snapshot};
use esslc::emit::{self, Graph, Role};
use esslc::il::Opcode;
use esslc::{Diagnostic, Limits, Options, Shader, Stage};
use rspirv::binary::Disassemble;
use rspirv::spirv::Op;

const SIDE_BY_SIDE: &str = "precision mediump float;
uniform sampler2D image;
uniform highp float cutoff;
varying vec2 uv;
void main() {
    vec4 texel = texture2D(image, uv);
    if (texel.a < cutoff) discard;
    for (int i = 0; i < 2; i++) texel.rg = sqrt(abs(texel.gb));
    gl_FragColor = texel;
}";

/// Reading the words back checks them against SPIR-V's grammar.
pub fn disassemble(words: &[u32]) -> String {
    rspirv::dr::load_words(words).unwrap().disassemble()
}

fn il(kind: &str, text: &str) -> Shader {
    format!("!!ESSL{kind}1.0\n{text}\nEND").parse().unwrap()
}

fn arb_error(stage: Stage, source: &str, limits: &Limits) -> Diagnostic {
    emit::arb(&Build::Flat.compile(stage, source).unwrap(), limits).unwrap_err()
}

#[test]
fn one_shader_in_every_form() {
    let [looping, flat] =
        [Build::O0, Build::Flat].map(|build| build.compile(Stage::Fragment, SIDE_BY_SIDE).unwrap());
    let forms = [
        ("GLSL", SIDE_BY_SIDE.to_owned()),
        ("flat IL", flat.to_string()),
        ("ARB, from the flat IL", emit::arb(&flat, &Limits::default()).unwrap().text),
        ("IL at -O0, from which the rest come", looping.to_string()),
        ("control flow", emit::dot(&looping, Graph::ControlFlow).unwrap()),
        ("data flow", emit::dot(&looping, Graph::DataFlow).unwrap()),
        ("SPIR-V", disassemble(&emit::spirv(&looping).unwrap())),
    ];
    snapshot(
        "emit/side-by-side",
        &forms.map(|(title, text)| format!("==== {title}\n{}\n\n", text.trim_end())).concat(),
    );
}

#[test]
fn an_arb_vertex_program_with_an_array() {
    let shader = il(
        "vp",
        "INPUT v0 : high vec2 = choice; PARAM p0 : high mat2[40] = frames;
         OUTPUT o0 : high float = gl_PointSize; OUTPUT o1.zw : high vec2 = uv; ADDRESS a0;
         main: ARL a0.y, v0.x; ADD_SAT o1.zw, p1[a0.y of 40 by 2].xxxy, |p70[a0.y of 5 by 2].x|;",
    );
    snapshot("emit/arb-array", &emit::arb(&shader, &Limits::default()).unwrap().text);
}

#[test]
fn graphs_follow_every_jump() {
    let shader = il(
        "fp",
        "INPUT v0 : high vec4 = x; OUTPUT o0 : high vec4 = gl_FragColor; PARAM c0 = {3, 0, 0, 0}; TEMP r0;
         main: SCC v0; REP c0.x; CONT (LT.x); BRK (LT.y); CAL f1_step (LT.z); ENDREP;
           IF EQ.w; MOV o0.x, r0; RET; ELSE; MOV o0.xy, v0; ENDIF;
         f1_step: ADD r0.x, r0, v0.w;",
    );
    snapshot(
        "emit/jumps",
        &[Graph::ControlFlow, Graph::DataFlow].map(|graph| emit::dot(&shader, graph).unwrap()).concat(),
    );
}

/// How many of a module's instructions have this opcode.
pub fn count(module: &rspirv::dr::Module, op: Op) -> usize {
    module.all_inst_iter().filter(|instruction| instruction.class.opcode == op).count()
}

#[test]
fn every_test_shader_exports() {
    for file in shader_files(&["realistic", "features"]) {
        for shader in Build::ALL.into_iter().filter_map(|build| build.compile_file(&file)) {
            let has = |wanted: &[Opcode]| {
                shader.instructions().iter().filter(|it| wanted.contains(&it.opcode)).count()
            };
            let module = rspirv::dr::load_words(emit::spirv(&shader).unwrap()).unwrap();
            let found = [Op::Function, Op::LoopMerge, Op::Kill].map(|op| count(&module, op));
            let expected = [shader.routines().len() + 1, has(&[Opcode::Rep]), has(&[Opcode::Kil]).min(1)];
            assert_eq!(found, expected, "{}", file.name);
            let is_lookup = |it: &&rspirv::dr::Instruction| it.class.opname.starts_with("Image");
            assert!(
                module.all_inst_iter().filter(is_lookup).count() >= shader.stats().texture,
                "{}",
                file.name
            );

            let graph = emit::dot(&shader, Graph::ControlFlow).unwrap();
            for block in shader.blocks() {
                assert!(graph.contains(&format!(" b{} [", block.number)), "{}: {graph}", file.name);
            }
            let graph = emit::dot(&shader, Graph::DataFlow).unwrap();
            for (index, instruction) in shader.instructions().iter().enumerate() {
                let is_drawn = graph.contains(&format!(" i{index} ["));
                assert!(is_drawn || !instruction.opcode.has_destination(), "{}: {graph}", file.name);
            }
        }
        if file.name.starts_with("realistic") && !file.source.starts_with("#version 300") {
            let flat = Build::Flat.compile(file.stage, &file.source).unwrap();
            assert!(emit::arb(&flat, &Limits::default()).is_ok(), "{}", file.name);
        }
    }
}

#[test]
fn linked_stages_agree_on_their_slots() {
    let vertex = "attribute vec4 p; attribute mat2 m; varying vec2 a; varying vec3 b; varying float c;
                  void main() { gl_Position = p; a = m[1]; b = p.xyz; c = p.w; }";
    let fragment = "precision mediump float; struct S { float gain; sampler2D maps[2]; }; uniform S s[2];
                    varying float c; varying vec3 b; varying vec2 a;
                    void main() {
                        gl_FragColor = vec4(b, c) * gl_FragCoord * s[1].gain + texture2D(s[1].maps[0], a);
                    }";
    let [vertex, fragment] = [(Stage::Vertex, vertex), (Stage::Fragment, fragment)]
        .map(|(stage, source)| Build::O1.compile(stage, source).unwrap());
    let mut options = Options::default();
    options.limits.varying_vectors = 2;
    let program = esslc::link(&vertex, &fragment, &[("m", 5)], &options).value.unwrap();
    let slots = |stage, role| {
        let bindings =
            emit::bindings(program.il(stage)).unwrap().into_iter().filter(|binding| binding.role == role);
        let mut slots: Vec<_> =
            bindings.map(|binding| (binding.name, binding.slot, binding.component)).collect();
        slots.sort();
        slots
    };
    let varyings = slots(Stage::Vertex, Role::Varying);
    assert_eq!(varyings, slots(Stage::Fragment, Role::Varying));
    assert_eq!((varyings.len(), varyings.iter().map(|(_, slot, _)| *slot).max()), (3, Some(1)));
    assert_eq!(slots(Stage::Vertex, Role::Attribute), [("m".into(), 5, 0), ("p".into(), 0, 0)]);
    assert_eq!(
        slots(Stage::Fragment, Role::Sampler),
        [("s[0].maps".into(), 0, 0), ("s[1].maps".into(), 2, 0)]
    );
}

#[test]
fn what_arb_lacks_is_an_error_on_its_line() {
    let head = "#extension GL_OES_standard_derivatives : enable\n\
                #extension GL_EXT_shader_texture_lod : enable\n\
                precision mediump float; uniform sampler2D s; varying vec2 v; void main() {\n";
    for (value, message) in [
        ("dFdx(v.xyxy)", "no derivatives"),
        ("texture2DLodEXT(s, v, 1.0)", "level of detail"),
        ("texture2DGradEXT(s, v, v, v)", "gradients"),
        ("vec4(gl_FrontFacing)", "`gl_FrontFacing`"),
        ("gl_PointCoord.xyxy", "`gl_PointCoord`"),
    ] {
        let error =
            arb_error(Stage::Fragment, &format!("{head}gl_FragColor = {value};\n}}"), &Limits::default());
        assert!(
            error.code() == "E0201"
                && error.message().contains(message)
                && error.to_string().contains("0:4:"),
            "{error}"
        );
    }
    let lookup = "uniform sampler2D s; void main() { gl_Position = texture2D(s, vec2(0.0)); }";
    assert!(arb_error(Stage::Vertex, lookup, &Limits::default()).message().contains("no texture lookups"));
    let looping = Build::O0.compile(Stage::Fragment, SIDE_BY_SIDE).unwrap();
    assert!(
        emit::arb(&looping, &Limits::default())
            .unwrap_err()
            .message()
            .contains("no branches, loops or calls")
    );
}

#[test]
fn each_arb_limit_is_checked() {
    let source =
        "precision mediump float; uniform sampler2D s; uniform vec4 u; varying vec4 a, b; void main() {
                    vec4 first = texture2D(s, a.xy);
                    vec4 second = texture2D(s, first.xy + b.xy);
                    gl_FragColor = texture2D(s, second.zw) * u + first; }";
    let shader = Build::Flat.compile(Stage::Fragment, source).unwrap();
    let usage = emit::arb(&shader, &Limits::default()).unwrap().usage;
    assert_eq!((usage.texture_indirections, shader.stats().texture_indirections), (3, 3));
    for (name, used) in [
        ("instructions", usage.instructions),
        ("alu_instructions", usage.alu_instructions),
        ("texture_instructions", 3),
        ("texture_indirections", 3),
        ("temporaries", usage.temporaries),
        ("parameters", 1),
        ("texture_coordinates", 2),
    ] {
        let [enough, too_few] = [used, used - 1].map(|limit| {
            let mut options = Options::default();
            options.set(&format!("limits.arb_{name}"), limit as u32).unwrap();
            emit::arb(&shader, &options.limits)
        });
        let error = too_few.unwrap_err().to_string();
        assert!(enough.is_ok() && error.contains(&format!("needs {used} ")), "{name}: {error}");
        assert!(name != "texture_indirections" || error.contains("0:4:"), "{error}");
    }
}

#[test]
fn spirv_keeps_precision_and_invariance() {
    let text = |qualifier: &str| {
        let source =
            format!("attribute mediump vec4 p; {qualifier} varying vec4 v; void main() {{ v = p * p + p; }}");
        disassemble(&emit::spirv(&Build::O1.compile(Stage::Vertex, &source).unwrap()).unwrap())
    };
    let (plain, invariant) = (text(""), text("invariant"));
    assert!(
        plain.contains("RelaxedPrecision")
            && !plain.contains("Invariant")
            && !plain.contains("NoContraction")
    );
    assert!(invariant.contains("Invariant") && invariant.contains("NoContraction"));
}

fn spirv_of(stage: Stage, source: &str) -> String {
    disassemble(&emit::spirv(&Build::O1.compile(stage, source).unwrap()).unwrap())
}

#[test]
fn spirv_keeps_ints_exact() {
    let source = "uniform mediump int n, d; uniform vec4 table[9];
                  void main() { gl_Position = table[n / d] * float(n - d); }";
    let text = spirv_of(Stage::Vertex, source);
    assert!(text.contains("OpFDiv") && !text.contains("RelaxedPrecision"), "{text}");
}

#[test]
fn spirv_does_what_vulkan_leaves_undefined() {
    let depth = "#extension GL_EXT_frag_depth : enable\nvoid main() { gl_FragDepthEXT = gl_FragCoord.x; }";
    assert!(spirv_of(Stage::Fragment, depth).contains("Clamp"));
    for (body, asked, sizes) in [("", false, 0), ("", true, 1), ("gl_PointSize = 3.0;", true, 1)] {
        let shader = Build::O1.compile(Stage::Vertex, &format!("void main() {{ {body} }}")).unwrap();
        let mut options = emit::SpirvOptions::default();
        options.always_write_point_size = asked;
        let text = disassemble(&emit::spirv_with(&shader, &options).unwrap());
        assert_eq!(text.matches("BuiltIn PointSize").count(), sizes);
    }
}

/// `.ci/backends` checks the pictures; this only shows that the loop looks at the flag.
#[test]
fn a_discarded_fragment_leaves_its_spirv_loops() {
    let source = "void main() { for (int i = 0; i < 5000; i++) { if (gl_FragCoord.x < float(i)) discard; } }";
    let text = spirv_of(Stage::Fragment, source);
    let header = text.split_once("OpPhi").unwrap().1.split_once("OpLoopMerge").unwrap().0;
    assert!(header.contains("OpLoad") && header.contains("OpLogicalAnd"), "{text}");
}

#[test]
fn a_broadcast_colour_reaches_every_draw_buffer() {
    for (directive, buffers) in [("", 1), ("#extension GL_EXT_draw_buffers : enable", 4)] {
        let source = format!("{directive}\nvoid main() {{ gl_FragColor = gl_FragCoord; }}");
        assert_eq!(spirv_of(Stage::Fragment, &source).matches(" Location ").count(), buffers);
        let arb =
            emit::arb(&Build::Flat.compile(Stage::Fragment, &source).unwrap(), &Limits::default()).unwrap();
        assert_eq!(arb.usage.draw_buffers, buffers);
        assert_eq!(arb.text.contains("result.color[3]"), buffers == 4, "{}", arb.text);
    }
}

#[test]
fn arb_computes_an_invariant_output_alike_beside_other_work() {
    let opcodes = |more: &str| {
        let source = format!(
            "invariant gl_Position; attribute vec2 p; varying float v;
             void main() {{ gl_Position.x = p.x / p.y * p.x + p.y; {more} }}"
        );
        let text = emit::arb(&Build::Flat.compile(Stage::Vertex, &source).unwrap(), &Limits::default())
            .unwrap()
            .text;
        let mnemonics = text.lines().filter_map(|line| line.split_whitespace().next());
        let is_arithmetic = |word: &&str| word.len() == 3 && !["MOV", "SWZ", "END"].contains(word);
        mnemonics.filter(is_arithmetic).map(String::from).collect::<Vec<_>>()
    };
    let alone = opcodes("");
    assert!(alone.contains(&"RCP".into()), "{alone:?}");
    for more in ["v = floor(p.x / p.y);", "v = floor(p.x / p.y * p.x);"] {
        assert_eq!(opcodes(more), [&alone[..], &["FLR".into()]].concat(), "{more}");
    }
}

#[test]
fn arb_limits_bound_the_highest_index() {
    let source = "uniform vec4 table[100]; attribute mat4 a, b; void main() { gl_Position = table[99] + a[0] + b[3]; }";
    let shader = Build::Flat.compile(Stage::Vertex, source).unwrap();
    for (limit, needed) in [("limits.arb_parameters", 100), ("limits.vertex_attribs", 8)] {
        let accepts = |value| {
            let mut options = Options::default();
            options.set(limit, value).unwrap();
            emit::arb(&shader, &options.limits).is_ok()
        };
        assert!(accepts(needed) && !accepts(needed - 1), "{limit}");
    }
}

#[test]
fn independent_lookups_are_grouped_when_a_limit_asks() {
    let source = "precision mediump float; uniform sampler2D s; varying vec2 v;
                  void main() { for (float x = 1.0; x < 13.0; x++) gl_FragColor += texture2D(s, v * x + x); }";
    let shader = Build::Flat.compile(Stage::Fragment, source).unwrap();
    let mut limits = Limits::default();
    let plain = emit::arb(&shader, &limits).unwrap().usage;
    limits.arb_texture_indirections = 2;
    let grouped = emit::arb(&shader, &limits).unwrap().usage;
    assert!(plain.texture_indirections > 4 && plain.instructions == grouped.instructions);
    assert_eq!(grouped.texture_indirections, 2);
}

/// Whether ARB, SPIR-V, the control flow and the data flow can each be written, on a small stack.
fn exports(shader: &Shader) -> [bool; 4] {
    let graph = |graph| emit::dot(shader, graph).is_ok();
    let all = || {
        [
            emit::arb(shader, &Limits::default()).is_ok(),
            emit::spirv(shader).is_ok(),
            graph(Graph::ControlFlow),
            graph(Graph::DataFlow),
        ]
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(512 << 10).spawn_scoped(scope, all).unwrap().join().unwrap()
    })
}

#[test]
fn extreme_il_is_written_or_refused() {
    assert_eq!(exports(&il("vp", "")), [true; 4]);
    assert_eq!(exports(&il("fp", "OUTPUT o0 : high vec4[2] = gl_FragData; main: f1_empty:")), [true; 4]);
    let nested =
        |depth| il("fp", &format!("main: {} RET; {}", "IF T;".repeat(depth), "ENDIF;".repeat(depth)));
    assert_eq!(exports(&nested(1000)), [false, true, true, true]);
    assert_eq!(exports(&nested(20_000)), [false, false, true, true]);
    let widest = "PARAM p0 : high vec4[65536] = u; TEMP r0; ADDRESS a0; main: MOV r0.x, p1[a0.x of 65535];";
    for kind in ["vp", "fp"] {
        assert_eq!(exports(&il(kind, widest)), [false, true, true, true]);
    }
    let constants: String = (0..65_535).map(|index| format!("PARAM c{index} = {{0, 0, 0, 0}};")).collect();
    for (length, fits) in [(65_532, true), (65_533, false)] {
        let text = format!("{constants} TEMP r0; ADDRESS a0; main: MOV r0, c0[a0.x of {length}];");
        assert_eq!(emit::spirv(&il("vp", &text)).is_ok(), fits);
    }
    let shared = "OUTPUT o0 : high float = gl_PointSize; OUTPUT o0.y : high float = v; main:";
    assert_eq!(exports(&il("vp", shared)), [false, false, true, true]);
}
