//! The models that jump maps and the game name, under the paths that players' clients already know.

use jump_hud::pictures::{Hue, Picture};

use super::{Asset, Mesh, font};

const SKIN_SIZE: u16 = 32;
/// A flag follows the frames of the player who carries it.
const FLAG_FRAMES: usize = 198;
/// A box's colour by its `skinnum`.
const BOX_HUES: [Hue; 10] = {
    use Hue::*;
    [Steel, Red, Green, Indigo, Yellow, Orange, Grey, Rose, Olive, Amber]
};

pub fn all() -> Vec<Asset> {
    let boxes: Vec<Asset> = (0..).zip(BOX_HUES).map(|(number, hue)| box_skin(number, hue)).collect();
    let digits: Vec<Asset> = (b'0'..=b'9').map(|digit| board_skin(&char::from(digit).to_string(), digit)).collect();
    let colon = [board_skin("colon", b':')];
    let blank = [board_skin("blank", b' ')];
    let flame = [skin("flame", |_, y| Hue::Yellow.shade(1.0 - y as f32 / 32.0))];

    let cuboid = |mins, maxs| Mesh::default().cuboid(mins, maxs);
    let turned = |outline: &[(f32, f32)]| Mesh::default().turned(outline);
    let digit_plate = cuboid([-1, -22, -28], [1, 22, 28]);
    let gem = turned(&[(0.0, 12.0), (7.0, 4.0), (0.0, -12.0)]);
    let ball = turned(&[(0.0, 16.0), (11.3, 11.3), (16.0, 0.0), (11.3, -11.3), (0.0, -16.0)]);
    let torch = turned(&[(0.0, 20.0), (4.0, 10.0), (1.5, 5.0), (0.0, -16.0)]);
    let speck = turned(&[(0.0, 0.01), (0.01, 0.0), (0.0, -0.01)]);
    let grapple_gun = cuboid([6, -10, -12], [17, -7, -10]).cuboid([17, -9, -12], [21, -8, -11]);
    let mut assets = vec![
        model("jump/smallbox3", &cuboid([-16, -16, -16], [16, 16, 16]), &boxes, 1),
        model("jump/mediumbox3", &cuboid([-32, -32, -16], [32, 32, 48]), &boxes, 1),
        model("jump/largebox3", &cuboid([-64, -64, -32], [64, 64, 96]), &boxes, 1),
        model("jump/smallmodel", &gem, &boxes, 1),
        model("jump/ball1", &ball, &boxes, 1),
        model("jump/emptymodel", &speck, &blank, 1),
        model("digits", &digit_plate, &digits, 1),
        model("dot2", &digit_plate, &colon, 1),
        model("billboard", &cuboid([-2, -114, -17], [2, 114, -9]), &blank, 1),
        // The game steps these through their frames, and a client complains of each one missing.
        model("weapons/grapple", &grapple_gun, &boxes[1..2], 12),
        model("bits/torch", &torch, &flame, 7),
    ];
    assets.extend(hidden_player(&speck, &blank[0]));
    let flag = cuboid([-1, -1, -15], [1, 1, 56]).cuboid([-28, -1, 34], [-1, 1, 54]);
    for (number, skin) in [(1, &boxes[1]), (2, &boxes[3])] {
        let file = flag.to_md2(std::slice::from_ref(&skin.path), SKIN_SIZE, FLAG_FRAMES);
        assets.push(Asset::new(format!("players/male/flag{number}.md2"), file));
    }
    assets.extend(boxes.into_iter().chain(digits).chain(colon).chain(blank).chain(flame));
    assets
}

fn model(name: &str, mesh: &Mesh, skins: &[Asset], frames: usize) -> Asset {
    let skins: Vec<String> = skins.iter().map(|skin| skin.path.clone()).collect();
    Asset::new(format!("models/{name}/tris.md2"), mesh.to_md2(&skins, SKIN_SIZE, frames))
}

/// What a player wears for those who have hidden them, on engines that cannot leave an entity out.
fn hidden_player(speck: &Mesh, blank: &Asset) -> [Asset; 4] {
    const PLAYER_FRAMES: usize = 198;
    let model = speck.to_md2(std::slice::from_ref(&blank.path), SKIN_SIZE, PLAYER_FRAMES);
    [("tris.md2", &model), ("weapon.md2", &model), ("nobody.pcx", &blank.bytes), ("nobody_i.pcx", &blank.bytes)]
        .map(|(file, bytes)| Asset::new(format!("players/nobody/{file}"), bytes.clone()))
}

fn skin(name: &str, colour: impl Fn(i32, i32) -> u8) -> Asset {
    // The renderers take the first pixel's colour for background and paint over it, unless it is black.
    let picture = Picture::drawn(SKIN_SIZE, SKIN_SIZE, |x, y| if (x, y) == (0, 0) { 0 } else { colour(x, y) });
    Asset::new(format!("models/q2jump/{name}.pcx"), picture.to_pcx())
}

/// A bright frame shows where the edges are.
fn box_skin(number: u8, hue: Hue) -> Asset {
    skin(&format!("box{number}"), |x, y| {
        let from_edge = x.min(y).min(31 - x).min(31 - y);
        hue.shade(if from_edge < 2 { 1.0 } else { 0.4 })
    })
}

fn board_skin(name: &str, character: u8) -> Asset {
    skin(&format!("board_{name}"), |x, y| {
        let is_inked = font::is_inked(&[character], (x - 6).div_euclid(4), (y - 2).div_euclid(4));
        if is_inked { Hue::Yellow.shade(0.5) } else { Hue::Grey.shade(0.0) }
    })
}
