//! What the optimiser promises of the code that it emits, and the code generator's limits.

use crate::harness::{Build, ENGINES, run, values};
use esslc::il::Opcode;
use esslc::{Diagnostic, Shader, Stage};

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
