//! Reorders a fragment program so that it has few texture indirections, at the price of temporaries.
//!
//! Reusing a temporary ties lookups together that share no value. So each value gets a temporary of its
//! own, each instruction moves to the earliest phase that it can run in, and the temporaries are shared
//! again. Even phases hold lookups and odd ones arithmetic, so each pair is at most one indirection.

use super::builder::Lowered;
use super::operand::{Sink, components_read};
use super::profile::{indirections, is_texture_instruction};
use crate::il::{File, Instruction, Mask, Register};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A temporary or an output, once no temporary is reused. Writes that one operand reads together share
/// a temporary, which is named by the index of one of them.
type Name = (File, usize);

/// The names in one instruction's operands. Inputs, parameters and operands that read nothing have none.
#[derive(Clone, Copy)]
struct Names {
    result: Option<Name>,
    sources: [Option<Name>; 3],
}

/// Leaves the code as it is if that gains nothing, or needs more temporaries than can be numbered.
pub(super) fn group_lookups(code: &mut Lowered) {
    let names = names(&code.instructions);
    let phases = phases(&code.instructions, &names);
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&index| phases[index]);
    if let Some(instructions) = allocate(&code.instructions, &names, &order)
        && indirections(&instructions) < indirections(&code.instructions)
    {
        code.origins = order.iter().map(|&index| code.origins[index]).collect();
        code.instructions = instructions;
    }
}

fn names(code: &[Instruction]) -> Vec<Names> {
    let mut parents: Vec<usize> = (0..code.len()).collect();
    let root = |parents: &mut [usize], mut index: usize| {
        while parents[index] != index {
            parents[index] = parents[parents[index]];
            index = parents[index];
        }
        index
    };
    let mut writers: FxHashMap<(u16, usize), usize> = FxHashMap::default();
    let mut names = Vec::with_capacity(code.len());
    for (index, instruction) in code.iter().enumerate() {
        let mut sources = [None; 3];
        for (operand, source) in instruction.sources().iter().enumerate() {
            let Register { file: File::Temp, index: number, .. } = source.register else { continue };
            let read = components_read(instruction, operand).iter().map(|lane| writers[&(number, lane)]);
            let joined = read.reduce(|first, second| {
                let (first, second) = (root(&mut parents, first), root(&mut parents, second));
                parents[second] = first;
                first
            });
            sources[operand] = joined.map(|writer| (File::Temp, writer));
        }
        let result = instruction.writes().map(|(Register { file, index: number, .. }, mask)| {
            if file != File::Temp {
                return (file, number.into());
            }
            writers.extend(Mask::from_bits(mask).iter().map(|lane| ((number, lane), index)));
            (file, index)
        });
        names.push(Names { result, sources });
    }
    for Names { result, sources } in &mut names {
        for (_, writer) in sources.iter_mut().chain([result]).flatten().filter(|name| name.0 == File::Temp) {
            *writer = root(&mut parents, *writer);
        }
    }
    names
}

/// The latest phases in which each component of a name has been written, and read or written.
#[derive(Default)]
struct History {
    written: [Option<usize>; 4],
    touched: [usize; 4],
}

fn phases(code: &[Instruction], names: &[Names]) -> Vec<usize> {
    let mut histories: FxHashMap<Name, History> = FxHashMap::default();
    let phase = |(instruction, names): (&Instruction, &Names)| {
        let is_lookup = is_texture_instruction(instruction);
        let read =
            (0..3).filter_map(|index| Some((names.sources[index]?, components_read(instruction, index))));
        let written = names.result.map(|name| (name, Sink::of(instruction).mask));
        let mut earliest = 0;
        for (name, mask) in read.clone() {
            // ARB makes a lookup depend on every component of its coordinate's register.
            let writes = (if is_lookup { Mask::ALL } else { mask })
                .iter()
                .filter_map(|lane| histories[&name].written[lane]);
            earliest = writes.fold(earliest, |earliest, phase| earliest.max(phase + usize::from(is_lookup)));
        }
        if let Some((name, mask)) = written {
            let history = histories.entry(name).or_default();
            earliest = mask.iter().fold(earliest, |earliest, lane| earliest.max(history.touched[lane]));
        }
        let phase = if is_lookup { earliest.next_multiple_of(2) } else { earliest | 1 };
        for (name, mask) in read.chain(written) {
            let touched = &mut histories.entry(name).or_default().touched;
            mask.iter().for_each(|lane| touched[lane] = touched[lane].max(phase));
        }
        if let Some((name, mask)) = written {
            let history = histories.entry(name).or_default();
            mask.iter().for_each(|lane| history.written[lane] = Some(phase));
        }
        phase
    };
    code.iter().zip(names).map(phase).collect()
}

/// The instructions in their new order, with the lowest free temporary for each name.
fn allocate(code: &[Instruction], names: &[Names], order: &[usize]) -> Option<Vec<Instruction>> {
    let temporary = |name: Option<Name>| name.filter(|name| name.0 == File::Temp).map(|name| name.1);
    let temporaries =
        |index: usize| names[index].sources.into_iter().chain([names[index].result]).filter_map(temporary);
    let mut last_use = vec![0; code.len()];
    order.iter().for_each(|&index| temporaries(index).for_each(|name| last_use[name] = index));

    let (mut registers, mut free, mut fresh) = (vec![None; code.len()], BinaryHeap::new(), 0..u16::MAX);
    let mut instructions = Vec::with_capacity(code.len());
    for &index in order {
        let (mut instruction, result) = (code[index], temporary(names[index].result));
        for (source, name) in instruction.sources.iter_mut().zip(names[index].sources) {
            if let Some(name) = temporary(name) {
                source.register.index = registers[name].expect("a temporary is written before it is read");
            }
        }
        // All reads come before the write, so the result may take a source's register.
        for name in temporaries(index).filter(|&name| last_use[name] == index && Some(name) != result) {
            free.extend(registers[name].take().map(Reverse));
        }
        if let Some(name) = result {
            let register = registers[name]
                .or_else(|| free.pop().map(|Reverse(lowest)| lowest))
                .or_else(|| fresh.next())?;
            (instruction.destination.register.index, registers[name]) = (register, Some(register));
            free.extend((last_use[name] == index).then_some(Reverse(register)));
        }
        instructions.push(instruction);
    }
    Some(instructions)
}
