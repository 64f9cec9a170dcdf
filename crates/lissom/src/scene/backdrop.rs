//! What becomes of the layers beneath a layer: hidden, blurred, or replaced by a snapshot.
//!
//! A shot is a pass that draws the batches so far into a small target. The layers are painted once,
//! however many passes draw them.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use glam::{Mat2, Vec2};

use super::frame::Frame;
use super::{LayerId, Scene};
use crate::art::{TargetFormat, TextureId};
use crate::draw::{BatchEnd, Corner, Pass, Style, kawase, word};
use crate::error::{finite, require};
use crate::geometry::axes;
use crate::{Art, Error, Rect, Rgba, WHITE};

/// Beyond this many standard deviations, what lies around a blurred area adds nothing to it.
const REACH_IN_RADII: f32 = 2.5;
/// A blurred area's shot starts and ends on multiples of this, so a moving one keeps its targets.
const GRID_TEXELS: f32 = 8.0;
const STEPS_IN_A_CORNER: u32 = 6;

/// What a layer does with those beneath it, while it is shown. What it covers takes no taps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Backdrop {
    /// Nothing.
    #[default]
    None,
    /// They are not drawn: this layer and those above it fill the screen.
    Opaque,
    /// They are seen through a blur.
    Blur(Blur),
    /// The layer's [snapshot](Scene::take_snapshot) is drawn in their place, if it has one.
    Snapshot,
}

/// A blurred backdrop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blur {
    /// The standard deviation in screen units, as in CSS's `blur()`.
    pub radius: f32,
    /// Whether what is beneath goes on moving. If not, it is blurred once when the layer is shown.
    pub live: bool,
    /// Multiplies the blurred picture. Below full opacity, the sharp one shows through it.
    pub tint: Rgba,
    /// The part of the screen to blur, if not all of it.
    pub area: Option<Rect>,
    /// Rounds the corners of that part.
    pub corner_radius: f32,
}

impl Default for Blur {
    fn default() -> Self {
        Self { radius: 8.0, live: false, tint: WHITE, area: None, corner_radius: 0.0 }
    }
}

impl Backdrop {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let &Self::Blur(Blur { radius, area, corner_radius, .. }) = self else { return Ok(()) };
        let size = area.unwrap_or_default().size();
        finite("blur", &[radius, corner_radius, size.x, size.y])?;
        let least = radius.min(corner_radius).min(size.min_element());
        require(least >= 0.0, "A blur's radii and size cannot be negative.")
    }
}

pub(crate) fn check_snapshot_scale(scale: f32) -> Result<(), Error> {
    require(scale > 0.0 && scale <= 1.0, "A snapshot's scale must be above 0, and 1 at most.")
}

/// A layer's backdrop, and the pictures that it keeps.
#[derive(Debug, Default)]
pub(super) struct Cover {
    backdrop: Backdrop,
    blurred: Option<TextureId>,
    /// The part of the screen that the blurred picture is of.
    blurred_area: Rect,
    /// Whether it was taken with every texture loaded.
    is_whole: bool,
    snapshot: Option<TextureId>,
    /// The scale of the snapshot that is waited for.
    wanted: Option<f32>,
    /// The shape that shows a picture, or nothing if it must be made again.
    quads: Range<u32>,
    /// Whether anything beneath looks different in this frame.
    pub beneath_changed: bool,
}

/// The batches that the next pass will draw, as the layers are painted from the bottom up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    pub first_batch: usize,
    /// Whether a sprite was left out of them because its texture is not loaded yet.
    pub has_gaps: bool,
}

fn give_back(target: &mut Option<TextureId>, art: &mut Art) {
    if let Some(target) = target.take() {
        art.give_back_target(target);
    }
}

impl Cover {
    /// Whether nothing beneath shows on screen, but through its picture.
    fn fills_screen(&self) -> bool {
        match self.backdrop {
            Backdrop::None => false,
            Backdrop::Opaque => true,
            Backdrop::Blur(blur) => blur.area.is_none() && blur.tint[3] == 255,
            Backdrop::Snapshot => self.snapshot.is_some(),
        }
    }

    /// Whether the layers beneath need not even be looked at.
    pub fn is_floor(&self) -> bool {
        let needs_them =
            matches!(self.backdrop, Backdrop::Blur(blur) if blur.live || !self.is_whole);
        self.fills_screen() && !needs_them && self.wanted.is_none()
    }

    /// Whether it may draw what is beneath into a target.
    #[cfg(feature = "3d")]
    pub fn takes_shots(&self) -> bool {
        matches!(self.backdrop, Backdrop::Blur(_)) || self.wanted.is_some()
    }

    /// Whether a tap at a point of the screen stops here.
    pub fn stops(&self, point: Vec2) -> bool {
        match self.backdrop {
            Backdrop::Blur(Blur { area, .. }) => {
                area.is_none_or(|area| area.contains(Rect { min: point, max: point }))
            }
            _ => self.fills_screen(),
        }
    }

    pub fn hide(&mut self, art: &mut Art) {
        self.wanted = None;
        self.forget_blur(art);
    }

    fn forget_blur(&mut self, art: &mut Art) {
        self.is_whole = false;
        give_back(&mut self.blurred, art);
        art.quads.release(std::mem::take(&mut self.quads));
    }

    pub fn forget_pictures(&mut self, art: &mut Art) {
        self.forget_blur(art);
        give_back(&mut self.snapshot, art);
    }

    /// Takes the shots that are due, and adds the backdrop to the frame.
    pub fn paint(&mut self, screen: &Pass, run: &mut Run, art: &mut Art, frame: &mut Frame) {
        let whole = Rect::new(Vec2::ZERO, screen.screen_size);
        let pixels = crate::art::to_vec2(screen.size_px);
        if let Some(scale) = self.wanted.take_if(|_| !run.has_gaps) {
            give_back(&mut self.snapshot, art);
            self.snapshot = Some(shoot(screen, whole, pixels * scale, *run, art, frame));
        }
        let (picture, area, look) = match self.backdrop {
            Backdrop::None | Backdrop::Opaque => (None, whole, Blur::default()),
            Backdrop::Snapshot => (self.snapshot, whole, Blur::default()),
            Backdrop::Blur(blur) => {
                if self.blurred.is_none() || self.beneath_changed && (blur.live || !self.is_whole) {
                    self.shoot_blurred(blur, screen, *run, art, frame);
                }
                (self.blurred, self.blurred_area, blur)
            }
        };
        if self.fills_screen() {
            frame.batcher.end(BatchEnd::EndOfPass);
            run.first_batch = frame.batcher.batches.len();
        }
        let Some(picture) = picture else { return };
        if self.quads.is_empty() {
            self.quads = shape(look, whole, area, art);
        }
        let (style, first) =
            (Style::new(Mat2::IDENTITY, look.tint, word::ON_SCREEN), frame.batcher.next());
        frame.batcher.push_rare(picture, self.quads.clone(), Vec2::ZERO, &style);
        frame.batcher.mark_since(first);
        // A live blur fills the screen in every frame. A call of its own, with the shader for one
        // texture and no blending, costs less than those pixels would in the next batch.
        if look.live && self.fills_screen() {
            frame.batcher.open.replaces = true;
            frame.batcher.end(BatchEnd::EndOfPass);
        }
    }

    fn shoot_blurred(
        &mut self,
        blur: Blur,
        screen: &Pass,
        run: Run,
        art: &mut Art,
        frame: &mut Frame,
    ) {
        give_back(&mut self.blurred, art);
        let ratio = screen.size_px[0] as f32 / screen.screen_size.x;
        let texel_px = (blur.radius * ratio / kawase::LEAST_RADIUS_TEXELS).floor().max(1.0);
        let (texel, whole) = (texel_px / ratio, Rect::new(Vec2::ZERO, screen.screen_size));
        let Rect { min, max } =
            blur.area.unwrap_or(whole).grown(Vec2::splat(blur.radius * REACH_IN_RADII));
        let step = texel * GRID_TEXELS;
        let on_grid = Rect { min: (min / step).floor() * step, max: (max / step).ceil() * step };
        let Some(area) = on_grid.intersection(whole) else { return };

        // Drawn straight at the blur's own size, fine detail would shimmer as it moves.
        let texels = (area.size() / texel + 0.5).floor().max(Vec2::ONE);
        let shot = shoot(screen, area, texels * texel_px.min(2.0), run, art, frame);
        let size_px = texels.to_array().map(|side| side as u32);
        self.blurred =
            Some(kawase::blur(art, shot, size_px, blur.radius / texel, &mut frame.passes));
        (self.blurred_area, self.is_whole) = (area, !run.has_gaps);
    }
}

/// Draws a run of batches into a new target of about `pixels`, which an `area` of the screen fills.
fn shoot(
    screen: &Pass,
    area: Rect,
    pixels: Vec2,
    run: Run,
    art: &mut Art,
    frame: &mut Frame,
) -> TextureId {
    let size_px = art.target_size(pixels);
    let target = art.take_target(size_px, TargetFormat::Colour);
    let pass = frame.with_batches(screen.onto(target, size_px, area), run.first_batch);
    frame.passes.push(pass);
    target
}

/// The quads that show a picture of the part `pictured` of the screen.
fn shape(look: Blur, screen: Rect, pictured: Rect, art: &mut Art) -> Range<u32> {
    let area = look.area.unwrap_or(screen);
    let radius = look.area.map_or(0.0, |_| look.corner_radius.min(area.size().min_element() / 2.0));
    let steps = if radius > 0.0 { STEPS_IN_A_CORNER } else { 0 };
    let inner = area.grown(Vec2::splat(-radius));
    // The ends of a row across the shape. Rows go down through the top corners and then the bottom.
    let row = |step: u32| {
        let (top, turns) = (step <= steps, step - u32::from(step > steps));
        let angle = turns as f32 * FRAC_PI_2 / STEPS_IN_A_CORNER as f32;
        let out = axes(Vec2::splat(radius), angle).x_axis;
        let y = if top { inner.min.y } else { inner.max.y } - out.x;
        [inner.min.x - out.y, inner.max.x + out.y].map(|x| {
            let position = Vec2::new(x, y);
            let uv = (position - pictured.min) / pictured.size();
            Corner { position, uv: uv.with_y(1.0 - uv.y) }
        })
    };
    for step in 0..=2 * steps {
        let ([a, b], [c, d]) = (row(step), row(step + 1));
        art.quads.add_quad([a, b, c, d]);
    }
    art.quads.store().unwrap_or_default()
}

impl Scene {
    /// Sets what a layer does with those beneath it. Backdrops stack.
    ///
    /// A frozen blur is taken again when its layer is next shown, or its radius or area changes.
    pub fn set_backdrop(&mut self, layer: LayerId, backdrop: Backdrop) -> Result<(), Error> {
        let shot = |backdrop| match backdrop {
            Backdrop::Blur(blur) => Some(Blur { tint: WHITE, ..blur }),
            _ => None,
        };
        backdrop.check()?;
        let (cover, art) = self.cover(layer)?;
        let old = std::mem::replace(&mut cover.backdrop, backdrop);
        if shot(old) != shot(backdrop) {
            cover.forget_blur(art);
        }
        self.watch.is_rearranged |= old != backdrop;
        Ok(())
    }

    /// Has a layer keep a picture of what is beneath it, for [`Backdrop::Snapshot`] to show.
    ///
    /// It is taken in the first frame in which every texture beneath is loaded, unless the layer is
    /// hidden first. Any older one serves until then. `scale` is its share of the screen's width and height. It is
    /// dropped when the screen's size changes or the context is lost.
    pub fn take_snapshot(&mut self, layer: LayerId, scale: f32) -> Result<(), Error> {
        check_snapshot_scale(scale)?;
        self.cover(layer)?.0.wanted = Some(scale);
        self.watch.is_rearranged = true;
        Ok(())
    }

    /// Whether a layer has a snapshot to show.
    pub fn has_snapshot(&self, layer: LayerId) -> bool {
        let cover = self.layers.get(layer).and_then(|layer| layer.cover.as_ref());
        cover.is_some_and(|cover| cover.snapshot.is_some())
    }

    /// Frees a layer's snapshot, and waits for no other.
    pub fn drop_snapshot(&mut self, layer: LayerId) -> Result<(), Error> {
        let (cover, art) = self.cover(layer)?;
        cover.wanted = None;
        give_back(&mut cover.snapshot, art);
        self.watch.is_rearranged = true;
        Ok(())
    }

    fn cover(&mut self, layer: LayerId) -> Result<(&mut Cover, &mut Art), Error> {
        let layer = self.layers.get_mut(layer).ok_or(Error::Stale("layer"))?;
        Ok((layer.cover.get_or_insert_default(), &mut self.art))
    }
}
