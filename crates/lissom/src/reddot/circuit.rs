//! Passes state from children to parents, doing work only where something changed.
//!
//! A parent keeps its children's total, and a tally of them by rank, so a child's change costs the
//! same however many siblings it has. Only where paths meet again must a total be counted afresh,
//! so that no leaf is in it twice.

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
    /// Greater than that of every lamp above it.
    pub level: u32,
    /// How it looks whenever it is lit.
    pub fixed_rank: Option<u8>,
    pub is_leaf: bool,
    /// Whether neither it nor any lamp above it has several parents.
    pub has_one_path: bool,
    /// Whether some lamp below it has several parents.
    pub is_tangled: bool,
}

#[derive(Clone, Copy, Default)]
struct Lamp {
    wiring: Wiring,
    first_parent: u32,
    /// What it shows in place of its children's state.
    forced: Option<Glow>,
    total: u64,
    glow: Glow,
    /// Its glow when the circuit was last at rest.
    shown: Glow,
    is_changed: bool,
    needs_recount: bool,
}

/// What only changes of structure and recounts read, kept apart so that lamps fit the cache.
#[derive(Clone, Default)]
struct Wires {
    parents: Vec<u32>,
    /// Its place among each parent's children.
    places: Vec<u32>,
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
    /// By level, so that children are counted before their parents.
    recounts: BinaryHeap<(u32, u32)>,
    walk: u64,
}

impl Circuit {
    pub fn new(ranks: usize) -> Self {
        Self { ranks, ..Self::default() }
    }

    /// Sets up a dark, unconnected lamp: the next, or one that was used before.
    pub fn install(&mut self, lamp: u32, wiring: Wiring) {
        if lamp as usize == self.lamps.len() {
            self.lamps.push(Lamp::default());
            self.wires.push(Wires::default());
            self.tallies.resize(self.lamps.len() * self.ranks, 0);
        }
        self.lamps[lamp as usize] = Lamp { wiring, first_parent: NO_PARENT, ..Lamp::default() };
    }

    /// Puts a dark lamp under a parent.
    pub fn connect(&mut self, lamp: u32, parent: u32) {
        let siblings = &mut self.wires[parent as usize].children;
        let place = siblings.len() as u32;
        siblings.push(lamp);
        let wires = &mut self.wires[lamp as usize];
        wires.parents.push(parent);
        wires.places.push(place);
        self.lamps[lamp as usize].first_parent = wires.parents[0];
    }

    /// Takes a dark lamp from all its parents.
    pub fn disconnect(&mut self, lamp: u32) {
        self.lamps[lamp as usize].first_parent = NO_PARENT;
        while let wires = &mut self.wires[lamp as usize]
            && let Some((parent, place)) = wires.parents.pop().zip(wires.places.pop())
        {
            let siblings = &mut self.wires[parent as usize].children;
            siblings.swap_remove(place as usize);
            if let Some(&moved) = siblings.get(place as usize)
                && let moved = &mut self.wires[moved as usize]
                && let Some(link) = moved.parents.iter().position(|&other| other == parent)
            {
                moved.places[link] = place;
            }
        }
    }

    /// Has a lamp show `glow`, or with none, follow its children.
    pub fn force(&mut self, lamp: u32, glow: Option<Glow>) {
        if std::mem::replace(&mut self.lamps[lamp as usize].forced, glow) != glow {
            self.settle(lamp);
        }
    }

    /// Brings every lamp up to date, and reports each that looks different from last time.
    pub fn rest(&mut self, mut report: impl FnMut(u32, Glow)) {
        while let Some((_, lamp)) = self.recounts.pop() {
            self.walk += 1;
            let total = self.count_below(lamp);
            let counted = &mut self.lamps[lamp as usize];
            (counted.total, counted.needs_recount) = (total, false);
            self.settle(lamp);
        }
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

    /// Works a lamp's glow out again, and passes any change up.
    fn settle(&mut self, mut lamp: u32) {
        let wiring = self.lamps[lamp as usize].wiring;
        // Then every total above it changes by just as much, tangled or not.
        let counts_once = wiring.has_one_path && !wiring.is_tangled;
        loop {
            let (old, new) = self.relight(lamp);
            let Lamp { first_parent: parent, wiring, .. } = self.lamps[lamp as usize];
            // A tangled lamp may keep its count while the leaves that make it up change.
            if parent == NO_PARENT || (old == new && (counts_once || !wiring.is_tangled)) {
                return;
            }
            if !counts_once && self.lamps[parent as usize].wiring.is_tangled {
                return self.recount_parents(lamp, old, new);
            }
            self.tally(parent, old, new);
            let total = &mut self.lamps[parent as usize].total;
            *total = total.wrapping_sub(old.count.into()).wrapping_add(new.count.into());
            lamp = parent;
        }
    }

    /// Returns the lamp's old glow and its new one.
    #[inline]
    fn relight(&mut self, at: u32) -> (Glow, Glow) {
        let lamp = &mut self.lamps[at as usize];
        let count = lamp.forced.map_or(lamp.total.min(u32::MAX.into()) as u32, |glow| glow.count);
        let highest = || {
            let tallies = &self.tallies[at as usize * self.ranks..][..self.ranks];
            tallies.iter().rposition(|&lit| lit > 0).unwrap_or(0) as u8
        };
        let rank = lamp.wiring.fixed_rank.or(lamp.forced.map(|glow| glow.rank));
        let new = if count == 0 {
            Glow::DARK
        } else {
            Glow { count, rank: rank.unwrap_or_else(highest) }
        };
        let old = std::mem::replace(&mut lamp.glow, new);
        if old != new && !std::mem::replace(&mut lamp.is_changed, true) {
            self.changed.push(at);
        }
        (old, new)
    }

    #[inline]
    fn tally(&mut self, parent: u32, old: Glow, new: Glow) {
        let tallies = &mut self.tallies[parent as usize * self.ranks..];
        tallies[new.rank as usize] += u32::from(new.count > 0);
        tallies[old.rank as usize] -= u32::from(old.count > 0);
    }

    fn recount_parents(&mut self, lamp: u32, old: Glow, new: Glow) {
        for link in 0..self.wires[lamp as usize].parents.len() {
            let at = self.wires[lamp as usize].parents[link];
            self.tally(at, old, new);
            let parent = &mut self.lamps[at as usize];
            if !std::mem::replace(&mut parent.needs_recount, true) {
                self.recounts.push((parent.wiring.level, at));
            }
        }
    }

    /// The total of what is lit below a lamp, leaving out what this walk has counted already.
    fn count_below(&mut self, lamp: u32) -> u64 {
        let mut total = 0;
        for place in 0..self.children(lamp).len() {
            let child = self.children(lamp)[place];
            let Lamp { glow, forced, wiring, .. } = self.lamps[child as usize];
            if glow.count > 0 && self.visit(child) {
                let is_open = wiring.is_tangled && forced.is_none();
                total += if is_open { self.count_below(child) } else { glow.count.into() };
            }
        }
        total
    }
}
