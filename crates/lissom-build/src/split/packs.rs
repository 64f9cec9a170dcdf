//! Groups small files into packs that change as little as they can from one release to the next.
//!
//! As in content-defined chunking, each file decides alone whether a pack ends with it. A file that
//! is added, removed or changed so disturbs its own pack and at most the next.

use lissom_format::release::{File, Hash, Head, Home, Index, Parcel, Tier, object_path};
use serde::Serialize;

use super::cargo::Cargo;
use crate::error::{Error, Result};
use crate::store::Blob;
use crate::workshop::{Effort, Failure, Job, Workshop};

/// A pack's usual size, and the size from which a file is an object of its own.
const PACK_BYTES: u64 = 256 << 10;

/// Whether a pack ends between two files, each given by its lasting name and its stored length.
pub(crate) fn cut((name, bytes): (&str, u64), (_, next_bytes): (&str, u64)) -> bool {
    // The odds go by the length's power of two, which an edit seldom changes.
    let odds = bytes.max(1024).next_power_of_two() * 3 / 4;
    let [a, b, c, d, ..] = Hash::of(name.as_bytes()).0;
    bytes.max(next_bytes) >= PACK_BYTES
        || u64::from(u32::from_le_bytes([a, b, c, d])) % PACK_BYTES < odds
}

/// The members of each pack, as positions in `cargo`, in the order of fetching.
fn group(cargo: &[Cargo]) -> Vec<Vec<usize>> {
    let kind = |at: &usize| (cargo[*at].tier, cargo[*at].devices);
    let member = |at: &usize| (cargo[*at].names[0].as_str(), cargo[*at].stored.len);
    let mut positions: Vec<_> = (0..cargo.len()).collect();
    positions.sort_by_key(kind);
    let packs = positions.chunk_by(|a, b| kind(a) == kind(b) && !cut(member(a), member(b)));
    let mut packs: Vec<_> = packs.map(<[usize]>::to_vec).collect();
    packs.sort_unstable();
    packs
}

fn index(cargo: &[Cargo], packs: &[Vec<usize>], hashes: impl Iterator<Item = Hash>) -> Index {
    let parcel = |(members, hash): (&Vec<usize>, Hash)| {
        let Cargo { tier, devices, .. } = cargo[members[0]];
        // Only the first package holds stand-ins, so the index is spared the other hashes.
        let file = |Cargo { file, .. }: &Cargo| File {
            stand_in: file.stand_in.filter(|_| tier == Tier::Required),
            ..file.clone()
        };
        let files = members.iter().map(|at| file(&cargo[*at])).collect();
        Parcel { home: Home::Object(hash), tier, devices, files }
    };
    Index { parcels: packs.iter().zip(hashes).map(parcel).collect() }
}

/// About what the index and the head will take, without making any pack.
pub(super) fn index_bytes(cargo: &[Cargo]) -> u64 {
    let packs = group(cargo);
    let hashes = (0_u64..).map(|number| Hash::of(&number.to_le_bytes()));
    let (head, stored) = Head::new(&index(cargo, &packs, hashes));
    (stored.len() + head.to_bytes(None).len()) as u64
}

/// The index, and each object with its path.
pub(super) fn pack(cargo: &[Cargo], workshop: &Workshop) -> Result<(Index, Vec<(String, Blob)>)> {
    let packs = group(cargo);
    let join = |members: &Vec<usize>| {
        let blobs: Vec<_> = members.iter().map(|at| &cargo[*at].stored).collect();
        Join { hashes: blobs.iter().map(|blob| blob.hash).collect(), blobs }
    };
    let jobs: Vec<_> = packs.iter().filter(|members| members.len() > 1).map(join).collect();
    let mut joined = workshop.run("Packing", &jobs)?.into_iter().flatten();
    let blob = |members: &Vec<usize>| match members[..] {
        [alone] => cargo[alone].stored.clone(),
        _ => joined.next().expect("joining has no faults").1,
    };
    let blobs: Vec<_> = packs.iter().map(blob).collect();
    let index = index(cargo, &packs, blobs.iter().map(|blob| blob.hash.into()));
    let object = |blob: Blob| (object_path(blob.hash.into(), None), blob);
    let mut objects: Vec<_> = blobs.into_iter().map(object).collect();
    objects.sort_by(|a, b| a.0.cmp(&b.0));
    objects.dedup_by(|a, b| a.0 == b.0);
    Ok((index, objects))
}

#[derive(Serialize)]
struct Join<'a> {
    hashes: Vec<blake3::Hash>,
    #[serde(skip)]
    blobs: Vec<&'a Blob>,
}

impl Job for Join<'_> {
    type Record = ();

    fn run(&self) -> Result<((), Vec<u8>), Failure> {
        let parts = self.blobs.iter().map(|blob| blob.read()).collect::<Result<Vec<_>, Error>>()?;
        Ok(((), parts.concat()))
    }

    fn effort(&self) -> Effort {
        let bytes: u64 = self.blobs.iter().map(|blob| blob.len).sum();
        Effort { micros: bytes / 50, memory_bytes: 2 * bytes }
    }
}
