//! What a module reads through descriptors: its uniforms, its uniform blocks, its samplers and its last colours.

use super::lookup::SampledImage;
use super::module::{Id, Module, Value};
use super::{Descriptor, Descriptors, SpirvOptions, Writer, held_as};
use crate::bits::Encoding;
use crate::emit::errors::{inexpressible, too_large};
use crate::emit::few::Few;
use crate::emit::ports::Ports;
use crate::emit::targets::Texture;
use crate::emit::uniform_blocks::Buffers;
use crate::il::{File, Layout, NameBudget, REGISTER_BYTES, Register, Runs, Shader, Storage};
use crate::{BasicType, Diagnostic, ScalarKind};
use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};
use std::cell::LazyCell;

/// SPIR-V's limit for a struct.
const MAX_MEMBERS: usize = 16_383;

/// The 16,384 bytes that a uniform block may have on every device.
const PORTABLE_REGISTERS: usize = 1024;

pub(super) struct Resources {
    places: Descriptors,
    uniforms: Option<Uniforms>,
    buffers: Buffers,
    /// The variables of the samplers and of the blocks' buffers, by slot. Each is made when it is first needed.
    variables: FxHashMap<(File, usize), Id>,
    /// The input attachments, by draw buffer and kind of texel.
    attachments: FxHashMap<(u32, ScalarKind), Id>,
    /// By slot: the first of an array has the array's name, and the rest have none.
    sampler_names: FxHashMap<usize, String>,
}

/// The block that holds the uniforms which are in no block of the shader's.
struct Uniforms {
    variable: Id,
    /// The registers of each member.
    members: Runs,
    /// By member.
    has_integers: Vec<bool>,
}

/// A register, or an array of them, in a block.
fn member_type(module: &mut Module, kind: ScalarKind, length: Option<usize>) -> Id {
    let register = module.vector_type(kind, 4);
    let Some(length) = length else { return register };
    let operands = &[register, module.int(length as u32)];
    let array = module.declare_new(Op::TypeArray, None, operands);
    module.decorate(array, Decoration::ArrayStride, Some(REGISTER_BYTES));
    array
}

fn bind(module: &mut Module, variable: Id, first: Descriptor, slot: usize) {
    module.decorate(variable, Decoration::DescriptorSet, Some(first.set));
    module.decorate(variable, Decoration::Binding, Some(first.binding + slot as u32));
}

/// Refuses runs of descriptors that meet, or pass the last binding. Each has its name, its start and its length.
fn check_apart(runs: [(&str, Descriptor, usize); 4]) -> Result<(), Diagnostic> {
    let bindings =
        |first: Descriptor, count: usize| u64::from(first.binding)..u64::from(first.binding) + count as u64;
    for (number, &(name, first, count)) in runs.iter().enumerate() {
        let own = bindings(first, count);
        if own.end > 1 << u32::BITS {
            return Err(inexpressible(format!(
                "the {name} would pass the last binding of set {}",
                first.set
            )));
        }
        for &(other_name, other, count) in
            runs[..number].iter().filter(|(_, other, _)| other.set == first.set)
        {
            let others = bindings(other, count);
            let (set, shared) = (first.set, own.start.max(others.start));
            if shared < own.end.min(others.end) {
                return Err(inexpressible(format!(
                    "the {other_name} and the {name} would share binding {shared} of set {set}"
                )));
            }
        }
    }
    Ok(())
}

/// Declares the uniforms as they lie in their registers. Those packed together share a member.
fn uniform_block(
    shader: &Shader,
    place: Descriptor,
    module: &mut Module,
) -> Result<Option<Uniforms>, Diagnostic> {
    let layout = Layout::new(&shader.structs);
    let uniforms =
        shader.variables.iter().filter(|variable| variable.used && variable.storage == Storage::Uniform);
    let extents = uniforms.map(|variable| (variable, layout.registers(variable)));
    let mut members = Runs::new(extents.clone().map(|(_, extent)| extent));
    // What nothing reads must not make the block too large for a device.
    let read = LazyCell::new(|| shader.components_named(File::Uniform));
    members.0.retain(|run| run.end <= PORTABLE_REGISTERS || read[run.clone()].iter().any(|&mask| mask != 0));
    if members.0.len() > MAX_MEMBERS {
        return Err(too_large("SPIR-V"));
    } else if members.0.is_empty() {
        return Ok(None);
    }
    let (mut names, mut has_integers) = (vec![Vec::new(); members.0.len()], vec![false; members.0.len()]);
    for (variable, _) in extents.filter(|(_, extent)| !extent.is_empty()) {
        if let Some(member) = members.position(variable.register) {
            names[member].push(variable.name.as_str());
            layout.leaves(variable.ty, |leaf| {
                has_integers[member] |= shader.dialect.encoding(leaf.ty.kind()) != Encoding::Float;
            });
        }
    }
    let types: Vec<Id> = (members.0.iter().zip(&has_integers))
        .map(|(run, &is_integer)| {
            member_type(module, held_as(is_integer), Some(run.len()).filter(|&n| n > 1))
        })
        .collect();
    let ty = module.block_type(["VertexUniforms", "FragmentUniforms"][shader.stage as usize], &types);
    for (member, (run, names)) in members.0.iter().zip(names).enumerate() {
        module.member(ty, member as u32, &names.join("_"), REGISTER_BYTES * run.start as u32);
    }
    let variable = module.variable(
        StorageClass::Uniform,
        ty,
        None,
        ["vertex_uniforms", "fragment_uniforms"][shader.stage as usize],
    );
    bind(module, variable, place, 0);
    Ok(Some(Uniforms { variable, members, has_integers }))
}

/// The name of each sampler or array of them, by its first slot.
fn sampler_names(shader: &Shader) -> Result<FxHashMap<usize, String>, Diagnostic> {
    let (layout, mut budget, mut names) =
        (Layout::new(&shader.structs), NameBudget::new(), FxHashMap::default());
    for variable in shader.variables.iter().filter(|it| it.used && layout.size(it.ty).samplers > 0) {
        let leaves = layout.named_leaves(variable, &mut budget).ok_or_else(|| too_large("SPIR-V"))?;
        let samplers = leaves.into_iter().filter(|(_, leaf)| leaf.ty.is_sampler());
        names.extend(samplers.map(|(name, leaf)| (leaf.start(variable) as usize, name)));
    }
    Ok(names)
}

impl Resources {
    pub fn new(
        shader: &Shader,
        inputs: &Ports,
        options: &SpirvOptions,
        module: &mut Module,
    ) -> Result<Resources, Diagnostic> {
        let places = options.descriptors(shader.stage);
        let last_colors = inputs.last_colors_read(shader).map(|(_, buffer, _)| buffer as usize + 1).max();
        let (uniforms, buffers) = (uniform_block(shader, places.uniforms, module)?, Buffers::new(shader));
        check_apart([
            ("uniforms", places.uniforms, uniforms.iter().len()),
            ("samplers", places.samplers, shader.register_count(File::Sampler)),
            ("blocks", places.blocks, buffers.0.len()),
            ("input attachments", options.last_colors, last_colors.unwrap_or(0)),
        ])?;
        Ok(Resources {
            places,
            uniforms,
            buffers,
            variables: FxHashMap::default(),
            attachments: FxHashMap::default(),
            sampler_names: sampler_names(shader)?,
        })
    }

    /// How many variables have been made for samplers and blocks.
    pub fn count(&self) -> usize {
        self.variables.len()
    }
}

impl Writer<'_> {
    /// The access chain to a `p` register, and the kind of its components.
    pub fn uniform_path(&mut self, register: Register) -> (Few<Id>, ScalarKind) {
        let uniforms = self.descriptors.uniforms.as_ref().expect("there are uniforms");
        let member = uniforms.members.position(register.index).expect("operands lie in variables");
        let (run, kind) = (uniforms.members.0[member].clone(), held_as(uniforms.has_integers[member]));
        let path = [uniforms.variable, self.module.int(member as u32)];
        let element = (run.len() > 1).then(|| self.element(register, run.start));
        (path.into_iter().chain(element).collect(), kind)
    }

    /// The same for a `u` register. A buffer is only bits, so that any layout of the shader's fits it.
    pub fn block_path(&mut self, register: Register) -> (Few<Id>, ScalarKind) {
        let Writer { module, shader, descriptors, .. } = self;
        let slot = descriptors.buffers.slot(register.index.into());
        let buffer = &descriptors.buffers.0[slot];
        let variable = *descriptors.variables.entry((File::Block, slot)).or_insert_with(|| {
            let name = &shader.uniform_blocks[buffer.block].name;
            let registers = member_type(module, ScalarKind::Uint, Some(buffer.registers.len()));
            let ty = module.block_type(&format!("{}_{name:.256}_{slot}", shader.stage), &[registers]);
            module.member(ty, 0, "registers", 0);
            let variable = module.variable(StorageClass::Uniform, ty, None, &buffer.name(name));
            bind(module, variable, descriptors.places.blocks, slot);
            variable
        });
        let (first, member) = (buffer.registers.start, module.int(0));
        (Few::from_iter([variable, member, self.element(register, first)]), ScalarKind::Uint)
    }

    /// Reads what a draw buffer holds, from the input attachment with its number.
    pub fn last_color(&mut self, buffer: u32, kind: ScalarKind, name: &str) -> Value {
        let Writer { module, options, descriptors, .. } = self;
        module.require(Capability::InputAttachment);
        let [depth, arrayed, multisampled, unsampled] = [0, 0, 0, 2];
        let (texel, format) = (module.vector_type(kind, 1), ImageFormat::Unknown as u32);
        let operands = &[texel, Dim::DimSubpassData as u32, depth, arrayed, multisampled, unsampled, format];
        let ty = module.declare(Op::TypeImage, None, operands);
        let variable = *descriptors.attachments.entry((buffer, kind)).or_insert_with(|| {
            let variable = module.variable(StorageClass::UniformConstant, ty, None, &format!("last_{name}"));
            module.decorate(variable, Decoration::InputAttachmentIndex, Some(buffer));
            bind(module, variable, options.last_colors, buffer as usize);
            variable
        });
        let (image, here) = (module.op(Op::Load, ty, &[variable]), module.constant(ScalarKind::Int, &[0; 2]));
        module.exact_op(Op::ImageRead, kind, 4, &[image, here.id])
    }

    pub fn sampled_image(&mut self, slot: usize, sampler: BasicType) -> SampledImage {
        let Writer { module, descriptors, .. } = self;
        let row = sampler.sampler().expect("it is a sampler type");
        let Texture { spirv: dimension, has_layers, .. } = Texture::of(row.target);
        let [depth, arrayed, multisampled, sampled] =
            [row.target.is_shadow().into(), has_layers.into(), 0, 1];
        let (texel, format) = (module.vector_type(row.texel, 1), ImageFormat::Unknown as u32);
        let operands = &[texel, dimension as u32, depth, arrayed, multisampled, sampled, format];
        let image_type = module.declare(Op::TypeImage, None, operands);
        let ty = module.declare(Op::TypeSampledImage, None, &[image_type]);
        let variable = *descriptors.variables.entry((File::Sampler, slot)).or_insert_with(|| {
            let name = descriptors.sampler_names.remove(&slot).unwrap_or_else(|| format!("s{slot}"));
            let variable = module.variable(StorageClass::UniformConstant, ty, None, &name);
            bind(module, variable, descriptors.places.samplers, slot);
            variable
        });
        SampledImage { id: module.op(Op::Load, ty, &[variable]), image_type, texel: row.texel }
    }
}
