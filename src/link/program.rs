//! A linked program, and the questions that GL asks of it.

use super::{Attribute, Flags, Uniform, Varying, reflect};
use crate::il::{BuiltIn, File, Layout, Shader};
use crate::{BasicType, Diagnostic, Stage};
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// Two linked shaders and their reflection. It owns its data and never changes; clones share it.
#[derive(Clone, Debug, PartialEq)]
pub struct Program(pub(super) Arc<Linked>);

#[derive(Debug, PartialEq)]
pub(super) struct Linked {
    pub shaders: [Shader; 2],
    /// `gl_MaxCombinedTextureImageUnits`, which bounds a sampler's value.
    pub texture_units: u32,
    /// Of the compiler and options that made it.
    pub fingerprint: u32,
    /// By stage and sampler slot, 1 if some lookup can read it, and otherwise 0.
    slots_read: [Vec<u8>; 2],
    /// The stage, slot and type of each sampler that can be read, unless all have one type.
    pub mixed_samplers: Vec<(Stage, usize, BasicType)>,
    attributes: Vec<Attribute>,
    uniforms: Vec<Uniform>,
    /// For each location, its uniform's index.
    locations: Vec<u32>,
    /// The indices of the uniforms, in the order of their base names.
    by_name: Vec<u32>,
    varyings: Vec<Varying>,
    varying_components: Vec<u8>,
    built_ins: [Option<usize>; BuiltIn::ALL.len()],
    flags: Flags,
}

/// The stages and slots through which the code can read a uniform, if it is a sampler.
fn reads(slots_read: &[Vec<u8>; 2], uniform: &Uniform) -> impl Iterator<Item = (Stage, usize)> {
    let placements = [Stage::Vertex, Stage::Fragment]
        .into_iter()
        .filter(|_| uniform.ty.is_sampler())
        .filter_map(|stage| Some((stage, uniform.placement(stage)?.register)));
    placements
        .flat_map(|(stage, first)| (first..first + uniform.size as usize).map(move |slot| (stage, slot)))
        .filter(|&(stage, slot)| slots_read[stage as usize].get(slot) == Some(&1))
}

impl Program {
    /// The shaders must agree already.
    pub(super) fn new(
        shaders: [Shader; 2],
        texture_units: u32,
        fingerprint: u32,
    ) -> Result<Program, Diagnostic> {
        shaders.iter().for_each(Shader::debug_verify);
        let uniforms = reflect::uniforms(&shaders)?;
        let located = (0..).zip(&uniforms).filter(|(_, uniform)| uniform.location.is_some());
        let mut by_name: Vec<u32> = located.clone().map(|(index, _)| index).collect();
        by_name.sort_unstable_by_key(|&index| uniforms[index as usize].base_name());
        let varyings = reflect::varyings(&shaders[1]);
        let ends =
            varyings.iter().map(|each| each.placement.register + each.placement.stride * each.size as usize);
        let mut varying_components = shaders[1].components_named(File::Input);
        varying_components.truncate(ends.max().unwrap_or(0));
        let built_ins = reflect::built_ins(&shaders);
        let slots_read = shaders.each_ref().map(|shader| shader.components_named(File::Sampler));
        let mut mixed_samplers: Vec<_> = (uniforms.iter())
            .flat_map(|uniform| reads(&slots_read, uniform).map(|(stage, slot)| (stage, slot, uniform.ty)))
            .collect();
        if mixed_samplers.is_sorted_by(|(.., first), (.., second)| first == second) {
            mixed_samplers.clear();
        }
        Ok(Program(Arc::new(Linked {
            slots_read,
            mixed_samplers,
            texture_units,
            fingerprint,
            attributes: reflect::attributes(&shaders[0]),
            locations: located.flat_map(|(index, uniform)| (0..uniform.size).map(move |_| index)).collect(),
            by_name,
            uniforms,
            varyings,
            varying_components,
            built_ins,
            flags: reflect::flags(&shaders, &built_ins),
            shaders,
        })))
    }

    /// A stage's linked code, whose registers are those that the reflection names.
    pub fn il(&self, stage: Stage) -> &Shader {
        &self.0.shaders[stage as usize]
    }

    /// The active attributes in the order of declaration, for `glGetActiveAttrib`.
    pub fn attributes(&self) -> &[Attribute] {
        &self.0.attributes
    }

    /// `glGetAttribLocation`.
    pub fn attrib_location(&self, name: &str) -> Option<u32> {
        self.attributes().iter().find(|attribute| attribute.name == name).map(|attribute| attribute.location)
    }

    /// The active uniforms in the order of declaration, for `glGetActiveUniform`.
    pub fn uniforms(&self) -> &[Uniform] {
        &self.0.uniforms
    }

    /// The active uniforms that are samplers.
    pub fn samplers(&self) -> impl Iterator<Item = &Uniform> {
        self.uniforms().iter().filter(|uniform| uniform.ty.is_sampler())
    }

    /// Whether some lookup can read one of this program's samplers. If not, it needs no unit or texture.
    pub fn reads_sampler(&self, sampler: &Uniform) -> bool {
        reads(&self.0.slots_read, sampler).next().is_some()
    }

    /// `glGetUniformLocation`, with `None` for -1. An array answers to `a`, `a[0]`, `a[1]` and so on.
    pub fn uniform_location(&self, name: &str) -> Option<i32> {
        let find = |base_name: &str| {
            let uniform = |index: u32| &self.0.uniforms[index as usize];
            let found = self.0.by_name.binary_search_by_key(&base_name, |&index| uniform(index).base_name());
            found.ok().map(|found| uniform(self.0.by_name[found]))
        };
        let Some(indexed) = name.strip_suffix(']') else { return find(name)?.location };
        let (base_name, digits) = indexed.rsplit_once('[')?;
        let element: u32 = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
        let uniform = find(base_name).filter(|uniform| uniform.is_array() && element < uniform.size)?;
        Some(uniform.location? + element as i32)
    }

    /// The uniform that a location belongs to, and which of its elements it is.
    pub fn uniform_at(&self, location: i32) -> Option<(&Uniform, u32)> {
        let uniform = &self.0.uniforms[*self.0.locations.get(usize::try_from(location).ok()?)? as usize];
        Some((uniform, (location - uniform.location?) as u32))
    }

    /// The varyings that the fragment shader uses.
    pub fn varyings(&self) -> &[Varying] {
        &self.0.varyings
    }

    /// For each varying register, the components that the fragment code reads, x in bit 0.
    ///
    /// These registers come first among the vertex shader's outputs and the fragment shader's inputs,
    /// so a rasteriser interpolates output `n` into input `n`. Other components need no value.
    pub fn varying_components(&self) -> &[u8] {
        &self.0.varying_components
    }

    /// The input or output register of a built-in variable, if its stage uses it.
    pub fn built_in(&self, variable: BuiltIn) -> Option<usize> {
        self.0.built_ins[variable as usize]
    }

    /// The fragment outputs that hold colours: `gl_FragColor`, all of `gl_FragData`, or none.
    pub fn color_outputs(&self) -> Range<usize> {
        let mut variables = self.il(Stage::Fragment).variables().iter();
        let colors = variables.find(|each| each.used && each.built_in().is_some_and(BuiltIn::is_color));
        // A colour holds no struct, so the layout needs none.
        colors.map_or(0..0, |colors| Layout::new(&[]).registers(colors))
    }

    /// The values of a stage's constant registers.
    pub fn constants(&self, stage: Stage) -> impl ExactSizeIterator<Item = [f32; 4]> {
        self.il(stage).constants().iter().map(|bits| bits.map(f32::from_bits))
    }

    /// What a rasteriser must allow for.
    pub fn flags(&self) -> Flags {
        self.0.flags
    }

    /// All of the reflection, as `esslc link --emit reflect` prints it.
    pub fn reflection_json(&self) -> String {
        let constants = |stage| self.constants(stage).map(|values| values.map(Number::from)).collect();
        let built_ins = BuiltIn::ALL.iter().filter_map(|&each| Some((each.name(), self.built_in(each)?)));
        let reflection = Reflection {
            attributes: self.attributes(),
            uniforms: self.uniforms(),
            samplers: self.samplers().collect(),
            varyings: self.varyings(),
            varying_components: self.varying_components(),
            built_ins: built_ins.collect(),
            constants: Constants { vertex: constants(Stage::Vertex), fragment: constants(Stage::Fragment) },
            flags: self.flags(),
        };
        serde_json::to_string_pretty(&reflection).expect("strings and numbers can be serialised")
    }
}

#[derive(Serialize)]
struct Reflection<'a> {
    attributes: &'a [Attribute],
    uniforms: &'a [Uniform],
    samplers: Vec<&'a Uniform>,
    varyings: &'a [Varying],
    varying_components: &'a [u8],
    built_ins: BTreeMap<&'a str, usize>,
    constants: Constants,
    flags: Flags,
}

#[derive(Serialize)]
struct Constants {
    vertex: Vec<[Number; 4]>,
    fragment: Vec<[Number; 4]>,
}

/// JSON has no number for an infinity or NaN.
#[derive(Serialize)]
#[serde(untagged)]
enum Number {
    Finite(f32),
    Named(String),
}

impl From<f32> for Number {
    fn from(value: f32) -> Number {
        if value.is_finite() {
            Number::Finite(value)
        } else {
            Number::Named(value.to_string().to_lowercase())
        }
    }
}
