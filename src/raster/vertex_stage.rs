//! From a draw call's arrays and indices to shaded vertices.

use super::{DrawCall, Mode, VertexInput};
use crate::exec::wide::first_invocations;
use crate::exec::{BATCH_SIZE, Executor, ShadeError, Textures};
use crate::{BuiltIn, Program};

/// Fetches and shades the vertices of one program's draws. It keeps its buffers, so only a draw larger than any before
/// allocates.
#[derive(Clone, Debug)]
pub struct VertexStage {
    /// The input registers of `gl_VertexID` and `gl_InstanceID`.
    ids: [Option<usize>; 2],
    /// The vertices to shade, as the arrays count them.
    vertices: Vec<u32>,
    /// A piece's indices, as places in `vertices`.
    indices: Vec<u32>,
    /// A copy of the executor's list, so that its rows can be written meanwhile.
    inputs_read: Vec<usize>,
    /// The output registers of `vertices`.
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

    /// Shades a draw's vertices a piece at a time, so that no count takes much memory. Calls `draw` for each piece with
    /// the mode, vertices and indices for [`Rasteriser::draw`](super::Rasteriser::draw), and fails as soon as that does.
    ///
    /// `input` is given an attribute location that the shader may read, and a number above every vertex of the piece.
    pub fn shade<'a>(
        &mut self,
        call: DrawCall<'_>,
        input: impl Fn(usize, usize) -> VertexInput<'a>,
        executor: &mut Executor,
        textures: &dyn Textures,
        mut draw: impl FnMut(Mode, &[[f32; 4]], Option<&[u32]>) -> Result<(), ShadeError>,
    ) -> Result<(), ShadeError> {
        for piece in 0..call.piece_count() {
            let mode = call.read_piece(piece, &mut self.indices);
            let (end, is_indexed) = self.choose_vertices();
            self.shade_chosen(call.instance, &|location| input(location, end), executor, textures)?;
            draw(mode, &self.outputs, is_indexed.then_some(&self.indices))?;
        }
        Ok(())
    }

    /// Chooses each vertex from the lowest index to the highest, if that is less work than one for each index. Returns
    /// one more than the highest, and whether the primitives still go by `indices`.
    fn choose_vertices(&mut self) -> (usize, bool) {
        let VertexStage { vertices, indices, .. } = self;
        let (low, high) = indices.iter().fold((u32::MAX, 0), |(low, high), &it| (low.min(it), high.max(it)));
        let is_dense = ((high - low) as usize) < indices.len() - 1;
        if is_dense {
            vertices.clear();
            vertices.extend(low..=high);
            indices.iter_mut().for_each(|index| *index -= low);
        } else {
            std::mem::swap(vertices, indices);
        }
        ((high as usize).saturating_add(1), is_dense)
    }

    fn shade_chosen<'a>(
        &mut self,
        instance: u32,
        input: &dyn Fn(usize) -> VertexInput<'a>,
        executor: &mut Executor,
        textures: &dyn Textures,
    ) -> Result<(), ShadeError> {
        let stride = executor.output_registers();
        let registers = self.vertices.len() * stride;
        if registers > self.outputs.capacity() {
            // Growing would double it, even for the one or two more vertices in a strip's second piece.
            self.outputs = Vec::new();
        }
        self.outputs.resize(registers, [0.0; 4]);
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
                for (vertex, registers) in (0..BATCH_SIZE).zip(outputs.chunks_exact_mut(stride)) {
                    registers[register] = [x[vertex], y[vertex], z[vertex], w[vertex]];
                }
            }
        }
        Ok(())
    }
}

#[test]
fn a_long_strip_takes_the_room_of_one_piece() {
    use crate::{Options, Stage, exec::Engine};
    let [vertex, fragment] =
        ["!!ESSLvp1.0 OUTPUT o0 : high vec4 = gl_Position; main: END", "!!ESSLfp1.0 main: END"]
            .map(|text| text.parse().unwrap());
    let program = crate::link(&vertex, &fragment, &[], &Options::default()).value.unwrap();
    let (mut stage, mut executor) =
        (VertexStage::new(&program), Executor::new(program.il(Stage::Vertex), Engine::Simd));
    let call = DrawCall::arrays(Mode::TriangleStrip, 0, 400_000);
    stage.shade(call, |_, _| VertexInput::Constant([0.0; 4]), &mut executor, &(), |_, _, _| Ok(())).unwrap();
    assert_eq!(stage.outputs.capacity(), 196_608 + 2);
}
