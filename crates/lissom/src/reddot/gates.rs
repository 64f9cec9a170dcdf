//! What keeps a dot from showing what its checks say: locks, marks, and waiting for data.

use lissom_format::reddot::{Mark, Marks, RefreshType, is_plain};

use super::circuit::Glow;
use super::{Address, Calendar, Error, RedDots, Result, State, TimeZone};

#[derive(Clone, Default)]
pub(super) struct Gates {
    calendar: Calendar,
    account: String,
    /// The day of the last call that gave the time. There is none after a login.
    today: Option<u32>,
    /// The latest day that the clock has shown since the login.
    latest_day: u32,
    marks_changed: bool,
    /// The entries that have a daily or weekly mark.
    marked: Vec<u32>,
    /// By feature.
    locked: Vec<bool>,
    /// By node, once any has been locked: whether its feature is, or every path to it is.
    closed: Vec<bool>,
    locks_changed: bool,
}

impl Gates {
    pub fn new(calendar: Calendar, features: usize) -> Self {
        Self { calendar, locked: vec![false; features], ..Self::default() }
    }
}

/// Why a dot does not follow its check or its children.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gate {
    Absent,
    Locked,
    Seen,
    /// The server has answered, or it is a leaf whose check has no data.
    Server,
}

impl<World, Args: Clone> RedDots<World, Args> {
    /// Locks or unlocks the rows that have a `function_id`, of which there need be none.
    ///
    /// A dot is dark and unchecked while it is locked, or while every path to it is.
    pub fn set_locked(&mut self, function_id: impl Address, is_locked: bool) {
        if let Some(feature) = function_id.with_text(|id| self.shape.feature(id)) {
            let gates = &mut self.tree.gates;
            let was_locked = std::mem::replace(&mut gates.locked[feature as usize], is_locked);
            gates.locks_changed |= was_locked != is_locked;
        }
    }

    /// Locks every feature, for a game that knows which are unlocked.
    pub fn lock_all(&mut self) {
        self.tree.gates.locked.fill(true);
        self.tree.gates.locks_changed = true;
    }

    /// Gives the server's answer for a dot that is its to judge. It is ignored once data has arrived.
    pub fn server_says(&mut self, dot: impl Address, state: impl Into<State>) -> Result {
        dot.with_text(|dot| {
            if !self.shape.nodes[self.shape.resolve(dot)?.0 as usize].awaits_data {
                return Err(Error::dot(dot, "is the client's to judge. Give it update_type 1."));
            }
            let glow = self.shape.glow(dot, state.into())?;
            self.for_each(dot, &mut |dots, entry| {
                dots.entry_mut(entry).server_answer = Some(glow);
                dots.apply(entry);
            })
        })
    }

    /// Says that a feature's data is here, so that the checks at and below a dot take over.
    pub fn data_arrived(&mut self, dot: impl Address) -> Result {
        let mut take_over = |dots: &mut Self, top| {
            dots.request(top);
            for entry in dots.tree.circuit.subtree(top) {
                dots.entry_mut(entry).has_data = true;
                dots.apply(entry);
            }
        };
        dot.with_text(|dot| self.for_each(dot, &mut take_over))
    }

    /// Keeps a dot quiet for as long as its `refresh_type` says. A live dot takes no notice.
    pub fn seen(&mut self, dot: impl Address, unix_s: i64) -> Result {
        let today = self.advance(unix_s);
        // Should the clock have gone back over a reset, the mark lasts through that reset too.
        let mark = Mark { day: self.tree.gates.latest_day, earliest_day: today };
        dot.with_text(|dot| self.for_each(dot, &mut |dots, entry| dots.mark(entry, mark)))
    }

    /// Starts a session, with the [marks](Self::marks) that were stored for the account.
    ///
    /// Login marks and the server's answers are forgotten, and features wait for their data again.
    /// After another account, keys and arguments go too. Checks, views and locks stay.
    pub fn login(&mut self, account: &str, stored_marks: Option<&str>) -> Result {
        let marks = stored_marks.map_or(Ok(Marks { account, seen: Vec::new() }), Marks::parse)?;
        if !is_plain(account) {
            return Err(Error::Invalid("An account cannot be empty, or have a line break."));
        }
        if marks.account != account {
            return Err(Error::Invalid("The stored marks are another account's."));
        }
        let gates = &mut self.tree.gates;
        let before = std::mem::replace(&mut gates.account, account.into());
        (gates.today, gates.latest_day, gates.marks_changed) = (None, 0, false);
        gates.marked.clear();
        let is_another = !before.is_empty() && before != account;
        for at in 0..self.tree.entries.len() as u32 {
            if is_another {
                self.entry_mut(at).args = None;
                if self.node_of(at).list.is_some() {
                    self.remove_item(at);
                }
            }
            let entry = self.entry_mut(at);
            (entry.mark, entry.server_answer, entry.has_data) = (None, None, false);
            self.tree.leaving.push(at);
            self.reopen(at);
        }
        for (dot, mark) in marks.seen {
            // The table may have changed since they were stored.
            if let Ok(entry) = self.find_or_add(dot)
                && self.is_periodic(entry)
            {
                self.set_mark(entry, mark);
            }
        }
        Ok(())
    }

    /// The text to store for the account, if it has changed since the last call or the login.
    pub fn marks(&mut self) -> Option<String> {
        std::mem::take(&mut self.tree.gates.marks_changed).then(|| {
            let mut marks = Marks { account: &self.tree.gates.account, seen: Vec::new() };
            for entry in self.tree.gates.marked.iter().map(|&at| self.entry(at)) {
                marks.seen.extend(entry.mark.map(|mark| (entry.dot.as_str(), mark)));
            }
            marks.to_string()
        })
    }

    /// Changes the time zone, as when a host reports that daylight saving has begun.
    pub fn set_time_zone(&mut self, time_zone: TimeZone) -> Result {
        let calendar = Calendar { time_zone, ..self.tree.gates.calendar };
        calendar.check().map(|()| self.tree.gates.calendar = calendar)
    }

    #[inline]
    pub(super) fn gate(&self, at: u32) -> Option<Gate> {
        let entry = self.entry(at);
        if !entry.is_present {
            Some(Gate::Absent)
        } else if self.tree.gates.closed.get(entry.node as usize) == Some(&true) {
            Some(Gate::Locked)
        } else if entry.mark.is_some() {
            Some(Gate::Seen)
        } else {
            let is_answered = || entry.server_answer.is_some() || self.tree.circuit.is_leaf(at);
            (entry.awaits_data && !entry.has_data && is_answered()).then_some(Gate::Server)
        }
    }

    /// Tells the circuit what an entry shows.
    #[inline]
    pub(super) fn apply(&mut self, at: u32) {
        let forced = match self.gate(at) {
            None => self.tree.circuit.is_leaf(at).then_some(self.entry(at).answer),
            Some(Gate::Server) => Some(self.entry(at).server_answer.unwrap_or(Glow::DARK)),
            Some(_) => Some(Glow::DARK),
        };
        self.tree.circuit.force(at, forced);
    }

    /// Brings locks and marks up to date, and returns the day.
    #[inline]
    pub(super) fn advance(&mut self, unix_s: i64) -> u32 {
        if std::mem::take(&mut self.tree.gates.locks_changed) {
            self.spread_locks();
        }
        let today = self.tree.gates.calendar.day(unix_s);
        if self.tree.gates.today != Some(today) {
            self.turn_day(today);
        }
        today
    }

    fn turn_day(&mut self, today: u32) {
        let gates = &mut self.tree.gates;
        let (calendar, before) = (gates.calendar, gates.today.replace(today).unwrap_or(today));
        gates.latest_day = gates.latest_day.max(today);
        for at in 0..self.tree.entries.len() as u32 {
            if !self.is_periodic(at) {
                continue;
            }
            let (refresh_type, old) = (self.node_of(at).refresh_type, self.entry(at).mark);
            let new = old.and_then(|mark| calendar.age(mark, refresh_type, today));
            self.entry_mut(at).mark = new;
            self.tree.gates.marks_changed |= old != new;
            // What a daily dot checks has most likely been reset too, seen or not.
            let is_reset =
                calendar.period(refresh_type, before) != calendar.period(refresh_type, today);
            if old != new || is_reset {
                self.tree.leaving.push(at);
                self.reopen(at);
            }
        }
        let tree = &mut self.tree;
        tree.gates.marked.retain(|&at| tree.entries[at as usize].mark.is_some());
    }

    fn mark(&mut self, at: u32, mark: Mark) {
        if self.node_of(at).is_list {
            self.tree.circuit.children(at).to_vec().into_iter().for_each(|at| self.mark(at, mark));
        } else if self.node_of(at).refresh_type != RefreshType::Live
            && self.entry(at).mark != Some(mark)
        {
            self.tree.gates.marks_changed |= self.is_periodic(at);
            self.set_mark(at, mark);
        }
    }

    fn set_mark(&mut self, at: u32, mark: Mark) {
        if self.entry_mut(at).mark.replace(mark).is_none() && self.is_periodic(at) {
            self.tree.gates.marked.push(at);
        }
        self.apply(at);
    }

    fn is_periodic(&self, at: u32) -> bool {
        matches!(self.node_of(at).refresh_type, RefreshType::Day | RefreshType::Week)
    }

    fn spread_locks(&mut self) {
        let gates = &mut self.tree.gates;
        let before = std::mem::take(&mut gates.closed);
        for node in &self.shape.nodes {
            let is_locked = node.feature.is_some_and(|feature| gates.locked[feature as usize]);
            let is_cut_off = !node.parents.is_empty()
                && node.parents.iter().all(|&parent| gates.closed[parent as usize]);
            gates.closed.push(is_locked || is_cut_off);
        }
        for at in 0..self.tree.entries.len() as u32 {
            let node = self.entry(at).node as usize;
            match (before.get(node) == Some(&true), self.tree.gates.closed[node]) {
                (true, false) => self.reopen(at),
                (false, true) => self.apply(at),
                _ => {}
            }
        }
    }

    /// Follows a gate's opening. Refreshes that came while it was shut ran no check.
    fn reopen(&mut self, at: u32) {
        self.request(at);
        self.apply(at);
    }
}
