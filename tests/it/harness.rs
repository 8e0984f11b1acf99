//! Compiles a shader in each of its builds, and runs it on values given by name.

pub use crate::split_mix::Random;
use esslc::emit::{Role, bindings};
use esslc::exec::{Detail, Engine, Executor, Fetch, Lookup, SizeQuery, Textures};
use esslc::il::{Element, File, Storage, Type};
use esslc::{Diagnostic, Options, Profile, ScalarKind, Shader, Stage, Version};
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

    /// Picks the profile by the source's version, as the command does. Fails with the first error.
    pub fn compile(self, stage: Stage, source: &str) -> Result<Shader, Diagnostic> {
        let profile =
            if Version::of_source(&[source]) == Version::Es100 { Profile::Es } else { Profile::Es3 };
        self.compile_with(Options::new(profile), stage, source)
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

/// Variables' components by name: matrices by column, arrays element by element. Integers are numbers here too.
/// Only a uniform block's value is its words, as they lie in its buffer.
pub type Values = BTreeMap<String, Vec<f32>>;

/// A texture whose texels tell what was asked for: `(s, t, r, 100 * unit + detail)`. A 2D lookup's r is
/// `s - t`. The detail is the bias, the level, or the first gradient's s plus ten times the second's t.
/// An offset is added to the coordinates in thousands. A shadow lookup gives `s + 10 * reference + 100 * detail`.
struct Echo;

impl Textures for Echo {
    fn sample(&self, lookup: &Lookup<'_>, [red, green, blue, alpha]: [&mut [f32]; 4]) {
        for invocation in 0..lookup.coordinates[0].len() {
            let [s, t, r] = [0, 1, 2]
                .map(|axis| lookup.coordinates[axis][invocation] + 1000.0 * f32::from(lookup.offset[axis]));
            let detail = match lookup.detail {
                Detail::Quads(Some(values)) | Detail::Level(values) => values[invocation],
                Detail::Gradients([x, y]) => x[0][invocation] + 10.0 * y[1][invocation],
                _ => 0.0,
            };
            let r = if lookup.target.dimensions() == 2 { s - t } else { r };
            (red[invocation], green[invocation], blue[invocation], alpha[invocation]) =
                (s, t, r, 100.0 * lookup.unit as f32 + detail);
            if let Some(reference) = lookup.reference {
                red[invocation] = s + 10.0 * reference[invocation] + 100.0 * detail;
            }
        }
    }

    /// The coordinates and the level.
    fn fetch(&self, fetch: &Fetch<'_>, texels: [&mut [f32]; 4]) {
        let [x, y, z] = fetch.coordinates;
        for (channel, integers) in texels.into_iter().zip([x, y, z, fetch.levels]) {
            for (texel, &integer) in channel.iter_mut().zip(integers) {
                *texel = held(integer as f32, fetch.texel_kind, true);
            }
        }
    }

    fn size(&self, query: &SizeQuery) -> [u32; 3] {
        [64, 32, 8].map(|side| side >> query.level.clamp(0, 31))
    }
}

/// What a register holds for a number.
fn held(number: f32, kind: ScalarKind, has_exact_ints: bool) -> f32 {
    match kind {
        ScalarKind::Int | ScalarKind::Uint if has_exact_ints => f32::from_bits(number as i64 as u32),
        _ => number,
    }
}

/// The reverse of [`held`], for an output.
fn number(held: f32, kind: ScalarKind) -> f32 {
    match kind {
        ScalarKind::Int => held.to_bits() as i32 as f32,
        ScalarKind::Uint => held.to_bits() as f32,
        _ => held,
    }
}

/// The kind of each scalar of a type.
fn kinds(shader: &Shader, ty: Type) -> Vec<ScalarKind> {
    let each = match ty.element {
        Element::Basic(basic, _) => vec![basic.kind(); basic.components()],
        Element::Struct(index) => shader.structs()[index as usize]
            .members
            .iter()
            .flat_map(|member| kinds(shader, member.ty))
            .collect(),
        _ => unreachable!(),
    };
    each.repeat(ty.length.unwrap_or(1) as usize)
}

/// A scalar's register and component, and its kind.
type Scalar = ((usize, usize), ScalarKind);

/// The scalars of each input or output that is used.
fn layout(shader: &Shader, storage: Storage) -> BTreeMap<&str, Vec<Scalar>> {
    let variables = shader.variables().iter().filter(|variable| variable.used && variable.storage == storage);
    variables
        .map(|it| {
            (it.name.as_str(), shader.components_of(it).into_iter().zip(kinds(shader, it.ty)).collect())
        })
        .collect()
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
                Role::Uniform => {
                    registers[slot][component] = held(value, binding.ty.kind(), shader.has_exact_ints())
                }
                Role::Sampler => units[slot] = value as u32,
                _ => {}
            }
        }
    }
    let mut executor = Executor::new(shader, engine);
    executor.set_uniforms(&registers, &units);
    let blocks = shader.uniform_blocks().iter().flat_map(|block| match block.length {
        Some(length) => (0..length).map(|element| format!("{}[{element}]", block.name)).collect(),
        None => vec![block.name.clone()],
    });
    for (index, name) in blocks.enumerate() {
        let words = uniforms.get(&name).into_iter().flatten();
        executor.set_block(index, &words.flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
    }

    let (count, width) = (invocations.len().next_multiple_of(4), executor.input_registers());
    let mut inputs = vec![[0.0; 4]; count * width];
    for (name, scalars) in layout(shader, Storage::Input) {
        for (invocation, values) in invocations.iter().cycle().take(count).enumerate() {
            for (&((register, component), kind), &value) in
                scalars.iter().zip(values.get(name).into_iter().flatten())
            {
                inputs[invocation * width + register][component] = held(value, kind, true);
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
        let value = |&((register, component), kind): &Scalar| {
            number(outputs[invocation * width + register][component], kind)
        };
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
