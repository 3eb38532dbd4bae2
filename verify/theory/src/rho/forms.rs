//! The definition of ρ_d by quadrature, and the appendix's closed forms, for d ≥ 2 and 0 ≤ α < 1/2.
//!
//! They exist to be compared. Below, s = 2α, x = 1 − s² and m = (d − 1)/2.

use std::f64::consts::FRAC_PI_2;

use special::Beta;

use super::{Rho, hypergeometric};

/// Two independent implementations of the regularised incomplete beta function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BetaLibrary {
    /// The crate statrs.
    Statrs,
    /// The crate special.
    Special,
}

impl BetaLibrary {
    /// Both libraries.
    pub const ALL: [Self; 2] = [Self::Statrs, Self::Special];

    /// I_x(a, b), or NaN outside its domain, where one library panics and the other may never return.
    pub fn regularised(self, x: f64, a: f64, b: f64) -> f64 {
        match self {
            _ if !((0.0..=1.0).contains(&x) && a > 0.0 && b > 0.0) => f64::NAN,
            Self::Statrs => statrs::function::beta::beta_reg(a, b, x),
            Self::Special => x.inc_beta(a, b, a.ln_beta(b)),
        }
    }
}

/// A closed form `height − s·cap`. The difference cancels in the tail, so its error is relative to `height`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// c_d·x^m, the mean over the sphere of |z_d| on the two caps.
    pub height: f64,
    /// The share of the sphere that the two caps cover.
    pub cap: f64,
}

impl Difference {
    /// ρ_d(α), for the α at which both terms were computed.
    pub fn value(self, alpha: f64) -> f64 {
        self.height - 2.0 * alpha * self.cap
    }
}

impl Rho {
    /// ln E[|z_d| − s]₊, integrated over the angle φ from the pole, whose density is proportional to sin^(d−2) φ.
    /// It uses neither c_d nor the series, and resolves the peak of the density up to d = 10,000.
    pub fn log_by_quadrature(self, alpha: f64) -> f64 {
        let (edge, power) = ((2.0 * alpha).max(0.0).acos(), self.d - 2.0);
        let excess = |angle: f64| {
            // cos φ − cos(edge), without cancellation.
            let height = 2.0 * edge.midpoint(angle).sin() * ((edge - angle) / 2.0).sin() - 2.0 * alpha.min(0.0);
            height * (angle.sin() / edge.sin()).powf(power)
        };
        power * edge.sin().ln() + (integrate(excess, edge) / integrate(|angle| angle.sin().powf(power), FRAC_PI_2)).ln()
    }

    /// Equation 46: the caps' share is c_d (d − 1) ∫ sin^(d−2) θ dθ from 0 to arcsin √x.
    pub fn sine_form(self, alpha: f64) -> Difference {
        let integral = integrate(|angle| angle.sin().powf(self.d - 2.0), (2.0 * alpha).acos());
        Difference { height: self.cap_height(alpha), cap: self.mean_height * (self.d - 1.0) * integral }
    }

    /// Equation 48: the caps' share is c_d x^m ₂F₁(1/2, m; m + 1; x). The series takes about 10/α² terms, so α must
    /// not be near 0.
    pub fn hypergeometric_form(self, alpha: f64) -> Difference {
        let (height, m) = (self.cap_height(alpha), (self.d - 1.0) / 2.0);
        Difference { height, cap: height * hypergeometric(0.5, m, m + 1.0, base(alpha)) }
    }

    /// Equation 52: the caps' share is I_x(m, 1/2).
    pub fn beta_form(self, alpha: f64, library: BetaLibrary) -> Difference {
        Difference { height: self.cap_height(alpha), cap: library.regularised(base(alpha), (self.d - 1.0) / 2.0, 0.5) }
    }

    fn cap_height(self, alpha: f64) -> f64 {
        self.mean_height * base(alpha).powf((self.d - 1.0) / 2.0)
    }
}

fn base(alpha: f64) -> f64 {
    (1.0 - 2.0 * alpha) * (1.0 + 2.0 * alpha)
}

/// ∫ f from 0 to `end`, by the tanh-sinh rule, whose nodes crowd towards both ends.
fn integrate(f: impl Fn(f64) -> f64, end: f64) -> f64 {
    const STEP: f64 = 1.0 / 64.0;
    let node = |index: i32| {
        let t = f64::from(index) * STEP;
        let u = FRAC_PI_2 * t.sinh();
        f(end / (1.0 + (-2.0 * u).exp())) * FRAC_PI_2 * t.cosh() / u.cosh().powi(2)
    };
    (-210..=210).map(node).sum::<f64>() * STEP * end / 2.0
}
