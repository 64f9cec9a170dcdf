//! Connects Lissom's runtime to the outside world. Each part is a feature.
//!
//! | Feature | Gives |
//! | --- | --- |
//! | `gl` | `gl::Renderer`, which replays draw lists on OpenGL ES 3, OpenGL 3.3 or WebGL 2 |
//! | `font` | `font::Typeface`, which draws glyphs from TrueType and OpenType files |
//! | `window` | `window::run`: a native window and its frame loop |
//! | `probe` | `probe::facts`: what device this is, for `lissom::tier` to grade |
//! | `headless` | `headless::Headless`: drawing with no window, for tests and tools |
//! | `disk` | `disk::Folder`, which loads a build's textures, and `disk::read_image` |
//! | `speakers` | `speakers::Speakers`, which plays a mixer through cpal |
//! | `stream` | `stream::Stream`, which fetches a split build from its CDN, and `stream::StreamedAssets` |

#[cfg(feature = "disk")]
pub mod disk;
#[cfg(feature = "font")]
pub mod font;
#[cfg(feature = "gl")]
pub mod gl;
#[cfg(feature = "headless")]
pub mod headless;
#[cfg(feature = "window")]
mod pace;
#[cfg(feature = "probe")]
pub mod probe;
#[cfg(feature = "speakers")]
pub mod speakers;
#[cfg(feature = "stream")]
pub mod stream;
#[cfg(feature = "window")]
pub mod window;

/// What can go wrong outside the runtime.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The driver gave no context, or refused something in it.
    #[error("The GPU could not be set up: {0}")]
    Gpu(String),
    /// The output device is missing, or refused something.
    #[error("Sound cannot be played: {0}")]
    Speakers(String),
    /// A file is missing, damaged or unfit for the device.
    #[error("{path} could not be loaded: {reason}")]
    File {
        /// The file.
        path: String,
        /// What is wrong with it.
        reason: String,
    },
    /// The runtime refused a call.
    #[error(transparent)]
    Scene(#[from] lissom::Error),
}

impl Error {
    #[cfg(any(feature = "headless", feature = "window"))]
    fn gpu(reason: impl std::fmt::Display) -> Self {
        Self::Gpu(reason.to_string())
    }
}
