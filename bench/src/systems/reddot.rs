//! Red dots beside working out every dot afresh.

use std::hint::black_box;

use anyhow::{Result, ensure};
use fastrand::Rng;
use lissom::reddot::{RedDots, Row, Settings, Show, State};
use rayon::prelude::*;

use super::trial;
use crate::figures::Figures;
use crate::{Arguments, cost};

const OPERATIONS_PER_TABLE: usize = 500;
const NODES: usize = 10_000;
const ROUNDS: usize = 7;
const NOW: i64 = 1_800_000_000;

/// How many things wait under each id.
type World = Vec<u32>;
type Check = Box<dyn Fn(&World) -> State>;

pub fn measure(arguments: &Arguments, figures: &mut Figures) -> Result<()> {
    let tables = if arguments.quick { 100 } else { 1_000_000 / OPERATIONS_PER_TABLE as u64 };
    let seeds = (0..tables).into_par_iter().map(|table| arguments.seed << 20 | table);
    let wrong: usize = seeds.map(|seed| trial::mismatches(seed, OPERATIONS_PER_TABLE)).sum();
    figures.set("reddot_mismatches", wrong as f64);
    figures.set("reddot_operations", tables as f64 * OPERATIONS_PER_TABLE as f64);

    let (ours_s, recompute_s) = one_change(arguments.seed)?;
    figures.set("reddot_vs_recompute", recompute_s / ours_s);
    figures.set("reddot_change_ns", ours_s * 1e9);
    figures.set("reddot_recompute_us", recompute_s * 1e6);
    Ok(())
}

/// The processor seconds for one leaf to change, each way: the best of some rounds.
fn one_change(seed: u64) -> Result<(f64, f64)> {
    let mut rng = Rng::with_seed(seed);
    let mut children = vec![Vec::new(); NODES];
    let mut rows = vec![Row { show_type: "any".into(), ..Row::new(0) }];
    for (parent, children) in children.iter_mut().enumerate() {
        for child in (rows.len()..NODES).take(rng.usize(4..=16)) {
            children.push(child);
            rows.push(Row { show_type: "any".into(), ..Row::new(child).under(parent) });
        }
    }
    let leaves: Vec<_> = (0..NODES).filter(|&id| children[id].is_empty()).collect();
    let check = |id: usize, world: &World| State { count: world[id], show: Show(id as u32 % 4) };

    let mut dots: RedDots<World> = RedDots::new(rows.into_iter().collect(), Settings::default())?;
    leaves.iter().try_for_each(|&id| dots.bind(id, move |world, _| check(id, world)))?;
    dots.subscribe(0)?;
    let checks: Vec<Check> =
        (0..NODES).map(|id| Box::new(move |world: &World| check(id, world)) as _).collect();
    let mut world: World = (0..NODES).map(|_| rng.bool().into()).collect();
    let mut states = vec![State::DARK; NODES];
    dots.update(&world, NOW);

    let (mut ours_s, mut recompute_s) = (f64::MAX, f64::MAX);
    for _ in 0..ROUNDS {
        let changes: Vec<_> = (0..500_000).map(|_| leaves[rng.usize(..leaves.len())]).collect();
        let (done, spent_s) = cost::of_work(|| {
            changes.iter().try_for_each(|&leaf| {
                world[leaf] ^= 1;
                dots.refresh(leaf).map(|()| _ = black_box(dots.update(&world, NOW)))
            })
        });
        done?;
        ours_s = ours_s.min(spent_s / changes.len() as f64);

        // Each leaf changes twice, which leaves the world as the dots know it.
        let ((), spent_s) = cost::of_work(|| {
            for &leaf in changes[..250].iter().chain(&changes[..250]) {
                world[leaf] ^= 1;
                black_box(recompute(0, &children, &checks, &world, &mut states));
            }
        });
        recompute_s = recompute_s.min(spent_s / 500.0);
        ensure!(dots.state(0)? == states[0], "the two ways disagree");
    }
    Ok((ours_s, recompute_s))
}

/// As lean as a recompute can be: no locks, marks, server or views, and ids that index arrays.
fn recompute(
    id: usize,
    children: &[Vec<usize>],
    checks: &[Check],
    world: &World,
    states: &mut [State],
) -> State {
    let mut state = if children[id].is_empty() { checks[id](world) } else { State::DARK };
    for &child in &children[id] {
        let child = recompute(child, children, checks, world, states);
        if child.is_lit() {
            state = State {
                count: state.count + child.count,
                show: Show(state.show.0.max(child.show.0)),
            };
        }
    }
    states[id] = state;
    state
}
