//! Declarations of variables.

use super::arrays::Length;
use super::qualifiers::{Qualified, Role};
use super::scope::Symbol;
use super::tree::{Element, Stmt, Storage, Type, Variable, VariableId};
use super::{Checker, VariableFacts};
use crate::Stage;
use crate::diagnostic::{Code, Diagnostic};
use crate::il::GL_PREFIX;
use crate::syntax::Qualifier;
use crate::syntax::ast::{self, Declarator, Identifier, Specifier};

impl<'a> Checker<'a, '_> {
    pub(super) fn declaration(&mut self, declaration: &ast::Declaration<'a>) {
        let ty = declaration.ty;
        // This is `invariant a, b;`, in which the parser took `a` for a type.
        if let (false, Specifier::Named(name)) = (declaration.has_first, ty.specifier)
            && ty.qualifiers.only().is_some_and(|only| only.kind == Qualifier::Invariant)
        {
            let first =
                Declarator { name: Identifier { name, span: ty.span }, length: ty.length, value: None };
            self.make_invariant(&first);
            return declaration.declarators.iter().for_each(|each| self.make_invariant(each));
        }
        let qualified = self.qualified(ty, Role::Variable);
        let storage = self.storage(&qualified);
        let location = if self.is_300() { self.port_qualifiers(&qualified) } else { None };
        if !declaration.has_first && self.is_300() {
            self.empty_declaration(&qualified, storage);
        }
        for declarator in declaration.declarators.iter() {
            if self.names.text(declarator.name.name).starts_with(GL_PREFIX)
                && self.redeclare_last_color(&qualified, declarator)
            {
                continue;
            }
            let id = self.declare_variable(&qualified, storage, declarator);
            if self.is_300() && matches!(storage, Storage::Input | Storage::Output) {
                self.qualify_port(id, &qualified, location);
            }
        }
    }

    /// Holds a declaration that names no variable to the rules that one would meet (section 4.8 of GLSL ES 3.00).
    fn empty_declaration(&mut self, qualified: &Qualified, storage: Storage) {
        if qualified.element == Element::Void {
            return;
        }
        let ty = self.declared_type(qualified, None);
        if matches!(storage, Storage::Input | Storage::Output)
            && let Some((code, rule)) = self.type_rule(qualified, storage, ty)
        {
            self.log.error(code, qualified.span, format!("this cannot be `{}`: {rule}", self.type_name(ty)));
        }
    }

    /// The storage of a variable that is declared here with no qualifier.
    fn plain_storage(&self) -> Storage {
        if self.symbols.is_global() { Storage::Global } else { Storage::Local }
    }

    /// The storage that the qualifiers ask for, after reporting any that is not allowed here.
    fn storage(&mut self, qualified: &Qualified) -> Storage {
        let (is_global, span) = (self.symbols.is_global(), qualified.span);
        if let Some(invariant) = qualified.invariant {
            self.check_invariant(qualified, invariant.span);
        }
        let (storage, code_if_local, what) = match (qualified.storage, self.stage) {
            (None, _) => return self.plain_storage(),
            (Some(Qualifier::Attribute), _) => (Storage::Input, Code::LocalAttribute, "an attribute"),
            (Some(Qualifier::Uniform), _) => (Storage::Uniform, Code::LocalUniform, "a uniform"),
            (Some(Qualifier::Varying), Stage::Vertex) => (Storage::Output, Code::LocalVarying, "a varying"),
            (Some(Qualifier::Varying), Stage::Fragment) => (Storage::Input, Code::LocalVarying, "a varying"),
            (Some(Qualifier::In), _) => (Storage::Input, Code::LocalAttribute, "an input"),
            (Some(Qualifier::Out | Qualifier::InOut), _) => {
                (Storage::Output, Code::LocalVarying, "an output")
            }
            // The only other storage qualifier is `const`.
            (Some(_), _) => return Storage::Constant,
        };
        if !is_global {
            self.log.error(code_if_local, span, format!("{what} cannot be declared inside a function"));
        } else if qualified.storage == Some(Qualifier::Attribute) && self.stage == Stage::Fragment {
            let error =
                Diagnostic::error(Code::FragmentAttribute, "a fragment shader cannot have attributes");
            self.log.report(error.at(span).with_help("pass the value on through a `varying`"));
        }
        storage
    }

    fn declare_variable(
        &mut self,
        qualified: &Qualified,
        storage: Storage,
        declarator: &Declarator<'a>,
    ) -> VariableId {
        let (name, span) = (self.new_name(declarator.name), declarator.name.span);
        let (length, precision) =
            (self.declared_length(qualified, declarator.length), self.precision_of(qualified));
        let value = declarator.value.map(|value| self.tracking(|this| this.expr(value)));
        let mut ty = match (length, &value) {
            (Length::Open(_), Some((value, _))) => self.inferred_type(qualified, value),
            _ => self.value_type(qualified, length),
        };
        if let Some((code, rule)) = self.type_rule(qualified, storage, ty) {
            self.log.error(code, span, format!("`{name}` cannot have type `{}`: {rule}", self.type_name(ty)));
            ty = Type::ERROR;
        }
        let value =
            value.and_then(|(value, dependence)| self.initializer(qualified, storage, ty, value, dependence));
        if let Some(value) = &value {
            self.check_range(value, precision);
        }
        let (mut facts, constant) = (VariableFacts::default(), value.and_then(|value| value.constant()));
        let mut variable = Variable {
            invariant: qualified.invariant.is_some(),
            ..Variable::new(name, ty, precision, storage, span)
        };
        match storage {
            Storage::Uniform => variable.initial_value = constant,
            Storage::Constant if constant.is_some() => facts.value = constant,
            Storage::Constant if value.is_some() => {
                (variable.storage, facts.is_read_only) = (self.plain_storage(), true)
            }
            Storage::Constant => {
                if declarator.value.is_none() && !ty.is_error() {
                    self.log.error(
                        Code::UninitializedConst,
                        span,
                        format!("the constant `{name}` needs a value"),
                    );
                }
                variable.ty = Type::ERROR;
            }
            _ => {}
        }
        let (storage, id) = (variable.storage, self.add_variable(variable, facts));
        self.declare(declarator.name, Symbol::Variable(id));
        if storage == Storage::Local || storage == Storage::Global && value.is_some() {
            let value = value.map(|value| &*self.arena.alloc(value));
            self.statements.push(Stmt::Declare(id, value));
            if let Some(value) = value {
                self.stores.note_write(id);
                self.note_stored(id, value);
            }
        }
        id
    }

    /// The rule that forbids a variable to have a type, if one does.
    #[inline(always)]
    fn type_rule(&self, qualified: &Qualified, storage: Storage, ty: Type) -> Option<(Code, &'static str)> {
        match storage {
            _ if ty.is_error() => None,
            Storage::Uniform => None,
            Storage::Input | Storage::Output => self.port_type_rule(self.port(qualified)?, ty),
            _ if self.has_sampler(ty) => {
                Some((Code::InvalidType, "only uniforms and parameters can hold samplers"))
            }
            _ => None,
        }
    }

    /// Takes `S;`, `S[2];` and `S, a, b = c;`, which were parsed as expressions, for the declarations that they are.
    /// It gives false, and does nothing, if the expression does not start with a struct's name.
    pub(super) fn declaration_in_disguise(&mut self, mut expr: &'a ast::Expr<'a>) -> bool {
        let mut rest = Vec::new();
        while let ast::ExprKind::Sequence(first, last) = expr.kind {
            rest.push(last);
            expr = first;
        }
        let (expr, length) = expr.without_brackets();
        let ast::ExprKind::Name(name) = expr.kind else { return false };
        let Some(Symbol::Struct(id)) = self.symbols.find(name).map(|binding| binding.symbol) else {
            return false;
        };
        let mut qualified = Qualified::plain(Element::Struct(id), expr.span);
        if let Some(length) = length {
            qualified.length = self.length_of_type(length, Role::Variable);
            self.empty_declaration(&qualified, Storage::Local);
        }
        for part in rest.into_iter().rev() {
            let (target, value) = match part.kind {
                ast::ExprKind::Assign(None, target, value) => (target, Some(value)),
                _ => (part, None),
            };
            let (target, length) = target.without_brackets();
            if let ast::ExprKind::Name(name) = target.kind {
                let declarator = Declarator { name: Identifier { name, span: target.span }, length, value };
                self.declare_variable(&qualified, Storage::Local, &declarator);
            } else {
                self.log.error(Code::Syntax, target.span, "expected a name");
            }
        }
        true
    }
}
