//! Imports glTF 2.0, as `.gltf` or `.glb`: the meshes of its scene, as they stand at rest.

mod buffers;
mod materials;
mod parts;

use glam::Mat4;
use gltf::Gltf;
use lissom_format::compiled::Format;
use lissom_format::model::Model;

use self::buffers::Buffers;
use self::materials::Palette;
use super::{Compiler, Sources};
use crate::Fault;
use crate::paths::extension;

pub(super) const COMPILER: Compiler = Compiler { kind: Model::KIND, recognises, compile };

/// With each use of a mesh counted, since every node gets a copy.
const MOST_VERTICES: usize = 4_000_000;
const MOST_INDICES: usize = 6 * MOST_VERTICES;

type Result<T> = std::result::Result<T, Fault>;

fn recognises(path: &str, _: &[u8]) -> bool {
    matches!(extension(path).as_str(), "gltf" | "glb")
}

fn compile(path: &str, bytes: &[u8], sources: &Sources) -> Result<Vec<u8>> {
    Ok(import(path, bytes, sources)?.0.to_bytes())
}

/// An image that lies inside a model: the name that the compiled model knows it by, and its file.
pub(crate) type Embedded = (String, Vec<u8>);

/// The images that the model at a logical path shows, and that are no files of their own.
pub(crate) fn embedded_images(path: &str, sources: &Sources) -> Result<Vec<Embedded>> {
    Ok(import(path, &sources.read(path)?, sources)?.1)
}

fn import(path: &str, bytes: &[u8], sources: &Sources) -> Result<(Model, Vec<Embedded>)> {
    let Gltf { document, blob } = parse(bytes)?;
    let buffers = Buffers::read(&document, blob, path, sources)?;

    let scene = document.default_scene().or_else(|| document.scenes().next());
    let roots = scene.iter().flat_map(gltf::Scene::nodes);
    let mut waiting: Vec<_> = roots.map(|node| (node, Mat4::IDENTITY)).collect();
    waiting.reverse();
    let (mut model, mut materials) = (Model::default(), Palette::new(path, sources, &buffers));
    let (mut is_met, mut room) =
        (vec![false; document.nodes().len()], [MOST_VERTICES, MOST_INDICES]);
    while let Some((node, parent)) = waiting.pop() {
        if std::mem::replace(&mut is_met[node.index()], true) {
            return Err(Fault::damaged(format!("node {} has two parents", node.index())));
        }
        let placed = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        // A skinned mesh takes no notice of its own node.
        let transform = if node.skin().is_some() { Mat4::IDENTITY } else { placed };
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            if let Some(mut part) = parts::read(&primitive, &buffers, transform, &mut room)? {
                part.name = node.name().unwrap_or_default().to_owned();
                part.material = materials.index(&primitive.material())?;
                model.parts.push(part);
            }
        }
        let first_child = waiting.len();
        waiting.extend(node.children().map(|child| (child, placed)));
        waiting[first_child..].reverse();
    }
    model.materials = std::mem::take(&mut materials.all);
    match (model.parts.is_empty(), model.is_sound()) {
        (true, _) => Err(Fault::damaged("its scene has no triangles")),
        (_, false) => Err(Fault::damaged("a mesh's lists differ in length, or hold no numbers")),
        _ => Ok((model, materials.embedded()?)),
    }
}

fn parse(bytes: &[u8]) -> Result<Gltf> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let unchecked = Gltf::from_slice_without_validation(bytes).map_err(Fault::damaged)?;
    let is_known = |name: &&str| gltf::json::extensions::ENABLED_EXTENSIONS.contains(name);
    if let Some(name) = unchecked.extensions_required().find(|name| !is_known(name)) {
        return Err(Fault::Unsupported(format!("the extension {name}")));
    }
    let json = unchecked.document.into_json();
    // The library's own check looks these up before it has checked them.
    let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut attributes = primitives.flat_map(|primitive| primitive.attributes.values());
    if attributes.any(|accessor| accessor.value() >= json.accessors.len()) {
        return Err(Fault::damaged("a mesh names an accessor that is not there"));
    }
    // And it takes these for granted.
    let is_whole = |image: &gltf::json::Image| match image.buffer_view {
        Some(_) => image.mime_type.is_some(),
        None => image.uri.is_some(),
    };
    if !json.images.iter().all(is_whole) {
        return Err(Fault::damaged("an image has no `uri`, or no `mimeType` for its `bufferView`"));
    }
    let document = gltf::Document::from_json(json).map_err(Fault::damaged)?;
    Ok(Gltf { document, blob: unchecked.blob })
}

/// The logical path of a file that the model names.
fn find<'a>(model: &str, uri: &str, sources: &Sources<'a>) -> Result<&'a str> {
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    sources.find(model, &name).ok_or_else(|| Fault::Missing(name.into_owned()))
}

/// glTF's colours are in linear light, and the renderer's are as they are shown.
fn to_srgb([red, green, blue, alpha]: [f32; 4]) -> [u8; 4] {
    let curve = |linear: f32| {
        if linear <= 0.003_130_8 {
            12.92 * linear
        } else {
            1.055 * linear.powf(2.4f32.recip()) - 0.055
        }
    };
    [curve(red), curve(green), curve(blue), alpha].map(|part| (part * 255.0).round() as u8)
}
