//! What reaches a run from outside its usercmds, and the replay's codes for it. They belong to the rules version.

use jump_runs::replay::{EventKind, Weapon};

use crate::weapon::{self, Hand};
use crate::world::{Interaction, Stimulus, ThingId};

/// Something that a verifier has to do again, since it does not follow from the commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    /// Another player set something off. Movers come to players in the order of their slots, and that one `is_ahead`.
    Interaction {
        interaction: Interaction,
        is_ahead: bool,
    },
    Order(Order),
}

/// A console command of the player's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Weapon(weapon::Order),
    Store(StoreOrder),
    /// In a shared world: a tick was run before the next frame, for a console command.
    CatchUp,
}

/// All that a player can do with stores within a run on Hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreOrder {
    Store,
    Recall { number: usize, keeps_velocity: bool },
    Forget,
}

impl From<weapon::Order> for Order {
    fn from(order: weapon::Order) -> Self {
        Self::Weapon(order)
    }
}

const HANDS: [Hand; 3] = [Hand::Right, Hand::Left, Hand::Centre];
const TOUCH: u8 = 0;
const DAMAGE: u8 = 1;
const BLOCK: u8 = 2;
const JAM: u8 = 3;

impl Outside {
    pub(super) fn to_event(self, turn: u32) -> EventKind {
        match self {
            Self::Interaction { interaction: Interaction { thing, stimulus, during }, is_ahead } => {
                let (action, points) = match stimulus {
                    Stimulus::Touch => (TOUCH, 0),
                    Stimulus::Damage(points) => (DAMAGE, points),
                    Stimulus::Block => (BLOCK, 0),
                    Stimulus::Jam => (JAM, 0),
                };
                EventKind::Outside { turn, entity: thing.0, action, points, during: during.map(|id| id.0), is_ahead }
            }
            Self::Order(order) => {
                let (code, argument) = order.to_code();
                EventKind::Order { turn, code, argument }
            }
        }
    }

    /// The turn and what happened in it. `None` for another kind of event, or a code that means nothing.
    pub fn of_event(event: EventKind) -> Option<(u32, Self)> {
        match event {
            EventKind::Outside { turn, entity, action, points, during, is_ahead } => {
                let stimulus = match action {
                    TOUCH => Stimulus::Touch,
                    DAMAGE => Stimulus::Damage(points),
                    BLOCK => Stimulus::Block,
                    JAM => Stimulus::Jam,
                    _ => return None,
                };
                let interaction = Interaction { thing: ThingId(entity), stimulus, during: during.map(ThingId) };
                Some((turn, Self::Interaction { interaction, is_ahead }))
            }
            EventKind::Order { turn, code, argument } => Some((turn, Self::Order(Order::of_code(code, argument)?))),
            _ => None,
        }
    }
}

impl Order {
    fn to_code(self) -> (u8, i32) {
        match self {
            Self::Weapon(weapon::Order::Choose(weapon)) => (0, weapon as i32),
            Self::Weapon(weapon::Order::Hand(hand)) => {
                (1, HANDS.iter().take_while(|&&other| other != hand).count() as i32)
            }
            Self::Weapon(weapon::Order::ToggleJetpack) => (2, 0),
            Self::Weapon(weapon::Order::TogglePowerArmor) => (16, 0),
            Self::Store(StoreOrder::Store) => (3, 0),
            Self::Store(StoreOrder::Recall { number, keeps_velocity }) => (4 + u8::from(keeps_velocity), number as i32),
            Self::Store(StoreOrder::Forget) => (6, 0),
            Self::CatchUp => (17, 0),
        }
    }

    fn of_code(code: u8, argument: i32) -> Option<Self> {
        let number = usize::try_from(argument).ok()?;
        Some(match code {
            0 => Self::Weapon(weapon::Order::Choose(*Weapon::ALL.get(number)?)),
            1 => Self::Weapon(weapon::Order::Hand(*HANDS.get(number)?)),
            2 => Self::Weapon(weapon::Order::ToggleJetpack),
            3 => Self::Store(StoreOrder::Store),
            4 | 5 => Self::Store(StoreOrder::Recall { number, keeps_velocity: code == 5 }),
            6 => Self::Store(StoreOrder::Forget),
            16 => Self::Weapon(weapon::Order::TogglePowerArmor),
            17 => Self::CatchUp,
            _ => return None,
        })
    }
}
