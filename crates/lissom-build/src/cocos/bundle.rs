//! A bundle's `config.json`, and the files that it accounts for.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Engine, id, stable, text, unhashed};
use crate::error::Result;
use crate::paths::file_name;
use crate::survey::Asset;

/// A folder of assets that the engine loads by name.
pub(crate) struct Bundle {
    pub name: String,
    /// With a `/` at its end, unless it is the top.
    pub folder: String,
    /// The position of `config.json` among the assets.
    pub config: usize,
    /// The hash in the names of that and of the script.
    pub hash: Option<String>,
    pub script: Option<usize>,
    /// The files that hold records, by the id of an asset or a pack.
    pub imports: BTreeMap<String, Part>,
    /// The files that hold pixels, sounds and fonts, by the id of an asset.
    pub natives: BTreeMap<String, Part>,
    json: Value,
}

/// The files that one id names. They share one hash.
#[derive(Default)]
pub(crate) struct Part {
    pub hash: Option<String>,
    pub files: Vec<usize>,
}

pub(super) fn find(assets: &[Asset]) -> Result<Vec<Bundle>> {
    let mut bundles = Vec::new();
    for (config, asset) in assets.iter().enumerate() {
        let name = file_name(&asset.path);
        if !matches!(stable(name).as_str(), "config.json" | "cc.config.json") {
            continue;
        }
        let json: Value = serde_json::from_str(&text(asset)?).unwrap_or_default();
        if json["uuids"].is_array() && json["importBase"].is_string() {
            let folder = asset.path[..asset.path.len() - name.len()].to_owned();
            let mut bundle = Bundle {
                name: json["name"].as_str().unwrap_or_default().to_owned(),
                hash: unhashed(name).map(|(_, hash)| hash.to_owned()),
                folder,
                config,
                script: None,
                imports: BTreeMap::new(),
                natives: BTreeMap::new(),
                json,
            };
            bundle.script = bundle.find_script(assets);
            bundle.imports = bundle.parts(assets, "import");
            bundle.natives = bundle.parts(assets, "native");
            bundles.push(bundle);
        }
    }
    Ok(bundles)
}

impl Bundle {
    /// Why none of its files may be renamed or rewritten.
    pub(super) fn seal(&self, engine: &Engine) -> Option<&'static str> {
        if self.json["isZip"] == true {
            Some("it is a zip file. Choose another compression type in the editor")
        } else if self.json["encrypted"] == true {
            Some("it is encrypted")
        } else if self.hash != engine.bundle_hash(&self.name) {
            Some("the settings do not list its hash, which so cannot be renewed")
        } else {
            None
        }
    }

    /// A subpackage's script is its `game.js`, and a mini-game keeps a remote bundle's at home.
    fn find_script(&self, assets: &[Asset]) -> Option<usize> {
        let own = ["index.js", "game.js"].map(|name| format!("{}{name}", self.folder));
        let at_home =
            ["bundle-scripts", "scripts"].map(|at| format!("src/{at}/{}/index.js", self.name));
        assets.iter().position(|asset| {
            asset.path.ends_with(".js") && {
                let path = stable(&asset.path);
                own.contains(&path) || at_home.iter().any(|home| path.ends_with(home))
            }
        })
    }

    /// Files lie at `XX/ID[.HASH].EXT`, and fonts at `XX/ID[.HASH]/NAME`.
    fn parts(&self, assets: &[Asset], kind: &str) -> BTreeMap<String, Part> {
        let base = self.json[format!("{kind}Base")].as_str().unwrap_or(kind);
        let folder = format!("{}{base}/", self.folder);
        let pairs = self.json["versions"][kind].as_array().map_or(&[][..], Vec::as_slice);
        let hashes: BTreeMap<_, _> = (pairs.as_chunks().0.iter())
            .filter_map(|[key, hash]| Some((self.id(key)?, hash.as_str()?)))
            .collect();
        let mut parts = BTreeMap::<_, Part>::new();
        for (position, asset) in assets.iter().enumerate() {
            let Some(name) =
                asset.path.strip_prefix(&folder).and_then(|rest| rest.split('/').nth(1))
            else {
                continue;
            };
            let id = name.split('.').next().unwrap_or(name);
            let hash = hashes.get(id).copied();
            let is_current =
                hash.map_or(unhashed(name).is_none(), |hash| name.split('.').nth(1) == Some(hash));
            // A folder that is built into twice keeps files of the earlier build.
            if is_current {
                let part = parts.entry(id.to_owned()).or_default();
                part.hash = hash.map(str::to_owned);
                part.files.push(position);
            }
        }
        parts
    }

    /// The id that a reference means: a position in `uuids`, or in a debug build the id itself.
    fn id(&self, reference: &Value) -> Option<String> {
        let listed = reference.as_u64().map(|position| &self.json["uuids"][position as usize]);
        listed.unwrap_or(reference).as_str().map(id::expand)
    }

    /// Every id that the bundle knows.
    pub(super) fn ids(&self) -> impl Iterator<Item = String> {
        self.json["uuids"].as_array().into_iter().flatten().filter_map(|id| self.id(id))
    }

    /// The assets whose records an import file holds, in order.
    pub(super) fn members(&self, file_id: &str) -> Vec<String> {
        self.json["packs"][file_id].as_array().map_or(vec![file_id.to_owned()], |members| {
            members.iter().filter_map(|member| self.id(member)).collect()
        })
    }

    /// The ids that scripts can load by name, each with that name.
    pub(super) fn paths(&self) -> impl Iterator<Item = (String, &str)> {
        let entries = |key: &str| self.json[key].as_object().into_iter().flatten();
        let paths = entries("paths").filter_map(|(key, entry)| {
            let position = key.parse::<u64>().ok().filter(|_| self.json["debug"] == false);
            Some((self.id(&position.map_or(key.as_str().into(), Value::from))?, entry[0].as_str()?))
        });
        let scenes = entries("scenes")
            .filter_map(|(url, scene)| Some((self.id(scene)?, url.rsplit_once('.')?.0)));
        paths.chain(scenes)
    }

    /// The config with new hashes for some imports and natives, by id.
    pub fn config_with(&self, hashes: [&BTreeMap<&str, String>; 2]) -> Vec<u8> {
        let mut json = self.json.clone();
        for (kind, hashes) in ["import", "native"].into_iter().zip(hashes) {
            let pairs =
                json.pointer_mut(&format!("/versions/{kind}")).and_then(Value::as_array_mut);
            for [key, hash] in pairs.into_iter().flat_map(|pairs| pairs.as_chunks_mut().0) {
                if let Some(new) = self.id(key).and_then(|id| hashes.get(id.as_str())) {
                    *hash = new.as_str().into();
                }
            }
        }
        json.to_string().into_bytes()
    }
}
