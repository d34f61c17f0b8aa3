//! Where two traces part.

use std::fmt;

use crate::{Finish, Frame, Move, Thing, Trace};

/// q2jump prints a finish once it is saved, which takes a frame or two.
const FRAMES_TO_ANNOUNCE: usize = 3;

/// The first thing that differs. In each pair ours is first, and `None` is a side that has no such thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub row: usize,
    pub what: What,
}

#[derive(Clone, Debug, PartialEq)]
pub enum What {
    /// The frame before the row.
    Frame([Option<Frame>; 2]),
    /// A door, a lift or the like, in the frame before the row.
    Brush([Option<Thing>; 2]),
    Move([Option<Move>; 2]),
    Finish([Option<Finish>; 2]),
}

/// The first difference up to the earlier finish. What follows a finish cannot change a time.
pub fn first_difference(ours: &Trace, theirs: &Trace) -> Option<Difference> {
    let traces = [ours, theirs];
    let end = traces.iter().filter_map(|trace| Some(trace.finish.as_ref()?.row)).min().unwrap_or(usize::MAX);
    let looks_alike = |a: &Frame, b: &Frame| (a.row, a.health, &a.gun) == (b.row, b.health, &b.gun);
    let frame = first_unlike(&ours.frames, &theirs.frames, looks_alike, |frame| frame.row, What::Frame);
    let moved = first_unlike(&ours.moves, &theirs.moves, Move::eq, |moved| moved.row, What::Move);
    let finish = (!finish_alike(ours, theirs))
        .then(|| Difference { row: end, what: What::Finish(traces.map(|trace| trace.finish.clone())) });
    [frame, first_unlike_brush(ours, theirs), moved, finish]
        .into_iter()
        .flatten()
        .filter(|found| found.row <= end)
        .min_by_key(|found| found.row)
}

fn first_unlike<T: Clone>(
    ours: &[T],
    theirs: &[T],
    is_alike: impl Fn(&T, &T) -> bool,
    row_of: impl Fn(&T) -> usize,
    describe: impl Fn([Option<T>; 2]) -> What,
) -> Option<Difference> {
    let agreeing = ours.iter().zip(theirs).take_while(|(a, b)| is_alike(a, b)).count();
    let pair = [ours.get(agreeing), theirs.get(agreeing)];
    let row = pair.into_iter().flatten().map(&row_of).min()?;
    Some(Difference { row, what: describe(pair.map(|item| item.filter(|item| row_of(item) == row).cloned())) })
}

fn first_unlike_brush(ours: &Trace, theirs: &Trace) -> Option<Difference> {
    let is_alike =
        |a: &Thing, b: &Thing| a.origin.abs_diff_eq(b.origin, 0.125) && a.angles.abs_diff_eq(b.angles, 0.125);
    let known = ours.frames.iter().zip(&theirs.frames).filter(|(a, b)| a.things.is_some() && b.things.is_some());
    known.into_iter().find_map(|(a, b)| {
        let pair_of = |brush: &Thing| [a, b].map(|frame| frame.brushes().find(|other| other.model == brush.model));
        let mut pairs = a.brushes().chain(b.brushes()).map(pair_of);
        let unlike = pairs.find(|pair| !matches!(pair, [Some(a), Some(b)] if is_alike(a, b)))?;
        Some(Difference { row: a.row, what: What::Brush(unlike.map(Option::<&Thing>::cloned)) })
    })
}

fn finish_alike(ours: &Trace, theirs: &Trace) -> bool {
    let (Some(a), Some(b)) = (&ours.finish, &theirs.finish) else { return ours.finish == theirs.finish };
    let between = a.row.min(b.row) + 1..=a.row.max(b.row);
    a.seconds == b.seconds
        && ours.frames.iter().filter(|frame| between.contains(&frame.row)).count() <= FRAMES_TO_ANNOUNCE
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (subject, sides) = match &self.what {
            What::Frame(pair) => ("the frame before", pair.each_ref().map(|side| side.as_ref().map(Frame::to_string))),
            What::Brush(pair) => ("a brush before", pair.each_ref().map(|side| side.as_ref().map(Thing::to_string))),
            What::Move(pair) => ("the move of", pair.map(|side| side.as_ref().map(Move::to_string))),
            What::Finish(pair) => {
                let describe = |finish: &Finish| format!("{} s, printed at row {}", finish.seconds, finish.row);
                ("the finish at", pair.each_ref().map(|side| side.as_ref().map(describe)))
            }
        };
        let [ours, theirs] = sides.map(|side| side.unwrap_or_else(|| "none".to_owned()));
        write!(out, "{subject} row {} differs\n  ours:   {ours}\n  theirs: {theirs}", self.row)
    }
}
