//! The walkers. Each strolls from one errand near its home to the next, by the cheapest way.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;

use lissom::glam::IVec2;
use lissom::path::{Answer, DEFAULT_BUDGET, Goal, Route, WALL};
use lissom::skeleton::{Animator, Options, Play, Skeleton};
use lissom::{Assets, Content, Rect, Scene, Sprite, SpriteId, Vec2};

use crate::Result;
use crate::designs::{DECK_DEPTH, PARAPET_DEPTH};
use crate::land::{Land, ROAD};
use crate::things::{Arch, Things};

const WALKERS: usize = 2000;
/// How far from its home a walker has errands.
const RANGE_CELLS: i32 = 18;
/// Most live near the middle of the town. These are the distances that equal shares live within.
const DISTRICTS_CELLS: [i32; 5] = [22, 44, 80, 150, 280];
/// More than a step, a walker and a bridge together are wide or high.
const SIGHT_MARGIN: Vec2 = Vec2::new(80.0, 140.0);
const CROSS_FADE_S: f32 = 0.2;

struct Walker {
    sprite: SpriteId,
    home: IVec2,
    /// The cell that it stands on, or last stood on.
    cell: IVec2,
    /// Where in the world it was at the start of its step.
    ground: Vec2,
    /// The side of the way that it keeps to, in cells.
    aside: Vec2,
    cells_per_s: f32,
    state: State,
}

enum State {
    Resting { for_s: f32 },
    Asking,
    Walking(Walk),
}

struct Walk {
    route: Route,
    /// The index in the route of the walker's cell, and how far it is towards the next.
    reached: usize,
    along: f32,
    /// The bridge that this step is on.
    arch: Option<Arch>,
    /// Whether a new road may have made a better route.
    is_doubted: bool,
}

pub struct Crowd {
    walkers: Vec<Walker>,
    animator: Animator,
    /// The walker that waits for each ticket.
    asking: HashMap<u64, usize>,
    answers: Vec<Answer>,
    random: fastrand::Rng,
}

impl Crowd {
    pub fn new(
        scene: &mut Scene,
        assets: &Assets,
        skeleton: Skeleton,
        land: &mut Land,
    ) -> Result<Self> {
        let options = Options { shared_fps: Some(24.0), ..Options::default() };
        let animator = Animator::new(skeleton, options, |path| assets.image(path))?;
        let skins: Vec<_> =
            animator.armature().skins.iter().map(|skin| skin.name.clone()).collect();
        let (walkers, asking, answers) = Default::default();
        let mut crowd =
            Self { walkers, animator, asking, answers, random: fastrand::Rng::with_seed(1) };
        for index in 0..WALKERS {
            let district = DISTRICTS_CELLS[index % DISTRICTS_CELLS.len()];
            let home = crowd.road_near(land, land.start.as_ivec2(), district);
            let sprite = Sprite { pickable: false, ..Sprite::default() };
            let sprite = scene.add(land.map.layer("town")?, Content::Nothing, sprite)?;
            let play = Play { skin: Some(&skins[index % skins.len()]), ..Play::default() };
            crowd.animator.play(scene, sprite, "idle", play)?;
            let aside = 0.25 + 0.5 * Vec2::new(crowd.random.f32(), crowd.random.f32());
            let ground = land.to_world(home.as_vec2() + aside);
            scene.set_position(sprite, ground)?;
            let (cells_per_s, for_s) = (0.5 + 0.25 * crowd.random.f32(), 4.0 * crowd.random.f32());
            let state = State::Resting { for_s };
            crowd.walkers.push(Walker {
                sprite,
                home,
                cell: home,
                ground,
                aside,
                cells_per_s,
                state,
            });
        }
        // The screen still says that the town is loading, so there is no frame to keep short.
        land.finder.step(u32::MAX, &mut crowd.answers);
        Ok(crowd)
    }

    pub fn len(&self) -> usize {
        self.walkers.len()
    }

    /// The cells that walkers are on.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        self.walkers.iter().map(|walker| walker.cell)
    }

    /// Has the walkers around a new road think again at their next step.
    pub fn tell_of_road(&mut self, cell: IVec2) {
        for walker in &mut self.walkers {
            if let State::Walking(walk) = &mut walker.state {
                walk.is_doubted |= (walker.cell - cell).abs().max_element() <= RANGE_CELLS;
            }
        }
    }

    pub fn update(
        &mut self,
        scene: &mut Scene,
        land: &mut Land,
        things: &Things,
        seconds: f32,
    ) -> Result {
        let sight = scene.camera().view().grown(SIGHT_MARGIN);
        for index in 0..self.walkers.len() {
            let walker = &mut self.walkers[index];
            match &mut walker.state {
                State::Asking => {}
                State::Resting { for_s } if *for_s > 0.0 => *for_s -= seconds,
                State::Resting { .. } => {
                    let home = walker.home;
                    let goal = self.road_near(land, home, RANGE_CELLS);
                    self.ask(land, index, goal, 0)?;
                }
                State::Walking(walk) => {
                    walk.along += seconds * walker.cells_per_s;
                    let has_stepped = walk.along >= 1.0;
                    if has_stepped {
                        (walk.reached, walk.along) = (walk.reached + 1, walk.along.fract());
                        self.take_step(scene, land, things, index)?;
                    }
                    // Out of sight, a sprite need only keep up from cell to cell.
                    let walker = &self.walkers[index];
                    if sight.contains(Rect::default().moved(walker.ground)) {
                        walker.show(scene, land)?;
                    } else if has_stepped {
                        scene.set_position(walker.sprite, walker.ground)?;
                    }
                }
            }
        }
        land.finder.step(DEFAULT_BUDGET, &mut self.answers);
        while let Some(mut answer) = self.answers.pop() {
            let Some(index) = self.asking.remove(&answer.ticket.to_bits()) else { continue };
            match answer.routes.pop() {
                Some(route) => {
                    let walk =
                        Walk { route, reached: 0, along: 0.0, arch: None, is_doubted: false };
                    self.walkers[index].state = State::Walking(walk);
                    self.play(scene, index, "walk")?;
                    self.take_step(scene, land, things, index)?;
                }
                None => self.give_up(scene, land, index)?,
            }
        }
        Ok(self.animator.update(scene).map(drop)?)
    }

    /// Decides what a walker does on reaching a cell of its route.
    fn take_step(
        &mut self,
        scene: &mut Scene,
        land: &mut Land,
        things: &Things,
        index: usize,
    ) -> Result {
        let walker = &mut self.walkers[index];
        let State::Walking(walk) = &mut walker.state else { return Ok(()) };
        let (cells, reached) = (walk.route.cells(), walk.reached);
        let (next, goal) = (cells.get(reached + 1).copied(), cells[cells.len() - 1]);
        walker.cell = cells[reached];
        walker.ground = land.to_world(walker.cell.as_vec2() + walker.aside);
        let Some(next) = next else { return self.rest(scene, index) };
        if walk.is_doubted || walk.route.cut_at(land.finder.grid(), reached).is_some() {
            // The player is watching these, so they go first.
            return self.ask(land, index, goal, 1);
        }
        walk.arch = things.arch_at(walker.cell).or(things.arch_at(next));
        let faces_left = (next - walker.cell).dot(IVec2::new(1, -1)) < 0;
        Ok(scene
            .update(walker.sprite, |sprite| (sprite.flip_x, sprite.depth) = (faces_left, 0.0))?)
    }

    fn ask(&mut self, land: &mut Land, index: usize, goal: IVec2, priority: i8) -> Result {
        let ticket = land.finder.request(self.walkers[index].cell, Goal::One(goal), priority)?;
        self.asking.insert(ticket.to_bits(), index);
        self.walkers[index].state = State::Asking;
        Ok(())
    }

    /// There is no way to a walker's goal. If that is because it has been built on, it slips out.
    fn give_up(&mut self, scene: &mut Scene, land: &Land, index: usize) -> Result {
        let Walker { cell, sprite, aside, .. } = self.walkers[index];
        if land.weight(cell) == WALL {
            let outside = self.road_near(land, cell, 4);
            self.walkers[index].cell = outside;
            scene.set_position(sprite, land.to_world(outside.as_vec2() + aside))?;
        }
        self.rest(scene, index)
    }

    fn rest(&mut self, scene: &mut Scene, index: usize) -> Result {
        self.walkers[index].state = State::Resting { for_s: 1.0 + 4.0 * self.random.f32() };
        self.play(scene, index, "idle")
    }

    fn play(&mut self, scene: &mut Scene, index: usize, animation: &str) -> Result {
        let sprite = self.walkers[index].sprite;
        if self.animator.playing(sprite) != Some(animation) {
            let play = Play { fade_s: Some(CROSS_FADE_S), ..Play::default() };
            self.animator.play(scene, sprite, animation, play)?;
        }
        Ok(())
    }

    /// A random cell of road, or the one given if there is hardly any around it.
    fn road_near(&mut self, land: &Land, cell: IVec2, range: i32) -> IVec2 {
        let mut away = || self.random.i32(-range..=range);
        let mut tries = (0..200).map(|_| cell + IVec2::new(away(), away()));
        tries.find(|&cell| land.weight(cell) == ROAD).unwrap_or(cell)
    }
}

impl Walker {
    fn show(&self, scene: &mut Scene, land: &Land) -> Result {
        let State::Walking(Walk { route, reached, along, arch, .. }) = &self.state else {
            return Ok(());
        };
        let place =
            self.cell.as_vec2().lerp(route.cells()[reached + 1].as_vec2(), *along) + self.aside;
        let ground = land.to_world(place);
        let Some(Arch { middle, half_span, crown }) = *arch else {
            return Ok(scene.set_position(self.sprite, ground)?);
        };
        let from_crown = (place - middle).abs().max_element() / half_span;
        let bow = (from_crown * FRAC_PI_2).cos().max(0.0);
        let position = ground - Vec2::Y * crown * bow * bow.sqrt();
        let bridge_y = land.to_world(middle).y;
        let sorted_y = bridge_y + DECK_DEPTH.midpoint(PARAPET_DEPTH) + (ground.y - bridge_y) / 20.0;
        let depth = if from_crown < 0.9 { sorted_y - position.y } else { 0.0 };
        Ok(scene
            .update(self.sprite, |sprite| (sprite.position, sprite.depth) = (position, depth))?)
    }
}
