use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::kernels::{KernelChoice, KernelName};
use crate::solve::exact;
use crate::theory::matrix::{pairs, ratio};

/// Small integers, which tie often, with a bonus inside clusters.
fn tie_heavy(random: &mut ChaCha8Rng) -> (Affinity<'static>, Vec<usize>) {
    let (n, clusters, is_symmetric) = (random.random_range(3..8), random.random_range(2..4), random.random_bool(0.7));
    let labels: Vec<usize> = (0..n).map(|i| i % clusters).collect();
    let mut k = vec![0.0; n * n];
    for (i, j) in pairs(n) {
        let drawn = f64::from(random.random_range(0..5) + if labels[i] == labels[j] { 2 } else { 0 });
        k[i * n + j] = if is_symmetric && j < i { k[j * n + i] } else { drawn };
    }
    (Affinity::dense(k, Diagonal::ALL[random.random_range(0..3)]).unwrap(), labels)
}

/// From the whole problem, with no use of blocks.
fn is_clean(k: &Labelled, eta: &Rational) -> bool {
    let everything: Vec<usize> = (0..k.n()).collect();
    let problem = k.exact_problem(&everything, &(eta * Rational::from(k.n()))).unwrap();
    !exact::solve(&problem, k.monitor).unwrap().1.matrix().entries().any(|(i, j, _)| k.is_cross(i, j))
}

#[test]
fn the_path_and_the_margins_agree_with_solving_the_whole_problem() {
    let (mut random, monitor, mut verdicts) = (ChaCha8Rng::seed_from_u64(0), Monitor::default(), [0, 0]);
    for _ in 0..200 {
        let (affinity, labels) = tie_heavy(&mut random);
        let ties = Ties::new(affinity.clone());
        let k = Labelled::new(&ties, None, &labels, &monitor).unwrap();
        let clean = union(path::clean_ranges(&k).unwrap().iter());
        let nudges = [ratio(999_999, 1_000_000), Rational::ONE, ratio(1_000_001, 1_000_000)];
        let near_ends = clean.iter().flatten().flat_map(|end| nudges.iter().map(move |nudge| end * nudge));
        let grid = (1..=12).map(|halves| ratio(halves, 2 * k.n() as i64));
        for eta in near_ends.chain(grid).filter(|eta| !eta.is_zero()) {
            let (expected, t) = (is_clean(&k, &eta), &eta * Rational::from(k.n()));
            verdicts[usize::from(expected)] += 1;
            assert_eq!(clean.iter().any(|[low, high]| *low <= eta && eta <= *high), expected, "{affinity:?} at {eta}");
            assert!(expected || corollaries::check(&k, &eta).unwrap().iter().all(|corollary| !corollary.applies));
            if k.blocks_are_feasible() {
                let margin = margin::exact(&k, &t).unwrap();
                assert_eq!(margin.value >= Rational::ZERO, expected, "{affinity:?} at {eta}");
                assert!(k.is_cross(margin.pair.0, margin.pair.1));
                let rough = margin::in_floats(&k, float(&t)).unwrap();
                assert!(float(&(rough.value - margin.value)).abs() < 1e-7, "{affinity:?} at {eta}");
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 300), "{verdicts:?}");
}

/// Two clusters, each a hub with four leaves, and `copies` of every point.
fn hubs(copies: usize) -> (Vec<Rational>, Vec<usize>) {
    let entry = |(i, j): (usize, usize)| {
        let (i, j) = (i / copies, j / copies);
        let reach = |i: usize| if i.is_multiple_of(5) { Rational::ONE } else { ratio(3, 5) };
        let across = if i / 5 == j / 5 { Rational::ONE } else { ratio(5, 8) };
        if i == j { Rational::ONE } else { reach(i) * reach(j) * across }
    };
    (pairs(10 * copies).map(entry).collect(), (0..10 * copies).map(|i| i / (5 * copies)).collect())
}

#[test]
fn the_clean_set_of_two_hubs_has_a_gap() {
    // Copying every point changes neither the duals nor η.
    for (copies, is_rational, tolerance) in [(1, true, 0.0), (1, false, 1e-12), (2, false, 1e-12), (3, false, 1e-6)] {
        let (entries, labels) = hubs(copies);
        let affinity = Affinity::dense(entries.iter().map(float).collect::<Vec<_>>(), Diagonal::Keep).unwrap();
        let options = Options { exact_entries: is_rational.then_some(&entries), ..Options::default() };
        let found = explain(&affinity, &labels, &options).unwrap();
        let is_near = |found: &[[f64; 2]], ends: &[f64]| {
            let found = found.as_flattened();
            found.len() == ends.len() && found.iter().zip(ends).all(|(a, b)| (a - b).abs() <= tolerance)
        };
        assert!(is_near(&found.clean_eta, &[0.0, 0.0375, 0.0575, 0.0851]), "{:?}", found.clean_eta);
        assert!(is_near(&found.fallen_apart_eta, &[0.0, 0.0375]) && is_near(&found.ideal_eta, &[0.0575, 0.0851]));
        assert_eq!((found.clean_eta_exact, found.snapshot.false_connections), (copies < 3, 0));
    }
}

#[test]
fn constant_blocks_meet_every_corollary_up_to_the_bound() {
    let k: Vec<f64> = pairs(4).map(|(i, j)| if i / 2 == j / 2 { 1.0 } else { 0.5 }).collect();
    let affinity = Affinity::dense(k, Diagonal::Keep).unwrap();
    for (eta, applies) in [(ratio(1, 4), true), (ratio(251, 1000), false)] {
        let found = explain(&affinity, &[0, 0, 7, 7], &Options { eta: Some(eta), ..Options::default() }).unwrap();
        assert_eq!(found.clean_eta, [[0.0, 0.25]]);
        assert!(found.corollaries.iter().all(|corollary| corollary.applies == applies));
    }
}

#[test]
fn two_planes_give_their_angles_and_nearly_the_predicted_eta() {
    let angles = [50.0_f64, 70.0].map(f64::to_radians);
    let point = |i: usize| {
        let (y, x) = (std::f64::consts::PI * i as f64 / 60.0).sin_cos();
        let [first, second] = if i < 60 { [0.0; 2] } else { angles };
        [x * first.cos(), y * second.cos(), x * first.sin(), y * second.sin()]
    };
    let kernel = KernelChoice::from(KernelName::AbsInner).prepare((0..120).flat_map(point).collect(), 4).unwrap();
    let labels: Vec<usize> = (0..120).map(|i| i / 60).collect();
    let found = explain(&Affinity::kernel(kernel, Diagonal::Keep).unwrap(), &labels, &Options::default()).unwrap();
    let geometry = found.geometry.unwrap();
    assert!(geometry.subspaces.iter().all(|subspace| subspace.dimension == 2));
    assert!(geometry.pairs[0].angles.iter().zip([50.0, 70.0]).all(|(a, b)| (a - b).abs() < 1e-9));
    assert!((found.clean_eta[0][1] / geometry.predicted_eta - 1.0).abs() < 0.01);
}

#[test]
fn the_sample_guarantee_never_promises_more_than_the_true_duals_give() {
    let (mut random, monitor, mut verdicts) = (ChaCha8Rng::seed_from_u64(1), Monitor::default(), [0, 0]);
    for _ in 0..100 {
        let labels: Vec<usize> = (0..random.random_range(4..12)).map(|i| i % 2).collect();
        let near_axis = |at: usize| f64::from(labels[at / 3] == at % 3) + random.random_range(-0.3..0.3);
        let points = (0..3 * labels.len()).map(near_axis).collect();
        let name = [KernelName::AbsInner, KernelName::Cosine, KernelName::Rbf][random.random_range(0..3)];
        let affinity = Affinity::kernel(KernelChoice::from(name).prepare(points, 3).unwrap(), Diagonal::Keep).unwrap();
        let ties = Ties::new(affinity.clone());
        let k = Labelled::new(&ties, None, &labels, &monitor).unwrap();
        let eta = random.random_range(0.01..0.5);
        let guarantee = Guarantee::new(&k, eta).unwrap();
        let true_margin = float(&margin::in_floats(&k, eta * k.n() as f64).unwrap().value);
        assert!(guarantee.margin.unwrap() <= true_margin + 1e-7, "{affinity:?} at {eta}");
        assert!(!guarantee.holds || is_clean(&k, &exactly(eta)), "{affinity:?} at {eta}");
        verdicts[usize::from(guarantee.holds)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 10), "{verdicts:?}");
}
