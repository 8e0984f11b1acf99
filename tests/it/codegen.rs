//! What the optimiser promises of the code that it emits, and the code generator's limits.

use crate::harness::{Build, ENGINES, run, values};
use esslc::exec::Engine;
use esslc::il::Opcode;
use esslc::{Diagnostic, Options, Precision, Profile, Shader, Stage};

const INTERFACE: &str = "uniform vec4 u, w; uniform int k; uniform sampler2D t; varying vec4 v;";

fn compile(build: Build, functions: &str, body: &str) -> Result<Shader, Diagnostic> {
    let source = format!("{INTERFACE} {functions} void main() {{ {body} }}");
    let on_small_stack = std::thread::Builder::new().stack_size(512 << 10);
    on_small_stack.spawn(move || build.compile(Stage::Vertex, &source)).unwrap().join().unwrap()
}

/// `piece` for each number below `count`, with `@` as the number and `#` as the next.
fn repeated(count: usize, piece: &str) -> String {
    (0..count).map(|n| piece.replace('@', &n.to_string()).replace('#', &(n + 1).to_string())).collect()
}

fn result(shader: &Shader, u: [f32; 4]) -> Vec<f32> {
    let uniforms = values([("u", &u), ("w", &[0.3, 1.7, -2.9, 0.1]), ("k", &[2.0])]);
    let [first, second] =
        ENGINES.map(|engine| run(shader, engine, &uniforms, &[values([])]).remove(0).unwrap());
    assert_eq!(first, second);
    first["v"].clone()
}

fn opcodes(shader: &Shader) -> String {
    let name = |i: &esslc::il::Instruction| {
        [i.opcode.mnemonic(), if i.sets_condition { "C" } else { "" }, if i.saturate { "_SAT" } else { "" }]
            .concat()
    };
    shader.instructions().iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_optimisation_gives_its_instructions() {
    for (body, expected) in [
        ("vec4 a = u, b = a.wzyx; v = -abs(b);", "MOV"),
        ("v = vec4(u.zy, 0.0, 1.0);", "SWZ"),
        ("v = u * w + u;", "MAD"),
        ("v = clamp(u * w - u, 0.0, 1.0);", "MAD_SAT"),
        ("v = u * (1.0 - w.x) + w * w.x;", "LRP"),
        ("v.x = u.x * w.x + u.y * w.y + u.z * w.z;", "DP3"),
        ("v = vec4(dot(vec4(u.xyz, 1.0), w));", "DPH"),
        ("v = (u - 0.5) * 2.0;", "MAD"),
        ("v.x = 1.0 / sqrt(u.x);", "RSQ"),
        ("v = pow(u, vec4(2.0));", "MUL"),
        ("v.x = u.x + w.y; v.z = u.w + w.x;", "ADD"),
        ("v.x = u.x * 3.0; v.y = u.y + 2.0;", "MAD"),
        ("v.x = max(dot(u, w), 0.5); v.y = max(dot(u, u), 0.5);", "DP4 DP4 MAX"),
        (
            "for (int i = 0; i < 3; i++) v[i] = u[i] < w[i] ? u[i] / 5.0 : pow(u[i], 2.4);",
            "SLT DIV POW POW POW CMP",
        ),
        ("v.x = 2.0 * u.x * w.y;", "DP2"),
        ("v = u * float(w.x > 0.0);", "CMP"),
        ("v = mix(u * 2.0, w * 2.0, w.x) + u;", "LRP MAD"),
        ("v.x = min(length(u), 1.0);", "DP4 SQRT_SAT"),
        ("v = max(1.0 - abs(u), 0.0);", "SUB_SAT"),
        ("v = normalize(normalize(u));", "DP4 RSQ MUL"),
        ("v.xy = (sin(u) + w).xy;", "SIN SIN ADD"),
        ("v = u * w; v.xy -= u.xy * w.xy;", "MUL SUB"),
        ("if (u.x < 0.0) v = u; else v = w;", "CMP"),
        ("for (int i = 0; i < 3; i++) v += u * w[i];", "MUL MAD MAD"),
        ("v = u; for (int i = 0; i < 500; i++) v = v * sqrt(w) + u;", "SQRT MOV REP MAD ENDREP"),
        ("v = u; while (v.x < 0.0) v += w;", "MOV REP SLTC BRK ADD ENDREP"),
        ("vec4 a = u; for (int i = 0; i < k; i++) a *= w; v = w;", "MOV"),
    ] {
        assert_eq!(opcodes(&compile(Build::O1, "", body).unwrap()), expected, "{body}");
    }
}

#[test]
fn a_discard_takes_over_its_condition() {
    for (condition, expected) in
        [("u.x < 0.0", "KIL"), ("any(lessThan(u, vec4(0.0)))", "KIL"), ("u.x > u.y", "SLT KIL")]
    {
        let source = format!("uniform highp vec4 u; void main() {{ if ({condition}) discard; }}");
        assert_eq!(opcodes(&Build::O1.compile(Stage::Fragment, &source).unwrap()), expected, "{condition}");
    }
}

#[test]
fn an_invariant_output_has_the_same_bits_whatever_else_is_computed() {
    let shared =
        "vec4 p = u * 0.7 * 1.3; float d = p.x * w.x + p.y * w.y + p.z * w.z; v = p * d + mix(p, w, d);";
    let other = "gl_Position = p * w + p * d; gl_PointSize = p.x * w.x + p.y * w.y;";
    let bits = |build, body: &str| {
        let shader = compile(build, "invariant v;", body).unwrap();
        (1..200)
            .flat_map(|n| result(&shader, [0.37 * n as f32, 1.1, -0.013 * n as f32, 7.7]))
            .map(f32::to_bits)
            .collect::<Vec<_>>()
    };
    let alone = bits(Build::O1, shared);
    for build in Build::ALL {
        assert_eq!(bits(build, &format!("{shared} {other}")), alone, "{build:?}");
    }
}

#[test]
fn copies_of_neighbouring_uniforms_are_not_indexed_as_one_array() {
    let shader = compile(Build::O1, "", "vec4 a[2]; a[0] = u; a[1] = w; v = a[k - 1];").unwrap();
    assert_eq!(result(&shader, [0.0; 4]), [0.3, 1.7, -2.9, 0.1]);
}

#[test]
fn a_call_tree_that_doubles_60_times_becomes_subroutines() {
    let functions = format!(
        "vec4 f0(vec4 x) {{ return x + u; }} {}",
        repeated(60, "vec4 f#(vec4 x) { return f@(f@(x)); }")
    );
    let shader = compile(Build::O1, &functions, "v = k == 2 ? f12(w - w) : f60(u);").unwrap();
    assert!(shader.instructions().len() < 2_000);
    assert_eq!(result(&shader, [1.0, 2.0, 0.0, -1.0]), [4096.0, 8192.0, 0.0, -4096.0]);
}

#[test]
fn a_call_tree_that_must_be_inlined_meets_the_limit() {
    let functions =
        format!("void f0(sampler2D s) {{}} {}", repeated(60, "void f#(sampler2D s) { f@(s); f@(s); }"));
    let error = compile(Build::O1, &functions, "f60(t);").unwrap_err();
    assert_eq!(error.code(), "E0001");
    assert!(error.help().unwrap().contains("generated_code"), "{error}");
}

#[test]
fn eight_nested_long_loops_stay_loops() {
    let body = repeated(8, "for (int i@ = 0; i@ < 1000; i@++) ") + "v += u;";
    let shader = compile(Build::O1, "", &body).unwrap();
    assert_eq!(shader.instructions().iter().filter(|i| i.opcode == Opcode::Rep).count(), 8);
    assert_eq!(compile(Build::Flat, "", &body).unwrap_err().code(), "E0001");
}

#[test]
fn long_and_deep_shaders_give_their_values_on_a_small_stack() {
    let chain = format!(
        "float f0(float x) {{ return x; }} {}",
        repeated(1_000, "float f#(float x) { return f@(x) + u.x; }")
    );
    let returns =
        format!("float f() {{ {} return -1.0; }}", repeated(1_000, "if (u.y < @.0) return sqrt(u.z) * @.0;"));
    for (functions, body, expected) in [
        ("", format!("v.x = 0.0 {};", repeated(5_000, "+ u.x")), 5_000.0),
        ("", format!("{} v.x = -1.0;", repeated(500, "if (u.y == @.0) v.x = u.z * @.0; else ")), 1_600.0),
        ("", format!("{} v.x += u.z; {}", repeated(2_000, "if (u.y > -@.0) {"), repeated(2_000, "}")), 4.0),
        (
            "",
            format!(
                "float a[8]; a[1] = 1.0; v.x = a[{} k - 1 {}];",
                repeated(500, "int(a["),
                repeated(500, "])")
            ),
            1.0,
        ),
        (&chain, "v.x = f1000(0.0);".into(), 1_000.0),
        (&returns, "v.x = f();".into(), 802.0),
    ] {
        for build in Build::ALL {
            let shader = compile(build, functions, &body).unwrap();
            assert_eq!(result(&shader, [1.0, 400.0, 4.0, 0.0])[0], expected, "{build:?}: {body:.40}");
        }
    }
}

#[test]
fn a_rewrite_is_as_fine_as_all_that_it_stands_for() {
    let (low, medium, high) = (Some(Precision::Low), Some(Precision::Medium), Some(Precision::High));
    let interface = "precision mediump float; uniform highp vec4 h; uniform vec4 m, n; uniform lowp vec4 l;
        uniform int i, j;";
    for (body, expected) in [
        ("float a = h.x + 5.0; r = a * 4.0;", &[("MAD", high)][..]),
        ("float a = h.x * 5.0; r = a * 3.0;", &[("MUL", high)]),
        ("float a = sqrt(h.x); r = 1.0 / a;", &[("RSQ", high)]),
        ("float a = max(h.x, 0.0); r = min(a, 1.0);", &[("MOV", high)]),
        ("r = m.x * 0.001 * 0.001;", &[("MUL", high)]),
        ("r = m.x * 5.0 * 3.0;", &[("MUL", medium)]),
        ("r = (l.x - 0.5) * 2.0;", &[("MAD", medium)]),
        ("r = l.x / 0.25;", &[("MUL", medium)]),
        ("r = l.x * l.y;", &[("MUL", low)]),
        ("r = h.x < 0.0 ? m.x : m.y;", &[("CMP", None)]),
        ("highp float a = m.x * n.x; float b = a + m.y * n.y; r = b + m.z * n.z;", &[("DP3", high)]),
        ("highp float t = m.x; float rest = 1.0 - t; r = m.x * n.x + rest * n.y;", &[("LRP", high)]),
        ("r = float(i / j);", &[("DIV", high), ("TRUNC", high)]),
        ("highp float a = h.x * m.x; float b = a; r = b * 2.0;", &[("DP2", high)]),
        ("r = mix(l.x * 2.0, l.y * 2.0, l.z);", &[("LRP", medium), ("MUL", medium)]),
        (
            "highp vec2 a = normalize(m.xy); r = normalize(a).x;",
            &[("DP2", medium), ("RSQ", medium), ("MUL", medium), ("DP2", high), ("RSQ", high), ("MUL", high)],
        ),
        ("r = length(l.xyz);", &[("DP3", medium), ("SQRT", medium)]),
    ] {
        let source = format!("{interface} void main() {{ float r; {body} gl_FragColor.x = r; }}");
        let shader = Build::O1.compile(Stage::Fragment, &source).unwrap();
        let found: Vec<_> =
            shader.instructions().iter().map(|i| (i.opcode.mnemonic(), i.precision)).collect();
        assert_eq!(found, expected, "{body}");
    }
}

#[test]
fn a_loop_that_draws_no_warning_is_never_capped() {
    let count = "int i; void count() { i = -50; v.y = u.x; for (; i < 50; i++) v.x += 1.0; }";
    let source = format!("{INTERFACE} {count} void main() {{ count(); count(); }}");
    for optimize in [false, true] {
        let mut options = Options::default();
        (options.optimize, options.limits.loop_iterations) = (optimize, 3);
        let outcome = esslc::compile(Stage::Vertex, &[&source], &options);
        assert_eq!(outcome.diagnostics, []);
        assert_eq!(result(&outcome.value.unwrap(), [0.0; 4])[0], 200.0);
    }
}

#[test]
fn a_loop_that_never_runs_leaves_no_code() {
    for body in ["while (false) v = u;", "for (int i = 0; i < 0; i++) v = texture2D(t, u.xy);"] {
        assert_eq!(opcodes(&compile(Build::O0, "", body).unwrap()), "", "{body}");
    }
}

#[test]
fn a_local_array_starts_at_zero_in_each_call_from_an_initialiser() {
    let globals = "float f() { float a[8]; a[k] += 1.0; return a[2]; } float x = f(), y = f();";
    let source = format!("{INTERFACE} {globals} void main() {{ v.xy = vec2(x, y); }}");
    let shader = esslc::compile(Stage::Vertex, &[source], &Options::new(Profile::Lenient)).value.unwrap();
    assert_eq!(result(&shader, [0.0; 4])[..2], [1.0, 1.0]);
}

#[test]
fn merging_at_branches_and_loops_is_linear() {
    const COUNT: usize = 300;
    let each = |piece| repeated(COUNT, piece);
    let (globals, sum) = (each("float g@;"), each("v.x += g@ * #.0;"));
    let (array, array_sum) = (format!("float a[{COUNT}];"), each("v.x += a[@] * #.0;"));
    let returns = format!("{globals} void f() {{ {} }}", each("if (k < @) return; g@ = u.x;"));
    let breaks = each("g@ += u.x; if (k == @) break;");
    for (functions, body, expected) in [
        (&array, format!("{}; {array_sum}", each("if (k == @) a[@] = u.x; else ")), 3.0),
        (&globals, format!("{}; {sum}", each("if (k == @) g@ = u.x; else ")), 3.0),
        (&returns, format!("f(); {sum}"), 6.0),
        (&array, each("for (int i = 0; i < k; i++) a[@] += u.x;") + &array_sum, 90_300.0),
        (&globals, format!("for (int i = 0; i < 900; i++) {{ {breaks} }} {sum}"), 6.0),
        (&globals, format!("{} {} {sum}", each("for (int i = @; i < k; i++) { g@ = u.x;"), each("}")), 3.0),
    ] {
        for build in [Build::O0, Build::O1] {
            let shader = compile(build, functions, &body).unwrap();
            let length = shader.instructions().len();
            assert!(length < 30 * COUNT, "{length} instructions at {build:?}: {body:.60}");
            assert_eq!(result(&shader, [1.0; 4])[0], expected, "{build:?}: {body:.60}");
        }
    }
}

#[test]
fn thousands_of_nested_loops_compile() {
    let body = repeated(4_000, "for (int i = 1; i < k; i++) ") + "v += u;";
    assert_eq!(
        compile(Build::O1, "", &body)
            .unwrap()
            .instructions()
            .iter()
            .filter(|i| i.opcode == Opcode::Rep)
            .count(),
        4_000
    );
}

#[test]
fn a_long_array_that_loops_write_compiles() {
    let fill = repeated(
        10,
        "for (int i = 0; i < 16000; i++) { if (a[i] > u.y) continue; a[i] += u.x; if (i > k) break; }",
    );
    let shader = compile(Build::O1, "", &format!("float a[16000]; {fill} v.x = a[k];")).unwrap();
    assert_eq!(result(&shader, [1.0, 6.5, 0.0, 0.0])[0], 7.0);
}

#[test]
fn il_that_could_not_be_read_back_is_refused() {
    let reading = |count| format!("float a[60000]; a[k] = u.x; {}", repeated(count, "v.x += a[k + @];"));
    let error = compile(Build::O1, "", &reading(2_300)).unwrap_err();
    assert!(error.code() == "E0001" && error.message().contains("run-time indices"), "{error}");
    let text = compile(Build::O1, "", &reading(2_200)).unwrap().to_string();
    assert_eq!(text.parse::<Shader>().unwrap().to_string(), text);
}

#[test]
fn an_invariant_output_does_not_depend_on_other_work_at_minimum_precision() {
    let uniforms = values([("a", &[1.1, 1.3]), ("h", &[0.0])]);
    let outputs = |build: Build, other_work: &str| {
        let source = format!(
            "uniform mediump vec2 a; uniform float h; invariant varying float v; varying float other;
             mediump float product() {{ return a.x * a.y; }}
             void main() {{ v = product() + h; other = {other_work}; }}"
        );
        let shader = build.compile(Stage::Vertex, &source).unwrap();
        run(&shader, Engine::MinimumPrecision, &uniforms, &[values([])]).remove(0).unwrap()
    };
    // The uniforms are rounded to 16 bits, and their product is not.
    let product = (1126.0 / 1024.0) * (1331.0 / 1024.0);
    for build in Build::ALL {
        assert_eq!(outputs(build, "0.0")["v"], [product], "{build:?}");
        assert_eq!(outputs(build, "sin(product())")["v"], [product], "{build:?}");
    }
    // What no invariant output depends on may still be rounded.
    assert_eq!(outputs(Build::O1, "a.x * a.x")["other"], [1238.0 / 1024.0]);
}

#[test]
fn one_lane_of_a_long_chain_is_not_rewritten_all_the_way_back() {
    let chain = |link: &str, end: &str| {
        let body = format!("vec2 c = u.xy; {} v = vec4({end});", link.repeat(5_000));
        result(&compile(Build::O1, "", &body).unwrap(), [3.0, 1.0, 1.0, 0.0])[0]
    };
    assert_eq!(chain("c *= vec2(2.0, u.z); c *= vec2(0.5, u.z);", "c.x * 4.0"), 12.0);
    assert_eq!(chain("c = vec2(notEqual(c, vec2(0.0, 1.0)));", "c.x == 0.0"), 0.0);
}

#[test]
fn an_array_of_constants_is_not_copied_to_be_indexed() {
    let numbers = repeated(299, "@, ");
    let source = format!(
        "#version 300 es
        uniform int k; flat out int sum;
        int pick(int among[300], int i) {{ return among[i]; }}
        void main() {{ int all[] = int[]({numbers} 7); sum = all[k] + pick(all, k + 1) + pick(all, k + 2); }}"
    );
    let shader = Build::O1.compile(Stage::Vertex, &source).unwrap();
    assert!(shader.instructions().len() < 16, "{}", opcodes(&shader));
}

#[test]
fn a_negative_zero_is_a_zero_to_floats_beside_32_bit_integers() {
    let source = "#version 300 es
        in vec2 a; out vec2 b; void main() { b = a * mat2(-0.0, 1.0, 1.0, -0.0); }";
    assert_eq!(opcodes(&Build::O1.compile(Stage::Vertex, source).unwrap()), "MOV");
}
