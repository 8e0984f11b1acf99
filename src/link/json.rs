//! A program's reflection as JSON, whose keys `docs/linking.md` lists.

use super::{
    Attribute, BlockMember, BlockPlacement, Captured, Flags, LastColor, Output, Program, Uniform, Varying,
};
use crate::Stage;
use crate::il::{BuiltIn, Interpolation, Packing, Shader};
use serde::Serialize;
use std::collections::BTreeMap;

impl Program {
    /// All of the reflection, as `esslc link --emit reflect` prints it.
    pub fn reflection_json(&self) -> String {
        let is_extended = !self.0.shaders.iter().all(Shader::is_original);
        let varying = |varying| VaryingEntry {
            varying,
            flat: is_extended.then_some(varying.interpolation == Interpolation::Flat),
            centroid: is_extended.then_some(varying.centroid),
        };
        let built_in =
            |&each: &BuiltIn| Some((each.declaration_in(self.version()).name, self.built_in(each)?));
        let reflection = Reflection {
            attributes: self.attributes(),
            uniforms: self.uniforms(),
            samplers: self.samplers().collect(),
            varyings: self.varyings().iter().map(varying).collect(),
            varying_components: self.varying_components(),
            built_ins: BuiltIn::ALL.iter().filter_map(built_in).collect(),
            constants: ByStage::new(|stage| self.constants(stage).map(|it| it.map(Number::from)).collect()),
            flags: self.flags(),
            extended: is_extended.then(|| self.extended()),
        };
        serde_json::to_string_pretty(&reflection).expect("strings and numbers can be serialised")
    }

    fn extended(&self) -> Extended<'_> {
        let blocks = self.uniform_blocks().iter().map(|block| BlockEntry {
            name: &block.name,
            layout: Packing::NAMES[block.packing as usize].1,
            size: block.size,
            placements: ByStage::new(|stage| block.placement(stage)),
            members: &self.block_members()[block.members.clone()],
        });
        Extended {
            version: self.version().number(),
            exact_ints: self.il(Stage::Vertex).has_exact_ints(),
            flat_components: self.flat_components(),
            centroid_components: self.centroid_components(),
            outputs: self.outputs(),
            second_color_outputs: self.second_color_outputs().collect(),
            last_colors: self.last_colors(),
            blocks: blocks.collect(),
            feedback: FeedbackEntry { mode: self.feedback_mode().name(), outputs: self.feedback() },
            constant_bits: ByStage::new(|stage| self.il(stage).constants()),
        }
    }
}

#[derive(Serialize)]
struct Reflection<'a> {
    attributes: &'a [Attribute],
    uniforms: &'a [Uniform],
    samplers: Vec<&'a Uniform>,
    varyings: Vec<VaryingEntry<'a>>,
    varying_components: &'a [u8],
    built_ins: BTreeMap<&'a str, usize>,
    constants: ByStage<Vec<[Number; 4]>>,
    flags: Flags,
    #[serde(flatten)]
    extended: Option<Extended<'a>>,
}

/// What only a program whose IL needs version 3.0 has. The reflection of any other stays as it was released.
#[derive(Serialize)]
struct Extended<'a> {
    version: u32,
    exact_ints: bool,
    flat_components: &'a [u8],
    centroid_components: &'a [u8],
    outputs: &'a [Output],
    second_color_outputs: Vec<usize>,
    last_colors: &'a [LastColor],
    blocks: Vec<BlockEntry<'a>>,
    feedback: FeedbackEntry<'a>,
    constant_bits: ByStage<&'a [[u32; 4]]>,
}

#[derive(Serialize)]
struct VaryingEntry<'a> {
    #[serde(flatten)]
    varying: &'a Varying,
    #[serde(skip_serializing_if = "Option::is_none")]
    flat: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    centroid: Option<bool>,
}

#[derive(Serialize)]
struct BlockEntry<'a> {
    name: &'a str,
    layout: &'a str,
    size: u32,
    #[serde(flatten)]
    placements: ByStage<Option<BlockPlacement>>,
    members: &'a [BlockMember],
}

#[derive(Serialize)]
struct FeedbackEntry<'a> {
    mode: &'a str,
    outputs: &'a [Captured],
}

#[derive(Serialize)]
struct ByStage<T> {
    vertex: T,
    fragment: T,
}

impl<T> ByStage<T> {
    fn new(of: impl Fn(Stage) -> T) -> ByStage<T> {
        ByStage { vertex: of(Stage::Vertex), fragment: of(Stage::Fragment) }
    }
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
