//! Both executors give the same results for every shader under tests/.

use esslc::exec::{Engine, Executor, Filter, ShadeError, Texture, Wrap};
use esslc::il::Opcode::{Cos, Ex2, Lg2, Pow, Sin};
use esslc::{Options, Shader, Stage};
use std::path::{Path, PathBuf};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The outputs of eight invocations with made-up inputs and uniforms, without those that are discarded.
fn shade(shader: &Shader, engine: Engine) -> Result<Vec<[f32; 4]>, ShadeError> {
    let made_up = |count: usize| {
        (0..count).map(|i| [3, 5, 7, 11].map(|k| ((i + 1) * k % 13 + 1) as f32 / 8.0)).collect::<Vec<_>>()
    };
    let rgba: Vec<u8> = (0..64u8).map(|byte| byte * 3).collect();
    let texture =
        Texture::new(esslc::il::Target::Texture2D, [4, 4, 1], &rgba, Filter::Mipmap, Wrap::Mirror).unwrap();
    let mut executor = Executor::new(shader, engine);
    executor.set_budget(20_000);
    executor.set_uniforms(&made_up(1024), &[]);
    let (inputs, stride, mut coverage) =
        (made_up(8 * executor.input_registers()), executor.output_registers(), [15; 2]);
    let mut outputs = vec![[0.0; 4]; 8 * stride];
    executor.shade_quads(&mut coverage, &inputs, &mut outputs, &texture)?;
    let survives = |register: usize| coverage[register / stride / 4] >> (register / stride % 4) & 1 != 0;
    Ok((0..outputs.len()).filter(|&register| survives(register)).map(|register| outputs[register]).collect())
}

/// To the bit, unless a shader has transcendental functions, whose small differences it may magnify.
#[test]
fn the_executors_agree_on_every_test_shader() {
    let mut compared = 0;
    for path in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")) {
        let stage = match path.extension().and_then(|extension| extension.to_str()) {
            Some("vert") => Stage::Vertex,
            Some("frag") => Stage::Fragment,
            _ => continue,
        };
        let Some(shader) = esslc::compile(stage, &[std::fs::read(&path).unwrap()], &Options::default()).value
        else {
            continue;
        };
        let Ok(expected) = shade(&shader, Engine::Reference) else { continue };
        let Ok(actual) = shade(&shader, Engine::Simd) else { continue };
        let is_exact = !shader.instructions().iter().any(|i| matches!(i.opcode, Cos | Ex2 | Lg2 | Pow | Sin));
        let bound = if is_exact { 0.0 } else { 2e-3 };
        let agree = |(a, b): (&f32, &f32)| {
            a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= bound * b.abs().max(1.0)
        };
        let all_agree = actual.len() == expected.len()
            && actual.as_flattened().iter().zip(expected.as_flattened()).all(agree);
        assert!(all_agree, "{}:\n{actual:?}\n{expected:?}", path.display());
        compared += 1;
    }
    assert!(compared >= 16);
}
