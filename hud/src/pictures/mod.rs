//! Pictures in the game's 8-bit colours, and the key pictures that the HUD shows.

mod keys;
mod palette;

pub use keys::key_pictures;
use palette::palette;
pub use palette::{Hue, TRANSPARENT};

const PCX_HEADER_SIZE: usize = 128;
/// In a PCX row, a byte with these bits set holds the length of a run.
const RUN_MARK: u8 = 0xC0;
const LONGEST_RUN: usize = 63;

/// A bitmap of palette indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    width: u16,
    height: u16,
    pixels: Vec<u8>,
}

impl Picture {
    /// Asks `colour` for each pixel, by column and row from the top left.
    pub fn drawn(width: u16, height: u16, colour: impl Fn(i32, i32) -> u8) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let pixels = places.map(|(x, y)| colour(x.into(), y.into())).collect();
        Self { width, height, pixels }
    }

    /// Width and height.
    pub fn size(&self) -> (u16, u16) {
        (self.width, self.height)
    }

    /// The pixels, row by row.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The picture as a PCX file with our palette.
    pub fn to_pcx(&self) -> Vec<u8> {
        // Maker, version, run-length encoding, bits per pixel.
        let mut file = vec![10, 5, 1, 8];
        let window = [0, 0, self.width - 1, self.height - 1];
        file.extend(window.into_iter().flat_map(u16::to_le_bytes));
        file.resize(65, 0);
        // One plane, bytes per row, in colour.
        file.push(1);
        file.extend([self.width, 1].into_iter().flat_map(u16::to_le_bytes));
        file.resize(PCX_HEADER_SIZE, 0);
        for row in self.pixels.chunks(self.width.into()) {
            for run in row.chunk_by(u8::eq).flat_map(|run| run.chunks(LONGEST_RUN)) {
                if run.len() > 1 || run[0] >= RUN_MARK {
                    file.push(RUN_MARK | run.len() as u8);
                }
                file.push(run[0]);
            }
        }
        file.push(12);
        file.extend(palette().as_flattened());
        file
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_stop_at_63_pixels_and_high_colours_are_always_runs() {
        let picture = Picture::drawn(66, 1, |x, _| if x < 65 { 7 } else { TRANSPARENT });
        let file = picture.to_pcx();
        assert_eq!(file[PCX_HEADER_SIZE..file.len() - 769], [0xFF, 7, 0xC2, 7, 0xC1, 255]);
    }
}
