//! A table of red dots, and the marks that record which of them a player has seen.

mod links;
mod marks;
mod names;

use serde::{Deserialize, Serialize};

pub use self::links::{Flaw, Links, MAX_DEPTH, Problem};
pub use self::marks::{Mark, Marks, MarksError};
pub use self::names::Names;
use crate::compiled::Format;

/// The dots of a game, in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    /// One for each id.
    pub rows: Vec<Row>,
}

impl Format for Table {
    const KIND: &'static str = "reddot";
    const VERSION: u8 = 1;

    fn is_sound(&self) -> bool {
        self.links().is_ok()
    }
}

impl FromIterator<Row> for Table {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        Self { rows: rows.into_iter().collect() }
    }
}

/// One dot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// A number or a word.
    pub id: String,
    /// What people call it.
    pub name: String,
    /// The ids of the dots that it lights.
    pub parents: Vec<String>,
    /// Who judges it.
    pub update_type: UpdateType,
    /// How long it is quiet once seen.
    pub refresh_type: RefreshType,
    /// The feature whose lock hides it, or nothing.
    pub function_id: String,
    /// Where a server checks it among others. Zero takes its parent's.
    pub priority: i32,
    /// The code or name of how it looks. Nothing is `dot`; `any` or `-1` leaves it open.
    pub show_type: String,
    /// Whether it exists, with all below it, once for each key of a list.
    pub keyed: bool,
}

impl Row {
    /// A live dot that the client judges, with no parent.
    pub fn new(id: impl ToString) -> Self {
        Self { id: id.to_string(), ..Self::default() }
    }

    /// The same row with one more parent.
    pub fn under(mut self, parent: impl ToString) -> Self {
        self.parents.push(parent.to_string());
        self
    }
}

/// Who judges a dot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum UpdateType {
    /// Its checks do.
    #[default]
    Client,
    /// The server's answer stands until the feature's data arrives.
    Server,
}

impl UpdateType {
    /// Reads a code or a word in lower case.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        match text {
            "" | "0" | "client" => Ok(Self::Client),
            "1" | "server" => Ok(Self::Server),
            _ => Err("0 or client, or 1 or server"),
        }
    }
}

/// Until when a dot is quiet once it has been seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RefreshType {
    /// Seeing it changes nothing.
    #[default]
    Live,
    /// The next login.
    Login,
    /// The next daily reset.
    Day,
    /// The next weekly reset.
    Week,
}

impl RefreshType {
    /// Reads a code or a word in lower case.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        match text {
            "" | "0" | "live" => Ok(Self::Live),
            "1" | "login" => Ok(Self::Login),
            "2" | "day" => Ok(Self::Day),
            "3" | "week" => Ok(Self::Week),
            _ => Err("0 or live, 1 or login, 2 or day, or 3 or week"),
        }
    }
}

/// Whether text can be an id or a key. Tabs and line breaks part them in addresses and marks.
pub fn is_plain(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte >= b' ')
}
