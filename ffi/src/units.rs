//! The protocol's fixed-point numbers. Rust's `as` saturates where C wraps, and maps depend on the wrap.

use glam::Vec3;

/// Truncates to a 16-bit integer, wrapping as C does on x86: what does not fit in 32 bits gives 0.
#[inline]
pub fn wrap_to_i16(value: f32) -> i16 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86_64 processor has these instructions.
    return unsafe { std::arch::x86_64::_mm_cvttss_si32(std::arch::x86_64::_mm_set_ss(value)) } as i16;
    #[cfg(not(target_arch = "x86_64"))]
    if value < -(i32::MIN as f32) { value as i32 as i16 } else { 0 }
}

/// Units to eighths of a unit, truncating and wrapping.
#[inline]
pub fn to_eighths(vector: Vec3) -> [i16; 3] {
    (vector * 8.0).to_array().map(wrap_to_i16)
}

/// Eighths of a unit to units.
#[inline]
pub fn from_eighths(eighths: [i16; 3]) -> Vec3 {
    Vec3::from_array(eighths.map(f32::from)) * 0.125
}

/// Degrees to 65,536ths of a turn.
#[inline]
pub fn angle_to_short(degrees: f32) -> i16 {
    wrap_to_i16(degrees * 65536.0 / 360.0)
}

/// 65,536ths of a turn to degrees, from -180 up to 180.
pub fn short_to_angle(short: i16) -> f32 {
    f32::from(short) * (360.0 / 65536.0)
}

/// Clamps a view offset, kick or gun offset to what a byte of quarters holds, since Yamagi would wrap it.
pub fn clamp_to_quarters(vector: Vec3) -> Vec3 {
    vector.clamp(Vec3::splat(-32.0), Vec3::splat(31.75))
}

/// The forward, right and up axes of pitch, yaw and roll in degrees.
pub fn axes(angles: Vec3) -> [Vec3; 3] {
    // Through f64, as the C game does, so that shots leave on the same line.
    let [(sin_pitch, cos_pitch), (sin_yaw, cos_yaw), (sin_roll, cos_roll)] = angles.to_array().map(|degrees| {
        let radians = f64::from(f64::from(degrees).to_radians() as f32);
        (radians.sin() as f32, radians.cos() as f32)
    });
    let level_forward = Vec3::new(cos_yaw, sin_yaw, 0.0);
    let level_right = Vec3::new(sin_yaw, -cos_yaw, 0.0);
    let unrolled_up = level_forward * sin_pitch + Vec3::Z * cos_pitch;
    [
        level_forward * cos_pitch - Vec3::Z * sin_pitch,
        level_right * cos_roll - unrolled_up * sin_roll,
        level_right * sin_roll + unrolled_up * cos_roll,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_push_wraps_as_in_c() {
        assert_eq!(from_eighths(to_eighths(Vec3::new(10000.0, -0.06, 0.19))), Vec3::new(1808.0, 0.0, 0.125));
    }

    #[test]
    fn an_absurd_number_is_zero() {
        assert_eq!([3e9, -3e9, f32::INFINITY, f32::NAN].map(wrap_to_i16), [0; 4]);
    }

    #[test]
    fn angles_wrap_round_the_circle() {
        assert_eq!([90.0, 270.0, -90.0, 360.0].map(angle_to_short), [16384, -16384, -16384, 0]);
        assert_eq!(short_to_angle(-16384), -90.0);
    }

    #[test]
    fn axes_follow_quake_conventions() {
        let [forward, right, up] = axes(Vec3::new(0.0, 90.0, 0.0));
        assert!(forward.abs_diff_eq(Vec3::Y, 1e-6) && right.abs_diff_eq(Vec3::X, 1e-6) && up == Vec3::Z);
        assert!(axes(Vec3::new(90.0, 0.0, 0.0))[0].abs_diff_eq(Vec3::NEG_Z, 1e-6));
        assert!(axes(Vec3::new(0.0, 0.0, 90.0))[1].abs_diff_eq(Vec3::NEG_Z, 1e-6));
    }
}
