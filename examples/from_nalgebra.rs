//! The solver alone, from nalgebra's matrices and back.
//!
//! A program that does only this depends on `dsverify` with `default-features = false`.
//!
//! ```sh
//! cargo run --no-default-features --example from_nalgebra
//! ```

use dsverify::solve::{Options, Target, solve};
use dsverify::{Affinity, Diagonal, Eta};
use nalgebra::DMatrix;

fn main() -> dsverify::Result<()> {
    // Two groups of three points on a line.
    let points = [0.0, 0.4, 1.0, 4.0, 4.3, 5.0];
    let k = DMatrix::from_fn(6, 6, |i, j| f64::exp(-f64::powi(points[i] - points[j], 2)));

    let affinity = Affinity::matrix(&k, Diagonal::Forbid)?;
    let solution = solve(&affinity, Target::Eta(Eta::new(0.1)?), &Options::default())?;

    let a = DMatrix::from(solution.certified.matrix());
    println!("A = {a:.3}is proved within {:.1e} of the optimum.", solution.certified.error_bound());
    Ok(())
}
