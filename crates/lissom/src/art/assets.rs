//! A build's images, by logical path.

use std::sync::Arc;

use fnv::FnvHashMap;
use glam::Vec2;
use lissom_format::compiled::Format;
use lissom_format::manifest::Manifest;

use super::{Art, Filter, ImageId, Placement, Request, TextureId, Variant};
use crate::Error;

/// The images of a manifest, made known to a scene.
///
/// An image has its logical size at once. Its texture is requested when it is first in view, or
/// [preloaded](Art::preload), or [held](Art::hold).
#[derive(Debug)]
pub struct Assets {
    manifest: Manifest,
    /// Each texture's index in the manifest, by its number in the scene.
    indices: Vec<Option<u32>>,
    images: FnvHashMap<Arc<str>, ImageId>,
    /// The logical paths in each texture, by that index.
    paths: Vec<Vec<Arc<str>>>,
}

/// The file that answers a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct File<'a> {
    /// Its path from the manifest's folder.
    pub path: &'a str,
    /// Whether it holds colour multiplied by alpha.
    pub premultiplied: bool,
}

impl Assets {
    /// Declares every texture and image of a manifest.
    pub fn new(manifest: Manifest, art: &mut Art, filter: Filter) -> Result<Self, Error> {
        let textures: Vec<_> = (manifest.textures.iter())
            .map(|texture| art.declare_texture(texture.size, texture.astc.is_some(), filter))
            .collect();
        let points = |polygon: &Option<Vec<[f32; 2]>>| -> Vec<Vec2> {
            polygon.iter().flatten().copied().map(Vec2::from).collect()
        };
        let mut images = FnvHashMap::default();
        images.reserve(manifest.images.len());
        let mut paths = vec![Vec::new(); textures.len()];
        for (path, image) in &manifest.images {
            let id = art.declare_image(Placement {
                texture: textures.get(image.texture).copied().unwrap_or_default(),
                size: super::to_vec2(image.size),
                pieces: image.pieces.as_deref(),
                outline: &points(&image.outline),
            })?;
            art.set_hit_polygon(id, &points(&image.hit))?;
            art.set_nine_slice(
                id,
                image.nine_slice.unwrap_or_default().map(|border| border as f32),
            )?;
            let path = Arc::from(path.as_str());
            paths[image.texture].push(Arc::clone(&path));
            images.insert(path, id);
        }
        let mut indices = vec![None; textures.iter().map(|id| id.index() + 1).max().unwrap_or(0)];
        (0..).zip(textures).for_each(|(index, id)| indices[id.index()] = Some(index));
        Ok(Self { manifest, indices, images, paths })
    }

    /// The image with a logical path.
    pub fn image(&self, path: &str) -> Result<ImageId, Error> {
        self.images.get(path).copied().ok_or_else(|| Error::MissingImage(path.to_owned()))
    }

    /// The file that holds a source's compiled form, as a path from the manifest's folder.
    pub fn compiled_file<T: Format>(&self, path: &str) -> Result<&str, Error> {
        let listed = self.manifest.compiled.get(path).filter(|listed| listed.kind == T::KIND);
        let missing = || Error::MissingCompiled { kind: T::KIND, path: path.to_owned() };
        Ok(&listed.ok_or_else(missing)?.stored.file)
    }

    /// The file to load for a request, if the texture is one of this manifest's.
    pub fn file(&self, request: Request) -> Option<File<'_>> {
        let texture = &self.manifest.textures[self.index(request.texture)?];
        let (stored, premultiplied) = match (request.variant, &texture.astc) {
            (Variant::Plain, _) | (_, None) => (&texture.plain, texture.premultiplied),
            (_, Some(astc)) => (&astc.stored, astc.premultiplied),
        };
        Some(File { path: &stored.file, premultiplied })
    }

    /// The logical paths of the images that are drawn from a texture.
    pub fn paths_in(&self, texture: TextureId) -> impl Iterator<Item = &str> {
        let paths = self.index(texture).map(|index| &self.paths[index]);
        paths.into_iter().flatten().map(|path| &**path)
    }

    /// The manifest itself, for sounds and other files.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    fn index(&self, texture: TextureId) -> Option<usize> {
        Some((*self.indices.get(texture.index())?)? as usize)
    }
}
