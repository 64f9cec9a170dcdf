//! Loads pictures and compiled files from the disk.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use lissom::art::{Request, Variant};
use lissom::map::Map;
use lissom::{Art, Assets, Filter, ImageId, Pixels, Scene};
use lissom_format::compiled::Format;
use lissom_format::manifest::{self, Manifest};

use crate::Error;

/// Reads a PNG, JPEG or WebP file.
pub fn read_image(path: impl AsRef<Path>) -> Result<Pixels, Error> {
    let path = path.as_ref();
    decode(path, &std::fs::read(path).map_err(blame(path))?, false)
}

/// The output folder of `lissom build`.
#[derive(Debug)]
pub struct Folder {
    root: PathBuf,
    assets: Assets,
}

impl Folder {
    /// Reads a folder's manifest, and makes its images known to a scene.
    pub fn open(root: impl Into<PathBuf>, art: &mut Art, filter: Filter) -> Result<Self, Error> {
        let root = root.into();
        let path = root.join(manifest::FILE_NAME);
        let manifest = Manifest::from_json(&std::fs::read(&path).map_err(blame(&path))?);
        let assets =
            Assets::new(manifest.map_err(blame(&path))?, art, filter).map_err(blame(&path))?;
        Ok(Self { root, assets })
    }

    /// The image with a logical path.
    pub fn image(&self, path: &str) -> Result<ImageId, Error> {
        Ok(self.assets.image(path)?)
    }

    /// Reads what the build compiled from the source with a logical path.
    pub fn compiled<T: Format>(&self, path: &str) -> Result<T, Error> {
        let file = self.root.join(self.assets.compiled_file::<T>(path)?);
        T::from_bytes(&std::fs::read(&file).map_err(blame(&file))?).map_err(blame(&file))
    }

    /// Reads the map with a logical path, and puts its layers above all that a scene has.
    pub fn map(&self, path: &str, scene: &mut Scene) -> Result<Map, Error> {
        Map::add(scene, &self.assets, self.compiled(path)?).map_err(blame(Path::new(path)))
    }

    /// The build's images and its manifest.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// Loads every texture that the scene has asked for. Call it once a frame.
    ///
    /// Returns why any could not be loaded in any form. Their sprites draw the placeholder.
    pub fn pump(&self, art: &mut Art) -> Vec<Error> {
        let (mut faults, mut elsewhere) = (Vec::new(), Vec::new());
        while let Some(request) = art.take_request() {
            let Some(file) = self.assets.file(request) else {
                elsewhere.push(request);
                continue;
            };
            if let Err(fault) = load(&self.root.join(file.path), file.premultiplied, request, art)
                && art.fail(request.texture) != Ok(true)
            {
                faults.push(fault);
            }
        }
        art.put_back(&elsewhere);
        faults
    }
}

fn load(path: &Path, premultiplied: bool, request: Request, art: &mut Art) -> Result<(), Error> {
    supply(path, std::fs::read(path).map_err(blame(path))?, premultiplied, request, art)
}

/// Answers a request with the bytes of the file at `path`.
pub(crate) fn supply(
    path: &Path,
    file: Vec<u8>,
    premultiplied: bool,
    request: Request,
    art: &mut Art,
) -> Result<(), Error> {
    let astc = |file| Pixels::from_astc(file, premultiplied).map_err(blame(path));
    let pixels = match request.variant {
        Variant::Plain => decode(path, &file, premultiplied)?,
        #[cfg(feature = "astc-decoder")]
        Variant::DecodedAstc => astc(file)?.decoded(),
        _ => astc(file)?,
    };
    art.supply(request.texture, pixels).map_err(blame(path))
}

fn decode(path: &Path, file: &[u8], premultiplied: bool) -> Result<Pixels, Error> {
    let picture = image::load_from_memory(file).map_err(blame(path))?.into_rgba8();
    let wrap = if premultiplied { Pixels::from_premultiplied_rgba } else { Pixels::from_rgba };
    wrap([picture.width(), picture.height()], picture.into_raw()).map_err(blame(path))
}

pub(crate) fn blame<Reason: Display>(path: &Path) -> impl FnOnce(Reason) -> Error {
    move |reason| Error::File { path: path.display().to_string(), reason: reason.to_string() }
}
