//! Flattens a map's tree of layers.

use std::collections::BTreeSet;

use glam::Vec2;
use lissom_format::map::{Grid, Layer, LayerKind, Object, Shape, Tile, pack, unpack};

use super::document::Node;
use super::objects::Templates;
use super::tilesets::{Picture, Tiles};
use super::{Result, cells, properties, within};
use crate::Fault;
use crate::compile::Sources;

/// Of all objects as they are compiled. A template or a repeated image makes many of few.
const MAX_OBJECT_BYTES: usize = 256 << 20;
const MAX_REPEATS: f32 = 65536.0;

pub(super) struct Importer<'a> {
    pub grid: Grid,
    pub tiles: Tiles,
    pub layers: Vec<Layer>,
    pub templates: Templates,
    pub sources: &'a Sources<'a>,
    parallax_origin: Vec2,
    object_bytes: usize,
    /// The index of each image layer, and whether it repeats along each axis.
    pictures: Vec<(usize, Picture<'a>, [bool; 2])>,
}

impl<'a> Importer<'a> {
    pub fn new(grid: Grid, parallax_origin: Vec2, tiles: Tiles, sources: &'a Sources) -> Self {
        let (layers, templates, object_bytes, pictures) = Default::default();
        Self { grid, tiles, layers, templates, sources, parallax_origin, object_bytes, pictures }
    }

    /// Adds all layers of a map.
    pub fn add_all(&mut self, map: Node) -> Result<()> {
        self.add_layers(map, None)?;
        // Only now do their images become tiles, which no cell with a stale id may find.
        for (index, picture, repeats) in std::mem::take(&mut self.pictures) {
            let id = self.tiles.add_picture(&picture)?;
            let copies = self.copies(id, &self.layers[index], repeats)?;
            copies.iter().try_for_each(|copy| self.count(copy))?;
            self.layers[index].objects = copies;
        }
        self.number_objects();
        Ok(())
    }

    fn add_layers(&mut self, parent: Node, group: Option<usize>) -> Result<()> {
        for node in parent.list("layers") {
            let part = format!("the layer `{}`", node.text("name"));
            let layer = self.layer(node, group).map_err(within(part))?;
            self.layers.push(layer);
            self.add_layers(node, Some(self.layers.len() - 1))?;
        }
        Ok(())
    }

    fn layer(&mut self, node: Node, group: Option<usize>) -> Result<Layer> {
        let top = Layer { visible: true, tint: [255; 4], parallax: [1.0; 2], ..Layer::default() };
        let above = group.map_or(&top, |group| &self.layers[group]);
        let tint = node.colour("tintcolor")?.unwrap_or([255; 4]);
        let tint = [0, 1, 2, 3].map(|at| scaled(tint[at], f32::from(above.tint[at]) / 255.0));
        let offset = node.pair("offsetx", "offsety", Vec2::ZERO)?;
        let parallax = node.pair("parallaxx", "parallaxy", Vec2::ONE)?;
        let mut layer = Layer {
            name: node.text("name").to_owned(),
            group,
            visible: above.visible && node.flag("visible", true)?,
            tint: faded(tint, node.number("opacity", 1.0)?),
            additive: match node.text("mode") {
                "" | "normal" => false,
                "add" => true,
                mode => return Err(Fault::Unsupported(format!("the blend mode `{mode}`"))),
            },
            offset: (offset + Vec2::from(above.offset)).into(),
            parallax: (parallax * Vec2::from(above.parallax)).into(),
            class: node.text("class").to_owned(),
            properties: properties::read(node, self.sources)?,
            ..Layer::default()
        };
        match node.text("type") {
            "group" => {}
            "tilelayer" => (layer.kind, layer.runs) = (LayerKind::Tiles, self.runs(node)?),
            "objectgroup" => {
                (layer.kind, layer.sorted_by_y) =
                    (LayerKind::Objects, node.text("draworder") != "index");
                for object in node.list("objects") {
                    let part = |fault| within(format!("the object {}", object.value["id"]))(fault);
                    let object = self.object(object, &layer).map_err(part)?;
                    self.count(&object)?;
                    layer.objects.push(object);
                }
            }
            "imagelayer" => {
                layer.kind = LayerKind::Image;
                // Before version 0.15, this was its offset.
                layer.offset = (node.pair("x", "y", Vec2::ZERO)? + Vec2::from(layer.offset)).into();
                let repeats = [node.flag("repeatx", false)?, node.flag("repeaty", false)?];
                let picture = Picture::of(node, self.sources)?;
                self.pictures.extend(picture.map(|picture| (self.layers.len(), picture, repeats)));
            }
            other => return Err(Fault::Unsupported(format!("the type `{other}`"))),
        }
        Ok(layer)
    }

    fn count(&mut self, object: &Object) -> Result<()> {
        self.object_bytes +=
            serde_json::to_vec(object).expect("an object has only text keys").len();
        if self.object_bytes > MAX_OBJECT_BYTES {
            return Err(Fault::TooLarge("its objects come to over 256 MiB".into()));
        }
        Ok(())
    }

    fn runs(&self, layer: Node) -> Result<Vec<i64>> {
        let runs = pack(&cells::read(layer, &self.grid)?);
        for (tile, _) in unpack(runs.iter().copied()).filter(|(tile, _)| tile.id() != 0) {
            self.tiles.get(tile.id())?;
        }
        Ok(runs)
    }

    /// An image layer's objects: enough to fill any view that lies within the map.
    fn copies(&self, id: u32, layer: &Layer, repeats: [bool; 2]) -> Result<Vec<Object>> {
        let (known, offset) = (self.tiles.get(id)?, Vec2::from(layer.offset));
        let [min, max] = self.grid.bounds();
        let shift =
            |middle: Vec2| (middle - self.parallax_origin) * (1.0 - Vec2::from(layer.parallax));
        let (least, most) = (shift(min).min(shift(max)), shift(min).max(shift(max)));
        let first =
            ((min - most - offset) / known.size).floor() * Vec2::from(repeats.map(f32::from));
        let end =
            Vec2::select(repeats.into(), ((max - least - offset) / known.size).ceil(), Vec2::ONE);
        let counts = end - first;
        if !counts.is_finite() || counts.max(Vec2::ONE).element_product() > MAX_REPEATS {
            let cause =
                format!("the layer `{}` repeats its image over {MAX_REPEATS} times", layer.name);
            return Err(Fault::TooLarge(cause));
        }
        let copy = |x: i32, y: i32| Object {
            shape: Shape::Tile,
            position: (offset + Vec2::new(x as f32, y as f32) * known.size).into(),
            size: known.size.into(),
            visible: true,
            look: Some(known.look(Tile(id), known.size, layer.tint)),
            ..Object::default()
        };
        let row = |y| (first.x as i32..end.x as i32).map(move |x| copy(x, y));
        Ok((first.y as i32..end.y as i32).flat_map(row).collect())
    }

    /// Gives an id of its own to each object that has none, as in maps from before version 0.11.
    fn number_objects(&mut self) {
        let objects = self.layers.iter().flat_map(|layer| &layer.objects);
        let mut highest = objects.map(|object| object.id).max().unwrap_or(0);
        let mut taken = BTreeSet::from([0]);
        let layers = self.layers.iter_mut().filter(|layer| layer.kind == LayerKind::Objects);
        for object in layers.flat_map(|layer| &mut layer.objects) {
            if !taken.insert(object.id) {
                highest = highest.saturating_add(1);
                object.id = highest;
            }
        }
    }
}

fn scaled(value: u8, by: f32) -> u8 {
    (f32::from(value) * by).round() as u8
}

pub(super) fn faded([red, green, blue, alpha]: [u8; 4], opacity: f32) -> [u8; 4] {
    [red, green, blue, scaled(alpha, opacity)]
}
