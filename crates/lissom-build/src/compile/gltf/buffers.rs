//! The bytes that a model's meshes and embedded images lie in.

use std::collections::hash_map::Entry;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gltf::Document;
use gltf::buffer::{Buffer, Source, View};
use rustc_hash::FxHashMap;

use super::{Result, find};
use crate::Fault;
use crate::compile::Sources;

pub(super) struct Buffers {
    /// Each once, however many buffers name it.
    contents: Vec<Vec<u8>>,
    /// For each buffer, its place among those.
    places: Vec<usize>,
}

impl Buffers {
    /// `chunk` is the binary part of a `.glb` file.
    pub fn read(
        document: &Document,
        chunk: Option<Vec<u8>>,
        path: &str,
        sources: &Sources,
    ) -> Result<Self> {
        let has_chunk = chunk.is_some();
        let (mut contents, mut places) = (Vec::from_iter(chunk), Vec::new());
        let mut files = FxHashMap::default();
        for buffer in document.buffers() {
            let mut add = |bytes| {
                contents.push(bytes);
                contents.len() - 1
            };
            places.push(match buffer.source() {
                Source::Bin if has_chunk => 0,
                Source::Bin => return Err(Fault::damaged("its binary chunk is missing")),
                Source::Uri(uri) if let Some(bytes) = inline(uri) => add(bytes?),
                Source::Uri(uri) => match files.entry(find(path, uri, sources)?) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        let bytes = sources.read(new.key())?;
                        *new.insert(add(bytes))
                    }
                },
            });
        }
        Ok(Self { contents, places })
    }

    pub fn get(&self, buffer: &Buffer) -> &[u8] {
        &self.contents[self.places[buffer.index()]]
    }

    /// Nothing if the view runs past its buffer's end.
    pub fn view(&self, view: &View) -> Option<&[u8]> {
        self.get(&view.buffer()).get(view.offset()..)?.get(..view.length())
    }
}

/// The bytes of an address that holds them itself.
pub(super) fn inline(uri: &str) -> Option<Result<Vec<u8>>> {
    let (_, encoded) = uri.strip_prefix("data:")?.split_once(',')?;
    Some(STANDARD.decode(encoded).map_err(Fault::damaged))
}
