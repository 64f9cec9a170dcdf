//! A native window and its frame loop.

#![expect(unsafe_code, reason = "making a GL context is unsafe")]

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use glow::HasContext;
use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use lissom::Scene;
use lissom::tier::{Grade, Level, Policy};
pub use winit;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowAttributes, WindowId};

use crate::Error;
use crate::gl::Renderer;
use crate::pace::Pace;

/// After a pause, the game goes on from where it was.
const LONGEST_STEP_S: f64 = 0.1;
/// How soon a game that does not sleep is updated again after a frame that drew nothing.
const IDLE_STEP_S: f64 = 1.0 / 60.0;

/// What the loop calls.
pub trait Game {
    /// Moves the game on by a frame. Returns whether to keep running.
    fn update(&mut self, scene: &mut Scene, seconds: f32) -> Result<bool, Error>;

    /// Takes input. Positions are in device pixels: divide by the camera's pixel ratio.
    fn event(&mut self, _scene: &mut Scene, _event: &WindowEvent) -> Result<(), Error> {
        Ok(())
    }

    /// Whether `update` can wait, after a frame in which nothing changed, until there is input or
    /// the scene has something to play. Such a frame is never drawn, whatever this says.
    fn may_sleep(&self) -> bool {
        false
    }

    /// Under [`run_graded`], hears that the governor has stepped. The loop keeps the frame rate.
    fn governed(&mut self, _scene: &mut Scene, _level: Level) -> Result<(), Error> {
        Ok(())
    }
}

/// Opens a window of `size` screen units, has `start` fill its scene, and runs until it closes.
pub fn run<G: Game>(
    title: &str,
    size: [u32; 2],
    start: impl FnOnce(&mut Scene) -> Result<G, Error>,
) -> Result<(), Error> {
    open(title, size, |scene: &mut Scene, _: &str| Ok((start(scene)?, None)))
}

/// The same, but grades the device first, holds the scene to the grade, and governs its frames.
pub fn run_graded<G: Game>(
    title: &str,
    size: [u32; 2],
    policy: &Policy,
    start: impl FnOnce(&mut Scene, &Grade) -> Result<G, Error>,
) -> Result<(), Error> {
    open(title, size, |scene: &mut Scene, gpu: &str| {
        let grade = policy.grade(&crate::probe::facts(Some(gpu), "."))?;
        grade.settings.apply(scene);
        Ok((start(scene, &grade)?, Some(Pace::new(grade.settings.level()))))
    })
}

/// Makes a game, and perhaps its pace, from its scene and the GPU's name.
trait Starter<G>: FnOnce(&mut Scene, &str) -> Result<(G, Option<Pace>), Error> {}
impl<G, F: FnOnce(&mut Scene, &str) -> Result<(G, Option<Pace>), Error>> Starter<G> for F {}

fn open<G: Game>(title: &str, size: [u32; 2], start: impl Starter<G>) -> Result<(), Error> {
    let attributes = Window::default_attributes()
        .with_title(title)
        .with_inner_size(LogicalSize::new(size[0], size[1]));
    let mut app = App { attributes, start: Some(start), running: None, outcome: Ok(()) };
    EventLoop::new().map_err(Error::gpu)?.run_app(&mut app).map_err(Error::gpu)?;
    app.outcome
}

struct App<G, Start> {
    attributes: WindowAttributes,
    start: Option<Start>,
    running: Option<Running<G>>,
    outcome: Result<(), Error>,
}

struct Running<G> {
    game: G,
    pace: Option<Pace>,
    scene: Scene,
    /// Absent between losing a context and making the next.
    gpu: Option<Gpu>,
    config: Config,
    window: Window,
    last_frame: Instant,
    /// Whether the loop has asked for the next frame itself. The system asks if pixels were lost.
    asked: bool,
    /// Whether it sleeps, in which case the scene's clock must not lose the time.
    is_asleep: bool,
}

struct Gpu {
    name: String,
    renderer: Renderer,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
}

impl Gpu {
    fn new(window: &Window, config: &Config) -> Result<Self, Error> {
        let (display, handle) =
            (config.display(), window.window_handle().map_err(Error::gpu)?.as_raw());
        let attributes =
            |api| ContextAttributesBuilder::new().with_context_api(api).build(Some(handle));
        let surface = window.build_surface_attributes(Default::default()).map_err(Error::gpu)?;
        // SAFETY: the window outlives the context, which stays current on this one thread.
        unsafe {
            let surface = display.create_window_surface(config, &surface).map_err(Error::gpu)?;
            let create = |api| display.create_context(config, &attributes(api));
            let context = create(ContextApi::OpenGl(Some(Version::new(3, 3))))
                .or_else(|_| create(ContextApi::Gles(Some(Version::new(3, 0)))))
                .and_then(|context| context.make_current(&surface))
                .map_err(Error::gpu)?;
            // A driver that cannot wait for the display just runs faster.
            let _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            let name = gl.get_parameter_string(glow::RENDERER);
            Ok(Self { name, renderer: Renderer::new(gl)?, surface, context })
        }
    }
}

impl<G: Game> Running<G> {
    fn open(
        events: &ActiveEventLoop,
        attributes: WindowAttributes,
        start: impl Starter<G>,
    ) -> Result<Self, Error> {
        // Multisampling would read outside a sprite's piece of its atlas.
        let plainest = |configs: Box<dyn Iterator<Item = Config> + '_>| {
            configs.min_by_key(GlConfig::num_samples).expect("glutin reports an empty list itself")
        };
        let template = ConfigTemplateBuilder::new()
            .with_depth_size(crate::gl::DEPTH_BITS)
            .with_stencil_size(0);
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        let (window, config) = builder.build(events, template, plainest).map_err(Error::gpu)?;
        let window = window.ok_or_else(|| Error::gpu("no window was made"))?;
        let gpu = Gpu::new(&window, &config)?;
        let mut scene = Scene::new(gpu.renderer.device());
        fit(&mut scene, &window)?;
        let (game, pace) = start(&mut scene, &gpu.name)?;
        let (gpu, last_frame) = (Some(gpu), Instant::now());
        Ok(Self {
            game,
            pace,
            scene,
            gpu,
            config,
            window,
            last_frame,
            asked: false,
            is_asleep: false,
        })
    }

    /// Returns whether to keep running.
    fn handle(&mut self, events: &ActiveEventLoop, event: &WindowEvent) -> Result<bool, Error> {
        self.wake(event)?;
        match event {
            WindowEvent::CloseRequested => return Ok(false),
            WindowEvent::RedrawRequested => return self.frame(events),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                if let Some(gpu) = &self.gpu {
                    self.window.resize_surface(&gpu.surface, &gpu.context);
                }
                fit(&mut self.scene, &self.window)?;
            }
            _ => {}
        }
        self.game.event(&mut self.scene, event).map(|()| true)
    }

    fn ask_for_frame(&mut self) {
        self.asked = true;
        self.window.request_redraw();
    }

    fn wake(&mut self, event: &WindowEvent) -> Result<(), Error> {
        if std::mem::take(&mut self.is_asleep) {
            let last = std::mem::replace(&mut self.last_frame, Instant::now());
            self.scene.advance((self.last_frame - last).as_secs_f64())?;
            if *event != WindowEvent::RedrawRequested {
                self.ask_for_frame();
            }
        }
        Ok(())
    }

    fn frame(&mut self, events: &ActiveEventLoop) -> Result<bool, Error> {
        let last = std::mem::replace(&mut self.last_frame, Instant::now());
        let seconds = (self.last_frame - last).as_secs_f64().min(LONGEST_STEP_S);
        self.scene.advance(seconds)?;
        let goes_on = self.game.update(&mut self.scene, seconds as f32)?;
        let mut gpu = self.gpu.take().map_or_else(|| Gpu::new(&self.window, &self.config), Ok)?;
        let asked = std::mem::take(&mut self.asked);
        let list = if asked { self.scene.draw_changes() } else { self.scene.draw() };
        gpu.renderer.draw(&list)?;
        let work = self.last_frame.elapsed();
        if list.passes.is_empty() {
            self.keep_pace(work, false)?;
            (self.gpu, self.is_asleep) = (Some(gpu), self.game.may_sleep());
            let rest_s = if self.is_asleep { self.scene.rest_s() } else { 0.0 };
            let rest = Duration::try_from_secs_f64(rest_s.max(IDLE_STEP_S));
            events.set_control_flow(rest.map_or(ControlFlow::Wait, ControlFlow::wait_duration));
            return Ok(goes_on);
        }
        match gpu.surface.swap_buffers(&gpu.context) {
            Ok(()) => self.gpu = Some(gpu),
            Err(error) if error.error_kind() == glutin::error::ErrorKind::ContextLost => {
                self.scene.context_lost()
            }
            Err(error) => return Err(Error::gpu(error)),
        }
        self.keep_pace(work, true)?;
        self.ask_for_frame();
        Ok(goes_on)
    }

    fn keep_pace(&mut self, work: Duration, is_drawn: bool) -> Result<(), Error> {
        let step =
            self.pace.as_mut().and_then(|pace| pace.end_frame(self.last_frame, work, is_drawn));
        step.map_or(Ok(()), |level| self.game.governed(&mut self.scene, level))
    }
}

fn fit(scene: &mut Scene, window: &Window) -> Result<(), Error> {
    let (size, ratio) = (window.inner_size(), window.scale_factor() as f32);
    // A minimised window has no size.
    let size = [size.width, size.height].map(|side| side.max(1) as f32 / ratio);
    Ok(scene.camera_mut().resize(size, ratio)?)
}

impl<G: Game, Start: Starter<G>> ApplicationHandler for App<G, Start> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(start) = self.start.take() else {
            return self.running.iter().for_each(|running| running.window.request_redraw());
        };
        self.outcome = Running::open(events, self.attributes.clone(), start).map(|running| {
            running.window.request_redraw();
            self.running = Some(running);
        });
        if self.outcome.is_err() {
            events.exit();
        }
    }

    /// Android takes a window's surface away in the background. The next frame makes another.
    fn suspended(&mut self, _: &ActiveEventLoop) {
        if let Some(running) = &mut self.running {
            running.gpu = None;
            running.scene.context_lost();
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let (Some(running), StartCause::ResumeTimeReached { .. }) = (&mut self.running, cause) {
            events.set_control_flow(ControlFlow::Wait);
            running.ask_for_frame();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else { return };
        let goes_on = running.handle(events, &event);
        if !matches!(goes_on, Ok(true)) {
            (self.outcome, self.running) = (goes_on.map(drop), None);
            events.exit();
        }
    }
}
