//! Making a failure small: fewer points, then rounder numbers, for as long as the same kind of failure remains.

use std::time::{Duration, Instant};

use super::reply::{NoAnswer, Reason, Reply};
use super::{CaseResult, judge};
use crate::crosscheck::CheckOptions;
use crate::crosscheck::cases::{Case, Problem};
use crate::{Eta, Monitor, Result};

/// One failure gets at most this many calls of the solver, and none is begun after this long.
const MAX_CALLS: usize = 120;
const MAX_TIME: Duration = Duration::from_secs(4);
/// Single entries are simplified only in a matrix of at most this size.
const SMALL: usize = 6;
/// Numbers are rounded to this many digits after their first, in turn.
const DECIMALS: [usize; 4] = [5, 2, 1, 0];

/// A case with the solver's reply to it.
pub struct Trial {
    pub case: Case,
    pub reply: Reply,
    pub result: CaseResult,
}

type Ask<'a> = dyn FnMut(&Problem) -> Result<(Reply, f64)> + 'a;

/// The simplest case found that fails as `found` does.
pub fn shrink(found: Trial, ask: &mut Ask, options: &CheckOptions, monitor: &Monitor) -> Result<Trial> {
    // Each try would cost another timeout.
    if is_timeout(&found.reply) {
        return Ok(found);
    }
    monitor.begin("shrinking a failure", 0);
    let id = format!("{}-shrunk", found.case.problem.id);
    let mut search = Search { best: found, id, ask, options, monitor, calls: 0, start: Instant::now() };
    search.drop_points()?;
    search.round()?;
    search.zero_entries()?;
    search.drop_points()?;
    Ok(search.best)
}

fn is_timeout(reply: &Reply) -> bool {
    matches!(reply, Reply::None(NoAnswer { reason: Reason::Timeout, .. }))
}

struct Search<'a, 'b> {
    best: Trial,
    id: String,
    ask: &'a mut Ask<'b>,
    options: &'a CheckOptions,
    monitor: &'a Monitor,
    calls: usize,
    start: Instant,
}

impl Search<'_, '_> {
    fn problem(&self) -> &Problem {
        &self.best.case.problem
    }

    /// Keeps this problem if it is new and fails in the same way.
    fn attempt(&mut self, k: Vec<Vec<f64>>, eta: f64) -> Result<bool> {
        let Ok(eta) = Eta::new(eta) else { return Ok(false) };
        let is_new = k != self.problem().k || eta != self.problem().eta;
        if !is_new || self.calls >= MAX_CALLS || self.start.elapsed() > MAX_TIME {
            return Ok(false);
        }
        self.monitor.advance(1)?;
        let Case { family, hunts, .. } = &self.best.case;
        let case =
            Case { family: family.clone(), hunts: hunts.clone(), problem: Problem { id: self.id.clone(), eta, k } };
        let (reply, seconds) = (self.ask)(&case.problem)?;
        self.calls += if is_timeout(&reply) { MAX_CALLS } else { 1 };
        let result = judge(&case, &reply, seconds, self.options)?;
        let is_same = result.symptom() == self.best.result.symptom();
        if is_same {
            self.best = Trial { case, reply, result };
        }
        Ok(is_same)
    }

    /// Removes runs of points, ever shorter, with nη fixed so that the rest keep their mass.
    fn drop_points(&mut self) -> Result<()> {
        let mut run = self.problem().n() / 2;
        while run > 0 {
            let mut first = 0;
            while first < self.problem().n() && run < self.problem().n() {
                let Problem { k, eta, .. } = self.problem();
                let kept: Vec<usize> = (0..k.len()).filter(|i| !(first..first + run).contains(i)).collect();
                let smaller = kept.iter().map(|&i| kept.iter().map(|&j| k[i][j]).collect()).collect();
                if !self.attempt(smaller, eta.get() * k.len() as f64 / kept.len() as f64)? {
                    first += run;
                }
            }
            run /= 2;
        }
        Ok(())
    }

    fn round(&mut self) -> Result<()> {
        for digits in DECIMALS {
            let rounded = |x: f64| format!("{x:.digits$e}").parse().unwrap_or(x);
            let k = self.problem().k.iter().map(|row| row.iter().copied().map(rounded).collect()).collect();
            self.attempt(k, self.problem().eta.get())?;
            self.attempt(self.problem().k.clone(), rounded(self.problem().eta.get()))?;
        }
        Ok(())
    }

    /// An entry goes together with its mirror image, so that a symmetric K stays so.
    fn zero_entries(&mut self) -> Result<()> {
        let n = Some(self.problem().n()).filter(|&n| n <= SMALL).unwrap_or(0);
        for (i, j) in (0..n).flat_map(|i| (i..n).map(move |j| (i, j))) {
            let mut k = self.problem().k.clone();
            (k[i][j], k[j][i]) = (0.0, 0.0);
            self.attempt(k, self.problem().eta.get())?;
        }
        Ok(())
    }
}
