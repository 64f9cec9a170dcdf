//! Plays skeletons that the build has compiled.
//!
//! A character is one ordinary sprite, which shows a [`Figure`](crate::Figure). An [`Animator`]
//! keeps such sprites posed. A [`Poser`] alone gives the triangles, for any renderer.

mod actor;
mod animator;
mod bones;
mod channels;
mod clips;
mod poser;
mod stage;

pub use animator::{Animator, Happening, Options, Play};
pub use channels::Moment;
pub use lissom_format::skeleton::{Armature, EventKind, Skeleton};
pub use poser::Poser;
pub use stage::Stage;
