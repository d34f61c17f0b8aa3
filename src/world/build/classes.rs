//! What each class is made into.

use glam::Vec3;
use jump_ffi::{Bounds, RenderFlags, Solid};
use jump_mapfile::Class;

use crate::world::brush;
use crate::world::draft::{Built, Draft, Refusal, upright};
use crate::world::item::{self, Item};
use crate::world::kind::Kind;
use crate::world::mover::{Button, Door, Plat, Rotator, SecretDoor, Train};
use crate::world::scenery::{self, EMPTY_MODEL};
use crate::world::spawn::DESTINATION_LIFT;
use crate::world::target::{self, Blast, Clock, Counter, Earthquake, Gun, Laser, Timer};
use crate::world::trigger::{Barrier, CheckpointBrush, Hurt, Pad, Switch, Teleporter};

#[rustfmt::skip]
#[deny(clippy::wildcard_enum_match_arm)]
pub(super) fn build(draft: &mut Draft, class: Class) -> Built {
    use Class as C;
    match class {
        C::Worldspawn => Ok(scenery::set_stage(draft)),
        C::PlayerStart | C::PlayerTeam1 | C::PlayerTeam2 | C::PlayerIntermission | C::NotNull | C::ChangeLevel => {
            Ok(Kind::Inert)
        }
        C::TeleportDestination => {
            draft.thing.origin += DESTINATION_LIFT;
            Ok(Kind::Inert)
        }
        C::PlayerDeathmatch | C::TeleporterDest => Teleporter::destination_pad(draft),
        C::Teleporter => Teleporter::pad(draft),
        C::TriggerTeleport => Teleporter::brush(draft),

        C::JumpBoxSmall | C::JumpBoxMedium | C::JumpBoxLarge => {
            let bounds = show_box(draft, class)?;
            draft.shape(bounds, Solid::Box).and(Ok(Kind::Inert))
        }
        C::CpBoxSmall | C::CpBoxMedium | C::CpBoxLarge => {
            let bounds = show_box(draft, class)?;
            item::checkpoint_box(draft, bounds)
        }
        C::JumpClip => clip(draft),
        C::CpWall | C::OneWayWall | C::TriggerSlower => Barrier::build(draft),
        C::CpBrush => CheckpointBrush::build(draft),
        C::TriggerFinish
        | C::TriggerWeapon
        | C::LapCheckpoint
        | C::LapCounter
        | C::Gravity
        | C::TriggerQuad
        | C::TriggerQuadClear => item::giver(draft, class),

        C::Door => Door::sliding(draft),
        C::RotatingDoor => Door::hinged(draft),
        C::Water => Door::water(draft),
        C::SecretDoor => SecretDoor::build(draft),
        C::Plat => Plat::build(draft),
        C::Button => Button::build(draft),
        C::Rotating => Rotator::build(draft),
        C::Train => Train::build(draft),
        C::Viper => Train::ship(draft, "models/ships/viper/tris.md2"),
        C::StroggShip => Train::ship(draft, "models/ships/strogg1/tris.md2"),
        C::PathCorner => Ok(Train::corner(draft)),
        C::Elevator => Ok(Kind::Elevator),
        C::Wall => brush::wall(draft),
        C::Object => brush::weight(draft),
        C::Explosive => brush::breakable(draft),
        C::Conveyor => brush::still(draft),
        C::KillBox => brush::kill_box(draft),

        C::TriggerMultiple | C::TriggerOnce => Switch::build(draft),
        C::Push => Pad::build(draft),
        C::Hurt => Hurt::build(draft),
        C::Relay => Ok(Kind::Relay),
        C::Always => Ok(target::always(draft)),
        C::Counter => Ok(Counter::build(draft)),
        C::TriggerKey => Ok(target::key_lock(draft)),
        C::Timer => Ok(Timer::build(draft)),
        C::Clock => Clock::build(draft),
        C::CrossLevelTrigger => Ok(target::level_flags(draft)),
        C::CrossLevelTarget => Ok(target::level_flags_test(draft)),
        C::Explosion => Ok(Blast::explosion(draft)),
        C::Splash => Ok(Blast::splash(draft)),
        C::ViperBomb => target::bomb(draft),
        C::Blaster => Ok(Gun::build(draft)),
        C::Laser => Laser::build(draft),
        C::Earthquake => Ok(Earthquake::build(draft)),
        C::Spawner => {
            Ok(Kind::Spawner { made: draft.id, velocity: draft.take_direction() * draft.keys.float("speed") })
        }

        C::WeaponFinish | C::Shotgun | C::SuperShotgun | C::Machinegun | C::Chaingun | C::RocketLauncher
        | C::GrenadeLauncher | C::Hyperblaster | C::Railgun | C::Bfg | C::WeaponBlaster | C::Grapple | C::WeaponClear
        | C::Invulnerability | C::Silencer | C::Breather | C::Enviro | C::PowerScreen | C::PowerShield
        | C::FlagTeam1 | C::FlagTeam2 | C::KeyDataCd | C::KeyPowerCube | C::KeyPyramid | C::KeyDataSpinner | C::KeyPass
        | C::KeyBlue | C::KeyRed | C::KeyAirstrike | C::CpResize1 | C::CpResize2 | C::CpResize3 | C::CpResize4
        | C::CpResize5 | C::StartLine | C::CpClear | C::Shells | C::Bullets | C::Cells | C::Rockets | C::Slugs
        | C::Grenades | C::Bandolier | C::Pack | C::Health | C::HealthSmall | C::HealthLarge | C::HealthMega
        | C::Adrenaline | C::ArmorJacket | C::ArmorCombat | C::ArmorBody | C::ArmorShard | C::Quad | C::Jetpack
        | C::CommanderHead | C::Tech1 | C::Tech2 | C::Tech3 | C::Tech4 | C::AncientHead => Item::build(draft, class),

        C::Light | C::Speaker | C::AreaPortal | C::TempEntity | C::TargetString | C::Character | C::TimeBoard
        | C::ScoreBoard | C::CpEffect | C::Effect | C::ModelSpawner | C::Torch | C::Banner | C::CtfBanner
        | C::CtfSmallBanner | C::BlackHole | C::EasterTank | C::EasterChick | C::EasterChick2 | C::GibArm | C::GibLeg
        | C::GibHead | C::DeadSoldier | C::SatelliteDish | C::BigViper | C::CommanderBody | C::Boss3Stand
        | C::ViewThing | C::MineLight1 | C::MineLight2 | C::Berserk | C::Gunner | C::Infantry | C::SoldierLight
        | C::Soldier | C::SoldierSs | C::Flipper | C::Mutant | C::Insane => scenery::build(draft, class),

        C::Null | C::Group | C::PlayerCoop | C::PointCombat | C::MonsterJump | C::Secret | C::Goal | C::Help
        | C::LightRamp | C::ExploBox => Err(Refusal::Keys("it has no part in a jump map")),
    }
}

/// Shows a translucent box, and returns its bounds.
fn show_box(draft: &mut Draft, class: Class) -> Result<Bounds, Refusal> {
    let (size, bounds) = box_shape(class);
    let skin = draft.keys.int("skinnum");
    draft.model(format!("models/jump/{size}box3/tris.md2"))?;
    draft.look(|state| (state.render, state.skin) = (RenderFlags::TRANSLUCENT, skin))?;
    Ok(bounds)
}

fn clip(draft: &mut Draft) -> Built {
    let bounds = Bounds::new(draft.keys.vector("mins"), draft.keys.vector("maxs"));
    if draft.keys.is("message", "checkpoint") {
        return item::checkpoint_box(draft, bounds);
    }
    // Clients predict against a box only if the protocol can describe it: upright, centred, in steps of 8.
    let steps = (Vec3::new(bounds.maxs.x, -bounds.mins.z, bounds.maxs.z + 32.0) / 8.0)
        .round()
        .clamp(Vec3::ONE, Vec3::new(31.0, 31.0, 63.0));
    if bounds == upright(steps.x * 8.0, steps.y * -8.0, steps.z * 8.0 - 32.0) {
        draft.model(EMPTY_MODEL)?;
    }
    draft.shape(bounds, Solid::Box).and(Ok(Kind::Inert))
}

/// The name of a box's size, and its bounds.
pub fn box_shape(class: Class) -> (&'static str, Bounds) {
    match class {
        Class::JumpBoxSmall | Class::CpBoxSmall => ("small", upright(16.0, -16.0, 16.0)),
        Class::JumpBoxMedium | Class::CpBoxMedium => ("medium", upright(32.0, -16.0, 48.0)),
        _ => ("large", upright(64.0, -32.0, 96.0)),
    }
}
