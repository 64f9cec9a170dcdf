//! The names of the wards, and a frosted panel about the building that is selected.

use lissom::art::Align;
use lissom::{
    Backdrop, Blur, Content, FontId, ImageOptions, LayerId, LayerOptions, Rect, Scene, Space,
    Sprite, SpriteId, Vec2,
};

use crate::land::Land;
use crate::{Result, lettering};

const WARD: Vec2 = Vec2::new(1100.0, 640.0);
const NAMES: [&str; 11] = [
    "Willow", "Heron", "Lotus", "Plum", "Silk", "Jade", "Mist", "Carp", "Bamboo", "Lantern", "Fox",
];
const WARDS: [&str; 7] = ["Quay", "Lane", "Wharf", "Market", "Reach", "Court", "Ferry"];
const TRADES: [&str; 6] = ["Tea House", "Inn", "Dye Works", "Pharmacy", "Book Shop", "Kitchen"];

const PANEL: Rect = Rect { min: Vec2::new(20.0, 20.0), max: Vec2::new(300.0, 140.0) };
const CORNER: f32 = 16.0;
const PADDING: f32 = 18.0;

pub struct Labels {
    panel: LayerId,
    /// The panel's heading and its text, each with its font.
    lines: [(SpriteId, FontId); 2],
    /// The building that the panel is about.
    shown: Option<usize>,
}

fn ward_at(world: Vec2) -> String {
    let [column, row] = (world / WARD).as_uvec2().to_array().map(|place| place as usize);
    format!(
        "{} {}",
        NAMES[(3 * column + row) % NAMES.len()],
        WARDS[(column + 2 * row) % WARDS.len()]
    )
}

impl Labels {
    /// Adds a layer of names to the world. Each is one sprite, so it is culled as any other.
    pub fn name_wards(scene: &mut Scene, land: &Land) -> Result {
        let (layer, font) = (
            scene.add_layer("labels", LayerOptions::default())?,
            lettering::add(scene, 17.0, true)?,
        );
        let [columns, rows] = (land.bounds().max / WARD).as_uvec2().to_array();
        for at in 0..columns * rows {
            let middle = (Vec2::new((at % columns) as f32, (at / columns) as f32) + 0.5) * WARD;
            if land.cell_at(middle).is_some() {
                let name = Content::Text { font, text: &ward_at(middle), align: Align::Left };
                scene.add(
                    layer,
                    name,
                    Sprite { anchor: Vec2::splat(0.5), pickable: false, ..Sprite::at(middle) },
                )?;
            }
        }
        Ok(())
    }

    /// Adds the panel, hidden, above all else.
    pub fn new(scene: &mut Scene) -> Result<Self> {
        let panel = scene
            .add_layer("panel", LayerOptions { space: Space::Screen, ..Default::default() })?;
        let frost =
            Blur { live: true, area: Some(PANEL), corner_radius: CORNER, ..Blur::default() };
        scene.set_backdrop(panel, Backdrop::Blur(frost))?;
        scene.show_layer(panel, false)?;

        // A veil of paper keeps the ink readable over dark roofs, and its rim hides the blur's hard edge.
        let radius_px = 2.0 * (CORNER + 1.0);
        let veil = lettering::picture(Vec2::splat(2.0 * radius_px + 4.0), |at| {
            let outside = ((at - radius_px - 2.0).abs() - 2.0).max(Vec2::ZERO).length() - radius_px;
            (outside, if outside > -4.0 { [247, 241, 228, 255] } else { [247, 241, 228, 125] })
        });
        let image = scene
            .art_mut()
            .add_image(veil?, ImageOptions { pixel_ratio: 2.0, ..Default::default() })?;
        scene.art_mut().set_nine_slice(image, [CORNER + 1.5; 4])?;
        scene.add(
            panel,
            Content::Panel { image, size: PANEL.size() + 2.0 },
            Sprite::at(PANEL.min - 1.0),
        )?;

        let mut line = |height: f32, y: f32| -> Result<_> {
            let sprite = scene.add(
                panel,
                Content::Nothing,
                Sprite::at(PANEL.min + Vec2::new(PADDING, y)),
            )?;
            Ok((sprite, lettering::add(scene, height, false)?))
        };
        Ok(Self { panel, lines: [line(14.0, 12.0)?, line(9.5, 46.0)?], shown: None })
    }

    /// Shows the panel while a building is selected, given with its place in the world.
    pub fn update(&mut self, scene: &mut Scene, selected: Option<(usize, Vec2)>) -> Result {
        let building = selected.map(|(building, _)| building);
        if std::mem::replace(&mut self.shown, building) == building {
            return Ok(());
        }
        scene.show_layer(self.panel, selected.is_some())?;
        let Some((building, world)) = selected else { return Ok(()) };
        let name = format!("{} {}", NAMES[building % NAMES.len()], TRADES[building % TRADES.len()]);
        let about = format!(
            "Founded at {} {}. Drag it to bare earth to move it.",
            1 + building % 98,
            ward_at(world)
        );
        let width = PANEL.size().x - 2.0 * PADDING;
        for ((sprite, font), text) in self.lines.into_iter().zip([&name, &about]) {
            scene.set_content(
                sprite,
                Content::Paragraph { font, text, align: Align::Left, width },
            )?;
        }
        Ok(())
    }
}
