//! A linked program, and the questions that GL asks of it.

use super::blocks::BlockTable;
use super::reflect::without_first_index;
use super::{
    ActiveBlock, Attribute, BlockMember, Captured, Flags, LastColor, Output, Uniform, Varying, feedback,
    outputs, reflect,
};
use crate::diagnostic::Code;
use crate::il::{BuiltIn, FeedbackMode, File, Interpolation, Shader, split_index};
use crate::{BasicType, Diagnostic, Stage, Version};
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
    blocks: BlockTable,
    /// GL's indices of the uniforms and the blocks' members, in the order of their base names.
    by_name: Vec<u32>,
    varyings: Vec<Varying>,
    varying_components: Vec<u8>,
    flat_components: Vec<u8>,
    centroid_components: Vec<u8>,
    outputs: Vec<Output>,
    last_colors: Vec<LastColor>,
    feedback: Vec<Captured>,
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

/// The name at an index in GL's list of active uniforms.
fn uniform_name<'a>(uniforms: &'a [Uniform], members: &'a [BlockMember], index: u32) -> &'a str {
    uniforms.get(index as usize).map_or_else(|| &members[index as usize - uniforms.len()].name, |it| &it.name)
}

/// The indices of that list, in the order of their base names. Each stage's are distinct, but one's uniform can have the
/// name of the other's member.
fn sort_by_name(uniforms: &[Uniform], members: &[BlockMember]) -> Result<Vec<u32>, Diagnostic> {
    let name = |index: u32| without_first_index(uniform_name(uniforms, members, index));
    let mut indices: Vec<u32> = (0..(uniforms.len() + members.len()) as u32).collect();
    indices.sort_unstable_by_key(|&index| name(index));
    match indices.windows(2).find(|pair| !members.is_empty() && name(pair[0]) == name(pair[1])) {
        Some(pair) => {
            let message = format!(
                "`{}` is a member of a uniform block, and a uniform outside that block too",
                name(pair[0])
            );
            Err(Diagnostic::error(Code::BlockMismatch, message).with_help("rename one of them"))
        }
        None => Ok(indices),
    }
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
        let blocks = BlockTable::new(&shaders).ok_or_else(|| reflect::too_many_names("uniform blocks"))?;
        let by_name = sort_by_name(&uniforms, &blocks.members)?;
        let varyings = reflect::varyings(&shaders)?;
        let mut varying_components = shaders[1].components_named(File::Input);
        let last_colors = outputs::last_colors(&shaders[1], &varying_components);
        varying_components.truncate(varyings.iter().map(|each| each.registers().end).max().unwrap_or(0));
        let components_of = |chosen| reflect::components_of(&varyings, &varying_components, chosen);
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
            blocks,
            flat_components: components_of(|varying| varying.interpolation == Interpolation::Flat),
            centroid_components: components_of(|varying| varying.centroid),
            outputs: outputs::reflect(&shaders[1]),
            last_colors,
            feedback: feedback::reflect(&shaders[0]),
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

    /// The version of GLSL ES that both stages were written in.
    pub fn version(&self) -> Version {
        self.il(Stage::Vertex).version()
    }

    /// The active attributes in the order of declaration, for `glGetActiveAttrib`.
    pub fn attributes(&self) -> &[Attribute] {
        &self.0.attributes
    }

    /// `glGetAttribLocation`.
    pub fn attrib_location(&self, name: &str) -> Option<u32> {
        self.attributes().iter().find(|attribute| attribute.name == name).map(|attribute| attribute.location)
    }

    /// The active uniforms outside any block, in the order of declaration, for `glGetActiveUniform`.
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

    /// The active uniform blocks in the order of declaration, the vertex shader's first. A block's index in GL is its
    /// place here.
    pub fn uniform_blocks(&self) -> &[ActiveBlock] {
        &self.0.blocks.blocks
    }

    /// `glGetUniformBlockIndex`. An array of blocks answers to `a[0]`, `a[1]` and so on, and to `a` for the first.
    pub fn uniform_block_index(&self, name: &str) -> Option<usize> {
        let has_name = |block: &ActiveBlock| matches!(block.name.strip_prefix(name), Some("" | "[0]"));
        self.uniform_blocks().iter().position(has_name)
    }

    /// The members of the active blocks, in the blocks' order. In GL's list of active uniforms they follow
    /// [`Program::uniforms`].
    pub fn block_members(&self) -> &[BlockMember] {
        &self.0.blocks.members
    }

    /// The index in GL's list of the uniform or member with this base name, and whether it is an array.
    fn find_uniform(&self, base_name: &str) -> Option<(usize, bool)> {
        let name = |index: u32| uniform_name(self.uniforms(), self.block_members(), index);
        let found =
            self.0.by_name.binary_search_by_key(&base_name, |&index| without_first_index(name(index)));
        let index = self.0.by_name[found.ok()?];
        Some((index as usize, name(index).ends_with(']')))
    }

    /// `glGetUniformIndices`, for one name: a place in [`Program::uniforms`], or past those one in
    /// [`Program::block_members`]. An array answers to `a` and `a[0]`.
    pub fn uniform_index(&self, name: &str) -> Option<usize> {
        let (index, is_array) = self.find_uniform(without_first_index(name))?;
        (is_array || !name.ends_with(']')).then_some(index)
    }

    /// `glGetUniformLocation`, with `None` for -1. An array answers to `a`, `a[0]`, `a[1]` and so on.
    pub fn uniform_location(&self, name: &str) -> Option<i32> {
        let find = |base_name| self.uniforms().get(self.find_uniform(base_name)?.0);
        let Some((base_name, element)) = split_index(name) else { return find(name)?.location };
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

    /// For each varying register, those of [`Program::varying_components`] that are flat: all of them or none.
    ///
    /// A rasteriser copies their bits from the primitive's last vertex. They may be integers.
    pub fn flat_components(&self) -> &[u8] {
        &self.0.flat_components
    }

    /// Likewise, those that a multisampling rasteriser must interpolate at a point within the primitive.
    pub fn centroid_components(&self) -> &[u8] {
        &self.0.centroid_components
    }

    /// The input or output register of a built-in variable, if its stage uses it.
    pub fn built_in(&self, variable: BuiltIn) -> Option<usize> {
        self.0.built_ins[variable as usize]
    }

    /// The fragment outputs that hold colours, one for each draw buffer from the first: `gl_FragColor`, all of
    /// `gl_FragData`, or the locations up to the last of [`Program::outputs`]. A location that no output has is zero.
    pub fn color_outputs(&self) -> Range<usize> {
        outputs::color_registers(self.il(Stage::Fragment), false)
    }

    /// Likewise those that hold the second colours for blending, of `EXT_blend_func_extended`. Most programs have none.
    pub fn second_color_outputs(&self) -> Range<usize> {
        outputs::color_registers(self.il(Stage::Fragment), true)
    }

    /// The inputs that the fragment code reads by framebuffer fetch. If there are any, fragments of one pixel must be
    /// shaded in order, each after the one before is stored.
    pub fn last_colors(&self) -> &[LastColor] {
        &self.0.last_colors
    }

    /// The outputs that a GLSL ES 3.00 fragment shader declares and uses, in the order of declaration.
    pub fn outputs(&self) -> &[Output] {
        &self.0.outputs
    }

    /// `glGetFragDataLocation`. An array answers to `a`, `a[0]`, `a[1]` and so on.
    pub fn frag_data_location(&self, name: &str) -> Option<u32> {
        self.outputs().iter().find_map(|output| output.location_of(name))
    }

    /// `glGetFragDataIndexEXT`, for the same names.
    pub fn frag_data_index(&self, name: &str) -> Option<u8> {
        self.outputs()
            .iter()
            .find(|output| output.location_of(name).is_some())
            .map(|output| output.blend_index)
    }

    /// What transform feedback captures, in order, for `glGetTransformFeedbackVarying`.
    pub fn feedback(&self) -> &[Captured] {
        &self.0.feedback
    }

    /// `GL_TRANSFORM_FEEDBACK_BUFFER_MODE`. It is `Interleaved` if nothing is captured.
    pub fn feedback_mode(&self) -> FeedbackMode {
        self.il(Stage::Vertex).feedback.mode
    }

    /// The values of a stage's constant registers.
    pub fn constants(&self, stage: Stage) -> impl ExactSizeIterator<Item = [f32; 4]> {
        self.il(stage).constants().iter().map(|bits| bits.map(f32::from_bits))
    }

    /// What a rasteriser must allow for.
    pub fn flags(&self) -> Flags {
        self.0.flags
    }
}
