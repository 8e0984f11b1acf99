//! The vertices of a draw: a scene's attributes in a program's input registers, once for each instance.

use super::Scene;
use super::conventions::VertexData;
use super::numbers::encode;
use crate::il::File;
use crate::{Attribute, BuiltIn, Limits, Program, ScalarKind, Stage};

const QUAD_CORNERS: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
const QUAD_INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];

/// A vertex counts against `scene_vertices` once for each so many registers, or part of them.
const REGISTERS_PER_VERTEX: usize = 32;

#[derive(Debug)]
pub(super) struct Vertices {
    /// Each vertex's input registers, instance after instance.
    pub inputs: Vec<[f32; 4]>,
    /// The `gl_VertexID` of each vertex of an instance, in rising order.
    ids: Vec<u32>,
    instances: usize,
    /// Three for each triangle of each instance. They count the vertices of all instances.
    pub indices: Vec<u32>,
    /// How many vertices there may be after clipping.
    pub limit: usize,
    origin: Origin,
    /// The indices of the attributes that the scene leaves out.
    unset: Vec<usize>,
}

/// Where a draw's vertices come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    /// The scene's attributes list this many.
    Lists(usize),
    /// There is one for each different index.
    Indices,
    FullScreenQuad,
}

impl Vertices {
    pub fn new(program: &Program, scene: &Scene, limits: &Limits) -> Result<Vertices, String> {
        let registers = |file| program.il(Stage::Vertex).register_count(file);
        let weight = registers(File::Input).max(registers(File::Output)).div_ceil(REGISTERS_PER_VERTEX);
        let (origin, limit) = (origin(program, scene)?, limits.scene_vertices as usize / weight.max(1));
        let (ids, mut indices) = ids_and_indices(origin, scene)?;
        indices.truncate(indices.len() / 3 * 3);
        let instances = scene.0.instances.map_or(1, |instances| instances.0);
        check_count(ids.len(), indices.len() / 3, instances, limit)?;

        let first = first_instance(program, scene, &ids, origin == Origin::FullScreenQuad)?;
        let (instances, stride) = (instances as usize, registers(File::Input));
        let mut inputs = if instances == 1 { first } else { first.repeat(instances) };
        if let Some(register) = program.built_in(BuiltIn::VertexId) {
            for (registers, &id) in inputs.chunks_exact_mut(stride).zip(ids.iter().cycle()) {
                registers[register][0] = f32::from_bits(id);
            }
        }
        if let Some(register) = program.built_in(BuiltIn::InstanceId) {
            for (vertex, registers) in inputs.chunks_exact_mut(stride).enumerate() {
                registers[register][0] = f32::from_bits((vertex / ids.len()) as u32);
            }
        }
        let starts = (0..instances).map(|instance| (instance * ids.len()) as u32);
        let indices = starts.flat_map(|start| indices.iter().map(move |index| start + index)).collect();
        let is_unset = |&index: &usize| !scene.0.attributes.contains_key(&program.attributes()[index].name);
        let unset = (0..program.attributes().len()).filter(is_unset).collect();
        Ok(Vertices { inputs, ids, instances, indices, limit, origin, unset })
    }

    /// Gives the matrices, normals, tangents and colours that the scene leaves out their values for a preview.
    pub fn fill_for_preview(&mut self, program: &Program) {
        let is_quad = self.origin == Origin::FullScreenQuad;
        let position = is_quad.then(|| quad_position(program));
        // Where a colour tints no texture it may be all that there is to see, so the quad keeps its gradient.
        let keeps_colors = is_quad && program.samplers().next().is_none();
        let stride = program.il(Stage::Vertex).register_count(File::Input);
        for &index in self.unset.iter().filter(|&&index| Some(index) != position) {
            let Attribute { name, ty, location, .. } = &program.attributes()[index];
            let data = VertexData::named(name).filter(|_| ty.kind() == ScalarKind::Float);
            for (vertex, registers) in self.inputs.chunks_exact_mut(stride).enumerate() {
                let corner = if is_quad { QUAD_CORNERS[vertex % QUAD_CORNERS.len()] } else { [0.5; 2] };
                for (column, register) in
                    registers[*location as usize..][..ty.columns()].iter_mut().enumerate()
                {
                    *register = match data {
                        _ if ty.is_matrix() => [0, 1, 2, 3].map(|row| f32::from(row == column)),
                        Some(VertexData::Color) if keeps_colors => {
                            [corner[0], corner[1], 0.0, 1.0].map(|it| it as f32)
                        }
                        Some(data) => data.at(corner).map(|number| number as f32),
                        None => *register,
                    };
                }
            }
        }
    }

    /// In all instances together.
    pub fn count(&self) -> usize {
        self.instances * self.ids.len()
    }

    /// Where the vertex with this `gl_VertexID` and `gl_InstanceID` comes among them all.
    pub fn find(&self, vertex: usize, instance: usize) -> Result<usize, String> {
        let count = self.ids.len();
        match self.ids.binary_search_by_key(&vertex, |&id| id as usize) {
            _ if instance >= self.instances => Err(format!(
                "there is no instance {instance}: the scene has {}, counted from 0",
                self.instances
            )),
            Ok(position) => Ok(instance * count + position),
            Err(_) if self.ids.last().is_some_and(|&last| last as usize >= count) => {
                Err(format!("there is no vertex {vertex}: it is not among the scene's `indices`"))
            }
            Err(_) => Err(format!("there is no vertex {vertex}: the scene has {count}, counted from 0")),
        }
    }
}

fn origin(program: &Program, scene: &Scene) -> Result<Origin, String> {
    let lists = || scene.0.attributes.iter().filter_map(|(name, numbers)| Some((name, numbers.lists()?)));
    let mut used = lists().filter(|(name, _)| program.attrib_location(name).is_some());
    let Some((first, count)) = used.next() else {
        return Ok(match lists().map(|(_, count)| count).max() {
            // A scene made for some other vertex shader still gives a full-screen one its quad.
            _ if super::quad::is_used_by(program) => Origin::FullScreenQuad,
            _ if scene.0.indices.is_some() && scene.0.version() >= 2 => Origin::Indices,
            count => count.map_or(Origin::FullScreenQuad, Origin::Lists),
        });
    };
    match used.find(|&(_, other)| other != count) {
        Some((name, other)) => {
            Err(format!("attribute `{first}` has {count} vertices, but `{name}` has {other}"))
        }
        None => Ok(Origin::Lists(count)),
    }
}

/// One instance's vertices, and its triangles' places among them.
fn ids_and_indices(origin: Origin, scene: &Scene) -> Result<(Vec<u32>, Vec<u32>), String> {
    let given =
        scene.0.indices.as_ref().map(|indices| indices.iter().map(|index| index.0).collect::<Vec<_>>());
    match origin {
        Origin::FullScreenQuad => Ok(((0..QUAD_CORNERS.len() as u32).collect(), QUAD_INDICES.into())),
        Origin::Lists(count) => {
            let ids: Vec<u32> = (0..count as u32).collect();
            let indices = given.unwrap_or_else(|| ids.clone());
            match indices.iter().find(|&&index| index as usize >= count) {
                Some(index) => Err(format!("`indices` has {index}, but there are only {count} vertices")),
                None => Ok((ids, indices)),
            }
        }
        Origin::Indices => {
            let mut indices = given.unwrap_or_default();
            let mut ids = indices.clone();
            ids.sort_unstable();
            ids.dedup();
            indices.iter_mut().for_each(|index| *index = ids.partition_point(|id| id < index) as u32);
            Ok((ids, indices))
        }
    }
}

/// The size of its file bounds the triangles of one instance, and nothing else would bound those of many.
fn check_count(vertices: usize, triangles: usize, instances: u32, limit: usize) -> Result<(), String> {
    let over = format!("over the limit of {limit} (`scene_vertices`)");
    if vertices > limit {
        return Err(format!("the scene has {vertices} vertices, {over}"));
    }
    let each = vertices.max(triangles).max(1);
    if instances > 1 && each.saturating_mul(instances as usize) > limit {
        return Err(format!(
            "{instances} instances of {vertices} vertices and {triangles} triangles are {over}"
        ));
    }
    Ok(())
}

/// The attributes of each vertex.
fn first_instance(
    program: &Program,
    scene: &Scene,
    ids: &[u32],
    is_quad: bool,
) -> Result<Vec<[f32; 4]>, String> {
    let shader = program.il(Stage::Vertex);
    let (stride, position) = (shader.register_count(File::Input), quad_position(program));
    let mut inputs = vec![[0.0, 0.0, 0.0, 1.0]; ids.len() * stride];
    for (index, attribute) in program.attributes().iter().enumerate() {
        let given = scene.0.attributes.get(&attribute.name);
        for (vertex, registers) in inputs.chunks_exact_mut(stride).enumerate() {
            let corner;
            let numbers = match given {
                Some(numbers) => numbers.list(vertex),
                None if is_quad => {
                    corner = QUAD_CORNERS[vertex]
                        .map(|side| if index == position { 2.0 * side - 1.0 } else { side });
                    &corner
                }
                None => &[],
            };
            // The quad's corner goes in a matrix's first column.
            let columns = if given.is_some() { attribute.ty.columns() } else { 1 };
            fill_columns(
                program,
                attribute,
                &mut registers[attribute.location as usize..][..columns],
                numbers,
            )
            .map_err(|error| format!("attribute `{}`: {error}", attribute.name))?;
        }
    }
    Ok(inputs)
}

/// The attribute that takes a full-screen quad's corners.
fn quad_position(program: &Program) -> usize {
    let named =
        |part| program.attributes().iter().position(|attribute| attribute.name.to_lowercase().contains(part));
    named("pos").or_else(|| named("vert")).unwrap_or(0)
}

fn fill_columns(
    program: &Program,
    attribute: &Attribute,
    columns: &mut [[f32; 4]],
    numbers: &[f64],
) -> Result<(), String> {
    let (given, count) = (numbers.len(), columns.len());
    if given % count != 0 {
        return Err(format!("{given} numbers do not divide among {count} columns"));
    }
    let dialect = program.il(Stage::Vertex).dialect;
    for (index, column) in columns.iter_mut().enumerate() {
        if attribute.ty.kind().is_integer() {
            column[3] = f32::from_bits(1);
        }
        let numbers = &numbers[index * given / count..][..given / count];
        for (component, &number) in column[..attribute.ty.rows()].iter_mut().zip(numbers) {
            *component = encode(number, attribute.ty, dialect)?.float();
        }
    }
    Ok(())
}
