//! The list of cases of DS-D. New ones may be added; none may be renamed or changed. In an id, t stands for nη.

use super::build::{
    Random, Rows, block_model, changed, general, graph, labels, subspaces, symmetric, uniform, with_diagonal,
};
use super::family::{Family, filled};
use super::{Case, NON_SYMMETRIC};

/// Which side of a threshold a case is on, and by what share.
const SIDES: [(&str, f64); 3] = [("below", -1.0 / 64.0), ("at", 0.0), ("above", 1.0 / 64.0)];

pub fn cases() -> Vec<Case> {
    filled(&[
        ("basic", basic),
        ("tiny", tiny),
        ("ties", ties),
        ("boundary", boundary),
        ("bipartite", bipartite),
        ("permutation", permutation),
        ("dense", dense),
        ("diagonal", diagonal),
        ("shift", shift),
        ("scale", scale),
        ("clusters", clusters),
        (NON_SYMMETRIC, non_symmetric),
    ])
}

fn basic(family: &mut Family) {
    family.hunts = "A regulariser that is off by a factor of 2 or n, or another problem altogether.";
    for n in [4, 5, 8, 13, 21, 34] {
        family.add("random", uniform(n, 1), &[0.3, 1.0]);
    }
    family.hunts = "Alternating projections without Dykstra's correction, which end feasible but not optimal.";
    family.at_eta("alternating-n3", vec![vec![0.0, 1.0, 4.0], vec![1.0, 0.0, 4.0], vec![4.0, 4.0, 0.0]], 0.5);
}

fn tiny(family: &mut Family) {
    family.hunts = "Code that needs two rows. At n = 1 the answer is 1, whatever K is.";
    for (name, value) in [("zero", 0.0), ("one", 1.0), ("negative", -3.0), ("large", 1000.0)] {
        family.add(name, vec![vec![value]], &[0.5]);
    }
    family.hunts = "A slip at n = 2, where the answer has one free number, clipped at both ends.";
    for (name, across) in [("loops", 0.0), ("swap", 2.0)] {
        family.add(name, vec![vec![1.5, across], vec![across, 0.5]], &[0.25, 1.0, 4.0]);
    }
}

fn ties(family: &mut Family) {
    family.hunts = "Ties broken by position, and entries exactly on the kink of max(·, 0).";
    for n in [4, 6, 8, 16, 32] {
        family.add("integers", changed(&uniform(n, 2), |_, _, k| (3.0 * k).floor()), &[0.5, 2.0, 4.0]);
    }
    family.hunts = "Division by the range or the maximum of K. The answer is the constant matrix.";
    for (name, value, n) in [("zero", 0.0, 5), ("constant", 1.0, 3), ("constant", 7.0, 20)] {
        family.add(name, general(n, |_, _| value), &[0.1]);
    }
    family.hunts = "Duplicate points, whose rows must come out equal.";
    for (n, distinct) in [(6, 3), (12, 4), (30, 7)] {
        let k = subspaces(distinct);
        family.add("duplicates", general(n, |i, j| k[i % distinct][j % distinct]), &[0.5]);
    }
    family.hunts = "Division by a row's sum. A row of zeros still receives its full mass.";
    for n in [4, 9, 25] {
        family.add("zero-row", changed(&uniform(n, 3), |i, j, k| if i.min(j) <= n / 9 { 0.0 } else { k }), &[1.0]);
    }
}

fn boundary(family: &mut Family) {
    family.hunts = "False connections at the sharp bound of Corollary 2.3 of Ding et al., or none just past it.";
    for (name, sizes) in [("2-2", &[2, 2][..]), ("4-4-8", &[4, 4, 8]), ("2-2-4-8-16", &[2, 2, 4, 8, 16])] {
        let (labels, t) = (labels(sizes), 0.5);
        let level = |i: usize| 1.0 + labels[i] as f64 / 4.0;
        let dual = |i: usize| (level(i) - t / sizes[labels[i]] as f64) / 2.0;
        for (side, step) in SIDES {
            let entry = |i: usize, j: usize| if labels[i] == labels[j] { level(i) } else { dual(i) + dual(j) + step };
            family.at_eta(&format!("blocks-{name}-{side}"), symmetric(labels.len(), entry), t / labels.len() as f64);
        }
    }
    for (side, step) in SIDES {
        family.hunts = "The tie in Corollary 2.4 of Ding et al., at which a cycle's lighter edges get exactly zero.";
        let weight = |i, j| match (i, j) {
            (0, 1) | (2, 3) => 2.0,
            (1, 2) | (0, 3) => 1.0,
            _ => 0.0,
        };
        family.at_eta(&format!("cycle-{side}"), symmetric(4, weight), (1.0 + step) / 4.0);

        family.hunts = "The eta at which the answer stops being n times the identity: K_ii + K_jj − 2K_ij = 2n·eta.";
        let path = with_diagonal(&graph(8, |i, j| j == i + 1), 2.0);
        family.at_eta(&format!("identity-{side}"), path, (1.0 + step) / 8.0);

        family.hunts = "The eta from which no entry is clipped: minus the least entry of K, centred on both sides.";
        let k = changed(&uniform(8, 4), |_, _, k| (8.0 * k).floor());
        let means: Vec<f64> = k.iter().map(|row| row.iter().sum::<f64>() / 8.0).collect();
        let mean = means.iter().sum::<f64>() / 8.0;
        let least = changed(&k, |i, j, k| k - means[i] - means[j] + mean).concat().into_iter().fold(0.0, f64::min);
        family.at_eta(&format!("dense-{side}"), k, -least * (1.0 + step));
    }
}

fn bipartite(family: &mut Family) {
    family.hunts = "A singular Newton system: on a bipartite support the duals are not unique.";
    for n in [4, 6, 20] {
        family.add("cycle", graph(n, |i, j| j == i + 1 || j - i == n - 1), &[0.5]);
    }
    for n in [4, 10, 40] {
        let k = changed(&uniform(n, 5), |i, j, k| if (i + j) % 2 == 1 { 1.0 + k } else { 0.0 });
        family.add("weighted", k, &[0.25, 1.0]);
    }
    family.add("grid", graph(16, |i, j| j == i + 4 || j == i + 1 && j % 4 > 0), &[0.5]);
    family.hunts = "Keeping to K's zero pattern, on which no doubly stochastic matrix exists.";
    family.add("path", graph(7, |i, j| j == i + 1), &[0.25, 1.0]);
    family.add("star", graph(9, |i, _| i == 0), &[0.25, 1.0]);
    family.add("unequal-sides", graph(11, |i, j| i < 4 && j >= 4), &[0.25, 1.0]);
}

fn permutation(family: &mut Family) {
    family.hunts = "Stalling at small eta, where the problem is nearly an assignment and most rows start empty.";
    for n in [5, 10, 20, 50] {
        family.add("random", uniform(n, 6), &[0.01, 0.001, 0.0001]);
    }
    family.hunts =
        "Returning any best assignment. The answer is the one of least norm, which spreads over all of them.";
    family.add("triangles", graph(9, |i, j| i / 3 == j / 3), &[0.001]);
    family.add("odd-cycle", graph(7, |i, j| j == i + 1 || j - i == 6), &[0.001]);
}

fn dense(family: &mut Family) {
    family.hunts = "A cap on the non-zeros of a row, or small entries dropped, when the answer is half or fully dense.";
    for n in [3, 10, 40] {
        family.add("random", uniform(n, 7), &[n as f64 / 8.0, n as f64, 100.0 * n as f64]);
    }
    family.add("random", uniform(150, 7), &[30.0]);
}

fn diagonal(family: &mut Family) {
    family.hunts = "K's diagonal silently zeroed, or A's forbidden.";
    for n in [4, 12, 30] {
        family.add("heavy", with_diagonal(&uniform(n, 8), 1.5), &[1.0]);
    }
    family.add("dominant", with_diagonal(&uniform(10, 8), 50.0), &[1.0]);
    family.hunts = "A zero or negative diagonal taken as forbidden. At this eta the answer still uses it.";
    for (name, value) in [("zero", 0.0), ("negative", -0.5)] {
        family.add(name, with_diagonal(&uniform(6, 8), value), &[8.0]);
    }
}

/// The problem that the shifts and scales are applied to at full size.
fn blocks() -> (Rows, f64) {
    (block_model(&[20; 5]), 0.004)
}

fn shift(family: &mut Family) {
    family.hunts = "A start or a stopping test that depends on K's level. Adding a constant changes nothing.";
    for amount in [1.0, -1.0, 1000.0, -1000.0, 10_000.0_f64] {
        let name = format!("{}-{}", if amount > 0.0 { "plus" } else { "minus" }, amount.abs());
        family.add(&name, changed(&uniform(8, 1), |_, _, k| k + amount), &[1.0]);
    }
    let (k, eta) = blocks();
    family.at_eta("plus-1000-blocks-n100", changed(&k, |_, _, k| k + 1000.0), eta);
    family.at_eta("minus-1000-blocks-n100", changed(&k, |_, _, k| k - 1000.0), eta);
    family.hunts = "Duals that must be far apart. Adding v_i + v_j to K changes nothing.";
    for (n, spread) in [(5, 1.0), (13, 10.0), (21, 50.0)] {
        family.add("rows", changed(&uniform(n, 1), |i, j, k| k + spread * (i + j) as f64), &[1.0]);
    }
    family.hunts = "Negative entries clipped, or taken by size, before projecting.";
    for n in [5, 20] {
        family.add("signed", changed(&uniform(n, 9), |_, _, k| k - 0.75), &[0.5, 4.0]);
    }
}

fn scale(family: &mut Family) {
    family.hunts = "An absolute tolerance, an overflow or an underflow. Scaling K and eta together changes nothing.";
    let mut scaled = |name: &str, (k, eta): (Rows, f64), factors: &[f64]| {
        for factor in factors {
            family.at_eta(&format!("{factor:e}-{name}"), changed(&k, |_, _, k| k * factor), eta * factor);
        }
    };
    scaled("n8", (uniform(8, 1), 0.125), &[1e-3, 1e3, 1e-6, 1e6, 1e-12, 1e12, 1e-40, 1e40, 1e-100, 1e100]);
    scaled("blocks-n100", blocks(), &[1e-6, 1e6]);
    family.hunts = "Precision lost to one huge entry, as when K is divided by its maximum or held in single precision.";
    for n in [6, 20] {
        family.add("outlier", changed(&uniform(n, 10), |i, j, k| if i + j == 1 { 1e4 } else { k }), &[1.0]);
    }
}

fn clusters(family: &mut Family) {
    family.hunts = "An iteration limit or a tolerance that suffices only for small problems.";
    for size in [6, 20, 50] {
        let k = block_model(&[size; 5]);
        family.at_eta(&format!("blocks-n{}", 5 * size), k, blocks().1);
    }
    family.add("unbalanced", block_model(&[2, 8, 70]), &[0.3, 3.0]);
    for n in [15, 60] {
        family.add("subspaces", subspaces(n), &[0.2, 2.0]);
    }
    family.add("subspaces", with_diagonal(&subspaces(200), 0.0), &[0.2]);
    family.add("subspaces", subspaces(300), &[1.0]);
}

fn non_symmetric(family: &mut Family) {
    family.hunts = "K silently symmetrised, or read in the wrong order so that the answer is transposed.";
    let mut random = Random(11);
    for n in [3, 4, 7, 15, 40, 120] {
        family.add("random", general(n, |_, _| random.unit()), &[0.1, 1.0]);
    }
    family.add("rotation", general(5, |i, j| f64::from(j == (i + 1) % 5)), &[0.5, 2.0]);
    family.add("triangle", general(8, |i, j| f64::from(i < j)), &[0.5, 2.0]);
    family.add("integers", general(12, |_, _| random.below(3)), &[0.5, 2.0]);
    family.hunts = "One dual for both sides. Adding u_i + v_j to K changes nothing.";
    family.add("shifted", changed(&uniform(9, 1), |i, j, k| k + 3.0 * i as f64 - 2.0 * j as f64), &[1.0]);
    family.hunts = "A loose test for symmetry, which takes a nearly symmetric K as symmetric.";
    family.add("nearly", changed(&uniform(10, 1), |_, _, k| k + 1e-4 * random.unit()), &[0.5]);
}
