//! Reads a map's textures and sky. One that cannot be read is like one that is missing.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, ImageReader, Limits, RgbImage, imageops};

use super::palette::palette;
use crate::library::OpenMap;

const TRUE_COLOUR: [(&str, ImageFormat); 3] =
    [("png", ImageFormat::Png), ("tga", ImageFormat::Tga), ("jpg", ImageFormat::Jpeg)];
const MAX_DECODED_BYTES: u64 = 32 << 20;
const SKY_SIDE: u32 = 256;
/// Those that are seen along +x, -x, +y, -y, +z and -z.
const SKY_FACES: [&str; 6] = ["rt", "lf", "bk", "ft", "up", "dn"];

/// A texture with no side over `side`, and the size that it covers: that of its `.wal`, as in the game.
pub fn texture(map: &OpenMap, name: &str, side: u32) -> Option<(RgbImage, (u32, u32))> {
    let path = format!("textures/{name}");
    let indexed = map.file(&format!("{path}.wal")).and_then(|bytes| wal(&bytes));
    let size = indexed.as_ref().map(RgbImage::dimensions);
    let image = true_colour(map, &path).or(indexed)?;
    let (width, height) = image.dimensions();
    let fitted =
        if width.max(height) > side { imageops::thumbnail(&image, width.min(side), height.min(side)) } else { image };
    Some((fitted, size.unwrap_or((width, height))))
}

/// The six faces of a sky, one below the other. The mod's own stands in for one that is not whole.
pub fn sky(map: &OpenMap, name: &str) -> Option<RgbImage> {
    let whole = |name: &str| {
        let face =
            |suffix| Some(imageops::thumbnail(&true_colour(map, &format!("env/{name}{suffix}"))?, SKY_SIDE, SKY_SIDE));
        let faces = SKY_FACES.into_iter().map(|suffix| face(suffix).map(RgbImage::into_raw));
        RgbImage::from_raw(SKY_SIDE, 6 * SKY_SIDE, faces.collect::<Option<Vec<_>>>()?.concat())
    };
    whole(name).or_else(|| whole(jump_course::assets::SKY))
}

pub fn jpeg(image: &RgbImage, quality: u8) -> Vec<u8> {
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, quality).encode_image(image).expect("its size is one that JPEG has");
    file
}

fn true_colour(map: &OpenMap, path: &str) -> Option<RgbImage> {
    TRUE_COLOUR.into_iter().find_map(|(extension, format)| {
        let mut reader = ImageReader::with_format(Cursor::new(map.file(&format!("{path}.{extension}"))?), format);
        let mut limits = Limits::default();
        limits.max_alloc = Some(MAX_DECODED_BYTES);
        reader.limits(limits);
        Some(reader.decode().ok()?.into_rgb8()).filter(|image| !image.is_empty())
    })
}

fn wal(bytes: &[u8]) -> Option<RgbImage> {
    let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let (width, height, offset) = (number(32)?, number(36)?, number(40)?);
    let count = width.checked_mul(height).filter(|&count| count > 0 && 3 * u64::from(count) <= MAX_DECODED_BYTES)?;
    let (indices, colours) = (bytes.get(offset as usize..)?.get(..count as usize)?, palette());
    RgbImage::from_raw(width, height, indices.iter().flat_map(|&index| colours[usize::from(index)]).collect())
}
