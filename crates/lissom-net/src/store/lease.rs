//! A bucket's lock, without conditional writes, which many S3-compatible services lack.
//!
//! A writer puts a claim of its own and then lists the claims. Of two writers, the later to list
//! sees the other, and withdraws for a while. A claim that is not renewed lapses, by the service's
//! clock; its writer gives up in half that time, by its own.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Instant, SystemTime};

use bytes::Bytes;

use super::{Bucket, HISTORY, Headers, Listed, Lock, Store};
use crate::error::{Result, refuse};

/// How many leases' time a writer waits for others.
const PATIENCE: u32 = 30;

pub(super) struct Lease {
    claim: Arc<Claim>,
    /// Dropping the sender ends the thread.
    renewer: Option<(Sender<()>, JoinHandle<()>)>,
}

struct Claim {
    bucket: Bucket,
    path: String,
    /// By both clocks, as one stops while a laptop sleeps and the other can be set back.
    renewed: Mutex<(Instant, SystemTime)>,
}

fn now() -> (Instant, SystemTime) {
    (Instant::now(), SystemTime::now())
}

impl Lease {
    pub fn take(bucket: &Bucket, waiting: &dyn Fn()) -> Result<Self> {
        let (began, mut waiting) = (Instant::now(), Some(waiting));
        while began.elapsed() < bucket.lease * PATIENCE {
            if let Some(lease) = Self::attempt(bucket)? {
                return Ok(lease);
            }
            waiting.take().inspect(|waiting| waiting());
            thread::sleep((bucket.lease / 20).mul_f32(0.2 + fastrand::f32()));
        }
        refuse!("Another publish or prune is still at work in {bucket}. Try again once it ends.")
    }

    fn attempt(bucket: &Bucket) -> Result<Option<Self>> {
        let folder = format!("{HISTORY}/locks");
        let path = format!("{folder}/{:032x}", fastrand::u128(..));
        let claim = Arc::new(Claim { bucket: bucket.clone(), path, renewed: Mutex::new(now()) });
        claim.write()?;
        let mut lease = Self { claim: claim.clone(), renewer: None };

        let (own, others): (Vec<_>, Vec<_>) =
            bucket.list(&folder)?.into_iter().partition(|listed| listed.path == claim.path);
        let Some(own) = own.first() else {
            refuse!("{bucket} does not list what was just written, so it cannot be locked.");
        };
        let has_lapsed = |other: &Listed| other.modified + bucket.lease < own.modified;
        if !others.iter().all(has_lapsed) {
            return Ok(None);
        }
        others.iter().for_each(|other| drop(bucket.delete(&other.path)));

        let (sender, ended) = mpsc::channel();
        let renew = move || {
            while ended.recv_timeout(claim.bucket.lease / 10) == Err(RecvTimeoutError::Timeout) {
                let sent = now();
                // One that arrives late must not revive a claim that others may have seen lapse.
                if claim.is_held() && claim.write().is_ok() && claim.is_held() {
                    *claim.renewed.lock().expect("no panic under the lock") = sent;
                }
            }
        };
        lease.renewer = Some((sender, thread::spawn(renew)));
        Ok(Some(lease))
    }
}

impl Claim {
    fn write(&self) -> Result<()> {
        // Some services leave the time alone if the bytes are the same.
        let bytes = Bytes::from(chrono::Utc::now().to_rfc3339());
        self.bucket.put(&self.path, bytes, &Headers::binary(false))
    }

    fn is_held(&self) -> bool {
        let (steady, wall) = *self.renewed.lock().expect("no panic under the lock");
        steady.elapsed().max(wall.elapsed().unwrap_or_default()) < self.bucket.lease / 2
    }
}

impl Lock for Lease {
    fn check(&self) -> Result<()> {
        if !self.claim.is_held() {
            refuse!(
                "The lock on {} could not be renewed. Run the command again.",
                self.claim.bucket
            );
        }
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((sender, renewer)) = self.renewer.take() {
            drop(sender);
            let _ = renewer.join();
        }
        let _ = self.claim.bucket.delete(&self.claim.path);
    }
}
