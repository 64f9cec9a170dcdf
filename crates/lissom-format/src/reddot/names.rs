//! Finds numbered things by their names.

use std::hash::Hasher;

use fnv::FnvHasher;
use hashbrown::HashTable;

/// It holds no names, only their hashes, and so stays in the processor's cache. Each call is told
/// the name of a number.
#[derive(Clone, Debug, Default)]
pub struct Names(HashTable<(u32, u32)>);

impl Names {
    /// With room for so many.
    pub fn with_capacity(names: usize) -> Self {
        Self(HashTable::with_capacity(names))
    }

    /// The number with this name.
    pub fn get<'a>(&self, name: &str, name_of: &dyn Fn(u32) -> &'a str) -> Option<u32> {
        let hash = hash(name);
        let found = self.0.find(spread(hash), |it| it.0 == hash && name_of(it.1) == name);
        found.map(|&(_, number)| number)
    }

    /// Adds a name that it does not have.
    pub fn insert(&mut self, name: &str, number: u32) {
        let hash = hash(name);
        self.0.insert_unique(spread(hash), (hash, number), |&(hash, _)| spread(hash));
    }

    /// Says whether the number had this name.
    pub fn remove(&mut self, name: &str, number: u32) -> bool {
        let hash = hash(name);
        self.0.find_entry(spread(hash), |it| *it == (hash, number)).map(|it| it.remove()).is_ok()
    }
}

fn hash(name: &str) -> u32 {
    let mut hasher = FnvHasher::default();
    hasher.write(name.as_bytes());
    hasher.finish() as u32
}

/// The table reads both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) * 0x1_0000_0001
}

#[test]
fn names_with_one_hash_are_told_apart() {
    let mut seen = std::collections::HashMap::new();
    let mut rng = fastrand::Rng::with_seed(1);
    let twins = std::iter::repeat_with(|| rng.u64(..).to_string())
        .find_map(|name| Some([seen.insert(hash(&name), name.clone())?, name]))
        .unwrap();
    let (mut names, name_of) = (Names::default(), |number: u32| twins[number as usize].as_str());
    names.insert(&twins[0], 0);
    assert_eq!(names.get(&twins[1], &name_of), None);
    names.insert(&twins[1], 1);
    assert!(names.remove(&twins[0], 0) && !names.remove(&twins[0], 0));
    assert_eq!(twins.each_ref().map(|name| names.get(name, &name_of)), [None, Some(1)]);
}
