//! Gives each value a row. A sweep backwards finds which operations are needed, and until when. A sweep
//! forwards drops the others, and reuses each row as soon as its value has expired.

use super::lower::Extents;
use super::{ARGUMENT_ROWS, Code, Kind, Op};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Dead,
    Runs,
    /// A load whose row does not change while it is needed, so that its users read that row.
    InPlace,
}

pub(super) fn allocate(code: &mut Code, extents: &Extents) {
    let (fates, last_uses) = liveness(code, extents);
    find_inputs(code, &fates);

    // For each operation, the values that it is the last to need, as a linked list.
    let count = code.ops.len();
    let (mut expiring, mut next_expiring) = (vec![NONE; count], vec![NONE; count]);
    let (mut rows, mut free) = (vec![NONE; count], Vec::new());
    let (mut kept, mut new_indices) = (Vec::new(), Vec::with_capacity(count + 1));
    let mut texel_rows = TexelRows::default();
    for index in 0..count {
        let mut op = code.ops[index];
        new_indices.push(kept.len());
        let mut expired = expiring[index];
        while expired != NONE {
            free.push(rows[expired as usize]);
            expired = next_expiring[expired as usize];
        }
        if fates[index] != Fate::Runs {
            // The users of a load in place read the row that it names. A dead value has no users.
            rows[index] = op.operands[0];
            continue;
        }
        op.operands[..op.values.into()].iter_mut().for_each(|operand| *operand = rows[*operand as usize]);
        if op.kind == Kind::Output {
            code.output_rows[op.operands[1] as usize] = op.operands[0] as usize;
            continue;
        }
        if op.kind == Kind::Lookup {
            let loads = index + 1..index + 5;
            let used = loads.clone().filter(|&load| fates[load] != Fate::Dead);
            let first_row =
                texel_rows.take(code, index as u32, used.map(|load| last_uses[load]).fold(0, u32::max));
            code.lookups[op.operands[5] as usize].first_row = first_row;
            code.ops[loads].iter_mut().zip(first_row..).for_each(|(load, row)| load.operands[0] = row);
        }
        if op.kind.gives_value() {
            op.target = free.pop().unwrap_or_else(|| {
                code.rows += 1;
                code.rows as u32 - 1
            });
            rows[index] = op.target;
            if let Some(head) = expiring.get_mut(last_uses[index] as usize) {
                next_expiring[index] = std::mem::replace(head, index as u32);
            }
        }
        kept.push(op);
    }
    new_indices.push(kept.len());
    code.blocks.iter_mut().for_each(|block| *block = new_indices[block.start]..new_indices[block.end]);
    code.ops = kept;
}

/// Runs of four rows, each with the index after which it is free. A lookup writes to one that lasts as long as its channels
/// are needed, so that they are never copied.
#[derive(Default)]
struct TexelRows(BinaryHeap<Reverse<(u32, u32)>>);

impl TexelRows {
    /// The first row of a run that is free before `now`, and so holds none of that lookup's sources.
    fn take(&mut self, code: &mut Code, now: u32, until: u32) -> u32 {
        let first = match self.0.peek() {
            Some(&Reverse((last_use, first))) if last_use < now => {
                self.0.pop();
                first
            }
            _ => {
                code.rows += 4;
                code.rows as u32 - 4
            }
        };
        self.0.push(Reverse((until, first)));
        first
    }
}

/// Each operation's fate, and the index after which its value is not needed. Sets each lookup's channels.
///
/// The code is taken as one straight line, since both arms of a branch may run. A store to the active
/// invocations leaves its row live, as the others keep what they had. Whatever a region loads anywhere is live
/// throughout it, as a loop may come back to the load.
fn liveness(code: &mut Code, extents: &Extents) -> (Vec<Fate>, Vec<u32>) {
    let count = code.ops.len();
    let (mut fates, mut last_uses) = (vec![Fate::Dead; count], vec![None; count]);
    let (mut live, mut next_store, mut next_scatter) = (vec![false; code.rows], vec![NONE; code.rows], NONE);
    // No load names these rows: the operations that read them know where they are.
    let arguments = code.input_rows + ARGUMENT_ROWS.start..code.input_rows + ARGUMENT_ROWS.end;
    let in_array = |row: u32| extents.arrays.iter().any(|array| array.contains(&row));
    let (mut outermost, mut region) =
        (extents.outermost_regions.iter().rev().filter(|r| !r.is_empty()).peekable(), 0..0);
    for index in (0..count).rev() {
        if let Some(entered) = outermost.next_if(|region| region.contains(&index)) {
            region = entered.clone();
            let loads = code.ops[region.clone()].iter().filter(|op| op.kind == Kind::Load);
            loads.for_each(|load| live[load.operands[0] as usize] = true);
        }
        let op = &mut code.ops[index];
        fates[index] = match (op.kind, last_uses[index]) {
            (Kind::Load, Some(last_use)) => {
                let row = op.operands[0];
                live[row as usize] = true;
                let changes = next_store[row as usize].min(if in_array(row) { next_scatter } else { NONE });
                if changes == NONE || last_use < changes { Fate::InPlace } else { Fate::Runs }
            }
            (Kind::Store | Kind::StoreActive, _) => {
                let row = op.target as usize;
                if !(live[row] || in_array(op.target) || arguments.contains(&op.target)) {
                    continue;
                }
                (live[row], next_store[row]) = (op.kind == Kind::StoreActive, index as u32);
                Fate::Runs
            }
            (Kind::Lookup, _) => {
                // The loads of its four channels follow it directly.
                let loads = &fates[index + 1..index + 5];
                op.target =
                    loads.iter().rfold(0, |channels, &load| channels << 1 | u32::from(load != Fate::Dead));
                if op.target == 0 {
                    continue;
                }
                Fate::Runs
            }
            (Kind::Scatter, _) => {
                next_scatter = index as u32;
                Fate::Runs
            }
            (kind, None) if kind.gives_value() => continue,
            _ => Fate::Runs,
        };
        for &value in &op.operands[..op.values.into()] {
            // A value from before a region may be needed on any trip of a loop in it.
            let outside = region.contains(&index) && (value as usize) < region.start;
            let until = if outside { region.end } else { index };
            let until = if op.kind == Kind::Output { NONE } else { until as u32 };
            last_uses[value as usize] = last_uses[value as usize].max(Some(until));
        }
    }
    (fates, last_uses.into_iter().map(|last_use| last_use.unwrap_or(NONE)).collect())
}

/// Lists the input components that the operations which are kept can read.
fn find_inputs(code: &mut Code, fates: &[Fate]) {
    let mut read = vec![false; code.input_rows as usize];
    for (op, _) in code.ops.iter().zip(fates).filter(|&(_, &fate)| fate != Fate::Dead) {
        let (first, stride, last) = match *op {
            Op { kind: Kind::Load, operands: [row, ..], .. } => (row, 0, 0),
            Op { kind: Kind::Gather, operands: [_, first, stride, last, ..], .. } => (first, stride, last),
            _ => continue,
        };
        if first < code.input_rows {
            (0..=last).for_each(|choice| read[(first + stride * choice) as usize] = true);
        }
    }
    code.inputs_read = (0..read.len()).filter(|&input| read[input]).collect();
}
