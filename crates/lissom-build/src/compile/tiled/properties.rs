//! Gives custom properties their types.

use lissom_format::map::Properties;
use serde_json::Value;

use super::document::Node;
use super::{Result, within};
use crate::compile::Sources;
use crate::json;

pub(super) fn read(owner: Node, sources: &Sources) -> Result<Properties> {
    // Before version 1.2, JSON held them by name.
    if let Some(named) = owner.value["properties"].as_object() {
        return Ok(named.clone());
    }
    let entry = |property: Node| {
        let name = property.text("name");
        let value = value(property, sources).map_err(within(format!("the property `{name}`")))?;
        Ok((name.to_owned(), value))
    };
    owner.list("properties").map(entry).collect()
}

fn value(property: Node, sources: &Sources) -> Result<Value> {
    let text = property.text("value");
    Ok(match property.text("type") {
        "int" | "object" | "float" => {
            let number = json::number(&property.value["value"]);
            match number.ok_or_else(|| property.wrong("value", "a number"))? {
                whole if (whole as i64) as f64 == whole => (whole as i64).into(),
                number => number.into(),
            }
        }
        "bool" => property.flag("value", false)?.into(),
        // A file that the game lacks is not the map's to miss.
        "file" => sources.find(property.file, text).unwrap_or(text).into(),
        "class" if !property.value["value"].is_object() => read(property, sources)?.into(),
        "list" => (property.list("items").chain(property.list("value")))
            .map(|item| value(item, sources))
            .collect::<Result<_>>()?,
        _ => property.value["value"].clone(),
    })
}
