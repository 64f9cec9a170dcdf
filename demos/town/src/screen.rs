//! What lies over the town: mist, the paper's bare margin, the seal and the buttons.

use lissom::{Assets, LayerOptions, Rect, Scene, Space, Sprite, SpriteId, Vec2};

use crate::Result;

const MISTS: usize = 1400;
const BUTTON_PITCH: f32 = 64.0;

/// What a button does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tool {
    /// Drag the town, or the building that is selected.
    #[default]
    Move,
    Pave,
    /// Flip the building that is selected.
    Flip,
}

pub struct Screen {
    margin: SpriteId,
    seal: SpriteId,
    buttons: Vec<(Tool, SpriteId)>,
}

impl Screen {
    pub fn new(scene: &mut Scene, assets: &Assets, town: Rect) -> Result<Self> {
        let sky = scene.add_layer("sky", LayerOptions::default())?;
        scene.set_parallax(sky, [1.12; 2], town.size() / 2.0)?;
        let mut random = fastrand::Rng::with_seed(2);
        for index in 0..MISTS {
            let mist = Sprite {
                scale: Vec2::splat(2.2 + 1.6 * random.f32()),
                tint: [255, 255, 255, random.u8(120..210)],
                flip_x: random.bool(),
                pickable: false,
                ..Sprite::at(town.size() * Vec2::new(random.f32(), random.f32()))
            };
            scene.add(sky, assets.image(&format!("air/mist-{}.png", index % 2))?, mist)?;
        }

        let layer = scene
            .add_layer("screen", LayerOptions { space: Space::Screen, ..Default::default() })?;
        let mut add = |name: &str, pickable: bool| -> Result<SpriteId> {
            let half = Vec2::splat(0.5);
            let sprite = Sprite { anchor: half, scale: half, pickable, ..Sprite::default() };
            Ok(scene.add(layer, assets.image(&format!("screen/{name}.png"))?, sprite)?)
        };
        let (margin, seal) = (add("margin", false)?, add("seal", false)?);
        let tools = [(Tool::Move, "move"), (Tool::Pave, "pave"), (Tool::Flip, "flip")];
        let buttons = tools.into_iter().map(|(tool, name)| Ok((tool, add(name, true)?)));
        Ok(Self { margin, seal, buttons: buttons.collect::<Result<_>>()? })
    }

    /// The button at a point of the screen.
    pub fn pick(&self, scene: &mut Scene, at: Vec2) -> Option<Tool> {
        let picked = scene.pick(at)?;
        self.buttons.iter().find(|&&(_, sprite)| sprite == picked).map(|&(tool, _)| tool)
    }

    /// Lays everything out. A sprite that this leaves as it was costs nothing.
    pub fn update(&self, scene: &mut Scene, tool: Tool, can_flip: bool) -> Result {
        let size = scene.camera().screen_size();
        let scale = size / scene.content_size(self.margin)?;
        scene
            .update(self.margin, |margin| (margin.position, margin.scale) = (size / 2.0, scale))?;
        scene.update(self.seal, |seal| seal.position = Vec2::new(size.x - 52.0, 52.0))?;
        for (place, &(does, button)) in self.buttons.iter().enumerate() {
            scene.update(button, |button| {
                button.position = Vec2::new(48.0 + BUTTON_PITCH * place as f32, size.y - 48.0);
                button.visible = does != Tool::Flip || can_flip;
                button.tint = if does == tool { [255, 214, 170, 255] } else { lissom::WHITE };
            })?;
        }
        Ok(())
    }
}
