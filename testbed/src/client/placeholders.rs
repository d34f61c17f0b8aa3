//! Stand-ins for the retail files without which a client does not start or shows no HUD.
//!
//! Pictures have the retail sizes, so that what overlaps here overlaps for players too.

use jump_course::assets::{self, Asset, Mesh, font};
use jump_hud::pictures::{Hue, Picture, TRANSPARENT};

const PLAYER_FRAMES: usize = 198;
const WEAPON_FRAMES: usize = 65;
const DEFAULT_SKY: &str = "unit1_";
const CURSOR: u8 = 13;
const FONT_POINTER: u8 = 127;

/// Each weapon's folder under `models/weapons/v_`, and its icon.
const WEAPONS: [(&str, &str); 11] = [
    ("blast", "w_blaster"),
    ("shotg", "w_shotgun"),
    ("shotg2", "w_sshotgun"),
    ("machn", "w_machinegun"),
    ("chain", "w_chaingun"),
    ("handgr", "a_grenades"),
    ("launch", "w_glauncher"),
    ("rocket", "w_rlauncher"),
    ("hyperb", "w_hyperblaster"),
    ("rail", "w_railgun"),
    ("bfg", "w_bfg"),
];
const OTHER_ICONS: [&str; 9] =
    ["i_health", "i_help", "i_fixme", "p_quad", "a_shells", "a_bullets", "a_cells", "a_rockets", "a_slugs"];

/// The files for `baseq2`.
pub fn all() -> Vec<Asset> {
    let mut assets = vec![
        pic("colormap", &Picture::drawn(256, 320, |x, _| x as u8)),
        pic("conchars", &Picture::drawn(128, 128, console_characters)),
        pic("conback", &panel(320, 240)),
        pic("inventory", &panel(256, 192)),
        pic("field_3", &panel(48, 24)),
        pic("tag1", &panel(128, 32)),
        pic("net", &panel(24, 24)),
        pic("loading", &panel(24, 24)),
        pic("backtile", &panel(64, 64)),
        pic("pause", &panel(24, 24)),
        pic("ch1", &Picture::drawn(8, 8, crosshair)),
    ];
    for (prefix, ink) in [("num", Hue::Grey.shade(1.0)), ("anum", Hue::Orange.shade(0.8))] {
        assets.push(pic(&format!("{prefix}_minus"), &large_character(b'-', ink)));
        assets.extend((0..10).map(|digit| pic(&format!("{prefix}_{digit}"), &large_character(b'0' + digit, ink))));
    }
    assets.extend((0..15).map(|frame| pic(&format!("m_cursor{frame}"), &panel(24, 24))));
    let icons = WEAPONS.map(|(_, icon)| icon).into_iter().chain(OTHER_ICONS);
    assets.extend(icons.map(|name| pic(name, &icon(name))));
    assets.extend(players());
    let sky = assets::art().into_iter().filter(|asset| asset.path.starts_with("env/"));
    assets.extend(sky.map(|asset| Asset::new(asset.path.replace(assets::SKY, DEFAULT_SKY), asset.bytes)));
    let nothing = Mesh::default().cuboid([-9, -1, -1], [-8, 1, 1]).to_md2(&[], 8, WEAPON_FRAMES);
    assets.extend(WEAPONS.map(|(name, _)| Asset::new(format!("models/weapons/v_{name}/tris.md2"), nothing.clone())));
    assets
}

fn pic(name: &str, picture: &Picture) -> Asset {
    Asset::new(format!("pics/{name}.pcx"), picture.to_pcx())
}

/// All 256 characters; the upper half repeats the lower in green.
fn console_characters(x: i32, y: i32) -> u8 {
    let code = (y / 8 * 16 + x / 8) as u8;
    let character = if code & 127 == CURSOR { FONT_POINTER } else { code & 127 };
    let ink = if code < 128 { Hue::Grey.shade(1.0) } else { Hue::Green.shade(0.8) };
    // Doubling the outer columns makes the letters as wide as the retail ones.
    let column = |x: i32| [0, 0, 1, 2, 3, 4, 4].get(x as usize).copied().unwrap_or(-1);
    shadowed(ink, x % 8, y % 8, |x, y| font::is_inked(&[character], column(x), y))
}

fn large_character(character: u8, ink: u8) -> Picture {
    let is_inked = |x: i32, y: i32| font::is_inked(&[character], (x * 5).div_euclid(13), y.div_euclid(3));
    Picture::drawn(16, 24, |x, y| shadowed(ink, x - 1, y - 1, is_inked))
}

fn shadowed(ink: u8, x: i32, y: i32, is_inked: impl Fn(i32, i32) -> bool) -> u8 {
    if is_inked(x, y) {
        ink
    } else if is_inked(x - 1, y - 1) || is_inked(x - 1, y) {
        Hue::Grey.shade(0.0)
    } else {
        TRANSPARENT
    }
}

fn crosshair(x: i32, y: i32) -> u8 {
    if matches!((x, y), (3 | 4, 3 | 4)) { Hue::Grey.shade(1.0) } else { TRANSPARENT }
}

fn panel(width: u16, height: u16) -> Picture {
    Picture::drawn(width, height, |x, y| {
        let is_rim = x == 0 || y == 0 || x + 1 == i32::from(width) || y + 1 == i32::from(height);
        Hue::Grey.shade(if is_rim { 0.4 } else { 0.07 })
    })
}

/// Three letters of the picture's name.
fn icon(name: &str) -> Picture {
    let label = name[2..5].to_ascii_uppercase();
    Picture::drawn(24, 24, |x, y| {
        Hue::Grey.shade(if font::is_inked(label.as_bytes(), x - 3, y - 8) { 0.9 } else { 0.13 })
    })
}

fn players() -> Vec<Asset> {
    let body = Mesh::default().cuboid([-6, -10, -24], [6, 10, 16]).cuboid([-6, -6, 18], [6, 6, 30]);
    let gun = Mesh::default().cuboid([6, -8, 2], [24, -5, 6]);
    let mut assets = Vec::new();
    for model in ["male", "female"] {
        let mut add = |name: &str, bytes| assets.push(Asset::new(format!("players/{model}/{name}"), bytes));
        add("tris.md2", body.to_md2(&[], 8, PLAYER_FRAMES));
        add("weapon.md2", gun.to_md2(&[format!("players/{model}/grunt.pcx")], 8, PLAYER_FRAMES));
        for (skin, hue) in [("grunt", Hue::Olive), ("ctf_r", Hue::Red), ("ctf_b", Hue::Indigo)] {
            let cloth = |x, y| if (x, y) == (0, 0) { 0 } else { hue.shade(0.8) };
            add(&format!("{skin}.pcx"), Picture::drawn(8, 8, cloth).to_pcx());
            add(&format!("{skin}_i.pcx"), Picture::drawn(32, 32, cloth).to_pcx());
        }
    }
    assets
}
