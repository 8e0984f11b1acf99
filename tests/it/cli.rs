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
    assert!(serial.out.find("u298;") < serial.out.find("u299;"));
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
    folder.fails("link a.vert a.frag --emit spirv", 2, "-o FOLDER");
    folder.fails("a.vert a.frag --emit spirv", 2, "-o FOLDER");
}
