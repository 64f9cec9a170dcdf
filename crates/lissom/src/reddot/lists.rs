//! Finds dots by address, and has them come and go with the keys of their lists.

use lissom_format::reddot::is_plain;

use super::address::{SEPARATOR, count_keys, split};
use super::circuit::Glow;
use super::{Address, Dot, Entry, Error, RedDots, Result};

impl<World, Args: Clone> RedDots<World, Args> {
    /// Makes a keyed list hold just these keys. Items that stay are left as they are.
    pub fn set_keys(
        &mut self,
        list: impl Address,
        keys: impl IntoIterator<Item = impl Address>,
    ) -> Result {
        let Some(list) = list.with_text(|list| self.find_list(list))? else { return Ok(()) };
        let mut wanted = Vec::new();
        for key in keys {
            wanted.push(key.with_text(|key| self.item(list, key))?);
        }
        for &item in &wanted {
            self.add_item(list, item);
            self.entry_mut(item).is_wanted = true;
        }
        for place in (0..self.tree.circuit.children(list).len()).rev() {
            let item = self.tree.circuit.children(list)[place];
            if !std::mem::take(&mut self.entry_mut(item).is_wanted) {
                self.remove_item(item);
            }
        }
        Ok(())
    }

    /// Adds a key to a list, unless it is there. The new dots are due, with their list's arguments.
    pub fn add_key(&mut self, list: impl Address, key: impl Address) -> Result {
        if let Some(list) = list.with_text(|list| self.find_list(list))? {
            let item = key.with_text(|key| self.item(list, key))?;
            self.add_item(list, item);
        }
        Ok(())
    }

    /// Takes a key from a list, if it is there. Its dots go dark, and keep their views and marks.
    pub fn remove_key(&mut self, list: impl Address, key: impl Address) -> Result {
        if let Some(list) = list.with_text(|list| self.find_list(list))? {
            let item = key.with_text(|key| self.item(list, key))?;
            self.remove_item(item);
        }
        Ok(())
    }

    /// The entry for a whole address, unless its key is not in its list.
    pub(super) fn find(&self, address: &str) -> Result<Option<u32>> {
        match self.known(address) {
            Some(entry) => Ok(Some(entry)),
            None => self.node_at(address).map(|_| None),
        }
    }

    /// The entry for a whole address, which is absent if it is new.
    pub(super) fn find_or_add(&mut self, address: &str) -> Result<u32> {
        match self.known(address) {
            Some(entry) => Ok(entry),
            None => Ok(self.add_entry(self.node_at(address)?, address.into())),
        }
    }

    /// Acts on every present dot that an address names, whether or not it has all its keys.
    pub(super) fn for_each(
        &mut self,
        address: &str,
        act: &mut dyn FnMut(&mut Self, u32),
    ) -> Result {
        if let Some(entry) = self.known(address) {
            if self.entry(entry).is_present {
                act(self, entry);
            }
            return Ok(());
        }
        let (mut node, lacking) = self.shape.resolve(address)?;
        if lacking == 0 {
            return Ok(());
        }
        for _ in 0..lacking {
            node = self.shape.nodes[node as usize].list.unwrap_or(node);
        }
        let (id, keys) = split(address, 0);
        let list =
            self.find(&joined(&self.shape.row(&self.shape.nodes[node as usize]).id, keys))?;
        for item in list.map_or(Vec::new(), |list| self.tree.circuit.children(list).to_vec()) {
            self.for_each(&joined(id, split(&self.entry(item).dot.0, 0).1), act)?;
        }
        Ok(())
    }

    /// Adds the dots that a list's item has, given the entries of both, or those that are in no list.
    pub(super) fn populate(&mut self, item: Option<(u32, u32)>) {
        let shape = self.shape.clone();
        let list = item.map(|(list, _)| self.entry(list).node);
        let item_address = item.map_or(String::new(), |(_, item)| self.entry(item).dot.0.clone());
        let (keys, mut entries) = (split(&item_address, 0).1, Vec::new());
        for &number in list.map_or(&shape.members, |list| &shape.nodes[list as usize].members) {
            let node = &shape.nodes[number as usize];
            let entry = match item {
                Some((_, item)) if entries.is_empty() => item,
                _ => {
                    let address = joined(&shape.row(node).id, keys);
                    let known = self.keyed(&address);
                    known.unwrap_or_else(|| self.add_entry(number, address))
                }
            };
            entries.push(entry);
            let (mut has_data, mut args) = (false, None);
            for parent in node.parents.iter().map(|&parent| &shape.nodes[parent as usize]) {
                let parent = if parent.list.is_none() {
                    parent.place
                } else if parent.list == list {
                    entries[parent.place as usize]
                } else {
                    let address = joined(&shape.row(parent).id, split(keys, parent.keys).0);
                    self.keyed(&address).expect("an item lies in its list")
                };
                self.tree.circuit.connect(entry, parent);
                has_data |= self.entry(parent).has_data;
                args = args.or_else(|| self.entry(parent).args.clone());
            }
            let added = self.entry_mut(entry);
            (added.is_present, added.has_data, added.args) = (true, has_data, args);
            self.request(entry);
            self.apply(entry);
        }
    }

    pub(super) fn remove_item(&mut self, item: u32) {
        if !self.entry(item).is_present {
            return;
        }
        let removed = self.tree.circuit.subtree(item);
        // From the bottom, so that each is dark by its turn, and no total needs a recount.
        for &entry in removed.iter().rev() {
            let gone = self.entry_mut(entry);
            (gone.is_present, gone.args) = (false, None);
            (gone.answer, gone.server_answer) = (Glow::DARK, None);
            self.apply(entry);
        }
        for entry in removed {
            self.tree.circuit.disconnect(entry);
            self.tree.leaving.push(entry);
        }
    }

    /// Frees the entries of keys that have gone, once the circuit is at rest.
    pub(super) fn sweep(&mut self) {
        while let Some(at) = self.tree.leaving.pop() {
            let entry = &mut self.tree.entries[at as usize];
            if !entry.is_present
                && entry.views == 0
                && entry.mark.is_none()
                && self.tree.by_address.remove(&std::mem::take(&mut entry.dot).0, at)
            {
                self.tree.vacant.push(at);
            }
        }
    }

    fn known(&self, address: &str) -> Option<u32> {
        self.keyed(address).or_else(|| self.shape.named(address))
    }

    fn keyed(&self, address: &str) -> Option<u32> {
        self.tree.by_address.get(address, &|entry| &self.entry(entry).dot.0)
    }

    fn node_at(&self, address: &str) -> Result<u32> {
        match self.shape.resolve(address)? {
            (node, 0) => Ok(node),
            _ => Err(Error::dot(address, "is in a keyed list. Give its key too.")),
        }
    }

    fn find_list(&self, address: &str) -> Result<Option<u32>> {
        if !self.shape.nodes[self.node_at(address)? as usize].is_list {
            return Err(Error::dot(address, "is not a list. Mark its row as keyed."));
        }
        Ok(self.find(address)?.filter(|&list| self.entry(list).is_present))
    }

    fn item(&mut self, list: u32, key: &str) -> Result<u32> {
        if !is_plain(key) {
            return Err(Error::Invalid("A key cannot be empty, or have a tab or a line break."));
        }
        let mut address = self.entry(list).dot.0.clone();
        address.push(SEPARATOR);
        self.find_or_add(&(address + key))
    }

    fn add_item(&mut self, list: u32, item: u32) {
        if !self.entry(item).is_present {
            self.populate(Some((list, item)));
        }
    }

    fn add_entry(&mut self, node: u32, address: String) -> u32 {
        debug_assert_eq!(count_keys(&address), self.shape.nodes[node as usize].keys);
        let tree = &mut self.tree;
        let at = tree.vacant.pop().unwrap_or(tree.entries.len() as u32);
        if self.shape.nodes[node as usize].list.is_some() {
            tree.by_address.insert(&address, at);
            tree.leaving.push(at);
        }
        let entry = Entry {
            dot: Dot(address),
            node,
            is_present: false,
            is_due: false,
            is_wanted: false,
            awaits_data: self.shape.nodes[node as usize].awaits_data,
            has_data: false,
            views: 0,
            args: None,
            answer: Glow::DARK,
            server_answer: None,
            mark: None,
        };
        match tree.entries.get_mut(at as usize) {
            Some(place) => *place = entry,
            None => tree.entries.push(entry),
        }
        tree.circuit.install(at, node, self.shape.nodes[node as usize].wiring);
        at
    }
}

fn joined(id: &str, keys: &str) -> String {
    let mut address = String::with_capacity(id.len() + keys.len());
    address.push_str(id);
    address + keys
}
