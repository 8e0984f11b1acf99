//! A SPIR-V module under construction: its types and constants, each made once, and its blocks.

use rspirv::binary::Assemble;
use rspirv::dr::{self, Operand};
use rspirv::spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, FunctionControl, GlslStd450Op,
    MemoryModel, Op, SelectionControl, StorageClass,
};
use rustc_hash::FxHashMap;

pub(super) type Id = u32;

/// Characters kept of a name. An instruction holds at most 65,535 words.
const MAX_NAME: usize = 1024;

/// A float or a truth value, or a vector of them.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub id: Id,
    pub width: usize,
}

pub(super) fn ids(ids: impl IntoIterator<Item = Id>) -> Vec<Operand> {
    ids.into_iter().map(Operand::IdRef).collect()
}

fn text(name: &str) -> Operand {
    Operand::LiteralString(name.chars().take(MAX_NAME).collect())
}

pub(super) struct Module {
    module: dr::Module,
    /// The blocks of the function being written, and the instructions of its last one.
    blocks: Vec<dr::Block>,
    code: Vec<dr::Instruction>,
    declared: FxHashMap<dr::Instruction, Id>,
    last_id: Id,
    glsl: Id,
    /// The label of the block being written.
    pub block: Id,
    /// Decorations for the arithmetic that follows.
    pub relaxed: bool,
    pub uncontracted: bool,
}

impl Module {
    pub fn new() -> Module {
        let mut module = dr::Module::new();
        let glsl = 1;
        module.ext_inst_imports =
            vec![dr::Instruction::new(Op::ExtInstImport, None, Some(glsl), vec![text("GLSL.std.450")])];
        let model = vec![AddressingModel::Logical.into(), MemoryModel::GLSL450.into()];
        module.memory_model = Some(statement(Op::MemoryModel, model));
        let (blocks, code, declared) = Default::default();
        let mut module = Module {
            module,
            blocks,
            code,
            declared,
            last_id: glsl,
            glsl,
            block: 0,
            relaxed: false,
            uncontracted: false,
        };
        module.require(Capability::Shader);
        module
    }

    pub fn finish(mut self) -> Vec<u32> {
        let mut header = dr::ModuleHeader::new(self.last_id + 1);
        header.set_version(1, 0);
        self.module.header = Some(header);
        self.module.assemble()
    }

    pub fn id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn ids_taken(&self) -> u32 {
        self.last_id
    }

    pub fn require(&mut self, capability: Capability) {
        let instruction = statement(Op::Capability, vec![capability.into()]);
        if !self.module.capabilities.contains(&instruction) {
            self.module.capabilities.push(instruction);
        }
    }

    pub fn entry_point(
        &mut self,
        model: ExecutionModel,
        function: Id,
        interface: &[Id],
        modes: &[ExecutionMode],
    ) {
        let operands =
            [vec![model.into(), Operand::IdRef(function), text("main")], ids(interface.iter().copied())];
        self.module.entry_points.push(statement(Op::EntryPoint, operands.concat()));
        let set =
            |&mode: &ExecutionMode| statement(Op::ExecutionMode, vec![Operand::IdRef(function), mode.into()]);
        self.module.execution_modes.extend(modes.iter().map(set));
    }

    pub fn name(&mut self, id: Id, name: &str) {
        self.module.debug_names.push(statement(Op::Name, vec![Operand::IdRef(id), text(name)]));
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, value: Option<Operand>) {
        let operands = [Operand::IdRef(id), decoration.into()].into_iter().chain(value);
        self.module.annotations.push(statement(Op::Decorate, operands.collect()));
    }

    /// Names a struct's member and gives it its offset in bytes.
    pub fn member(&mut self, ty: Id, member: u32, name: &str, offset: u32) {
        let subject = [Operand::IdRef(ty), member.into()];
        self.module.debug_names.push(statement(Op::MemberName, [&subject[..], &[text(name)]].concat()));
        let offset = [&subject[..], &[Decoration::Offset.into(), offset.into()]].concat();
        self.module.annotations.push(statement(Op::MemberDecorate, offset));
    }

    /// A new type, constant or global variable.
    pub fn declare_new(&mut self, op: Op, ty: Option<Id>, operands: Vec<Operand>) -> Id {
        let id = self.id();
        self.module.types_global_values.push(dr::Instruction::new(op, ty, Some(id), operands));
        id
    }

    /// A type or constant, which is made only the first time.
    pub fn declare(&mut self, op: Op, ty: Option<Id>, operands: Vec<Operand>) -> Id {
        let key = dr::Instruction::new(op, ty, None, operands);
        self.declared.get(&key).copied().unwrap_or_else(|| {
            let id = self.declare_new(op, ty, key.operands.clone());
            self.declared.insert(key, id);
            id
        })
    }

    fn vector_type(&mut self, scalar: Id, width: usize) -> Id {
        match width {
            1 => scalar,
            _ => self.declare(Op::TypeVector, None, vec![Operand::IdRef(scalar), (width as u32).into()]),
        }
    }

    pub fn float_type(&mut self, width: usize) -> Id {
        let scalar = self.declare(Op::TypeFloat, None, vec![32u32.into()]);
        self.vector_type(scalar, width)
    }

    pub fn bool_type(&mut self, width: usize) -> Id {
        let scalar = self.declare(Op::TypeBool, None, vec![]);
        self.vector_type(scalar, width)
    }

    pub fn int_type(&mut self) -> Id {
        self.declare(Op::TypeInt, None, vec![32u32.into(), 1u32.into()])
    }

    pub fn void_type(&mut self) -> Id {
        self.declare(Op::TypeVoid, None, vec![])
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.declare(Op::TypePointer, None, vec![class.into(), Operand::IdRef(pointee)])
    }

    pub fn variable(&mut self, class: StorageClass, ty: Id, initial: Option<Id>, name: &str) -> Id {
        let pointer = self.pointer_type(class, ty);
        let id = self.declare_new(Op::Variable, Some(pointer), [vec![class.into()], ids(initial)].concat());
        self.name(id, name);
        id
    }

    pub fn int(&mut self, value: u32) -> Id {
        let ty = self.int_type();
        self.declare(Op::Constant, Some(ty), vec![value.into()])
    }

    pub fn null(&mut self, ty: Id) -> Id {
        self.declare(Op::ConstantNull, Some(ty), vec![])
    }

    pub fn floats(&mut self, values: &[f32]) -> Value {
        let (scalar, width) = (self.float_type(1), values.len());
        let scalar = |value: &f32| self.declare(Op::Constant, Some(scalar), vec![value.to_bits().into()]);
        let parts: Vec<Id> = values.iter().map(scalar).collect();
        let ty = self.float_type(width);
        let id =
            if width == 1 { parts[0] } else { self.declare(Op::ConstantComposite, Some(ty), ids(parts)) };
        Value { id, width }
    }

    pub fn splat(&mut self, value: f32, width: usize) -> Value {
        self.floats(&[value; 4][..width])
    }

    /// An instruction with no result.
    pub fn statement(&mut self, op: Op, operands: Vec<Operand>) {
        self.code.push(statement(op, operands));
    }

    /// An instruction whose result has an id that was taken beforehand.
    pub fn define(&mut self, id: Id, op: Op, ty: Id, operands: Vec<Operand>) {
        self.code.push(dr::Instruction::new(op, Some(ty), Some(id), operands));
    }

    pub fn op(&mut self, op: Op, ty: Id, operands: Vec<Operand>) -> Id {
        let id = self.id();
        self.define(id, op, ty, operands);
        id
    }

    /// An instruction that gives floats, at the current precision.
    pub fn float_op(&mut self, op: Op, width: usize, operands: Vec<Operand>) -> Value {
        let ty = self.float_type(width);
        let id = self.op(op, ty, operands);
        if self.relaxed {
            self.decorate(id, Decoration::RelaxedPrecision, None);
        }
        if self.uncontracted && matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Dot) {
            self.decorate(id, Decoration::NoContraction, None);
        }
        Value { id, width }
    }

    /// An operation on floats, lane by lane. The result is as wide as the first operand.
    pub fn lanewise(&mut self, op: Op, operands: &[Value]) -> Value {
        self.float_op(op, operands[0].width, ids(operands.iter().map(|value| value.id)))
    }

    /// As [`Module::lanewise`], for a function of the GLSL instruction set.
    pub fn call(&mut self, function: GlslStd450Op, operands: &[Value]) -> Value {
        let head = vec![Operand::IdRef(self.glsl), Operand::LiteralExtInstInteger(function as u32)];
        let arguments = ids(operands.iter().map(|value| value.id));
        self.float_op(Op::ExtInst, operands[0].width, [head, arguments].concat())
    }

    /// Compares floats, or combines truth values.
    pub fn compare(&mut self, op: Op, a: Value, b: Value) -> Value {
        let ty = self.bool_type(a.width);
        Value { id: self.op(op, ty, ids([a.id, b.id])), width: a.width }
    }

    pub fn compare_with(&mut self, op: Op, a: Value, number: f32) -> Value {
        let number = self.splat(number, a.width);
        self.compare(op, a, number)
    }

    pub fn any(&mut self, truths: Value) -> Value {
        let ty = self.bool_type(1);
        Value {
            id: if truths.width == 1 { truths.id } else { self.op(Op::Any, ty, ids([truths.id])) },
            width: 1,
        }
    }

    pub fn select(&mut self, truths: Value, then: Value, otherwise: Value) -> Value {
        self.lanewise(Op::Select, &[truths, then, otherwise])
    }

    /// Picks lanes of `a`, and from its width on, of `b`. A scalar `a` is repeated.
    pub fn shuffle(&mut self, a: Value, b: Value, picks: &[usize]) -> Value {
        let width = picks.len();
        let ty = self.float_type(width);
        let literals = picks.iter().map(|&pick| Operand::from(pick as u32));
        let id = match *picks {
            _ if picks.iter().copied().eq(0..a.width) => a.id,
            _ if a.width == 1 => self.op(Op::CompositeConstruct, ty, ids(vec![a.id; width])),
            [pick] if pick < a.width => {
                self.op(Op::CompositeExtract, ty, vec![Operand::IdRef(a.id), (pick as u32).into()])
            }
            [pick] => return self.shuffle(b, b, &[pick - a.width]),
            _ => self.op(Op::VectorShuffle, ty, ids([a.id, b.id]).into_iter().chain(literals).collect()),
        };
        Value { id, width }
    }

    pub fn pick(&mut self, a: Value, picks: &[usize]) -> Value {
        self.shuffle(a, a, picks)
    }

    /// Joins scalars and vectors into a vector.
    pub fn join(&mut self, parts: &[Value]) -> Value {
        let width = parts.iter().map(|part| part.width).sum();
        let ty = self.float_type(width);
        Value { id: self.op(Op::CompositeConstruct, ty, ids(parts.iter().map(|part| part.id))), width }
    }

    pub fn load(&mut self, pointer: Id, width: usize) -> Value {
        let ty = self.float_type(width);
        Value { id: self.op(Op::Load, ty, ids([pointer])), width }
    }

    pub fn store(&mut self, pointer: Id, value: Value) {
        self.statement(Op::Store, ids([pointer, value.id]));
    }

    /// Ends the block being written, and starts the one with this label.
    pub fn end_block(&mut self, terminator: Op, operands: Vec<Operand>, next: Id) {
        self.statement(terminator, operands);
        let label = Some(dr::Instruction::new(Op::Label, None, Some(self.block), vec![]));
        self.blocks.push(dr::Block { label, instructions: std::mem::take(&mut self.code) });
        self.block = next;
    }

    pub fn branch(&mut self, target: Id, next: Id) {
        self.end_block(Op::Branch, ids([target]), next);
    }

    /// Starts the first arm of a selection, and gives the label where its arms meet.
    pub fn begin_selection(&mut self, condition: Value, otherwise: Option<Id>) -> Id {
        let (then, merge) = (self.id(), self.id());
        self.statement(Op::SelectionMerge, vec![Operand::IdRef(merge), SelectionControl::NONE.into()]);
        self.end_block(Op::BranchConditional, ids([condition.id, then, otherwise.unwrap_or(merge)]), then);
        merge
    }

    pub fn begin_function(&mut self) {
        self.block = self.id();
    }

    pub fn end_function(&mut self, id: Id, name: &str) {
        self.end_block(Op::Return, vec![], 0);
        self.name(id, name);
        let void = self.void_type();
        let ty = self.declare(Op::TypeFunction, None, ids([void]));
        let operands = vec![FunctionControl::NONE.into(), Operand::IdRef(ty)];
        self.module.functions.push(dr::Function {
            def: Some(dr::Instruction::new(Op::Function, Some(void), Some(id), operands)),
            end: Some(statement(Op::FunctionEnd, vec![])),
            parameters: Vec::new(),
            blocks: std::mem::take(&mut self.blocks),
        });
    }
}

fn statement(op: Op, operands: Vec<Operand>) -> dr::Instruction {
    dr::Instruction::new(op, None, None, operands)
}
