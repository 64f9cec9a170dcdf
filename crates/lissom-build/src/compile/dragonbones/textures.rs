//! Finds the picture that a display names: in the export's texture atlases, or as a file of its own.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json::{self, Json};
use crate::Fault;
use crate::compile::Sources;

const EXTENSIONS: [&str; 4] = ["png", "webp", "jpg", "jpeg"];

/// A picture, which may be trimmed, and may lie turned in a page.
#[derive(Clone, Copy)]
pub(super) struct Picture<'a> {
    path: &'a str,
    /// Left, top, width and height in its page, from 0 to 1.
    region: [f64; 4],
    /// Whether it lies a quarter clockwise.
    turned: bool,
    /// Its size before trimming, in the armature's units.
    pub size: [f64; 2],
    /// Left, top, width and height of what is left after it.
    pub trimmed: [f64; 4],
}

impl Picture<'_> {
    /// Takes a point of the trimmed picture to its page, each from 0 to 1.
    pub fn in_page(&self, [u, v]: [f64; 2]) -> [f32; 2] {
        let ([left, top, width, height], [u, v]) =
            (self.region, if self.turned { [1.0 - v, u] } else { [u, v] });
        [(left + u * width) as f32, (top + v * height) as f32]
    }
}

pub(super) struct Textures<'a> {
    /// The logical paths of those that are used.
    pub images: Vec<String>,
    indices: FxHashMap<&'a str, u32>,
    packed: FxHashMap<String, Picture<'a>>,
    path: &'a str,
    /// The name that the export's files start with.
    stem: &'a str,
    sources: &'a Sources<'a>,
}

impl<'a> Textures<'a> {
    /// Reads the atlases of the skeleton at `path`: those in it, and those named after it.
    pub fn find(path: &'a str, root: &Value, sources: &'a Sources) -> Result<Self, Fault> {
        let name = crate::paths::file_name(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let stem = stem.strip_suffix("_ske").unwrap_or(stem);
        let (images, indices, packed) = Default::default();
        let mut textures = Self { images, indices, packed, path, stem, sources };
        for atlas in root.list("textureAtlas") {
            textures.add_atlas(path, atlas)?;
        }
        let beside = |name: String| sources.find(path, &format!("{name}.json"));
        let own = [format!("{stem}_tex"), format!("{stem}_texture")];
        for base in own.into_iter().chain([format!("{}_tex", root.text("name")), "texture".into()])
        {
            // Pages are numbered from 0, or from 1 after one with no number.
            let numbered = |number: u32| {
                beside(format!("{base}_{number}")).or_else(|| beside(format!("{base}{number}")))
            };
            let files: Vec<_> = beside(base.clone())
                .into_iter()
                .chain(numbered(0))
                .chain((1..).map_while(numbered))
                .collect();
            for file in &files {
                let unread = |_| Fault::damaged(format_args!("its atlas {file} is not JSON"));
                textures.add_atlas(file, &json::parse(&sources.read(file)?).map_err(unread)?)?;
            }
            if !files.is_empty() {
                break;
            }
        }
        Ok(textures)
    }

    fn add_atlas(&mut self, file: &str, atlas: &Value) -> Result<(), Fault> {
        let named = atlas.text("imagePath");
        // Atlases get renamed with their image, and then still hold its old name.
        let stem = crate::paths::file_name(file).rsplit_once('.').map_or("", |(stem, _)| stem);
        let found = (self.image(file, named)).or_else(|| self.image_without_extension(file, stem));
        let (path, page) =
            found.ok_or_else(|| Fault::Missing(format!("the image `{named}` of {file}")))?;
        // An atlas that gives its size may have had its image scaled since.
        let given = [atlas.number("width", 0.0), atlas.number("height", 0.0)];
        let page = if given.iter().all(|&side| side > 0.0) { given } else { page };
        let scale = Some(atlas.number("scale", 1.0)).filter(|&scale| scale > 0.0).unwrap_or(1.0);
        for texture in atlas.list("SubTexture") {
            let number = |key| texture.number(key, 0.0);
            let [x, y, width, height] = ["x", "y", "width", "height"].map(number);
            let region = [x / page[0], y / page[1], width / page[0], height / page[1]];
            let turned = texture.switch("rotated", false);
            let [width, height] = if turned { [height, width] } else { [width, height] };
            let [left, top, whole_width, whole_height] =
                match ["frameX", "frameY", "frameWidth", "frameHeight"].map(number) {
                    frame if frame[2] > 0.0 && frame[3] > 0.0 => frame,
                    _ => [0.0, 0.0, width, height],
                };
            let size = [whole_width / scale, whole_height / scale];
            let trimmed = [-left, -top, width, height].map(|pixels| pixels / scale);
            let picture = Picture { path, region, turned, size, trimmed };
            self.packed.entry(texture.text("name").to_owned()).or_insert(picture);
        }
        Ok(())
    }

    /// The picture with a name, and the index of its image.
    pub fn picture(&mut self, name: &str) -> Result<(Picture<'a>, u32), Fault> {
        let loose = || {
            let stem = self.stem;
            let folders = [format!("{stem}_texture/"), "texture/".into(), String::new()];
            let (path, size) = folders.iter().find_map(|folder| {
                self.image_without_extension(self.path, &format!("{folder}{name}"))
            })?;
            let (region, trimmed) = ([0.0, 0.0, 1.0, 1.0], [0.0, 0.0, size[0], size[1]]);
            Some(Picture { path, region, turned: false, size, trimmed })
        };
        let missing = || {
            Fault::Missing(format!(
                "the picture `{name}`, in {0}_tex.json or {0}_texture/",
                self.stem
            ))
        };
        let picture = self.packed.get(name).copied().or_else(loose).ok_or_else(missing)?;
        let index = *self.indices.entry(picture.path).or_insert_with(|| {
            self.images.push(picture.path.to_owned());
            self.images.len() as u32 - 1
        });
        Ok((picture, index))
    }

    fn image(&self, from: &str, name: &str) -> Option<(&'a str, [f64; 2])> {
        let path = self.sources.find(from, name)?;
        let size = self.sources.image_size(path).filter(|size| !size.contains(&0))?;
        Some((path, size.map(f64::from)))
    }

    fn image_without_extension(&self, from: &str, name: &str) -> Option<(&'a str, [f64; 2])> {
        EXTENSIONS.iter().find_map(|extension| self.image(from, &format!("{name}.{extension}")))
    }
}
