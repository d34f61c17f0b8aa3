//! The map's title, sky and light styles.

use jump_ffi::cs;

use crate::world::draft::Draft;
use crate::world::kind::Kind;
use crate::world::visitor;

/// Brightness from `a` to `z`, ten letters a second. Compiled maps refer to these by number.
const LIGHT_STYLES: [(u16, &str); 20] = [
    (0, "m"),
    (1, "mmnmmommommnonmmonqnmmo"),
    (2, "abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba"),
    (3, "mmmmmaaaaammmmmaaaaaabcdefgabcdefg"),
    (4, "mamamamamama"),
    (5, "jklmnopqrstuvwxyzyxwvutsrqponmlkj"),
    (6, "nmonqnmomnmomomno"),
    (7, "mmmaaaabcdefgmmmmaaaammmaamm"),
    (8, "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa"),
    (9, "aaaaaaaazzzzzzzz"),
    (10, "mmamammmmammamamaaamammma"),
    (11, "abcdefghijklmnopqrrqponmlkjihgfedcba"),
    (63, "a"),
    (64, "mmnmnommomnnommnqnmlmmoomnlmo"),
    (65, "mlmnommnnmonmlnmoommoonlm"),
    (66, "onmllmmonmnqnmopqqoomnmlm"),
    (67, "ppomommnonmoqnmllmoomnlmoo"),
    (68, "mlnmompppnomlnmoomoomnlmopo"),
    (69, "poqopqqoomnnmomoommnkhkmnonlm"),
    (70, "onmllmopoqoplmlnmopqqoomnlmm"),
];

pub fn set_stage(draft: &mut Draft) -> Kind {
    let keys = draft.keys;
    let axis = keys.vector("skyaxis");
    let strings = [
        (cs::NAME, keys.bytes("message").unwrap_or_default()),
        (cs::SKY, keys.bytes("sky").filter(|sky| !sky.is_empty()).unwrap_or(b"unit1_".to_vec())),
        (cs::SKY_ROTATE, keys.float("skyrotate").to_string().into_bytes()),
        (cs::SKY_AXIS, format!("{} {} {}", axis.x, axis.y, axis.z).into_bytes()),
        (cs::CD_TRACK, keys.int("sounds").to_string().into_bytes()),
    ];
    // The engine has put the map's file name where the title goes.
    for (index, value) in strings.iter().filter(|(_, value)| !value.is_empty()) {
        draft.engine.set_configstring(*index, value);
    }
    for (style, pattern) in LIGHT_STYLES {
        draft.engine.set_configstring(cs::LIGHTS + style, pattern.as_bytes());
    }
    for file in visitor::SOUNDS {
        draft.engine.sound(file);
    }
    Kind::Inert
}
