//! `--cache`: a folder, a team's bucket, or both.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

use lissom_build::SharedCache;
use lissom_net::Environment;
use lissom_net::store::{Bucket, Headers, Store, is_url};

type Caches = (Option<PathBuf>, Option<Arc<dyn SharedCache>>);

pub fn open(places: Vec<PathBuf>) -> anyhow::Result<Caches> {
    let (urls, mut folders): (Vec<_>, Vec<_>) =
        places.into_iter().partition(|place| is_url(&place.to_string_lossy()));
    anyhow::ensure!(
        urls.len() <= 1 && folders.len() <= 1,
        "--cache takes one folder and one bucket at most."
    );
    let open = |url: &PathBuf| Bucket::open(&url.to_string_lossy(), &Environment::of_process());
    let bucket = urls.first().map(open).transpose()?;
    Ok((folders.pop(), bucket.map(|bucket| Arc::new(Shared(bucket)) as _)))
}

struct Shared(Bucket);

impl SharedCache for Shared {
    fn has(&self, name: &str) -> io::Result<bool> {
        self.0.has(name).map_err(io::Error::other)
    }

    fn get(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.0.get(name).map_err(io::Error::other)?.map(Vec::from))
    }

    fn put(&self, name: &str, bytes: Vec<u8>) -> io::Result<()> {
        self.0.put(name, bytes.into(), &Headers::binary(false)).map_err(io::Error::other)
    }
}

impl fmt::Display for Shared {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl fmt::Debug for Shared {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
