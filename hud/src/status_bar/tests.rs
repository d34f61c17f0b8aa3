use std::collections::BTreeMap;

use super::*;

type Bar = StatusBar<Option<i64>, ()>;

const HERE: (X, Y) = (X::Left(0), Y::Top(0));
const SPEED: Text<Option<i64>, ()> = Text::Of(|number, _| *number, |number, line| write!(line, "{number} ups"));
const LAP: Text<Option<i64>, ()> = Text::Of(|number, _| *number, |number, line| write!(line, "lap {number}"));

fn bar_with(text: Text<Option<i64>, ()>) -> Bar {
    let mut bar = Bar::default();
    bar.line(HERE.0, HERE.1, text).unwrap();
    bar
}

/// The strings that a frame sends, by slot.
fn frame(bar: &Bar, number: Option<i64>, strings: &mut PrivateStrings) -> BTreeMap<u16, String> {
    let mut sent = BTreeMap::new();
    bar.fill(&number, &(), &mut [0; 32], strings);
    strings.flush(|index, text| sent.insert(index - 1568, text.escape_ascii().to_string()).is_none());
    sent
}

#[test]
fn an_element_that_does_not_fit_leaves_nothing_behind() {
    let mut bar = Bar::default();
    let many_lines = |bar: &mut Bar| (0..14).try_for_each(|_| bar.line(HERE.0, HERE.1, LAP));
    assert_eq!(bar.add(many_lines), Err(BarFull::Slots("text")));
    let too_long = bar.add(|bar| {
        (0..20).for_each(|_| bar.fixed_text(HERE.0, HERE.1, &"x".repeat(60)));
        Ok(())
    });
    assert_eq!(too_long, Err(BarFull::Bytes));
    bar.add(|bar| bar.line(HERE.0, HERE.1, LAP)).unwrap();
    assert_eq!(bar.as_bytes(), b"xl 0 yt 0 stat_string 0 ");
}

#[test]
fn text_of_a_number_follows_the_number_and_the_bar() {
    let (speed, laps, mut strings) = (bar_with(SPEED), bar_with(LAP), PrivateStrings::default());
    let frames = [(&speed, Some(1)), (&speed, Some(1)), (&speed, Some(2)), (&laps, Some(2)), (&laps, None)];
    let sent = frames.into_iter().filter_map(|(bar, number)| frame(bar, number, &mut strings).remove(&0));
    assert_eq!(sent.collect::<Vec<_>>(), ["1 ups", "2 ups", "lap 2", ""]);
}

#[test]
fn text_that_moves_is_erased_ahead_of_the_new_bar() {
    let (speed, laps, mut strings) = (bar_with(SPEED), bar_with(LAP), PrivateStrings::default());
    frame(&speed, Some(1), &mut strings);
    bar_with(SPEED).replace(&speed, &mut strings);
    assert!(strings.flush_erasures(|_| false), "it stays where it is");
    laps.replace(&speed, &mut strings);
    laps.fill(&Some(1), &(), &mut [0; 32], &mut strings);
    assert!(!strings.flush_erasures(|_| false));
    assert!(strings.flush_erasures(|index| index == 1568));
    assert_eq!(frame(&laps, Some(1), &mut strings)[&0], "lap 1");
}

#[test]
fn the_status_lines_go_to_the_first_four_topics_with_something_to_say() {
    let mut bar = Bar::new(Style::Classic);
    bar.say(Topic::Record, Text::Free(|_, _, line| write!(line, "record")));
    bar.say(Topic::MapCount, Text::Free(|_, _, line| write!(line, "count")));
    bar.say(Topic::Best, Text::Free(|_, _, line| write!(line, "best")));
    bar.say(Topic::Laps, LAP);
    bar.say(Topic::Gap, SPEED);
    bar.say(Topic::Mode, Text::Free(|_, _, line| write!(line, "team")));
    let shown = |number| {
        let sent = frame(&bar, number, &mut PrivateStrings::default());
        [24, 26, 30, 31, 18].map(|slot| sent[&slot].clone())
    };
    assert_eq!(shown(None), ["team", "best", "record", "", "count"]);
    assert_eq!(shown(Some(2)), ["team", "lap 2", "2 ups", "best", "count"]);
}

#[test]
fn a_position_set_inside_a_condition_is_not_relied_on() {
    let mut bar = Bar::default();
    let number = bar.number(|_, _| 0).unwrap();
    bar.when(number, |block| block.label(X::Right(8), Y::Top(0), "a"));
    bar.always().label(X::Right(8), Y::Top(0), "b");
    assert_eq!(bar.as_bytes(), b"if 3 xr -8 yt 0 string2 \"a\" endif xr -8 yt 0 string2 \"b\" ");
}
