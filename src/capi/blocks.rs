//! A program's uniform blocks.

use super::program::EsslcProgram;
use super::{EsslcStatus, guard, put, status, string};
use crate::BlockPlacement;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// `GL_INVALID_INDEX`.
pub const ESSLC_INVALID_INDEX: u32 = 0xFFFF_FFFF;

/// How one stage knows a block. Both are -1 if the stage does not use it.
#[repr(C)]
pub struct EsslcBlockPlacement {
    /// What `esslc_executor_set_block` takes it by.
    pub index: i64,
    /// The `u` register that holds its first sixteen bytes.
    pub first_register: i32,
}

impl From<Option<BlockPlacement>> for EsslcBlockPlacement {
    fn from(placement: Option<BlockPlacement>) -> EsslcBlockPlacement {
        let (index, first_register) = placement.map_or((-1, -1), |at| (at.index as i64, at.register as i32));
        EsslcBlockPlacement { index, first_register }
    }
}

/// An active uniform block, or one element of an array of them.
#[repr(C)]
pub struct EsslcBlock {
    /// The name that GL reports, such as "Light[1]". It lasts as long as the program.
    pub name: *const c_char,
    /// `GL_UNIFORM_BLOCK_DATA_SIZE`.
    pub size: u32,
    /// The index in `ESSLC_UNIFORMS_AND_MEMBERS` of its first member, which the others follow.
    pub first_member: u32,
    /// `GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS`.
    pub member_count: u32,
    /// How the vertex shader knows it.
    pub vertex: EsslcBlockPlacement,
    /// How the fragment shader knows it.
    pub fragment: EsslcBlockPlacement,
}

/// What `glGetActiveUniformsiv` says of where a uniform lies. Outside any block, the numbers are -1.
#[repr(C)]
pub struct EsslcUniformLayout {
    /// `GL_UNIFORM_BLOCK_INDEX`.
    pub block_index: i32,
    /// `GL_UNIFORM_OFFSET`.
    pub offset: i32,
    /// `GL_UNIFORM_ARRAY_STRIDE`.
    pub array_stride: i32,
    /// `GL_UNIFORM_MATRIX_STRIDE`.
    pub matrix_stride: i32,
    /// `GL_UNIFORM_IS_ROW_MAJOR`.
    pub row_major: bool,
}

/// `GL_ACTIVE_UNIFORM_BLOCKS`.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_block_count(program: Option<&EsslcProgram>) -> usize {
    program.map_or(0, |program| program.program.uniform_blocks().len())
}

/// `glGetActiveUniformBlockName` and `glGetActiveUniformBlockiv`.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_block(
    program: Option<&EsslcProgram>,
    index: usize,
    block: Option<&mut MaybeUninit<EsslcBlock>>,
) -> EsslcStatus {
    status(|| {
        let EsslcProgram { program, names, .. } = program?;
        let active = program.uniform_blocks().get(index)?;
        let described = EsslcBlock {
            name: names.blocks[index].as_ptr(),
            size: active.size,
            first_member: (program.uniforms().len() + active.members.start) as u32,
            member_count: active.members.len() as u32,
            vertex: active.vertex.into(),
            fragment: active.fragment.into(),
        };
        put(block, described)
    })
}

/// `glGetUniformBlockIndex`. Gives `ESSLC_INVALID_INDEX` if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_program_block_index(
    program: Option<&EsslcProgram>,
    name: *const c_char,
) -> u32 {
    // SAFETY: the caller passes null or a C string.
    guard(|| program?.program.uniform_block_index(unsafe { string(name) }?))
        .map_or(ESSLC_INVALID_INDEX, |index| index as u32)
}

/// `glGetUniformIndices`, for one name: its index in `ESSLC_UNIFORMS_AND_MEMBERS`, or `ESSLC_INVALID_INDEX`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_program_uniform_index(
    program: Option<&EsslcProgram>,
    name: *const c_char,
) -> u32 {
    // SAFETY: the caller passes null or a C string.
    guard(|| program?.program.uniform_index(unsafe { string(name) }?))
        .map_or(ESSLC_INVALID_INDEX, |index| index as u32)
}

/// `glGetActiveUniformsiv`: says where an entry of `ESSLC_UNIFORMS_AND_MEMBERS` lies.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_uniform_layout(
    program: Option<&EsslcProgram>,
    index: usize,
    layout: Option<&mut MaybeUninit<EsslcUniformLayout>>,
) -> EsslcStatus {
    status(|| {
        let program = &program?.program;
        let (numbers, row_major) = match index.checked_sub(program.uniforms().len()) {
            None => ([-1; 4], false),
            Some(member) => {
                let it = program.block_members().get(member)?;
                (
                    [it.block as u32, it.offset, it.array_stride, it.matrix_stride].map(u32::cast_signed),
                    it.row_major,
                )
            }
        };
        let [block_index, offset, array_stride, matrix_stride] = numbers;
        put(layout, EsslcUniformLayout { block_index, offset, array_stride, matrix_stride, row_major })
    })
}
