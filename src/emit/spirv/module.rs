//! A SPIR-V module under construction: its types and constants, each made once, and its blocks.

use super::words::{self, Section, string};
use crate::ScalarKind;
use crate::emit::few::Few;
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, FunctionControl, GlslStd450Op,
    MemoryModel, Op, SelectionControl, StorageClass,
};

pub(super) type Id = u32;

/// The id of the GLSL instruction set, which is the first of every module.
const GLSL: Id = 1;

/// `Uint` is the last kind.
const KINDS: usize = ScalarKind::Uint as usize + 1;

/// A scalar or a vector.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub id: Id,
    pub kind: ScalarKind,
    pub width: usize,
}

fn ids(values: &[Value]) -> Few<Id> {
    values.iter().map(|value| value.id).collect()
}

#[derive(Default)]
pub(super) struct Module {
    capabilities: Vec<Capability>,
    entry_point: Section,
    names: Section,
    decorations: Section,
    /// Types, constants and global variables.
    globals: Section,
    functions: Section,
    /// The blocks of the function being written.
    body: Section,
    /// The types and constants, by their opcode, their type or 0, and their operands.
    declared: FxHashMap<Vec<u32>, Id>,
    /// Room to spell a key of `declared` in.
    key: Vec<u32>,
    /// Nearly every instruction asks for one of these, so they are also kept by kind and width.
    vector_types: [[Option<Id>; 4]; KINDS],
    last_id: Id,
    /// The label of the block being written.
    pub block: Id,
    /// The arithmetic that follows is decorated `RelaxedPrecision`.
    pub relaxed: bool,
    /// The arithmetic that follows is decorated `NoContraction`.
    pub uncontracted: bool,
}

impl Module {
    pub fn new() -> Module {
        let declared = FxHashMap::with_capacity_and_hasher(50, FxBuildHasher);
        Module { capabilities: vec![Capability::Shader], declared, last_id: GLSL, ..Module::default() }
    }

    pub fn finish(self) -> Vec<u32> {
        let mut head = Section::default();
        for capability in self.capabilities {
            head.push(Op::Capability, &[&[capability as u32]]);
        }
        head.push(Op::ExtInstImport, &[&[GLSL], &string("GLSL.std.450")]);
        head.push(Op::MemoryModel, &[&[AddressingModel::Logical as u32, MemoryModel::GLSL450 as u32]]);
        let sections = [head, self.entry_point, self.names, self.decorations, self.globals, self.functions];
        words::module(self.last_id + 1, &sections)
    }

    pub fn id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn ids_taken(&self) -> u32 {
        self.last_id
    }

    pub fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    pub fn entry_point(
        &mut self,
        model: ExecutionModel,
        function: Id,
        interface: &[Id],
        modes: &[ExecutionMode],
    ) {
        self.entry_point.push(Op::EntryPoint, &[&[model as u32, function], &string("main"), interface]);
        for &mode in modes {
            self.entry_point.push(Op::ExecutionMode, &[&[function, mode as u32]]);
        }
    }

    pub fn name(&mut self, id: Id, name: &str) {
        self.names.push(Op::Name, &[&[id], &string(name)]);
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, value: Option<u32>) {
        self.decorations.push(Op::Decorate, &[&[id, decoration as u32], value.as_slice()]);
    }

    /// Names a struct's member and gives it its offset in bytes.
    pub fn member(&mut self, ty: Id, member: u32, name: &str, offset: u32) {
        self.names.push(Op::MemberName, &[&[ty, member], &string(name)]);
        self.decorations.push(Op::MemberDecorate, &[&[ty, member, Decoration::Offset as u32, offset]]);
    }

    /// A new type, constant or global variable.
    pub fn declare_new(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let id = self.id();
        self.globals.push(op, &[ty.as_slice(), &[id], operands]);
        id
    }

    /// A type or constant, which is made only the first time.
    pub fn declare(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        self.key.clear();
        self.key.extend_from_slice(&[op as u32, ty.unwrap_or(0)]);
        self.key.extend_from_slice(operands);
        self.declared.get(&self.key).copied().unwrap_or_else(|| {
            let id = self.declare_new(op, ty, operands);
            self.declared.insert(self.key.clone(), id);
            id
        })
    }

    #[inline]
    pub fn vector_type(&mut self, kind: ScalarKind, width: usize) -> Id {
        self.vector_types[kind as usize][width - 1].unwrap_or_else(|| {
            let id = self.declare_vector_type(kind, width);
            self.vector_types[kind as usize][width - 1] = Some(id);
            id
        })
    }

    fn declare_vector_type(&mut self, kind: ScalarKind, width: usize) -> Id {
        let scalar = match kind {
            ScalarKind::Float => self.declare(Op::TypeFloat, None, &[32]),
            ScalarKind::Int | ScalarKind::Uint => {
                self.declare(Op::TypeInt, None, &[32, (kind == ScalarKind::Int).into()])
            }
            ScalarKind::Bool => self.declare(Op::TypeBool, None, &[]),
            ScalarKind::Sampler => unreachable!("a sampler is no value"),
        };
        match width {
            1 => scalar,
            _ => self.declare(Op::TypeVector, None, &[scalar, width as u32]),
        }
    }

    pub fn float_type(&mut self, width: usize) -> Id {
        self.vector_type(ScalarKind::Float, width)
    }

    pub fn bool_type(&mut self) -> Id {
        self.vector_type(ScalarKind::Bool, 1)
    }

    pub fn int_type(&mut self) -> Id {
        self.vector_type(ScalarKind::Int, 1)
    }

    pub fn void_type(&mut self) -> Id {
        self.declare(Op::TypeVoid, None, &[])
    }

    pub fn block_type(&mut self, name: &str, members: &[Id]) -> Id {
        let ty = self.declare_new(Op::TypeStruct, None, members);
        self.name(ty, name);
        self.decorate(ty, Decoration::Block, None);
        ty
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.declare(Op::TypePointer, None, &[class as u32, pointee])
    }

    pub fn variable(&mut self, class: StorageClass, ty: Id, initial: Option<Id>, name: &str) -> Id {
        let pointer = self.pointer_type(class, ty);
        let operands: Few<u32> = [class as u32].into_iter().chain(initial).collect();
        let id = self.declare_new(Op::Variable, Some(pointer), &operands);
        self.name(id, name);
        id
    }

    pub fn int(&mut self, value: u32) -> Id {
        let ty = self.int_type();
        self.declare(Op::Constant, Some(ty), &[value])
    }

    pub fn truth(&mut self, value: bool) -> Value {
        let ty = self.bool_type();
        let op = if value { Op::ConstantTrue } else { Op::ConstantFalse };
        Value { id: self.declare(op, Some(ty), &[]), kind: ScalarKind::Bool, width: 1 }
    }

    pub fn null(&mut self, ty: Id) -> Id {
        self.declare(Op::ConstantNull, Some(ty), &[])
    }

    /// The numbers that have these bits.
    pub fn constant(&mut self, kind: ScalarKind, bits: &[u32]) -> Value {
        let (scalar, width) = (self.vector_type(kind, 1), bits.len());
        let parts: Few<Id> =
            bits.iter().map(|&bits| self.declare(Op::Constant, Some(scalar), &[bits])).collect();
        let ty = self.vector_type(kind, width);
        let id = if width == 1 { parts[0] } else { self.declare(Op::ConstantComposite, Some(ty), &parts) };
        Value { id, kind, width }
    }

    pub fn floats(&mut self, values: &[f32]) -> Value {
        self.constant(ScalarKind::Float, &values.iter().map(|value| value.to_bits()).collect::<Few<_>>())
    }

    pub fn splat(&mut self, value: f32, width: usize) -> Value {
        self.floats(&[value; 4][..width])
    }

    /// An instruction with no result.
    pub fn statement(&mut self, op: Op, operands: &[u32]) {
        self.body.push(op, &[operands]);
    }

    /// An instruction whose result has an id that was taken beforehand.
    pub fn define(&mut self, id: Id, op: Op, ty: Id, operands: &[u32]) {
        self.body.push(op, &[&[ty, id], operands]);
    }

    pub fn op(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.id();
        self.define(id, op, ty, operands);
        id
    }

    /// An instruction that only moves values, and so has no precision.
    pub fn exact_op(&mut self, op: Op, kind: ScalarKind, width: usize, operands: &[u32]) -> Value {
        let ty = self.vector_type(kind, width);
        Value { id: self.op(op, ty, operands), kind, width }
    }

    /// An instruction that gives one truth value.
    pub fn bool_op(&mut self, op: Op, operands: &[u32]) -> Value {
        self.exact_op(op, ScalarKind::Bool, 1, operands)
    }

    /// An instruction that computes. If it gives floats, it does so at the current precision.
    pub fn typed_op(&mut self, op: Op, kind: ScalarKind, width: usize, operands: &[u32]) -> Value {
        let value = self.exact_op(op, kind, width, operands);
        if self.relaxed && kind == ScalarKind::Float {
            self.decorate(value.id, Decoration::RelaxedPrecision, None);
        }
        if self.uncontracted && matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Dot) {
            self.decorate(value.id, Decoration::NoContraction, None);
        }
        value
    }

    pub fn float_op(&mut self, op: Op, width: usize, operands: &[u32]) -> Value {
        self.typed_op(op, ScalarKind::Float, width, operands)
    }

    /// An operation lane by lane. The result has the type of the last operand.
    pub fn lanewise(&mut self, op: Op, operands: &[Value]) -> Value {
        let Value { kind, width, .. } = operands[operands.len() - 1];
        self.typed_op(op, kind, width, &ids(operands))
    }

    /// As [`Module::lanewise`], for a function of the GLSL instruction set.
    pub fn call(&mut self, function: GlslStd450Op, operands: &[Value]) -> Value {
        let Value { kind, width, .. } = operands[0];
        let operands: Few<u32> =
            [GLSL, function as u32].into_iter().chain(operands.iter().map(|it| it.id)).collect();
        self.typed_op(Op::ExtInst, kind, width, &operands)
    }

    /// The same bits, as another kind of number.
    pub fn cast(&mut self, value: Value, kind: ScalarKind) -> Value {
        if value.kind == kind { value } else { self.exact_op(Op::Bitcast, kind, value.width, &[value.id]) }
    }

    /// Compares numbers, or combines truth values.
    pub fn compare(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.exact_op(op, ScalarKind::Bool, a.width, &[a.id, b.id])
    }

    pub fn compare_with(&mut self, op: Op, a: Value, number: f32) -> Value {
        let number = self.splat(number, a.width);
        self.compare(op, a, number)
    }

    pub fn any(&mut self, truths: Value) -> Value {
        if truths.width == 1 { truths } else { self.bool_op(Op::Any, &[truths.id]) }
    }

    pub fn select(&mut self, truths: Value, then: Value, otherwise: Value) -> Value {
        self.lanewise(Op::Select, &[truths, then, otherwise])
    }

    /// Truth values as the IL holds them: 1 or 0.
    pub fn truths_as_floats(&mut self, truths: Value) -> Value {
        let [one, zero] = [1.0, 0.0].map(|value| self.splat(value, truths.width));
        self.select(truths, one, zero)
    }

    /// Picks lanes of `a`, and from its width on, of `b`. A scalar `a` is repeated.
    pub fn shuffle(&mut self, a: Value, b: Value, picks: &[usize]) -> Value {
        let (kind, width) = (a.kind, picks.len());
        let ty = self.vector_type(kind, width);
        let id = match *picks {
            _ if picks.iter().copied().eq(0..a.width) => a.id,
            _ if a.width == 1 => self.op(Op::CompositeConstruct, ty, &[a.id; 4][..width]),
            [pick] if pick < a.width => self.op(Op::CompositeExtract, ty, &[a.id, pick as u32]),
            [pick] => return self.shuffle(b, b, &[pick - a.width]),
            _ => {
                let picks = picks.iter().map(|&pick| pick as u32);
                self.op(Op::VectorShuffle, ty, &[a.id, b.id].into_iter().chain(picks).collect::<Few<_>>())
            }
        };
        Value { id, kind, width }
    }

    pub fn pick(&mut self, a: Value, picks: &[usize]) -> Value {
        self.shuffle(a, a, picks)
    }

    /// Joins scalars and vectors into a vector.
    pub fn join(&mut self, parts: &[Value]) -> Value {
        let width = parts.iter().map(|part| part.width).sum();
        self.exact_op(Op::CompositeConstruct, parts[0].kind, width, &ids(parts))
    }

    pub fn load(&mut self, pointer: Id, kind: ScalarKind, width: usize) -> Value {
        self.exact_op(Op::Load, kind, width, &[pointer])
    }

    pub fn store(&mut self, pointer: Id, value: Value) {
        self.statement(Op::Store, &[pointer, value.id]);
    }

    fn begin_block(&mut self, label: Id) {
        self.statement(Op::Label, &[label]);
        self.block = label;
    }

    /// Ends the block being written, and starts the one with this label.
    pub fn end_block(&mut self, terminator: Op, operands: &[u32], next: Id) {
        self.statement(terminator, operands);
        self.begin_block(next);
    }

    pub fn branch(&mut self, target: Id, next: Id) {
        self.end_block(Op::Branch, &[target], next);
    }

    /// Starts the first arm of a selection, and gives the label where its arms meet.
    pub fn begin_selection(&mut self, condition: Value, otherwise: Option<Id>) -> Id {
        let (then, merge) = (self.id(), self.id());
        self.statement(Op::SelectionMerge, &[merge, SelectionControl::NONE.bits()]);
        self.end_block(Op::BranchConditional, &[condition.id, then, otherwise.unwrap_or(merge)], then);
        merge
    }

    pub fn begin_function(&mut self) {
        let label = self.id();
        self.begin_block(label);
    }

    pub fn end_function(&mut self, id: Id, name: &str) {
        self.statement(Op::Return, &[]);
        self.statement(Op::FunctionEnd, &[]);
        self.name(id, name);
        let void = self.void_type();
        let ty = self.declare(Op::TypeFunction, None, &[void]);
        self.functions.push(Op::Function, &[&[void, id, FunctionControl::NONE.bits(), ty]]);
        self.functions.append(&mut self.body);
    }
}
