//! The allocator, which is less code than the standard one.
//!
//! Each time that memory grows, JavaScript's views of it lapse and a phone may copy all of it. So it
//! grows by a share of its size, and not by just what one request needs.

#![expect(unsafe_code, reason = "an allocator is handed raw memory")]

use std::alloc::Layout;
use std::arch::wasm32::{memory_grow, memory_size};
use std::ptr::NonNull;

use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE_BYTES: usize = 1 << 16;
/// A step is half of the memory, up to this.
const MOST_PAGES_AHEAD: usize = 64;

#[global_allocator]
static ALLOCATOR: TalcSyncCell<Steps, WasmBinning> = TalcSyncCell::new_wasm(Steps { end: None });

#[derive(Debug)]
struct Steps {
    end: Option<NonNull<u8>>,
}

// SAFETY: it uses no allocator.
unsafe impl Source for Steps {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        let ahead = (memory_size::<0>() / 2).min(MOST_PAGES_AHEAD);
        // Talc asks again if this falls short by its bookkeeping, and the heap is one piece.
        let pages = (layout.size() / PAGE_BYTES + 1).max(ahead);
        let first = memory_grow::<0>(pages);
        let end = first.checked_add(pages).and_then(|end| end.checked_mul(PAGE_BYTES)).ok_or(())?;
        // SAFETY: the pages are new, and follow the last, since nothing else grows the memory.
        talc.source.end = unsafe {
            match talc.source.end {
                Some(old_end) => Some(talc.extend(old_end, end as *mut u8)),
                None => talc.claim((first * PAGE_BYTES) as *mut u8, pages * PAGE_BYTES),
            }
        };
        Ok(())
    }
}
