//! Objects: a mesh and a material, somewhere.

use glam::{Quat, Vec3};
use slotmap::SlotMap;

use super::{MAX_OBJECTS, MaterialId, MeshId, ObjectId, World, put, slot};
use crate::error::{finite, require};
use crate::{Error, Rgba, WHITE};

/// Something in the world. Nothing here splits a batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object {
    /// Its shape.
    pub mesh: MeshId,
    /// Its surface.
    pub material: MaterialId,
    /// Where the mesh's origin goes.
    pub position: Vec3,
    /// Applied after the scale.
    pub rotation: Quat,
    /// Along each of the mesh's axes. A negative one mirrors it.
    pub scale: Vec3,
    /// Multiplies the material's colour. Below full opacity, a solid object is blended.
    pub colour: Rgba,
    /// Whether it is drawn and picked. Its links are drawn either way.
    pub visible: bool,
}

impl Object {
    /// White, at the origin, and as large as its mesh.
    pub fn new(mesh: MeshId, material: MaterialId) -> Self {
        let (position, rotation, scale) = (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);
        Self { mesh, material, position, rotation, scale, colour: WHITE, visible: true }
    }
}

/// What changes often, for all objects, by [index](World::index).
///
/// An object whose numbers are not finite is not drawn, and nor are its links if that is its position.
#[derive(Debug)]
pub struct ObjectArrays<'a> {
    /// Each object's position.
    pub positions: &'a mut [Vec3],
    /// Each object's rotation.
    pub rotations: &'a mut [Quat],
    /// Each object's scale.
    pub scales: &'a mut [Vec3],
    /// Each object's colour.
    pub colours: &'a mut [Rgba],
}

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub mesh: MeshId,
    pub material: MaterialId,
    pub visible: bool,
}

#[derive(Default)]
pub(super) struct Objects {
    pub ids: SlotMap<ObjectId, ()>,
    pub looks: Vec<Look>,
    pub positions: Vec<Vec3>,
    pub rotations: Vec<Quat>,
    pub scales: Vec<Vec3>,
    pub colours: Vec<Rgba>,
}

impl Objects {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Object {
        let Self { looks, positions, rotations, scales, colours, .. } = self;
        let Look { mesh, material, visible } = looks[index];
        let (position, rotation, scale) = (positions[index], rotations[index], scales[index]);
        Object { mesh, material, position, rotation, scale, colour: colours[index], visible }
    }

    fn set(&mut self, index: usize, object: Object) {
        let Object { mesh, material, position, rotation, scale, colour, visible } = object;
        put(&mut self.looks, index, Look { mesh, material, visible });
        put(&mut self.positions, index, position);
        put(&mut self.rotations, index, rotation);
        put(&mut self.scales, index, scale);
        put(&mut self.colours, index, colour);
    }
}

pub(super) fn check_rotation(rotation: Quat) -> Result<(), Error> {
    require(
        rotation.length_squared().is_normal(),
        "A rotation must be a finite, non-zero quaternion.",
    )
}

impl World {
    /// Adds an object.
    pub fn add(&mut self, object: Object) -> Result<ObjectId, Error> {
        self.check(&object)?;
        require(self.objects.ids.len() < MAX_OBJECTS, "A world holds 150,000 objects at most.")?;
        let id = self.objects.ids.insert(());
        self.objects.set(slot(id), object);
        Ok(id)
    }

    /// Removes an object and its links.
    pub fn remove(&mut self, id: ObjectId) -> Result<(), Error> {
        let index = self.index(id)?;
        self.objects.ids.remove(id);
        self.objects.looks[index].visible = false;
        self.links.has_loose = true;
        Ok(())
    }

    /// An object's settings.
    pub fn object(&self, id: ObjectId) -> Result<Object, Error> {
        Ok(self.objects.get(self.index(id)?))
    }

    /// Changes an object's settings.
    pub fn update(&mut self, id: ObjectId, change: impl FnOnce(&mut Object)) -> Result<(), Error> {
        let mut object = self.object(id)?;
        change(&mut object);
        self.check(&object)?;
        self.objects.set(slot(id), object);
        Ok(())
    }

    /// An object's place in the [arrays](Self::arrays_mut).
    ///
    /// Indices count up from zero, except that those of removed objects are used again first.
    pub fn index(&self, id: ObjectId) -> Result<usize, Error> {
        self.objects.ids.get(id).map(|()| slot(id)).ok_or(Error::Stale("object"))
    }

    /// For changing many objects with no call for each.
    pub fn arrays_mut(&mut self) -> ObjectArrays<'_> {
        let Objects { positions, rotations, scales, colours, .. } = &mut self.objects;
        ObjectArrays { positions, rotations, scales, colours }
    }

    fn check(&self, object: &Object) -> Result<(), Error> {
        self.meshes.get(object.mesh)?;
        self.material(object.material)?;
        finite("position", &object.position.to_array())?;
        finite("scale", &object.scale.to_array())?;
        check_rotation(object.rotation)
    }
}
