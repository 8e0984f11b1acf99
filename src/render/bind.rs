//! Matching a scene's names to a program's inputs and outputs.

use super::Scene;
use super::blocks::Blocks;
use super::color::drawn_output;
use super::numbers::Numbers;
use super::textures::{Loader, TextureUnits};
use super::unset::{Unset, unset_uniforms};
use super::vertices::Vertices;
use crate::bits::Bits;
use crate::il::File;
use crate::raster::output::ColorOutput;
use crate::{Limits, Program, ScalarKind, Stage, UniformStore};

/// IL can number its inputs and outputs with gaps, and each number below the highest takes memory and time.
/// A device with very many has more room.
const MOST_REGISTERS: usize = 1024;

#[derive(Debug)]
pub(super) struct Bindings {
    pub vertices: Vertices,
    pub uniforms: UniformStore,
    pub blocks: Blocks,
    pub units: TextureUnits,
    pub color: Option<ColorOutput>,
    pub unset: Vec<Unset>,
}

impl Bindings {
    pub fn new(
        program: &Program,
        scene: &Scene,
        limits: &Limits,
        load: &mut Loader<'_>,
    ) -> Result<Bindings, String> {
        check_registers(program, limits)?;
        let mut uniforms = UniformStore::new(program);
        let units = TextureUnits::new(program, scene, limits, &mut uniforms, load)?;
        let (vertices, blocks) = (Vertices::new(program, scene, limits)?, Blocks::new(program, scene));
        let unset = unset_uniforms(program, scene);
        let mut bindings = Bindings { vertices, uniforms, blocks, units, color: None, unset };
        for (name, numbers) in scene.0.uniforms() {
            bindings.set(program, name, numbers).map_err(|error| format!("uniform `{name}`: {error}"))?;
        }
        bindings.color = drawn_output(program, scene)?;
        Ok(bindings)
    }

    /// Sets a uniform or a block's member, if the program has one of this name.
    pub fn set(&mut self, program: &Program, name: &str, numbers: &Numbers) -> Result<(), String> {
        match program.uniform_location(name) {
            Some(location) => set_uniform(program, &mut self.uniforms, location, numbers),
            None => self.blocks.set_member(program, name, numbers),
        }
    }
}

fn set_uniform(
    program: &Program,
    store: &mut UniformStore,
    location: i32,
    numbers: &Numbers,
) -> Result<(), String> {
    let (uniform, element) = program.uniform_at(location).expect("the program gave the location");
    let (ty, dialect) = (uniform.ty, program.il(Stage::Vertex).dialect);
    let bits = numbers.elements(ty, (uniform.size - element) as usize, dialect)?;
    let stored = match ty.kind() {
        ScalarKind::Int => {
            let int = |&bits: &Bits| dialect.encoding(ScalarKind::Int).number(bits) as i32;
            store.set_ints(location, ty.rows(), &bits.iter().map(int).collect::<Vec<_>>())
        }
        ScalarKind::Uint => store.set_uints(location, ty.rows(), &converted(bits)),
        _ if ty.is_matrix() => {
            store.set_matrices_of_size(location, ty.columns(), ty.rows(), false, &converted(bits))
        }
        _ => store.set_floats(location, ty.rows(), &converted(bits)),
    };
    stored.map_err(|error| error.to_string())
}

fn converted<T: From<Bits>>(bits: Vec<Bits>) -> Vec<T> {
    bits.into_iter().map(T::from).collect()
}

fn check_registers(program: &Program, limits: &Limits) -> Result<(), String> {
    let varyings =
        limits.varying_vectors.max(limits.vertex_output_vectors).max(limits.fragment_input_vectors);
    let device = limits.vertex_attribs.max(varyings).max(limits.draw_buffers);
    let limit = MOST_REGISTERS.max(2 * device as usize);
    for stage in [Stage::Vertex, Stage::Fragment] {
        for (file, kind) in [(File::Input, "input"), (File::Output, "output")] {
            let count = program.il(stage).register_count(file);
            if count > limit {
                return Err(format!(
                    "the {stage} shader's {kind}s reach register {}, and a draw has room for {limit}",
                    count - 1
                ));
            }
        }
    }
    Ok(())
}
