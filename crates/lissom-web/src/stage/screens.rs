//! Clips, cached groups, backdrops, and the stack of screens.

use lissom::screens::{Limits, Residence, ScreenId, ScreenOptions, Screens};
use lissom::{Backdrop, Blur, Rect, Scene};
use wasm_bindgen::prelude::*;

use super::{Stage, handle};
use crate::Result;

/// A call on a screen.
#[wasm_bindgen]
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum ScreenCall {
    Open,
    SwitchTo,
    Close,
    Adopt,
    Built,
    Failed,
}

/// From x, y, width and height, or from no numbers.
fn area(numbers: &[f32]) -> Option<Rect> {
    numbers.first_chunk().map(|&[x, y, width, height]| Rect::new([x, y], [width, height]))
}

/// No numbers are no backdrop, and one is opaque. A blur is its radius, 1 if it is live, its tint
/// as 0xRRGGBB, its opacity, its corners' radius, and any [`area`].
fn backdrop(numbers: &[f32]) -> Backdrop {
    match *numbers {
        [] => Backdrop::None,
        [radius, live, tint, opacity, corner_radius, ref rest @ ..] => {
            let tint =
                ((tint as u32) << 8 | u32::from((opacity * 255.0 + 0.5) as u8)).to_be_bytes();
            Backdrop::Blur(Blur {
                radius,
                live: live != 0.0,
                tint,
                area: area(rest),
                corner_radius,
            })
        }
        _ => Backdrop::Opaque,
    }
}

impl Stage {
    fn screens(&mut self) -> Result<(&mut Screens, &mut Scene)> {
        let screens = match &mut self.screens {
            Some(screens) => screens,
            none => none.insert(Screens::new(&mut self.scene, Limits::default())?),
        };
        Ok((screens, &mut self.scene))
    }
}

#[wasm_bindgen]
impl Stage {
    /// Clips a group to x, y, width and height, or to nothing for no numbers.
    #[wasm_bindgen(js_name = setClip)]
    pub fn set_clip(&mut self, group: f64, numbers: &[f32]) -> Result {
        Ok(self.scene.set_clip(handle(group), area(numbers))?)
    }

    /// Marks a group as cached, or not.
    #[wasm_bindgen(js_name = setCached)]
    pub fn set_cached(&mut self, group: f64, cached: bool) -> Result {
        Ok(self.scene.set_cached(handle(group), cached)?)
    }

    /// Sets what a layer does with those beneath it.
    #[wasm_bindgen(js_name = setBackdrop)]
    pub fn set_backdrop(&mut self, layer: f64, numbers: &[f32]) -> Result {
        Ok(self.scene.set_backdrop(handle(layer), backdrop(numbers))?)
    }

    /// Sets how many closed screens stay built, and for how long.
    #[wasm_bindgen(js_name = limitScreens)]
    pub fn limit_screens(&mut self, residents: f64, cleanup_interval_s: f32) -> Result {
        let limits = &mut self.screens()?.0.limits;
        (limits.resident_screens, limits.cleanup_interval_s) =
            (residents.min(1e6) as usize, cleanup_interval_s);
        Ok(())
    }

    /// Adds a screen if it is given a name, and else changes one. A scale of zero is no snapshot.
    #[wasm_bindgen(js_name = setScreen)]
    pub fn set_screen(
        &mut self,
        screen: usize,
        name: &str,
        numbers: &[f32],
        snapshot: f32,
        residence: usize,
    ) -> Result {
        let residences =
            [Residence::Recent, Residence::Preloaded, Residence::Always, Residence::Never];
        let options = ScreenOptions {
            backdrop: backdrop(numbers),
            snapshot: (snapshot != 0.0).then_some(snapshot),
            residence: residences[residence % residences.len()],
        };
        let (screens, scene) = self.screens()?;
        Ok(match name {
            "" => screens.set_options(scene, ScreenId(screen), options),
            _ => screens.add(scene, name, options).map(drop),
        }?)
    }

    /// Does something to a screen. Only `Adopt` reads the layer.
    #[wasm_bindgen(js_name = callScreen)]
    pub fn call_screen(&mut self, screen: usize, call: ScreenCall, layer: f64) -> Result {
        let ((screens, scene), id) = (self.screens()?, ScreenId(screen));
        Ok(match call {
            ScreenCall::Open => screens.open(scene, id),
            ScreenCall::SwitchTo => screens.switch_to(scene, id),
            ScreenCall::Close => screens.close(scene, id),
            ScreenCall::Adopt => screens.adopt(scene, id, handle(layer)),
            ScreenCall::Built => screens.built(scene, id, true),
            ScreenCall::Failed => screens.built(scene, id, false),
        }?)
    }

    /// The next event as four times its screen plus its number. With none, a negative number: minus
    /// one, less the scene's time at the next sweep.
    #[wasm_bindgen(js_name = pollScreens)]
    pub fn poll_screens(&mut self) -> Result<f64> {
        let (screens, scene) = self.screens()?;
        Ok(match screens.poll(scene)? {
            Some((screen, event)) => (screen.0 * 4 + event as usize) as f64,
            None => -1.0 - screens.next_sweep_s(),
        })
    }

    /// The open screens, from the bottom up.
    #[wasm_bindgen(js_name = screenStack)]
    pub fn screen_stack(&self) -> Vec<f64> {
        let stack = self.screens.as_ref().map_or(&[][..], Screens::stack);
        stack.iter().map(|screen| screen.0 as f64).collect()
    }
}
