//! From a draw call's arrays and indices to shaded vertices.

use super::VertexInput;
use crate::exec::wide::first_invocations;
use crate::exec::{BATCH_SIZE, Executor, ShadeError, Textures};
use crate::{BuiltIn, Program};

gl_enum! {
    /// The type of the indices of `glDrawElements`. They have the processor's byte order, and need no alignment.
    IndexType {
        UnsignedByte = 0x1401 "GL_UNSIGNED_BYTE",
        UnsignedShort = 0x1403 "GL_UNSIGNED_SHORT",
        UnsignedInt = 0x1405 "GL_UNSIGNED_INT",
    }
}

impl IndexType {
    /// The size of one index.
    pub fn bytes(self) -> usize {
        match self {
            IndexType::UnsignedByte => 1,
            IndexType::UnsignedShort => 2,
            IndexType::UnsignedInt => 4,
        }
    }
}

/// Which vertices a draw takes from its arrays.
#[derive(Clone, Copy, Debug)]
pub enum Elements<'a> {
    /// Those of `glDrawArrays`.
    Range {
        /// The first vertex.
        first: u32,
        /// How many there are.
        count: u32,
    },
    /// Those of `glDrawElements`: every whole index in these bytes.
    Indices(IndexType, &'a [u8]),
}

impl Elements<'_> {
    /// How many there are. No more vertices than this are shaded.
    pub fn count(&self) -> usize {
        match *self {
            Elements::Range { count, .. } => count as usize,
            Elements::Indices(ty, bytes) => bytes.len() / ty.bytes(),
        }
    }
}

/// Shaded vertices and any indices into them, as [`Rasteriser::draw`](super::Rasteriser::draw) takes them.
pub type ShadedVertices<'a> = (&'a [[f32; 4]], Option<&'a [u32]>);

/// Fetches and shades the vertices of one program's draws. It keeps its buffers, so only a draw larger than any before
/// allocates.
#[derive(Clone, Debug)]
pub struct VertexStage {
    /// The input registers of `gl_VertexID` and `gl_InstanceID`.
    ids: [Option<usize>; 2],
    /// The vertices to shade, as the arrays count them.
    vertices: Vec<u32>,
    /// The draw's indices, as places in `vertices`.
    indices: Vec<u32>,
    inputs_read: Vec<usize>,
    outputs: Vec<[f32; 4]>,
}

impl VertexStage {
    /// It serves any executor of the program's vertex stage.
    pub fn new(program: &Program) -> VertexStage {
        VertexStage {
            ids: [BuiltIn::VertexId, BuiltIn::InstanceId].map(|id| program.built_in(id)),
            vertices: Vec::new(),
            indices: Vec::new(),
            inputs_read: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// Shades one instance of a draw. Its memory is in proportion to [`Elements::count`].
    ///
    /// `input` is given an attribute location that the shader may read, and a number above every vertex of the draw.
    pub fn shade<'a>(
        &mut self,
        elements: Elements,
        instance: u32,
        input: impl Fn(usize, usize) -> VertexInput<'a>,
        executor: &mut Executor,
        textures: &dyn Textures,
    ) -> Result<ShadedVertices<'_>, ShadeError> {
        let (end, is_indexed) = self.choose_vertices(elements);
        self.shade_chosen(instance, &|location| input(location, end), executor, textures)?;
        Ok((&self.outputs, is_indexed.then_some(&self.indices)))
    }

    /// Returns one more than the highest vertex, and whether the primitives go by `indices`.
    fn choose_vertices(&mut self, elements: Elements) -> (usize, bool) {
        let VertexStage { vertices, indices, .. } = self;
        vertices.clear();
        indices.clear();
        match elements {
            Elements::Range { first, count } => {
                vertices.extend(first..first.saturating_add(count));
                return (first.saturating_add(count) as usize, false);
            }
            Elements::Indices(IndexType::UnsignedByte, bytes) => {
                indices.extend(bytes.iter().map(|&it| u32::from(it)))
            }
            Elements::Indices(IndexType::UnsignedShort, bytes) => {
                indices.extend(bytes.as_chunks().0.iter().map(|&it| u32::from(u16::from_ne_bytes(it))));
            }
            Elements::Indices(IndexType::UnsignedInt, bytes) => {
                indices.extend(bytes.as_chunks().0.iter().map(|&it| u32::from_ne_bytes(it)));
            }
        }
        let (low, high) = indices.iter().fold((u32::MAX, 0), |(low, high), &it| (low.min(it), high.max(it)));
        // Shade the whole range once, unless shading a vertex for each index is less work.
        let is_dense = (high.saturating_sub(low) as usize) < indices.len();
        if is_dense {
            vertices.extend(low..=high);
            indices.iter_mut().for_each(|index| *index -= low);
        } else {
            std::mem::swap(vertices, indices);
        }
        (if vertices.is_empty() { 0 } else { (high as usize).saturating_add(1) }, is_dense)
    }

    fn shade_chosen<'a>(
        &mut self,
        instance: u32,
        input: &dyn Fn(usize) -> VertexInput<'a>,
        executor: &mut Executor,
        textures: &dyn Textures,
    ) -> Result<(), ShadeError> {
        let stride = executor.output_registers();
        self.outputs.resize(self.vertices.len() * stride, [0.0; 4]);
        executor.inputs_read().clone_into(&mut self.inputs_read);
        if stride == 0 {
            return Ok(());
        }
        for (vertices, outputs) in
            self.vertices.chunks(BATCH_SIZE).zip(self.outputs.chunks_mut(BATCH_SIZE * stride))
        {
            for &read in &self.inputs_read {
                let (register, row) = (read / 4, &mut executor.input_rows()[read]);
                match self.ids.iter().position(|&id| id == Some(register)) {
                    Some(0) => {
                        row.iter_mut().zip(vertices).for_each(|(value, &id)| *value = f32::from_bits(id))
                    }
                    Some(_) => row.fill(f32::from_bits(instance)),
                    None => input(register).fetch(read % 4, vertices, row),
                }
            }
            executor.shade_rows(first_invocations(vertices.len()), textures)?;
            for register in 0..stride {
                let [x, y, z, w] =
                    [0, 1, 2, 3].map(|component| executor.output_row(4 * register + component));
                for (lane, registers) in (0..BATCH_SIZE).zip(outputs.chunks_exact_mut(stride)) {
                    registers[register] = [x[lane], y[lane], z[lane], w[lane]];
                }
            }
        }
        Ok(())
    }
}
