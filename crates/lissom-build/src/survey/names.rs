//! Tells from its name whether an image is data.

use std::sync::LazyLock;

use regex::Regex;

use crate::image::protect::DataKind;
use crate::paths::Index;

/// Splits at punctuation, digits and capitals: `WallNormal_02` is three words.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[A-Z]?[a-z]+|[A-Z]+|[0-9]+").expect("a valid pattern"));

pub(super) fn data_kind(path: &str, index: &Index) -> Option<DataKind> {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    if stem.ends_with(".9") {
        return Some(DataKind::NinePatch);
    }
    let found: Vec<_> = WORD.find_iter(stem).collect();
    let words: Vec<_> = found.iter().map(|word| word.as_str().to_lowercase()).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let has_map =
        |kind: &str| words.windows(2).any(|pair| pair[0] == kind && pair[1].starts_with("map"));

    // "Normal" is also a button at rest, and "n" is also north. Their siblings give those away.
    let in_name = found.iter().zip(&words).filter(|(word, _)| !stem[word.end()..].contains('/'));
    let mut suspects = in_name.filter(|(word, lower)| {
        *lower == "normal"
            || (*lower == "n"
                && stem[..word.start()].ends_with(['_', '-'])
                && word.end() == stem.len())
    });
    let is_normal_map = suspects.any(|(word, _)| {
        let siblings = ["pressed", "hover", "disabled", "selected", "down", "hard", "easy"];
        let has_sibling = |other| {
            !index
                .at(&format!("{}{other}{}", &path[..word.start()], &path[word.end()..]))
                .is_empty()
        };
        let is_direction = word.len() == 1 && has_sibling("e");
        !has(&["btn", "button", "buttons", "ui", "gui"])
            && !is_direction
            && !siblings.into_iter().any(has_sibling)
    });

    if is_normal_map
        || has(&["normals", "normalmap", "normalmaps", "nrm", "nmap"])
        || has_map("normal")
    {
        Some(DataKind::NormalMap)
    } else if has(&["sdf", "msdf", "mtsdf"]) {
        Some(DataKind::DistanceField)
    } else if has(&["lut", "luts", "clut", "lookup"]) {
        Some(DataKind::LookupTable)
    } else {
        let by_word = has(&[
            "heightmap",
            "bumpmap",
            "flowmap",
            "displacement",
            "roughness",
            "metalness",
            "orm",
        ]);
        (by_word || ["height", "bump", "flow"].into_iter().any(has_map))
            .then_some(DataKind::MaterialMap)
    }
}
