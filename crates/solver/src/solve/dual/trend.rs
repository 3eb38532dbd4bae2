//! Predicts the duals at the next t from those at the last two. While the support holds still, they are affine in t.

/// Two t that differ by less than this share say more of the solves' errors than of the trend.
const LEAST_SPAN: f64 = 0.2;
/// A prediction reaches no further than this many times the span that it rests on.
const LONGEST_REACH: f64 = 8.0;

struct Solved {
    t: f64,
    duals: Vec<f64>,
}

#[derive(Default)]
pub struct Trend {
    earlier: Option<Solved>,
    last: Option<Solved>,
}

impl Trend {
    /// Takes note of the duals at the t that is being left, and gives each one's likely move on the way to the next.
    pub fn moves(&mut self, t: f64, duals: Vec<f64>, next_t: f64) -> Option<Vec<f64>> {
        let previous = self.last.replace(Solved { t, duals });
        if previous.as_ref().is_some_and(|previous| (previous.t - t).abs() >= LEAST_SPAN * t) {
            self.earlier = previous;
        }
        let (earlier, last) = (self.earlier.as_ref()?, self.last.as_ref()?);
        let reach = (next_t - t) / (t - earlier.t);
        let moves = last.duals.iter().zip(&earlier.duals).map(|(last, earlier)| reach * (last - earlier));
        (reach.abs() <= LONGEST_REACH).then(|| moves.collect())
    }
}
