//! A screen lists exactly the pairs that reach their floors, with their true slack.

use dsverify_checker::affinity::{Kernel, Similarity};
use dsverify_checker::float::{Screen, Sides};
use dsverify_checker::{Affinity, Dense, Diagonal, Monitor, Rational, Sparse};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::planted::Planted;
use crate::seeds::for_seeds;

/// Dense or sparse points whose products round, some of them far from the origin.
fn kernel(rng: &mut ChaCha8Rng) -> Affinity<'static> {
    let n = if rng.random_bool(0.1) { rng.random_range(513..700) } else { rng.random_range(65..140) };
    let dimension = rng.random_range(1..40);
    let (similarity, shift) = match rng.random_range(0..5) {
        0 => (Similarity::Inner, 0.0),
        1 => (Similarity::AbsInner, 0.0),
        2 => (Similarity::WeightedAbsInner { weights: (0..n).map(|_| rng.random()).collect() }, 0.0),
        3 => (Similarity::Rbf { bandwidth: 1e4 }, 0.0),
        _ => (Similarity::Rbf { bandwidth: 3.0 }, 1e6),
    };
    let mut coordinate = |share: f64| rng.random_bool(share).then(|| shift + rng.random_range(-1.0..1.0));
    let points = if usize::is_multiple_of(n, 3) {
        let row = |_| (0..dimension).filter_map(|axis| Some((axis, coordinate(0.4)?))).collect::<Vec<_>>();
        Sparse::from_rows([n, dimension], row).into()
    } else {
        Dense::new(n, dimension, (0..n * dimension).filter_map(|_| coordinate(1.0)).collect::<Vec<_>>()).into()
    };
    Affinity::kernel(Kernel { similarity, points }, Diagonal::ALL[rng.random_range(0..3)]).unwrap()
}

/// Each row's floor is one of its own entries, so a strict comparison, or a product that rounds low, loses that pair.
#[test]
fn a_screen_lists_exactly_the_pairs_that_reach_their_floors() {
    for_seeds(160, |seed| {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let k = if seed.is_multiple_of(2) { kernel(rng) } else { Planted::new(seed).affinity };
        let n = k.n();
        let rows: Vec<f64> = (0..n).map(|i| k.entry(i, rng.random_range(0..n))).collect();
        let columns: Vec<f64> = (0..n).map(|_| [0.0, 0.0, 0.1, -0.1][rng.random_range(0..4)]).collect();
        let reaches = |&(i, j): &(usize, usize)| k.diagonal().allows(i, j) && k.entry(i, j) >= rows[i] + columns[j];
        let expected = (0..n * n).map(|at| (at / n, at % n)).filter(reaches);
        let floors = Sides { rows: rows.clone(), columns: columns.clone() };
        let screen = Screen::new(&k, floors, usize::MAX, &Monitor::default()).unwrap();
        let listed = screen.lines().flat_map(|(i, columns, _)| columns.iter().map(move |&j| (i, j as usize)));
        if !listed.eq(expected) {
            return Err(format!("seed {seed}: other pairs are listed"));
        }

        // The smallest slack of a row has cancelled the most.
        let exactly = |x: f64| Rational::try_from(x).unwrap();
        screen.lines().try_for_each(|(i, listed, slack)| {
            let Some((&j, &found)) = listed.iter().zip(slack).min_by(|a, b| a.1.total_cmp(b.1)) else { return Ok(()) };
            let truth = exactly(k.entry(i, j as usize)) - exactly(rows[i]) - exactly(columns[j as usize]);
            let truth = truth.to_f64().value();
            let is_near = (found - truth).abs() <= 2.0 * f64::EPSILON * truth.abs();
            is_near
                .then_some(())
                .ok_or_else(|| format!("seed {seed}: ({i}, {j}) has the slack {found:e}, not {truth:e}"))
        })
    });
}
