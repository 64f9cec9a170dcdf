//! Red dots, whose checks are JavaScript's to run.
//!
//! An address crosses as text, with a tab before each key. A state crosses as one number: its
//! count, plus 2³² times the code of its show type. The calls of every frame give plain numbers,
//! since a result that may be an error or a list costs more than all their work.

use std::fmt::Write;

use lissom::reddot::{
    Calendar, Change, Due, Error, Format, RedDots, RefreshType, Row, Settings, Show, ShowType,
    State, Table, TimeZone, UpdateType, View, Weekday,
};
use lissom_format::compiled;
use wasm_bindgen::prelude::*;

use crate::Result;

/// A table and settings, as they are put together.
#[wasm_bindgen]
pub struct Plan {
    table: Table,
    show_types: Vec<ShowType>,
}

#[wasm_bindgen]
impl Plan {
    /// Starts from a compiled table, or from no rows.
    #[wasm_bindgen(constructor)]
    pub fn new(compiled: Option<Vec<u8>>) -> Result<Plan> {
        let table = compiled.map(|bytes| Table::from_bytes(&bytes)).transpose();
        let table = table.map_err(|error| match error {
            compiled::Error::WrongKind(_) => Error::Invalid(
                "This is not a compiled table. `lissom reddot TABLE -o FILE` makes one.",
            ),
            error => error.into(),
        });
        Ok(Self { table: table?.unwrap_or_default(), show_types: Vec::new() })
    }

    /// Adds a row. `types` holds its update type, a tab, and its refresh type.
    pub fn row(
        &mut self,
        id: String,
        name: String,
        types: &str,
        function_id: String,
        show_type: String,
        keyed: bool,
    ) -> Result {
        let (update, refresh) = types.split_once('\t').unwrap_or_default();
        let (Ok(update_type), Ok(refresh_type)) =
            (UpdateType::parse(update), RefreshType::parse(refresh))
        else {
            return Err(Error::Dot(id, "has an unknown update or refresh type.").into());
        };
        let (parents, priority) = (Vec::new(), 0);
        let row = Row {
            id,
            name,
            parents,
            update_type,
            refresh_type,
            function_id,
            priority,
            show_type,
            keyed,
        };
        self.table.rows.push(row);
        Ok(())
    }

    /// Gives the last row a parent.
    pub fn parent(&mut self, id: String) {
        if let Some(row) = self.table.rows.last_mut() {
            row.parents.push(id);
        }
    }

    /// Makes a row keyed.
    pub fn key(&mut self, id: String) -> Result {
        let row = self.table.rows.iter_mut().find(|row| row.id == id);
        row.ok_or(Error::Dot(id, "is not in the table."))?.keyed = true;
        Ok(())
    }

    /// Adds a show type that outranks those before it.
    pub fn show(&mut self, name: String, code: u32) {
        self.show_types.push(ShowType { code: Show(code), name });
    }

    /// Makes the dots. Monday is 0.
    pub fn build(self, reset_hour: u32, first_weekday: usize) -> Result<Dots> {
        let unknown = Error::Invalid("The first weekday must be a name such as monday.");
        let first_weekday = *Weekday::ALL.get(first_weekday).ok_or(unknown)?;
        let calendar = Calendar { reset_hour, first_weekday, ..Calendar::default() };
        let settings =
            Settings { calendar, show_types: self.show_types, lowest_priority_first: false };
        let dots = RedDots::new(self.table, settings)?;
        Ok(Dots { dots, due: None, keys: Vec::new(), changes: Vec::new(), marks: None })
    }
}

/// The dots of one player.
#[wasm_bindgen]
pub struct Dots {
    dots: RedDots<(), JsValue>,
    due: Option<Due>,
    keys: Vec<String>,
    changes: Vec<Change>,
    marks: Option<String>,
}

#[wasm_bindgen]
impl Dots {
    /// Hands `args` down, unless they are undefined.
    pub fn refresh(&mut self, dot: &str, args: JsValue) -> Result {
        Ok(if args.is_undefined() {
            self.dots.refresh(dot)
        } else {
            self.dots.refresh_with(dot, args)
        }?)
    }

    /// The same for an id that is a number, with no arguments. Says whether the table has it.
    pub fn touch(&mut self, id: u32) -> bool {
        self.dots.refresh(id).is_ok()
    }

    /// As of the last update.
    pub fn state(&self, dot: &str) -> Result<f64> {
        Ok(pack(self.dots.state(dot)?))
    }

    /// Returns the view.
    pub fn subscribe(&mut self, dot: &str) -> Result<u32> {
        Ok(self.dots.subscribe(dot)?.0)
    }

    /// Ends one subscription.
    pub fn unsubscribe(&mut self, view: u32) {
        self.dots.unsubscribe(View(view));
    }

    /// Returns the number for a leaf's check.
    pub fn bind(&mut self, id: &str) -> Result<usize> {
        Ok(self.dots.expect_check(id)?)
    }

    /// For each leaf: the number for its check, its id and its name, parted by tabs, and a zero.
    pub fn leaves(&self) -> String {
        let mut lines = String::new();
        for (check, Row { id, name, .. }) in self.dots.leaves() {
            _ = write!(lines, "{}\t{id}\t{name}\0", check as u32);
        }
        lines
    }

    /// Adds a key for the next call of `keys`.
    pub fn push(&mut self, key: String) {
        self.keys.push(key);
    }

    /// Sets a list's keys to those pushed, or adds them, or removes them, for 0, 1 or 2.
    pub fn keys(&mut self, list: &str, action: u32) -> Result {
        let keys = std::mem::take(&mut self.keys);
        Ok(match (action, &keys[..]) {
            (1, [key]) => self.dots.add_key(list, key),
            (2, [key]) => self.dots.remove_key(list, key),
            _ => self.dots.set_keys(list, &keys),
        }?)
    }

    /// Locks or unlocks a feature, or with none, locks all.
    pub fn lock(&mut self, function_id: Option<String>, is_locked: bool) {
        match function_id {
            Some(id) => self.dots.set_locked(id, is_locked),
            None => self.dots.lock_all(),
        }
    }

    /// Gives the server's answer.
    pub fn server(&mut self, dot: &str, count: u32, show: u32) -> Result {
        Ok(self.dots.server_says(dot, State { count, show: Show(show) })?)
    }

    /// Has the checks take over.
    pub fn arrived(&mut self, dot: &str) -> Result {
        Ok(self.dots.data_arrived(dot)?)
    }

    /// Marks a dot.
    pub fn seen(&mut self, dot: &str, unix_s: u32) -> Result {
        Ok(self.dots.seen(dot, unix_s.into())?)
    }

    /// Starts a session.
    pub fn login(&mut self, account: &str, marks: Option<String>) -> Result {
        Ok(self.dots.login(account, marks.as_deref())?)
    }

    /// Says whether the marks have changed, so that `marks` has some to store.
    pub fn remark(&mut self) -> bool {
        self.marks = self.dots.marks();
        self.marks.is_some()
    }

    /// The text to store.
    pub fn marks(&mut self) -> String {
        self.marks.take().unwrap_or_default()
    }

    /// Sets how far local time is ahead of UTC.
    pub fn zone(&mut self, offset_s: i32) -> Result {
        Ok(self.dots.set_time_zone(TimeZone::Fixed(offset_s))?)
    }

    /// Starts an update.
    pub fn begin(&mut self, unix_s: u32) {
        self.dots.begin_update(unix_s.into());
    }

    /// Goes on to the next due leaf. Returns four times the number for its check, plus 1 if it has
    /// keys and 2 if it has arguments; or -1.
    pub fn next(&mut self) -> i32 {
        self.due = self.dots.next_due();
        self.due.map_or(-1, |due| {
            let has_args = self.dots.question(due).1.is_some();
            4 * due.check as i32 + i32::from(due.has_keys) + 2 * i32::from(has_args)
        })
    }

    /// The due leaf's address.
    pub fn dot(&self) -> String {
        self.due.map_or("", |due| self.dots.question(due).0.as_str()).into()
    }

    /// The arguments that were handed down to the due leaf.
    pub fn args(&self) -> JsValue {
        self.due.and_then(|due| self.dots.question(due).1.cloned()).unwrap_or_default()
    }

    /// Gives what the due leaf's check said. JavaScript has refused any unknown show type.
    pub fn answer(&mut self, count: u32, show: u32) {
        if let Some(due) = self.due {
            _ = self.dots.answer(due, State { count, show: Show(show) });
        }
    }

    /// Ends an update, and returns the number of its changes.
    pub fn end(&mut self) -> usize {
        self.dots.end_update().clone_into(&mut self.changes);
        self.changes.len()
    }

    /// The view of one of those.
    pub fn view(&self, change: usize) -> u32 {
        self.changes[change].view.0
    }

    /// Its state.
    pub fn shown(&self, change: usize) -> f64 {
        pack(self.changes[change].state)
    }

    /// Why a dot is lit, its causes, the tree as text, or the tree as Mermaid, for 0 to 3.
    pub fn explain(&self, dot: &str, form: u32) -> Result<String> {
        Ok(match form {
            0 => self.dots.why(dot)?,
            1 => self
                .dots
                .causes(dot)?
                .iter()
                .fold(String::new(), |all, dot| all + dot.as_str() + "\n"),
            2 => self.dots.to_text(),
            _ => self.dots.to_mermaid(),
        })
    }
}

fn pack(State { count, show }: State) -> f64 {
    (u64::from(show.0) << 32 | u64::from(count)) as f64
}
