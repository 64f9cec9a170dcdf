//! Files that are often in a game's folder and should never reach its players.

use std::sync::LazyLock;

use lissom_disk::UNFINISHED;
use regex::bytes::Regex;

use crate::paths::{SETTINGS_FILE, extension};

/// A larger file with a key in it is a bundle or an archive, which the game cannot do without.
const MAX_KEY_BYTES: u64 = 64 << 10;

pub(crate) const PRIVATE_KEY: &str = "It is a private key.";
pub(crate) const VARIABLES: &str = "It may hold secrets.";
pub(crate) const SOURCE_MAP: &str = "It is a source map.";
const LITTER: &str = "A file manager left it there.";
pub(crate) const SETTINGS: &str = "It holds Lissom's settings.";

/// Why a file should not be published: it is a source map, or a build would leave it out.
pub(crate) fn not_for_players(path: &str, bytes: &[u8]) -> Option<&'static str> {
    let (extension, lower) = (extension(path), path.to_lowercase());
    let unpacked = lower.trim_end_matches(".gz").trim_end_matches(".br");
    let is_map =
        [".js.map", ".mjs.map", ".css.map", ".wasm.map"].iter().any(|it| unpacked.ends_with(it))
            || extension == "map" && is_source_map(bytes);
    let is_key = || !is_more_than_a_key(path, bytes.len() as u64) && holds_private_key(bytes);
    (path.split('/').find_map(by_name))
        .or(path.contains(UNFINISHED).then_some("A build that was killed left it."))
        .or(is_map.then_some(SOURCE_MAP))
        .or(holds_variables(&extension, bytes).then_some(VARIABLES))
        .or_else(|| is_key().then_some(PRIVATE_KEY))
}

/// For a `.map` file, as a game's own maps may have that extension too.
pub(crate) fn is_source_map(bytes: &[u8]) -> bool {
    ["\"mappings\"", "\"version\""]
        .iter()
        .all(|key| memchr::memmem::find(bytes, key.as_bytes()).is_some())
}

pub(crate) fn holds_variables(extension: &str, bytes: &[u8]) -> bool {
    // Babylon.js has binary files with this extension.
    extension == "env" && !bytes.is_empty() && str::from_utf8(bytes).is_ok()
}

/// Whether a game needs a file, whatever key is in it.
pub(crate) fn is_more_than_a_key(path: &str, len: u64) -> bool {
    matches!(extension(path).as_str(), "js" | "mjs" | "html" | "htm" | "lua" | "py")
        || len > MAX_KEY_BYTES
}

/// Why a file or folder of this name is left out.
pub(crate) fn by_name(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    match (name.as_str(), extension) {
        (".git" | ".hg" | ".svn", _) => Some("It belongs to version control."),
        (".ds_store" | "__macosx" | "thumbs.db" | "desktop.ini", _) => Some(LITTER),
        (name, _) if name.starts_with("._") => Some(LITTER),
        (name, _) if name.starts_with(".env") => Some(VARIABLES),
        (SETTINGS_FILE, _) => Some(SETTINGS),
        (name, "lissom") if name.starts_with('.') => {
            Some("It is Lissom's record of another build.")
        }
        ("id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519", _)
        | (_, "p12" | "pfx" | "jks" | "keystore" | "ppk" | "pk8") => Some(PRIVATE_KEY),
        _ => None,
    }
}

/// Whether bytes hold a private key: as text, escaped in JSON or not, as a whole file in DER, or as
/// `lissom keys` writes it.
pub(crate) fn holds_private_key(bytes: &[u8]) -> bool {
    static ARMOURED: LazyLock<Regex> = LazyLock::new(|| {
        let header = r"-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\[rn])*";
        Regex::new(&format!("(?-u){header}(Proc-Type|Version:|Comment:|[A-Za-z0-9+/])"))
            .expect("a valid pattern")
    });
    // A game ships its encryption key, so that one counts only as a line of a key file.
    static OURS: LazyLock<Regex> = LazyLock::new(|| {
        let signing = r#"LISSOM_SIGNING_KEY["']?\s*[=:]\s*"#;
        let encryption = r"^[ \t]*(export |set )?LISSOM_ENCRYPTION_KEY=";
        Regex::new(&format!(r#"(?m-u)({signing}|{encryption})["']?[0-9a-fA-F]{{64}}"#))
            .expect("a valid pattern")
    });
    let text = encoding_rs::UTF_8.decode(bytes).0;
    is_der_key(bytes) || ARMOURED.is_match(text.as_bytes()) || OURS.is_match(text.as_bytes())
}

/// PKCS #8, PKCS #1 and SEC 1 are each one sequence that starts with a version of 0 or 1.
fn is_der_key(bytes: &[u8]) -> bool {
    let (length, body) = match bytes {
        [0x30, 0x82, high, low, body @ ..] => (u16::from_be_bytes([*high, *low]), body),
        [0x30, 0x81, length, body @ ..] | [0x30, length, body @ ..] => (u16::from(*length), body),
        _ => return false,
    };
    body.len() == usize::from(length) && matches!(body, [2, 1, 0 | 1, 0x30 | 2 | 4, ..])
}
