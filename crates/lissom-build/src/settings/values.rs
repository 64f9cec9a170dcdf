//! Numbers with a range, checked alike in `lissom.toml` and on the command line.

use serde::{Deserialize, Serialize};

macro_rules! ranged {
    ($(#[$doc:meta])* $name:ident($number:ty), $range:expr, $what:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
        #[serde(try_from = "f64")]
        pub struct $name(pub(crate) $number);

        impl TryFrom<f64> for $name {
            type Error = String;

            fn try_from(value: f64) -> Result<Self, String> {
                let (low, high) = $range.into_inner();
                if (f64::from(low)..=f64::from(high)).contains(&value) {
                    Ok(Self(value as $number))
                } else {
                    Err(format!("{} runs from {low} to {high}, not {value}", $what))
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                text.parse::<f64>().map_err(|_| format!("{} is a number", $what))?.try_into()
            }
        }
    };
}

ranged!(
    /// The lowest score that an image may have. 99 or more keeps every pixel.
    Quality(f32), 1..=100, "quality"
);
ranged!(
    /// A bitrate in kbit/s for each channel.
    AudioKbps(u32), crate::audio::KBPS_PER_CHANNEL_RANGE, "audio_kbps, which counts per channel,"
);

ranged!(
    /// The share of an image's width and height that is kept.
    Scale(f32), 0.01..=1.0, "scale"
);

impl Default for Quality {
    fn default() -> Self {
        Self(80.0)
    }
}

/// A value that may be written alone or in a list.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected text in quotes, or a list of such")]
pub(crate) enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl OneOrMany {
    pub fn items(&self) -> &[String] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }
}

/// Who fetches a web game's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Loader {
    /// A script that the build adds to the page, for a game that knows nothing of Lissom.
    Inject,
    /// The game, through the manifest or the release.
    Own,
}

/// The address of a folder on a CDN.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Cdn(pub(crate) String);

impl std::str::FromStr for Cdn {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (scheme, rest) = text.trim().split_once("://").unwrap_or_default();
        let scheme = scheme.to_lowercase();
        let is_plain = !rest.is_empty() && !rest.contains(['?', '#', ' ', '\\']);
        if is_plain && matches!(scheme.as_str(), "http" | "https") {
            Ok(Self(format!("{scheme}://{rest}")))
        } else {
            Err("give the address that players download from, with no query, as in https://cdn.example.com/game".into())
        }
    }
}

impl TryFrom<String> for Cdn {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
