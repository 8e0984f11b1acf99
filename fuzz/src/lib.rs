//! What every fuzz target does with the shaders and programs that the library accepts.

use esslc::emit::{self, Graph};
use esslc::exec::{Engine, Executor};
use esslc::il::File;
use esslc::{Limits, Options, Profile, Program, Shader, Stage, UniformStore};

/// Limits that keep each input quick, so that the fuzzer gets through many.
pub fn options(mut options: Options) -> Options {
    let limits = &mut options.limits;
    (limits.macro_expansion, limits.constant_components, limits.variable_components) =
        (20_000, 20_000, 2_000);
    (limits.inlining, limits.generated_code, limits.executed_instructions) = (5_000, 100_000, 2_000);
    (limits.include_depth, limits.includes, limits.included_bytes) = (8, 100, 50_000);
    (limits.image_side, limits.scene_vertices) = (64, 1_000);
    options
}

/// Writes a shader, reads it back, runs it on every engine, and exports it in every form.
pub fn exercise(shader: &Shader) {
    assert_eq!(Shader::from_text(shader.to_string().as_bytes()).as_ref(), Ok(shader));
    shader.stats();
    let uniforms = vec![[0.5, -2.0, 3.0, f32::NAN]; shader.register_count(File::Uniform)];
    for engine in [Engine::Simd, Engine::Reference, Engine::MinimumPrecision] {
        let mut executor = Executor::new(shader, engine);
        executor.set_budget(2_000);
        executor.set_uniforms(&uniforms, &vec![0; shader.register_count(File::Sampler)]);
        (0..4).for_each(|block| executor.set_block(block, &[0xC1; 99]));
        let inputs: Vec<_> =
            (0..4 * executor.input_registers()).map(|n| [n as f32, -1.5, 0.0, 1e30]).collect();
        let mut outputs = vec![[0.0; 4]; 4 * executor.output_registers()];
        // Running out of budget is an answer like any other.
        _ = match shader.stage() {
            Stage::Vertex => executor.shade_vertices(4, &inputs, &mut outputs, &()),
            Stage::Fragment => executor.shade_quads(&mut [0b0111], &inputs, &mut outputs, &()),
        };
    }
    _ = (emit::arb(shader, &Limits::default()), emit::spirv(shader), emit::bindings(shader));
    for version in [emit::GlslVersion::Desktop120, emit::GlslVersion::Desktop330] {
        let mut options = emit::GlslOptions::default();
        options.version = version;
        _ = emit::glsl(shader, &options);
    }
    _ = [Graph::ControlFlow, Graph::DataFlow].map(|graph| emit::dot(shader, graph));
}

/// Does the same with a program's shaders, and stores and loads it.
pub fn exercise_program(program: &Program) {
    let loaded = Program::from_bytes(&program.to_bytes()).expect("a program's own binary loads");
    assert_eq!(loaded.reflection_json(), program.reflection_json());
    let mut uniforms = UniformStore::new(program);
    for location in 0..8 {
        _ = uniforms.set_floats(location, 4, &[1.0; 8]).or(uniforms.set_ints(location, 1, &[1]));
    }
    _ = uniforms.validate();
    [Stage::Vertex, Stage::Fragment].iter().for_each(|&stage| exercise(program.il(stage)));
}

/// Exercises the shaders that `read` makes of the two parts of an input, split at a form feed, and
/// the program that they link to.
pub fn exercise_pair(input: &[u8], read: impl Fn(Stage, &[u8]) -> Option<Shader>) {
    let parts = [Stage::Fragment, Stage::Vertex].into_iter().zip(input.splitn(2, |&byte| byte == 0x0C));
    let shaders: Vec<Shader> = parts.filter_map(|(stage, part)| read(stage, part)).collect();
    shaders.iter().for_each(exercise);
    if let [fragment, vertex] = &shaders[..] {
        esslc::link(vertex, fragment, &[], &Options::new(Profile::Es3))
            .value
            .iter()
            .for_each(exercise_program);
    }
}
