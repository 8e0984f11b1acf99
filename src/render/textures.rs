//! Giving each sampler a texture unit and its images, within the limit on a scene's texels.

use super::scene::TextureFiles;
use super::{Image, Scene};
use crate::exec::{Filter, Texture, Wrap};
use crate::il::Target;
use crate::{Limits, Program, UniformStore};
use std::path::{Path, PathBuf};

pub(super) type Loader<'a> = dyn FnMut(&Path) -> Result<Image, String> + 'a;

#[derive(Debug)]
pub(super) struct TextureUnits {
    /// By unit.
    pub textures: Vec<Option<Texture>>,
    /// The kind of texture that each unit's sampler still waits for.
    vacancies: Vec<Option<Target>>,
    /// A 2D sampler that nothing reads can take an input, and ignore it.
    has_idle_sampler: bool,
    texels: u64,
    most_texels: u32,
}

/// A texture whose images have been read.
struct Loaded<'a> {
    name: &'a str,
    files: &'a TextureFiles,
    unit: usize,
    target: Target,
    images: Vec<Image>,
}

impl TextureUnits {
    /// Reads all images before it makes any texture, which takes twice their memory.
    pub fn new(
        program: &Program,
        scene: &Scene,
        limits: &Limits,
        uniforms: &mut UniformStore,
        load: &mut Loader<'_>,
    ) -> Result<TextureUnits, String> {
        let vacancies = assign_units(program, uniforms)?;
        let textures = vec![None; vacancies.len()];
        let has_idle_sampler = program.samplers().any(|sampler| {
            Target::of(sampler.ty) == Some(Target::Texture2D) && !program.reads_sampler(sampler)
        });
        let mut units = TextureUnits {
            textures,
            vacancies,
            has_idle_sampler,
            texels: 0,
            most_texels: limits.scene_texels,
        };
        let blame = |name: &str, error| format!("texture `{name}`: {error}");
        let mut loaded: Vec<Loaded<'_>> = Vec::new();
        for (name, files) in &scene.0.textures {
            let Some(location) = program.uniform_location(name) else { continue };
            let (uniform, _) = program.uniform_at(location).expect("the program gave the location");
            let no_sampler = || blame(name, format!("its type, {}, is no sampler", uniform.ty));
            let target = Target::of(uniform.ty).ok_or_else(no_sampler)?;
            if !program.reads_sampler(uniform) {
                continue;
            }
            let mut values = uniforms.ints(location).expect("the program gave the location");
            let mut unit = values.next().expect("a sampler has a value") as usize;
            drop(values);
            units.vacancies[unit] = None;
            if let Some(same) = loaded.iter().find(|other| (other.files, other.target) == (files, target)) {
                unit = same.unit;
            } else {
                let (key, paths) = files.paths(target);
                let paths = paths.ok_or_else(|| blame(name, format!("a {} needs {key}", uniform.ty)))?;
                let images = units.load(target, paths, files.filter, limits, load);
                let images = images.map_err(|error| blame(name, error))?;
                loaded.push(Loaded { name, files, unit, target, images });
            }
            uniforms.set_ints(location, 1, &[unit as i32]).expect("a sampler has had this unit");
        }
        for Loaded { name, files, unit, target, images } in loaded {
            let texture = texture(target, images, files.filter, files.wrap);
            units.textures[unit] = Some(texture.map_err(|error| blame(name, error))?);
        }
        Ok(units)
    }

    /// Gives an image to the first 2D sampler that has none.
    pub fn set_input(&mut self, image: &Image, filter: Filter, wrap: Wrap) -> Result<(), String> {
        let unit = self.vacancies.iter().position(|&vacancy| vacancy == Some(Target::Texture2D));
        if unit.is_none() && self.has_idle_sampler {
            return Ok(());
        }
        let unit = unit.ok_or("the shader uses no `sampler2D` that is free for its input")?;
        self.count(Texture::texel_count(Target::Texture2D, [image.size[0], image.size[1], 1], filter))?;
        self.textures[unit] = Some(texture(Target::Texture2D, vec![image.clone()], filter, wrap)?);
        self.vacancies[unit] = None;
        Ok(())
    }

    /// Reads one texture's layers, of which there is at least one.
    fn load(
        &mut self,
        target: Target,
        paths: &[PathBuf],
        filter: Filter,
        limits: &Limits,
        load: &mut Loader<'_>,
    ) -> Result<Vec<Image>, String> {
        let mut read =
            |path: &Path| load(path).map_err(|error| format!("cannot read {}: {error}", path.display()));
        let mut images = vec![read(&paths[0])?];
        let ([width, height], side) = (images[0].size, limits.image_side);
        if paths.len() > side as usize
            || (u64::from(width) * u64::from(height)).saturating_mul(paths.len() as u64)
                > u64::from(side).pow(2)
        {
            return Err(format!(
                "it is over the limit of {side} slices or {side}x{side} texels (`image_side`)"
            ));
        }
        self.count(Texture::texel_count(target, [width, height, paths.len() as u32], filter))?;
        for path in &paths[1..] {
            let image = read(path)?;
            if image.size != [width, height] {
                let [other_width, other_height] = image.size;
                return Err(format!(
                    "its images differ in size: {width}x{height} and {other_width}x{other_height}"
                ));
            }
            images.push(image);
        }
        Ok(images)
    }

    fn count(&mut self, texels: u64) -> Result<(), String> {
        let (total, limit) = (self.texels + texels, self.most_texels);
        if total > u64::from(limit) {
            return Err(format!(
                "it takes the scene to {total} texels, with any mipmaps, over the limit of {limit} (`scene_texels`)"
            ));
        }
        self.texels = total;
        Ok(())
    }
}

/// Gives each sampler that can be read a unit of its own, in order. Gives each unit's kind of texture.
fn assign_units(program: &Program, uniforms: &mut UniformStore) -> Result<Vec<Option<Target>>, String> {
    let mut targets = Vec::new();
    for sampler in program.samplers().filter(|sampler| program.reads_sampler(sampler)) {
        let location = sampler.location.expect("only the depth range has no location");
        let units: Vec<i32> = (targets.len() as i32..).take(sampler.size as usize).collect();
        let no_unit = |_| format!("there is no texture unit left for `{}`", sampler.name);
        uniforms.set_ints(location, 1, &units).map_err(no_unit)?;
        targets.extend(units.iter().map(|_| Target::of(sampler.ty)));
    }
    Ok(targets)
}

/// A texture whose layers are these upright images, which are of one size.
fn texture(target: Target, images: Vec<Image>, filter: Filter, wrap: Wrap) -> Result<Texture, String> {
    let size = [images[0].size[0], images[0].size[1], images.len() as u32];
    let rgba = images.into_iter().map(Image::into_rows_from_bottom).reduce(|mut layers, layer| {
        layers.extend(layer);
        layers
    });
    Texture::new(target, size, &rgba.expect("a texture has a layer"), filter, wrap)
        .map_err(|error| error.to_string())
}
