//! Sheets in JSON: TexturePacker, DragonBones, BMFont, msdf-atlas-gen and Tiled.

use serde_json::Value;

use super::{Kind, Page, Sheet};

/// Every format has one of these keys. Games hold much JSON, and a search is cheaper than a parse.
const TELLING_KEYS: [&str; 5] =
    ["\"frames\"", "\"SubTexture\"", "\"chars\"", "\"glyphs\"", "\"tilewidth\""];

/// A JSON pointer, such as `/meta/image`.
type Pointer = String;

pub struct Document {
    pub root: Value,
    pub sheet: Sheet,
}

impl Document {
    pub fn read(text: &str) -> Option<Self> {
        TELLING_KEYS.iter().find(|key| text.contains(*key))?;
        let root: Value = serde_json::from_str(text).ok()?;
        let readers = [texture_packer, dragon_bones, bmfont, msdf_font, tiled];
        let sheet = readers.iter().find_map(|read| read(&root))?;
        Some(Self { root, sheet })
    }
}

fn page(name: &Value, data: bool) -> Page {
    Page { data, ..Page::named(name.as_str()) }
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

fn texture_packer(root: &Value) -> Option<Sheet> {
    let (mut pages, mut normal_maps, mut scalable) = (Vec::new(), Vec::new(), true);
    for (about_pointer, frames_pointer) in texture_packer_pages(root) {
        let frames = root.pointer(&frames_pointer)?;
        members(frames).next()?["frame"].get("w")?;
        let about = root.pointer(&about_pointer).unwrap_or(&Value::Null);
        let keys = ["premultiplyAlpha", "premultipliedAlpha", "pma"];
        let premultiplied = keys.iter().any(|key| about[key] == true || root["meta"][key] == true);
        pages.push(Page { premultiplied, ..page(&about["image"], false) });
        if about["normalMap"].as_str().is_some_and(|name| !name.is_empty()) {
            normal_maps.push(page(&about["normalMap"], true));
        }
        // Polygons interlock, so a frame's rectangle holds parts of its neighbours.
        scalable &= members(frames).all(|frame| frame["vertices"].is_null())
            && members(&about["slices"]).next().is_none();
    }
    scalable &= normal_maps.is_empty();
    let mut sheet = Sheet::new(Kind::TexturePacker, pages.into_iter().chain(normal_maps))?;
    sheet.scalable = scalable;
    Some(sheet)
}

fn dragon_bones(root: &Value) -> Option<Sheet> {
    root["SubTexture"].as_array()?;
    Sheet::new(Kind::DragonBones, [page(&root["imagePath"], false)])
}

fn bmfont(root: &Value) -> Option<Sheet> {
    root.get("chars")?;
    let field = &root["distanceField"];
    let data =
        root.get("common")?["packed"] == 1 || field.is_object() && field["fieldType"] != "none";
    let names = root["pages"].as_array()?.iter().map(|entry| entry.get("file").unwrap_or(entry));
    Sheet::new(Kind::BmFont, names.map(|name| page(name, data)))
}

/// The format does not name its image.
fn msdf_font(root: &Value) -> Option<Sheet> {
    root["atlas"]["width"].as_f64()?;
    let data = root["atlas"]["type"].as_str()?.ends_with("sdf");
    Sheet::new(Kind::MsdfFont, [page(&root["atlas"]["image"], data)])
}

fn tiled(root: &Value) -> Option<Sheet> {
    fn collect(node: &Value, pages: &mut Vec<Page>) {
        let own = page(&node["image"], node["transparentcolor"].is_string());
        pages.extend(own.image.is_some().then_some(own));
        for key in ["tilesets", "tiles", "layers"] {
            node[key].as_array().into_iter().flatten().for_each(|child| collect(child, pages));
        }
    }
    root["tilewidth"].as_f64()?;
    let mut pages = Vec::new();
    collect(root, &mut pages);
    Sheet::new(Kind::Tiled, pages)
}
