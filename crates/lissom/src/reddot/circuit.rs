//! Passes state from children to parents, doing work only where something changed.
//!
//! A lamp keeps the total of what is lit below it, and a tally of its children by rank. A change is
//! added once to each total above it, so it costs the same however many siblings there are. Totals
//! are counted afresh only when a gate opens or shuts on leaves that have another way up.

use std::collections::BinaryHeap;

const NO_PARENT: u32 = u32::MAX;

/// A state, with its show type as a rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Glow {
    pub count: u32,
    pub rank: u8,
}

impl Glow {
    pub const DARK: Self = Self { count: 0, rank: 0 };
}

/// What never changes about a lamp.
#[derive(Clone, Copy, Default)]
pub(super) struct Wiring {
    /// How it looks whenever it is lit.
    pub fixed_rank: Option<u8>,
    pub is_leaf: bool,
    /// Whether neither it nor any lamp above it has several parents.
    pub has_one_path: bool,
    /// Whether some lamp below it has a way up that avoids it.
    pub is_leaky: bool,
}

#[derive(Clone, Copy, Default)]
struct Lamp {
    wiring: Wiring,
    first_parent: u32,
    /// Of the lamps below it that are forced, and that a path of unforced ones leads to.
    total: u64,
    glow: Glow,
    /// Its glow when the circuit was last at rest.
    shown: Glow,
    /// Whether its glow is its own, and not its children's.
    is_forced: bool,
    is_changed: bool,
    is_waiting: bool,
    needs_recount: bool,
}

impl Lamp {
    /// What it adds to a total above it.
    fn worth(&self) -> u64 {
        if self.is_forced { self.glow.count.into() } else { self.total }
    }
}

/// What only changes of structure and lamps with several paths read, kept apart to spare the cache.
#[derive(Clone, Default)]
struct Wires {
    /// Greater than that of every lamp above it.
    level: u32,
    /// Each with this lamp's place among its children.
    parents: Vec<(u32, u32)>,
    children: Vec<u32>,
    last_walk: u64,
}

#[derive(Clone, Default)]
pub(super) struct Circuit {
    lamps: Vec<Lamp>,
    wires: Vec<Wires>,
    /// For each lamp in turn, its lit children of each rank.
    tallies: Vec<u32>,
    ranks: usize,
    changed: Vec<u32>,
    /// Lamps whose glow is out of date, by level, so that children come before their parents.
    waiting: BinaryHeap<(u32, u32)>,
    /// Whether any of those needs a recount, so that no total can be trusted.
    is_in_doubt: bool,
    walk: u64,
}

impl Circuit {
    pub fn new(ranks: usize, lamps: usize) -> Self {
        let (wires, lamps) = (Vec::with_capacity(lamps), Vec::with_capacity(lamps));
        Self { lamps, wires, ranks, ..Self::default() }
    }

    /// Sets up a dark, unconnected lamp: the next, or one that was used before.
    pub fn install(&mut self, lamp: u32, level: u32, wiring: Wiring) {
        if lamp as usize == self.lamps.len() {
            self.lamps.push(Lamp::default());
            self.wires.push(Wires::default());
            self.tallies.resize(self.lamps.len() * self.ranks, 0);
        }
        self.lamps[lamp as usize] = Lamp { wiring, first_parent: NO_PARENT, ..Lamp::default() };
        self.wires[lamp as usize].level = level;
    }

    /// Puts a dark lamp under a parent.
    pub fn connect(&mut self, lamp: u32, parent: u32) {
        let siblings = &mut self.wires[parent as usize].children;
        let place = siblings.len() as u32;
        siblings.push(lamp);
        let wires = &mut self.wires[lamp as usize];
        wires.parents.push((parent, place));
        self.lamps[lamp as usize].first_parent = wires.parents[0].0;
    }

    /// Takes a dark lamp from all its parents.
    pub fn disconnect(&mut self, lamp: u32) {
        self.lamps[lamp as usize].first_parent = NO_PARENT;
        while let Some((parent, place)) = self.wires[lamp as usize].parents.pop() {
            let siblings = &mut self.wires[parent as usize].children;
            siblings.swap_remove(place as usize);
            if let Some(&moved) = siblings.get(place as usize)
                && let moved = &mut self.wires[moved as usize]
                && let Some(link) = moved.parents.iter_mut().find(|link| link.0 == parent)
            {
                link.1 = place;
            }
        }
    }

    /// Has a lamp show `glow`, or with none, follow its children.
    #[inline]
    pub fn force(&mut self, at: u32, glow: Option<Glow>) {
        let lamp = &mut self.lamps[at as usize];
        let (before, Wiring { is_leaky, has_one_path, .. }) = (lamp.worth(), lamp.wiring);
        let is_switched = std::mem::replace(&mut lamp.is_forced, glow.is_some()) != glow.is_some();
        let is_shared = is_switched && is_leaky && (lamp.total > 0 || self.is_in_doubt);
        let change = self.light(at, glow);
        let gain = self.lamps[at as usize].worth().wrapping_sub(before);
        if has_one_path && !is_shared {
            return self.climb(at, gain, change);
        }
        self.tell_parents(at, change);
        self.pass_up(at, (!is_shared).then_some(gain));
    }

    /// Brings every lamp up to date, and reports each that looks different from last time.
    #[inline]
    pub fn rest(&mut self, mut report: impl FnMut(u32, Glow)) {
        while let Some((_, at)) = self.waiting.pop() {
            self.catch_up(at);
        }
        self.is_in_doubt = false;
        while let Some(at) = self.changed.pop() {
            let lamp = &mut self.lamps[at as usize];
            lamp.is_changed = false;
            if std::mem::replace(&mut lamp.shown, lamp.glow) != lamp.glow {
                report(at, lamp.glow);
            }
        }
    }

    pub fn shown(&self, lamp: u32) -> Glow {
        self.lamps[lamp as usize].shown
    }

    #[inline]
    pub fn is_leaf(&self, lamp: u32) -> bool {
        self.lamps[lamp as usize].wiring.is_leaf
    }

    pub fn children(&self, lamp: u32) -> &[u32] {
        &self.wires[lamp as usize].children
    }

    /// A lamp and all below it, each once.
    pub fn subtree(&mut self, top: u32) -> Vec<u32> {
        self.walk += 1;
        let (mut found, mut next) = (vec![top], 0);
        while let Some(&lamp) = found.get(next) {
            next += 1;
            for place in 0..self.children(lamp).len() {
                let child = self.children(lamp)[place];
                if self.visit(child) {
                    found.push(child);
                }
            }
        }
        found
    }

    /// Whether the current walk is here for the first time.
    fn visit(&mut self, lamp: u32) -> bool {
        std::mem::replace(&mut self.wires[lamp as usize].last_walk, self.walk) != self.walk
    }

    /// Sets a lamp's glow, by default from its children. Returns the old one and the new.
    #[inline(always)]
    fn light(&mut self, at: u32, forced: Option<Glow>) -> [Glow; 2] {
        let lamp = &mut self.lamps[at as usize];
        let Glow { count, rank } = forced.unwrap_or_else(|| {
            let tallies = &self.tallies[at as usize * self.ranks..][..self.ranks];
            let rank = tallies.iter().rposition(|&lit| lit > 0).unwrap_or(0) as u8;
            Glow { count: lamp.total.min(u32::MAX.into()) as u32, rank }
        });
        let rank = lamp.wiring.fixed_rank.unwrap_or(rank) * u8::from(count > 0);
        let new = Glow { count, rank };
        let old = std::mem::replace(&mut lamp.glow, new);
        if old != new && !std::mem::replace(&mut lamp.is_changed, true) {
            self.changed.push(at);
        }
        [old, new]
    }

    #[inline]
    fn tally(&mut self, parent: u32, [old, new]: [Glow; 2]) {
        let tallies = &mut self.tallies[parent as usize * self.ranks..];
        tallies[new.rank as usize] += u32::from(new.count > 0);
        tallies[old.rank as usize] -= u32::from(old.count > 0);
    }

    /// Takes a change all the way up from a lamp that has one path. A loss is a gain that has wrapped.
    #[inline]
    fn climb(&mut self, mut at: u32, gain: u64, mut change: [Glow; 2]) {
        while let parent = self.lamps[at as usize].first_parent
            && parent != NO_PARENT
            && (gain != 0 || change[0] != change[1])
        {
            self.tally(parent, change);
            let lamp = &mut self.lamps[parent as usize];
            lamp.total = lamp.total.wrapping_add(gain);
            if lamp.is_forced {
                return;
            }
            (at, change) = (parent, self.light(parent, None));
        }
    }

    fn tell_parents(&mut self, at: u32, change: [Glow; 2]) {
        if change[0] != change[1] {
            for link in 0..self.wires[at as usize].parents.len() {
                let parent = self.wires[at as usize].parents[link].0;
                self.tally(parent, change);
                self.wait(parent);
            }
        }
    }

    /// Adds a gain once to each total above a lamp. If it is unknown, the parents are recounted.
    fn pass_up(&mut self, at: u32, gain: Option<u64>) {
        self.walk += 1;
        self.is_in_doubt |= gain.is_none();
        if gain != Some(0) {
            self.spread(at, gain);
        }
    }

    fn spread(&mut self, from: u32, gain: Option<u64>) {
        for link in 0..self.wires[from as usize].parents.len() {
            let at = self.wires[from as usize].parents[link].0;
            if self.visit(at) {
                self.wait(at);
                let lamp = &mut self.lamps[at as usize];
                lamp.needs_recount |= gain.is_none();
                lamp.total = lamp.total.wrapping_add(gain.unwrap_or(0));
                if gain.is_some() && !lamp.is_forced {
                    self.spread(at, gain);
                }
            }
        }
    }

    fn wait(&mut self, at: u32) {
        if !std::mem::replace(&mut self.lamps[at as usize].is_waiting, true) {
            self.waiting.push((self.wires[at as usize].level, at));
        }
    }

    fn catch_up(&mut self, at: u32) {
        let lamp = &mut self.lamps[at as usize];
        let Lamp { total: before, is_forced, wiring, .. } = *lamp;
        lamp.is_waiting = false;
        if std::mem::take(&mut lamp.needs_recount) {
            self.walk += 1;
            let total = self.count_below(at);
            self.lamps[at as usize].total = total;
            if !is_forced {
                self.pass_up(at, (!wiring.is_leaky).then_some(total.wrapping_sub(before)));
            }
        }
        if !is_forced {
            let change = self.light(at, None);
            self.tell_parents(at, change);
        }
    }

    /// The total of what is lit below a lamp, leaving out what this walk has counted already.
    fn count_below(&mut self, at: u32) -> u64 {
        let mut total = 0;
        for place in 0..self.children(at).len() {
            let child = self.children(at)[place];
            let lamp = self.lamps[child as usize];
            if lamp.worth() > 0 && self.visit(child) {
                let is_shared = lamp.wiring.is_leaky && !lamp.is_forced;
                total += if is_shared { self.count_below(child) } else { lamp.worth() };
            }
        }
        total
    }
}
