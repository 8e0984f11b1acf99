//! A folder stands for the shaders under it.

use super::{FRAGMENT, Folder, Run, VERTEX};
use std::fs;

/// The files that a command compiles, in order.
#[track_caller]
fn compiled(folder: &Folder, words: &str) -> Vec<String> {
    let file = |line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["file"].as_str().unwrap().replace('\\', "/")
    };
    folder.output(&format!("{words} --emit stats")).lines().map(file).collect()
}

#[test]
fn shaders_are_found_in_a_stable_order_and_nothing_else_is() {
    let folder = Folder::new();
    for name in ["z.frag", "b/sky_fragment.glsl", "B.FSH", "b/a/deep.fp", "c d/\"é\".frag", "e.frag/in.fs"] {
        folder.write(&format!("s/{}", name.replace('"', if cfg!(windows) { "" } else { "\"" })), FRAGMENT);
    }
    folder.write("s/marked.glsl", format!("#pragma shader_stage(vertex)\n{VERTEX}"));
    for name in [".git/x.frag", "._z.frag", "z.frag~", "z.frag.il", "fragment.c", "frag", "README.md"] {
        folder.write(&format!("s/{name}"), "void main() { nonsense }");
    }
    let found: Vec<_> = compiled(&folder, "s a.vert").iter().map(|name| name.replace('"', "")).collect();
    let expected = "s/B.FSH,s/b/a/deep.fp,s/b/sky_fragment.glsl,s/c d/é.frag,s/e.frag/in.fs,s/marked.glsl,s/z.frag,a.vert";
    assert_eq!(found.join(","), expected);
    folder.fails("check s/.git", 1, "x.frag");

    fs::create_dir(folder.path("empty")).unwrap();
    folder.fails("check empty", 2, "there are no shaders under empty");
    folder.fails("link s a.vert", 2, "cannot read s");
}

#[test]
fn files_that_are_only_parts_of_shaders_are_left_out() {
    let folder = Folder::new();
    folder.write(
        "s/red.frag",
        "#define COLOR vec4(1, 0, 0, 1)\n#include \"body_frag.glsl\"\n#include \"part.frag\"",
    );
    folder.write("s/blue_frag.glsl", "#define COLOR vec4(0, 0, 1, 1)\n#include \"body_frag.glsl\"");
    folder.write("s/body_frag.glsl", "void main() { gl_FragColor = COLOR; }");
    folder.write("s/part.frag", "lowp vec4 color() { return COLOR; }");
    folder.write("s/noise.glsl", "// void main() { noise(); }\nfloat noise() { return SEED; }");
    folder.write("s/usage.glsl", "/*/ For example:\nvoid main() { half(); }\n*/ float two = 4.0 / 2.0;");
    folder.write("s/vertex_helpers.glsl", "#if LIGHTS > 0\nvec4 project() { return MISSING; }\n#endif");
    folder.write("s/_prelude.fragment.glsl", "precision mediump float;");
    assert_eq!(compiled(&folder, "s --include s/_prelude.fragment.glsl"), ["s/blue_frag.glsl", "s/red.frag"]);

    folder.write("s/lost_frag.glsl", "#include \"lost.glsl\"");
    folder.fails("check s", 1, "cannot include `lost.glsl`");
    folder.write("s/lost_frag.glsl", "#  include \"lost.glsl\"");
    folder.fails("check s", 1, "cannot include `lost.glsl`");

    folder.write("t/a.vert", VERTEX);
    folder.write(
        "t/which.glsl",
        "\u{feff}void\nmain() {}".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    folder.fails("check t", 0, "which.glsl is left out");
    folder.fails("check t --deny-warnings", 2, "which.glsl is left out");
    assert_eq!(compiled(&folder, "t --stage vertex"), ["t/a.vert", "t/which.glsl"]);
}

#[test]
fn neither_a_comment_nor_a_cycle_hides_a_shader() {
    let folder = Folder::new();
    folder.write("s/a.vert", VERTEX);
    folder.write("s/b_frag.glsl", "/* from a://b */ void /**/ main() {}");
    assert_eq!(compiled(&folder, "s"), ["s/a.vert", "s/b_frag.glsl"]);
    folder.write("s/b_frag.glsl", "#include \"back.glsl\"\nvoid main() {}");
    folder.write("s/back.glsl", "#include \"b_frag.glsl\"");
    folder.fails("check s", 1, "itself");
}

#[test]
fn the_output_mirrors_the_tree() {
    let folder = Folder::new();
    folder.write("s/sky/a.frag", FRAGMENT);
    folder.output("s -o one");
    assert_eq!(folder.read("one/sky/a.frag.il"), folder.output("a.frag"));

    folder.write("s/sea/a.frag", FRAGMENT);
    folder.write("s/sea/bad.frag", "nonsense");
    folder.fails("s/ a.vert -o il", 1, "bad.frag");
    assert!(
        ["il/sky/a.frag.il", "il/sea/a.frag.il", "il/a.vert.il"]
            .iter()
            .all(|name| folder.path(name).is_file())
    );
    folder.fails("s/sky s/sea -o il", 2, "would both be written");

    // The second run must not take the first one's results for shaders.
    for _ in 0..2 {
        folder.output("s/sky -E -o s/sky/out");
    }
    assert_eq!(fs::read_dir(folder.path("s/sky/out")).unwrap().count(), 1);
}

#[test]
fn check_reports_a_stored_file_whose_shader_is_gone() {
    let folder = Folder::new();
    folder.write("s/a.vert", VERTEX);
    folder.write("s/old/gone.frag", FRAGMENT);
    folder.output("s -o il");
    for name in ["il/README.md", "il/by-hand.il", "il/other.frag.spv"] {
        folder.write(name, "");
    }
    assert_eq!(folder.output("s -o il --check"), "");
    assert_eq!(folder.output("s/a.vert -o il --check"), "");

    fs::remove_dir_all(folder.path("s/old")).unwrap();
    let Run { status, out, .. } = folder.run("s -o il --check");
    assert_eq!(
        (status, out.replace('\\', "/").as_str()),
        (1, "il/old/gone.frag.il is stored, but its shader is gone\n")
    );
    assert!(folder.path("il/old/gone.frag.il").exists());
    assert_eq!(folder.run("s -o none --check").status, 1);
    assert!(!folder.path("none").exists());
}

#[test]
fn stored_stats_do_not_depend_on_the_path() {
    let folder = Folder::new();
    folder.output("a.frag --emit stats -o a.json");
    assert_eq!(folder.output("./a.frag --emit stats -o a.json --check"), "");
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_never_round_and_round() {
    let folder = Folder::new();
    folder.write("s/real/a.frag", FRAGMENT);
    folder.write("outside/b.frag", FRAGMENT);
    let link = |target, name| std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
    link("real", "s/alias");
    link("..", "s/real/loop");
    link("..", "s/up");
    link("../outside", "s/out1");
    link("../outside", "s/out2");
    link("../a.vert", "s/v.vert");
    link("itself", "s/itself");
    link("nowhere", "s/.#lock.frag");
    assert_eq!(compiled(&folder, "s"), ["s/out1/b.frag", "s/real/a.frag", "s/v.vert"]);
    link("nowhere", "s/broken.frag");
    folder.fails("check s", 2, "cannot read s/broken.frag");
}
