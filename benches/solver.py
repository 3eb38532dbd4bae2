"""Runs `dsverify.solve` beside POT and RegOT, on the same inputs and cores, and prints a table for each suite."""

import argparse
import statistics
import tempfile
import timeit
from importlib.metadata import version
from pathlib import Path

import dsverify
import numpy as np
import peers
from command import duration, fastest_solve, print_heading, print_row, print_title
from inputs import SUITES, Input


def compare(case: Input, folder: Path, limit: float) -> float:
    """Prints one row, and returns how many times faster we were."""
    k = case.matrix()
    np.save(folder / "k.npy", k)
    cold = fastest_solve(3, folder / "k.npy", "--eta", case.eta).result["seconds"]
    seconds = min(timeit.repeat(lambda: dsverify.solve(k, case.eta), number=1, repeat=peers.REPEATS))
    ours = dsverify.solve(k, case.eta)
    # Row sums 1/n need the regulariser ηn².
    n, mass = case.n, np.full(case.n, 1 / case.n)
    peer = peers.fastest(peers.Problem(k.max() - k, mass, mass, case.eta * n * n), ours.matrix / (n * n), limit)
    figures = f"{ours.nonzeros_per_row:.1f}", duration(seconds), f"{ours.error_bound:.0e}"
    print_row(case.family, case.n, f"{case.eta:.3g}", *figures, *peer.cells(seconds, digits=1), duration(cold))
    return peer.seconds / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=list(SUITES), help=f"any of {', '.join(SUITES)}")
    parser.add_argument("--limit", type=float, default=120, help="seconds allowed for one call of a peer")
    arguments = parser.parse_args()
    print_title("Beside POT and RegOT", __file__)
    print(f"POT {version('pot')}, RegOT {version('regot')}")
    for suite in arguments.suites:
        print(f"\n## {suite}\n")
        ours, theirs = ("dsverify", "Proved bound"), ("Faster peer", "Its time", "Its true error")
        print_heading("Input", "n", "η", "Non-zeros per row", *ours, *theirs, "Ratio", "Command")
        with tempfile.TemporaryDirectory() as folder:
            ratios = [compare(case, Path(folder), arguments.limit) for case in SUITES[suite]]
        print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}; least {min(ratios):.1f}")


if __name__ == "__main__":
    main()
