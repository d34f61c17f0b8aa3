//! Health and armour.

use glam::Vec3;
use jump_mapfile::Msets;
use jump_runs::Rules;

use super::Meeting;
use super::hazards::Breath;
use crate::world::{Cause, Notice};

/// Frames that a step of regained health or armour adds to the wait for the next.
const REGAIN_PAUSE: u32 = 5;
const ARMOR_REGAINED_TO: i32 = 100;

/// What keeps a player alive.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vitals {
    pub health: i32,
    pub armor: Option<(Armor, i32)>,
    pub frames_to_regain: u32,
    /// How long ago the player died.
    pub frames_dead: u32,
    pub breath: Breath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Armor {
    Jacket,
    Combat,
    Body,
}

/// Damage on its way to a player.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub damage: i32,
    pub cause: Cause,
    /// Where it comes from, if from anywhere. A power screen covers only the front.
    pub from: Option<Vec3>,
    /// Invulnerability does not stop it.
    pub pierces: bool,
}

impl Blow {
    pub fn new(damage: i32, cause: Cause) -> Self {
        Self { damage, cause, from: None, pierces: false }
    }
}

impl Armor {
    /// The points of a new suit, the most that it holds, and the share of a blow that it takes.
    fn figures(self) -> (i32, i32, f32) {
        match self {
            Self::Jacket => (25, 50, 0.3),
            Self::Combat => (50, 100, 0.6),
            Self::Body => (100, 200, 0.8),
        }
    }

    /// A bolt is energy, which a suit stops less well.
    fn share_of(self, cause: Cause) -> f32 {
        match (cause, self) {
            (Cause::Drowned, _) | (Cause::Bolt, Self::Jacket) => 0.0,
            (Cause::Bolt, Self::Combat) => 0.3,
            (Cause::Bolt, Self::Body) => 0.6,
            _ => self.figures().2,
        }
    }
}

impl Vitals {
    pub(super) fn new(msets: &Msets) -> Self {
        Self { health: msets.health.max(1), ..Self::default() }
    }

    pub(super) fn pass_frame(&mut self) {
        self.frames_to_regain = self.frames_to_regain.saturating_sub(1);
        self.frames_dead = if self.is_alive() { 0 } else { self.frames_dead.saturating_add(1) };
    }

    /// Whether any health is left.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// Puts on the best suit, at its fullest.
    pub fn fill_armor(&mut self) {
        self.armor = Some((Armor::Body, Armor::Body.figures().1));
    }

    /// Puts on a suit, or a shard. The weaker of two suits adds to the stronger. False if that gains nothing.
    /// As `Pickup_Armor`.
    pub(in crate::world) fn wear(&mut self, suit: Option<Armor>) -> bool {
        let Some(suit) = suit else {
            self.armor.get_or_insert((Armor::Jacket, 0)).1 += 2;
            return true;
        };
        let new = (suit, suit.figures().0);
        let worn = self.armor.map_or(new, |old| {
            let (weak, strong) = if suit > old.0 { (old, new) } else { (new, old) };
            let (_, most, share) = strong.0.figures();
            (strong.0, most.min(strong.1 + (weak.0.figures().2 / share * weak.1 as f32) as i32))
        });
        let gains = Some(worn) > self.armor;
        if gains {
            self.armor = Some(worn);
        }
        gains
    }

    /// The same without the wait for the next point of health, which soon passes.
    pub fn lasting(self) -> Self {
        Self { frames_to_regain: 0, ..self }
    }

    /// What is left of a blow after the armour, as in `CheckArmor`.
    fn absorb(&mut self, damage: i32, cause: Cause) -> i32 {
        let Some((suit, points)) = self.armor.filter(|_| damage > 0) else { return damage };
        let absorbed = points.min((suit.share_of(cause) * damage as f32).ceil() as i32);
        self.armor = (points > absorbed).then_some((suit, points - absorbed));
        damage - absorbed
    }
}

impl Meeting<'_> {
    /// A plain blow. Negative damage heals.
    pub fn hurt(&mut self, damage: i32, cause: Cause) {
        self.suffer(Blow::new(damage, cause));
    }

    /// `T_Damage`, for a player: invulnerability, then power armour, then armour.
    pub fn suffer(&mut self, blow: Blow) {
        let is_protected = self.visitor.condition.powers.invulnerability > 0 && !blow.pierces;
        if self.msets.damage && self.vitals().is_alive() && !is_protected {
            let damage = self.deflect(blow);
            let damage = self.vitals().absorb(damage, blow.cause);
            self.lose_health(damage, blow.cause);
        }
    }

    /// Runs with every command, as in classic, so the first step after a wound comes at once.
    /// As `CTFApplyRegeneration2`.
    pub fn regain(&mut self, rules: Rules) {
        let (most, step) = (self.msets.health, self.msets.regen);
        let vitals = self.vitals();
        let is_due = vitals.frames_to_regain == 0;
        let is_wounded = vitals.health < most;
        if is_due {
            vitals.frames_to_regain = if is_wounded { 1 + REGAIN_PAUSE } else { 1 };
        }
        // Armour grows with every command, and each time health has to wait longer.
        if let Some((_, points @ ..ARMOR_REGAINED_TO)) = &mut vitals.armor
            && (is_due || rules >= Rules::V2)
        {
            *points = points.saturating_add(step).clamp(0, ARMOR_REGAINED_TO);
            if rules >= Rules::V2 {
                vitals.frames_to_regain = vitals.frames_to_regain.saturating_add(REGAIN_PAUSE);
                vitals.armor.take_if(|(_, points)| *points == 0);
            }
        }
        if is_due && is_wounded {
            let gain = step.min(most - vitals.health);
            self.lose_health(gain.saturating_neg(), Cause::Hazard);
        }
    }

    pub fn lose_health(&mut self, amount: i32, cause: Cause) {
        if self.visitor.is_immune && amount > 0 {
            return;
        }
        let vitals = self.vitals();
        vitals.health = vitals.health.saturating_sub(amount);
        if !vitals.is_alive() {
            self.notify(Notice::Died(cause));
        }
    }
}
