//! What this process's memory allows.

mod budget;
#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(unix)]
mod rlimit;

pub use budget::{admit, allocations_can_fail, budget, readable};
/// The allocator for programs that solve. It reuses memory and asks for huge pages; with the system's allocator
/// page faults take a large share of a solve.
pub use mimalloc::MiMalloc as Allocator;
