//! Brings a compiled glTF scene into a world.

use glam::Vec3;
use lissom_format::model::{self, Model};

use super::{Geometry, Material, MaterialId, MeshId, Surface, World};
use crate::{Error, ImageId};

/// A piece of a model. Give the objects of all its parts the same position, rotation and scale.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The name of its node in the glTF scene.
    pub name: String,
    /// Its shape.
    pub mesh: MeshId,
    /// Its surface, which other parts may share.
    pub material: MaterialId,
}

impl World {
    /// Adds a model's meshes and materials, or none of them. `image` is given logical paths.
    pub fn add_model(
        &mut self,
        model: &Model,
        mut image: impl FnMut(&str) -> Result<ImageId, Error>,
    ) -> Result<Vec<Part>, Error> {
        let (mut materials, mut parts) = (Vec::new(), Vec::<Part>::new());
        let mut add_all = || {
            for model::Material { colour, image: path, is_transparent, is_lit } in &model.materials
            {
                materials.push(self.add_material(Material {
                    colour: *colour,
                    image: path.as_deref().map(&mut image).transpose()?,
                    surface: if *is_transparent { Surface::Transparent } else { Surface::Solid },
                    lit: *is_lit,
                    ..Material::default()
                })?);
            }
            for part in &model.parts {
                let material =
                    *materials.get(part.material as usize).ok_or(Error::Stale("material"))?;
                let mesh = self.add_mesh(&Geometry {
                    positions: bytemuck::cast_slice(&part.positions).to_vec(),
                    normals: part.normals.iter().map(|it| Vec3::from(it.map(f32::from))).collect(),
                    uvs: bytemuck::cast_slice(&part.uvs).to_vec(),
                    colours: part.colours.clone(),
                    indices: part.indices.clone(),
                })?;
                parts.push(Part { name: part.name.clone(), mesh, material });
            }
            Ok(())
        };
        if let Err(error) = add_all() {
            materials.into_iter().try_for_each(|material| self.remove_material(material))?;
            parts.into_iter().try_for_each(|part| self.remove_mesh(part.mesh))?;
            return Err(error);
        }
        Ok(parts)
    }
}
