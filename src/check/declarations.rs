//! Declarations of variables, and of their invariance.

use super::qualifiers::{Qualified, Role};
use super::scope::Symbol;
use super::tree::{Element, Expr, Stmt, Storage, Type, Variable, VariableId};
use super::{Checker, Dependence, VariableFacts};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::ast::{self, Declarator, Identifier, Specifier};
use crate::syntax::{Kind, Qualifier};
use crate::{BuiltIn, ScalarKind, Stage};

impl<'a> Checker<'a, '_> {
    pub(super) fn declaration(&mut self, declaration: &ast::Declaration<'a>) {
        let ty = declaration.ty;
        // This is `invariant a, b;`, in which the parser took `a` for a type.
        if let (false, Specifier::Named(name), [only]) = (declaration.has_first, ty.specifier, ty.qualifiers)
            && only.kind == Kind::Qualifier(Qualifier::Invariant)
        {
            self.make_invariant(Identifier { name, span: ty.span });
            for declarator in declaration.declarators.iter() {
                if let Some(extra) = declarator.length.or(declarator.value) {
                    self.log.error(Code::Syntax, extra.span, "`invariant` takes only a list of names");
                }
                self.make_invariant(declarator.name);
            }
            return;
        }
        let qualified = self.qualified(ty, Role::Variable);
        let storage = self.storage(&qualified);
        for declarator in declaration.declarators.iter() {
            self.declare_variable(&qualified, storage, declarator);
        }
    }

    /// The storage that the qualifiers ask for, after reporting any that is not allowed here.
    fn storage(&mut self, qualified: &Qualified) -> Storage {
        let (is_global, span) = (self.symbols.is_global(), qualified.span);
        if let Some(span) = qualified.invariant {
            if !is_global {
                self.local_invariant(span);
            } else if qualified.storage != Some(Qualifier::Varying) {
                self.log.error(Code::CannotBeInvariant, span, "only a varying can be declared `invariant`");
            }
        }
        let (storage, code_if_local, what) = match (qualified.storage, self.stage) {
            (None, _) => return if is_global { Storage::Global } else { Storage::Local },
            (Some(Qualifier::Attribute), _) => (Storage::Input, Code::LocalAttribute, "an attribute"),
            (Some(Qualifier::Uniform), _) => (Storage::Uniform, Code::LocalUniform, "a uniform"),
            (Some(Qualifier::Varying), Stage::Vertex) => (Storage::Output, Code::LocalVarying, "a varying"),
            (Some(Qualifier::Varying), Stage::Fragment) => (Storage::Input, Code::LocalVarying, "a varying"),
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

    fn local_invariant(&mut self, span: Span) {
        self.log.error(Code::LocalInvariant, span, "`invariant` cannot be used inside a function");
    }

    pub(super) fn declare_variable(
        &mut self,
        qualified: &Qualified,
        storage: Storage,
        declarator: &Declarator<'a>,
    ) -> VariableId {
        let (name, span) = (self.new_name(declarator.name), declarator.name.span);
        let (mut ty, precision) =
            (self.declared_type(qualified, declarator.length), self.precision_of(qualified));
        if let Some((code, rule)) = self.type_rule(qualified, storage, ty).filter(|_| !ty.is_error()) {
            self.log.error(code, span, format!("`{name}` cannot have type `{}`: {rule}", self.type_name(ty)));
            ty = Type::ERROR;
        }
        let value = declarator.value.and_then(|value| self.initializer(qualified, storage, ty, value));
        if let Some(value) = &value {
            self.check_range(value, precision);
        }
        let mut facts = VariableFacts::default();
        if storage == Storage::Constant {
            facts.value = value.and_then(|value| value.constant());
            if declarator.value.is_none() && !ty.is_error() {
                self.log.error(
                    Code::UninitializedConst,
                    span,
                    format!("the constant `{name}` needs a value"),
                );
            }
            if facts.value.is_none() {
                ty = Type::ERROR;
            }
        }
        let invariant = qualified.invariant.is_some();
        let id = self
            .add_variable(Variable { invariant, ..Variable::new(name, ty, precision, storage, span) }, facts);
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
    fn type_rule(&self, qualified: &Qualified, storage: Storage, ty: Type) -> Option<(Code, &'static str)> {
        let is_float = matches!(ty.element, Element::Basic(basic) if basic.kind() == ScalarKind::Float);
        match storage {
            Storage::Uniform => None,
            Storage::Input if qualified.storage == Some(Qualifier::Attribute) => (!is_float || ty.length > 0)
                .then_some((Code::AttributeType, "an attribute is a float, a vector of floats or a matrix")),
            Storage::Input | Storage::Output => (!is_float).then_some((
                Code::VaryingType,
                "a varying is a float, a vector of floats, a matrix or an array of those",
            )),
            _ if self.has_sampler(ty) => {
                Some((Code::InvalidType, "only uniforms and parameters can hold samplers"))
            }
            Storage::Constant if self.has_array(ty) => {
                Some((Code::InvalidType, "a constant cannot hold an array"))
            }
            _ => None,
        }
    }

    /// The value that a variable starts with, unless something is wrong with it.
    fn initializer(
        &mut self,
        qualified: &Qualified,
        storage: Storage,
        ty: Type,
        value: &ast::Expr<'a>,
    ) -> Option<Expr<'a>> {
        let (value, dependence) = self.tracking(|this| this.expr(value));
        let refusal = match qualified.storage {
            _ if ty.is_error() || value.ty.is_error() => return None,
            Some(Qualifier::Attribute) => Some((Code::AttributeInitializer, "an attribute")),
            Some(Qualifier::Varying) => Some((Code::VaryingInitializer, "a varying")),
            Some(Qualifier::Uniform) => Some((Code::UniformInitializer, "a uniform")),
            _ => self.has_array(ty).then_some((Code::InvalidType, "a variable that holds an array")),
        };
        if let Some((code, what)) = refusal {
            self.log.error(code, value.span, format!("{what} cannot have an initialiser"));
            return None;
        }
        let value = self.convert(value, ty, Code::TypeMismatch)?;
        if value.constant().is_none() {
            let error = |code, whose| {
                Diagnostic::error(code, format!("{whose} value must be a constant expression")).at(value.span)
            };
            let leniency = &self.options.leniency;
            if storage == Storage::Constant {
                self.log.report(error(Code::ConstInitializer, "a constant's"));
            } else if storage == Storage::Global {
                let is_forgiven = leniency.any_global_initializer
                    || leniency.global_initializer_reads_globals && dependence <= Dependence::Globals;
                self.log.forgive(
                    is_forgiven,
                    error(Code::NotConstant, "a global's first").with_help("assign it in `main`"),
                );
            }
        }
        Some(value)
    }

    fn make_invariant(&mut self, name: Identifier) {
        if !self.symbols.is_global() {
            return self.local_invariant(name.span);
        }
        let Symbol::Variable(id) = self.look_up(name) else { return self.misused(name, "a variable") };
        let variable = &mut self.variables[id];
        let why = match (variable.storage, self.stage) {
            _ if self.facts[id].built_in == Some(BuiltIn::FrontFacing) => {
                "it is as invariant as `gl_Position`"
            }
            (Storage::Output, _) | (Storage::Input, Stage::Fragment) if variable.used => {
                "it has already been used"
            }
            (Storage::Output, _) | (Storage::Input, Stage::Fragment) => return variable.invariant = true,
            _ => "it is neither a varying nor a built-in input or output",
        };
        self.log.error(
            Code::CannotBeInvariant,
            name.span,
            format!("`{}` cannot be made invariant: {why}", variable.name),
        );
    }

    /// Takes `S;` and `S, a, b = c;`, which were parsed as expressions, for the declarations that they are.
    /// It gives false, and does nothing, if the expression does not start with a struct's name.
    pub(super) fn declaration_in_disguise(&mut self, mut expr: &'a ast::Expr<'a>) -> bool {
        let mut rest = Vec::new();
        while let ast::ExprKind::Sequence(first, last) = expr.kind {
            rest.push(last);
            expr = first;
        }
        let ast::ExprKind::Name(name) = expr.kind else { return false };
        let Some(Symbol::Struct(id)) = self.symbols.find(name).map(|binding| binding.symbol) else {
            return false;
        };
        let (element, span) = (Element::Struct(id), expr.span);
        let qualified =
            Qualified { element, precision: None, invariant: None, storage: None, direction: None, span };
        for part in rest.into_iter().rev() {
            let (target, length, value) = match part.kind {
                ast::ExprKind::Index(target, length) => (target, Some(length), None),
                ast::ExprKind::Assign(None, target, value) => (target, None, Some(value)),
                _ => (part, None, None),
            };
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
