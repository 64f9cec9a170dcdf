//! Reads the Moving AI Lab's maps and scenarios.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lissom::path::{Grid, IVec2, Moves, WALL};

#[derive(Clone, Copy)]
pub struct Trip {
    pub start: IVec2,
    pub goal: IVec2,
    /// The cost of the cheapest route.
    pub cost: f64,
}

pub struct Scenario {
    pub name: String,
    pub grid: Grid,
    pub trips: Vec<Trip>,
}

/// Takes pairs of a map and its scenario, or folders that hold each `X.map` with its `X.map.scen`.
pub fn load_all(inputs: &[PathBuf]) -> Result<Vec<Scenario>> {
    if inputs.is_empty() {
        let data = crate::public_data().context(
            "name a MAP and its SCEN, or a folder of them, from the Moving AI Lab's grid benchmarks",
        )?;
        return load_all(&[data.join("movingai")]);
    }
    if inputs.iter().all(|input| input.is_dir()) {
        let files =
            inputs.iter().flat_map(|input| walkdir::WalkDir::new(input).sort_by_file_name());
        let paths = files.flatten().map(walkdir::DirEntry::into_path);
        let scenarios =
            paths.filter(|path| path.extension().is_some_and(|ending| ending == "scen"));
        return scenarios.map(|path| load(&path.with_extension(""), &path)).collect();
    }
    let (pairs, []) = inputs.as_chunks() else { bail!("give each MAP with its SCEN") };
    pairs.iter().map(|[map, scenario]| load(map, scenario)).collect()
}

fn load(map: &Path, scenario: &Path) -> Result<Scenario> {
    let read =
        |path| std::fs::read_to_string(path).with_context(|| format!("cannot read {path:?}"));
    let grid = parse_map(&read(map)?).with_context(|| format!("{map:?} is no Moving AI map"))?;
    let trips = read(scenario)?
        .lines()
        .skip(1)
        .filter(|line| !line.trim().is_empty())
        .map(|line| {
            parse_trip(line).with_context(|| format!("{scenario:?} has a bad line: {line}"))
        })
        .collect::<Result<Vec<_>>>()?;
    ensure!(!trips.is_empty(), "{scenario:?} has no trips");
    let name = map.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    Ok(Scenario { name, grid, trips })
}

fn parse_map(text: &str) -> Option<Grid> {
    let rows: Vec<_> = text.lines().skip(4).filter(|row| !row.is_empty()).collect();
    let cells = rows.iter().flat_map(|row| row.bytes());
    let weights = cells.map(|cell| if b".GS".contains(&cell) { 1 } else { WALL }).collect();
    Grid::new([rows.first()?.len() as u32, rows.len() as u32], Moves::Eight, weights).ok()
}

fn parse_trip(line: &str) -> Option<Trip> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let [.., start_x, start_y, goal_x, goal_y, cost] = fields.as_slice() else { return None };
    let cell = |x: &str, y: &str| Some(IVec2::new(x.parse().ok()?, y.parse().ok()?));
    Some(Trip {
        start: cell(start_x, start_y)?,
        goal: cell(goal_x, goal_y)?,
        cost: cost.parse().ok()?,
    })
}

/// Every cell, row by row.
pub fn cells(grid: &Grid) -> impl Iterator<Item = IVec2> + use<> {
    let size = grid.size();
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

pub fn weights(grid: &Grid) -> Vec<u8> {
    cells(grid).flat_map(|cell| grid.weight(cell)).collect()
}
