//! Gives a parser changed copies of valid files, and fails if it panics or takes much memory.
//!
//! The cases are the same in every run. For new ones, set `LISSOM_FUZZ_SECONDS` to the time that
//! each test may take. Keep what they find as a test of its own, with the right message.

mod mutate;

use std::collections::BTreeMap;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;

/// What a file of a few kilobytes may take. The largest map that may be has 256 MiB of cells.
const MAX_MEMORY_BYTES: u64 = 600 << 20;
/// Accepted cases are changed further, so that odd values meet.
const MAX_ANCESTORS: usize = 64;

/// `read` tells whether it accepted a case. It must accept each seed.
pub fn fuzz(name: &str, cases: usize, seeds: &[Vec<u8>], read: impl Fn(&[u8]) -> bool) {
    assert!(seeds.iter().all(|seed| read(seed)), "{name} refuses a seed");
    let seconds = std::env::var("LISSOM_FUZZ_SECONDS").ok().map(|text| text.parse().unwrap());
    let end = seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let mut random = if end.is_some() { Rng::new() } else { Rng::with_seed(0) };
    // If a case hangs or ends the process, it is in this file.
    let latest = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{name}"));

    let (mut ancestors, mut findings) = (Vec::new(), BTreeMap::new());
    let (mut tried, mut accepted, mut slowest) = (0, 0, Duration::ZERO);
    while end.map_or(tried < cases, |end| Instant::now() < end) {
        let pool = if ancestors.is_empty() || random.bool() { seeds } else { &ancestors };
        let case = mutate::any(random.choice(pool).unwrap(), &mut random);
        fs::write(&latest, &case).unwrap();
        let began = Instant::now();
        match attempt(|| read(&case)) {
            Ok(false) => {}
            Ok(true) => {
                if ancestors.len() == MAX_ANCESTORS {
                    ancestors.swap_remove(random.usize(..MAX_ANCESTORS));
                }
                ancestors.push(case.clone());
                accepted += 1;
            }
            Err(fault) => {
                let kept = latest.with_extension(findings.len().to_string());
                let kind = fault.replace(char::is_numeric, "");
                findings
                    .entry(kind)
                    .or_insert_with(|| fs::write(&kept, &case).map(|()| (fault, kept)));
            }
        }
        if began.elapsed() > slowest {
            slowest = began.elapsed();
            fs::write(latest.with_extension("slowest"), &case).unwrap();
        }
        tried += 1;
    }
    println!("{name}: {accepted} of {tried} accepted; the slowest took {slowest:.2?}");
    assert!(findings.is_empty(), "{name}: {:#?}", findings.values());
    assert!(accepted > 0, "{name}: no case got past the parser");
}

fn attempt(read: impl FnOnce() -> bool) -> Result<bool, String> {
    let mut outcome = Ok(false);
    let memory = allocation_counter::measure(|| outcome = catch_unwind(AssertUnwindSafe(read)));
    match outcome {
        Err(panic) => Err((panic.downcast_ref::<String>().cloned())
            .or(panic.downcast_ref::<&str>().map(ToString::to_string))
            .unwrap_or_default()),
        Ok(_) if memory.bytes_max > MAX_MEMORY_BYTES => {
            Err(format!("took {} bytes", memory.bytes_max))
        }
        Ok(is_accepted) => Ok(is_accepted),
    }
}
