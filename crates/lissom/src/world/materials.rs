//! What surfaces look like. One shader draws them all, so a change of material splits no batch.

use super::{MAX_MATERIALS, MaterialId, World};
use crate::error::{finite, require};
use crate::{Error, ImageId, Rgba, WHITE};

/// How a surface meets what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Surface {
    /// It hides it.
    #[default]
    Solid,
    /// It is laid over it by its alpha, from back to front.
    Transparent,
    /// Its light is added to it.
    Additive,
}

/// A smooth bright rim on a sphere's true outline, and a glow around that, in the object's colour.
///
/// The sphere is the smallest around the mesh's origin that holds the scaled mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Halo {
    /// How far the glow reaches beyond the outline, in radii.
    pub width: f32,
    /// How bright it is at the outline, where 1 is as bright as the rim.
    pub strength: f32,
}

impl Default for Halo {
    fn default() -> Self {
        Self { width: 1.0, strength: 0.6 }
    }
}

/// What objects and links share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Multiplies the image.
    pub colour: Rgba,
    /// Any of the scene's images that lies in one piece. It repeats, even within an atlas.
    pub image: Option<ImageId>,
    /// How it meets what is behind it.
    pub surface: Surface,
    /// Whether the world's light shades it.
    pub lit: bool,
    /// The glow of objects that are roughly spheres.
    pub halo: Option<Halo>,
    /// Lower queues are drawn first, whatever their distance. Within one, solids go first.
    pub queue: i16,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            colour: WHITE,
            image: None,
            surface: Surface::Solid,
            lit: true,
            halo: None,
            queue: 0,
        }
    }
}

impl Material {
    fn check(&self) -> Result<(), Error> {
        let Halo { width, strength } = self.halo.unwrap_or_default();
        finite("halo", &[width, strength])?;
        require(width.min(strength) >= 0.0, "A halo's width and strength cannot be negative.")
    }
}

impl World {
    /// Adds a material.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId, Error> {
        material.check()?;
        require(self.materials.len() < MAX_MATERIALS, "A world holds 50,000 materials at most.")?;
        Ok(self.materials.insert(material))
    }

    /// Removes a material. What uses it is no longer drawn.
    pub fn remove_material(&mut self, id: MaterialId) -> Result<(), Error> {
        self.materials.remove(id).map(drop).ok_or(Error::Stale("material"))
    }

    /// A material's settings.
    pub fn material(&self, id: MaterialId) -> Result<Material, Error> {
        self.materials.get(id).copied().ok_or(Error::Stale("material"))
    }

    /// Changes a material, for all that use it.
    pub fn update_material(
        &mut self,
        id: MaterialId,
        change: impl FnOnce(&mut Material),
    ) -> Result<(), Error> {
        let mut material = self.material(id)?;
        change(&mut material);
        material.check()?;
        self.materials[id] = material;
        Ok(())
    }
}
