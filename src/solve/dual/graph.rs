//! The screened pairs as one undirected graph, so that one Newton method serves every K.
//!
//! A symmetric K has one node, and one dual, for each point. Any other K has a node for each row (0..n) and for each
//! column (n..2n), which makes it the symmetric problem on a bipartite graph.

use rayon::prelude::*;

use crate::checker::float::{Screen, Sides, Strip, strips};

/// Below this many pairs, handing work to other threads costs more than it saves.
const PARALLEL_PAIRS: usize = 12_000;

/// Consecutive nodes with their pairs. A strip's indices are relative to the two offsets.
#[derive(Clone, Copy)]
pub struct Band<'a> {
    pub strip: &'a Strip,
    pub node_offset: usize,
    pub neighbour_offset: usize,
}

pub struct Graph {
    pub screen: Screen,
    /// The screen by columns; empty if K is symmetric.
    transposed: Vec<Strip>,
}

impl Graph {
    pub fn symmetric(screen: Screen) -> Self {
        Self { screen, transposed: Vec::new() }
    }

    pub fn bipartite(screen: Screen) -> Self {
        Self { transposed: transpose(&screen), screen }
    }

    pub fn is_bipartite(&self) -> bool {
        !self.transposed.is_empty()
    }

    pub fn bands(&self) -> impl Iterator<Item = Band<'_>> {
        let columns = if self.is_bipartite() { self.screen.floors().rows.len() } else { 0 };
        let by_rows =
            self.screen.strips().iter().map(move |strip| Band { strip, node_offset: 0, neighbour_offset: columns });
        by_rows.chain(self.transposed.iter().map(move |strip| Band {
            strip,
            node_offset: columns,
            neighbour_offset: 0,
        }))
    }

    /// Each band with its own nodes' part of a vector.
    pub fn split<'a, T>(&'a self, mut nodes: &'a mut [T]) -> impl Iterator<Item = (Band<'a>, &'a mut [T])> {
        self.bands().filter_map(move |band| Some((band, nodes.split_off_mut(..band.strip.rows.len())?)))
    }

    /// Does one job for each band, on several threads if the graph is large enough.
    pub fn run<J: Send, R: Send>(&self, jobs: impl Iterator<Item = J>, work: impl Fn(J) -> R + Send + Sync) -> Vec<R> {
        if self.screen.pairs() < PARALLEL_PAIRS {
            return jobs.map(work).collect();
        }
        jobs.collect::<Vec<_>>().into_par_iter().map(work).collect()
    }
}

/// One value for each node, as values for rows and columns.
pub fn sides(nodes: &[f64], n: usize) -> Sides {
    Sides { rows: nodes[..n].to_vec(), columns: nodes[nodes.len() - n..].to_vec() }
}

/// Whether Σ slack_ij·(p_i − p_j) vanishes for a scrambled p, as it does if the screen is symmetric. This is only a
/// guess: the checker sums the columns whatever it says.
pub fn looks_symmetric(screen: &Screen) -> bool {
    let scramble = |node: u32| f64::from(node.wrapping_mul(0x9E37_79B9).wrapping_mul(node | 1) as i32);
    let of_strip = |strip: &Strip| {
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                let (mut skew, mut mass, mut products) = (0.0, 0.0, Vec::new());
                for (i, columns, slack) in strip.lines() {
                    products.clear();
                    products.extend(columns.iter().map(|&j| scramble(i as u32) - scramble(j)));
                    skew += crate::checker::sums::sum_over(slack, &products, |s, p| s * p);
                    mass += crate::checker::sums::sum_over(slack, slack, |s, _| s);
                }
                (skew, mass)
            },
        )
    };
    let parts: Vec<(f64, f64)> = screen.strips().par_iter().map(of_strip).collect();
    let (skew, mass) = parts.iter().fold((0.0, 0.0), |sum, part| (sum.0 + part.0, sum.1 + part.1));
    skew.abs() <= 1e-12 * mass.abs() * f64::from(i32::MAX)
}

/// Each thread takes some strips of columns, and walks down all rows with one cursor in each.
fn transpose(screen: &Screen) -> Vec<Strip> {
    let n = screen.floors().rows.len();
    let layout = strips(n);
    let share = layout.len().div_ceil(rayon::current_num_threads());
    let of_share = |layout: &[std::ops::Range<usize>]| {
        let (first, end, height) = (layout[0].start, layout[layout.len() - 1].end, layout[0].len());
        let lines = || {
            screen.strips().iter().flat_map(Strip::lines).map(|(i, columns, slack)| {
                let position = |column: usize| columns.partition_point(|&j| (j as usize) < column);
                let span = position(first)..position(end);
                (i as u32, &columns[span.clone()], &slack[span])
            })
        };
        let mut next = vec![0usize; end - first];
        lines().for_each(|(_, columns, _)| columns.iter().for_each(|&j| next[j as usize - first] += 1));
        let mut transposed: Vec<Strip> = (layout.iter().zip(next.chunks_mut(height)))
            .map(|(rows, counts)| {
                let mut starts = vec![0];
                for count in counts {
                    let start = starts[starts.len() - 1];
                    starts.push(start + std::mem::replace(count, start));
                }
                let pairs = starts[rows.len()];
                Strip { rows: rows.clone(), starts, columns: vec![0; pairs], slack: vec![0.0; pairs] }
            })
            .collect();
        let shift = height.next_power_of_two().trailing_zeros();
        for (i, columns, slack) in lines() {
            for (&j, &s) in columns.iter().zip(slack) {
                let (strip, at) = (&mut transposed[(j as usize - first) >> shift], &mut next[j as usize - first]);
                (strip.columns[*at], strip.slack[*at]) = (i, s);
                *at += 1;
            }
        }
        transposed
    };
    layout.par_chunks(share).flat_map_iter(of_share).collect()
}
