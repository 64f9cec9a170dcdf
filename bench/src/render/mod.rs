//! The renderer beside PixiJS and Phaser in Chromium, which `bench/render/run.mjs` drives.

mod native;
mod scenes;

use anyhow::{Result, ensure};

use crate::Arguments;
use crate::figures::{Figures, from_node};

/// Each ratio: its name, the peers of which the fastest counts, and Lissom's own run.
const RATIOS: [(&str, &[&str], &str); 7] = [
    ("bunny_vs_sprites", &["bunny_pixi", "bunny_phaser"], "bunny_lissom"),
    ("bunny_vs_particles", &["bunny_pixi_particles"], "bunny_lissom_bulk"),
    ("bunny_objects_vs_particles", &["bunny_pixi_particles"], "bunny_lissom"),
    ("city_vs_stock", &["city_pixi", "city_phaser"], "city_lissom"),
    ("city_vs_hand_culled", &["city_pixi_culled", "city_phaser_culled"], "city_lissom"),
    ("small_vs_sprites", &["small_pixi", "small_phaser"], "small_lissom"),
    ("tenfold_vs_hand_culled", &["tenfold_pixi_culled", "tenfold_phaser_culled"], "tenfold_lissom"),
];

pub fn run(arguments: &Arguments) -> Result<Figures> {
    ensure!(
        arguments.inputs.is_empty(),
        "this benchmark makes its own scenes: vary them with --seed"
    );
    let (plans, folder) = (scenes::all(arguments.seed), crate::workspace().join("render"));
    std::fs::create_dir_all(&folder)?;
    for plan in &plans {
        std::fs::write(folder.join(plan.name).with_extension("json"), serde_json::to_vec(plan)?)?;
    }
    let measured = from_node("render/run.mjs", &[&folder])?;

    let mut figures = Figures::default();
    let ms = |run: &str| {
        let found = measured.iter().find(|(name, _)| *name == format!("{run}_ms"));
        found.map_or(f64::NAN, |(_, ms)| *ms)
    };
    for (name, peers, ours) in RATIOS {
        figures.set(name, peers.iter().map(|peer| ms(peer)).fold(f64::NAN, f64::min) / ms(ours));
    }
    for (name, value) in &measured {
        figures.set(name, *value);
    }
    for plan in &plans {
        figures.set(&format!("{}_native_ms", plan.name), native::frame_ms(plan)?);
    }
    Ok(figures)
}
