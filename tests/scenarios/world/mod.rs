//! The map's entities and settings.

mod barriers;
mod checkpoints;
mod cost;
mod hazards;
mod hostile;
mod lag;
mod live;
mod movers;
pub mod oracle;
mod scenery;
mod shared;
mod standing_still;
mod targets;
mod weapons;

use std::ops::Range;

use jump_ffi::{EntityState, MoveKind};
use jump_testbed::course::{Entity, Point};
use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team, Vec3};

/// An entity with keys, as [`Entity::keys`] takes them.
pub fn entity(class: &str, keys: &str) -> Entity {
    Entity::new(class).keys(keys)
}

/// A brush entity across the whole width of the lane.
pub fn gate(class: &str, x: Range<i32>, keys: &str) -> Entity {
    entity(class, keys).volume([x.start, -128, 0], [x.end, 128, 128])
}

/// A point entity in the middle of the lane.
pub fn post(class: &str, x: i32, keys: &str) -> Entity {
    entity(class, keys).at([x, 0, 24])
}

/// A point entity anywhere.
pub fn spot(class: &str, origin: Point, keys: &str) -> Entity {
    entity(class, keys).at(origin)
}

/// The lane, with these settings and entities.
pub fn lane(msets: &str, entities: impl IntoIterator<Item = Entity>) -> Course {
    entities.into_iter().fold(Course::lane().world_key("mset", msets), Course::entity)
}

/// Ann, alone on a course.
struct Ann {
    server: Server,
    id: PlayerId,
}

impl Ann {
    fn on(course: Course) -> Self {
        Self::joining(Setup::new(course), Team::Hard)
    }

    fn joining(setup: Setup, team: Team) -> Self {
        let mut server = setup.start();
        let id = server.join("Ann", team);
        Self { server, id }
    }

    fn hold(&mut self, input: Input, ms: u32) -> &mut Self {
        self.server.hold(self.id, input, ms);
        self.server.frame();
        self
    }

    /// Runs forward for longer than the lane takes.
    fn run(&mut self) -> &mut Self {
        self.hold(Input::FORWARD, 4000);
        self.server.settle();
        self
    }

    /// Runs one way or the other until she is past `x`, and stops.
    fn go_to(&mut self, x: f32) -> &mut Self {
        let (id, ahead) = (self.id, x > self.origin().x);
        self.server.press(id, if ahead { Input::FORWARD } else { Input::BACK });
        self.server.until(&format!("reaching {x}"), |server| (server.origin(id).x > x) == ahead);
        self.server.press(id, Input::IDLE);
        self.hold(Input::IDLE, 500)
    }

    fn restart(&mut self) -> &mut Self {
        self.server.command(self.id, "kill");
        self.forget().hold(Input::IDLE, 500)
    }

    /// Empties her inbox.
    fn forget(&mut self) -> &mut Self {
        self.server.take_inbox(self.id);
        self
    }

    fn hud_shows(&self, text: &str) -> bool {
        crate::spine::hud_texts(&self.server, self.id).iter().any(|shown| shown == text)
    }

    /// Her time for a straight run.
    fn time(&mut self) -> String {
        self.server.run_to_finish(self.id).time
    }

    fn origin(&self) -> Vec3 {
        self.server.origin(self.id)
    }

    fn health(&self) -> i16 {
        const HEALTH: usize = 1;
        self.server.state(self.id).stats[HEALTH]
    }

    fn is_dead(&self) -> bool {
        self.server.state(self.id).movement.kind == MoveKind::DEAD
    }

    /// The lines that she was told which contain `part`.
    fn told(&self, part: &str) -> Vec<String> {
        self.server.inbox(self.id).lines().into_iter().filter(|line| line.contains(part)).collect()
    }

    fn has_finished(&self) -> bool {
        !self.told("Ann finished in").is_empty() || !self.told("Practice time").is_empty()
    }

    /// What the map has put in the middle of the screen, which a finish's time is not.
    fn messages(&self) -> Vec<String> {
        self.server.inbox(self.id).centerprints.iter().filter(|text| !text.contains(" seconds")).cloned().collect()
    }

    /// The one entity that shows this model.
    fn sees(&self, model: &str) -> Option<EntityState> {
        self.server.entities_with_model(model).pop()
    }
}
