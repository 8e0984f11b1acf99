//! Which of the guest's names a host's compiler would refuse, and names for what the output adds.
//!
//! A new name depends only on the old one. So the two stages agree on it, and so do all versions.

use crate::il::{GL_PREFIX, Shader};
use crate::{BasicType, ScalarKind};
use rustc_hash::FxHashSet;
use std::borrow::Cow;

/// How every new name starts.
const PREFIX: &str = "esslc";
/// The most that GLSL ES 3.00 and WebGL 2 promise.
const MAX_LENGTH: usize = 1024;

macro_rules! is_one_of {
    ($name:ident: $($word:ident)*) => { matches!($name, $(stringify!($word))|*) };
}

/// Keywords and reserved words of any desktop GLSL or GLSL ES 3.00, but for the types that [`is_type`] knows.
/// Some compilers reserve those of later versions than they were asked for. Last come the predefined macros.
fn is_keyword(name: &str) -> bool {
    is_one_of! { name:
        active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const
        continue default demote discard do double else enum extern external false filter fixed flat for goto
        half highp if in inline inout input interface invariant layout length long lowp mediump namespace
        noinline nonuniformEXT noperspective out output packed partition patch precise precision public
        readonly resource restrict return row_major sample shared short sizeof smooth static struct subroutine
        superp switch template this true typedef uniform union unsigned using varying void volatile while
        writeonly devicecoherent nonprivate queuefamilycoherent shadercallcoherent subgroupcoherent
        workgroupcoherent defined VULKAN
    }
}

/// GLSL ES 3.00 lets no global take the name of a built-in function, and elsewhere that would hide one that is needed.
/// Last come those of extensions, which glslang declares unasked.
fn is_listed_function(name: &str) -> bool {
    is_one_of! { name:
        abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross dFdx dFdy degrees determinant
        distance dot equal exp exp2 faceforward floatBitsToInt floatBitsToUint floor fract fwidth greaterThan
        greaterThanEqual intBitsToFloat inverse inversesqrt isinf isnan lessThan lessThanEqual log log2 main
        matrixCompMult max min mix mod modf normalize not notEqual outerProduct packHalf2x16 packSnorm2x16
        packUnorm2x16 pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step tan tanh
        texelFetch texelFetchOffset textureSize transpose trunc uintBitsToFloat unpackHalf2x16 unpackSnorm2x16
        unpackUnorm2x16 absoluteDifference addSaturate average averageRounded beginInvocationInterlockARB
        controlBarrier countLeadingZeros countTrailingZeros debugPrintfEXT endInvocationInterlockARB
        helperInvocationEXT imageLoad imageStore memoryBarrier multiply32x16 subtractSaturate textureGather
        textureGatherOffset textureGatherOffsets
    }
}

/// What the output writes in a `layout`, where glslang would take a struct's name for the type.
fn is_layout_word(name: &str) -> bool {
    is_one_of! { name: index location std140 }
}

/// Whether a name is one word from each list, in order.
fn is_spelt(name: &str, parts: &[&[&str]]) -> bool {
    let Some((words, rest)) = parts.split_first() else { return name.is_empty() };
    words.iter().any(|word| name.strip_prefix(word).is_some_and(|tail| is_spelt(tail, rest)))
}

fn is_type(name: &str) -> bool {
    const SIZES: &[&str] = &["2", "3", "4"];
    const SHAPES: &[&str] = &["1D", "2D", "3D", "Cube", "2DRect", "3DRect", "Buffer", "2DMS"];
    BasicType::from_name(name).is_some()
        || is_spelt(name, &[&["hvec", "fvec", "dvec", "mat", "dmat"], SIZES, &["", "x2", "x3", "x4"]])
        || is_spelt(name, &[&["", "i", "u"], &["sampler", "image"], SHAPES, &["", "Array"], &["", "Shadow"]])
}

fn is_function(name: &str) -> bool {
    let (shapes, details) = (&["", "2D", "3D", "Cube"], &["", "Lod", "Grad"]);
    is_listed_function(name)
        || is_spelt(
            name,
            &[&["texture", "shadow2D"], shapes, &["", "Proj"], details, &["", "Offset", "ARB", "EXT"]],
        )
}

fn is_reserved(name: &str) -> bool {
    name.len() > MAX_LENGTH
        || name.contains("__")
        || [PREFIX, GL_PREFIX, "GL_", "webgl_", "_webgl_"].iter().any(|prefix| name.starts_with(prefix))
        || is_keyword(name)
        || is_type(name)
}

/// A name for something that only this text tells from its like.
pub(super) fn hashed(text: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = crc32fast::Hasher::new();
    text.into_iter().for_each(|piece| hasher.update(piece.as_ref()));
    format!("{PREFIX}{:08x}", hasher.finalize())
}

fn replacement(name: &str) -> Cow<'_, str> {
    // The mark keeps underscores apart, and as each gets one, no two names end up alike.
    let new = format!("{PREFIX}_{}", name.replace('_', "U_"));
    Cow::Owned(if new.len() <= MAX_LENGTH { new } else { hashed([name]) })
}

/// The host's name for a member of a struct.
pub(super) fn member(name: &str) -> Cow<'_, str> {
    if is_reserved(name) { replacement(name) } else { name.into() }
}

/// The host's name for anything else that the guest declares.
pub(super) fn global(name: &str) -> Cow<'_, str> {
    if is_function(name) { replacement(name) } else { member(name) }
}

/// The host's name for a struct, unless it must be named after its members.
pub(super) fn of_struct(name: &str) -> Option<Cow<'_, str>> {
    // glslang lets the types of extensions, such as `int64_t` and `f16vec2`, name anything but a type.
    let is_sized = |kind| name.strip_prefix(kind).is_some_and(|rest| rest.starts_with(['1', '3', '6', '8']));
    let is_extension_type =
        ["f", "i", "u", "float", "int", "uint"].into_iter().any(is_sized) || name.ends_with("NV");
    (!name.is_empty() && !is_extension_type && !is_layout_word(name)).then(|| global(name))
}

/// The host's name for a path such as `lights[1].color`, if that is another.
pub(in crate::emit) fn renamed_path(path: &str) -> Option<String> {
    if path.starts_with(GL_PREFIX) {
        return None;
    }
    let mut new = String::with_capacity(path.len());
    for (number, step) in path.split('.').enumerate() {
        let (name, subscript) = step.split_at(step.find('[').unwrap_or(step.len()));
        let (dot, name) = if number == 0 { ("", global(name)) } else { (".", member(name)) };
        new.extend([dot, &name, subscript]);
    }
    (new != path).then_some(new)
}

/// The sampler through which a draw buffer is read as this kind of number.
pub(in crate::emit) fn last_color_sampler(buffer: u32, kind: ScalarKind) -> String {
    let what = match kind {
        ScalarKind::Int => "Ints",
        ScalarKind::Uint => "Uints",
        _ => "Color",
    };
    format!("{PREFIX}Last{what}{buffer}")
}

/// Names for registers and functions, which give way to the guest's.
pub(super) struct OwnNames<'s> {
    guest: FxHashSet<&'s str>,
}

impl<'s> OwnNames<'s> {
    pub fn new(shader: &'s Shader) -> OwnNames<'s> {
        let blocks = shader.uniform_blocks.iter().flat_map(|block| {
            let members =
                shader.structs[block.members as usize].members.iter().filter(|_| block.instance.is_none());
            members.map(|member| &member.name).chain(&block.instance).chain([&block.name])
        });
        let variables = shader.variables.iter().map(|variable| &variable.name);
        let names = variables.chain(shader.structs.iter().map(|it| &it.name)).chain(blocks);
        OwnNames { guest: names.map(String::as_str).collect() }
    }

    pub fn get(&self, wish: impl Into<String>) -> String {
        let wish = wish.into();
        if self.guest.contains(&*wish) { format!("{PREFIX}Own_{wish}") } else { wish }
    }
}
