//! A stack of screens and pop-ups, built when they are needed and kept as the device can afford.
//!
//! A screen is a run of layers between two that it always has: the lower holds its backdrop and the
//! upper its loading snapshot. It shows only when it is built and its first view has loaded. Until
//! then its snapshot shows, or whatever was there before, so no frame is black.

mod pool;
mod residents;
mod ui;

pub use pool::Pool;
pub use residents::{Limits, Residence};
pub use ui::UiLayers;

use crate::error::require;
use crate::{Backdrop, Error, LayerId, LayerOptions, Scene};

/// The number of a screen, counting from zero as they are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScreenId(pub usize);

/// How a screen behaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScreenOptions {
    /// What it does with the screens beneath: [`Backdrop::Opaque`] by default.
    pub backdrop: Backdrop,
    /// The scale of a picture of its first view, to show the next time that it has to load.
    pub snapshot: Option<f32>,
    /// Whether it stays built while it is closed.
    pub residence: Residence,
}

impl Default for ScreenOptions {
    fn default() -> Self {
        Self { backdrop: Backdrop::Opaque, snapshot: None, residence: Residence::default() }
    }
}

impl ScreenOptions {
    fn check(&self) -> Result<(), Error> {
        self.backdrop.check()?;
        crate::scene::check_snapshot_scale(self.snapshot.unwrap_or(1.0))
    }
}

/// What the game must do, or may want to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Make the screen's layers and [hand them over](Screens::adopt), in as many frames as it takes.
    /// Then call [`Screens::built`].
    Build,
    /// It is on screen from the coming frame.
    Shown,
    /// It has been closed.
    Hidden,
    /// Free what it holds, such as groups and views. Its layers go by themselves, with their sprites.
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Absent,
    Building,
    /// Built, but its textures have not all been seen loaded.
    Built,
    Warm,
    Failed,
    /// Its layers wait to be removed, until the game has heard.
    Dropped,
}

#[derive(Debug)]
struct Screen {
    options: ScreenOptions,
    state: State,
    base: LayerId,
    layers: Vec<LayerId>,
    curtain: LayerId,
    is_open: bool,
    is_shown: bool,
    /// Whether the game has been told that it shows.
    is_announced: bool,
    /// Whether the screens beneath it close when it shows.
    stands_alone: bool,
    /// Whether it has been built since its snapshot was taken.
    is_fresh: bool,
    has_failed: bool,
    closed_s: f64,
}

/// The screens of a scene. They lie above the layers that it had before, and beneath later ones.
#[derive(Debug)]
pub struct Screens {
    /// How many screens stay built, and for how long.
    pub limits: Limits,
    all: Vec<Screen>,
    /// The open ones, from the bottom up.
    stack: Vec<ScreenId>,
    ceiling: LayerId,
}

impl Screens {
    /// No screens yet. A scene can have one set.
    pub fn new(scene: &mut Scene, limits: Limits) -> Result<Self, Error> {
        let ceiling = scene.add_layer("(screens)", LayerOptions::default())?;
        Ok(Self { limits, all: Vec::new(), stack: Vec::new(), ceiling })
    }

    /// Makes a screen known. It is not built yet.
    pub fn add(
        &mut self,
        scene: &mut Scene,
        name: &str,
        options: ScreenOptions,
    ) -> Result<ScreenId, Error> {
        options.check()?;
        let mut add = |part| {
            let layer = scene.add_layer(&(name.to_owned() + part), LayerOptions::default())?;
            scene.show_layer(layer, false).map(|()| layer)
        };
        let (base, curtain) = (add(" (backdrop)")?, add(" (snapshot)")?);
        self.all.push(Screen {
            options,
            state: State::Absent,
            base,
            layers: Vec::new(),
            curtain,
            is_open: false,
            is_shown: false,
            is_announced: false,
            stands_alone: false,
            is_fresh: false,
            has_failed: false,
            closed_s: f64::NEG_INFINITY,
        });
        Ok(ScreenId(self.all.len() - 1))
    }

    /// Changes how a screen behaves, at once if it is open.
    pub fn set_options(
        &mut self,
        scene: &mut Scene,
        id: ScreenId,
        options: ScreenOptions,
    ) -> Result<(), Error> {
        options.check()?;
        let screen = self.screen(id)?;
        screen.options = options;
        if options.snapshot.is_none() {
            scene.drop_snapshot(screen.curtain)?;
        }
        self.arrange(scene, usize::MAX)
    }

    /// Makes a layer the topmost of a screen, which from now on shows, hides and removes it.
    pub fn adopt(&mut self, scene: &mut Scene, id: ScreenId, layer: LayerId) -> Result<(), Error> {
        let screen = self.screen(id)?;
        require(screen.state != State::Absent, "This screen is not built. Open it first.")?;
        scene.show_layer(layer, screen.is_shown)?;
        screen.layers.push(layer);
        scene.move_layer(layer, Some(screen.curtain))
    }

    /// Answers [`Event::Build`]. A screen that could not be built is closed and dropped.
    pub fn built(&mut self, scene: &mut Scene, id: ScreenId, succeeded: bool) -> Result<(), Error> {
        let screen = self.screen(id)?;
        require(screen.state == State::Building, "This screen is not being built.")?;
        (screen.state, screen.is_fresh) =
            (if succeeded { State::Built } else { State::Failed }, true);
        screen.has_failed = !succeeded;
        if succeeded { Ok(()) } else { self.close(scene, id) }
    }

    /// Puts a screen on top of those that are open.
    pub fn open(&mut self, scene: &mut Scene, id: ScreenId) -> Result<(), Error> {
        let screen = self.screen(id)?;
        (screen.is_open, screen.stands_alone) = (true, false);
        let at = self.place(id);
        let was_on_top = at + 1 == self.stack.len();
        self.stack.retain(|&other| other != id);
        self.stack.push(id);
        self.arrange(scene, if was_on_top { at + 1 } else { at })
    }

    /// Opens a screen, and closes all beneath it as soon as it shows.
    pub fn switch_to(&mut self, scene: &mut Scene, id: ScreenId) -> Result<(), Error> {
        self.open(scene, id)?;
        self.all[id.0].stands_alone = true;
        Ok(())
    }

    /// Takes a screen off the stack, if it is there.
    pub fn close(&mut self, scene: &mut Scene, id: ScreenId) -> Result<(), Error> {
        let (at, screen) = (self.place(id), self.screen(id)?);
        if std::mem::take(&mut screen.is_open) {
            (screen.is_shown, screen.closed_s) = (false, scene.time_s());
            screen.show(scene)?;
            self.stack.remove(at);
        }
        self.arrange(scene, at)
    }

    /// The screens that are open, from the bottom up. Some may still be loading.
    pub fn stack(&self) -> &[ScreenId] {
        &self.stack
    }

    /// Before each frame, call this until it gives nothing, and act on what it gives.
    pub fn poll(&mut self, scene: &mut Scene) -> Result<Option<(ScreenId, Event)>, Error> {
        self.close_replaced(scene)?;
        for at in 0..self.all.len() {
            if let Some(event) = self.advance(scene, ScreenId(at))? {
                return Ok(Some((ScreenId(at), event)));
            }
        }
        Ok(self.tidy(scene.time_s()))
    }

    fn advance(&mut self, scene: &mut Scene, id: ScreenId) -> Result<Option<Event>, Error> {
        let screen = &mut self.all[id.0];
        if screen.is_announced && !screen.is_shown {
            screen.is_announced = false;
            return Ok(Some(Event::Hidden));
        }
        if screen.state == State::Dropped {
            while let Some(layer) = screen.layers.pop() {
                // The game may have removed it already.
                let _ = scene.remove_layer(layer);
            }
            screen.state = State::Absent;
        }
        let is_awaited = screen.is_open && !screen.is_shown;
        match screen.state {
            State::Absent if is_awaited => return Ok(Some(screen.enter(State::Building))),
            State::Failed => return Ok(Some(screen.enter(State::Dropped))),
            State::Built => {}
            State::Warm if is_awaited => {}
            _ => return Ok(None),
        }
        let is_loaded = |&layer: &LayerId| scene.preload_layer(layer).unwrap_or(true);
        if !screen.layers.iter().map(is_loaded).fold(true, |all, one| all & one) {
            return Ok(None);
        }
        screen.state = State::Warm;
        if !is_awaited {
            return Ok(None);
        }
        (screen.is_shown, screen.is_announced) = (true, true);
        if let Some(scale) = screen.options.snapshot
            && (std::mem::take(&mut screen.is_fresh) || !scene.has_snapshot(screen.curtain))
        {
            scene.take_snapshot(screen.curtain, scale)?;
        }
        self.arrange(scene, self.place(id))?;
        Ok(Some(Event::Shown))
    }

    fn close_replaced(&mut self, scene: &mut Scene) -> Result<(), Error> {
        let replaces = |id: &ScreenId| self.all[id.0].is_shown && self.all[id.0].stands_alone;
        for _ in 0..self.stack.iter().rposition(replaces).unwrap_or(0) {
            self.close(scene, self.stack[0])?;
        }
        Ok(())
    }

    /// Stacks the open screens' layers. Frozen backdrops from `changed` up are taken again.
    fn arrange(&self, scene: &mut Scene, changed: usize) -> Result<(), Error> {
        for (at, id) in self.stack.iter().enumerate() {
            let screen = &self.all[id.0];
            for &layer in [screen.base].iter().chain(&screen.layers).chain([&screen.curtain]) {
                // The game may have removed it.
                let _ = scene.move_layer(layer, Some(self.ceiling));
            }
            if at >= changed {
                scene.show_layer(screen.base, false)?;
            }
            screen.show(scene)?;
        }
        Ok(())
    }

    fn place(&self, id: ScreenId) -> usize {
        self.stack.iter().position(|&other| other == id).unwrap_or(self.stack.len())
    }

    fn screen(&mut self, id: ScreenId) -> Result<&mut Screen, Error> {
        self.all.get_mut(id.0).ok_or(Error::Stale("screen"))
    }
}

impl Screen {
    fn enter(&mut self, state: State) -> Event {
        self.state = state;
        if state == State::Building { Event::Build } else { Event::Drop }
    }

    /// Shows its layers, its snapshot or neither.
    fn show(&self, scene: &mut Scene) -> Result<(), Error> {
        for &layer in self.layers.iter().chain([&self.base]) {
            // The game may have removed it.
            let _ = scene.show_layer(layer, self.is_shown);
        }
        scene.set_backdrop(self.base, self.options.backdrop)?;
        scene.show_layer(self.curtain, self.is_open)?;
        scene.set_backdrop(
            self.curtain,
            if self.is_shown { Backdrop::None } else { Backdrop::Snapshot },
        )
    }
}
