//! Where the world is seen from.

use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4};

use super::World;
use crate::Error;
use crate::error::{finite, require};

/// One eye, as WebXR and OpenXR give it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// From the world to the eye: the inverse of its pose.
    pub view: Mat4,
    /// A perspective, from the eye to GL's clip space, where depth runs from −1 to 1.
    pub projection: Mat4,
}

/// A head, for games that have no headset to ask. Its eyes follow the shape of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    /// The point between its eyes.
    pub position: Vec3,
    /// Turns it from looking along −z.
    pub rotation: Quat,
    /// From the top of the view to the bottom, in radians.
    pub field_of_view: f32,
    /// The nearest and the farthest distance that is drawn.
    pub range: [f32; 2],
    /// The distance between its eyes. At zero it has one, which fills the screen.
    pub eye_gap: f32,
}

impl Default for Viewer {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            field_of_view: std::f32::consts::FRAC_PI_3,
            range: [0.1, 1000.0],
            eye_gap: 0.0,
        }
    }
}

impl Viewer {
    /// The same viewer, turned upright towards a point.
    pub fn looking_at(self, point: impl Into<Vec3>) -> Self {
        let back = (self.position - point.into()).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        Self { rotation: Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)), ..self }
    }

    fn eye(&self, across: f32, aspect: f32) -> Eye {
        let (rotation, [near, far]) = (self.rotation.normalize(), self.range);
        let position = self.position + rotation * Vec3::X * across;
        let focal = 1.0 / (self.field_of_view / 2.0).tan();
        let depth = Vec4::new(0.0, 0.0, (near + far) / (near - far), -1.0);
        let offset = Vec4::Z * 2.0 * near * far / (near - far);
        Eye {
            view: Mat4::from_rotation_translation(rotation, position).inverse(),
            projection: Mat4::from_cols(Vec4::X * focal / aspect, Vec4::Y * focal, depth, offset),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum View {
    Viewer(Viewer),
    One(Eye),
    Two([Eye; 2]),
}

impl Default for View {
    fn default() -> Self {
        Self::Viewer(Viewer::default())
    }
}

impl Eye {
    pub(super) fn position(&self) -> Vec3 {
        self.view.inverse().w_axis.truncate()
    }

    /// Gives the way that it looks through a point of its picture, which runs from −1 to 1, upwards.
    pub(super) fn directions(&self) -> impl Fn(Vec2) -> Vec3 + use<> {
        let (pose, lens) = (self.view.inverse(), self.projection.inverse());
        move |point| pose.transform_vector3(lens.project_point3(point.extend(0.0)))
    }
}

impl World {
    /// Has the world seen by a head.
    pub fn set_viewer(&mut self, viewer: Viewer) -> Result<(), Error> {
        let Viewer { position, rotation, field_of_view, range: [near, far], eye_gap } = viewer;
        finite("viewer", &[position.x, position.y, position.z, far, eye_gap])?;
        super::objects::check_rotation(rotation)?;
        let is_open = field_of_view > 0.0 && field_of_view < std::f32::consts::PI;
        require(is_open, "The field of view must be between 0 and π radians.")?;
        require(0.0 < near && near < far, "The near distance must be between 0 and the far one.")?;
        self.view = View::Viewer(viewer);
        Ok(())
    }

    /// Has the world seen by one eye, or by the left and the right, which are drawn side by side.
    pub fn set_eyes(&mut self, eyes: &[Eye]) -> Result<(), Error> {
        for eye in eyes {
            let is_sound = (eye.projection * eye.view).inverse().is_finite();
            require(is_sound, "An eye's view and projection must be finite, and have inverses.")?;
            require(eye.projection.z_axis.w != 0.0, "An eye's projection must be a perspective.")?;
        }
        self.view = match *eyes {
            [eye] => View::One(eye),
            [left, right] => View::Two([left, right]),
            _ => return Err(Error::Invalid("A world is seen by one eye or by two.")),
        };
        Ok(())
    }

    /// The left eye and the right, which may be the same, and how many are drawn.
    pub(super) fn eyes(&self) -> ([Eye; 2], usize) {
        let size = self.screen.screen_size();
        match self.view {
            View::One(eye) => ([eye; 2], 1),
            View::Two(eyes) => (eyes, 2),
            View::Viewer(viewer) => {
                let count = if viewer.eye_gap == 0.0 { 1 } else { 2 };
                let aspect = size.x / count as f32 / size.y;
                ([-0.5, 0.5].map(|side| viewer.eye(side * viewer.eye_gap, aspect)), count)
            }
        }
    }
}

/// Planes around all that both eyes see.
pub(super) struct Frustum {
    /// The x, y, z and constant terms of the four sides.
    sides: [Vec4; 4],
    /// Each eye's own.
    far: [Vec4; 2],
}

impl Frustum {
    /// Each side is one eye's (after Gribb and Hartmann), swung out and moved back to hold the other's.
    pub fn around(eyes: &[Eye; 2]) -> Self {
        let plane = |eye: &Eye, row: usize, sign: f32| {
            let to_clip = eye.projection * eye.view;
            to_clip.row(3) + to_clip.row(row) * sign
        };
        // A plane with no direction, such as an endless projection's far one, keeps everything.
        let unit = |plane: Vec4| {
            Some(plane / plane.truncate().length()).filter(|it| it.is_finite()).unwrap_or(Vec4::W)
        };
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
        let edges = eyes.map(|eye| corners.map(Vec2::from).map(eye.directions()));
        let (ahead, apexes) =
            (edges.as_flattened().iter().sum::<Vec3>(), eyes.map(|eye| eye.position()));
        let side = |row: usize, sign: f32| {
            let [left, right] = eyes.each_ref().map(|eye| {
                let normal = plane(eye, row, sign).truncate().normalize();
                let needed = |edge: &Vec3| match edge.dot(ahead) {
                    along if along > 0.0 => -normal.dot(*edge) / along,
                    _ => f32::INFINITY,
                };
                (edges.as_flattened().iter().map(needed).fold(0.0, f32::max), normal)
            });
            let (swing, normal) = if left.0 <= right.0 { left } else { right };
            let normal = normal + ahead * swing;
            unit(normal.extend(-normal.dot(apexes[0]).min(normal.dot(apexes[1]))))
        };
        let terms =
            Mat4::from_cols(side(0, 1.0), side(0, -1.0), side(1, 1.0), side(1, -1.0)).transpose();
        Self {
            sides: [terms.x_axis, terms.y_axis, terms.z_axis, terms.w_axis],
            far: eyes.each_ref().map(|eye| unit(plane(eye, 2, -1.0))),
        }
    }

    /// How far inside each side a point is.
    #[inline(always)]
    pub fn inside_sides(&self, point: Vec3) -> Vec4 {
        let [x, y, z, constant] = self.sides;
        x * point.x + y * point.y + z * point.z + constant
    }

    #[inline(always)]
    pub fn is_beyond(&self, point: Vec3, radius: f32) -> bool {
        self.far.iter().all(|far| far.dot(point.extend(1.0)) < -radius)
    }
}
