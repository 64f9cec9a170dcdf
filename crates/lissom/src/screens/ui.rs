//! The layers of an interface.

use crate::{Error, LayerId, LayerOptions, Scene, Space};

/// An interface, sorted by kind in place of by widget.
///
/// A batch ends when it runs out of texture units. Drawn one button after another, a screen needs
/// all its textures at once, again and again. Drawn as all panels, then all pictures, then all
/// labels, it needs each of them once. A group ties a widget's parts together across the layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UiLayers {
    /// Backgrounds, frames and buttons.
    pub panels: LayerId,
    /// Icons and portraits.
    pub pictures: LayerId,
    /// Text and badges.
    pub labels: LayerId,
}

impl UiLayers {
    /// Adds the three layers on top, in screen space, as `NAME panels` and so on.
    pub fn add(scene: &mut Scene, name: &str) -> Result<Self, Error> {
        let options = LayerOptions { space: Space::Screen, ..LayerOptions::default() };
        let mut add = |kind| scene.add_layer(&(name.to_owned() + kind), options);
        Ok(Self { panels: add(" panels")?, pictures: add(" pictures")?, labels: add(" labels")? })
    }

    /// From the bottom up.
    pub fn all(self) -> [LayerId; 3] {
        [self.panels, self.pictures, self.labels]
    }
}
