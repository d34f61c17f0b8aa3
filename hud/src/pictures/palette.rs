//! The colours that we draw with.
//!
//! A client ignores a picture's own palette and uses the game's. So we draw only with runs of indices
//! that fade evenly in the retail palette, and our own palette has like colours in the same places.

/// The index that is not drawn.
pub const TRANSPARENT: u8 = 255;

/// A run of palette indices from dark to bright.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hue {
    Grey,
    Amber,
    Red,
    Steel,
    Rose,
    Sage,
    Indigo,
    Olive,
    Green,
    Yellow,
    Orange,
}

/// One end of a run: its index and its colour.
type End = (u8, [u8; 3]);

impl Hue {
    /// Every hue.
    pub const ALL: [Self; 11] = {
        use Hue::*;
        [Grey, Amber, Red, Steel, Rose, Sage, Indigo, Olive, Green, Yellow, Orange]
    };

    /// The index for a brightness from 0 to 1.
    pub fn shade(self, brightness: f32) -> u8 {
        let [(dark, _), (bright, _)] = self.ends();
        blend(dark, bright, brightness.clamp(0.0, 1.0))
    }

    fn ends(self) -> [End; 2] {
        match self {
            Self::Grey => [(0, [0, 0, 0]), (15, [240, 240, 240])],
            Self::Amber => [(63, [36, 24, 8]), (56, [236, 160, 40])],
            Self::Red => [(79, [16, 4, 0]), (64, [164, 48, 36])],
            Self::Steel => [(120, [0, 44, 68]), (108, [190, 210, 220])],
            Self::Rose => [(143, [4, 0, 0]), (128, [144, 84, 84])],
            Self::Sage => [(159, [20, 20, 12]), (144, [156, 160, 124])],
            Self::Indigo => [(191, [12, 8, 8]), (176, [120, 124, 208])],
            Self::Olive => [(207, [8, 12, 0]), (192, [156, 172, 112])],
            Self::Green => [(214, [100, 124, 52]), (208, [20, 255, 8])],
            Self::Yellow => [(224, [255, 172, 8]), (220, [255, 255, 40])],
            Self::Orange => [(239, [28, 0, 0]), (225, [255, 132, 0])],
        }
    }
}

/// Our palette. Indices that we never draw with are mid grey, so that other art stays visible.
pub(crate) fn palette() -> [[u8; 3]; 256] {
    let mut colours = [[96; 3]; 256];
    for hue in Hue::ALL {
        let [(first, dark), (last, bright)] = hue.ends();
        for index in first.min(last)..=first.max(last) {
            let share = f32::from(index.abs_diff(first)) / f32::from(last.abs_diff(first));
            colours[usize::from(index)] = [0, 1, 2].map(|channel| blend(dark[channel], bright[channel], share));
        }
    }
    colours
}

fn blend(from: u8, to: u8, share: f32) -> u8 {
    (f32::from(from) + (f32::from(to) - f32::from(from)) * share).round() as u8
}
