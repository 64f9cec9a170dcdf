//! Runs jobs on every core, once each, within a memory budget.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, OnceLock};

use blake3::Hash;
use rayon::ThreadPool;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::store::{Blob, Cache, Exchange, key};
use crate::{Fault, Progress, Shard};

/// Work whose result depends on nothing but what it serialises as.
pub(crate) trait Job: Serialize + Sync {
    type Record: Clone + Send + Sync + Serialize + DeserializeOwned;

    /// What the job found, and the bytes that it made, if any.
    fn run(&self) -> Result<(Self::Record, Vec<u8>), Failure>;

    fn effort(&self) -> Effort;

    /// Whether no other job is planned from its result, so that a shard can do without that.
    fn is_last_step(&self) -> bool {
        false
    }
}

/// A rough forecast, for the order of work and the time left.
#[derive(Clone, Copy, Default)]
pub(crate) struct Effort {
    pub micros: u64,
    pub memory_bytes: u64,
}

/// Why a job has no result.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(crate) enum Failure {
    /// The build goes on without it.
    File(#[from] Fault),
    /// The build stops.
    Build(#[from] Error),
}

pub(crate) type Done<J> = Result<(<J as Job>::Record, Blob), Fault>;

#[derive(Clone, Copy)]
pub(crate) struct Workshop<'a> {
    pub pool: &'a ThreadPool,
    pub cache: &'a Cache,
    pub progress: &'a dyn Progress,
    pub exchange: Option<&'a Exchange<'a>>,
    pub shard: Option<Shard>,
    /// What the jobs that run together may expect to use. A larger one runs alone.
    pub memory_bytes: u64,
}

/// The jobs not yet started, the longest last, and the memory of those under way.
struct Queue<'a, J> {
    waiting: Vec<(Hash, &'a J, Effort)>,
    memory_bytes: u64,
}

impl Workshop<'_> {
    /// The result of each job, from the cache where it is there.
    pub fn run<J: Job>(&self, stage: &str, jobs: &[J]) -> Result<Vec<Done<J>>> {
        let keys: Vec<_> = self.pool.install(|| {
            jobs.par_iter().map(|job| key(&(std::any::type_name::<J>(), job))).collect()
        });
        let distinct: FxHashMap<_, _> = keys.iter().copied().zip(jobs).collect();
        let efforts = distinct.iter().map(|(&key, job)| (key, job.effort().micros));
        let share = self.shard.map(|shard| shard.share(efforts));
        let is_own = |key: &Hash| share.as_ref().is_none_or(|share| share.contains(key));
        let look_up = |(&key, job): (&Hash, &&J)| {
            let is_needed = is_own(&key) || !job.is_last_step();
            let found = if is_needed { self.find::<J>(key)? } else { Some(Err(Fault::OtherShard)) };
            if let Some(exchange) = self.exchange.filter(|_| is_own(&key) && found.is_some()) {
                exchange.offer(key);
            }
            Ok((key, found.map_or_else(OnceLock::new, OnceLock::from)))
        };
        let transfers = self.exchange.map_or(self.pool, |exchange| &exchange.transfers);
        let results: FxHashMap<_, _> =
            transfers.install(|| distinct.par_iter().map(look_up).collect::<Result<_>>())?;

        let missing = distinct.into_iter().filter(|(key, _)| results[key].get().is_none());
        let mut waiting: Vec<_> = missing.map(|(key, job)| (key, job, job.effort())).collect();
        // A shard then takes others' jobs from the short end, which their owners reach last.
        waiting.sort_by_key(|(key, _, effort)| {
            if is_own(key) { (1, effort.micros) } else { (0, u64::MAX - effort.micros) }
        });
        self.progress.start(stage, waiting.iter().map(|(_, _, effort)| effort.micros).sum());
        let (queue, freed) = (Mutex::new(Queue { waiting, memory_bytes: 0 }), Condvar::new());

        // Threads outside the pool wait for memory, as a thread inside may be holding some.
        let feed = |send: &dyn Fn(Hash)| {
            while let Some((key, job, effort)) = self.take(&queue, &freed) {
                let done = self.obtain(key, job, send);
                let mut queue = queue.lock().expect("no panic under the lock");
                queue.memory_bytes -= effort.memory_bytes;
                freed.notify_all();
                let done = done.inspect_err(|_| queue.waiting.clear())?;
                results[&key].get_or_init(|| done);
                self.progress.advance(effort.micros);
            }
            Ok::<_, Error>(())
        };
        transfers.in_place_scope(|uploads| {
            let send = |key| {
                self.exchange.inspect(|&exchange| uploads.spawn(move |_| exchange.send(key)));
            };
            std::thread::scope(|scope| {
                // With too little memory for a thread, fewer feed the pool.
                let start =
                    |_| std::thread::Builder::new().spawn_scoped(scope, || feed(&send)).ok();
                let others: Vec<_> =
                    (1..self.pool.current_num_threads()).filter_map(start).collect();
                let own = feed(&send);
                let mut others = others.into_iter();
                own.and(others.try_for_each(|other| other.join().expect("jobs catch their panics")))
            })
        })?;
        Ok(keys.iter().map(|key| results[key].get().expect("every job ran").clone()).collect())
    }

    /// A result from the local cache, or else from the shared one.
    fn find<J: Job>(&self, key: Hash) -> Result<Option<Done<J>>> {
        let local = || {
            let found = self.cache.get::<Result<J::Record, Fault>>(key);
            found.map(|(record, blob)| record.map(|record| (record, blob)))
        };
        match (local(), self.exchange) {
            (None, Some(exchange)) => exchange.fetch(key).map(|()| local()),
            (found, _) => Ok(found),
        }
    }

    /// Runs a job, unless another shard needed it too and has got there first.
    fn obtain<J: Job>(&self, key: Hash, job: &J, send: &dyn Fn(Hash)) -> Result<Done<J>> {
        if self.shard.is_some()
            && !job.is_last_step()
            && let Some(done) = self.find::<J>(key)?
        {
            return Ok(done);
        }
        self.pool.install(|| self.make(key, job)).inspect(|_| send(key))
    }

    /// The longest job that fits in memory, as soon as one does.
    fn take<'a, J>(
        &self,
        queue: &Mutex<Queue<'a, J>>,
        freed: &Condvar,
    ) -> Option<(Hash, &'a J, Effort)> {
        let mut queue = queue.lock().expect("no panic under the lock");
        while !queue.waiting.is_empty() {
            let in_use = queue.memory_bytes;
            if let Some(next) = queue.waiting.iter().rposition(|(_, _, effort)| {
                in_use == 0 || in_use + effort.memory_bytes <= self.memory_bytes
            }) {
                queue.memory_bytes += queue.waiting[next].2.memory_bytes;
                return Some(queue.waiting.remove(next));
            }
            queue = freed.wait(queue).expect("no panic under the lock");
        }
        None
    }

    fn make<J: Job>(&self, key: Hash, job: &J) -> Result<Done<J>> {
        let tripped = |panic: Box<_>| {
            let complaint = crate::memory::complaint(&*panic);
            Err(Fault::damaged(format_args!("a decoder gave up on it: {complaint}")).into())
        };
        let (record, payload) =
            match catch_unwind(AssertUnwindSafe(|| job.run())).unwrap_or_else(tripped) {
                Ok((record, payload)) => (Ok(record), payload),
                Err(Failure::File(fault)) => (Err(fault), Vec::new()),
                Err(Failure::Build(error)) => return Err(error),
            };
        let blob = self.cache.put(key, &record, &payload)?;
        Ok(record.map(|record| (record, blob)))
    }
}
