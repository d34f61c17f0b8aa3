//! One picture per key. All have the same size and are drawn at one position, each in its own part.

use super::{Hue, Picture, TRANSPARENT};

/// Width and height of every key picture.
const KEY_PICTURE_SIZE: (u16, u16) = (56, 40);

const CAP_SIZE: i32 = 13;
const CAP_RADIUS: i32 = CAP_SIZE / 2;

/// Whether a pixel, counted from the middle of its key cap, belongs to the symbol.
type Symbol = fn(i32, i32) -> bool;

/// The pictures by the names that go under `pics/`.
pub fn key_pictures() -> [(&'static str, Picture); 7] {
    let white = Hue::Grey.shade(1.0);
    let yellow = Hue::Yellow.shade(0.6);
    [
        ("forward", key_cap((13, 0), white, arrow_up)),
        ("back", key_cap((13, 26), white, |x, y| arrow_up(x, -y))),
        ("left", key_cap((0, 13), white, |x, y| arrow_up(y, x))),
        ("right", key_cap((26, 13), white, |x, y| arrow_up(y, -x))),
        ("jump", key_cap((42, 0), Hue::Green.shade(0.8), chevrons_up)),
        ("duck", key_cap((42, 26), yellow, |x, y| chevrons_up(x, -y))),
        ("attack", key_cap((13, 13), Hue::Orange.shade(1.0), |x, y| x * x + y * y <= 10)),
    ]
}

/// A dark cap with a light rim, which stands out against any wall.
fn key_cap((left, top): (i32, i32), ink: u8, symbol: Symbol) -> Picture {
    let (width, height) = KEY_PICTURE_SIZE;
    Picture::drawn(width, height, |x, y| {
        let (x, y) = (x - left - CAP_RADIUS, y - top - CAP_RADIUS);
        let ring = x.abs().max(y.abs());
        if ring > CAP_RADIUS || x.abs().min(y.abs()) == CAP_RADIUS {
            TRANSPARENT
        } else if ring == CAP_RADIUS {
            Hue::Grey.shade(0.6)
        } else if symbol(x, y) {
            ink
        } else {
            Hue::Grey.shade(0.1)
        }
    })
}

fn arrow_up(x: i32, y: i32) -> bool {
    match y {
        -4..=0 => x.abs() <= y + 4,
        1..=4 => x.abs() <= 1,
        _ => false,
    }
}

fn chevrons_up(x: i32, y: i32) -> bool {
    x.abs() <= 3 && matches!(y - x.abs(), -4 | -3 | 0 | 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_covers_another() {
        let pictures = key_pictures();
        let pixel_count = pictures[0].1.pixels().len();
        let keys_at = |pixel: usize| pictures.iter().filter(|(_, key)| key.pixels()[pixel] != TRANSPARENT).count();
        assert_eq!((0..pixel_count).map(keys_at).max(), Some(1));
    }
}
