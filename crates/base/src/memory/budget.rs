//! How much memory a job may plan to use.

use std::sync::LazyLock;

#[cfg(unix)]
use super::rlimit::allowance as process_limit;
use crate::{Error, Result};

/// The share of the limit that a job's largest part may take. The rest is for its input and its small arrays.
const PLANNED_SHARE: f64 = 0.75;
/// Each is a thousand times the one before.
const UNITS: [&str; 6] = ["kB", "MB", "GB", "TB", "PB", "EB"];

/// The bytes that one job may plan to use: three quarters of the least that the machine, the process's control group
/// and its resource limits allow.
pub fn budget() -> usize {
    static MACHINE: LazyLock<Option<u64>> = LazyLock::new(machine_limit);
    // A process can change its own limits, so those are asked for each time.
    let least = MACHINE.into_iter().chain(process_limit()).min().unwrap_or(u64::MAX);
    (least as f64 * PLANNED_SHARE) as usize
}

/// Refuses `what`, such as "the sample", if its `bytes` are past the budget.
pub fn admit(what: &str, bytes: f64) -> Result<()> {
    let budget = budget() as f64;
    if bytes <= budget {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "{what} would need {} of memory where {} can be spared",
        readable(bytes),
        readable(budget)
    )))
}

/// Whether a resource limit, such as `ulimit -v`, makes the system refuse allocations.
pub fn allocations_can_fail() -> bool {
    process_limit().is_some()
}

/// A size in bytes, as people write it.
pub fn readable(bytes: f64) -> String {
    let in_each_unit = UNITS.iter().zip(1..).map(|(unit, power)| (bytes / 1000_f64.powi(power), unit));
    match in_each_unit.take_while(|&(size, _)| size >= 1.0).last() {
        Some((size, unit)) => format!("{size:.2} {unit}"),
        None => format!("{bytes:.0} B"),
    }
}

#[cfg(target_os = "linux")]
fn machine_limit() -> Option<u64> {
    let installed = || {
        let table = std::fs::read_to_string("/proc/meminfo").ok()?;
        let total = table.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
        let kibibytes: u64 = total.split_whitespace().next()?.parse().ok()?;
        kibibytes.checked_mul(1024)
    };
    installed().into_iter().chain(super::cgroup::limit(std::path::Path::new("/"))).min()
}

#[cfg(not(target_os = "linux"))]
fn machine_limit() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // It is zero on a system that the library does not know.
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

#[cfg(not(unix))]
fn process_limit() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_the_largest_unit_that_they_fill() {
        assert_eq!([0.0, 999.0, 1e3, 396e6, 8e12].map(readable), ["0 B", "999 B", "1.00 kB", "396.00 MB", "8.00 TB"]);
    }

    #[test]
    fn a_refusal_gives_the_size() {
        assert_eq!(admit("the sample", 1e6), Ok(()));
        assert!(admit("the sample", 2e18).unwrap_err().to_string().starts_with("the sample would need 2.00 EB"));
    }
}
