//! Every entity class. `docs/mapping.md` lists the same, and a test keeps the two alike.

super::classes! {
    "World and spawn points" {
        Point Worldspawn = "worldspawn": "The map itself. Its `gravity` key has no effect: use the mset."
            keys { message: "title", mset: "`name value name value ...`", sky: "sky box (`unit1_`)",
                skyrotate: "degrees a second", skyaxis: "axis of that turn", sounds: "music track" };
        Point PlayerDeathmatch = "info_player_deathmatch": "A spawn point on a solid pad. One of several is picked at random.";
        Point PlayerStart = "info_player_start": "The spawn point if there is no `info_player_deathmatch`.";
        Point PlayerTeam1 = "info_player_team1", PlayerTeam2 = "info_player_team2":
            "The first spawn after joining: 1 for Hard, 2 for Easy.";
        Cosmetic PlayerIntermission = "info_player_intermission": "The view between maps.";
        Point NotNull = "info_notnull": "A place for others to target.";
    }
    "Finishes and weapons" {
        Brush TriggerFinish = "trigger_finish": "An invisible finish."
            keys { message: "the weapon class that it acts as (`weapon_railgun`)" };
        Item WeaponFinish = "weapon_finish": "A finish, usually with a brush `model`.";
        Item Shotgun = "weapon_shotgun", SuperShotgun = "weapon_supershotgun", Machinegun = "weapon_machinegun",
            Chaingun = "weapon_chaingun": "A finish.";
        Item RocketLauncher = "weapon_rocketlauncher", GrenadeLauncher = "weapon_grenadelauncher",
            Hyperblaster = "weapon_hyperblaster", Railgun = "weapon_railgun", Bfg = "weapon_bfg":
            "A finish, unless its mset makes it a weapon.";
        Item Invulnerability = "item_invulnerability", Silencer = "item_silencer", Breather = "item_breather",
            Enviro = "item_enviro", PowerScreen = "item_power_screen", PowerShield = "item_power_shield":
            "A finish on Hard. It needs the checkpoints, but not the laps. It also gives its [power](weapons.md#power-ups).";
        Brush TriggerWeapon = "trigger_weapon": "Gives a weapon, and is never a finish."
            keys { weapon: "its number key, 1 to 9; 0 is the BFG and 11 hand grenades" };
        Item WeaponClear = "weapon_clear": "Takes all weapons, ammo, armour and quad away.";
        Item FlagTeam1 = "item_flag_team1", FlagTeam2 = "item_flag_team2":
            "Makes a flag map: a run lasts from taking the other team's flag to touching one's own.";
    }
    "Checkpoints and laps" {
        Point CpBoxSmall = "cpbox_small", CpBoxMedium = "cpbox_medium", CpBoxLarge = "cpbox_large":
            "A checkpoint the size of the jump box of that name."
            keys { count: "id, 0 to 63", health: "above 0, a player's shot collects it too", skinnum: "skin",
                target: "`ordered` needs ids 1 to `count` - 1 first; `start_line` and `cp_clear` act as those classes; `nosound` and `nodisplay` are quiet" }
            flags { 1: "takes the id away" };
        Item KeyDataCd = "key_data_cd", KeyPowerCube = "key_power_cube", KeyPyramid = "key_pyramid",
            KeyDataSpinner = "key_data_spinner", KeyPass = "key_pass", KeyBlue = "key_blue_key", KeyRed = "key_red_key",
            KeyAirstrike = "key_airstrike_target", CpResize1 = "cp_resize_1", CpResize2 = "cp_resize_2",
            CpResize3 = "cp_resize_3", CpResize4 = "cp_resize_4", CpResize5 = "cp_resize_5":
            "One checkpoint for each class.";
        Item StartLine = "start_line": "Every touch restarts the run, and clears weapons, checkpoints, laps and quad.";
        Item CpClear = "cp_clear": "Clears checkpoints, laps and quad.";
        Brush CpWall = "jump_cpwall": "Turns back a player with too few checkpoints."
            keys { count: "checkpoints needed", style: "1 counts lap checkpoints" }
            flags { 1: "red sparks while shut", 2: "green", 4: "blue", 8: "yellow", 16: "orange" };
        Brush CpBrush = "jump_cpbrush": "A solid that vanishes for a player with enough checkpoints, and for that player's shots."
            keys { count: "checkpoints needed; required" }
            flags { 1: "appears instead", 2: "`count` is the id of one box" };
        Cosmetic CpEffect = "jump_cpeffect": "A light that shines for a player until a box is held."
            keys { count: "the box's id" };
        Brush LapCheckpoint = "trigger_lapcp": "A lap checkpoint." keys { count: "id, 0 to 63" };
        Brush LapCounter = "trigger_lapcounter": "Counts a lap and clears the lap checkpoints. Needs mset `lap_total`."
            keys { count: "lap checkpoints needed" };
    }
    "Boxes, barriers and teleporters" {
        Point JumpBoxSmall = "jumpbox_small", JumpBoxMedium = "jumpbox_medium", JumpBoxLarge = "jumpbox_large":
            "A translucent solid cube of 32, 64 or 128 units." keys { skinnum: "skin" };
        Point JumpClip = "jump_clip": "An invisible solid box. Clients predict it only if it is square, centred, and in steps of 8."
            keys { mins: "low corner, from the origin", maxs: "high corner", message: "`checkpoint` makes it a `cpbox`", count: "that checkpoint's id" };
        Brush OneWayWall = "one_way_wall": "Turns back a player who is not moving along its angle."
            keys { speed: "see flag 1" } flags { 1: "also passes a player at `speed` or more" };
        Brush TriggerSlower = "trigger_slower": "Turns back a player who is too fast." keys { speed: "the fastest that passes" };
        Point Teleporter = "misc_teleporter": "A teleporter on a solid pad. Players arrive 10 units above its `target`, and destroy a breakable there."
            keys { count: "exactly this many checkpoints needed",
                style: "1337 makes `count` a minimum; 1000 + id refuses holders of that box; 2000 + id needs it" }
            flags { 1: "keeps velocity and view", 2: "keeps the view", 128: "ignores Easy" };
        Brush TriggerTeleport = "trigger_teleport": "An invisible teleporter, with the keys and flags of `misc_teleporter`."
            keys { speed: "least horizontal speed", message: "`telehack` keeps the offset from its centre, 20 units higher" };
        Point TeleporterDest = "misc_teleporter_dest": "A destination on a solid pad.";
        Point TeleportDestination = "info_teleport_destination": "An invisible destination, 16 units above its origin.";
    }
    "Movers and brushes" {
        Brush Door = "func_door": "A silent sliding door. It opens when a player comes near, unless it has a name or health."
            keys { speed: "doubled (100)", accel: "speed gained each frame", decel: "speed lost each frame", wait: "seconds open; -1 stays (3)",
                lip: "units left showing (8)", dmg: "to what blocks it (2)", health: "opens when shot", team: "moves with others of that team" }
            flags { 1: "starts open", 4: "crushes", 16: "animated", 32: "toggles", 64: "animated fast" };
        Brush RotatingDoor = "func_door_rotating": "A hinged door, with the `wait`, `dmg`, `health` and `team` of `func_door`."
            keys { distance: "degrees (90)", speed: "degrees a second (100)", sounds: "1 is silent" }
            flags { 1: "starts open", 2: "reversed", 4: "crushes", 16: "animated", 32: "toggles", 64: "rolls", 128: "pitches" };
        Brush SecretDoor = "func_door_secret": "Slides aside and then back when used, or when shot if it has no name."
            keys { wait: "seconds open; -1 stays (5)", dmg: "to what blocks it (2)" }
            flags { 1: "can always be shot", 2: "left first", 4: "down first" };
        Brush Water = "func_water": "A liquid that moves like a door when used."
            keys { speed: "(25)", wait: "seconds open (-1, which toggles)", lip: "(0)", sounds: "1 or 2 gurgles" }
            flags { 1: "starts open" };
        Brush Plat = "func_plat": "A lift, built at its top. With a name it waits there until used."
            keys { speed: "(200)", accel: "(50)", decel: "(50)", height: "travel (its own height less `lip`)", lip: "(8)", dmg: "to what blocks it (2)" }
            flags { 1: "senses players only at the bottom" };
        Brush Button = "func_button": "Fires its targets once it is pressed in: by touch, by use if named, or by shots if it has health."
            keys { speed: "(40)", wait: "seconds in; -1 stays (3)", lip: "(4)", health: "damage needed", sounds: "1 is silent" };
        Brush Train = "func_train": "Its lowest corner follows a chain of `path_corner`s."
            keys { speed: "(100)", dmg: "to what blocks it (100)", noise: "sound while moving" }
            flags { 1: "starts moving, as it does without a name", 2: "toggles", 4: "harmless" };
        Point PathCorner = "path_corner": "A stop on a train's way."
            keys { wait: "seconds; -1 stops", speed: "the train's speed from the leg to here on", pathtarget: "fired on arrival" }
            flags { 1: "the train jumps here" };
        Point Elevator = "trigger_elevator": "Sends its target train to the `pathtarget` of whatever used it.";
        Brush Rotating = "func_rotating": "Spins. Use toggles it." keys { speed: "degrees a second (100)", dmg: "to what blocks it (2)" }
            flags { 1: "starts on", 2: "reversed", 4: "rolls", 8: "pitches", 16: "hurts on touch", 32: "stops when blocked", 64: "animated", 128: "animated fast" };
        Brush Wall = "func_wall": "A solid that use can show or hide."
            flags { 1: "appears when used", 2: "toggles", 4: "starts present", 8: "animated", 16: "animated fast" };
        Brush Object = "func_object": "A solid that falls." keys { dmg: "to what it lands on (100)" }
            flags { 1: "appears when used", 2: "animated", 4: "animated fast" };
        Brush Explosive = "func_explosive": "A solid that breaks and fires its targets: when used if named, else when shot."
            keys { health: "(100)", dmg: "blast" } flags { 1: "appears when used", 2: "animated", 4: "animated fast" };
        Brush Conveyor = "func_conveyor": "A still solid. The currents of its brushes move players.";
        Brush KillBox = "func_killbox": "Use destroys the breakables inside it. Players are not solid, so it misses them.";
        Brush Character = "target_character": "One digit of a `target_string`." keys { count: "its position from 1", team: "that of the string" };
        Cosmetic AreaPortal = "func_areaportal": "Hides what is behind a shut door." keys { style: "portal number, set by the compiler" };
    }
    "Triggers" {
        Brush TriggerMultiple = "trigger_multiple": "Fires its targets on touch or use. With an angle, the player must face that way."
            keys { wait: "seconds of rest; -1 fires once (0.2)", sounds: "1 secret, 2 talk, 3 switch",
                count: "1 to 10 fires once for each player and number; 11 to 20 see mset `announcements`" }
            flags { 2: "not by touch", 4: "off until used" };
        Brush TriggerOnce = "trigger_once": "A `trigger_multiple` that fires once." flags { 4: "off until used, as is flag 1" };
        Point Relay = "trigger_relay": "Fires its targets when used.";
        Point Always = "trigger_always": "Fires its targets when the map starts.";
        Point Counter = "trigger_counter": "Fires once, after a number of uses." keys { count: "(2)" } flags { 1: "silent" };
        Point TriggerKey = "trigger_key": "Fires once, when used by a player who has an item. Keys are checkpoints, which nobody has."
            keys { item: "the item's class" };
        Point Timer = "func_timer": "Fires again and again. Use toggles it."
            keys { wait: "seconds between (1)", random: "seconds more or less", pausetime: "extra seconds before the first" }
            flags { 1: "starts on" };
        Brush Push = "trigger_push": "Throws players and grenades along its angle."
            keys { speed: "a tenth of the velocity; at most 320 (320)", target: "`checkpoint` spares a player with `count` checkpoints" }
            flags { 1: "works once; a shot, a mover or a falling item uses it up too" };
        Brush Hurt = "trigger_hurt": "Hurts each player inside, every frame."
            keys { dmg: "1 also takes the rocket launcher; below 0 heals (5)" }
            flags { 1: "starts off", 2: "use toggles it", 4: "silent", 8: "hurts the invulnerable too", 16: "once a second" };
        Brush Gravity = "trigger_gravity": "Changes a player's gravity. With flag 1 it changes a grenade's for good." keys { gravity: "800 is the map's own" }
            flags { 1: "while inside", 2: "until another, or a respawn" };
        Brush TriggerQuad = "trigger_quad", TriggerQuadClear = "trigger_quad_clear": "Gives quad, or takes it away." flags { 1: "silent" };
    }
    "Targets" {
        Point Explosion = "target_explosion": "Explodes after its `delay`, then fires its targets." keys { dmg: "to its activator and to breakables" };
        Point Splash = "target_splash": "Sprays particles." keys { count: "(32)", sounds: "colour, 1 to 6", dmg: "blast" };
        Point Blaster = "target_blaster": "Shoots a bolt, which hits a player whose move runs into it." keys { dmg: "(15)", speed: "(1000)" };
        Point Laser = "target_laser": "A beam along its angle or at its `target`. It passes through players. Use toggles it."
            keys { dmg: "each frame (1)" } flags { 1: "starts on", 2: "red", 4: "green", 8: "blue", 16: "yellow", 32: "orange", 64: "wide" };
        Point Earthquake = "target_earthquake": "Throws every player who is on the ground." keys { count: "seconds (5)", speed: "strength (200)" };
        Point Spawner = "target_spawner": "Makes an item or a point entity." keys { target: "its class", speed: "throws it along the angle" };
        Point ChangeLevel = "target_changelevel": "Does nothing: a jump server does not change maps this way.";
        Point CrossLevelTrigger = "target_crosslevel_trigger", CrossLevelTarget = "target_crosslevel_target":
            "The first sets its flags. The second fires after `delay` (1) if all of its flags have been set on this map.";
        Point Clock = "func_clock": "Counts seconds on a `target_string`, and fires `pathtarget` at the end."
            keys { count: "seconds", style: "0 seconds, 1 with minutes, 2 with hours" }
            flags { 1: "counts up", 2: "counts down", 4: "off until used", 8: "repeats" };
        Cosmetic TargetString = "target_string": "Shows `message` on the `target_character`s of its `team`.";
        Cosmetic Speaker = "target_speaker": "Plays a sound." keys { noise: "its file", volume: "(1)", attenuation: "-1 is heard everywhere (1)" }
            flags { 1: "loops, on", 2: "loops, off", 4: "reliable" };
        Cosmetic TempEntity = "target_temp_entity": "Shows an effect that needs only a position." keys { style: "the effect's number" };
    }
    "Other items" {
        Item Shells = "ammo_shells", Bullets = "ammo_bullets", Cells = "ammo_cells", Rockets = "ammo_rockets",
            Slugs = "ammo_slugs", Grenades = "ammo_grenades": "Ammo, on Hard." keys { count: "the amount, if not the usual" };
        Item Bandolier = "item_bandolier", Pack = "item_pack": "Ammo of several kinds.";
        Item Health = "item_health", HealthSmall = "item_health_small", HealthLarge = "item_health_large",
            HealthMega = "item_health_mega", Adrenaline = "item_adrenaline": "Health.";
        Item ArmorJacket = "item_armor_jacket", ArmorCombat = "item_armor_combat", ArmorBody = "item_armor_body",
            ArmorShard = "item_armor_shard": "Armour, on Hard.";
        Item Quad = "item_quad": "Quad until the next respawn. Needs mset `quad_damage`.";
        Item Jetpack = "item_jet": "A jetpack with 60 seconds of fuel, on Hard. It kills under water.";
        Item CommanderHead = "key_commander_head", Tech1 = "item_tech1", Tech2 = "item_tech2", Tech3 = "item_tech3",
            Tech4 = "item_tech4": "Only fires its targets.";
        Cosmetic AncientHead = "item_ancient_head", WeaponBlaster = "weapon_blaster", Grapple = "weapon_grapple": "Cannot be taken.";
    }
    "Scenery" {
        Cosmetic Light = "light": "A light that use toggles."
            keys { style: "100 + id shines until that box is held; 200 + id shines once it is" } flags { 1: "starts off" };
        Cosmetic TimeBoard = "jump_time", ScoreBoard = "jump_score": "Digits that show the time left, or the record.";
        Cosmetic Effect = "jumpmod_effect": "A point with an effect." keys { effect: "the engine's effect bits" };
        Cosmetic ModelSpawner = "model_spawner": "Any model, not solid." keys { model: "its file", count: "frames", speed: "1 to 10 animates it" };
        Cosmetic Torch = "light_torch": "A burning torch." keys { model: "another model" };
        Cosmetic Banner = "misc_banner", CtfBanner = "misc_ctf_banner", CtfSmallBanner = "misc_ctf_small_banner",
            BlackHole = "misc_blackhole", EasterTank = "misc_eastertank", EasterChick = "misc_easterchick",
            EasterChick2 = "misc_easterchick2", GibArm = "misc_gib_arm", GibLeg = "misc_gib_leg", GibHead = "misc_gib_head",
            DeadSoldier = "misc_deadsoldier": "A model that players pass through.";
        Point SatelliteDish = "misc_satellite_dish", BigViper = "misc_bigviper", CommanderBody = "monster_commander_body",
            Boss3Stand = "monster_boss3_stand", ViewThing = "viewthing",
            MineLight1 = "light_mine1", MineLight2 = "light_mine2": "A model in a solid box.";
        Point Berserk = "monster_berserk", Gunner = "monster_gunner", Infantry = "monster_infantry",
            SoldierLight = "monster_soldier_light", Soldier = "monster_soldier", SoldierSs = "monster_soldier_ss",
            Flipper = "monster_flipper", Mutant = "monster_mutant", Insane = "misc_insane": "A harmless monster that stands still."
            flags { 2: "appears when used", 64: "solid" };
        Point Viper = "misc_viper", StroggShip = "misc_strogg_ship": "A ship that appears when used, and flies like a train." keys { speed: "(300)" };
        Point ViperBomb = "misc_viper_bomb": "Falls when used, explodes on landing and fires its targets." keys { dmg: "to breakables (1000)" };
        Ignored Null = "info_null", Group = "func_group", PlayerCoop = "info_player_coop", PointCombat = "point_combat",
            MonsterJump = "trigger_monsterjump", Secret = "target_secret", Goal = "target_goal", Help = "target_help",
            LightRamp = "target_lightramp", ExploBox = "misc_explobox": "Accepted, and left out.";
    }
}
