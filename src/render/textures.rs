//! Giving each sampler a texture unit and its images, within the limit on a scene's texels.

use super::texture_files::TextureFiles;
use super::{Image, Scene, test_picture};
use crate::exec::mipmaps::level_sizes;
use crate::exec::{Filter, Texture, TextureOptions, Wrap};
use crate::il::Target;
use crate::{BasicType, Limits, Program, ScalarKind, UniformStore};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(super) type Loader<'a> = dyn FnMut(&Path) -> Result<Image, String> + 'a;

#[derive(Debug)]
pub(super) struct TextureUnits {
    /// By unit.
    pub textures: Vec<Option<Texture>>,
    /// The sampler that each unit was made for.
    samplers: Vec<Sampler>,
    /// A 2D sampler that nothing reads can take an input, and ignore it.
    has_idle_sampler: bool,
    texels: u64,
    most_texels: u32,
}

/// A sampler that can be read, or one element of an array of them.
#[derive(Debug)]
struct Sampler {
    name: String,
    ty: BasicType,
    location: i32,
    /// Its texture's width and height, once it has one.
    size: Option<[u32; 2]>,
}

/// A texture whose images have been read.
struct Loaded<'a> {
    name: &'a str,
    files: &'a TextureFiles,
    unit: usize,
    target: Target,
    /// Each level's layers, from the base on.
    levels: Vec<Vec<Image>>,
}

impl TextureUnits {
    /// Reads all images before it makes any texture, so that a scene over the limit is refused early.
    pub fn new(
        program: &Program,
        scene: &Scene,
        limits: &Limits,
        uniforms: &mut UniformStore,
        load: &mut Loader<'_>,
    ) -> Result<TextureUnits, String> {
        let samplers = assign_units(program, uniforms)?;
        let textures = vec![None; samplers.len()];
        let has_idle_sampler =
            program.samplers().any(|sampler| reads_pictures(sampler.ty) && !program.reads_sampler(sampler));
        let mut units = TextureUnits {
            textures,
            samplers,
            has_idle_sampler,
            texels: 0,
            most_texels: limits.scene_texels,
        };
        let blame = |name: &str, error| format!("texture `{name}`: {error}");
        let mut loaded: Vec<Loaded<'_>> = Vec::new();
        // `maps` and `maps[0]` are one sampler, and the later name wins.
        let by_location: BTreeMap<_, _> = (scene.0.textures.iter())
            .filter_map(|(name, files)| Some((program.uniform_location(name)?, (name, files))))
            .collect();
        for (location, (name, files)) in by_location {
            let (uniform, _) = program.uniform_at(location).expect("the program gave the location");
            let no_sampler = || blame(name, format!("its type, {}, is no sampler", uniform.ty));
            let target = Target::of(uniform.ty).ok_or_else(no_sampler)?;
            if !program.reads_sampler(uniform) {
                continue;
            }
            let mut values = uniforms.ints(location).expect("the program gave the location");
            let own_unit = values.next().expect("a sampler has a value") as usize;
            drop(values);
            check_format(uniform.ty, files).map_err(|error| blame(name, error))?;
            let same = loaded.iter().position(|other| (other.files, other.target) == (files, target));
            if same.is_none() {
                let (key, paths) = files.paths(target);
                let paths = paths.ok_or_else(|| blame(name, format!("a {} needs {key}", uniform.ty)))?;
                let levels =
                    units.load(target, paths, files, limits, load).map_err(|error| blame(name, error))?;
                loaded.push(Loaded { name, files, unit: own_unit, target, levels });
            }
            let Loaded { unit, ref levels, .. } = loaded[same.unwrap_or(loaded.len() - 1)];
            units.samplers[own_unit].size = Some(levels[0][0].size);
            uniforms.set_ints(location, 1, &[unit as i32]).expect("a sampler has had this unit");
        }
        for Loaded { name, files, unit, target, levels } in loaded {
            let texture = texture(target, levels, files.levels.is_some(), files.options());
            units.textures[unit] = Some(texture.map_err(|error| blame(name, error))?);
        }
        Ok(units)
    }

    /// Gives an image to the first 2D sampler that has none.
    pub fn set_input(&mut self, image: &Image, filter: Filter, wrap: Wrap) -> Result<(), String> {
        let unit =
            self.samplers.iter().position(|sampler| sampler.size.is_none() && reads_pictures(sampler.ty));
        if unit.is_none() && self.has_idle_sampler {
            return Ok(());
        }
        let unit = unit.ok_or("the shader uses no `sampler2D` that is free for its input")?;
        let options = TextureOptions { filter, wrap, ..TextureOptions::default() };
        let sizes = level_sizes(Target::Texture2D, [image.size[0], image.size[1], 1]);
        self.count(sizes.take(if options.generates_levels() { usize::MAX } else { 1 }))?;
        self.textures[unit] = Some(texture(Target::Texture2D, vec![vec![image.clone()]], false, options)?);
        self.samplers[unit].size = Some(image.size);
        Ok(())
    }

    /// The names of the samplers that can be read and have no texture.
    pub fn unset(&self) -> impl Iterator<Item = &str> {
        self.samplers.iter().filter(|sampler| sampler.size.is_none()).map(|sampler| &sampler.name[..])
    }

    /// Each sampler that has a texture, with its width and height.
    pub fn sizes(&self) -> impl Iterator<Item = (&str, [u32; 2])> + Clone {
        self.samplers.iter().filter_map(|sampler| Some((&sampler.name[..], sampler.size?)))
    }

    /// Gives the test picture to each sampler that has no texture. Those of one type share it.
    pub fn fill(&mut self, picture: [u32; 2], filter: Filter, wrap: Wrap, uniforms: &mut UniformStore) {
        let mut made: Vec<(BasicType, usize)> = Vec::new();
        for (own_unit, sampler) in self.samplers.iter_mut().enumerate().filter(|(_, it)| it.size.is_none()) {
            let target = Target::of(sampler.ty).expect("it is a sampler");
            let size @ [width, height, _] = test_picture::size(target, picture);
            let unit = made.iter().find(|&&(ty, _)| ty == sampler.ty).map_or(own_unit, |&(_, unit)| unit);
            if unit == own_unit {
                self.textures[unit] = Some(test_picture::texture(sampler.ty, size, filter, wrap));
                made.push((sampler.ty, unit));
            }
            uniforms.set_ints(sampler.location, 1, &[unit as i32]).expect("a sampler has had this unit");
            sampler.size = Some([width, height]);
        }
    }

    /// Reads the layers of each of a texture's levels. `paths` are the base's, of which there is at least one.
    fn load(
        &mut self,
        target: Target,
        paths: &[PathBuf],
        files: &TextureFiles,
        limits: &Limits,
        load: &mut Loader<'_>,
    ) -> Result<Vec<Vec<Image>>, String> {
        let mut read =
            |path: &Path| load(path).map_err(|error| format!("cannot read {}: {error}", path.display()));
        let mut base = vec![read(&paths[0])?];
        let ([width, height], side) = (base[0].size, limits.image_side);
        if paths.len() > side as usize
            || (u64::from(width) * u64::from(height)).saturating_mul(paths.len() as u64)
                > u64::from(side).pow(2)
        {
            return Err(format!(
                "it is over the limit of {side} slices or {side}x{side} texels (`image_side`)"
            ));
        }
        let sizes: Vec<_> = level_sizes(target, [width, height, paths.len() as u32]).collect();
        let smaller = files.levels.as_deref().unwrap_or_default();
        if smaller.len() >= sizes.len() {
            let (given, most) = (smaller.len(), sizes.len() - 1);
            return Err(format!("its `levels` go to {given}, but at {width}x{height} the last is {most}"));
        }
        let is_generated = files.levels.is_none() && files.options().generates_levels();
        self.count(sizes.iter().copied().take(if is_generated { sizes.len() } else { 1 + smaller.len() }))?;
        for path in &paths[1..] {
            let image = read(path)?;
            if image.size != [width, height] {
                let [other_width, other_height] = image.size;
                return Err(format!(
                    "its images differ in size: {width}x{height} and {other_width}x{other_height}"
                ));
            }
            base.push(image);
        }
        let mut levels = vec![base];
        for (files, &size) in smaller.iter().zip(&sizes[1..]) {
            let level = read_level(&files.paths, size, &mut read);
            levels.push(level.map_err(|error| format!("level {}: {error}", levels.len()))?);
        }
        Ok(levels)
    }

    fn count(&mut self, levels: impl Iterator<Item = [u32; 3]>) -> Result<(), String> {
        let texels: u64 = levels.map(|size| size.map(u64::from).iter().product::<u64>()).sum();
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

/// Gives each sampler that can be read a unit of its own, in order.
fn assign_units(program: &Program, uniforms: &mut UniformStore) -> Result<Vec<Sampler>, String> {
    let mut samplers = Vec::new();
    for sampler in program.samplers().filter(|sampler| program.reads_sampler(sampler)) {
        let location = sampler.location.expect("only the depth range has no location");
        let units: Vec<i32> = (samplers.len() as i32..).take(sampler.size as usize).collect();
        let no_unit = |_| format!("there is no texture unit left for `{}`", sampler.name);
        uniforms.set_ints(location, 1, &units).map_err(no_unit)?;
        samplers.extend((0..sampler.size as i32).map(|element| {
            let index = if sampler.is_array() { format!("[{element}]") } else { String::new() };
            let name = sampler.base_name().to_owned() + &index;
            Sampler { name, ty: sampler.ty, location: location + element, size: None }
        }));
    }
    Ok(samplers)
}

fn reads_pictures(sampler: BasicType) -> bool {
    (Target::of(sampler), sampler.texel_kind()) == (Some(Target::Texture2D), Some(ScalarKind::Float))
}

fn check_format(sampler: BasicType, files: &TextureFiles) -> Result<(), String> {
    let needed = match sampler.texel_kind() {
        kind if kind == Some(files.options().format.texel_kind()) => return Ok(()),
        Some(ScalarKind::Int) => "`rgba8i`",
        Some(ScalarKind::Uint) => "`rgba8ui`",
        _ => "`rgba8` or `depth`",
    };
    Err(format!("its type, {sampler}, needs the format {needed}"))
}

/// The layers of a level after the base, whose size is known beforehand.
fn read_level(
    paths: &[PathBuf],
    [width, height, layers]: [u32; 3],
    read: &mut Loader<'_>,
) -> Result<Vec<Image>, String> {
    if paths.len() != layers as usize {
        return Err(format!("the number of its files must be {layers}, not {}", paths.len()));
    }
    let read_layer = |path: &PathBuf| match read(path)? {
        image if image.size == [width, height] => Ok(image),
        Image { size: [x, y], .. } => {
            Err(format!("{} must be {width}x{height}, not {x}x{y}", path.display()))
        }
    };
    paths.iter().map(read_layer).collect()
}

/// A texture whose levels have these upright images as their layers.
fn texture(
    target: Target,
    levels: Vec<Vec<Image>>,
    has_own_levels: bool,
    options: TextureOptions,
) -> Result<Texture, String> {
    let size = [levels[0][0].size[0], levels[0][0].size[1], levels[0].len() as u32];
    let join = |images: Vec<Image>| {
        let bytes = images.into_iter().map(Image::into_rows_from_bottom).reduce(|mut layers, layer| {
            layers.extend(layer);
            layers
        });
        bytes.expect("a level has a layer")
    };
    let levels: Vec<Vec<u8>> = levels.into_iter().map(join).collect();
    let smaller: Vec<&[u8]> = levels[1..].iter().map(Vec::as_slice).collect();
    Texture::with(target, size, &levels[0], has_own_levels.then_some(&smaller), options)
        .map_err(|error| error.to_string())
}
