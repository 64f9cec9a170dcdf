//! Why each file came out as it did.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::astc::Block;
use crate::audio::{AudioFormat, Kept};
use crate::image::protect::DataKind;

/// Why an image was not searched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Exactness {
    Rule,
    FewColours,
    Marked,
    Data(DataKind),
    /// It has something that no search could carry over, such as an animation.
    Has(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Verdict {
    Searched {
        method: String,
    },
    Lossless(Option<Exactness>),
    AlreadySmallest(Option<Exactness>),
    Astc(Block),
    /// No allowed block size passes, or the image must stay exact.
    NoAstc(Option<Exactness>),
    Sound {
        format: AudioFormat,
        kbps_per_channel: u32,
    },
    SoundKept(Kept),
    Minified,
    /// `lacks` holds the first few of the missing characters.
    Subset {
        wanted: usize,
        missing: usize,
        lacks: String,
    },
    SheetScaled(f32),
}

impl Exactness {
    /// Few colours and an earlier search guard only against another lossy search.
    pub fn allows_astc(&self) -> bool {
        matches!(self, Self::FewColours | Self::Marked)
    }
}

impl fmt::Display for Exactness {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rule => write!(out, "the settings ask for every pixel"),
            Self::FewColours => write!(out, "it has 256 colours or fewer"),
            Self::Marked => write!(out, "Lissom has searched it before"),
            Self::Data(DataKind::Tiny) => write!(out, "it is {}", DataKind::Tiny),
            Self::Data(kind) => write!(out, "it is taken for {kind}, unless `protect = false`"),
            Self::Has(feature) => write!(out, "it has {feature}"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Searched { method } => {
                write!(out, "The smallest encoding that passes is {method}.")
            }
            Self::Lossless(None) => {
                write!(out, "Repacked without loss, as no lossy encoding that passes is smaller.")
            }
            Self::Lossless(Some(why)) => write!(out, "Repacked without loss, as {why}."),
            Self::AlreadySmallest(None) => write!(out, "Kept, as nothing smaller would do."),
            Self::AlreadySmallest(Some(why)) => {
                write!(out, "Kept: {why}, and it packs no tighter.")
            }
            Self::Astc(block) => write!(out, "ASTC passes at {block}."),
            Self::NoAstc(None) => {
                write!(out, "It stays an ordinary image, as no allowed ASTC block size passes.")
            }
            Self::NoAstc(Some(why)) => {
                write!(out, "It stays an ordinary image, with no ASTC, as {why}.")
            }
            Self::Sound { format, kbps_per_channel } => {
                write!(out, "Encoded as {format}, with audio_kbps = {kbps_per_channel}.")
            }
            Self::SoundKept(why) => why.fmt(out),
            Self::Minified => write!(out, "Whitespace removed."),
            Self::Subset { wanted, missing: 0, .. } => {
                write!(out, "Subset to {wanted} characters.")
            }
            Self::Subset { wanted, missing, lacks } => write!(
                out,
                "Subset to {wanted} characters, of which the source lacks {missing}, starting with {lacks}."
            ),
            Self::SheetScaled(scale) => {
                write!(out, "Its coordinates were scaled to {scale}, with its pages.")
            }
        }
    }
}
