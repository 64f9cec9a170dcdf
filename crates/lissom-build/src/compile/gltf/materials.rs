//! What the renderer can show of a glTF material: its base colour and base image.

use std::borrow::Cow;
use std::collections::BTreeMap;

use gltf::image::Source;
use gltf::material::AlphaMode;
use lissom_format::model::Material;
use rustc_hash::FxHashMap;

use super::buffers::{Buffers, inline};
use super::{Embedded, Result, find, to_srgb};
use crate::Fault;
use crate::compile::Sources;
use crate::image::ImageFormat;

/// Images may overlap in their buffer, so its length is no bound.
const MOST_EMBEDDED_BYTES: usize = 1 << 30;

/// The materials that parts use, each once.
pub(super) struct Palette<'a> {
    pub all: Vec<Material>,
    path: &'a str,
    sources: &'a Sources<'a>,
    buffers: &'a Buffers,
    /// By index in the file, which the default material lacks.
    known: FxHashMap<Option<usize>, u32>,
    /// By name.
    embedded: BTreeMap<String, Cow<'a, [u8]>>,
}

impl<'a> Palette<'a> {
    pub fn new(path: &'a str, sources: &'a Sources<'a>, buffers: &'a Buffers) -> Self {
        let (all, known, embedded) = Default::default();
        Self { all, path, sources, buffers, known, embedded }
    }

    pub fn index(&mut self, material: &gltf::Material) -> Result<u32> {
        if !self.known.contains_key(&material.index()) {
            self.known.insert(material.index(), self.all.len() as u32);
            let material = self.convert(material)?;
            self.all.push(material);
        }
        Ok(self.known[&material.index()])
    }

    pub fn embedded(self) -> Result<Vec<Embedded>> {
        if self.embedded.values().map(|file| file.len()).sum::<usize>() > MOST_EMBEDDED_BYTES {
            return Err(Fault::TooLarge("its embedded images come to over 1 GiB".into()));
        }
        Ok(self.embedded.into_iter().map(|(name, file)| (name, file.into_owned())).collect())
    }

    fn convert(&mut self, material: &gltf::Material) -> Result<Material> {
        let base = material.pbr_metallic_roughness();
        let image = base.base_color_texture().map(|info| self.image(&info.texture().source()));
        let is_transparent = material.alpha_mode() != AlphaMode::Opaque;
        let [red, green, blue, alpha] = to_srgb(base.base_color_factor());
        Ok(Material {
            colour: [red, green, blue, if is_transparent { alpha } else { 255 }],
            image: image.transpose()?,
            is_transparent,
            is_lit: !material.unlit(),
        })
    }

    /// An image's name in the manifest: its logical path, or the model's with `#` and its number.
    fn image(&mut self, image: &gltf::Image) -> Result<String> {
        let (name, number) = (format!("{}#{}", self.path, image.index()), image.index());
        let cut_short = || Fault::damaged(format_args!("image {number} is cut short"));
        let file: Cow<_> = match image.source() {
            _ if self.embedded.contains_key(&name) => return Ok(name),
            Source::View { view, .. } => self.buffers.view(&view).ok_or_else(cut_short)?.into(),
            Source::Uri { uri, .. } => match inline(uri) {
                Some(bytes) => bytes?.into(),
                None => return find(self.path, uri, self.sources).map(str::to_owned),
            },
        };
        if ImageFormat::sniff(&file).is_none() {
            let what = format!("an embedded image that is not PNG, JPEG or WebP (image {number})");
            return Err(Fault::Unsupported(what));
        }
        self.embedded.insert(name.clone(), file);
        Ok(name)
    }
}
