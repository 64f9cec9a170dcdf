//! Sheets in XML: BMFont, Starling and Tiled.

use roxmltree::Node;

use super::{Kind, Page, Sheet};

pub fn find(text: &str) -> Option<Sheet> {
    // Games hold much XML, and a search is far cheaper than a parse.
    ["<page", "<image", "<TextureAtlas"].iter().find(|tag| text.contains(*tag))?;
    let document = crate::xml::parse(text).ok()?;
    let root = document.root_element();
    let all = |tag: &'static str| root.descendants().filter(move |node| node.has_tag_name(tag));
    let page = |node: Node, attribute: &str, data: bool| {
        let name = node.attribute(attribute)?;
        let premultiplied = node.attribute("premultipliedAlpha") == Some("true");
        Some(Page { data, premultiplied, ..Page::named(Some(name)) })
    };
    match root.tag_name().name() {
        "font" => {
            let data = all("common").any(|node| node.attribute("packed") == Some("1"))
                || all("distanceField").any(|node| node.attribute("fieldType") != Some("none"));
            Sheet::new(Kind::BmFont, all("page").filter_map(|node| page(node, "file", data)))
        }
        "TextureAtlas" => Sheet::new(Kind::Starling, page(root, "imagePath", false)),
        "map" | "tileset" => {
            let image = |node| page(node, "source", node.has_attribute("trans"));
            Sheet::new(Kind::Tiled, all("image").filter_map(image))
        }
        _ => None,
    }
}
