//! Compiles a shader in each of its builds, and runs it on values given by name.

pub use crate::split_mix::Random;
use esslc::emit::{Role, bindings};
use esslc::exec::{Detail, Engine, Executor, Lookup, Textures};
use esslc::il::{File, Storage};
use esslc::{Diagnostic, Options, Shader, Stage};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const ENGINES: [Engine; 2] = [Engine::Reference, Engine::Simd];

/// A way to compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    O0,
    O1,
    Flat,
}

impl Build {
    pub const ALL: [Build; 3] = [Build::O0, Build::O1, Build::Flat];

    /// Fails with the first error.
    pub fn compile(self, stage: Stage, source: &str) -> Result<Shader, Diagnostic> {
        self.compile_with(Options::default(), stage, source)
    }

    /// `None` only for a flat build of a loop that has no bound.
    pub fn compile_file(self, file: &ShaderFile) -> Option<Shader> {
        match self.compile(file.stage, &file.source) {
            Err(error) if self == Build::Flat && cannot_flatten(&error) => None,
            compiled => Some(compiled.unwrap_or_else(|error| panic!("{} at {self:?}: {error}", file.name))),
        }
    }

    pub fn compile_with(
        self,
        mut options: Options,
        stage: Stage,
        source: &str,
    ) -> Result<Shader, Diagnostic> {
        (options.optimize, options.flat) = (self != Build::O0, self == Build::Flat);
        esslc::compile(stage, &[source], &options).into_result()
    }
}

/// Whether an error says that a loop has no bound to unroll it by.
pub fn cannot_flatten(error: &Diagnostic) -> bool {
    error.code() == "E0002"
}

/// A shader in `tests/shaders`.
pub struct ShaderFile {
    /// Such as `features/loops.frag`.
    pub name: String,
    pub stage: Stage,
    pub source: String,
}

/// The shaders in some folders of `tests/shaders`, in order.
pub fn shader_files(folders: &[&str]) -> Vec<ShaderFile> {
    let mut files = Vec::new();
    for folder in folders {
        let entries = std::fs::read_dir(project().join("tests/shaders").join(folder)).unwrap();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        files.extend(paths.iter().map(|path| ShaderFile {
            name: format!("{folder}/{}", path.file_name().unwrap().display()),
            stage: if path.extension().unwrap() == "vert" { Stage::Vertex } else { Stage::Fragment },
            source: std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"),
        }));
    }
    assert!(!files.is_empty());
    files
}

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Compares text with the file `snapshots/<name>.snap`.
pub fn snapshot(name: &str, text: &str) {
    let path = project().join("snapshots").join(name);
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(path.parent().unwrap());
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(path.file_name().unwrap().to_str().unwrap(), text));
}

/// Variables' components by name: matrices by column, arrays element by element.
pub type Values = BTreeMap<String, Vec<f32>>;

/// A texture whose texels tell what was asked for: `(s, t, r, 100 * unit + detail)`. A 2D lookup's r is
/// `s - t`. The detail is the bias, the level, or the first gradient's s plus ten times the second's t.
struct Echo;

impl Textures for Echo {
    fn sample(&self, lookup: &Lookup<'_>, [red, green, blue, alpha]: [&mut [f32]; 4]) {
        for invocation in 0..lookup.coordinates[0].len() {
            let [s, t, r] = lookup.coordinates.map(|values| values[invocation]);
            let detail = match lookup.detail {
                Detail::Quads(Some(values)) | Detail::Level(values) => values[invocation],
                Detail::Gradients([x, y]) => x[0][invocation] + 10.0 * y[1][invocation],
                _ => 0.0,
            };
            let r = if lookup.target.dimensions() == 2 { s - t } else { r };
            (red[invocation], green[invocation], blue[invocation], alpha[invocation]) =
                (s, t, r, 100.0 * lookup.unit as f32 + detail);
        }
    }
}

/// The register and component of each scalar of each input or output that is used.
fn layout(shader: &Shader, storage: Storage) -> BTreeMap<&str, Vec<(usize, usize)>> {
    let variables = shader.variables().iter().filter(|variable| variable.used && variable.storage == storage);
    variables.map(|variable| (variable.name.as_str(), shader.components_of(variable))).collect()
}

/// Runs some invocations together, and gives each one's outputs, or `None` if it discards.
/// Fragments go four to a quad. Whatever is not given is zero, and a sampler's value is its unit.
pub fn run(
    shader: &Shader,
    engine: Engine,
    uniforms: &Values,
    invocations: &[Values],
) -> Vec<Option<Values>> {
    run_with(&Echo, shader, engine, uniforms, invocations)
}

/// [`run`], with other textures.
pub fn run_with(
    textures: &dyn Textures,
    shader: &Shader,
    engine: Engine,
    uniforms: &Values,
    invocations: &[Values],
) -> Vec<Option<Values>> {
    let mut registers = vec![[0.0; 4]; shader.register_count(File::Uniform)];
    let mut units = vec![0; shader.register_count(File::Sampler)];
    for binding in bindings(shader).unwrap() {
        let values = uniforms.get(&binding.name).into_iter().flatten();
        for ((slot, component), &value) in binding.components().zip(values) {
            match binding.role {
                Role::Uniform => registers[slot][component] = value,
                Role::Sampler => units[slot] = value as u32,
                _ => {}
            }
        }
    }
    let mut executor = Executor::new(shader, engine);
    executor.set_uniforms(&registers, &units);

    let (count, width) = (invocations.len().next_multiple_of(4), executor.input_registers());
    let mut inputs = vec![[0.0; 4]; count * width];
    for (name, scalars) in layout(shader, Storage::Input) {
        for (invocation, values) in invocations.iter().cycle().take(count).enumerate() {
            for (&(register, component), &value) in scalars.iter().zip(values.get(name).into_iter().flatten())
            {
                inputs[invocation * width + register][component] = value;
            }
        }
    }
    let width = executor.output_registers();
    let (mut outputs, mut coverage) = (vec![[0.0; 4]; count * width], vec![0b1111; count / 4]);
    match shader.stage() {
        Stage::Vertex => executor.shade_vertices(count, &inputs, &mut outputs, textures).unwrap(),
        Stage::Fragment => executor.shade_quads(&mut coverage, &inputs, &mut outputs, textures).unwrap(),
    }
    let layout = layout(shader, Storage::Output);
    let outputs_of = |invocation: usize| {
        let value =
            |&(register, component): &(usize, usize)| outputs[invocation * width + register][component];
        layout.iter().map(|(&name, scalars)| (name.to_owned(), scalars.iter().map(value).collect())).collect()
    };
    (0..invocations.len()).map(|n| (coverage[n / 4] >> (n % 4) & 1 == 1).then(|| outputs_of(n))).collect()
}

/// Values from pairs of a name and its components.
pub fn values<const N: usize>(pairs: [(&str, &[f32]); N]) -> Values {
    pairs.into_iter().map(|(name, components)| (name.to_owned(), components.to_vec())).collect()
}

impl Random {
    /// From `low` to `high`, both included.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1) as usize) as i32
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }
}
