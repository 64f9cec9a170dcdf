//! Turns fingers and a mouse into drags, pinches and taps.

use lissom::glam::IVec2;
use lissom::{Rgba, Scene, Vec2, WHITE};

use crate::screen::Tool;
use crate::things::Plot;
use crate::{Result, Town};

pub const ZOOMS: [f32; 2] = [0.35, 1.6];
/// A press that has moved less than this, in screen units, is a tap.
const TAP_SLACK: f32 = 6.0;
/// How soon a flung town comes to rest.
const FRICTION_PER_S: f32 = 5.0;
const SELECTED: Rgba = [255, 214, 140, 255];
const REFUSED: Rgba = [255, 110, 100, 170];

/// What a pointer did, in screen units. Each finger has a number of its own.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Input {
    Press { pointer: u64, at: Vec2 },
    Move { pointer: u64, at: Vec2 },
    Release { pointer: u64 },
    Zoom { at: Vec2, by: f32 },
}

#[derive(Clone, Copy, Default)]
enum Gesture {
    #[default]
    None,
    /// It may yet be a tap.
    Press {
        from: Vec2,
    },
    Pan,
    /// The selected building was seized at a cell, and is now over a plot.
    Carry {
        seized: IVec2,
        over: Plot,
    },
    Pave {
        last: Option<IVec2>,
    },
}

#[derive(Default)]
pub struct Controls {
    pub tool: Tool,
    pub selected: Option<usize>,
    pointers: Vec<(u64, Vec2)>,
    gesture: Gesture,
    /// How far the town has been dragged in this frame, and how fast it is going.
    dragged: Vec2,
    velocity: Vec2,
}

impl Town {
    /// Takes input.
    pub fn input(&mut self, scene: &mut Scene, input: Input) -> Result {
        let pointers = &mut self.controls.pointers;
        let place = |pointer: u64| pointers.iter().position(|&(other, _)| other == pointer);
        match input {
            Input::Zoom { at, by } => zoom(scene, at, by),
            Input::Press { pointer, at } if place(pointer).is_none() => {
                pointers.push((pointer, at));
                self.press(scene, at)
            }
            Input::Move { pointer, at } if let Some(place) = place(pointer) => {
                let last = std::mem::replace(&mut pointers[place].1, at);
                match pointers[..] {
                    [first, second] => pinch(scene, last, at, [second, first][place].1),
                    [_] => self.drag(scene, last, at),
                    _ => Ok(()),
                }
            }
            Input::Release { pointer } if let Some(place) = place(pointer) => {
                pointers.remove(place);
                if pointers.is_empty() { self.release(scene) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    /// Lets a flung town glide on, and keeps the camera over it.
    pub(crate) fn coast(&mut self, scene: &mut Scene, seconds: f32) -> Result {
        let (controls, camera) = (&mut self.controls, scene.camera_mut());
        let dragged = std::mem::take(&mut controls.dragged);
        if controls.pointers.is_empty() {
            controls.velocity *= (-FRICTION_PER_S * seconds).exp();
            camera.pan(controls.velocity * seconds)?;
        } else if seconds > 0.0 {
            controls.velocity = controls.velocity.midpoint(dragged / seconds);
        }
        let (middle, half) =
            (camera.to_world(camera.screen_size() / 2.0), self.land.bounds().size() / 2.0);
        let outside = ((middle - half) / half).abs().element_sum();
        if outside > 1.0 {
            camera.look_at(half + (middle - half) / outside)?;
        }
        Ok(())
    }

    fn cell_under(&self, scene: &Scene, at: Vec2) -> Option<IVec2> {
        self.land.cell_at(scene.camera().to_world(at))
    }

    fn press(&mut self, scene: &mut Scene, at: Vec2) -> Result {
        self.controls.velocity = Vec2::ZERO;
        if self.controls.pointers.len() > 1 {
            self.put_down(scene)?;
            self.controls.gesture = Gesture::Pan;
        } else if let Some(tool) = self.screen.pick(scene, at) {
            self.choose(scene, tool)?;
        } else {
            self.controls.gesture = Gesture::Press { from: at };
        }
        Ok(())
    }

    fn choose(&mut self, scene: &mut Scene, tool: Tool) -> Result {
        if let (Tool::Flip, Some(thing)) = (tool, self.controls.selected) {
            // A long house needs another plot to turn in.
            let own = self.things.plot(thing);
            let near = [
                IVec2::ZERO,
                IVec2::NEG_X,
                IVec2::NEG_Y,
                IVec2::X,
                IVec2::Y,
                IVec2::new(1, -1),
                IVec2::new(-1, 1),
            ];
            let mut plots =
                near.into_iter().map(|by| Plot { first: own.first + by, flipped: !own.flipped });
            return match plots.find(|&plot| self.things.fits(&self.land, thing, plot)) {
                Some(plot) => self.things.rebuild(scene, &mut self.land, thing, plot),
                None => self.things.tint(scene, thing, REFUSED),
            };
        }
        self.controls.tool = tool;
        self.select(scene, None)
    }

    fn drag(&mut self, scene: &mut Scene, last: Vec2, at: Vec2) -> Result {
        let cell = self.cell_under(scene, at);
        match (self.controls.gesture, self.controls.selected) {
            (Gesture::Press { from }, selected) if from.distance(at) > TAP_SLACK => {
                let seized = self.cell_under(scene, from);
                let held = selected.filter(|_| self.things.pick(scene, from) == selected);
                self.controls.gesture = match (self.controls.tool, held.zip(seized)) {
                    (Tool::Pave, _) => Gesture::Pave { last: seized },
                    (_, Some((thing, seized))) => {
                        Gesture::Carry { seized, over: self.things.plot(thing) }
                    }
                    _ => Gesture::Pan,
                };
                self.drag(scene, from, at)?;
            }
            (Gesture::Pan, _) => {
                self.controls.dragged += at - last;
                scene.camera_mut().pan(at - last)?;
            }
            (Gesture::Carry { seized, over }, Some(thing)) => {
                let first = self.things.plot(thing).first + cell.unwrap_or(seized) - seized;
                let over = Plot { first, ..over };
                self.things.show(scene, &self.land, thing, over)?;
                let fits = self.things.fits(&self.land, thing, over);
                self.things.tint(scene, thing, if fits { SELECTED } else { REFUSED })?;
                self.controls.gesture = Gesture::Carry { seized, over };
            }
            (Gesture::Pave { last }, _) => {
                self.pave(scene, last, cell)?;
                self.controls.gesture = Gesture::Pave { last: cell };
            }
            _ => {}
        }
        Ok(())
    }

    fn release(&mut self, scene: &mut Scene) -> Result {
        self.put_down(scene)?;
        match (std::mem::take(&mut self.controls.gesture), self.controls.tool) {
            (Gesture::Press { from }, Tool::Pave) => {
                self.pave(scene, None, self.cell_under(scene, from))
            }
            (Gesture::Press { from }, _) => {
                let tapped = self.things.pick(scene, from);
                self.select(scene, tapped)
            }
            _ => Ok(()),
        }
    }

    fn put_down(&mut self, scene: &mut Scene) -> Result {
        if let (Gesture::Carry { over, .. }, Some(thing)) =
            (self.controls.gesture, self.controls.selected)
        {
            self.things.rebuild(scene, &mut self.land, thing, over)?;
            self.things.tint(scene, thing, SELECTED)?;
        }
        Ok(())
    }

    fn select(&mut self, scene: &mut Scene, thing: Option<usize>) -> Result {
        if let Some(old) = std::mem::replace(&mut self.controls.selected, thing) {
            self.things.tint(scene, old, WHITE)?;
        }
        thing.map_or(Ok(()), |thing| self.things.tint(scene, thing, SELECTED))
    }

    /// Paves an unbroken way from one cell to another.
    fn pave(&mut self, scene: &mut Scene, from: Option<IVec2>, to: Option<IVec2>) -> Result {
        let Some(to) = to else { return Ok(()) };
        let mut cell = from.unwrap_or(to);
        loop {
            if self.land.pave(scene, cell)? {
                self.crowd.tell_of_road(cell);
            }
            match to - cell {
                IVec2::ZERO => return Ok(()),
                left if left.x.abs() > left.y.abs() => cell.x += left.x.signum(),
                left => cell.y += left.y.signum(),
            }
        }
    }
}

fn zoom(scene: &mut Scene, at: Vec2, by: f32) -> Result {
    let zoom = (scene.camera().zoom() * by).clamp(ZOOMS[0], ZOOMS[1]);
    Ok(scene.camera_mut().zoom_about(at, zoom)?)
}

/// One finger has moved while the other stays.
fn pinch(scene: &mut Scene, last: Vec2, at: Vec2, other: Vec2) -> Result {
    scene.camera_mut().pan((at - last) / 2.0)?;
    zoom(scene, at.midpoint(other), at.distance(other).max(1.0) / last.distance(other).max(1.0))
}
