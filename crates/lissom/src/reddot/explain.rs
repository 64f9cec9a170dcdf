//! Says why a dot is lit or dark, and prints the tree. All of it is as of the last update.

use std::fmt::Write;

use super::gates::Gate;
use super::{Address, Dot, RedDots, Result};

/// What a walk calls with each dot, its parent, its depth, and whether it has been there before.
type Visit<'a> = &'a mut dyn FnMut(u32, Option<u32>, usize, bool);

impl<World, Args: Clone> RedDots<World, Args> {
    /// The paths from a lit dot down to what lights it, as indented text. For a dark dot, what is
    /// below it, and what holds each back.
    pub fn why(&self, dot: impl Address) -> Result<String> {
        dot.with_text(|dot| match self.find(dot)? {
            Some(entry) => Ok(self.outline(Some(entry))),
            None => Ok(format!("{}: dark, not in its list\n", Dot(dot.into()))),
        })
    }

    /// The leaves and server's answers that light a dot, such as for a button that leads there.
    pub fn causes(&self, dot: impl Address) -> Result<Vec<&Dot>> {
        let mut causes = Vec::new();
        if let Some(top) = dot.with_text(|dot| self.find(dot))? {
            self.walk(Some(top), &mut |entry, _, _, is_repeat| {
                let is_end = self.tree.circuit.is_leaf(entry) || self.gate(entry).is_some();
                if is_end && !is_repeat && self.is_lit(entry) {
                    causes.push(&self.entry(entry).dot);
                }
            });
        }
        Ok(causes)
    }

    /// Every dot and its state, as indented text.
    pub fn to_text(&self) -> String {
        self.outline(None)
    }

    /// Every dot and its state, as a Mermaid flowchart.
    pub fn to_mermaid(&self) -> String {
        let mut out = String::from("flowchart LR\n  classDef lit fill:#d33,color:#fff\n");
        self.walk(None, &mut |entry, parent, _, is_repeat| {
            if !is_repeat {
                _ = write!(out, "  n{entry}[\"");
                for letter in self.describe(entry).chars() {
                    match letter {
                        '"' | '#' | '&' | '<' | '>' | '`' | '%' | '$' | '\\' | ';' => {
                            _ = write!(out, "#{};", letter as u32)
                        }
                        _ => out.push(letter),
                    }
                }
                out += if self.is_lit(entry) { "\"]:::lit\n" } else { "\"]\n" };
            }
            if let Some(parent) = parent {
                _ = writeln!(out, "  n{parent} --> n{entry}");
            }
        });
        out
    }

    fn outline(&self, top: Option<u32>) -> String {
        let mut out = String::new();
        self.walk(top, &mut |entry, _, depth, is_repeat| {
            (0..depth).for_each(|_| out += "  ");
            out += &self.describe(entry);
            out += if is_repeat { ", as above\n" } else { "\n" };
        });
        out
    }

    fn describe(&self, at: u32) -> String {
        let (mut line, glow) = (self.entry(at).dot.to_string(), self.tree.circuit.shown(at));
        let name = &self.shape.row(self.node_of(at)).name;
        if !name.is_empty() {
            line.push(' ');
            name.chars().for_each(|letter| line.push(letter.max(' ')));
        }
        match glow.count {
            0 => line += ": dark",
            count => {
                _ = write!(line, ": {} {count}", self.shape.show_types[glow.rank as usize].name)
            }
        }
        line + match self.gate(at) {
            Some(Gate::Absent) => ", not in its list",
            Some(Gate::Locked) => ", locked",
            Some(Gate::Seen) => ", seen",
            Some(Gate::Server) if self.entry(at).server_answer.is_some() => ", says the server",
            Some(Gate::Server) => ", waiting for data",
            None => "",
        }
    }

    fn is_lit(&self, entry: u32) -> bool {
        self.tree.circuit.shown(entry).count > 0
    }

    /// Walks the whole tree, or from `top` through what accounts for its state.
    fn walk(&self, top: Option<u32>, visit: Visit) {
        let mut visited = vec![false; self.tree.entries.len()];
        match top {
            Some(top) => self.descend(top, None, 0, true, &mut visited, visit),
            // Dots that are in no list were the first entries, in the order of their nodes.
            None => (0..self.shape.members.len() as u32)
                .filter(|&entry| self.node_of(entry).parents.is_empty())
                .for_each(|root| self.descend(root, None, 0, false, &mut visited, visit)),
        }
    }

    fn descend(
        &self,
        entry: u32,
        parent: Option<u32>,
        depth: usize,
        prunes: bool,
        visited: &mut [bool],
        visit: Visit,
    ) {
        let is_repeat = std::mem::replace(&mut visited[entry as usize], true);
        visit(entry, parent, depth, is_repeat);
        if is_repeat || (prunes && self.gate(entry).is_some()) {
            return;
        }
        for &child in self.tree.circuit.children(entry) {
            if !prunes || self.is_lit(child) || !self.is_lit(entry) {
                self.descend(child, Some(entry), depth + 1, prunes, visited, visit);
            }
        }
    }
}
