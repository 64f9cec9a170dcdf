//! Reads a primitive's triangles into the model's own space.

use glam::{Affine2, Mat3, Mat4, Vec2, Vec3};
use gltf::accessor::DataType::{F32, U8, U16, U32};
use gltf::accessor::Dimensions::{Scalar, Vec2 as Two, Vec3 as Three, Vec4 as Four};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Primitive, Semantic};
use lissom_format::model::Part;

use super::{Buffers, MOST_INDICES, MOST_VERTICES, Result, to_srgb};
use crate::Fault;

/// Gives nothing if no triangle has an area. `room` is the vertices and indices still allowed.
pub(super) fn read(
    primitive: &Primitive,
    buffers: &Buffers,
    transform: Mat4,
    room: &mut [usize; 2],
) -> Result<Option<Part>> {
    let material = primitive.material();
    let texture = material.pbr_metallic_roughness().base_color_texture();
    let uv_transform = texture.as_ref().and_then(gltf::texture::Info::texture_transform);
    let uv_set = uv_transform.as_ref().and_then(|it| it.tex_coord());
    let uv_set = uv_set.or(texture.as_ref().map(|it| it.tex_coord())).unwrap_or(0);
    let to_uv = uv_transform.map_or(Affine2::IDENTITY, |it| {
        Affine2::from_scale_angle_translation(it.scale().into(), -it.rotation(), it.offset().into())
    });

    let attribute = |semantic, types: &[DataType], shapes: &[Dimensions]| {
        primitive.get(&semantic).map_or(Ok(0), |accessor| check(&accessor, types, shapes, buffers))
    };
    let vertices = attribute(Semantic::Positions, &[F32], &[Three])?;
    let others = [
        attribute(Semantic::Normals, &[F32], &[Three])?,
        attribute(Semantic::TexCoords(uv_set), &[F32, U8, U16], &[Two])?,
        attribute(Semantic::Colors(0), &[F32, U8, U16], &[Three, Four])?,
    ];
    let listed = primitive.indices().map(|it| check(&it, &[U8, U16, U32], &[Scalar], buffers));
    let per_index = if primitive.mode() == Mode::Triangles { 1 } else { 3 };
    let sides = 1 + usize::from(material.double_sided());
    let counts = [vertices, listed.transpose()?.unwrap_or(vertices) * per_index * sides];
    if others.iter().any(|&count| count != 0 && count != vertices) {
        return Err(Fault::damaged("a mesh's lists differ in length"));
    }
    for (left, count) in room.iter_mut().zip(counts) {
        let too_large = || {
            let triangles = MOST_INDICES / 3;
            Fault::TooLarge(format!(
                "it has over {MOST_VERTICES} vertices or {triangles} triangles"
            ))
        };
        *left = left.checked_sub(count).ok_or_else(too_large)?;
    }

    let reader = primitive.reader(|buffer| Some(buffers.get(&buffer)));
    let place = |position: [f32; 3]| transform.transform_point3(position.into()).to_array();
    let to_normal = Mat3::from_mat4(transform).inverse().transpose();
    let colours = reader.read_colors(0).into_iter().flat_map(|colours| colours.into_rgba_f32());
    let uvs = reader.read_tex_coords(uv_set).into_iter().flat_map(|uvs| uvs.into_f32());
    let mut part = Part {
        positions: reader.read_positions().into_iter().flatten().map(place).collect(),
        normals: (reader.read_normals().into_iter().flatten())
            .map(|normal| pack(to_normal * Vec3::from(normal)))
            .collect(),
        uvs: uvs.map(|uv| to_uv.transform_point2(Vec2::from(uv)).into()).collect(),
        colours: colours.map(to_srgb).collect(),
        ..Part::default()
    };
    let indices: Vec<_> = match reader.read_indices() {
        Some(indices) => indices.into_u32().collect(),
        None => (0..vertices as u32).collect(),
    };
    if indices.iter().any(|&index| index as usize >= part.positions.len()) {
        return Err(Fault::damaged("a mesh has an index beyond its last vertex"));
    }
    let is_mirrored = transform.determinant() < 0.0;
    for [a, b, c] in triangles(primitive.mode(), &indices)? {
        let triangle = if is_mirrored { [b, a, c] } else { [a, b, c] };
        if facing(&part, triangle) != Vec3::ZERO {
            part.indices.extend(triangle);
        }
    }
    if part.normals.is_empty() {
        part = with_flat_faces(&part);
    }
    if material.double_sided() {
        add_backs(&mut part);
    }
    Ok(Some(part).filter(|part| !part.indices.is_empty()))
}

/// Gives an accessor's length. The library's readers panic on other types and on short buffers.
fn check(
    accessor: &Accessor,
    types: &[DataType],
    shapes: &[Dimensions],
    buffers: &Buffers,
) -> Result<usize> {
    if accessor.sparse().is_some() {
        return Err(Fault::Unsupported("a sparse accessor".to_owned()));
    }
    let is_held = accessor.view().is_some_and(|view| {
        let stride = view.stride().unwrap_or(accessor.size());
        let last = accessor.count().saturating_sub(1).saturating_mul(stride);
        accessor.count() > 0
            && stride >= accessor.size()
            && last.saturating_add(accessor.offset()).saturating_add(accessor.size())
                <= view.length()
            && buffers.view(&view).is_some()
    });
    if is_held && types.contains(&accessor.data_type()) && shapes.contains(&accessor.dimensions()) {
        return Ok(accessor.count());
    }
    Err(Fault::damaged(format!("accessor {} is of the wrong type, or cut short", accessor.index())))
}

fn triangles(mode: Mode, indices: &[u32]) -> Result<Vec<[u32; 3]>> {
    let threes = indices.array_windows();
    Ok(match mode {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            threes.enumerate().map(|(at, &[a, b, c])| [[a, b, c], [b, a, c]][at % 2]).collect()
        }
        Mode::TriangleFan => threes.map(|&[_, b, c]| [indices[0], b, c]).collect(),
        _ => return Err(Fault::Unsupported("points or lines".to_owned())),
    })
}

fn pack(normal: Vec3) -> [i8; 3] {
    (normal.normalize_or_zero() * 127.0).round().to_array().map(|part| part as i8)
}

fn facing(part: &Part, triangle: [u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|index| Vec3::from(part.positions[index as usize]));
    (b - a).cross(c - a)
}

/// As glTF asks of a mesh with no normals.
fn with_flat_faces(part: &Part) -> Part {
    fn spread<T: Copy>(items: &[T], indices: &[u32]) -> Vec<T> {
        indices.iter().filter_map(|&index| items.get(index as usize).copied()).collect()
    }
    let faces = part.indices.as_chunks().0.iter();
    Part {
        positions: spread(&part.positions, &part.indices),
        normals: faces.flat_map(|&triangle| [pack(facing(part, triangle)); 3]).collect(),
        uvs: spread(&part.uvs, &part.indices),
        colours: spread(&part.colours, &part.indices),
        indices: (0..part.indices.len() as u32).collect(),
        ..Part::default()
    }
}

/// The renderer draws only fronts, so that it never has to change that between objects.
fn add_backs(part: &mut Part) {
    let (count, fronts) = (part.positions.len(), part.indices.len());
    part.positions.extend_from_within(..);
    part.uvs.extend_from_within(..);
    part.colours.extend_from_within(..);
    part.normals.extend_from_within(..);
    part.normals[count..].as_flattened_mut().iter_mut().for_each(|part| *part = -*part);
    part.indices.extend_from_within(..);
    part.indices[fronts..].reverse();
    part.indices[fronts..].iter_mut().for_each(|index| *index += count as u32);
}
