//! Classic's status bar. The community's client lets players rearrange a bar only if it has exactly these tokens.

use crate::line::game_byte;

const BEFORE_MAPS: &str = r#"if 1 yb -32 xv 310 hnum yb -8 xv 312 string2 "Health" endif
if 6 yb -32 xv 280 pic 6 endif
if 7 yb -32 xv 200 num 4 7 xv 226 yb -8 string2 "Speed" endif
if 27 xv 112 yb -58 stat_string 27 endif
yb -16 xr -24 string2 "." yb -32 xr -94 num 4 17 xr -18 num 1 19
xl 2 yb -42 if 20 pic 20 endif if 21 pic 21 endif if 22 pic 22 endif if 25 pic 25 endif
if 23 xl 0 yb -76 num 3 23 xl 54 yb -60 string2 "FPS" endif
if 8 xl 2 yb -136 stat_string 8 yb -128 stat_string 2 yb -112 stat_string 11 yb -104 stat_string 9 endif
if 18 xr -32 yt 42 stat_string 18 yt 50 string "Maps" endif
xv 72 yb -32 stat_string 24 yb -24 stat_string 26 yb -16 stat_string 30 yb -8 stat_string 31
xr -128 "#;
const AFTER_MAPS: &str =
    r#"xr -32 yt 100 stat_string 10 yt 64 string2 "Time" yb -8 string2 "Time" xr -50 yt 74 num 3 28 "#;

/// The bar, with the names of the present map and of the three before it. Only those may differ.
pub(crate) fn status_bar(maps: &[String; 4]) -> Vec<u8> {
    let name = |(map, y): (&String, i32)| format!("yt {y} string \"{:>16.16}\" ", map.replace('"', "'"));
    let names: String = maps.iter().zip([2, 10, 18, 26]).map(name).collect();
    [BEFORE_MAPS, &names, AFTER_MAPS].concat().replace('\n', " ").chars().map(game_byte).collect()
}
