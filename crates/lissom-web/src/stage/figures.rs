//! Figures, and the rest of what skeletons and prefabs ask of a scene.

use lissom::{Blend, Content, Figure, Part, Rect, Vec2};
use wasm_bindgen::prelude::*;

use super::sprites::FADES;
use super::{Stage, points};
use crate::Result;
use crate::handles::{handle, to_number};

#[wasm_bindgen]
impl Stage {
    /// Shows a figure on a sprite, or for sprite zero adds it as an image and returns that.
    ///
    /// `parts` is the reach's left, top, right and bottom. Then for each part: its image, its numbers
    /// of vertices and indices, its tint as 0xRRGGBBAA, and 1 if it adds its light.
    #[wasm_bindgen(js_name = showFigure)]
    pub fn show_figure(
        &mut self,
        sprite: f64,
        parts: &[f64],
        positions: &[f32],
        uvs: &[f32],
        indices: &[u32],
    ) -> Result<f64> {
        let (reach, numbers) = parts.split_first_chunk().unwrap_or((&[0.0; 4], &[]));
        let [left, top, right, bottom] = *reach;
        let corner = |x: f64, y: f64| Vec2::new(x as f32, y as f32);
        let part = |&[image, vertices, indices, tint, additive]: &[f64; 5]| Part {
            image: handle(image),
            vertices: vertices as u32,
            indices: indices as u32,
            // Lowered to WebAssembly 1.0, a cast of the largest u32 straight from a float gives zero.
            tint: (tint as u64 as u32).to_be_bytes(),
            blend: if additive == 0.0 { Blend::Normal } else { Blend::Additive },
        };
        let figure = Figure {
            parts: &numbers.as_chunks().0.iter().map(part).collect::<Vec<_>>(),
            positions: points(positions)?,
            uvs: points(uvs)?,
            indices,
            reach: Rect { min: corner(left, top), max: corner(right, bottom) },
        };
        if sprite == 0.0 {
            return Ok(to_number(self.scene.art_mut().add_figure(figure)?));
        }
        self.show(sprite, Content::Figure(figure)).and(Ok(0.0))
    }

    /// Sets the pace of a sprite's flipbook.
    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&mut self, sprite: f64, speed: f32) -> Result {
        Ok(self.scene.set_speed(handle(sprite), speed)?)
    }

    /// The number of each sprite's sighting.
    #[wasm_bindgen(js_name = lookFor)]
    pub fn look_for(&mut self, sprites: &[f64]) -> Vec<f64> {
        let sightings = self.scene.look_for(sprites.iter().map(|&sprite| handle(sprite)));
        sightings.map(|sighting| f64::from(sighting as u8)).collect()
    }

    /// Has a group's sprites sort by its y.
    #[wasm_bindgen(js_name = sortAsOne)]
    pub fn sort_as_one(&mut self, group: f64) -> Result {
        Ok(self.scene.sort_as_one(handle(group), true)?)
    }

    /// As `fade`, for all that is in a group.
    #[wasm_bindgen(js_name = fadeGroup)]
    pub fn fade_group(&mut self, group: f64, kind: usize, length_s: f32, delay_s: f32) -> Result {
        Ok(self.scene.fade_group(handle(group), FADES.get(kind).copied(), length_s, delay_s)?)
    }
}
