//! The path for a dense K or a kernel. It screens K again whenever the duals need more pairs, and the last screen
//! also serves the certificate.

use dsverify_repair::find_repair;

use super::capacity;
use super::graph::{Graph, looks_symmetric, sides};
use super::masses::{ABSENT, Masses};
use super::newton::{Descent, Iterate, Stop};
use super::path::Path;
use super::springs::Springs;
use super::start::Start;
use crate::checker::float::{Certified, Screen};
use crate::{Affinity, Error, Eta, Monitor, Result};

const MAX_SCREENS: usize = 60;
/// A dual that fell below its floor gets a margin of this many times its fall, but at most this many times as wide.
const MARGIN_PER_FALL: f64 = 2.0;
const MOST_WIDENING: f64 = 4.0;
/// Margins that list too many pairs shrink by this factor, at most this many times before one screen.
const NARROWING: f64 = 3.0;
const MAX_NARROWINGS: usize = 6;

/// A limit on the listed pairs: so many for each active pair, and so many more for each row.
struct Allowance {
    per_active_pair: usize,
    per_row: usize,
}

/// Past this, the margins date from rougher duals or a larger t.
const BLOATED: Allowance = Allowance { per_active_pair: 3, per_row: 64 };
/// Past this, the margins have run into a mass of ties.
const FLOODED: Allowance = Allowance { per_active_pair: 4, per_row: 128 };

impl Allowance {
    fn pairs(&self, active_pairs: usize, n: usize) -> usize {
        self.per_active_pair * active_pairs + self.per_row * n
    }
}

pub struct ScreenedPath<'a> {
    affinity: &'a Affinity<'a>,
    masses: &'a Masses,
    monitor: &'a Monitor,
    t: f64,
    most_pairs: f64,
    /// Absent only while K is being screened, so that two screens never share memory.
    state: Option<State>,
}

struct State {
    screen: Screen,
    iterate: Iterate<Springs>,
}

/// Duals as two floats each, with the margin to leave below them.
struct Position {
    offsets: Vec<f64>,
    corrections: Vec<f64>,
    margins: Vec<f64>,
    active_pairs: usize,
}

impl<'a> ScreenedPath<'a> {
    pub fn new(affinity: &'a Affinity, masses: &'a Masses, start: Start, monitor: &'a Monitor) -> Result<Self> {
        let Start { t, duals, margins, active_pairs } = start;
        let mut path = Self { affinity, masses, monitor, t, most_pairs: f64::INFINITY, state: None };
        path.screen(Position { corrections: vec![0.0; duals.len()], offsets: duals, margins, active_pairs })?;
        Ok(path)
    }

    fn state(&self) -> &State {
        self.state.as_ref().expect("every screening ends with a state")
    }

    /// Screens around the present duals, with new margins made from each old margin and height.
    fn screen_again(&mut self, new_margin: impl Fn(f64, f64) -> f64) -> Result<()> {
        let n = self.masses.size();
        let State { screen, iterate } = self.state();
        let active_pairs = (iterate.mean_degree() * iterate.heights.len() as f64) as usize
            / (1 + usize::from(iterate.graph.is_bipartite()));
        let is_bloated = iterate.graph.pairs() > BLOATED.pairs(active_pairs, n);
        let margin_of = |((&margin, &height), degree): ((&f64, &f64), usize)| {
            // In a bloated screen, the margin of a node that stayed clear shrinks towards its mean excess.
            let narrowed = margin.min((margin / NARROWING).max(self.t / degree.max(1) as f64));
            new_margin(if is_bloated && height >= 0.0 { narrowed } else { margin }, height)
        };
        // A screen that was never solved on has no degrees yet.
        let degrees = iterate.active.degrees().chain(std::iter::repeat(0));
        let nodes = iterate.unlisted.margins.iter().zip(&iterate.heights).zip(degrees);
        let floors = screen.floors().rows.iter().chain(&screen.floors().columns);
        self.screen(Position {
            offsets: floors.take(iterate.heights.len()).copied().collect(),
            corrections: iterate.heights.clone(),
            margins: nodes.map(margin_of).collect(),
            active_pairs,
        })
    }

    /// A refusal leaves the old screen in place.
    fn screen(&mut self, mut position: Position) -> Result<()> {
        let shape = self.affinity.shape();
        if !capacity::is_small(shape) {
            self.stop_short_of_ties(&mut position)?;
        }
        self.state = None;
        let floors = position.floors();
        let screen = Screen::new(self.affinity, sides(&floors, shape), capacity::max_pairs_among(shape), self.monitor)?;
        let Position { offsets, corrections, margins, .. } = position;
        let height = |((offset, floor), correction): ((&f64, &f64), &f64)| ((offset - floor) + correction).max(0.0);
        let heights: Vec<f64> = offsets.iter().zip(&floors).zip(&corrections).map(height).collect();

        let strips = screen.strips().clone();
        let iterate = if heights.len() > shape[0] {
            Iterate::new(Graph::bipartite(strips), self.masses, heights, Springs { margins })
        } else if looks_symmetric(&strips) {
            Iterate::new(Graph::symmetric(strips), self.masses, heights, Springs { margins })
        } else {
            two_sided(&screen, self.masses, &heights, &margins)
        };
        self.state = Some(State { screen, iterate });
        Ok(())
    }

    /// Ties, such as the zeros of a graph, can lie within the margins in vast numbers.
    fn stop_short_of_ties(&self, position: &mut Position) -> Result<()> {
        let shape = self.affinity.shape();
        let allowed = FLOODED.pairs(position.active_pairs, self.masses.size()).min(capacity::max_pairs()) as f64;
        let forecast =
            |position: &Position| capacity::forecast(self.affinity, &sides(&position.floors(), shape), self.monitor);
        let mut expected = forecast(position)?;
        for _ in 0..MAX_NARROWINGS {
            if expected <= allowed {
                break;
            }
            position.margins.iter_mut().for_each(|margin| *margin /= NARROWING);
            expected = forecast(position)?;
        }
        if expected > self.most_pairs {
            return Err(Error::TooLarge(format!("about {expected:.0} pairs would be listed")));
        }
        capacity::admit(expected, shape)
    }
}

impl Path for ScreenedPath<'_> {
    type Unlisted = Springs;

    fn affinity(&self) -> &Affinity<'_> {
        self.affinity
    }

    fn iterate(&self) -> &Iterate<Springs> {
        &self.state().iterate
    }

    fn t(&self) -> f64 {
        self.t
    }

    fn set_t(&mut self, t: f64) {
        self.t = t;
    }

    fn limit_pairs(&mut self, most: f64) {
        self.most_pairs = most;
    }

    fn is_usable(&self) -> bool {
        self.state.is_some()
    }

    /// Ends above the floors, so that the checker can take the screen as it is.
    fn descend(&mut self, precision: f64) -> Result<Descent> {
        let mut total_steps = 0;
        for _ in 0..MAX_SCREENS {
            let state = self.state.as_mut().expect("every screening ends with a state");
            let Descent { stop, steps } = state.iterate.descend(self.t, precision, self.monitor)?;
            total_steps += steps;
            if stop != Stop::BelowFloors {
                return Ok(Descent { stop, steps: total_steps });
            }
            self.screen_again(|margin, height| {
                margin.max((MARGIN_PER_FALL * (margin - height)).min(MOST_WIDENING * margin))
            })?;
        }
        Ok(Descent { stop: Stop::Lost, steps: total_steps })
    }

    fn raise_floors(&mut self, highest: f64) -> Result<()> {
        self.screen_again(|margin, _| margin.min(highest))
    }

    fn widen(&mut self) -> Result<()> {
        let narrowest = self.t / self.affinity.n() as f64;
        self.screen_again(|margin, _| margin.max(narrowest))
    }

    fn drop_symmetry(&mut self) -> bool {
        let Some(State { screen, iterate }) = &mut self.state else { return false };
        let was_symmetric = !iterate.graph.is_bipartite();
        if was_symmetric {
            *iterate = two_sided(screen, self.masses, &iterate.heights, &iterate.unlisted.margins);
        }
        was_symmetric
    }

    fn certify(&self, eta: Eta, negligible: f64, _tolerance: f64) -> Result<Certified> {
        let State { screen, iterate } = self.state();
        Ok(screen.certify(eta, sides(&iterate.heights, self.affinity.shape()), negligible, find_repair)?)
    }
}

impl Position {
    fn floors(&self) -> Vec<f64> {
        let duals = self.offsets.iter().zip(&self.corrections);
        let floor = |offset: f64, rise: f64| if offset == ABSENT { ABSENT } else { (offset + rise).next_down() };
        duals.zip(&self.margins).map(|((&offset, x), margin)| floor(offset, x - margin)).collect()
    }
}

/// Gives each row and each column a copy of the node that they shared.
fn two_sided(screen: &Screen, masses: &Masses, heights: &[f64], margins: &[f64]) -> Iterate<Springs> {
    Iterate::new(
        Graph::bipartite(screen.strips().clone()),
        masses,
        heights.repeat(2),
        Springs { margins: margins.repeat(2) },
    )
}
