//! The buildings, trees, bridges and boats. The map's hidden layer `plots` says where they start.

use std::collections::{BTreeMap, HashMap};

use lissom::cull::Grid;
use lissom::glam::IVec2;
use lissom::map::Tile;
use lissom::path::WALL;
use lissom::{Assets, FadeKind, Group, GroupId, Rect, Rgba, Scene, Vec2};

use crate::Result;
use crate::designs::{self, Class, Design};
use crate::land::{BRIDGE, EARTH, Land, cells};

/// All that a thing may draw on, from the middle of its plot.
const REACH: Rect = Rect { min: Vec2::new(-150.0, -200.0), max: Vec2::new(150.0, 80.0) };
/// The cells in front of a thing in which its reflection can show.
const REFLECTED_CELLS: i32 = 3;
const BLOOM_S: f32 = 1.3;
/// How far a boat plies each way along its reach.
const BOAT_SWING: Vec2 = Vec2::new(110.0, 55.0);

/// Where something stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Plot {
    pub first: IVec2,
    pub flipped: bool,
}

struct Thing {
    design: u32,
    plot: Plot,
    group: GroupId,
    /// The middle of its plot in the world.
    position: Vec2,
    is_boat: bool,
    /// The last frame in which it was in view.
    seen: u32,
}

/// A bridge's deck.
#[derive(Clone, Copy)]
pub struct Arch {
    /// In cells.
    pub middle: Vec2,
    pub half_span: f32,
    pub crown: f32,
}

pub struct Things {
    designs: BTreeMap<u32, Design>,
    all: Vec<Thing>,
    by_group: HashMap<GroupId, usize>,
    arches: HashMap<IVec2, Arch>,
    nearby: Grid,
    in_view: Vec<u32>,
    frame: u32,
}

impl Things {
    pub fn new(scene: &mut Scene, assets: &Assets, land: &mut Land) -> Result<Self> {
        let designs = designs::read(scene, assets, &land.map)?;
        let (all, by_group, arches, in_view) = Default::default();
        let nearby = Grid::new(512.0);
        let mut things = Self { designs, all, by_group, arches, nearby, in_view, frame: 1 };
        let plots = scene.tiles(land.map.layer("plots")?)?.iter().zip(land.map.grid().cells());
        let plots: Vec<_> =
            plots.filter(|(tile, _)| tile.id() != 0).map(|(&tile, at)| (tile, at)).collect();
        for (tile, cell) in plots {
            let design =
                things.designs.get(&tile.id()).ok_or("A plot holds a tile with no class.")?;
            let group = scene.add_prefab(&design.prefab, Group::default())?;
            let (plot, index) =
                (Plot { first: cell.into(), flipped: tile.has(Tile::FLIP_X) }, things.all.len());
            let is_boat = design.class == Class::Boat;
            things.all.push(Thing {
                design: tile.id(),
                plot,
                group,
                position: Vec2::ZERO,
                is_boat,
                seen: 0,
            });
            things.by_group.insert(group, index);
            things.settle(scene, land, index, plot)?;
        }
        Ok(things)
    }

    pub fn buildings(&self) -> usize {
        self.all.iter().filter(|thing| self.designs[&thing.design].class == Class::Building).count()
    }

    /// The building at a point of the screen.
    pub fn pick(&self, scene: &mut Scene, screen: Vec2) -> Option<usize> {
        self.by_group.get(&scene.pick(screen).and_then(|part| scene.group_of(part).ok()?)?).copied()
    }

    pub fn arch_at(&self, cell: IVec2) -> Option<Arch> {
        self.arches.get(&cell).copied()
    }

    /// The middle of its plot in the world.
    pub fn position(&self, thing: usize) -> Vec2 {
        self.all[thing].position
    }

    pub fn plot(&self, thing: usize) -> Plot {
        self.all[thing].plot
    }

    fn size(&self, thing: usize, plot: Plot) -> IVec2 {
        let size = self.designs[&self.all[thing].design].size;
        if plot.flipped { IVec2::new(size.y, size.x) } else { size }
    }

    /// Whether a plot is bare earth, but for the building's own cells.
    pub fn fits(&self, land: &Land, thing: usize, plot: Plot) -> bool {
        let own = self.plot(thing);
        cells(plot.first, self.size(thing, plot)).all(|cell| {
            land.weight(cell) == EARTH
                || cells(own.first, self.size(thing, own)).any(|other| other == cell)
        })
    }

    pub fn tint(&self, scene: &mut Scene, thing: usize, tint: Rgba) -> Result {
        Ok(scene.update_group(self.all[thing].group, |group| group.tint = tint)?)
    }

    /// Shows a thing on a plot without taking its cells, and returns the plot's middle in the world.
    pub fn show(&self, scene: &mut Scene, land: &Land, thing: usize, plot: Plot) -> Result<Vec2> {
        let (size, group) = (self.size(thing, plot), self.all[thing].group);
        let position = land.to_world(plot.first.as_vec2() + size.as_vec2() / 2.0);
        scene.update_group(group, |group| {
            group.position = position;
            group.flip_x(plot.flipped);
        })?;
        if self.designs[&self.all[thing].design].has_reflection {
            // The land is drawn over reflections, so this only saves fill.
            let water = land.map.layer("water")?;
            let is_wet =
                |cell: IVec2| scene.tile(water, cell.into()).is_ok_and(|tile| tile.id() != 0);
            let shows = cells(plot.first, size + REFLECTED_CELLS).any(is_wet);
            scene.update(scene.members(group)?[0], |reflection| reflection.visible = shows)?;
        }
        Ok(position)
    }

    /// Moves a building to a plot if it fits there, and else puts it back.
    pub fn rebuild(
        &mut self,
        scene: &mut Scene,
        land: &mut Land,
        thing: usize,
        plot: Plot,
    ) -> Result {
        let old = self.plot(thing);
        let plot = if self.fits(land, thing, plot) { plot } else { old };
        if plot == old {
            return self.show(scene, land, thing, old).map(drop);
        }
        land.finder.fill(old.first, self.size(thing, old).as_uvec2().into(), EARTH)?;
        self.settle(scene, land, thing, plot)
    }

    fn settle(&mut self, scene: &mut Scene, land: &mut Land, thing: usize, plot: Plot) -> Result {
        let (position, size) = (self.show(scene, land, thing, plot)?, self.size(thing, plot));
        (self.all[thing].plot, self.all[thing].position) = (plot, position);
        self.nearby.place(thing as u32, REACH.moved(position));
        let Design { class, crown, .. } = self.designs[&self.all[thing].design];
        if class == Class::Bridge {
            let middle = plot.first.as_vec2() + size.as_vec2() / 2.0;
            let arch = Arch { middle, half_span: size.max_element() as f32 / 2.0, crown };
            self.arches.extend(cells(plot.first, size).map(|cell| (cell, arch)));
        }
        match class {
            Class::Bridge => land.finder.fill(plot.first, size.as_uvec2().into(), BRIDGE)?,
            Class::Building | Class::Tree => {
                land.finder.fill(plot.first, size.as_uvec2().into(), WALL)?
            }
            Class::Lotus | Class::Boat => {}
        }
        Ok(())
    }

    /// Has what comes into view bloom from ink to colour, and rows the boats that are in view.
    pub fn update(&mut self, scene: &mut Scene) -> Result {
        let (view, time_s) = (scene.camera().view(), scene.time_s());
        self.frame += 1;
        self.in_view.clear();
        self.nearby.query(view, &mut |thing| self.in_view.push(thing));
        for &index in &self.in_view {
            let thing = &mut self.all[index as usize];
            if !REACH.moved(thing.position).overlaps(view) {
                continue;
            }
            if std::mem::replace(&mut thing.seen, self.frame) + 1 != self.frame {
                // The colour spreads from the middle of the screen.
                let away = (thing.position - view.min) / view.size() - 0.5;
                scene.fade_group(
                    thing.group,
                    FadeKind::InkToColour,
                    BLOOM_S,
                    0.9 * away.length(),
                )?;
            }
            if thing.is_boat {
                let swing = (0.11 * time_s + f64::from(index)).sin() as f32;
                let way = BOAT_SWING * Vec2::new(if thing.plot.flipped { -1.0 } else { 1.0 }, 1.0);
                scene.update_group(thing.group, |boat| {
                    boat.position = thing.position + swing * way
                })?;
            }
        }
        Ok(())
    }
}
