//! JPEG files as textures.

use crate::cli::Folder;
use jpeg_encoder::{ColorType, Encoder};

const SHADES: [[u8; 3]; 4] = [[200, 30, 30], [30, 200, 30], [30, 30, 200], [220, 220, 220]];

fn copier() -> Folder {
    Folder::with(&[(
        "copy.frag",
        "varying mediump vec2 uv; uniform sampler2D image; void main() { gl_FragColor = texture2D(image, uv); }",
    )])
}

/// 64x32 pixels, whose quarters have the four shades in reading order.
fn jpeg(color: ColorType, set_up: impl FnOnce(&mut Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let pixel = |index: usize| match (color, SHADES[index / (64 * 16) * 2 + index % 64 / 32]) {
        (ColorType::Luma, [red, ..]) => vec![red],
        (ColorType::Cmyk, [red, green, blue]) => vec![!red, !green, !blue, 0],
        (_, shade) => shade.into(),
    };
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, 85);
    set_up(&mut encoder);
    encoder.encode(&(0..64 * 32).flat_map(pixel).collect::<Vec<_>>(), 64, 32, color).unwrap();
    bytes
}

#[track_caller]
fn assert_quarters(folder: &Folder, words: &str, expected: [[u8; 3]; 4]) {
    let pixels = folder.draw(&format!("copy.frag --size 2x2 {words}"));
    let is_near = |(pixel, shade): (&[u8; 4], [u8; 3])| {
        pixel[3] == 255 && pixel.iter().zip(shade).all(|(got, wanted)| got.abs_diff(wanted) < 4)
    };
    assert!(pixels.len() == 4 && pixels.iter().zip(expected).all(is_near), "{words}: {pixels:?}");
}

#[test]
fn any_kind_of_jpeg_is_read_whatever_its_name() {
    let folder = copier();
    for (name, bytes, expected) in [
        ("plain.jpg", jpeg(ColorType::Rgb, |_| {}), SHADES),
        ("progressive.JPEG", jpeg(ColorType::Rgb, |it| it.set_progressive(true)), SHADES),
        ("grey.png", jpeg(ColorType::Luma, |_| {}), SHADES.map(|[red, ..]| [red; 3])),
        ("print", jpeg(ColorType::Cmyk, |_| {}), SHADES),
        ("trailer.jpg", [jpeg(ColorType::Rgb, |_| {}), b"a phone's video".into()].concat(), SHADES),
    ] {
        folder.write(name, bytes);
        assert_quarters(&folder, &format!("--texture image={name}"), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_jpeg_may_come_through_a_pipe() {
    let (folder, bytes) = (copier(), jpeg(ColorType::Rgb, |_| {}));
    let mut child = folder.command("render copy.frag --input /dev/stdin -o piped.png").spawn().unwrap();
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), &bytes).unwrap();
    assert!(child.wait().unwrap().success());
    assert_quarters(&folder, "--input piped.png", SHADES);
}

#[test]
fn a_photograph_is_turned_upright() {
    let folder = copier();
    let orders = [
        [0, 1, 2, 3],
        [1, 0, 3, 2],
        [3, 2, 1, 0],
        [2, 3, 0, 1],
        [0, 2, 1, 3],
        [2, 0, 3, 1],
        [3, 1, 2, 0],
        [1, 3, 0, 2],
    ];
    for (orientation, order) in (1..).zip(orders) {
        let exif = [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]].concat();
        folder.write("photo.jpg", jpeg(ColorType::Rgb, |it| it.add_exif_metadata(&exif).unwrap()));
        assert_quarters(&folder, "--input photo.jpg", order.map(|quarter| SHADES[quarter]));
    }
    folder.fails("trace copy.frag --input photo.jpg --pixel 40,0", 2, "which is 32x64");
}

#[test]
fn a_jpeg_that_is_cut_short_or_too_large_is_refused() {
    let folder = copier();
    for is_progressive in [false, true] {
        let whole = jpeg(ColorType::Rgb, |it| it.set_progressive(is_progressive));
        for length in [3, 200, whole.len() - 30] {
            folder.write("cut.jpg", &whole[..length]);
            folder.fails(
                "render copy.frag --input cut.jpg -o out.png",
                2,
                "cannot read cut.jpg: it is a JPEG file that is cut short",
            );
        }
    }
    let mut huge = jpeg(ColorType::Rgb, |_| {});
    let frame = huge.windows(2).position(|marker| marker == b"\xFF\xC0").unwrap();
    huge[frame + 5..][..4].fill(0xFF);
    folder.write("huge.jpg", huge);
    folder.fails("render copy.frag --input huge.jpg -o out.png", 2, "it is 65535x65535, over the limit");
}
