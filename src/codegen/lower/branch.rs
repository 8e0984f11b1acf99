//! Two-way branches. Each arm's changes to the slots are logged, undone, and merged at the join:
//! by phis, or by selects if the arms are cheap enough to run both.

use super::{Lowered, Lowering, Slot};
use crate::codegen::builder::Effort;
use crate::codegen::ssa::{Lane, Node, NodeId, Op, Vector};
use crate::il::Opcode;

/// The most that both arms of a flattened branch may cost.
const FLATTENED_COST: u64 = 14;
/// The most selects that may stand for a branch's three instructions and its moves.
const FLATTENED_SELECTS: usize = 5;

struct Branch {
    truth: Lane,
    /// The `If`, and once there is one the `Else`.
    markers: [NodeId; 2],
    /// The slots that existed before it. Newer ones die with their arm.
    slots: usize,
    /// Where its parts of the shared lists start.
    undo: usize,
    changes: usize,
    kills: usize,
    cost: u64,
    then_reaches_join: bool,
}

/// What a slot holds at the end of one arm.
#[derive(Clone, Copy)]
struct Change {
    slot: u32,
    arm: u8,
    lane: Lane,
}

/// The lanes of one vector that differ between the arms.
struct Difference {
    first: usize,
    mask: u8,
    arms: [Vector; 2],
}

/// The open branches, innermost last.
#[derive(Default)]
pub(super) struct Branches {
    open: Vec<Branch>,
    undo: Vec<(u32, Lane)>,
    changes: Vec<Change>,
    /// The discards that flattening would have to make conditional.
    kills: Vec<NodeId>,
}

impl Branches {
    pub fn depth(&self) -> usize {
        self.open.len()
    }
}

impl Lowering<'_> {
    pub(super) fn set(&mut self, slot: usize, lane: Lane) {
        let old = std::mem::replace(&mut self.slots[slot].lane, lane);
        if self.branches.open.last().is_some_and(|branch| slot < branch.slots) {
            self.branches.undo.push((slot as u32, old));
        }
    }

    pub(super) fn discard_if(&mut self, truth: Lane) {
        self.builder.precision = None;
        let kill = self.builder.kill(truth);
        self.branches.kills.push(kill);
    }

    /// Makes a marker the parent of the nodes that follow.
    pub(super) fn enter(&mut self, marker: NodeId) {
        self.builder.graph[marker].open = true;
        self.builder.region = marker;
    }

    /// Starts the arm that runs if `truth` holds.
    pub(super) fn open_branch(&mut self, truth: Lane) {
        let (value, test) = self.builder.test_of(truth);
        let marker = self.builder.push(Node::unary(Op::If(test), 1, [value; 4]));
        self.enter(marker);
        let Branches { open, undo, changes, kills } = &mut self.branches;
        open.push(Branch {
            truth,
            markers: [marker; 2],
            slots: self.slots.len(),
            undo: undo.len(),
            changes: changes.len(),
            kills: kills.len(),
            cost: self.builder.cost,
            then_reaches_join: true,
        });
    }

    /// Records what an arm changed, and puts the slots back as they were.
    fn leave_arm(&mut self, arm: u8) -> Lowered {
        let branch = self.branches.open.last().expect("a branch is open");
        let (logged, slots, marker) =
            (branch.undo..self.branches.undo.len(), branch.slots, branch.markers[usize::from(arm)]);
        for entry in logged.clone() {
            let (slot, _) = self.branches.undo[entry];
            let Slot { lane, variable, .. } = self.slots[slot as usize];
            if self.reachable && self.may_merge(variable, 1) {
                self.branches.changes.push(Change { slot, arm, lane });
            }
        }
        let undone = self.branches.undo.drain(logged.clone()).rev();
        undone.for_each(|(slot, old)| self.slots[slot as usize].lane = old);
        self.slots.truncate(slots);
        self.builder.graph[marker].open = false;
        self.spend(logged.len())
    }

    /// Starts the other arm.
    pub(super) fn switch_branch(&mut self) -> Lowered {
        self.leave_arm(0)?;
        let marker = self.marker(Op::Else);
        self.enter(marker);
        let branch = self.branches.open.last_mut().expect("a branch is open");
        branch.markers[1] = marker;
        branch.then_reaches_join = std::mem::replace(&mut self.reachable, true);
        Ok(())
    }

    /// Closes branches, all in their second arms, until `depth` are left.
    pub(super) fn close_branches(&mut self, depth: usize) -> Lowered {
        (depth..self.branches.depth()).try_for_each(|_| self.close_branch())
    }

    /// Ends the second arm, and joins the two.
    pub(super) fn close_branch(&mut self) -> Lowered {
        self.leave_arm(1)?;
        let branch = self.branches.open.pop().expect("a branch is open");
        let [opening, otherwise] = branch.markers;
        let both_join = branch.then_reaches_join && self.reachable;
        self.reachable |= branch.then_reaches_join;
        self.builder.offset = self.builder.graph[opening].offset;
        let differences = self.differences(branch.changes, both_join);

        let is_cheap =
            self.builder.cost - branch.cost <= FLATTENED_COST && differences.len() <= FLATTENED_SELECTS;
        let flattens = self.options.flat || (is_cheap && self.builder.effort > Effort::Plain);
        let join = (!flattens).then(|| {
            self.builder.region = opening;
            self.marker(Op::EndIf)
        });
        self.builder.region = self.builder.graph[opening].parent;
        if flattens {
            branch.markers.iter().for_each(|&marker| self.builder.graph[marker].op = Op::Nothing);
            self.hoist_kills(&branch);
        }
        for Difference { first, mask, arms: [then, other] } in differences {
            self.builder.precision = self.slots[first].precision;
            let is_flag = mask == 1 && then[0] == Lane::ONE && other[0] == Lane::ZERO;
            let merged = match join {
                Some(join) if !is_flag => {
                    let phi = self.builder.push(Node { mask, ..Node::marker(Op::Phi) });
                    self.move_on(otherwise, phi, mask, then);
                    self.move_on(join, phi, mask, other);
                    phi.lanes()
                }
                _ => self.builder.select(branch.truth, mask, then, other),
            };
            crate::il::lanes(mask).for_each(|row| self.set(first + row, merged[row]));
        }
        self.spend(1)
    }

    /// Groups by vector the changes from `start` on. If only one arm reaches the join, applies them instead.
    fn differences(&mut self, start: usize, both_join: bool) -> Vec<Difference> {
        let mut changes = std::mem::take(&mut self.branches.changes);
        let mut differences = Vec::new();
        if both_join {
            changes[start..].sort_unstable_by_key(|change| change.slot);
            let vector_of =
                |change: &Change| change.slot as usize - usize::from(self.slots[change.slot as usize].row);
            for vector in changes[start..].chunk_by(|a, b| vector_of(a) == vector_of(b)) {
                let first = vector_of(&vector[0]);
                let mut arms = [self.column(first, vector[vector.len() - 1].slot as usize + 1 - first); 2];
                let mut touched = 0;
                for change in vector {
                    arms[usize::from(change.arm)][change.slot as usize - first] = change.lane;
                    touched |= 1 << (change.slot as usize - first);
                }
                differences.push(Difference { first, mask: touched, arms });
            }
            differences.retain_mut(|Difference { first, mask, arms }| {
                for row in crate::il::lanes(*mask).filter(|&row| arms[0][row] == arms[1][row]) {
                    self.set(*first + row, arms[0][row]);
                    *mask &= !(1 << row);
                }
                *mask != 0
            });
        } else {
            changes[start..].iter().for_each(|change| self.set(change.slot as usize, change.lane));
        }
        changes.truncate(start);
        self.branches.changes = changes;
        differences
    }

    /// Replaces the discards in a flattened branch by one that tests its condition too.
    fn hoist_kills(&mut self, branch: &Branch) {
        if self.branches.kills.len() == branch.kills {
            return;
        }
        self.builder.precision = None;
        let mut arms = [Lane::ZERO; 2];
        for kill in self.branches.kills.split_off(branch.kills) {
            let node = &mut self.builder.graph[kill];
            let (truth, arm) = (node.operands[1][0], usize::from(kill > branch.markers[1]));
            node.op = Op::Nothing;
            arms[arm] =
                if arms[arm].is_zero() { truth } else { self.builder.scalar(Opcode::Max, arms[arm], truth) };
        }
        let truth = self.builder.select(branch.truth, 1, [arms[0]; 4], [arms[1]; 4])[0];
        self.discard_if(truth);
    }
}
