//! The grammar's actions: they make the tree's nodes, and measure its depth as they go.

use super::Names;
use super::ast::*;
use super::lexer::{Kind, Operator, Qualifier, Token};
use crate::diagnostic::{Code, Diagnostic, Log, Span};
use bumpalo::Bump;

type Node<'a> = &'a Expr<'a>;
type Nodes<'a> = List<'a, Node<'a>>;

pub(super) struct Builder<'a, 'b> {
    arena: &'a Bump,
    names: &'b Names<'a>,
    pub log: &'b mut Log,
    nesting_limit: u32,
    /// In the item being parsed.
    deepest_expression: u32,
    pub deepest_item: u32,
}

fn operator(token: Token) -> Option<Operator> {
    match token.kind {
        Kind::Sign(it) | Kind::Prefix(it) | Kind::Step(it) | Kind::Infix(it) | Kind::Compound(it) => Some(it),
        _ => None,
    }
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(arena: &'a Bump, names: &'b Names<'a>, log: &'b mut Log, nesting_limit: u32) -> Self {
        Builder { arena, names, log, nesting_limit, deepest_expression: 0, deepest_item: 0 }
    }

    pub fn keep<T>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    pub fn list<T>(&self, first: T) -> List<'a, T> {
        self.add(List::EMPTY, first)
    }

    pub fn add<T>(&self, mut list: List<'a, T>, item: T) -> List<'a, T> {
        list.push(item, self.arena);
        list
    }

    pub fn add_item(&mut self, items: List<'a, Item<'a>>, kind: ItemKind<'a>) -> List<'a, Item<'a>> {
        let (statements, span) = match kind {
            ItemKind::Function(prototype, body) => (body.map_or(1, |body| body.depth), prototype.name.span),
            ItemKind::Declaration(&Declaration { ty, .. }) | ItemKind::Precision(ty) => (1, ty.span),
            ItemKind::Semicolon(span) => (1, span),
        };
        let depth = statements + std::mem::take(&mut self.deepest_expression);
        if depth > self.nesting_limit {
            let what = "statements and expressions are nested too deeply in this";
            self.log.past_limit(span, what, "nesting", self.nesting_limit);
        }
        self.deepest_item = self.deepest_item.max(depth);
        self.add(items, Item { kind, depth })
    }

    pub fn named_type(&self, qualifiers: List<'a, Token>, token: Token) -> &'a Type<'a> {
        let specifier = match token.kind {
            Kind::Type(basic) => basic.map_or(Specifier::Void, Specifier::Basic),
            _ => Specifier::Named(token.name),
        };
        self.keep(Type { qualifiers, specifier, span: token.span })
    }

    pub fn struct_type(&self, qualifiers: List<'a, Token>, definition: &'a Struct<'a>) -> &'a Type<'a> {
        self.keep(Type { qualifiers, specifier: Specifier::Struct(definition), span: definition.span })
    }

    pub fn structure(
        &self,
        keyword: Token,
        name: Option<Token>,
        members: List<'a, &'a Declaration<'a>>,
    ) -> &'a Struct<'a> {
        let span = keyword.span.to(name.unwrap_or(keyword).span);
        self.keep(Struct { name: name.map(Identifier::from), members, span })
    }

    pub fn declaration(&self, ty: &'a Type<'a>, first: Option<Declarator<'a>>) -> &'a mut Declaration<'a> {
        let declarators = first.map_or(List::EMPTY, |first| self.list(first));
        self.arena.alloc(Declaration { ty, declarators, has_first: first.is_some() })
    }

    /// A declaration whose type was parsed as an expression.
    pub fn covered_declaration(&mut self, ty: Node<'a>, first: Declarator<'a>) -> &'a mut Declaration<'a> {
        let specifier = match ty.kind {
            ExprKind::Name(name) => Specifier::Named(name),
            _ => {
                let message = format!("expected `;` before `{}`", self.names.text(first.name.name));
                self.log.error(Code::Syntax, first.name.span, message);
                Specifier::Void
            }
        };
        self.declaration(self.keep(Type { qualifiers: List::EMPTY, specifier, span: ty.span }), Some(first))
    }

    pub fn add_declarator(
        &self,
        to: &'a mut Declaration<'a>,
        next: Declarator<'a>,
    ) -> &'a mut Declaration<'a> {
        to.declarators.push(next, self.arena);
        to
    }

    pub fn missing_length(&mut self, open: Token, close: Token) -> Node<'a> {
        self.log.error(Code::Syntax, open.span.to(close.span), "an array needs a length");
        self.name(open)
    }

    pub fn default_precision(&mut self, keyword: Token, ty: &'a Type<'a>) -> &'a Type<'a> {
        if !matches!(ty.qualifiers.only(), Some(Token { kind: Kind::Qualifier(Qualifier::Precision(_)), .. }))
        {
            let message = "`precision` takes one of `lowp`, `mediump` and `highp`, then a type";
            self.log.error(Code::Syntax, keyword.span.to(ty.span), message);
        }
        ty
    }

    pub fn prototype(
        &self,
        result: &'a Type<'a>,
        name: Token,
        parameters: List<'a, Parameter<'a>>,
    ) -> &'a Prototype<'a> {
        let is_void = matches!(
            parameters.only(),
            Some(Parameter { ty: Type { specifier: Specifier::Void, qualifiers, .. }, name: None, length: None })
                if qualifiers.iter().next().is_none()
        );
        let parameters = if is_void { List::EMPTY } else { parameters };
        self.keep(Prototype { result, name: name.into(), parameters })
    }

    pub fn leaf(&self, kind: StmtKind<'a>) -> &'a Stmt<'a> {
        self.keep(Stmt { kind, depth: 1 })
    }

    pub fn block(&self, statements: List<'a, &'a Stmt<'a>>) -> &'a Stmt<'a> {
        let depth = statements.iter().fold(0, |depth, statement| depth.max(statement.depth)) + 1;
        self.keep(Stmt { kind: StmtKind::Block(statements), depth })
    }

    pub fn jump(&self, keyword: Token) -> &'a Stmt<'a> {
        let Kind::Jump(jump) = keyword.kind else { unreachable!("the grammar passes a jump") };
        self.leaf(StmtKind::Jump(jump, keyword.span))
    }

    pub fn branch(
        &self,
        test: Node<'a>,
        then: &'a Stmt<'a>,
        otherwise: Option<&'a Stmt<'a>>,
    ) -> &'a Stmt<'a> {
        let depth = then.depth.max(otherwise.map_or(0, |otherwise| otherwise.depth)) + 1;
        self.keep(Stmt { kind: StmtKind::If(test, then, otherwise), depth })
    }

    pub fn loop_head(
        &self,
        keyword: Token,
        start: Option<&'a Stmt<'a>>,
        condition: Option<Condition<'a>>,
        step: Option<Node<'a>>,
        end: Token,
    ) -> &'a LoopHead<'a> {
        let kind = match keyword.kind {
            Kind::For => LoopKind::For,
            Kind::While => LoopKind::While,
            _ => LoopKind::Do,
        };
        self.keep(LoopHead { kind, start, condition, step, span: keyword.span.to(end.span) })
    }

    /// A loop counts as two levels, for walks take more stack there.
    pub fn looped(&self, head: &'a LoopHead<'a>, body: &'a Stmt<'a>) -> &'a Stmt<'a> {
        self.keep(Stmt { kind: StmtKind::Loop(head, body), depth: body.depth + 2 })
    }

    pub fn do_loop(&self, keyword: Token, body: &'a Stmt<'a>, test: Node<'a>) -> &'a Stmt<'a> {
        self.looped(self.loop_head(keyword, None, Some(Condition::Expr(test)), None, keyword), body)
    }

    #[inline]
    fn expr(&mut self, kind: ExprKind<'a>, span: Span, deepest_part: u32) -> Node<'a> {
        let depth = deepest_part + 1;
        self.deepest_expression = self.deepest_expression.max(depth);
        self.keep(Expr { kind, span, depth })
    }

    #[inline]
    fn pair(&mut self, kind: ExprKind<'a>, first: Node<'a>, last: Node<'a>) -> Node<'a> {
        self.expr(kind, first.span.to(last.span), first.depth.max(last.depth))
    }

    pub fn name(&mut self, token: Token) -> Node<'a> {
        self.expr(ExprKind::Name(token.name), token.span, 0)
    }

    pub fn literal(&mut self, token: Token) -> Node<'a> {
        let Kind::Literal(ty) = token.kind else { unreachable!("the grammar passes a literal") };
        self.expr(ExprKind::Literal(ty, self.names.entry(token.name).value), token.span, 0)
    }

    pub fn parenthesized(&mut self, open: Token, inner: Node<'a>, close: Token) -> Node<'a> {
        self.expr(ExprKind::Parenthesized(inner), open.span.to(close.span), inner.depth)
    }

    fn with_arguments(
        &mut self,
        arguments: Option<Nodes<'a>>,
        span: Span,
        kind: impl FnOnce(Nodes<'a>) -> ExprKind<'a>,
    ) -> Node<'a> {
        let arguments = arguments.unwrap_or(List::EMPTY);
        let depth = arguments.iter().fold(0, |depth, argument| depth.max(argument.depth));
        self.expr(kind(arguments), span, depth)
    }

    pub fn construct(&mut self, ty: Token, arguments: Option<Nodes<'a>>, end: Token) -> Node<'a> {
        let Kind::Type(Some(basic)) = ty.kind else {
            self.log.error(Code::Syntax, ty.span, "`void` has no constructor");
            return self.name(ty);
        };
        self.with_arguments(arguments, ty.span.to(end.span), |all| ExprKind::Construct(basic, all))
    }

    pub fn call(&mut self, callee: Node<'a>, arguments: Option<Nodes<'a>>, end: Token) -> Node<'a> {
        let ExprKind::Name(name) = callee.kind else {
            let error = Diagnostic::error(Code::Syntax, "only a function or a type can be called");
            self.log.report(match callee.kind {
                ExprKind::Field(_, field) if self.names.text(field.name) == "length" => {
                    error.at(callee.span).with_help("`.length()` is GLSL ES 3.00")
                }
                _ => error.at(callee.span),
            });
            return callee;
        };
        let name = Identifier { name, span: callee.span };
        self.with_arguments(arguments, callee.span.to(end.span), |all| ExprKind::Call(name, all))
    }

    /// `f(void)`.
    pub fn call_with_void(&mut self, callee: Node<'a>, ty: Token, end: Token) -> Node<'a> {
        if ty.kind != Kind::Type(None) {
            self.log.error(Code::Syntax, ty.span, "expected an expression, found a type");
        }
        self.call(callee, None, end)
    }

    pub fn index(&mut self, base: Node<'a>, index: Node<'a>, end: Token) -> Node<'a> {
        self.expr(ExprKind::Index(base, index), base.span.to(end.span), base.depth.max(index.depth))
    }

    pub fn field(&mut self, base: Node<'a>, name: Token) -> Node<'a> {
        self.expr(ExprKind::Field(base, name.into()), base.span.to(name.span), base.depth)
    }

    pub fn postfix(&mut self, operand: Node<'a>, token: Token) -> Node<'a> {
        let operator = operator(token).expect("the grammar passes an operator");
        self.expr(ExprKind::Postfix(operator, operand), operand.span.to(token.span), operand.depth)
    }

    pub fn prefix(&mut self, token: Token, operand: Node<'a>) -> Node<'a> {
        let operator = operator(token).expect("the grammar passes an operator");
        self.expr(ExprKind::Prefix(operator, operand), operand.span.to(token.span), operand.depth)
    }

    /// Adds an operand to the end of a chain, under every operator there that binds less tightly.
    pub fn binary(&mut self, chain: Node<'a>, token: Token, operand: Node<'a>) -> Node<'a> {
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

    pub fn assign(&mut self, target: Node<'a>, token: Token, value: Node<'a>) -> Node<'a> {
        self.pair(ExprKind::Assign(operator(token), target, value), target, value)
    }

    pub fn sequence(&mut self, first: Node<'a>, second: Node<'a>) -> Node<'a> {
        self.pair(ExprKind::Sequence(first, second), first, second)
    }
}
