//! Red dots: the badges that lead a player from the main menu to whatever needs attention.
//!
//! Only leaves have checks. Calls such as [`RedDots::refresh`] note what is due, and
//! [`RedDots::update`] runs each due check once and passes what changed up to the parents.
//!
//! ```
//! use lissom::reddot::{RedDots, Row, Settings, Table};
//!
//! struct Player {
//!     unread: u32,
//! }
//! let table = Table::from_iter([Row::new("menu"), Row::new("mail").under("menu")]);
//! let mut dots: RedDots<Player> = RedDots::new(table, Settings::default())?;
//! dots.bind("mail", |player, _| player.unread)?;
//! let menu = dots.subscribe("menu")?;
//!
//! let unix_s = 1_800_000_000;
//! let changes = dots.update(&Player { unread: 3 }, unix_s).changes;
//! assert_eq!((changes[0].view, changes[0].state.count), (menu, 3));
//! # Ok::<(), lissom::reddot::Error>(())
//! ```

mod address;
mod calendar;
mod checks;
mod circuit;
mod error;
mod explain;
mod gates;
mod lists;
mod shape;
mod state;
mod steps;

use std::sync::Arc;

pub use lissom_format::compiled::Format;
use lissom_format::reddot::{Mark, Names};
pub use lissom_format::reddot::{RefreshType, Row, Table, UpdateType};

pub use self::address::{Address, Dot};
pub use self::calendar::{Calendar, TimeZone, Weekday};
pub use self::checks::{Hit, Updated};
use self::circuit::{Circuit, Glow};
pub use self::error::Error;
use self::shape::{Node, Shape};
pub use self::state::{Show, ShowType, State};
pub use self::steps::Due;

type Result<T = ()> = std::result::Result<T, Error>;

/// What a game decides beside its table.
#[derive(Clone, Debug)]
pub struct Settings {
    /// When days and weeks begin.
    pub calendar: Calendar,
    /// The ways that a dot can look, from the lowest rank to the highest.
    pub show_types: Vec<ShowType>,
    /// Whether a server checks priority 1 before priority 2, in place of the highest first.
    pub lowest_priority_first: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let show_types = ShowType::standard();
        Self { calendar: Calendar::default(), show_types, lowest_priority_first: false }
    }
}

/// A subscription to a dot. Those to one dot are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View(pub u32);

/// A subscribed dot that looks different from the update before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// What [`RedDots::subscribe`] gave for it.
    pub view: View,
    /// How it looks now.
    pub state: State,
}

/// The dots of one player.
///
/// Checks read a `World`, which each update lends them. `Args` is what a refresh can hand down.
/// A clone shares the table and the checks, so a server binds once and clones for each player.
pub struct RedDots<World = (), Args = ()> {
    shape: Arc<Shape>,
    /// By node.
    checks: Vec<Option<checks::Check<World, Args>>>,
    tree: Tree<Args>,
}

impl<World, Args: Clone> Clone for RedDots<World, Args> {
    fn clone(&self) -> Self {
        Self { shape: self.shape.clone(), checks: self.checks.clone(), tree: self.tree.clone() }
    }
}

/// All that changes as a player plays.
#[derive(Clone)]
struct Tree<Args> {
    /// An entry and its lamp in the circuit have the same number.
    entries: Vec<Entry<Args>>,
    circuit: Circuit,
    /// The entries that have keys. The shape knows the others.
    by_address: Names,
    vacant: Vec<u32>,
    /// Entries that nothing may need any more.
    leaving: Vec<u32>,
    /// Entries that have been refreshed since the last update began.
    due: Vec<u32>,
    /// The leaves that the running update has yet to check, last first.
    batch: Vec<u32>,
    changes: Vec<Change>,
    faults: Vec<Error>,
    gates: gates::Gates,
}

/// One dot. A node of the table has one, or one for each key of the lists above it.
#[derive(Clone)]
struct Entry<Args> {
    dot: Dot,
    node: u32,
    /// False while its key is not in its list. Views and marks outlast that.
    is_present: bool,
    is_due: bool,
    /// Set only while `set_keys` tells the items that stay from those that go.
    is_wanted: bool,
    /// The same as its node's, to spare checks a look there.
    awaits_data: bool,
    has_data: bool,
    views: u32,
    args: Option<Args>,
    /// What its check last said.
    answer: Glow,
    server_answer: Option<Glow>,
    mark: Option<Mark>,
}

impl<World, Args: Clone> RedDots<World, Args> {
    /// Makes the dots of a table, all dark, with every check due and every feature unlocked.
    pub fn new(table: Table, settings: Settings) -> Result<Self> {
        settings.calendar.check()?;
        let calendar = settings.calendar;
        let shape = Shape::new(table, settings)?;
        let gates = gates::Gates::new(calendar, shape.row_of_feature.len());
        let tree = Tree {
            entries: Vec::with_capacity(shape.members.len()),
            circuit: Circuit::new(shape.show_types.len(), shape.members.len()),
            by_address: Names::default(),
            vacant: Vec::new(),
            leaving: Vec::new(),
            due: Vec::new(),
            batch: Vec::new(),
            changes: Vec::new(),
            faults: Vec::new(),
            gates,
        };
        let mut dots = Self { shape: Arc::new(shape), checks: Vec::new(), tree };
        dots.populate(None);
        Ok(dots)
    }

    /// Has the next update check every leaf at or below a dot, with the arguments that each had.
    pub fn refresh(&mut self, dot: impl Address) -> Result {
        let Some(entry) = dot.number().and_then(|id| self.shape.numbered(id)) else {
            return dot.with_text(|dot| self.for_each(dot, &mut Self::request));
        };
        self.request(entry);
        Ok(())
    }

    /// Refreshes a dot, and hands arguments down to every leaf at or below it.
    pub fn refresh_with(&mut self, dot: impl Address, args: Args) -> Result {
        let mut hand_down = |dots: &mut Self, top| {
            dots.request(top);
            for entry in dots.tree.circuit.subtree(top) {
                dots.entry_mut(entry).args = Some(args.clone());
            }
        };
        dot.with_text(|dot| self.for_each(dot, &mut hand_down))
    }

    /// How a dot looked at the last update. One whose key is not in its list is dark.
    pub fn state(&self, dot: impl Address) -> Result<State> {
        let entry = dot.with_text(|dot| self.find(dot))?;
        Ok(entry.map_or(State::DARK, |entry| self.shape.state(self.tree.circuit.shown(entry))))
    }

    /// Has updates report each change of a dot. Its key need not be in its list yet.
    pub fn subscribe(&mut self, dot: impl Address) -> Result<View> {
        let entry = dot.with_text(|dot| self.find_or_add(dot))?;
        self.entry_mut(entry).views += 1;
        Ok(View(entry))
    }

    /// Ends one subscription. Its view may then be given to another dot.
    pub fn unsubscribe(&mut self, View(view): View) {
        if let Some(entry) = self.tree.entries.get_mut(view as usize) {
            entry.views = entry.views.saturating_sub(1);
            self.tree.leaving.push(view);
        }
    }

    /// Makes an entry due, with all below it.
    fn request(&mut self, entry: u32) {
        if !std::mem::replace(&mut self.entry_mut(entry).is_due, true) {
            self.tree.due.push(entry);
            if !self.tree.circuit.is_leaf(entry) {
                for place in 0..self.tree.circuit.children(entry).len() {
                    self.request(self.tree.circuit.children(entry)[place]);
                }
            }
        }
    }

    fn entry(&self, entry: u32) -> &Entry<Args> {
        &self.tree.entries[entry as usize]
    }

    fn entry_mut(&mut self, entry: u32) -> &mut Entry<Args> {
        &mut self.tree.entries[entry as usize]
    }

    fn node_of(&self, entry: u32) -> &Node {
        &self.shape.nodes[self.entry(entry).node as usize]
    }
}
