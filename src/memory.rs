//! What this machine's memory allows, and the allocator that uses it best.

pub use dsverify_base::memory::*;
/// The allocator for programs that solve. It reuses memory and asks for huge pages; with the system's allocator
/// page faults take a large share of a solve.
#[cfg(feature = "allocator")]
pub use mimalloc::MiMalloc as Allocator;
