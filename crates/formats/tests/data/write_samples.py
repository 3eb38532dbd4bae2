"""Writes the sample files beside this script, each with the library that users would use.

Files named `general-*`, `whole-*`, `symmetric-*`, `pattern-*`, `points-*` and `labels-*` all hold the same
values as the others of their name. The `swap-*` files hold [[0, 1], [1, 0]] in layouts that
current libraries read but do not write, and are not made here.
"""

import gzip
import os
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import io, sparse

GENERAL = np.array([[0.5, -1.25, 0.0], [2.0, 0.0, 3.75], [0.0, 0.125, 40.0]])
WHOLE = np.array([[7, 0, 2], [0, 3, 100], [5, 1, 0]])
SYMMETRIC = np.array([[1.5, 2.0, 0.0], [2.0, 0.0, -0.25], [0.0, -0.25, 4.0]])
PATTERN = SYMMETRIC != 0
POINTS = np.arange(18).reshape(6, 3) / 4 - 0.125
NUMBERS = np.array([2, 2, 10, 1, 10])
WORDS = ["bé", "bé", "c d", "a", "c d"]


def write_arrays() -> None:
    for name, dtype in {"f8": "<f8", "f8-big": ">f8", "f4": "<f4", "f2-big": ">f2"}.items():
        np.save(f"general-{name}.npy", GENERAL.astype(dtype))
    for dtype in ["i1", ">i2", "u4", "i8", ">u8"]:
        np.save(f"whole-{dtype.lstrip('>')}.npy", WHOLE.astype(dtype))
    np.save("general-fortran.npy", np.asfortranarray(GENERAL))
    np.save("points-fortran.npy", np.asfortranarray(POINTS))
    np.save("pattern-bool.npy", PATTERN)
    np.savez("general-dense.npz", GENERAL)
    np.savez_compressed("general-compressed.npz", K=GENERAL)
    np.savez("several.npz", K=GENERAL, y=NUMBERS)
    for layout in ["csr", "csc", "coo"]:
        matrix = sparse.coo_array(GENERAL).asformat(layout)
        sparse.save_npz(f"general-sparse-{layout}.npz", matrix, compressed=layout != "csr")
    sparse.save_npz("points-sparse.npz", sparse.csr_matrix(POINTS))


def write_market_and_matlab() -> None:
    for name, values in {"general": GENERAL, "whole": WHOLE, "symmetric": SYMMETRIC}.items():
        io.mmwrite(f"{name}-array.mtx", values, comment="a comment")
        io.mmwrite(f"{name}-sparse.mtx", sparse.coo_array(values))
    io.mmwrite("pattern-sparse.mtx", sparse.coo_array(SYMMETRIC), field="pattern")
    io.mmwrite("points-array.mtx", POINTS)
    for version, packed in {"v5": False, "v7": True}.items():
        io.savemat(f"general-{version}.mat", {"K": GENERAL}, do_compression=packed)
        io.savemat(f"general-sparse-{version}.mat", {"K": sparse.csc_array(GENERAL)}, do_compression=packed)
    io.savemat("whole-int16.mat", {"counts": WHOLE.astype("i2")})
    io.savemat("pattern-sparse.mat", {"K": sparse.csc_array(PATTERN)})
    io.savemat("points-single.mat", {"X": POINTS.astype("f4")})
    io.savemat("several.mat", {"K": GENERAL, "y": NUMBERS, "about": {"seed": 1}})


def write_text() -> None:
    for name, values in {"general": GENERAL, "points": POINTS}.items():
        frame = pd.DataFrame(values)
        frame.to_csv(f"{name}-pandas.csv")
        frame.to_csv(f"{name}-no-index.csv", index=False)
        frame.to_csv(f"{name}-no-header.tsv", header=False, sep="\t")
        frame.to_csv(f"{name}-decimal-comma.csv", sep=";", decimal=",", encoding="utf-8-sig")
        Path(f"{name}-aligned.txt").write_text(frame.to_string())
        np.savetxt(f"{name}-numpy.txt", values, header="written by NumPy")
    named = pd.DataFrame(GENERAL, index=["a, b", "c 1", "d"], columns=["a, b", "c 1", "d"])
    named.to_csv("general-named.csv")
    named.to_csv("general-utf16.txt", sep="\t", encoding="utf-16")
    pd.DataFrame(WHOLE).to_csv("whole-no-index.csv", index=False)


def write_labels() -> None:
    np.save("labels-integers.npy", NUMBERS)
    np.save("labels-words.npy", np.array(WORDS))
    np.savetxt("labels-floats.txt", NUMBERS)
    io.mmwrite("labels-column.mtx", NUMBERS[:, None])
    io.savemat("labels-characters.mat", {"y": WORDS})
    io.savemat("labels-cells.mat", {"y": np.array(WORDS, dtype=object)})
    pd.Series(NUMBERS).to_csv("labels-pandas.csv")
    pd.Series(WORDS, name="species").to_csv("labels-words.csv", index=False)


def write_rarer_forms() -> None:
    sparse.save_npz("general-sparse-dia.npz", sparse.dia_array(GENERAL))
    sparse.save_npz("points-sparse-bsr.npz", sparse.bsr_array(POINTS, blocksize=(2, 3)))
    fields = {"name": "made up", "A": sparse.csc_array([[0.0, 1.0], [1.0, 0.0]]), "aux": {"W": [[1, 2], [3, 4]]}}
    io.savemat("struct.mat", {"Problem": fields})
    for name in ["general-named.csv", "general-sparse.mtx", "labels-words.csv"]:
        Path(f"{name}.gz").write_bytes(gzip.compress(Path(name).read_bytes(), mtime=0))

    table = pd.DataFrame(POINTS, columns=["x", "y", "z"], index=["a", "#b", "c, d", "e", "f", "g"])
    table["label"] = [0, 0, 1, 1, 2, 2]
    pd.concat([table, table.sum().to_frame("Total").T]).to_csv("kept.csv")
    edges = pd.DataFrame({"source": ["a", "b", "c d"], "target": ["b", "c d", "a"], "weight": [1.5, 2, 0.25]})
    edges.to_csv("named.edges")
    np.savetxt("numbered.edges", [[0, 1], [1, 2], [2, 0], [2, 3]], fmt="%d", header="a comment")


if __name__ == "__main__":
    os.chdir(Path(__file__).parent)
    write_arrays()
    write_market_and_matlab()
    write_text()
    write_labels()
    write_rarer_forms()
