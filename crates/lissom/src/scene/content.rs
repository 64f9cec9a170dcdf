//! What a sprite shows.

use std::ops::Range;

use glam::Vec2;

use super::playback::Clock;
use crate::art::{Align, Setting, Strokes, Text};
use crate::error::{finite, require};
use crate::{Art, Error, Figure, FlipbookId, FontId, ImageId, Rect};

/// What a sprite shows. Every kind shares batches with every other.
#[derive(Clone, Copy, Debug)]
pub enum Content<'a> {
    /// Nothing, for now.
    Nothing,
    /// An image at its logical size.
    Image(ImageId),
    /// An animation.
    Flipbook {
        /// Its frames.
        flipbook: FlipbookId,
        /// How long it has been playing already. Vary this to keep a crowd out of step.
        elapsed_s: f32,
    },
    /// An image stretched to a size, except for its [nine-slice borders](Art::set_nine_slice).
    Panel {
        /// The image.
        image: ImageId,
        /// The width and height to fill.
        size: Vec2,
    },
    /// Lines of text, parted by line feeds.
    Text {
        /// The font.
        font: FontId,
        /// The text.
        text: &'a str,
        /// How its lines line up.
        align: Align,
    },
    /// Text that wraps: at spaces and hyphens, and between CJK letters where their rules allow.
    Paragraph {
        /// The font.
        font: FontId,
        /// The text. A line feed starts a new line.
        text: &'a str,
        /// How its lines line up with the longest, which gives it its width.
        align: Align,
        /// The longest that a line may be. A longer word is broken.
        width: f32,
    },
    /// Textured triangles. Set them again to deform them.
    Mesh(Mesh<'a>),
    /// Many meshes, each with its own image and tint. Set it again to deform it.
    Figure(Figure<'a>),
}

/// Textured triangles. The sprite's anchor does not apply to them.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    /// The image, which may be trimmed, turned or cut up in its atlas.
    pub image: ImageId,
    /// The vertices, from the sprite's position.
    pub positions: &'a [Vec2],
    /// Each vertex's place in the image, from 0 at the top left to 1. Outside is transparent.
    pub uvs: &'a [Vec2],
    /// Three vertices for each triangle. Two in a row that share an edge are drawn as one quad.
    pub indices: &'a [u32],
}

impl From<ImageId> for Content<'_> {
    fn from(image: ImageId) -> Self {
        Self::Image(image)
    }
}

impl From<FlipbookId> for Content<'_> {
    fn from(flipbook: FlipbookId) -> Self {
        Self::Flipbook { flipbook, elapsed_s: 0.0 }
    }
}

impl<'a> From<Mesh<'a>> for Content<'a> {
    fn from(mesh: Mesh<'a>) -> Self {
        Self::Mesh(mesh)
    }
}

impl<'a> From<Figure<'a>> for Content<'a> {
    fn from(figure: Figure<'a>) -> Self {
        Self::Figure(figure)
    }
}

#[derive(Debug, Default)]
pub(super) enum Kind {
    #[default]
    Nothing,
    Image(ImageId),
    Flipbook {
        flipbook: FlipbookId,
        clock: Clock,
    },
    /// A panel or a mesh, with quads of its own.
    Shape {
        image: ImageId,
        quads: Range<u32>,
    },
    Figure(Strokes),
    Text(Box<Text>),
}

/// Content as the scene keeps it.
#[derive(Debug, Default)]
pub(super) struct Shown {
    pub kind: Kind,
    /// The box that the anchor refers to.
    pub size: Vec2,
    /// All that it may draw on, from the top left of that box.
    pub area: Rect,
}

impl Shown {
    /// Shows something else, reusing memory where it can. After an error it is unchanged.
    pub fn set(&mut self, content: Content, art: &mut Art, time_s: f64) -> Result<(), Error> {
        let boxed = |kind, size| Self { kind, size, area: Rect::new(Vec2::ZERO, size) };
        let shown = match content {
            Content::Nothing => Self::default(),
            Content::Image(image) => {
                let (kind, image) = (Kind::Image(image), art.image(image)?);
                Self { kind, size: image.size, area: image.area() }
            }
            Content::Flipbook { flipbook, elapsed_s } => {
                finite("time", &[elapsed_s])?;
                let book = art.flipbooks.get(flipbook).ok_or(Error::Stale("flipbook"))?;
                let clock = Clock::new(elapsed_s.into(), time_s, 1.0);
                Self { kind: Kind::Flipbook { flipbook, clock }, size: book.size, area: book.area }
            }
            Content::Panel { image, size } => {
                boxed(Kind::Shape { image, quads: panel(image, size, art)? }, size)
            }
            Content::Mesh(mesh) => {
                let area = Art::check_vertices(mesh.positions, mesh.uvs)?;
                art.cut_mesh(mesh)?;
                let kind = Kind::Shape { image: mesh.image, quads: art.quads.store()? };
                Self { kind, size: Vec2::ZERO, area }
            }
            Content::Figure(figure) => {
                let mut fresh = Strokes::default();
                let strokes = if let Kind::Figure(old) = &mut self.kind { old } else { &mut fresh };
                let area = art.cut_figure(figure, strokes)?;
                Self { kind: Kind::Figure(std::mem::take(strokes)), size: Vec2::ZERO, area }
            }
            Content::Text { font, text, align } => {
                return self.set_text(text, Setting { font, align, width: f32::INFINITY }, art);
            }
            Content::Paragraph { font, text, align, width } => {
                return self.set_text(text, Setting { font, align, width }, art);
            }
        };
        std::mem::replace(self, shown).release(art);
        Ok(())
    }

    fn set_text(&mut self, letters: &str, setting: Setting, art: &mut Art) -> Result<(), Error> {
        let mut fresh = None;
        let text = match &mut self.kind {
            Kind::Text(text) => text,
            _ => fresh.insert(Box::default()),
        };
        let size = art.lay_out(letters, setting, text)?;
        let area = text.area(size);
        if let Some(text) = fresh {
            std::mem::replace(self, Self { kind: Kind::Text(text), ..Self::default() })
                .release(art);
        }
        (self.size, self.area) = (size, area);
        Ok(())
    }

    pub fn release(self, art: &mut Art) {
        if let Kind::Shape { quads, .. } | Kind::Figure(Strokes { quads, .. }) = self.kind {
            art.quads.release(quads);
        }
    }
}

fn panel(image: ImageId, size: Vec2, art: &mut Art) -> Result<Range<u32>, Error> {
    finite("panel's size", &size.to_array())?;
    require(size.min_element() >= 0.0, "A panel's size cannot be negative.")?;
    let image = art.images.get(image).ok_or(Error::Stale("image"))?;
    let [left, top, right, bottom] = image.borders;
    let (before, after) = (Vec2::new(left, top), Vec2::new(right, bottom));
    // Borders that do not fit shrink until they meet.
    let shrink = size.min(before + after) / (before + after).max(Vec2::splat(f32::MIN_POSITIVE));
    let from = [Vec2::ZERO, before, image.size - after, image.size];
    let to = [Vec2::ZERO, before * shrink, (size - after * shrink).max(before * shrink), size];
    for cell in 0..9 {
        let (column, row) = (cell % 3, cell / 3);
        let rect = |lines: [Vec2; 4]| Rect {
            min: Vec2::new(lines[column].x, lines[row].y),
            max: Vec2::new(lines[column + 1].x, lines[row + 1].y),
        };
        if rect(to).size().min_element() > 0.0 {
            art.quads.add_rect(rect(to), rect(from), &image.pieces);
        }
    }
    art.quads.store()
}
