//! Reads and writes PNG files.

use esslc::Limits;
use esslc::render::Image;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

/// Any PNG, as 8-bit RGBA. The error is only the cause.
pub fn read(path: &Path, limits: &Limits) -> Result<Image, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    let unreadable = |error| match error {
        png::DecodingError::IoError(error) if error.kind() != std::io::ErrorKind::UnexpectedEof => {
            error.to_string()
        }
        error => format!("it is not a PNG file, or is damaged ({error})"),
    };
    let mut decoder = png::Decoder::new(BufReader::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(unreadable)?.size();
    if width.max(height) > limits.image_side {
        return Err(format!(
            "it is {width}x{height}, over the limit of {} a side (`image_side`)",
            limits.image_side
        ));
    }
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
    bytes.truncate(frame.buffer_size());
    if frame.color_type == png::ColorType::GrayscaleAlpha {
        bytes = bytes.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    Image::new([frame.width, frame.height], bytes).ok_or_else(|| "its kind of pixel is not supported".into())
}

/// Compressed lightly, since better compression would take far longer than most draws.
pub fn encode(image: &Image) -> Result<Vec<u8>, png::EncodingError> {
    let (mut bytes, [width, height]) = (Vec::new(), image.size());
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.rgba())?;
    writer.finish()?;
    Ok(bytes)
}
