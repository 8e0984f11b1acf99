//! Declaring and looking up names. A built-in one is made when it is first looked up.

use super::scope::{Overloads, Symbol};
use super::tree::{Element, Storage, Type, Variable};
use super::{Checker, Facts};
use crate::builtins::{self, Meaning};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::language::{Behavior, Extension};
use crate::syntax::ast::Identifier;
use crate::{BasicType, Precision, il};

/// Names from other shading languages, and what to say of them.
const FOREIGN: &[(&str, &str)] = &[
    (
        "texture textureProj textureLod textureGrad",
        "that is GLSL ES 3.00; use `texture2D`, `textureCube` and their kin",
    ),
    (
        "uint uvec2 uvec3 uvec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 sampler2DArray \
         texelFetch textureSize transpose inverse determinant outerProduct round roundEven trunc modf isnan isinf \
         sinh cosh tanh layout centroid smooth gl_VertexID gl_InstanceID",
        "that is GLSL ES 3.00",
    ),
    ("gl_FragDepth", "use `gl_FragDepthEXT`, with `#extension GL_EXT_frag_depth : enable`"),
    (
        "gl_Vertex gl_Normal gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 gl_FogCoord",
        "that is desktop GLSL; declare an `attribute` of your own",
    ),
    (
        "gl_TexCoord gl_FrontColor gl_BackColor gl_FogFragCoord",
        "that is desktop GLSL; declare a `varying` of your own",
    ),
    (
        "gl_ModelViewMatrix gl_ProjectionMatrix gl_ModelViewProjectionMatrix gl_NormalMatrix gl_TextureMatrix \
         gl_LightSource gl_FrontMaterial gl_Fog ftransform",
        "that is desktop GLSL; declare a `uniform` of your own",
    ),
    ("gl_ClipVertex shadow2D shadow2DProj texture1D texture2DRect noise1", "that is desktop GLSL"),
    ("float2 float3 float4 float4x4 lerp frac saturate tex2D", "that is HLSL"),
];

/// The candidate that is most like a misspelt name, if any is close.
pub(super) fn near_miss<'n>(name: &str, candidates: impl Iterator<Item = &'n str>) -> Option<String> {
    /// Bounds the work for one message.
    const CANDIDATES: usize = 2_000;
    let allowed = (name.len() / 3).min(2);
    let name = name.to_ascii_lowercase();
    let (_, nearest) = candidates
        .take(CANDIDATES)
        .filter(|candidate| name.len() <= 64 && candidate.len().abs_diff(name.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)?;
    Some(format!("did you mean `{nearest}`?"))
}

const GL_PREFIX: &str = "gl_";
const WEBGL_PREFIXES: [&str; 2] = ["webgl_", "_webgl_"];

/// Whether some profile or extension reserves a name. Nearly no name is such, so this is asked first.
#[inline]
fn may_be_reserved(name: &str) -> bool {
    name.starts_with(GL_PREFIX)
        || WEBGL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.as_bytes().windows(2).any(|pair| pair == b"__")
        || BasicType::from_name(name).is_some()
}

impl<'a> Checker<'a, '_> {
    /// What a name means. An undeclared one is reported the first time.
    #[inline]
    pub(super) fn look_up(&mut self, name: Identifier) -> Symbol {
        match self.symbols.find(name.name) {
            Some(binding) => binding.symbol,
            None => self.look_up_built_in(name),
        }
    }

    fn look_up_built_in(&mut self, Identifier { name, span }: Identifier) -> Symbol {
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
                    self.log.error(
                        Code::Undeclared,
                        span,
                        format!("a {} shader has no `{text}`", self.stage),
                    );
                    Symbol::Error
                }
                None => self.undeclared(text, span),
            }
        };
        self.symbols.bind_outermost(name, symbol);
        symbol
    }

    fn built_in(&mut self, name: &'static str, meaning: Meaning) -> Symbol {
        let mut facts = Facts { is_built_in: true, ..Facts::default() };
        let (storage, ty, precision) = match meaning {
            Meaning::Type(ty) => return Symbol::Type(ty),
            Meaning::DepthRangeParameters => return Symbol::Struct(self.depth_range_struct()),
            Meaning::DepthRange => {
                (Storage::Uniform, Type::of(Element::Struct(self.depth_range_struct())), None)
            }
            Meaning::InputOrOutput(built_in) => {
                let it = built_in.declaration();
                let storage = if it.storage == il::Storage::Input { Storage::Input } else { Storage::Output };
                let length = if it.is_array { builtins::draw_buffers(self.options) } else { 0 };
                let precision = it.precision.map(|precision| precision.min(self.highest_precision()));
                (storage, Type { length, ..it.ty.into() }, precision)
            }
            Meaning::Constant(value) => {
                let bits = self.encoding(BasicType::Int).whole(value(self.options).into());
                facts.value = Some(self.arena.alloc([bits]));
                (Storage::Constant, BasicType::Int.into(), Some(Precision::Medium))
            }
        };
        let variable =
            Variable { name, ty, precision, storage, invariant: false, used: false, span: Span::default() };
        Symbol::Variable(self.add_variable(variable, facts))
    }

    #[cold]
    fn undeclared(&mut self, name: &str, span: Span) -> Symbol {
        if self.log.is_stopped() {
            return Symbol::Error;
        }
        let foreign = FOREIGN.iter().find(|(names, _)| names.split(' ').any(|each| each == name));
        let built_in = builtins::function_names(self.version).chain(builtins::variable_names(self.version));
        let declared = self.symbols.declared_names().map(|name| self.names.text(name));
        let error = Diagnostic::error(Code::Undeclared, format!("`{name}` is not declared")).at(span);
        let help = foreign
            .map(|(_, help)| help.to_string())
            .or_else(|| near_miss(name, declared.take(1_500).chain(built_in)));
        self.log.report(error.with_optional_help(help));
        Symbol::Error
    }

    /// Reports a name that is not the `wanted` kind of thing.
    #[cold]
    pub(super) fn misused(&mut self, name: Identifier, wanted: &str) {
        let Some(binding) = self.symbols.find(name.name) else { return };
        let kind = match binding.symbol {
            Symbol::Variable(_) => "a variable",
            Symbol::Struct(_) | Symbol::Type(_) => "a type",
            Symbol::Functions(_) => "a function",
            Symbol::Error => return,
        };
        let message = format!("`{}` is {kind} here, not {wanted}", self.names.text(name.name));
        self.log.report(
            Diagnostic::error(Code::MisusedName, message)
                .at(name.span)
                .with_label(binding.span, "declared here"),
        );
    }

    pub(super) fn is_enabled(&self, extension: Option<Extension>) -> bool {
        extension
            .is_none_or(|it| it.is_offered(self.options) && self.extensions[it as usize] != Behavior::Disable)
    }

    /// Reports the first use of an extension, unless the shader has enabled it.
    #[inline]
    pub(super) fn require(&mut self, extension: Option<Extension>, what: &str, span: Span) {
        if let Some(extension) = extension
            && self.reported.extensions & 1 << extension as u32 == 0
        {
            self.first_use_of(extension, what, span);
        }
    }

    #[cold]
    fn first_use_of(&mut self, extension: Extension, what: &str, span: Span) {
        self.reported.extensions |= 1 << extension as u32;
        let name = extension.name();
        let error = |state| {
            Diagnostic::error(Code::ExtensionNotEnabled, format!("`{what}` needs `{name}`{state}")).at(span)
        };
        match self.extensions[extension as usize] {
            _ if !extension.is_offered(self.options) => self.log.report(error(", which is not supported")),
            Behavior::Enable => {}
            Behavior::Warn => self.log.report(error("").into_warning()),
            Behavior::Disable => {
                let error = error(", which is not enabled")
                    .with_help(format!("start with `#extension {name} : enable`"));
                self.log.forgive(self.options.leniency.missing_extension_directive, error);
            }
        }
    }

    /// The text of a name that the shader is introducing, which may not be a reserved one.
    #[inline]
    pub(super) fn new_name(&mut self, name: Identifier) -> &'a str {
        let text = self.names.text(name.name);
        if may_be_reserved(text) {
            self.check_reserved(text, name.span);
        }
        text
    }

    #[cold]
    fn check_reserved(&mut self, name: &str, span: Span) {
        let error = |why: &str| {
            Diagnostic::error(Code::ReservedName, format!("`{name}` is reserved, as it {why}")).at(span)
        };
        let has_webgl_rules = self.options.restrictions.reserved_webgl_names;
        let mut prefixes =
            [GL_PREFIX].into_iter().chain(WEBGL_PREFIXES.into_iter().filter(|_| has_webgl_rules));
        if let Some(prefix) = prefixes.find(|prefix| name.starts_with(prefix)) {
            self.log.report(error(&format!("starts with `{prefix}`")));
        } else if name.contains("__") {
            self.log.forgive(self.options.leniency.double_underscore, error("contains `__`"));
        } else if let Some(availability) =
            BasicType::from_name(name).and_then(|ty| ty.availability(self.version))
            && self.is_enabled(availability.extension)
        {
            self.log.report(error("is a keyword of an extension"));
        }
    }

    /// Binds a name that must be new to its scope.
    #[inline]
    pub(super) fn declare(&mut self, name: Identifier, symbol: Symbol) {
        if let Some(old) = self.symbols.find_in_this_scope(name.name) {
            let both_variables = matches!((old.symbol, symbol), (Symbol::Variable(_), Symbol::Variable(_)));
            self.redeclared(
                if both_variables { Code::VariableRedefined } else { Code::NameRedefined },
                name,
                old.span,
            );
            return self.symbols.bind(name.name, Symbol::Error, old.span);
        }
        self.symbols.bind(name.name, symbol, name.span);
    }

    #[cold]
    pub(super) fn redeclared(&mut self, code: Code, name: Identifier, first: Span) {
        let error = Diagnostic::error(
            code,
            format!("`{}` is already declared in this scope", self.names.text(name.name)),
        );
        self.log.report(error.at(name.span).with_label(first, "first declared here"));
    }
}
