//! Two-way branches.
//!
//! Each arm's changes to the slots are logged, and undone when the arm ends, so that both arms start alike. At the join,
//! a column that the arms left different gets a phi. But if the arms are cheap, the branch is *flattened*: its markers
//! become `Nothing`, both arms always run, and a select takes the role of each phi.
//!
//! A caller does this: [`Lowering::open_branch`], the first arm, [`Lowering::switch_arms`], the second arm,
//! [`Lowering::close_branch`].

use super::slots::{ColumnSlots, Slot};
use super::{Lowered, Lowering};
use crate::ScalarKind;
use crate::codegen::builder::Effort;
use crate::codegen::ssa::{Accuracy, Node, NodeId, Op, Scalar, Vector};
use crate::il::{Mask, Opcode};
use std::ops::Range;

/// The most that the two arms of a flattened branch may cost together.
const FLATTENED_COST: u64 = 14;
/// The most selects that may stand for a branch's three instructions and its moves.
const FLATTENED_SELECTS: usize = 5;

#[derive(Clone, Copy)]
enum Arm {
    First,
    Second,
}

struct Branch {
    /// The first arm runs if this holds.
    truth: Scalar,
    /// By arm: the `If` and the `Else`. During the first arm, both are the `If`.
    markers: [NodeId; 2],
    /// How many slots there were before it. Newer ones die with their arm, and need no merging.
    outer_slots: usize,
    /// Where its parts of the lists in [`Branches`] start.
    first_undo: usize,
    first_change: usize,
    first_discard: usize,
    /// [`Builder::cost`](crate::codegen::builder::Builder::cost) before it.
    cost_before: u64,
    /// False if the first arm ends in a jump.
    first_arm_joins: bool,
}

/// What a slot held before an arm set it.
struct Undo {
    slot: u32,
    scalar: Scalar,
}

/// What a slot holds at the end of an arm that set it.
#[derive(Clone, Copy)]
struct Change {
    slot: u32,
    arm: Arm,
    scalar: Scalar,
}

/// The lanes of one column that differ between the arms.
struct Difference {
    first_slot: usize,
    mask: Mask,
    /// By arm.
    values: [Vector; 2],
}

/// A `Kill` node, and the truth value on which it discards.
struct Discard {
    node: NodeId,
    truth: Scalar,
}

/// The branches that are open, the innermost last, and lists of which each has the part from some index on.
#[derive(Default)]
pub(super) struct Branches {
    open: Vec<Branch>,
    undo: Vec<Undo>,
    changes: Vec<Change>,
    /// Flattening has to make these conditional.
    discards: Vec<Discard>,
}

impl Branches {
    pub fn depth(&self) -> usize {
        self.open.len()
    }
}

impl Lowering<'_> {
    /// Changes a slot's value. Every such change has to come through here or the next method, so that a branch can undo it.
    #[inline(always)]
    pub(super) fn set(&mut self, slot: usize, scalar: Scalar) {
        let old = std::mem::replace(&mut self.slots[slot].scalar, scalar);
        if self.branches.open.last().is_some_and(|branch| slot < branch.outer_slots) {
            self.branches.undo.push(Undo { slot: slot as u32, scalar: old });
        }
    }

    /// Sets the slots from `first` on to a part of the stack.
    #[inline]
    pub(super) fn set_from_stack(&mut self, first: usize, values: Range<usize>) {
        if self.branches.open.is_empty() {
            let slots = &mut self.slots[first..first + values.len()];
            slots.iter_mut().zip(&self.stack[values]).for_each(|(slot, &value)| slot.scalar = value);
        } else {
            (first..).zip(values).for_each(|(slot, value)| self.set(slot, self.stack[value]));
        }
    }

    pub(super) fn discard_if(&mut self, truth: Scalar) {
        self.builder.accuracy = Accuracy::Exact;
        let node = self.builder.kill(truth);
        self.branches.discards.push(Discard { node, truth });
    }

    /// Starts the arm that runs if `truth` holds.
    pub(super) fn open_branch(&mut self, truth: Scalar) {
        let (tested, test) = self.builder.test_of(truth);
        let marker = self.builder.push(Node::unary(Op::If(test), Mask::X, [tested; 4]));
        self.builder.enter(marker);
        let Branches { open, undo, changes, discards } = &mut self.branches;
        open.push(Branch {
            truth,
            markers: [marker; 2],
            outer_slots: self.slots.len(),
            first_undo: undo.len(),
            first_change: changes.len(),
            first_discard: discards.len(),
            cost_before: self.builder.cost,
            first_arm_joins: true,
        });
    }

    /// Ends the first arm, and starts the second.
    pub(super) fn switch_arms(&mut self) -> Lowered {
        self.leave_arm(Arm::First)?;
        let marker = self.builder.marker(Op::Else);
        self.builder.enter(marker);
        let branch = self.branches.open.last_mut().expect("a branch is open");
        branch.markers[Arm::Second as usize] = marker;
        branch.first_arm_joins = std::mem::replace(&mut self.is_reachable, true);
        Ok(())
    }

    /// Records what an arm has changed, unless it ends in a jump, and puts the slots back as they were.
    fn leave_arm(&mut self, arm: Arm) -> Lowered {
        let &Branch { first_undo, outer_slots, markers, .. } =
            self.branches.open.last().expect("a branch is open");
        let logged = first_undo..self.branches.undo.len();
        for entry in logged.clone() {
            let slot = self.branches.undo[entry].slot;
            let Slot { scalar, variable, .. } = self.slots[slot as usize];
            if self.is_reachable && self.admit_merge(variable, 1) {
                self.branches.changes.push(Change { slot, arm, scalar });
            }
        }
        for Undo { slot, scalar } in self.branches.undo.drain(logged.clone()).rev() {
            self.slots[slot as usize].scalar = scalar;
        }
        self.slots.truncate(outer_slots);
        self.builder.graph[markers[arm as usize]].is_open = false;
        self.spend(logged.len())
    }

    /// Closes branches, which are all in their second arms, until `depth` are left.
    pub(super) fn close_branches(&mut self, depth: usize) -> Lowered {
        (depth..self.branches.depth()).try_for_each(|_| self.close_branch())
    }

    /// Ends the second arm, and joins the two.
    pub(super) fn close_branch(&mut self) -> Lowered {
        self.leave_arm(Arm::Second)?;
        let branch = self.branches.open.pop().expect("a branch is open");
        let [if_marker, else_marker] = branch.markers;
        let both_join = branch.first_arm_joins && self.is_reachable;
        self.is_reachable |= branch.first_arm_joins;
        self.builder.offset = self.builder.graph[if_marker].offset;
        let differences = self.settle_changes(branch.first_change, both_join);

        let is_cheap = self.builder.cost - branch.cost_before <= FLATTENED_COST
            && differences.len() <= FLATTENED_SELECTS;
        let flattens = self.options.flat || (is_cheap && self.builder.effort > Effort::Plain);
        self.builder.parent = if_marker;
        let end_marker = (!flattens).then(|| self.builder.marker(Op::EndIf));
        self.builder.parent = self.builder.graph[if_marker].parent;
        if flattens {
            branch.markers.iter().for_each(|&marker| self.builder.graph[marker].op = Op::Nothing);
            self.flatten_discards(&branch);
        }

        for Difference { first_slot, mask, values: [first, second] } in differences {
            self.builder.accuracy = self.slots[first_slot].accuracy;
            // `truth ? 1 : 0` is `truth` itself, which `select` sees. Most flags are that.
            let is_truth_itself = mask == Mask::X && first[0] == Scalar::ONE && second[0] == Scalar::ZERO;
            // No register can hold a sampler, and a lookup can take a select apart.
            let is_sampler = self.slots[first_slot].kind == ScalarKind::Sampler;
            let merged = match end_marker {
                Some(end_marker) if !is_truth_itself && !is_sampler => {
                    let phi = self.builder.push(Node::without_operands(Op::Phi, mask));
                    self.builder.move_on_edge(else_marker, phi, mask, first);
                    self.builder.move_on_edge(end_marker, phi, mask, second);
                    phi.vector()
                }
                _ => self.builder.select(branch.truth, mask, first, second),
            };
            mask.iter().for_each(|row| self.set(first_slot + row, merged[row]));
        }
        self.spend(1)
    }

    /// Takes a branch's changes off the list. Applies those that need no merging, and gives the others.
    fn settle_changes(&mut self, first_change: usize, both_join: bool) -> Vec<Difference> {
        let mut list = std::mem::take(&mut self.branches.changes);
        let changes = &mut list[first_change..];
        let mut differences = Vec::new();
        if both_join {
            differences = self.group_by_column(changes);
            for Difference { first_slot, mask, values: [first, second] } in &mut differences {
                let alike = mask.filter(|row| first[row] == second[row]);
                alike.iter().for_each(|row| self.set(*first_slot + row, first[row]));
                *mask -= alike;
            }
            differences.retain(|difference| !difference.mask.is_empty());
        } else {
            // An arm that ends in a jump has recorded none, so these are the other's.
            changes.iter().for_each(|change| self.set(change.slot as usize, change.scalar));
        }
        list.truncate(first_change);
        self.branches.changes = list;
        differences
    }

    /// What each arm leaves in each column that either has set. The slots must be as they were before the branch.
    fn group_by_column(&self, changes: &mut [Change]) -> Vec<Difference> {
        changes.sort_unstable_by_key(|change| change.slot);
        let row_of = |change: &Change| usize::from(self.slots[change.slot as usize].row);
        let first_slot_of = |change: &Change| change.slot as usize - row_of(change);
        let difference = |changes: &[Change]| {
            let column = ColumnSlots {
                first: first_slot_of(&changes[0]),
                width: row_of(&changes[changes.len() - 1]) + 1,
            };
            let (mut values, mut mask) = ([self.scalars_in(column); 2], Mask::NONE);
            for change in changes {
                values[change.arm as usize][row_of(change)] = change.scalar;
                mask |= Mask::only(row_of(change));
            }
            Difference { first_slot: column.first, mask, values }
        };
        changes.chunk_by(|a, b| first_slot_of(a) == first_slot_of(b)).map(difference).collect()
    }

    /// Replaces the discards in a flattened branch, which would now always run, by one that tests its condition too.
    fn flatten_discards(&mut self, branch: &Branch) {
        if self.branches.discards.len() == branch.first_discard {
            return;
        }
        self.builder.accuracy = Accuracy::Exact;
        // By arm: whether it discards.
        let mut discards = [Scalar::ZERO; 2];
        for Discard { node, truth } in self.branches.discards.split_off(branch.first_discard) {
            self.builder.graph[node].op = Op::Nothing;
            let arm = if node < branch.markers[Arm::Second as usize] { Arm::First } else { Arm::Second };
            let so_far = &mut discards[arm as usize];
            // Of truth values, the maximum is the "or".
            *so_far = if so_far.is_either_zero() {
                truth
            } else {
                self.builder.on_scalars(Opcode::Max, *so_far, truth)
            };
        }
        let truth = self.builder.select(branch.truth, Mask::X, [discards[0]; 4], [discards[1]; 4])[0];
        self.discard_if(truth);
    }
}
