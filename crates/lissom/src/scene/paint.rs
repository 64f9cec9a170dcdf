//! Turns a layer's sprites into instances, and keeps those for as long as they hold.

use std::ops::Range;

use glam::{Mat2, Vec2};

use super::GroupId;
use super::content::Kind;
use super::group::Groups;
use super::layer::{Body, Layer, Print, effect_on};
use super::sight::Change;
use super::survey::caches_from;
use crate::art::{Showing, Strokes, builtin, multiply};
use crate::draw::{Batch, Batcher, Mirror, Style, word};
use crate::sort::Entry;
use crate::{Art, Blend, ImageId, Key, Rect, WHITE};

/// When fewer than one in this many sprites moved, finding them costs less than uploading all.
const FEW_MOVED: usize = 8;

/// The sprites that are fetched from memory together, before they are painted.
const READ_AHEAD: usize = 32;

/// The stamps that are kept at hand, by the low bits of an image's handle.
const STAMPS: usize = 32;

/// How an instance follows its sprite.
#[derive(Clone, Copy, Debug)]
struct Tie {
    sprite: u32,
    offset: Vec2,
}

impl Body {
    /// Reads each part of it that painting will.
    #[inline(always)]
    fn touch(&self) -> u32 {
        let speed =
            if let Kind::Flipbook { clock, .. } = self.shown.kind { clock.speed } else { 0.0 };
        self.style.flags
            ^ self.style.axes.x_axis.x.to_bits()
            ^ self.corner.x.to_bits()
            ^ self.sprite.anchor.x.to_bits()
            ^ speed.to_bits() as u32
    }
}

impl Tie {
    #[inline(always)]
    fn position(&self, sprites: &[Vec2]) -> Vec2 {
        let sprite = sprites[self.sprite as usize];
        Vec2 { x: sprite.x + self.offset.x, y: sprite.y + self.offset.y }
    }
}

/// What a layer wrote when it was last painted.
///
/// Batches run on from one layer to the next, so its instances hold only while the layers under it
/// leave the same batch open: at the same place, with the same textures in the same units.
#[derive(Debug, Default)]
pub(super) struct Painting {
    /// The time at which it must be redone, when a flipbook turns a page. Zero if it must anyway.
    pub expires_s: f64,
    /// Whether a sprite was left out because its texture is not loaded yet.
    pub has_gaps: bool,
    open_before: Batch,
    ended: Vec<Batch>,
    open_after: Batch,
    ties: Vec<Tie>,
}

impl Painting {
    /// Adds what it holds to the frame, if that is still good.
    pub fn replay(&self, batcher: &mut Batcher, time_s: f64) -> bool {
        let holds = time_s < self.expires_s && batcher.open == self.open_before;
        if holds {
            batcher.batches.extend_from_slice(&self.ended);
            batcher.open = self.open_after;
        }
        holds
    }

    /// Starts anew, and returns its first instance and its first batch.
    pub fn begin(&mut self, batcher: &Batcher) -> (usize, usize) {
        (self.open_before, self.expires_s) = (batcher.open, f64::INFINITY);
        (batcher.next(), batcher.batches.len())
    }

    /// Keeps what has been written since it began.
    pub fn finish(&mut self, batcher: &mut Batcher, (first, first_batch): (usize, usize)) {
        batcher.mark_since(first);
        self.ended.clear();
        self.ended.extend_from_slice(&batcher.batches[first_batch..]);
        self.open_after = batcher.open;
    }
}

impl Layer {
    /// Adds the layer's sprites to the frame, doing as little as what it last saw allows.
    pub fn paint(&mut self, groups: &Groups, art: &mut Art, batcher: &mut Batcher, time_s: f64) {
        let (painting, change, first) = (&mut self.painting, self.change, batcher.next());
        if change != Change::All && painting.replay(batcher, time_s) {
            if let Change::Moved(count) = change {
                let few = count * FEW_MOVED < painting.ties.len();
                follow(
                    &painting.ties,
                    &self.settled.positions,
                    &mut batcher.instances.positions,
                    first,
                    few,
                );
            }
            return;
        }

        let (mut painting, misses) = (std::mem::take(painting), art.textures.misses);
        let (start, all) = (painting.begin(batcher), 0..self.sight.order.entries().len());
        Brush::new(art, batcher, &mut painting, time_s).entries(self, all, groups, None);
        painting.finish(batcher, start);
        painting.has_gaps = art.textures.misses != misses;
        self.painting = painting;
    }
}

/// Moves instances to where their sprites now are.
fn follow(ties: &[Tie], sprites: &[Vec2], instances: &mut Mirror<Vec2>, first: usize, few: bool) {
    if few {
        for (index, tie) in (first..).zip(ties) {
            let position = tie.position(sprites);
            if instances.items[index] != position {
                instances.set(index, position);
            }
        }
    } else {
        let (mut left, mut to) = (ties, &mut instances.items[first..]);
        // In the core module, which is compiled for size, a `zip` would be a call for each.
        while let ([tie, later_ties @ ..], [instance, later @ ..]) = (left, to) {
            (*instance, left, to) = (tie.position(sprites), later_ties, later);
        }
        instances.mark(first..first + ties.len());
    }
}

/// An image of one quad, as it was last drawn.
#[derive(Clone, Copy, Default)]
struct Stamp {
    image: Option<ImageId>,
    /// Without its sprite's flags.
    word: u32,
    /// The batches that had ended. Its texture unit holds until another does.
    batches: usize,
}

#[inline(always)]
fn stamp_of(image: ImageId) -> usize {
    image.data().as_ffi() as usize % STAMPS
}

pub(super) struct Brush<'a> {
    stamps: [Stamp; STAMPS],
    art: &'a mut Art,
    batcher: &'a mut Batcher,
    painting: &'a mut Painting,
    time_s: f64,
    /// The index of the sprite that is being painted, and where it is.
    sprite: u32,
    position: Vec2,
}

impl<'a> Brush<'a> {
    pub fn new(
        art: &'a mut Art,
        batcher: &'a mut Batcher,
        painting: &'a mut Painting,
        time_s: f64,
    ) -> Self {
        painting.ties.clear();
        let stamps = [Stamp::default(); STAMPS];
        Self { stamps, art, batcher, painting, time_s, sprite: 0, position: Vec2::ZERO }
    }

    /// Paints a run of a layer's drawing order: for the screen, or for the picture of `cached`.
    #[inline(never)]
    pub fn entries(
        &mut self,
        layer: &Layer,
        run: Range<usize>,
        groups: &Groups,
        cached: Option<GroupId>,
    ) {
        let is_plain = !layer.had_special && cached.is_none();
        let (positions, bodies) = (layer.settled.positions.as_slice(), &layer.bodies);
        let prints = layer.prints.as_slice();
        for some in layer.sight.order.entries().get(run).unwrap_or_default().chunks(READ_AHEAD) {
            // Sprites lie scattered in memory. Read in a tight loop, their cache misses overlap.
            let touch = |flags, &Entry { item, .. }: &Entry| match &prints[item as usize] {
                print if print.image.is_null() => {
                    flags | bodies[item as usize].touch() | positions[item as usize].x.to_bits()
                }
                _ => flags,
            };
            std::hint::black_box(some.iter().fold(0, touch));
            let mut rest = some;
            loop {
                rest = &rest[self.stamp(rest, prints, positions)..];
                let Some(entry) = rest.split_off_first() else { break };
                let index = entry.item as usize;
                (self.sprite, self.position) = (entry.item, positions[index]);
                if is_plain || self.is_drawn_directly(layer, groups, cached) {
                    let (first, batches) = (self.batcher.next(), self.batcher.batches.len());
                    if !self.print(prints[index]) {
                        self.body(&bodies[index]);
                    } else if is_plain && self.batcher.next() == first + 1 {
                        let Print { image, flags, .. } = prints[index];
                        let word = self.batcher.instances.words.items[first] & !flags;
                        self.stamps[stamp_of(image)] = Stamp { image: Some(image), word, batches };
                    }
                }
            }
        }
    }

    /// Paints sprites for as long as there is a stamp for them, and returns how many that was.
    #[inline(always)]
    fn stamp(&mut self, entries: &[Entry], prints: &[Print], positions: &[Vec2]) -> usize {
        let (first, batches) = (self.batcher.next(), self.batcher.batches.len());
        let Batcher { instances, open, .. } = &mut *self.batcher;
        let room = instances.positions.items[first..].iter_mut();
        let (mut count, mut uses) = (0, 0);
        for (&Entry { item, .. }, (position, word)) in
            entries.iter().zip(room.zip(&mut instances.words.items[first..]))
        {
            let Print { image, corner, flags } = prints[item as usize];
            let stamp = &self.stamps[stamp_of(image)];
            if stamp.image != Some(image) || stamp.batches != batches {
                break;
            }
            (*position, *word) = (positions[item as usize] + corner, stamp.word | flags);
            self.painting.ties.push(Tie { sprite: item, offset: corner });
            (count, uses) = (count + 1, uses | flags);
        }
        (open.count, open.uses) = (open.count + count as u32, open.uses | uses);
        count
    }

    /// Leaves out a sprite that is clipped away, or that a cached picture stands for. That picture
    /// is painted in the place of its first member.
    #[inline(never)]
    fn is_drawn_directly(
        &mut self,
        layer: &Layer,
        groups: &Groups,
        cached: Option<GroupId>,
    ) -> bool {
        let (index, body) = (self.sprite as usize, &layer.bodies[self.sprite as usize]);
        if !layer.special.contains(index) {
            return cached.is_none();
        }
        let effect = effect_on(body, groups);
        let (mut picture, mut belongs) = (None, cached.is_none());
        for group in caches_from(effect.cache, groups) {
            if Some(group) == cached {
                belongs = true;
                break;
            }
            let cache = groups[group].cache();
            picture = cache.shown.map(|shown| (shown, cache)).or(picture);
        }
        let Some(((target, first), cache)) = picture else {
            let is_inside =
                |clip: super::clip::Clip| clip.bounds().overlaps(layer.settled.bounds(index));
            return belongs && effect.clip.is_none_or(is_inside);
        };
        self.painting.expires_s = self.painting.expires_s.min(cache.expires_s);
        if belongs && first == body.id {
            self.tie(1, -self.position);
            let style = Style::new(Mat2::IDENTITY, crate::WHITE, word::ON_SCREEN);
            self.batcher.push_rare(target, cache.quad..cache.quad + 1, Vec2::ZERO, &style);
        }
        false
    }

    /// Returns false unless the sprite is plain, and its image can be drawn.
    #[inline(always)]
    fn print(&mut self, Print { image, corner, flags }: Print) -> bool {
        self.image(image, None, corner, &Style { flags: flags & !word::EXTRAS, ..Style::default() })
    }

    #[inline(never)]
    fn body(&mut self, body: &Body) {
        let Body { style, shown, .. } = body;
        let (mut corner, mut own_quads) = (body.corner, None);
        let image = match &shown.kind {
            Kind::Nothing => return,
            Kind::Text(text) => return self.text(&text.glyphs, body),
            Kind::Figure(strokes) => return self.figure(strokes, body),
            Kind::Image(image) => *image,
            Kind::Shape { image, quads } => {
                own_quads = Some(quads.clone());
                *image
            }
            Kind::Flipbook { flipbook, clock } => {
                let frame = self
                    .art
                    .flipbooks
                    .get(*flipbook)
                    .map(|book| book.frame(clock.age_s(self.time_s)));
                let (image, until_age_s) = frame.unwrap_or((ImageId::default(), f64::INFINITY));
                if clock.time_s(until_age_s) < self.painting.expires_s {
                    self.painting.expires_s = clock.time_s(until_age_s);
                }
                if let Some(image) = self.art.images.get(image) {
                    corner = style.axes * (-body.sprite.anchor * image.size);
                }
                image
            }
        };
        if !self.image(image, own_quads, corner, style) {
            self.shared_figure(image, body);
        }
    }

    /// Draws an image that is a figure, and the placeholder for one that is not there.
    #[inline(never)]
    fn shared_figure(&mut self, image: ImageId, body: &Body) {
        let Some(figure) = self.art.images.get_mut(image).and_then(|image| image.figure.take())
        else {
            return self.placeholder(body.shown.area, body);
        };
        self.figure(&figure.0, body);
        self.art.images[image].figure = Some(figure);
    }

    #[inline(never)]
    fn figure(&mut self, strokes: &Strokes, body: &Body) {
        let mut start = strokes.quads.start;
        for stroke in &strokes.all {
            let (mut style, end) = (body.style, strokes.quads.start + stroke.end);
            if stroke.tint != WHITE {
                (style.tint, style.flags) =
                    (multiply(style.tint, stroke.tint), style.flags | word::TINT);
            }
            if stroke.blend == Blend::Additive {
                style.flags |= word::ADDITIVE;
            }
            if !self.image(stroke.image, Some(start..end), Vec2::ZERO, &style) {
                return self.placeholder(body.shown.area, body);
            }
            start = end;
        }
    }

    #[inline(never)]
    fn text(&mut self, glyphs: &[crate::art::PlacedGlyph], body: &Body) {
        for glyph in glyphs {
            if !self.image(
                glyph.image,
                None,
                body.corner + body.style.axes * glyph.at.min,
                &body.style,
            ) {
                self.placeholder(glyph.at, body);
            }
        }
    }

    /// Returns false if the image is a figure, is gone, or could not be loaded.
    #[inline(always)]
    fn image(
        &mut self,
        image: ImageId,
        own_quads: Option<Range<u32>>,
        offset: Vec2,
        style: &Style,
    ) -> bool {
        let image = self.art.images.get(image).filter(|image| image.figure.is_none());
        let Some(image) = image else { return false };
        let (texture, quads) = (image.texture, own_quads.unwrap_or(image.quads.clone()));
        match self.art.textures.showing(texture) {
            Showing::Texture(flags) => {
                self.tie(quads.len(), offset);
                self.batcher.push(texture, quads, self.position + offset, style, flags);
                true
            }
            Showing::Nothing => true,
            Showing::Placeholder => false,
        }
    }

    #[cold]
    fn placeholder(&mut self, area: Rect, body: &Body) {
        let offset = body.corner + body.style.axes * area.min;
        let (quad, style) = (builtin::PLACEHOLDER, body.style.sized(area.size()));
        self.tie(1, offset);
        self.batcher.push_rare(builtin::TEXTURE, quad..quad + 1, self.position + offset, &style);
    }

    #[inline(always)]
    fn tie(&mut self, instances: usize, offset: Vec2) {
        for _ in 0..instances {
            self.painting.ties.push(Tie { sprite: self.sprite, offset });
        }
    }
}
