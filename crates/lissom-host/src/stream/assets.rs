//! Answers a scene's requests for textures from a stream.

use std::path::Path;

use lissom::art::{Request, Variant};
use lissom::map::Map;
use lissom::{Art, Assets, Filter, ImageId, Scene};
use lissom_format::compiled::Format;
use lissom_format::manifest::{self, Manifest};

use super::{Bytes, Pending, Stream};
use crate::Error;
use crate::disk::{blame, supply};

/// What `disk::Folder` is to a whole output, for a split one.
pub struct StreamedAssets {
    stream: Stream,
    assets: Assets,
    coming: Vec<(Request, Pending<Bytes>)>,
}

impl StreamedAssets {
    /// Waits for a stream to open and give its manifest, and makes its images known to a scene.
    pub fn open(stream: &Stream, art: &mut Art, filter: Filter) -> Result<Self, Error> {
        stream.opened().wait()?;
        let (json, path) =
            (stream.want(manifest::FILE_NAME).wait()?, Path::new(manifest::FILE_NAME));
        let manifest = Manifest::from_json(&json).map_err(blame(path))?;
        let assets = Assets::new(manifest, art, filter).map_err(blame(path))?;
        Ok(Self { stream: stream.clone(), assets, coming: Vec::new() })
    }

    /// The image with a logical path.
    pub fn image(&self, path: &str) -> Result<ImageId, Error> {
        Ok(self.assets.image(path)?)
    }

    /// Waits for what the build compiled from the source with a logical path.
    pub fn compiled<T: Format>(&self, path: &str) -> Result<T, Error> {
        let file = self.assets.compiled_file::<T>(path)?;
        let name = format!("{path}.compiled");
        let bytes = self.stream.0.change(|state| state.want(file, [&*name], None)).wait()?;
        T::from_bytes(&bytes).map_err(blame(Path::new(path)))
    }

    /// Waits for the map with a logical path, and puts its layers above all that a scene has.
    pub fn map(&self, path: &str, scene: &mut Scene) -> Result<Map, Error> {
        Map::add(scene, &self.assets, self.compiled(path)?).map_err(blame(Path::new(path)))
    }

    /// The build's images and its manifest.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// Whether any texture is on its way.
    pub fn is_loading(&self) -> bool {
        !self.coming.is_empty()
    }

    /// Supplies the textures that have come, and asks for those that the scene wants. Call it once
    /// a frame. It never waits for the network.
    ///
    /// Returns why any could not be loaded in any form. Their sprites draw the placeholder.
    pub fn pump(&mut self, art: &mut Art) -> Vec<Error> {
        let mut faults = Vec::new();
        self.coming.retain(|(request, pending)| {
            let Some(bytes) = pending.poll() else { return true };
            let file = self.assets.file(*request).expect("it was asked for as one of these");
            let supplied = bytes.and_then(|bytes| {
                supply(
                    Path::new(file.path),
                    Bytes::unwrap_or_clone(bytes),
                    file.premultiplied,
                    *request,
                    art,
                )
            });
            faults.extend(supplied.err().filter(|_| art.fail(request.texture) != Ok(true)));
            false
        });

        let (ours, elsewhere): (Vec<_>, Vec<_>) = std::iter::from_fn(|| art.take_request())
            .partition(|request| self.assets.file(*request).is_some());
        art.put_back(&elsewhere);
        if !ours.is_empty() {
            self.stream.0.change(|state| {
                let path = |request| self.assets.file(request).map(|file| file.path);
                for request in ours {
                    let plain = path(Request { variant: Variant::Plain, ..request });
                    let fallback = plain.filter(|_| request.variant == Variant::Astc);
                    let names = self.assets.paths_in(request.texture);
                    let pending = state.want(path(request).unwrap_or_default(), names, fallback);
                    self.coming.push((request, pending));
                }
            });
        }
        faults
    }
}
