//! Red dots the slow and obvious way: every state is worked out afresh from everything.

use std::collections::{BTreeSet, HashMap};

use lissom::reddot::{RefreshType, Row, Show, State, UpdateType};

/// A row, and its keys. A keyed row without its own key is the list as a whole.
pub type Place = (usize, Vec<u8>);

#[derive(Default)]
pub struct Model {
    pub rows: Vec<Row>,
    pub parents: Vec<Vec<usize>>,
    /// The keyed rows above each row, outermost first.
    pub lists_above: Vec<Vec<usize>>,
    pub keys: HashMap<Place, BTreeSet<u8>>,
    pub answers: HashMap<Place, State>,
    pub server: HashMap<Place, State>,
    pub with_data: BTreeSet<Place>,
    /// The day on which each was seen.
    pub marks: HashMap<Place, i64>,
    pub locked: BTreeSet<String>,
    pub day: i64,
}

/// How a dot looks, and what lights it, with each one's count.
#[derive(Clone, Default)]
pub struct Lit(Show, BTreeSet<(Place, u32)>);

impl Lit {
    pub fn state(&self) -> State {
        match self.1.iter().map(|(_, count)| count).sum() {
            0 => State::DARK,
            count => State { count, show: self.0 },
        }
    }
}

impl Model {
    /// Every dot that exists, parents first.
    pub fn places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for row in 0..self.rows.len() {
            for place in self.instances(row, &[]) {
                places.extend([place.clone()].into_iter().chain(self.items(&place)));
            }
        }
        places
    }

    pub fn recompute(&self) -> HashMap<Place, Lit> {
        let mut all = HashMap::new();
        for place in self.places().into_iter().rev() {
            let lit = self.light(&place, &all);
            all.insert(place, lit);
        }
        all
    }

    pub fn is_list(&self, (row, keys): &Place) -> bool {
        self.rows[*row].keyed && keys.len() == self.lists_above[*row].len()
    }

    pub fn is_leaf(&self, place: &Place) -> bool {
        !self.is_list(place) && self.parents.iter().all(|parents| !parents.contains(&place.0))
    }

    pub fn is_closed(&self, row: usize) -> bool {
        let parents = &self.parents[row];
        self.locked.contains(&self.rows[row].function_id)
            || (!parents.is_empty() && parents.iter().all(|&parent| self.is_closed(parent)))
    }

    pub fn is_the_servers(&self, row: usize) -> bool {
        self.rows[row].update_type == UpdateType::Server
            || self.parents[row].iter().any(|&parent| self.is_the_servers(parent))
    }

    pub fn is_waiting(&self, place: &Place) -> bool {
        self.is_the_servers(place.0) && !self.with_data.contains(place)
    }

    pub fn children(&self, place: &Place) -> Vec<Place> {
        if self.is_list(place) {
            return self.items(place);
        }
        let rows = (0..self.rows.len()).filter(|&row| self.parents[row].contains(&place.0));
        rows.flat_map(|row| self.instances(row, &place.1)).collect()
    }

    pub fn parents_of(&self, place @ (row, keys): &Place) -> Vec<Place> {
        if self.rows[*row].keyed && !self.is_list(place) {
            return vec![(*row, keys[..keys.len() - 1].to_vec())];
        }
        let depth = |row: usize| self.lists_above[row].len() + usize::from(self.rows[row].keyed);
        self.parents[*row].iter().map(|&parent| (parent, keys[..depth(parent)].to_vec())).collect()
    }

    pub fn subtree(&self, place: &Place) -> BTreeSet<Place> {
        let below = self.children(place).into_iter().flat_map(|child| self.subtree(&child));
        below.chain([place.clone()]).collect()
    }

    fn items(&self, list: &Place) -> Vec<Place> {
        let keys = self.keys.get(list).into_iter().flatten();
        keys.map(|&key| (list.0, [&list.1[..], &[key]].concat())).collect()
    }

    /// A row's dots whose keys start with these.
    fn instances(&self, row: usize, keys: &[u8]) -> Vec<Place> {
        let Some(&list) = self.lists_above[row].get(keys.len()) else {
            return vec![(row, keys.to_vec())];
        };
        let items = self.items(&(list, keys.to_vec()));
        items.iter().flat_map(|(_, keys)| self.instances(row, keys)).collect()
    }

    fn is_quiet(&self, place: &Place) -> bool {
        self.marks.get(place).is_some_and(|&day| match self.rows[place.0].refresh_type {
            RefreshType::Live => false,
            RefreshType::Login => true,
            RefreshType::Day => day == self.day,
            // Day 4 was a Monday.
            RefreshType::Week => (day - 4) / 7 == (self.day - 4) / 7,
        })
    }

    fn light(&self, place: &Place, below: &HashMap<Place, Lit>) -> Lit {
        if self.is_closed(place.0) || self.is_quiet(place) {
            return Lit::default();
        }
        let said = match self.server.get(place) {
            Some(state) if self.is_waiting(place) => Some(*state),
            _ if !self.is_leaf(place) => None,
            _ if self.is_waiting(place) => Some(State::DARK),
            _ => Some(self.answers.get(place).copied().unwrap_or_default()),
        };
        let mut lit = Lit::default();
        match said {
            Some(state) => lit = Lit(state.show, [(place.clone(), state.count)].into()),
            None => {
                let children = self.children(place).into_iter().map(|child| &below[&child]);
                for child in children.filter(|child| child.state().is_lit()) {
                    lit.0 = Show(lit.0.0.max(child.0.0));
                    lit.1.extend(child.1.iter().cloned());
                }
            }
        }
        match self.rows[place.0].show_type.parse() {
            Ok(code) if !self.is_list(place) => Lit(Show(code), lit.1),
            _ => lit,
        }
    }
}
