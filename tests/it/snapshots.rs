//! The IL of each shader in `tests/shaders/realistic` and `tests/shaders/features`, and what it costs.

use crate::harness::{Build, project, shader_files, snapshot};
use esslc::Shader;
use std::fmt::Write;
use std::path::{Path, PathBuf};

const FOLDERS: [&str; 2] = ["realistic", "features"];

#[test]
fn optimised_il() {
    for file in shader_files(&FOLDERS) {
        let shader = Build::O1.compile(file.stage, &file.source).unwrap();
        snapshot(&format!("il/{}", file.name), &shader.to_string());
    }
}

#[test]
fn unoptimised_il_keeps_calls_and_loops() {
    let file = shader_files(&FOLDERS).into_iter().find(|file| file.name == "realistic/blur.frag").unwrap();
    snapshot("il/unoptimised-blur.frag", &Build::O0.compile(file.stage, &file.source).unwrap().to_string());
}

/// A snapshot is named after a shader, or else its name is spelt out in the test that takes it.
#[test]
fn every_snapshot_belongs_to_a_test() {
    let tests = files_under(&project().join("tests/it"));
    let tests: String = tests.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let mut shaders: Vec<_> = shader_files(&FOLDERS).iter().map(|file| format!("il/{}", file.name)).collect();
    shaders.extend(shader_files(&["diagnostics"]).into_iter().map(|file| file.name));

    let folder = project().join("snapshots");
    let paths = files_under(&folder);
    let names =
        paths.iter().filter_map(|path| path.strip_prefix(&folder).unwrap().to_str()?.strip_suffix(".snap"));
    let (owned, orphans): (Vec<_>, Vec<_>) = names
        .map(|name| name.replace('\\', "/"))
        .partition(|name| shaders.contains(name) || tests.contains(&format!("\"{name}\"")));
    assert!(orphans.is_empty(), "no test takes these snapshots: {orphans:?}");
    assert!(owned.len() > shaders.len());
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.into()];
    }
    path.read_dir().unwrap().flat_map(|entry| files_under(&entry.unwrap().path())).collect()
}

#[test]
fn instruction_counts() {
    let mut table = format!("{:40}", "shader");
    for heading in ["-O0", "-O1", "flat", "ALU", "texture", "temps", "executed"] {
        write!(table, "{heading:>9}").unwrap();
    }
    for file in shader_files(&FOLDERS) {
        let builds = Build::ALL.map(|build| build.compile_file(&file).map(|shader| shader.stats()));
        let optimised = builds[1].unwrap();
        let sizes = builds.map(|stats| stats.map_or("-".into(), |stats| stats.instructions.to_string()));
        let details =
            [optimised.alu, optimised.texture, optimised.temporaries].map(|count| count.to_string());
        write!(table, "\n{:40}", file.name).unwrap();
        for cell in sizes.into_iter().chain(details).chain([optimised.worst_case_executed.to_string()]) {
            write!(table, " {cell:>8}").unwrap();
        }
    }
    snapshot("instruction-counts", &table);
}

/// Reading verifies.
#[test]
fn every_build_verifies_and_reads_back_unchanged() {
    for file in shader_files(&FOLDERS) {
        for build in Build::ALL {
            let Some(shader) = build.compile_file(&file) else { continue };
            let text = shader.to_string();
            let read: Shader =
                text.parse().unwrap_or_else(|error| panic!("{} at {build:?}: {error}", file.name));
            assert!(read == shader && read.to_string() == text, "{} at {build:?} changes", file.name);
            let is_straight =
                shader.instructions().iter().all(|instruction| !instruction.opcode.ends_block());
            assert!(build != Build::Flat || is_straight, "{} is not flat", file.name);
        }
    }
}

#[test]
fn the_readme_shows_the_example_and_its_il() {
    let read = |path| std::fs::read_to_string(project().join(path)).unwrap().replace("\r\n", "\n");
    let (readme, source) = (read("README.md"), read("examples/rings.frag"));
    let il = Build::O1.compile(esslc::Stage::Fragment, &source).unwrap().to_string();
    assert!(readme.contains(&source) && readme.contains(&il), "README.md should show:\n{il}");
}
