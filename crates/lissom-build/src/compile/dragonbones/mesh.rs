//! Turns displays into meshes.

use lissom_format::skeleton::{Binding, Influence, Mesh};
use serde_json::Value;

use super::json::{self, Json};
use super::textures::Picture;
use crate::Fault;

type Matrix = [f64; 6];

/// How a display follows its slot's bone.
pub(super) fn binding(display: &Value, bone: u32) -> Binding {
    Binding { bone, transform: json::matrix(&display["transform"]).map(|value| value as f32) }
}

/// A plain image, about its pivot.
pub(super) fn rectangle(display: &Value, bone: u32, (picture, image): (Picture, u32)) -> Mesh {
    const CORNERS: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
    let pivot =
        display.get("pivot").map_or([0.5; 2], |pivot| ["x", "y"].map(|key| pivot.number(key, 0.0)));
    let Picture { size, trimmed, .. } = picture;
    let position = |corner: [f64; 2]| {
        [0, 1].map(|axis| {
            (trimmed[axis] + corner[axis] * trimmed[axis + 2] - pivot[axis] * size[axis]) as f32
        })
    };
    Mesh {
        image,
        positions: CORNERS.map(position).into(),
        uvs: CORNERS.map(|corner| picture.in_page(corner)).into(),
        indices: vec![0, 1, 2, 1, 3, 2],
        bindings: vec![binding(display, bone)],
        ..Mesh::default()
    }
}

/// The triangles of `shape`, which follow `own` unless they have weights. `bones` has the index of
/// each bone by its position in the file.
pub(super) fn triangles(
    shape: &Value,
    own: Binding,
    bones: &[u32],
    (picture, image): (Picture, u32),
) -> Result<Mesh, Fault> {
    let damaged =
        |what: &str| Fault::damaged(format_args!("mesh `{}` has {what}", shape.text("name")));
    let (positions, uvs) = (shape.numbers("vertices"), shape.numbers("uvs"));
    let mut mesh = Mesh {
        image,
        positions: positions
            .as_chunks::<2>()
            .0
            .iter()
            .map(|at| at.map(|value| value as f32))
            .collect(),
        uvs: uvs.as_chunks().0.iter().map(|&uv| picture.in_page(uv)).collect(),
        indices: shape.numbers("triangles").iter().map(|&index| index as i64 as u32).collect(),
        ..Mesh::default()
    };
    if mesh.uvs.len() != mesh.positions.len() {
        return Err(damaged("not one uv for each vertex"));
    }
    if !mesh.indices.len().is_multiple_of(3)
        || mesh.indices.iter().any(|&index| index as usize >= mesh.positions.len())
    {
        return Err(damaged("a triangle that is not three of its vertices"));
    }
    if shape.list("weights").is_empty() {
        return Ok(Mesh { bindings: vec![own], ..mesh });
    }

    let slot_pose =
        Matrix::try_from(shape.numbers("slotPose")).map_err(|_| damaged("no `slotPose`"))?;
    let mut bound = rustc_hash::FxHashMap::default();
    for &[position, ref pose @ ..] in shape.numbers("bonePose").as_chunks::<7>().0 {
        let bone =
            *bones.get(position as i64 as usize).ok_or_else(|| damaged("a pose for no bone"))?;
        let transform = relative(*pose, slot_pose).map(|value| value as f32);
        if !transform.iter().all(|value| value.is_finite()) {
            return Err(damaged("a bone that was bound at a scale of zero"));
        }
        bound.entry(position as i64).or_insert(mesh.bindings.len() as u32);
        mesh.bindings.push(Binding { bone, transform });
    }
    let mut weights = shape.numbers("weights").into_iter();
    let mut next = || weights.next().ok_or_else(|| damaged("too few weights"));
    for vertex in 0..mesh.positions.len() as u32 {
        for _ in 0..next()? as u32 {
            let binding = *bound
                .get(&(next()? as i64))
                .ok_or_else(|| damaged("a weight for a bone with no pose"))?;
            mesh.influences.push(Influence { vertex, binding, weight: next()? as f32 });
        }
    }
    if mesh.influences.is_empty() { Err(damaged("too few weights")) } else { Ok(mesh) }
}

/// `transform`, seen from inside `frame`.
fn relative([a, b, c, d, x, y]: Matrix, transform: Matrix) -> Matrix {
    let inside =
        |u: f64, v: f64| [(d * u - c * v) / (a * d - b * c), (a * v - b * u) / (a * d - b * c)];
    let [along, across] = [0, 2].map(|at| inside(transform[at], transform[at + 1]));
    let origin = inside(transform[4] - x, transform[5] - y);
    [along[0], along[1], across[0], across[1], origin[0], origin[1]]
}
