//! Registers as SPIR-V variables: one for each, or an array for a run that is indexed at run time.

use super::Writer;
use super::module::{Id, Module, Value};
use super::words::MAX_WORDS;
use crate::Diagnostic;
use crate::emit::bindings::{Role, bindings};
use crate::emit::errors::too_large;
use crate::emit::targets::Texture;
use crate::il::{File, Layout, Mask, Register, Relative, Runs, Selector, Shader, Source, Storage, Target};
use rustc_hash::FxHashMap;
use spirv::{Decoration, GlslStd450Op as Glsl, ImageFormat, Op, StorageClass};

/// Within SPIR-V's limits of 16,383 members and 65,535 global variables, with room for the interface.
const MAX_MEMBERS: usize = 16_383;
const MAX_VARIABLES: usize = 60_000;

/// One instruction lists all of a constant array's elements, after three other words.
const MAX_CONSTANT_ARRAY: usize = MAX_WORDS - 3;

/// The 16,384 bytes that a uniform block may have on every device.
const PORTABLE_REGISTERS: usize = 1024;

pub(super) struct Registers {
    /// The arrays of each file but the uniforms'.
    arrays: FxHashMap<File, Runs>,
    /// By file and first register. Each is made when it is first needed.
    variables: FxHashMap<(File, usize), Id>,
    /// The uniform block, and the registers of each of its members.
    block: Option<Id>,
    members: Runs,
    /// By slot: the first of an array has the array's name, and the rest have none.
    sampler_names: FxHashMap<usize, String>,
    condition: Option<Id>,
    pub has_invariant_output: bool,
}

/// `vec4`, or an array of them.
fn run_type(module: &mut Module, length: Option<usize>, in_block: bool) -> Id {
    let vec4 = module.float_type(4);
    let Some(length) = length else { return vec4 };
    let operands = &[vec4, module.int(length as u32)];
    if !in_block {
        return module.declare(Op::TypeArray, None, operands);
    }
    let array = module.declare_new(Op::TypeArray, None, operands);
    module.decorate(array, Decoration::ArrayStride, Some(16));
    array
}

fn bind(module: &mut Module, shader: &Shader, variable: Id, binding: usize) {
    module.decorate(variable, Decoration::DescriptorSet, Some(shader.stage as u32));
    module.decorate(variable, Decoration::Binding, Some(binding as u32));
}

/// Declares the uniforms as they lie in their registers. Those packed together share a member.
fn uniform_block(shader: &Shader, module: &mut Module) -> Result<(Option<Id>, Runs), Diagnostic> {
    let layout = Layout::new(&shader.structs);
    let uniforms =
        shader.variables.iter().filter(|variable| variable.used && variable.storage == Storage::Uniform);
    let extents = uniforms.map(|variable| (variable, layout.registers(variable)));
    let mut members = Runs::new(extents.clone().map(|(_, extent)| extent));
    // What nothing reads must not make the block too large for a device.
    let read = shader.components_named(File::Uniform);
    members.0.retain(|run| run.end <= PORTABLE_REGISTERS || read[run.clone()].iter().any(|&mask| mask != 0));
    if members.0.len() > MAX_MEMBERS {
        return Err(too_large("SPIR-V"));
    } else if members.0.is_empty() {
        return Ok((None, members));
    }
    let mut names = vec![Vec::new(); members.0.len()];
    for (variable, _) in extents.filter(|(_, extent)| !extent.is_empty()) {
        if let Some(member) = members.position(variable.register) {
            names[member].push(variable.name.as_str());
        }
    }
    let types: Vec<Id> =
        members.0.iter().map(|run| run_type(module, Some(run.len()).filter(|&n| n > 1), true)).collect();
    let ty = module.declare_new(Op::TypeStruct, None, &types);
    module.name(ty, ["VertexUniforms", "FragmentUniforms"][shader.stage as usize]);
    module.decorate(ty, Decoration::Block, None);
    for (member, (run, names)) in members.0.iter().zip(names).enumerate() {
        module.member(ty, member as u32, &names.join("_"), 16 * run.start as u32);
    }
    let block = module.variable(StorageClass::Uniform, ty, None, &format!("{}_uniforms", shader.stage));
    bind(module, shader, block, 0);
    Ok((Some(block), members))
}

impl Registers {
    pub fn new(shader: &Shader, module: &mut Module) -> Result<Registers, Diagnostic> {
        let (block, members) = uniform_block(shader, module)?;
        let samplers = bindings(shader)?.into_iter().filter(|binding| binding.role == Role::Sampler);
        let files = [File::Temp, File::Input, File::Output, File::Constant, File::Address];
        let arrays: FxHashMap<_, _> =
            files.into_iter().map(|file| (file, Runs::indexed(shader, file))).collect();
        if arrays[&File::Constant].0.iter().any(|run| run.len() > MAX_CONSTANT_ARRAY) {
            return Err(too_large("SPIR-V"));
        }
        Ok(Registers {
            arrays,
            variables: FxHashMap::default(),
            block,
            members,
            sampler_names: samplers.map(|binding| (binding.slot as usize, binding.name)).collect(),
            condition: None,
            has_invariant_output: shader.variables.iter().any(|variable| variable.invariant),
        })
    }

    pub fn fit(&self) -> bool {
        self.variables.len() <= MAX_VARIABLES
    }
}

impl Writer<'_> {
    /// The private variable that holds a register, or with `length` the array that starts at it.
    fn private(&mut self, file: File, first: usize, length: Option<usize>) -> Id {
        let Writer { module, shader, registers, .. } = self;
        *registers.variables.entry((file, first)).or_insert_with(|| {
            let ty = run_type(module, length, false);
            let initial = match (file, length) {
                (File::Constant, Some(length)) => {
                    let values = shader.constants[first..][..length].iter();
                    let elements: Vec<Id> =
                        values.map(|bits| module.floats(&bits.map(f32::from_bits)).id).collect();
                    module.declare(Op::ConstantComposite, Some(ty), &elements)
                }
                _ => module.null(ty),
            };
            let name = format!("{}{first}", char::from(file.letter()));
            module.variable(StorageClass::Private, ty, Some(initial), &name)
        })
    }

    /// The clamped choice of a relative operand, as a float.
    pub fn choice(&mut self, relative: Relative) -> Value {
        let address = Source::new(Register::new(File::Address, relative.address));
        let choice = self.read(address, Mask::only(relative.component.into()));
        self.module.clamp(choice, f32::from(relative.length - 1))
    }

    /// The index of a register in the array that starts at `first`.
    fn element(&mut self, register: Register, first: usize) -> Id {
        let offset = usize::from(register.index) - first;
        let Some(relative) = register.relative else { return self.module.int(offset as u32) };
        let choice = self.choice(relative);
        let module = &mut self.module;
        let int = module.int_type();
        let mut element = module.op(Op::ConvertFToS, int, &[choice.id]);
        for (op, operand, identity) in [(Op::IMul, relative.stride.into(), 1), (Op::IAdd, offset, 0)] {
            if operand != identity {
                let operand = module.int(operand as u32);
                element = module.op(op, int, &[element, operand]);
            }
        }
        element
    }

    fn pointer(&mut self, register: Register) -> Id {
        let Register { file, index, .. } = register;
        let (class, path) = if file == File::Uniform {
            let member = self.registers.members.position(index).expect("operands lie in variables");
            let run = self.registers.members.0[member].clone();
            let mut path =
                vec![self.registers.block.expect("there are uniforms"), self.module.int(member as u32)];
            path.extend((run.len() > 1).then(|| self.element(register, run.start)));
            (StorageClass::Uniform, path)
        } else if let Some(run) = self.registers.arrays[&file].find(index) {
            let array = self.private(file, run.start, Some(run.len()));
            (StorageClass::Private, vec![array, self.element(register, run.start)])
        } else {
            return self.private(file, index.into(), None);
        };
        let vec4 = self.module.float_type(4);
        let ty = self.module.pointer_type(class, vec4);
        self.module.op(Op::AccessChain, ty, &path)
    }

    /// The lanes of a source that are in `mask`, side by side.
    pub fn read(&mut self, source: Source, mask: Mask) -> Value {
        // A `SWZ` of zeros and ones reads nothing, and its uniform may have been left out.
        let is_numbers = mask.iter().all(|lane| source.swizzle[lane].component().is_none());
        let values = match is_numbers {
            true => Source { register: Register::new(File::Constant, 0), ..source }.constant_value(&[[0; 4]]),
            false => source.constant_value(&self.shader.constants),
        };
        if let Some(values) = values {
            return self.module.floats(&mask.iter().map(|lane| values[lane]).collect::<Vec<_>>());
        }
        let pointer = self.pointer(source.register);
        let module = &mut self.module;
        let whole = module.load(pointer, 4);
        let picks: Vec<usize> = mask.iter().map(|lane| source.swizzle[lane] as usize).collect();
        let has_numbers = picks.iter().any(|&pick| pick >= Selector::Zero as usize);
        let numbers = if has_numbers { module.floats(&[0.0, 1.0]) } else { whole };
        let mut value = module.shuffle(whole, numbers, &picks);
        if source.absolute {
            value = module.call(Glsl::FAbs, &[value]);
        }
        let negated = Mask::from_bits(source.negate) & mask;
        if negated == mask {
            value = module.lanewise(Op::FNegate, &[value]);
        } else if !negated.is_empty() {
            let signs: Vec<f32> =
                mask.iter().map(|lane| if negated.contains(lane) { -1.0 } else { 1.0 }).collect();
            let signs = module.floats(&signs);
            value = module.lanewise(Op::FMul, &[value, signs]);
        }
        value
    }

    /// Stores the lanes of `value` in the components that are in `mask`.
    pub fn write(&mut self, register: Register, mask: Mask, value: Value) {
        let pointer = self.pointer(register);
        self.store_lanes(pointer, mask, value);
    }

    fn store_lanes(&mut self, pointer: Id, mask: Mask, value: Value) {
        let module = &mut self.module;
        let merged = match value.width {
            4 => value,
            1 => {
                let (old, ty) = (module.load(pointer, 4), module.float_type(4));
                let operands = &[value.id, old.id, mask.lowest() as u32];
                Value { id: module.op(Op::CompositeInsert, ty, operands), width: 4 }
            }
            _ => {
                let old = module.load(pointer, 4);
                let mut picks = [0, 1, 2, 3];
                mask.iter().enumerate().for_each(|(index, lane)| picks[lane] = 4 + index);
                module.shuffle(old, value, &picks)
            }
        };
        module.store(pointer, merged);
    }

    /// The variable that holds the condition code.
    pub fn condition(&mut self) -> Id {
        let module = &mut self.module;
        *self.registers.condition.get_or_insert_with(|| {
            let ty = module.float_type(4);
            let zero = module.null(ty);
            module.variable(StorageClass::Private, ty, Some(zero), "cc")
        })
    }

    pub fn set_condition(&mut self, mask: Mask, value: Value) {
        let condition = self.condition();
        self.store_lanes(condition, mask, value);
    }

    pub fn sampled_image(&mut self, slot: usize, target: Target) -> Id {
        let Writer { module, shader, registers, .. } = self;
        let dimension = Texture::of(target).spirv;
        let [depth, arrayed, multisampled, sampled] = [0, 0, 0, 1];
        let (texel, format) = (module.float_type(1), ImageFormat::Unknown as u32);
        let operands = &[texel, dimension as u32, depth, arrayed, multisampled, sampled, format];
        let image = module.declare(Op::TypeImage, None, operands);
        let ty = module.declare(Op::TypeSampledImage, None, &[image]);
        let variable = *registers.variables.entry((File::Sampler, slot)).or_insert_with(|| {
            let name = registers.sampler_names.remove(&slot).unwrap_or_else(|| format!("s{slot}"));
            let variable = module.variable(StorageClass::UniformConstant, ty, None, &name);
            bind(module, shader, variable, 1 + slot);
            variable
        });
        module.op(Op::Load, ty, &[variable])
    }
}
