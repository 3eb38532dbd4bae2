//! The scores of Ding et al.: of a matrix against true labels (FDE, PFC, NNZ), and of found labels (ACC, NMI).
//! Labels are small numbers, one for each point.

use std::collections::{BTreeMap, HashMap};

use pathfinding::kuhn_munkres::kuhn_munkres;
use serde::Serialize;

use crate::Matrix;
use crate::{Error, Result};

/// PFC and NNZ count the entries above this.
pub const CONNECTION_THRESHOLD: f64 = 1e-8;

/// How much of a matrix joins different true clusters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Connections {
    /// The mean, over rows, of the share of the row's absolute sum that lies on other clusters.
    pub fde: f64,
    /// The percentage of connections that join different clusters.
    pub pfc: f64,
    /// Connections per row, loops included.
    pub nnz: f64,
}

/// FDE, PFC and NNZ.
pub fn connections(matrix: &Matrix, truth: &[usize]) -> Result<Connections> {
    check_length(truth, matrix.n())?;
    let (mut shares, mut count, mut false_count) = (0.0, 0usize, 0usize);
    for (i, &label) in truth.iter().enumerate() {
        let (mut mass, mut false_mass) = (0.0, 0.0);
        for (j, w) in matrix.row(i) {
            let (is_false, is_connection) = (truth[j] != label, w.abs() > CONNECTION_THRESHOLD);
            mass += w.abs();
            false_mass += if is_false { w.abs() } else { 0.0 };
            count += usize::from(is_connection);
            false_count += usize::from(is_connection && is_false);
        }
        shares += if mass > 0.0 { false_mass / mass } else { 0.0 };
    }
    let n = truth.len() as f64;
    Ok(Connections { fde: shares / n, pfc: 100.0 * false_count as f64 / count.max(1) as f64, nnz: count as f64 / n })
}

/// ACC: the share of points placed rightly under the best one-to-one relabelling.
pub fn accuracy(found: &[usize], truth: &[usize]) -> Result<f64> {
    check_length(truth, found.len())?;
    let mut sides = [renumber(found), renumber(truth)];
    sides.sort_by_key(|labels| sizes(labels).len());
    let [fewer, more] = sides;
    let mut overlaps = pathfinding::matrix::Matrix::new(sizes(&fewer).len(), sizes(&more).len(), 0i64);
    fewer.iter().zip(&more).for_each(|(&row, &column)| overlaps[(row, column)] += 1);
    Ok(kuhn_munkres(&overlaps).0 as f64 / found.len() as f64)
}

/// NMI: the mutual information over the arithmetic mean of the two entropies. It is 1 if both are 0.
pub fn normalised_mutual_information(found: &[usize], truth: &[usize]) -> Result<f64> {
    check_length(truth, found.len())?;
    let entropy = |key: &dyn Fn(usize) -> (usize, usize)| -> f64 {
        let mut counts = BTreeMap::new();
        (0..found.len()).for_each(|i| *counts.entry(key(i)).or_insert(0.0) += 1.0);
        let mut shares: Vec<f64> = counts.into_values().map(|count| count / found.len() as f64).collect();
        // One order of summation makes equal partitions score exactly 1.
        shares.sort_by(f64::total_cmp);
        shares.into_iter().map(|share| -share * share.ln()).sum()
    };
    let apart = entropy(&|i| (found[i], 0)) + entropy(&|i| (0, truth[i]));
    let joint = entropy(&|i| (found[i], truth[i]));
    Ok(if apart > 0.0 { (2.0 * (apart - joint) / apart).clamp(0.0, 1.0) } else { 1.0 })
}

/// Refuses labels that are not one for each of n points.
pub fn check_length(labels: &[usize], n: usize) -> Result<()> {
    if labels.len() == n {
        return Ok(());
    }
    Err(Error::Input(format!("there are {} labels for {n} points; each point needs one", labels.len())))
}

/// The same partition, numbered from 0 in order of first appearance.
pub fn renumber(labels: &[usize]) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let number = |&label: &usize| {
        let next = numbers.len();
        *numbers.entry(label).or_insert(next)
    };
    labels.iter().map(number).collect()
}

/// How many points have each label.
pub fn sizes(labels: &[usize]) -> Vec<usize> {
    let mut sizes = vec![0; labels.iter().max().map_or(0, |last| last + 1)];
    labels.iter().for_each(|&label| sizes[label] += 1);
    sizes
}

/// The points of each label, in rising order.
pub fn members(labels: &[usize]) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); sizes(labels).len()];
    labels.iter().enumerate().for_each(|(i, &label)| members[label].push(i));
    members
}
