//! The back ends' options. `.ci/backends` also draws pictures with those of SPIR-V changed.

use crate::emit::disassemble;
use crate::emit_es3::{INTERFACE, compile};
use crate::harness::Build;
use esslc::emit::{self, GlslOptions, GlslVersion, SpirvOptions};
use esslc::{Diagnostic, Stage};

fn spirv(stage: Stage, source: &str, settings: &[(&str, u32)]) -> Result<String, Diagnostic> {
    let mut options = SpirvOptions::default();
    settings.iter().for_each(|&(name, value)| options.set(name, value).unwrap());
    emit::spirv_with(&compile(Build::O1, stage, source), &options).map(|words| disassemble(&words))
}

#[test]
fn each_option_is_set_and_read_by_its_name() {
    let (defaults, mut options) = (SpirvOptions::default(), SpirvOptions::default());
    for name in SpirvOptions::names() {
        assert_eq!(options.get(name), defaults.get(name), "{name} changed with another");
        let value = u32::from(defaults.get(name) == Some(0));
        options.set(name, value).unwrap();
        assert_eq!(options.get(name), Some(value));
    }
    assert_eq!((options.get("flip"), options.fragment.samplers.set, options.flip_y), (None, 0, true));
    assert!(options.set("flip_x", 1).unwrap_err().to_string().contains("`flip_y`"));

    let mut options = GlslOptions::default();
    options.set("version", 300).unwrap();
    assert!(options.set("version", 450).unwrap_err().to_string().contains("450 is not a version"));
    assert_eq!((options.version, options.get("version")), (GlslVersion::Es300, Some(300)));
}

#[test]
fn descriptors_go_where_they_are_told_unless_they_would_meet() {
    let all_in_one = ["uniforms", "samplers", "blocks"].map(|kind| format!("fragment.{kind}.set"));
    let with_blocks_at = |binding| {
        let sets = all_in_one.iter().map(|name| (name.as_str(), 7));
        let bindings = [
            ("fragment.uniforms.binding", 10),
            ("fragment.samplers.binding", 20),
            ("fragment.blocks.binding", binding),
        ];
        spirv(Stage::Fragment, INTERFACE, &sets.chain(bindings).collect::<Vec<_>>())
    };
    let text = with_blocks_at(18).unwrap();
    let bindings: Vec<_> =
        text.lines().filter_map(|line| line.split_once(" Binding ")).map(|(_, n)| n).collect();
    assert_eq!((text.matches("DescriptorSet 7").count(), bindings), (3, vec!["10", "20", "19"]));
    let error = |binding| with_blocks_at(binding).unwrap_err().to_string();
    assert!(error(19).contains("the samplers and the blocks would share binding 20 of set 7"));
    assert!(error(u32::MAX).contains("would pass the last binding"));
}

#[test]
fn a_flip_asks_for_the_height_only_if_y_is_read() {
    let text = |value: &str, offset| {
        let source = format!("out vec4 color; void main() {{ color = vec4({value}); }}");
        spirv(Stage::Fragment, &source, &[("flip_y", 1), ("height_offset", offset)])
    };
    assert!(!text("gl_FragCoord.xzwx", 0).unwrap().contains("PushConstant"));
    let reads_y = text("gl_FragCoord", 64).unwrap();
    assert!(reads_y.contains("PushConstant") && reads_y.contains("Offset 64"), "{reads_y}");
    assert!(text("gl_FragCoord", 2).unwrap_err().message().contains("no multiple of 4"));
}

#[test]
fn each_switch_changes_what_it_names() {
    let position = (Stage::Vertex, "in vec4 p; void main() { gl_Position = p; }");
    let facing = (Stage::Fragment, "out vec4 color; void main() { color = vec4(gl_FrontFacing); }");
    let point = (Stage::Fragment, "out vec4 color; void main() { color = gl_PointCoord.xyxy; }");
    let squared = (Stage::Fragment, "in vec4 v; out vec4 color; void main() { color = v * v; }");
    for ((stage, source), settings, word, expected) in [
        (position, &[("remap_depth", 0)][..], "OpFAdd", [true, false]),
        (facing, &[("flip_y", 1)], "OpLogicalNot", [false, true]),
        (facing, &[("flip_y", 1), ("keep_facing", 1)], "OpLogicalNot", [false, false]),
        (point, &[("flip_y", 1)], "OpFMul", [true, false]),
        (squared, &[("relaxed_precision", 0)], "RelaxedPrecision", [true, false]),
    ] {
        let found = [&[], settings].map(|settings| spirv(stage, source, settings).unwrap().contains(word));
        assert_eq!(found, expected, "{settings:?}");
    }
}
