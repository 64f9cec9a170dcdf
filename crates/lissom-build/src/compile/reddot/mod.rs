//! Reads a designer's table of red dots, as xlsx or CSV.

mod cells;
mod header;
mod rows;

use lissom_format::compiled::Format;
use lissom_format::reddot::{Flaw, Table};

use self::header::{Header, LINES_TO_SEARCH};
use self::rows::Draft;
use super::Compiler;
use super::spreadsheet::{self, DELIMITERS, Line, Sheet};
use crate::Fault;
use crate::paths::{extension, file_name};

/// The longest file that is read.
pub const MAX_BYTES: usize = 32 << 20;
const MAX_ROWS: usize = 200_000;
const MISTAKES_TO_LIST: usize = 20;
/// Enough of a CSV file to hold its header. It is even, so that UTF-16 is cut between characters.
const HEAD_BYTES: usize = 16 << 10;

pub(super) const COMPILER: Compiler =
    Compiler { kind: Table::KIND, recognises, compile: |_, bytes, _| Ok(read(bytes)?.to_bytes()) };

/// A table with an id and a parent is one of red dots if its other columns, or its name, say so.
fn recognises(path: &str, bytes: &[u8]) -> bool {
    let name = file_name(path);
    // Excel keeps a small file of such a name beside each that it has open.
    if !matches!(extension(path).as_str(), "csv" | "tsv" | "xlsx" | "xlsm")
        || name.starts_with("~$")
    {
        return false;
    }
    let is_named =
        ["reddot", "redpoint", "红点"].iter().any(|word| cells::fold(name).contains(word));
    let head =
        if spreadsheet::is_workbook(bytes) { bytes } else { &bytes[..bytes.len().min(HEAD_BYTES)] };
    match tables(head, LINES_TO_SEARCH) {
        Ok(tables) => tables.iter().any(|(_, header)| is_named || header.is_distinctive()),
        Err(_) => is_named,
    }
}

/// Reads a file that is known to be a table of red dots. The fault lists mistakes by row.
pub fn read(bytes: &[u8]) -> Result<Table, Fault> {
    if bytes.len() > MAX_BYTES {
        return Err(Fault::TooLarge("a table of red dots may have 32 MiB".into()));
    }
    let tables = tables(bytes, MAX_ROWS + 1)?;
    if tables.iter().map(|(sheet, _)| sheet.lines.len()).sum::<usize>() > MAX_ROWS {
        return Err(Fault::TooLarge("a table of red dots may have 200,000 rows".into()));
    }
    let mut mistakes = Vec::new();
    for (sheet, header) in &tables {
        let at = place(sheet, &sheet.lines[header.line]);
        mistakes.extend(header.mistakes.iter().map(|mistake| format!("{at}: {mistake}")));
    }
    let mut drafts = rows::read(&tables);
    let table: Table = drafts.iter().map(|draft| draft.row.clone()).collect();
    for (nth, problem) in table.links().err().into_iter().flatten().enumerate() {
        let mistake = match &problem.flaw {
            Flaw::Duplicate(id) if nth < MISTAKES_TO_LIST => {
                let first = drafts.iter().find(|draft| draft.row.id == *id).unwrap_or(&drafts[0]);
                format!(
                    "the id {id} is a duplicate of {}. Change one.",
                    place(first.sheet, first.line)
                )
            }
            flaw => flaw.to_string(),
        };
        drafts[problem.row].mistakes.push(mistake);
    }
    for Draft { sheet, line, mistakes: own, .. } in &drafts {
        mistakes.extend(own.iter().map(|mistake| format!("{}: {mistake}", place(sheet, line))));
    }
    if tables.is_empty() {
        mistakes.push("no row at its top names the columns id and parent. Add one.".into());
    } else if drafts.is_empty() {
        mistakes.push("it has no rows under its header.".into());
    }
    if mistakes.len() > MISTAKES_TO_LIST {
        let more = mistakes.split_off(MISTAKES_TO_LIST).len();
        mistakes.push(format!("and {more} more."));
    }
    if mistakes.is_empty() { Ok(table) } else { Err(Fault::Mistakes(mistakes)) }
}

/// The sheets that have a header. If any is plainly of red dots, then only those that are.
fn tables(bytes: &[u8], most_lines: usize) -> Result<Vec<(Sheet, Header)>, Fault> {
    let headed = |sheet: Sheet| Header::find(&sheet).map(|header| (sheet, header));
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let advice = "it is an old or encrypted workbook. Save it as xlsx, with no password.";
        return Err(Fault::Mistakes(vec![advice.into()]));
    }
    if spreadsheet::is_workbook(bytes) {
        let mut sheets = spreadsheet::workbook(bytes, most_lines)?;
        sheets.retain(|sheet| !sheet.name.as_ref().is_some_and(|name| name.starts_with('#')));
        let mut tables: Vec<_> = sheets.into_iter().filter_map(headed).collect();
        if tables.iter().any(|(_, header)| header.is_distinctive()) {
            tables.retain(|(_, header)| header.is_distinctive());
        }
        return Ok(tables);
    }
    let text = spreadsheet::decode(bytes);
    let tried =
        DELIMITERS.map(|by| Some((by, headed(spreadsheet::csv(&text, by, LINES_TO_SEARCH))?.1)));
    let Some((delimiter, header)) =
        tried.into_iter().flatten().max_by_key(|(_, header)| header.columns())
    else {
        return Ok(Vec::new());
    };
    let sheet = spreadsheet::csv(&text, delimiter, most_lines);
    if let Some(last) = sheet.lines.last()
        && most_lines > LINES_TO_SEARCH
        && spreadsheet::has_open_quote(&text, delimiter)
    {
        let mistake = format!("{}: a quotation mark is never closed.", place(&sheet, last));
        return Err(Fault::Mistakes(vec![mistake]));
    }
    Ok(vec![(sheet, header)])
}

fn place(sheet: &Sheet, line: &Line) -> String {
    match &sheet.name {
        Some(name) => format!("row {} of {name}", line.number),
        None => format!("row {}", line.number),
    }
}
