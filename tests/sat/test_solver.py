import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dlsym import sat
from dlsym.core.deadline import Deadline
from dlsym.kernel.sat.lrat import check_refutation
from tests.sat.formulas import has_model, literals, pigeonhole, small_formulas


@settings(max_examples=150)
@given(small_formulas)
def test_answers_agree_with_the_truth_table(clauses):
    result = sat.solve(clauses, Deadline())
    if has_model(clauses):
        assert all(any(result[x] for x in clause) for clause in clauses)
    else:
        check_refutation(clauses, result.proof)


@given(small_formulas, small_formulas, st.lists(literals, max_size=4))
def test_incremental_answers_agree_with_the_truth_table(first, second, assumptions):
    with sat.Solver() as solver:
        for new, clauses in (first[:8], first[:8]), (second, first[:8] + second):
            solver.add(new)
            result = solver.solve(Deadline(), assumptions)
            if isinstance(result, sat.SatModel):
                assert all(any(result[x] for x in c) for c in clauses + [[x] for x in assumptions])
            else:
                assert set(result.assumptions) <= set(assumptions)
                assert not has_model(clauses + [[x] for x in result.assumptions])


@pytest.mark.parametrize(
    "clauses",
    [[[]], [[1, 2], [], [3]], [[1], [-1], [2]], [[1, -1], [2, 2], [-2, 3, 3], [-3, -2]], [(900,), (-900,)]],
)
def test_degenerate_clauses_are_refuted(clauses):
    check_refutation(clauses, sat.solve(clauses, Deadline()).proof)


def test_no_clauses_have_a_model_in_which_everything_is_false():
    model = sat.solve([], Deadline())
    assert model[-7] and not model[7]


def test_a_proof_of_many_slices_and_pieces_is_trimmed_and_survives_json(monkeypatch):
    monkeypatch.setattr("dlsym.sat.proofs._PIECE_BYTES", 2000)
    clauses = [[100], [-100, 101, 102], *pigeonhole(7)]
    proof = sat.solve(clauses, Deadline()).proof
    check_refutation(clauses, json.loads(json.dumps({key: proof[key].tolist() for key in proof})))
    lemmas = int((proof["lemmas"] == 0).sum())
    assert set(proof["hints"].tolist()) >= set(range(len(clauses) + 1, len(clauses) + lemmas))
    assert not {1, 2} & set(proof["hints"].tolist())


def test_lrat_text():
    proof = {"lemmas": [2, 0, 0], "hints": [1, 2, 0, 4, 3, 0]}
    assert sat.lrat_text([[1, 2], [-1, 2], [-2]], proof) == "4 2 0 1 2 0\n5 0 4 3 0\n"


def test_running_out_is_not_an_answer():
    assert sat.solve(pigeonhole(14), Deadline(0.05)) == sat.Unfinished("the time ran out")
    assert sat.solve(pigeonhole(14), Deadline(), conflicts=200) == sat.Unfinished("the conflicts ran out")


def test_a_solver_goes_on_after_its_conflicts_ran_out():
    with sat.Solver() as solver:
        solver.add(pigeonhole(6))
        assert isinstance(solver.solve(Deadline(), conflicts=20), sat.Unfinished)
        assert 20 <= solver.conflicts < 40
        assert solver.solve(Deadline()) == sat.Core(())


def test_clauses_that_were_cut_short_give_no_model():
    with sat.Solver() as solver:
        solver.add([[1], [-1]], Deadline().share(at_most=0))
        assert isinstance(solver.solve(Deadline()), sat.Unfinished)


def test_a_closed_solver_raises():
    with sat.Solver() as solver:
        pass
    with pytest.raises(RuntimeError, match="after its `with` block"):
        solver.add([[1]])


@pytest.mark.parametrize("limit", ["solver.MAX_LOG_BYTES", "proofs.MAX_NUMBERS"])
def test_a_proof_past_its_limit_is_unfinished(monkeypatch, limit):
    monkeypatch.setattr(f"dlsym.sat.{limit}", 1000)
    assert "than the limit" in sat.solve(pigeonhole(6), Deadline()).reason


@pytest.mark.parametrize("as_on_windows", {True, os.name == "nt"})
def test_a_miter_on_which_congruence_closure_crashes_windows_is_refuted(monkeypatch, as_on_windows):
    monkeypatch.setattr("dlsym.sat.solver._WINDOWS", as_on_windows)
    _, *lines = (Path(__file__).parents[1] / "fixtures" / "congruence.cnf").read_text().splitlines()
    clauses = [[int(x) for x in line.split()[:-1]] for line in lines]
    check_refutation(clauses, sat.solve(clauses, Deadline()).proof)
    with sat.Solver() as solver:
        solver.add(clauses)
        assert solver.solve(Deadline()) == sat.Core(())


def test_more_proofs_than_windows_has_streams_leave_nothing_open():
    process = psutil.Process()
    count_open = process.num_handles if os.name == "nt" else process.num_fds
    before = count_open()
    assert all(isinstance(sat.solve(pigeonhole(2), Deadline()), sat.Refutation) for _ in range(520))
    assert count_open() - before < 10


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is full")
@pytest.mark.parametrize("holes", [2, 6])
def test_a_proof_that_does_not_reach_the_disk_is_unfinished(monkeypatch, holes):
    monkeypatch.setattr("tempfile.TemporaryFile", partial(open, "/dev/full", "r+b"))
    assert "could not be written" in sat.solve(pigeonhole(holes), Deadline()).reason
    assert isinstance(sat.solve(pigeonhole(holes)[1:], Deadline()), sat.SatModel)


def test_a_solver_without_spare_memory_raises(monkeypatch):
    monkeypatch.setattr("dlsym.sat.solver._SPARE_BYTES", 1 << 60)
    with pytest.raises(MemoryError):
        sat.solve(pigeonhole(2), Deadline())


def test_threads_get_equal_proofs():
    clauses = pigeonhole(6)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: sat.solve(clauses, Deadline()).proof, range(2))
    check_refutation(clauses, first)
    assert first["hints"].tolist() == second["hints"].tolist()


INTERRUPTED = """
import os, subprocess
from dlsym import sat
from dlsym.core.deadline import Deadline
from tests.sat.formulas import pigeonhole

def solve_until_ctrl_c(deadline):
    with subprocess.Popen(["sh", "-c", f"sleep 0.2; kill -INT {os.getpid()}"]):
        return sat.solve(pigeonhole(14), deadline)

for _ in range(2):
    try:
        solve_until_ctrl_c(Deadline(20))
    except KeyboardInterrupt:
        print("raised")
deadline = Deadline(20)
with deadline.catching_interrupts():
    print(type(solve_until_ctrl_c(deadline)).__name__, deadline.interrupted)
print(type(sat.solve(pigeonhole(4), Deadline())).__name__)
"""


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
def test_ctrl_c_works_every_time_and_leaves_the_interpreter_usable():
    root = Path(__file__).parents[2]
    run = subprocess.run([sys.executable, "-c", INTERRUPTED], cwd=root, capture_output=True, text=True)
    assert run.stdout.splitlines() == ["raised", "raised", "Unfinished True", "Refutation"], run.stderr
