//! Checks routines and instructions.

use super::{Culprit, Fault, MAX_CANDIDATES, is_identifier, require};
use crate::il::text::is_block_label;
use crate::il::{
    Class, DataType, File, Instruction, Opcode, Owners, Property, Register, Selector, Shader, Shape, Target,
    lanes,
};
use crate::{BasicType, ScalarKind, Stage};
use rustc_hash::FxHashSet;
use std::ops::Range;

struct Checker<'a> {
    shader: &'a Shader,
    owners: &'a Owners,
    /// The registers of each element of each used block, in order.
    block_ranges: &'a [Range<usize>],
    sampler_types: Vec<Option<BasicType>>,
    candidates: usize,
    /// The instructions that opened the regions around the current one.
    open: Vec<usize>,
    loops: usize,
}

pub(super) fn verify(shader: &Shader, owners: &Owners, block_ranges: &[Range<usize>]) -> Result<(), Fault> {
    routines(shader)?;
    let sampler_types = shader.sampler_types();
    let mut checker =
        Checker { shader, owners, block_ranges, sampler_types, candidates: 0, open: Vec::new(), loops: 0 };
    for (routine_index, routine) in shader.routines.iter().enumerate() {
        for index in routine.instructions.clone() {
            let culprit = Culprit::Instruction(index);
            culprit.blame(checker.operands(&shader.instructions[index]))?;
            culprit.blame(checker.flow(routine_index, index))?;
        }
        if let Some(&index) = checker.open.last() {
            let opener = shader.instructions[index].opcode.mnemonic();
            return Culprit::Instruction(index).blame(Err(format!("this `{opener}` is never closed")));
        }
    }
    Ok(())
}

fn routines(shader: &Shader) -> Result<(), Fault> {
    let mut names = FxHashSet::default();
    let mut covered = 0;
    for (index, routine) in shader.routines.iter().enumerate() {
        let (name, range) = (&routine.name, &routine.instructions);
        let mut check = || {
            require!(is_identifier(name) && !is_block_label(name), "this is no name for a routine");
            require!(index > 0 || name == "main", "the first routine must be `main`");
            require!(names.insert(name), "`{name}` is defined twice");
            require!(
                range.start == covered && (covered..=shader.instructions.len()).contains(&range.end),
                "`{name}` must start where the routine before it ends"
            );
            Ok(())
        };
        Culprit::Routine(index).blame(check())?;
        covered = range.end;
    }
    if covered < shader.instructions.len() {
        return Culprit::Instruction(covered).blame(Err("this instruction is in no routine".into()));
    }
    Ok(())
}

/// The instruction with only the fields that its opcode uses.
fn without_unused_fields(instruction: &Instruction) -> Instruction {
    let opcode = instruction.opcode;
    let mut kept = Instruction::new(opcode);
    kept.sources[..opcode.source_count()].copy_from_slice(instruction.sources());
    if opcode.has_destination() {
        kept.destination = instruction.destination;
    }
    let gives_floats = opcode.class() != Class::Flow && opcode.result_type() != DataType::Integer;
    if gives_floats {
        kept.precision = instruction.precision;
    }
    if gives_floats && opcode != Opcode::Arl {
        (kept.saturate, kept.sets_condition) = (instruction.saturate, instruction.sets_condition);
    }
    if let Some(sampling) = opcode.sampling() {
        (kept.sampler, kept.target) = (instruction.sampler, instruction.target);
        let axes = sampling.offset_axes(instruction.target);
        kept.offset[..axes].copy_from_slice(&instruction.offset[..axes]);
    }
    if opcode.shape() == Shape::Conditional {
        kept.condition = instruction.condition;
    }
    if opcode == Opcode::Cal {
        kept.callee = instruction.callee;
    }
    kept
}

fn only_components(swizzle: [Selector; 4]) -> bool {
    swizzle.iter().all(|selector| selector.component().is_some())
}

impl Checker<'_> {
    fn operands(&mut self, instruction: &Instruction) -> Result<(), String> {
        let (opcode, name) = (instruction.opcode, instruction.opcode.mnemonic());
        require!(
            *instruction == without_unused_fields(instruction),
            "`{name}` takes no such suffix or operand"
        );
        let fragment_only = opcode.has(Property::FragmentOnly);
        require!(!fragment_only || self.shader.stage == Stage::Fragment, "`{name}` needs a fragment shader");
        require!(only_components(instruction.condition.swizzle), "a condition can only select lanes");

        if opcode.has_destination() {
            let (register, mask) = (instruction.destination.register, instruction.destination.mask);
            require!((1..16).contains(&mask), "the write mask must name a component");
            if matches!(opcode, Opcode::Arl | Opcode::Loop) {
                let is_address = register.file == File::Address && register.relative.is_none();
                require!(is_address, "`{name}` must write an address register directly");
            } else {
                let is_writable = matches!(register.file, File::Temp | File::Output);
                require!(is_writable, "`{name}` must write a temporary or an output");
            }
            self.register(register, mask)?;
        }
        for (index, source) in instruction.sources().iter().enumerate() {
            let is_value = !matches!(source.register.file, File::Sampler | File::Address);
            require!(is_value, "a sampler or address register cannot be read as a value");
            if opcode == Opcode::Swz {
                require!(!source.absolute && source.negate < 16, "`SWZ` takes no absolute value");
            } else {
                let is_plain = only_components(source.swizzle) && matches!(source.negate, 0 | 0b1111);
                require!(is_plain, "only `SWZ` can select 0 or 1, or negate single lanes");
            }
            let is_integer = opcode.source_type(index) == DataType::Integer;
            require!(
                !is_integer || (source.negate, source.absolute) == (0, false),
                "an integer takes no `-` or `|`"
            );
            self.register(source.register, instruction.components_read(index))?;
        }
        if let Some(sampling) = opcode.sampling() {
            require!(sampling.suits(instruction.target), "`{name}` cannot read that kind of texture");
            require!(instruction.sampler.file == File::Sampler, "`{name}` needs a sampler");
            self.register(instruction.sampler, 1)?;
            let texel_of = |slot: usize| self.sampler_types[slot].and_then(BasicType::texel_kind);
            let texel = texel_of(instruction.sampler.index.into());
            let has_suffix =
                instruction.precision.is_some() || instruction.saturate || instruction.sets_condition;
            require!(texel == Some(ScalarKind::Float) || !has_suffix, "a lookup of integers takes no suffix");
            for slot in instruction.sampler.candidates() {
                let target = self.sampler_types[slot].and_then(Target::of);
                require!(
                    (target, texel_of(slot)) == (Some(instruction.target), texel),
                    "`s{slot}` is not a sampler of that kind"
                );
            }
        }
        Ok(())
    }

    fn register(&mut self, register: Register, components: u8) -> Result<(), String> {
        let (file, letter) = (register.file, char::from(register.file.letter()));
        let mut last = usize::from(register.index);
        if let Some(relative) = register.relative {
            require!(relative.address < self.shader.addresses, "`a{}` is not declared", relative.address);
            require!(relative.component < 4, "an index must be one component");
            require!(relative.length > 0 && relative.stride > 0, "a length or stride cannot be 0");
            self.candidates += usize::from(relative.length);
            require!(self.candidates <= MAX_CANDIDATES, "relative operands reach too many registers");
            last += usize::from(relative.length - 1) * usize::from(relative.stride);
        }
        if matches!(file, File::Temp | File::Address | File::Constant) {
            let count = self.shader.register_count(file).min(super::MAX_REGISTERS as usize);
            require!(last < count, "`{letter}{last}` is not declared");
            return Ok(());
        }
        if file == File::Block {
            let first = usize::from(register.index);
            let block = self.block_ranges.get(self.block_ranges.partition_point(|range| range.end <= first));
            require!(block.is_some_and(|range| range.start <= first), "no block is declared at `u{first}`");
            require!(
                block.is_some_and(|range| last < range.end),
                "`u{last}` is outside the block of `u{first}`"
            );
            return Ok(());
        }
        let owner = self.owners.of(register, components);
        let may_alias = file == File::Input && self.owners.aliased;
        require!(owner.is_some(), "no variable is declared at that part of `{letter}{}`", register.index);
        require!(components != 0 || register.relative.is_none(), "a relative operand must read something");
        for index in register.candidates() {
            for component in lanes(components) {
                let other = self.owners.at(file, index, component);
                require!(
                    other == owner || (may_alias && other.is_some()),
                    "`{letter}{index}.{}` is outside `{}`",
                    char::from(b"xyzw"[component]),
                    owner.map_or("", |owner| &self.shader.variables[owner].name)
                );
            }
        }
        Ok(())
    }

    fn flow(&mut self, routine: usize, index: usize) -> Result<(), String> {
        let instruction = &self.shader.instructions[index];
        let name = instruction.opcode.mnemonic();
        match instruction.opcode {
            Opcode::If => self.open.push(index),
            Opcode::Else => {
                self.close(name, &[Opcode::If])?;
                self.open.push(index);
            }
            Opcode::EndIf => self.close(name, &[Opcode::If, Opcode::Else])?,
            Opcode::Rep | Opcode::Loop => {
                let count = &instruction.sources[0];
                let is_constant = count.register.file == File::Constant && count.register.relative.is_none();
                require!(is_constant, "`{name}` must read its count directly from a constant");
                let trips = self.shader.loop_control(instruction)[0];
                require!(trips.is_nan() || trips <= u32::MAX as f32, "a loop can run at most 2^32 times");
                self.open.push(index);
                self.loops += 1;
            }
            Opcode::EndRep | Opcode::EndLoop => {
                let opener = if instruction.opcode == Opcode::EndRep { Opcode::Rep } else { Opcode::Loop };
                self.close(name, &[opener])?;
                self.loops -= 1;
            }
            Opcode::Brk | Opcode::Cont => {
                require!(self.loops > 0, "`{name}` must be in a loop");
            }
            Opcode::Cal => {
                let later = routine + 1..self.shader.routines.len();
                require!(later.contains(&instruction.callee.into()), "`CAL` must name a later routine");
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, closer: &str, openers: &[Opcode]) -> Result<(), String> {
        let opener = self.open.pop().map(|index| self.shader.instructions[index].opcode);
        let matches = opener.is_some_and(|opener| openers.contains(&opener));
        require!(matches, "`{closer}` has no matching `{}`", openers[0].mnemonic());
        Ok(())
    }
}
