//! A water town of 20,000 buildings and 2,000 walkers, on Lissom's public API alone.
//!
//! This is all of the game. `window.rs` and `web.rs` only bring it files, input and a screen.

mod controls;
mod crowd;
mod designs;
mod labels;
mod land;
mod lettering;
mod screen;
mod things;
mod tour;
#[cfg(target_arch = "wasm32")]
mod web;

use lissom::map::{Map, MapData};
use lissom::skeleton::Skeleton;
use lissom::{Assets, Scene};

use self::controls::Controls;
pub use self::controls::Input;
use self::crowd::Crowd;
use self::labels::Labels;
use self::land::Land;
use self::screen::Screen;
use self::things::Things;

/// The logical path of the map.
pub const MAP: &str = "town.tmx";
/// The logical path of the walkers' skeleton.
pub const SKELETON: &str = "walker_ske.json";

/// The result of anything that the scene, the pathfinder or the map's contents can make fail.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The game.
pub struct Town {
    land: Land,
    things: Things,
    crowd: Crowd,
    screen: Screen,
    labels: Labels,
    controls: Controls,
}

impl Town {
    /// Fills an empty scene.
    pub fn new(scene: &mut Scene, assets: &Assets, map: MapData, walker: Skeleton) -> Result<Self> {
        scene.display.background = map.background.unwrap_or_default();
        let map = Map::add(scene, assets, map)?;
        let mut land = Land::new(scene, map)?;
        let things = Things::new(scene, assets, &mut land)?;
        let crowd = Crowd::new(scene, assets, walker, &mut land)?;
        Labels::name_wards(scene, &land)?;
        let screen = Screen::new(scene, assets, land.bounds())?;
        let labels = Labels::new(scene)?;
        let town = Self { land, things, crowd, screen, labels, controls: Controls::default() };
        town.tour(scene, 0.0)?;
        Ok(town)
    }

    /// Moves the town on by a frame, after the scene's clock has been.
    pub fn update(&mut self, scene: &mut Scene, seconds: f32) -> Result {
        self.coast(scene, seconds)?;
        self.things.update(scene)?;
        self.crowd.update(scene, &mut self.land, &self.things, seconds)?;
        let selected = self.controls.selected.map(|thing| (thing, self.things.position(thing)));
        self.labels.update(scene, selected)?;
        self.screen.update(scene, self.controls.tool, self.controls.selected.is_some())
    }

    /// The number of buildings and of walkers.
    pub fn census(&self) -> [usize; 2] {
        [self.things.buildings(), self.crowd.len()]
    }
}
