//! Turns moments of animations into a figure.

use glam::{Affine2, Vec2};
use lissom_format::compiled::Error::Damaged;
use lissom_format::compiled::Format;
use lissom_format::skeleton::{Armature, Binding, Display, Mesh, Skeleton};

use super::bones::{self, Placed};
use super::channels::{self, Moment, Playhead};
use crate::art::multiply;
use crate::error::require;
use crate::{Blend, Error, Figure, FigureBuffer, ImageId, Rgba, WHITE};

/// Poses one armature of a skeleton. Once it has met its largest pose, it allocates nothing.
#[derive(Debug)]
pub struct Poser {
    skeleton: Skeleton,
    armature: usize,
    work: Work,
}

#[derive(Debug, Default)]
struct Work {
    images: Vec<ImageId>,
    figure: FigureBuffer,
    /// Those that no armature is using at present.
    desks: Vec<Desk>,
    second_channels: Vec<f32>,
    skinning: Vec<Affine2>,
    positions: Vec<Vec2>,
}

/// What an armature needs while those inside it are posed.
#[derive(Debug, Default)]
struct Desk {
    channels: Vec<f32>,
    bones: Vec<Placed>,
    inner_moments: Vec<Moment>,
}

/// What an armature takes from the slot that shows it.
#[derive(Clone, Copy)]
struct Setting {
    transform: Affine2,
    tint: Rgba,
    additive: bool,
}

impl Poser {
    /// `images` has one for each of the skeleton's paths.
    /// Without a name, the armature is the file's main one.
    pub fn new(
        skeleton: Skeleton,
        armature: Option<&str>,
        images: Vec<ImageId>,
    ) -> Result<Self, Error> {
        skeleton.is_sound().then_some(()).ok_or(Damaged(Skeleton::KIND))?;
        require(
            images.len() == skeleton.images.len(),
            "A skeleton needs an image for each of its paths.",
        )?;
        let mut names = skeleton.armatures.iter().map(|armature| armature.name.as_str());
        let armature = match armature {
            Some(name) => find("armature", name, &mut names)?,
            None => skeleton.main as usize,
        };
        Ok(Self { skeleton, armature, work: Work { images, ..Work::default() } })
    }

    /// The armature, with the names of its animations, skins and bones.
    pub fn armature(&self) -> &Armature {
        &self.skeleton.armatures[self.armature]
    }

    /// The armature in the skin with an index, at a blend of moments. With none it is at rest.
    pub fn pose(&mut self, skin: usize, moments: &[Moment]) -> Figure<'_> {
        let setting = Setting { transform: Affine2::IDENTITY, tint: WHITE, additive: false };
        self.work.figure.clear();
        self.work.draw(&self.skeleton.armatures, self.armature, skin, moments, setting);
        self.work.figure.figure()
    }

    /// The transform from a bone's units to the armature's, at a blend of moments.
    pub fn bone(&mut self, name: &str, moments: &[Moment]) -> Result<Affine2, Error> {
        let armature = &self.skeleton.armatures[self.armature];
        let bone = find("bone", name, &mut armature.bones.iter().map(|bone| bone.name.as_str()))?;
        let desk = self.work.place_bones(armature, moments);
        let transform = desk.bones[bone].transform;
        self.work.desks.push(desk);
        Ok(transform)
    }
}

/// The index of a name, or an error that lists those that there are.
pub(super) fn find(
    kind: &'static str,
    name: &str,
    names: &mut (impl Iterator<Item = impl AsRef<str>> + Clone),
) -> Result<usize, Error> {
    let known = names.clone();
    names.position(|other| other.as_ref() == name).ok_or_else(|| {
        let known = known.fold(String::new(), |list, name| list + " `" + name.as_ref() + "`");
        Error::NotInSkeleton { kind, name: name.to_owned(), known }
    })
}

impl Work {
    fn place_bones(&mut self, armature: &Armature, moments: &[Moment]) -> Desk {
        let mut desk = self.desks.pop().unwrap_or_default();
        channels::evaluate(armature, moments, &mut desk.channels, &mut self.second_channels);
        bones::place(armature, &desk.channels, &mut desk.bones);
        desk
    }

    fn draw(
        &mut self,
        all: &[Armature],
        index: usize,
        skin: usize,
        moments: &[Moment],
        outer: Setting,
    ) {
        let armature = &all[index];
        let Some(skin) = armature.skins.get(skin) else { return };
        let (layout, mut desk) = (armature.layout(), self.place_bones(armature, moments));
        let Desk { channels, bones, inner_moments } = &mut desk;
        let follow = |binding: &Binding| {
            outer.transform
                * bones[binding.bone as usize].transform
                * Affine2::from_cols_array(&binding.transform)
        };
        for slot in channels[layout.order..layout.bends].iter().map(|&slot| slot as usize) {
            let Some(displays) = skin.displays.get(slot) else { continue };
            let colour = &channels[layout.colours + 4 * slot..];
            let byte = |at: usize| (colour[at] * 255.0 + 0.5) as u8;
            let tint = multiply(outer.tint, [byte(0), byte(1), byte(2), byte(3)]);
            let additive = outer.additive || armature.slots[slot].additive;
            match displays.get(channels[layout.displays + slot] as i32 as usize) {
                _ if tint[3] == 0 => {}
                Some(&Display::Mesh(mesh)) => {
                    let mesh = &armature.meshes[mesh as usize];
                    self.skinning.clear();
                    self.skinning.extend(mesh.bindings.iter().map(follow));
                    self.skin(mesh, channels);
                    let posed = crate::Mesh {
                        image: self.images[mesh.image as usize],
                        positions: &self.positions,
                        uvs: bytemuck::cast_slice(&mesh.uvs),
                        indices: &mesh.indices,
                    };
                    self.figure.push(
                        posed,
                        tint,
                        if additive { Blend::Additive } else { Blend::Normal },
                    );
                }
                Some(&Display::Armature { armature: inner, binding, animation }) => {
                    let inside = |moment| {
                        moment_inside(armature, slot, &all[inner as usize], animation, moment)
                    };
                    inner_moments.clear();
                    inner_moments.extend(moments.iter().map(inside));
                    let setting = Setting { transform: follow(&binding), tint, additive };
                    self.draw(all, inner as usize, 0, inner_moments, setting);
                }
                Some(Display::Nothing) | None => {}
            }
        }
        self.desks.push(desk);
    }

    /// Works out a mesh's positions from the transforms of its bindings.
    fn skin(&mut self, mesh: &Mesh, channels: &[f32]) {
        let rest: &[Vec2] = bytemuck::cast_slice(&mesh.positions);
        let offsets = mesh.deform.map_or(&[][..], |first| channels[first as usize..].as_chunks().0);
        let deformed =
            |vertex: usize| rest[vertex] + offsets.get(vertex).map_or(Vec2::ZERO, |&by| by.into());
        self.positions.clear();
        self.positions.resize(rest.len(), Vec2::ZERO);
        if mesh.influences.is_empty() {
            let transform = self.skinning[0];
            for (vertex, position) in self.positions.iter_mut().enumerate() {
                *position = transform.transform_point2(deformed(vertex));
            }
        }
        for share in &mesh.influences {
            let (vertex, transform) =
                (share.vertex as usize, &self.skinning[share.binding as usize]);
            self.positions[vertex] += transform.transform_point2(deformed(vertex)) * share.weight;
        }
    }
}

/// What the armature in a slot is playing. It follows from its parent's moment alone, so any moment
/// can be posed with no others before it.
fn moment_inside(
    outer: &Armature,
    slot: usize,
    inner: &Armature,
    own: Option<u32>,
    moment: &Moment,
) -> Moment {
    let (mut named, mut age_s) = (None, moment.age_s);
    if let Some(animation) = outer.animations.get(moment.animation) {
        let playhead = Playhead::of(moment, animation);
        let reached = animation.cues.partition_point(|cue| cue.frame <= playhead.whole_frame());
        named = Some(&animation.name);
        if let Some(cue) = animation.cues[..reached].iter().rfind(|cue| cue.slot as usize == slot) {
            let rate = f64::from(animation.frames_per_second);
            let end_s = f64::from(moment.plays) * animation.length_s();
            let past_end_s = if moment.plays == 0 { 0.0 } else { (age_s - end_s).max(0.0) };
            age_s = f64::from(playhead.frame - cue.frame as f32).max(0.0) / rate + past_end_s;
            named = cue.animation.as_ref();
        }
    }
    let animation = named.and_then(|name| inner.animation(name)).or(own.map(|own| own as usize));
    // An index past the last is the pose at rest.
    let animation = animation.unwrap_or(usize::MAX);
    let plays = inner.animations.get(animation).map_or(0, |animation| animation.plays);
    Moment { animation, age_s, plays, weight: moment.weight }
}
