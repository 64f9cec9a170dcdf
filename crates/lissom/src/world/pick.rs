//! What lies under a pointer, or in the line of sight.

use glam::{Vec2, Vec3};

use super::{ObjectId, World, slot, strip};

/// A half-line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Any length but zero.
    pub direction: Vec3,
}

/// The first object on a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The object.
    pub object: ObjectId,
    /// How far its surface is from the ray's origin.
    pub distance: f32,
}

impl Ray {
    /// Where it enters a sphere, in lengths of its direction, which is 1. That is negative from inside.
    fn enters_sphere(&self, centre: Vec3, radius: f32) -> Option<f32> {
        let along = (centre - self.origin).dot(self.direction);
        let half_chord = (radius * radius
            - (self.origin + self.direction * along).distance_squared(centre))
        .sqrt();
        (along + half_chord >= 0.0).then_some(along - half_chord)
    }

    /// Where it meets the front of a triangle, after Möller and Trumbore.
    fn meets_triangle(&self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        let (normal, start) = ((b - a).cross(c - a), self.origin - a);
        let (facing, lever) = (-self.direction.dot(normal), start.cross(self.direction));
        let [to_b, to_c, along] = [(c - a).dot(lever), (a - b).dot(lever), start.dot(normal)];
        (facing > 0.0 && to_b.min(to_c).min(along) >= 0.0 && to_b + to_c <= facing)
            .then(|| along / facing)
    }
}

impl World {
    /// The ray through a point of the screen, from the eye whose half that is.
    pub fn ray_at(&self, point: impl Into<Vec2>) -> Ray {
        let (eyes, count) = self.eyes();
        let across = point.into() / self.screen.screen_size() * Vec2::new(count as f32, 1.0);
        let half = (across.x as usize).min(count - 1);
        let within = Vec2::new((across.x - half as f32) * 2.0 - 1.0, 1.0 - across.y * 2.0);
        Ray { origin: eyes[half].position(), direction: eyes[half].directions()(within) }
    }

    /// The ray straight ahead, from between the eyes.
    pub fn gaze(&self) -> Ray {
        let [left, right] = self.eyes().0.map(|eye| eye.view.inverse());
        let pose = left + right;
        Ray { origin: pose.w_axis.truncate() / 2.0, direction: -pose.z_axis.truncate() }
    }

    /// The nearest visible object on a ray: by its sphere if it has a halo, or else by its triangles.
    ///
    /// As in the picture, an object is not met from inside.
    pub fn pick(&self, ray: Ray) -> Option<Hit> {
        let ray = Ray { direction: ray.direction.try_normalize()?, ..ray };
        let mut nearest: Option<Hit> = None;
        for object in self.objects.ids.keys() {
            let limit = nearest.map_or(f32::INFINITY, |hit| hit.distance);
            if let Some(distance) = self.meets(&ray, slot(object), limit) {
                nearest = Some(Hit { object, distance });
            }
        }
        nearest
    }

    fn meets(&self, ray: &Ray, index: usize, limit: f32) -> Option<f32> {
        let (objects, look) = (&self.objects, self.objects.looks[index]);
        let (position, scale) = (objects.positions[index], objects.scales[index]);
        let mesh = self.meshes.all.get(look.mesh).filter(|_| look.visible)?;
        let entry = ray.enters_sphere(position, mesh.radius * scale.abs().max_element());
        let entry = entry.filter(|&entry| entry < limit)?;
        if self.materials.get(look.material)?.halo.is_some() {
            return (entry >= 0.0).then_some(entry);
        }
        let back = objects.rotations[index].normalize().conjugate();
        let local = Ray { origin: back * (ray.origin - position), direction: back * ray.direction };
        let is_mirrored = scale.element_product() < 0.0;
        let strip = self.meshes.strip(mesh);
        let distances = (0..strip.len() - 2).filter_map(|at| {
            let [a, b, c] = strip::triangle(strip, at).map(|corner| corner.position * scale);
            local.meets_triangle(if is_mirrored { [b, a, c] } else { [a, b, c] })
        });
        distances.filter(|&distance| distance < limit).reduce(f32::min)
    }
}
