//! The status bar: what it draws, and where the value of each of its STAT slots comes from.

use crate::script::{Script, X, Y};
use crate::slots::{self, Topic};
use crate::{Line, PrivateStrings, classic};

const STATUS_ROWS: [i16; 4] = [32, 24, 16, 8];

/// Reads a value from the game `G`, as viewer `V` should see it.
pub type Source<G, V, T> = fn(&G, &V) -> T;

/// Which of the two bars a client has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Made of whatever is drawn on it.
    #[default]
    Standard,
    /// Always the same text. What is drawn at a place of one's own choosing is left out.
    Classic,
}

/// A bar's drawing commands, with the source of each stat that they read.
///
/// ```
/// use jump_hud::{PrivateStrings, StatusBar, X, Y};
///
/// let mut bar = StatusBar::<i32, ()>::default();
/// bar.add(|bar| {
///     let ammo = bar.number(|ammo, _| *ammo)?;
///     bar.when(ammo, |block| block.digits(X::Middle(200), Y::Bottom(32), 4, ammo));
///     Ok(())
/// })?;
/// assert_eq!(bar.as_bytes(), b"if 3 xv 200 yb -32 num 4 3 endif ");
///
/// let mut stats = [0; 32];
/// bar.fill(&50, &(), &mut stats, &mut PrivateStrings::default());
/// assert_eq!(stats[3], 50);
/// # Ok::<(), jump_hud::BarFull>(())
/// ```
pub struct StatusBar<G, V> {
    style: Style,
    script: Script,
    /// The slots of [`crate::Figures`] that it draws, as bits.
    figures: u32,
    /// Numbers and pictures, each with its slot.
    values: Vec<(usize, Source<G, V, i32>)>,
    /// In the order of the free slots.
    texts: Vec<Text<G, V>>,
    /// In the order of their topics.
    topics: Vec<(Topic, Text<G, V>)>,
    map_names: [String; 4],
    classic_bytes: Vec<u8>,
}

/// Where a line of text comes from. It costs reliable bytes whenever it changes.
pub enum Text<G, V> {
    /// Written in every frame.
    Free(fn(&G, &V, &mut Line)),
    /// Follows from a number, and is empty without one. It is only written when the number changes.
    Of(Source<G, V, Option<i64>>, fn(i64, &mut Line)),
}

/// A stat that holds a number.
#[derive(Clone, Copy, Debug)]
pub struct Number(usize);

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
        Self::new(Style::Standard)
    }
}

impl<G, V> StatusBar<G, V> {
    /// The bar travels as one message, which must fit a packet.
    const MAX_BYTES: usize = 1199;

    /// A bar that shows nothing yet.
    pub fn new(style: Style) -> Self {
        let map_names = Default::default();
        let classic_bytes = if style == Style::Classic { classic::status_bar(&map_names) } else { Vec::new() };
        let (values, texts, topics) = Default::default();
        Self { style, script: Script::default(), figures: 0, values, texts, topics, map_names, classic_bytes }
    }

    /// Whether it is classic's.
    pub fn is_classic(&self) -> bool {
        self.style == Style::Classic
    }

    /// Adds what `draw` draws: all of it, or on an error none.
    pub fn add(&mut self, draw: impl FnOnce(&mut Self) -> Result<(), BarFull>) -> Result<(), BarFull> {
        let before = (self.script.clone(), self.values.len(), self.texts.len(), self.topics.clone());
        let outcome = draw(self)
            .and_then(|()| if self.as_bytes().len() > Self::MAX_BYTES { Err(BarFull::Bytes) } else { Ok(()) });
        if outcome.is_err() {
            (self.script, self.topics) = (before.0, before.3);
            self.values.truncate(before.1);
            self.texts.truncate(before.2);
        }
        outcome
    }

    /// Takes a slot for a number, which is clamped to 16 bits.
    pub fn number(&mut self, source: Source<G, V, i32>) -> Result<Number, BarFull> {
        let is_free = |slot: &usize| self.values.iter().all(|(taken, _)| taken != slot);
        let slot = slots::FREE_NUMBERS.into_iter().find(is_free).ok_or(BarFull::Slots("numbers"))?;
        Ok(if self.is_classic() { Number(slot) } else { self.bind(slot, source) })
    }

    /// Draws the health. `source` gives 0 while it is the full amount.
    pub fn health(&mut self, source: Source<G, V, i32>) -> Result<(), BarFull> {
        let health = if self.is_classic() { self.bind(slots::HEALTH, source) } else { self.number(source)? };
        self.when(health, |block| {
            block.digits(X::Middle(310), Y::Bottom(32), 3, health);
            block.label(X::Middle(310), Y::Bottom(8), "Health");
        });
        Ok(())
    }

    /// Draws the time left on the map.
    pub fn time_left(&mut self, source: Source<G, V, i32>) {
        let left = self.bind(slots::TIME_LEFT, source);
        self.when(left, |block| {
            block.label(X::Right(32), Y::Top(64), "Time");
            block.digits(X::Right(50), Y::Top(74), 3, left);
        });
    }

    /// Draws the weapon's picture. `source` gives its image index, or 0 for none.
    pub fn weapon(&mut self, source: Source<G, V, i32>) {
        let picture = self.bind(slots::WEAPON, source);
        self.draw_picture(X::Middle(280), Y::Bottom(32), picture);
    }

    /// Names the present map in row 0, or in rows 1 to 3 one of those before it.
    pub fn map_name(&mut self, row: usize, name: &str) {
        self.fixed_text(X::Right(name.chars().count() as i16 * 8), Y::Top(2 + 8 * row as i16), name);
        if self.is_classic() {
            self.map_names[row] = name.to_owned();
            self.classic_bytes = classic::status_bar(&self.map_names);
        }
    }

    /// Puts text in the place that classic has for its topic. Of those the standard bar has only the status lines.
    pub fn say(&mut self, topic: Topic, text: Text<G, V>) {
        if self.topics.is_empty() {
            STATUS_ROWS.into_iter().zip(slots::STATUS).for_each(|(y, slot)| self.always().status_line(y, slot));
        }
        self.topics.insert(self.topics.partition_point(|&(earlier, _)| earlier <= topic), (topic, text));
    }

    /// Draws the status lines that another bar fills. They are hidden while the stats are nobody's, and so all 0.
    pub fn borrow_status_lines(&mut self) {
        self.when(Number(slots::STATUS[0]), |block| {
            STATUS_ROWS.into_iter().zip(slots::STATUS).for_each(|(y, slot)| block.status_line(y, slot));
        });
    }

    /// Takes a slot for text and draws it.
    pub fn line(&mut self, x: X, y: Y, text: Text<G, V>) -> Result<(), BarFull> {
        if self.is_classic() {
            return Ok(());
        }
        let slot = *slots::FREE_TEXTS.get(self.texts.len()).ok_or(BarFull::Slots("text"))?;
        self.texts.push(text);
        self.script.move_to(x, y);
        let draw = |block: &mut Block<'_>| block.0.command("stat_string", &[slot as i32]);
        if slots::CONDITIONAL_TEXTS.contains(&slot) {
            self.when(Number(slot), draw)
        } else {
            draw(&mut self.always())
        }
        Ok(())
    }

    /// Draws text on the standard bar, and on classic's says it.
    pub fn line_or_say(&mut self, x: X, y: Y, topic: Topic, text: Text<G, V>) -> Result<(), BarFull> {
        if self.is_classic() {
            self.say(topic, text);
        }
        self.line(x, y, text)
    }

    /// Draws text that is settled when the bar is built.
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
        self.script.command("if", &[condition.0 as i32]);
        draw(&mut self.always());
        self.script.end_block(cursor);
    }

    /// The text to send.
    pub fn as_bytes(&self) -> &[u8] {
        if self.is_classic() { &self.classic_bytes } else { &self.script.bytes }
    }

    /// Reads every source into a client's stats and configstrings. [`crate::Figures`] are to be in `stats` already.
    pub fn fill(&self, game: &G, viewer: &V, stats: &mut [i16; 32], strings: &mut PrivateStrings) {
        if self.is_classic() {
            // Its text cannot change, so what a player has switched off is hidden by a 0.
            let hideable = [slots::HEALTH, slots::SPEED, slots::FPS].into_iter().chain(slots::KEYS);
            hideable.filter(|slot| self.figures & 1 << slot == 0).for_each(|slot| stats[slot] = 0);
        }
        for &(slot, source) in &self.values {
            stats[slot] = source(game, viewer).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
        // All of them: for an older bar a 0 here would draw configstring 0, the map's title.
        for slot in slots::STATUS.into_iter().chain(slots::FREE_TEXTS) {
            stats[slot] = if slots::CONDITIONAL_TEXTS.contains(&slot) { 0 } else { slots::text_string(slot) as i16 };
        }
        let mut show = |slot: usize, texts: &mut dyn Iterator<Item = Text<G, V>>| {
            let index = slots::text_string(slot);
            for text in texts {
                if text.write(game, viewer, index, strings) {
                    stats[slot] = index as i16;
                    return;
                }
            }
            strings.set(index, Line::default());
        };
        for (&text, slot) in self.texts.iter().zip(slots::FREE_TEXTS) {
            show(slot, &mut std::iter::once(text));
        }
        let mut rest = &self.topics[..];
        for &(last, places) in &slots::PLACES[..if self.is_classic() { slots::PLACES.len() } else { 1 }] {
            let here;
            (here, rest) = rest.split_at(rest.partition_point(|&(topic, _)| topic <= last));
            let mut texts = here.iter().map(|&(_, text)| text);
            places.iter().for_each(|&slot| show(slot, &mut texts));
        }
    }

    /// Call it when a client goes from `old` to this bar. Text that would show in the wrong place is erased first.
    pub fn replace(&self, old: &Self, strings: &mut PrivateStrings) {
        let source = |bar: &Self, place: usize| (bar.style, bar.texts.get(place).map(Text::address));
        let moved =
            slots::FREE_TEXTS.iter().enumerate().filter(|&(place, _)| source(self, place) != source(old, place));
        moved.for_each(|(_, &slot)| strings.erase(slots::text_string(slot)));
    }

    pub(crate) fn figure(&mut self, slot: usize) -> Number {
        self.figures |= 1 << slot;
        Number(slot)
    }

    pub(crate) fn draw_picture(&mut self, x: X, y: Y, picture: Number) {
        self.script.move_to(x, y);
        self.when(picture, |block| block.0.command("pic", &[picture.0 as i32]));
    }

    fn bind(&mut self, slot: usize, source: Source<G, V, i32>) -> Number {
        self.values.push((slot, source));
        Number(slot)
    }
}

impl<G, V> Text<G, V> {
    /// Sets a configstring and returns true, unless there is nothing to say.
    fn write(&self, game: &G, viewer: &V, index: u16, strings: &mut PrivateStrings) -> bool {
        let mut line = Line::default();
        match *self {
            Self::Free(write) => {
                write(game, viewer, &mut line);
                if line.as_bytes().is_empty() {
                    return false;
                }
                strings.set(index, line);
            }
            Self::Of(source, write) => {
                let Some(number) = source(game, viewer) else { return false };
                if strings.is_new(index, (write as usize, number)) {
                    write(number, &mut line);
                    strings.change(index, line);
                }
            }
        }
        true
    }

    fn address(&self) -> usize {
        match *self {
            Self::Free(write) => write as usize,
            Self::Of(_, write) => write as usize,
        }
    }
}

impl<G, V> Clone for Text<G, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G, V> Copy for Text<G, V> {}

/// What may stand inside a condition. Conditions do not nest, and a player's text could end one, so neither is here.
pub struct Block<'a>(&'a mut Script);

impl Block<'_> {
    fn status_line(&mut self, y: i16, slot: usize) {
        self.0.move_to(X::Middle(72), Y::Bottom(y));
        self.0.command("stat_string", &[slot as i32]);
    }

    /// Draws a number in big digits, 16 by 24 pixels, right-aligned in 1 to 5 places.
    pub fn digits(&mut self, x: X, y: Y, places: u8, number: Number) {
        self.0.move_to(x, y);
        self.0.command("num", &[places.clamp(1, 5).into(), number.0 as i32]);
    }

    /// Draws a caption in the alternate colour.
    pub fn label(&mut self, x: X, y: Y, label: &'static str) {
        self.0.move_to(x, y);
        self.0.quoted("string2", label);
    }
}

#[cfg(test)]
mod tests;
