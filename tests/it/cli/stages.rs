//! How a file's stage is told.

use super::{FRAGMENT, Folder, VERTEX};

/// A shader of either stage.
const EITHER: &str = "void main() {}";

/// The stage that each name gets, or `None` if the command asks for one.
fn stages(names: &str, source: &str) -> Vec<Option<String>> {
    let folder = Folder::new();
    let stage = |name: &str| {
        folder.write(name, source);
        let run = folder.run(&format!("{name} --emit stats"));
        assert_eq!(run.err.contains("--stage"), run.status == 2, "{name}: {}", run.err);
        run.out.split('"').nth(1).map(str::to_owned)
    };
    names.split_whitespace().map(stage).collect()
}

#[track_caller]
fn assert_all(names: &str, source: &str, expected: Option<&str>) {
    for (name, stage) in names.split_whitespace().zip(stages(names, source)) {
        assert_eq!(stage.as_deref(), expected, "{name}");
    }
}

#[test]
fn a_name_tells_the_stage() {
    let vertex = "sky.vertex sky.vp sky.glslv sky.vert.glsl sky.vertex.essl sky_vs.glsl vertex_shader_sky.glsl \
                  vert.glsl SkyVS.glsl VSMain.glsl vertexshader.txt sky_vert2.glsl frag/fragment_color.vert \
                  per_fragment_vertex.glsl";
    assert_all(vertex, EITHER, Some("vertex"));
    let fragment = "sky.fragment sky.FP sky_fragment.glsl skyFragment.glsl sky-frag.glsl fs_sky.glsl frag \
                    vertex_color.frag vertex_color.fs.glsl é_frag.glsl";
    assert_all(fragment, EITHER, Some("fragment"));
}

#[test]
fn a_name_that_says_both_or_neither_is_not_guessed_at() {
    let names = "sky.glsl vertex_color_frag.glsl vs_fs.glsl invert.glsl vertical.glsl fragrance.glsl fps.glsl \
                 frag/sky.glsl per_vertex.glsl défs.glsl";
    assert_all(names, EITHER, None);
}

#[test]
fn the_pragma_beats_the_name_and_the_flag_beats_both() {
    let source = "#pragma shader_stage(fragment)\nvoid main() {}";
    assert_all("sky.glsl sky.vert sky_vs.glsl", source, Some("fragment"));
    assert_all("sky.glsl", &format!("// {source}"), None);

    let folder = Folder::new();
    folder.write("sky.glsl", source);
    assert!(folder.run("sky.glsl --stage vertex").out.starts_with("!!ESSLvp"));
    folder.write(
        "both.glsl",
        "#include \"choice.glsl\"\n#if V\n#pragma shader_stage(vertex)\n#else\n#pragma shader_stage(fragment)\n#endif\n\
         void main() {}",
    );
    folder.write("choice.glsl", "#ifndef V\n#define V 0\n#endif");
    assert!(folder.output("both.glsl -DV").starts_with("!!ESSLvp"));
    assert!(folder.output("both.glsl").starts_with("!!ESSLfp"));
}

#[test]
fn in_a_pair_the_surer_sign_wins() {
    let folder = Folder::new();
    let program = folder.output("link a.vert a.frag");
    for name in ["plain.glsl", "sky_vs.glsl", "vs_sky.glsl", "lit_fragment.glsl"] {
        folder.write(name, VERTEX);
    }
    for name in ["other.glsl", "sky_fs.glsl", "fs_sky.glsl", "vertex_color.glsl"] {
        folder.write(name, FRAGMENT);
    }
    folder.write("marked.glsl", format!("#pragma shader_stage(fragment)\n{FRAGMENT}"));
    for pair in [
        "plain.glsl other.glsl",
        "sky_fs.glsl sky_vs.glsl",
        "sky_fs.glsl plain.glsl",
        "fs_sky.glsl vs_sky.glsl",
        "marked.glsl plain.glsl",
        "plain.glsl vertex_color.glsl",
        "vertex_color.glsl a.vert",
        "a.frag lit_fragment.glsl",
    ] {
        assert_eq!(folder.output(&format!("link {pair}")), program, "{pair}");
    }
}
