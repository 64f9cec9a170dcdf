//! Checks that a table's rows form a hierarchy, and works out its order.

use super::{Names, Table, is_plain};

/// The most levels that a table may have.
pub const MAX_DEPTH: u32 = 200;

/// How the rows of a sound table hang together. Rows go by their positions.
#[derive(Clone, Debug, Default)]
pub struct Links {
    /// The row with each id.
    pub by_id: Names,
    /// Every row, with parents before their children, and siblings as in the table.
    pub order: Vec<u32>,
    /// Each row's parents, with none repeated.
    pub parents: Vec<Vec<u32>>,
    /// The nearest keyed row above each row.
    pub list_above: Vec<Option<u32>>,
}

/// Something that is wrong with a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The position of the row at fault.
    pub row: usize,
    /// What is wrong with it.
    pub flaw: Flaw,
}

/// What can be wrong with a row. Each starts with its id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// The id is empty, or has a control character.
    #[error("its id is empty, or has a tab or a line break.")]
    BadId,
    /// An earlier row has the same id.
    #[error("the id {0} is taken by an earlier row. Change one.")]
    Duplicate(String),
    /// No row has the parent's id, which is the second.
    #[error("{0} has the parent {1}, but no row has that id.")]
    MissingParent(String, String),
    /// The ids lead through their parents back to the first.
    #[error("its parents form a cycle: {0}. Change one.")]
    Cycle(String),
    /// It is more than [`MAX_DEPTH`] levels down.
    #[error("{0} is more than 200 levels down. Flatten the tree.")]
    TooDeep(String),
    /// It is below two keyed lists, of which neither is inside the other.
    #[error("{0} is below two separate keyed lists. Give each a row of its own.")]
    ListsApart(String),
}

impl Table {
    /// The table's structure, or its problems.
    pub fn links(&self) -> Result<Links, Vec<Problem>> {
        let mut links = Links {
            by_id: Names::with_capacity(self.rows.len()),
            parents: Vec::with_capacity(self.rows.len()),
            ..Links::default()
        };
        let mut problems = Vec::new();
        let id_of = |row: u32| self.rows[row as usize].id.as_str();
        let mut report = |row: usize, flaw| problems.push(Problem { row, flaw });
        for (at, row) in self.rows.iter().enumerate() {
            if !is_plain(&row.id) {
                report(at, Flaw::BadId);
            } else if links.by_id.get(&row.id, &id_of).is_some() {
                report(at, Flaw::Duplicate(row.id.clone()));
            } else {
                links.by_id.insert(&row.id, at as u32);
            }
            links.list_above.push(None);
        }
        let mut children: Vec<Vec<u32>> = self.rows.iter().map(|_| Vec::new()).collect();
        for (at, row) in self.rows.iter().enumerate() {
            let mut parents = Vec::new();
            for id in &row.parents {
                match links.by_id.get(id, &id_of) {
                    None => report(at, Flaw::MissingParent(row.id.clone(), id.clone())),
                    Some(parent) if children[parent as usize].last() == Some(&(at as u32)) => {}
                    Some(parent) => {
                        parents.push(parent);
                        children[parent as usize].push(at as u32);
                    }
                }
            }
            if parents.is_empty() {
                links.order.push(at as u32);
            }
            links.parents.push(parents);
        }
        if let Err((row, flaw)) = links.descend(self, &children) {
            report(row, flaw);
        }
        if problems.is_empty() { Ok(links) } else { Err(problems) }
    }
}

impl Links {
    /// Extends `order` from the roots. A row joins it once all its parents have.
    fn descend(&mut self, table: &Table, children: &[Vec<u32>]) -> Result<(), (usize, Flaw)> {
        let mut parents_placed = vec![0u32; children.len()];
        let mut depths = vec![0u32; children.len()];
        let mut next = 0;
        while let Some(&parent) = self.order.get(next) {
            next += 1;
            let is_keyed = table.rows[parent as usize].keyed;
            let list = if is_keyed { Some(parent) } else { self.list_above[parent as usize] };
            for &child in &children[parent as usize] {
                let (at, id) = (child as usize, || table.rows[child as usize].id.clone());
                depths[at] = depths[at].max(depths[parent as usize] + 1);
                if depths[at] >= MAX_DEPTH {
                    return Err((at, Flaw::TooDeep(id())));
                }
                if self.is_inside(list, self.list_above[at]) {
                    self.list_above[at] = list;
                } else if !self.is_inside(self.list_above[at], list) {
                    return Err((at, Flaw::ListsApart(id())));
                }
                parents_placed[at] += 1;
                if parents_placed[at] as usize == self.parents[at].len() {
                    self.order.push(child);
                }
            }
        }
        let is_left = |row: usize| (parents_placed[row] as usize) < self.parents[row].len();
        let Some(mut row) = (0..children.len()).find(|&row| is_left(row)) else { return Ok(()) };

        // Every row that is left has a parent that is left, so going up must end in a cycle.
        let up = |row: usize| {
            self.parents[row].iter().map(|&up| up as usize).find(|&up| is_left(up)).unwrap_or(row)
        };
        while std::mem::replace(&mut depths[row], u32::MAX) != u32::MAX {
            row = up(row);
        }
        let (mut cycle, mut at) = (table.rows[row].id.clone(), row);
        loop {
            at = up(at);
            cycle += " → ";
            cycle += &table.rows[at].id;
            if at == row {
                return Err((row, Flaw::Cycle(cycle)));
            }
        }
    }

    /// Whether one list is another or lies inside it. No list stands for the whole table.
    fn is_inside(&self, mut inner: Option<u32>, outer: Option<u32>) -> bool {
        while let Some(list) = inner.filter(|_| inner != outer) {
            inner = self.list_above[list as usize];
        }
        inner == outer
    }
}
