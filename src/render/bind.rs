//! Matching a scene's names to a program's attributes, uniforms and samplers.

use super::scene::{Numbers, TextureFiles};
use super::{Image, Scene};
use crate::exec::{Executor, Filter, Texture, Wrap};
use crate::il::{File, Target};
use crate::{Attribute, Limits, Program, ScalarKind, Stage, UniformStore};
use std::path::Path;

const QUAD_CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
const QUAD_INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];

type Loader<'a> = dyn FnMut(&Path) -> Result<Image, String> + 'a;

#[derive(Debug)]
pub(super) struct Bindings {
    /// Each vertex's input registers.
    pub vertices: Vec<[f32; 4]>,
    pub vertex_count: usize,
    pub indices: Vec<u32>,
    uniforms: UniformStore,
    /// Each sampler has a texture unit of its own.
    pub textures: Vec<Option<Texture>>,
    targets: Vec<Target>,
}

impl Bindings {
    pub fn new(
        program: &Program,
        scene: &Scene,
        limits: &Limits,
        load: &mut Loader<'_>,
    ) -> Result<Bindings, String> {
        let mut bindings = Bindings {
            vertices: Vec::new(),
            vertex_count: 0,
            indices: Vec::new(),
            uniforms: UniformStore::new(program),
            textures: Vec::new(),
            targets: Vec::new(),
        };
        bindings.bind_vertices(program, scene, limits)?;
        for (name, numbers) in &scene.0.uniforms {
            bindings
                .bind_uniform(program, name, numbers)
                .map_err(|error| format!("uniform `{name}`: {error}"))?;
        }
        bindings.assign_units(program)?;
        for (name, files) in &scene.0.textures {
            bindings
                .bind_texture(program, name, files, limits, load)
                .map_err(|error| format!("texture `{name}`: {error}"))?;
        }
        Ok(bindings)
    }

    pub fn set_uniforms(&self, executor: &mut Executor, stage: Stage) {
        executor.set_uniforms(self.uniforms.registers(stage), self.uniforms.texture_units(stage));
    }

    pub fn first_free_2d_unit(&self) -> Option<usize> {
        (0..self.targets.len())
            .find(|&unit| self.targets[unit] == Target::Texture2D && self.textures[unit].is_none())
    }

    fn bind_vertices(&mut self, program: &Program, scene: &Scene, limits: &Limits) -> Result<(), String> {
        let given = |attribute: &Attribute| scene.0.attributes.get(&attribute.name);
        let count = vertex_count(program, scene)?;
        let is_quad = count.is_none();
        self.vertex_count = count.unwrap_or(QUAD_CORNERS.len());
        if self.vertex_count > limits.scene_vertices as usize {
            let (count, limit) = (self.vertex_count, limits.scene_vertices);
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
        for (place, attribute) in program.attributes().iter().enumerate() {
            for (vertex, registers) in self.vertices.chunks_exact_mut(stride).enumerate() {
                let columns = &mut registers[attribute.location as usize..][..attribute.ty.columns()];
                match given(attribute) {
                    Some(numbers) => fill_columns(columns, numbers.list(vertex))
                        .map_err(|error| format!("attribute `{}`: {error}", attribute.name))?,
                    None if is_quad => {
                        let corner = QUAD_CORNERS[vertex]
                            .map(|side| if place == position { 2.0 * side - 1.0 } else { side });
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
        let Some((uniform, element)) = program.uniform_at(location) else { return Ok(()) };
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

    fn assign_units(&mut self, program: &Program) -> Result<(), String> {
        for sampler in program.samplers() {
            let (Some(location), Some(target)) = (sampler.location, Target::of(sampler.ty)) else { continue };
            let units: Vec<i32> = (self.targets.len() as i32..).take(sampler.size as usize).collect();
            let no_unit = |_| format!("there is no texture unit left for `{}`", sampler.name);
            self.uniforms.set_ints(location, 1, &units).map_err(no_unit)?;
            self.targets.extend(units.iter().map(|_| target));
        }
        self.textures.resize(self.targets.len(), None);
        Ok(())
    }

    fn bind_texture(
        &mut self,
        program: &Program,
        name: &str,
        files: &TextureFiles,
        limits: &Limits,
        load: &mut Loader<'_>,
    ) -> Result<(), String> {
        let Some(location) = program.uniform_location(name) else { return Ok(()) };
        let Some((uniform, _)) = program.uniform_at(location) else { return Ok(()) };
        let target =
            Target::of(uniform.ty).ok_or_else(|| format!("its type, {}, is no sampler", uniform.ty))?;
        let (key, paths) = match target {
            Target::Texture2D => ("an `image`", files.image.as_ref().map(std::slice::from_ref)),
            Target::Texture3D => ("`slices`", files.slices.as_deref().filter(|slices| !slices.is_empty())),
            Target::Cube => ("six `faces`", files.faces.as_deref().filter(|faces| faces.len() == 6)),
        };
        let paths = paths.ok_or_else(|| format!("a {} needs {key}", uniform.ty))?;
        let (mut images, mut texels) = (Vec::new(), 0);
        for path in paths {
            let image = load(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
            texels += image.rgba.len() as u64 / 4;
            if texels > u64::from(limits.image_side).pow(2) || paths.len() > limits.image_side as usize {
                return Err(format!(
                    "it is over the limit of {0} slices or {0}x{0} texels (`image_side`)",
                    limits.image_side
                ));
            }
            images.push(image);
        }
        let unit = self.uniforms.ints(location).map_err(|error| error.to_string())?.next().unwrap_or(0);
        self.textures[unit as usize] = Some(texture(target, &images, files.filter, files.wrap)?);
        Ok(())
    }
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

/// A texture whose layers are these upright images, of which there is at least one.
pub(super) fn texture(
    target: Target,
    images: &[Image],
    filter: Filter,
    wrap: Wrap,
) -> Result<Texture, String> {
    let [width, height] = images[0].size;
    if let Some(Image { size: [other_width, other_height], .. }) =
        images.iter().find(|image| image.size != [width, height])
    {
        return Err(format!("its images differ in size: {width}x{height} and {other_width}x{other_height}"));
    }
    let rgba = images.iter().flat_map(Image::rows_from_bottom).collect::<Vec<_>>().concat();
    Texture::new(target, [width, height, images.len() as u32], &rgba, filter, wrap)
        .map_err(|error| error.to_string())
}
