//! No size that a file states is believed until it has been checked here.

use rayon::prelude::*;

use crate::memory::{budget, readable};
use crate::{Error, Result};

/// Room for `count` values, or a refusal.
pub(super) fn reserve<T>(values: &mut Vec<T>, count: usize) -> Result<()> {
    let bytes = (values.len() as f64 + count as f64) * size_of::<T>() as f64;
    if bytes <= budget() as f64 && values.try_reserve(count).is_ok() {
        return Ok(());
    }
    Err(Error::Input(format!("it needs {} of memory, which is more than is available", readable(bytes))))
}

pub(super) fn zeros<T: Clone + Default + Send>(count: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    reserve(&mut values, count)?;
    values.par_extend(rayon::iter::repeat_n(T::default(), count).with_min_len(1 << 18));
    Ok(values)
}

/// Refuses a header that promises `count` values of `size` bytes when only `held` bytes follow.
pub(super) fn check_promise(count: usize, size: usize, held: u64) -> Result<()> {
    if count as u128 * size as u128 <= u128::from(held) {
        return Ok(());
    }
    Err(Error::Input(format!(
        "its header promises {count} values, but only {held} bytes follow; the file is cut short or damaged"
    )))
}
