//! Does with each file what a game would. Each function tells whether the file was accepted.

use lissom::art::{Align, bmfont};
use lissom::audio::{Mixer, Play, Sound};
use lissom::map::{Map, MapData};
use lissom::reddot::{RedDots, Row, Table};
use lissom::skeleton::{self, Animator, Skeleton};
use lissom::world::{Object, Ray, Vec3};
use lissom::{Assets, Content, Device, Filter, ImageId, LayerId, Pixels, Scene, Sprite};
use lissom_format::Manifest;
use lissom_format::compiled::Format;
use lissom_format::manifest::{Image, Texture};
use lissom_format::model::Model;
use lissom_format::trace::Trace;

const NOW_S: i64 = 1_800_000_000;

fn white([width, height]: [u32; 2]) -> Pixels {
    Pixels::from_rgba([width, height], vec![255; (4 * width * height) as usize]).unwrap()
}

fn stage() -> (Scene, LayerId, ImageId) {
    let mut scene = Scene::new(Device::default());
    scene.camera_mut().resize([320.0, 240.0], 1.0).unwrap();
    let layer = scene.add_layer("main", Default::default()).unwrap();
    let options = lissom::ImageOptions { atlas: false, ..Default::default() };
    let image = scene.art_mut().add_image(white([32, 16]), options).unwrap();
    (scene, layer, image)
}

/// Draws a few frames, and gives each texture of `manifest` that they ask for.
fn show(scene: &mut Scene, manifest: &Manifest) {
    for seconds in [0.0, 0.3, 1e5] {
        scene.advance(seconds).unwrap();
        scene.draw();
        scene.pick([5.0, 5.0]);
        while let Some(request) = scene.art_mut().take_request() {
            let sizes = manifest.textures.iter().map(|texture| texture.size);
            let mut small = sizes.filter(|size| size.iter().all(|side| (1..=256).contains(side)));
            if !small.any(|size| scene.art_mut().supply(request.texture, white(size)).is_ok()) {
                scene.art_mut().fail(request.texture).unwrap();
            }
        }
    }
}

pub fn manifest(file: &[u8]) -> bool {
    let (mut scene, layer, _) = stage();
    let Ok(manifest) = Manifest::from_json(file) else { return false };
    let Ok(assets) = Assets::new(manifest, scene.art_mut(), Filter::default()) else {
        return false;
    };
    for path in assets.manifest().images.keys() {
        let image = assets.image(path).unwrap();
        for content in [image.into(), Content::Panel { image, size: [90.0, 3.0].into() }] {
            let _ = scene.add(layer, content, Sprite { pickable: true, ..Sprite::default() });
        }
    }
    show(&mut scene, assets.manifest());
    true
}

pub fn map(file: &[u8]) -> bool {
    let Ok(data) = MapData::from_bytes(file) else { return false };
    let image = Image { size: [16, 16], ..Image::default() };
    let manifest = Manifest {
        images: data.tiles.iter().map(|tile| (tile.image.clone(), image.clone())).collect(),
        textures: vec![Texture { size: [16, 16], ..Texture::default() }],
        ..Manifest::default()
    };
    let (mut scene, ..) = stage();
    let assets = Assets::new(manifest, scene.art_mut(), Filter::default()).unwrap();
    let Ok(map) = Map::add(&mut scene, &assets, data) else { return false };
    let centre = map.grid().centre(map.grid().first).unwrap();
    let _ = map.grid().cell_at(centre);
    scene.camera_mut().look_at(centre).unwrap();
    show(&mut scene, assets.manifest());
    map.remove(&mut scene).unwrap();
    true
}

pub fn skeleton(file: &[u8]) -> bool {
    let Ok(skeleton) = Skeleton::from_bytes(file) else { return false };
    for shared_fps in [None, Some(10.0)] {
        let (mut scene, layer, image) = stage();
        let options = skeleton::Options { shared_fps, ..Default::default() };
        let mut animator = Animator::new(skeleton.clone(), options, |_| Ok(image)).unwrap();
        let sprite = scene.add(layer, image, Sprite::default()).unwrap();
        let armature = &skeleton.armatures[skeleton.main as usize];
        for (animation, skin) in armature.animations.iter().zip(armature.skins.iter().cycle()) {
            let play = skeleton::Play { skin: Some(&skin.name), ..Default::default() };
            let _ = animator.play(&mut scene, sprite, &animation.name, play);
            for seconds in [0.1, 0.45, 1e5] {
                scene.advance(seconds).unwrap();
                let _ = animator.update(&mut scene);
                animator.events().for_each(drop);
                scene.draw();
            }
        }
        animator.destroy(&mut scene).unwrap();
    }
    true
}

pub fn model(file: &[u8]) -> bool {
    let Ok(model) = Model::from_bytes(file) else { return false };
    let (mut scene, _, image) = stage();
    let world = scene.world_mut();
    let Ok(parts) = world.add_model(&model, |_| Ok(image)) else { return false };
    for part in parts {
        world.add(Object::new(part.mesh, part.material)).unwrap();
    }
    world.pick(Ray { origin: Vec3::new(-0.5, 0.1, 0.0), direction: Vec3::NEG_Z });
    scene.draw();
    true
}

pub fn red_dots(file: &[u8]) -> bool {
    let Ok(table) = Table::from_bytes(file) else { return false };
    let Ok(mut dots) = RedDots::<()>::new(table.clone(), Default::default()) else { return false };
    for Row { id, .. } in &table.rows {
        let _ = dots.bind(id.as_str(), |_, _| u32::MAX);
        let _ = dots.set_keys(id.as_str(), ["a", "b"]);
        let _ = dots.subscribe(id.as_str());
    }
    for Row { id, function_id, .. } in &table.rows {
        dots.update(&(), NOW_S);
        let _ = dots.why(id.as_str());
        let _ = dots.seen(id.as_str(), NOW_S);
        dots.set_locked(function_id.as_str(), true);
    }
    !dots.to_text().is_empty()
}

pub fn marks(file: &[u8]) -> bool {
    use lissom::reddot::RefreshType::{Day, Week};
    let daily = Row { refresh_type: Day, keyed: true, ..Row::new("hero") };
    let table = Table::from_iter([daily, Row { refresh_type: Week, ..Row::new("gift") }]);
    let mut dots = RedDots::<()>::new(table, Default::default()).unwrap();
    let is_accepted = dots.login("mei", Some(&String::from_utf8_lossy(file))).is_ok();
    for unix_s in [NOW_S, 0, 2 * NOW_S] {
        dots.update(&(), unix_s);
        dots.marks();
    }
    is_accepted
}

pub fn font(file: &[u8]) -> bool {
    let (source, (mut scene, layer, image)) = (String::from_utf8_lossy(file), stage());
    let pages = bmfont::page_files(&source).map_or(0, |pages| pages.len());
    let Ok(font) = scene.art_mut().add_font(&source, &vec![image; pages]) else { return false };
    let (text, align) = ("AB AAB\nB?", Align::default());
    for content in
        [Content::Text { font, text, align }, Content::Paragraph { font, text, align, width: 9.0 }]
    {
        let _ = scene.add(layer, content, Sprite::default());
    }
    show(&mut scene, &Manifest::default());
    true
}

pub fn texture(file: &[u8]) -> bool {
    let Ok(pixels) = Pixels::from_astc(file.to_vec(), false) else { return false };
    assert!(pixels.bytes() <= file.len() as u64 * 2);
    let (mut scene, layer, _) = stage();
    let Ok(image) = scene.art_mut().add_image(pixels, Default::default()) else { return true };
    scene.add(layer, image, Sprite::default()).unwrap();
    scene.draw();
    true
}

pub fn sound(file: &[u8]) -> bool {
    let Ok(sound) = Sound::stream(file) else { return false };
    let _ = Sound::load(file);
    let (mut mixer, mut renderer) = Mixer::new(Default::default()).unwrap();
    let Ok(sound) = mixer.add(sound) else { return false };
    let _ = mixer.play(sound, Play { looping: true, ..Play::default() });
    mixer.record(&mut renderer, 1500);
    true
}

pub fn trace(file: &[u8]) -> bool {
    let Ok(trace) = Trace::parse(file) else { return false };
    let (known, _) = trace.resolve(["index.html", "art/café 1.png", "art/ui/a.png"]);
    assert!(known.uses.len() <= 3);
    true
}
