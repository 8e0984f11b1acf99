//! Every public item of release 0.1.0, with its type and traits. It only has to compile.

#![allow(dead_code, clippy::all)]

use esslc::*;

mod functions {
    use super::*;
    fn check(a: Stage, b: &[impl AsRef<[u8]>], c: &Options) -> Outcome<()> { esslc::check(a, b, c) }
    fn compile(a: Stage, b: &[impl AsRef<[u8]>], c: &Options) -> Outcome<il::Shader> { esslc::compile(a, b, c) }
    fn arb(a: &il::Shader, b: &Limits) -> Result<emit::Arb, Diagnostic> { esslc::emit::arb(a, b) }
    fn bindings(a: &il::Shader) -> Result<Vec<emit::Binding>, Diagnostic> { esslc::emit::bindings(a) }
    fn dot(a: &il::Shader, b: emit::Graph) -> Result<String, Diagnostic> { esslc::emit::dot(a, b) }
    fn spirv(a: &il::Shader) -> Result<Vec<u32>, Diagnostic> { esslc::emit::spirv(a) }
    fn link(a: &il::Shader, b: &il::Shader, c: &[(&str, u32)], d: &Options) -> Outcome<Program> { esslc::link(a, b, c, d) }
    fn preprocess(a: Stage, b: &[impl AsRef<[u8]>], c: &Options) -> Outcome<String> { esslc::preprocess(a, b, c) }
    fn full_screen_vertex_shader(a: &il::Shader) -> il::Shader { esslc::render::full_screen_vertex_shader(a) }
}

mod attribute {
    use super::*;
    fn field_name<'s>(it: &'s mut Attribute) -> &'s mut String { &mut it.name }
    fn field_ty<'s>(it: &'s mut Attribute) -> &'s mut BasicType { &mut it.ty }
    fn field_precision<'s>(it: &'s mut Attribute) -> &'s mut Option<Precision> { &mut it.precision }
    fn field_location<'s>(it: &'s mut Attribute) -> &'s mut u32 { &mut it.location }
    fn field_placement<'s>(it: &'s mut Attribute) -> &'s mut Placement { &mut it.placement }
    fn traits(it: Attribute) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod basic_type {
    use super::*;
    fn variants(it: BasicType) { match it { BasicType::Float | BasicType::Vec2 | BasicType::Vec3 | BasicType::Vec4 | BasicType::Int | BasicType::IVec2 | BasicType::IVec3 | BasicType::IVec4 | BasicType::Bool | BasicType::BVec2 | BasicType::BVec3 | BasicType::BVec4 | BasicType::Mat2 | BasicType::Mat3 | BasicType::Mat4 | BasicType::Sampler2D | BasicType::Sampler3D | BasicType::SamplerCube | BasicType::SamplerExternal => {}, _ => {} } }
    const fn name(a: BasicType) -> &'static str { BasicType::name(a) }
    const fn kind(a: BasicType) -> ScalarKind { BasicType::kind(a) }
    const fn columns(a: BasicType) -> usize { BasicType::columns(a) }
    const fn rows(a: BasicType) -> usize { BasicType::rows(a) }
    const fn gl_enum(a: BasicType) -> u32 { BasicType::gl_enum(a) }
    const fn components(a: BasicType) -> usize { BasicType::components(a) }
    fn traits(it: BasicType) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod built_in {
    use super::*;
    fn variants(it: BuiltIn) { match it { BuiltIn::Position | BuiltIn::PointSize | BuiltIn::FragCoord | BuiltIn::FrontFacing | BuiltIn::PointCoord | BuiltIn::FragColor | BuiltIn::FragData | BuiltIn::FragDepth => {}, _ => {} } }
    fn from_name(a: &str) -> Option<BuiltIn> { BuiltIn::from_name(a) }
    fn traits(it: BuiltIn) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod diagnostic {
    use super::*;
    fn severity(a: &Diagnostic) -> Severity { Diagnostic::severity(a) }
    fn code<'s>(a: &'s Diagnostic) -> &'static str { Diagnostic::code(a) }
    fn message<'s>(a: &'s Diagnostic) -> &'s str { Diagnostic::message(a) }
    fn stage(a: &Diagnostic) -> Option<Stage> { Diagnostic::stage(a) }
    fn location<'s>(a: &'s Diagnostic) -> Option<&'s Location> { Diagnostic::location(a) }
    fn related<'s>(a: &'s Diagnostic) -> &'s [Label] { Diagnostic::related(a) }
    fn help<'s>(a: &'s Diagnostic) -> Option<&'s str> { Diagnostic::help(a) }
    fn traits(it: Diagnostic) -> impl Clone + PartialEq + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod extensions {
    use super::*;
    fn field_standard_derivatives<'s>(it: &'s mut Extensions) -> &'s mut bool { &mut it.standard_derivatives }
    fn field_texture_3d<'s>(it: &'s mut Extensions) -> &'s mut bool { &mut it.texture_3d }
    fn field_egl_image_external<'s>(it: &'s mut Extensions) -> &'s mut bool { &mut it.egl_image_external }
    fn field_shader_texture_lod<'s>(it: &'s mut Extensions) -> &'s mut bool { &mut it.shader_texture_lod }
    fn field_frag_depth<'s>(it: &'s mut Extensions) -> &'s mut bool { &mut it.frag_depth }
    fn field_draw_buffers<'s>(it: &'s mut Extensions) -> &'s mut bool { &mut it.draw_buffers }
    fn all(a: bool) -> Extensions { Extensions::all(a) }
    fn traits(it: Extensions) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod flags {
    use super::*;
    fn field_discards<'s>(it: &'s mut Flags) -> &'s mut bool { &mut it.discards }
    fn field_uses_derivatives<'s>(it: &'s mut Flags) -> &'s mut bool { &mut it.uses_derivatives }
    fn field_needs_quads<'s>(it: &'s mut Flags) -> &'s mut bool { &mut it.needs_quads }
    fn field_uses_frag_coord<'s>(it: &'s mut Flags) -> &'s mut bool { &mut it.uses_frag_coord }
    fn field_uses_front_facing<'s>(it: &'s mut Flags) -> &'s mut bool { &mut it.uses_front_facing }
    fn field_uses_point_coord<'s>(it: &'s mut Flags) -> &'s mut bool { &mut it.uses_point_coord }
    fn field_writes_point_size<'s>(it: &'s mut Flags) -> &'s mut bool { &mut it.writes_point_size }
    fn field_writes_depth<'s>(it: &'s mut Flags) -> &'s mut bool { &mut it.writes_depth }
    fn field_vertex_textures<'s>(it: &'s mut Flags) -> &'s mut bool { &mut it.vertex_textures }
    fn traits(it: Flags) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod gl_error {
    use super::*;
    fn variants(it: GlError) { match it { GlError::InvalidValue | GlError::InvalidOperation => {}, _ => {} } }
    const fn gl_enum(a: GlError) -> u32 { GlError::gl_enum(a) }
    fn traits(it: GlError) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod label {
    use super::*;
    fn field_message<'s>(it: &'s mut Label) -> &'s mut String { &mut it.message }
    fn field_location<'s>(it: &'s mut Label) -> &'s mut Location { &mut it.location }
    fn traits(it: Label) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod leniency {
    use super::*;
    fn field_missing_precision<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.missing_precision }
    fn field_unused_uniform_precision_mismatch<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.unused_uniform_precision_mismatch }
    fn field_uniform_precision_mismatch<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.uniform_precision_mismatch }
    fn field_late_extension<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.late_extension }
    fn field_missing_extension_directive<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.missing_extension_directive }
    fn field_global_initializer_reads_globals<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.global_initializer_reads_globals }
    fn field_any_global_initializer<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.any_global_initializer }
    fn field_float_suffix<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.float_suffix }
    fn field_int_to_float<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.int_to_float }
    fn field_macro_redefinition<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.macro_redefinition }
    fn field_tokens_after_directive<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.tokens_after_directive }
    fn field_late_version<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.late_version }
    fn field_stray_semicolon<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.stray_semicolon }
    fn field_double_underscore<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.double_underscore }
    fn field_gl_macro_names<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.gl_macro_names }
    fn field_token_pasting<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.token_pasting }
    fn field_builtin_redefinition<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.builtin_redefinition }
    fn field_undefined_in_if<'s>(it: &'s mut Leniency) -> &'s mut bool { &mut it.undefined_in_if }
    fn all(a: bool) -> Leniency { Leniency::all(a) }
    fn traits(it: Leniency) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod limits {
    use super::*;
    fn field_vertex_attribs<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.vertex_attribs }
    fn field_varying_vectors<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.varying_vectors }
    fn field_vertex_uniform_vectors<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.vertex_uniform_vectors }
    fn field_fragment_uniform_vectors<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.fragment_uniform_vectors }
    fn field_vertex_texture_image_units<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.vertex_texture_image_units }
    fn field_texture_image_units<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.texture_image_units }
    fn field_combined_texture_image_units<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.combined_texture_image_units }
    fn field_draw_buffers<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.draw_buffers }
    fn field_arb_instructions<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.arb_instructions }
    fn field_arb_alu_instructions<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.arb_alu_instructions }
    fn field_arb_texture_instructions<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.arb_texture_instructions }
    fn field_arb_texture_indirections<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.arb_texture_indirections }
    fn field_arb_temporaries<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.arb_temporaries }
    fn field_arb_parameters<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.arb_parameters }
    fn field_arb_texture_coordinates<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.arb_texture_coordinates }
    fn field_source_bytes<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.source_bytes }
    fn field_tokens<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.tokens }
    fn field_token_length<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.token_length }
    fn field_macro_expansion<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.macro_expansion }
    fn field_preprocessor_nesting<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.preprocessor_nesting }
    fn field_struct_nesting<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.struct_nesting }
    fn field_nesting<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.nesting }
    fn field_variable_components<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.variable_components }
    fn field_constant_components<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.constant_components }
    fn field_diagnostics<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.diagnostics }
    fn field_loop_iterations<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.loop_iterations }
    fn field_inlining<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.inlining }
    fn field_generated_code<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.generated_code }
    fn field_executed_instructions<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.executed_instructions }
    fn field_image_side<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.image_side }
    fn field_scene_bytes<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.scene_bytes }
    fn field_scene_vertices<'s>(it: &'s mut Limits) -> &'s mut u32 { &mut it.scene_vertices }
    fn traits(it: Limits) -> impl Clone + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod location {
    use super::*;
    fn field_string<'s>(it: &'s mut Location) -> &'s mut u32 { &mut it.string }
    fn field_line<'s>(it: &'s mut Location) -> &'s mut u32 { &mut it.line }
    fn field_column<'s>(it: &'s mut Location) -> &'s mut Option<u32> { &mut it.column }
    fn field_range<'s>(it: &'s mut Location) -> &'s mut Option<std::ops::Range<usize>> { &mut it.range }
    fn traits(it: Location) -> impl Clone + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod options {
    use super::*;
    fn field_optimize<'s>(it: &'s mut Options) -> &'s mut bool { &mut it.optimize }
    fn field_flat<'s>(it: &'s mut Options) -> &'s mut bool { &mut it.flat }
    fn field_strict_loops<'s>(it: &'s mut Options) -> &'s mut bool { &mut it.strict_loops }
    fn field_fragment_highp<'s>(it: &'s mut Options) -> &'s mut bool { &mut it.fragment_highp }
    fn field_defines<'s>(it: &'s mut Options) -> &'s mut Vec<(String, String)> { &mut it.defines }
    fn field_limits<'s>(it: &'s mut Options) -> &'s mut Limits { &mut it.limits }
    fn field_extensions<'s>(it: &'s mut Options) -> &'s mut Extensions { &mut it.extensions }
    fn field_restrictions<'s>(it: &'s mut Options) -> &'s mut Restrictions { &mut it.restrictions }
    fn field_leniency<'s>(it: &'s mut Options) -> &'s mut Leniency { &mut it.leniency }
    fn new(a: Profile) -> Options { Options::new(a) }
    fn set(a: &mut Options, b: &str, c: u32) -> Result<(), UnknownOption> { Options::set(a, b, c) }
    fn names() -> impl Iterator<Item = &'static str> { Options::names() }
    fn precision_format(a: &Options, b: Stage, c: ScalarKind, d: Precision) -> PrecisionFormat { Options::precision_format(a, b, c, d) }
    fn set_precision_format(a: &mut Options, b: Stage, c: ScalarKind, d: Precision, e: PrecisionFormat) { Options::set_precision_format(a, b, c, d, e) }
    fn traits(it: Options) -> impl Clone + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod outcome {
    use super::*;
    fn field_value<'s, T>(it: &'s mut Outcome<T>) -> &'s mut Option<T> { &mut it.value }
    fn field_diagnostics<'s, T>(it: &'s mut Outcome<T>) -> &'s mut Vec<Diagnostic> { &mut it.diagnostics }
    fn info_log<T>(a: &Outcome<T>, b: bool) -> String { Outcome::info_log(a, b) }
    fn traits(it: Outcome<()>) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod placement {
    use super::*;
    fn field_register<'s>(it: &'s mut Placement) -> &'s mut usize { &mut it.register }
    fn field_component<'s>(it: &'s mut Placement) -> &'s mut usize { &mut it.component }
    fn field_stride<'s>(it: &'s mut Placement) -> &'s mut usize { &mut it.stride }
    fn traits(it: Placement) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod precision {
    use super::*;
    fn variants(it: Precision) { match it { Precision::Low | Precision::Medium | Precision::High => {} } }
    fn keyword(a: Precision) -> &'static str { Precision::keyword(a) }
    fn traits(it: Precision) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod precision_format {
    use super::*;
    fn whole(range: [u8; 2], precision: u8) -> PrecisionFormat { PrecisionFormat { range, precision } }
    const FLOAT: PrecisionFormat = PrecisionFormat::FLOAT;
    const INT: PrecisionFormat = PrecisionFormat::INT;
    const UNSUPPORTED: PrecisionFormat = PrecisionFormat::UNSUPPORTED;
    fn traits(it: PrecisionFormat) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod profile {
    use super::*;
    fn variants(it: Profile) { match it { Profile::Es | Profile::WebGl | Profile::Lenient => {}, _ => {} } }
    fn traits(it: Profile) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod program {
    use super::*;
    fn is_binary(a: &[u8]) -> bool { Program::is_binary(a) }
    fn to_bytes(a: &Program) -> Vec<u8> { Program::to_bytes(a) }
    fn from_bytes(a: &[u8]) -> Result<Program, Diagnostic> { Program::from_bytes(a) }
    fn was_built_with(a: &Program, b: &Options) -> bool { Program::was_built_with(a, b) }
    fn from_text(a: &[u8], b: &Options) -> Result<Program, Diagnostic> { Program::from_text(a, b) }
    fn il<'s>(a: &'s Program, b: Stage) -> &'s il::Shader { Program::il(a, b) }
    fn attributes<'s>(a: &'s Program) -> &'s [Attribute] { Program::attributes(a) }
    fn attrib_location(a: &Program, b: &str) -> Option<u32> { Program::attrib_location(a, b) }
    fn uniforms<'s>(a: &'s Program) -> &'s [Uniform] { Program::uniforms(a) }
    fn samplers<'s>(a: &'s Program) -> impl Iterator<Item = &'s Uniform> { Program::samplers(a) }
    fn uniform_location(a: &Program, b: &str) -> Option<i32> { Program::uniform_location(a, b) }
    fn uniform_at<'s>(a: &'s Program, b: i32) -> Option<(&'s Uniform, u32)> { Program::uniform_at(a, b) }
    fn varyings<'s>(a: &'s Program) -> &'s [Varying] { Program::varyings(a) }
    fn varying_components<'s>(a: &'s Program) -> &'s [u8] { Program::varying_components(a) }
    fn built_in(a: &Program, b: BuiltIn) -> Option<usize> { Program::built_in(a, b) }
    fn color_outputs(a: &Program) -> std::ops::Range<usize> { Program::color_outputs(a) }
    fn constants(a: &Program, b: Stage) -> impl ExactSizeIterator<Item = [f32; 4]> { Program::constants(a, b) }
    fn flags(a: &Program) -> Flags { Program::flags(a) }
    fn reflection_json(a: &Program) -> String { Program::reflection_json(a) }
    fn traits(it: Program) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod reporter {
    use super::*;
    fn new<'s>(a: &str, b: &'s [impl AsRef<[u8]>]) -> Reporter<'s> { Reporter::new(a, b) }
    fn without_source<'s>(a: &str) -> Reporter<'static> { Reporter::without_source(a) }
    fn short<'s>(a: &Reporter<'s>, b: &Diagnostic) -> String { Reporter::short(a, b) }
    fn json<'s>(a: &Reporter<'s>, b: &Diagnostic) -> String { Reporter::json(a, b) }
    fn human<'s>(a: &Reporter<'s>, b: &Diagnostic, c: bool) -> String { Reporter::human(a, b, c) }
    fn traits(it: Reporter<'static>) -> impl Send + Unpin + std::panic::UnwindSafe { it }
}

mod restrictions {
    use super::*;
    fn field_simple_loops<'s>(it: &'s mut Restrictions) -> &'s mut bool { &mut it.simple_loops }
    fn field_constant_indices<'s>(it: &'s mut Restrictions) -> &'s mut bool { &mut it.constant_indices }
    fn field_reserved_webgl_names<'s>(it: &'s mut Restrictions) -> &'s mut bool { &mut it.reserved_webgl_names }
    fn field_distinct_attribute_locations<'s>(it: &'s mut Restrictions) -> &'s mut bool { &mut it.distinct_attribute_locations }
    fn all(a: bool) -> Restrictions { Restrictions::all(a) }
    fn traits(it: Restrictions) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod scalar_kind {
    use super::*;
    fn variants(it: ScalarKind) { match it { ScalarKind::Float | ScalarKind::Int | ScalarKind::Bool | ScalarKind::Sampler => {}, _ => {} } }
    fn traits(it: ScalarKind) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod severity {
    use super::*;
    fn variants(it: Severity) { match it { Severity::Warning | Severity::Error => {}, _ => {} } }
    fn traits(it: Severity) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod shader {
    use super::*;
    fn blocks(a: &il::Shader) -> impl Iterator<Item = il::Block> { Shader::blocks(a) }
    fn register_count(a: &il::Shader, b: il::File) -> usize { Shader::register_count(a, b) }
    fn stats(a: &il::Shader) -> il::Stats { Shader::stats(a) }
    fn is_text(a: &[u8]) -> bool { Shader::is_text(a) }
    fn from_text(a: &[u8]) -> Result<il::Shader, Diagnostic> { Shader::from_text(a) }
    fn write_text(a: &il::Shader, b: &mut Vec<u8>) { Shader::write_text(a, b) }
    fn annotated_text(a: &il::Shader, b: &[impl AsRef<[u8]>]) -> String { Shader::annotated_text(a, b) }
    fn instruction_text(a: &il::Shader, b: usize) -> String { Shader::instruction_text(a, b) }
    fn stage(a: &il::Shader) -> Stage { Shader::stage(a) }
    fn structs<'s>(a: &'s il::Shader) -> &'s [il::Struct] { Shader::structs(a) }
    fn variables<'s>(a: &'s il::Shader) -> &'s [il::Variable] { Shader::variables(a) }
    fn constants<'s>(a: &'s il::Shader) -> &'s [[u32; 4]] { Shader::constants(a) }
    fn routines<'s>(a: &'s il::Shader) -> &'s [il::Routine] { Shader::routines(a) }
    fn instructions<'s>(a: &'s il::Shader) -> &'s [il::Instruction] { Shader::instructions(a) }
    fn source_line(a: &il::Shader, b: usize) -> Option<SourceLine> { Shader::source_line(a, b) }
    fn traits(it: Shader) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr { it }
}

mod source_line {
    use super::*;
    fn field_string<'s>(it: &'s mut SourceLine) -> &'s mut u32 { &mut it.string }
    fn field_line<'s>(it: &'s mut SourceLine) -> &'s mut u32 { &mut it.line }
    fn traits(it: SourceLine) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod stage {
    use super::*;
    fn variants(it: Stage) { match it { Stage::Vertex | Stage::Fragment => {} } }
    fn traits(it: Stage) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod uniform {
    use super::*;
    fn field_name<'s>(it: &'s mut Uniform) -> &'s mut String { &mut it.name }
    fn field_ty<'s>(it: &'s mut Uniform) -> &'s mut BasicType { &mut it.ty }
    fn field_precision<'s>(it: &'s mut Uniform) -> &'s mut Option<Precision> { &mut it.precision }
    fn field_size<'s>(it: &'s mut Uniform) -> &'s mut u32 { &mut it.size }
    fn field_location<'s>(it: &'s mut Uniform) -> &'s mut Option<i32> { &mut it.location }
    fn field_vertex<'s>(it: &'s mut Uniform) -> &'s mut Option<Placement> { &mut it.vertex }
    fn field_fragment<'s>(it: &'s mut Uniform) -> &'s mut Option<Placement> { &mut it.fragment }
    fn base_name<'s>(a: &'s Uniform) -> &'s str { Uniform::base_name(a) }
    fn is_array(a: &Uniform) -> bool { Uniform::is_array(a) }
    fn placement(a: &Uniform, b: Stage) -> Option<Placement> { Uniform::placement(a, b) }
    fn traits(it: Uniform) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod uniform_store {
    use super::*;
    fn new(a: &Program) -> UniformStore { UniformStore::new(a) }
    fn program<'s>(a: &'s UniformStore) -> &'s Program { UniformStore::program(a) }
    fn registers<'s>(a: &'s UniformStore, b: Stage) -> &'s [[f32; 4]] { UniformStore::registers(a, b) }
    fn texture_units<'s>(a: &'s UniformStore, b: Stage) -> &'s [u32] { UniformStore::texture_units(a, b) }
    fn set_floats(a: &mut UniformStore, b: i32, c: usize, d: &[f32]) -> Result<(), GlError> { UniformStore::set_floats(a, b, c, d) }
    fn set_ints(a: &mut UniformStore, b: i32, c: usize, d: &[i32]) -> Result<(), GlError> { UniformStore::set_ints(a, b, c, d) }
    fn set_matrices(a: &mut UniformStore, b: i32, c: usize, d: bool, e: &[f32]) -> Result<(), GlError> { UniformStore::set_matrices(a, b, c, d, e) }
    fn floats(a: &UniformStore, b: i32) -> Result<impl ExactSizeIterator<Item = f32>, GlError> { UniformStore::floats(a, b) }
    fn ints(a: &UniformStore, b: i32) -> Result<impl ExactSizeIterator<Item = i32>, GlError> { UniformStore::ints(a, b) }
    fn set_depth_range(a: &mut UniformStore, b: f32, c: f32) { UniformStore::set_depth_range(a, b, c) }
    fn validate(a: &UniformStore) -> Result<(), GlError> { UniformStore::validate(a) }
    fn traits(it: UniformStore) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod unknown_option {
    use super::*;
    fn traits(it: UnknownOption) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod varying {
    use super::*;
    fn field_name<'s>(it: &'s mut Varying) -> &'s mut String { &mut it.name }
    fn field_ty<'s>(it: &'s mut Varying) -> &'s mut BasicType { &mut it.ty }
    fn field_precision<'s>(it: &'s mut Varying) -> &'s mut Option<Precision> { &mut it.precision }
    fn field_size<'s>(it: &'s mut Varying) -> &'s mut u32 { &mut it.size }
    fn field_invariant<'s>(it: &'s mut Varying) -> &'s mut bool { &mut it.invariant }
    fn field_placement<'s>(it: &'s mut Varying) -> &'s mut Placement { &mut it.placement }
    fn traits(it: Varying) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod emit_arb {
    use super::*;
    fn field_text<'s>(it: &'s mut emit::Arb) -> &'s mut String { &mut it.text }
    fn field_bindings<'s>(it: &'s mut emit::Arb) -> &'s mut Vec<emit::Binding> { &mut it.bindings }
    fn field_usage<'s>(it: &'s mut emit::Arb) -> &'s mut emit::ArbUsage { &mut it.usage }
    fn traits(it: emit::Arb) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod emit_arb_usage {
    use super::*;
    fn field_instructions<'s>(it: &'s mut emit::ArbUsage) -> &'s mut usize { &mut it.instructions }
    fn field_alu_instructions<'s>(it: &'s mut emit::ArbUsage) -> &'s mut usize { &mut it.alu_instructions }
    fn field_texture_instructions<'s>(it: &'s mut emit::ArbUsage) -> &'s mut usize { &mut it.texture_instructions }
    fn field_texture_indirections<'s>(it: &'s mut emit::ArbUsage) -> &'s mut usize { &mut it.texture_indirections }
    fn field_temporaries<'s>(it: &'s mut emit::ArbUsage) -> &'s mut usize { &mut it.temporaries }
    fn field_parameters<'s>(it: &'s mut emit::ArbUsage) -> &'s mut usize { &mut it.parameters }
    fn field_texture_coordinates<'s>(it: &'s mut emit::ArbUsage) -> &'s mut usize { &mut it.texture_coordinates }
    fn traits(it: emit::ArbUsage) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod emit_binding {
    use super::*;
    fn field_name<'s>(it: &'s mut emit::Binding) -> &'s mut String { &mut it.name }
    fn field_ty<'s>(it: &'s mut emit::Binding) -> &'s mut BasicType { &mut it.ty }
    fn field_length<'s>(it: &'s mut emit::Binding) -> &'s mut Option<u32> { &mut it.length }
    fn field_role<'s>(it: &'s mut emit::Binding) -> &'s mut emit::Role { &mut it.role }
    fn field_slot<'s>(it: &'s mut emit::Binding) -> &'s mut u32 { &mut it.slot }
    fn field_component<'s>(it: &'s mut emit::Binding) -> &'s mut u8 { &mut it.component }
    fn traits(it: emit::Binding) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod emit_graph {
    use super::*;
    fn variants(it: emit::Graph) { match it { emit::Graph::ControlFlow | emit::Graph::DataFlow => {}, _ => {} } }
    fn traits(it: emit::Graph) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod emit_role {
    use super::*;
    fn variants(it: emit::Role) { match it { emit::Role::Attribute | emit::Role::Varying | emit::Role::Uniform | emit::Role::Sampler => {}, _ => {} } }
    fn traits(it: emit::Role) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod exec_detail {
    use super::*;
    fn make_quads<'a>(a: Option<&'a [f32]>) -> exec::Detail<'a> { exec::Detail::Quads(a) }
    fn make_level<'a>(a: &'a [f32]) -> exec::Detail<'a> { exec::Detail::Level(a) }
    fn make_gradients<'a>(a: [[&'a [f32]; 3]; 2]) -> exec::Detail<'a> { exec::Detail::Gradients(a) }
    fn variants<'a>(it: exec::Detail<'a>) { match it { exec::Detail::Quads(..) | exec::Detail::Level(..) | exec::Detail::Gradients(..) => {}, _ => {} } }
    fn traits(it: exec::Detail<'static>) -> impl Clone + Copy + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod exec_engine {
    use super::*;
    fn variants(it: exec::Engine) { match it { exec::Engine::Simd | exec::Engine::Reference | exec::Engine::MinimumPrecision => {}, _ => {} } }
    fn traits(it: exec::Engine) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod exec_executor {
    use super::*;
    fn new(a: &il::Shader, b: exec::Engine) -> exec::Executor { exec::Executor::new(a, b) }
    fn input_registers(a: &exec::Executor) -> usize { exec::Executor::input_registers(a) }
    fn output_registers(a: &exec::Executor) -> usize { exec::Executor::output_registers(a) }
    fn set_uniforms(a: &mut exec::Executor, b: &[[f32; 4]], c: &[u32]) { exec::Executor::set_uniforms(a, b, c) }
    fn set_budget(a: &mut exec::Executor, b: u64) { exec::Executor::set_budget(a, b) }
    fn shade_vertices(a: &mut exec::Executor, b: usize, c: &[[f32; 4]], d: &mut [[f32; 4]], e: &dyn exec::Textures) -> Result<(), exec::ShadeError> { exec::Executor::shade_vertices(a, b, c, d, e) }
    fn shade_quads(a: &mut exec::Executor, b: &mut [u8], c: &[[f32; 4]], d: &mut [[f32; 4]], e: &dyn exec::Textures) -> Result<(), exec::ShadeError> { exec::Executor::shade_quads(a, b, c, d, e) }
    fn stepper<'a>(a: &exec::Executor, b: &[[f32; 4]], c: usize, d: &'a dyn exec::Textures) -> Result<exec::Stepper<'a>, exec::ShadeError> { exec::Executor::stepper(a, b, c, d) }
    fn traits(it: exec::Executor) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod exec_filter {
    use super::*;
    fn variants(it: exec::Filter) { match it { exec::Filter::Nearest | exec::Filter::Linear | exec::Filter::Mipmap => {}, _ => {} } }
    fn traits(it: exec::Filter) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod exec_lookup {
    use super::*;
    fn field_unit<'a, 's>(it: &'s mut exec::Lookup<'a>) -> &'s mut u32 { &mut it.unit }
    fn field_target<'a, 's>(it: &'s mut exec::Lookup<'a>) -> &'s mut il::Target { &mut it.target }
    fn field_coordinates<'a, 's>(it: &'s mut exec::Lookup<'a>) -> &'s mut [&'a [f32]; 3] { &mut it.coordinates }
    fn field_detail<'a, 's>(it: &'s mut exec::Lookup<'a>) -> &'s mut exec::Detail<'a> { &mut it.detail }
    fn field_channels<'a, 's>(it: &'s mut exec::Lookup<'a>) -> &'s mut u8 { &mut it.channels }
    fn level_of_detail(a: &exec::Lookup<'_>, b: usize, c: [u32; 3]) -> f32 { exec::Lookup::level_of_detail(a, b, c) }
    fn traits(it: exec::Lookup<'static>) -> impl Clone + Copy + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod exec_shade_error {
    use super::*;
    fn overbudget_limit(it: exec::ShadeError) -> Option<u64> { if let exec::ShadeError::OverBudget { limit, .. } = it { Some(limit) } else { None } }
    fn variants(it: exec::ShadeError) { match it { exec::ShadeError::OverBudget { .. } | exec::ShadeError::ShortBuffer => {}, _ => {} } }
    fn traits(it: exec::ShadeError) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod exec_step {
    use super::*;
    fn field_instruction<'s>(it: &'s mut exec::Step) -> &'s mut usize { &mut it.instruction }
    fn field_written<'s>(it: &'s mut exec::Step) -> &'s mut Option<(il::Destination, [f32; 4])> { &mut it.written }
    fn field_condition<'s>(it: &'s mut exec::Step) -> &'s mut Option<[f32; 4]> { &mut it.condition }
    fn field_taken<'s>(it: &'s mut exec::Step) -> &'s mut Option<bool> { &mut it.taken }
    fn non_finite(a: &exec::Step) -> Option<f32> { exec::Step::non_finite(a) }
    fn traits(it: exec::Step) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod exec_stepper {
    use super::*;
    fn register(a: &exec::Stepper<'_>, b: il::File, c: u16) -> [f32; 4] { exec::Stepper::register(a, b, c) }
    fn is_discarded(a: &exec::Stepper<'_>) -> bool { exec::Stepper::is_discarded(a) }
    fn traits(it: exec::Stepper<'static>) -> impl Iterator + Unpin { it }
}

mod exec_texture {
    use super::*;
    fn new(a: il::Target, b: [u32; 3], c: &[u8], d: exec::Filter, e: exec::Wrap) -> Result<exec::Texture, exec::TextureError> { exec::Texture::new(a, b, c, d, e) }
    fn traits(it: exec::Texture) -> impl Clone + Send + Sync + Unpin + exec::Textures + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod exec_texture_error {
    use super::*;
    fn traits(it: exec::TextureError) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod exec_textures {
    use super::*;
    struct Own;
    impl exec::Textures for Own { fn sample(&self, _: &exec::Lookup<'_>, _: [&mut [f32]; 4]) {} }
    const _: fn(&exec::Texture) -> &dyn exec::Textures = |it| it;
    const _: fn(&()) -> &dyn exec::Textures = |it| it;
    const _: fn(&Vec<Option<exec::Texture>>) -> &dyn exec::Textures = |it| it;
}

mod exec_wrap {
    use super::*;
    fn variants(it: exec::Wrap) { match it { exec::Wrap::Repeat | exec::Wrap::Clamp | exec::Wrap::Mirror => {}, _ => {} } }
    fn traits(it: exec::Wrap) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_block {
    use super::*;
    fn field_number<'s>(it: &'s mut il::Block) -> &'s mut usize { &mut it.number }
    fn field_routine<'s>(it: &'s mut il::Block) -> &'s mut usize { &mut it.routine }
    fn field_instructions<'s>(it: &'s mut il::Block) -> &'s mut std::ops::Range<usize> { &mut it.instructions }
    fn traits(it: il::Block) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_class {
    use super::*;
    fn variants(it: il::Class) { match it { il::Class::Alu | il::Class::Texture | il::Class::Flow => {}, _ => {} } }
    fn traits(it: il::Class) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_condition {
    use super::*;
    fn field_test<'s>(it: &'s mut il::Condition) -> &'s mut il::Test { &mut it.test }
    fn field_swizzle<'s>(it: &'s mut il::Condition) -> &'s mut [il::Selector; 4] { &mut it.swizzle }
    fn traits(it: il::Condition) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_destination {
    use super::*;
    fn field_register<'s>(it: &'s mut il::Destination) -> &'s mut il::Register { &mut it.register }
    fn field_mask<'s>(it: &'s mut il::Destination) -> &'s mut u8 { &mut it.mask }
    fn traits(it: il::Destination) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_element {
    use super::*;
    fn make_basic(a: BasicType, b: Option<Precision>) -> il::Element { il::Element::Basic(a, b) }
    fn make_struct(a: u32) -> il::Element { il::Element::Struct(a) }
    fn variants(it: il::Element) { match it { il::Element::Basic(..) | il::Element::Struct(..) => {}, _ => {} } }
    fn traits(it: il::Element) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_file {
    use super::*;
    fn variants(it: il::File) { match it { il::File::Temp | il::File::Input | il::File::Output | il::File::Uniform | il::File::Constant | il::File::Sampler | il::File::Address => {}, _ => {} } }
    fn traits(it: il::File) -> impl Clone + Copy + Default + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_instruction {
    use super::*;
    fn field_opcode<'s>(it: &'s mut il::Instruction) -> &'s mut il::Opcode { &mut it.opcode }
    fn field_precision<'s>(it: &'s mut il::Instruction) -> &'s mut Option<Precision> { &mut it.precision }
    fn field_saturate<'s>(it: &'s mut il::Instruction) -> &'s mut bool { &mut it.saturate }
    fn field_sets_condition<'s>(it: &'s mut il::Instruction) -> &'s mut bool { &mut it.sets_condition }
    fn field_destination<'s>(it: &'s mut il::Instruction) -> &'s mut il::Destination { &mut it.destination }
    fn field_condition<'s>(it: &'s mut il::Instruction) -> &'s mut il::Condition { &mut it.condition }
    fn field_sampler<'s>(it: &'s mut il::Instruction) -> &'s mut il::Register { &mut it.sampler }
    fn field_target<'s>(it: &'s mut il::Instruction) -> &'s mut il::Target { &mut it.target }
    fn field_callee<'s>(it: &'s mut il::Instruction) -> &'s mut u16 { &mut it.callee }
    fn sources<'s>(a: &'s il::Instruction) -> &'s [il::Source] { il::Instruction::sources(a) }
    fn lanes_read(a: &il::Instruction, b: usize) -> u8 { il::Instruction::lanes_read(a, b) }
    fn traits(it: il::Instruction) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_member {
    use super::*;
    fn field_name<'s>(it: &'s mut il::Member) -> &'s mut String { &mut it.name }
    fn field_ty<'s>(it: &'s mut il::Member) -> &'s mut il::Type { &mut it.ty }
    fn traits(it: il::Member) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_opcode {
    use super::*;
    fn variants(it: il::Opcode) { match it { il::Opcode::Abs | il::Opcode::Add | il::Opcode::Arl | il::Opcode::Cmp | il::Opcode::Cos | il::Opcode::Ddx | il::Opcode::Ddy | il::Opcode::Div | il::Opcode::Dp2 | il::Opcode::Dp3 | il::Opcode::Dp4 | il::Opcode::Dph | il::Opcode::Dst | il::Opcode::Ex2 | il::Opcode::Exp | il::Opcode::Flr | il::Opcode::Frc | il::Opcode::Lg2 | il::Opcode::Log | il::Opcode::Lrp | il::Opcode::Mad | il::Opcode::Max | il::Opcode::Min | il::Opcode::Mov | il::Opcode::Mul | il::Opcode::Pow | il::Opcode::Rcp | il::Opcode::Rsq | il::Opcode::Scs | il::Opcode::Seq | il::Opcode::Sfl | il::Opcode::Sge | il::Opcode::Sgt | il::Opcode::Sin | il::Opcode::Sle | il::Opcode::Slt | il::Opcode::Sne | il::Opcode::Sqrt | il::Opcode::Ssg | il::Opcode::Str | il::Opcode::Sub | il::Opcode::Swz | il::Opcode::Trunc | il::Opcode::Xpd | il::Opcode::Tex | il::Opcode::Txb | il::Opcode::Txd | il::Opcode::Txl | il::Opcode::Txp | il::Opcode::Scc | il::Opcode::Kil | il::Opcode::If | il::Opcode::Else | il::Opcode::EndIf | il::Opcode::Rep | il::Opcode::EndRep | il::Opcode::Loop | il::Opcode::EndLoop | il::Opcode::Brk | il::Opcode::Cont | il::Opcode::Cal | il::Opcode::Ret => {}, _ => {} } }
    const ALL: &[il::Opcode] = il::Opcode::ALL;
    const fn mnemonic(a: il::Opcode) -> &'static str { il::Opcode::mnemonic(a) }
    const fn class(a: il::Opcode) -> il::Class { il::Opcode::class(a) }
    const fn ends_block(a: il::Opcode) -> bool { il::Opcode::ends_block(a) }
    const fn description(a: il::Opcode) -> &'static str { il::Opcode::description(a) }
    const fn source_count(a: il::Opcode) -> usize { il::Opcode::source_count(a) }
    const fn has_destination(a: il::Opcode) -> bool { il::Opcode::has_destination(a) }
    fn traits(it: il::Opcode) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_register {
    use super::*;
    fn field_file<'s>(it: &'s mut il::Register) -> &'s mut il::File { &mut it.file }
    fn field_index<'s>(it: &'s mut il::Register) -> &'s mut u16 { &mut it.index }
    fn field_relative<'s>(it: &'s mut il::Register) -> &'s mut Option<il::Relative> { &mut it.relative }
    fn traits(it: il::Register) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_relative {
    use super::*;
    fn field_address<'s>(it: &'s mut il::Relative) -> &'s mut u16 { &mut it.address }
    fn field_component<'s>(it: &'s mut il::Relative) -> &'s mut u8 { &mut it.component }
    fn field_length<'s>(it: &'s mut il::Relative) -> &'s mut u16 { &mut it.length }
    fn field_stride<'s>(it: &'s mut il::Relative) -> &'s mut u16 { &mut it.stride }
    fn traits(it: il::Relative) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_routine {
    use super::*;
    fn field_name<'s>(it: &'s mut il::Routine) -> &'s mut String { &mut it.name }
    fn field_instructions<'s>(it: &'s mut il::Routine) -> &'s mut std::ops::Range<usize> { &mut it.instructions }
    fn traits(it: il::Routine) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_selector {
    use super::*;
    fn variants(it: il::Selector) { match it { il::Selector::X | il::Selector::Y | il::Selector::Z | il::Selector::W | il::Selector::Zero | il::Selector::One => {} } }
    fn component(a: il::Selector) -> Option<usize> { il::Selector::component(a) }
    fn traits(it: il::Selector) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_shader {
    use super::*;
    fn blocks(a: &il::Shader) -> impl Iterator<Item = il::Block> { il::Shader::blocks(a) }
    fn register_count(a: &il::Shader, b: il::File) -> usize { il::Shader::register_count(a, b) }
    fn stats(a: &il::Shader) -> il::Stats { il::Shader::stats(a) }
    fn is_text(a: &[u8]) -> bool { il::Shader::is_text(a) }
    fn from_text(a: &[u8]) -> Result<il::Shader, Diagnostic> { il::Shader::from_text(a) }
    fn write_text(a: &il::Shader, b: &mut Vec<u8>) { il::Shader::write_text(a, b) }
    fn annotated_text(a: &il::Shader, b: &[impl AsRef<[u8]>]) -> String { il::Shader::annotated_text(a, b) }
    fn instruction_text(a: &il::Shader, b: usize) -> String { il::Shader::instruction_text(a, b) }
    fn stage(a: &il::Shader) -> Stage { il::Shader::stage(a) }
    fn structs<'s>(a: &'s il::Shader) -> &'s [il::Struct] { il::Shader::structs(a) }
    fn variables<'s>(a: &'s il::Shader) -> &'s [il::Variable] { il::Shader::variables(a) }
    fn constants<'s>(a: &'s il::Shader) -> &'s [[u32; 4]] { il::Shader::constants(a) }
    fn routines<'s>(a: &'s il::Shader) -> &'s [il::Routine] { il::Shader::routines(a) }
    fn instructions<'s>(a: &'s il::Shader) -> &'s [il::Instruction] { il::Shader::instructions(a) }
    fn source_line(a: &il::Shader, b: usize) -> Option<SourceLine> { il::Shader::source_line(a, b) }
    fn traits(it: il::Shader) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr { it }
}

mod il_source {
    use super::*;
    fn field_register<'s>(it: &'s mut il::Source) -> &'s mut il::Register { &mut it.register }
    fn field_swizzle<'s>(it: &'s mut il::Source) -> &'s mut [il::Selector; 4] { &mut it.swizzle }
    fn field_absolute<'s>(it: &'s mut il::Source) -> &'s mut bool { &mut it.absolute }
    fn field_negate<'s>(it: &'s mut il::Source) -> &'s mut u8 { &mut it.negate }
    fn traits(it: il::Source) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_stats {
    use super::*;
    fn field_instructions<'s>(it: &'s mut il::Stats) -> &'s mut usize { &mut it.instructions }
    fn field_alu<'s>(it: &'s mut il::Stats) -> &'s mut usize { &mut it.alu }
    fn field_texture<'s>(it: &'s mut il::Stats) -> &'s mut usize { &mut it.texture }
    fn field_texture_indirections<'s>(it: &'s mut il::Stats) -> &'s mut usize { &mut it.texture_indirections }
    fn field_flow<'s>(it: &'s mut il::Stats) -> &'s mut usize { &mut it.flow }
    fn field_temporaries<'s>(it: &'s mut il::Stats) -> &'s mut usize { &mut it.temporaries }
    fn field_parameters<'s>(it: &'s mut il::Stats) -> &'s mut usize { &mut it.parameters }
    fn field_constants<'s>(it: &'s mut il::Stats) -> &'s mut usize { &mut it.constants }
    fn field_samplers<'s>(it: &'s mut il::Stats) -> &'s mut usize { &mut it.samplers }
    fn field_worst_case_executed<'s>(it: &'s mut il::Stats) -> &'s mut u64 { &mut it.worst_case_executed }
    fn traits(it: il::Stats) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_storage {
    use super::*;
    fn variants(it: il::Storage) { match it { il::Storage::Input | il::Storage::Output | il::Storage::Uniform => {}, _ => {} } }
    fn traits(it: il::Storage) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_struct {
    use super::*;
    fn field_name<'s>(it: &'s mut il::Struct) -> &'s mut String { &mut it.name }
    fn field_members<'s>(it: &'s mut il::Struct) -> &'s mut Vec<il::Member> { &mut it.members }
    fn traits(it: il::Struct) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_target {
    use super::*;
    fn variants(it: il::Target) { match it { il::Target::Texture2D | il::Target::Texture3D | il::Target::Cube => {}, _ => {} } }
    const fn of(a: BasicType) -> Option<il::Target> { il::Target::of(a) }
    const fn dimensions(a: il::Target) -> usize { il::Target::dimensions(a) }
    fn traits(it: il::Target) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_test {
    use super::*;
    fn variants(it: il::Test) { match it { il::Test::False | il::Test::Less | il::Test::Equal | il::Test::LessEqual | il::Test::Greater | il::Test::NotEqual | il::Test::GreaterEqual | il::Test::True => {} } }
    fn traits(it: il::Test) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_type {
    use super::*;
    fn field_element<'s>(it: &'s mut il::Type) -> &'s mut il::Element { &mut it.element }
    fn field_length<'s>(it: &'s mut il::Type) -> &'s mut Option<u32> { &mut it.length }
    fn traits(it: il::Type) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod il_variable {
    use super::*;
    fn field_name<'s>(it: &'s mut il::Variable) -> &'s mut String { &mut it.name }
    fn field_storage<'s>(it: &'s mut il::Variable) -> &'s mut il::Storage { &mut it.storage }
    fn field_ty<'s>(it: &'s mut il::Variable) -> &'s mut il::Type { &mut it.ty }
    fn field_used<'s>(it: &'s mut il::Variable) -> &'s mut bool { &mut it.used }
    fn field_invariant<'s>(it: &'s mut il::Variable) -> &'s mut bool { &mut it.invariant }
    fn field_register<'s>(it: &'s mut il::Variable) -> &'s mut u16 { &mut it.register }
    fn field_component<'s>(it: &'s mut il::Variable) -> &'s mut u8 { &mut it.component }
    fn field_sampler<'s>(it: &'s mut il::Variable) -> &'s mut u16 { &mut it.sampler }
    fn traits(it: il::Variable) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod render_band {
    use super::*;
    fn traits(it: render::Band<'static>) -> impl Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe { it }
}

mod render_draw {
    use super::*;
    fn new(a: &Program, b: &render::Scene, c: exec::Engine, d: &Limits, e: impl FnMut(&std::path::Path) -> Result<render::Image, String>) -> Result<render::Draw, render::RenderError> { render::Draw::new(a, b, c, d, e) }
    fn set_input(a: &mut render::Draw, b: &render::Image, c: exec::Filter, d: exec::Wrap) -> Result<(), render::RenderError> { render::Draw::set_input(a, b, c, d) }
    fn blank_image(a: &render::Draw) -> render::Image { render::Draw::blank_image(a) }
    fn render(a: &mut render::Draw) -> Result<render::Image, render::RenderError> { render::Draw::render(a) }
    fn start_frame<'s>(a: &'s mut render::Draw) -> Result<render::Frame<'s>, render::RenderError> { render::Draw::start_frame(a) }
    fn trace_vertex<'s>(a: &'s render::Draw, b: usize) -> Result<exec::Stepper<'s>, render::RenderError> { render::Draw::trace_vertex(a, b) }
    fn trace_pixel<'s>(a: &'s mut render::Draw, b: [u32; 2]) -> Result<exec::Stepper<'s>, render::RenderError> { render::Draw::trace_pixel(a, b) }
    fn traits(it: render::Draw) -> impl Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod render_frame {
    use super::*;
    fn bands<'i>(a: &render::Frame<'_>, b: &'i mut render::Image) -> impl ExactSizeIterator<Item = render::Band<'i>> + Send { render::Frame::bands(a, b) }
    fn painter<'s>(a: &'s render::Frame<'_>) -> render::Painter<'s> { render::Frame::painter(a) }
    fn traits(it: render::Frame<'static>) -> impl Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod render_image {
    use super::*;
    fn new(a: [u32; 2], b: Vec<u8>) -> Option<render::Image> { render::Image::new(a, b) }
    fn size(a: &render::Image) -> [u32; 2] { render::Image::size(a) }
    fn rgba<'s>(a: &'s render::Image) -> &'s [u8] { render::Image::rgba(a) }
    fn traits(it: render::Image) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod render_painter {
    use super::*;
    fn paint<'a, 'i>(a: &mut render::Painter<'a>, b: render::Band<'i>) -> Result<&'i [u8], render::RenderError> { render::Painter::paint(a, b) }
    fn traits(it: render::Painter<'static>) -> impl Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod render_render_error {
    use super::*;
    fn make_scene(a: String) -> render::RenderError { render::RenderError::Scene(a) }
    fn make_shade(a: Stage, b: exec::ShadeError) -> render::RenderError { render::RenderError::Shade(a, b) }
    fn variants(it: render::RenderError) { match it { render::RenderError::Scene(..) | render::RenderError::Shade(..) => {}, _ => {} } }
    fn traits(it: render::RenderError) -> impl Clone + Eq + PartialEq + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}

mod render_scene {
    use super::*;
    const DEFAULT_SIZE: [u32; 2] = render::Scene::DEFAULT_SIZE;
    fn parse(a: &[u8], b: &std::path::Path, c: &Limits) -> Result<render::Scene, render::RenderError> { render::Scene::parse(a, b, c) }
    fn size(a: &render::Scene) -> Option<[u32; 2]> { render::Scene::size(a) }
    fn set_size(a: &mut render::Scene, b: [u32; 2]) { render::Scene::set_size(a, b) }
    fn set_uniform(a: &mut render::Scene, b: &str, c: &[f32]) { render::Scene::set_uniform(a, b, c) }
    fn set_texture(a: &mut render::Scene, b: &str, c: &std::path::Path, d: exec::Filter, e: exec::Wrap) { render::Scene::set_texture(a, b, c, d, e) }
    fn traits(it: render::Scene) -> impl Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { it }
}
