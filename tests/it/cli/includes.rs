//! `--include`, `-I`, `-E`, `-D` and `-U`.

use super::Folder;

const USES_TINT: &str = "void main() { gl_FragColor = vec4(TINT); }";

#[test]
fn a_file_is_looked_for_beside_its_includer_and_then_in_each_folder() {
    let folder = Folder::new();
    for (place, value) in [("s", 11), ("first", 22), ("second", 33)] {
        folder.write(&format!("{place}/tint.glsl"), format!("#define TINT {value}"));
    }
    folder.write("second/deep/outer.glsl", "#include \"../tint.glsl\"");
    for (name, flags, value) in [
        ("\"tint.glsl\"", "-Ifirst", "11"),
        ("<tint.glsl>", "-Inowhere -Ifirst -I second", "22"),
        ("<tint.glsl>", "-I second -Ifirst", "33"),
        ("\"deep/outer.glsl\"", "-Ifirst -Isecond", "33"),
    ] {
        folder.write("s/a.frag", format!("#include {name}\n{USES_TINT}"));
        assert!(folder.output(&format!("{flags} s/a.frag -E")).contains(value), "{name} {flags}");
    }
    folder.fails("s/a.frag -Ifirst", 1, "no such file in `s` or `first`");
    folder.write("s/a.frag", "#include <tint.glsl>");
    folder.fails("s/a.frag", 1, "-I");
    folder.write("b.frag", "#include \"s\"");
    folder.fails("b.frag", 1, "no such file in the working folder");
}

#[test]
fn a_file_is_one_file_by_whatever_path() {
    let folder = Folder::new();
    folder.write("lib/once.glsl", "#pragma once\nconst lowp float TINT = 0.5;");
    let absolute = folder.path("lib/once.glsl");
    let paths = ["lib/once.glsl", "./lib/../lib/once.glsl", absolute.to_str().unwrap()];
    folder.write("a.frag", paths.map(|path| format!("#include \"{path}\"\n")).concat() + USES_TINT);
    folder.output("check a.frag");
    folder.output("check a.frag --include ./lib/once.glsl");

    folder.write("lib/back.glsl", "#include \"../round.frag\"");
    folder.write("round.frag", "#include \"lib/back.glsl\"");
    folder.fails("check ./round.frag", 1, "itself");
}

#[test]
fn every_command_takes_preludes_and_includes() {
    let folder = Folder::new();
    folder.write("lib/engine.glsl", "precision highp float;\n#include \"tint.glsl\"");
    folder.write("lib/tint.glsl", "#define TINT 0.25");
    folder.write("t.frag", USES_TINT);
    for words in [
        "t.frag",
        "t.frag --print-after prune",
        "check t.frag",
        "link a.vert t.frag",
        "render t.frag --size 1x1 -o t.png",
        "trace t.frag --pixel 0,0",
    ] {
        folder.fails(words, 1, "TINT");
        folder.output(&format!("{words} --include lib/engine.glsl"));
        folder.output(&format!("-Ilib --include engine.glsl {words}"));
    }
    folder.fails("t.frag --include lost.glsl", 2, "cannot read the prelude lost.glsl");

    // Its first hundred bytes would decode to fewer.
    folder
        .write("long.glsl", [[0xFF, 0xFE]].into_iter().chain([[b' ', 0]; 60]).flatten().collect::<Vec<_>>());
    folder.fails("a.frag --include long.glsl --limit source_bytes=100", 2, "limits.source_bytes");
}

#[test]
fn a_prelude_may_give_the_version_and_be_for_one_stage() {
    let folder = Folder::new();
    folder.write("first.glsl", "#version 300 es\nprecision highp float;");
    folder.write("engine.vert", "in vec4 position;");
    folder.write("engine_fragment.glsl", "out vec4 color;");
    folder.write("new.vert", "void main() { gl_Position = position; }");
    folder.write("new.frag", "void main() { color = vec4(1); }");
    let preludes = "--include first.glsl --include engine.vert --include engine_fragment.glsl";
    assert!(folder.output(&format!("link new.vert new.frag {preludes}")).contains("!!ESSLfp3.0"));
    assert!(!folder.output(&format!("-E new.frag {preludes}")).contains("position"));
    folder.fails(&format!("-E - {preludes}"), 2, "--stage");
}

#[test]
fn messages_and_annotations_name_the_right_file_and_line() {
    let folder = Folder::new();
    folder.write("prelude.glsl", "precision highp float;\n\nfloat twice(float x) { return x * FACTOR; }");
    folder.write("lib/wave.glsl", "\nfloat wave(float x) { return SINE(x); }");
    folder.write(
        "s/w.frag",
        "#include \"../lib/wave.glsl\"\nvoid main() { gl_FragColor = vec4(twice(wave(INPUT))); }",
    );
    let words = "s/w.frag --include prelude.glsl -DFACTOR=3.0 -DSINE=sin -DINPUT=gl_FragCoord.x";
    for (name, place) in
        [("FACTOR", "prelude.glsl:3:35"), ("SINE", "lib/wave.glsl:2:30"), ("INPUT", "s/w.frag:2:46")]
    {
        let run = folder.run(&format!("{words} -U{name} --message-format short"));
        assert!(run.err.replace('\\', "/").starts_with(&format!("{place}: error")), "{}", run.err);
    }
    let annotated = folder.output(&format!("{words} --annotate"));
    for (place, quote) in [("wave.glsl:2", "return SINE(x);"), ("prelude.glsl:3", "x * FACTOR")] {
        assert!(annotated.lines().any(|line| line.contains(place) && line.contains(quote)), "{annotated}");
    }
}

#[test]
fn preludes_and_included_files_are_never_overwritten() {
    let folder = Folder::new();
    folder.write("a.frag.glsl", "#define TINT 0.5");
    folder.write("t.frag", format!("#include \"a.frag.glsl\"\n{USES_TINT}"));
    for words in [
        "t.frag -E -o a.frag.glsl",
        "a.frag t.frag -E -o . -j 1",
        "a.vert -E -o a.frag.glsl --include a.frag.glsl",
        "link a.vert t.frag --emit il -o a.frag.glsl",
        "render t.frag --size 1x1 -o a.frag.glsl",
        "check t.frag --depfile a.frag.glsl",
    ] {
        folder.fails(words, 2, "would overwrite the input");
        assert_eq!(folder.read("a.frag.glsl"), "#define TINT 0.5");
    }
}

#[test]
fn definitions_are_made_and_undone_in_order() {
    let folder = Folder::new();
    folder.write("m.glsl", "A F(B)");
    for (flags, expected) in [
        ("-DA -UA", "AF(B)"),
        ("-UA -DA=2", "2F(B)"),
        ("-DA=1 -U A -D A=3 -DB", "3F(1)"),
        ("-DF(x)=x -DA -UAB", "1B"),
        ("-DF(x)=x -UF", "AF(B)"),
    ] {
        let text: String = folder.output(&format!("{flags} -E m.glsl")).split_whitespace().collect();
        assert_eq!(text, expected, "{flags}");
    }
    assert_eq!(folder.output("-DA compile m.glsl -UA -E"), folder.output("m.glsl -E"));
    assert_eq!(folder.output("-E -"), folder.output("a.frag --emit preprocessed"));
    folder.fails("a.frag -UGL_ES", 2, "cannot be undefined");
    folder.fails("a.frag -UA=1", 2, "only a macro's name");
    folder.fails("a.frag -E --emit arb", 2, "cannot be used with");
}
