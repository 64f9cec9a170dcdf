//! Skeletons, and the 3D world.

use anyhow::Result;
use lissom::skeleton::{Animator, Options, Play, Skeleton};
use lissom::world::{Halo, Link, Material, Object, Vec3, shapes};
use lissom::{Content, Sprite, Vec2};
use lissom_format::compiled::Format;

use super::Trial;

const LAMP: &[u8] = include_bytes!("../../../../crates/lissom/tests/runtime/samples/lamp-1.bin");

/// A crowd that is all in view, and that shares its poses except while it cross-fades.
pub fn skeletons(trial: &mut Trial) -> Result<()> {
    let (homes, layer, image) = (trial.scatter(trial.sprites / 10), trial.layer, trial.image);
    let options = Options { shared_fps: Some(30.0), ..Options::default() };
    let mut animator = Animator::new(Skeleton::from_bytes(LAMP)?, options, |_| Ok(image))?;
    trial.scene.camera_mut().set(Vec2::ZERO, 0.05)?;
    let all = trial.each(("rust_add_skeletons", "skeleton"), &homes, |scene, &home| {
        let sprite = scene.add(layer, Content::Nothing, Sprite::at(home))?;
        animator.play(scene, sprite, "slide", Play::default()).map(|()| sprite)
    })?;
    trial.frames(("rust_share_poses", "skeleton in a frame"), all.len(), |scene, _| {
        Ok(animator.update(scene).map(drop)?)
    })?;
    let fade = Play { fade_s: Some(9.0), ..Play::default() };
    trial.each(("rust_start_fades", "skeleton"), &all, |scene, &sprite| {
        animator.play(scene, sprite, "lift", fade)
    })?;
    trial.frames(("rust_pose_skeletons", "skeleton in a frame"), all.len(), |scene, _| {
        Ok(animator.update(scene).map(drop)?)
    })
}

/// Glowing balls around the viewer, each linked to the last.
pub fn objects(trial: &mut Trial) -> Result<()> {
    let world = trial.scene.world_mut();
    let glowing = Material { halo: Some(Halo::default()), ..Material::default() };
    let ball =
        Object::new(world.add_mesh(&shapes::hexagon_sphere())?, world.add_material(glowing)?);
    let mut any = || Vec3::from([(); 3].map(|()| trial.rng.f32() * 200.0 - 100.0));
    let (homes, mut last): (Vec<_>, _) = ((0..trial.sprites / 4).map(|_| any()).collect(), None);
    let all = trial.each(("rust_add_objects", "object"), &homes, |scene, &position| {
        let world = scene.world_mut();
        let object = world.add(Object { position, ..ball })?;
        let ends = [last.replace(object).unwrap_or(object), object];
        world.add_link(Link::new(ends, ball.material)).map(|_| object)
    })?;
    // At this speed each passes as many others at every size.
    let step = 500.0 / all.len() as f32;
    trial.frames(("rust_move_objects", "object in a frame"), all.len(), |scene, _| {
        scene.world_mut().arrays_mut().positions.iter_mut().for_each(|position| position.y += step);
        Ok(())
    })?;
    trial.frames(("rust_pick_objects", "object in a frame"), all.len(), |scene, _| {
        let world = scene.world_mut();
        std::hint::black_box(world.pick(world.gaze()));
        Ok(())
    })?;
    let remove = ("rust_remove_objects", "object");
    trial.each(remove, &all, |scene, &object| scene.world_mut().remove(object)).map(drop)
}
