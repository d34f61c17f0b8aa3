//! Numbers as C reads them, which is how maps were tested: the leading digits count, and anything else is 0.

use glam::Vec3;

use crate::text::is_blank;

/// The leading integer of `text` and what follows it.
pub(crate) fn leading_int(text: &str) -> Option<(i32, &str)> {
    let text = text.trim_start_matches(is_blank);
    let start = sign_len(text);
    let (number, rest) = text.split_at(start + digits_len(&text[start..]));
    if number.len() == start {
        return None;
    }
    // Colours are written as unsigned numbers, which C wraps.
    Some((number.parse::<i64>().unwrap_or(-1) as i32, rest))
}

/// The leading decimal number of `text` and what follows it. It is always finite.
pub(crate) fn leading_float(text: &str) -> Option<(f32, &str)> {
    let text = text.trim_start_matches(is_blank);
    let mut end = sign_len(text);
    end += digits_len(&text[end..]);
    if text[end..].starts_with('.') {
        end += 1 + digits_len(&text[end + 1..]);
    }
    if let Some(exponent) = text[end..].strip_prefix(['e', 'E']) {
        let sign = sign_len(exponent);
        let digits = digits_len(&exponent[sign..]);
        if digits > 0 {
            end += 1 + sign + digits;
        }
    }
    // Far beyond any map, and small enough that products of such numbers stay finite.
    const LARGEST: f64 = 1e9;
    let value: f64 = text[..end].parse().ok()?;
    Some((value.clamp(-LARGEST, LARGEST) as f32, &text[end..]))
}

/// Up to three leading numbers, padded with zeros, and whether `text` was exactly three numbers.
pub(crate) fn vector(mut text: &str) -> (Vec3, bool) {
    let mut vector = Vec3::ZERO;
    for axis in 0..3 {
        let Some((value, rest)) = leading_float(text) else {
            return (vector, false);
        };
        vector[axis] = value;
        text = rest;
    }
    (vector, text.chars().all(is_blank))
}

fn sign_len(text: &str) -> usize {
    usize::from(text.starts_with(['+', '-']))
}

fn digits_len(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}
