"""Times reading each format beside NumPy, SciPy and pandas, and `check` beside `solve`.

To time reading alone, `check` is given the matrix and a candidate that does not exist. A dense binary file starts with
a NaN, so that the check of its entries ends at once. Our times include the start of the process; the peers' do not.
NumPy's include the conversion to float64 rows, where the file needs one.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from command import binary, duration, fastest_solve, print_heading, print_row, print_title, run
from scipy import io, sparse

REPEATS = 5
PEERS: dict[str, Callable[[Path], object]] = {
    ".npy": lambda path: np.ascontiguousarray(np.load(path), dtype=float),
    ".csv": lambda path: pd.read_csv(path, header=None),
    ".npz": sparse.load_npz,
    ".mtx": io.mmread,
    ".mat": io.loadmat,
}


def our_peak(path: Path) -> int:
    line = ["/usr/bin/time", "-f", "%M", binary(), "check", str(path), "absent.npy", "--eta", "1"]
    errors = subprocess.run(line, capture_output=True, text=True, check=False).stderr
    if "absent.npy" not in errors and "is NaN" not in errors:
        raise RuntimeError(errors)
    return 1024 * int(errors.split()[-1])


def seconds(read: Callable[[Path], object], path: Path) -> float:
    start = time.perf_counter()
    read(path)
    return time.perf_counter() - start


def write_files(folder: Path, n: int) -> None:
    k = np.random.default_rng(0).random((n, n))
    graph = sparse.random_array((50 * n, 50 * n), density=0.3 / n, format="csr", rng=0)
    np.savetxt(folder / "dense.csv", k, fmt="%.17g", delimiter=",")
    np.savetxt(folder / "dense-0-1.csv", k < 0.1, fmt="%d", delimiter=",")
    k[0, 0] = np.nan
    np.save(folder / "dense.npy", k)
    np.save(folder / "dense-float32.npy", k.astype("f4"))
    np.save(folder / "dense-fortran.npy", k.T)
    io.savemat(folder / "dense.mat", {"K": k})
    sparse.save_npz(folder / "sparse.npz", graph)
    io.mmwrite(folder / "sparse.mtx", graph)


def main() -> None:
    print_title("Reading files", __file__)
    n = int(sys.argv[1]) if len(sys.argv) > 1 else 4000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_files(folder, n)
        print_heading("File", "Size", "dsverify", "Peak memory", "NumPy, pandas or SciPy")
        for path in sorted(folder.iterdir()):
            ours, theirs = np.min(
                [[seconds(read, path) for read in (our_peak, PEERS[path.suffix])] for _ in range(REPEATS)], axis=0
            )
            size, peak = path.stat().st_size / 1e6, our_peak(path) / 1e6
            print_row(path.name, f"{size:.0f} MB", duration(ours), f"{peak:.0f} MB", duration(theirs))

        print()
        print_heading("η", "Candidate", "solve", "check")
        k, uniform = folder / "k.npy", np.random.default_rng(1).random((n, n))
        np.save(k, (uniform + uniform.T) / 2)
        for eta, suffix in [(eta, suffix) for eta in (4e-3, 1e-5) for suffix in (".npy", ".npz")]:
            a = folder / f"a{suffix}"
            run("solve", k, "--eta", eta, "--out", a)
            solving = fastest_solve(REPEATS, k, "--eta", eta).result["seconds"]
            checking = min(run("check", k, a, "--eta", eta).result["seconds"] for _ in range(REPEATS))
            print_row(eta, suffix, duration(solving), duration(checking))


if __name__ == "__main__":
    main()
