//! What `compile`, `check` and `link` take and give.

use super::{FRAGMENT, Folder};
use std::fs;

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
