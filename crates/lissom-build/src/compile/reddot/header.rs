//! Finds the row that names a table's columns.

use super::super::spreadsheet::{Line, Sheet};
use super::cells::fold;

/// Titles and notes may come first.
pub(super) const LINES_TO_SEARCH: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Id,
    Name,
    Parent,
    UpdateType,
    RefreshType,
    FunctionId,
    Priority,
    ShowType,
    Keyed,
}
use Column::*;

/// In the order of [`Column`]: its name, and the others that it goes by.
const NAMES: [(Column, &str, &[&str]); 9] = [
    (Id, "id", &["reddotid", "红点id"]),
    (Name, "name", &["名称", "名字"]),
    (Parent, "parent", &["parents", "parentid", "parentids", "父节点", "父节点id"]),
    (UpdateType, "update_type", &["更新类型"]),
    (RefreshType, "refresh_type", &["刷新类型"]),
    (FunctionId, "function_id", &["funcid", "功能id"]),
    (Priority, "priority", &["优先级"]),
    (ShowType, "show_type", &["显示类型"]),
    (Keyed, "keyed", &[]),
];

impl Column {
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }
}

pub(super) struct Header {
    /// Its place among the sheet's lines.
    pub line: usize,
    /// By [`Column`]: where each is in the sheet.
    places: [Option<usize>; 9],
    /// Columns that are there twice, or misspelt, and so would be taken for absent.
    pub mistakes: Vec<String>,
}

impl Header {
    /// The row with an id, a parent and the most other columns. Of equals, the first.
    pub fn find(sheet: &Sheet) -> Option<Self> {
        let lines = sheet.lines.iter().take(LINES_TO_SEARCH).enumerate();
        let headers = lines.map(|(at, line)| Self::read(at, line));
        headers
            .filter(|header| header.has(Id) && header.has(Parent))
            .rev()
            .max_by_key(Self::columns)
    }

    /// The number of columns that it has.
    pub fn columns(&self) -> usize {
        self.places.iter().flatten().count()
    }

    /// Whether it could hardly be anything but red dots. Menus and skills have ids and parents too.
    pub fn is_distinctive(&self) -> bool {
        [UpdateType, RefreshType, ShowType].into_iter().filter(|&column| self.has(column)).count()
            >= 2
    }

    /// Empty if the column is absent.
    pub fn cell<'a>(&self, line: &'a Line, column: Column) -> &'a str {
        self.places[column as usize].map_or("", |place| line.cell(place))
    }

    /// Whether a line is the same header again, as on each page of a printed table.
    pub fn is_repeated_by(&self, line: &Line) -> bool {
        [Id, Parent]
            .into_iter()
            .all(|column| exact(&title(self.cell(line, column))) == Some(column))
    }

    fn has(&self, column: Column) -> bool {
        self.places[column as usize].is_some()
    }

    fn read(at: usize, line: &Line) -> Self {
        let mut header = Self { line: at, places: [None; 9], mistakes: Vec::new() };
        // Luban takes a column out of use with a `#`. In the first, one marks the whole row.
        let cells = line.cells.iter().filter(|(place, text)| *place == 0 || !text.starts_with('#'));
        let titles: Vec<_> = cells.map(|(place, text)| (*place, text, title(text))).collect();
        for (place, _, title) in &titles {
            if let Some(column) = exact(title)
                && header.places[column as usize].replace(*place).is_some()
                && column != Name
            {
                header
                    .mistakes
                    .push(format!("it has the column {} twice. Remove one.", column.name()));
            }
        }
        for (place, text, title) in titles.iter().filter(|(.., title)| exact(title).is_none()) {
            let is_near = |name: &str| strsim::osa_distance(title, &fold(name)) <= name.len() / 5;
            if let Some(&(column, name, _)) = NAMES[UpdateType as usize..Keyed as usize]
                .iter()
                .find(|(column, name, _)| !header.has(*column) && is_near(name))
            {
                header.places[column as usize] = Some(*place);
                header
                    .mistakes
                    .push(format!("it has the column {text}. Is that {name}? Rename it."));
            }
        }
        header
    }
}

/// A column's name, without a type or an option such as Luban's `parent#sep=;`.
fn title(text: &str) -> String {
    fold(
        text.trim_start_matches('#')
            .split(['#', '&', ':', '(', '（', '[', '\n'])
            .next()
            .unwrap_or(""),
    )
}

fn exact(title: &str) -> Option<Column> {
    let is_called = |name: &str| name.chars().filter(|&letter| letter != '_').eq(title.chars());
    NAMES
        .iter()
        .find(|(_, name, others)| is_called(name) || others.contains(&title))
        .map(|found| found.0)
}
