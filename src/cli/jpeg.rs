//! Reads JPEG files.

use esslc::render::Image;
use std::io::{BufRead, Seek};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

pub const SIGNATURE: &[u8] = b"\xFF\xD8\xFF";

/// The picture as a viewer shows it. `admit` may refuse its width and height before it takes any memory.
pub fn read(
    file: impl BufRead + Seek,
    admit: impl FnOnce([u32; 2]) -> Result<(), String>,
) -> Result<Image, String> {
    let damaged = |error: DecodeErrors| {
        format!(
            "it is a JPEG file that is cut short, damaged or of a rare kind ({})",
            error.to_string().trim()
        )
    };
    // Unless it is strict, the decoder makes up what a damaged file lacks.
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into())
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(file, options);
    decoder.decode_headers().map_err(damaged)?;
    let info = decoder.info().expect("the headers have been read");
    let size = [info.width, info.height].map(u32::from);
    admit(size)?;
    let rgb = decoder.decode().map_err(damaged)?;
    let rgba = rgb.as_chunks().0.iter().flat_map(|&[red, green, blue]| [red, green, blue, 255]).collect();
    let image = Image::new(size, rgba).ok_or("its kind of pixel is not supported")?;
    Ok(match decoder.exif().and_then(|exif| orientation(exif)) {
        Some(orientation @ 2..=8) => upright(&image, orientation),
        _ => image,
    })
}

fn orientation(exif: &[u8]) -> Option<u32> {
    // Cameras write many fields wrongly, and only this one matters.
    let fields = exif::Reader::new().continue_on_error(true).read_raw(exif.into());
    let fields = fields.or_else(|error| error.distill_partial_result(drop)).ok()?;
    fields.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
}

/// Turns and mirrors stored pixels as Exif's `Orientation` says.
fn upright(stored: &Image, orientation: u32) -> Image {
    let ([width, height], pixels) = (stored.size(), stored.rgba().as_chunks::<4>().0);
    let swaps_axes = orientation >= 5;
    let size = if swaps_axes { [height, width] } else { [width, height] };
    let pixel = |x: u32, y: u32| {
        let (column, row) = if swaps_axes { (y, x) } else { (x, y) };
        let column = if matches!(orientation, 2 | 3 | 7 | 8) { width - 1 - column } else { column };
        let row = if matches!(orientation, 3 | 4 | 6 | 7) { height - 1 - row } else { row };
        pixels[row as usize * width as usize + column as usize]
    };
    let rgba = (0..size[1]).flat_map(|y| (0..size[0]).flat_map(move |x| pixel(x, y))).collect();
    Image::new(size, rgba).expect("it has as many pixels")
}
