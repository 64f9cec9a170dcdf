//! Reads what each slot can show in each skin.

use lissom_format::skeleton::{Display, Skin};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json::Json;
use super::{Draft, Import, mesh, unsupported};
use crate::Fault;

const DEFAULT_SKIN: &str = "default";

/// A mesh as the file has it, with the names of its skin and its own.
type ShapeName<'a> = (&'a str, &'a str);

/// What deform timelines need to know of skins.
#[derive(Default)]
pub(super) struct Wardrobe<'a> {
    /// The meshes of each name that have their own vertices, with their slots.
    shapes: FxHashMap<ShapeName<'a>, Vec<(usize, &'a Value)>>,
    /// The shape of each mesh in each slot.
    shape_of: FxHashMap<(usize, ShapeName<'a>), *const Value>,
    /// The meshes that a deform of a shape in a slot moves.
    followers: FxHashMap<(usize, *const Value), Vec<usize>>,
}

fn skin_name<'a>(raw: &'a Value, key: &str) -> &'a str {
    Some(raw.text(key)).filter(|name| !name.is_empty()).unwrap_or(DEFAULT_SKIN)
}

fn kind(display: &Value) -> String {
    let numbered = ["image", "armature", "mesh", "boundingbox", "path"]
        .get(display.number("type", 0.0) as usize);
    display["type"].as_str().or(numbered.copied()).unwrap_or_default().to_lowercase()
}

impl<'a> Wardrobe<'a> {
    /// The meshes that a deform timeline moves.
    pub fn moved_by(&self, slot: usize, timeline: &'a Value) -> &[usize] {
        let shape =
            self.shape_of.get(&(slot, (skin_name(timeline, "skin"), timeline.text("name"))));
        shape.and_then(|&shape| self.followers.get(&(slot, shape))).map_or(&[], Vec::as_slice)
    }

    /// The display that has a mesh's vertices: itself, or the one that it shares them with.
    fn shape(&self, slot: usize, display: &'a Value) -> Result<&'a Value, Fault> {
        let Some(name) = display["share"].as_str() else { return Ok(display) };
        let shapes =
            self.shapes.get(&(skin_name(display, "skin"), name)).map_or(&[][..], Vec::as_slice);
        let nearest = shapes.iter().find(|&&(other, _)| other == slot).or(shapes.first());
        Ok(nearest
            .ok_or_else(|| Fault::damaged(format_args!("it has no mesh called `{name}` to share")))?
            .1)
    }
}

impl<'a> Import<'a> {
    /// Gives an armature its skins and meshes.
    pub(super) fn dress(&mut self, draft: &mut Draft<'a>, depth: u32) -> Result<(), Fault> {
        let mut skins: Vec<_> = draft.raw.list("skin").iter().collect();
        skins.sort_by_key(|skin| skin_name(skin, "name") != DEFAULT_SKIN);
        let mut worn = Vec::new();
        for (number, skin) in skins.iter().enumerate() {
            for entry in skin.list("slot") {
                let Some(slot) = draft.slots.get(entry.text("name")) else { continue };
                let (skin, displays) = (skin_name(skin, "name"), entry.list("display"));
                worn.push((number, skin, slot, displays));
                for shape in displays.iter().filter(|display| display.get("triangles").is_some()) {
                    draft
                        .wardrobe
                        .shapes
                        .entry((skin, shape.text("name")))
                        .or_default()
                        .push((slot, shape));
                }
            }
        }
        let mut displays = vec![Vec::new(); draft.slot_bones.len()];
        let mut worn = worn.into_iter().peekable();
        for number in 0..skins.len().max(1) {
            while let Some((_, skin, slot, raw)) = worn.next_if(|&(next, ..)| next == number) {
                let display = |display| self.display(draft, (skin, slot), display, depth);
                displays[slot] = raw.iter().map(display).collect::<Result<_, _>>()?;
            }
            self.spend(displays.iter().map(|slot| 10 * (slot.len() + 1)).sum())?;
            let name =
                skins.get(number).map_or(DEFAULT_SKIN, |skin| skin_name(skin, "name")).to_owned();
            draft.armature.skins.push(Skin { name, displays });
            // A slot that a skin leaves out looks as it does in the default skin.
            displays = draft.armature.skins[0].displays.clone();
        }
        Ok(())
    }

    fn display(
        &mut self,
        draft: &mut Draft<'a>,
        (skin, slot): (&'a str, usize),
        raw: &'a Value,
        depth: u32,
    ) -> Result<Display, Fault> {
        let path =
            Some(raw.text("path")).filter(|path| !path.is_empty()).unwrap_or(raw.text("name"));
        let (bone, index) = (draft.slot_bones[slot], draft.armature.meshes.len());
        let mesh = match kind(raw).as_str() {
            _ if path.is_empty() => return Ok(Display::Nothing),
            "boundingbox" | "path" => return Ok(Display::Nothing),
            "armature" => return self.nested(draft, slot, raw, path, depth),
            "image" => mesh::rectangle(raw, bone, self.textures.picture(path)?),
            "mesh" if raw.get("glueWeights").is_some() => {
                return Err(unsupported("glued meshes", raw));
            }
            "mesh" => {
                let (wardrobe, picture) = (&mut draft.wardrobe, self.textures.picture(path)?);
                let shape = wardrobe.shape(slot, raw)?;
                self.spend(
                    ["vertices", "triangles", "weights", "bonePose"]
                        .iter()
                        .map(|key| shape.list(key).len())
                        .sum(),
                )?;
                wardrobe.shape_of.insert((slot, (skin, raw.text("name"))), shape);
                if raw.switch(raw.either("inheritDeform", "inheritFFD"), true) {
                    wardrobe.followers.entry((slot, shape)).or_default().push(index);
                }
                mesh::triangles(shape, mesh::binding(raw, bone), &draft.bones.indices, picture)?
            }
            _ => return Err(unsupported(&format!("a display of type {}", raw["type"]), raw)),
        };
        draft.armature.meshes.push(mesh);
        Ok(Display::Mesh(index as u32))
    }

    fn nested(
        &mut self,
        draft: &Draft,
        slot: usize,
        raw: &Value,
        name: &str,
        depth: u32,
    ) -> Result<Display, Fault> {
        let elsewhere = || Fault::Unsupported(format!("the armature `{name}` of another file"));
        let position = self.names.get(name).ok_or_else(elsewhere)?;
        let armature = self.armature(position, depth + 1)?;
        let inner = &self.armatures[armature as usize];
        let actions = [
            raw.list("actions"),
            draft.raw.list("slot")[slot].list("actions"),
            self.root.list("armature")[position].list("defaultActions"),
        ];
        let named =
            |action: &Value| inner.animation(action.text(action.either("gotoAndPlay", "name")));
        let first = inner.animations.first().map(|_| 0);
        let animation =
            actions.into_iter().flatten().find_map(named).or(first).map(|index| index as u32);
        Ok(Display::Armature {
            armature,
            binding: mesh::binding(raw, draft.slot_bones[slot]),
            animation,
        })
    }
}
