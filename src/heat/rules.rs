//! How a heat goes, apart from the game: who is held, when they are released, and who has won.

use std::time::Duration;

use jump_runs::{PlayerName, RunId, RunTime};

/// How long a heat waits for players who are not ready.
pub const GATHERING: Duration = Duration::from_secs(60);
pub const COUNTDOWN: Duration = Duration::from_secs(3);
/// Between one round's result and the next round's countdown.
const PAUSE: Duration = Duration::from_secs(5);
/// How long past its limit a round waits for a disk that has not yet taken a time.
const SAVING_GRACE: Duration = Duration::from_secs(10);

/// A race of one or more rounds. `P` names a player.
#[derive(Clone, Debug)]
pub struct Heat<P> {
    pub number: u32,
    pub best_of: u32,
    /// From 1.
    pub round: u32,
    pub phase: Phase,
    /// Those who have left stay listed, with what they had won.
    pub entrants: Vec<Entrant<P>>,
    round_limit: Duration,
}

/// Each phase lasts until its moment at the latest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Gathering(Duration),
    /// The countdown is part of it.
    Racing(Duration),
    Pause(Duration),
}

#[derive(Clone, Copy, Debug)]
pub struct Entrant<P> {
    pub player: P,
    pub name: PlayerName,
    pub status: Status,
    pub wins: u32,
    /// Their fastest round.
    pub best: Option<RunTime>,
}

/// Where an entrant is in the current round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// At the start; once there is a countdown, until its end.
    Held(Option<Duration>),
    Running,
    /// Over the line. The time counts once it is stored.
    Saving(RunId),
    Finished(RunTime),
    /// Free to move until the next round.
    Resting,
    Left,
}

/// What the game has to do or say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event<P> {
    /// Put this player at the start.
    Hold(P),
    Release(P),
    /// The round's finishers with their places, fastest first.
    RoundOver(Vec<(u32, PlayerName, RunTime)>),
    Over,
}

impl<P: Copy + PartialEq> Heat<P> {
    pub fn open(number: u32, best_of: u32, round_limit: Duration, now: Duration) -> Self {
        Self { number, best_of, round: 1, phase: Phase::Gathering(now + GATHERING), entrants: Vec::new(), round_limit }
    }

    /// A player's status, unless they are not in the heat.
    pub fn status(&self, player: P) -> Option<Status> {
        self.remaining().find(|entrant| entrant.player == player).map(|entrant| entrant.status)
    }

    /// The entrants who have not left.
    pub fn remaining(&self) -> impl Iterator<Item = &Entrant<P>> {
        self.entrants.iter().filter(|entrant| entrant.status != Status::Left)
    }

    /// Enters a player, and gives their status. `None` if they were in already.
    pub fn enter(&mut self, player: P, name: PlayerName, now: Duration) -> Option<Status> {
        if self.status(player).is_some() {
            return None;
        }
        let status = match self.phase {
            Phase::Gathering(_) => Status::Held(None),
            Phase::Racing(_) => Status::Held(Some(now + COUNTDOWN)),
            Phase::Pause(_) => Status::Resting,
        };
        match self.entrants.iter_mut().find(|entrant| entrant.player == player) {
            Some(returning) => returning.status = status,
            None => self.entrants.push(Entrant { player, name, status, wins: 0, best: None }),
        }
        Some(status)
    }

    /// Takes a player out. One who has finished the round keeps that result, and leaves with the round.
    pub fn leave(&mut self, player: P) {
        for entrant in self.entrants.iter_mut().filter(|entrant| entrant.player == player) {
            if !matches!(entrant.status, Status::Saving(_) | Status::Finished(_)) {
                entrant.status = Status::Left;
            }
        }
        // Nothing is worth showing of someone who never finished.
        self.entrants.retain(|entrant| entrant.status != Status::Left || entrant.best.is_some());
    }

    /// A player has crossed the line with a ranked run. Only their first of the round counts.
    pub fn finish(&mut self, player: P, run: RunId) {
        self.replace_status(
            |entrant| entrant.player == player && entrant.status == Status::Running,
            Status::Saving(run),
        );
    }

    /// A run has been stored.
    pub fn saved(&mut self, run: RunId, time: RunTime) {
        self.replace_status(|entrant| entrant.status == Status::Saving(run), Status::Finished(time));
    }

    /// Stops waiting for players who are not ready.
    pub fn start_now(&mut self) {
        if let Phase::Gathering(until) = &mut self.phase {
            *until = Duration::ZERO;
        }
    }

    /// Moves on to `now`. `anyone_awaited` says whether an active Hard player has yet to enter.
    pub fn advance(&mut self, now: Duration, anyone_awaited: bool) -> Vec<Event<P>> {
        let anyone_in = self.remaining().next().is_some();
        match self.phase {
            Phase::Gathering(until) | Phase::Pause(until) if now >= until && !anyone_in => vec![Event::Over],
            Phase::Gathering(until) if now >= until || anyone_in && !anyone_awaited => self.begin_round(now),
            Phase::Pause(until) if now >= until => {
                self.round += 1;
                self.begin_round(now)
            }
            Phase::Racing(until) => self.race(now, until),
            _ => Vec::new(),
        }
    }

    /// The entrants by rounds won and then by their best time, with places for those who have a time.
    pub fn result(&self) -> Vec<(Option<u32>, Entrant<P>)> {
        let key = |entrant: &Entrant<P>| (std::cmp::Reverse(entrant.wins), entrant.best.is_none(), entrant.best);
        let mut entrants = self.entrants.clone();
        entrants.sort_by_key(key);
        let place = |entrant: &Entrant<P>| 1 + entrants.iter().filter(|other| key(other) < key(entrant)).count() as u32;
        entrants.iter().map(|entrant| (entrant.best.map(|_| place(entrant)), *entrant)).collect()
    }

    fn begin_round(&mut self, now: Duration) -> Vec<Event<P>> {
        let resting = self.remaining().filter(|entrant| entrant.status == Status::Resting);
        let events = resting.map(|entrant| Event::Hold(entrant.player)).collect();
        self.replace_status(|entrant| entrant.status != Status::Left, Status::Held(Some(now + COUNTDOWN)));
        self.phase = Phase::Racing(now + COUNTDOWN + self.round_limit);
        events
    }

    fn race(&mut self, now: Duration, until: Duration) -> Vec<Event<P>> {
        let mut events = Vec::new();
        for entrant in &mut self.entrants {
            if matches!(entrant.status, Status::Held(Some(release)) if release <= now) {
                entrant.status = Status::Running;
                events.push(Event::Release(entrant.player));
            }
        }
        let holds_up_the_result = |entrant: &Entrant<P>| match entrant.status {
            Status::Saving(_) => now < until + SAVING_GRACE,
            Status::Held(_) | Status::Running => now < until,
            _ => false,
        };
        if !self.entrants.iter().any(holds_up_the_result) {
            events.push(Event::RoundOver(self.score_round()));
            self.phase = Phase::Pause(now + PAUSE);
            if self.round >= self.best_of || self.entrants.iter().any(|entrant| entrant.wins > self.best_of / 2) {
                events.push(Event::Over);
            }
        }
        events
    }

    /// Equal times share a place: which of them arrived first is down to ping.
    fn score_round(&mut self) -> Vec<(u32, PlayerName, RunTime)> {
        let time_of =
            |entrant: &Entrant<P>| if let Status::Finished(time) = entrant.status { Some(time) } else { None };
        let times: Vec<RunTime> = self.entrants.iter().filter_map(time_of).collect();
        let mut places = Vec::new();
        for entrant in &mut self.entrants {
            if let Some(time) = time_of(entrant) {
                let place = 1 + times.iter().filter(|&&other| other < time).count() as u32;
                entrant.wins += u32::from(place == 1);
                entrant.best = Some(entrant.best.map_or(time, |best| best.min(time)));
                places.push((place, entrant.name, time));
            }
        }
        self.replace_status(|entrant| entrant.status != Status::Left, Status::Resting);
        places.sort();
        places
    }

    fn replace_status(&mut self, of: impl Fn(&Entrant<P>) -> bool, status: Status) {
        self.entrants.iter_mut().filter(|entrant| of(entrant)).for_each(|entrant| entrant.status = status);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    fn heat_of(players: &[&'static str], best_of: u32) -> Heat<&'static str> {
        let mut heat = Heat::open(1, best_of, at(100), at(0));
        for &player in players {
            heat.enter(player, player.parse().unwrap(), at(0));
        }
        heat
    }

    fn finish(heat: &mut Heat<&'static str>, player: &'static str, ms: u32) {
        let run = RunId::random();
        heat.finish(player, run);
        heat.saved(run, RunTime::from_ms(ms));
    }

    fn result(heat: &Heat<&'static str>) -> Vec<(Option<u32>, &'static str, u32)> {
        heat.result().iter().map(|(place, entrant)| (*place, entrant.player, entrant.wins)).collect()
    }

    #[test]
    fn a_straggler_holds_up_the_start_for_a_minute() {
        let mut heat = heat_of(&["Ann"], 1);
        for second in [59, 60, 62] {
            assert_eq!(heat.advance(at(second), true), []);
        }
        assert_eq!(heat.advance(at(63), true), [Event::Release("Ann")]);
    }

    #[test]
    fn a_heat_that_nobody_enters_lapses() {
        let mut heat = heat_of(&[], 1);
        assert_eq!(heat.advance(at(1), false), []);
        assert_eq!(heat.advance(at(60), false), [Event::Over]);
    }

    #[test]
    fn only_the_first_finish_counts_and_ties_share_a_place() {
        let mut heat = heat_of(&["Ann", "Bob", "Cy", "Di"], 1);
        heat.advance(at(0), false);
        heat.advance(at(3), false);
        for (player, ms) in [("Cy", 5000), ("Bob", 4000), ("Cy", 1000), ("Ann", 4000)] {
            finish(&mut heat, player, ms);
        }
        assert_eq!(heat.advance(at(102), false), []);
        assert_eq!(heat.advance(at(103), false).last(), Some(&Event::Over));
        assert_eq!(result(&heat), [(Some(1), "Ann", 1), (Some(1), "Bob", 1), (Some(3), "Cy", 0), (None, "Di", 0)]);
    }

    #[test]
    fn the_result_waits_a_while_for_a_time_that_is_being_saved() {
        let mut heat = heat_of(&["Ann"], 1);
        heat.advance(at(0), false);
        heat.advance(at(3), false);
        heat.finish("Ann", RunId::random());
        heat.leave("Ann");
        assert_eq!(heat.advance(at(112), false), []);
        assert_eq!(heat.advance(at(113), false), [Event::RoundOver(Vec::new()), Event::Over]);
    }

    #[test]
    fn a_majority_of_rounds_ends_the_heat_and_stepping_out_loses_none() {
        let mut heat = heat_of(&["Ann", "Bob"], 3);
        for (start, is_last) in [(0, false), (20, true)] {
            heat.advance(at(start), false);
            heat.leave("Bob");
            heat.enter("Bob", "Bob".parse().unwrap(), at(start));
            heat.advance(at(start + 3), false);
            finish(&mut heat, "Ann", 3000);
            finish(&mut heat, "Bob", 2000);
            assert_eq!(heat.advance(at(start + 9), false).contains(&Event::Over), is_last);
        }
        assert_eq!(result(&heat), [(Some(1), "Bob", 2), (Some(2), "Ann", 0)]);
    }
}
