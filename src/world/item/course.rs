//! The rules of a course: checkpoints, laps, start lines, flags and finishes.

use crate::world::visitor::Meeting;
use crate::world::{Fanfare, Notice, Pickup, Remark, Side};

pub const CHIME: &str = "items/pkup.wav";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Checkpoint {
    pub id: u8,
    /// It needs every id from 1 up to its own.
    pub is_ordered: bool,
    pub takes_away: bool,
    pub takes_shots: bool,
    pub fanfare: Fanfare,
}

impl Meeting<'_> {
    pub fn finish(&mut self, counts_laps: bool) {
        let (held, done) = (self.gains().checkpoints(), self.gains().laps.into());
        let (checkpoints, laps) = (self.msets.checkpoint_total, self.msets.lap_total);
        if counts_laps && done < laps {
            self.refuse(Remark::FinishNeedsLaps { needed: laps, done });
        } else if held < checkpoints {
            self.refuse(Remark::FinishNeedsCheckpoints { needed: checkpoints, held });
        } else {
            self.notify(Notice::Finished);
        }
    }

    pub(super) fn reach(&mut self, checkpoint: Checkpoint) {
        let gains = self.gains();
        if gains.holds(checkpoint.id.into()) != checkpoint.takes_away {
            return;
        }
        if let Some(missing) = (1..checkpoint.id).find(|&id| checkpoint.is_ordered && !gains.holds(id.into())) {
            return self.refuse(Remark::OutOfOrder(missing));
        }
        gains.checkpoints ^= 1 << checkpoint.id;
        let fanfare = if checkpoint.takes_away { Fanfare::None } else { checkpoint.fanfare };
        self.report_checkpoints(fanfare);
        if checkpoint.takes_away && checkpoint.fanfare != Fanfare::None {
            self.notify(Notice::Told(Remark::CheckpointsCleared(1)));
        }
    }

    pub(super) fn cross_start_line(&mut self) {
        self.clear_gear();
        self.gains().clear_course();
        self.notify(Notice::Restarted);
    }

    pub(super) fn clear_checkpoints(&mut self) {
        let held = self.gains().checkpoints();
        self.gains().clear_course();
        if held > 0 {
            self.report_checkpoints(Fanfare::None);
            self.notify(Notice::Told(Remark::CheckpointsCleared(held)));
        }
    }

    pub(super) fn clear_gear(&mut self) {
        self.gains().has_quad = false;
        self.gains().items.clear();
        self.vitals().armor = None;
        self.visitor.condition.powers.lose_armor();
        self.notify(Notice::Pickup(Pickup::LoseAll));
    }

    pub(super) fn reach_lap_checkpoint(&mut self, id: u8) {
        let held = &mut self.gains().lap_checkpoints;
        if *held & 1 << id == 0 {
            *held |= 1 << id;
            self.notify(Notice::Sound(CHIME));
        }
    }

    pub(super) fn count_lap(&mut self, needed: i32) {
        let (total, held) = (self.msets.lap_total, self.gains().lap_checkpoints());
        if total < 2 || needed < 0 || i32::from(self.gains().laps) >= total.min(u16::MAX.into()) {
            return;
        }
        if held < needed {
            // With none held, the player has just counted a lap here or is starting the first.
            if held > 0 {
                self.refuse(Remark::LapNeedsCheckpoints { needed, held });
            }
            return;
        }
        let gains = self.gains();
        (gains.laps, gains.lap_checkpoints) = (gains.laps + 1, 0);
        let done = gains.laps;
        self.notify(Notice::Lap { thing: self.thing, done });
    }

    pub(super) fn touch_flag(&mut self, owner: Side) {
        match (owner == self.gains().side, self.gains().has_flag) {
            (true, true) => self.finish(false),
            (false, false) => {
                self.gains().has_flag = true;
                for notice in [Notice::Restarted, Notice::Told(Remark::FlagTaken), Notice::Sound(CHIME)] {
                    self.notify(notice);
                }
            }
            _ => {}
        }
    }

    fn report_checkpoints(&mut self, fanfare: Fanfare) {
        let held = self.gains().checkpoints() as u16;
        self.notify(Notice::Checkpoint { thing: self.thing, held, fanfare });
        if fanfare == Fanfare::Full {
            self.notify(Notice::Sound(CHIME));
        }
    }
}
