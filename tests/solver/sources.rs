//! A sparse matrix or a kernel gives the answer of the dense matrix that it stands for.

use dsverify::checker::affinity::{Kernel, Similarity};
use dsverify::checker::float::{Candidate, Screen, Sides};
use dsverify::kernels::{KernelChoice, KernelName};
use dsverify::solve::Options;
use dsverify::{Affinity, Diagonal, Eta, Monitor, Sparse};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::families::Case;
use crate::truth::{for_seeds, require};

/// Kernels with duplicates and far-off points, and sparse matrices with hubs, empty rows and negative entries.
fn draw(seed: u64) -> Case {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let (n, dimension) = (rng.random_range(2..if seed.is_multiple_of(7) { 700 } else { 90 }), rng.random_range(1..20));
    let diagonal = Diagonal::ALL[rng.random_range(0..3)];
    let mut points: Vec<f64> = (0..n * dimension).map(|_| rng.random_range(-1.0..1.0)).collect();
    points.copy_within(..dimension, (n - 1) * dimension);
    let named = |name| KernelChoice::from(name).prepare(points.clone(), dimension).unwrap();
    let affinity = match seed % 8 {
        0 => Affinity::kernel(named(KernelName::AbsInner), diagonal),
        1 => Affinity::kernel(named(KernelName::Cosine), diagonal),
        2 => Affinity::kernel(named(KernelName::Rbf), diagonal),
        3 => Affinity::kernel(named(KernelName::Lsr), diagonal),
        4 => {
            let points = points.iter().map(|x| x + 1e6).collect();
            Affinity::kernel(Kernel { similarity: Similarity::Rbf { bandwidth: 0.3 }, dimension, points }, diagonal)
        }
        kind => {
            let draws: Vec<(f64, f64)> = (0..n * n).map(|_| (rng.random(), rng.random_range(-0.2..1.0))).collect();
            let entry = |i: usize, j: usize| {
                let (chance, k) = draws[if kind == 5 { i * n + j } else { i.max(j) * n + i.min(j) }];
                (chance < 2.0 / (1 + i.min(j)) as f64).then_some(if kind == 6 { 1.0 } else { k })
            };
            Affinity::sparse(Sparse::from_fn(n, entry), diagonal)
        }
    };
    let eta = Eta::new(10f64.powf(rng.random_range(-3.0..1.0)) / n as f64).unwrap();
    Case { name: format!("seed {seed}, n {n}, {diagonal:?}, {eta:?}"), affinity: affinity.unwrap(), eta }
}

#[test]
fn every_source_gives_the_dense_answer() {
    for_seeds(160, |seed| {
        let case = draw(seed);
        let solution = case.solve(&Options::default());
        let affinity = Affinity::dense(case.affinity.to_dense(), case.affinity.diagonal()).unwrap();
        let dense = Case { affinity, name: case.name.clone(), eta: case.eta }.solve(&Options::default());
        let [_, high] = dense.certified.distance(Candidate::Sparse(solution.certified.matrix()), 1.0);
        require(solution.reached() && high <= 3e-9, &case, (solution.certified.error_bound(), high))
    });
}

/// Each row's floor is one of its own entries, so a product that rounds low would lose that pair.
#[test]
fn a_screen_lists_exactly_the_pairs_that_reach_their_floors() {
    for_seeds(160, |seed| {
        let (case, rng) = (draw(seed), &mut ChaCha8Rng::seed_from_u64(seed));
        let (k, n) = (&case.affinity, case.affinity.n());
        let rows: Vec<f64> = (0..n).map(|i| k.entry(i, rng.random_range(0..n))).collect();
        let columns: Vec<f64> = (0..n).map(|_| [0.0, 0.0, 0.1, -0.1][rng.random_range(0..4)]).collect();
        let reaches = |&(i, j): &(usize, usize)| k.diagonal().allows(i, j) && k.entry(i, j) >= rows[i] + columns[j];
        let expected: Vec<_> = (0..n * n).map(|at| (at / n, at % n)).filter(reaches).collect();
        let screen = Screen::new(k, Sides { rows, columns }, usize::MAX, &Monitor::default()).unwrap();
        let lines = screen.strips().iter().flat_map(|strip| strip.lines());
        let listed: Vec<_> = lines.flat_map(|(i, columns, _)| columns.iter().map(move |&j| (i, j as usize))).collect();
        require(listed == expected, &case, (listed.len(), expected.len()))
    });
}

#[test]
fn lsr_matches_regressing_each_point_on_the_others() {
    for (n, dimension) in [(9, 4), (4, 9)] {
        let rng = &mut ChaCha8Rng::seed_from_u64(0);
        let mut x = nalgebra::DMatrix::from_fn(dimension, n, |_, _| rng.random_range(-1.0..1.0));
        let kernel = KernelChoice::from(KernelName::Lsr).prepare(x.as_slice().to_vec(), dimension).unwrap();
        x.column_iter_mut().for_each(|mut point| point /= point.norm());
        let coefficients = |j: usize| {
            let others = x.clone().remove_column(j);
            let normal = others.tr_mul(&others) + nalgebra::DMatrix::identity(n - 1, n - 1) * 10.0;
            normal.lu().solve(&others.tr_mul(&x.column(j))).unwrap().insert_row(j, 0.0)
        };
        for (i, j) in (0..n * n).map(|at| (at / n, at % n)) {
            let expected: f64 = (f64::abs(coefficients(j)[i]) + f64::abs(coefficients(i)[j])) / 2.0;
            assert!((kernel.entry(i, j) - expected).abs() < 1e-14, "({i}, {j})");
        }
    }
}

#[test]
fn a_bad_entry_is_found_wherever_it_lies() {
    for (at, bad) in [(0, f64::NAN), (299, f64::NEG_INFINITY), (45_001, f64::INFINITY), (89_998, -1e151)] {
        let mut k: Vec<f64> = (0..90_000).map(|at| f64::from(at % 7)).collect();
        k[at] = bad;
        let (k, eta) = (Affinity::dense(k, Diagonal::Forbid).unwrap(), Eta::new(0.01).unwrap());
        let error = dsverify::solve::solve(&k, dsverify::solve::Target::Eta(eta), &Options::default()).unwrap_err();
        assert!(error.to_string().contains(&format!("row {}, column {}", at / 300, at % 300)), "{error}");
    }
}
