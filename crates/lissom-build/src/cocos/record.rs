//! The records of assets, in the engine's compiled JSON.
//!
//! A file starts with five shared slots: version, ids, strings, classes and masks. Six more hold one
//! asset: instances, their types, references, and the owners, keys and ids of its dependencies. A
//! pack has a list of such sections instead, or is an object that lists assets of one type.

use std::ops::Range;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::bytes::Regex;
use serde_json::{Value, json};

use super::{Bundle, Stop, id};
use crate::survey::Asset;

/// What Lissom needs of one copy of an asset's record.
#[derive(Default)]
pub(super) struct Record {
    pub id: String,
    /// The position of its file among the assets.
    pub file: usize,
    pub class: String,
    pub name: Option<String>,
    /// The assets that it uses, each with the property that holds it.
    pub uses: Vec<(String, String)>,
    /// The data of a class that serialises itself, as images, textures and sprite frames do.
    pub content: Value,
    /// For an image: where in the file its list of formats lies.
    pub formats_at: Option<Range<usize>>,
}

/// Only this text is rewritten, so that every number in a file keeps its spelling.
static FORMATS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"\{\s*"fmt"\s*:\s*"([^"]*)"\s*,\s*"w"|["|]([\d@_]+),\d{4},\d{4},\d{5},\d{5},[01],"#,
    )
    .expect("a valid pattern")
});

impl Record {
    /// An image's list of formats. Version 2.4 has no images apart from its textures.
    pub fn formats(&self) -> Option<&str> {
        match self.class.as_str() {
            "cc.ImageAsset" => self.content["fmt"].as_str(),
            "cc.Texture2D" => self.content.as_str()?.split(',').next(),
            _ => None,
        }
    }
}

pub(super) fn read_all(assets: &[Asset], bundles: &[Bundle]) -> Result<Vec<Record>, Stop> {
    let mut files = Vec::new();
    for bundle in bundles {
        for (id, part) in &bundle.imports {
            // Animation clips have a binary format, and hold no image's record.
            let is_json =
                |file: &&usize| assets[**file].path.ends_with(".json") && part.files.len() == 1;
            files.extend(part.files.iter().filter(is_json).map(|&file| (file, bundle.members(id))));
        }
    }
    let read = |(file, members): (usize, Vec<String>)| {
        let (path, bytes) = (&assets[file].path, assets[file].blob.read()?);
        let json = serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes));
        let records =
            json.ok().and_then(|json| parse(&json)).filter(|all| all.len() == members.len());
        let mut records = records
            .ok_or_else(|| Stop::Unknown(format!("{path} is not a record that Lissom can read")))?;
        for (record, id) in records.iter_mut().zip(members) {
            (record.id, record.file) = (id, file);
        }
        locate_formats(&mut records, &bytes);
        Ok(records)
    };
    let records: Vec<_> = files.into_par_iter().map(read).collect();
    Ok(records.into_iter().collect::<Result<Vec<_>, Stop>>()?.into_iter().flatten().collect())
}

/// Leaves them unlocated if anything else in the file looks like a list of formats.
fn locate_formats(records: &mut [Record], bytes: &[u8]) {
    let images: Vec<_> = records.iter_mut().filter(|record| record.formats().is_some()).collect();
    let found: Vec<_> =
        FORMATS.captures_iter(bytes).filter_map(|found| found.get(1).or(found.get(2))).collect();
    if images
        .iter()
        .map(|image| image.formats().map(str::as_bytes))
        .eq(found.iter().map(|text| Some(text.as_bytes())))
    {
        images
            .into_iter()
            .zip(found)
            .for_each(|(image, text)| image.formats_at = Some(text.range()));
    }
}

fn parse(json: &Value) -> Option<Vec<Record>> {
    let texture = |content| Record { class: "cc.Texture2D".into(), content, ..Record::default() };
    match (json["type"].as_str(), &json["data"]) {
        (Some("cc.Texture2D"), Value::String(all)) => {
            Some(all.split('|').map(|one| texture(one.into())).collect())
        }
        (Some("cc.Texture2D"), Value::Array(all)) => Some(
            all.iter().map(|one| texture(json!({ "base": one[0], "mipmaps": one[1] }))).collect(),
        ),
        (Some("cc.ImageAsset"), Value::Array(all)) => {
            all.iter().map(|one| parse(one)?.pop()).collect()
        }
        // An animation clip as text.
        _ if json.get("document").is_some() => Some(vec![Record::default()]),
        _ => match json.as_array().filter(|_| json[0] == 1)?.get(5..)? {
            [Value::Array(sections)] => {
                sections.iter().map(|own| section(json, own.as_array()?)).collect()
            }
            own => Some(vec![section(json, own)?]),
        },
    }
}

fn section(shared: &Value, own: &[Value]) -> Option<Record> {
    let [instances, types, _, _, keys, ids, ..] = own else { return None };
    let [shared_ids, strings, classes, masks] = [1, 2, 3, 4].map(|slot| &shared[slot]);
    // A last number is the root's position, complemented if the asset has a native file.
    let instances = instances.as_array()?;
    let root_at = instances.last()?.as_i64().map(|at| at.max(!at) as usize);
    let root = instances.get(root_at.unwrap_or(0))?;
    let typed = types.as_array().map_or(0, Vec::len);
    let first_typed = (instances.len() - usize::from(root_at.is_some())).checked_sub(typed)?;

    let mut record = Record::default();
    if let Some(position) = root_at.unwrap_or(0).checked_sub(first_typed) {
        record.class = item(classes, &types[position]).as_str().unwrap_or_default().to_owned();
        record.name = root["name"].as_str().map(str::to_owned);
        record.content = root.clone();
    } else {
        let mask = item(masks, &root[0]).as_array()?;
        let class = item(classes, mask.first()?);
        record.class = class[0].as_str()?.to_owned();
        let mut keys = mask.iter().enumerate().take(mask.len() - 1).skip(1);
        let name_at = keys.find(|(_, key)| item(&class[1], key) == "_name");
        record.name = name_at.and_then(|(at, _)| root[at].as_str()).map(str::to_owned);
    }
    for (position, used) in ids.as_array()?.iter().enumerate() {
        let key = item(strings, &keys[position]).as_str().unwrap_or_default();
        let used = used.as_str().or(item(shared_ids, used).as_str())?;
        record.uses.push((key.to_owned(), id::expand(used)));
    }
    Some(record)
}

/// The item that a number points to, or null.
fn item<'a>(list: &'a Value, position: &Value) -> &'a Value {
    position.as_u64().map_or(&Value::Null, |position| &list[position as usize])
}
