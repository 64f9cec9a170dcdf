//! The scripts that a build puts into a game.
//!
//! They are plain JavaScript, compiled into the command as text, so that installing it takes no
//! other tool. Each does what a table tells it: all decisions are made in Rust, during the build.

use lissom_format::release::Devices;
use serde::Serialize;

/// Scripts that share a scope, and the function among them that starts them.
pub(crate) struct Script {
    sources: &'static [&'static str],
    entry: &'static str,
}

/// Makes a Cocos bundle's scaled textures report their logical sizes.
pub(crate) const COCOS_SCALE: Script =
    Script { sources: &[include_str!("cocos-scale.js")], entry: "keepLogicalSizes" };
/// Lets Cocos take what the page's script holds without the delays that suit a network.
pub(crate) const COCOS_PACKS: Script =
    Script { sources: &[include_str!("cocos-packs.js")], entry: "downloadFromPacks" };
/// Sends a Cocos mini-game to the CDN for the files that were moved there, and prefetches them.
pub(crate) const COCOS_CDN: Script =
    Script { sources: &[include_str!("cocos-cdn.js")], entry: "downloadFromCdn" };
/// Prefetches a web game's files, and answers its requests for them.
pub(crate) const PAGE: Script = Script {
    sources: &[include_str!("packs.js"), include_str!("requests.js"), include_str!("page.js")],
    entry: "startLoader",
};
/// Keeps a web game's files for later visits.
pub(crate) const WORKER: Script = Script {
    sources: &[include_str!("packs.js"), include_str!("worker.js")],
    entry: "startWorker",
};

impl Script {
    /// A statement that runs the script on `table`, without the sources' comments and indents.
    pub fn with(&self, table: &impl Serialize) -> String {
        let is_code = |line: &&str| {
            !line.is_empty() && !["//", "/*", "*"].iter().any(|start| line.starts_with(start))
        };
        let lines =
            self.sources.iter().flat_map(|source| source.lines()).map(str::trim).filter(is_code);
        let code = Vec::from_iter(lines).join("\n");
        format!("(()=>{{{code}\n{}({})}})();", self.entry, literal(table))
    }
}

/// JSON that is safe inside a page's `<script>`, and means the same in any encoding.
pub(crate) fn literal(value: &impl Serialize) -> String {
    let mut escaped = String::new();
    for letter in serde_json::to_string(value).expect("a table has only text keys").chars() {
        if letter.is_ascii() && letter != '<' {
            escaped.push(letter);
        } else {
            escaped.extend(
                letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
            );
        }
    }
    escaped
}

/// The scripts' word for some devices.
pub(crate) fn devices(devices: Devices) -> &'static str {
    match devices {
        Devices::All => "all",
        Devices::WithAstc => "astc",
        Devices::WithoutAstc => "plain",
    }
}
