//! The Newton system on a guessed support, in integers.

use dashu::integer::{IBig, UBig};

use super::linear;

pub enum Direction {
    /// The move, as numerators over one denominator, after which every node's sum over the support is right.
    /// Each bipartite component's root does not move; the component can slide, by ± one amount, to no effect.
    Newton { moves: Vec<IBig>, denominator: UBig, slides: Vec<Vec<(usize, i8)>> },
    /// There is none, as a bipartite component has sides of unequal weight. These signs move such components towards new pairs.
    Unbalanced(Vec<i8>),
}

/// `neighbours` lists each node's pairs, and `residual` is its sum over them less the sum required.
pub fn direction(neighbours: &[Vec<usize>], weights: &[IBig], residual: Vec<IBig>) -> Option<Direction> {
    let nodes = neighbours.len();
    let (mut side, mut escape, mut free) = (vec![0i8; nodes], vec![0i8; nodes], Vec::new());
    let mut slides = Vec::new();
    for root in 0..nodes {
        if side[root] != 0 {
            continue;
        }
        let (members, is_bipartite) = colour(neighbours, root, &mut side);
        let surplus: IBig = members.iter().map(|&node| &weights[node] * side[node]).sum();
        if is_bipartite {
            members.iter().for_each(|&node| escape[node] = -side[node] * surplus.cmp(&IBig::ZERO) as i8);
            slides.push(members.iter().map(|&node| (node, side[node])).collect());
        }
        // A bipartite component has one null vector, which holding its root still removes.
        free.extend(&members[usize::from(is_bipartite)..]);
    }
    if escape.iter().any(|&sign| sign != 0) {
        return Some(Direction::Unbalanced(escape));
    }

    let mut position = vec![None; nodes];
    free.iter().enumerate().for_each(|(at, &node): (usize, &usize)| position[node] = Some(at));
    let mut hessian = vec![0; free.len() * free.len()];
    for (at, &node) in free.iter().enumerate() {
        let row = &mut hessian[at * free.len()..];
        row[at] = neighbours[node].len() as i32;
        neighbours[node].iter().filter_map(|&other| position[other]).for_each(|other| row[other] += 1);
    }
    let (moves, denominator) =
        linear::solve_integers(&hessian, free.iter().map(|&node| residual[node].clone()).collect())?;
    let moves = position.iter().map(|at| at.map_or(IBig::ZERO, |at| moves[at].clone())).collect();
    Some(Direction::Newton { moves, denominator, slides })
}

/// Gives the root's component alternating sides ±1. Returns its members, root first, and whether that succeeded.
fn colour(neighbours: &[Vec<usize>], root: usize, side: &mut [i8]) -> (Vec<usize>, bool) {
    let (mut members, mut visited, mut is_bipartite) = (vec![root], 0, true);
    side[root] = 1;
    while let Some(&node) = members.get(visited) {
        for &other in &neighbours[node] {
            if side[other] == 0 {
                side[other] = -side[node];
                members.push(other);
            }
            is_bipartite &= side[other] != side[node];
        }
        visited += 1;
    }
    (members, is_bipartite)
}
