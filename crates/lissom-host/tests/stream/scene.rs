//! A scene's textures through a stream.

use std::io::Cursor;
use std::sync::Arc;

use lissom::art::Status;
use lissom::{Device, Filter, Scene};
use lissom_format::manifest::{self, Astc, Image, Manifest, Stored, Texture};
use lissom_format::release::Hash;
use lissom_host::stream::StreamedAssets;

use crate::rig::{Rig, wait_until};
use crate::studio::Folder;

/// One image, whose PNG is in the first package and whose ASTC is not.
fn game() -> Folder {
    let mut png = Vec::new();
    image::RgbaImage::new(4, 4)
        .write_to(&mut Cursor::new(&mut png), image::ImageFormat::Png)
        .unwrap();
    let astc =
        [&[0x13, 0xab, 0xa1, 0x5c, 4, 4, 1, 4, 0, 0, 4, 0, 0, 1, 0, 0][..], &[0; 16]].concat();
    let stored = |bytes: &[u8], extension| Stored {
        file: format!("files/{}.{extension}", Hash::of(bytes)),
        bytes: bytes.len() as u64,
    };
    let blocks =
        Astc { stored: stored(&astc, "astc"), block: [4, 4], levels: 1, premultiplied: true };
    let manifest = Manifest {
        version: manifest::VERSION,
        images: [("hero.png".into(), Image { size: [4, 4], ..Image::default() })].into(),
        textures: vec![Texture {
            size: [4, 4],
            plain: stored(&png, "png"),
            astc: Some(blocks),
            premultiplied: false,
        }],
        ..Manifest::default()
    };
    let files = [
        ("first/hero.png", png),
        ("hero.png.astc", astc),
        (manifest::FILE_NAME, manifest.to_json()),
    ];
    files.map(|(path, bytes)| (path.to_owned(), Arc::new(bytes))).into()
}

/// Loads the image on a device with ASTC. Returns the bytes of its texture, and the trace.
fn show(rig: &Rig) -> (u64, String) {
    let (stream, mut scene) = (rig.start(), Scene::new(Device { astc: true, ..Device::default() }));
    let mut assets = StreamedAssets::open(&stream, scene.art_mut(), Filter::default()).unwrap();
    let hero = assets.image("hero.png").unwrap();
    scene.art_mut().preload(hero).unwrap();
    wait_until(|| {
        assert!(assets.pump(scene.art_mut()).is_empty());
        scene.draw();
        scene.art_mut().status(hero) == Ok(Status::Ready)
    });
    (scene.draw().stats.texture_bytes, stream.trace().unwrap())
}

#[test]
fn the_packages_picture_is_drawn_until_a_launch_has_its_astc() {
    let mut rig = Rig::installed(&game());
    (rig.options.record, rig.options.limits.paused) = (true, true);
    let (plain_bytes, trace) = show(&rig);
    assert!(trace.ends_with("ms  hero.png\n"), "{trace}");

    rig.options.limits.paused = false;
    drop(rig.settle());
    rig.go_offline();
    assert_eq!(plain_bytes - show(&rig).0, 4 * 4 * 4 - 16);
}
