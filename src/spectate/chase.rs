//! Following another player.

use jump_ffi::{Buttons, EntityEvent, Slot, UserCmd};
use jump_hud::{BarFull, Line, Topic, X, Y};

use super::{Camera, look_through};
use crate::FEATURES;
use crate::command::{Args, Command, Outcome};
use crate::display::{Bar, Modes, Text, View, Widget};
use crate::game::{Feature, Game};
use crate::player::{self, Chased, Player, PlayerId, Switch, chased, chasers};

const IN_EYE: Switch = Switch { name: "chasemode", default: false };

/// The chase camera.
pub struct Chase;

/// Whether the last frame showed the player being chased.
#[derive(Default)]
pub(super) struct IsShown(bool);

/// Makes a player a spectator who follows `target`.
pub fn chase(game: &mut Game, slot: Slot, target: Slot) {
    if chased(&game.players[slot]).is_none() {
        player::join(game, slot, None);
    }
    point_camera_at(game, slot, Some(game.players[target].id));
}

/// Has a chaser follow the next player, or with a `step` of -1 the one before. It does nothing for others.
fn chase_another(game: &mut Game, slot: Slot, step: isize) {
    if let Some(current) = chased(&game.players[slot]) {
        match neighbour(game, current, step) {
            Some(next) => chase(game, slot, next),
            None => fly_free(game, slot),
        }
    }
}

/// Whose eyes a spectator looks through.
pub(super) fn seen_through(player: &Player) -> Option<Slot> {
    chased(player).filter(|_| IN_EYE.is_on(player))
}

impl Feature for Chase {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(&["chase", "chasecam"], "[player | off]", "Follows a player as a spectator", start),
                Command::player(
                    &["chasemode"],
                    "[on|off]",
                    "Follows players through their eyes, not from behind",
                    mode,
                ),
                Command::player(&["chaseme"], "", "Lists those who are following you", list_chasers),
            ]
        }
    }

    fn widgets(&self) -> &'static [Widget] {
        &[Widget { name: "chase", help: "Whom the camera follows", modes: Modes::PLAYING, draw: caption }]
    }

    /// Fire steps from free flight to behind a player, into their eyes, and back. Jump takes the next player.
    fn intercept(&self, game: &mut Game, slot: Slot, command: &UserCmd, previous: &UserCmd) -> bool {
        let player = &game.players[slot];
        if player.team.is_some() {
            return false;
        }
        let fires = (command.buttons - previous.buttons).contains(Buttons::ATTACK);
        match (chased(player), seen_through(player)) {
            (None, _) if fires => {
                if let Some(first) = neighbour(game, slot, 1) {
                    game.set_preference(slot, IN_EYE.name, "off");
                    chase(game, slot, first);
                }
            }
            (Some(_), None) if fires => game.set_preference(slot, IN_EYE.name, "on"),
            (Some(_), Some(_)) if fires => fly_free(game, slot),
            (Some(_), _) if command.up > 0 && previous.up <= 0 => chase_another(game, slot, 1),
            _ => {}
        }
        chased(&game.players[slot]).is_some()
    }

    fn next_pressed(&self, game: &mut Game, slot: Slot, step: isize) {
        chase_another(game, slot, step);
    }

    fn view(&self, game: &mut Game, slot: Slot) {
        let target = game.players[slot].states.get::<Chased>().0;
        if target.is_some_and(|target| !game.players.find(target).is_some_and(can_be_chased)) {
            chase_another(game, slot, 1);
        }
        if let Some(target) = chased(&game.players[slot]) {
            follow(game, slot, target);
        }
    }

    fn hud_view(&self, game: &Game, view: &mut View) {
        if let Some(target) = chased(&game.players[view.viewer]) {
            let mut theirs = View::showing(game, target, target);
            FEATURES.iter().for_each(|feature| feature.hud_view(game, &mut theirs));
            *view = View { viewer: view.viewer, ..theirs };
        }
    }
}

fn follow(game: &mut Game, slot: Slot, target: Slot) {
    let (body, theirs) = (game.players[target].body, *game.engine.player_state(target));
    let was_shown = std::mem::replace(&mut game.players[slot].states.get_mut::<IsShown>().0, true);
    let event = game.engine.state(target.entity()).map(|state| state.event);
    let in_eye = seen_through(&game.players[slot]).is_some();
    let camera = Camera {
        origin: body.origin,
        angles: theirs.view_angles,
        view_height: theirs.view_offset.z,
        gun: theirs.gun,
        gun_frame: theirs.gun_frame,
        behind: !in_eye,
        snap: !was_shown || matches!(event, Some(EntityEvent::OTHER_TELEPORT | EntityEvent::PLAYER_TELEPORT)),
    };
    look_through(game, slot, camera);
    if in_eye {
        let ours = game.engine.player_state_mut(slot);
        (ours.kick_angles, ours.blend, ours.view_flags) = (theirs.kick_angles, theirs.blend, theirs.view_flags);
        game.engine.set_eyes(slot, target);
    }
}

fn can_be_chased(player: &Player) -> bool {
    player.is_present() && player.team.is_some()
}

/// The nearest player after a slot, or before it, going round; that slot's own at the last.
fn neighbour(game: &Game, from: Slot, step: isize) -> Option<Slot> {
    let slots = game.engine.max_clients() as isize;
    let distance = |slot: &Slot| ((slot.index() as isize - from.index() as isize) * step - 1).rem_euclid(slots);
    game.players.present().filter(|player| can_be_chased(player)).map(Player::slot).min_by_key(distance)
}

fn fly_free(game: &mut Game, slot: Slot) {
    point_camera_at(game, slot, None);
}

fn point_camera_at(game: &mut Game, slot: Slot, target: Option<PlayerId>) {
    let states = &mut game.players[slot].states;
    *states.get_mut() = Chased(target);
    *states.get_mut() = IsShown(false);
}

fn start(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let target = match args.keyword(0).as_str() {
        "off" => {
            fly_free(game, slot);
            return Ok(());
        }
        "" => neighbour(game, chased(&game.players[slot]).unwrap_or(slot), 1).filter(|&target| target != slot),
        _ => Some(game.players.named(args.text_from(0), Some(slot))?),
    };
    match target.ok_or("Nobody else is playing.")? {
        target if target == slot => Err("You cannot follow yourself.".into()),
        target if !can_be_chased(&game.players[target]) => {
            Err(format!("{} is not playing.", game.players[target].name.to_text()).into())
        }
        target => {
            chase(game, slot, target);
            Ok(())
        }
    }
}

fn mode(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let in_eye = IN_EYE.set_by(game, slot, args)?;
    game.tell(slot, if in_eye { "You follow players through their eyes." } else { "You follow players from behind." });
    Ok(())
}

fn list_chasers(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let names: Vec<String> = chasers(game, slot).map(|chaser| game.players[chaser].name.to_text()).collect();
    let answer = if names.is_empty() {
        "Nobody is following you.".to_owned()
    } else {
        format!("Following you: {}", names.join(", "))
    };
    game.tell(slot, answer);
    Ok(())
}

fn caption(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let write = |game: &Game, view: &View, line: &mut Line| {
        if view.subject != view.viewer {
            write!(line, "Chasing: ");
            line.green(game.players[view.subject].name);
        }
    };
    bar.line_or_say(X::Middle(64), Y::Bottom(44), Topic::Watched, Text::Free(write))
}
