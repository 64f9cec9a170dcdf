//! Workbooks and CSV files as rows of text, numbered as a spreadsheet shows them.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, Xlsx};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::Fault;

/// What CSV files are parted by. Excel uses semicolons wherever numbers have decimal commas.
pub(super) const DELIMITERS: [u8; 3] = *b",;\t";
const MAX_UNPACKED_BYTES: u64 = 256 << 20;

pub(super) struct Sheet {
    /// A CSV file's only sheet has none.
    pub name: Option<String>,
    /// Those that are not blank.
    pub lines: Vec<Line>,
}

pub(super) struct Line {
    /// From 1.
    pub number: u32,
    /// Those that are not blank, trimmed, each with its column.
    pub cells: Vec<(usize, String)>,
    /// In a CSV file, the number of its cells, blank or not.
    pub width: Option<usize>,
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.iter().find(|(at, _)| *at == column).map_or("", |(_, text)| text)
    }

    fn put(&mut self, column: usize, text: &str) {
        // Text that was pasted from a web page brings invisible characters along.
        let is_blank =
            |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}');
        let text = text.trim_matches(is_blank);
        if !text.is_empty() {
            self.cells.push((column, text.to_owned()));
        }
    }
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK")
}

/// The first `most_lines` of each sheet of an xlsx file.
pub(super) fn workbook(bytes: &[u8], most_lines: usize) -> Result<Vec<Sheet>, Fault> {
    check_archive(bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(Fault::damaged)?;
    let listed = book.sheets_metadata().to_vec();
    // Cells can share one text, and sheets one part.
    let (mut sheets, mut room) = (Vec::new(), MAX_UNPACKED_BYTES);
    for name in listed.into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).map(|s| s.name)
    {
        // Cell by cell, since a range would be as large as the farthest cell makes it.
        let mut cells = book.worksheet_cells_reader(&name).map_err(Fault::damaged)?;
        let mut lines: Vec<Line> = Vec::new();
        while let Some(cell) = cells.next_cell().map_err(Fault::damaged)? {
            let (row, column) = cell.get_position();
            let number = row.saturating_add(1);
            if lines.last().is_none_or(|line| line.number != number) {
                lines.pop_if(|line| line.cells.is_empty());
                if lines.len() >= most_lines {
                    break;
                }
                lines.push(Line { number, cells: Vec::new(), width: None });
            }
            let text = text_of(cell.get_value());
            room = room.checked_sub(1 + text.len() as u64).ok_or_else(too_large)?;
            if let Some(line) = lines.last_mut() {
                line.put(column as usize, &text);
            }
        }
        lines.pop_if(|line| line.cells.is_empty());
        sheets.push(Sheet { name: Some(name), lines });
    }
    Ok(sheets)
}

/// Checksums are compared only at the end of each part, which a reader of cells never reaches.
fn check_archive(bytes: &[u8]) -> Result<(), Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(Fault::damaged)?;
    let mut room = MAX_UNPACKED_BYTES;
    for part in 0..archive.len() {
        let part = archive.by_index(part).map_err(Fault::damaged)?;
        room -= io::copy(&mut part.take(room), &mut io::sink()).map_err(Fault::damaged)?;
        if room == 0 {
            return Err(too_large());
        }
    }
    Ok(())
}

fn too_large() -> Fault {
    Fault::TooLarge("it unpacks to 256 MiB or more".into())
}

fn text_of(value: &DataRef) -> String {
    match value {
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) => "#DATE!".into(),
        value => calamine::Data::from(value.clone()).to_string(),
    }
}

/// A text file in whatever encoding Excel saved it, with every line ended by `\n`.
pub(super) fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A byte order mark overrides the guess.
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The first `most_lines` of a decoded CSV file.
pub(super) fn csv(text: &str, delimiter: u8, most_lines: usize) -> Sheet {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let mut number = 0;
    let lines = reader.records().map_while(Result::ok).map(|record| {
        // The reader passes over empty lines, which a spreadsheet counts.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        number +=
            1 + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count() as u32;
        let mut line = Line { number, cells: Vec::new(), width: Some(record.len()) };
        record.iter().enumerate().for_each(|(column, text)| line.put(column, text));
        line
    });
    Sheet {
        name: None,
        lines: lines.filter(|line| !line.cells.is_empty()).take(most_lines).collect(),
    }
}

/// Whether a quotation mark opens a cell that nothing closes, and so swallows all later rows.
pub(super) fn has_open_quote(text: &str, delimiter: u8) -> bool {
    let ended = csv(&format!("{text}\nend"), delimiter, usize::MAX);
    ended.lines.last().is_some_and(|line| line.cells != [(0, "end".to_owned())])
}
