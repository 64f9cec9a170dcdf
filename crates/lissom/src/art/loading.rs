//! Textures that the host loads when it is asked to, and the views that hold them.

use super::textures::{Showing, Source, Texture, Textures};
use super::{Art, Filter, ImageId, Pixels, TextureId, ViewId};
use crate::Error;
use crate::error::require;

/// The forms in which a texture can be loaded, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The ASTC file, for the GPU to read as it is.
    Astc,
    /// The PNG, JPEG or WebP file.
    Plain,
    /// The ASTC file, decoded on the CPU.
    DecodedAstc,
}

/// A texture that the scene wants. Answer with [`Art::supply`] or [`Art::fail`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// The texture.
    pub texture: TextureId,
    /// The form to try.
    pub variant: Variant,
}

/// How far an image has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is not loaded, and has not been asked for.
    Absent,
    /// It has been asked for. Its sprites draw nothing meanwhile.
    Loading,
    /// It can be drawn.
    Ready,
    /// Every variant failed. Its sprites draw the placeholder.
    Failed,
}

/// What becomes of a texture when the last view that holds it closes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    /// It stays until the budget needs its room.
    #[default]
    Cached,
    /// It is freed in the first frame that does not draw it.
    Once,
}

pub(super) struct Download {
    has_astc: bool,
    /// The variant to try first. Those that failed are not tried again by themselves.
    variant: Variant,
    in_flight: bool,
    /// Pixels that wait for the next frame. They are dropped once they are uploaded.
    pub arrived: Option<Pixels>,
}

impl Download {
    fn new(has_astc: bool, gpu_reads_astc: bool) -> Self {
        let variant = if has_astc && gpu_reads_astc { Variant::Astc } else { Variant::Plain };
        Self { has_astc, variant, in_flight: false, arrived: None }
    }
}

impl Textures {
    /// Asks the host for a texture, unless it is here or on its way.
    #[cold]
    pub(super) fn request(&mut self, id: TextureId) {
        let texture = &mut self.all[id.index()];
        if let Source::Download(download) = &mut texture.source
            && texture.showing == Showing::Nothing
            && !std::mem::replace(&mut download.in_flight, true)
        {
            self.requests.push_back(Request { texture: id, variant: download.variant });
        }
    }

    fn in_flight(&mut self, id: TextureId) -> Result<(&mut Download, [u32; 2]), Error> {
        match self.all.get_mut(id.index()) {
            Some(Texture { source: Source::Download(download), size_px, .. })
                if download.in_flight =>
            {
                Ok((download, *size_px))
            }
            _ => Err(Error::Invalid("This texture has not been requested.")),
        }
    }
}

impl Art {
    /// Makes known a texture that the host can load. Nothing is loaded yet.
    pub fn declare_texture(
        &mut self,
        size_px: [u32; 2],
        has_astc: bool,
        filter: Filter,
    ) -> TextureId {
        let source = Source::Download(Download::new(has_astc, self.device.astc));
        self.textures.add(Texture { size_px, filter, source, ..Texture::default() })
    }

    /// Has an image loaded before a sprite needs it, or tries a failed one again.
    pub fn preload(&mut self, image: ImageId) -> Result<(), Error> {
        let id = self.image(image)?.texture;
        let texture = &mut self.textures.all[id.index()];
        texture.use_once = false;
        if let (Source::Download(download), Showing::Placeholder) =
            (&mut texture.source, texture.showing)
        {
            *download = Download::new(download.has_astc, self.device.astc);
            texture.showing = Showing::Nothing;
        }
        self.textures.request(id);
        Ok(())
    }

    /// How far an image has got.
    pub fn status(&self, image: ImageId) -> Result<Status, Error> {
        let texture = &self.textures.all[self.image(image)?.texture.index()];
        Ok(match (texture.showing, &texture.source) {
            (Showing::Texture(_), _) => Status::Ready,
            (Showing::Placeholder, _) => Status::Failed,
            (_, Source::Download(Download { in_flight: true, .. })) => Status::Loading,
            _ => Status::Absent,
        })
    }

    /// The oldest request that the host has not taken yet.
    pub fn take_request(&mut self) -> Option<Request> {
        self.textures.requests.pop_front()
    }

    /// Returns requests that were taken but are another loader's to answer.
    pub fn put_back(&mut self, requests: &[Request]) {
        self.textures.requests.extend(requests);
    }

    /// Answers a request. If the pixels are refused, the request stands: [fail](Self::fail) it.
    pub fn supply(&mut self, id: TextureId, pixels: Pixels) -> Result<(), Error> {
        self.device.check(&pixels)?;
        let (bytes, showing, frame) = (pixels.bytes(), Showing::of(&pixels), self.textures.frame);
        let (download, size_px) = self.textures.in_flight(id)?;
        require(
            pixels.size() == size_px,
            "The file's size is not the manifest's. Build it again.",
        )?;
        (download.in_flight, download.arrived) = (false, Some(pixels));
        let texture = &mut self.textures.all[id.index()];
        (texture.bytes, texture.showing, texture.last_used_frame) = (bytes, showing, frame);
        self.textures.activate(id);
        self.textures.repaint = true;
        Ok(())
    }

    /// Says that a request could not be met. Returns whether another variant has been requested;
    /// if none is left, the texture's sprites draw the placeholder.
    pub fn fail(&mut self, id: TextureId) -> Result<bool, Error> {
        let (download, _) = self.textures.in_flight(id)?;
        download.in_flight = false;
        download.variant = match download.variant {
            Variant::Astc => Variant::Plain,
            Variant::Plain if download.has_astc => Variant::DecodedAstc,
            Variant::Plain | Variant::DecodedAstc => {
                self.textures.all[id.index()].showing = Showing::Placeholder;
                self.textures.repaint = true;
                return Ok(false);
            }
        };
        self.textures.request(id);
        Ok(true)
    }

    /// Starts a view: a screen or a pop-up, whose images stay loaded for as long as it is open.
    pub fn open_view(&mut self) -> ViewId {
        self.views.insert(Vec::new())
    }

    /// Loads an image, and keeps it whatever the budget until `view` closes.
    ///
    /// Images that the game added itself live until they are [removed](Self::remove_image).
    pub fn hold(&mut self, view: ViewId, image: ImageId, keep: Keep) -> Result<(), Error> {
        let id = self.image(image)?.texture;
        let held = self.views.get_mut(view).ok_or(Error::Stale("view"))?;
        let loadable = matches!(self.textures.all[id.index()].source, Source::Download(_));
        require(
            loadable,
            "Only a manifest's images can be held. Remove others when you are done.",
        )?;
        held.push(id);
        self.preload(image)?;
        let texture = &mut self.textures.all[id.index()];
        (texture.holds, texture.use_once) = (texture.holds + 1, keep == Keep::Once);
        Ok(())
    }

    /// Lets go of all that a view holds.
    pub fn close_view(&mut self, view: ViewId) -> Result<(), Error> {
        for id in self.views.remove(view).ok_or(Error::Stale("view"))? {
            self.textures.all[id.index()].holds -= 1;
        }
        Ok(())
    }
}
