//! Fetching vertices from the caller's arrays.

use esslc::exec::{Engine, Executor};
use esslc::raster::{ComponentType, Conversion, Elements, IndexType, VertexFormat, VertexInput, VertexStage};
use esslc::{BuiltIn, Options, Profile, Stage};

const COPY: &str = "in vec4 a; void main() { gl_Position = a; }";

/// Each element's `gl_Position` in instance 7, and how many vertices were shaded. The array is cut to the length that
/// the stage asks for.
fn positions(source: &str, format: VertexFormat, bytes: &[u8], elements: Elements) -> (Vec<[f32; 4]>, usize) {
    let options = Options::new(Profile::Es3);
    let compile =
        |stage, source| esslc::compile(stage, &["#version 300 es\n", source], &options).value.unwrap();
    let (vertex, fragment) = (compile(Stage::Vertex, source), compile(Stage::Fragment, "void main() {}"));
    let program = esslc::link(&vertex, &fragment, &[], &options).value.unwrap();
    let [simd, reference] = [Engine::Simd, Engine::Reference].map(|engine| {
        let (mut executor, mut stage) =
            (Executor::new(program.il(Stage::Vertex), engine), VertexStage::new(&program));
        let input = |_, end| VertexInput::Array(format, &bytes[..format.bytes_for(end).min(bytes.len())]);
        let (outputs, indices) = stage.shade(elements, 7, input, &mut executor, &()).unwrap();
        let (stride, register) = (executor.output_registers(), program.built_in(BuiltIn::Position).unwrap());
        let position =
            |element| outputs[indices.map_or(element, |all| all[element] as usize) * stride + register];
        ((0..elements.count()).map(position).collect(), outputs.len() / stride)
    });
    assert_eq!(simd, reference);
    simd
}

fn first(source: &str, ty: ComponentType, conversion: Conversion, bytes: &[u8]) -> [f32; 4] {
    positions(source, VertexFormat::new(ty, 2, conversion, 0), bytes, Elements::Range { first: 0, count: 1 })
        .0[0]
}

#[test]
fn each_type_is_converted() {
    use {ComponentType::*, Conversion::*};
    let shorts = [i16::MIN, i16::MAX].map(i16::to_ne_bytes).concat();
    let ints = [-98_304, i32::MAX].map(i32::to_ne_bytes).concat();
    let cases: [(_, _, &[u8], _); 11] = [
        (Byte, Cast, &[0x80, 5], [-128.0, 5.0]),
        (Byte, Normalize, &[0x80, 0], [-1.0, 0.0]),
        (Byte, NormalizeEs2, &[0x80, 0], [-1.0, 1.0 / 255.0]),
        (UnsignedByte, NormalizeEs2, &[255, 51], [1.0, 0.2]),
        (Short, NormalizeEs2, &shorts, [-1.0, 1.0]),
        (UnsignedShort, Cast, &shorts, [32_768.0, 32_767.0]),
        (Int, Cast, &ints, [-98_304.0, 2_147_483_648.0]),
        (UnsignedInt, Normalize, &[u32::MAX, 0].map(u32::to_ne_bytes).concat(), [1.0, 0.0]),
        (Fixed, Normalize, &ints, [-1.5, 32_768.0]),
        (HalfFloat, Cast, &[0x3C00, 0xC100].map(u16::to_ne_bytes).concat(), [1.0, -2.5]),
        (Float, Normalize, &[3.5, -0.25].map(f32::to_ne_bytes).concat(), [3.5, -0.25]),
    ];
    for (ty, conversion, bytes, [x, y]) in cases {
        assert_eq!(first(COPY, ty, conversion, bytes), [x, y, 0.0, 1.0], "{ty:?} {conversion:?}");
    }
    let integers = "in ivec4 a; void main() { gl_Position = vec4(a); }";
    assert_eq!(first(integers, Byte, Integer, &[0xFE, 3]), [-2.0, 3.0, 0.0, 1.0]);
}

#[test]
fn numbers_past_the_end_are_the_defaults() {
    let format = VertexFormat::new(ComponentType::UnsignedByte, 4, Conversion::Cast, 5);
    let (read, _) = positions(COPY, format, &[1, 2, 3, 4, 0, 6, 7], Elements::Range { first: 0, count: 3 });
    assert_eq!(read, [[1.0, 2.0, 3.0, 4.0], [6.0, 7.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0]]);
}

#[test]
fn indices_choose_vertices_and_few_are_shaded() {
    let source = "in float a; void main() { gl_Position = vec4(a, gl_VertexID, gl_InstanceID, 1); }";
    let format = VertexFormat::new(ComponentType::UnsignedShort, 1, Conversion::Cast, 0);
    let bytes: Vec<u8> = (1000..2000_u16).flat_map(u16::to_ne_bytes).collect();
    let dense: Vec<u32> = (0..900).map(|index| 500 + index * 7 % 300).collect();
    let shorts: Vec<u8> = dense.iter().flat_map(|&index| (index as u16).to_ne_bytes()).collect();
    let ints = [999, 1 << 31, 0].map(u32::to_ne_bytes).concat();
    let cases = [
        (Elements::Range { first: 10, count: 200 }, (10..210).collect(), 200),
        (Elements::Indices(IndexType::UnsignedByte, &[4, 3, 4]), vec![4, 3, 4], 2),
        (Elements::Indices(IndexType::UnsignedShort, &shorts), dense, 300),
        (Elements::Indices(IndexType::UnsignedInt, &ints), vec![999, 1 << 31, 0], 3),
        (Elements::Indices(IndexType::UnsignedInt, &[0; 3]), vec![], 0),
    ];
    for (elements, vertices, shaded) in cases {
        let position =
            |&id: &u32| [if id < 1000 { id as f32 + 1000.0 } else { 0.0 }, id as i32 as f32, 7.0, 1.0];
        assert_eq!(
            positions(source, format, &bytes, elements),
            (vertices.iter().map(position).collect(), shaded)
        );
    }
}
