//! Finds the sprite under a finger.
//!
//! Polygons never move. The point is taken into each sprite's own space and tested there.

use glam::Vec2;

use super::content::Kind;
use super::layer::{Body, effect_on};
use super::{GroupId, Scene, Space, SpriteId};
use crate::art::Strokes;
use crate::sort::{Entry, sort};
use crate::{Art, Error, Rect, polygon};

impl Scene {
    /// The topmost sprite under a point of the screen, if any.
    pub fn pick(&mut self, screen: impl Into<Vec2>) -> Option<SpriteId> {
        let mut picked = Vec::new();
        self.pick_all(screen, &mut picked);
        picked.first().copied()
    }

    /// The group of the topmost sprite under a point of the screen: a prefab, by any of its parts.
    pub fn pick_group(&mut self, screen: impl Into<Vec2>) -> Option<GroupId> {
        self.pick(screen).and_then(|sprite| self.group_of(sprite).ok()?)
    }

    /// Lists the sprites under a point of the screen, topmost first, in place of what `picked` held.
    ///
    /// A sprite is tested against its own polygon, or else its image's, or else its rectangle or its
    /// triangles. Sprites that are hidden, faded out or not pickable let the point through.
    /// A clip hides what is outside it, and a [backdrop](super::Backdrop) what is beneath it.
    pub fn pick_all(&mut self, screen: impl Into<Vec2>, picked: &mut Vec<SpriteId>) {
        let screen = screen.into();
        picked.clear();
        self.settle();
        let mut hits = Vec::new();
        for &id in self.stack.iter().rev() {
            let layer = &mut self.layers[id];
            if layer.hidden || !screen.is_finite() {
                continue;
            }
            let space = layer.options.space;
            let point = if space == Space::World { self.camera.to_world(screen) } else { screen };
            layer.sight.near(point, &layer.settled, space.view(&self.camera), &mut |item| {
                let (index, sprites) = (item as usize, &layer.settled);
                let body = &layer.bodies[index];
                if sprites.bounds(index).contains(Rect { min: point, max: point })
                    && effect_on(body, &self.groups).clip.is_none_or(|clip| clip.contains(point))
                    && body.is_hit(point - sprites.positions[index], &self.art, self.time_s)
                {
                    hits.push(Entry { rank: sprites.rank(index, layer.options.order), item });
                }
            });
            sort(&mut hits, &mut Vec::new());
            while let Some(hit) = hits.pop() {
                picked.push(layer.bodies[hit.item as usize].id);
            }
            if layer.cover.as_ref().is_some_and(|cover| cover.stops(screen)) {
                return;
            }
        }
    }

    /// Gives a sprite a polygon that takes taps, from the top left of its content and within it.
    /// An empty one brings back the image's.
    pub fn set_hit_polygon(&mut self, sprite: SpriteId, polygon: &[Vec2]) -> Result<(), Error> {
        let place = self.place(sprite)?;
        polygon::check(polygon)?;
        self.layers[place.layer].bodies[place.index].hit = polygon.to_vec();
        Ok(())
    }
}

impl Body {
    /// `offset` is from the sprite's position, in the layer's units.
    fn is_hit(&self, offset: Vec2, art: &Art, time_s: f64) -> bool {
        let faded = self.sprite.fade.is_some_and(|fade| fade.has_hidden_its_sprite(time_s));
        if !self.sprite.pickable || faded || self.style.axes.determinant() == 0.0 {
            return false;
        }
        let image = match self.shown.kind {
            Kind::Image(image) => art.images.get(image),
            Kind::Flipbook { flipbook, clock } => art
                .flipbooks
                .get(flipbook)
                .and_then(|book| art.images.get(book.frame(clock.age_s(time_s)).0)),
            _ => None,
        };
        let size = image.map_or(self.shown.size, |image| image.size);
        let point = self.style.axes.inverse() * offset + self.sprite.anchor * size;
        match (image, &self.shown.kind) {
            _ if !self.hit.is_empty() => polygon::contains(&self.hit, point),
            (Some(image), _) if !image.hit.is_empty() => polygon::contains(&image.hit, point),
            (Some(image), _) if image.figure.is_some() => {
                art.quads.cover(image.quads.clone(), point)
            }
            (_, Kind::Shape { quads, .. } | Kind::Figure(Strokes { quads, .. })) => {
                art.quads.cover(quads.clone(), point)
            }
            _ => polygon::contains(&Rect::new(Vec2::ZERO, size).corners(), point),
        }
    }
}
