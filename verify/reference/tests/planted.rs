//! The reference checker on general problems whose optimum is planted, so that every distance is known exactly.
//!
//! Any K and duals are optimal for the sums that their own matrix has. So the sums are chosen last.

use dashu::integer::UBig;
use dsverify_matrix::{Dense, Matrix, Sparse};
use dsverify_reference::{
    Answer, Diagonal, Distance, Duals, Evidence, Plan, Problem, Rational, Rejection, Side, Source, Unstored,
    common_denominator, distance, numerator_over, optimum,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

struct Planted {
    problem: Problem<Source<'static>>,
    shape: [usize; 2],
    u: Vec<Rational>,
    v: Vec<Rational>,
    /// P*, row by row.
    optimum: Vec<Rational>,
}

fn ratio(p: i64, q: i64) -> Rational {
    Rational::from_parts_signed(p.into(), q.into())
}

fn exactly(x: f64) -> Rational {
    Rational::try_from(x).unwrap()
}

impl Planted {
    /// Rectangular, dense or sparse, with ties, forbidden pairs, rows of weight zero, and thirds among the duals.
    fn new(rng: &mut ChaCha8Rng) -> Self {
        let shape @ [rows, columns] = [rng.random_range(1..7), rng.random_range(1..7)];
        let mut entry = || [f64::NEG_INFINITY, 0.0, 0.0, 1.0, -0.5, 0.1, rng.random()][rng.random_range(0..7)];
        let dense: Matrix = Dense::new(rows, columns, (0..rows * columns).map(|_| entry()).collect::<Vec<_>>()).into();
        let k = if rng.random() { Matrix::sparse_from_rows(shape, |i| dense.row(i)) } else { dense };
        let mut problem = Problem {
            k: Source::Matrix(k),
            diagonal: Diagonal::ALL[rng.random_range(0..3)],
            unstored: if rng.random() { Unstored::Zero } else { Unstored::Forbid },
            scale: ratio(rng.random_range(1..9), 7),
            row_sums: Vec::new(),
            column_sums: Vec::new(),
        };
        let [u, v] = shape.map(|length| (0..length).map(|_| ratio(rng.random_range(-4..4), 6)).collect::<Vec<_>>());
        let optimum = matrix_of(&problem, &u, &v);
        if optimum.iter().all(Rational::is_zero) {
            return Self::new(rng);
        }
        problem.row_sums = optimum.chunks(columns).map(|row| total(row.iter().cloned())).collect();
        problem.column_sums = (0..columns).map(|j| total(optimum[j..].iter().step_by(columns).cloned())).collect();
        Self { problem, shape, u, v, optimum }
    }

    fn feasible(&self, entries: &[Rational]) -> Evidence {
        Evidence { near: self.plan(entries), feasible: None }
    }

    fn plan(&self, entries: &[Rational]) -> Plan {
        let denominator = common_denominator(entries);
        let count = |at: usize| UBig::try_from(numerator_over(&entries[at], &denominator)).unwrap();
        let width = self.shape[1];
        let row = |i: usize| (0..width).map(move |j| (j, count(i * width + j))).filter(|entry| !entry.1.is_zero());
        Plan { counts: Sparse::from_rows(self.shape, row), unit: Rational::ONE / &denominator }
    }

    /// P* with some mass moved around a rectangle of allowed pairs, where that leaves it non-negative.
    fn other_feasible(&self, rng: &mut ChaCha8Rng) -> Vec<Rational> {
        let [rows, width] = self.shape;
        let mut entries = self.optimum.clone();
        for _ in 0..4 {
            let [(i, j), (k, l)] = [(); 2].map(|()| (rng.random_range(0..rows), rng.random_range(0..width)));
            if i != k && j != l && self.problem.entry(i, l).is_finite() && self.problem.entry(k, j).is_finite() {
                let moved = (&entries[i * width + j]).min(&entries[k * width + l]) * ratio(1, rng.random_range(1..99));
                [i * width + j, k * width + l].into_iter().for_each(|at| entries[at] -= &moved);
                [i * width + l, k * width + j].into_iter().for_each(|at| entries[at] += &moved);
            }
        }
        entries
    }

    fn judge(&self, u: &[Rational], feasible: &Evidence, answer: Answer) -> Result<Distance, Rejection> {
        distance(&self.problem, Duals { u, v: &self.v }, feasible, answer, &|| true)
    }

    /// Whether the interval holds this matrix's distance from P*. Squares keep the comparison exact.
    fn is_within(&self, matrix: &[Rational], Distance { low, high }: &Distance) -> bool {
        let error = total(matrix.iter().zip(&self.optimum).map(|(c, p)| (c - p).sqr()));
        (low.sqr()..=high.sqr()).contains(&(error / total(self.optimum.iter().map(Rational::sqr))))
    }
}

fn total(terms: impl Iterator<Item = Rational>) -> Rational {
    terms.fold(Rational::ZERO, |sum, term| sum + term)
}

/// W/γ, straight from its definition.
fn matrix_of(problem: &Problem<Source>, u: &[Rational], v: &[Rational]) -> Vec<Rational> {
    let entry = |i: usize, j: usize| match Rational::try_from(problem.entry(i, j)) {
        Ok(k) => (k - &u[i] - &v[j]).max(Rational::ZERO) / &problem.scale,
        Err(_) => Rational::ZERO,
    };
    (0..u.len() * v.len()).map(|at| entry(at / v.len(), at % v.len())).collect()
}

fn for_problems(count: u64, check: impl Fn(&Planted, &mut ChaCha8Rng)) {
    for seed in 0..count {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        check(&Planted::new(rng), rng);
    }
}

#[test]
fn true_duals_with_no_correction_give_distance_zero() {
    for_problems(300, |planted, _| {
        let found = planted.judge(&planted.u, &planted.feasible(&planted.optimum), Answer::OfDuals(&Rational::ZERO));
        assert_eq!(found, Ok(Distance { low: Rational::ZERO, high: Rational::ZERO }));
    });
}

#[test]
fn the_interval_holds_the_distance_for_any_duals_and_any_feasible_matrix() {
    for_problems(3000, |planted, rng| {
        let size = 10i64.pow(rng.random_range(0..18));
        let u: Vec<Rational> = planted.u.iter().map(|u| u + ratio(rng.random_range(-3..4), size)).collect();
        let mut own = matrix_of(&planted.problem, &u, &planted.v);
        let other = if rng.random() { planted.other_feasible(rng) } else { planted.optimum.clone() };
        // With the duals' own matrix as the near plan, the whole bound is the drift.
        let drifting = Evidence { near: planted.plan(&own), feasible: Some(planted.plan(&other)) };
        let feasible = if rng.random() { drifting } else { planted.feasible(&other) };

        let negligible = if rng.random() { own[0].clone() } else { Rational::ZERO };
        own.iter_mut().filter(|entry| **entry <= negligible).for_each(|entry| *entry = Rational::ZERO);
        let found = planted.judge(&u, &feasible, Answer::OfDuals(&negligible)).unwrap();
        assert!(planted.is_within(&own, &found), "{:?}", planted.problem);

        let noise = |rng: &mut ChaCha8Rng| rng.random_range(-1.0..1.0) / size as f64;
        let given: Vec<f64> = planted.optimum.iter().map(|entry| entry.to_f64().value() + noise(rng)).collect();
        let matrix = Dense::new(planted.shape[0], planted.shape[1], &given).into();
        let found = planted.judge(&u, &feasible, Answer::Given(&matrix)).unwrap();
        assert!(planted.is_within(&given.iter().copied().map(exactly).collect::<Vec<_>>(), &found));
    });
}

#[test]
fn with_true_duals_a_wrong_answer_is_measured_tightly() {
    for_problems(200, |planted, _| {
        let given: Vec<f64> = planted.optimum.iter().map(|entry| entry.to_f64().value() * 1.001).collect();
        let matrix = Dense::new(planted.shape[0], planted.shape[1], given).into();
        let found = planted.judge(&planted.u, &planted.feasible(&planted.optimum), Answer::Given(&matrix)).unwrap();
        assert!(found.low > ratio(99, 100_000) && found.high < ratio(101, 100_000), "{found:?}");
    });
}

#[test]
fn a_matrix_that_is_not_feasible_proves_nothing() {
    let k = Dense::new(2, 3, vec![1.0, 0.0, f64::NEG_INFINITY, 0.0, 1.0, 1.0]);
    let whole = |numbers: &[i64]| numbers.iter().map(|&x| ratio(x, 1)).collect::<Vec<_>>();
    let problem = Problem {
        k: Source::Matrix(k.into()),
        diagonal: Diagonal::Keep,
        unstored: Unstored::Zero,
        scale: Rational::ONE,
        row_sums: whole(&[1, 2]),
        column_sums: whole(&[1, 1, 1]),
    };
    let optimum = whole(&[1, 0, 0, 0, 1, 1]);
    let planted = Planted { problem, shape: [2, 3], u: whole(&[0, 0]), v: whole(&[0, 0, 0]), optimum };
    let judge =
        |entries| planted.judge(&planted.u, &planted.feasible(&whole(entries)), Answer::OfDuals(&Rational::ZERO));
    assert!(judge(&[0, 1, 0, 1, 0, 1]).is_ok());
    assert_eq!(judge(&[0, 0, 1, 1, 1, 0]), Err(Rejection::Forbidden { row: 0, column: 2 }));
    assert!(matches!(judge(&[1, 1, 0, 0, 0, 1]), Err(Rejection::Sum { side: Side::Row, index: 0, .. })));
    assert!(matches!(judge(&[1, 0, 0, 0, 2, 0]), Err(Rejection::Sum { side: Side::Column, index: 1, .. })));
    let beside = |near, feasible| {
        let evidence = Evidence { near: planted.plan(&whole(near)), feasible: Some(planted.plan(&whole(feasible))) };
        planted.judge(&planted.u, &evidence, Answer::OfDuals(&Rational::ZERO))
    };
    assert!(beside(&[1, 1, 0, 0, 0, 1], &[0, 1, 0, 1, 0, 1]).is_ok());
    assert!(matches!(beside(&[0, 1, 0, 1, 0, 1], &[1, 1, 0, 0, 0, 1]), Err(Rejection::Sum { .. })));
    assert!(matches!(beside(&[0, 0, 1, 0, 0, 0], &[0, 1, 0, 1, 0, 1]), Err(Rejection::Forbidden { .. })));
    let short = planted.judge(&[], &planted.feasible(&planted.optimum), Answer::OfDuals(&Rational::ZERO));
    assert!(matches!(short, Err(Rejection::Malformed(_))));
}

#[test]
fn exact_duals_are_accepted_for_a_rectangle_and_no_others() {
    let k = Dense::new(2, 3, [1, 0, 2, 0, 3, 1].map(|x| ratio(x, 3)).to_vec());
    let [u, v] = [vec![ratio(1, 6), ratio(0, 1)], vec![ratio(0, 1), ratio(1, 2), ratio(0, 1)]];
    let problem = Problem {
        k,
        diagonal: Diagonal::Keep,
        unstored: Unstored::Zero,
        scale: ratio(1, 6),
        row_sums: vec![ratio(4, 1), ratio(5, 1)],
        column_sums: vec![ratio(1, 1), ratio(3, 1), ratio(5, 1)],
    };
    let found = optimum(&problem, &[], Duals { u: &u, v: &v }).unwrap();
    assert_eq!(found.0.map(|entry| entry / &found.1).to_dense(), [1, 0, 3, 0, 3, 2].map(|x| ratio(x, 1)));
    let masked = optimum(&problem, &[false, false, true, false, false, false], Duals { u: &u, v: &v });
    assert!(matches!(masked, Err(Rejection::Sum { side: Side::Row, index: 0, .. })));
    let moved = [ratio(1, 6), ratio(1, 1_000_000)];
    let rejected = optimum(&problem, &[], Duals { u: &moved, v: &v });
    assert!(matches!(rejected, Err(Rejection::Sum { side: Side::Row, index: 1, .. })));
}

/// The docs promise a checker that can be read in one sitting.
#[test]
fn the_checker_has_at_most_500_lines_of_code() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap();
    let text: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")).count();
    assert!((100..=500).contains(&lines), "it has {lines}");
}
