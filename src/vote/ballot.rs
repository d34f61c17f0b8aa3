//! Counting one vote.

/// Who may vote and what they said. Nobody is added once it has begun, so leaving and coming back gains nothing.
#[derive(Clone, Debug)]
pub struct Ballot<Id> {
    voters: Vec<Voter<Id>>,
    percent: usize,
}

#[derive(Clone, Debug)]
struct Voter<Id> {
    id: Id,
    /// False for one who is idle or gone; they count only if they have voted.
    is_awaited: bool,
    choice: Option<bool>,
}

/// How a vote stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub yes: usize,
    pub no: usize,
    pub undecided: usize,
    pub needed: usize,
}

impl<Id: Copy + PartialEq> Ballot<Id> {
    /// It passes with yeses from more than `percent` of the voters, or from all.
    pub fn new(voters: impl IntoIterator<Item = Id>, percent: usize) -> Self {
        Self { voters: voters.into_iter().map(|id| Voter { id, is_awaited: true, choice: None }).collect(), percent }
    }

    /// Casts or changes a vote. False if this is no voter.
    pub fn cast(&mut self, id: Id, choice: bool) -> bool {
        self.voters.iter_mut().find(|voter| voter.id == id).map(|voter| voter.choice = Some(choice)).is_some()
    }

    /// Says who can still be expected to answer.
    pub fn await_only(&mut self, is_there: impl Fn(Id) -> bool) {
        self.voters.iter_mut().for_each(|voter| voter.is_awaited = is_there(voter.id));
    }

    /// Counts the votes.
    pub fn tally(&self) -> Tally {
        let said = |choice| self.voters.iter().filter(|voter| voter.choice == Some(choice)).count();
        let (yes, no) = (said(true), said(false));
        let undecided = self.voters.iter().filter(|voter| voter.is_awaited && voter.choice.is_none()).count();
        let voters = yes + no + undecided;
        Tally { yes, no, undecided, needed: (voters * self.percent / 100 + 1).min(voters).max(1) }
    }
}

impl Tally {
    /// Whether it has passed; `None` while that depends on the undecided.
    pub fn outcome(self) -> Option<bool> {
        (self.yes >= self.needed || self.yes + self.undecided < self.needed).then_some(self.yes >= self.needed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Called by voter 0.
    fn called(voters: usize, percent: usize) -> Ballot<usize> {
        let mut ballot = Ballot::new(0..voters, percent);
        ballot.cast(0, true);
        ballot
    }

    #[test]
    fn the_yeses_needed_are_classics() {
        let needed = [1, 2, 3, 4, 5, 10, 16].map(|voters| called(voters, 60).tally().needed);
        assert_eq!(needed, [1, 2, 2, 3, 4, 7, 10]);
        assert_eq!(called(5, 100).tally().needed, 5);
    }

    #[test]
    fn a_lone_voter_passes_at_once_and_no_voter_never_does() {
        assert_eq!(called(1, 60).tally().outcome(), Some(true));
        assert_eq!(Ballot::new(0..0, 60).tally().outcome(), Some(false));
    }

    #[test]
    fn it_fails_as_soon_as_it_cannot_pass() {
        let mut ballot = called(5, 60);
        ballot.cast(1, false);
        assert_eq!(ballot.tally().outcome(), None);
        ballot.cast(2, false);
        assert_eq!(ballot.tally().outcome(), Some(false));
    }

    #[test]
    fn a_vote_can_be_changed_but_not_doubled() {
        let mut ballot = called(5, 60);
        for choice in [false, true, true] {
            ballot.cast(1, choice);
        }
        assert_eq!(ballot.tally(), Tally { yes: 2, no: 0, undecided: 3, needed: 4 });
        assert!(!ballot.cast(5, true));
    }

    #[test]
    fn the_absent_count_only_if_they_have_voted() {
        let mut ballot = called(4, 60);
        ballot.cast(1, false);
        ballot.await_only(|id| id == 0 || id == 2);
        assert_eq!(ballot.tally(), Tally { yes: 1, no: 1, undecided: 1, needed: 2 });
        ballot.cast(3, true);
        assert_eq!(ballot.tally(), Tally { yes: 2, no: 1, undecided: 1, needed: 3 });
    }
}
