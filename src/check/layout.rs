//! What `layout(..)` can say (section 4.3.8 of GLSL ES 3.00).

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Span, Tolerance, did_you_mean};
use crate::il::Packing;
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

/// What one item in the parentheses says.
#[derive(Clone, Copy)]
enum Setting {
    Location(u32),
    Packing(Packing),
    RowMajor(bool),
}

/// Each word that can stand in the parentheses. A location's number comes after it.
fn settings() -> impl Iterator<Item = (Setting, &'static str)> {
    let others = [
        (Setting::Location(0), "location"),
        (Setting::RowMajor(true), "row_major"),
        (Setting::RowMajor(false), "column_major"),
    ];
    Packing::NAMES.map(|(packing, name)| (Setting::Packing(packing), name)).into_iter().chain(others)
}

impl<'a> Checker<'a, '_> {
    /// The location that the `layout` of an input or output gives, and where it says so.
    pub(super) fn written_location(&mut self, layout: &WrittenQualifier<'a>) -> Option<(u32, Span)> {
        let mut location = None;
        for item in layout.items.iter() {
            match self.setting(item) {
                Some(Setting::Location(_)) if location.is_some() => {
                    self.misplaced_item(item, "is given twice")
                }
                Some(Setting::Location(number)) => location = Some((number, layout.span)),
                Some(_) => self.misplaced_item(item, "is only for uniform blocks"),
                None => {}
            }
        }
        location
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
                    self.misplaced_item(item, "is not in WebGL, where every block is `std140`");
                }
                Some(Setting::Packing(packing)) => layout.packing = packing,
                Some(Setting::Location(_)) => self.misplaced_item(item, "is only for inputs and outputs"),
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
            (Some((Setting::Location(_), _)), value) => match value.map(|value| &value.kind) {
                Some(&ExprKind::Literal(BasicType::Int | BasicType::Uint, bits)) => {
                    return Some(Setting::Location(bits.0));
                }
                _ => error(
                    value.map_or(item.name.span, |value| value.span),
                    "`location` takes a whole number, written as digits".to_owned(),
                )
                .with_help(
                    "write it as in `location = 0`; a macro will do, but a constant or a sum will not",
                ),
            },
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
