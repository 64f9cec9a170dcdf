//! Places objects in the world.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::Vec2;
use lissom_format::map::{Layer, Look, Object, Orientation, Properties, Shape, Tile};
use serde_json::Value;

use super::document::{Document, Node};
use super::layers::{Importer, faded};
use super::tilesets::Known;
use super::{Result, properties, within};
use crate::Fault;
use crate::compile::Sources;

/// Each template's object, with its tile as the map numbers it, and its properties.
pub(super) type Templates = BTreeMap<String, (Value, Properties)>;

impl Importer<'_> {
    pub fn object(&mut self, own: Node, layer: &Layer) -> Result<Object> {
        let (mut fields, mut inherited) = self.template(own)?;
        fields
            .as_object_mut()
            .expect("an object")
            .extend(own.value.as_object().cloned().unwrap_or_default());
        let (node, grid) = (Node { value: &fields, ..own }, self.grid);
        let to_world = |point: Vec2| {
            // On an isometric map, both axes count a cell as long as it is high.
            let is_slanted = grid.orientation == Orientation::Isometric;
            let point = if is_slanted { grid.project(point / grid.extent().y) } else { point };
            point + Vec2::from(layer.offset)
        };
        let mut object = plain(node, to_world, self.sources)?;
        let tile = Tile(node.whole("gid", 0)?);
        if tile.id() != 0 {
            let known = self.tiles.get(tile.id())?;
            let given = Vec2::from(object.size);
            let size = Vec2::select(given.cmpeq(Vec2::ZERO), known.size, given);
            let tint = faded(layer.tint, node.number("opacity", 1.0)?);
            (object.shape, object.points, object.size) = (Shape::Tile, Vec::new(), size.into());
            object.look = Some(known.look(tile, size, tint));
            if object.class.is_empty() {
                object.class = known.kind.class.clone();
            }
            inherited = known.kind.properties.clone().into_iter().chain(inherited).collect();
        }
        inherited.append(&mut object.properties);
        Ok(Object { properties: inherited, ..object })
    }

    fn template(&mut self, object: Node) -> Result<(Value, Properties)> {
        let name = object.text("template");
        if name.is_empty() {
            return Ok((Properties::new().into(), Properties::new()));
        }
        let vacant = match self.templates.entry(name.to_owned()) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(vacant) => vacant,
        };
        let file = Document::open(object, name, self.sources)?;
        let (set, object) = (file.root().get("tileset"), file.root().get("object"));
        let empty = || Fault::damaged(format_args!("the template {name} has no object"));
        let mut fields = object.value.as_object().ok_or_else(empty)?.clone();
        let tile = object.whole("gid", 0_u32).map_err(within(name))?;
        if Tile(tile).id() != 0 {
            let source = set.text("source");
            let path = self.sources.find(&file.path, source);
            let path = path.ok_or_else(|| Fault::Missing(source.to_owned()))?;
            let foreign =
                || Fault::damaged(format_args!("{name} needs {path}, which the map does not list"));
            let shift = self
                .tiles
                .first_id(path)
                .ok_or_else(foreign)?
                .wrapping_sub(set.whole("firstgid", 1)?);
            fields.insert("gid".into(), tile.wrapping_add(shift).into());
        }
        fields.remove("properties");
        let properties = properties::read(object, self.sources).map_err(within(name))?;
        Ok(vacant.insert((fields.into(), properties)).clone())
    }
}

impl Known {
    /// How it is shown in an object's box.
    pub fn look(&self, tile: Tile, size: Vec2, tint: [u8; 4]) -> Look {
        let stretch = size / self.size;
        let scale = if self.fits { Vec2::splat(stretch.min_element()) } else { stretch };
        let anchor = 0.5 + (self.alignment - 0.5) * stretch / scale - self.offset / self.size;
        let flip = [tile.has(Tile::FLIP_X), tile.has(Tile::FLIP_Y)];
        // Tiled mirrors a picture within its box.
        let anchor = [0, 1].map(|axis| if flip[axis] { 1.0 - anchor[axis] } else { anchor[axis] });
        Look { tile: tile.id(), anchor, scale: scale.into(), flip, tint }
    }
}

/// An object without its template or its tile.
pub(super) fn plain(
    node: Node,
    to_world: impl Fn(Vec2) -> Vec2,
    sources: &Sources,
) -> Result<Object> {
    let at = node.pair("x", "y", Vec2::ZERO)?;
    let size = node.pair("width", "height", Vec2::ZERO)?;
    let (position, rotation) = (to_world(at), node.number("rotation", 0.0)?.to_radians());
    let shapes = [
        ("polygon", Shape::Polygon),
        ("polyline", Shape::Polyline),
        ("ellipse", Shape::Ellipse),
        ("capsule", Shape::Capsule),
        ("point", Shape::Point),
        ("text", Shape::Text),
    ];
    let is_set = |(key, _): &(&str, Shape)| node.has(key) && node.value[key] != false;
    let (key, shape) = shapes.into_iter().find(is_set).unwrap_or_default();
    let points = match shape {
        Shape::Point => Vec::new(),
        Shape::Polygon | Shape::Polyline => {
            node.list(key).map(|point| point.pair("x", "y", Vec2::ZERO)).collect::<Result<_>>()?
        }
        _ => vec![Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)],
    };
    let place = |point: Vec2| {
        let from_position =
            if shape == Shape::Text { point } else { to_world(at + point) - position };
        (position + Vec2::from_angle(rotation).rotate(from_position)).into()
    };
    Ok(Object {
        id: node.whole("id", 0)?,
        name: node.text("name").to_owned(),
        shape,
        position: position.into(),
        size: size.into(),
        rotation,
        visible: node.flag("visible", true)?,
        points: points.into_iter().map(place).collect(),
        text: node.get("text").text("text").to_owned(),
        look: None,
        class: node.class().to_owned(),
        properties: properties::read(node, sources)?,
    })
}
