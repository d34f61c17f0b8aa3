//! What a mapper uploads: a zip, a pak or a BSP.

use jump_course::{Course, Entity, archive, assets};
use jump_mapfile::{Bundle, BundleLimits, FileKind, MapFiles, Msets, bsp_path, is_retail, skins_of};

use crate::{assert_printable, folder};

const LIMITS: BundleLimits = BundleLimits { unpacked_bytes: 4 << 20, ..BundleLimits::UPLOAD };

/// Whatever is taken has a safe place, and unpacks to the size that the limits were checked with.
pub fn check(file: &[u8]) {
    folder::write("upload", file);
    let bundle = match Bundle::of_file(&folder::path().join("upload"), "lane.bsp", LIMITS) {
        Ok(bundle) => bundle,
        Err(error) => return assert_printable(&error),
    };
    bundle.left_out().iter().for_each(|file| assert_printable(format!("{} {}", file.name, file.reason)));
    assert!(bundle.maps().all(|map| bundle.file(&bsp_path(map)).is_some()));
    for (path, member) in bundle.files() {
        let kind = FileKind::of(path).unwrap();
        assert!(!is_retail(path) && member.size() <= kind.largest());
        assert!(path.split('/').all(|part| !part.is_empty() && !part.starts_with('.')) && !path.contains(['\\', ':']));
        let mut bytes = Vec::new();
        let is_whole = bundle.unpack(member, &mut bytes).is_ok();
        assert!(if is_whole { bytes.len() as u64 == member.size() } else { bytes.len() as u64 <= member.size() });
        skins_of(&bytes).iter().for_each(assert_printable);
        if kind == FileKind::Bsp {
            folder::write("unpacked", &bytes);
            let files = MapFiles::of_files([(bsp_path(&folder::lane()), folder::path().join("unpacked"))]);
            for need in files.needs(&folder::lane(), &Msets::default()).unwrap_or_default() {
                assert_printable(&need);
                assert!(bundle.find(&need).is_none() || FileKind::of(&need).is_some());
            }
        }
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let speaker = Entity::new("target_speaker").key("noise", "ann/hum");
    let bsp = Course::lane().world_key("sky", "dusk").entity(speaker).to_bsp();
    let model = assets::art().into_iter().find(|asset| asset.path.ends_with("emptymodel/tris.md2")).unwrap().bytes;
    let files = [
        ("Top\\Maps\\Lane.BSP", bsp.clone()),
        ("lane.cfg", b"gravity 700".into()),
        ("jump/models/ann/tris.md2", model),
        ("sky/duskup.tga", b"sky".into()),
        ("__MACOSX/._lane.bsp", Vec::new()),
        ("textures/e1u1/clip.wal", Vec::new()),
        ("readme.txt", Vec::new()),
    ];
    let (pak, zip) = (archive::pak(&files), archive::zip(&files));
    vec![archive::pak(&[("inner.zip", &zip)]), archive::zip(&[("pak0.pak", &pak)]), pak, zip, bsp]
}
