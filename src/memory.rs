//! What this machine's memory allows.

use std::sync::LazyLock;

use sysinfo::System;

/// The allocator for programs that solve. It reuses memory and asks for huge pages; with the system's allocator
/// page faults take a large share of a solve.
pub use mimalloc::MiMalloc as Allocator;

/// The bytes that one job may plan to use: three quarters of the machine's memory, or of its container's.
pub fn budget() -> usize {
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        let mut system = System::new();
        system.refresh_memory();
        system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
    });
    usize::try_from(*BYTES / 4 * 3).unwrap_or(usize::MAX)
}

/// A size in bytes, as people write it.
pub fn readable(bytes: f64) -> String {
    indicatif::DecimalBytes(bytes as u64).to_string()
}
