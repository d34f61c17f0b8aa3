//! Entity text, BSPs and the archives that hold them.

use std::io::{Cursor, Write};

use jump_course::Course;
use jump_mapfile::{Entity, Msets, Physics, Verdict, broken_targets};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::assert_printable;
use crate::folder::{self, lane};

/// The text is both a map's own and its `.add` file, which are read by different rules.
pub fn check_entities(text: &[u8]) {
    folder::write("ent/lane.add", text);
    let map = folder::scan().load(&lane(), text, &Msets::default(), &Physics::default());
    assert_eq!(map.entities.iter().rposition(|entity| entity.classname() == "worldspawn"), Some(0));
    map.warnings.iter().chain(&broken_targets(&lane(), &map.entities)).for_each(assert_printable);
    jump_dm2::stills(&map.entities, 4);
    for entity in &map.entities {
        entity.model_fault(4).inspect(|fault| assert_printable(fault));
        assert!(entity.angles().is_finite());
        for (key, value) in entity.pairs() {
            assert!(entity.float(key).is_finite() && entity.vector(key).is_finite(), "{value:?}");
            assert!(entity.bytes(key).is_some_and(|bytes| bytes.len() <= value.len()));
        }
    }

    // An editor saves every added entity to change one, which must not lose the others.
    folder::write("ent/lane.add", jump_runs::text::to_bytes_lossy(&written(&map.overrides.added)));
    let saved = folder::scan().contents(&lane(), b"", &Msets::default()).overrides.added;
    assert_eq!(written(&saved), written(&map.overrides.added));
}

fn written(entities: &[Entity]) -> String {
    entities.iter().map(Entity::to_string).collect()
}

pub fn entity_seeds() -> Vec<Vec<u8>> {
    folder::write("maps/lane.bsp", Course::lane().to_bsp());
    let own = folder::scan().entity_text(&lane()).unwrap();
    folder::remove("maps/lane.bsp");
    let entities = [
        Entity::new("worldspawn").with("mset", "gravity 400 checkpoint_total 1"),
        Entity::new("func_door").with("model", "*1").with("targetname", "gate").with("angle", "-1"),
        Entity::new("trigger_relay").with("target", "gate").with("message", "two\nlines").with("delay", "0.5"),
    ];
    vec![own, written(&entities).into(), b"// note\n{ classname jumpbox_small /* note */ origin 1 2 3 }".into()]
}

/// The file is an archive or a loose map, by its first byte.
pub fn check_bsp(file: &[u8]) {
    let (name, other) = match file {
        [b'P', ..] => ("pak0.pak", "maps/lane.bsp"),
        _ => ("maps/lane.bsp", "pak0.pak"),
    };
    folder::remove(other);
    folder::write(name, file);
    let files = folder::scan();
    let report = files.check("lane", &Msets::default());
    if let Ok(surfaces) = files.surfaces(&lane()) {
        for face in surfaces.models.iter().flat_map(|model| &surfaces.faces[model.faces.clone()]) {
            let light = surfaces.lightmap(face);
            assert!(light.is_none_or(|light| light.luxels.len() == light.size.element_product() as usize));
        }
    }
    let text = files.entity_text(&lane()).unwrap_or_default();
    let map = files.load(&lane(), &text, &Msets::default(), &Physics::default());
    assert_eq!(map.fingerprint.is_resolved(), report.verdict != Verdict::Unreadable);
    map.warnings.iter().for_each(assert_printable);
    report.problems.iter().for_each(|problem| assert_printable(&problem.detail));
}

pub fn bsp_seeds() -> Vec<Vec<u8>> {
    let bsp = Course::lane().to_bsp();
    let wide = [b"Q", &bsp[1..]].concat();
    vec![pak(&bsp), pkz(&bsp, CompressionMethod::Stored), pkz(&bsp, CompressionMethod::Deflated), wide, bsp]
}

fn pak(bsp: &[u8]) -> Vec<u8> {
    let number = |number: usize| (number as u32).to_le_bytes();
    let mut name = b"maps/lane.bsp".to_vec();
    name.resize(56, 0);
    [&b"PACK"[..], &number(12), &number(64), &name, &number(12 + 64), &number(bsp.len()), bsp].concat()
}

fn pkz(bsp: &[u8], method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("maps/lane.bsp", SimpleFileOptions::default().compression_method(method)).unwrap();
    archive.write_all(bsp).unwrap();
    archive.finish().unwrap().into_inner()
}
