"""How the package lives in a process: signals, threads, forks and the command."""

import json
import multiprocessing
import signal
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path

import dsverify
import numpy as np
import pytest

COMMAND = Path(sysconfig.get_path("scripts")) / "dsverify"


def test_other_threads_run_and_ctrl_c_ends_a_call_that_would_take_hours():
    points = np.random.default_rng(0).normal(size=(2_000_000, 4))
    # The timer's thread needs the GIL to send the signal.
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        dsverify.solve(points, neighbors=10, kernel="cosine")


def test_ctrl_c_in_a_solver_under_test_ends_the_run():
    def solver(k, eta):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        dsverify.conform(solver)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_can_solve():
    k = np.random.default_rng(0).random((400, 400))
    ours = dsverify.solve(k, 0.01)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(dsverify.solve, (k, 0.01)).get(timeout=120).error_bound == ours.error_bound


def test_the_command_is_installed_and_gives_the_same_message(tmp_path):
    done = subprocess.run([COMMAND, "rho", "--dim", "3", "--alpha", "0.25", "--json"], capture_output=True, check=True)
    assert json.loads(done.stdout)["rho"] == dsverify.rho(3, 0.25) == pytest.approx(0.125)
    np.save(tmp_path / "k.npy", np.ones((2, 3)))
    refused = subprocess.run([COMMAND, "solve", tmp_path / "k.npy", "--eta", "1"], capture_output=True, text=True)
    with pytest.raises(ValueError, match="square") as raised:
        dsverify.solve(np.ones((2, 3)), 1)
    assert refused.returncode == 2
    assert str(raised.value) in refused.stderr


def test_importing_does_not_load_scikit_learn():
    subprocess.run([sys.executable, "-c", "import sys, dsverify; assert 'sklearn' not in sys.modules"], check=True)
