//! What `layout(..)` can say (section 4.3.8 of GLSL ES 3.00).

use super::Checker;
use crate::bits::Bits;
use crate::diagnostic::{Code, Diagnostic, Span, Tolerance, did_you_mean};
use crate::il::Packing;
use crate::language::Extension;
use crate::syntax::ast::{ExprKind, LayoutItem, WrittenQualifier};
use crate::{BasicType, Options};

/// How the members of a uniform block lie in its buffer.
#[derive(Clone, Copy)]
pub(super) struct BlockLayout {
    pub packing: Packing,
    pub row_major: bool,
}

impl BlockLayout {
    /// The default, before any `layout(..) uniform;`.
    pub fn initial(options: &Options) -> BlockLayout {
        let packing = if options.restrictions.std140_only { Packing::Std140 } else { Packing::Shared };
        BlockLayout { packing, row_major: false }
    }
}

/// Where an input or an output is asked to be.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub location: u32,
    /// It is the second colour for blending.
    pub is_second: bool,
    pub span: Span,
}

const ONLY_FOR_COLORS: &str = "is only for a fragment shader's `out`";

/// What one item in the parentheses says.
#[derive(Clone, Copy)]
enum Setting {
    Location(u32),
    Index(u32),
    Packing(Packing),
    RowMajor(bool),
}

/// Each word that can stand in the parentheses. The numbers are written after the words.
fn settings() -> impl Iterator<Item = (Setting, &'static str)> {
    let others = [
        (Setting::Location(0), "location"),
        (Setting::Index(0), "index"),
        (Setting::RowMajor(true), "row_major"),
        (Setting::RowMajor(false), "column_major"),
    ];
    Packing::NAMES.map(|(packing, name)| (Setting::Packing(packing), name)).into_iter().chain(others)
}

impl<'a> Checker<'a, '_> {
    /// The place that the `layout` of an input or output gives. Only a fragment shader's `out` can be a second colour.
    pub(super) fn written_place(
        &mut self,
        layout: &WrittenQualifier<'a>,
        may_be_second: bool,
    ) -> Option<Place> {
        let (mut location, mut index) = (None, None);
        for item in layout.items.iter() {
            match self.setting(item) {
                Some(Setting::Location(number)) if location.is_none() => location = Some(number),
                Some(Setting::Index(_)) if !may_be_second => self.misplaced_item(item, ONLY_FOR_COLORS),
                Some(Setting::Index(number)) if index.is_none() => index = Some((number, item)),
                Some(Setting::Location(_) | Setting::Index(_)) => self.misplaced_item(item, "is given twice"),
                Some(_) => self.misplaced_item(item, "is only for uniform blocks"),
                None => {}
            }
        }
        if let Some((number, item)) = index {
            self.require(Some(Extension::BlendFuncExtended), "index", item.name.span);
            if number > 1 || location.is_none() {
                self.misplaced_item(item, "must be 0 or 1, and come with a `location`");
            }
        }
        Some(Place { location: location?, is_second: matches!(index, Some((1, _))), span: layout.span })
    }

    /// What a block's or its member's `layout`, if it has one, makes of the one that it inherits.
    pub(super) fn block_layout(
        &mut self,
        mut layout: BlockLayout,
        written: Option<&WrittenQualifier<'a>>,
        is_member: bool,
    ) -> BlockLayout {
        for item in written.into_iter().flat_map(|written| written.items.iter()) {
            match self.setting(item) {
                Some(Setting::RowMajor(row_major)) => layout.row_major = row_major,
                Some(Setting::Packing(_)) if is_member => {
                    self.misplaced_item(item, "is for a whole block, not for a member")
                }
                Some(Setting::Packing(Packing::Shared | Packing::Packed))
                    if self.options.restrictions.std140_only =>
                {
                    let error = Diagnostic::error(Code::InvalidLayout, "every block must be `std140`");
                    self.log.report(error.at(item.name.span).under_restriction("std140_only"));
                }
                Some(Setting::Packing(packing)) => layout.packing = packing,
                Some(Setting::Location(_)) => self.misplaced_item(item, "is only for inputs and outputs"),
                Some(Setting::Index(_)) => self.misplaced_item(item, ONLY_FOR_COLORS),
                None => {}
            }
        }
        layout
    }

    /// What an item says, unless it is malformed.
    fn setting(&mut self, item: &LayoutItem<'a>) -> Option<Setting> {
        let name = self.names.text(item.name.name);
        let error = |span, message| Diagnostic::error(Code::InvalidLayout, message).at(span);
        let error = match (settings().find(|&(_, known)| known == name), item.value) {
            (Some((setting @ (Setting::Location(_) | Setting::Index(_)), _)), value) => {
                if let Some(&ExprKind::Literal(BasicType::Int | BasicType::Uint, Bits(number))) =
                    value.map(|value| &value.kind)
                {
                    let is_index = matches!(setting, Setting::Index(_));
                    return Some(if is_index { Setting::Index(number) } else { Setting::Location(number) });
                }
                let span = value.map_or(item.name.span, |value| value.span);
                let help =
                    format!("write it as in `{name} = 0`; a macro will do, but a constant or a sum will not");
                error(span, format!("`{name}` takes a whole number, written as digits")).with_help(help)
            }
            (Some((setting, _)), None) => return Some(setting),
            (Some(_), Some(value)) => error(value.span, format!("`{name}` takes no value")),
            (None, _) => {
                let help = match name {
                    "binding" => Some(
                        "that is GLSL ES 3.10; use `glUniformBlockBinding`, or `glUniform1i` for a sampler"
                            .to_owned(),
                    ),
                    _ => did_you_mean(name, settings().map(|(_, known)| known), Tolerance::Slip),
                };
                error(item.name.span, format!("there is no layout qualifier `{name}`"))
                    .with_optional_help(help)
            }
        };
        self.log.report(error);
        None
    }

    fn misplaced_item(&mut self, item: &LayoutItem, why: &str) {
        self.log.error(
            Code::InvalidLayout,
            item.name.span,
            format!("`{}` {why}", self.names.text(item.name.name)),
        );
    }
}
