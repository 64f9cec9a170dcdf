//! The pathfinder beside a plain Dijkstra.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use lissom::path::{
    Answer, DEFAULT_BUDGET, Error, Goal, Grid, IVec2, MAX_GOALS, MAX_SIDE, Moves, Pathfinder,
    Route, WALL,
};

/// What a step costs, if it can be taken.
fn step_cost(grid: &Grid, from: IVec2, to: IVec2) -> Option<f64> {
    let weight = |cell| grid.weight(cell).ok().filter(|&weight| weight != WALL).map(f64::from);
    let step = (to - from).abs();
    if step == IVec2::ONE && grid.moves() == Moves::Eight {
        weight(IVec2::new(from.x, to.y)).and(weight(IVec2::new(to.x, from.y)))?;
    } else if step.element_sum() != 1 {
        return None;
    }
    Some((weight(from)? + weight(to)?) / 2.0 * f64::from(step.length_squared()).sqrt())
}

fn slow_costs(grid: &Grid, start: IVec2, goals: &[IVec2]) -> Vec<Option<f64>> {
    let index = |cell: IVec2| (cell.y * grid.size().x + cell.x) as usize;
    let mut costs = vec![None; grid.size().element_product() as usize];
    // The bits of numbers that are not negative sort as the numbers do.
    let mut open = BinaryHeap::from([Reverse((0, start.to_array()))]);
    while let Some(Reverse((bits, cell))) = open.pop() {
        let (cost, cell) = (f64::from_bits(bits), IVec2::from(cell));
        if costs[index(cell)].is_none() && grid.weight(cell) != Ok(WALL) {
            costs[index(cell)] = Some(cost);
            for next in (0..9).map(|around| cell + IVec2::new(around % 3, around / 3) - 1) {
                let total = step_cost(grid, cell, next).map(|step| cost + step);
                open.extend(total.map(|total| Reverse((total.to_bits(), next.to_array()))));
            }
        }
    }
    goals.iter().map(|&goal| costs[index(goal)]).collect()
}

fn any_cell(rng: &mut Rng, grid: &Grid) -> IVec2 {
    IVec2::new(rng.i32(0..grid.size().x), rng.i32(0..grid.size().y))
}

fn build_something(rng: &mut Rng, finder: &mut Pathfinder, weights: &[u8]) {
    let corner = any_cell(rng, finder.grid());
    let longest = [[1, 1], [4, 4], [30, 1], [1, 30]][rng.usize(..4)];
    let room = (finder.grid().size() - corner).as_uvec2().min(longest.into());
    let size = room.to_array().map(|side| rng.u32(1..=side));
    finder.fill(corner, size, weights[rng.usize(..weights.len())]).unwrap();
}

/// A town, and the weights that it is made of.
fn any_town(rng: &mut Rng) -> (Pathfinder, &'static [u8]) {
    let weights: &[u8] =
        [&[WALL, WALL, 3][..], &[WALL, 1, 3], &[WALL, WALL, 2, 3, 4, 255]][rng.usize(..3)];
    let size = [[rng.u32(1..36), rng.u32(1..36)], [rng.u32(60..140), 5], [5, rng.u32(60..140)]];
    let moves = if rng.bool() { Moves::Four } else { Moves::Eight };
    let mut finder = Pathfinder::new(Grid::filled(size[rng.usize(..3)], moves, 3).unwrap());
    for _ in 0..rng.u32(..50) {
        build_something(rng, &mut finder, weights);
    }
    (finder, weights)
}

fn next_answers(finder: &mut Pathfinder, budget: u32) -> Vec<Answer> {
    let mut answers = Vec::new();
    for _ in 0..1_000_000 {
        finder.step(budget, &mut answers);
        if !answers.is_empty() {
            return answers;
        }
    }
    panic!("no answer came");
}

fn prepared(grid: Grid) -> Pathfinder {
    let mut finder = Pathfinder::new(grid);
    finder.step(u32::MAX, &mut Vec::new());
    assert!(finder.is_idle());
    finder
}

fn assert_walkable(grid: &Grid, route: &Route, start: IVec2, goals: &[IVec2]) {
    let cells = route.cells();
    assert_eq!([cells[0], cells[cells.len() - 1]], [start, goals[route.goal()]]);
    let steps = cells.array_windows().map(|&[from, to]| step_cost(grid, from, to).unwrap());
    assert!((steps.sum::<f64>() - route.cost()).abs() < 1e-6);
}

fn assert_cheapest(grid: &Grid, routes: &[Route], start: IVec2, goals: &[IVec2], all: bool) {
    let mut expected: Vec<_> = slow_costs(grid, start, goals).into_iter().flatten().collect();
    expected.sort_by(f64::total_cmp);
    expected.truncate(if all { usize::MAX } else { 1 });
    assert_eq!(routes.len(), expected.len());
    for (route, cost) in routes.iter().zip(expected) {
        assert_walkable(grid, route, start, goals);
        assert!((route.cost() - cost).abs() <= cost * 3e-6, "{} for {cost}", route.cost());
    }
}

#[test]
fn routes_are_the_cheapest_however_the_town_has_changed() {
    for seed in 0..120 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let (mut finder, weights) = any_town(rng);
        for _ in 0..12 {
            // Landmarks are caught in every state: missing, half mended and ready.
            finder.step([0, 3000, u32::MAX][rng.usize(..3)], &mut Vec::new());
            for _ in 0..rng.u32(..4) {
                build_something(rng, &mut finder, weights);
            }
            let start = any_cell(rng, finder.grid());
            let many: Vec<_> = (0..rng.u32(1..6)).map(|_| any_cell(rng, finder.grid())).collect();
            let kind = rng.usize(..3);
            let goal = [Goal::One(many[0]), Goal::Nearest(&many), Goal::All(&many)][kind];
            finder.request(start, goal, 0).unwrap();
            let routes = &next_answers(&mut finder, [1, 200, 100_000][rng.usize(..3)])[0].routes;
            let goals = if kind == 0 { &many[..1] } else { &many };
            assert_cheapest(finder.grid(), routes, start, goals, kind == 2);
        }
    }
}

#[test]
fn a_route_suits_the_grid_at_delivery_though_it_changed_mid_search() {
    for seed in 0..150 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let (mut finder, weights) = any_town(rng);
        finder.step(u32::MAX, &mut Vec::new());
        for round in 0..6 {
            let [start, goal] = [(); 2].map(|()| any_cell(rng, finder.grid()));
            finder.request(start, Goal::One(goal), 0).unwrap();
            // Walls may come for ever. Other edits are promised only three new searches.
            let (mut edits_left, weights) =
                if round == 5 { (99, &[WALL][..]) } else { (3, weights) };
            let mut answers = Vec::new();
            while answers.is_empty() {
                if edits_left > 0 && rng.u32(..4) == 0 {
                    edits_left -= 1;
                    build_something(rng, &mut finder, weights);
                }
                finder.step(40, &mut answers);
            }
            assert_cheapest(finder.grid(), &answers[0].routes, start, &[goal], false);
        }
    }
}

#[test]
fn endless_roadworks_do_not_starve_a_search() {
    let rng = &mut Rng::with_seed(1);
    let mut finder = prepared(Grid::filled([60, 60], Moves::Eight, 3).unwrap());
    let (start, goal) = (IVec2::ZERO, IVec2::new(59, 40));
    finder.request(start, Goal::One(goal), 0).unwrap();
    let mut answers = Vec::new();
    let frames = (0..5000).position(|_| {
        finder.set_weight(any_cell(rng, finder.grid()), rng.u8(1..6)).unwrap();
        finder.step(300, &mut answers);
        !answers.is_empty()
    });
    assert!(frames > Some(3));
    assert_walkable(finder.grid(), &answers[0].routes[0], start, &[goal]);
}

#[test]
fn a_goal_that_is_walled_in_is_answered_ahead_of_the_queue() {
    let mut finder = prepared(Grid::filled([200, 200], Moves::Eight, 1).unwrap());
    finder.fill([100, 100], [5, 5], WALL).unwrap();
    finder.set_weight([102, 102], 1).unwrap();
    for _ in 0..50 {
        finder.request([0, 0], Goal::One([199, 150].into()), 9).unwrap();
    }
    let hopeless = finder.request([0, 0], Goal::One([102, 102].into()), 0).unwrap();
    let mut answers = Vec::new();
    finder.step(2000, &mut answers);
    assert_eq!(answers[0], Answer { ticket: hopeless, routes: Vec::new() });
    assert!(finder.waiting() > 40);
}

#[test]
fn requests_go_by_priority_then_by_age_and_cancelled_ones_get_no_answer() {
    let mut finder = prepared(Grid::filled([90, 90], Moves::Four, 1).unwrap());
    let (goal, mut answers) = (Goal::One([89, 89].into()), Vec::new());
    let begun = finder.request([0, 0], goal, 0).unwrap();
    finder.step(60, &mut answers);
    let later =
        [0, 5, -128, 127, 5].map(|priority| finder.request([0, 0], goal, priority).unwrap());
    assert!(finder.cancel(later[4]) && !finder.cancel(later[4]));
    finder.step(u32::MAX, &mut answers);
    let order: Vec<_> = answers.iter().map(|answer| answer.ticket).collect();
    assert_eq!(order, [later[3], later[1], begun, later[0], later[2]]);

    let halfway = finder.request([0, 0], goal, 0).unwrap();
    finder.step(60, &mut answers);
    assert!(finder.cancel(halfway) && finder.is_idle());
}

#[test]
fn urgent_requests_in_every_frame_do_not_starve_a_long_search() {
    let mut finder = prepared(Grid::filled([300, 300], Moves::Eight, 1).unwrap());
    let long = finder.request([0, 0], Goal::One([299, 200].into()), 0).unwrap();
    let mut answers = Vec::new();
    for _ in 0..60 {
        finder.request([5, 5], Goal::One([5, 5].into()), 1).unwrap();
        finder.step(300, &mut answers);
    }
    assert!(answers.iter().any(|answer| answer.ticket == long));
}

#[test]
fn a_walker_learns_of_a_wall_ahead_but_not_of_one_behind() {
    let mut finder = prepared(Grid::filled([10, 10], Moves::Eight, 1).unwrap());
    finder.request([0, 0], Goal::One([9, 9].into()), 0).unwrap();
    let mut route = next_answers(&mut finder, DEFAULT_BUDGET).remove(0).routes.remove(0);
    assert_eq!(route.cut_at(finder.grid(), 0), None);
    finder.set_weight([2, 2], WALL).unwrap();
    assert_eq!(route.cut_at(finder.grid(), 3), None);
    assert_eq!(route.cut_at(finder.grid(), 0), Some(2));
    // This one is beside the route, but the step to 6, 6 would cut its corner.
    finder.set_weight([6, 5], WALL).unwrap();
    assert_eq!(route.cut_at(finder.grid(), 3), Some(6));
    assert_eq!(route.cut_at(finder.grid(), 99), None);
}

#[test]
fn a_goal_that_is_listed_twice_gets_a_route_for_each_listing() {
    let mut finder = prepared(Grid::filled([9, 1], Moves::Four, 1).unwrap());
    let goals = [8, 0, 8, 3].map(|x| IVec2::new(x, 0));
    finder.request([0, 0], Goal::All(&goals), 0).unwrap();
    let routes = next_answers(&mut finder, 10).remove(0).routes;
    let reached: Vec<_> = routes.iter().map(|route| (route.goal(), route.cost())).collect();
    assert_eq!(reached, [(1, 0.0), (3, 3.0), (0, 8.0), (2, 8.0)]);
}

#[test]
fn bad_input_is_an_error_and_changes_nothing() {
    let grid = |size| Grid::filled(size, Moves::Eight, 1);
    assert_eq!(grid([0, 4]).err(), Some(Error::Size(0, 4)));
    assert_eq!(grid([MAX_SIDE + 1, u32::MAX]).err(), Some(Error::Size(MAX_SIDE + 1, u32::MAX)));
    let short = Grid::new([2, 2], Moves::Four, vec![1; 3]);
    assert_eq!(short.err(), Some(Error::Weights { cells: 4, weights: 3 }));

    let mut finder = prepared(grid([8, 6]).unwrap());
    let error = finder.request([-1, 0], Goal::One(IVec2::ZERO), 0).unwrap_err();
    assert_eq!(error.to_string(), "Cell -1, 0 is off the grid, which runs from 0, 0 to 7, 5.");
    assert!(finder.request([0, 0], Goal::All(&[IVec2::ZERO, IVec2::MAX]), 0).is_err());
    assert!(finder.fill([4, 4], [2, 3], WALL).is_err());
    assert!(finder.fill([4, 4], [u32::MAX, 1], WALL).is_err());
    let crowd = vec![IVec2::ZERO; MAX_GOALS + 1];
    assert_eq!(finder.request([0, 0], Goal::All(&crowd), 0), Err(Error::TooManyGoals(crowd.len())));
    assert!(finder.is_idle() && finder.grid().weight([4, 4]) == Ok(1));
}

#[test]
fn routes_are_the_cheapest_across_plains_too_wide_for_one_jump() {
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let size = if seed % 2 == 0 { [1400, 5] } else { [5, 1400] };
        let moves = if seed < 4 { Moves::Four } else { Moves::Eight };
        let mut finder = Pathfinder::new(Grid::filled(size, moves, 3).unwrap());
        (0..2).for_each(|_| build_something(rng, &mut finder, &[WALL, 1]));
        for _ in 0..3 {
            let [start, goal] = [(); 2].map(|()| any_cell(rng, finder.grid()));
            finder.request(start, Goal::One(goal), 0).unwrap();
            let routes = &next_answers(&mut finder, DEFAULT_BUDGET)[0].routes;
            assert_cheapest(finder.grid(), routes, start, &[goal], false);
        }
    }
}

#[test]
fn a_wall_across_a_large_field_parts_it_unless_it_has_a_gap() {
    let mut finder = prepared(Grid::filled([400, 400], Moves::Eight, 1).unwrap());
    for (top, rows, routes) in [(1, 198, 1), (200, 200, 1), (199, 1, 1), (0, 1, 0)] {
        finder.fill([200, top], [1, rows], WALL).unwrap();
        finder.request([0, 399], Goal::All(&[[399, 399].into(), [199, 0].into()]), 0).unwrap();
        assert_eq!(next_answers(&mut finder, u32::MAX)[0].routes.len(), routes + 1);
    }
}
