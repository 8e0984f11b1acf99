//! Both executors give the same results for every valid test shader, and the same bits where an
//! output is invariant.

use crate::harness::{Build, ENGINES, run, shader_files, values};
use esslc::exec::{Engine, Executor, Filter, ShadeError, Texture, Wrap};
use esslc::il::Opcode::{Cos, Ex2, Lg2, Pow, Sin};
use esslc::{Shader, Stage};

/// The outputs of eight invocations with made-up inputs and uniforms, without those that are discarded.
fn shade(shader: &Shader, engine: Engine) -> Result<Vec<[f32; 4]>, ShadeError> {
    let made_up = |count: usize| {
        (0..count).map(|i| [3, 5, 7, 11].map(|k| ((i + 1) * k % 13 + 1) as f32 / 8.0)).collect::<Vec<_>>()
    };
    let rgba: Vec<u8> = (0..64u8).map(|byte| byte * 3).collect();
    let texture =
        Texture::new(esslc::il::Target::Texture2D, [4, 4, 1], &rgba, Filter::Mipmap, Wrap::Mirror).unwrap();
    let mut executor = Executor::new(shader, engine);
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
    for file in shader_files(&["features", "realistic"]) {
        let name = &file.name;
        let shader = Build::O1.compile(file.stage, &file.source).expect(name);
        let [expected, actual] = ENGINES.map(|engine| shade(&shader, engine).expect(name));
        let is_exact = !shader.instructions().iter().any(|i| matches!(i.opcode, Cos | Ex2 | Lg2 | Pow | Sin));
        let bound = if is_exact { 0.0 } else { 2e-3 };
        let agree = |(a, b): (&f32, &f32)| {
            a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= bound * b.abs().max(1.0)
        };
        let all_agree = actual.len() == expected.len()
            && actual.as_flattened().iter().zip(expected.as_flattened()).all(agree);
        assert!(all_agree, "{name}:\n{actual:?}\n{expected:?}");
    }
}

#[test]
fn an_invariant_output_has_the_same_bits_folded_hoisted_and_in_lanes() {
    let ways = ["#pragma STDGL invariant(all)", "invariant gl_Position;"];
    for (invariance, x) in ways.into_iter().cycle().zip((1..40).map(|step| step as f32 * 0.173)) {
        let mut results = Vec::new();
        for declaration in [&format!("const float x = {x:?}"), "uniform float x", "attribute float x"] {
            let source = format!(
                "{invariance}\n{declaration};
                 void main() {{ gl_Position = vec4(sin(x) + tan(x), cos(x), exp2(x) * log2(x), pow(x, x)); }}"
            );
            let (shader, given) = (Build::O1.compile(Stage::Vertex, &source).unwrap(), values([("x", &[x])]));
            results.extend(ENGINES.map(|engine| run(&shader, engine, &given, std::slice::from_ref(&given))));
        }
        assert!(results.iter().all(|result| *result == results[0]), "{x}: {results:?}");
    }
}
