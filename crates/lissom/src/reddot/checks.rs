//! Checks written in Rust, and the two ways to run them: a client's and a server's.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::circuit::Glow;
use super::gates::Gate;
use super::{Address, Change, Dot, Error, RedDots, Result, Row, State};

pub(super) type Check<World, Args> =
    Arc<dyn Fn(&World, &Dot, Option<&Args>) -> State + Send + Sync>;

/// What came of an update.
#[derive(Clone, Copy, Debug)]
pub struct Updated<'a> {
    /// The subscribed dots that look different.
    pub changes: &'a [Change],
    /// Due leaves that have no check, or whose answer was refused. They are dark.
    pub faults: &'a [Error],
}

/// The first lit leaf that a server found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    /// The leaf.
    pub dot: Dot,
    /// How it looks.
    pub state: State,
}

impl<World, Args: Clone> RedDots<World, Args> {
    /// Gives a leaf its check. Fixed arguments are whatever the closure captures.
    pub fn bind<Answer: Into<State>>(
        &mut self,
        id: impl Address,
        check: impl Fn(&World, &Dot) -> Answer + Send + Sync + 'static,
    ) -> Result {
        self.set_check(id, Arc::new(move |world, dot, _| check(world, dot).into()))
    }

    /// Gives a leaf a check that takes the latest [arguments](Self::refresh_with) handed down to
    /// it. Until there are some, it is dark.
    pub fn bind_dynamic<Answer: Into<State>>(
        &mut self,
        id: impl Address,
        check: impl Fn(&World, &Dot, &Args) -> Answer + Send + Sync + 'static,
    ) -> Result {
        let check = move |world: &World, dot: &Dot, args: Option<&Args>| {
            args.map_or(State::DARK, |args| check(world, dot, args).into())
        };
        self.set_check(id, Arc::new(check))
    }

    /// An error for each leaf that has no check, locked or not.
    pub fn unbound(&self) -> Vec<Error> {
        let unbound = self.leaves().filter(|&(node, ..)| self.check(node).is_none());
        unbound.map(|(node, ..)| self.no_check(node)).collect()
    }

    /// Runs each due check once, and passes what changed up. Call it once a frame.
    pub fn update(&mut self, world: &World, unix_s: i64) -> Updated<'_> {
        self.tree.faults.clear();
        self.begin_update(unix_s);
        while let Some(due) = self.next_due() {
            let answered = self.run(due.entry, world).and_then(|state| self.answer(due, state));
            if let Err(fault) = answered {
                self.note(fault);
            }
        }
        self.end_update();
        Updated { changes: &self.tree.changes, faults: &self.tree.faults }
    }

    /// For a server: checks the leaves at or below a dot in order of priority, until one is lit.
    ///
    /// Locks and marks count. Nothing waits for data, since a server has it all.
    pub fn first_hit(
        &mut self,
        dot: impl Address,
        world: &World,
        unix_s: i64,
    ) -> Result<Option<Hit>> {
        self.advance(unix_s);
        let (mut leaves, mut visited) = (Vec::new(), HashSet::new());
        let mut stack = Vec::from_iter(dot.with_text(|dot| self.find(dot))?);
        while let Some(entry) = stack.pop() {
            if matches!(self.gate(entry), None | Some(Gate::Server)) && visited.insert(entry) {
                leaves.extend(self.tree.circuit.is_leaf(entry).then_some(entry));
                stack.extend(self.tree.circuit.children(entry).iter().rev());
            }
        }
        let priority = |&leaf: &u32| self.node_of(leaf).priority;
        if self.shape.lowest_priority_first {
            leaves.sort_by_key(|leaf| (priority(leaf) == 0, priority(leaf)));
        } else {
            leaves.sort_by_key(|leaf| Reverse(priority(leaf)));
        }
        for leaf in leaves {
            let dot = &self.entry(leaf).dot;
            let Glow { count, rank } = self.shape.glow(&dot.0, self.run(leaf, world)?)?;
            if count > 0 {
                let rank = self.node_of(leaf).wiring.fixed_rank.unwrap_or(rank);
                return Ok(Some(Hit {
                    dot: dot.clone(),
                    state: self.shape.state(Glow { count, rank }),
                }));
            }
        }
        Ok(None)
    }

    fn set_check(&mut self, id: impl Address, check: Check<World, Args>) -> Result {
        let node = self.expect_check(id)?;
        self.checks.resize(self.shape.nodes.len(), None);
        self.checks[node] = Some(check);
        Ok(())
    }

    fn check(&self, node: usize) -> Option<&Check<World, Args>> {
        self.checks.get(node)?.as_ref()
    }

    #[inline]
    fn run(&self, leaf: u32, world: &World) -> Result<State> {
        let entry = self.entry(leaf);
        let check =
            self.check(entry.node as usize).ok_or_else(|| self.no_check(entry.node as usize))?;
        Ok(check(world, &entry.dot, entry.args.as_ref()))
    }

    #[cold]
    fn no_check(&self, node: usize) -> Error {
        let Row { id, name, .. } = self.shape.row(&self.shape.nodes[node]);
        Error::NoCheck(if name.is_empty() { id.clone() } else { format!("{id} ({name})") })
    }

    /// The items of a list share a check, and so its absence.
    #[cold]
    fn note(&mut self, fault: Error) {
        const LOOK_BACK: usize = 64;
        if !self.tree.faults.iter().rev().take(LOOK_BACK).any(|noted| *noted == fault) {
            self.tree.faults.push(fault);
        }
    }
}
