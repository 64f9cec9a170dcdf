//! The files that may be served, and their compressed forms.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::time::{SystemTime, UNIX_EPOCH};

use bytes::Bytes;
use lissom_disk::At;
use lissom_format::release::{self, CDN_FOLDER, HEAD_PATH, PACKAGE_FOLDER};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rayon::prelude::*;

use super::Options;
use crate::error::{Result, refuse};
use crate::media::Media;
use crate::within::within;

/// Smaller files gain less than the header costs, and larger ones would be long in coming.
const GZIPPED_BYTES: std::ops::Range<u64> = 128..64 << 20;
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub(super) struct Site {
    root: PathBuf,
    /// Where a path is looked for. A split's CDN and package appear as one folder.
    layers: Vec<PathBuf>,
    prefix: Vec<String>,
    pub compress: bool,
    /// By path: the version that was tried, and the result if it was worth having.
    gzipped: Mutex<HashMap<String, (String, Option<Bytes>)>>,
}

pub(super) enum Found {
    /// Its path in the folder.
    File(String),
    /// The URL path to go to, at which relative links work.
    Elsewhere(String),
    Nothing,
}

pub(super) struct Opened {
    pub file: File,
    pub len: u64,
    pub modified: SystemTime,
}

impl Opened {
    /// Changes whenever the file does.
    pub fn version(&self) -> String {
        let nanos = self.modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        format!("{:x}-{nanos:x}", self.len)
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !part.is_empty())
}

impl Site {
    pub fn open(options: &Options) -> Result<Self> {
        let root = dunce::canonicalize(&options.folder).at("read", &options.folder)?;
        if !root.is_dir() {
            refuse!("{} is a file. Name the folder that holds it.", options.folder.display());
        }
        let prefix = parts(&options.prefix).filter(|part| *part != ".").map(String::from).collect();
        let layers = if root.join(CDN_FOLDER).join(HEAD_PATH).is_file() {
            vec![root.join(CDN_FOLDER), root.join(PACKAGE_FOLDER), root.clone()]
        } else {
            vec![root.clone()]
        };
        Ok(Self { root, layers, prefix, compress: options.compress, gzipped: Mutex::default() })
    }

    /// The URL path of one of the site's folders.
    pub fn url_path(&self, folder: &str) -> String {
        let all = self.prefix.iter().map(String::as_str).chain(parts(folder));
        let path = all.fold(String::from("/"), |path, part| path + part + "/");
        utf8_percent_encode(&path, ESCAPED).to_string()
    }

    pub fn find(&self, url_path: &str) -> Found {
        let decoded = percent_decode_str(url_path).decode_utf8_lossy();
        let mut rest = parts(&decoded);
        if !self.prefix.iter().all(|part| rest.next() == Some(part)) {
            return if decoded == "/" {
                Found::Elsewhere(self.url_path(""))
            } else {
                Found::Nothing
            };
        }
        let path = rest.collect::<Vec<_>>().join("/");
        match self.inside(&path) {
            Some(real) if !real.is_dir() => Found::File(path),
            Some(_) if !decoded.ends_with('/') => Found::Elsewhere(self.url_path(&path)),
            Some(_) => Found::File(format!("{path}/index.html").trim_start_matches('/').into()),
            None => Found::Nothing,
        }
    }

    /// The only way from a path to a file, so that none leads out of the folder.
    fn inside(&self, path: &str) -> Option<PathBuf> {
        let is_plain =
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        is_plain
            .then(|| self.layers.iter().find_map(|layer| within(&self.root, &layer.join(path))))?
    }

    pub fn file(&self, path: &str) -> Option<Opened> {
        // Opening a pipe would wait for ever.
        let file = File::open(self.inside(path).filter(|real| real.is_file())?).ok()?;
        let about = file.metadata().ok()?;
        Some(Opened { file, len: about.len(), modified: about.modified().unwrap_or(UNIX_EPOCH) })
    }

    pub fn media(&self, path: &str) -> Media {
        Media::of(path, |other| self.inside(other).is_some())
    }

    /// The file in gzip, if that saves a twentieth. A release's objects are deflated inside.
    pub fn gzipped(&self, path: &str) -> Option<Bytes> {
        if !self.media(path).may_shrink() || path.rsplit('/').nth(1) == Some(release::FOLDER) {
            return None;
        }
        let opened = self.file(path).filter(|opened| GZIPPED_BYTES.contains(&opened.len))?;
        let (version, len) = (opened.version(), opened.len);
        let cache = || self.gzipped.lock().expect("no panic under the lock");
        if let Some((_, known)) = cache().get(path).filter(|(tried, _)| *tried == version) {
            return known.clone();
        }
        let mut packed = Vec::new();
        flate2::read::GzEncoder::new(opened.file, Default::default())
            .read_to_end(&mut packed)
            .ok()?;
        let packed = (packed.len() as u64 * 20 < len * 19).then(|| Bytes::from(packed));
        cache().insert(path.to_owned(), (version, packed.clone()));
        packed
    }

    pub fn warm(&self) {
        let entries = walkdir::WalkDir::new(&self.root).into_iter().flatten();
        entries.par_bridge().for_each(|entry| {
            let relative = entry.path().strip_prefix(&self.root).unwrap_or(entry.path());
            let path = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if self.compress {
                self.gzipped(&path);
            }
        });
    }
}
