use std::collections::BTreeMap;
use std::f64::consts::PI;

use nalgebra::DMatrix;
use rand::RngExt;

use super::scores::{accuracy, connections, normalised_mutual_information};
use super::*;
use crate::{Affinity, Diagonal, Matrix, Monitor, Sparse};

fn graph(n: usize, weight: impl Fn(usize, usize) -> f64) -> Graph<'static> {
    Graph::new(Sparse::from_fn(n, |i, j| Some(weight(i, j)).filter(|&w| w != 0.0))).unwrap()
}

/// Random weights, present with one chance inside the k interleaved clusters and another across.
fn planted(n: usize, k: usize, inside: f64, across: f64) -> Vec<f64> {
    let (mut random, mut values) = (random_stream(7, 0), vec![0.0; n * n]);
    for (i, j) in (0..n).flat_map(|i| (0..i).map(move |j| (i, j))) {
        if random.random_bool(if i % k == j % k { inside } else { across }) {
            values[i * n + j] = random.random_range(0.5..1.5);
            values[j * n + i] = values[i * n + j];
        }
    }
    values
}

fn bottom(graph: &Graph, count: usize) -> Vec<f64> {
    let found = spectrum(graph, count, count, 0, &Monitor::default()).unwrap();
    assert!(found.converged);
    found.values
}

fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance), "{found:?} against {expected:?}");
}

#[test]
fn eigenvalues_match_an_independent_dense_solver() {
    for (n, inside, across) in [(40, 0.6, 0.1), (240, 0.15, 0.01), (240, 0.9, 0.5), (240, 0.1, 0.0), (240, 0.0, 0.4)] {
        let values = planted(n, 4, inside, across);
        let graph = Graph::new(Matrix::square(values.as_slice())).unwrap();
        let d = graph.degrees();
        let laplacian = DMatrix::from_fn(n, n, |i, j| f64::from(i == j) - values[i * n + j] / (d[i] * d[j]).sqrt());
        let mut expected: Vec<f64> = laplacian.symmetric_eigenvalues().iter().copied().collect();
        expected.sort_by(f64::total_cmp);
        let found = spectrum(&graph, 7, 7, 0, &Monitor::default()).unwrap();
        assert_close(&found.values, &expected[..7], 1e-9);
        let u = DMatrix::from_row_slice(n, 7, &found.vectors);
        assert!((u.transpose() * &u - DMatrix::identity(7, 7)).norm() < 1e-10);
        assert!((laplacian * &u - &u * DMatrix::from_diagonal(&found.values.into())).norm() < 1e-5);
    }
}

#[test]
fn every_copy_of_a_repeated_eigenvalue_is_found() {
    let cube = graph(2048, |i, j| f64::from((i ^ j).is_power_of_two()));
    let expected: Vec<f64> = [vec![0.0], vec![2.0 / 11.0; 11], vec![4.0 / 11.0; 2]].concat();
    assert_close(&bottom(&cube, 14), &expected, 1e-9);
    assert_close(&bottom(&cube, 3), &expected[..3], 1e-9);
    assert_close(&bottom(&graph(1600, |_, _| 1.0), 3), &[0.0, 1.0, 1.0], 1e-9);
}

#[test]
fn a_long_cycle_with_tiny_gaps_converges() {
    let n = 2000;
    let cycle = graph(n, |i, j| f64::from((i + 1) % n == j || (j + 1) % n == i));
    let expected = [0.0, 1.0, 1.0, 2.0, 2.0].map(|wave| 1.0 - (2.0 * PI * wave / n as f64).cos());
    assert_close(&bottom(&cycle, 5), &expected, 1e-12);
}

/// The graph with these edges, its vertices shuffled by a multiplication modulo n.
fn of_edges(n: usize, edges: impl IntoIterator<Item = (usize, usize, f64)>) -> Graph<'static> {
    let mut rows = vec![BTreeMap::new(); n];
    for (i, j, weight) in edges {
        rows[shuffled(i, n)].insert(shuffled(j, n), weight);
        rows[shuffled(j, n)].insert(shuffled(i, n), weight);
    }
    Graph::new(Sparse::from_rows([n, n], |i| rows[i].clone())).unwrap()
}

fn shuffled(i: usize, n: usize) -> usize {
    i * 7919 % n
}

fn assert_relatively_close(found: &[f64], expected: &[f64], share: f64) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= share * b), "{found:?} against {expected:?}");
}

fn on_threads<R: Send>(threads: usize, job: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

#[test]
fn a_very_long_path_has_its_known_eigenvalues() {
    for (n, precision, share) in [(30_000, Precision::Full, 1e-6), (200_000, Precision::Labels, 1e-2)] {
        let path = of_edges(n, (1..n).map(|i| (i - 1, i, 1.0)));
        let found = precision.spectrum(&path, 3, 3, 0, &Monitor::default()).unwrap();
        let expected = [0.0, 1.0, 2.0].map(|wave| 2.0 * (PI * wave / (n - 1) as f64 / 2.0).sin().powi(2));
        assert!(found.converged);
        assert_relatively_close(&found.values, &expected, share);
    }
}

#[test]
fn multigrid_agrees_with_the_filter_on_any_number_of_threads() {
    // Two strips with weights of many sizes, small knots that barely hang on, loops, and vertices without edges.
    let (mut random, strips, n) = (random_stream(3, 0), 4000, 4020);
    let mut edges = Vec::new();
    for (i, step) in (0..strips).flat_map(|i| [0, 1, 10].map(|step| (i, step))) {
        if i / 2000 == (i + step) / 2000 {
            edges.push((i, i + step, random.random_range(-3.0..3.0_f64).exp()));
        }
    }
    for (knot, weight) in [(strips, 1e-9), (strips + 3, 1e-5), (strips + 6, 3e-4)] {
        edges.extend([(knot, knot + 1, 1.0), (knot + 1, knot + 2, 1.0), (knot, knot * 500 % strips, weight)]);
    }
    let graph = of_edges(n, edges);
    let (laplacian, _) = laplacian::Laplacian::new(&graph);
    let monitor = Monitor::default();
    let goal = goal::Goal { vectors: 8, values: 8, precision: Precision::Full };
    let expected = chebyshev::iterate(&laplacian, goal, 30_000, 0, &monitor).unwrap();
    assert!(expected.converged);
    for (precision, share) in [(Precision::Full, 1e-5), (Precision::Labels, 1e-3)] {
        let goal = goal::Goal { precision, ..goal };
        let [one, three] =
            [1, 3].map(|threads| on_threads(threads, || lobpcg::iterate(&laplacian, goal, 0, &monitor)).unwrap());
        assert!(one.converged && one.block.values == three.block.values);
        assert_relatively_close(&one.values[..8], &expected.values[..8], share);
    }
}

#[test]
fn a_hundred_clusters_are_recovered_on_any_number_of_threads() {
    let (mut random, n) = (random_stream(0, 0), 1600);
    let mut edges: Vec<_> = (0..n).flat_map(|i| (i - i % 16..i).map(move |j| (i, j, 1.0))).collect();
    edges.retain(|_| random.random_bool(0.7));
    edges.extend((0..n).map(|i| (i, random.random_range(0..n), 0.5)));
    let graph = of_edges(n, edges);
    let options = Options { precision: Precision::Labels, ..Options::default() };
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || partition(&graph, 100, &options).unwrap()));
    assert!(one == three);
    let found: Vec<usize> = (0..n).map(|i| one.labels[shuffled(i, n)]).collect();
    assert_eq!(scores::renumber(&found), (0..n).map(|i| i / 16).collect::<Vec<_>>());
}

#[test]
fn the_sample_for_k_means_misses_no_tiny_cluster() {
    // Two large random graphs and two triangles, in a chain.
    let (mut random, half, n) = (random_stream(0, 0), 30_000, 60_006);
    let cluster = |i: usize| if i < 2 * half { i / half } else { 2 + (i - 2 * half) / 3 };
    let mut edges: Vec<_> =
        (0..8 * half).map(|at| (at / 4, at / 4 / half * half + random.random_range(0..half), 1.0)).collect();
    edges.extend((2 * half..n).map(|i| (i, i - i % 3 + (i + 1) % 3, 1.0)));
    edges.extend([(0, half, 0.01), (half, 2 * half, 0.01), (2 * half, n - 1, 0.01)]);
    let options = Options { precision: Precision::Labels, scaling: Scaling::UnitRows, ..Options::default() };
    let labels = partition(&of_edges(n, edges), 4, &options).unwrap().labels;
    let found: Vec<usize> = (0..n).map(|i| labels[shuffled(i, n)]).collect();
    assert!(scores::renumber(&found) == (0..n).map(cluster).collect::<Vec<_>>());
}

#[test]
fn one_bit_or_one_missing_entry_breaks_symmetry() {
    let weight = |i: usize, j: usize| ((i + j) % 3) as f64;
    assert!(!graph(30, weight).was_symmetrised());
    for changed in [0.0, 1.0_f64.next_up()] {
        assert!(graph(30, |i, j| if (i, j) == (3, 7) { changed } else { weight(i, j) }).was_symmetrised());
    }
    // Every row and column has the same entries, but they turn one way.
    assert!(graph(3, |i, j| ((3 + j - i) % 3) as f64).was_symmetrised());
}

#[test]
fn every_variant_recovers_planted_clusters_on_any_number_of_threads() {
    let truth: Vec<usize> = (0..600).map(|i| i % 3).collect();
    for (inside, across) in [(0.1, 0.005), (0.9, 0.4)] {
        let graph = Graph::new(Matrix::square(planted(600, 3, inside, across))).unwrap();
        for (embedding, scaling) in [
            (Embedding::Exact, Scaling::DegreeWeighted),
            (Embedding::Exact, Scaling::UnitRows),
            (Embedding::Power { steps: 60 }, Scaling::DegreeWeighted),
        ] {
            let options = Options { embedding, scaling, ..Options::default() };
            let [one, three] = [1, 3].map(|threads| on_threads(threads, || partition(&graph, 3, &options).unwrap()));
            assert_eq!(one.labels, truth);
            assert!(one == three);
        }
    }
}

#[test]
fn isolated_points_take_no_cluster() {
    let block = |i: usize| usize::from(i >= 6);
    let weight = |i: usize, j: usize| if block(i) == block(j) { 1.0 } else { 0.01 };
    let found = partition(&graph(12, |i, j| if i.max(j) < 10 { weight(i, j) } else { 0.0 }), 2, &Options::default());
    let found = found.unwrap();
    assert_eq!((found.labels, found.set_aside), (vec![0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0], 2));
}

#[test]
fn a_stray_pair_is_a_cluster_only_if_it_is_no_artefact() {
    let part = |i: usize| i / 50;
    let weight = |i: usize, j: usize| if part(i) == part(j) { 1.0 } else { 0.01 * f64::from(i.max(j) < 100) };
    for (artefact_size, expected) in [(0, [100, 2]), (2, [50, 52])] {
        let found = partition(&graph(102, weight), 2, &Options { artefact_size, ..Options::default() }).unwrap();
        assert_eq!(scores::sizes(&found.labels), expected);
    }
}

#[test]
fn surplus_components_merge_by_their_affinity() {
    let pieces = graph(12, |i, j| f64::from(i / 3 == j / 3));
    let k: Vec<f64> = (0..144).map(|at| f64::from(at / 12 / 3 % 2 == at % 12 / 3 % 2)).collect();
    let k = Affinity::dense(k, Diagonal::Keep).unwrap();
    let found = partition(&pieces, 2, &Options { affinity: Some(&k), ..Options::default() }).unwrap();
    assert_eq!(found.labels, [0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1]);
}

#[test]
fn any_small_graph_gives_exactly_k_clusters() {
    let mut random = random_stream(1, 0);
    for _ in 0..400 {
        let (n, chance) = (random.random_range(1..9), random.random_range(0.0..1.0));
        let weights = [1.0, 1.0, 1e-300, 1e150];
        let matrix = Sparse::from_fn(n, |_, _| random.random_bool(chance).then(|| weights[random.random_range(0..4)]));
        let k = random.random_range(1..=n);
        let found = partition(&Graph::new(matrix).unwrap(), k, &Options::default()).unwrap();
        let sizes = scores::sizes(&found.labels);
        assert!(sizes.len() == k && !sizes.contains(&0) && found.cost.is_finite());
    }
}

#[test]
fn a_directed_matrix_is_averaged_and_a_negative_one_refused() {
    let directed = graph(3, |i, j| if j == i + 1 { 2.0 } else { 0.0 });
    assert!(directed.was_symmetrised());
    assert_eq!(directed.degrees(), [1.0, 2.0, 1.0]);
    assert_eq!(directed.conductances(&[0, 0, 1]), [1.0 / 3.0, 1.0]);
    let refusal = Graph::new(Matrix::square(vec![0.0, -1.0, -1.0, 0.0])).unwrap_err();
    assert!(refusal.to_string().contains("row 0, column 1"));
}

#[test]
fn scores_match_worked_examples() {
    let (found, truth) = ([5, 5, 5, 2, 2, 9], [0, 0, 1, 1, 1, 1]);
    assert_eq!(accuracy(&found, &truth), Ok(4.0 / 6.0));
    assert_eq!(accuracy(&truth, &found), Ok(4.0 / 6.0));
    // The value that scikit-learn gives.
    assert_close(&[normalised_mutual_information(&found, &truth).unwrap()], &[0.3862534428571302], 1e-12);
    assert!(accuracy(&found, &truth[1..]).is_err());
    let matrix = Matrix::square(vec![1.0, 2.0, 1.0, 2.0, 2.0, 0.0, 1.0, 0.0, 1e-9]);
    let scores = connections(&matrix, &[0, 0, 1]).unwrap();
    assert_close(&[scores.fde, scores.pfc, scores.nnz], &[1.25 / 3.0, 100.0 / 3.0, 2.0], 1e-8);
}
