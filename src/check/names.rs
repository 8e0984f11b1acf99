//! Declaring and looking up names. A built-in one is made when it is first looked up.

use super::scope::{Binding, Overloads, Symbol};
use super::tree::{Element, Storage, Type, Variable, VariableId};
use super::{Checker, VariableFacts};
use crate::builtins::{self, Meaning};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::ast::Identifier;
use crate::{BasicType, Precision, il};

impl<'a> Checker<'a, '_> {
    /// What a name means. An undeclared one is reported the first time.
    #[inline]
    pub(super) fn look_up(&mut self, name: Identifier) -> Symbol {
        match self.symbols.find(name.name) {
            Some(binding) => binding.symbol,
            None => self.look_up_built_in(name, false),
        }
    }

    /// The same for a name that is called, which in 1.00 may be that of a later version's function.
    #[inline]
    pub(super) fn look_up_callee(&mut self, name: Identifier) -> Symbol {
        match self.symbols.find(name.name) {
            Some(binding) => binding.symbol,
            None => self.look_up_built_in(name, true),
        }
    }

    /// Looks up a name that the shader has not declared, and binds it so that this happens only once.
    fn look_up_built_in(&mut self, Identifier { name, span }: Identifier, is_called: bool) -> Symbol {
        let text = self.names.text(name);
        let built_in = builtins::signatures(text, self.version);
        let symbol = if !built_in.is_empty() {
            Symbol::Functions(Overloads { built_in, newest: None })
        } else {
            match builtins::variable(text, self.version) {
                Some((name, meaning, availability)) if availability.includes(self.version, self.stage) => {
                    self.require(availability.extension, name, span);
                    self.built_in(name, meaning)
                }
                Some(_) => {
                    let error = Diagnostic::error(
                        Code::Undeclared,
                        format!("a {} shader has no `{text}`", self.stage),
                    );
                    let other = self.stage.opposite();
                    self.log.report(error.at(span).with_help(format!("only a {other} shader has it")));
                    Symbol::Error
                }
                None => match is_called && self.can_borrow(text) {
                    // Each call finds its own signature, and draws a warning.
                    true if self.options.leniency.version_300_features => {
                        Symbol::Functions(Overloads { built_in, newest: None })
                    }
                    is_borrowed => self.undeclared(Identifier { name, span }, is_borrowed),
                },
            }
        };
        self.symbols.bind_outermost(name, symbol);
        symbol
    }

    /// Makes the variable or type that a built-in name stands for.
    fn built_in(&mut self, name: &'static str, meaning: Meaning) -> Symbol {
        let mut facts = VariableFacts::default();
        let (storage, ty, precision) = match meaning {
            Meaning::Type(ty) => return Symbol::Type(ty),
            Meaning::DepthRangeParameters => return Symbol::Struct(self.depth_range_struct()),
            Meaning::DepthRange => {
                facts.is_built_in_uniform = true;
                (Storage::Uniform, Type::of(Element::Struct(self.depth_range_struct())), None)
            }
            Meaning::InputOrOutput(built_in) => {
                facts.built_in = Some(built_in);
                let it = built_in.declaration_in(self.version);
                let storage = if it.storage == il::Storage::Input { Storage::Input } else { Storage::Output };
                let length = if it.is_array { self.buffers(built_in.is_second_color()).0 } else { 0 };
                let precision = it.precision.map(|precision| precision.min(self.highest_precision()));
                (storage, Type { length, ..it.ty.into() }, precision)
            }
            Meaning::Constant(value) => {
                let bits = self.encoding(BasicType::Int).whole(value(self.options));
                facts.value = Some(self.arena.alloc([bits]));
                (Storage::Constant, BasicType::Int.into(), Some(Precision::Medium))
            }
        };
        let variable = Variable::new(name, ty, precision, storage, Span::default());
        Symbol::Variable(self.add_variable(variable, facts))
    }

    /// Reports a name that is not the `wanted` kind of thing.
    #[cold]
    pub(super) fn misused(&mut self, name: Identifier, wanted: &str) {
        let Some(binding) = self.symbols.find(name.name) else { return };
        let kind = match binding.symbol {
            Symbol::Variable(_) | Symbol::BlockMember(..) => "a variable",
            Symbol::Block => "a uniform block's name",
            Symbol::Struct(_) | Symbol::Type(_) => "a type",
            Symbol::Functions(_) => "a function",
            Symbol::Error => return,
        };
        let text = self.names.text(name.name);
        let hides_built_in = !matches!(binding.symbol, Symbol::Functions(_))
            && !builtins::signatures(text, self.version).is_empty();
        let help = match binding.symbol {
            Symbol::Block => {
                Some("name a member on its own, or through the instance name that follows the block's `}`")
            }
            _ => hides_built_in.then_some("it hides the built-in function of that name; give it another"),
        };
        let error = Diagnostic::error(Code::MisusedName, format!("`{text}` is {kind} here, not {wanted}"));
        self.log
            .report(error.at(name.span).with_label(binding.span, "declared here").with_optional_help(help));
    }

    /// Binds a name that must be new to its scope.
    #[inline]
    pub(super) fn declare(&mut self, name: Identifier, symbol: Symbol) {
        match self.symbols.find_in_this_scope(name.name) {
            None => self.symbols.bind(name.name, symbol, name.span),
            Some(old) => self.declare_again(name, symbol, old),
        }
    }

    #[cold]
    fn declare_again(&mut self, name: Identifier, symbol: Symbol, old: &Binding) {
        let is_parameter = |id: VariableId| {
            matches!(self.variables[id].storage, Storage::In | Storage::Out | Storage::InOut)
        };
        match (old.symbol, symbol) {
            (Symbol::Variable(old_id), Symbol::Variable(id)) if is_parameter(old_id) && !is_parameter(id) => {
                let error = self.redeclaration(Code::VariableRedefined, name, old.span);
                self.log.forgive_as_phones_do(self.options.leniency.hidden_parameter, error);
                return self.symbols.bind(name.name, symbol, name.span);
            }
            (Symbol::Variable(_), Symbol::Variable(_)) => {
                self.log.report(self.redeclaration(Code::VariableRedefined, name, old.span))
            }
            _ => self.log.report(self.redeclaration(Code::NameRedefined, name, old.span)),
        }
        self.symbols.bind(name.name, Symbol::Error, old.span);
    }

    #[cold]
    pub(super) fn redeclaration(&self, code: Code, name: Identifier, first: Span) -> Diagnostic {
        let message = format!("`{}` is already declared in this scope", self.names.text(name.name));
        Diagnostic::error(code, message).at(name.span).with_label(first, "first declared here")
    }
}
