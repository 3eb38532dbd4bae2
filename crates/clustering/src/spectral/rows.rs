//! Builds sparse matrices from rows whose entries come in any order. No column may appear twice in a row.

use std::ops::Range;

use rayon::prelude::*;

use crate::Sparse;

/// A thread takes this many rows at a time.
const STRIP_ROWS: usize = 2048;

/// Takes one row after another.
pub(super) struct RowBuilder {
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl RowBuilder {
    pub fn with_capacity(entries: usize) -> Self {
        Self { starts: vec![0], columns: Vec::with_capacity(entries), values: Vec::with_capacity(entries) }
    }

    /// Appends a row, and leaves `row` empty.
    pub fn push(&mut self, row: &mut Vec<(u32, f64)>) {
        row.sort_unstable_by_key(|entry| entry.0);
        self.columns.extend(row.iter().map(|entry| entry.0));
        self.values.extend(row.drain(..).map(|entry| entry.1));
        self.starts.push(self.values.len());
    }

    /// The rows of all the parts, in order.
    pub fn joined(parts: Vec<Self>) -> Self {
        let mut whole = Self::with_capacity(parts.iter().map(|part| part.values.len()).sum());
        for part in parts {
            whole.starts.extend(part.starts[1..].iter().map(|start| whole.values.len() + start));
            whole.columns.extend(part.columns);
            whole.values.extend(part.values);
        }
        whole
    }

    pub fn finish(self, width: usize) -> Sparse<f64> {
        Sparse::from_sorted(width, self.starts, self.columns, self.values)
    }
}

/// The n × n matrix whose row i has the entries that `write_row(i, …)` appends, which are at most `longest(i)`.
///
/// Threads write straight into the matrix, because fresh memory costs as much as the entries of a large graph do.
pub(crate) fn square_in_parallel(
    n: usize,
    longest: impl Fn(usize) -> usize + Sync,
    write_row: impl Fn(usize, &mut Vec<(u32, f64)>) + Sync,
) -> Sparse<f64> {
    let strips: Vec<Range<usize>> = (0..n).step_by(STRIP_ROWS).map(|first| first..n.min(first + STRIP_ROWS)).collect();
    let capacities: Vec<usize> = strips.par_iter().map(|rows| rows.clone().map(&longest).sum()).collect();
    let total = capacities.iter().sum();
    let (mut columns, mut values) = (vec![0; total], vec![0.0; total]);

    let spaces = cut(&mut columns, &capacities).into_par_iter().zip(cut(&mut values, &capacities));
    let fill = |((columns, values), rows): ((&mut [u32], &mut [f64]), Range<usize>)| -> Vec<usize> {
        let (mut row, mut end) = (Vec::new(), 0);
        let write = |i: usize| {
            write_row(i, &mut row);
            row.sort_unstable_by_key(|entry| entry.0);
            for entry in row.drain(..) {
                (columns[end], values[end]) = entry;
                end += 1;
            }
            end
        };
        rows.map(write).collect()
    };
    let ends_in_strips: Vec<Vec<usize>> = spaces.zip(strips).map(fill).collect();

    // Close the gaps that short rows have left between the strips.
    let (mut starts, mut from, mut to) = (vec![0], 0, 0);
    for (ends, capacity) in ends_in_strips.iter().zip(capacities) {
        let used = ends[ends.len() - 1];
        columns.copy_within(from..from + used, to);
        values.copy_within(from..from + used, to);
        starts.extend(ends.iter().map(|end| to + end));
        from += capacity;
        to += used;
    }
    columns.truncate(to);
    values.truncate(to);
    Sparse::from_sorted(n, starts, columns, values)
}

/// Consecutive pieces of these lengths.
fn cut<'a, T>(mut all: &'a mut [T], lengths: &[usize]) -> Vec<&'a mut [T]> {
    lengths.iter().map(|&length| all.split_off_mut(..length).expect("the lengths sum to the whole")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_and_unsorted_rows_come_out_as_from_one_thread() {
        let n = 2 * STRIP_ROWS + 7;
        let row = |i: usize| (0..i % 4).map(move |step| (i / 2 + step, (i + step) as f64));
        let built = square_in_parallel(n, |_| 5, |i, out| out.extend(row(i).rev().map(|(j, x)| (j as u32, x))));
        assert_eq!(built, Sparse::from_rows([n, n], row));
    }
}
