//! The structure theorem with explicit constants (the claim `km/structure-amended`), applied to found clusters.

use serde::Serialize;

use crate::spectral::Partition;

/// Take any partition P into k parts whose conductances sum to no more than those of the found partition A. If E is
/// below 1/2, some relabelling has Σ_j μ(A_j △ P_j)/μ(P_j) ≤ 2E/(1 − E). It is evaluated in floats, not certified.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RecoveryBound {
    /// Σ_j φ(A_j)/λ_{k+1}.
    pub b: f64,
    /// The k-means cost of A in the degree-weighted embedding.
    pub cost: f64,
    /// (√cost + δ + √b)², where δ bounds what the error of the eigenvectors can change in √cost.
    pub e: f64,
    /// 2E/(1 − E), if E is below 1/2.
    pub misplaced_volume: Option<f64>,
}

impl RecoveryBound {
    /// There is none without a positive λ_{k+1}.
    pub(super) fn new(found: &Partition) -> Option<Self> {
        let (k, spectrum) = (found.core_conductances.len(), found.spectrum.as_ref().filter(|found| found.converged)?);
        // With k components, the cuts and the residuals are zero, so any positive λ_{k+1} gives the same bound.
        let least = if found.core_components == k { f64::MIN_POSITIVE } else { 0.0 };
        let next = Some((spectrum.values.get(k)? - spectrum.residuals[k]).max(least)).filter(|&next| next > 0.0)?;
        let b = found.core_conductances.iter().sum::<f64>() / next;
        // By Davis and Kahan's theorem, a vector's angle to the true span has a sine of at most its residual over its gap.
        let gap = |c: usize| (next - spectrum.values[c]).max(f64::MIN_POSITIVE);
        let squared_sines: f64 = (0..k).map(|c| (spectrum.residuals[c] / gap(c)).min(1.0).powi(2)).sum();
        let e = (found.cost.sqrt() + (2.0 * squared_sines).sqrt() + b.sqrt()).powi(2);
        Some(Self { b, cost: found.cost, e, misplaced_volume: (e < 0.5).then(|| 2.0 * e / (1.0 - e)) })
    }
}
