//! Turns the lines under a header into rows, and tells them from headings and notes.

use lissom_format::reddot::{RefreshType, Row, UpdateType};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::super::spreadsheet::{Line, Sheet};
use super::cells::{self, is_number, plain};
use super::header::{Column, Header};

/// A row, and where to find it.
pub(super) struct Draft<'a> {
    pub row: Row,
    pub sheet: &'a Sheet,
    pub line: &'a Line,
    pub mistakes: Vec<String>,
    /// Its parent cell, which can be read only once all ids are known.
    parents: &'a str,
    is_type_row: bool,
}

/// The rows of some sheets, in order.
pub(super) fn read<'a>(sheets: &'a [(Sheet, Header)]) -> Vec<Draft<'a>> {
    let mut drafts = Vec::new();
    for (sheet, header) in sheets {
        let lines = sheet.lines[header.line + 1..].iter();
        let lines = lines.filter(|line| !is_comment(header, line) && !header.is_repeated_by(line));
        drafts.extend(lines.filter_map(|line| draft(sheet, header, line)));
    }
    let ids = Ids::new(&drafts);
    for draft in &mut drafts {
        draft.row.parents = ids.parents(draft.parents);
    }
    drop_remarks(drafts, &ids)
}

/// Luban starts its own rows with `##`, and designers their notes with `#` or `//`, or rule a line.
fn is_comment(header: &Header, line: &Line) -> bool {
    if line.cells.iter().all(|(_, text)| !text.contains(char::is_alphanumeric)) {
        return true;
    }
    [line.cell(0), header.cell(line, Column::Id)]
        .into_iter()
        .any(|cell| (cell.starts_with('#') && !cells::is_spoilt(cell)) || cell.starts_with("//"))
}

fn draft<'a>(sheet: &'a Sheet, header: &Header, line: &'a Line) -> Option<Draft<'a>> {
    use Column::*;
    let cell = |column| header.cell(line, column);
    let telling = [Id, Parent, UpdateType, RefreshType, FunctionId, Priority, ShowType, Keyed];
    if telling.into_iter().all(|column| cell(column).is_empty()) {
        return None;
    }
    let mut mistakes = Vec::new();
    let name =
        cell(Name).replace(char::is_control, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    let mut row = Row { name: name.nfc().collect(), ..Row::new(plain(cell(Id))) };
    for column in telling {
        let text = cell(column);
        if cells::is_spoilt(text) {
            let advice = "Format the cell as text, and type it again";
            mistakes.push(format!("its {} shows as {text}. {advice}.", column.name()));
        } else if let Err(expected) = set(&mut row, column, text) {
            mistakes.push(format!("its {} is {text}. Write {expected}.", column.name()));
        }
    }
    let last_column = line.cells.last().map(|(column, _)| *column);
    if sheet.lines[header.line].width.is_some_and(|width| last_column >= Some(width)) {
        mistakes.push("it has more cells than the header. Part several parents with |.".into());
    }
    let is_type_row = cells::is_type(cell(Id));
    Some(Draft { row, sheet, line, mistakes, parents: cell(Parent), is_type_row })
}

fn set(row: &mut Row, column: Column, text: &str) -> Result<(), &'static str> {
    match column {
        Column::UpdateType => row.update_type = UpdateType::parse(&cells::word(text))?,
        Column::RefreshType => row.refresh_type = RefreshType::parse(&cells::word(text))?,
        Column::ShowType => row.show_type = cells::show_type(text)?,
        Column::Keyed => row.keyed = cells::flag(text)?,
        Column::FunctionId if !cells::is_nothing(&plain(text)) => row.function_id = plain(text),
        Column::Priority if !cells::word(text).is_empty() => {
            row.priority = plain(text).parse().or(Err("a whole number"))?
        }
        _ => {}
    }
    Ok(())
}

/// Leaves out titles, types and descriptions under the header, and notes among the rows.
///
/// A line with a word for its id may be a dot with a mistake, and losing that silently would be
/// worse than any message. So it goes only if it has no place in the tree and is unlike the rest.
fn drop_remarks<'a>(mut drafts: Vec<Draft<'a>>, ids: &Ids) -> Vec<Draft<'a>> {
    let sound = || drafts.iter().filter(|draft| draft.mistakes.is_empty() && !draft.is_type_row);
    let are_numbered =
        2 * sound().filter(|draft| is_number(&draft.row.id)).count() > sound().count();
    let others = |draft: &Draft| {
        draft.row.parents.iter().filter(|id| **id != draft.row.id).cloned().collect::<Vec<_>>()
    };
    let parents: FxHashSet<String> =
        drafts.iter().filter(|draft| !draft.is_type_row).flat_map(others).collect();
    let mut started: Option<&Sheet> = None;
    drafts.retain(|draft| {
        let Row { id, .. } = &draft.row;
        let is_leading = !started.is_some_and(|sheet| std::ptr::eq(sheet, draft.sheet));
        let has_place =
            parents.contains(id) || others(draft).iter().any(|id| ids.exact.contains(id));
        let is_odd = match is_leading {
            true => are_numbered || id.is_empty() || draft.mistakes.len() >= 2,
            false => {
                draft.line.cells.len() == 1 && !id.is_empty() && (are_numbered || id.contains(' '))
            }
        };
        let is_remark = !is_number(id)
            && !has_place
            && !cells::is_spoilt(id)
            && (is_odd || (is_leading && draft.is_type_row));
        if !is_remark {
            started = Some(draft.sheet);
        }
        !is_remark
    });
    drafts
}

struct Ids {
    exact: FxHashSet<String>,
    /// By their loose forms. There is none where several share one.
    loose: FxHashMap<String, Option<String>>,
}

impl Ids {
    fn new(drafts: &[Draft]) -> Self {
        let ids = drafts.iter().map(|draft| &draft.row.id).filter(|id| !id.is_empty());
        let exact: FxHashSet<_> = ids.cloned().collect();
        let mut loose = FxHashMap::default();
        for id in &exact {
            loose.entry(loosen(id)).and_modify(|only| *only = None).or_insert(Some(id.clone()));
        }
        Self { exact, loose }
    }

    /// The ids in a parent cell. Those that no row has are kept as they are, to be reported.
    fn parents(&self, cell: &str) -> Vec<String> {
        let cell = cell.trim_matches(['[', ']', '{', '}']);
        // `1,001` is one id if there is such a row, and otherwise two.
        if let Some(id) = self.find(cell) {
            return vec![id];
        }
        let parts = cell.split([',', ';', '|', '\n', '，', '；', '、']).map(str::trim);
        let parts = parts.flat_map(|part| match self.find(part) {
            Some(_) => vec![part],
            None if cells::is_nothing(&plain(part)) => Vec::new(),
            None if part.split([' ', '/']).all(|word| self.find(word).is_some()) => {
                part.split([' ', '/']).collect()
            }
            None => vec![part],
        });
        parts.map(|part| self.find(part).unwrap_or_else(|| plain(part))).collect()
    }

    fn find(&self, text: &str) -> Option<String> {
        let id = plain(text);
        if self.exact.contains(&id) { Some(id) } else { self.loose.get(&loosen(&id))?.clone() }
    }
}

/// Whatever its case, and whether or not a spreadsheet has kept its leading zeros.
fn loosen(id: &str) -> String {
    id.parse::<u64>().map_or_else(|_| id.to_lowercase(), |number| number.to_string())
}
