//! Transform feedback.

use crate::link::{assert_refused, es3, linked, shade_vertex, shader, shaders_300};
use esslc::FeedbackMode::{self, Interleaved, Separate};
use esslc::{Linker, Options, Outcome, Program, Stage, UniformStore};

const VERTEX: &str =
    "in vec4 p; out vec2 read, half_read; out float list[3], idle; out mat2x3 m; flat out ivec2 n;
    flat out struct S { uint a; vec2 b; } s; |
    read = p.xy; half_read = p.zw + 10.0; list = float[](p.y, p.z, p.w); m = mat2x3(p, p.xy); n = -ivec2(p);
    s = S(uint(p.z), p.wx); gl_Position = p * 2.0;";
const FRAGMENT: &str = "in vec2 read, half_read; out vec3 o; | o = vec3(read, half_read.x);";

fn capture(mode: FeedbackMode, names: &str, options: &Options) -> Outcome<Program> {
    let [vertex, fragment] = shaders_300(VERTEX, FRAGMENT, options);
    Linker::new(&vertex, &fragment, options).feedback(mode, &names.split(' ').collect::<Vec<_>>()).link()
}

/// What the vertex 1, 2, 3, 4 puts in each buffer, as numbers of each output's kind.
fn buffers(program: &Program) -> Vec<Vec<f64>> {
    let outputs = shade_vertex(&UniformStore::new(program), &[[1.0, 2.0, 3.0, 4.0].map(f32::to_bits)]);
    let mut buffers = vec![Vec::new(); program.feedback().last().unwrap().buffer as usize + 1];
    for captured in program.feedback() {
        let buffer = &mut buffers[captured.buffer as usize];
        assert_eq!(captured.offset as usize, 4 * buffer.len());
        buffer.extend(captured.components().map(|(register, at)| match captured.ty.kind() {
            esslc::ScalarKind::Float => f64::from(f32::from_bits(outputs[register][at])),
            _ => f64::from(outputs[register][at].cast_signed()),
        }));
    }
    assert!(
        program
            .feedback()
            .iter()
            .all(|it| it.buffer_stride as usize == 4 * buffers[it.buffer as usize].len())
    );
    buffers
}

#[test]
fn what_is_captured_survives_sweeping_packing_and_binaries() {
    let names = "n list[2] half_read s.b gl_Position idle m list[0] s.a";
    let expected = [-1, -2, 4, 13, 14, 4, 1, 2, 4, 6, 8, 0, 1, 2, 3, 4, 1, 2, 2, 3].map(f64::from);
    for settings in [("optimize", 0), ("optimize", 1), ("limits.varying_vectors", 1)] {
        let options = es3(&[settings]);
        let program = linked(capture(Interleaved, names, &options));
        assert_eq!(buffers(&program), [expected]);
        assert!(
            program.to_string().contains("FEEDBACK interleaved = {n, list[2], half_read, s.b, gl_Position,")
        );
        assert_eq!(Program::from_bytes(&program.to_bytes()).unwrap(), program);
        let [vertex, fragment] = [Stage::Vertex, Stage::Fragment].map(|stage| program.il(stage));
        assert_eq!(buffers(&linked(esslc::link(vertex, fragment, &[], &es3(&[])))), [expected]);
        let cleared = linked(Linker::new(vertex, fragment, &options).feedback(Separate, &[""; 0]).link());
        assert_eq!((cleared.feedback(), cleared.feedback_mode()), (&[][..], Interleaved));
    }
}

#[test]
fn separate_outputs_have_a_buffer_each() {
    let program = linked(capture(Separate, "list read s.a", &es3(&[])));
    assert_eq!(buffers(&program), [&[2.0, 3.0, 4.0][..], &[1.0, 2.0], &[3.0]]);
    let json: serde_json::Value = serde_json::from_str(&program.reflection_json()).unwrap();
    let read = serde_json::json!({"name": "read", "type": "vec2", "precision": "highp", "size": 1, "buffer": 1,
                                  "offset": 0, "buffer_stride": 8, "register": 0, "component": 0, "stride": 1});
    assert_eq!((&json["feedback"]["mode"], &json["feedback"]["outputs"][1]), (&"separate".into(), &read));
    assert_eq!(program.feedback()[0].size, 3);
}

#[test]
fn what_is_not_captured_is_still_removed() {
    let text = linked(capture(Interleaved, "list[1]", &es3(&[]))).il(Stage::Vertex).to_string();
    assert!(text.contains("unused : flat high ivec2 = n;") && !text.contains("F2I"), "{text}");
}

#[test]
fn bad_names_are_refused() {
    for (names, message) in [
        ("lisst", "names `lisst`, which is no output"),
        ("p", "names `p`, which is no output"),
        ("gl_PointSize", "names `gl_PointSize`"),
        ("\x1b", "names `\\u{1b}`"),
        ("read read", "`read`: an earlier name covers"),
        ("list list[1]", "`list[1]`: an earlier name covers"),
        ("list[1] list", "`list`: an earlier name covers"),
        ("list[1] list[01]", "an earlier name covers"),
        ("s.a s.a", "an earlier name covers"),
        ("list[3]", "no such element"),
        ("list[+1]", "no such element"),
        ("list[0][0]", "no such element"),
        ("list[", "no such element"),
        ("m[0]", "no array"),
        ("read.x", "no struct"),
        ("s.c", "no such member"),
        ("s", "member by member"),
    ] {
        assert_refused(capture(Interleaved, names, &es3(&[])), "E0309", message);
    }
    assert_eq!(
        capture(Separate, "lisst", &es3(&[])).diagnostics[0].help(),
        Some("the vertex shader declares `list`")
    );
}

#[test]
fn feedback_is_held_to_the_limits() {
    for (mode, limit, needed, code, message) in [
        (
            Interleaved,
            "feedback_interleaved_components",
            7,
            "E0309",
            "the captured outputs need 7 components",
        ),
        (Separate, "feedback_separate_attribs", 3, "E0309", "the captured outputs need 3 buffers"),
        (Separate, "feedback_separate_components", 3, "E0309", "the values of `list` need 3 components"),
        (Separate, "vertex_output_vectors", 4, "L0006", "the vertex shader's outputs need 4 vectors"),
    ] {
        let link = |value| capture(mode, "read list n", &es3(&[(&format!("limits.{limit}"), value)]));
        linked(link(needed));
        assert_refused(link(needed - 1), code, message);
    }
}

#[test]
fn the_older_language_can_be_captured_too() {
    let options = es3(&[]);
    let vertex =
        shader(Stage::Vertex, "attribute vec4 p; varying vec2 v; | v = p.wz; gl_PointSize = 9.0;", &options);
    let fragment = shader(Stage::Fragment, "|", &options);
    let program = linked(
        Linker::new(&vertex, &fragment, &options).feedback(Interleaved, &["gl_PointSize", "v"]).link(),
    );
    assert!(program.to_string().starts_with("!!ESSLvp3.0\nOPTION language_100;\nINPUT"), "{program}");
    assert_eq!(buffers(&Program::from_bytes(&program.to_bytes()).unwrap()), [[9.0, 4.0, 3.0]]);
}

#[cfg(feature = "cli")]
#[test]
fn the_command_links_with_feedback() {
    let folder = tempfile::tempdir().unwrap();
    for (name, shader) in ["v.il", "f.il"].into_iter().zip(shaders_300(VERTEX, FRAGMENT, &es3(&[]))) {
        std::fs::write(folder.path().join(name), shader.to_string()).unwrap();
    }
    let run = |words: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_esslc"));
        let output = command.current_dir(&folder).args(words.split(' ')).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert_eq!(run("link v.il f.il --feedback n,s.a --feedback list[1] --separate -o linked.il"), "");
    assert!(run("link linked.il").contains("FEEDBACK separate = {n, s.a, list[1]};"));
    assert!(run("link linked.il --feedback n").contains("linked already, so --feedback cannot"));
}
