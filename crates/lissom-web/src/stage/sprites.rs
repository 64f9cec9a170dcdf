//! Layers, groups and sprites.

use lissom::{
    Blend, Content, Fade, FadeKind, Group, LayerOptions, Mesh, Order, Rgba, Space, Sprite, Vec2,
};
use wasm_bindgen::prelude::*;

use super::{Stage, handle, optional, points, to_number};
use crate::Result;

/// By their numbers.
pub(super) const FADES: [FadeKind; 4] =
    [FadeKind::In, FadeKind::Out, FadeKind::InkToColour, FadeKind::ColourToInk];

/// A setting of a sprite, as one number. Groups have those up to `Visible`.
#[wasm_bindgen]
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Field {
    X,
    Y,
    ScaleX,
    ScaleY,
    Rotation,
    Tint,
    Opacity,
    Visible,
    AnchorX,
    AnchorY,
    FlipX,
    FlipY,
    Depth,
    Additive,
    Pickable,
}

/// Where a field is kept.
enum Slot<'a> {
    Number(&'a mut f32),
    Switch(&'a mut bool),
    Colour(&'a mut Rgba),
    Opacity(&'a mut u8),
    Additive(&'a mut Blend),
}

impl<'a> Slot<'a> {
    fn in_sprite(sprite: &'a mut Sprite, field: Field) -> Self {
        match field {
            Field::X => Self::Number(&mut sprite.position.x),
            Field::Y => Self::Number(&mut sprite.position.y),
            Field::ScaleX => Self::Number(&mut sprite.scale.x),
            Field::ScaleY => Self::Number(&mut sprite.scale.y),
            Field::Rotation => Self::Number(&mut sprite.rotation),
            Field::Tint => Self::Colour(&mut sprite.tint),
            Field::Opacity => Self::Opacity(&mut sprite.tint[3]),
            Field::Visible => Self::Switch(&mut sprite.visible),
            Field::AnchorX => Self::Number(&mut sprite.anchor.x),
            Field::AnchorY => Self::Number(&mut sprite.anchor.y),
            Field::FlipX => Self::Switch(&mut sprite.flip_x),
            Field::FlipY => Self::Switch(&mut sprite.flip_y),
            Field::Depth => Self::Number(&mut sprite.depth),
            Field::Additive => Self::Additive(&mut sprite.blend),
            Field::Pickable => Self::Switch(&mut sprite.pickable),
        }
    }

    fn get(self) -> f64 {
        match self {
            Self::Number(number) => (*number).into(),
            Self::Switch(switch) => u8::from(*switch).into(),
            Self::Colour(colour) => (u32::from_be_bytes(*colour) >> 8).into(),
            Self::Opacity(alpha) => f64::from(*alpha) / 255.0,
            Self::Additive(blend) => u8::from(*blend == Blend::Additive).into(),
        }
    }

    fn set(self, value: f64) -> Result {
        match self {
            Self::Number(number) => *number = value as f32,
            Self::Switch(switch) => *switch = value != 0.0,
            Self::Colour(colour) if f64::from(value as u32 & 0xFF_FFFF) == value => {
                *colour = ((value as u32) << 8 | u32::from(colour[3])).to_be_bytes();
            }
            Self::Colour(_) => {
                return Err(lissom::Error::Invalid("A tint must be 0xRRGGBB.").into());
            }
            // Easing curves overshoot, so the ends are not errors.
            Self::Opacity(alpha) if value.is_finite() => *alpha = (value * 255.0 + 0.5) as u8,
            Self::Opacity(_) => return Err(lissom::Error::NotFinite("opacity").into()),
            Self::Additive(blend) => {
                *blend = if value == 0.0 { Blend::Normal } else { Blend::Additive }
            }
        }
        Ok(())
    }
}

impl Stage {
    /// A group is read as a sprite, since its settings are some of a sprite's.
    fn settings(&self, node: f64, is_group: bool) -> Result<Sprite> {
        if !is_group {
            return Ok(self.scene.sprite(handle(node))?);
        }
        let Group { position, scale, rotation, tint, visible } = self.scene.group(handle(node))?;
        Ok(Sprite { scale, rotation, tint, visible, ..Sprite::at(position) })
    }

    fn store(&mut self, node: f64, is_group: bool, settings: Sprite) -> Result {
        let Sprite { position, scale, rotation, tint, visible, .. } = settings;
        let group = Group { position, scale, rotation, tint, visible };
        Ok(match is_group {
            true => self.scene.update_group(handle(node), |old| *old = group),
            false => self.scene.update(handle(node), |old| *old = settings),
        }?)
    }

    #[inline(never)]
    pub(super) fn show(&mut self, sprite: f64, content: Content) -> Result {
        Ok(self.scene.set_content(handle(sprite), content)?)
    }
}

#[wasm_bindgen]
impl Stage {
    /// Adds a layer on top.
    #[wasm_bindgen(js_name = addLayer)]
    pub fn add_layer(&mut self, name: &str, by_y: bool, on_screen: bool) -> Result<f64> {
        let order = if by_y { Order::Y } else { Order::Depth };
        let space = if on_screen { Space::Screen } else { Space::World };
        Ok(to_number(self.scene.add_layer(name, LayerOptions { order, space })?))
    }

    /// Shows or hides a layer.
    #[wasm_bindgen(js_name = showLayer)]
    pub fn show_layer(&mut self, layer: f64, visible: bool) -> Result {
        Ok(self.scene.show_layer(handle(layer), visible)?)
    }

    /// Removes a layer.
    #[wasm_bindgen(js_name = removeLayer)]
    pub fn remove_layer(&mut self, layer: f64) -> Result {
        Ok(self.scene.remove_layer(handle(layer))?)
    }

    /// The addresses of a layer's shared arrays, in their order, and its length.
    pub fn arrays(&mut self, layer: f64) -> Result<Vec<f64>> {
        let arrays = self.scene.shared_arrays(handle(layer))?;
        let numbers = [
            arrays.positions.as_mut_ptr() as usize,
            arrays.rotations.as_mut_ptr() as usize,
            arrays.scales.as_mut_ptr() as usize,
            arrays.tints.as_mut_ptr() as usize,
            arrays.moved.as_mut_ptr() as usize,
            arrays.restyled.as_mut_ptr() as usize,
            &raw mut *arrays.written as usize,
            arrays.positions.len(),
        ];
        Ok(numbers.map(|number| number as f64).to_vec())
    }

    /// Says that the positions, or else the rotations, of a run of sprites are being written.
    pub fn edit(&mut self, layer: f64, first: usize, end: usize, positions: bool) -> Result {
        Ok(match positions {
            true => self.scene.positions_mut(handle(layer), first..end).map(drop),
            false => self.scene.rotations_mut(handle(layer), first..end).map(drop),
        }?)
    }

    /// Adds a sprite that shows nothing yet.
    #[wasm_bindgen(js_name = addSprite)]
    pub fn add_sprite(&mut self, layer: f64) -> Result<f64> {
        Ok(to_number(self.scene.add(handle(layer), Content::Nothing, Sprite::default())?))
    }

    /// Adds a group.
    #[wasm_bindgen(js_name = addGroup)]
    pub fn add_group(&mut self) -> Result<f64> {
        Ok(to_number(self.scene.add_group(Group::default())?))
    }

    /// Removes a sprite or a group.
    pub fn remove(&mut self, node: f64, is_group: bool) -> Result {
        Ok(if is_group {
            self.scene.remove_group(handle(node))
        } else {
            self.scene.remove(handle(node))
        }?)
    }

    /// Puts a sprite or a group in a group, or in none for zero.
    pub fn join(&mut self, node: f64, is_group: bool, group: f64) -> Result {
        Ok(match is_group {
            true => self.scene.set_parent(handle(node), optional(group)),
            false => self.scene.set_group(handle(node), optional(group)),
        }?)
    }

    /// Reads a setting of a sprite or a group.
    pub fn get(&self, node: f64, is_group: bool, field: Field) -> Result<f64> {
        Ok(Slot::in_sprite(&mut self.settings(node, is_group)?, field).get())
    }

    /// Changes a setting of a sprite or a group.
    pub fn set(&mut self, node: f64, is_group: bool, field: Field, value: f64) -> Result {
        let mut settings = self.settings(node, is_group)?;
        Slot::in_sprite(&mut settings, field).set(value)?;
        self.store(node, is_group, settings)
    }

    /// Starts a fade of the kind with this number, or ends any for a number that is none.
    pub fn fade(&mut self, sprite: f64, kind: usize, length_s: f32, delay_s: f64) -> Result {
        let start_s = (self.scene.time_s() + delay_s) as f32;
        let fade = FADES.get(kind).map(|&kind| Fade { kind, start_s, length_s });
        self.store(sprite, false, Sprite { fade, ..self.settings(sprite, false)? })
    }

    /// A sprite's index in its layer's arrays.
    pub fn index(&self, sprite: f64) -> Result<usize> {
        Ok(self.scene.index(handle(sprite))?)
    }

    /// Moves a sprite to a layer.
    #[wasm_bindgen(js_name = setLayer)]
    pub fn set_layer(&mut self, sprite: f64, layer: f64) -> Result {
        Ok(self.scene.set_layer(handle(sprite), handle(layer))?)
    }

    /// The height or the width of what a sprite shows.
    #[wasm_bindgen(js_name = contentSize)]
    pub fn content_size(&self, sprite: f64, height: bool) -> Result<f32> {
        Ok(self.scene.content_size(handle(sprite))?[usize::from(height)])
    }

    /// Shows an image.
    #[wasm_bindgen(js_name = showImage)]
    pub fn show_image(&mut self, sprite: f64, image: f64) -> Result {
        self.show(sprite, Content::Image(handle(image)))
    }

    /// Plays a flipbook.
    #[wasm_bindgen(js_name = showFlipbook)]
    pub fn show_flipbook(&mut self, sprite: f64, flipbook: f64, elapsed_s: f32) -> Result {
        self.show(sprite, Content::Flipbook { flipbook: handle(flipbook), elapsed_s })
    }

    /// Shows a nine-slice panel.
    #[wasm_bindgen(js_name = showPanel)]
    pub fn show_panel(&mut self, sprite: f64, image: f64, width: f32, height: f32) -> Result {
        self.show(sprite, Content::Panel { image: handle(image), size: Vec2::new(width, height) })
    }

    /// Shows a mesh.
    #[wasm_bindgen(js_name = showMesh)]
    pub fn show_mesh(
        &mut self,
        sprite: f64,
        image: f64,
        positions: &[f32],
        uvs: &[f32],
        indices: &[u32],
    ) -> Result {
        let (positions, uvs) = (points(positions)?, points(uvs)?);
        self.show(sprite, Content::Mesh(Mesh { image: handle(image), positions, uvs, indices }))
    }

    /// Gives a sprite a polygon that takes taps.
    #[wasm_bindgen(js_name = setSpritePolygon)]
    pub fn set_sprite_polygon(&mut self, sprite: f64, polygon: &[f32]) -> Result {
        Ok(self.scene.set_hit_polygon(handle(sprite), points(polygon)?)?)
    }

    /// The sprites under a point of the screen, topmost first.
    pub fn pick(&mut self, x: f32, y: f32) -> Vec<f64> {
        let mut picked = Vec::new();
        self.scene.pick_all([x, y], &mut picked);
        picked.iter().copied().map(to_number).collect()
    }
}
