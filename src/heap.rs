//! The allocator of the wasm builds. A diagnosis makes millions of small allocations, and the standard one is slow at those.
#![allow(unsafe_code)]

use core::alloc::Layout;
use core::arch::wasm32::{memory_grow, memory_size};
use core::ptr::NonNull;

use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE_BYTES: usize = 1 << 16;
/// Memory grows by at least this share of its size. Each request is slow, and talc first searches all its gaps.
const GROWTH_DIVISOR: usize = 64;

#[global_allocator]
static ALLOCATOR: TalcSyncCell<GrowingMemory, WasmBinning> = TalcSyncCell::new_wasm(GrowingMemory { end: None });

#[derive(Debug)]
struct GrowingMemory {
    end: Option<NonNull<u8>>,
}

// SAFETY: it allocates nothing itself, and hands talc only pages that `memory_grow` has just added.
unsafe impl Source for GrowingMemory {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // One more page has room for talc's own notes.
        let needed = (layout.size() + layout.align()).div_ceil(PAGE_BYTES) + 1;
        let pages = needed.max(memory_size::<0>() / GROWTH_DIVISOR);
        let first_page = memory_grow::<0>(pages);
        // The last page ends at an address that no pointer can hold.
        let end = first_page.checked_add(pages).and_then(|last| last.checked_mul(PAGE_BYTES)).ok_or(())?;
        let start = (first_page * PAGE_BYTES) as *mut u8;
        talc.source.end = match talc.source.end {
            // SAFETY: the new pages are unused, and begin where talc's heap ends.
            Some(old_end) if old_end.as_ptr() == start => Some(unsafe { talc.extend(old_end, end as *mut u8) }),
            // SAFETY: the new pages are unused.
            _ => unsafe { talc.claim(start, pages * PAGE_BYTES) },
        };
        talc.source.end.map(drop).ok_or(())
    }
}
