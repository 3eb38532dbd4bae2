//! Follows the optimum from one row sum t = nη to another, and screens K again whenever the duals need more pairs.

use super::graph::{Graph, looks_symmetric, sides};
use super::newton::{Iterate, Stop, largest};
use super::room;
use super::start::Start;
use crate::checker::float::Screen;
use crate::{Affinity, Monitor, Result};

const MAX_SCREENS: usize = 60;
/// The precision of the solves on the way to t.
pub const ROUGH: f64 = 0.02;
/// Heights are floats, so their rounding shows in the answer once they are this many times t.
const MAX_HEIGHT: f64 = 1e4;

pub struct Path<'a> {
    affinity: &'a Affinity<'a>,
    monitor: &'a Monitor,
    pub t: f64,
    /// Absent only while K is being screened, so that two screens never share memory.
    iterate: Option<Iterate>,
}

/// Duals as two floats each, with the margin to leave below them.
struct Position {
    offsets: Vec<f64>,
    corrections: Vec<f64>,
    margins: Vec<f64>,
    pairs: usize,
}

impl<'a> Path<'a> {
    pub fn new(affinity: &'a Affinity, start: Start, monitor: &'a Monitor) -> Result<Self> {
        let Start { t, duals, margins, pairs } = start;
        let mut path = Self { affinity, monitor, t, iterate: None };
        path.screen(Position { corrections: vec![0.0; duals.len()], offsets: duals, margins, pairs })?;
        Ok(path)
    }

    pub fn iterate(&self) -> &Iterate {
        self.iterate.as_ref().expect("every screening ends with an iterate")
    }

    /// Solves at t. The way there is taken in stages, which lengthen while the support holds still.
    pub fn solve(&mut self, t: f64, precision: f64) -> Result<Stop> {
        let mut factor: f64 = 4.0;
        while t < self.t / 1.5 || t > self.t * 1.5 {
            let (stop, steps) = self.descend(ROUGH)?;
            factor = if steps <= 2 { (factor * 4.0).min(64.0) } else { 4.0 };
            self.t = if stop == Stop::Stalled { t } else { t.clamp(self.t / factor, self.t * 4.0) };
            if largest(&self.iterate().x) > MAX_HEIGHT * self.t {
                let widest = MAX_HEIGHT / 30.0 * self.t;
                self.screen_again(|margin, _| margin.min(widest))?;
            }
        }
        self.t = t;
        Ok(self.descend(precision)?.0)
    }

    /// Screens again with narrow margins, which makes the heights, and so their rounding, small.
    pub fn recentre(&mut self) -> Result<()> {
        let widest = 0.1 * self.t / self.iterate().mean_degree().max(1.0);
        self.screen_again(|margin, _| margin.min(widest))
    }

    /// Backs off to a much larger t, where the problem is smoother, so that the next solve comes down from there.
    pub fn retreat(&mut self) -> Result<()> {
        self.t *= 256.0;
        let narrowest = self.t / self.affinity.n() as f64;
        self.screen_again(|margin, _| margin.max(narrowest))
    }

    /// Gives rows and columns their own duals, unless they have them already.
    pub fn drop_symmetry(&mut self) -> bool {
        let Some(iterate) = self.iterate.take_if(|iterate| !iterate.graph.is_bipartite()) else { return false };
        self.iterate = Some(two_sided(iterate.graph.screen, &iterate.x, &iterate.margins));
        true
    }

    /// Ends above the floors, so that the checker can take the screen as it is.
    fn descend(&mut self, precision: f64) -> Result<(Stop, usize)> {
        let mut total_steps = 0;
        for _ in 0..MAX_SCREENS {
            self.monitor.begin("solving", 0);
            let iterate = self.iterate.as_mut().expect("every screening ends with an iterate");
            let (stop, steps) = iterate.descend(self.t, precision, self.monitor)?;
            total_steps += steps;
            if stop != Stop::BelowFloors {
                return Ok((stop, total_steps));
            }
            // A dual that used up much of its margin gets a wider one.
            self.screen_again(|margin, height| margin.max((2.0 * (margin - height)).min(4.0 * margin)))?;
        }
        Ok((Stop::Lost, total_steps))
    }

    /// Screens around the present duals, with new margins made from each old margin and height.
    fn screen_again(&mut self, new_margin: impl Fn(f64, f64) -> f64) -> Result<()> {
        let iterate = self.iterate.take().expect("every screening ends with an iterate");
        let pairs = (iterate.mean_degree() * self.affinity.n() as f64) as usize;
        let is_bloated = iterate.graph.screen.pairs() > 3 * pairs + 64 * self.affinity.n();
        let Iterate { graph, x, mut margins, active, .. } = iterate;
        if is_bloated {
            // Margins date from rougher duals or a larger t. Those of nodes that stayed clear shrink towards their mean excess.
            for ((margin, degree), _) in margins.iter_mut().zip(active.degrees()).zip(&x).filter(|(_, x)| **x >= 0.0) {
                *margin = margin.min((*margin / 3.0).max(self.t / degree.max(1) as f64));
            }
        }
        let floors = graph.screen.floors();
        let offsets = floors.rows.iter().chain(&floors.columns).take(x.len()).copied().collect();
        drop((graph, active));
        let margins = margins.iter().zip(&x).map(|(&margin, &height)| new_margin(margin, height)).collect();
        self.screen(Position { offsets, corrections: x, margins, pairs })
    }

    fn screen(&mut self, mut position: Position) -> Result<()> {
        let n = self.affinity.n();
        let mut floors = position.floors();
        // Ties, such as the zeros of a graph, can lie within the margins in vast numbers. Stop short of them.
        for shrinkings in (0..=6).take_while(|_| n > room::SMALL) {
            let expected = room::forecast(self.affinity, &sides(&floors, n), self.monitor)?;
            if expected <= (4 * position.pairs + 128 * n).min(room::max_pairs()) as f64 || shrinkings == 6 {
                room::admit(expected, n)?;
                break;
            }
            position.margins.iter_mut().for_each(|margin| *margin /= 3.0);
            floors = position.floors();
        }
        let screen = Screen::new(self.affinity, sides(&floors, n), room::max_pairs_among(n), self.monitor)?;
        let Position { offsets, corrections, margins, .. } = position;
        let heights =
            offsets.iter().zip(&floors).zip(&corrections).map(|((offset, floor), x)| ((offset - floor) + x).max(0.0));
        let x: Vec<f64> = heights.collect();
        self.iterate = Some(match () {
            _ if x.len() > n => Iterate::new(Graph::bipartite(screen), x, margins),
            _ if looks_symmetric(&screen) => Iterate::new(Graph::symmetric(screen), x, margins),
            _ => two_sided(screen, &x, &margins),
        });
        Ok(())
    }
}

impl Position {
    fn floors(&self) -> Vec<f64> {
        let duals = self.offsets.iter().zip(&self.corrections);
        duals.zip(&self.margins).map(|((offset, x), margin)| (offset + (x - margin)).next_down()).collect()
    }
}

fn two_sided(screen: Screen, x: &[f64], margins: &[f64]) -> Iterate {
    Iterate::new(Graph::bipartite(screen), x.repeat(2), margins.repeat(2))
}
