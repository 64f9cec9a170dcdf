//! Outputs and destinations in a scratch folder.

use std::collections::BTreeMap;
use std::time::Duration;

use lissom_format::release::{HEAD_PATH, Hash, Head, Index};
use lissom_net::publish::{Output, Published, Publisher, Retention, State};
use lissom_net::store::{self, Folder, HISTORY, Store};
use lissom_net::{Environment, Result};

use crate::desk::Desk;

pub const ONLY_LIVE: Retention = Retention { latest: 1, retired_within: Duration::ZERO };

pub type Files<'a> = &'a [(&'a str, &'a str)];

/// The path under which a target would keep this content.
pub fn hashed(content: &str) -> String {
    format!("files/{}.txt", Hash::of(content.as_bytes()))
}

impl Desk {
    /// Replaces the folder `name` with these files. An empty path stands for the hashed one.
    pub fn output(&self, name: &str, files: Files) -> Output {
        let _ = std::fs::remove_dir_all(self.path(name));
        for (path, content) in files {
            let path = if path.is_empty() { hashed(content) } else { path.to_string() };
            self.write(&format!("{name}/{path}"), content);
        }
        Output::read(&self.path(name), &(), &Environment::default()).unwrap()
    }

    pub fn publisher(&self, places: &[&str]) -> Publisher {
        let open = |place| store::open(self.path(place).to_str().unwrap(), &Environment::default());
        Publisher::new(places.iter().map(|place| open(place).unwrap()).collect()).unwrap()
    }

    pub fn publish(&self, files: Files) -> Result<Published> {
        self.publisher(&["cdn"]).publish(&self.output("out", files))
    }

    /// Every file of a folder.
    pub fn tree(&self, place: &str) -> BTreeMap<String, Vec<u8>> {
        let folder = Folder::new(&self.path(place)).unwrap();
        let paths = folder.list("").unwrap().into_iter().map(|file| file.path);
        let paths = paths.filter(|path| *path != format!("{HISTORY}/lock"));
        paths.map(|path| (path.clone(), folder.get(&path).unwrap().unwrap().into())).collect()
    }

    /// The paths of a destination that are not Lissom's own.
    pub fn visible(&self, place: &str) -> Vec<String> {
        self.tree(place).into_keys().filter(|path| !path.starts_with("lissom-")).collect()
    }

    pub fn head(&self, place: &str) -> Head {
        Head::from_bytes(&self.tree(place)[HEAD_PATH], None).unwrap()
    }

    pub fn states(&self, place: &str) -> Vec<(u64, State)> {
        let history = self.publisher(&[place]).histories().unwrap().remove(0);
        history.states().map(|(record, state)| (record.sequence, state)).collect()
    }

    /// Asserts that a destination has all that its head names, and that those are `files`.
    #[track_caller]
    pub fn assert_live(&self, place: &str, files: Files) {
        let (tree, head) = (self.tree(place), self.head(place));
        let object = |hash| tree[&lissom_format::release::object_path(hash, None)].clone();
        assert!(head.objects().all(|hash| Hash::of(&object(hash)) == hash));
        let index = head.index.content.open(object(head.index.hash)).unwrap();
        let index = Index::from_bytes(&index).unwrap();
        assert_eq!(index.files().count(), files.len());
        for file in index.files() {
            let bytes = file.content.check(tree[&file.path].clone()).expect(&file.path);
            let is_it = |(path, content): &(&str, &str)| {
                bytes == content.as_bytes() && (path.is_empty() || *path == file.path)
            };
            assert!(files.iter().any(is_it), "{}", file.path);
        }
    }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("a refusal").to_string();
    assert!(message.contains(words), "{message}");
}
