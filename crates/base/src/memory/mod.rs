//! What this process's memory allows.

mod budget;
#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(unix)]
mod rlimit;

pub use budget::{admit, allocations_can_fail, budget, readable};
