//! Files that are often in a game's folder and should never reach its players.

use std::sync::LazyLock;

use regex::bytes::Regex;

pub(crate) const PRIVATE_KEY: &str = "It is a private key.";
pub(crate) const VARIABLES: &str = "It may hold secrets.";
pub(super) const SETTINGS: &str = "It holds Lissom's settings.";

/// Why a file or folder of this name is left out.
pub(super) fn by_name(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    match (name.as_str(), extension) {
        (".git" | ".hg" | ".svn", _) => Some("It belongs to version control."),
        (name, _) if name.starts_with(".env") => Some(VARIABLES),
        (crate::settings::FILE_NAME, _) => Some(SETTINGS),
        (name, "lissom") if name.starts_with('.') => {
            Some("It is Lissom's record of another build.")
        }
        ("id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519", _)
        | (_, "p12" | "pfx" | "jks" | "keystore" | "ppk" | "pk8") => Some(PRIVATE_KEY),
        _ => None,
    }
}

/// Whether bytes hold a private key: as text, escaped in JSON or not, or as a whole file in DER.
pub(crate) fn holds_private_key(bytes: &[u8]) -> bool {
    static ARMOURED: LazyLock<Regex> = LazyLock::new(|| {
        let header = r"-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\[rn])*";
        Regex::new(&format!("(?-u){header}(Proc-Type|Version:|Comment:|[A-Za-z0-9+/])"))
            .expect("a valid pattern")
    });
    is_der_key(bytes) || ARMOURED.is_match(encoding_rs::UTF_8.decode(bytes).0.as_bytes())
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
