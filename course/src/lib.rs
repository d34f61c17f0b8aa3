//! Maps described in code and compiled to BSP files that servers and clients load, the built-in
//! course, and the pictures and models that a server offers for download.
//!
//! ```
//! use jump_course::{Brush, Course, Entity};
//!
//! let course = Course::room("door")
//!     .block([200, -64, 0], [264, 64, 32])
//!     .entity(Entity::new("func_door").key("angle", -1).volume([400, -64, 0], [416, 64, 128]))
//!     .brush(Brush::cuboid([500, -64, 0], [628, 64, 1]).slick())
//!     .point("weapon_railgun", [900, 0, 24]);
//! assert!(course.to_bsp().starts_with(b"IBSP"));
//! ```

pub mod archive;
pub mod assets;
mod brush;
mod compile;
mod course;
mod entity;
mod first_leap;
mod first_steps;
mod lighting;
mod route;

pub use brush::{Brush, Rise, contents, surface};
pub use course::Course;
pub use entity::Entity;
pub use first_steps::Lesson;
pub use lighting::{Lamp, Lighting};
pub use route::{Route, Step};

/// A position in whole map units.
pub type Point = [i32; 3];
