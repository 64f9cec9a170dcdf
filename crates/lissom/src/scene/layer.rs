//! A layer's sprites, in flat arrays by index.
//!
//! A change only sets a bit. [`Layer::settle`] then works out, once a frame, what follows from it.

use glam::Vec2;

use super::backdrop::Cover;
use super::content::{Kind, Shown};
use super::group::{Effect, Groups};
use super::paint::Painting;
use super::parallax::Parallax;
use super::sight::{Change, Sight};
use super::tiles::TileLayer;
use super::{Blend, GroupId, Sprite, SpriteId};
use crate::art::multiply;
use crate::bits::{Bits, WORD, each_in_word};
use crate::draw::{Style, word};
use crate::geometry::axes;
use crate::paged::Paged;
use crate::sort::{Entry, Rank, sort};
use crate::{ImageId, Rect, Rgba, WHITE};

/// How a layer behaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LayerOptions {
    /// The order of its sprites.
    pub order: Order,
    /// What its positions mean.
    pub space: Space,
}

/// The order of a layer's sprites. Those that tie are drawn in the order they were added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// By [`Sprite::depth`].
    #[default]
    Depth,
    /// By the y of the anchor plus the depth, so that what is lower on screen is in front.
    Y,
}

/// What a layer's positions mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    /// World units, seen through the camera.
    #[default]
    World,
    /// Screen units, for an interface that the camera does not move.
    Screen,
}

/// What is known of a sprite besides where it is. A vacant one shows [`Kind::Nothing`].
#[derive(Debug, Default)]
pub(super) struct Body {
    pub style: Style,
    /// From the sprite's position to the top left of its content, in the layer's units.
    pub corner: Vec2,
    pub shown: Shown,
    pub id: SpriteId,
    /// Its transform and tint here are the last good ones. The layer's arrays have the latest.
    pub sprite: Sprite,
    /// Its group, and its index among that group's sprites.
    pub group: Option<(GroupId, u32)>,
    /// A polygon that takes taps in place of its image's.
    pub hit: Vec<Vec2>,
    /// The layer's count of restylings, when this sprite had its last.
    pub revision: u32,
}

/// All that painting reads of a plain sprite: an image, at most flipped.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Print {
    /// It is the null handle unless the sprite is plain.
    pub image: ImageId,
    pub corner: Vec2,
    pub flags: u32,
}

/// All that culling and sorting read, kept together and small.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    /// Its bounds from its position, or nothing if it is not drawn.
    pub reach: Rect,
    pub depth: f32,
    /// Counts up as sprites are added.
    pub serial: u32,
    /// Whether its depth has its group's y in it, which then stands for its own.
    pub sorts_with_group: bool,
}

/// Where a layer's sprites are once their groups have had their say.
#[derive(Debug, Default)]
pub(super) struct Settled {
    pub positions: Vec<Vec2>,
    pub extents: Vec<Extent>,
}

impl Settled {
    #[inline(always)]
    pub fn bounds(&self, index: usize) -> Rect {
        self.extents[index].reach.moved(self.positions[index])
    }

    #[inline(always)]
    pub fn rank(&self, index: usize, order: Order) -> Rank {
        let Extent { depth, serial, sorts_with_group, .. } = self.extents[index];
        let by_y = order == Order::Y && !sorts_with_group;
        Rank::new(if by_y { depth + self.positions[index].y } else { depth }, serial)
    }
}

#[derive(Debug, Default)]
pub(super) struct Layer {
    pub name: String,
    pub options: LayerOptions,
    pub hidden: bool,
    /// As the game wrote them, which may be in bulk and unchecked.
    pub positions: Vec<Vec2>,
    pub rotations: Vec<f32>,
    pub scales: Vec<Vec2>,
    pub tints: Vec<Rgba>,
    pub moved: Bits,
    /// Sprites that changed in any other way.
    pub restyled: Bits,
    /// Not zero if another language may have added to those two. It is boxed to stay in place.
    pub written: Box<u32>,
    /// Whether its arrays have ever been shared.
    pub is_shared: bool,
    pub bodies: Paged<Body>,
    pub prints: Vec<Print>,
    pub settled: Settled,
    pub sight: Sight,
    pub painting: Painting,
    /// What is drawn under its sprites.
    pub tiles: Option<Box<TileLayer>>,
    pub parallax: Option<Parallax>,
    /// How far its parallax has moved it.
    pub shift: Vec2,
    /// The number of values that were not finite, since it was last read.
    pub rejected: usize,
    pub cover: Option<Box<Cover>>,
    /// What it last looked at, and what it found.
    pub view: Rect,
    pub change: Change,
    pub has_changed: bool,
    /// No fade of its sprites plays after this.
    pub fades_end_s: f32,
    /// Sprites that are clipped or in a cached group. Where they are decides whether they are drawn.
    pub special: Bits,
    /// Whether any sprite has ever been special.
    pub had_special: bool,
    restylings: u32,
    grouped: Bits,
    vacant: Vec<u32>,
    next_serial: u32,
}

impl Layer {
    /// Adds a sprite on top of its equals, and returns its index.
    pub fn insert(&mut self, body: Body) -> usize {
        let index = self.vacant.pop().map_or_else(|| self.grow(), |index| index as usize);
        if self.next_serial == u32::MAX {
            self.renumber();
        }
        self.settled.extents[index].serial = self.next_serial;
        self.next_serial += 1;
        let (sprite, group) = (body.sprite, body.group);
        self.bodies[index] = body;
        self.set(index, sprite);
        self.set_group(index, group);
        index
    }

    fn grow(&mut self) -> usize {
        self.positions.push(Vec2::ZERO);
        self.rotations.push(0.0);
        self.scales.push(Vec2::ONE);
        self.tints.push(WHITE);
        self.bodies.grow();
        self.prints.push(Print::default());
        self.settled.positions.push(Vec2::ZERO);
        self.settled.extents.push(Extent {
            reach: Rect::NOTHING,
            depth: 0.0,
            serial: 0,
            sorts_with_group: false,
        });
        let length = self.bodies.len();
        for bits in [&mut self.moved, &mut self.restyled, &mut self.grouped, &mut self.special] {
            bits.reserve(length);
        }
        self.sight.reserve(length);
        length - 1
    }

    /// Closes the gaps between serial numbers, which a day of particles can use up.
    #[cold]
    fn renumber(&mut self) {
        let mut order = Vec::new();
        for (item, extent) in (0..).zip(&self.settled.extents) {
            order.push(Entry { rank: Rank(extent.serial.into()), item });
        }
        sort(&mut order, &mut Vec::new());
        for (serial, entry) in (0..).zip(&order) {
            self.settled.extents[entry.item as usize].serial = serial;
        }
        self.next_serial = self.bodies.len() as u32;
    }

    pub fn remove(&mut self, index: usize) -> Body {
        self.vacant.push(index as u32);
        self.grouped.remove(index);
        self.restyled.insert(index);
        let sprite = self.sprite(index);
        Body { sprite, ..std::mem::take(&mut self.bodies[index]) }
    }

    pub fn sprite(&self, index: usize) -> Sprite {
        let (sprite, position, rotation) =
            (self.bodies[index].sprite, self.positions[index], self.rotations[index]);
        Sprite {
            position: if position.is_finite() { position } else { sprite.position },
            rotation: if rotation.is_finite() { rotation } else { sprite.rotation },
            scale: if self.scales[index].is_finite() { self.scales[index] } else { sprite.scale },
            tint: self.tints[index],
            ..sprite
        }
    }

    pub fn set(&mut self, index: usize, sprite: Sprite) {
        self.bodies[index].sprite = sprite;
        (self.positions[index], self.rotations[index]) = (sprite.position, sprite.rotation);
        (self.scales[index], self.tints[index]) = (sprite.scale, sprite.tint);
        self.restyled.insert(index);
    }

    /// Returns the group that it was in.
    pub fn set_group(
        &mut self,
        index: usize,
        group: Option<(GroupId, u32)>,
    ) -> Option<(GroupId, u32)> {
        match group {
            Some(_) => self.grouped.insert(index),
            None => self.grouped.remove(index),
        }
        self.restyled.insert(index);
        std::mem::replace(&mut self.bodies[index].group, group)
    }

    /// Brings the settled arrays up to date, and tells the layer's sight what changed.
    pub fn settle(&mut self, groups: &Groups) {
        if std::mem::take(&mut *self.written) != 0 {
            (self.moved.may_have_any, self.restyled.may_have_any) = (true, true);
        }
        let mut restyled = std::mem::take(&mut self.restyled);
        restyled.drain_words(|at, word| {
            self.moved.insert_word(at, word);
            self.sight.restyled.insert_word(at, word);
            each_in_word(at, word, |index| self.restyle(index, groups));
        });
        self.restyled = restyled;

        let mut moved = std::mem::take(&mut self.moved);
        let (had_special, is_unshifted) = (self.had_special, self.shift == Vec2::ZERO);
        moved.drain_words(|at, word| {
            self.sight.moved.insert_word(at, word);
            self.sight.unfiled.insert_word(at, word);
            if had_special {
                self.sight.restyled.insert_word(at, word & self.special.words[at]);
            }
            let as_written = self.grouped.words[at] == 0 && is_unshifted;
            if word != u32::MAX || !as_written || !self.copy_positions(at * WORD) {
                each_in_word(at, word, |index| self.place(index, groups));
            }
        });
        self.moved = moved;
    }

    /// The quick way for a run of sprites that all moved. Fails unless their positions are finite.
    #[inline]
    fn copy_positions(&mut self, first: usize) -> bool {
        // Adding one to the exponent carries into the sign's place only for NaN and infinity.
        const EXPONENTS: u64 = 0x7F80_0000_7F80_0000;
        const ONES: u64 = 0x0080_0000_0080_0000;
        const CARRIES: u64 = 0x8000_0000_8000_0000;
        let from = self.positions[first..].first_chunk::<WORD>();
        let (Some(from), Some(to)) =
            (from, self.settled.positions[first..].first_chunk_mut::<WORD>())
        else {
            return false;
        };
        let carry = |position: Vec2| (bytemuck::cast::<_, u64>(position) & EXPONENTS) + ONES;
        let mut carries = 0;
        for &[a, b, c, d] in from.as_chunks::<4>().0 {
            carries |= carry(a) | carry(b) | carry(c) | carry(d);
        }
        if carries & CARRIES == 0 {
            for (to, from) in to.as_chunks_mut::<4>().0.iter_mut().zip(from.as_chunks::<4>().0) {
                *to = *from;
            }
        }
        carries & CARRIES == 0
    }

    #[inline(always)]
    fn place(&mut self, index: usize, groups: &Groups) {
        let mut position = self.positions[index];
        if self.grouped.contains(index) {
            let (body, extent) = (&self.bodies[index], &mut self.settled.extents[index]);
            let effect = effect_on(body, groups);
            position = effect.transform.transform_point2(position);
            if effect.sorts_as_one && self.options.order == Order::Y {
                extent.depth = body.sprite.depth + effect.transform.translation.y;
                extent.sorts_with_group = true;
            }
        }
        if position.is_finite() {
            self.settled.positions[index] = position + self.shift;
        } else {
            self.reject_position(index, groups);
        }
    }

    /// Leaves a sprite where it was, and has its position say so.
    #[cold]
    fn reject_position(&mut self, index: usize, groups: &Groups) {
        self.rejected += 1;
        let transform = effect_on(&self.bodies[index], groups).transform;
        let last_good =
            transform.inverse().transform_point2(self.settled.positions[index] - self.shift);
        if !self.positions[index].is_finite() {
            self.positions[index] =
                if last_good.is_finite() { last_good } else { self.bodies[index].sprite.position };
        }
    }

    fn restyle(&mut self, index: usize, groups: &Groups) {
        let body = &mut self.bodies[index];
        if self.rotations[index].is_finite() {
            body.sprite.rotation = self.rotations[index];
        } else {
            self.rotations[index] = body.sprite.rotation;
            self.rejected += 1;
        }
        if self.scales[index].is_finite() {
            body.sprite.scale = self.scales[index];
        } else {
            self.scales[index] = body.sprite.scale;
            self.rejected += 1;
        }
        body.sprite.tint = self.tints[index];
        let sprite = &body.sprite;
        let sign = |flipped: bool| if flipped { -1.0 } else { 1.0 };
        let mut axes = axes(
            sprite.scale * Vec2::new(sign(sprite.flip_x), sign(sprite.flip_y)),
            sprite.rotation,
        );
        let (mut tint, mut visible) = (sprite.tint, sprite.visible);
        let mut clip = None;
        if self.had_special {
            self.special.remove(index);
        }
        if body.group.is_some() {
            let effect = effect_on(body, groups);
            (axes, tint) = (effect.transform.matrix2 * axes, multiply(effect.tint, tint));
            visible &= effect.visible;
            if effect.clip.is_some() || effect.cache.is_some() {
                self.special.insert(index);
                self.restylings = self.restylings.wrapping_add(1);
                (clip, body.revision, self.had_special) = (effect.clip, self.restylings, true);
            }
        }
        let additive = if sprite.blend == Blend::Additive { word::ADDITIVE } else { 0 };
        let on_screen = if self.options.space == Space::Screen { word::ON_SCREEN } else { 0 };
        body.style = Style::new(axes, tint, additive | on_screen);
        if let Some(fade) = sprite.fade {
            body.style.flags |= word::FADE;
            body.style.fade = [fade.start_s, fade.length_s, fade.kind as u8 as f32];
            self.fades_end_s = self.fades_end_s.max(fade.start_s + fade.length_s);
        }
        if let Some(clip) = clip {
            let kind = sprite.fade.map_or(word::NO_FADE, |fade| fade.kind as u32);
            body.style.flags |= word::FADE;
            body.style.fade[2] = (kind + clip.quad * word::CLIP_STEP) as f32;
        }
        let corner = -sprite.anchor * body.shown.size;
        body.corner = axes * corner;
        let image = match body.shown.kind {
            Kind::Image(image) if body.style.flags & word::EXTRAS == 0 => image,
            _ => ImageId::default(),
        };
        self.prints[index] = Print { image, corner: body.corner, flags: body.style.flags };
        let mut area = body.shown.area.moved(corner);
        match body.shown.kind {
            Kind::Nothing => visible = false,
            // Smaller frames are anchored by their own size, which brings them nearer.
            Kind::Flipbook { .. } => area = area.union(Rect::default()),
            _ => visible &= area.overlaps(area),
        }
        let extent = &mut self.settled.extents[index];
        extent.reach = if visible { area.transformed(axes) } else { Rect::NOTHING };
        (extent.depth, extent.sorts_with_group) = (sprite.depth, false);
    }
}

pub(super) fn effect_on<'a>(body: &Body, groups: &'a Groups) -> &'a Effect {
    body.group.and_then(|(group, _)| groups.get(group)).map_or(&Effect::NONE, |node| &node.effect)
}

#[test]
fn order_survives_running_out_of_serial_numbers() {
    let mut layer = Layer { next_serial: u32::MAX - 3, ..Layer::default() };
    let mut indices: Vec<_> = (0..3).map(|_| layer.insert(Body::default())).collect();
    layer.remove(indices.remove(0));
    indices.extend((0..3).map(|_| layer.insert(Body::default())));
    assert!(indices.is_sorted_by_key(|&index| layer.settled.extents[index].serial));
    assert!(layer.next_serial < 10);
}
