//! Chooses the first package, and counts its bytes as its host does.

use bytesize::ByteSize;
use lissom_disk::list;
use lissom_format::release::{Packaged, Tier};

use super::Layout;
use super::cargo::Cargo;
use crate::error::{Error, Result};
use crate::paths::extension;
use crate::store::Blob;

/// A zip entry's two headers, with room for a folder above it and for alignment.
const ZIP_ENTRY_BYTES: u64 = 76 + 52;
/// Android's packager stores these as they are, however well they would deflate.
const NEVER_ZIPPED: [&str; 10] =
    ["aac", "gif", "jpeg", "jpg", "m4a", "mp3", "mp4", "ogg", "png", "wav"];

impl Layout {
    /// What a file counts for if the host cannot compress it.
    pub(super) fn count(self, path: &str, bytes: u64) -> u64 {
        bytes + if self == Self::App { ZIP_ENTRY_BYTES + 2 * path.len() as u64 } else { 0 }
    }

    /// What a file counts for if the host may compress it.
    pub(super) fn count_plain(self, path: &str, blob: &Blob) -> u64 {
        let is_zipped = self != Self::Minigame && !NEVER_ZIPPED.contains(&&*extension(path));
        // The host's deflater is not ours, and may do a little worse.
        let zipped = blob.zipped_len + blob.zipped_len / 32 + 18;
        self.count(path, if is_zipped { zipped.min(blob.len) } else { blob.len })
    }
}

impl Cargo {
    fn way_to_package(&self, layout: Layout) -> Packaged {
        match self.file.content.deflated_bytes {
            _ if layout == Layout::Site => Packaged::No,
            _ if self.is_at_path => Packaged::AtPath,
            _ if self.file.stand_in.is_some() => Packaged::No,
            Some(_) => Packaged::Deflated,
            None => Packaged::Plain,
        }
    }

    /// What it adds to the first package of a device without ASTC, and of one with it.
    fn weight(&self, layout: Layout) -> [u64; 2] {
        if layout == Layout::Site {
            return [false, true]
                .map(|astc| self.stored.len * u64::from(self.devices.include(astc)));
        }
        let files = self.package_files(self.way_to_package(layout));
        let count = |(path, blob): &(String, Blob)| {
            if self.is_at_path {
                layout.count_plain(path, blob)
            } else {
                layout.count(path, blob.len)
            }
        };
        [files.iter().map(count).sum(); 2]
    }
}

/// Gives each cargo its tier. Returns what the first package holds besides the index.
///
/// What does not fit is passed over for what follows it, so one long piece of music cannot leave
/// the package half empty.
pub(super) fn fill(
    cargo: &mut [Cargo],
    layout: Layout,
    burdens: &[(String, u64)],
    index_bytes: u64,
    limit: u64,
) -> Result<u64> {
    let must_go = |cargo: &Cargo| cargo.is_first || cargo.is_pinned;
    let admit = |cargo: &mut Cargo| {
        (cargo.tier, cargo.file.packaged) = (Tier::Required, cargo.way_to_package(layout));
    };
    let add = |sum: [u64; 2], cargo: &Cargo| {
        let weight = cargo.weight(layout);
        [sum[0] + weight[0], sum[1] + weight[1]]
    };
    let fits = |[plain, astc]: [u64; 2]| plain.max(astc) + index_bytes <= limit;

    let mut filled = [burdens.iter().map(|(_, bytes)| bytes).sum(); 2];
    for cargo in cargo.iter_mut() {
        cargo.tier = if cargo.rank.is_some() { Tier::Priority } else { Tier::Background };
        cargo.file.packaged = Packaged::No;
        if must_go(cargo) {
            filled = add(filled, cargo);
            admit(cargo);
        }
    }
    if !fits(filled) {
        let pinned = cargo.iter().filter(|cargo| must_go(cargo));
        let pinned = pinned.map(|cargo| (cargo.file.path.clone(), cargo.weight(layout)[0]));
        let index = ("the list of files".to_owned(), index_bytes);
        return Err(too_large(burdens.iter().cloned().chain(pinned).chain([index]), limit));
    }

    // A picture's variants have one rank, and go or stay together.
    for used in cargo.chunk_by_mut(|a, b| a.rank == b.rank) {
        let is_waiting = |cargo: &Cargo| cargo.tier == Tier::Priority;
        let with_it = used.iter().filter(|cargo| is_waiting(cargo)).fold(filled, add);
        if fits(with_it) {
            filled = with_it;
            used.iter_mut().filter(|cargo| is_waiting(cargo)).for_each(admit);
        }
    }
    Ok(filled[0].max(filled[1]))
}

fn too_large(parts: impl Iterator<Item = (String, u64)>, limit: u64) -> Error {
    let size = |bytes: u64| ByteSize(bytes).display().si();
    let mut parts: Vec<_> = parts.filter(|(_, bytes)| *bytes > 0).collect();
    parts.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
    Error::Budget(format!(
        "What must be in the first package takes {}, over its limit of {}. The largest parts are:{}\n\
         Raise --first-package, make these smaller, or leave some out with `include = false`.",
        size(parts.iter().map(|(_, bytes)| bytes).sum()),
        size(limit),
        list(parts.iter().take(8).map(|(name, bytes)| format!("{}  {name}", size(*bytes)))),
    ))
}
