//! What pages, manifests and materials say about other files.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::image::protect::DataKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Claim {
    /// A checksum of the file is written here, so not a byte of it may change.
    Pinned,
    Data(DataKind),
    /// Something other than the game's loader fetches the file by its path.
    Linked,
}

/// A file's name as another file writes it, and what is claimed of it.
pub(crate) type Mention = (String, Claim);

pub(crate) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"<[a-zA-Z](?:[^<>"']|"[^"]*"|'[^']*')*>"#));
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)\s(?:src|href|poster|data|content|srcset|imagesrcset)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"#,
    )
});
static INTEGRITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\sintegrity\s*="));
static CSS_URL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)\burl\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))|["']([^"'\n]+)["']\s+(?:[\d.]+(?:x|dppx)\b|type\()|(?:@import|image-set\()\s*["']([^"']+)"#,
    )
});
/// `"path": "sha384-…"` as in import maps, and an address beside `integrity` as in `fetch` or Workbox.
static HASH_IN_CODE: LazyLock<Regex> = LazyLock::new(|| {
    let (path, hash) =
        (r#"["']([^"'\s]+\.\w+)(?:\?[^"'\s]*)?["']"#, r#"["']sha(?:256|384|512)-[\w+/=]+["']"#);
    let key = r#"["']?integrity["']?\s*:\s*"#;
    let between = r"(?:[^{}]|\{[^{}]*\})*?";
    pattern(&format!(
        r"{path}\s*:\s*{hash}|{path}[^{{}}]*?(?:\{{{between})?{key}{hash}|{key}{hash}[^{{}}]*?{path}"
    ))
});
static IMPORTED_JSON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\b(?:from|import\(|require\()\s*["']([^"']+\.json)["']"#));
static MATERIAL_MAP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?im)^\s*(?:map_bump|bump|norm|disp|map_p[rm]|map_ns)\s.*?(\S+)\s*$")
});

pub(super) fn find(extension: &str, bytes: &[u8]) -> Vec<Mention> {
    let text = || encoding_rs::UTF_8.decode(bytes).0;
    let mut mentions = Vec::new();
    let mut add = |pattern: &Regex, text: &str, claim: Claim| {
        let names =
            pattern.captures_iter(text).filter_map(|groups| groups.iter().skip(1).flatten().next());
        for name in names.map(|name| name.as_str()).filter(|name| !name.starts_with("data:")) {
            // A `srcset` lists several addresses, each with its size.
            let listed = name
                .split(',')
                .filter_map(|item| item.split_whitespace().next())
                .filter(|item| *item != name);
            mentions.extend(listed.chain([name]).map(|name| {
                (
                    html_escape::decode_html_entities(name).trim_matches(['"', '\'']).to_owned(),
                    claim,
                )
            }));
        }
    };
    if matches!(extension, "html" | "htm" | "xhtml") {
        for tag in TAG.find_iter(&text()).map(|tag| tag.as_str()) {
            add(&ADDRESS, tag, if INTEGRITY.is_match(tag) { Claim::Pinned } else { Claim::Linked });
        }
    }
    if matches!(extension, "html" | "htm" | "xhtml" | "css") {
        add(&CSS_URL, &text(), Claim::Linked);
    }
    let has_hash = || {
        ["sha256-", "sha384-", "sha512-"]
            .iter()
            .any(|name| memchr::memmem::find(bytes, name.as_bytes()).is_some())
    };
    if matches!(extension, "html" | "htm" | "xhtml" | "js" | "mjs" | "json") && has_hash() {
        add(&HASH_IN_CODE, &text(), Claim::Pinned);
    }
    if matches!(extension, "html" | "htm" | "js" | "mjs" | "cjs") {
        add(&IMPORTED_JSON, &text(), Claim::Linked);
    }
    if extension == "mtl" {
        add(&MATERIAL_MAP, &text(), Claim::Data(DataKind::MaterialMap));
    }
    let has_keys = || {
        ["\"md5\"", "\"hashTable\"", "\"buffers\"", "\"materials\"", "\"icons\""]
            .iter()
            .any(|key| memchr::memmem::find(bytes, key.as_bytes()).is_some())
    };
    if matches!(extension, "manifest" | "json" | "gltf" | "webmanifest") && has_keys() {
        mentions.extend(serde_json::from_str(&text()).iter().flat_map(in_json));
    }
    mentions
}

fn in_json(json: &Value) -> Vec<Mention> {
    let entries = |key: &str| json[key].as_object().into_iter().flatten();
    let items = |key: &str| json[key].as_array().into_iter().flatten();
    // Cocos's hot-update manifest, and Angular's service worker.
    let hashed =
        entries("assets").filter(|(_, asset)| asset["md5"].is_string()).chain(entries("hashTable"));
    let pinned = hashed.map(|(name, _)| (name.as_str(), Claim::Pinned));

    let gltf_image = |texture: &Value| {
        let source = json["textures"][texture["index"].as_u64()? as usize]["source"].as_u64()?;
        json["images"][source as usize]["uri"].as_str()
    };
    let maps = items("materials").flat_map(|material| {
        [
            (&material["normalTexture"], DataKind::NormalMap),
            (&material["occlusionTexture"], DataKind::MaterialMap),
            (&material["pbrMetallicRoughness"]["metallicRoughnessTexture"], DataKind::MaterialMap),
        ]
    });
    let maps = maps.filter_map(|(texture, kind)| Some((gltf_image(texture)?, Claim::Data(kind))));
    let linked = items("icons")
        .map(|icon| &icon["src"])
        .chain(items("images").chain(items("buffers")).map(|part| &part["uri"]));
    let linked = linked.filter_map(|name| Some((name.as_str()?, Claim::Linked)));
    pinned
        .chain(maps)
        .chain(linked)
        .filter(|(name, _)| !name.starts_with("data:"))
        .map(|(name, claim)| (name.to_owned(), claim))
        .collect()
}
