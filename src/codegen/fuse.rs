//! Fuses several nodes into one instruction: a `MAD`, an `LRP`, a dot product, a select, or any that saturates.
//!
//! In 32-bit floats the IL rounds those after each step, in the order of the nodes that they replace. So no fusion changes
//! a result, but for the sign of a zero. The two that end in a product can, where a step overflows or underflows.
//!
//! The last node of a pattern is given the work of the others, which it *absorbs*; they die if nothing else reads them.

use super::ssa::{
    Graph, Node, NodeId, Op, Operands, Producer, Scalar, UNUSED, Vector, all_lanes, is_one_source,
};
use crate::il::{DataType, Mask, Opcode, Shape};
use bumpalo::Bump;

/// How many operands read a node.
#[derive(Clone, Copy, Default)]
struct Uses {
    all: i32,
    /// Those that belong to an `ADD`.
    by_sums: i32,
}

struct Fuser<'g> {
    graph: &'g mut Graph,
    /// By node. It is kept true as nodes change.
    uses: &'g mut [Uses],
    /// Results may change as "Rounding" in `docs/code-generator.md` allows.
    is_relaxed: bool,
}

/// A vector that one `MUL` makes.
struct Product {
    /// One of the vector's scalars, which tells the node.
    scalar: Scalar,
    /// The vector's modifiers have been moved onto these.
    factors: [Vector; 2],
}

/// A chain of up to three additions of single lanes, such as `(a + b) + c`.
struct Sum {
    /// In the order that they are added.
    terms: Vector,
    count: usize,
    /// The results of the additions before the last. Zero where there are fewer.
    partial_sums: [Scalar; 2],
}

fn only_saturates(node: &Node) -> bool {
    node.is(Opcode::Mov) && node.saturate
}

pub(super) fn fuse(graph: &mut Graph, is_relaxed: bool, arena: &Bump) {
    let is_in_pattern = |node: &Node| {
        let is_narrow_product = node.is(Opcode::Mul) && !node.mask.has_several();
        node.is(Opcode::Add) || node.is(Opcode::Slt) || is_narrow_product || only_saturates(node)
    };
    if !graph.order.iter().any(|&id| is_in_pattern(&graph[id])) {
        return;
    }
    let mut order = std::mem::take(&mut graph.order);
    let mut fuser = Fuser { uses: arena.alloc_slice_fill_default(graph.nodes.len()), graph, is_relaxed };
    order.iter().for_each(|&id| fuser.count_uses_by(id, 1));
    // Going backwards meets the end of a pattern before its parts, so the largest pattern has the first pick.
    order.iter().rev().for_each(|&id| fuser.visit(id));
    order.retain(|&id| !graph[id].mask.is_empty());
    graph.order = order;
}

impl Fuser<'_> {
    /// Drops a node that has died, or else tries each `fuse_` method, which gives `None` if its pattern is not there.
    fn visit(&mut self, id: NodeId) {
        if matches!(self.graph[id].op, Op::Alu(_)) && self.uses[id].all == 0 {
            self.count_uses_by(id, -1);
            self.graph[id].mask = Mask::NONE;
            return;
        }
        if only_saturates(&self.graph[id]) {
            self.fuse_saturation(id);
        }
        if self.graph[id].is(Opcode::Add) {
            self.fuse_dot_product(id).or_else(|| self.fuse_blend(id)).or_else(|| self.fuse_multiply_add(id));
        } else if self.graph[id].is(Opcode::Mul) && self.is_relaxed {
            self.fuse_select(id).or_else(|| self.fuse_doubled_product(id));
        }
    }

    /// Adds `change` to the uses of the nodes that `user` reads.
    fn count_uses_by(&mut self, user: NodeId, change: i32) {
        let node = &self.graph[user];
        let change_by_sums = if node.is(Opcode::Add) { change } else { 0 };
        node.for_each_dependency(|dependency| {
            let uses = &mut self.uses[dependency];
            (uses.all, uses.by_sums) = (uses.all + change, uses.by_sums + change_by_sums);
        });
    }

    fn has_one_use(&self, scalar: Scalar) -> bool {
        scalar.node().is_some_and(|id| self.uses[id].all == 1)
    }

    /// Gives a node new work, at the highest accuracy among it and the nodes of the `absorbed` scalars.
    fn replace(&mut self, id: NodeId, opcode: Opcode, operands: Operands, absorbed: &[Scalar]) {
        let accuracies = absorbed.iter().filter_map(|scalar| Some(self.graph[scalar.node()?].accuracy));
        let accuracy = accuracies.fold(self.graph[id].accuracy, Ord::max);
        self.count_uses_by(id, -1);
        let node = &mut self.graph[id];
        (node.op, node.operands, node.accuracy) = (Op::Alu(opcode), operands, accuracy);
        self.count_uses_by(id, 1);
    }

    /// Has a `MOV_SAT` do the work of the node that it reads, if nothing else reads that.
    fn fuse_saturation(&mut self, id: NodeId) -> Option<()> {
        let Node { operands: [value, ..], mask, .. } = self.graph[id];
        let maker = &self.graph[value[mask.lowest()].node()?];
        let Op::Alu(opcode) = maker.op else { return None };
        let Producer { first, operands: rearranged, .. } = self.graph.producer(&value, mask, opcode)?;
        let operands = match opcode.shape() {
            Shape::Lanewise(_) => rearranged,
            Shape::Replicated(_) => maker.operands,
            _ => return None,
        };
        let can_saturate = maker.is_movable() && opcode.result_type() != DataType::Integer;
        (can_saturate && !first.has_modifiers() && self.has_one_use(first))
            .then(|| self.replace(id, opcode, operands, &[first]))
    }

    fn product(&self, vector: &Vector, mask: Mask) -> Option<Product> {
        let Producer { first, operands: [mut a, mut b, _], .. } =
            self.graph.producer(vector, mask, Opcode::Mul)?;
        if first.has_modifiers() {
            // `-|a*b|` is `-|a| * |b|`.
            a = a.map(|factor| factor.modified_like(first));
            b = if first.is_absolute() { b.map(Scalar::absolute) } else { b };
        }
        Some(Product { scalar: first, factors: [a, b] })
    }

    /// `a*b + c`, if only sums read the product. Each of those can then absorb it, and it dies.
    fn fuse_multiply_add(&mut self, id: NodeId) -> Option<()> {
        let Node { operands: [left, right, _], mask, .. } = self.graph[id];
        let candidate = |side: &Vector, addend: Vector| {
            let product = self.product(side, mask)?;
            let uses = self.uses[product.scalar.node()?];
            (uses.all == uses.by_sums).then_some((uses.all, product, addend))
        };
        // If both sides will do, take the one with fewer uses. Failing that take the later, whose factors then
        // need their registers for less long.
        let (_, Product { scalar, factors: [a, b] }, c) =
            match (candidate(&left, right), candidate(&right, left)) {
                (Some(first), Some(second)) => std::cmp::min_by_key(first, second, |(uses, product, _)| {
                    (*uses, std::cmp::Reverse(product.scalar))
                }),
                (first, second) => first.or(second)?,
            };
        self.replace(id, Opcode::Mad, [a, b, c], &[scalar]);
        Some(())
    }

    /// `float(x < 0) * y` is a select, if nothing else reads the comparison.
    fn fuse_select(&mut self, id: NodeId) -> Option<()> {
        let Node { operands: [left, right, _], mask, .. } = self.graph[id];
        let select = |(truth, value): (Vector, Vector)| {
            let Producer { first, operands: [a, b, _], .. } =
                self.graph.producer(&truth, mask, Opcode::Slt)?;
            let is_zero = |vector: &Vector| all_lanes(vector, mask, Scalar::is_either_zero);
            let tested = if is_zero(&b) { a } else { is_zero(&a).then(|| b.map(Scalar::negated))? };
            (self.has_one_use(first) && !first.has_modifiers()).then_some(([tested, value, UNUSED], first))
        };
        let (operands, truth) = [(left, right), (right, left)].into_iter().find_map(select)?;
        self.replace(id, Opcode::Cmp, operands, &[truth]);
        Some(())
    }

    /// `2 * x * y` in one lane is the dot product `x*y + x*y`, if nothing else reads the inner product.
    fn fuse_doubled_product(&mut self, id: NodeId) -> Option<()> {
        let Node { operands: [left, right, _], mask, .. } = self.graph[id];
        if mask.has_several() {
            return None;
        }
        let lane = mask.lowest();
        let doubled = |(inner, outer): (&Vector, Scalar)| {
            let Product { scalar, factors: [a, b] } = self.product(inner, mask)?;
            // The builder puts a constant factor on the right.
            let spellings = [(b[lane], outer), (outer, b[lane])];
            let (b, two) =
                spellings.into_iter().find(|&(_, it)| self.graph.float(it.unmodified()) == Some(2.0))?;
            self.has_one_use(scalar).then_some((a[lane].negated_if(two.is_negated()), b, scalar))
        };
        let (a, b, absorbed) = [(&left, right[lane]), (&right, left[lane])].into_iter().find_map(doubled)?;
        self.replace(id, Opcode::Dp2, [[a; 4], [b; 4], UNUSED], &[absorbed]);
        Some(())
    }

    /// `t*b + (1 - t)*c`, with the two products in either order, and the factors of each in either order.
    fn fuse_blend(&mut self, id: NodeId) -> Option<()> {
        let Node { operands: [left, right, _], mask, .. } = self.graph[id];
        let (left, right) = (self.product(&left, mask)?, self.product(&right, mask)?);
        if !self.has_one_use(left.scalar) || !self.has_one_use(right.scalar) {
            return None;
        }
        for complement_at in 0..2 {
            for t_at in 0..2 {
                for (first, second) in [(&left.factors, &right.factors), (&right.factors, &left.factors)] {
                    let (t, b, c) = (first[t_at], first[1 - t_at], second[1 - complement_at]);
                    if let Some(complement) = self.as_one_minus(&t, &second[complement_at], mask) {
                        self.replace(id, Opcode::Lrp, [t, b, c], &[left.scalar, right.scalar, complement]);
                        return Some(());
                    }
                }
            }
        }
        None
    }

    /// One of the scalars of `vector`, if it is `1 - t`. The builder spells that `-t + 1`.
    fn as_one_minus(&self, t: &Vector, vector: &Vector, mask: Mask) -> Option<Scalar> {
        let Producer { first, operands: [a, b, _], .. } = self.graph.producer(vector, mask, Opcode::Add)?;
        let matches = mask.iter().all(|lane| a[lane] == t[lane].negated() && b[lane] == Scalar::ONE);
        (matches && !first.has_modifiers()).then_some(first)
    }

    /// Follows the last addition of a sum, whose operands are `pair`, back through those that only it reads.
    fn sum(&self, mut pair: [Scalar; 2]) -> Sum {
        let terms_of = |scalar: Scalar| match self.graph.definition(scalar)? {
            (Opcode::Add, [a, b, _]) if self.has_one_use(scalar) && !scalar.is_absolute() => {
                Some([a, b].map(|term| term.modified_like(scalar)))
            }
            _ => None,
        };
        // The terms are found from the last to the first.
        let (mut terms, mut partial_sums, mut followed) = (UNUSED, [Scalar::ZERO; 2], 0);
        while followed < partial_sums.len()
            && let Some((side, inner)) = (0..2).find_map(|side| Some((side, terms_of(pair[side])?)))
        {
            (partial_sums[followed], terms[followed]) = (pair[side], pair[1 - side]);
            (pair, followed) = (inner, followed + 1);
        }
        let count = followed + 2;
        (terms[followed], terms[followed + 1]) = (pair[1], pair[0]);
        terms[..count].reverse();
        Sum { terms, count, partial_sums }
    }

    /// A sum of single lanes, whose terms are in one register or whose factors are in two.
    fn fuse_dot_product(&mut self, id: NodeId) -> Option<()> {
        let Node { operands: [left, right, _], mask, .. } = self.graph[id];
        if mask.has_several() {
            return None;
        }
        let Sum { terms, count, partial_sums } = self.sum([left[mask.lowest()], right[mask.lowest()]]);
        let lanes = Mask::first(count);
        // `v.x + v.y + v.z` is `dot(v, 1)`; but if `v` is a product, its factors make a better one.
        let (opcode, a, b) =
            if count > 2 && is_one_source(&terms, lanes) && self.product(&terms, lanes).is_none() {
                (Opcode::dot_product(count), terms, [Scalar::ONE; 4])
            } else {
                let (a, b) = self.factors_by_source(&terms[..count])?;
                match (is_one_source(&a, lanes), is_one_source(&b, lanes)) {
                    (true, true) => (Opcode::dot_product(count), a, b),
                    (false, true) => (Opcode::Dph, a, b),
                    (true, false) => (Opcode::Dph, b, a),
                    (false, false) => return None,
                }
            };
        let absorbed = [terms[0], terms[1], terms[2], terms[3], partial_sums[0], partial_sums[1]];
        self.replace(id, opcode, [a, b, UNUSED], &absorbed);
        Some(())
    }

    /// Splits each term into two factors, so that the first factors share a source and so do the second.
    /// The exception is a 1 in lane w, which `DPH` supplies. Fails unless at least two terms are real products.
    fn factors_by_source(&self, terms: &[Scalar]) -> Option<(Vector, Vector)> {
        let (mut a, mut b, mut products) = (UNUSED, UNUSED, 0);
        for (lane, &term) in terms.iter().enumerate() {
            let product = self.product(&[term; 4], Mask::X);
            products += usize::from(product.is_some());
            let (x, y) = product.map_or((term, Scalar::ONE), |Product { factors: [x, y], .. }| (x[0], y[0]));
            let fits = |factor: Scalar, others: &Vector| {
                lane == 0 || factor.shares_source_with(others[0]) || (lane == 3 && factor == Scalar::ONE)
            };
            let spellings = [(x, y), (y, x), (x.negated(), y.negated()), (y.negated(), x.negated())];
            (a[lane], b[lane]) = spellings.into_iter().find(|&(x, y)| fits(x, &a) && fits(y, &b))?;
        }
        (products >= 2).then_some((a, b))
    }
}
