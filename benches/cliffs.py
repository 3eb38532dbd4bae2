"""Solves each family of `families.py`, and sets its time beside that of a uniform random K of the same size."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from command import duration, print_heading, print_row, print_title, run
from families import FAMILIES, UNIFORM, Family
from scipy import sparse
from scipy.spatial.distance import pdist

REPEATS = 3


def arguments_for(family: Family, n: int, seed: int, folder: Path) -> list[object]:
    """Writes the input, and gives the words that name it."""
    data = family.draw(n, np.random.default_rng(seed))
    path = folder / ("k.npz" if sparse.issparse(data) else "k.npy")
    (sparse.save_npz if sparse.issparse(data) else np.save)(path, data)
    words: list[object] = [path, "--diagonal", family.diagonal]
    if family.kernel:
        words += ["--kernel", family.kernel]
    if family.narrowing != 1:
        words += ["--bandwidth", family.narrowing * np.median(pdist(data, "sqeuclidean"))]
    return words


def time_solve(*words: object) -> tuple[float, float]:
    """The wall time of the whole command, and the non-zeros in a row of its answer."""
    done = min((run("solve", *words) for _ in range(REPEATS)), key=lambda done: done.wall_seconds)
    return done.wall_seconds, done.result["nonzeros_per_row"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    n, eta = arguments.size, 2 / arguments.size**2
    print_title("In search of slow inputs", __file__)
    with tempfile.TemporaryDirectory() as name:
        usual, _ = time_solve(*arguments_for(UNIFORM, n, arguments.seed, Path(name)), "--eta", eta)
        print(f"n = {n}. The uniform K takes {duration(usual)} at η = {eta:g}. Each time is a multiple of that.\n")
        print_heading("Family", f"`--eta {eta:g}`", "Non-zeros per row", "`--neighbors 10`", "Non-zeros per row")
        for family in FAMILIES:
            words = arguments_for(family, n, arguments.seed, Path(name))
            timings = [time_solve(*words, *target) for target in (("--eta", eta), ("--neighbors", 10))]
            print_row(
                family.name,
                *(cell for seconds, count in timings for cell in (f"{seconds / usual:.1f}", f"{count:.0f}")),
            )


if __name__ == "__main__":
    main()
