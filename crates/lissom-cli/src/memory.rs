//! The system's allocator, but with an error that says what to do once memory runs out.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::Once;

const ADVICE: &[u8] = b"error: out of memory. Allow the command more, or build with --jobs 1, \
    and run it again: finished work is kept.\n";

#[global_allocator]
static ALLOCATOR: Advising = Advising;

struct Advising;

// SAFETY: each call is passed on as it is.
unsafe impl GlobalAlloc for Advising {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// It stops even where the caller could go on, as a decoder would then blame its file.
fn granted(block: *mut u8) -> *mut u8 {
    static STOP: Once = Once::new();
    if block.is_null() {
        STOP.call_once(|| {
            let _ = std::io::stderr().write_all(ADVICE);
            std::process::exit(1)
        });
    }
    block
}
