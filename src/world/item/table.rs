//! What each class of pickup gives, and how it looks.

use jump_ffi::{Bounds, Effects, Solid};
use jump_mapfile::{Class, Entity, Msets};
use jump_runs::Rules;
use jump_runs::replay::Weapon;

use super::Gift;
use super::course::Checkpoint;
use crate::world::draft::{Built, Draft, Refusal};
use crate::world::kind::Kind;
use crate::world::time::SECOND;
use crate::world::visitor::{Armor, PowerArmor, PowerUp};
use crate::world::{Fanfare, Pickup, Side};

/// A brush trigger that does something for the player alone.
pub fn giver(draft: &mut Draft, class: Class) -> Built {
    let (keys, is_silent) = (draft.keys, draft.flag(1));
    let gift = match class {
        Class::TriggerFinish => {
            let weapon = keys.acts_as().ok_or(Refusal::Keys("its \"message\" must be a weapon's class name"))?;
            match gift(weapon, draft).unwrap_or(Gift::Nothing) {
                // `Pickup_Weapon` hides an item for a second, but not a trigger.
                Gift::Gear { pickup, hard_only, .. } if draft.rules >= Rules::V2 => {
                    Gift::Gear { pickup, rest: 0, hard_only }
                }
                other => other,
            }
        }
        Class::TriggerWeapon => weapon_gift(weapon_by_key(keys)?, draft.msets),
        Class::LapCheckpoint => {
            let id = u8::try_from(keys.int("count")).ok().filter(|&id| id < Entity::BOX_IDS);
            Gift::LapCheckpoint(id.ok_or(Refusal::Keys("its \"count\" must be 0 to 63"))?)
        }
        Class::LapCounter => Gift::Lap(keys.int("count")),
        Class::Gravity if draft.flag(1 | 2) => {
            Gift::Gravity { factor: keys.float("gravity") / 800.0, lasts: draft.flag(2) }
        }
        Class::Gravity => Gift::Nothing,
        Class::TriggerQuad | Class::TriggerQuadClear => Gift::Quad { gives: class == Class::TriggerQuad, is_silent },
        _ => return Err(Refusal::Unlisted("gifts of triggers")),
    };
    draft.trigger_brush()?;
    gift.load_sounds(draft.engine);
    Ok(Kind::Giver(gift))
}

/// A box whose `target` can make it something other than a checkpoint.
pub fn checkpoint_box(draft: &mut Draft, bounds: Bounds) -> Built {
    let keys = draft.keys;
    draft.shape(bounds, Solid::Trigger)?;
    let fanfare = match keys {
        _ if keys.is("target", "nodisplay") => Fanfare::None,
        _ if keys.is("target", "nosound") => Fanfare::NoSound,
        _ => Fanfare::Full,
    };
    let (is_ordered, takes_shots) = (keys.is("target", "ordered"), keys.int("health") > 0);
    let gift = match keys.checkpoint_id() {
        Some(id) => Gift::Checkpoint(Checkpoint { id, is_ordered, takes_away: draft.flag(1), takes_shots, fanfare }),
        None if keys.is("target", "start_line") => Gift::StartLine,
        None if keys.is("target", "cp_clear") => Gift::ClearCheckpoints,
        None => Gift::Nothing,
    };
    gift.load_sounds(draft.engine);
    Ok(Kind::Giver(gift))
}

/// On a flag map nothing counts but the flags and quad.
pub(super) fn gift(class: Class, draft: &Draft) -> Result<Gift, Refusal> {
    use Class::*;
    let Draft { keys, msets, rules, is_flag_map, .. } = *draft;
    let power_up = |power_up| if rules >= Rules::V2 { Gift::PowerUp(power_up) } else { Gift::HardFinish };
    let gear = |pickup, seconds| Gift::Gear { pickup, rest: seconds * SECOND, hard_only: pickup != Pickup::Bandolier };
    let ammo = |weapon, usual| gear(Pickup::Ammo { weapon, count: keys.int_or("count", usual) }, 30);
    Ok(match class {
        FlagTeam1 => Gift::Flag(Side::Red),
        FlagTeam2 => Gift::Flag(Side::Blue),
        Quad => Gift::Quad { gives: true, is_silent: false },
        _ if is_flag_map => Gift::Nothing,
        Invulnerability => power_up(PowerUp::Invulnerability),
        Silencer => power_up(PowerUp::Silencer),
        Breather => power_up(PowerUp::Breather),
        Enviro => power_up(PowerUp::Suit),
        PowerScreen => power_up(PowerUp::Armor(PowerArmor::Screen)),
        PowerShield => power_up(PowerUp::Armor(PowerArmor::Shield)),
        _ if class.finishes(msets) => Gift::Finish,
        RocketLauncher => weapon_gift(Weapon::RocketLauncher, msets),
        GrenadeLauncher => weapon_gift(Weapon::GrenadeLauncher, msets),
        Hyperblaster => weapon_gift(Weapon::Hyperblaster, msets),
        Railgun => weapon_gift(Weapon::Railgun, msets),
        Bfg => weapon_gift(Weapon::Bfg, msets),
        Shells => ammo(Weapon::Shotgun, 10),
        Bullets => ammo(Weapon::Machinegun, 50),
        Cells => ammo(Weapon::Hyperblaster, 50),
        Rockets => ammo(Weapon::RocketLauncher, 5),
        Slugs => ammo(Weapon::Railgun, 10),
        Grenades => ammo(Weapon::HandGrenade, 5),
        Bandolier => gear(Pickup::Bandolier, 60),
        Pack => gear(Pickup::Pack, 180),
        Jetpack => gear(Pickup::Jetpack, 60),
        HealthSmall => Gift::Health { amount: 2, exceeds: true },
        Health => Gift::Health { amount: 10, exceeds: false },
        HealthLarge => Gift::Health { amount: 25, exceeds: false },
        HealthMega => Gift::Health { amount: 100, exceeds: true },
        Adrenaline => Gift::Adrenaline,
        ArmorShard => Gift::Armor(None),
        ArmorJacket => Gift::Armor(Some(Armor::Jacket)),
        ArmorCombat => Gift::Armor(Some(Armor::Combat)),
        ArmorBody => Gift::Armor(Some(Armor::Body)),
        StartLine => Gift::StartLine,
        CpClear => Gift::ClearCheckpoints,
        WeaponClear => Gift::ClearGear,
        WeaponBlaster | Grapple | AncientHead | CommanderHead | Tech1 | Tech2 | Tech3 | Tech4 => Gift::Nothing,
        _ => {
            let id = keys.checkpoint_id().ok_or(Refusal::Unlisted("gifts of items"))?;
            let fanfare = Fanfare::Full;
            Gift::Checkpoint(Checkpoint { id, is_ordered: false, takes_away: false, takes_shots: false, fanfare })
        }
    })
}

fn weapon_gift(weapon: Weapon, msets: &Msets) -> Gift {
    let seconds = msets.weapon_respawn_time.clamp(1, 1_000_000).cast_unsigned();
    Gift::Gear { pickup: Pickup::Weapon(weapon), rest: seconds * SECOND, hard_only: false }
}

fn weapon_by_key(keys: &Entity) -> Result<Weapon, Refusal> {
    use Weapon::*;
    const BY_NUMBER: [Weapon; 10] = [
        Bfg,
        Blaster,
        Shotgun,
        SuperShotgun,
        Machinegun,
        Chaingun,
        GrenadeLauncher,
        RocketLauncher,
        Hyperblaster,
        Railgun,
    ];
    match keys.int(if keys.get("weapon").is_some() { "weapon" } else { "count" }) {
        11 => Ok(HandGrenade),
        number @ 0..=9 => Ok(BY_NUMBER[number as usize]),
        _ => Err(Refusal::Keys("its \"weapon\" must be 0 to 9, or 11")),
    }
}

/// The model's file, if it has one, and its effects.
pub(super) fn looks(class: Class) -> Result<(Option<String>, Effects), Refusal> {
    use Class::*;
    let spins = |folder| (folder, Effects::ROTATE);
    let lies = |folder| (folder, Effects::empty());
    let (folder, effects) = match class {
        FlagTeam1 => return Ok((Some("players/male/flag1.md2".to_owned()), Effects::FLAG1)),
        FlagTeam2 => return Ok((Some("players/male/flag2.md2".to_owned()), Effects::FLAG2)),
        WeaponBlaster | Grapple => return Ok((None, Effects::empty())),
        Shotgun => spins("weapons/g_shotg"),
        SuperShotgun => spins("weapons/g_shotg2"),
        Machinegun => spins("weapons/g_machn"),
        Chaingun => spins("weapons/g_chain"),
        GrenadeLauncher => spins("weapons/g_launch"),
        RocketLauncher => spins("weapons/g_rocket"),
        Hyperblaster => spins("weapons/g_hyperb"),
        Railgun => spins("weapons/g_rail"),
        Bfg => spins("weapons/g_bfg"),
        WeaponFinish => lies("weapons/g_rail"),
        Shells => lies("items/ammo/shells/medium"),
        Bullets => lies("items/ammo/bullets/medium"),
        Cells => lies("items/ammo/cells/medium"),
        Rockets => lies("items/ammo/rockets/medium"),
        Slugs => lies("items/ammo/slugs/medium"),
        Grenades => lies("items/ammo/grenades/medium"),
        Bandolier => spins("items/band"),
        Pack => spins("items/pack"),
        HealthSmall => lies("items/healing/stimpack"),
        Health => lies("items/healing/medium"),
        HealthLarge => lies("items/healing/large"),
        HealthMega => lies("items/mega_h"),
        Adrenaline => spins("items/adrenal"),
        AncientHead => spins("items/c_head"),
        ArmorShard => spins("items/armor/shard"),
        ArmorJacket => spins("items/armor/jacket"),
        ArmorCombat => spins("items/armor/combat"),
        ArmorBody => spins("items/armor/body"),
        PowerScreen => spins("items/armor/screen"),
        PowerShield => spins("items/armor/shield"),
        Quad => spins("items/quaddama"),
        Invulnerability => spins("items/invulner"),
        Silencer => spins("items/silencer"),
        Breather => spins("items/breather"),
        Enviro => spins("items/enviro"),
        KeyDataCd | Jetpack => spins("items/keys/data_cd"),
        KeyPowerCube => spins("items/keys/power"),
        KeyPyramid => spins("items/keys/pyramid"),
        KeyDataSpinner => spins("items/keys/spinner"),
        KeyPass => spins("items/keys/pass"),
        KeyBlue => spins("items/keys/key"),
        KeyRed => spins("items/keys/red_key"),
        KeyAirstrike => spins("items/keys/target"),
        CommanderHead => lies("monsters/commandr/head"),
        Tech1 => spins("ctf/resistance"),
        Tech2 => spins("ctf/strength"),
        Tech3 => spins("ctf/haste"),
        Tech4 => spins("ctf/regeneration"),
        CpResize1 | CpResize2 | CpResize3 | CpResize4 | CpResize5 | StartLine | CpClear | WeaponClear => {
            lies("items/keys/red_key")
        }
        _ => return Err(Refusal::Unlisted("looks of items")),
    };
    Ok((Some(format!("models/{folder}/tris.md2")), effects))
}
