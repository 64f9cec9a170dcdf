//! What can go wrong.

/// A call that was refused. The scene is as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A handle outlived the thing that it named, which is given.
    #[error("This {0} has been removed. Drop its handle, and make a new one.")]
    Stale(&'static str),
    /// A number is NaN or infinite.
    #[error("The {0} must be finite, not NaN or infinite.")]
    NotFinite(&'static str),
    /// An argument breaks the rule that is given.
    #[error("{0}")]
    Invalid(&'static str),
    /// A picture has a side that the device cannot hold.
    #[error(
        "A picture is {side_px} px long, but this device's textures are {limit_px} px at most. \
         Scale it down or cut it up."
    )]
    TooLarge {
        /// Its longer side.
        side_px: u32,
        /// The device's limit.
        limit_px: u32,
    },
    /// The manifest has no image with this logical path.
    #[cfg(feature = "files")]
    #[error("The manifest has no image called {0}. Check its path from the game's folder.")]
    MissingImage(String),
    /// The manifest has nothing of this kind compiled from this logical path.
    #[cfg(feature = "files")]
    #[error(
        "The manifest has no {kind} called {path}. Check its path from the game's folder, and \
         the build's warnings."
    )]
    MissingCompiled {
        /// What was asked for, such as a skeleton.
        kind: &'static str,
        /// Its source's logical path.
        path: String,
    },
    /// A map has no layer with this name.
    #[cfg(feature = "files")]
    #[error("The map has no layer called {0}.")]
    MissingLayer(String),
    /// A map has no tile with this id.
    #[error("The map has no tile with the id {0}.")]
    UnknownTile(u32),
    /// A map has no such cell.
    #[error(transparent)]
    OffGrid(#[from] lissom_format::map::OffGrid),
    /// A compiled file could not be read.
    #[error(transparent)]
    Compiled(#[from] lissom_format::compiled::Error),
    /// A skeleton has no animation, skin, bone or armature of this name.
    #[cfg(feature = "files")]
    #[error("The skeleton has no {kind} called `{name}`. It has these:{known}.")]
    NotInSkeleton {
        /// What was asked for.
        kind: &'static str,
        /// Its name.
        name: String,
        /// The names that there are, each after a space.
        known: String,
    },
    /// A sound file could not be read.
    #[cfg(feature = "audio")]
    #[error(transparent)]
    BadSound(#[from] lissom_format::sound::Flaw),
    /// A BMFont file could not be read.
    #[error("The font has no valid `{0}`. Export it from BMFont again, as text or XML.")]
    BadFont(&'static str),
}

/// Refuses a call unless `rule` holds.
pub(crate) fn require(holds: bool, rule: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid(rule)) }
}

/// Refuses a call unless all of `values` are finite.
pub(crate) fn finite(name: &'static str, values: &[f32]) -> Result<(), Error> {
    if values.iter().all(|value| value.is_finite()) { Ok(()) } else { Err(Error::NotFinite(name)) }
}
