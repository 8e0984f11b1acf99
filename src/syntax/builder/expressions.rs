//! Expressions, and the precedence of their operators.

use super::{Builder, Node, Terminal};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::ast::*;
use crate::syntax::token::{Kind, Operator, Token};

type Nodes<'a> = List<'a, Node<'a>>;

fn operator(token: Terminal) -> Option<Operator> {
    match token.kind {
        Kind::Sign(it) | Kind::Prefix(it) | Kind::Step(it) | Kind::Infix(it) | Kind::Compound(it) => Some(it),
        _ => None,
    }
}

impl<'a> Builder<'a, '_> {
    #[inline]
    pub(super) fn expr(&mut self, kind: ExprKind<'a>, span: Span, deepest_part: u32) -> Node<'a> {
        let depth = deepest_part + 1;
        self.deepest_expression = self.deepest_expression.max(depth);
        self.keep(Expr { kind, span, depth })
    }

    #[inline]
    fn pair(&mut self, kind: ExprKind<'a>, first: Node<'a>, last: Node<'a>) -> Node<'a> {
        self.expr(kind, first.span.to(last.span), first.depth.max(last.depth))
    }

    #[inline]
    pub fn name(&mut self, token: Terminal) -> Node<'a> {
        let &Token { name, span, .. } = token;
        self.expr(ExprKind::Name(name), span, 0)
    }

    pub fn literal(&mut self, token: Terminal) -> Node<'a> {
        let Kind::Literal(ty) = token.kind else { unreachable!("the grammar passes a literal") };
        self.expr(ExprKind::Literal(ty, self.names.entry(token.name).value), token.span, 0)
    }

    pub fn parenthesized(&mut self, open: Terminal, inner: Node<'a>, close: Terminal) -> Node<'a> {
        self.expr(ExprKind::Parenthesized(inner), open.span.to(close.span), inner.depth)
    }

    fn with_arguments(
        &mut self,
        arguments: Nodes<'a>,
        span: Span,
        kind: impl FnOnce(Nodes<'a>) -> ExprKind<'a>,
    ) -> Node<'a> {
        let depth = arguments.iter().fold(0, |depth, argument| depth.max(argument.depth));
        self.expr(kind(arguments), span, depth)
    }

    pub fn construct(&mut self, ty: Terminal, arguments: Nodes<'a>, end: Terminal) -> Node<'a> {
        let Kind::Type(Some(basic)) = ty.kind else {
            self.log.error(Code::Syntax, ty.span, "`void` has no constructor");
            return self.name(ty);
        };
        self.with_arguments(arguments, ty.span.to(end.span), |all| ExprKind::Construct(basic, all))
    }

    pub fn call(&mut self, callee: Node<'a>, arguments: Nodes<'a>, end: Terminal) -> Node<'a> {
        let span = callee.span.to(end.span);
        let ExprKind::Name(name) = callee.kind else { return self.call_of_no_name(callee, arguments, span) };
        let name = Identifier { name, span: callee.span };
        self.with_arguments(arguments, span, |all| ExprKind::Call(name, all))
    }

    /// A method, or the constructor of an array of structs.
    #[cold]
    fn call_of_no_name(&mut self, callee: Node<'a>, arguments: Nodes<'a>, span: Span) -> Node<'a> {
        match (&callee.kind, self.as_type(callee)) {
            (_, Some(ty)) => self.array_of(ty, callee.depth, arguments, span),
            (&ExprKind::Field(base, name), _) if arguments.is_empty() => {
                self.expr(ExprKind::Method(base, name), span, base.depth)
            }
            _ => {
                let error = Diagnostic::error(Code::Syntax, "only a function or a type can be called");
                self.log.report(error.at(callee.span).with_help("is a `*` missing after this?"));
                callee
            }
        }
    }

    pub fn construct_array(
        &mut self,
        element: Terminal,
        length: Node<'a>,
        arguments: Nodes<'a>,
        end: Terminal,
    ) -> Node<'a> {
        let ty = self.named_type(List::EMPTY, element, Some(length));
        self.array_of(ty, length.depth, arguments, element.span.to(end.span))
    }

    fn array_of(&mut self, ty: &'a Type<'a>, type_depth: u32, arguments: Nodes<'a>, span: Span) -> Node<'a> {
        let depth = arguments.iter().fold(type_depth, |depth, argument| depth.max(argument.depth));
        self.expr(ExprKind::ConstructArray(ty, arguments), span, depth)
    }

    /// A call written as `f(void)`. The grammar lets any type keyword through.
    pub fn call_with_void(&mut self, callee: Node<'a>, ty: Terminal, end: Terminal) -> Node<'a> {
        if ty.kind != Kind::Type(None) {
            self.log.error(Code::Syntax, ty.span, "expected an expression, found a type");
        }
        self.call(callee, List::EMPTY, end)
    }

    pub fn index(&mut self, base: Node<'a>, index: Node<'a>, end: Terminal) -> Node<'a> {
        self.expr(ExprKind::Index(base, index), base.span.to(end.span), base.depth.max(index.depth))
    }

    /// `S[]`, which can only be a type.
    pub fn empty_index(&mut self, base: Node<'a>, open: Terminal, close: Terminal) -> Node<'a> {
        let nothing = self.missing_length(open, close);
        self.index(base, nothing, close)
    }

    pub fn field(&mut self, base: Node<'a>, name: Terminal) -> Node<'a> {
        self.expr(ExprKind::Field(base, name.into()), base.span.to(name.span), base.depth)
    }

    pub fn postfix(&mut self, operand: Node<'a>, token: Terminal) -> Node<'a> {
        let operator = operator(token).expect("the grammar passes an operator");
        self.expr(ExprKind::Postfix(operator, operand), operand.span.to(token.span), operand.depth)
    }

    pub fn prefix(&mut self, token: Terminal, operand: Node<'a>) -> Node<'a> {
        let operator = operator(token).expect("the grammar passes an operator");
        self.expr(ExprKind::Prefix(operator, operand), operand.span.to(token.span), operand.depth)
    }

    /// Adds an operand to the end of a chain, under every operator there that binds less tightly.
    pub fn binary(&mut self, chain: Node<'a>, token: Terminal, operand: Node<'a>) -> Node<'a> {
        let operator = operator(token).expect("the grammar passes an operator");
        let (operator, left, right) = match chain.kind {
            ExprKind::Binary(outer, left, right) if outer.precedence() < operator.precedence() => {
                (outer, left, self.binary(right, token, operand))
            }
            _ => (operator, chain, operand),
        };
        self.pair(ExprKind::Binary(operator, left, right), left, right)
    }

    pub fn choose(&mut self, test: Node<'a>, first: Node<'a>, second: Node<'a>) -> Node<'a> {
        let depth = test.depth.max(first.depth).max(second.depth);
        self.expr(ExprKind::Choose(test, first, second), test.span.to(second.span), depth)
    }

    pub fn assign(&mut self, target: Node<'a>, token: Terminal, value: Node<'a>) -> Node<'a> {
        self.pair(ExprKind::Assign(operator(token), target, value), target, value)
    }

    pub fn sequence(&mut self, first: Node<'a>, second: Node<'a>) -> Node<'a> {
        self.pair(ExprKind::Sequence(first, second), first, second)
    }
}
