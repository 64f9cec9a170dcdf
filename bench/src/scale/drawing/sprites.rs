//! Sprites, groups and layers.

use anyhow::{Result, ensure};
use lissom::{Error, Group, LayerOptions, Prefab, Sprite, Vec2};

use super::{SCREEN, Trial};

/// Enough to take longer than the clock's noise.
const TAPS: usize = 200;

/// A frame's step for the walker with a number. They cross each other's rows.
fn pace(walker: usize) -> Vec2 {
    Vec2::new(1.0, (walker % 5) as f32 * 0.5 - 1.0)
}

/// Walkers all over a world, sorted by y.
pub fn city(trial: &mut Trial) -> Result<()> {
    let (homes, layer, image) = (trial.scatter(trial.sprites), trial.layer, trial.image);
    let add = ("rust_add_sprites", "sprite");
    let all = trial.each(add, &homes, |scene, &home| scene.add(layer, image, Sprite::at(home)))?;
    // Rows fill as the world widens. At this speed a walker passes as many others at every size.
    let speed = (20_000.0 / trial.sprites as f32).sqrt();
    let walk = |scene: &mut lissom::Scene, frame: f32| {
        for (walker, (&sprite, &home)) in all.iter().zip(&homes).enumerate() {
            scene.set_position(sprite, home + pace(walker) * speed * frame)?;
        }
        Ok(scene.camera_mut().pan([-5.0, 0.0])?)
    };
    trial.frames(("rust_move_sprites", "sprite in a frame"), all.len(), walk)?;

    trial.frames(("rust_pick", "tap"), TAPS, |scene, _| {
        (0..TAPS).for_each(|tap| _ = scene.pick(SCREEN * tap as f32 / TAPS as f32));
        Ok(())
    })?;

    trial.scene.camera_mut().set(Vec2::ZERO, 0.05)?;
    trial.frames(("rust_sort_all_in_view", "sprite in a frame"), all.len(), walk)?;
    let mut rng = trial.rng.fork();
    trial.each(("rust_shuffle_depths", "sprite"), &all, |scene, &sprite| {
        scene.update(sprite, |sprite| sprite.depth = 1e4 * rng.f32())
    })?;
    let other = trial.scene.add_layer("other", LayerOptions::default())?;
    trial.each(("rust_change_layer", "sprite"), &all, |scene, &it| scene.set_layer(it, other))?;
    trial.each(("rust_remove_sprites", "sprite"), &all, |scene, &it| scene.remove(it)).map(drop)
}

/// Every sprite in one cell of the culling grid, and under one finger.
pub fn pile(trial: &mut Trial) -> Result<()> {
    for _ in 0..trial.sprites {
        trial.scene.add(trial.layer, trial.image, Sprite::at([0.0, trial.rng.f32()]))?;
    }
    let mut picked = Vec::new();
    trial.time(("rust_pick_pile", "sprite"), trial.sprites, |scene| {
        scene.pick_all([9.0, 9.0], &mut picked);
        Ok(())
    })?;
    ensure!(picked.len() == trial.sprites, "the tap missed");
    Ok(())
}

/// Objects of two sprites each, all in one group.
pub fn groups(trial: &mut Trial) -> Result<()> {
    let (homes, part) = (trial.scatter(trial.sprites / 2), Sprite::default());
    let prefab = Prefab::default().with(trial.layer, trial.image, part);
    let prefab = prefab.with(trial.layer, trial.image, part);
    let first = trial.scene.add_group(Group::default())?;
    let all = trial.each(("rust_add_groups", "group"), &homes, |scene, &home| {
        let group = scene.add_prefab(&prefab, Group::at(home))?;
        scene.set_parent(group, Some(first)).map(|()| group)
    })?;
    trial.frames(("rust_move_groups", "group in a frame"), all.len(), |scene, _| {
        let walk = |(at, &id)| scene.update_group(id, |group| group.position += pace(at));
        Ok(all.iter().enumerate().try_for_each(walk)?)
    })?;
    let second = Some(trial.scene.add_group(Group::at([9.0, 9.0]))?);
    trial
        .each(("rust_reparent_groups", "group"), &all, |scene, &it| scene.set_parent(it, second))?;
    trial.each(("rust_remove_groups", "group"), &all, |scene, &it| scene.remove_group(it)).map(drop)
}

/// Each group inside the last.
pub fn nested_groups(trial: &mut Trial) -> Result<()> {
    let mut outer = None;
    let offsets = trial.scatter(trial.sprites / 10);
    trial.each(("rust_nest_groups", "group"), &offsets, |scene, &offset| {
        let group = scene.add_group(Group::at(offset))?;
        scene.set_parent(group, outer.replace(group))
    })?;
    Ok(())
}

/// Layers of ten sprites, each of which is drawn from a cached picture.
pub fn layers(trial: &mut Trial) -> Result<()> {
    let names: Vec<_> = (0..trial.sprites / 200).map(|number| format!("layer {number}")).collect();
    let (image, mut rng) = (trial.image, trial.rng.fork());
    let all = trial.each(("rust_add_layers", "layer"), &names, |scene, name| {
        let layer = scene.add_layer(name, LayerOptions::default())?;
        let group = scene.add_group(Group::at(Vec2::new(rng.f32(), rng.f32()) * SCREEN))?;
        for step in 0..10 {
            let sprite = scene.add(layer, image, Sprite::at([step as f32; 2]))?;
            scene.set_group(sprite, Some(group))?;
        }
        Ok::<_, Error>((layer, group))
    })?;
    trial.frames(("rust_draw_layers", "layer in a frame"), all.len(), |scene, _| {
        let walk = |&(_, id)| scene.update_group(id, |group| group.position.x += 1.0);
        Ok(all.iter().try_for_each(walk)?)
    })?;
    trial.each(("rust_cache_groups", "group"), &all, |scene, it| scene.set_cached(it.1, true))?;
    trial
        .each(("rust_remove_layers", "layer"), &all, |scene, it| scene.remove_layer(it.0))
        .map(drop)
}
