//! `esslc compile`, `check` and `link`, as a shell sees them.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

const VERTEX: &str = "attribute vec4 p; varying vec4 v; void main() { v = p; gl_Position = p; }";
const FRAGMENT: &str = "varying lowp vec4 v; void main() { gl_FragColor = v * 0.5; }";

pub struct Folder(pub tempfile::TempDir);

pub struct Run {
    pub status: i32,
    out: String,
    err: String,
}

impl Folder {
    pub fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("a.vert", VERTEX);
        folder.write("a.frag", FRAGMENT);
        folder.write("bad.frag", "void main() {\n  nothing;\n}");
        folder
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_esslc"));
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// With the fragment shader on standard input.
    pub fn run(&self, words: &str) -> Run {
        let mut child = self.command(words).spawn().unwrap();
        // A command that does not read it may have gone already.
        let _ = child.stdin.take().unwrap().write_all(FRAGMENT.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Run { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn output(&self, words: &str) -> String {
        let Run { status, out, err } = self.run(words);
        assert_eq!((status, err.as_str()), (0, ""), "{words}");
        out
    }

    #[track_caller]
    pub fn fails(&self, words: &str, expected: i32, message: &str) {
        let Run { status, err, .. } = self.run(words);
        assert!(status == expected && err.contains(message), "{words}: status {status}: {err}");
    }
}

#[test]
fn every_way_of_naming_a_shader_gives_its_il() {
    let folder = Folder::new();
    let il = folder.output("compile a.frag");
    assert!(il.starts_with("!!ESSLfp1.0\n"));
    for name in ["B.FSH", "c.fs.GLSL", "check", "-d.frag"] {
        folder.write(name, FRAGMENT);
    }
    folder.write("a.il", &il);
    let utf16 = "\u{feff}".encode_utf16().chain(il.encode_utf16());
    folder.write("redirected.il", utf16.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("annotated", folder.output("a.frag --annotate"));
    for words in [
        "a.frag",
        "B.FSH -o -",
        "c.fs.GLSL",
        "-- -d.frag",
        "a.il",
        "redirected.il",
        "annotated",
        "--stage frag -",
        "--stage fragment compile check",
        "-O0 -O1 --profile webgl a.frag",
    ] {
        assert_eq!(folder.output(words), il, "{words}");
    }
}

#[test]
fn options_reach_the_compiler_from_either_side_of_the_command() {
    let folder = Folder::new();
    folder.write("d.vert", "A B gl_MaxDrawBuffers");
    assert!(folder.output("-D A compile -DB=7 d.vert --emit preprocessed").contains("1 7"));
    folder.write("loop.vert", "uniform float u; void main() { while (gl_Position.x < u) gl_Position++; }");
    assert!(folder.run("loop.vert --max-loop-iterations 321").out.contains("321"));
    folder.fails("loop.vert --strict-loops", 1, "X0001");
    folder.fails("loop.vert --deny-warnings", 1, "--deny-warnings");
    folder.fails("link a.vert a.frag --limit varying_vectors=0", 1, "need 1 vectors");
    folder.write("f.vert", "void main() { gl_PointSize = 1.0f; }");
    folder.fails("check f.vert --set leniency.float_suffix=1", 0, "warning");
}

#[test]
fn results_and_messages_keep_the_order_of_the_files() {
    let folder = Folder::new();
    let names: Vec<String> = (0..300).map(|n| format!("{n}.vert")).collect();
    for (n, name) in names.iter().enumerate() {
        let declaration = if n % 50 == 7 { "" } else { "uniform vec4" };
        folder.write(name, format!("{declaration} u{n}; void main() {{ gl_Position = u{n}; }}"));
    }
    let [serial, parallel] = [1, 3].map(|jobs| folder.run(&format!("compile -j {jobs} {}", names.join(" "))));
    assert_eq!((serial.status, serial.out.matches("END").count()), (1, 294));
    let declared = serial.out.lines().filter_map(|line| line.split_once(" = u")?.1.strip_suffix(';'));
    let declared: Vec<usize> = declared.map(|n| n.parse().unwrap()).collect();
    assert_eq!(declared, (0..300).filter(|n| n % 50 != 7).collect::<Vec<_>>());
    assert_eq!((serial.status, serial.out, serial.err), (parallel.status, parallel.out, parallel.err));
}

#[test]
fn errors_in_shaders_are_1_and_anything_else_is_2() {
    let folder = Folder::new();
    folder.write("plain.glsl", FRAGMENT);
    folder.write("broken.il", "!!ESSLfp1.0\nmain:\n  NOP;");
    folder.write("cut.bin", b"\x89ESSL\r\n");
    fs::File::create(folder.0.path().join("huge.frag")).unwrap().set_len(1 << 32).unwrap();
    for (words, status, message) in [
        ("check a.frag bad.frag", 1, "bad.frag:2:3"),
        ("check bad.frag --message-format short", 1, "bad.frag:2:3: error[L0002]"),
        ("check bad.frag --message-format json", 1, "\"code\":\"L0002\""),
        ("check bad.frag --color always", 1, "\x1b["),
        ("broken.il", 1, "broken.il:3:3"),
        ("link cut.bin", 1, "program binary"),
        ("huge.frag", 1, "limits.source_bytes"),
        ("bad.frag missing\x1b.frag", 2, "cannot read missing\\u{1b}.frag"),
        ("plain.glsl", 2, "--stage"),
        ("- - --stage vertex", 2, "only once"),
        ("a.frag --limit varying_vector=1", 2, "did you mean `limits.varying_vectors`"),
        ("a.frag --emit reflect", 2, "esslc link"),
        ("a.frag -o nowhere/a.il", 2, "cannot write nowhere/a.il"),
        ("link a.vert", 2, "a fragment shader is needed"),
        ("link a.frag a.frag", 2, "both fragment shaders"),
        ("link a.vert a.frag --bind gl_Vertex=0", 2, "cannot be bound"),
    ] {
        folder.fails(words, status, message);
    }
}

#[test]
fn no_file_is_lost() {
    let folder = Folder::new();
    folder.write("kept.il", "as it was");
    folder.write("other/a.frag", FRAGMENT);
    folder.fails("bad.frag -o kept.il", 1, "L0002");
    folder.fails("link a.vert bad.frag -o kept.il", 1, "L0002");
    folder.fails("a.frag -o other/../a.frag", 2, "would overwrite the input");
    folder.fails("link a.vert a.frag -o a.vert", 2, "would overwrite the input");
    folder.fails("a.frag other/a.frag -o out", 2, "would both be written");
    folder.fails("a.frag a.vert -o kept.il", 2, "cannot make the folder");
    assert_eq!(
        ["kept.il", "a.vert", "a.frag"].map(|name| folder.read(name)),
        ["as it was", VERTEX, FRAGMENT]
    );
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 5);
}

#[test]
fn check_compares_with_the_stored_il() {
    let folder = Folder::new();
    let check = "compile a.vert a.frag -o il --check";
    assert!(folder.run(check).out.contains("a.vert.il is missing") && !folder.0.path().join("il").exists());
    folder.output("compile a.vert a.frag -o il");
    let stored = folder.read("il/a.frag.il").replace('\n', "\r\n");
    folder.write("il/a.frag.il", &stored);
    assert_eq!(folder.output(check), "");

    folder.write("a.frag", FRAGMENT.replace("0.5", "0.25"));
    let Run { status, out, .. } = folder.run(check);
    assert!(
        status == 1 && out.contains("\n-PARAM  c0 = {0.5") && out.contains("\n+PARAM  c0 = {0.25"),
        "{out}"
    );
    assert_eq!(folder.read("il/a.frag.il"), stored);
}

#[test]
fn a_program_is_the_same_from_source_il_and_binary() {
    let folder = Folder::new();
    folder.output("a.vert a.frag -o .");
    folder.output("link a.vert a.frag --bind p=2 -o program.il");
    folder.output("link a.vert a.frag --bind p=2 -o program.bin --emit binary");
    let reflection = folder.output("link a.vert a.frag --bind p=2 --emit reflect");
    assert!(reflection.contains("\"location\": 2"));
    for inputs in ["a.frag.il a.vert.il --bind p=2", "a.vert - --bind p=2", "program.il", "program.bin"] {
        assert_eq!(folder.output(&format!("link {inputs} --emit reflect")), reflection, "{inputs}");
    }
    let stats: serde_json::Value =
        serde_json::from_str(&folder.output("link program.bin --emit stats")).unwrap();
    assert_eq!([&stats["vertex"]["instructions"], &stats["fragment"]["instructions"]], [2, 1]);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("a.frag").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_links_and_permissions_are_kept() {
    use std::os::unix::{ffi::OsStrExt, fs::PermissionsExt};
    let folder = Folder::new();
    let path = |name: &[u8]| folder.0.path().join(std::ffi::OsStr::from_bytes(name));
    fs::write(path(b"caf\xe9 \n.frag"), FRAGMENT).unwrap();
    assert!(folder.command("-o out/").arg(path(b"caf\xe9 \n.frag")).status().unwrap().success());
    assert!(path(b"out/caf\xe9 \n.frag.il").is_file());

    folder.write("real.il", "");
    fs::set_permissions(path(b"real.il"), fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.il", path(b"link.il")).unwrap();
    folder.output("a.frag -o link.il");
    assert!(path(b"link.il").is_symlink() && folder.read("real.il").ends_with("END\n"));
    assert_eq!(fs::metadata(path(b"real.il")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn a_stream_that_is_open_already_is_added_to() {
    let folder = Folder::new();
    let il = folder.output("a.frag");
    std::os::unix::fs::symlink("/dev/stderr", folder.0.path().join("errors")).unwrap();
    for (path, descriptor) in
        [("/dev/fd/1", 1), ("/proc/self/fd/1", 1), ("/dev/stderr", 2), ("errors", 2), ("/dev/fd/5", 5)]
    {
        folder.write("log", "before\n");
        let script = format!(r#"{{ "$0" a.frag -o {path}; echo after >&{descriptor}; }} {descriptor}>>log"#);
        let mut shell = Command::new("sh");
        shell.current_dir(folder.0.path()).args(["-c", &script, env!("CARGO_BIN_EXE_esslc")]);
        assert!(shell.status().unwrap().success());
        assert_eq!(folder.read("log"), format!("before\n{il}after\n"), "{path}");
    }
}

#[test]
fn the_file_on_standard_input_is_an_input() {
    let folder = Folder::new();
    for words in
        ["- --stage fragment -o a.frag", "link a.vert - -o a.frag", "render - --stage frag -o a.frag"]
    {
        let input = fs::File::open(folder.0.path().join("a.frag")).unwrap();
        let output = folder.command(words).stdin(input).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("would overwrite the input"), "{words}");
        assert_eq!((output.status.code(), folder.read("a.frag").as_str()), (Some(2), FRAGMENT));
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_no_file_yet_is_written_through() {
    let folder = Folder::new();
    folder.write("out/kept", "");
    let link = |target, name| std::os::unix::fs::symlink(target, folder.0.path().join(name)).unwrap();
    link("../made.il", "out/link.il");
    folder.output("a.frag -o out/link.il");
    assert!(folder.0.path().join("out/link.il").is_symlink());
    assert_eq!(folder.read("made.il"), folder.output("a.frag"));

    link("a.vert.il", "out/a.frag.il");
    folder.fails("a.frag a.vert -o out", 2, "are the same file");
    link("circle", "circle");
    folder.fails("a.frag -o circle", 2, "symbolic links");
}

#[test]
fn a_picture_that_cannot_be_written_is_not_drawn() {
    let folder = Folder::new();
    folder.write("long.frag", "void main() { while (gl_FragCoord.x > 0.0) gl_FragColor += 1.0; }");
    let render = "render long.frag --size 2x2 --limit executed_instructions=9 -o";
    folder.fails(&format!("{render} out.png"), 2, "executed_instructions");
    for path in ["nowhere/out.png", "nowhere/", ".", "a.frag/out.png"] {
        folder.fails(&format!("{render} {path}"), 2, &format!("cannot write {path}:"));
    }
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 4);
}

#[test]
fn text_from_any_source_is_escaped() {
    const ODD: &str = "\u{202E}\u{2028}\u{9B}\u{200F}";
    let folder = Folder::new();
    folder.write("odd.frag", format!("{FRAGMENT} // {ODD}"));
    folder.write("stored.il", ODD);
    folder.write("scene.json", format!(r#"{{"{ODD}": 1}}"#));
    for words in [
        "trace odd.frag --pixel 0,0",
        "odd.frag --annotate",
        "a.frag -o stored.il --check",
        "a.frag -o @.il --check",
        "@.frag",
        "@.frag --message-format json",
        "a.frag --@",
        "a.frag --emit @",
        "a.frag --limit @=1",
        "render a.frag -o a.png --scene scene.json",
        "render a.frag -o a.png --size 1x1 --uniform @=1 --message-format json",
    ] {
        let words = words.split(' ').map(|word| word.replace('@', ODD));
        let output = folder.command("").args(words.clone()).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let is_escaped = text.contains("u{202e}") && !text.contains(|character| ODD.contains(character));
        assert!(is_escaped, "{:?}: {text:?}", words.collect::<Vec<_>>());
    }
}

#[test]
fn check_says_what_compile_would() {
    let folder = Folder::new();
    folder.write("part.vert", "float half_of(float x) { return x / 2.0; }");
    folder.fails("check part.vert", 0, "warning[L0009]");
    folder.write("loop.vert", "uniform float u; void main() { while (gl_Position.x < u) gl_Position++; }");
    folder.fails("check loop.vert", 0, "warning[X0001]");
    folder.fails("check loop.vert --flat", 1, "error[E0002]");
    assert_eq!(folder.output("check a.vert a.frag --flat"), "");
}

#[test]
fn trace_quotes_lines_in_any_encoding() {
    let folder = Folder::new();
    let source = "\u{feff}\tvoid main() {\tgl_FragColor = gl_FragCoord; } // é\r\n";
    folder.write("8.frag", source);
    folder.write("16.frag", source.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    for name in ["8.frag", "16.frag"] {
        let trace = folder.output(&format!("trace {name} --pixel 0,0"));
        assert!(trace.contains("\nline 1: void main() { gl_FragColor = gl_FragCoord; } // é\n"), "{trace}");
    }
}

#[test]
fn trace_blames_only_what_the_source_runs_and_uses() {
    let folder = Folder::new();
    // Both `a` and `b` are negative. Each body starts on line 2.
    for (body, blamed) in [
        ("if (a > 0.0) x = sqrt(a);", None),
        ("x = a > 0.0 ? 1.0 / (a + 1.0) : b;", None),
        ("if (a > 0.0 && sqrt(a) < 2.0) x = b;", None),
        ("if (a < 0.0 || log(a) < 2.0) x = b;", None),
        ("if (a > 0.0) { if (sqrt(a) < 2.0) discard; }", None),
        ("x = sqrt(a);\nif (b < 0.0) x = 1.0;", None),
        ("x = sqrt(a);\nif (b < 0.0) discard;", None),
        ("if (a > 0.0) x = sqrt(a);\ny = log(b);", Some(3)),
        ("if (a > 0.0) x = sqrt(a);\ny = sqrt(b);", Some(3)),
        ("if (a > 0.0) x = sqrt(a);\ny = sqrt(a);", Some(3)),
        ("x = max(sqrt(a), 0.5);", Some(2)),
        ("y = 1.0 / (a + 1.0);\nif (y > 0.0) discard;", Some(2)),
        ("y = sqrt(b);\nif (y < 1.0) x = 1.0;\ny = 0.0;", Some(2)),
    ] {
        let start = "precision highp float; void main() { float x = 0.0, y = 0.0, \
                     a = gl_FragCoord.x - 1.5, b = gl_FragCoord.y - 2.5;";
        folder.write("t.frag", format!("{start}\n{body}\ngl_FragColor = vec4(x, y, 0, 1); }}"));
        folder.write("t.il", folder.output("t.frag"));
        for shader in ["t.frag -O0", "t.frag -O1", "t.frag --flat", "t.il"] {
            let trace = folder.output(&format!("trace {shader} --pixel 0,0"));
            let line = trace.split_once("on line ").map(|(_, rest)| rest[..1].parse::<u32>().unwrap());
            let reports = [trace.contains("\nthe first "), trace.contains("<-- not finite")];
            let expected = (blamed.filter(|_| shader != "t.il"), [blamed.is_some(); 2]);
            assert_eq!((line, reports), expected, "{shader}: {body}\n{trace}");
        }
    }
    // Optimised, this is one saturating instruction, whose result is finite.
    folder.write("t.frag", "void main() {\ngl_FragColor = clamp(sqrt(-gl_FragCoord), 0.0, 1.0); }");
    assert!(folder.output("trace t.frag --pixel 0,0").ends_with("the first NaN is made on line 2\n"));
}

#[test]
fn completions_and_the_manual_cover_the_options() {
    let folder = Folder::new();
    assert!(folder.output("completions bash").contains("--deny-warnings"));
    let page = folder.output("man");
    assert!(page.contains(".TH esslc 1") && page.contains("\\-\\-bind") && page.contains("\\-\\-profile"));
}

#[test]
fn back_ends_give_a_result_for_each_stage() {
    let folder = Folder::new();
    folder.write(
        "loop.frag",
        "void main() { for (int i = 0; i < 99; i++) gl_FragColor += sin(gl_FragColor + gl_FragCoord); }",
    );
    assert!(folder.output("loop.frag --emit arb").starts_with("!!ARBfp1.0"));
    folder.fails("loop.frag --emit arb --limit arb_instructions=9", 1, "loop.frag:1");
    folder.output("link a.vert a.frag --emit arb -o out");
    let both = folder.read("out/vertex.arb") + &folder.read("out/fragment.arb");
    assert_eq!(folder.output("link a.vert a.frag --emit arb"), both);
    assert!(folder.output("link a.vert a.frag --emit bindings").contains(r#""role":"varying","slot":0"#));
    assert!(folder.output("a.frag --emit dot-data").contains("fillcolor"));

    folder.output("link a.vert a.frag --emit spirv -o out");
    assert!(
        fs::read(folder.0.path().join("out/fragment.spv"))
            .unwrap()
            .starts_with(&0x0723_0203_u32.to_le_bytes())
    );
    assert!(folder.output("a.frag --emit glsl").starts_with("#version 330 core\n"));
    assert_eq!(
        folder
            .output("link a.vert a.frag --emit glsl --glsl-version 300es")
            .matches("#version 300 es\n")
            .count(),
        2
    );
    folder.fails("a.frag --emit spirv --descriptors fragment.images=0,1", 2, "`samplers`");
    folder.fails("a.frag --emit spirv --descriptors fragment.blocks=0", 2, "a set and a binding");
    folder.fails("a.frag --emit spirv --keep-facing", 2, "--flip-y");
    folder.fails("link a.vert a.frag --emit spirv", 2, "-o FOLDER");
    folder.fails("a.vert a.frag --emit spirv", 2, "-o FOLDER");
}

#[test]
fn without_a_profile_each_shader_s_version_picks_one() {
    let folder = Folder::new();
    folder.write("new.vert", "#version 300 es\nin vec4 p; void main() { gl_Position = p; }");
    folder.write("new.frag", "#version 300 es\nout lowp vec4 color; void main() { color = vec4(1); }");
    let both = folder.output("compile a.frag new.frag");
    assert!(both.starts_with("!!ESSLfp1.0\n") && both.contains("!!ESSLfp3.0\n"));
    for profile in ["es3", "webgl2", "lenient3"] {
        folder.output(&format!("check a.frag new.frag --profile {profile}"));
    }
    folder.fails("check new.frag --profile es", 1, "es3");
    folder.fails("link a.vert new.frag", 1, "3.00");

    folder.output("compile new.frag -o new.il");
    folder.output("link new.vert new.il -o program.il");
    assert_eq!(folder.output("link program.il"), folder.read("program.il"));
    assert!(folder.output("new.frag --annotate").contains("color = vec4(1);"));
    assert!(folder.output("new.frag --emit stats").contains("\"instructions\":1"));
}
