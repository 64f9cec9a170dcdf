//! Makes and publishes releases in memory, for the benchmark and for the loader's tests.

use std::collections::BTreeMap;
use std::sync::Arc;

use lissom_format::release::{
    Content, Devices, File, HEAD_PATH, Hash, Head, Home, Index, Key, Object, Packaged, Parcel,
    SigningKey, Tier, object_path, patches,
};

/// Files by path.
pub type Folder = BTreeMap<String, Arc<Vec<u8>>>;

/// Bytes that do not compress.
pub fn noise(seed: u64, len: usize) -> Arc<Vec<u8>> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    Arc::new(bytes)
}

/// What a split writes.
#[derive(Clone)]
pub struct Build {
    pub package: Folder,
    pub cdn: Folder,
}

impl Build {
    /// Packs a game's files by eights, or alone if long. Those in `first/` are the first package,
    /// those in `soon/` are the priority queue, and those that end in `.txt` are deflated.
    pub fn of(game: &Folder) -> Self {
        Self::timed(game, 0)
    }

    /// The same, with a trace that has so much play between one file and the next.
    pub fn timed(game: &Folder, pause_ms: u32) -> Self {
        let mut due_ms = 0;
        let tier = |path: &str| match path.split('/').next() {
            Some("first") => Tier::Required,
            Some("soon") => Tier::Priority,
            _ => Tier::Background,
        };
        let mut files: Vec<_> = game.iter().collect();
        files.sort_by_key(|(path, _)| tier(path));
        let runs =
            files.chunk_by(|a, b| tier(a.0) == tier(b.0) && a.1.len().max(b.1.len()) < 200_000);
        let (mut index, mut package, mut cdn) = (Index::default(), Folder::new(), Folder::new());
        for pack in runs.flat_map(|run| run.chunks(8)) {
            let (mut object, mut files, tier) = (Vec::new(), Vec::new(), tier(pack[0].0));
            for &(path, bytes) in pack {
                let (content, stored) = if path.ends_with(".txt") {
                    let (Object { content, .. }, stored) = Object::deflate(bytes);
                    (content, stored)
                } else {
                    let (hash, len) = (Hash::of(bytes), bytes.len() as u32);
                    (Content { hash, bytes: len, deflated_bytes: None }, bytes.to_vec())
                };
                object.extend(stored);
                let packaged = if tier == Tier::Required { Packaged::Plain } else { Packaged::No };
                due_ms += pause_ms;
                let file = File { packaged, due_ms, ..File::new(path.clone(), content) };
                package.extend(file.package_path().map(|path| (path, bytes.clone())));
                files.push(file);
            }
            let hash = Hash::of(&object);
            cdn.insert(object_path(hash, None), object.into());
            index.parcels.push(Parcel {
                home: Home::Object(hash),
                tier,
                devices: Devices::All,
                files,
            });
        }
        let (head, stored) = Head::new(&index);
        for folder in [&mut package, &mut cdn] {
            folder.insert(object_path(head.index.hash, None), stored.clone().into());
            folder.insert(HEAD_PATH.into(), head.to_bytes(None).into());
        }
        Self { package, cdn }
    }

    pub fn head(&self) -> Head {
        Head::from_bytes(&self.cdn[HEAD_PATH], None).expect("a build has a head")
    }

    pub fn index(&self) -> Index {
        let Object { hash, content } = self.head().index;
        let bytes = content.open(self.cdn[&object_path(hash, None)].to_vec());
        bytes.and_then(|bytes| Index::from_bytes(&bytes)).expect("a build has an index")
    }
}

/// A destination that releases are published to.
#[derive(Clone, Default)]
pub struct Cdn {
    pub files: Folder,
    pub signer: Option<SigningKey>,
    pub key: Option<Key>,
    plain: BTreeMap<Hash, Arc<Vec<u8>>>,
    live: Option<Head>,
}

impl Cdn {
    pub fn publish(&mut self, build: &Build) {
        let mut head = build.head().after(self.live.as_ref());
        for hash in build.index().objects().chain(head.objects()) {
            self.put(hash, build.cdn[&object_path(hash, None)].clone());
        }
        let read = |hash| self.plain.get(&hash).map(|object| object.to_vec());
        let made = self.live.as_ref().map_or(Vec::new(), |old| patches(old, &head, read));
        for (patch, bytes) in made {
            head.patches.push(patch);
            self.put(patch.object.hash, bytes.into());
        }
        head.key_id = self.key.as_ref().map(Key::id);
        self.files.insert(HEAD_PATH.into(), head.to_bytes(self.signer.as_ref()).into());
        self.live = Some(head);
    }

    fn put(&mut self, hash: Hash, mut object: Arc<Vec<u8>>) {
        self.plain.insert(hash, object.clone());
        self.key.iter().for_each(|key| key.apply(hash, 0, &mut Arc::make_mut(&mut object)[..]));
        self.files.insert(object_path(hash, self.key.as_ref()), object);
    }
}
