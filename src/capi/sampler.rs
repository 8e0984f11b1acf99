//! esslc's sampler, over the caller's own memory.

use super::textures::{EsslcLookup, EsslcTextures, to_target};
use super::{
    ESSLC_INVALID_ENUM, ESSLC_INVALID_OPERATION, ESSLC_INVALID_VALUE, ESSLC_OK, EsslcStatus, array,
    array_mut, copy_text, guard, put, status,
};
use crate::exec::form::Form;
use crate::exec::{
    Compare, Filter, Format, Rules, SamplerState, TextureImage, TextureUnits, TextureView, Textures, Wrap,
};
use crate::il::Target;
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

/// `GL_TEXTURE_EXTERNAL_OES`, as a target to bind to.
pub const ESSLC_TEXTURE_EXTERNAL: u32 = 0x8D65;

/// One level of a texture, or one face of a cube's level, in your memory. Rows go from t = 0 up.
#[repr(C)]
pub struct EsslcImage {
    /// Null, or a side of 0, means that there is no such image.
    pub bytes: *const c_void,
    /// How many bytes may be read there.
    pub length: usize,
    /// GL's `format` and `type` for these bytes, such as `GL_RGBA` and `GL_UNSIGNED_BYTE`. Or else a sized internal
    /// format, such as `GL_SRGB8_ALPHA8`, with a `pixel_type` of 0.
    pub format: u32,
    /// See `format`.
    pub pixel_type: u32,
    /// The width, the height, and the slices or layers, of which a 2D image or a face has 1.
    pub size: [u32; 3],
    /// The bytes from one row to the next, and from one layer to the next. 0 means that nothing lies between them.
    pub strides: [usize; 2],
}

/// How a texture is sampled, in GL's numbers. Start from `esslc_sampler_state_default`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EsslcSamplerState {
    /// `GL_TEXTURE_MIN_FILTER`.
    pub minify: u32,
    /// `GL_TEXTURE_MAG_FILTER`.
    pub magnify: u32,
    /// `GL_TEXTURE_WRAP_S`, `_T` and `_R`.
    pub wrap: [u32; 3],
    /// `GL_TEXTURE_COMPARE_FUNC`, or 0 while `GL_TEXTURE_COMPARE_MODE` is `GL_NONE`.
    pub compare: u32,
    /// `GL_TEXTURE_MIN_LOD`.
    pub min_lod: f32,
    /// `GL_TEXTURE_MAX_LOD`.
    pub max_lod: f32,
    /// `GL_TEXTURE_MAX_LEVEL`, counted from the base level.
    pub max_level: u32,
    /// Completeness is OpenGL ES 2.0's: a size that is no power of two needs clamping and a filter without mipmaps.
    pub has_es2_rules: bool,
}

/// Textures by unit and target. Unlike other objects, it points to your memory: a bound image's bytes must stay valid
/// while you shade with it, and must not change during such a call.
pub struct EsslcTextureUnits(TextureUnits<'static>);

/// GL's initial state.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_sampler_state_default() -> EsslcSamplerState {
    let SamplerState { min_lod, max_lod, max_level, .. } = SamplerState::default();
    let (minify, magnify, wrap) = (0x2702, 0x2601, [0x2901; 3]);
    EsslcSamplerState { minify, magnify, wrap, compare: 0, min_lod, max_lod, max_level, has_es2_rules: false }
}

impl EsslcSamplerState {
    pub(super) fn to_rust(self) -> Option<SamplerState> {
        let [s, t, r] = self.wrap.map(Wrap::from_gl);
        Some(SamplerState {
            minify: Filter::from_gl(self.minify)?,
            magnify: Filter::from_gl(self.magnify)
                .filter(|it| matches!(it, Filter::Nearest | Filter::Linear))?,
            wrap: [s?, t?, r?],
            compare: if self.compare == 0 { None } else { Some(Compare::from_gl(self.compare)?) },
            min_lod: self.min_lod,
            max_lod: self.max_lod,
            max_level: self.max_level,
            rules: if self.has_es2_rules { Rules::Es2 } else { Rules::Es3 },
        })
    }
}

impl EsslcImage {
    /// # Safety
    /// `bytes` is null, or points to `length` bytes that are valid whenever the image is read.
    unsafe fn to_rust<'a>(&self) -> Result<Option<TextureImage<'a>>, EsslcStatus> {
        if self.bytes.is_null() || self.size.contains(&0) {
            return Ok(None);
        }
        let format = match self.pixel_type {
            0 => Format::from_gl_sized(self.format),
            ty => Format::from_gl(self.format, ty),
        };
        let format = format.ok_or(ESSLC_INVALID_ENUM)?;
        let stride = |given: usize, count: u32, each: usize| {
            if given == 0 { each.saturating_mul(count as usize) } else { given }
        };
        let row = stride(self.strides[0], self.size[0], format.texel_bytes());
        let strides = [row, stride(self.strides[1], self.size[1], row)];
        // SAFETY: the caller vouches for the bytes.
        let bytes = unsafe { array(self.bytes.cast(), self.length) };
        let image =
            bytes.and_then(|bytes| TextureImage::with_strides(format, self.size, bytes, strides).ok());
        image.map(Some).ok_or(ESSLC_INVALID_VALUE)
    }
}

/// Makes units with nothing bound, where lookups read 0, 0, 0, 1.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_texture_units_new() -> Box<EsslcTextureUnits> {
    Box::new(EsslcTextureUnits(TextureUnits::default()))
}

/// Frees the units, and none of your memory.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_texture_units_free(units: Option<Box<EsslcTextureUnits>>) {
    drop(units);
}

/// Unbinds every texture.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_texture_units_clear(units: Option<&mut EsslcTextureUnits>) -> EsslcStatus {
    status(|| {
        units?.0.clear();
        Some(ESSLC_OK)
    })
}

/// Binds a texture to a unit and one of the `ESSLC_TEXTURE_` targets, in place of any that is there. No texels are copied,
/// so bind for each draw. `images` go level by level from the base, and within a cube's level +X, -X, +Y, -Y, +Z, -Z.
///
/// An incomplete texture is bound, and reads 0, 0, 0, 1. Unless `reason` is null it gets why, as text cut to `capacity`,
/// which is empty for a complete one. An image whose size is too large or whose bytes are too few is `ESSLC_INVALID_VALUE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_texture_units_bind(
    units: Option<&mut EsslcTextureUnits>,
    unit: u32,
    target: u32,
    state: Option<&EsslcSamplerState>,
    images: *const EsslcImage,
    count: usize,
    reason: *mut c_char,
    capacity: usize,
) -> EsslcStatus {
    status(|| {
        // SAFETY: the caller passes null or `count` images.
        let (units, images) = (&mut units?.0, unsafe { array(images, count) }?);
        let is_external = target == ESSLC_TEXTURE_EXTERNAL;
        let kind = if is_external { Some(Target::Texture2D) } else { to_target(target) };
        let (Some(target), Some(state)) = (kind, state?.to_rust()) else { return Some(ESSLC_INVALID_ENUM) };
        let (faces, mut fault) = (Form::of(target).faces(), None);
        let view = TextureView::new(target, state, |level, face| {
            // SAFETY: the caller keeps the bytes valid while shading with these units, which alone reads them.
            let image = unsafe { images.get(level * faces + face)?.to_rust() };
            image.map_err(|status| fault = Some(status)).ok()?
        });
        if fault.is_some() {
            return fault;
        }
        // SAFETY: the caller passes null or room for `capacity` bytes.
        unsafe { copy_text(view.incompleteness().unwrap_or_default(), reason, capacity) };
        if is_external {
            units.bind_external(unit, view)
        } else {
            units.bind(unit, view)
        }
        Some(ESSLC_OK)
    })
}

/// What to give a shading call, for it to read these units: lookups, `texelFetch` and `textureSize`, whatever
/// `esslc_executor_set_texture_queries` was given. It lasts as long as the units, and sees later bindings.
/// A `sample` of your own can also pass some of its lookups on to this one. In a copy of the lookup it may change
/// `unit` and `texels`, but other coordinates, channels or targets are not heeded.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_texture_units_textures(units: Option<&EsslcTextureUnits>) -> EsslcTextures {
    let user = units.map_or(std::ptr::null_mut(), |units| std::ptr::from_ref(units).cast_mut().cast());
    EsslcTextures { sample: units.map(|_| SAMPLE_UNITS), user }
}

/// A static, so that every use has one address.
static SAMPLE_UNITS: unsafe extern "C" fn(*mut c_void, *const EsslcLookup) = sample_units;

unsafe extern "C" fn sample_units(units: *mut c_void, lookup: *const EsslcLookup) {
    // SAFETY: the caller passes on the `user` that came with this function, and the lookup that its own `sample` was
    // given, whose four rows of texels are apart and have `lanes` floats each.
    guard(|| unsafe {
        let (units, lookup) = (units.cast::<EsslcTextureUnits>().as_ref()?, lookup.as_ref()?);
        let [red, green, blue, alpha] = lookup.texels.map(|row| array_mut(row, lookup.lanes));
        let mut original = *lookup.original()?;
        original.unit = lookup.unit;
        units.0.sample(&original, [red?, green?, blue?, alpha?]);
        Some(())
    });
}

impl EsslcTextures {
    /// The units that these textures stand for, if `esslc_texture_units_textures` made them.
    pub(super) fn units(&self) -> Option<&TextureUnits<'static>> {
        self.sample.filter(|&sample| std::ptr::fn_addr_eq(sample, SAMPLE_UNITS))?;
        // SAFETY: this function comes only with units as its `user`, which the caller has not freed.
        unsafe { self.user.cast::<EsslcTextureUnits>().as_ref() }.map(|units| &units.0)
    }
}

/// For `glGenerateMipmap`: makes the level after `image`, in the same format, and describes it in `next`. Each texel is
/// the mean of the box that it covers. With a null `buffer` it only describes, so that `next->length` is the room needed.
///
/// It is `ESSLC_INVALID_OPERATION` after the last level, and for integers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_image_next_level(
    image: Option<&EsslcImage>,
    target: u32,
    buffer: *mut c_void,
    capacity: usize,
    next: Option<&mut MaybeUninit<EsslcImage>>,
) -> EsslcStatus {
    status(|| {
        let (given, next, Some(target)) = (image?, next?, to_target(target)) else {
            return Some(ESSLC_INVALID_ENUM);
        };
        // SAFETY: the caller passes an image whose bytes are valid.
        let image = match unsafe { given.to_rust() } {
            Ok(image) => image?,
            Err(status) => return Some(status),
        };
        let Some(size) = image.next_size(target) else { return Some(ESSLC_INVALID_OPERATION) };
        let length = size.iter().fold(image.format().texel_bytes(), |bytes, &side| bytes * side as usize);
        if !buffer.is_null() {
            // SAFETY: the caller passes room for `capacity` bytes, apart from the image's.
            let room = unsafe { array_mut(buffer.cast::<u8>(), capacity) }?.get_mut(..length)?;
            room.copy_from_slice(&image.next_level(target)?.1);
        }
        put(Some(next), EsslcImage { bytes: buffer, length, size, strides: [0; 2], ..*given })
    })
}
