//! The text atlas of libGDX and Spine: names on lines of their own, each followed by `key: value`s.

use super::{Kind, Page, Sheet};

const PAGE_KEYS: [&str; 6] = ["size", "format", "filter", "repeat", "pma", "scale"];

/// Pages are told from regions by their keys, which outlast an editor's changes to blank lines.
pub fn find(text: &str) -> Option<Sheet> {
    let mut lines =
        text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).peekable();
    let (mut pages, mut has_regions) = (Vec::new(), false);
    // Recent versions allow fields before the first page.
    while lines.next_if(|line| line.contains(':')).is_some() {}
    while let Some(name) = lines.next() {
        let (mut is_page, mut is_region, mut premultiplied) = (false, false, false);
        while let Some(field) = lines.next_if(|line| line.contains(':')) {
            let (key, value) = field.split_once(':')?;
            let key = key.trim_end();
            is_page |= PAGE_KEYS.contains(&key);
            is_region |= matches!(key, "xy" | "bounds");
            premultiplied |= key == "pma" && value.trim_start() == "true";
        }
        if is_page && !is_region {
            pages.push(Page { premultiplied, ..Page::named(Some(name)) });
        } else if pages.is_empty() {
            return None;
        }
        has_regions |= is_region;
    }
    Sheet::new(Kind::SpineOrLibgdx, pages).filter(|_| has_regions)
}
