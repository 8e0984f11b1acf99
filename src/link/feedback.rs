//! Transform feedback: its limits, and where a program leaves what is captured (OpenGL ES 3.0, section 2.12.8).

use super::Placement;
use super::limits::within;
use super::misspelling::meant_output;
use super::reflect::precision_name;
use crate::diagnostic::Code;
use crate::il::{BuiltIn, COMPONENT_BYTES, Capture, FeedbackMode, Shader, components_from, serialize_type};
use crate::{BasicType, Diagnostic, Limits, Precision, Stage};
use serde::Serialize;

/// A vertex output, or a part of one, that transform feedback records.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Captured {
    /// The name as it was given to [`Linker::feedback`](crate::Linker::feedback).
    pub name: String,
    /// Its type, or that of its elements.
    #[serde(rename = "type", serialize_with = "serialize_type")]
    pub ty: BasicType,
    /// Its precision in the vertex shader.
    #[serde(serialize_with = "precision_name")]
    pub precision: Option<Precision>,
    /// The length of a whole array, and 1 for anything else.
    pub size: u32,
    /// The index of the binding point whose buffer takes it.
    pub buffer: u32,
    /// Bytes from the start of a vertex in that buffer.
    pub offset: u32,
    /// Bytes from one vertex to the next in that buffer.
    pub buffer_stride: u32,
    /// Where it lies in the vertex shader's outputs.
    #[serde(flatten)]
    pub placement: Placement,
}

impl Captured {
    /// The output register and component of each of its scalars, in the order in which their bits go to the buffer.
    pub fn components(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        components_from(self.placement.register, self.placement.component as u8, self.ty, Some(self.size))
    }
}

/// What a vertex shader's feedback captures, if the shader has all of it and the device has room.
pub(super) fn check(vertex: &Shader, limits: &Limits) -> Result<Vec<Capture>, Diagnostic> {
    let captures = vertex.feedback.captures(vertex).map_err(|refusal| {
        let help = refusal.undeclared.and_then(|name| match BuiltIn::from_name(name) {
            Some(BuiltIn::Position | BuiltIn::PointSize) => Some("the shader must assign to it".to_owned()),
            _ => meant_output(vertex, name, |_| true, |_| true)
                .map(|index| format!("the vertex shader declares `{}`", vertex.variables[index].name)),
        });
        Diagnostic::error(Code::Feedback, refusal.message).with_optional_help(help)
    });
    let fit = |captures: Vec<Capture>| fits(vertex, &captures, limits).map(|()| captures);
    captures.and_then(fit).map_err(|error| error.in_stage(Stage::Vertex))
}

fn fits(vertex: &Shader, captures: &[Capture], limits: &Limits) -> Result<(), Diagnostic> {
    let subject = "the captured outputs";
    if vertex.feedback.mode == FeedbackMode::Interleaved {
        let needed = captures.iter().map(Capture::components).fold(0, u32::saturating_add);
        let limit = ("feedback_interleaved_components", limits.feedback_interleaved_components);
        return within(needed, limit, Code::Feedback, subject, "components");
    }
    let limit = ("feedback_separate_attribs", limits.feedback_separate_attribs);
    within(captures.len() as u32, limit, Code::Feedback, subject, "buffers")?;
    let limit = ("feedback_separate_components", limits.feedback_separate_components);
    captures.iter().zip(&vertex.feedback.names).try_for_each(|(capture, name)| {
        within(
            capture.components(),
            limit,
            Code::Feedback,
            format_args!("the values of `{name}`"),
            "components",
        )
    })
}

pub(super) fn reflect(vertex: &Shader) -> Vec<Captured> {
    let captures = vertex.feedback.captures(vertex).ok().expect("the verifier has checked the names");
    let bytes = |capture: &Capture| capture.components() * COMPONENT_BYTES;
    let (total, mut end) = (captures.iter().map(bytes).sum(), 0);
    let captured = |(index, (capture, name)): (u32, (&Capture, &String))| {
        let (buffer, offset, buffer_stride) = match vertex.feedback.mode {
            FeedbackMode::Interleaved => (0, end, total),
            FeedbackMode::Separate => (index, 0, bytes(capture)),
        };
        end += bytes(capture);
        let leaf = capture.leaf;
        Captured {
            name: name.clone(),
            ty: leaf.ty,
            precision: leaf.precision,
            size: leaf.length.unwrap_or(1),
            buffer,
            offset,
            buffer_stride,
            placement: Placement::of(&vertex.variables[capture.variable], leaf),
        }
    };
    (0..).zip(captures.iter().zip(&vertex.feedback.names)).map(captured).collect()
}
