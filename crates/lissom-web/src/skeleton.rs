//! The skeleton player. Its scene is in the core module, which it reaches through JavaScript.

use lissom::scene::Sighting;
use lissom::skeleton::{self, Options, Play, Skeleton};
use lissom::{Blend, Figure, FlipbookId, ImageId, SpriteId};
use lissom_format::compiled::Format;
use wasm_bindgen::prelude::*;

use crate::handles::{handle, to_number};
use crate::{Fault, Result};

type Thrown<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    /// The core module's `Stage`.
    pub type Core;
    #[wasm_bindgen(method, catch)]
    fn time(this: &Core) -> Thrown<f64>;
    #[wasm_bindgen(method, catch, js_name = lookFor)]
    fn look_for(this: &Core, sprites: &[f64]) -> Thrown<Vec<f64>>;
    #[wasm_bindgen(method, catch, js_name = showFigure)]
    fn show_figure(
        this: &Core,
        sprite: f64,
        parts: &[f64],
        positions: &[f32],
        uvs: &[f32],
        indices: &[u32],
    ) -> Thrown<f64>;
    #[wasm_bindgen(method, catch, js_name = showFlipbook)]
    fn show_flipbook(this: &Core, sprite: f64, flipbook: f64, elapsed_s: f32) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = setSpeed)]
    fn set_speed(this: &Core, sprite: f64, speed: f32) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = addFlipbook)]
    fn add_flipbook(
        this: &Core,
        frames: &[f64],
        frames_per_second: f32,
        looping: bool,
    ) -> Thrown<f64>;
    #[wasm_bindgen(method, catch, js_name = removeImage)]
    fn remove_image(this: &Core, image: f64) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = removeFlipbook)]
    fn remove_flipbook(this: &Core, flipbook: f64) -> Thrown<()>;

    /// What a player needs of the package's object for it.
    pub type Owner;
    #[wasm_bindgen(method, catch)]
    fn image(this: &Owner, path: &str) -> Thrown<f64>;
    #[wasm_bindgen(method)]
    fn name(this: &Owner, list: u32, name: &str, seconds: f64);
    #[wasm_bindgen(method)]
    fn event(this: &Owner, sprite: f64, kind: u32, name: &str, numbers: &[f64]);
    #[wasm_bindgen(method, js_name = eventText)]
    fn event_text(this: &Owner, text: &str);
}

struct Remote {
    core: Core,
    numbers: Vec<f64>,
}

impl Remote {
    fn send(&mut self, sprite: f64, figure: Figure) -> Result<f64> {
        let Figure { parts, positions, uvs, indices, reach } = figure;
        self.numbers.clear();
        self.numbers.extend([reach.min.x, reach.min.y, reach.max.x, reach.max.y].map(f64::from));
        for part in parts {
            let (tint, additive) = (u32::from_be_bytes(part.tint), part.blend == Blend::Additive);
            let numbers = [
                to_number(part.image),
                part.vertices.into(),
                part.indices.into(),
                tint.into(),
                u8::from(additive).into(),
            ];
            self.numbers.extend_from_slice(&numbers);
        }
        let (positions, uvs) = (bytemuck::cast_slice(positions), bytemuck::cast_slice(uvs));
        self.core.show_figure(sprite, &self.numbers, positions, uvs, indices).map_err(Fault)
    }

    fn number(&mut self, handles: &[impl lissom::Key]) {
        self.numbers.clear();
        self.numbers.extend(handles.iter().copied().map(to_number));
    }
}

impl skeleton::Stage for Remote {
    type Error = Fault;

    fn time_s(&mut self) -> Result<f64> {
        self.core.time().map_err(Fault)
    }

    fn look_for(&mut self, sprites: &[SpriteId], sightings: &mut Vec<Sighting>) -> Result {
        const ALL: [Sighting; 3] = [Sighting::Gone, Sighting::Unseen, Sighting::InView];
        self.number(sprites);
        sightings.clear();
        let numbers = self.core.look_for(&self.numbers).map_err(Fault)?;
        sightings.extend(numbers.iter().map(|&number| ALL[number as usize]));
        Ok(())
    }

    fn show_figure(&mut self, sprite: SpriteId, figure: Figure) -> Result {
        self.send(to_number(sprite), figure).map(drop)
    }

    fn show_flipbook(
        &mut self,
        sprite: SpriteId,
        flipbook: FlipbookId,
        elapsed_s: f32,
        speed: f32,
    ) -> Result {
        self.core
            .show_flipbook(to_number(sprite), to_number(flipbook), elapsed_s)
            .map_err(Fault)?;
        self.core.set_speed(to_number(sprite), speed).map_err(Fault)
    }

    fn add_figure(&mut self, figure: Figure) -> Result<ImageId> {
        self.send(0.0, figure).map(handle)
    }

    fn add_flipbook(
        &mut self,
        frames: &[ImageId],
        frames_per_second: f32,
        looping: bool,
    ) -> Result<FlipbookId> {
        self.number(frames);
        self.core.add_flipbook(&self.numbers, frames_per_second, looping).map(handle).map_err(Fault)
    }

    fn remove_image(&mut self, image: ImageId) -> Result {
        self.core.remove_image(to_number(image)).map_err(Fault)
    }

    fn remove_flipbook(&mut self, flipbook: FlipbookId) -> Result {
        self.core.remove_flipbook(to_number(flipbook)).map_err(Fault)
    }
}

/// An animator, and the way to its scene.
#[wasm_bindgen]
pub struct Player {
    animator: skeleton::Animator,
    stage: Remote,
    owner: Owner,
}

#[wasm_bindgen]
impl Player {
    /// Reads a compiled skeleton. The owner is told the names of its animations, skins and bones, as
    /// lists 0, 1 and 2.
    #[wasm_bindgen(constructor)]
    pub fn new(
        core: Core,
        owner: Owner,
        file: &[u8],
        armature: Option<String>,
        shared_fps: Option<f32>,
    ) -> Result<Player> {
        let (options, mut thrown) = (Options { armature: armature.as_deref(), shared_fps }, None);
        let image = |path: &str| {
            let found = owner.image(path).map_err(|reason| thrown = Some(reason));
            found.map(handle).or(Err(lissom::Error::Stale("image")))
        };
        let animator = skeleton::Animator::new(
            Skeleton::from_bytes(file).map_err(lissom::Error::from)?,
            options,
            image,
        );
        let animator = thrown.map_or(Ok(animator), |reason| Err(Fault(reason)))??;
        let armature = animator.armature();
        armature
            .animations
            .iter()
            .for_each(|animation| owner.name(0, &animation.name, animation.length_s()));
        armature.skins.iter().for_each(|skin| owner.name(1, &skin.name, 0.0));
        armature.bones.iter().for_each(|bone| owner.name(2, &bone.name, 0.0));
        Ok(Self { animator, stage: Remote { core, numbers: Vec::new() }, owner })
    }

    /// Starts an animation on a sprite.
    #[expect(clippy::too_many_arguments, reason = "an object would cross field by field")]
    pub fn play(
        &mut self,
        sprite: f64,
        animation: &str,
        fade_s: Option<f32>,
        looping: Option<bool>,
        elapsed_s: f32,
        speed: Option<f32>,
        skin: Option<String>,
    ) -> Result {
        let play = Play { fade_s, looping, elapsed_s, speed, skin: skin.as_deref() };
        self.animator.play(&mut self.stage, handle(sprite), animation, play)
    }

    /// The animation that a sprite was last given.
    pub fn playing(&self, sprite: f64) -> Option<String> {
        self.animator.playing(handle(sprite)).map(str::to_owned)
    }

    /// Sets a sprite's pace.
    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&mut self, sprite: f64, speed: f32) -> Result {
        self.animator.set_speed(&mut self.stage, handle(sprite), speed)
    }

    /// Changes a sprite's skin.
    #[wasm_bindgen(js_name = setSkin)]
    pub fn set_skin(&mut self, sprite: f64, skin: &str) -> Result {
        self.animator.set_skin(&mut self.stage, handle(sprite), skin)
    }

    /// A bone's x axis, y axis and origin.
    pub fn bone(&mut self, sprite: f64, name: &str) -> Result<Vec<f64>> {
        let transform = self.animator.bone(&mut self.stage, handle(sprite), name)?;
        Ok(transform.to_cols_array().map(f64::from).to_vec())
    }

    /// Lets go of a sprite.
    pub fn release(&mut self, sprite: f64) {
        self.animator.release(handle(sprite));
    }

    /// Poses the sprites that need it, and returns how many. The owner is told of events if it `listens`.
    pub fn update(&mut self, listens: bool) -> Result<usize> {
        let posed = self.animator.update(&mut self.stage)?;
        for event in self.animator.events().take_while(|_| listens) {
            self.owner.event(to_number(event.sprite), event.kind as u32, event.name, event.numbers);
            event.strings.iter().for_each(|text| self.owner.event_text(text));
        }
        Ok(posed)
    }

    /// The scene's time by which it needs its next update.
    #[wasm_bindgen(js_name = nextUpdate)]
    pub fn next_update(&self) -> f64 {
        self.animator.next_update_s()
    }

    /// Frees it, with its shared poses.
    pub fn destroy(mut self) -> Result {
        self.animator.destroy(&mut self.stage)
    }
}
