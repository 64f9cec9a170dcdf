//! What one reading of a file tells, whatever the settings.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use blake3::{Hash, Hasher};
use lissom_disk::At;
use serde::{Deserialize, Serialize};

use super::mentions::{self, Mention};
use crate::audio::{self, AudioFormat};
use crate::compile::compiler;
use crate::error::Result;
use crate::image::{self, ImageFormat};
use crate::paths::extension;
use crate::secrets;
use crate::sheet::{self, Sheet};
use crate::zip::zipped_len;

/// A file is read in parts of this size, and recognised by its first.
const PART_BYTES: u64 = 32 << 20;

pub(super) const IMAGE_EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "webp"];

/// What a file is: by its content wherever that can tell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Content {
    Image {
        format: ImageFormat,
        size: [u32; 2],
    },
    Sound(AudioFormat),
    Json,
    Font,
    /// Its name promises one of the above, but it is this instead.
    Impostor(String),
    Other,
}

impl Content {
    pub fn of_image(bytes: &[u8]) -> Option<Self> {
        let format = ImageFormat::sniff(bytes)?;
        Some(Self::Image { format, size: image::measure(bytes).unwrap_or_default() })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub hash: Hash,
    pub len: u64,
    pub zipped_len: u64,
    pub content: Content,
    pub holds_private_key: bool,
    pub holds_variables: bool,
    pub sheet: Option<Sheet>,
    pub compiles_to: Option<String>,
    pub mentions: Vec<Mention>,
}

impl Facts {
    pub fn learn(file: &Path, path: &str, len: u64) -> Result<Self> {
        let mut reader = File::open(file).at("read", file)?;
        let mut next_part = |part: &mut Vec<u8>| {
            part.clear();
            reader.by_ref().take(PART_BYTES).read_to_end(part).at("read", file)
        };
        let mut part = Vec::with_capacity(len.min(PART_BYTES) as usize);
        next_part(&mut part)?;

        let extension = extension(path);
        let content = recognise(&extension, &part);
        let may_be_text = matches!(content, Content::Json | Content::Other);
        let holds_private_key = may_be_text && secrets::holds_private_key(&part);
        let holds_variables = secrets::holds_variables(&extension, &part);
        let sheet = may_be_text.then(|| sheet::recognise(path, &part)).flatten();
        let compiler = may_be_text.then(|| compiler(path, &part)).flatten();
        let mentions = if may_be_text { mentions::find(&extension, &part) } else { Vec::new() };

        let (mut hasher, mut zipped) = (Hasher::new(), 0);
        while !part.is_empty() {
            hasher.update(&part);
            zipped += zipped_len(&part);
            next_part(&mut part)?;
        }
        Ok(Self {
            hash: hasher.finalize(),
            len: hasher.count(),
            zipped_len: zipped,
            content,
            holds_private_key,
            holds_variables,
            sheet,
            compiles_to: compiler.map(|compiler| compiler.kind.to_owned()),
            mentions,
        })
    }
}

fn recognise(extension: &str, bytes: &[u8]) -> Content {
    if let Some(image) = Content::of_image(bytes) {
        return image;
    }
    if let Some(format) = audio::sniff(bytes) {
        return Content::Sound(format);
    }
    let promises_media =
        IMAGE_EXTENSIONS.contains(&extension) || matches!(extension, "ogg" | "mp3");
    match extension {
        _ if bytes.starts_with(b"version https://git-lfs") => {
            Content::Impostor("a Git LFS pointer. Run `git lfs pull`".into())
        }
        _ if promises_media => {
            let what = if bytes.is_empty() {
                "empty"
            } else {
                "damaged, or in a format that Lissom does not read"
            };
            Content::Impostor(format!("{what}. Export it again, or give it `skip = true`"))
        }
        "json" => Content::Json,
        "ttf" | "otf" | "ttc" | "woff" | "woff2" => Content::Font,
        _ => Content::Other,
    }
}
