//! What links, what does not, and where the linker puts things.

use esslc::exec::{Engine, Executor};
use esslc::{BuiltIn, Options, Outcome, Profile, Program, Severity, Stage};

/// A shader from declarations and a body, written `declarations | body`.
pub fn shader(stage: Stage, text: &str, options: &Options) -> esslc::Shader {
    let source = match text.split_once('|') {
        Some((declarations, body)) => {
            format!("precision highp float; {declarations} void main() {{ {body} }}")
        }
        None => text.into(),
    };
    let outcome = esslc::compile(stage, &[&source], options);
    let log = outcome.info_log(false);
    outcome.value.unwrap_or_else(|| panic!("{log}{source}"))
}

fn bind(vertex: &str, fragment: &str, bindings: &[(&str, u32)], options: &Options) -> Outcome<Program> {
    let (vertex, fragment) =
        (shader(Stage::Vertex, vertex, options), shader(Stage::Fragment, fragment, options));
    esslc::link(&vertex, &fragment, bindings, options)
}

/// The same in GLSL ES 3.00.
pub fn shaders_300(vertex: &str, fragment: &str, options: &Options) -> [esslc::Shader; 2] {
    [(Stage::Vertex, vertex), (Stage::Fragment, fragment)].map(|(stage, text)| {
        let (declarations, body) = text.split_once('|').unwrap();
        let source = format!(
            "#version 300 es\nprecision highp float; precision highp int; {declarations} void main() {{ {body} }}"
        );
        let outcome = esslc::compile(stage, &[&source], options);
        let log = outcome.info_log(false);
        outcome.value.unwrap_or_else(|| panic!("{log}{source}"))
    })
}

pub fn link_300(vertex: &str, fragment: &str, options: &Options) -> Outcome<Program> {
    let [vertex, fragment] = shaders_300(vertex, fragment, options);
    esslc::link(&vertex, &fragment, &[], options)
}

/// The `es3` profile, with some options set.
pub fn es3(settings: &[(&str, u32)]) -> Options {
    let mut options = Options::new(Profile::Es3);
    settings.iter().for_each(|&(name, value)| options.set(name, value).unwrap());
    options
}

/// The bits of one vertex's outputs.
pub fn shade_vertex(uniforms: &esslc::UniformStore, inputs: &[[u32; 4]]) -> Vec<[u32; 4]> {
    let mut executor = Executor::new(uniforms.program().il(Stage::Vertex), Engine::Reference);
    executor.set_uniforms_from(uniforms);
    let inputs: Vec<_> = inputs.iter().map(|bits| bits.map(f32::from_bits)).collect();
    let mut outputs = vec![[0.0; 4]; executor.output_registers()];
    executor.shade_vertices(1, &inputs, &mut outputs, &()).unwrap();
    outputs.iter().map(|values| values.map(f32::to_bits)).collect()
}

#[track_caller]
pub fn linked(outcome: Outcome<Program>) -> Program {
    assert_eq!(outcome.info_log(false), "");
    outcome.value.unwrap()
}

#[track_caller]
pub fn program(vertex: &str, fragment: &str) -> Program {
    linked(bind(vertex, fragment, &[], &Options::default()))
}

#[track_caller]
pub fn assert_refused(outcome: Outcome<Program>, code: &str, message: &str) {
    let log = outcome.info_log(true);
    assert!(outcome.value.is_none() && log.lines().count() == 1, "{message}: {log}");
    assert!(log.contains(code) && log.contains(message), "{message}: {log}");
}

fn with(name: &str, value: u32) -> Options {
    let mut options = Options::default();
    options.set(name, value).unwrap();
    options
}

#[test]
fn shaders_that_disagree_are_refused() {
    for (vertex, fragment, code, message) in [
        ("void other() {}", "|", "L0009", "the vertex shader has no `main`"),
        ("|", "void other() {}", "L0009", "the fragment shader has no `main`"),
        ("|", "varying vec4 v; | if (false) v;", "L0007", "`v` is used in the fragment shader"),
        ("varying vec3 v; |", "varying vec4 v; |", "L0008", "`vec3` in the vertex shader and `vec4` in the"),
        ("varying float v[2]; |", "varying float v[3]; |", "L0008", "`float[2]`"),
        ("varying float v[1]; |", "varying float v; |", "L0008", "`float[1]`"),
        ("invariant varying vec2 v; |", "varying vec2 v; |", "E0302", "only in the vertex shader"),
        ("varying vec2 v; |", "invariant varying vec2 v; |", "E0302", "only in the fragment shader"),
        ("#pragma STDGL invariant(all)\nvarying vec2 v; void main() {}", "varying vec2 v; |", "E0302", "`v`"),
        ("|", "invariant gl_FragCoord; |", "E0302", "`gl_Position` is not"),
        ("invariant gl_Position; |", "invariant gl_PointCoord; |", "E0302", "`gl_PointSize` is not"),
        ("uniform float u; |", "uniform bool u; |", "E0301", "`float` in the vertex shader and `bool`"),
        ("uniform sampler2D u; |", "uniform samplerCube u; |", "E0301", "`samplerCube`"),
        (
            "uniform int u; | u;",
            "uniform int u; | u;",
            "E0301",
            "`highp int` in the vertex shader and `mediump int`",
        ),
        (
            "struct A { bool x; }; uniform A u; |",
            "struct B { bool x; }; uniform B u; |",
            "E0301",
            "`struct B`",
        ),
        (
            "uniform struct A { bool x; } u; |",
            "uniform struct A { bool y; } u; |",
            "E0301",
            "member 1 is `y`",
        ),
        ("uniform struct A { bool x, y; } u; |", "uniform struct A { bool x; } u; |", "E0301", "no member 2"),
        (
            "struct A { lowp float p; vec2 x; }; uniform struct B { A a; } u; |",
            "struct A { float p; vec3 x; }; uniform struct B { A a; } u; |",
            "E0301",
            "`u.a.x` is `vec2`",
        ),
    ] {
        assert_refused(bind(vertex, fragment, &[], &Options::default()), code, message);
    }
    let fragment = shader(Stage::Fragment, "|", &Options::default());
    assert_refused(
        esslc::link(&fragment, &fragment, &[], &Options::default()),
        "E0305",
        "as the vertex shader",
    );
}

#[test]
fn shaders_may_differ_where_the_language_lets_them() {
    for (vertex, fragment) in [
        ("varying lowp vec4 v; | v = vec4(1);", "varying highp vec4 v; | gl_FragColor = v;"),
        ("|", "varying vec4 never_used; |"),
        ("varying vec4 never_written; |", "varying vec4 never_written; | gl_FragColor = never_written;"),
        ("attribute vec4 x; | gl_Position = x;", "uniform vec4 x; | gl_FragColor = x;"),
        (
            "#pragma STDGL invariant(all)\nvoid main() {}",
            "invariant gl_FragCoord; invariant gl_PointCoord; |",
        ),
    ] {
        assert_eq!(bind(vertex, fragment, &[], &Options::default()).diagnostics, []);
    }
}

#[test]
fn a_difference_in_precision_can_be_forgiven() {
    let (used, unused, other) =
        ("uniform lowp float u; | u;", "uniform lowp float u; |", "uniform float u; | u;");
    for (vertex, profile) in [(unused, Profile::Es), (used, Profile::Lenient)] {
        let outcome = bind(vertex, other, &[], &Options::new(profile));
        assert_eq!(
            outcome.diagnostics.iter().map(|each| each.severity()).collect::<Vec<_>>(),
            [Severity::Warning]
        );
        assert_eq!(linked(outcome).uniforms()[0].precision, Some(esslc::Precision::High));
    }
    assert!(bind(used, other, &[], &Options::default()).diagnostics[0].help().unwrap().contains("lenient"));
}

#[test]
fn two_shaders_of_one_name_are_each_quoted() {
    let sources = [["varying lowp vec3 v; void main() {}"], ["varying lowp vec4 v; void main() {}"]];
    let options = Options::default();
    let [vertex, fragment] = [(Stage::Vertex, sources[0]), (Stage::Fragment, sources[1])]
        .map(|(stage, source)| esslc::compile(stage, &source, &options).into_result().unwrap());
    let error = esslc::link(&vertex, &fragment, &[], &options).into_result().unwrap_err();
    let [of_vertex, of_fragment] = sources.each_ref().map(|source| esslc::Reporter::new("shader", source));
    let human = of_fragment.with_other_stage(of_vertex).human(&error, false);
    assert!(sources.iter().all(|[source]| human.contains(source)), "{human}");
}

#[test]
fn an_undeclared_varying_is_shown_where_it_is_declared() {
    let fragment = "varying vec4 v_colour; |\n\n gl_FragColor = v_colour * 2.0;";
    let error = &bind("varying vec4 v_color; |", fragment, &[], &Options::default()).diagnostics[0];
    assert_eq!((error.stage(), error.location().unwrap().line), (Some(Stage::Fragment), 1));
    assert_eq!(error.related()[0].stage, Some(Stage::Vertex));
    assert_eq!(error.help(), Some("the vertex shader declares `v_color`"));
}

#[test]
fn attributes_get_their_bindings_then_the_lowest_free_locations() {
    let vertex =
        "attribute vec4 a, idle; attribute mat3 m; attribute float b; | gl_Position = a + m[2].x + b;";
    let locations = |bindings: &[(&str, u32)], options: &Options| {
        let program = linked(bind(vertex, "|", bindings, options));
        assert_eq!(program.attrib_location("idle"), None);
        ["a", "m", "b"].map(|name| program.attrib_location(name).unwrap())
    };
    let (options, five) = (Options::default(), with("limits.vertex_attribs", 5));
    assert_eq!(locations(&[], &options), [0, 1, 4]);
    assert_eq!(locations(&[("idle", 0), ("unknown", 99), ("b", 9), ("b", 2)], &options), [0, 3, 2]);
    assert_eq!(locations(&[("m", 0), ("a", 1)], &options), [1, 0, 3]);
    assert_eq!(locations(&[("b", 3)], &five), [4, 0, 3]);

    assert_refused(
        bind(vertex, "|", &[("m", 14)], &options),
        "L0004",
        "needs 17 locations, and the limit is 16",
    );
    assert_refused(bind(vertex, "|", &[("a", u32::MAX)], &options), "L0004", "`a` is bound");
    assert_refused(bind(vertex, "|", &[("b", 2)], &five), "L0004", "`m` needs 3 locations in a row");
    assert_refused(bind(vertex, "|", &[], &with("limits.vertex_attribs", 4)), "L0004", "need 5 locations");
    assert_refused(
        bind(vertex, "|", &[("m", 0), ("a", 2)], &Options::new(Profile::WebGl)),
        "E0304",
        "`a` and `m`",
    );
}

/// Options with one limit, which counts whatever is statically used.
fn counting_all(limit: &str, value: u32) -> Options {
    let mut options = with(limit, value);
    options.restrictions.limits_count_static_use = true;
    options
}

#[test]
fn code_that_cannot_run_fails_no_limit() {
    let unset = "| gl_Position = vec4(1);";
    for (limit, declarations, live, dead) in [
        ("varying_vectors", "varying vec4 dead, live;", "live", "dead"),
        ("fragment_uniform_vectors", "uniform vec4 dead[3], live;", "live", "dead[1]"),
        (
            "texture_image_units",
            "uniform sampler2D dead, live;",
            "texture2D(live, vec2(0))",
            "texture2D(dead, vec2(0))",
        ),
    ] {
        let writes = format!("{declarations} | live = vec4(1); dead = vec4(2);");
        let vertex = if limit == "varying_vectors" { &writes } else { unset };
        let limit = format!("limits.{limit}");
        for fragment in [
            format!("{declarations} vec4 never() {{ return {dead}; }} | gl_FragColor = {live};"),
            format!(
                "{declarations} const bool on = false; | gl_FragColor = {live}; if (on) gl_FragColor = {dead};"
            ),
        ] {
            for optimize in [false, true] {
                let mut options = with(&limit, 1);
                options.optimize = optimize;
                let program = linked(bind(vertex, &fragment, &[], &options));
                let uniforms =
                    program.uniforms().iter().map(|each| (each.base_name(), each.fragment.unwrap()));
                let varyings = program.varyings().iter().map(|each| (&*each.name, each.placement));
                let registers: Vec<_> =
                    uniforms.chain(varyings).map(|(name, at)| (name, at.register)).collect();
                assert_eq!(registers, [("dead", 1), ("live", 0)]);
                assert_eq!(
                    Program::from_bytes(&program.to_bytes()).unwrap().to_string(),
                    program.to_string()
                );
            }
            assert!(bind(vertex, &fragment, &[], &counting_all(&limit, 1)).value.is_none());
            let both = format!("{declarations} | gl_FragColor = {live} + {dead};");
            assert!(bind(vertex, &both, &[], &with(&limit, 1)).value.is_none());
        }
    }
    let vertex = "attribute vec4 dead, live; | gl_Position = live; if (false) gl_Position = dead;";
    let program = linked(bind(vertex, "|", &[], &with("limits.vertex_attribs", 1)));
    assert_eq!(["live", "dead"].map(|name| program.attrib_location(name)), [Some(0), Some(1)]);
}

#[test]
fn only_samplers_that_can_be_read_are_validated() {
    for optimize in [0, 1] {
        let validates = |call: &str| {
            let fragment = format!(
                "uniform sampler2D wall; uniform samplerCube sky; vec4 shine() {{ return textureCube(sky, vec3(1)); }} |
                 gl_FragColor = texture2D(wall, vec2(0)); {call}"
            );
            let program = linked(bind("|", &fragment, &[], &with("optimize", optimize)));
            let read: Vec<_> = program.samplers().map(|sampler| program.reads_sampler(sampler)).collect();
            (esslc::UniformStore::new(&program).validate().is_ok(), read)
        };
        assert_eq!(validates(""), (true, vec![true, false]));
        assert_eq!(validates("if (1 > 2) gl_FragColor += shine();"), (true, vec![true, false]));
        assert_eq!(validates("gl_FragColor += shine();"), (false, vec![true, true]));
    }
}

#[test]
fn reading_a_built_in_output_is_not_writing_it() {
    let depth = |body: &str| {
        let fragment = format!("#extension GL_EXT_frag_depth : enable\nvoid main() {{ {body} }}");
        program("|", &fragment).flags().writes_depth
    };
    assert!(!depth("gl_FragColor = vec4(gl_FragDepthEXT);") && depth("gl_FragDepthEXT = 0.0;"));
    let sized = |body| program(body, "|").flags().writes_point_size;
    assert!(
        !sized("| gl_Position = vec4(gl_PointSize);")
            && sized("void set(out float x) {} | set(gl_PointSize);")
    );
    for fragment in ["| gl_FragData[0] = gl_FragColor;", "| gl_FragColor = gl_FragData[0];"] {
        assert_eq!(program("|", fragment).color_outputs(), 0..1);
    }
    program("invariant gl_PointSize; | gl_Position.x = gl_PointSize;", "invariant gl_PointCoord; |");
}

#[test]
fn colours_go_to_the_draw_buffers_that_the_shader_asks_for() {
    let colours = |directive: &str, body: &str| {
        let program = program("|", &format!("{directive}\nvoid main() {{ {body} }}"));
        let reloaded = Program::from_bytes(&program.to_bytes()).unwrap();
        (reloaded.color_outputs().len(), reloaded.flags().broadcasts_color)
    };
    let enabled = "#extension GL_EXT_draw_buffers : enable";
    assert_eq!(colours("", "gl_FragColor = vec4(1);"), (1, false));
    assert_eq!(colours(enabled, "gl_FragColor = vec4(1);"), (1, true));
    assert_eq!(colours("", "gl_FragData[0] = vec4(1);"), (1, false));
    assert_eq!(colours(enabled, "gl_FragData[0] = vec4(1);"), (4, false));
    assert_eq!(
        colours("", "gl_FragData[0].x = 1.0; for (int i = 0; i < 2; i++) gl_FragData[i].y = 1.0;"),
        (4, false)
    );
}

/// Walking the whole array for each of these reads would take minutes in a debug build.
#[test]
fn many_reads_of_a_long_array_link() {
    let reads = "gl_Position += table[int(gl_Position.x)];".repeat(1500);
    let vertex = format!("attribute vec4 p; | vec4 table[16000]; table[int(p.x)] = p; {reads}");
    assert!(program(&vertex, "|").il(Stage::Vertex).instructions().len() > 1500);
}

#[test]
fn limits_count_what_is_used_as_the_appendix_packs_it() {
    for (declarations, uses, needed) in [
        (
            "Q vec4 a; Q mat3 b; Q vec2 c[3], d[2], e; Q float f[3], g[2], h;",
            "a;b;c[0];d[0];e;f[0];g[0];h;",
            8,
        ),
        ("Q float a, b, c, d, e; Q mat4 idle;", "a;b;c;d;e;", 2),
        ("Q float a[5];", "a[0];", 5),
        ("Q mat2 a; Q vec2 b;", "a;b;", 3),
        ("Q vec3 a, b; Q vec2 c;", "a;b;c;", 3),
    ] {
        let text = |qualifier| format!("{} | {uses}", declarations.replace('Q', qualifier));
        for (vertex, fragment, limit, code) in [
            (&*text("varying"), &*text("varying"), "limits.varying_vectors", "L0006"),
            (&text("uniform"), "|", "limits.vertex_uniform_vectors", "L0005"),
            ("|", &text("uniform"), "limits.fragment_uniform_vectors", "L0005"),
        ] {
            let program = linked(bind(vertex, fragment, &[], &counting_all(limit, needed)));
            let uniforms = [Stage::Vertex, Stage::Fragment].map(|stage| program.il(stage).stats().parameters);
            assert_eq!(program.varying_components().len() + uniforms[0] + uniforms[1], needed as usize);
            let message = format!("need {needed} vectors, and the limit is {}", needed - 1);
            assert_refused(bind(vertex, fragment, &[], &counting_all(limit, needed - 1)), code, &message);
        }
    }
    let structs = "struct S { vec3 a; float b; }; uniform S s[4]; | s[0];";
    linked(bind("|", structs, &[], &counting_all("limits.fragment_uniform_vectors", 4)));
    assert_refused(
        bind("|", structs, &[], &counting_all("limits.fragment_uniform_vectors", 3)),
        "L0005",
        "need 4",
    );
    linked(bind(
        "varying vec4 a, b; | a;",
        "varying vec4 a, b; | a; b;",
        &[],
        &counting_all("limits.varying_vectors", 1),
    ));
}

#[test]
fn samplers_count_in_each_stage_and_together() {
    let both = "uniform sampler2D s[2], idle; | texture2D(s[0], vec2(0));";
    for (limit, allowed, message) in [
        ("limits.vertex_texture_image_units", 2, "the vertex shader's samplers need 2"),
        ("limits.texture_image_units", 2, "the fragment shader's samplers need 2"),
        ("limits.combined_texture_image_units", 4, "both shaders need 4"),
    ] {
        linked(bind(both, both, &[], &counting_all(limit, allowed)));
        assert_refused(bind(both, both, &[], &counting_all(limit, allowed - 1)), "E0303", message);
    }
}

#[test]
fn packing_adds_an_instruction_only_when_it_must() {
    let vertex = "uniform sampler2D s; attribute vec2 p; varying vec2 plain, looked_up, third; |
        plain = p * p; looked_up = texture2D(s, p).xy; third = texture2D(s, -p).xy;";
    let instructions = |uses: &str, limit| {
        let fragment = format!("varying vec2 plain, looked_up, third; | gl_FragColor = vec4({uses});");
        let program = linked(bind(vertex, &fragment, &[], &with("limits.varying_vectors", limit)));
        program.il(Stage::Vertex).instructions().len()
    };
    assert_eq!(instructions("plain + looked_up, third", 3), 3);
    assert_eq!(instructions("plain + looked_up, third", 2), 3);
    assert_eq!(instructions("plain, looked_up", 1), 2);
    assert_eq!(instructions("looked_up, third", 1), 3);
}

#[test]
fn code_for_unread_varyings_goes_but_its_inputs_stay_active() {
    let vertex = "attribute vec4 p, q; uniform vec4 u; varying vec4 kept, dropped, read_back; |
        read_back = p * p; kept = read_back + p; gl_Position = p;
        for (int i = 0; i < 999; i++) { if (dropped.x > u.x) break; dropped += sin(q * 1.5); }";
    let fragment = "varying vec4 kept, dropped; | gl_FragColor = kept.yyww;";
    let program = program(vertex, fragment);
    let text = program.il(Stage::Vertex).to_string();
    assert!(text.contains("unused : high vec4 = dropped") && text.contains(" o0.yw, "), "{text}");
    let stats = program.il(Stage::Vertex).stats();
    assert_eq!((stats.flow, stats.constants), (0, 0), "{text}");
    assert_eq!(program.varying_components(), [0b1010]);
    assert_eq!((program.attributes().len(), program.uniforms().len(), program.varyings().len()), (2, 1, 1));
    assert_eq!(program.built_in(BuiltIn::Position), Some(1));

    let plain = with("optimize", 0);
    let unoptimised = linked(bind(vertex, fragment, &[], &plain));
    assert_eq!(unoptimised.il(Stage::Vertex).stats(), shader(Stage::Vertex, vertex, &plain).stats());
}

#[test]
fn reflection_is_complete() {
    let program = program(
        "attribute mat2 m; uniform vec2 both; varying vec2 v[2]; | v[1] = m * both; gl_PointSize = 2.5;",
        "uniform samplerCube sky; uniform vec2 both; varying mediump vec2 v[2]; |
         if (gl_FrontFacing) discard; gl_FragColor = textureCube(sky, v[1].xyy * both.x);",
    );
    let json: serde_json::Value = serde_json::from_str(&program.reflection_json()).unwrap();
    let at = |register: u32| serde_json::json!({ "register": register, "component": 0, "stride": 1 });
    let expected = serde_json::json!({
        "attributes": [{ "name": "m", "type": "mat2", "precision": "highp", "location": 0,
                         "register": 0, "component": 0, "stride": 2 }],
        "samplers": [{ "name": "sky", "type": "samplerCube", "precision": "lowp", "size": 1, "location": 1,
                       "vertex": null, "fragment": at(0) }],
        "varyings": [{ "name": "v", "type": "vec2", "precision": "mediump", "size": 2, "invariant": false,
                       "register": 0, "component": 0, "stride": 1 }],
        "varying_components": [0, 3],
        "built_ins": { "gl_PointSize": 2, "gl_FrontFacing": 2, "gl_FragColor": 0 },
        "flags": { "discards": true, "uses_derivatives": false, "needs_quads": true, "uses_frag_coord": false,
                   "uses_front_facing": true, "uses_point_coord": false, "writes_point_size": true,
                   "writes_depth": false, "vertex_textures": false, "broadcasts_color": false },
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&json[key], value, "{key}");
    }
    assert_eq!([&json["uniforms"][0]["vertex"], &json["uniforms"][0]["fragment"]], [&at(0), &at(0)]);
    assert_eq!(json["constants"]["vertex"][0][0], 2.5);
}

fn aliased_program() -> Program {
    let vertex = "attribute mat2 m; attribute vec4 p; varying vec2 v; | v = m[1]; gl_Position = p;";
    let fragment = "uniform vec2 u; varying vec2 v; | gl_FragColor = vec4(v, u);";
    linked(bind(vertex, fragment, &[("m", 3), ("p", 4)], &Options::default()))
}

#[test]
fn programs_survive_binaries_text_and_relinking() {
    let (program, options) = (aliased_program(), Options::default());
    let loaded = Program::from_bytes(&program.to_bytes()).unwrap();
    assert_eq!(loaded, program);
    assert!(loaded.was_built_with(&options) && !loaded.was_built_with(&with("limits.varying_vectors", 8)));
    let text = program.to_string();
    assert_eq!(
        Program::from_text(text.as_bytes(), &options).unwrap().reflection_json(),
        program.reflection_json()
    );
    assert_eq!(
        linked(esslc::link(program.il(Stage::Vertex), program.il(Stage::Fragment), &[], &options)),
        program
    );

    for (right, wrong) in [("v0 : high vec2 = v;", "v0 : high vec3 = v;"), ("o0", "o7"), ("ESSLvp", "ESSLfp")]
    {
        assert!(
            text.contains(right)
                && Program::from_text(text.replace(right, wrong).as_bytes(), &options).is_err()
        );
    }
}

#[test]
fn any_damage_to_a_binary_is_an_error() {
    let bytes = aliased_program().to_bytes();
    for place in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        for damaged in [&flipped, &bytes[..place]] {
            assert_eq!(Program::from_bytes(damaged).unwrap_err().code(), "E0102");
        }
    }
    // A right checksum does not get bad code past the verifier.
    let mut forged = bytes;
    let last_register = forged.iter().rposition(|&byte| byte == b'p').unwrap();
    forged[last_register + 1] = b'9';
    let checksum = crc32fast::hash(&forged[16..]);
    forged[12..16].copy_from_slice(&checksum.to_le_bytes());
    assert!(Program::from_bytes(&forged).unwrap_err().message().contains("`p9`"));
}

/// These files were written by the first release, and must never be regenerated.
#[test]
fn the_first_versions_of_the_formats_still_open() {
    let binary = Program::from_bytes(include_bytes!("../fixtures/program-v1.bin")).unwrap();
    let text = Program::from_text(include_bytes!("../fixtures/program-v1.il"), &Options::default()).unwrap();
    for program in [binary, text] {
        let mut uniforms = esslc::UniformStore::new(&program);
        uniforms.set_floats(program.uniform_location("steps[1].by").unwrap(), 2, &[0.5, -1.0]).unwrap();
        let mut executor = Executor::new(program.il(Stage::Vertex), Engine::Reference);
        executor.set_uniforms(uniforms.registers(Stage::Vertex), &[]);
        let mut outputs = [[0.0; 4]; 2];
        executor.shade_vertices(1, &[[0.0; 4], [1.0, 2.0, 3.0, 4.0]], &mut outputs, &()).unwrap();
        assert_eq!(outputs, [[1.0, 2.0, 3.0, 4.0], [1.5, 1.0, 3.0, 4.0]]);
        assert!(program.flags().discards && program.attrib_location("position") == Some(1));
    }
}

/// Written when version 3.0 of the IL was added, and never to be regenerated.
#[test]
fn programs_in_the_third_version_of_the_text_still_open() {
    let binary = Program::from_bytes(include_bytes!("../fixtures/program-v3.bin")).unwrap();
    let text = Program::from_text(include_bytes!("../fixtures/program-v3.il"), &Options::default()).unwrap();
    for program in [binary, text] {
        let mut executor = Executor::new(program.il(Stage::Vertex), Engine::Reference);
        let steps = program.uniform_blocks()[0].vertex.unwrap();
        executor.set_block(steps.index, &[&[0; 32][..], &(-1_i32).to_le_bytes(), &[10]].concat());
        let inputs = [[0; 4], [0; 4], [u32::MAX, 7, 0, 0], [3, 0, 0, 0]].map(|bits| bits.map(f32::from_bits));
        let mut outputs = vec![[0.0; 4]; executor.output_registers()];
        executor.shade_vertices(1, &inputs, &mut outputs, &()).unwrap();
        let captured =
            program.feedback()[0].components().map(|(register, at)| outputs[register][at].to_bits());
        assert_eq!(captured.collect::<Vec<_>>(), [u32::MAX - 3, 37]);
        assert_eq!(program.feedback_mode(), esslc::FeedbackMode::Separate);
        assert_eq!((program.frag_data_location("cell"), program.centroid_components()), (Some(1), &[3][..]));
    }
}

/// Written when `OPTION broadcast_color` was added, and never to be regenerated.
#[test]
fn il_that_broadcasts_its_colour_still_opens() {
    let text = include_bytes!("../fixtures/broadcast-v1.il");
    assert!(Program::from_text(text, &Options::default()).unwrap().flags().broadcasts_color);
}

#[test]
fn the_public_types_cross_threads() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Options, esslc::Shader, Outcome<Program>, esslc::UniformStore, Executor)>();
}
