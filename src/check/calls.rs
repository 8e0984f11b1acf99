//! Calls, and the choice between the overloads of a function.

use super::scope::{Overloads, Symbol};
use super::tree::{Expr, ExprKind, FunctionId, Storage, Type, Variable};
use super::{Checker, Dependence, VariableFacts};
use crate::builtins::{Action, Operation, Signature};
use crate::diagnostic::Span;
use crate::language::Version;
use crate::syntax::ast::{self, Identifier, List};
use crate::{BasicType, Stage};

pub(super) type Arguments<'a> = List<'a, &'a ast::Expr<'a>>;

impl<'a> Checker<'a, '_> {
    /// Checks each argument; `None` if one of them is in error.
    pub(super) fn arguments(&mut self, arguments: &Arguments<'a>) -> Option<&'a mut [Expr<'a>]> {
        let arguments = arguments.map_in(self.arena, |argument| self.expr(argument));
        arguments.iter().all(|argument| !argument.ty.is_error()).then_some(arguments)
    }

    pub(super) fn call(&mut self, name: Identifier, arguments: &Arguments<'a>, span: Span) -> Expr<'a> {
        let symbol = self.look_up_callee(name);
        let Some(arguments) = self.arguments(arguments) else { return Expr::error(span) };
        match symbol {
            Symbol::Functions(overloads) => self.call_overloaded(name, overloads, arguments, span),
            Symbol::Struct(id) => self.construct_struct(id, arguments, span),
            Symbol::Type(ty) => self.construct_basic(ty, arguments, span),
            Symbol::Variable(_) | Symbol::BlockMember(..) | Symbol::Block | Symbol::Error => {
                self.misused(name, "a function");
                Expr::error(span)
            }
        }
    }

    /// The signature that takes exactly these types in this stage, with its result.
    pub(super) fn find_built_in(
        &self,
        signatures: &'static [Signature],
        types: &[Type],
    ) -> Option<(&'static Signature, BasicType)> {
        find_signature(signatures, types, self.version, self.stage)
    }

    #[inline(never)]
    pub(super) fn call_overloaded(
        &mut self,
        name: Identifier,
        overloads: Overloads,
        arguments: &'a mut [Expr<'a>],
        span: Span,
    ) -> Expr<'a> {
        let types = &*self.arena.alloc_slice_fill_iter(arguments.iter().map(|argument| argument.ty));
        if overloads.newest.is_some()
            && let Some(&id) = self.functions.by_signature.get(&(name.name, types))
        {
            return self.call_function(id, arguments, span);
        }
        let Some((signature, ty)) = self.find_built_in(overloads.built_in, types) else {
            return self.call_inexact(name, overloads, arguments, span);
        };
        self.require(signature.availability.extension, self.names.text(name.name), name.span);
        self.call_built_in(signature, ty, arguments, span)
    }

    /// A call whose arguments fit a signature, with a result of type `ty`.
    #[inline]
    pub(super) fn call_built_in(
        &mut self,
        signature: &Signature,
        ty: BasicType,
        arguments: &'a mut [Expr<'a>],
        span: Span,
    ) -> Expr<'a> {
        match signature.action {
            Action::Apply(operation) => self.apply(operation, ty, arguments, span),
            Action::Lookup(lookup) => self.lookup(lookup, ty, arguments, span),
            Action::OffsetLookup(lookup) => self.offset_lookup(lookup, ty, arguments, span),
            Action::SplitWhole => self.split_whole(ty, arguments, span),
        }
    }

    /// `modf(x, whole)` is `(t = x) - (whole = trunc(t))`, which evaluates each argument once and in order.
    /// No statement need be at hand to declare `t` in, so it is a global.
    fn split_whole(&mut self, ty: BasicType, arguments: &'a [Expr<'a>], span: Span) -> Expr<'a> {
        let [x, whole] = arguments else { unreachable!("the signature has two parameters") };
        self.write(whole);
        let precision = x.precision.or(Some(self.highest_precision()));
        let variable = Variable::new("modf", x.ty, precision, Storage::Global, span);
        let id = self.add_variable(Variable { used: true, ..variable }, VariableFacts::default());
        let part = |kind| Expr { kind, ty: x.ty, precision, span };
        let kept = &*self.arena.alloc(part(ExprKind::Variable(id)));
        let truncated =
            &*self.arena.alloc(part(ExprKind::Apply(Operation::Trunc, std::slice::from_ref(kept))));
        let operands = [(kept, x), (whole, truncated)]
            .map(|(target, value)| part(ExprKind::Assign { target, operation: None, value }));
        self.has_conversions = true;
        self.apply(Operation::Subtract, ty, self.arena.alloc(operands), span)
    }

    fn call_function(&mut self, id: FunctionId, arguments: &'a [Expr<'a>], span: Span) -> Expr<'a> {
        for (argument, parameter) in arguments.iter().zip(self.functions.facts[id].parameters) {
            match parameter.storage {
                Storage::In => self.check_range(argument, parameter.precision),
                _ => self.write(argument),
            }
        }
        self.functions.calls.push((id, span));
        self.dependence = Dependence::Anything;
        self.stores.note_call();
        let function = &self.functions.list[id];
        Expr { kind: ExprKind::Call(id, arguments), ty: function.result, precision: function.precision, span }
    }
}

pub(super) fn find_signature(
    signatures: &'static [Signature],
    types: &[Type],
    version: Version,
    stage: Stage,
) -> Option<(&'static Signature, BasicType)> {
    let mut basic = [BasicType::Float; Signature::MAX_PARAMETERS];
    let basic = basic.get_mut(..types.len()).filter(|_| !signatures.is_empty())?;
    for (basic, ty) in basic.iter_mut().zip(types) {
        *basic = ty.basic()?;
    }
    let mut available = signatures.iter().filter(|signature| signature.availability.includes(version, stage));
    available.find_map(|signature| Some((signature, signature.accept(basic)?)))
}
