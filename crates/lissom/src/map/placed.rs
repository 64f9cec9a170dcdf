//! Puts a map into a scene.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{Grid, LayerKind, Look, MapData, Object, TileKind, TileStyle, TilemapId, unpack};
use crate::{
    Assets, Blend, Content, Error, LayerId, LayerOptions, Order, Rect, Scene, Sprite, SpriteId,
};

/// A map in a scene.
#[derive(Debug)]
pub struct Map {
    data: MapData,
    tilemap: TilemapId,
    /// One for each of the data's layers that has been added. A group has none.
    layers: Vec<Option<LayerId>>,
    /// What each tile shows, by its id.
    contents: BTreeMap<u32, Content<'static>>,
    /// By the object's id.
    sprites: BTreeMap<u32, SpriteId>,
}

impl Map {
    /// Puts a map's layers above all that the scene has. A layer whose name is taken gets a `'`
    /// after it there. The textures are requested when they are first in view.
    pub fn add(scene: &mut Scene, assets: &Assets, data: MapData) -> Result<Self, Error> {
        let tilemap = scene.add_tilemap(data.grid)?;
        let (layers, contents, sprites) = Default::default();
        let mut map = Self { data, tilemap, layers, contents, sprites };
        match map.define_tiles(scene, assets).and_then(|()| map.add_layers(scene)) {
            Ok(()) => Ok(map),
            Err(error) => map.remove(scene).and(Err(error)),
        }
    }

    /// Takes the map's layers out of the scene, with all sprites in them.
    pub fn remove(self, scene: &mut Scene) -> Result<(), Error> {
        // The game may have removed some itself.
        self.layers.into_iter().flatten().for_each(|layer| _ = scene.remove_layer(layer));
        for content in self.contents.into_values() {
            if let Content::Flipbook { flipbook, .. } = content {
                _ = scene.art_mut().remove_flipbook(flipbook);
            }
        }
        scene.remove_tilemap(self.tilemap)
    }

    /// The map as it was built: its objects, its tiles, and the properties of everything.
    pub fn data(&self) -> &MapData {
        &self.data
    }

    /// Where its cells are.
    pub fn grid(&self) -> &Grid {
        &self.data.grid
    }

    /// Its tilemap, to give more tiles or layers to.
    pub fn tilemap(&self) -> TilemapId {
        self.tilemap
    }

    /// The lowest of its layers with a name.
    pub fn layer(&self, name: &str) -> Result<LayerId, Error> {
        let named = self.data.layers.iter().zip(&self.layers).filter(|(data, _)| data.name == name);
        named.filter_map(|(_, id)| *id).next().ok_or_else(|| Error::MissingLayer(name.to_owned()))
    }

    /// The sprite that shows a tile object.
    pub fn sprite(&self, object: &Object) -> Option<SpriteId> {
        self.sprites.get(&object.id).copied()
    }

    /// The image or flipbook of the tile with an id, to show on a sprite.
    pub fn content(&self, id: u32) -> Result<Content<'static>, Error> {
        self.contents.get(&id).copied().ok_or(Error::UnknownTile(id))
    }

    fn define_tiles(&mut self, scene: &mut Scene, assets: &Assets) -> Result<(), Error> {
        let image =
            |id| assets.image(&self.data.tile_kind(id).ok_or(Error::UnknownTile(id))?.image);
        for TileKind { id, at: [left, top, width, height], frames, .. } in &self.data.tiles {
            let frame = |&[id, ms]: &[u32; 2]| Ok((image(id)?, f64::from(ms) / 1000.0));
            let frames = frames.iter().map(frame).collect::<Result<Vec<_>, Error>>()?;
            let content: Content = match frames[..] {
                [] => image(*id)?.into(),
                _ => scene.art_mut().add_timed_flipbook(&frames)?.into(),
            };
            self.contents.insert(*id, content);
            scene.define_tile(
                self.tilemap,
                *id,
                content,
                Rect::new([*left, *top], [*width, *height]),
            )?;
        }
        Ok(())
    }

    fn add_layers(&mut self, scene: &mut Scene) -> Result<(), Error> {
        // Tiled allows any number of one name, so each search goes on from the last.
        let mut last_names = BTreeMap::new();
        for layer in &self.data.layers {
            let name = last_names.entry(&layer.name).or_insert_with(|| layer.name.clone());
            while scene.layer(name).is_some() {
                name.push('\'');
            }
            let blend = if layer.additive { Blend::Additive } else { Blend::Normal };
            let style = TileStyle { tint: layer.tint, blend, offset: layer.offset.into() };
            let order = if layer.sorted_by_y { Order::Y } else { Order::Depth };
            let added = match layer.kind {
                LayerKind::Group => None,
                LayerKind::Tiles => Some(scene.add_tile_layer(self.tilemap, name, style)?),
                _ => Some(scene.add_layer(name, LayerOptions { order, ..Default::default() })?),
            };
            self.layers.push(added);
            let Some(id) = added else { continue };
            scene.show_layer(id, layer.visible)?;
            scene.set_parallax(id, layer.parallax, self.data.parallax_origin)?;
            if layer.kind == LayerKind::Tiles {
                scene.set_tiles(id, self.data.grid.first, unpack(layer.runs.iter().copied()))?;
            }
            for object in &layer.objects {
                let Some(look) = object.look else { continue };
                let sprite = Sprite { blend, ..settings(object, look) };
                let pickable = layer.kind == LayerKind::Objects;
                let sprite =
                    scene.add(id, self.content(look.tile)?, Sprite { pickable, ..sprite })?;
                if pickable {
                    self.sprites.insert(object.id, sprite);
                }
            }
        }
        Ok(())
    }
}

fn settings(object: &Object, look: Look) -> Sprite {
    Sprite {
        anchor: Vec2::from(look.anchor),
        scale: Vec2::from(look.scale),
        rotation: object.rotation,
        flip_x: look.flip[0],
        flip_y: look.flip[1],
        tint: look.tint,
        visible: object.visible,
        ..Sprite::at(object.position)
    }
}
