//! How much memory a build uses, and what happens when it is refused some.

use std::any::Any;
use std::hint::black_box;

const BYTES_PER_THREAD: u64 = 300 << 20;
/// As libdeflate and libjpeg put it.
const COMPLAINTS: [&str; 2] = ["out of memory", "Insufficient memory"];

/// What jobs may share. A container on a large machine often has many cores and little memory.
pub(crate) fn budget_bytes(threads: usize) -> u64 {
    let total = sysinfo::System::new().map_or(u64::MAX, |mut system| {
        system.refresh_memory();
        system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
    });
    (BYTES_PER_THREAD * threads as u64).min(total / 2)
}

/// A codec in C that gets no memory fails as it does on a bad file. That must not be cached as the
/// file's fault, nor let another encoding win, so it ends the build as it would in Rust.
pub(crate) fn run_out() -> ! {
    // No allocator has this much, so the program's own gets to say what is wrong.
    black_box(Vec::<u8>::with_capacity(isize::MAX as usize));
    std::process::abort()
}

/// The text of a codec's panic, unless that is for lack of memory.
pub(crate) fn complaint(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref().map(String::as_str).or(panic.downcast_ref().copied());
    let text = text.unwrap_or("no reason given");
    if COMPLAINTS.iter().any(|words| text.contains(words)) { run_out() } else { text }
}
