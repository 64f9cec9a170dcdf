//! Sheets in JSON: TexturePacker, DragonBones, BMFont, msdf-atlas-gen and Tiled.

use serde_json::Value;

use super::{Found, Kind, Page};

/// Every format has one of these keys. Games hold much JSON, and a search is cheaper than a parse.
const TELLING_KEYS: [&str; 5] =
    ["\"frames\"", "\"SubTexture\"", "\"chars\"", "\"glyphs\"", "\"tilewidth\""];

/// A JSON pointer, such as `/meta/image`.
type Pointer = String;

pub struct Document {
    pub root: Value,
    pub found: Found<Pointer>,
}

impl Document {
    pub fn read(text: &str) -> Option<Self> {
        TELLING_KEYS.iter().find(|key| text.contains(*key))?;
        let root: Value = serde_json::from_str(text).ok()?;
        let readers = [texture_packer, dragon_bones, bmfont, msdf_font, tiled];
        let found = readers.iter().find_map(|read| read(&root))?;
        Some(Self { root, found })
    }

    pub fn renamed(mut self, page: usize, image: &str) -> Vec<u8> {
        if let Some(name) = self.root.pointer_mut(&self.found.places[page]) {
            *name = image.into();
        }
        self.root.to_string().into_bytes()
    }
}

fn page_at(root: &Value, pointer: Pointer, data: bool) -> (Page, Pointer) {
    (Page { data, ..Page::named(root.pointer(&pointer).and_then(Value::as_str)) }, pointer)
}

/// The values of an array or an object.
pub fn members(value: &Value) -> impl Iterator<Item = &Value> {
    let values = value.as_object().into_iter().flat_map(|object| object.values());
    value.as_array().into_iter().flatten().chain(values)
}

/// For each page of a TexturePacker sheet, the pointers to its description and to its frames.
pub fn texture_packer_pages(root: &Value) -> Vec<(Pointer, Pointer)> {
    match root["textures"].as_array() {
        Some(textures) => (0..textures.len())
            .map(|index| (format!("/textures/{index}"), format!("/textures/{index}/frames")))
            .collect(),
        None => vec![("/meta".into(), "/frames".into())],
    }
}

fn texture_packer(root: &Value) -> Option<Found<Pointer>> {
    let (mut pages, mut normal_maps, mut scalable) = (Vec::new(), Vec::new(), true);
    for (about_pointer, frames_pointer) in texture_packer_pages(root) {
        let frames = root.pointer(&frames_pointer)?;
        members(frames).next()?["frame"]["w"].as_f64()?;
        let about = root.pointer(&about_pointer).unwrap_or(&Value::Null);
        let (mut page, pointer) = page_at(root, format!("{about_pointer}/image"), false);
        page.premultiplied = ["premultiplyAlpha", "premultipliedAlpha", "pma"]
            .iter()
            .any(|key| about[key] == true || root["meta"][key] == true);
        pages.push((page, pointer));
        if about["normalMap"].as_str().is_some_and(|name| !name.is_empty()) {
            normal_maps.push(page_at(root, format!("{about_pointer}/normalMap"), true));
        }
        // Polygons interlock, so a frame's rectangle holds parts of its neighbours.
        scalable &= members(frames).all(|frame| frame["vertices"].is_null())
            && members(&about["slices"]).next().is_none();
    }
    scalable &= normal_maps.is_empty();
    let mut found = Found::new(Kind::TexturePacker, pages.into_iter().chain(normal_maps))?;
    found.sheet.scalable = scalable;
    Some(found)
}

fn dragon_bones(root: &Value) -> Option<Found<Pointer>> {
    root["SubTexture"].as_array()?;
    Found::new(Kind::DragonBones, [page_at(root, "/imagePath".into(), false)])
}

fn bmfont(root: &Value) -> Option<Found<Pointer>> {
    root.get("chars")?;
    let field = &root["distanceField"];
    let data =
        root.get("common")?["packed"] == 1 || field.is_object() && field["fieldType"] != "none";
    let pages = root["pages"].as_array()?.iter().enumerate().map(|(index, page)| {
        let key = if page.is_object() { "/file" } else { "" };
        page_at(root, format!("/pages/{index}{key}"), data)
    });
    Found::new(Kind::BmFont, pages)
}

/// The format does not name its image.
fn msdf_font(root: &Value) -> Option<Found<Pointer>> {
    root["atlas"]["width"].as_f64()?;
    let data = root["atlas"]["type"].as_str()?.ends_with("sdf");
    Found::new(Kind::MsdfFont, [page_at(root, "/atlas/image".into(), data)])
}

fn tiled(root: &Value) -> Option<Found<Pointer>> {
    fn collect(node: &Value, pointer: &str, pages: &mut Vec<(Page, Pointer)>) {
        if let page @ Page { image: Some(_), .. } = Page::named(node["image"].as_str()) {
            let data = node["transparentcolor"].is_string();
            pages.push((Page { data, ..page }, format!("{pointer}/image")));
        }
        for key in ["tilesets", "tiles", "layers"] {
            for (index, child) in node[key].as_array().into_iter().flatten().enumerate() {
                collect(child, &format!("{pointer}/{key}/{index}"), pages);
            }
        }
    }
    root["tilewidth"].as_f64()?;
    let mut pages = Vec::new();
    collect(root, "", &mut pages);
    Found::new(Kind::Tiled, pages)
}
