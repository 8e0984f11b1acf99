//! Matching a scene's names to a program's attributes and uniforms.

use super::Scene;
use super::numbers::Numbers;
use super::textures::{Loader, TextureUnits};
use crate::il::File;
use crate::{Attribute, Limits, Program, ScalarKind, Stage, UniformStore};

const QUAD_CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
const QUAD_INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];

/// A vertex counts against `scene_vertices` once for each so many registers, or part of them.
const REGISTERS_PER_VERTEX: usize = 32;
/// IL can number its inputs and outputs with gaps, and each number below the highest takes memory and time.
/// A device with very many has more room.
const MOST_REGISTERS: usize = 1024;

#[derive(Debug)]
pub(super) struct Bindings {
    /// Each vertex's input registers.
    pub vertices: Vec<[f32; 4]>,
    pub vertex_count: usize,
    /// How many there may be after clipping.
    pub most_vertices: usize,
    pub indices: Vec<u32>,
    pub uniforms: UniformStore,
    pub units: TextureUnits,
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
        let registers = |file| program.il(Stage::Vertex).register_count(file);
        let weight = registers(File::Input).max(registers(File::Output)).div_ceil(REGISTERS_PER_VERTEX);
        let mut bindings = Bindings {
            vertices: Vec::new(),
            vertex_count: 0,
            most_vertices: limits.scene_vertices as usize / weight.max(1),
            indices: Vec::new(),
            units: TextureUnits::new(program, scene, limits, &mut uniforms, load)?,
            uniforms,
        };
        bindings.bind_vertices(program, scene)?;
        for (name, numbers) in &scene.0.uniforms {
            bindings
                .bind_uniform(program, name, numbers)
                .map_err(|error| format!("uniform `{name}`: {error}"))?;
        }
        Ok(bindings)
    }

    fn bind_vertices(&mut self, program: &Program, scene: &Scene) -> Result<(), String> {
        let given = |attribute: &Attribute| scene.0.attributes.get(&attribute.name);
        let count = vertex_count(program, scene)?;
        let is_quad = count.is_none();
        self.vertex_count = count.unwrap_or(QUAD_CORNERS.len());
        if self.vertex_count > self.most_vertices {
            let (count, limit) = (self.vertex_count, self.most_vertices);
            return Err(format!(
                "the scene has {count} vertices, over the limit of {limit} (`scene_vertices`)"
            ));
        }
        self.indices = match &scene.0.indices {
            _ if is_quad => QUAD_INDICES.into(),
            Some(indices) => indices.iter().map(|index| index.0).collect(),
            None => (0..self.vertex_count as u32).collect(),
        };
        if let Some(index) = self.indices.iter().find(|&&index| index as usize >= self.vertex_count) {
            return Err(format!("`indices` has {index}, but there are only {} vertices", self.vertex_count));
        }

        let stride = program.il(Stage::Vertex).register_count(File::Input);
        self.vertices = vec![[0.0, 0.0, 0.0, 1.0]; self.vertex_count * stride];
        let position = quad_position(program);
        for (index, attribute) in program.attributes().iter().enumerate() {
            for (vertex, registers) in self.vertices.chunks_exact_mut(stride).enumerate() {
                let columns = &mut registers[attribute.location as usize..][..attribute.ty.columns()];
                match given(attribute) {
                    Some(numbers) => fill_columns(columns, numbers.list(vertex))
                        .map_err(|error| format!("attribute `{}`: {error}", attribute.name))?,
                    None if is_quad => {
                        let corner = QUAD_CORNERS[vertex]
                            .map(|side| if index == position { 2.0 * side - 1.0 } else { side });
                        columns[0][..2].copy_from_slice(&corner);
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn bind_uniform(&mut self, program: &Program, name: &str, numbers: &Numbers) -> Result<(), String> {
        let Some(location) = program.uniform_location(name) else { return Ok(()) };
        let (uniform, element) = program.uniform_at(location).expect("the program gave the location");
        let (ty, values, room) = (uniform.ty, &numbers.values, (uniform.size - element) as usize);
        let (each, given) = (ty.components(), values.len());
        let stored = match ty.kind() {
            ScalarKind::Sampler => return Err(format!("it is a {ty}, which takes a texture, not numbers")),
            _ if numbers.lists().is_some() => return Err("its numbers must be in one flat list".into()),
            _ if given == 0 || given % each != 0 || given > room * each => {
                let numbers = if each == 1 { "number" } else { "numbers" };
                let array =
                    if room > 1 { format!(" for each of up to {room} elements") } else { String::new() };
                return Err(format!("its type, {ty}, takes {each} {numbers}{array}, not {given}"));
            }
            ScalarKind::Int => {
                if let Some(value) = values.iter().find(|value| value.fract() != 0.0) {
                    return Err(format!("its type, {ty}, takes whole numbers, not {value}"));
                }
                self.uniforms.set_ints(
                    location,
                    each,
                    &values.iter().map(|&value| value as i32).collect::<Vec<_>>(),
                )
            }
            _ if ty.is_matrix() => self.uniforms.set_matrices(location, ty.columns(), false, values),
            _ => self.uniforms.set_floats(location, each, values),
        };
        stored.map_err(|error| error.to_string())
    }
}

fn check_registers(program: &Program, limits: &Limits) -> Result<(), String> {
    let device = limits.vertex_attribs.max(limits.varying_vectors).max(limits.draw_buffers);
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

/// How many vertices the scene lists. `None` asks for a full-screen quad.
fn vertex_count(program: &Program, scene: &Scene) -> Result<Option<usize>, String> {
    let lists = || scene.0.attributes.iter().filter_map(|(name, numbers)| Some((name, numbers.lists()?)));
    let mut used = lists().filter(|(name, _)| program.attrib_location(name).is_some());
    let Some((first, count)) = used.next() else {
        // A scene made for some other vertex shader still gives a full-screen one its quad.
        return Ok(lists().map(|(_, count)| count).max().filter(|_| !super::quad::is_used_by(program)));
    };
    match used.find(|&(_, other)| other != count) {
        Some((name, other)) => {
            Err(format!("attribute `{first}` has {count} vertices, but `{name}` has {other}"))
        }
        None => Ok(Some(count)),
    }
}

/// The attribute that takes a full-screen quad's corners.
fn quad_position(program: &Program) -> usize {
    let named =
        |part| program.attributes().iter().position(|attribute| attribute.name.to_lowercase().contains(part));
    named("pos").or_else(|| named("vert")).unwrap_or(0)
}

fn fill_columns(columns: &mut [[f32; 4]], values: &[f32]) -> Result<(), String> {
    let (given, count) = (values.len(), columns.len());
    if given % count != 0 {
        return Err(format!("{given} numbers do not divide among {count} columns"));
    }
    for (column, values) in columns.iter_mut().zip(values.chunks((given / count).max(1))) {
        column.iter_mut().zip(values).for_each(|(component, &value)| *component = value);
    }
    Ok(())
}
