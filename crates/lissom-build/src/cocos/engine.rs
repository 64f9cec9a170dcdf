//! Which engine a build runs on, and what that can do.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Bundle, Stop, stable, text};
use crate::astc::Block;
use crate::paths::file_name;
use crate::survey::{Asset, pattern};

type Version = [u32; 3];

/// Where a build runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Host {
    Browser,
    WeChat,
    OtherMiniGame,
    Native,
}

pub(crate) struct Engine {
    pub version: Version,
    pub host: Host,
    /// The folder that holds `src`, with a `/` at its end unless it is the top.
    pub root: String,
    /// The position of the settings among the assets.
    pub settings: usize,
    /// The longest side that the dynamic atlas takes, or 0 where that is off.
    pub atlas_side: u32,
    settings_text: String,
}

static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    // The settings; the engine's script in 2.x and in 3.x; `game.json`, if the host supplies the engine.
    pattern(
        r#"(?:"CocosEngine"\s*:|\bENGINE_VERSION\s*=|\bengineVersion\s*=|\("VERSION",|"cocos"\s*:\s*\{[^{}]*"version"\s*:)\s*["'](\d+)\.(\d+)(?:\.(\d+))?"#,
    )
});
static PLATFORM: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\bplatform"?\s*:\s*["']([^"']+)"#));
static BUNDLE_HASHES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\bbundleVers"?\s*:\s*\{([^}]*)"#));
static ENTRY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:["']([^"']+)["']|([^\s,:"']+))\s*:\s*["']([^"']*)["']"#));
static SERVER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\bserver"?\s*:\s*["'](https?://[^"']+)"#));
static CLEANS_UP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""CLEANUP_IMAGE_CACHE"\s*:\s*(true|false)"#));
static FRAME_SIZE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\.maxFrameSize\s*=\s*(?:(\d+)\s*(?:[,;)}\n]|$)|[^=])"));

impl Engine {
    /// None for a folder that Cocos did not build.
    pub(super) fn find(assets: &[Asset], bundles: &[Bundle]) -> Result<Option<Self>, Stop> {
        let mut found = Vec::new();
        for (position, asset) in assets.iter().enumerate() {
            let path = stable(&asset.path);
            let root = ["src/settings.json", "src/settings.js"]
                .into_iter()
                .find_map(|name| path.strip_suffix(name));
            if let Some(root) = root.filter(|root| root.is_empty() || root.ends_with('/')) {
                let text = text(asset)?;
                if ["_CCSettings", "\"CocosEngine\"", "\"bundleVers\""]
                    .iter()
                    .any(|mark| text.contains(mark))
                {
                    found.push((position, root.to_owned(), text));
                }
            }
        }
        let unknown = |why: String| Err(Stop::Unknown(why));
        let (settings, root, settings_text) = match (found.pop(), found.last()) {
            (None, _) if bundles.is_empty() => return Ok(None),
            (None, _) => return unknown("it has no readable src/settings.json or src/settings.js. Build the folder that holds both `src` and `assets`, without script encryption".into()),
            (Some((last, ..)), Some((other, ..))) => return unknown(format!("it has both {} and {}. Build one game at a time, from a fresh folder", assets[*other].path, assets[last].path)),
            (Some(only), None) => only,
        };

        let Some(version) = version(assets, &settings_text)? else {
            return unknown("the engine's version is stated nowhere".into());
        };
        if !matches!(version, [2, 4, _] | [3, ..=8, _]) {
            let [major, minor, patch] = version;
            return unknown(format!(
                "Lissom knows 2.4 and 3.0 to 3.8, and this is {major}.{minor}.{patch}"
            ));
        }
        if bundles.is_empty() {
            return unknown("it has no bundle with a readable config.json".into());
        }
        let platform =
            PLATFORM.captures(&settings_text).map_or("", |found| found.extract::<1>().1[0]);
        let host = match platform {
            "web-mobile" | "web-desktop" | "fb-instant-games" => Host::Browser,
            "wechatgame" => Host::WeChat,
            "bytedance" | "bytedance-mini-game" => Host::OtherMiniGame,
            "android" | "google-play" | "huawei-agc" | "ios" | "linux" | "mac" | "native"
            | "ohos" | "win32" | "windows" => Host::Native,
            other => {
                return unknown(format!(
                    "Lissom does not know what the platform \"{other}\" decodes"
                ));
            }
        };
        let mut engine = Self { version, host, root, settings, atlas_side: 0, settings_text };
        engine.atlas_side = engine.find_atlas_side(assets, bundles)?;
        Ok(Some(engine))
    }

    /// The atlas is on where images are kept in memory, and wherever a script may turn it on.
    fn find_atlas_side(&self, assets: &[Asset], bundles: &[Bundle]) -> Result<u32, Stop> {
        let cleans_up = CLEANS_UP.captures(&self.settings_text).map(|found| &found[1] == "true");
        let (mut is_on, mut side) = (!cleans_up.unwrap_or(self.host != Host::Browser), 512);
        for script in bundles.iter().filter_map(|bundle| bundle.script) {
            let text = text(&assets[script])?;
            is_on |= ["ynamicAtlasManager", "CLEANUP_IMAGE_CACHE"]
                .iter()
                .any(|name| text.contains(name));
            for found in FRAME_SIZE.captures_iter(&text) {
                let literal = found.get(1).and_then(|number| number.as_str().parse().ok());
                side = side.max(literal.unwrap_or(2048));
            }
        }
        Ok(if is_on { side } else { 0 })
    }

    pub fn has_astc(&self) -> bool {
        self.version >= [2, 4, 11]
    }

    /// Whether it reads ASTC files that hold mipmaps.
    pub fn has_astc_mipmaps(&self) -> bool {
        self.version >= [3, 7, 0]
    }

    /// Whether the dynamic atlas looks at a texture's filters before it takes it.
    pub(super) fn atlas_minds_filters(&self) -> bool {
        !([3, 0, 0]..[3, 4, 0]).contains(&self.version)
    }

    /// The number by which a record names ASTC with these blocks. 2.4.11 ignores the file's header.
    pub fn pixel_format(&self, block: Block) -> usize {
        let first = match self.version {
            [2, ..] => 30,
            [3, ..=3, _] => 93,
            _ => 89,
        };
        first + Block::ALL.iter().position(|&known| known == block).unwrap_or_default()
    }

    /// The address that the editor was given for remote bundles.
    pub fn server(&self) -> Option<&str> {
        Some(SERVER.captures(&self.settings_text)?.extract::<1>().1[0])
    }

    pub(super) fn bundle_hash(&self, bundle: &str) -> Option<String> {
        Some(self.settings_text[self.hash_range(bundle)?].to_owned())
            .filter(|hash| !hash.is_empty())
    }

    fn hash_range(&self, bundle: &str) -> Option<Range<usize>> {
        let table = BUNDLE_HASHES.captures(&self.settings_text)?.get(1)?;
        let mut entries = ENTRY.captures_iter(table.as_str());
        let entry = entries.find(|entry| {
            entry.get(1).or(entry.get(2)).is_some_and(|key| key.as_str() == bundle)
        })?;
        entry.get(3).map(|hash| table.start() + hash.start()..table.start() + hash.end())
    }

    /// The settings with new hashes, of the old ones' length, for some bundles.
    pub fn settings_with(&self, hashes: &[(&str, String)]) -> Vec<u8> {
        let mut text = self.settings_text.clone();
        for (bundle, hash) in hashes {
            if let Some(range) = self.hash_range(bundle) {
                text.replace_range(range, hash);
            }
        }
        text.into_bytes()
    }
}

fn version(assets: &[Asset], settings: &str) -> Result<Option<Version>, Stop> {
    let stated =
        |text: &str| {
            let found = VERSION.captures(text)?;
            Some([1, 2, 3].map(|part| {
                found.get(part).and_then(|part| part.as_str().parse().ok()).unwrap_or(0)
            }))
        };
    let tells = |asset: &&Asset| {
        let name = file_name(&asset.path);
        let is_engine = name.starts_with("cocos2d-js") || asset.path.contains("cocos-js/");
        name == "game.json" || is_engine && name.ends_with(".js")
    };
    let mut version = stated(settings);
    let mut others = assets.iter().filter(tells);
    while version.is_none()
        && let Some(asset) = others.next()
    {
        version = stated(&text(asset)?);
    }
    Ok(version)
}
