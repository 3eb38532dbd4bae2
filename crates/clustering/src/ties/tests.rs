use rand::RngExt;

use super::*;
use crate::kernels::{KernelChoice, KernelName};
use crate::spectral::random_stream;
use crate::{Dense, Diagonal};

const KERNELS: [KernelName; 4] = [KernelName::AbsInner, KernelName::Cosine, KernelName::Rbf, KernelName::Lsr];

fn ties_of(name: KernelName, points: Matrix) -> Ties<'static> {
    Ties::new(Affinity::kernel(KernelChoice::from(name).prepare_rows(points).unwrap(), Diagonal::Forbid).unwrap())
}

#[test]
fn a_formed_kernel_has_the_same_entries() {
    let (mut random, shape) = (random_stream(0, 0), [70, 43]);
    let coordinate =
        |at: usize| f64::from(at.is_multiple_of(43) || random.random_bool(0.3)) * random.random_range(-1.0..1.0);
    let dense = Matrix::from(Dense::new(70, 43, (0..70 * 43).map(coordinate).collect::<Vec<_>>()));
    for points in [Matrix::sparse_from_rows(shape, |i| dense.row(i)), dense.view()] {
        for name in KERNELS {
            let ties = ties_of(name, points.view());
            ties.prepare_for(40, &Monitor::default()).unwrap();
            assert!(ties.entries().as_dense().is_some() && ties.entries().diagonal() == Diagonal::Forbid);
            assert!(ties.entries().to_dense() == ties.given.to_dense(), "{name:?}");
        }
    }
    let for_one_solve = ties_of(KernelName::Rbf, dense);
    for_one_solve.prepare_for(1, &Monitor::default()).unwrap();
    assert!(for_one_solve.entries().as_kernel().is_some());
}

#[test]
fn the_strongest_ties_are_those_that_sorting_finds() {
    let (mut random, n) = (random_stream(0, 0), 2000);
    for (name, dimension) in [(KernelName::Rbf, 1), (KernelName::Rbf, 3), (KernelName::Rbf, 9), (KernelName::Cosine, 3)]
    {
        // Whole coordinates make many ties equal.
        let coordinates: Vec<f64> = (0..n * dimension).map(|_| f64::from(random.random_range(1..20))).collect();
        let ties = ties_of(name, Dense::new(n, dimension, coordinates).into());
        for i in (0..n).step_by(97) {
            if i > n / 2 {
                ties.prepare_for(1000, &Monitor::default()).unwrap();
            }
            let is_counted = |j: usize| j != i && !j.is_multiple_of(3);
            let mut sorted: Vec<usize> = (0..n).filter(|&j| is_counted(j)).collect();
            sorted.sort_by(|&a, &b| ties.given.entry(i, b).total_cmp(&ties.given.entry(i, a)));
            assert_eq!(ties.strongest(i, 10, is_counted), sorted[..10]);
            assert_eq!(ties.strongest_tie(i, is_counted), ties.given.entry(i, sorted[0]));
        }
        assert_eq!(ties.strongest_tie(0, |_| false), f64::NEG_INFINITY);
    }
}
