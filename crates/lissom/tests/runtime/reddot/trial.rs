//! Random operations on a random table, with every update compared against the model.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use lissom::reddot::{Dot, RedDots, RefreshType, Row, Settings, Show, State, UpdateType, View};

use super::model::{Model, Place};

const DAY_S: i64 = 86_400;

/// What checks read, and the log of their runs.
struct World {
    model: Model,
    checked: RefCell<Vec<Place>>,
}

struct Trial {
    rng: Rng,
    dots: RedDots<World>,
    world: World,
    views: Vec<(View, Place)>,
    shown: HashMap<Place, State>,
    stored_marks: Option<String>,
}

/// Counts each wrong state, wrong or missing notice, and check that ran twice or when it must not.
pub fn mismatches(seed: u64, operations: usize) -> usize {
    let mut trial = Trial::new(seed);
    let mut wrong = 0;
    for left in (0..operations).rev() {
        trial.operate();
        if left == 0 || trial.rng.u8(..6) == 0 {
            wrong += trial.update();
        }
    }
    wrong
}

fn address((row, keys): &Place) -> String {
    keys.iter().fold(row.to_string(), |address, key| format!("{address}\t{key}"))
}

fn random_model(rng: &mut Rng) -> Model {
    use RefreshType::*;
    let mut model = Model { day: 20_000, ..Model::default() };
    let shares_one_in = rng.u8(2..12);
    for at in 0..rng.usize(4..24) {
        let inside = |row: usize| {
            [&model.lists_above[row][..], &[row][..usize::from(model.rows[row].keyed)]].concat()
        };
        let mut parents = Vec::from_iter((at > 0 && rng.u8(..20) > 0).then(|| rng.usize(..at)));
        let lists = parents.first().map_or(Vec::new(), |&parent| inside(parent));
        while !parents.is_empty() && rng.u8(..shares_one_in) == 0 {
            parents
                .extend(Some(rng.usize(..at)).filter(|&other| lists.starts_with(&inside(other))));
        }
        rng.shuffle(&mut parents);
        model.rows.push(Row {
            parents: parents.iter().map(usize::to_string).collect(),
            update_type: if rng.u8(..10) == 0 { UpdateType::Server } else { UpdateType::Client },
            refresh_type: *[Login, Day, Week].get(rng.usize(..12)).unwrap_or(&Live),
            function_id: ["a", "b", "c"].get(rng.usize(..15)).unwrap_or(&"").to_string(),
            show_type: ["0", "1", "2", "3"].get(rng.usize(..10)).unwrap_or(&"-1").to_string(),
            keyed: lists.len() < 2 && rng.u8(..7) == 0,
            ..Row::new(at)
        });
        model.parents.push(parents);
        model.lists_above.push(lists);
    }
    model
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let model = random_model(&mut rng);
        let mut rows = model.rows.clone();
        rng.shuffle(&mut rows);
        let mut dots = RedDots::new(rows.into_iter().collect(), Settings::default()).unwrap();
        dots.login("ada", None).unwrap();
        let check = |world: &World, dot: &Dot| {
            let place: Place =
                (dot.id().parse().unwrap(), dot.keys().flat_map(str::parse).collect());
            world.checked.borrow_mut().push(place.clone());
            world.model.answers.get(&place).copied().unwrap_or_default()
        };
        for row in (0..model.rows.len()).filter(|row| !model.parents.concat().contains(row)) {
            dots.bind(row, check).unwrap();
        }
        let world = World { model, checked: RefCell::default() };
        Self { rng, dots, world, views: Vec::new(), shown: HashMap::new(), stored_marks: None }
    }

    fn operate(&mut self) {
        let Self { rng, dots, world: World { model, .. }, .. } = self;
        let places = model.places();
        let pick = |rng: &mut Rng, suits: &dyn Fn(&Place) -> bool| {
            rng.choice(places.iter().filter(|place| suits(place)).collect::<Vec<_>>()).cloned()
        };
        let any = places[rng.usize(..places.len())].clone();
        let state = State { count: rng.u32(..4), show: Show(rng.u32(..4)) };
        match rng.u8(..100) {
            0..45 if let Some(leaf) = pick(rng, &|place| model.is_leaf(place)) => {
                model.answers.insert(leaf.clone(), state);
                let mut refreshed = leaf;
                while let Some(parent) =
                    rng.choice(model.parents_of(&refreshed)).filter(|_| rng.u8(..4) == 0)
                {
                    refreshed = parent;
                }
                refreshed.1.truncate(rng.usize(..6));
                dots.refresh(address(&refreshed)).unwrap();
            }
            45..62 if let Some(list) = pick(rng, &|place| model.is_list(place)) => {
                self.change_keys(&list)
            }
            62..68 => {
                let (feature, is_locked) = (["a", "b", "c"][rng.usize(..3)], rng.u8(..3) == 0);
                model.locked.remove(feature);
                model.locked.extend(is_locked.then(|| feature.to_owned()));
                dots.set_locked(feature, is_locked);
            }
            68..74 => {
                let seen =
                    if model.is_list(&any) { model.children(&any) } else { vec![any.clone()] };
                model.marks.extend(seen.into_iter().map(|place| (place, model.day)));
                dots.seen(address(&any), model.day * DAY_S).unwrap();
            }
            74..78 => model.day += rng.i64(1..4),
            78..84 if let Some(place) = pick(rng, &|place| model.is_the_servers(place.0)) => {
                dots.server_says(address(&place), state).unwrap();
                model.server.insert(place, state);
            }
            84..88 => {
                model.with_data.extend(model.subtree(&any));
                dots.data_arrived(address(&any)).unwrap();
            }
            88 => {
                self.stored_marks = dots.marks().or(self.stored_marks.take());
                dots.login("ada", self.stored_marks.as_deref()).unwrap();
                model
                    .marks
                    .retain(|(row, _), _| model.rows[*row].refresh_type != RefreshType::Login);
                (model.server, model.with_data) = Default::default();
            }
            89..95 => self.views.push((dots.subscribe(address(&any)).unwrap(), any)),
            95.. if !self.views.is_empty() => {
                dots.unsubscribe(self.views.swap_remove(rng.usize(..self.views.len())).0)
            }
            _ => dots.refresh(address(&any)).unwrap(),
        }
    }

    fn change_keys(&mut self, list: &Place) {
        let Self { rng, dots, world: World { model, .. }, .. } = self;
        let before = model.keys.get(list).cloned().unwrap_or_default();
        let (mut after, key) = (before.clone(), rng.u8(..4));
        match rng.u8(..4) {
            0 => dots.remove_key(address(list), after.take(&key).unwrap_or(key)),
            1 => {
                after = (0..4).filter(|_| rng.bool()).collect();
                dots.set_keys(address(list), &after)
            }
            _ => dots.add_key(address(list), after.replace(key).unwrap_or(key)),
        }
        .unwrap();
        let item = |key: &u8| (list.0, [&list.1[..], &[*key]].concat());
        for gone in
            before.difference(&after).flat_map(|key| model.subtree(&item(key))).collect::<Vec<_>>()
        {
            model.keys.remove(&gone);
            model.server.remove(&gone);
            model.with_data.remove(&gone);
        }
        model.keys.insert(list.clone(), after.clone());
        for new in
            after.difference(&before).flat_map(|key| model.subtree(&item(key))).collect::<Vec<_>>()
        {
            if model.parents_of(&new).iter().any(|parent| model.with_data.contains(parent)) {
                model.with_data.insert(new);
            }
        }
    }

    fn update(&mut self) -> usize {
        let model = &self.world.model;
        let now: HashMap<_, _> =
            model.recompute().into_iter().map(|(at, lit)| (at, lit.state())).collect();
        let updated = self.dots.update(&self.world, model.day * DAY_S + self.rng.i64(0..DAY_S));
        let mut wrong = updated.faults.len();

        let of =
            |states: &HashMap<Place, State>, place| states.get(place).copied().unwrap_or_default();
        let changed =
            self.views.iter().filter(|(_, place)| of(&self.shown, place) != of(&now, place));
        let expected: HashMap<_, _> =
            changed.map(|(view, place)| (*view, of(&now, place))).collect();
        wrong += updated.changes.len().abs_diff(expected.len());
        wrong += updated
            .changes
            .iter()
            .filter(|told| expected.get(&told.view) != Some(&told.state))
            .count();

        let mut once = BTreeSet::new();
        for place in self.world.checked.take() {
            let is_barred =
                model.is_closed(place.0) || model.is_waiting(&place) || !now.contains_key(&place);
            wrong += usize::from(is_barred || !once.insert(place));
        }
        let places = now.keys().chain(self.shown.keys().filter(|place| !now.contains_key(*place)));
        wrong +=
            places.filter(|place| self.dots.state(address(place)) != Ok(of(&now, place))).count();
        self.shown = now;
        wrong
    }
}
