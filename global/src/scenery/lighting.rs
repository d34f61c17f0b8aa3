//! Puts the faces' lightmaps in one picture, brightened so that no part of a map is too dark to read.

use std::cmp::Reverse;

use glam::{UVec2, Vec3};
use image::{Rgb, RgbImage};
use jump_mapfile::Lightmap;

/// The largest texture that nearly all phones take.
const MAX_SIDE: u32 = 4096;
/// The square in the corner that is fully lit, for faces without a lightmap.
const PLAIN_SIDE: u32 = 2;
const USUAL_BRIGHTNESS: f32 = 0.42;
const MAX_EXPOSURE: f32 = 3.0;
const DARKEST: f32 = 0.2;
const SATURATION: f32 = 0.8;

/// The picture, and where each lightmap lies in it, if there was room.
pub fn atlas(lightmaps: &[Option<Lightmap>]) -> (RgbImage, Vec<Option<UVec2>>) {
    let mut tallest_first: Vec<_> =
        lightmaps.iter().enumerate().filter_map(|(index, lightmap)| Some((index, lightmap.as_ref()?))).collect();
    tallest_first.sort_by_key(|(_, lightmap)| Reverse(lightmap.size.y));
    let luxels = || tallest_first.iter().flat_map(|(_, lightmap)| &lightmap.luxels);
    let count = luxels().count();
    let width = (count.isqrt() as u32).next_power_of_two().clamp(1024, MAX_SIDE);

    let mut places = vec![None; lightmaps.len()];
    let (mut next, mut bottom) = (UVec2::new(PLAIN_SIDE, 0), PLAIN_SIDE);
    for &(index, lightmap) in &tallest_first {
        let size = lightmap.size.as_uvec2();
        if next.x + size.x > width {
            next = UVec2::new(0, bottom);
        }
        if next.y + size.y <= MAX_SIDE {
            places[index] = Some(next);
            bottom = bottom.max(next.y + size.y);
            next.x += size.x;
        }
    }

    let total: f64 = luxels().map(|&luxel| f64::from(fraction(luxel).max_element().min(1.0))).sum();
    let exposure = (USUAL_BRIGHTNESS * count as f32 / total.max(1.0) as f32).clamp(1.0, MAX_EXPOSURE);
    let mut picture = RgbImage::from_pixel(width, bottom, Rgb([220; 3]));
    for (lightmap, place) in lightmaps.iter().zip(&places).filter_map(|(lightmap, place)| lightmap.as_ref().zip(*place))
    {
        let row = lightmap.size.x as u32;
        for (index, &luxel) in (0..).zip(&lightmap.luxels) {
            picture.put_pixel(place.x + index % row, place.y + index / row, developed(fraction(luxel) * exposure));
        }
    }
    (picture, places)
}

fn fraction(luxel: [u16; 3]) -> Vec3 {
    Vec3::from(luxel.map(f32::from)) / 255.0
}

fn developed(light: Vec3) -> Rgb<u8> {
    let brightness = light.max_element();
    let hue = Vec3::ONE.lerp(light / brightness.max(0.01), SATURATION * (brightness * 4.0).min(1.0));
    let lifted = DARKEST + (1.0 - DARKEST) * brightness.min(1.0).powf(0.7);
    Rgb((hue * lifted * 255.0).to_array().map(|channel| channel as u8))
}
