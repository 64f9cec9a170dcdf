//! A 3D model, as the build compiles it from glTF.

use serde::{Deserialize, Serialize};

use crate::compiled::Format;

/// The meshes of a glTF scene, each already where its node puts it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// In the order of the scene's nodes.
    pub parts: Vec<Part>,
    /// What parts are made of.
    pub materials: Vec<Material>,
}

/// Triangles with one material. Each list of vertex data but the positions may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Its node's name.
    pub name: String,
    /// An index into [`Model::materials`].
    pub material: u32,
    /// Each vertex's position.
    pub positions: Vec<[f32; 3]>,
    /// Each vertex's normal, times 127.
    pub normals: Vec<[i8; 3]>,
    /// Each vertex's place in the image.
    pub uvs: Vec<[f32; 2]>,
    /// Each vertex's colour, in sRGB.
    pub colours: Vec<[u8; 4]>,
    /// Three for each triangle, anticlockwise from the front.
    pub indices: Vec<u32>,
}

/// A surface.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// In sRGB.
    pub colour: [u8; 4],
    /// The logical path of its image.
    pub image: Option<String>,
    /// Whether what is behind shows through.
    pub is_transparent: bool,
    /// Whether light shades it.
    pub is_lit: bool,
}

impl Format for Model {
    const KIND: &'static str = "model";
    const VERSION: u8 = 1;

    fn is_sound(&self) -> bool {
        self.parts.iter().all(|part| {
            let count = part.positions.len();
            let numbers = part.positions.as_flattened().iter().chain(part.uvs.as_flattened());
            (part.material as usize) < self.materials.len()
                && [part.normals.len(), part.uvs.len(), part.colours.len()]
                    .iter()
                    .all(|&length| length == 0 || length == count)
                && part.indices.len().is_multiple_of(3)
                && part.indices.iter().all(|&index| (index as usize) < count)
                && numbers.copied().all(f32::is_finite)
        })
    }
}

#[test]
fn a_model_of_version_1_still_opens_and_no_part_of_one_does() {
    let frozen = b"model\0\x01\x01\x01a\0\x01\0\0\x80\x3f\0\0\0\0\0\0\0\0\x01\0\x81\x7f\0\0\x03\0\0\0\x01\x01\x02\x03\x04\x01\x05b.png\x01\0";
    let model = Model::from_bytes(frozen).unwrap();
    assert_eq!((&model.parts[0].name[..], model.parts[0].positions[0]), ("a", [1.0, 0.0, 0.0]));
    assert_eq!(model.parts[0].normals, [[0, -127, 127]]);
    let image = Some("b.png".to_owned());
    let material = Material { colour: [1, 2, 3, 4], image, is_transparent: true, is_lit: false };
    assert_eq!(model.materials, [material]);
    assert!((0..frozen.len()).all(|length| Model::from_bytes(&frozen[..length]).is_err()));
}
