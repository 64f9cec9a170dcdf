//! What a browser is told of a file, by the local server and by a bucket alike.

use lissom_format::release;

/// Lets any cache keep a file for a year without asking again.
pub const IMMUTABLE: &str = "public, max-age=31536000, immutable";
/// Makes every cache ask whether a file has changed.
pub const REVALIDATE: &str = "no-cache";

/// Content codings with their extensions, the smaller first.
pub(crate) const CODINGS: [(&str, &str); 2] = [("br", ".br"), ("gzip", ".gz")];

/// How a file is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Media {
    /// Its `Content-Type`.
    pub content_type: &'static str,
    /// Its `Content-Encoding`, if the browser is to unpack it.
    pub encoding: Option<&'static str>,
}

impl Media {
    /// Goes by the name. `exists` is asked for other paths in the same folder.
    ///
    /// Most `.gz` files are unpacked by the game, and must arrive as they are. Those that the
    /// browser unpacks are Unity's, and precompressed copies of code.
    pub fn of(path: &str, exists: impl Fn(&str) -> bool) -> Self {
        let ends = |path: &str, endings: &[&str]| endings.iter().any(|end| path.ends_with(end));
        let is_for_browser = |plain: &str| {
            plain.rsplit('/').nth(1) == Some("Build")
                && ends(plain, &[".data", ".wasm", ".js", ".symbols.json"])
                || ends(plain, &[".js", ".mjs", ".css", ".html", ".wasm"]) && exists(plain)
        };
        let packed = CODINGS.into_iter().find_map(|(coding, extension)| {
            Some((path.strip_suffix(extension).filter(|plain| is_for_browser(plain))?, coding))
        });
        Self {
            content_type: content_type(packed.map_or(path, |(plain, _)| plain)),
            encoding: packed.map(|(_, coding)| coding),
        }
    }

    /// Whether gzip is worth a try.
    pub fn may_shrink(self) -> bool {
        let is_packed = match self.content_type.split_once('/') {
            Some(("image", kind)) => matches!(kind, "png" | "jpeg" | "webp" | "gif" | "avif"),
            Some(("audio", kind)) => kind != "wav",
            Some(("video", _)) => true,
            Some((_, kind)) => matches!(kind, "woff" | "woff2" | "zip" | "gzip"),
            None => false,
        };
        !is_packed && self.encoding.is_none()
    }
}

fn content_type(path: &str) -> &'static str {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase();
    // The table lacks what games use, or has it from before the type was registered. No charset
    // is given for a page or a script, as it would override the one that the page declares.
    match extension.as_str() {
        "js" | "mjs" | "cjs" => "text/javascript",
        "map" => "application/json",
        "astc" => "image/astc",
        "ktx2" => "image/ktx2",
        "m4a" => "audio/mp4",
        "woff" => "font/woff",
        "otf" => "font/otf",
        "atlas" | "fnt" => "text/plain",
        "plist" | "tmx" | "tsx" => "application/xml",
        other => mime_guess::from_ext(other).first_raw().unwrap_or("application/octet-stream"),
    }
}

/// Whether a file is named after its content's hash, as Lissom names them, and so never changes.
pub fn is_hashed(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let stem = name.split('.').next().unwrap_or(name);
    matches!(path.rsplit('/').nth(1), Some("files" | release::FOLDER))
        && stem.len() == 32
        && stem.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
