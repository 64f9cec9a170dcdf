//! What a table says of each dot, worked out once.

use lissom_format::reddot::{Names, RefreshType, Row, Table, UpdateType};

use super::address::{count_keys, split};
use super::circuit::{Glow, Wiring};
use super::{Error, Result, Settings, Show, ShowType, State};

/// Ranks are stored in a byte, and every dot has a tally for each.
const MAX_SHOW_TYPES: usize = 64;
/// Ids below this are found by index, which is far quicker than by their digits.
const NUMBERED_IDS: u32 = 1 << 17;
const UNKNOWN_SHOW_TYPE: &str = "has a show type that the settings lack. Add it to them.";

/// A row of the table. A keyed row gives two: the list as a whole, and next after it, its items.
#[derive(Default)]
pub(super) struct Node {
    row: u32,
    pub parents: Vec<u32>,
    /// The list whose every item has one of these, unless there is only one.
    pub list: Option<u32>,
    /// Its place among the members of that list, or else its entry.
    pub place: u32,
    /// For a list: the nodes that each item has, parents first.
    pub members: Vec<u32>,
    /// The number of keys in its address.
    pub keys: u32,
    pub is_list: bool,
    /// Whether it, or any dot above it, is the server's to judge until its data arrives.
    pub awaits_data: bool,
    pub refresh_type: RefreshType,
    pub priority: i32,
    /// The number of its `function_id`, if it has one.
    pub feature: Option<u32>,
    pub wiring: Wiring,
}

pub(super) struct Shape {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    /// The nodes that are in no list.
    pub members: Vec<u32>,
    /// By rank.
    pub show_types: Vec<ShowType>,
    pub lowest_priority_first: bool,
    /// A number for each `function_id`, from 0, and the first row that has it.
    features: Names,
    pub row_of_feature: Vec<u32>,
    /// By id, for small numbers that are in no list: the entry, which is the same for every player.
    numbered: Vec<u32>,
    rows: Vec<Row>,
    /// The row with each id, and the first node of each row.
    by_id: Names,
    node_of_row: Vec<u32>,
}

impl Shape {
    pub fn new(table: Table, settings: Settings) -> Result<Self> {
        let mut links = table.links().map_err(|problems| Error::Table {
            row: problems[0].row as u32 + 1,
            flaw: problems[0].flaw.clone(),
        })?;
        let mut shape = Self {
            nodes: Vec::with_capacity(table.rows.len()),
            members: Vec::new(),
            show_types: settings.show_types,
            lowest_priority_first: settings.lowest_priority_first,
            features: Names::default(),
            row_of_feature: Vec::new(),
            numbered: Vec::new(),
            node_of_row: vec![0; table.rows.len()],
            rows: table.rows,
            by_id: links.by_id,
        };
        shape.check_show_types()?;
        for &at in &links.order {
            let (row, first) = (&shape.rows[at as usize], shape.nodes.len() as u32);
            let rank = shape.rank_named(&row.show_type);
            let rank = rank.ok_or_else(|| Error::dot(&row.id, UNKNOWN_SHOW_TYPE))?;
            let (is_list, refresh_type) = (row.keyed, row.refresh_type);
            shape.node_of_row[at as usize] = first;
            let mut parents = std::mem::take(&mut links.parents[at as usize]);
            for parent in &mut parents {
                let items = u32::from(shape.rows[*parent as usize].keyed);
                *parent = shape.node_of_row[*parent as usize] + items;
            }
            let list = links.list_above[at as usize].map(|list| shape.node_of_row[list as usize]);
            let mut node = shape.push(at, parents, list);
            if is_list {
                node.is_list = true;
                node = shape.push(at, vec![first], Some(first));
            }
            (node.wiring.fixed_rank, node.refresh_type) = (rank, refresh_type);
        }
        shape.find_leaks();
        shape.list_numbers();
        Ok(shape)
    }

    pub fn row(&self, node: &Node) -> &Row {
        &self.rows[node.row as usize]
    }

    /// The entry of a dot that is in no list, if its id is this number and that is small enough.
    #[inline]
    pub fn numbered(&self, id: u32) -> Option<u32> {
        self.numbered.get(id as usize)?.checked_sub(1)
    }

    /// The entry of a dot that is in no list.
    pub fn named(&self, id: &str) -> Option<u32> {
        let node = &self.nodes[self.node_of_row[self.row_named(id)? as usize] as usize];
        node.list.is_none().then_some(node.place)
    }

    fn row_named(&self, id: &str) -> Option<u32> {
        self.by_id.get(id, &|row| &self.rows[row as usize].id)
    }

    pub fn feature(&self, function_id: &str) -> Option<u32> {
        let row_of = |feature: u32| &self.rows[self.row_of_feature[feature as usize] as usize];
        self.features.get(function_id, &|feature| &row_of(feature).function_id)
    }

    /// Entries are stored from 1, so that a gap is 0.
    fn list_numbers(&mut self) {
        for (&node, entry) in self.members.iter().zip(1..) {
            let id = &self.rows[self.nodes[node as usize].row as usize].id;
            let is_as_printed = id == "0" || id.as_bytes()[0] > b'0';
            if let Ok(number @ ..NUMBERED_IDS) = id.parse::<u32>()
                && is_as_printed
            {
                self.numbered.resize(self.numbered.len().max(number as usize + 1), 0);
                self.numbered[number as usize] = entry;
            }
        }
    }

    /// Adds a node, which takes from its parents what they pass down.
    fn push(&mut self, row: u32, parents: Vec<u32>, list: Option<u32>) -> &mut Node {
        let level = self.nodes.len() as u32;
        let Row { update_type, mut priority, .. } = self.rows[row as usize];
        let function_id = &self.rows[row as usize].function_id;
        let mut feature = self.feature(function_id);
        if feature.is_none() && !function_id.is_empty() {
            let number = *feature.insert(self.row_of_feature.len() as u32);
            self.features.insert(function_id, number);
            self.row_of_feature.push(row);
        }
        let mut awaits_data = update_type == UpdateType::Server;
        let mut has_one_path = parents.len() <= 1;
        for &parent in &parents {
            let parent = &mut self.nodes[parent as usize];
            parent.wiring.is_leaf = false;
            has_one_path &= parent.wiring.has_one_path;
            awaits_data |= parent.awaits_data;
            if priority == 0 {
                priority = parent.priority;
            }
        }
        let (keys, members) = match list.map(|list| &mut self.nodes[list as usize]) {
            Some(list) => (list.keys + 1, &mut list.members),
            None => (0, &mut self.members),
        };
        let place = members.len() as u32;
        members.push(level);
        let wiring = Wiring { is_leaf: true, has_one_path, ..Wiring::default() };
        self.nodes.push_mut(Node {
            row,
            parents,
            list,
            place,
            keys,
            awaits_data,
            priority,
            feature,
            wiring,
            ..Node::default()
        })
    }

    /// Finds the nodes that some path from below goes around, by the dominator of each: the nearest
    /// node that all its paths go through (Cooper, Harvey and Kennedy, 2001). None is above the roots.
    fn find_leaks(&mut self) {
        let mut dominators: Vec<Option<u32>> = Vec::new();
        for node in &self.nodes {
            let meet = |mut one: Option<u32>, mut other: Option<u32>| {
                while one != other {
                    let lower = if one > other { &mut one } else { &mut other };
                    *lower = lower.and_then(|node| dominators[node as usize]);
                }
                one
            };
            let dominator = node.parents.iter().copied().map(Some).reduce(meet).flatten();
            dominators.push(dominator);
        }
        // Each becomes the highest dominator of any node at or below its own.
        for at in (0..self.nodes.len()).rev() {
            let (above, [node, ..]) = self.nodes.split_at_mut(at) else { continue };
            for &parent in &node.parents {
                above[parent as usize].wiring.is_leaky |= dominators[at] < Some(parent);
                dominators[parent as usize] = dominators[parent as usize].min(dominators[at]);
            }
        }
    }

    fn check_show_types(&self) -> Result {
        let is_first = |(rank, kind): (usize, &ShowType)| self.rank(kind.code) == Some(rank as u8);
        if self.show_types.len() > MAX_SHOW_TYPES
            || self.rank(Show::DOT).is_none()
            || !self.show_types.iter().enumerate().all(is_first)
        {
            return Err(Error::Invalid(
                "Give up to 64 show types, each once, with dot among them.",
            ));
        }
        Ok(())
    }

    #[inline]
    fn rank(&self, code: Show) -> Option<u8> {
        self.show_types.iter().position(|kind| kind.code == code).map(|rank| rank as u8)
    }

    /// The rank that a `show_type` fixes, if any; or nothing if it is unknown.
    fn rank_named(&self, text: &str) -> Option<Option<u8>> {
        let named = || self.show_types.iter().find(|kind| kind.name.eq_ignore_ascii_case(text));
        let code = match text {
            "-1" | "any" => return Some(None),
            "" => Show::DOT,
            _ => text.parse().ok().map(Show).or_else(|| Some(named()?.code))?,
        };
        self.rank(code).map(Some)
    }

    /// The node that an address names, and how many of its keys the address lacks.
    pub fn resolve(&self, address: &str) -> Result<(u32, u32)> {
        let found = self.row_named(split(address, 0).0);
        let row = found.ok_or_else(|| Error::dot(address, "is not in the table."))?;
        let first = self.node_of_row[row as usize];
        let (node, keys) = (&self.nodes[first as usize], count_keys(address));
        match node.keys.checked_sub(keys) {
            Some(lacking) => Ok((first, lacking)),
            None if node.is_list && keys == node.keys + 1 => Ok((first + 1, 0)),
            None => Err(Error::dot(address, "has more keys than it has keyed lists above it.")),
        }
    }

    #[inline]
    pub fn glow(&self, address: &str, State { count, show }: State) -> Result<Glow> {
        if count == 0 {
            return Ok(Glow::DARK);
        }
        let rank = self.rank(show).ok_or_else(|| Error::dot(address, UNKNOWN_SHOW_TYPE))?;
        Ok(Glow { count, rank })
    }

    #[inline]
    pub fn state(&self, Glow { count, rank }: Glow) -> State {
        if count == 0 {
            return State::DARK;
        }
        State { count, show: self.show_types[rank as usize].code }
    }
}
