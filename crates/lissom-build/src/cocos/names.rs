//! Names files after their assets, where a build still has those names.

use std::collections::BTreeMap;

use super::record::Record;
use super::{Bundle, id};
use crate::paths::extension;
use crate::survey::Asset;

/// Sets each file's name, such as `resources/ui/coin.png`, and returns its aliases for traces.
pub(super) fn give(
    assets: &mut [Asset],
    bundles: &[Bundle],
    records: &[Record],
) -> BTreeMap<usize, Vec<String>> {
    let mut aliases = BTreeMap::<_, Vec<_>>::new();
    let own_names = own_names(records);
    for bundle in bundles {
        // An asset's own path is shorter than its sub-assets'.
        let mut paths = BTreeMap::<_, &str>::new();
        for (id, path) in bundle.paths() {
            let known = paths.entry(id::parent(&id).to_owned()).or_insert(path);
            *known = std::cmp::min_by_key(*known, path, |path| path.len());
        }
        let name_of = |id: &str| {
            let name = paths.get(id::parent(id)).or(own_names.get(id::parent(id)))?;
            let name = ["db://assets/", "db:/assets/", "db://", "db:/"]
                .iter()
                .fold(*name, |name, start| name.trim_start_matches(start));
            Some(format!("{}/{name}", bundle.name))
        };
        let kinds = [("import", &bundle.imports), ("native", &bundle.natives)];
        for (kind, parts) in kinds {
            for (id, part) in parts {
                for &file in &part.files {
                    let (asset, aliases) = (&mut assets[file], aliases.entry(file).or_default());
                    // The same in the builds of one project for every platform.
                    aliases.push(format!("{}/{kind}/{id}", bundle.name));
                    aliases.extend(bundle.members(id).iter().filter_map(|member| name_of(member)));
                    let ending =
                        if kind == "import" { "import".to_owned() } else { extension(&asset.path) };
                    asset.name = name_of(id).map(|name| format!("{name}.{ending}"));
                    aliases.extend(asset.name.clone());
                    aliases.dedup();
                }
            }
        }
    }
    aliases
}

/// What records call their assets. An image goes by its first sprite frame or skeleton.
fn own_names(records: &[Record]) -> BTreeMap<&str, &str> {
    let mut names = BTreeMap::new();
    for record in records {
        let Some(name) = record.name.as_deref().filter(|name| !name.is_empty()) else { continue };
        names.entry(id::parent(&record.id)).or_insert(name);
        if matches!(
            record.class.as_str(),
            "cc.SpriteFrame" | "sp.SkeletonData" | "dragonBones.DragonBonesAtlasAsset"
        ) {
            record
                .uses
                .iter()
                .for_each(|(_, texture)| _ = names.entry(id::parent(texture)).or_insert(name));
        }
    }
    names
}
