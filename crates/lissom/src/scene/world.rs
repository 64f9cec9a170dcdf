//! Draws the 3D world beneath the layers.

use glam::{Mat2, Vec2};

use super::Scene;
use crate::art::{TargetFormat, TextureId, to_vec2};
use crate::draw::{Corner, Pass, Stats, Style, Work, kawase, word};
use crate::world::{Glow, World};
use crate::{Art, Rect, WHITE};

/// A world, and how it got into the last frame.
pub(super) struct Stand {
    pub world: World,
    /// The target that it was drawn into for backdrops to read, and the quad that shows that.
    picture: Option<TextureId>,
    quad: Option<u32>,
}

impl Scene {
    /// The 3D world, once [`Self::world_mut`] has made it.
    pub fn world(&self) -> Option<&World> {
        self.world.as_ref().map(|stand| &stand.world)
    }

    /// The 3D world, to change. It lies beneath all layers, and the first call makes it.
    pub fn world_mut(&mut self) -> &mut World {
        self.watch.is_rearranged = true;
        let stand = self.world.get_or_insert_with(|| {
            let world = World::new(self.art.device());
            Box::new(Stand { world, picture: None, quad: None })
        });
        stand.world.screen = self.camera;
        &mut stand.world
    }

    /// Adds the world's passes, and returns the pass that then draws the layers over it.
    pub(super) fn paint_world(&mut self, screen: Pass) -> Pass {
        let Some(stand) = &mut self.world else { return screen };
        let (art, frame) = (&mut self.art, &mut self.frame);
        stand.picture.take().into_iter().for_each(|picture| art.give_back_target(picture));
        let shown = self.stack.iter().map(|&id| &self.layers[id]).filter(|layer| !layer.hidden);
        let mut covers = shown.filter_map(|layer| layer.cover.as_ref());
        if covers.clone().any(|cover| cover.is_floor()) {
            return screen;
        }
        stand.world.screen = self.camera;
        stand.world.prepare(art);

        let mut take = |format| {
            let size_px = art.target_size(to_vec2(screen.size_px));
            Pass { target: Some(art.take_target(size_px, format)), size_px, ..screen.clone() }
        };
        // A backdrop's shots draw only batches, so for those the world must be a sprite.
        let is_shot = covers.any(|cover| cover.takes_shots());
        let last = if is_shot { take(TargetFormat::ColourAndDepth) } else { screen.clone() };
        stand.picture = last.target;
        if let Glow::PostProcess { radius, strength } = stand.world.settings().glow {
            let sharp = Pass { work: Work::World, ..take(TargetFormat::ColourAndDepth) };
            let source = sharp.target.unwrap_or_default();
            let radius_px = radius * self.camera.pixel_ratio();
            let glow = blur_copy(sharp, radius_px, art, &mut frame.passes);
            frame.passes.push(Pass { work: Work::Glow { source, glow, strength }, ..last });
            art.give_back_target(source);
            art.give_back_target(glow);
        } else {
            frame.passes.push(Pass { work: Work::World, ..last });
        }

        let Some(picture) = stand.picture else { return Pass { clear: None, ..screen } };
        stand.quad = stand.quad.or_else(|| art.quads.reserve_one().ok());
        if let Some(quad) = stand.quad {
            let [a, b, d, c] = Rect::new(Vec2::ZERO, Vec2::ONE)
                .corners()
                .map(|uv| Corner { position: uv * screen.screen_size, uv: uv.with_y(1.0 - uv.y) });
            art.quads.replace(quad, [a, b, c, d]);
            let (style, first) =
                (Style::new(Mat2::IDENTITY, WHITE, word::ON_SCREEN), frame.batcher.next());
            frame.batcher.push_rare(picture, quad..quad + 1, Vec2::ZERO, &style);
            frame.batcher.mark_since(first);
        }
        screen
    }
}

impl Stand {
    /// Keeps the world's textures, in an idle frame too, and counts its cost.
    pub fn count(&self, passes: &[Pass], art: &mut Art, stats: &mut Stats) {
        let list = self.world.list();
        list.textures.iter().for_each(|&texture| art.textures.keep(texture));
        if passes.iter().any(|pass| pass.work == Work::World) {
            stats.draw_calls += list.batches.len() * list.sights.len();
            stats.blur_passes -= 1;
            stats.uploaded_bytes += self.world.cost().uploaded_bytes;
        }
    }
}

/// Adds a pass, and those that halve and blur its picture. That stays lent, as does the result.
fn blur_copy(sharp: Pass, radius_px: f32, art: &mut Art, passes: &mut Vec<Pass>) -> TextureId {
    let (original, mut size_px) = (sharp.target.unwrap_or_default(), sharp.size_px);
    passes.push(sharp);
    let (mut source, mut texel_px) = (original, 1);
    // Four bilinear samples cover 4×4 texels, so each pass can go two halvings down.
    while source == original || texel_px < kawase::texel_px(radius_px) {
        let shrink = (kawase::texel_px(radius_px) / texel_px).min(4);
        (texel_px, size_px) = (texel_px * shrink, size_px.map(|side| side.div_ceil(shrink)));
        let target = art.take_target(size_px, TargetFormat::Colour);
        let (work, clear) = (Work::Blur { source, offset_px: 0.25 }, Some([0; 4]));
        passes.push(Pass { target: Some(target), work, size_px, clear, ..Pass::default() });
        if source != original {
            art.give_back_target(source);
        }
        source = target;
    }
    kawase::blur(art, source, size_px, radius_px / texel_px as f32, passes)
}
