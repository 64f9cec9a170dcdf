//! Measures processor time and memory.

#![allow(unsafe_code)]

use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// User and system time, over all threads.
    pub cpu_s: f64,
    pub wall_s: f64,
    pub peak_rss_mb: f64,
}

fn cpu_s(usage: &libc::rusage) -> f64 {
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
        .sum()
}

/// Runs a program to its successful end.
pub fn of_command(command: &mut Command) -> Result<Cost> {
    of_child(command, |_| Ok(()))
}

/// Runs a server for as long as `visit` takes, which is given its output.
pub fn of_server(
    command: &mut Command,
    visit: impl FnOnce(&mut ChildStdout) -> Result<()>,
) -> Result<Cost> {
    of_child(command.stdout(Stdio::piped()), |child| {
        let visited = visit(child.stdout.as_mut().expect("it is piped"));
        // SAFETY: the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
        visited
    })
}

fn of_child(
    command: &mut Command,
    meanwhile: impl FnOnce(&mut Child) -> Result<()>,
) -> Result<Cost> {
    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
    meanwhile(&mut child)?;
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and the child is ours to wait for.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    ensure!(status == 0, "{command:?} failed");
    let bytes_per_unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Ok(Cost {
        cpu_s: cpu_s(&usage),
        wall_s: start.elapsed().as_secs_f64(),
        peak_rss_mb: usage.ru_maxrss as f64 * bytes_per_unit / 1e6,
    })
}

/// The result of some work, and the processor seconds that this whole process spent meanwhile.
pub fn of_work<T>(work: impl FnOnce() -> T) -> (T, f64) {
    // SAFETY: `rusage` is plain numbers, which the call fills in.
    let now = || unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        cpu_s(&usage)
    };
    let start = now();
    (work(), now() - start)
}

/// The processor time that this thread has had.
pub fn thread_ms() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only fills in `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

/// Fills the processor's caches with something else. A last cache resists a single sweep: one of
/// 32 MB still held a small scene after a sweep of 64.
pub fn empty_caches() {
    static ELSEWHERE: LazyLock<Vec<u8>> = LazyLock::new(|| vec![1; 256 << 20]);
    std::hint::black_box(ELSEWHERE.iter().step_by(64).fold(0, |all, byte| all ^ byte));
}

/// Has glibc keep what is freed. By itself it keeps only small blocks, so that after a warm-up only
/// large jobs would pay for the kernel's fresh pages.
pub fn keep_freed_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: these only set the allocator's policy.
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
    }
}

/// The room on the file system that holds a path, or 0 if there is no such path.
pub fn free_bytes(path: &std::ffi::CStr) -> u64 {
    // SAFETY: `statvfs` is plain numbers, which stay 0 unless the call fills them in.
    let about = unsafe {
        let mut about = std::mem::zeroed::<libc::statvfs>();
        libc::statvfs(path.as_ptr(), &mut about);
        about
    };
    (about.f_bavail as f64 * about.f_frsize as f64) as u64
}
