//! Remembers what was learnt from files, for as long as the file system says they are unchanged.

use std::ffi::OsString;
use std::fs::Metadata;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use blake3::Hash;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Cache, key};
use crate::error::Result;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Stamp {
    len: u64,
    modified: Duration,
    /// Tools that restore a time of modification cannot restore this one.
    changed: Duration,
}

impl Stamp {
    fn of(about: &Metadata) -> Self {
        let since_epoch = |time: std::io::Result<SystemTime>| {
            time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default()
        };
        let modified = since_epoch(about.modified());
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            Duration::new(about.ctime().max(0) as u64, about.ctime_nsec() as u32)
        };
        #[cfg(not(unix))]
        let changed = since_epoch(about.created()).max(modified);
        Self { len: about.len(), modified, changed }
    }

    /// A file written within the clock's last tick could be written again under the same stamp.
    fn is_settled(self) -> bool {
        let tick = Duration::from_millis(if self.changed.subsec_nanos() == 0 { 2100 } else { 25 });
        UNIX_EPOCH + self.changed + tick < SystemTime::now()
    }
}

type Known<T> = FxHashMap<OsString, (Stamp, T)>;

pub(crate) struct Stamps<T> {
    key: Hash,
    before: Known<T>,
    learnt: Mutex<Known<T>>,
}

impl<T: Clone + Serialize + DeserializeOwned> Stamps<T> {
    /// Loads what is known on one `topic` of the files in `folder`.
    pub fn load(cache: &Cache, topic: &str, folder: &Path) -> Self {
        let key = key(&(topic, folder.as_os_str()));
        Self {
            key,
            before: cache.get(key).map(|(known, _)| known).unwrap_or_default(),
            learnt: Mutex::default(),
        }
    }

    /// What is known of a file, or else what `learn` finds out.
    pub fn get(
        &self,
        relative: &Path,
        about: &Metadata,
        learn: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let stamp = Stamp::of(about);
        if let Some((_, known)) =
            self.before.get(relative.as_os_str()).filter(|(before, _)| *before == stamp)
        {
            return Ok(known.clone());
        }
        let is_settled = stamp.is_settled();
        let value = learn()?;
        if is_settled {
            self.learnt
                .lock()
                .expect("no panic under the lock")
                .insert(relative.into(), (stamp, value.clone()));
        }
        Ok(value)
    }

    /// Saves what was learnt, and forgets files that are not among `present`.
    pub fn save<'a>(
        mut self,
        cache: &Cache,
        present: impl Iterator<Item = &'a Path>,
    ) -> Result<()> {
        let mut learnt = self.learnt.into_inner().expect("no panic under the lock");
        if learnt.is_empty() {
            return Ok(());
        }
        let entry = |path: &Path| {
            learnt
                .remove_entry(path.as_os_str())
                .or_else(|| self.before.remove_entry(path.as_os_str()))
        };
        cache.put(self.key, &present.filter_map(entry).collect::<Known<T>>(), &[]).map(drop)
    }
}
