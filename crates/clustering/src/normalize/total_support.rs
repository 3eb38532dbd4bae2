//! Which entries of a matrix lie on a permutation of non-zero entries. Only those can be positive in a doubly
//! stochastic matrix with no other non-zeros.

use std::collections::VecDeque;

use crate::Matrix;
use crate::{Monitor, Result};

const NONE: usize = usize::MAX;

pub(super) enum Support {
    /// Entry (i, j) lies on a permutation iff row i and column j are in the same group.
    Groups { rows: Vec<usize>, columns: Vec<usize> },
    /// There is no permutation, since these rows have non-zeros in fewer columns than they number (Hall's theorem).
    Crowded(Vec<usize>),
}

pub(super) fn analyse(matrix: &Matrix, monitor: &Monitor) -> Result<Support> {
    let n = matrix.n();
    let mut matching = Matching { row_of: vec![NONE; n], column_of: vec![NONE; n], reached_from: vec![NONE; n] };
    let mut unmatched: Vec<usize> = (0..n).collect();
    while !unmatched.is_empty() {
        // The searches of one round share their marks, so a round reads the matrix about once.
        matching.reached_from.fill(NONE);
        for (rank, row) in std::mem::take(&mut unmatched).into_iter().enumerate() {
            monitor.poll()?;
            match matching.augment(matrix, row) {
                None => (),
                Some(searched) if rank == 0 => return Ok(Support::Crowded(searched)),
                Some(_) => unmatched.push(row),
            }
        }
    }
    let rows = strong_components(n, |i| matrix.row(i).map(|(j, _)| matching.row_of[j]));
    Ok(Support::Groups { columns: matching.row_of.iter().map(|&i| rows[i]).collect(), rows })
}

struct Matching {
    row_of: Vec<usize>,
    column_of: Vec<usize>,
    /// The row from which a search came to each column.
    reached_from: Vec<usize>,
}

impl Matching {
    /// Matches a row along an alternating path. If it finds none, it returns the rows that it searched.
    fn augment(&mut self, matrix: &Matrix, start: usize) -> Option<Vec<usize>> {
        let (mut queue, mut searched) = (VecDeque::from([start]), Vec::new());
        while let Some(mut row) = queue.pop_front() {
            if let Some((mut column, _)) = matrix.row(row).find(|&(j, _)| self.row_of[j] == NONE) {
                loop {
                    self.row_of[column] = row;
                    column = std::mem::replace(&mut self.column_of[row], column);
                    if column == NONE {
                        return None;
                    }
                    row = self.reached_from[column];
                }
            }
            searched.push(row);
            for (j, _) in matrix.row(row) {
                if self.reached_from[j] == NONE {
                    self.reached_from[j] = row;
                    queue.push_back(self.row_of[j]);
                }
            }
        }
        Some(searched)
    }
}

/// Tarjan's algorithm, on its own stack because paths can be n long. Each node gets the number of its root.
fn strong_components<I: Iterator<Item = usize>>(n: usize, successors: impl Fn(usize) -> I) -> Vec<usize> {
    let (mut order, mut low, mut component) = (vec![NONE; n], vec![NONE; n], vec![NONE; n]);
    let (mut open, mut visits) = (Vec::new(), 0);
    for start in 0..n {
        let mut path = if order[start] == NONE { vec![(start, successors(start))] } else { continue };
        while let Some((node, rest)) = path.last_mut() {
            let node = *node;
            if order[node] == NONE {
                (order[node], low[node]) = (visits, visits);
                open.push(node);
                visits += 1;
            }
            match rest.next() {
                Some(next) if order[next] == NONE => path.push((next, successors(next))),
                Some(next) if component[next] == NONE => low[node] = low[node].min(order[next]),
                Some(_) => (),
                None => {
                    path.pop();
                    if low[node] == order[node] {
                        let first = open.partition_point(|&member| order[member] < order[node]);
                        open.drain(first..).for_each(|member| component[member] = node);
                    } else if let Some(&(parent, _)) = path.last() {
                        low[parent] = low[parent].min(low[node]);
                    }
                }
            }
        }
    }
    component
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::matrix::{pairs, permutations};

    #[test]
    fn every_pattern_of_four_rows_agrees_with_trying_all_permutations() {
        let orders = permutations(4);
        for pattern in 0..1 << 16 {
            let has = |i: usize, j: usize| pattern >> (4 * i + j) & 1 == 1;
            let positive: Vec<_> = orders.iter().filter(|order| (0..4).all(|i| has(i, order[i]))).collect();
            let matrix = Matrix::square(pairs(4).map(|(i, j)| f64::from(has(i, j))).collect::<Vec<_>>());
            match analyse(&matrix, &Monitor::default()).unwrap() {
                Support::Crowded(rows) => {
                    assert!((0..4).filter(|&j| rows.iter().any(|&i| has(i, j))).count() == rows.len() - 1);
                }
                Support::Groups { rows, columns } => {
                    assert!(!positive.is_empty());
                    for (i, j) in pairs(4).filter(|&(i, j)| has(i, j)) {
                        assert_eq!(rows[i] == columns[j], positive.iter().any(|order| order[i] == j), "{pattern:b}");
                    }
                }
            }
        }
    }
}
