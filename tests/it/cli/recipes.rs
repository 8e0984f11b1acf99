//! Runs `docs/recipes.md`. The ignored tests need `make`, `cmake`, `ninja` and `vim`.

use super::{Folder, VERTEX};
use serde_json::Value;
use std::fs;

const PAGE: &str = include_str!("../../../docs/recipes.md");
const SKY: &str = "#include <tint.glsl>\nvarying lowp vec4 v; void main() { gl_FragColor = v * TINT; }";

/// The page's project, with a recipe's files added to it.
struct Recipe {
    folder: Folder,
    /// The lines of each `sh` block, without the `esslc`.
    scripts: Vec<Vec<String>>,
}

/// A block that is not `sh` is a file, named in a comment on its first line.
fn recipe(heading: &str) -> Recipe {
    let page = PAGE.replace("\r\n", "\n");
    let section = page.split("\n## ").find(|section| section.lines().next() == Some(heading)).unwrap();
    let mut recipe = Recipe { folder: Folder::new(), scripts: Vec::new() };
    recipe.folder.write("shaders/sky.vert", VERTEX);
    recipe.folder.write("shaders/sky.frag", SKY);
    recipe.folder.write("lib/tint.glsl", "#define TINT 0.5");
    for block in section.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", text) => recipe.scripts.push(text.lines().map(arguments).collect()),
            (_, text) => recipe.folder.write(text.split_whitespace().nth(1).unwrap(), text),
        }
    }
    recipe
}

fn arguments(command: &str) -> String {
    command.strip_prefix("esslc ").unwrap().into()
}

#[test]
fn every_recipe_has_a_test() {
    let headings: Vec<_> = PAGE.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    assert_eq!(headings, ["Make", "CMake", "CI", "An editor", "An engine's prelude", "Shadertoy"]);
}

/// `build` must compile just the shaders that a change reaches, into `build/`.
#[cfg(unix)]
#[track_caller]
fn assert_builds_what_changed(folder: &Folder, build: &str) {
    let outputs = ["build/sky.vert.spv", "build/sky.frag.spv"].map(|name| folder.path(name));
    let times = || outputs.each_ref().map(|path| fs::metadata(path).and_then(|file| file.modified()).ok());
    let rebuilt = || {
        let before = times();
        folder.shell(build);
        [0, 1].map(|index| times()[index] != before[index])
    };
    assert_eq!([rebuilt(), rebuilt()], [[true, true], [false, false]]);
    assert!(fs::read(&outputs[1]).unwrap().starts_with(&0x0723_0203_u32.to_le_bytes()));
    folder.edit("lib/odd name.glsl", "#define TINT 0.25");
    folder.edit("lib/tint.glsl", "#include \"odd name.glsl\"");
    assert_eq!([rebuilt(), rebuilt()], [[false, true], [false, false]]);
    folder.edit("lib/odd name.glsl", "#define TINT 0.75");
    assert_eq!(rebuilt(), [false, true]);
    fs::remove_dir_all(folder.path("lib")).unwrap();
    folder.edit("shaders/sky.frag", super::FRAGMENT);
    assert_eq!(rebuilt(), [false, true]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs make"]
fn make() {
    assert_builds_what_changed(&recipe("Make").folder, "make");
}

#[cfg(unix)]
#[test]
#[ignore = "needs cmake, make and ninja"]
fn cmake() {
    for generator in ["Unix Makefiles", "Ninja"] {
        let folder = recipe("CMake").folder;
        folder.shell(&format!("cmake -B build -G '{generator}'"));
        assert_builds_what_changed(&folder, "cmake --build build");
    }
}

#[test]
fn ci() {
    let unset = "void main() { lowp vec4 unset; gl_FragColor = unset; }";
    for (file, text, expected) in [
        ("lib/unused.glsl", Some(""), [0, 0, 0]),
        ("lib/tint.glsl", Some("#define TINT 0.25"), [0, 0, 1]),
        ("shaders/sky.frag", Some(unset), [1, 0, 1]),
        ("shaders/sky.vert", Some("void main() { gl_Position = vec4(0); }"), [0, 1, 1]),
        ("shaders/sky.vert", None, [0, 2, 1]),
    ] {
        let Recipe { folder, scripts } = recipe("CI");
        folder.output(&scripts[0][0]);
        match text {
            Some(text) => folder.write(file, text),
            None => fs::remove_file(folder.path(file)).unwrap(),
        }
        let statuses: Vec<_> = scripts[1].iter().map(|words| folder.run(words).status).collect();
        assert_eq!(statuses, expected, "{file}: {text:?}");
    }
}

const FAULTY_TINT: &str = "#define TINT 0.5\nlowp float f() { return nothing; }";

#[cfg(unix)]
#[test]
#[ignore = "needs vim"]
fn vim() {
    let folder = recipe("An editor").folder;
    folder.write("lib/tint.glsl", FAULTY_TINT);
    let list =
        "call writefile(map(getqflist(), {_, e -> join([bufname(e.bufnr), e.lnum, e.col, e.type])}), 'list')";
    folder.write("test.vim", format!("source .vim/after/ftplugin/glsl.vim\nsilent make!\n{list}\nquitall!"));
    folder.shell(
        "SHELL=sh vim -Nes -u NONE -i NONE -n --cmd 'set shellpipe=>%s\\ 2>&1' -S test.vim shaders/sky.frag",
    );
    assert_eq!(folder.read("list"), "lib/tint.glsl 2 25 e\n");
}

#[test]
fn visual_studio_code() {
    let folder = recipe("An editor").folder;
    folder.write("lib/tint.glsl", FAULTY_TINT);
    let tasks: Value =
        serde_json::from_str(folder.read(".vscode/tasks.json").split_once('\n').unwrap().1).unwrap();
    let task = &tasks["tasks"][0];
    let messages = folder.run(&arguments(task["command"].as_str().unwrap())).err.replace('\\', "/");
    let pattern = &task["problemMatcher"]["pattern"];
    let regex = regex_lite::Regex::new(pattern["regexp"].as_str().unwrap()).unwrap();
    let groups = regex.captures(messages.trim_end()).unwrap();
    let part = |key: &str| &groups[pattern[key].as_u64().unwrap() as usize];
    assert_eq!(
        ["file", "line", "column", "severity", "code"].map(part),
        ["lib/tint.glsl", "2", "25", "error", "L0002"]
    );
    assert!(part("message").starts_with("`nothing`"));
}

#[test]
fn an_engine_s_prelude() {
    let Recipe { folder, scripts } = recipe("An engine's prelude");
    folder.fails("check shaders -I lib", 1, "projectionMatrix");
    folder.output(&scripts[0][0]);
}

#[test]
fn shadertoy() {
    let Recipe { folder, scripts } = recipe("Shadertoy");
    folder.output(&scripts[0][0]);
    let file = std::io::Cursor::new(fs::read(folder.path("toy.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(reader.info().size(), (640, 360));
    // The top left pixel: no red, full green, and a quarter of blue.
    assert_eq!(reader.next_row().unwrap().unwrap().data()[..3], [0, 255, 64]);
}
