//! Reads PNG and JPEG files, and writes PNG files.

use crate::{failure, jpeg};
use esslc::Limits;
use esslc::render::Image;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock};

/// Ends the reading of a pipe that never closes.
const MAX_PIPED_BYTES: u64 = 1 << 30;

/// Any PNG or JPEG, whatever its name, as 8-bit RGBA. `texels` counts those of the scene's images so far.
/// The error is only the cause.
pub fn read(path: &Path, limits: &Limits, texels: &mut u64) -> Result<Image, String> {
    let mut file = BufReader::new(File::open(path).map_err(|error| error.to_string())?);
    let is_jpeg = file.fill_buf().map_err(|error| error.to_string())?.starts_with(jpeg::SIGNATURE);
    let admit = |size| admit(size, limits, texels);
    if !is_jpeg {
        return read_png(file, admit);
    } else if file.get_ref().metadata().is_ok_and(|metadata| metadata.is_file()) {
        return jpeg::read(file, admit);
    }
    // The JPEG decoder seeks, which a pipe cannot.
    let mut bytes = Vec::new();
    file.take(MAX_PIPED_BYTES).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    jpeg::read(Cursor::new(bytes), admit)
}

fn admit([width, height]: [u32; 2], limits: &Limits, texels: &mut u64) -> Result<(), String> {
    if width.max(height) > limits.image_side {
        return Err(format!(
            "it is {width}x{height}, over the limit of {} a side (`image_side`)",
            limits.image_side
        ));
    }
    *texels += u64::from(width) * u64::from(height);
    if *texels > u64::from(limits.scene_texels) {
        return Err(format!(
            "it is {width}x{height}, which takes the scene over the limit of {} texels (`scene_texels`)",
            limits.scene_texels
        ));
    }
    Ok(())
}

fn read_png(
    file: BufReader<File>,
    admit: impl FnOnce([u32; 2]) -> Result<(), String>,
) -> Result<Image, String> {
    let unreadable = |error| match error {
        png::DecodingError::IoError(error) if error.kind() != std::io::ErrorKind::UnexpectedEof => {
            error.to_string()
        }
        error => format!("it is not a PNG file or a JPEG file, or is damaged ({error})"),
    };
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    admit(decoder.read_header_info().map_err(unreadable)?.size().into())?;
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
    bytes.truncate(frame.buffer_size());
    if frame.color_type == png::ColorType::GrayscaleAlpha {
        bytes = bytes.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    Image::new([frame.width, frame.height], bytes).ok_or_else(|| "its kind of pixel is not supported".into())
}

/// Encodes the bands of rows that `paint` hands over, by their index from the top, in any order and from any
/// thread. Encoding overlaps painting, and the compression is light, since it could take longer than the draw.
pub fn encode<'i, T>(
    [width, height]: [u32; 2],
    paint: impl FnOnce(&(dyn Fn(usize, &'i [u8]) + Sync)) -> failure::Result<T>,
) -> failure::Result<(Vec<u8>, T)> {
    const IN_MEMORY: &str = "a picture of a valid size can be encoded in memory";
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header().expect(IN_MEMORY);
    let bands = vec![OnceLock::new(); height as usize];
    let stream = Mutex::new((writer.stream_writer_with_size(1 << 16).expect(IN_MEMORY), 0));
    // A thread that finds another one encoding goes back to painting.
    let encode_ready_bands = || {
        let Ok(mut guard) = stream.try_lock() else { return };
        let (stream, next) = &mut *guard;
        while let Some(&band) = bands.get(*next).and_then(OnceLock::get) {
            stream.write_all(band).expect(IN_MEMORY);
            *next += 1;
        }
    };
    let painted = paint(&|index, band| {
        bands[index].get_or_init(|| band);
        encode_ready_bands();
    })?;
    encode_ready_bands();
    stream.into_inner().expect("no thread panicked").0.finish().expect(IN_MEMORY);
    writer.finish().expect(IN_MEMORY);
    Ok((bytes, painted))
}
