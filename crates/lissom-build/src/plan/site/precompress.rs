//! Puts Brotli and gzip copies beside scripts, pages, style sheets and fonts, for a server to send.

use brotli::enc::BrotliEncoderParams;
use libdeflater::{CompressionLvl, Compressor};
use lissom_disk::logical_path;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::error::Result;
use crate::paths::extension;
use crate::plan::{Edition, Materials};
use crate::store::{Blob, OutputFile};
use crate::workshop::{Effort, Failure, Job};

/// A smaller file travels in one packet as it is.
const MIN_BYTES: u64 = 1000;
/// Brotli's best level takes a few seconds for each megabyte.
const MAX_BEST_BYTES: u64 = 12_000_000;

pub(crate) fn precompress(edition: &mut Edition, materials: &Materials) -> Result<()> {
    let paths: FxHashSet<_> =
        edition.files.iter().map(|file| logical_path(&file.relative)).collect();
    let (mut copies, mut jobs) = (Vec::new(), Vec::new());
    for OutputFile { relative, blob, .. } in &edition.files {
        let path = logical_path(relative);
        let is_text = matches!(
            extension(&path).as_str(),
            "js" | "mjs" | "wasm" | "css" | "html" | "htm" | "ttf" | "otf"
        );
        for (ending, is_brotli) in [("br", true), ("gz", false)] {
            // The game's own copy is of the file as it was.
            let copy = format!("{path}.{ending}");
            if is_text && (blob.len >= MIN_BYTES || paths.contains(&copy)) {
                copies.push(copy);
                jobs.push(Compress { hash: blob.hash, is_brotli, blob: blob.clone() });
            }
        }
    }
    let done = materials.workshop.run("Compressing scripts", &jobs)?;
    let copies: FxHashMap<_, _> = copies
        .into_iter()
        .zip(done)
        .filter_map(|(path, done)| Some((path, done.ok()?.1)))
        .collect();
    for row in &mut edition.report.files {
        row.brotli_bytes = copies.get(&format!("{}.br", row.output)).map(|blob| blob.len);
    }
    edition.files.retain(|file| !copies.contains_key(&logical_path(&file.relative)));
    edition.files.extend(copies.into_iter().map(|(path, blob)| OutputFile {
        relative: path.into(),
        blob,
        executable: false,
    }));
    Ok(())
}

#[derive(Serialize)]
struct Compress {
    hash: blake3::Hash,
    is_brotli: bool,
    #[serde(skip)]
    blob: Blob,
}

impl Job for Compress {
    type Record = ();

    fn run(&self) -> Result<((), Vec<u8>), Failure> {
        let (plain, mut packed) = (self.blob.read()?, Vec::new());
        if self.is_brotli {
            let quality = if self.blob.len <= MAX_BEST_BYTES { 11 } else { 9 };
            let params =
                BrotliEncoderParams { quality, size_hint: plain.len(), ..Default::default() };
            brotli::BrotliCompress(&mut &plain[..], &mut packed, &params)
                .expect("memory takes any bytes");
        } else {
            let mut compressor = Compressor::new(CompressionLvl::best());
            packed.resize(compressor.gzip_compress_bound(plain.len()), 0);
            let len = compressor.gzip_compress(&plain, &mut packed).expect("room for the bound");
            packed.truncate(len);
        }
        Ok(((), packed))
    }

    fn effort(&self) -> Effort {
        Effort {
            micros: if self.is_brotli { 3 * self.blob.len } else { self.blob.len / 4 },
            memory_bytes: (64 << 20) + 3 * self.blob.len,
        }
    }
}
