"""Runs dsverify, POT, RegOT and OSQP through the conformance cases, and writes reports/scoreboard.md.

pip install numpy scipy POT regot osqp
cargo build --release --bins --examples
python examples/scoreboard.py
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
Run = dict[str, Any]

PEERS = {"POT": "pot_adapter.py", "RegOT": "regot_adapter.py", "OSQP": "osqp_adapter.py"}
SETTINGS = ["default", "tight", "best"]
SAME_PROBLEM = {
    "As given": "clusters-blocks-n100",
    "K, η times 1e-6": "scale-1e-6-blocks-n100",
    "K, η times 1e6": "scale-1e6-blocks-n100",
    "K plus 1000": "shift-plus-1000-blocks-n100",
    "K minus 1000": "shift-minus-1000-blocks-n100",
}
INTRODUCTION = """# Scoreboard

Written by `python examples/scoreboard.py`. An answer passes if its relative distance from the optimum is proved to be
at most 1e-6. The cases are built to be hard, and 1e-6 is tighter than the peers' defaults aim for, so the last column
also counts the answers within 1e-3.

- **default**: the peer's own defaults, on the cost −K.
- **tight**: its tolerances and iteration limit tightened.
- **best**: as tight, after K is shifted and scaled so that the cost lies in [0, 1].

The adapters in `examples/` hold the exact calls. A peer that reports failure has no answer; it is not wrong.
"""


def conform(dsverify: Path, command: list[str]) -> Run:
    words = [str(dsverify), "conform", "--json", "--no-shrink", "--timeout", "300", "--", *command]
    finished = subprocess.run(words, stdout=subprocess.PIPE, env=os.environ | {"OMP_NUM_THREADS": "1"}, check=False)
    result: Run = json.loads(finished.stdout)
    return result


def table(title: str, note: str, headings: list[str], rows: dict[str, list[object]]) -> str:
    lines: list[list[object]] = [["Solver", *headings], ["---"] * (1 + len(headings))]
    lines += [[name, *row] for name, row in rows.items()]
    return f"\n## {title}\n\n{note}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def totals(run: Run) -> list[object]:
    near = sum(case["distance"] is not None and case["distance"][1] <= 1e-3 for case in run["cases"])
    return [*run["counts"].values(), near]


def outcome(run: Run, case_id: str) -> object:
    case = next(case for case in run["cases"] if case["id"] == case_id)
    if case["no_answer"]:
        return case["no_answer"]["reason"]
    return "pass" if case["verdict"] == "pass" else f"{case['distance'][1]:.2g}"


def scoreboard(runs: dict[str, Run]) -> str:
    sizes = Counter(case["family"] for case in next(iter(runs.values()))["cases"])
    passes = {name: Counter(c["family"] for c in run["cases"] if c["verdict"] == "pass") for name, run in runs.items()}
    sections = [
        table(
            "All cases",
            f"There are {sizes.total()} symmetric cases.",
            ["Pass", "Wrong", "Undecided", "No answer", "Within 1e-3"],
            {name: totals(run) for name, run in runs.items()},
        ),
        table(
            "One problem, scaled and shifted",
            "A block model with n = 100 and η = 0.004. All five have one optimum; a number is the distance from it.",
            list(SAME_PROBLEM),
            {name: [outcome(run, case_id) for case_id in SAME_PROBLEM.values()] for name, run in runs.items()},
        ),
        table(
            "Passes by family",
            "Each heading gives the family's number of cases.",
            [f"{family} ({size})" for family, size in sizes.items()],
            {name: [passed[family] for family in sizes] for name, passed in passes.items()},
        ),
    ]
    return INTRODUCTION + "".join(sections)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--build", type=Path, default=HERE.parent / "target/release", help="where the binaries are")
    parser.add_argument("--out", type=Path, default=HERE.parent / "reports/scoreboard.md")
    arguments = parser.parse_args()
    dsverify = arguments.build / "dsverify"
    ours = subprocess.check_output([dsverify, "--version"], text=True).strip()
    commands = {ours: [str(arguments.build / "examples/adapter")]}
    for peer, adapter in PEERS.items():
        for setting in SETTINGS:
            commands[f"{peer} {version(peer)}, {setting}"] = [sys.executable, str(HERE / adapter), setting]
    runs = {}
    for name, command in commands.items():
        runs[name] = conform(dsverify, command)
        print(name, runs[name]["counts"], flush=True)
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    arguments.out.write_text(scoreboard(runs), encoding="utf-8")


if __name__ == "__main__":
    main()
