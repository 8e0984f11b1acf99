//! Writes random fragment shaders as JSON lines, each with a vertex shader and a scene, for
//! `.ci/backends/random_programs.py` or another implementation to draw.

use super::check::{CELLS, answer, plain_uniforms};
use super::evaluate::Seen;
use super::generate::generate;
use super::glsl::{Asides, feeder, glsl};
use super::tree::{Language, MAIN_OUTPUT, Program};
use super::{QUICK_RUN, setting};
use esslc::Stage;
use serde_json::{Map, Value, json};

#[test]
#[ignore = "writes the file that ESSLC_DUMP names"]
fn write() {
    let path = std::env::var_os("ESSLC_DUMP").expect("ESSLC_DUMP names the file to write");
    let (first, count) = (setting("ESSLC_FIRST_SEED", 0), setting("ESSLC_PROGRAMS", QUICK_RUN));
    let cases = |language| (first..).filter_map(move |seed| case(seed, language)).take(count as usize);
    let pairs = cases(Language::Es100).zip(cases(Language::Es300));
    std::fs::write(path, pairs.map(|(old, new)| format!("{old}\n{new}\n")).collect::<String>()).unwrap();
}

/// `None` unless every implementation must draw the same picture. No image holds what the tests' lookups read.
fn case(seed: u64, language: Language) -> Option<Value> {
    let (mut program, style) = generate(seed, language);
    if program.stage != Stage::Fragment || style.textures || style.lenient {
        return None;
    }
    // Everything is `highp`, so in 1.00 a plain variable stands in for `gl_FragColor`.
    program.precisions.clear();
    answer(&program, &mut Seen::default())?;
    let (version, output) = if program.is_300() { (300, "color") } else { (100, "gl_FragColor") };
    if !program.is_300() {
        let color = &mut program.variables[MAIN_OUTPUT];
        (color.name, color.qualifier) = ("color".into(), "");
    }
    // The colour is scrambled so that a small difference shows in eight bits.
    let fragment = glsl(&program, Asides::Dropped).replace("void main()", "void shade()")
        + &format!("void main() {{ shade(); {output} = fract(color * (37.0 / 256.0) + 0.25); }}\n");
    Some(json!({
        "name": format!("{version}/{seed}"),
        "vertex": feeder(&program),
        "fragment": fragment,
        "scene": scene(&program),
    }))
}

/// Each cell is a pixel with a triangle of its own, so that it can have its own flat inputs.
fn scene(program: &Program) -> Value {
    let [width, height] = CELLS[CELLS.len() - 1].map(|last| last + 1);
    let (mut positions, mut cells) = (Vec::new(), Vec::new());
    for [x, y] in CELLS {
        for [right, up] in [[0.0, 0.0], [1.0, 0.0], [0.5, 1.0]] {
            let clip = |pixel: f64, side: u8| 2.0 * pixel / f64::from(side) - 1.0;
            positions.push([clip(f64::from(x) + right, width), clip(f64::from(y) + up, height)]);
            cells.push([x, y]);
        }
    }
    let blocks = program.blocks.iter().enumerate().map(|(place, block)| {
        let bytes = block.words(program).into_iter().flat_map(u32::to_le_bytes);
        (block.name(place), bytes.map(|byte| format!("{byte:02x}")).collect::<String>().into())
    });
    json!({
        "version": 2,
        "size": [width, height],
        "attributes": {"position": positions, "cell": cells},
        "uniforms": plain_uniforms(program),
        "blocks": blocks.collect::<Map<_, _>>(),
    })
}
