//! `--depfile`. The ignored tests need `make` and `ninja`.

use super::{FRAGMENT, Folder};

/// `t.frag` includes `lib/one.glsl`, which includes `lib/two.glsl`.
fn project() -> Folder {
    let folder = Folder::new();
    folder.write("t.frag", format!("#include \"lib/one.glsl\"\n#include \"lib/two.glsl\"\n{FRAGMENT}"));
    folder.write("lib/one.glsl", "#include \"../lib/two.glsl\"\n#if 0\n#include \"never.glsl\"\n#endif");
    folder.write("lib/two.glsl", "");
    folder.write("first.glsl", "");
    folder
}

/// The rules that have prerequisites, each on one line.
#[track_caller]
fn rules(folder: &Folder, words: &str) -> Vec<String> {
    folder.output(&format!("{words} --depfile x.d"));
    let text = folder.read("x.d").replace(" \\\n ", "").replace('\\', "/");
    text.lines().filter(|line| !line.ends_with(':')).map(str::to_owned).collect()
}

#[test]
fn each_output_depends_on_what_was_read_for_it() {
    let folder = project();
    const T: &str = "t.frag lib/one.glsl lib/two.glsl";
    assert_eq!(rules(&folder, "t.frag -o t.il"), [format!("t.il: {T}")]);
    assert!(folder.read("x.d").replace('\\', "/").ends_with("\nt.frag:\nlib/one.glsl:\nlib/two.glsl:\n"));
    assert_eq!(
        rules(&folder, "t.frag a.vert -o il -j 2"),
        [format!("il/t.frag.il: {T}"), "il/a.vert.il: a.vert".into()]
    );
    assert_eq!(rules(&folder, "- --stage frag --include first.glsl -o t.il"), ["t.il: first.glsl"]);
    assert_eq!(
        rules(&folder, "link a.vert t.frag --emit spirv -o p"),
        [format!("p/vertex.spv p/fragment.spv: a.vert {T}")]
    );
    folder.write("scene.json", r#"{"size": [1, 1]}"#);
    assert_eq!(
        rules(&folder, "render t.frag --scene scene.json -o t.png"),
        ["t.png: t.frag scene.json lib/one.glsl lib/two.glsl"]
    );
    assert_eq!(rules(&folder, "check t.frag"), [format!("x.d: {T}")]);
    assert_eq!(rules(&folder, "t.frag --depfile-target all"), [format!("all: {T}")]);

    folder.write("s/sub/a.frag", FRAGMENT);
    assert_eq!(rules(&folder, "s/ -o il --depfile-target done"), ["done: s/sub/a.frag s s/sub"]);
    assert_eq!(rules(&folder, "check s --depfile-target s/done"), ["s/done: s/sub/a.frag s/sub"]);
}

#[test]
fn a_failure_leaves_the_depfile_as_it_was() {
    let folder = project();
    folder.write("x.d", "as it was");
    folder.fails("t.frag bad.frag -o il --depfile x.d", 1, "L0002");
    folder.fails("t.frag --depfile x.d", 2, "--depfile needs -o");
    folder.fails("render t.frag --size 1x1 -o - --depfile x.d", 2, "--depfile needs -o");
    folder.fails("trace t.frag --pixel 0,0 --depfile x.d", 2, "--depfile goes only with");
    folder.fails("t.frag -o x.d --depfile x.d", 2, "are the same file");
    assert_eq!(folder.read("x.d"), "as it was");
}

#[cfg(unix)]
const ODD_NAMES: [(&str, &str); 6] = [
    ("a b.h", r"a\ b.h"),
    ("#1.h", r"\#1.h"),
    ("$(x).h", "$$(x).h"),
    ("c:d.h", r"c\:d.h"),
    (r"e\f.h", r"e\f.h"),
    (r"g\ é.h", r"g\\\ é.h"),
];

#[cfg(unix)]
fn project_with_odd_names() -> Folder {
    let folder = Folder::new();
    ODD_NAMES.iter().for_each(|(name, _)| folder.write(name, ""));
    folder.write("t.frag", ODD_NAMES.map(|(name, _)| format!("#include \"{name}\"\n")).concat() + FRAGMENT);
    folder
}

#[cfg(unix)]
#[test]
fn odd_names_are_escaped_or_refused() {
    let folder = project_with_odd_names();
    let text = folder.output("t.frag -o t.il --depfile -");
    for (_, escaped) in ODD_NAMES {
        assert!(
            text.contains(&format!("\n  {escaped}")) && text.contains(&format!("\n{escaped}:\n")),
            "{text}"
        );
    }
    folder.fails("t.frag -o a=b.il --depfile x.d", 0, "Make will misread the `=` of a=b.il");
    for name in ["a\nb", r"a\", r"a\#b"] {
        let output = folder.command("t.frag --depfile y.d --depfile-target").arg(name).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("a depfile cannot name"), "{name}");
        assert!(!folder.path("y.d").exists());
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs make and ninja"]
fn make_and_ninja_read_odd_names_and_outlive_a_deleted_header() {
    let compile = "esslc t.frag -o 't 1.il' --depfile t.d";
    for (tool, file, text) in [
        ("make", "Makefile", format!("t\\ 1.il:\n\t{compile}\n-include t.d\n")),
        (
            "ninja",
            "build.ninja",
            format!("rule il\n  command = {compile}\n  depfile = t.d\nbuild t$ 1.il: il\n"),
        ),
    ] {
        let folder = project_with_odd_names();
        folder.write(file, text);
        let builds = || folder.shell(tool).contains("--depfile");
        assert!(builds() && !builds(), "{tool}");
        for (name, _) in ODD_NAMES {
            folder.edit(name, "");
            assert!(builds() && !builds(), "{tool}: {name}");
        }
        ODD_NAMES.iter().for_each(|(name, _)| std::fs::remove_file(folder.path(name)).unwrap());
        folder.edit("t.frag", FRAGMENT);
        assert!(builds() && !builds(), "{tool}");
    }
}
