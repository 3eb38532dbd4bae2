//! Runs a seeded property many times.

use rayon::prelude::*;

/// Runs the seeds in parallel and reports every failure. `DSVERIFY_SCALE` multiplies their number.
pub fn for_seeds(count: u64, check: impl Fn(u64) -> Result<(), String> + Sync) {
    let scale: u64 = std::env::var("DSVERIFY_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let failures: Vec<String> = (0..count * scale).into_par_iter().filter_map(|seed| check(seed).err()).collect();
    let shown = failures[..failures.len().min(20)].join("\n");
    assert!(failures.is_empty(), "{} of {} failed:\n{shown}", failures.len(), count * scale);
}
