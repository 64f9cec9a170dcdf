//! Sprites in layers, seen through a camera.

mod backdrop;
mod bulk;
mod cache;
mod clip;
mod content;
mod frame;
mod group;
mod layer;
mod paint;
mod parallax;
mod pick;
mod playback;
mod prefab;
mod sight;
mod sprite;
mod survey;
mod text;
mod tiles;
mod watch;
#[cfg(feature = "3d")]
mod world;

use std::hash::Hasher;

pub(crate) use backdrop::check_snapshot_scale;
pub use backdrop::{Backdrop, Blur};
pub use bulk::SharedArrays;
pub use content::{Content, Mesh};
pub use frame::Display;
use glam::Vec2;
pub use group::Group;
use layer::{Body, Layer};
pub use layer::{LayerOptions, Order, Space};
#[cfg(feature = "files")]
pub(crate) use playback::Clock;
pub use playback::Sighting;
pub use prefab::Prefab;
use slotmap::SlotMap;
pub use sprite::{Blend, Fade, FadeKind, Sprite};
pub use tiles::{TileStyle, TilemapId};

use crate::draw::Batcher;
use crate::error::{finite, require};
use crate::{Art, Camera, Device, Error};

slotmap::new_key_type! {
    /// A handle to a sprite.
    pub struct SpriteId;
    /// A handle to a group.
    pub struct GroupId;
    /// A handle to a layer.
    pub struct LayerId;
}

/// Where a sprite is kept.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    layer: LayerId,
    index: usize,
}

/// Everything that a game draws. Handles belong to the scene that made them.
pub struct Scene {
    /// How frames are shown.
    pub display: Display,
    art: Art,
    camera: Camera,
    time_s: f64,
    layers: SlotMap<LayerId, Layer>,
    /// The layers from the bottom up.
    stack: Vec<LayerId>,
    /// The hash of each one's name, which is far quicker to search.
    name_hashes: Vec<u32>,
    places: SlotMap<SpriteId, Place>,
    groups: group::Groups,
    changed_groups: Vec<GroupId>,
    /// Those of them that have children, which have not been told yet.
    changed_parents: Vec<GroupId>,
    caches: cache::Caches,
    watch: watch::Watch,
    tilemaps: SlotMap<TilemapId, tiles::Tilemap>,
    frame: frame::Frame,
    #[cfg(feature = "3d")]
    world: Option<Box<world::Stand>>,
}

impl Scene {
    /// An empty scene for a GPU.
    pub fn new(device: Device) -> Self {
        let mut frame = frame::Frame::default();
        frame.batcher = Batcher::new(device.texture_units);
        frame.rehearsal = Batcher::new(device.texture_units);
        Self {
            display: Display::default(),
            art: Art::new(device),
            camera: Camera::default(),
            time_s: 0.0,
            layers: SlotMap::default(),
            stack: Vec::new(),
            name_hashes: Vec::new(),
            places: SlotMap::default(),
            groups: SlotMap::default(),
            changed_groups: Vec::new(),
            changed_parents: Vec::new(),
            caches: cache::Caches::default(),
            watch: watch::Watch::default(),
            tilemaps: SlotMap::default(),
            frame,
            #[cfg(feature = "3d")]
            world: None,
        }
    }

    /// The images, flipbooks and fonts.
    pub fn art(&self) -> &Art {
        &self.art
    }

    /// The images, flipbooks and fonts, to add to.
    pub fn art_mut(&mut self) -> &mut Art {
        &mut self.art
    }

    /// The camera.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The camera, to move.
    pub fn camera_mut(&mut self) -> &mut Camera {
        &mut self.camera
    }

    /// Adds a layer above all others. Layers share batches, so one more costs no draw call.
    pub fn add_layer(&mut self, name: &str, options: LayerOptions) -> Result<LayerId, Error> {
        require(self.layer(name).is_none(), "There is a layer of this name already.")?;
        let mut layer = Layer::default();
        (layer.name, layer.options) = (name.to_owned(), options);
        let id = self.layers.insert(layer);
        self.stack_at(self.stack.len(), id);
        Ok(id)
    }

    /// The layer with a name.
    pub fn layer(&self, name: &str) -> Option<LayerId> {
        let wanted = hash(name);
        let is_it = |&(&hash, &id): &(&u32, _)| hash == wanted && self.layers[id].name == name;
        self.name_hashes.iter().zip(&self.stack).find(is_it).map(|(_, &id)| id)
    }

    /// A layer's name.
    pub fn layer_name(&self, layer: LayerId) -> Result<&str, Error> {
        Ok(&self.layers.get(layer).ok_or(Error::Stale("layer"))?.name)
    }

    /// Shows or hides a layer.
    pub fn show_layer(&mut self, layer: LayerId, visible: bool) -> Result<(), Error> {
        let layer = self.layers.get_mut(layer).ok_or(Error::Stale("layer"))?;
        self.watch.is_rearranged |= std::mem::replace(&mut layer.hidden, !visible) == visible;
        if let Some(cover) = layer.cover.as_mut().filter(|_| !visible) {
            cover.hide(&mut self.art);
        }
        Ok(())
    }

    /// Puts a layer just beneath another, or on top of all.
    pub fn move_layer(&mut self, layer: LayerId, beneath: Option<LayerId>) -> Result<(), Error> {
        self.layer_mut(layer)?;
        self.layer_mut(beneath.unwrap_or(layer))?;
        if beneath != Some(layer) {
            self.unstack(layer);
            self.stack_at(self.height(beneath.unwrap_or(layer)), layer);
        }
        Ok(())
    }

    /// Removes a layer with its sprites.
    pub fn remove_layer(&mut self, layer: LayerId) -> Result<(), Error> {
        for index in 0..self.layer_mut(layer)?.bodies.len() {
            // A vacant place has no sprite to remove.
            let _ = self.remove(self.layers[layer].bodies[index].id);
        }
        if let Some(mut cover) = self.layers.remove(layer).and_then(|layer| layer.cover) {
            cover.forget_pictures(&mut self.art);
        }
        self.unstack(layer);
        Ok(())
    }

    /// Adds a sprite to a layer.
    pub fn add<'a>(
        &mut self,
        layer: LayerId,
        content: impl Into<Content<'a>>,
        sprite: Sprite,
    ) -> Result<SpriteId, Error> {
        self.layer_mut(layer)?;
        sprite.check()?;
        let mut body = Body { sprite, ..Body::default() };
        body.shown.set(content.into(), &mut self.art, self.time_s)?;
        let id = self.places.insert(Place::default());
        self.places[id] = Place { layer, index: self.layers[layer].insert(Body { id, ..body }) };
        Ok(id)
    }

    /// Removes a sprite.
    pub fn remove(&mut self, sprite: SpriteId) -> Result<(), Error> {
        self.set_group(sprite, None)?;
        let place = self.place(sprite)?;
        self.places.remove(sprite);
        self.layers[place.layer].remove(place.index).shown.release(&mut self.art);
        Ok(())
    }

    /// A sprite's settings.
    pub fn sprite(&self, sprite: SpriteId) -> Result<Sprite, Error> {
        let place = self.place(sprite)?;
        Ok(self.layers[place.layer].sprite(place.index))
    }

    /// Changes a sprite's settings.
    pub fn update(
        &mut self,
        sprite: SpriteId,
        change: impl FnOnce(&mut Sprite),
    ) -> Result<(), Error> {
        let place = self.place(sprite)?;
        let layer = &mut self.layers[place.layer];
        let before = layer.sprite(place.index);
        let mut after = before;
        change(&mut after);
        after.check()?;
        if after != (Sprite { position: after.position, ..before }) {
            layer.set(place.index, after);
        } else if after.position != before.position {
            return self.set_position(sprite, after.position);
        }
        Ok(())
    }

    /// Moves a sprite: a quicker [`Self::update`].
    #[inline]
    pub fn set_position(
        &mut self,
        sprite: SpriteId,
        position: impl Into<Vec2>,
    ) -> Result<(), Error> {
        let (place, position) = (self.place(sprite)?, position.into());
        finite("position", &position.to_array())?;
        let layer = &mut self.layers[place.layer];
        layer.positions[place.index] = position;
        layer.moved.insert(place.index);
        Ok(())
    }

    /// Has a sprite show something else.
    pub fn set_content<'a>(
        &mut self,
        sprite: SpriteId,
        content: impl Into<Content<'a>>,
    ) -> Result<(), Error> {
        let place = self.place(sprite)?;
        let layer = &mut self.layers[place.layer];
        layer.bodies[place.index].shown.set(content.into(), &mut self.art, self.time_s)?;
        layer.restyled.insert(place.index);
        Ok(())
    }

    /// The width and height of what a sprite shows, before any scaling.
    pub fn content_size(&self, sprite: SpriteId) -> Result<Vec2, Error> {
        let place = self.place(sprite)?;
        let shown = &self.layers[place.layer].bodies[place.index].shown;
        Ok(if shown.size == Vec2::ZERO { shown.area.size().max(Vec2::ZERO) } else { shown.size })
    }

    /// Starts a fade now.
    pub fn fade(&mut self, sprite: SpriteId, kind: FadeKind, length_s: f32) -> Result<(), Error> {
        let fade = Fade { kind, start_s: self.time_s as f32, length_s };
        self.update(sprite, |sprite| sprite.fade = Some(fade))
    }

    /// Moves a sprite to another layer, as if it had just been added there. Its handle stays good.
    pub fn set_layer(&mut self, sprite: SpriteId, layer: LayerId) -> Result<(), Error> {
        let place = self.place(sprite)?;
        self.layer_mut(layer)?;
        let body = self.layers[place.layer].remove(place.index);
        self.places[sprite] = Place { layer, index: self.layers[layer].insert(body) };
        Ok(())
    }

    /// A layer's place in the stack, or else the top.
    fn height(&self, layer: LayerId) -> usize {
        self.stack.iter().take_while(|&&other| other != layer).count()
    }

    fn stack_at(&mut self, height: usize, layer: LayerId) {
        self.stack.insert(height, layer);
        self.name_hashes.insert(height, hash(&self.layers[layer].name));
    }

    fn unstack(&mut self, layer: LayerId) {
        let height = self.height(layer);
        self.stack.remove(height);
        self.name_hashes.remove(height);
        self.watch.is_rearranged = true;
    }

    #[inline]
    fn place(&self, sprite: SpriteId) -> Result<Place, Error> {
        self.places.get(sprite).copied().ok_or(Error::Stale("sprite"))
    }

    fn layer_mut(&mut self, layer: LayerId) -> Result<&mut Layer, Error> {
        self.layers.get_mut(layer).ok_or(Error::Stale("layer"))
    }
}

fn hash(name: &str) -> u32 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(name.as_bytes());
    hasher.finish() as u32
}
