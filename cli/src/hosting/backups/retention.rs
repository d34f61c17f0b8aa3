//! When a backup is due, and which are kept.

use std::collections::HashSet;

use chrono::{Datelike, NaiveDateTime, TimeDelta};

/// Nights change at this hour. One that the machine slept through is made up for, and a backup from the future, taken while
/// the clock was wrong, puts off no other.
pub fn is_same_night(taken: NaiveDateTime, now: NaiveDateTime, hour: u32) -> bool {
    let night_of = |time: NaiveDateTime| (time - TimeDelta::hours(hour.into())).date();
    night_of(taken) == night_of(now)
}

/// Which of these times, newest first, to keep: all of the last day, and the last of each of so many days and weeks.
/// Only days and weeks that have a backup count, so a long stop costs none.
pub fn kept(newest_first: &[NaiveDateTime], days: usize, weeks: usize) -> Vec<bool> {
    let (mut seen_days, mut seen_weeks) = (HashSet::new(), HashSet::new());
    let is_kept = |time: &NaiveDateTime| {
        let for_its_day = seen_days.len() < days && seen_days.insert(time.date());
        let for_its_week = seen_weeks.len() < weeks && seen_weeks.insert(time.iso_week());
        for_its_day || for_its_week || newest_first[0] - *time < TimeDelta::days(1)
    };
    newest_first.iter().map(is_kept).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str) -> NaiveDateTime {
        format!("2026-{text}:00").parse().unwrap()
    }

    #[test]
    fn a_backup_is_due_once_after_each_nights_hour() {
        assert!(is_same_night(at("03-01T04:00"), at("03-02T03:59"), 4));
        assert!(!is_same_night(at("03-01T23:00"), at("03-02T04:00"), 4));
        assert!(!is_same_night(at("03-02T03:00"), at("03-02T09:00"), 4));
        assert!(!is_same_night(at("04-02T05:00"), at("03-02T09:00"), 4));
    }

    #[test]
    fn a_week_of_days_and_a_month_of_weeks_are_kept() {
        let mut times: Vec<_> = (0..60).map(|days| at("03-31T04:00") - TimeDelta::days(days)).collect();
        times.insert(0, at("03-31T15:00"));
        let kept = times.iter().zip(kept(&times, 7, 4)).filter(|(_, is_kept)| *is_kept);
        let days: Vec<u32> = kept.map(|(time, _)| time.day()).collect();
        assert_eq!(days, [31, 31, 30, 29, 28, 27, 26, 25, 22, 15]);
    }
}
