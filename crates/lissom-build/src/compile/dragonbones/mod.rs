//! Compiles DragonBones JSON, in versions 4.0 to 5.6, into a [`Skeleton`].
//!
//! Where the format leaves room for doubt, it is read as the DragonBones JavaScript runtime reads it.

mod animation;
mod bones;
mod events;
mod json;
mod keys;
mod mesh;
mod skins;
mod textures;

use lissom_format::compiled::Format;
use lissom_format::skeleton::{Armature, MAX_CHANNELS, MAX_NESTING, MAX_WORK, Skeleton, Slot};
use serde_json::Value;

use self::bones::Bones;
use self::json::{Json, Names};
use self::skins::Wardrobe;
use self::textures::Textures;
use crate::Fault;
use crate::compile::{Compiler, Sources};

pub(super) const COMPILER: Compiler = Compiler { kind: Skeleton::KIND, recognises, compile };

const VERSIONS: [&str; 5] = ["4.0", "4.5", "5.0", "5.5", "5.6"];
/// The most numbers that a file's meshes and animations may come to, as a few bytes can ask for many.
const MAX_NUMBERS: usize = 1 << 25;

fn recognises(path: &str, bytes: &[u8]) -> bool {
    let path = path.to_lowercase();
    let has = |key: &str| memchr::memmem::find(bytes, key.as_bytes()).is_some();
    let is_skeleton = || {
        let root = json::parse(bytes).unwrap_or_default();
        root["armature"].is_array() && root["version"].is_string()
    };
    path.ends_with("_ske.json") || (path.ends_with(".json") && has("\"armature\"") && is_skeleton())
}

fn compile(path: &str, bytes: &[u8], sources: &Sources) -> Result<Vec<u8>, Fault> {
    let root = json::parse(bytes)?;
    let armatures = root.list("armature");
    if armatures.is_empty() {
        return Err(Fault::damaged("it has no armature"));
    }
    if !["version", "compatibleVersion"].iter().any(|key| VERSIONS.contains(&root.text(key))) {
        let version = root.text("version");
        return Err(Fault::Unsupported(format!("version `{version}` of the DragonBones format")));
    }
    let mut import = Import {
        root: &root,
        names: Names::of("armature", armatures),
        compiled: vec![Stage::Waiting; armatures.len()],
        armatures: Vec::new(),
        textures: Textures::find(path, &root, sources)?,
        numbers: 0,
    };
    for index in 0..armatures.len() {
        import.armature(index, 1)?;
    }
    let main = import.armature(import.names.get(root.text("stage")).unwrap_or(0), 1)?;
    let skeleton = Skeleton { images: import.textures.images, armatures: import.armatures, main };
    let too_much = || {
        Fault::TooLarge(format!(
            "a pose may take {MAX_WORK} numbers, in {MAX_NESTING} nested armatures"
        ))
    };
    skeleton.is_sound().then(|| skeleton.to_bytes()).ok_or_else(too_much)
}

/// How far an armature has got.
#[derive(Clone, Copy)]
enum Stage {
    Waiting,
    Started,
    Done(u32),
}

/// A file on its way to being a skeleton.
struct Import<'a> {
    root: &'a Value,
    names: Names<'a>,
    /// By position in the file.
    compiled: Vec<Stage>,
    armatures: Vec<Armature>,
    textures: Textures<'a>,
    numbers: usize,
}

/// An armature on its way, with what its animations refer to.
struct Draft<'a> {
    raw: &'a Value,
    armature: Armature,
    bones: Bones<'a>,
    slots: Names<'a>,
    /// The bone of each slot.
    slot_bones: Vec<u32>,
    wardrobe: Wardrobe<'a>,
}

impl Import<'_> {
    /// Compiles the armature at a position in the file, after those that it shows, and gives its index.
    fn armature(&mut self, position: usize, depth: u32) -> Result<u32, Fault> {
        let raw = &self.root.list("armature")[position];
        let name = raw.text("name");
        match self.compiled[position] {
            Stage::Done(index) => return Ok(index),
            Stage::Started => {
                return Err(Fault::damaged(format_args!("armature `{name}` shows itself")));
            }
            Stage::Waiting if depth > MAX_NESTING => {
                return Err(Fault::TooLarge(format!("armatures may be nested {MAX_NESTING} deep")));
            }
            Stage::Waiting => self.compiled[position] = Stage::Started,
        }
        if let Some(path) = raw.list("path").first() {
            return Err(unsupported("a path constraint", path));
        }
        let mut draft = Draft::at_rest(raw)?;
        self.dress(&mut draft, depth)?;
        for animation in raw.list("animation") {
            let animation = self.animation(&mut draft, animation)?;
            draft.armature.animations.push(animation);
        }
        if draft.armature.channels > MAX_CHANNELS {
            return Err(Fault::TooLarge(format!("an armature may animate {MAX_CHANNELS} numbers")));
        }
        let index = self.armatures.len() as u32;
        self.armatures.push(draft.armature);
        self.compiled[position] = Stage::Done(index);
        Ok(index)
    }

    /// Counts numbers before they are made.
    fn spend(&mut self, numbers: usize) -> Result<(), Fault> {
        self.numbers = self.numbers.saturating_add(numbers);
        let too_many =
            || Fault::TooLarge(format!("its meshes and keys may come to {MAX_NUMBERS} numbers"));
        (self.numbers <= MAX_NUMBERS).then_some(()).ok_or_else(too_many)
    }
}

impl<'a> Draft<'a> {
    fn at_rest(raw: &'a Value) -> Result<Self, Fault> {
        let mut armature = Armature { name: raw.text("name").to_owned(), ..Armature::default() };
        let bones = Bones::read(raw, &mut armature)?;
        let (slots, mut slot_bones) = (raw.list("slot"), Vec::new());
        for slot in slots {
            if slot.number("zIndex", 0.0) != 0.0 || slot.number("alpha", 1.0) != 1.0 {
                return Err(unsupported("a slot's `zIndex` or `alpha`", slot));
            }
            let additive = match (
                slot.text("blendMode").to_lowercase().as_str(),
                slot.number("blendMode", 0.0),
            ) {
                ("" | "normal", 0.0) => false,
                ("add", _) | ("", 1.0) => true,
                _ => {
                    return Err(unsupported(
                        &format!("the blend mode {}", slot["blendMode"]),
                        slot,
                    ));
                }
            };
            armature.slots.push(Slot { additive });
            slot_bones.push(bones.find(slot.text("parent"))?);
            armature.rest.extend(json::colour(&slot["color"], slot)?.map(|share| share as f32));
        }
        let rest = &mut armature.rest;
        rest.extend(bones.constraints.iter().map(|ik| ik.number("weight", 1.0) as f32));
        rest.extend(slots.iter().map(|slot| slot.number("displayIndex", 0.0) as f32));
        rest.extend((0..slots.len()).map(|slot| slot as f32));
        rest.extend(bones.constraints.iter().map(|ik| f32::from(ik.switch("bendPositive", true))));
        armature.channels = rest.len() as u32;
        let (slots, wardrobe) = (Names::of("slot", slots), Wardrobe::default());
        Ok(Self { raw, armature, bones, slots, slot_bones, wardrobe })
    }
}

/// Names a feature, and the bone, slot or animation that uses it.
fn unsupported(feature: &str, user: &Value) -> Fault {
    Fault::Unsupported(format!("{feature} (in `{}`)", user.text("name")))
}
