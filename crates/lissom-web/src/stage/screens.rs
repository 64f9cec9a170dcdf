//! Clips, cached groups, backdrops, and the stack of screens.

use lissom::screens::{Limits, Pool, Residence, ScreenId, ScreenOptions, Screens};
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

/// A call on a pool. JavaScript keeps its objects, and is told how many should be spare.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum PoolCall {
    Preload,
    Take,
    GiveBack,
    Sweep,
    Empty,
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

    /// Sets the limits of screens and pools, but for those that are given as below zero.
    #[wasm_bindgen(js_name = setLimits)]
    pub fn set_limits(
        &mut self,
        residents: f64,
        size: f64,
        preload: f64,
        cleanup_s: f32,
    ) -> Result {
        let limits = &mut self.screens()?.0.limits;
        let counts =
            [&mut limits.resident_screens, &mut limits.pool_size, &mut limits.preload_count];
        for (limit, count) in counts.into_iter().zip([residents, size, preload]) {
            *limit = if count < 0.0 { *limit } else { count as usize };
        }
        if cleanup_s >= 0.0 {
            limits.cleanup_interval_s = cleanup_s;
        }
        Ok(())
    }

    /// Does something to the pool with a number, and returns how many objects are then spare.
    #[wasm_bindgen(js_name = callPool)]
    pub fn call_pool(&mut self, number: usize, call: PoolCall) -> Result<usize> {
        let limits = self.screens()?.0.limits;
        if number == self.pools.len() {
            self.pools.push(Pool::new(limits));
        }
        let pool = self.pools.get_mut(number).ok_or(lissom::Error::Stale("pool"))?;
        pool.set_limits(limits);
        match call {
            PoolCall::Preload => pool.preload(|| Result::Ok(()))?,
            PoolCall::Take => _ = pool.take(),
            PoolCall::GiveBack => _ = pool.give_back(()),
            PoolCall::Sweep => _ = pool.sweep(self.scene.time_s()),
            PoolCall::Empty => *pool = Pool::new(limits),
        }
        Ok(pool.spare())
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

    /// The next event as four times its screen plus its number, or -1 for none.
    #[wasm_bindgen(js_name = pollScreens)]
    pub fn poll_screens(&mut self) -> Result<i32> {
        let (screens, scene) = self.screens()?;
        Ok(screens.poll(scene)?.map_or(-1, |(screen, event)| screen.0 as i32 * 4 + event as i32))
    }

    /// The scene's time at which a screen or a pool is next swept.
    #[wasm_bindgen(js_name = nextSweep)]
    pub fn next_sweep(&self) -> f64 {
        let screens_s = self.screens.as_ref().map_or(f64::INFINITY, Screens::next_sweep_s);
        self.pools.iter().map(Pool::next_sweep_s).fold(screens_s, f64::min)
    }

    /// The open screens, from the bottom up.
    #[wasm_bindgen(js_name = screenStack)]
    pub fn screen_stack(&self) -> Vec<f64> {
        let stack = self.screens.as_ref().map_or(&[][..], Screens::stack);
        stack.iter().map(|screen| screen.0 as f64).collect()
    }
}
