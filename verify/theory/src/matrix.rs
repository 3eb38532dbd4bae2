//! Small rational matrices, as instances and witnesses hold them.

use std::ops::Index;

use dsverify_checker::exact::text::Text;
use dsverify_checker::exact::{Optimum, Problem};
use dsverify_checker::{Diagonal, Rational};
use serde::{Deserialize, Serialize};

/// p/q, for q ≠ 0.
pub fn ratio(p: i64, q: i64) -> Rational {
    Rational::from_parts_signed(p.into(), q.into())
}

/// The nearest f64.
pub fn float(x: &Rational) -> f64 {
    x.to_f64().value()
}

pub fn sum(terms: impl IntoIterator<Item = Rational>) -> Rational {
    terms.into_iter().fold(Rational::ZERO, |sum, term| sum + term)
}

pub fn dot(a: &[Rational], b: &[Rational]) -> Rational {
    sum(a.iter().zip(b).map(|(a, b)| a * b))
}

/// [x]₊.
pub fn positive_part(x: Rational) -> Rational {
    x.max(Rational::ZERO)
}

/// Every (i, j) with both below n, row by row.
pub fn pairs(n: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..n).flat_map(move |i| (0..n).map(move |j| (i, j)))
}

/// Every order of the numbers below n.
pub fn permutations(n: usize) -> Vec<Vec<usize>> {
    (0..n).fold(vec![Vec::new()], |shorter, new| {
        let insertions = |order: Vec<usize>| (0..=new).map(move |at| [&order[..at], &[new], &order[at..]].concat());
        shorter.into_iter().flat_map(insertions).collect()
    })
}

/// A square matrix with at least one row, stored as rows of `p/q` strings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<Text>>", into = "Vec<Vec<Text>>")]
pub struct Matrix {
    n: usize,
    entries: Vec<Rational>,
}

impl Matrix {
    pub fn from_fn(n: usize, mut entry: impl FnMut(usize, usize) -> Rational) -> Self {
        Self { n, entries: pairs(n).map(|(i, j)| entry(i, j)).collect() }
    }

    /// Calls `entry` once for each i ≤ j, and mirrors it.
    pub fn symmetric(n: usize, mut entry: impl FnMut(usize, usize) -> Rational) -> Self {
        let upper = Self::from_fn(n, |i, j| if i <= j { entry(i, j) } else { Rational::ZERO });
        Self::from_fn(n, |i, j| upper[(i.min(j), i.max(j))].clone())
    }

    /// The feasible matrix that is n at each (i, `columns[i]`).
    pub fn permutation(columns: &[usize]) -> Self {
        let n = columns.len();
        Self::from_fn(n, |i, j| Rational::from(if columns[i] == j { n } else { 0 }))
    }

    /// Whole numbers over one denominator. Panics unless the rows make a square.
    pub fn over(denominator: i64, rows: &[&[i64]]) -> Self {
        Self::from_fn(rows.len(), |i, j| ratio(rows[i][j], denominator))
    }

    pub fn n(&self) -> usize {
        self.n
    }

    pub fn entries(&self) -> &[Rational] {
        &self.entries
    }

    pub fn row(&self, i: usize) -> &[Rational] {
        &self.entries[i * self.n..][..self.n]
    }

    pub fn row_sum(&self, i: usize) -> Rational {
        sum(self.row(i).iter().cloned())
    }

    pub fn to_floats(&self) -> Vec<f64> {
        self.entries.iter().map(float).collect()
    }

    /// The rows and columns `members`.
    pub fn block(&self, members: &[usize]) -> Self {
        Self::from_fn(members.len(), |i, j| self[(members[i], members[j])].clone())
    }

    /// The Frobenius inner product.
    pub fn dot(&self, other: &Self) -> Rational {
        dot(&self.entries, &other.entries)
    }

    /// The square of the Frobenius distance.
    pub fn squared_distance(&self, other: &Self) -> Rational {
        sum(self.entries.iter().zip(&other.entries).map(|(a, b)| (a - b).sqr()))
    }

    pub fn scaled(&self, factor: &Rational) -> Self {
        Self { n: self.n, entries: self.entries.iter().map(|entry| entry * factor).collect() }
    }

    /// The first pair at which two matrices of one size differ.
    pub fn first_difference(&self, other: &Self) -> Option<(usize, usize)> {
        pairs(self.n).find(|&pair| self[pair] != other[pair])
    }

    pub fn is_symmetric(&self) -> bool {
        pairs(self.n).all(|(i, j)| self[(i, j)] == self[(j, i)])
    }

    /// Whether it is non-negative with all row and column sums n.
    pub fn is_feasible(&self) -> bool {
        let n = Rational::from(self.n);
        let column_sum = |j| sum((0..self.n).map(|i| self[(i, j)].clone()));
        self.entries.iter().all(|x| *x >= Rational::ZERO)
            && (0..self.n).all(|i| self.row_sum(i) == n && column_sum(i) == n)
    }

    /// K − α1ᵀ − 1αᵀ.
    pub fn slack(&self, alpha: &[Rational]) -> Self {
        Self::from_fn(self.n, |i, j| &self[(i, j)] - &alpha[i] - &alpha[j])
    }

    /// `[K − α1ᵀ − 1αᵀ]₊/η`, the matrix of equation 3.
    pub fn primal(&self, alpha: &[Rational], eta: &Rational) -> Self {
        Self { n: self.n, entries: self.slack(alpha).entries.into_iter().map(|z| positive_part(z) / eta).collect() }
    }

    /// DS-D(K, η) for this K.
    pub fn problem(&self, eta: &Rational) -> Result<Problem, crate::Error> {
        Problem::new(self.entries.clone(), eta.clone(), Diagonal::Keep)
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = Rational;

    fn index(&self, (i, j): (usize, usize)) -> &Rational {
        &self.row(i)[j]
    }
}

impl From<&Optimum> for Matrix {
    fn from(optimum: &Optimum) -> Self {
        Self { n: optimum.matrix().n(), entries: optimum.matrix().to_dense() }
    }
}

impl TryFrom<Vec<Vec<Text>>> for Matrix {
    type Error = &'static str;

    fn try_from(rows: Vec<Vec<Text>>) -> Result<Self, Self::Error> {
        let n = rows.len();
        if n == 0 || rows.iter().any(|row| row.len() != n) {
            return Err("a matrix must be square and not empty");
        }
        Ok(Self { n, entries: rows.into_iter().flatten().map(|entry| entry.0).collect() })
    }
}

impl From<Matrix> for Vec<Vec<Text>> {
    fn from(matrix: Matrix) -> Self {
        matrix.entries.chunks(matrix.n).map(|row| row.iter().cloned().map(Text).collect()).collect()
    }
}
