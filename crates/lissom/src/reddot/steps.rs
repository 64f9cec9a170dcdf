//! An update in steps, for checks that are written in another language.

use super::{Address, Change, Dot, Error, RedDots, Result, Row, State, View};

/// A leaf whose check is to be run and [answered](RedDots::answer) before the update ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Due {
    pub(super) entry: u32,
    /// What [`RedDots::expect_check`] gave for its id.
    pub check: usize,
    /// Whether it is in a keyed list.
    pub has_keys: bool,
}

impl<World, Args: Clone> RedDots<World, Args> {
    /// Starts an update. Whatever is refreshed from here on waits for the next.
    pub fn begin_update(&mut self, unix_s: i64) {
        self.advance(unix_s);
        let tree = &mut self.tree;
        while let Some(entry) = tree.due.pop() {
            if std::mem::take(&mut tree.entries[entry as usize].is_due)
                && tree.circuit.is_leaf(entry)
            {
                tree.batch.push(entry);
            }
        }
    }

    /// The next leaf to check.
    #[inline]
    pub fn next_due(&mut self) -> Option<Due> {
        while let Some(entry) = self.tree.batch.pop() {
            if self.gate(entry).is_none() {
                let (check, has_keys) =
                    (self.entry(entry).node as usize, entry as usize >= self.shape.members.len());
                return Some(Due { entry, check, has_keys });
            }
        }
        None
    }

    /// What a due check is asked about: its leaf, and the arguments handed down to it.
    pub fn question(&self, due: Due) -> (&Dot, Option<&Args>) {
        let entry = self.entry(due.entry);
        (&entry.dot, entry.args.as_ref())
    }

    /// Gives what a check said. An answer that is refused leaves the dot dark.
    #[inline]
    pub fn answer(&mut self, Due { entry: at, .. }: Due, state: State) -> Result {
        let entry = &mut self.tree.entries[at as usize];
        let glow = self.shape.glow(&entry.dot.0, state);
        let answer = glow.as_ref().copied().unwrap_or_default();
        if entry.is_present && std::mem::replace(&mut entry.answer, answer) != answer {
            self.apply(at);
        }
        glow.map(drop)
    }

    /// Ends an update, and returns the changes of subscribed dots.
    pub fn end_update(&mut self) -> &[Change] {
        let tree = &mut self.tree;
        tree.changes.clear();
        tree.circuit.rest(|entry, glow| {
            if tree.entries[entry as usize].views > 0 {
                tree.changes.push(Change { view: View(entry), state: self.shape.state(glow) });
            }
        });
        self.sweep();
        &self.tree.changes
    }

    /// Makes a leaf due because it has a new check, and returns a number for that check.
    pub fn expect_check(&mut self, id: impl Address) -> Result<usize> {
        if let Some(entry) = id.number().and_then(|id| self.shape.numbered(id))
            && self.tree.circuit.is_leaf(entry)
        {
            self.request(entry);
            return Ok(self.entry(entry).node as usize);
        }
        id.with_text(|id| {
            let node = self.shape.resolve(id)?.0 as usize;
            let node = node + usize::from(self.shape.nodes[node].is_list);
            let leaf = &self.shape.nodes[node];
            if !leaf.wiring.is_leaf || self.shape.row(leaf).id != id {
                return Err(Error::dot(id, "is no leaf's id, and only those have checks."));
            }
            self.refresh(id).map(|()| node)
        })
    }

    /// For every leaf: the number for its check, and its row.
    pub fn leaves(&self) -> impl Iterator<Item = (usize, &Row)> {
        let leaves = self.shape.nodes.iter().enumerate().filter(|(_, node)| node.wiring.is_leaf);
        leaves.map(|(check, node)| (check, self.shape.row(node)))
    }
}
