//! Probes, by which a trace sees the arguments of built-ins. `builtins/domains.rs` explains them.

use super::Lowering;
use crate::BasicType;
use crate::builtins::{Domain, Machine, Operation};
use crate::codegen::ssa::{Accuracy, Node, Op};
use crate::il::{Mask, Opcode};

impl Lowering<'_> {
    /// Passes an operand of an operation that has a domain through probes. The operands are on the stack from `top` on.
    ///
    /// Each component has a probe of its own, which is pruned with it.
    #[cold]
    pub(super) fn probe_domain(&mut self, operation: Operation, top: usize, types: &[BasicType]) {
        let encoding = self.unit.dialect.encoding(types[0].kind());
        let domain = Domain::of(operation, types.len(), encoding).filter(|_| !self.options.optimize);
        let Some((domain, tag)) = domain else { return };
        let start = |operand: usize| top + types[..operand].iter().map(|ty| ty.components()).sum::<usize>();
        let ([first, second], count) = (domain.arguments.map(start), types[domain.arguments[1]].components());
        self.builder.accuracy = Accuracy::Exact;
        let squared_length = (operation == Operation::Normalize).then(|| {
            let vector = self.vector_on_stack(first, count);
            self.builder.dot(count, vector, vector)
        });
        for component in 0..count {
            let values =
                [squared_length.unwrap_or(self.stack[first + component]), self.stack[second + component]];
            // A constant must stay one if it can, since it may bound a loop.
            if let [Some(a), Some(b)] = values.map(|value| self.builder.graph.bits(value))
                && domain.check(encoding, [a, b]).is_none()
            {
                continue;
            }
            let operands = [self.builder.float(tag), values[0], values[1]].map(|scalar| [scalar; 4]);
            let probe = self.builder.push(Node::new(Op::Alu(Opcode::Cmp), Mask::X, operands));
            self.stack[second + component] = probe.vector()[0];
        }
    }
}
