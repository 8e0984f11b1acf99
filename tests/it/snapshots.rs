//! The IL of each shader in `tests/shaders/realistic` and `tests/shaders/features`, and what it costs.

use crate::harness::{Build, cannot_flatten, project, shader_files, snapshot};
use esslc::Shader;
use std::fmt::Write;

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
    for file in shader_files(&["realistic"]).iter().filter(|file| file.name.ends_with("/blur.frag")) {
        let shader = Build::O0.compile(file.stage, &file.source).unwrap();
        snapshot("il/unoptimised-blur.frag", &shader.to_string());
    }
}

#[test]
fn instruction_counts() {
    let mut table = format!("{:40}", "shader");
    for heading in ["-O0", "-O1", "flat", "ALU", "texture", "temps", "executed"] {
        write!(table, "{heading:>9}").unwrap();
    }
    for file in shader_files(&FOLDERS) {
        let builds =
            Build::ALL.map(|build| build.compile(file.stage, &file.source).ok().map(|shader| shader.stats()));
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
            let shader = match build.compile(file.stage, &file.source) {
                Err(error) if build == Build::Flat && cannot_flatten(&error) => continue,
                compiled => compiled.unwrap(),
            };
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
