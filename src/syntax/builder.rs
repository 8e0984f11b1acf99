//! The grammar's actions: they make the tree's nodes, and measure its depth as they go.

use super::ast::*;
use super::names::Names;
use super::preprocessor::Preprocessed;
use super::token::{Kind, Operator, Qualifier, Token};
use crate::diagnostic::{Code, Log, Span};
use bumpalo::Bump;

type Node<'a> = &'a Expr<'a>;
type Nodes<'a> = List<'a, Node<'a>>;
type Declarators<'a> = List<'a, Declarator<'a>>;
type Qualifiers<'a> = List<'a, WrittenQualifier<'a>>;

pub(super) type Terminal<'a> = &'a Token;

pub(super) struct Builder<'a, 'b> {
    arena: &'a Bump,
    names: &'a Names<'a>,
    pub log: &'b mut Log,
    nesting_limit: u32,
    /// The depth of the deepest expression in the item being parsed.
    deepest_expression: u32,
    pub deepest_item: u32,
}

fn operator(token: Terminal) -> Option<Operator> {
    match token.kind {
        Kind::Sign(it) | Kind::Prefix(it) | Kind::Step(it) | Kind::Infix(it) | Kind::Compound(it) => Some(it),
        _ => None,
    }
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(input: &'a Preprocessed<'a>, log: &'b mut Log, nesting_limit: u32) -> Self {
        let Preprocessed { arena, names, .. } = input;
        Builder { arena, names, log, nesting_limit, deepest_expression: 0, deepest_item: 0 }
    }

    pub fn keep<T>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    pub fn list<T>(&self, only: T) -> List<'a, T> {
        List::of(only, self.arena)
    }

    pub fn add<T>(&self, list: List<'a, T>, item: T) -> List<'a, T> {
        list.join(self.list(item))
    }

    pub fn add_item(&mut self, items: List<'a, Item<'a>>, kind: ItemKind<'a>) -> List<'a, Item<'a>> {
        let (statements, span) = match kind {
            ItemKind::Function(prototype, body) => (body.map_or(1, |body| body.depth), prototype.name.span),
            ItemKind::Declaration(&Declaration { ty, .. })
            | ItemKind::Precision(ty)
            | ItemKind::DefaultLayout(ty) => (1, ty.span),
            ItemKind::UniformBlock(block) => (1, block.name.span),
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

    #[inline]
    pub fn qualifier(&self, token: Terminal) -> Qualifiers<'a> {
        let Kind::Qualifier(kind) = token.kind else { unreachable!("the grammar passes a qualifier") };
        self.list(WrittenQualifier { kind, keyword: token.name, span: token.span, items: List::EMPTY })
    }

    pub fn layout(
        &self,
        keyword: Terminal,
        items: List<'a, LayoutItem<'a>>,
        end: Terminal,
    ) -> Qualifiers<'a> {
        let span = keyword.span.to(end.span);
        self.list(WrittenQualifier { kind: Qualifier::Layout, keyword: keyword.name, span, items })
    }

    pub fn layout_item(&self, name: Terminal, value: Option<Node<'a>>) -> List<'a, LayoutItem<'a>> {
        self.list(LayoutItem { name: name.into(), value })
    }

    /// Qualifiers that no type follows, but this token.
    pub fn lone_qualifiers(&self, qualifiers: Qualifiers<'a>, next: Terminal) -> &'a Type<'a> {
        self.keep(Type { qualifiers, specifier: Specifier::Void, length: None, span: next.span })
    }

    #[inline]
    pub fn named_type(
        &self,
        qualifiers: Qualifiers<'a>,
        terminal: Terminal,
        length: Option<Node<'a>>,
    ) -> &'a Type<'a> {
        let &Token { name, span, .. } = terminal;
        let specifier = match terminal.kind {
            Kind::Type(basic) => basic.map_or(Specifier::Void, Specifier::Basic),
            _ => Specifier::Named(name),
        };
        self.keep(Type { qualifiers, specifier, length, span })
    }

    pub fn struct_type(
        &self,
        qualifiers: Option<Qualifiers<'a>>,
        keyword: Terminal,
        name: Option<Terminal>,
        members: List<'a, &'a Declaration<'a>>,
        length: Option<Node<'a>>,
    ) -> &'a Type<'a> {
        let span = keyword.span.to(name.unwrap_or(keyword).span);
        let specifier = Specifier::Struct(self.keep(Struct { name: name.map(Identifier::from), members }));
        self.keep(Type { qualifiers: qualifiers.unwrap_or(List::EMPTY), specifier, length, span })
    }

    /// The type that an expression would be, if it is `S` or `S[2]`.
    fn as_type(&self, expr: Node<'a>) -> Option<&'a Type<'a>> {
        let (element, length) = expr.without_brackets();
        let ExprKind::Name(name) = element.kind else { return None };
        Some(self.keep(Type {
            qualifiers: List::EMPTY,
            specifier: Specifier::Named(name),
            length,
            span: element.span,
        }))
    }

    pub fn uniform_block(
        &self,
        qualifiers: Qualifiers<'a>,
        name: Terminal,
        members: List<'a, &'a Declaration<'a>>,
        instance: Option<Declarators<'a>>,
    ) -> &'a UniformBlock<'a> {
        let (head, instance) = (self.lone_qualifiers(qualifiers, name), instance.and_then(|it| it.only()));
        self.keep(UniformBlock { head, name: name.into(), members, instance })
    }

    #[inline]
    pub fn declarator(
        &self,
        name: Terminal,
        length: Option<Node<'a>>,
        value: Option<Node<'a>>,
    ) -> Declarators<'a> {
        self.list(Declarator { name: name.into(), length, value })
    }

    #[inline]
    pub fn declaration(
        &self,
        ty: &'a Type<'a>,
        declarators: Declarators<'a>,
        has_first: bool,
    ) -> &'a Declaration<'a> {
        self.keep(Declaration { ty, declarators, has_first })
    }

    pub fn long_declaration(
        &self,
        ty: &'a Type<'a>,
        first: Option<Declarators<'a>>,
        rest: Declarators<'a>,
    ) -> &'a Declaration<'a> {
        let has_first = first.is_some();
        self.declaration(ty, first.unwrap_or(List::EMPTY).join(rest), has_first)
    }

    /// A declaration whose type was parsed as an expression.
    pub fn covered_declaration(
        &mut self,
        ty: Node<'a>,
        first: Declarators<'a>,
        rest: Option<Declarators<'a>>,
    ) -> &'a Declaration<'a> {
        let ty = self.as_type(ty).unwrap_or_else(|| {
            self.log.error(Code::Syntax, ty.span, "expected `;` after this");
            self.keep(Type {
                qualifiers: List::EMPTY,
                specifier: Specifier::Void,
                length: None,
                span: ty.span,
            })
        });
        self.declaration(ty, first.join(rest.unwrap_or(List::EMPTY)), true)
    }

    pub fn parameter(
        &self,
        ty: &'a Type<'a>,
        name: Option<Terminal>,
        length: Option<Node<'a>>,
    ) -> List<'a, Parameter<'a>> {
        self.list(Parameter { ty, name: name.map(Identifier::from), length })
    }

    pub fn missing_length(&mut self, open: Terminal, close: Terminal) -> Node<'a> {
        self.expr(ExprKind::EmptyBrackets, open.span.to(close.span), 0)
    }

    pub fn default_precision(&mut self, keyword: Terminal, ty: &'a Type<'a>) -> &'a Type<'a> {
        if !matches!(ty.qualifiers.only(), Some(WrittenQualifier { kind: Qualifier::Precision(_), .. })) {
            let message = "`precision` takes one of `lowp`, `mediump` and `highp`, then a type";
            self.log.error(Code::Syntax, keyword.span.to(ty.span), message);
        }
        ty
    }

    pub fn prototype(
        &self,
        result: &'a Type<'a>,
        name: Terminal,
        parameters: List<'a, Parameter<'a>>,
    ) -> &'a Prototype<'a> {
        let is_void = matches!(
            parameters.only(),
            Some(Parameter { ty: Type { specifier: Specifier::Void, qualifiers, length: None, .. }, name: None, .. })
                if qualifiers.is_empty()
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

    pub fn jump(&self, keyword: Terminal) -> &'a Stmt<'a> {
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

    pub fn switch(&self, keyword: Terminal, selector: Node<'a>, body: &'a Stmt<'a>) -> &'a Stmt<'a> {
        self.keep(Stmt {
            kind: StmtKind::Switch(selector, body, keyword.span),
            depth: body.depth + SWITCH_LEVELS,
        })
    }

    pub fn label(&self, keyword: Terminal, value: Option<Node<'a>>, end: Terminal) -> &'a Stmt<'a> {
        self.leaf(StmtKind::Label(value, keyword.span.to(end.span)))
    }

    pub fn loop_head(
        &self,
        keyword: Terminal,
        start: Option<&'a Stmt<'a>>,
        condition: Option<&Condition<'a>>,
        step: Option<Node<'a>>,
        end: Terminal,
    ) -> &'a LoopHead<'a> {
        let kind = match keyword.kind {
            Kind::For => LoopKind::For,
            Kind::While => LoopKind::While,
            _ => LoopKind::Do,
        };
        self.keep(LoopHead {
            kind,
            start,
            condition: condition.copied(),
            step,
            span: keyword.span.to(end.span),
        })
    }

    /// A loop counts as two levels, because the walks of the tree take more stack there.
    pub fn looped(&self, head: &'a LoopHead<'a>, body: &'a Stmt<'a>) -> &'a Stmt<'a> {
        self.keep(Stmt { kind: StmtKind::Loop(head, body), depth: body.depth + 2 })
    }

    pub fn do_loop(&self, keyword: Terminal, body: &'a Stmt<'a>, test: Node<'a>) -> &'a Stmt<'a> {
        self.looped(self.loop_head(keyword, None, Some(&Condition::Expr(test)), None, keyword), body)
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
                self.log.error(Code::Syntax, callee.span, "only a function or a type can be called");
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
