//! Matrices for the cases. They use their own generator and only correctly rounded operations, so that neither a
//! machine nor a library's next release can change a case.

/// A matrix row by row, as a case spells it in JSON.
pub type Rows = Vec<Vec<f64>>;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Uniform on 0, 1, …, `count` − 1.
    pub fn below(&mut self, count: u64) -> f64 {
        (self.bits() % count) as f64
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    /// Four decimals in [0, 1).
    pub fn unit(&mut self) -> f64 {
        self.below(10_000) / 10_000.0
    }

    /// Mean 0 and variance 1, and close to normal.
    fn bell(&mut self) -> f64 {
        (0..12).map(|_| self.below(10_000)).sum::<f64>() / 10_000.0 - 6.0
    }
}

fn four_decimals(x: f64) -> f64 {
    (x * 10_000.0).round() / 10_000.0
}

pub fn rectangle([m, n]: [usize; 2], mut entry: impl FnMut(usize, usize) -> f64) -> Rows {
    (0..m).map(|i| (0..n).map(|j| entry(i, j)).collect()).collect()
}

pub fn general(n: usize, entry: impl FnMut(usize, usize) -> f64) -> Rows {
    rectangle([n, n], entry)
}

/// Between the rows of `x` and those of `y`, to four decimals.
pub fn squared_distances(x: &Rows, y: &Rows) -> Rows {
    let entry = |i: usize, j: usize| four_decimals(x[i].iter().zip(&y[j]).map(|(x, y)| (x - y) * (x - y)).sum());
    rectangle([x.len(), y.len()], entry)
}

/// `entry(i, j)` is called for i ≤ j, and mirrored.
pub fn symmetric(n: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Rows {
    let upper = general(n, |i, j| if i <= j { entry(i, j) } else { 0.0 });
    general(n, |i, j| upper[i.min(j)][i.max(j)])
}

pub fn changed(k: &Rows, mut change: impl FnMut(usize, usize, f64) -> f64) -> Rows {
    rectangle([k.len(), k[0].len()], |i, j| change(i, j, k[i][j]))
}

pub fn with_diagonal(k: &Rows, value: f64) -> Rows {
    changed(k, |i, j, entry| if i == j { value } else { entry })
}

pub fn uniform(n: usize, seed: u64) -> Rows {
    let mut random = Random(seed << 32 | n as u64);
    symmetric(n, |_, _| random.unit())
}

/// The 0/1 matrix of a graph. `is_edge(i, j)` is asked for i < j.
pub fn graph(n: usize, is_edge: impl Fn(usize, usize) -> bool) -> Rows {
    symmetric(n, |i, j| f64::from(i < j && is_edge(i, j)))
}

/// The cluster of each point.
pub fn labels(sizes: &[usize]) -> Vec<usize> {
    sizes.iter().enumerate().flat_map(|(label, &size)| std::iter::repeat_n(label, size)).collect()
}

/// The weighted block model of Ding et al.: half of all pairs are edges, of weight about 1.25 inside and 1 across.
pub fn block_model(sizes: &[usize]) -> Rows {
    let labels = labels(sizes);
    let mut random = Random(labels.len() as u64);
    symmetric(labels.len(), |i, j| {
        let mean = if labels[i] == labels[j] { 1.25 } else { 1.0 };
        if i == j || random.below(2) == 0.0 { 0.0 } else { four_decimals(mean + 0.1 * random.bell()) }
    })
}

/// |⟨x, y⟩| for unit points that take turns among three overlapping subspaces of dimension 4.
pub fn subspaces(n: usize) -> Rows {
    let mut random = Random(n as u64);
    let mut point = |first: usize| {
        let x: Vec<f64> =
            (0..10).map(|axis| if (first..first + 4).contains(&axis) { random.bell() } else { 0.0 }).collect();
        let length = x.iter().map(|c| c * c).sum::<f64>().sqrt();
        x.iter().map(|c| c / length).collect()
    };
    let points: Rows = (0..n).map(|i| point(i % 3 * 3)).collect();
    symmetric(n, |i, j| four_decimals(points[i].iter().zip(&points[j]).map(|(x, y)| x * y).sum::<f64>().abs()))
}
