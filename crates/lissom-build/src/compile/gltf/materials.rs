//! What the renderer can show of a glTF material: its base colour and base image.

use gltf::image::Source;
use gltf::material::AlphaMode;
use lissom_format::model::Material;
use rustc_hash::FxHashMap;

use super::{Result, find, to_srgb};
use crate::Fault;
use crate::compile::Sources;

/// The materials that parts use, each once.
pub(super) struct Palette<'a> {
    path: &'a str,
    sources: &'a Sources<'a>,
    materials: Vec<Material>,
    /// By index in the file, which the default material lacks.
    known: FxHashMap<Option<usize>, u32>,
}

impl<'a> Palette<'a> {
    pub fn new(path: &'a str, sources: &'a Sources<'a>) -> Self {
        Self { path, sources, materials: Vec::new(), known: FxHashMap::default() }
    }

    pub fn index(&mut self, material: &gltf::Material) -> Result<u32> {
        if !self.known.contains_key(&material.index()) {
            self.known.insert(material.index(), self.materials.len() as u32);
            self.materials.push(self.convert(material)?);
        }
        Ok(self.known[&material.index()])
    }

    pub fn finish(self) -> Vec<Material> {
        self.materials
    }

    fn convert(&self, material: &gltf::Material) -> Result<Material> {
        let base = material.pbr_metallic_roughness();
        let image = base.base_color_texture().map(|info| match info.texture().source().source() {
            Source::Uri { uri, .. } if !uri.starts_with("data:") => {
                find(self.path, uri, self.sources)
            }
            _ => Err(Fault::Unsupported(
                "an embedded image (\"glTF Separate\" saves it as a file of its own)".to_owned(),
            )),
        });
        let is_transparent = material.alpha_mode() != AlphaMode::Opaque;
        let [red, green, blue, alpha] = to_srgb(base.base_color_factor());
        Ok(Material {
            colour: [red, green, blue, if is_transparent { alpha } else { 255 }],
            image: image.transpose()?.map(str::to_owned),
            is_transparent,
            is_lit: !material.unlit(),
        })
    }
}
