//! The status bar, and the STAT slots behind it.
//!
//! Stats travel in frames and the bar in a reliable message, so around a change a client runs one bar on another's
//! stats. An out-of-range picture or configstring would disconnect it. Each slot therefore holds one kind of value in
//! every bar, and a bar is given slots from that kind's pool as it asks for them.

use crate::script::{Script, X, Y};
use crate::{Line, PrivateStrings};

const NUMBER_SLOTS: [usize; 7] = [0, 2, 3, 4, 5, 12, 15];
const PICTURE_SLOTS: [usize; 5] = [6, 7, 8, 9, 10];
const TEXT_SLOTS: [usize; 17] = [11, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31];
/// The text of slot n is the configstring n places into the range that games may use freely.
const FIRST_TEXT_STRING: usize = 1568;

/// Reads a value from the game `G`, as viewer `V` should see it.
pub type Source<G, V, T> = fn(&G, &V) -> T;
type TextSource<G, V> = fn(&G, &V, &mut Line);

/// A bar's drawing commands, with the source of each stat that they read.
///
/// ```
/// use jump_hud::{PrivateStrings, StatusBar, X, Y};
///
/// let mut bar = StatusBar::<i32, ()>::default();
/// bar.add(|bar| {
///     let speed = bar.number(|speed, _| *speed)?;
///     bar.when(speed, |block| block.digits(X::Middle(200), Y::Bottom(32), 4, speed));
///     Ok(())
/// })?;
/// assert_eq!(bar.as_bytes(), b"if 0 xv 200 yb -32 num 4 0 endif ");
///
/// let mut stats = [0; 32];
/// bar.fill(&320, &(), &mut stats, &mut PrivateStrings::default());
/// assert_eq!(stats[0], 320);
/// # Ok::<(), jump_hud::BarFull>(())
/// ```
pub struct StatusBar<G, V> {
    script: Script,
    numbers: Vec<Source<G, V, i32>>,
    pictures: Vec<Source<G, V, u8>>,
    texts: Vec<TextStat<G, V>>,
}

enum TextStat<G, V> {
    Free(TextSource<G, V>),
    OfNumber(Source<G, V, Option<i64>>, fn(i64, &mut Line)),
}

/// A stat that holds a number.
#[derive(Clone, Copy, Debug)]
pub struct Number(i32);

/// A stat that names one of the client's own configstrings.
#[derive(Clone, Copy, Debug)]
pub struct Text(i32);

/// Why something was left off a bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BarFull {
    #[error("all STAT slots for {0} are taken")]
    Slots(&'static str),
    #[error("the status bar would reach 1,200 bytes")]
    Bytes,
}

impl<G, V> Default for StatusBar<G, V> {
    fn default() -> Self {
        Self { script: Script::default(), numbers: Vec::new(), pictures: Vec::new(), texts: Vec::new() }
    }
}

impl<G, V> StatusBar<G, V> {
    /// The bar travels as one message, which must fit a packet.
    pub(crate) const MAX_BYTES: usize = 1199;
    /// Q2PRO colours the crosshair by this slot. The three named here are the engine's, and no bar is given them.
    pub const HEALTH: usize = 1;
    /// Bit 0 shows the last layout.
    pub const LAYOUTS: usize = 13;
    /// The score that server browsers show.
    pub const FRAGS: usize = 14;

    /// Adds what `draw` draws: all of it, or on an error none.
    pub fn add(&mut self, draw: impl FnOnce(&mut Self) -> Result<(), BarFull>) -> Result<(), BarFull> {
        let before = (self.script.clone(), self.numbers.len(), self.pictures.len(), self.texts.len());
        let outcome = draw(self)
            .and_then(|()| if self.as_bytes().len() > Self::MAX_BYTES { Err(BarFull::Bytes) } else { Ok(()) });
        if outcome.is_err() {
            self.script = before.0;
            self.numbers.truncate(before.1);
            self.pictures.truncate(before.2);
            self.texts.truncate(before.3);
        }
        outcome
    }

    /// Takes a slot for a number, which is clamped to 16 bits.
    pub fn number(&mut self, source: Source<G, V, i32>) -> Result<Number, BarFull> {
        allocate(&mut self.numbers, &NUMBER_SLOTS, source, "numbers").map(Number)
    }

    /// Takes a slot for text, which costs reliable bytes whenever it changes.
    pub fn text(&mut self, source: TextSource<G, V>) -> Result<Text, BarFull> {
        allocate(&mut self.texts, &TEXT_SLOTS, TextStat::Free(source), "text").map(Text)
    }

    /// The same for text that follows from a number, and is empty without one. It is only written when that changes.
    pub fn text_of(&mut self, source: Source<G, V, Option<i64>>, write: fn(i64, &mut Line)) -> Result<Text, BarFull> {
        allocate(&mut self.texts, &TEXT_SLOTS, TextStat::OfNumber(source, write), "text").map(Text)
    }

    /// Takes a slot for text and draws it.
    pub fn line(&mut self, x: X, y: Y, source: TextSource<G, V>) -> Result<(), BarFull> {
        let text = self.text(source)?;
        self.always().line(x, y, text);
        Ok(())
    }

    /// The same for [text that follows from a number](Self::text_of).
    pub fn line_of(
        &mut self,
        x: X,
        y: Y,
        source: Source<G, V, Option<i64>>,
        write: fn(i64, &mut Line),
    ) -> Result<(), BarFull> {
        let text = self.text_of(source, write)?;
        self.always().line(x, y, text);
        Ok(())
    }

    /// Takes a slot for a picture's index and draws it, unless the index is 0.
    pub fn picture(&mut self, x: X, y: Y, source: Source<G, V, u8>) -> Result<(), BarFull> {
        let slot = allocate(&mut self.pictures, &PICTURE_SLOTS, source, "pictures")?;
        self.script.move_to(x, y);
        self.when(Number(slot), |block| block.0.command("pic", &[slot]));
        Ok(())
    }

    /// Draws text that is settled when the bar is built, such as the map's name.
    pub fn fixed_text(&mut self, x: X, y: Y, text: &str) {
        self.script.move_to(x, y);
        self.script.quoted("string", text);
    }

    /// Draws without a condition.
    pub fn always(&mut self) -> Block<'_> {
        Block(&mut self.script)
    }

    /// Draws while `condition` is not 0.
    pub fn when(&mut self, condition: Number, draw: impl FnOnce(&mut Block<'_>)) {
        let cursor = self.script.cursor();
        self.script.command("if", &[condition.0]);
        draw(&mut self.always());
        self.script.end_block(cursor);
    }

    /// The text to send.
    pub fn as_bytes(&self) -> &[u8] {
        &self.script.bytes
    }

    /// Reads every source into a client's stats and configstrings.
    pub fn fill(&self, game: &G, viewer: &V, stats: &mut [i16; 32], strings: &mut PrivateStrings) {
        for (source, slot) in self.numbers.iter().zip(NUMBER_SLOTS) {
            stats[slot] = source(game, viewer).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
        for (source, slot) in self.pictures.iter().zip(PICTURE_SLOTS) {
            stats[slot] = source(game, viewer).into();
        }
        // All of them: for an older bar a 0 here would draw configstring 0, the map's title.
        for slot in TEXT_SLOTS {
            stats[slot] = (FIRST_TEXT_STRING + slot) as i16;
        }
        for (text, slot) in self.texts.iter().zip(TEXT_SLOTS) {
            let (index, mut line) = ((FIRST_TEXT_STRING + slot) as u16, Line::default());
            match *text {
                TextStat::Free(source) => {
                    source(game, viewer, &mut line);
                    strings.set(index, line);
                }
                TextStat::OfNumber(source, write) => {
                    let number = source(game, viewer);
                    if strings.is_new(index, (write as usize, number)) {
                        number.into_iter().for_each(|number| write(number, &mut line));
                        strings.change(index, line);
                    }
                }
            }
        }
    }
}

fn allocate<S>(taken: &mut Vec<S>, pool: &[usize], source: S, kind: &'static str) -> Result<i32, BarFull> {
    let slot = pool.get(taken.len()).ok_or(BarFull::Slots(kind))?;
    taken.push(source);
    Ok(*slot as i32)
}

/// What may stand inside a condition. Conditions do not nest, and a player's text could end one, so neither is here.
pub struct Block<'a>(&'a mut Script);

impl Block<'_> {
    /// Draws a number in big digits, 16 by 24 pixels, right-aligned in 1 to 5 places.
    pub fn digits(&mut self, x: X, y: Y, places: u8, number: Number) {
        self.0.move_to(x, y);
        self.0.command("num", &[places.clamp(1, 5).into(), number.0]);
    }

    /// Draws a caption in the alternate colour.
    pub fn label(&mut self, x: X, y: Y, label: &'static str) {
        self.0.move_to(x, y);
        self.0.quoted("string2", label);
    }

    /// Draws a text stat.
    pub fn line(&mut self, x: X, y: Y, text: Text) {
        self.0.move_to(x, y);
        self.0.command("stat_string", &[text.0]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Bar = StatusBar<(), ()>;

    #[test]
    fn every_slot_has_one_use() {
        let mut slots =
            [&NUMBER_SLOTS[..], &PICTURE_SLOTS, &TEXT_SLOTS, &[Bar::HEALTH, Bar::LAYOUTS, Bar::FRAGS]].concat();
        slots.sort_unstable();
        assert_eq!(slots, Vec::from_iter(0..32));
    }

    #[test]
    fn an_element_that_does_not_fit_leaves_nothing_behind() {
        let mut bar = Bar::default();
        let six_pictures = |bar: &mut Bar| (0..6).try_for_each(|_| bar.picture(X::Left(0), Y::Top(0), |_, _| 1));
        assert_eq!(bar.add(six_pictures), Err(BarFull::Slots("pictures")));
        let too_long = bar.add(|bar| {
            (0..20).for_each(|_| bar.fixed_text(X::Left(0), Y::Top(0), &"x".repeat(60)));
            Ok(())
        });
        assert_eq!(too_long, Err(BarFull::Bytes));
        bar.add(|bar| bar.picture(X::Left(0), Y::Top(0), |_, _| 1)).unwrap();
        assert_eq!(bar.as_bytes(), b"xl 0 yt 0 if 6 pic 6 endif ");
    }

    #[test]
    fn text_of_a_number_follows_the_number_and_the_bar() {
        let (mut speed, mut laps) = (StatusBar::<Option<i64>, ()>::default(), StatusBar::default());
        speed.text_of(|number, _| *number, |number, line| write!(line, "{number} ups")).unwrap();
        laps.text_of(|number, _| *number, |number, line| write!(line, "lap {number}")).unwrap();
        let (mut strings, mut sent) = (PrivateStrings::default(), Vec::new());
        for (bar, number) in [(&speed, Some(1)), (&speed, Some(1)), (&speed, Some(2)), (&laps, Some(2)), (&laps, None)]
        {
            bar.fill(&number, &(), &mut [0; 32], &mut strings);
            strings.flush(|_, text| {
                sent.push(text.escape_ascii().to_string());
                true
            });
        }
        assert_eq!(sent, ["1 ups", "2 ups", "lap 2", ""]);
    }

    #[test]
    fn a_position_set_inside_a_condition_is_not_relied_on() {
        let mut bar = Bar::default();
        let number = bar.number(|_, _| 0).unwrap();
        bar.when(number, |block| block.label(X::Right(8), Y::Top(0), "a"));
        bar.always().label(X::Right(8), Y::Top(0), "b");
        assert_eq!(bar.as_bytes(), b"if 0 xr -8 yt 0 string2 \"a\" endif xr -8 yt 0 string2 \"b\" ");
    }
}
