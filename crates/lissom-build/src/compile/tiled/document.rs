//! Reads Tiled's XML and JSON as one kind of tree, which has the shape of its JSON.

use glam::Vec2;
use serde_json::{Map, Value};

use super::{Result, within};
use crate::compile::Sources;
use crate::{Fault, json, xml};

/// A map, a tileset or a template.
pub(super) struct Document {
    pub path: String,
    root: Value,
}

/// An element of a document. XML gives every value as text, so numbers are parsed on demand.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub value: &'a Value,
    /// The logical path of its file, from which the names in it start.
    pub file: &'a str,
}

impl Document {
    pub fn parse(path: &str, bytes: &[u8]) -> Result<Self> {
        let root = match xml::decode(bytes).trim_start() {
            "" => return Err(Fault::damaged("it is empty")),
            json if json.starts_with('{') => serde_json::from_str(json).map_err(Fault::damaged)?,
            text => from_xml(xml::parse(text)?.root_element()),
        };
        Ok(Self { path: path.to_owned(), root })
    }

    /// Reads the file that a node names.
    pub fn open(from: Node, name: &str, sources: &Sources) -> Result<Self> {
        let path = sources.find(from.file, name).ok_or_else(|| Fault::Missing(name.to_owned()))?;
        Self::parse(path, &sources.read(path)?).map_err(within(path))
    }

    pub fn root(&self) -> Node<'_> {
        Node { value: &self.root, file: &self.path }
    }
}

fn from_xml(element: roxmltree::Node) -> Value {
    let attributes = element.attributes().map(|it| (it.name().to_owned(), it.value().into()));
    let mut fields: Map<_, _> = attributes.collect();
    let name = element.tag_name().name();
    let text: String =
        element.children().filter(|it| it.is_text()).flat_map(|it| it.text()).collect();
    match name {
        "data" | "chunk" => _ = fields.insert("data".into(), text.into()),
        "text" => _ = fields.insert("text".into(), text.into()),
        "property" | "item" => _ = fields.entry("value").or_insert(text.into()),
        "layer" => _ = fields.insert("type".into(), "tilelayer".into()),
        "objectgroup" | "imagelayer" | "group" => _ = fields.insert("type".into(), name.into()),
        _ => {}
    }
    for child in element.children().filter(|child| child.is_element()) {
        let tag = child.tag_name().name();
        let list = match (name, tag) {
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => "layers",
            ("map", "tileset") => "tilesets",
            ("objectgroup", "object") => "objects",
            ("tileset", "tile") => "tiles",
            ("data", "chunk") => "chunks",
            (_, "item") => "items",
            _ => "",
        };
        if let ("data" | "chunk", "tile") = (name, tag) {
            push(&mut fields, "data", child.attribute("gid").unwrap_or("0").into());
        } else if !list.is_empty() {
            push(&mut fields, list, from_xml(child));
        } else {
            adopt(&mut fields, child);
        }
    }
    fields.into()
}

fn push(fields: &mut Map<String, Value>, key: &str, item: Value) {
    match fields.get_mut(key).and_then(Value::as_array_mut) {
        Some(items) => items.push(item),
        None => _ = fields.insert(key.into(), vec![item].into()),
    }
}

/// Adds an element that its parent has one of.
fn adopt(fields: &mut Map<String, Value>, child: roxmltree::Node) {
    let tag = child.tag_name().name();
    let value = match tag {
        "properties" | "animation" => {
            child.children().filter(|item| item.is_element()).map(from_xml).collect()
        }
        "ellipse" | "point" | "capsule" => true.into(),
        "polygon" | "polyline" => {
            let point = |pair: &str| {
                let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
                serde_json::json!({ "x": x, "y": y })
            };
            child.attribute("points").unwrap_or_default().split_whitespace().map(point).collect()
        }
        "image" => {
            let key = child.attribute("trans");
            fields.extend(key.map(|colour| ("transparentcolor".to_owned(), colour.into())));
            let embedded = child.first_element_child().map(|_| "data:");
            child.attribute("source").or(embedded).unwrap_or_default().into()
        }
        _ => from_xml(child),
    };
    match value {
        Value::Object(data) if tag == "data" => fields.extend(data),
        _ => _ = fields.insert(tag.into(), value),
    }
}

impl<'a> Node<'a> {
    /// A field, which is null if it is absent.
    pub fn get(self, key: &str) -> Self {
        Self { value: &self.value[key], ..self }
    }

    pub fn has(self, key: &str) -> bool {
        !self.value[key].is_null()
    }

    /// The items of a field that is a list.
    pub fn list(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.value[key].as_array().into_iter().flatten().map(move |value| Self { value, ..self })
    }

    /// A field that is text, which is empty if it is absent.
    pub fn text(self, key: &str) -> &'a str {
        self.value[key].as_str().unwrap_or_default()
    }

    /// The class of a tile or an object, which has had two names.
    pub fn class(self) -> &'a str {
        Some(self.text("class")).filter(|class| !class.is_empty()).unwrap_or(self.text("type"))
    }

    pub fn number(self, key: &str, default: f32) -> Result<f32> {
        self.read(key, Some(default), "a number", |number| {
            Some(number as f32).filter(|number| number.is_finite())
        })
    }

    pub fn pair(self, x: &str, y: &str, default: Vec2) -> Result<Vec2> {
        Ok(Vec2::new(self.number(x, default.x)?, self.number(y, default.y)?))
    }

    pub fn whole<T: TryFrom<i64>>(self, key: &str, default: T) -> Result<T> {
        self.read(key, Some(default), "a whole number in range", to_whole)
    }

    pub fn required<T: TryFrom<i64>>(self, key: &str) -> Result<T> {
        self.read(key, None, "a whole number in range", to_whole)
    }

    pub fn flag(self, key: &str, default: bool) -> Result<bool> {
        match &self.value[key] {
            Value::Bool(flag) => Ok(*flag),
            Value::String(word) if word == "true" || word == "false" => Ok(word == "true"),
            _ => self.read(key, Some(default), "true or false", |number| Some(number != 0.0)),
        }
    }

    /// Red, green, blue and alpha, from `#aarrggbb` or `#rrggbb`.
    pub fn colour(self, key: &str) -> Result<Option<[u8; 4]>> {
        let digits = self.text(key).trim().trim_start_matches('#');
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (0, _) => Ok(None),
            (6, Ok(rgb)) => Ok(Some((rgb << 8 | 255).to_be_bytes())),
            (8, Ok(argb)) => Ok(Some(argb.rotate_left(8).to_be_bytes())),
            _ => Err(self.wrong(key, "a colour")),
        }
    }

    fn read<T>(
        self,
        key: &str,
        default: Option<T>,
        wanted: &str,
        convert: impl Fn(f64) -> Option<T>,
    ) -> Result<T> {
        match &self.value[key] {
            Value::Null => {
                default.ok_or_else(|| Fault::damaged(format_args!("`{key}` is missing")))
            }
            value => json::number(value).and_then(convert).ok_or_else(|| self.wrong(key, wanted)),
        }
    }

    pub fn wrong(self, key: &str, wanted: &str) -> Fault {
        Fault::damaged(format_args!("`{key}` is {:.40}, not {wanted}", self.value[key].to_string()))
    }
}

pub(super) fn to_whole<T: TryFrom<i64>>(number: f64) -> Option<T> {
    T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0)
}
