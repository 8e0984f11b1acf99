//! Registers as SPIR-V variables: one for each, or an array for a run that is indexed at run time.

use super::module::{Id, Value};
use super::words::MAX_WORDS;
use super::{Writer, held_as};
use crate::bits::Bits;
use crate::emit::arrays::Arrays;
use crate::emit::errors::too_large;
use crate::emit::few::Few;
use crate::il::{File, Mask, Register, Relative, Selector, Source};
use crate::{Diagnostic, ScalarKind};
use rustc_hash::FxHashMap;
use spirv::{GlslStd450Op as Glsl, Op, StorageClass};

/// One instruction lists all of a constant array's elements, after three other words.
const MAX_CONSTANT_ARRAY: usize = MAX_WORDS - 3;

pub(super) struct Registers {
    /// By file, first register and kind. Each is made when it is first needed.
    variables: FxHashMap<(File, usize, ScalarKind), Id>,
    condition: Option<Id>,
}

impl Registers {
    pub fn new(arrays: &Arrays) -> Result<Registers, Diagnostic> {
        if arrays.in_file(File::Constant).iter().any(|run| run.len() > MAX_CONSTANT_ARRAY) {
            return Err(too_large("SPIR-V"));
        }
        Ok(Registers { variables: FxHashMap::default(), condition: None })
    }

    /// How many variables have been made.
    pub fn count(&self) -> usize {
        self.variables.len()
    }
}

impl Writer<'_> {
    /// The private variable that holds a register, or with `length` the array that starts at it.
    fn private(&mut self, file: File, first: usize, kind: ScalarKind, length: Option<usize>) -> Id {
        let Writer { module, shader, registers, .. } = self;
        *registers.variables.entry((file, first, kind)).or_insert_with(|| {
            let mut ty = module.vector_type(kind, 4);
            if let Some(length) = length {
                let operands = &[ty, module.int(length as u32)];
                ty = module.declare(Op::TypeArray, None, operands);
            }
            let initial = match (file, length) {
                (File::Constant, Some(length)) => {
                    let values = shader.constants[first..][..length].iter();
                    let elements: Vec<Id> = values.map(|bits| module.constant(kind, bits).id).collect();
                    module.declare(Op::ConstantComposite, Some(ty), &elements)
                }
                _ => module.null(ty),
            };
            let suffix = if kind == ScalarKind::Float { "" } else { "_bits" };
            let name = format!("{}{first}{suffix}", char::from(file.letter()));
            module.variable(StorageClass::Private, ty, Some(initial), &name)
        })
    }

    /// The clamped choice of a relative operand, as a float.
    pub fn choice(&mut self, relative: Relative) -> Value {
        let address = Source::new(Register::new(File::Address, relative.address));
        let choice =
            self.read(address, ScalarKind::Float, Mask::only(relative.component.into()), ScalarKind::Float);
        self.module.clamp(choice, f32::from(relative.length - 1))
    }

    /// The index of a register in the array that starts at `first`.
    pub fn element(&mut self, register: Register, first: usize) -> Id {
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

    /// A pointer to a register, and the kind of its components, which is `held` unless the host lays it out.
    fn pointer(&mut self, register: Register, held: ScalarKind) -> (Id, ScalarKind) {
        let Register { file, index, .. } = register;
        let (class, (path, kind)) = match file {
            File::Uniform => (StorageClass::Uniform, self.uniform_path(register)),
            File::Block => (StorageClass::Uniform, self.block_path(register)),
            _ => {
                let Some(run) = self.arrays.find(file, index) else {
                    return (self.private(file, index.into(), held, None), held);
                };
                let array = self.private(file, run.start, held, Some(run.len()));
                (StorageClass::Private, (Few::from_iter([array, self.element(register, run.start)]), held))
            }
        };
        let pointee = self.module.vector_type(kind, 4);
        let ty = self.module.pointer_type(class, pointee);
        (self.module.op(Op::AccessChain, ty, &path), kind)
    }

    /// Some lanes of one of an instruction's sources, as the kind of number that it works on.
    pub fn source(&mut self, index: usize, number: usize, mask: Mask) -> Value {
        let instruction = &self.shader.instructions[index];
        let (source, wanted) =
            (instruction.sources[number], self.integers.are_wanted(index, instruction, number));
        // A constant array is declared as each kind that it is read as.
        let is_held_so = if source.register.file == File::Constant {
            wanted
        } else {
            self.integers.in_source(index, number)
        };
        self.read(source, held_as(is_held_so), mask, held_as(wanted))
    }

    /// The lanes of a source that are in `mask`, side by side.
    pub fn read(&mut self, source: Source, held: ScalarKind, mask: Mask, wanted: ScalarKind) -> Value {
        // A `SWZ` of zeros and ones reads nothing, and its uniform may have been left out.
        let is_numbers = mask.iter().all(|lane| source.swizzle[lane].component().is_none());
        let values = match is_numbers {
            true => Source { register: Register::new(File::Constant, 0), ..source }.constant_value(&[[0; 4]]),
            false => source.constant_value(&self.shader.constants),
        };
        if let Some(values) = values {
            let bits: Few<u32> = mask.iter().map(|lane| values[lane].to_bits()).collect();
            return self.module.constant(wanted, &bits);
        }
        let (pointer, kind) = self.pointer(source.register, held);
        let module = &mut self.module;
        let whole = module.load(pointer, kind, 4);
        let picks: Few<usize> = mask.iter().map(|lane| source.swizzle[lane] as usize).collect();
        let has_numbers = picks.iter().any(|&pick| pick >= Selector::Zero as usize);
        let numbers = if has_numbers { module.constant(kind, &[0.0, 1.0].map(f32::to_bits)) } else { whole };
        let value = module.shuffle(whole, numbers, &picks);
        let value = module.cast(value, wanted);
        match wanted {
            ScalarKind::Float => self.with_float_modifiers(value, source, mask),
            _ => self.with_sign_bits(value, source, mask),
        }
    }

    /// A copy may move a negated float beside an integer, which no arithmetic on floats may touch.
    fn with_sign_bits(&mut self, mut value: Value, source: Source, mask: Mask) -> Value {
        let (module, negated) = (&mut self.module, Mask::from_bits(source.negate) & mask);
        if source.absolute {
            let kept = module.constant(value.kind, &[!Bits::SIGN; 4][..value.width]);
            value = module.lanewise(Op::BitwiseAnd, &[value, kept]);
        }
        if !negated.is_empty() {
            let signs: Few<u32> =
                mask.iter().map(|lane| Bits::SIGN * u32::from(negated.contains(lane))).collect();
            let signs = module.constant(value.kind, &signs);
            value = module.lanewise(Op::BitwiseXor, &[value, signs]);
        }
        value
    }

    fn with_float_modifiers(&mut self, mut value: Value, source: Source, mask: Mask) -> Value {
        let module = &mut self.module;
        if source.absolute {
            value = module.call(Glsl::FAbs, &[value]);
        }
        let negated = Mask::from_bits(source.negate) & mask;
        if negated == mask {
            value = module.lanewise(Op::FNegate, &[value]);
        } else if !negated.is_empty() {
            let signs: Few<f32> =
                mask.iter().map(|lane| if negated.contains(lane) { -1.0 } else { 1.0 }).collect();
            let signs = module.floats(&signs);
            value = module.lanewise(Op::FMul, &[value, signs]);
        }
        value
    }

    /// Stores the lanes of `value` in the components that are in `mask`.
    pub fn write(&mut self, register: Register, held: ScalarKind, mask: Mask, value: Value) {
        let ((pointer, _), value) = (self.pointer(register, held), self.module.cast(value, held));
        self.store_lanes(pointer, mask, value);
    }

    fn store_lanes(&mut self, pointer: Id, mask: Mask, value: Value) {
        let module = &mut self.module;
        let merged = match value.width {
            4 => value,
            1 => {
                let old = module.load(pointer, value.kind, 4);
                module.exact_op(Op::CompositeInsert, value.kind, 4, &[value.id, old.id, mask.lowest() as u32])
            }
            _ => {
                let old = module.load(pointer, value.kind, 4);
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
}
