//! The fast checker believes nothing of a repair.

use dsverify_checker::float::repair::{Change, FULL};
use dsverify_checker::float::{Dual, FindRepair, Sides, certify};
use dsverify_checker::{Affinity, Diagonal, Eta, Monitor, Sparse};
use dsverify_repair::find_repair;

/// The bound for a 3 × 3 matrix that is positive everywhere and nearly feasible.
fn bound_with(repair: FindRepair) -> f64 {
    let k = Affinity::dense(vec![1.0; 9], Diagonal::Keep).unwrap();
    let dual = Dual::plain(Sides { rows: vec![1e-9, 0.0, 0.0], columns: vec![0.0; 3] });
    certify(&k, Eta::new(1.0).unwrap(), &dual, repair, usize::MAX, &Monitor::default()).unwrap().error_bound()
}

/// The honest repair, followed by these `(row, column, amount)`.
fn honest_and(matrix: &Sparse<f64>, deficits: &[i64], more: &[(u32, u32, i64)]) -> Option<Vec<Change>> {
    let more = more.iter().map(|&(row, column, amount)| Change { row, column, amount });
    Some(find_repair(matrix, deficits)?.into_iter().chain(more).collect())
}

/// The honest repair, with one change for each entry, and this amount moved around a rectangle.
fn honest_around(matrix: &Sparse<f64>, deficits: &[i64], amount: i64) -> Option<Vec<Change>> {
    let mut changes: Vec<Change> = (0..9).map(|at| Change { row: at / 3, column: at % 3, amount: 0 }).collect();
    for change in honest_and(matrix, deficits, &[(0, 0, amount), (1, 1, amount), (0, 1, -amount), (1, 0, -amount)])? {
        changes[(3 * change.row + change.column) as usize].amount += change.amount;
    }
    Some(changes)
}

#[test]
fn a_false_repair_leaves_only_the_crude_bound() {
    // It is √(1 + ‖A‖²/n²).
    let is_crude = |repair: FindRepair| (bound_with(repair) - 2f64.sqrt()).abs() < 1e-5;
    assert!(bound_with(find_repair) < 1e-8);
    assert!(!is_crude(|matrix, deficits| honest_around(matrix, deficits, FULL as i64 / 4)), "a long way round");

    assert!(is_crude(|_, _| None), "no repair");
    assert!(is_crude(|_, _| Some(Vec::new())), "deficits are left");
    assert!(is_crude(|matrix, deficits| honest_around(matrix, deficits, FULL as i64 / 20 * 7)), "a negative entry");
    assert!(is_crude(|matrix, deficits| honest_and(matrix, deficits, &[(2, 2, 1), (2, 2, -1)])), "one entry twice");
    assert!(is_crude(|matrix, deficits| honest_and(matrix, deficits, &[(3, 0, 0)])), "no such row");
    assert!(is_crude(|matrix, deficits| honest_and(matrix, deficits, &[(0, 3, 0)])), "no such column");
}
