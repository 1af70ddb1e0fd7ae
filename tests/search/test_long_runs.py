"""Runs that are stopped and resumed, or shared with a cluster on this machine."""

import json
import os
import signal
import socket
from concurrent.futures import Executor, Future
from itertools import combinations, count
from types import SimpleNamespace

import numpy as np
import pytest

import dlsym
from dlsym import kernel
from dlsym.core.data.sample import Sample
from dlsym.core.deadline import Deadline
from dlsym.core.documents import lines
from dlsym.core.formulas.decision_list import Measure
from dlsym.core.processes import Processes
from dlsym.search import resume
from dlsym.search.driver import solve
from dlsym.search.instance import Engine, Instance, Settings, Status
from dlsym.search.landmarks import tree
from dlsym.search.landmarks.compiled import archive
from dlsym.search.runtime import cluster
from dlsym.search.runtime.budget import SECOND
from dlsym.search.runtime.loading import loading
from dlsym.search.runtime.schedule import Workers, local_workers
from dlsym.search.state import Search
from tests.kernel.mutation import FIXTURES

RANDOM = np.random.default_rng(3)
X, Y = RANDOM.integers(2, size=(60, 7)), RANDOM.integers(2, size=60)
INSTANCE = Instance(Sample.boolean([f"x{i + 1}" for i in range(7)], X, Y), Measure.SIZE, None, False)


def search(**settings):
    outcome = solve(INSTANCE, Settings(engine=Engine.LANDMARK, **settings))
    assert kernel.check(outcome.certificate) == outcome.statement
    return outcome


@pytest.fixture(scope="module")
def optimum():
    return search().cost


@pytest.mark.parametrize(
    ("limit", "room"), [("_MOST_LINES", 5), ("_NEW_LANDMARKS", 140), ("_NEW_MEMBERS", 20)]
)
def test_a_full_archive_changes_no_result(monkeypatch, optimum, limit, room):
    monkeypatch.setattr(archive, limit, room)
    assert search().cost == optimum


@pytest.mark.parametrize(("jobs", "step"), [(1, "check_piece"), (2, "check_piece"), (2, "explore")])
def test_a_piece_that_is_lost_for_lack_of_memory_ends_only_its_tree(monkeypatch, optimum, jobs, step):
    original, calls, later, deadline = getattr(tree, step), count(), [], Deadline()

    def fail_once(*arguments):
        if next(calls) == 12:
            later.extend(range(200))
            raise MemoryError
        return original(*arguments)

    def stop_a_while_later(_):
        if later and later.pop() == 0:
            deadline.interrupt()

    monkeypatch.setattr(Search, "quota", SECOND // 3000)
    monkeypatch.setattr(tree, step, fail_once)
    outcome = search(jobs=jobs, deadline=deadline, listener=stop_a_while_later)
    assert deadline.interrupted, "the heuristics went on"
    assert outcome.out_of_memory and outcome.lower_bound <= optimum <= outcome.cost


def test_a_proof_past_the_kernels_limits_leaves_the_best_list(monkeypatch, optimum, caplog):
    monkeypatch.setattr("dlsym.kernel.lists.landmarks.MAX_CELLS", 100)
    outcome = search(work_limit=0.1)
    assert outcome.status is Status.FEASIBLE and outcome.cost >= optimum
    assert 1 <= caplog.text.count("given up") <= 2, "at the root, and for the first budget beyond it"


def test_narrow_nodes_get_pieces_of_their_own(monkeypatch, optimum):
    monkeypatch.setattr(tree, "_WORTH_A_PIECE", 0)
    assert search().cost == optimum


@pytest.fixture
def stopped(monkeypatch, optimum):
    """The outcome of a run that is interrupted a few pieces into its last tree."""
    deadline, finish = Deadline(), tree.SearchTree._link

    def finish_and_interrupt(self, *arguments):
        if self.proof.budget == optimum - 1 and len(self.proof.pieces) == 2:
            deadline.interrupt()
        return finish(self, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Search, "quota", SECOND // 3000)  # Small pieces, so that even a small tree has many.
        patch.setattr(tree.SearchTree, "_link", finish_and_interrupt)
        outcome = search(deadline=deadline)
    assert outcome.status is Status.FEASIBLE
    return outcome


def test_a_resumed_run_keeps_the_pieces_that_it_had(stopped, optimum):
    pieces = stopped.certificate.evidence["unfinished"]["pieces"]
    outcome = search(resume=stopped.certificate)
    assert (outcome.status, outcome.cost) == (Status.OPTIMAL, optimum)
    assert all(a is b for a, b in zip(pieces, outcome.certificate.evidence["bound"]["pieces"], strict=False))


def test_resuming_from_a_file(tmp_path, cli):
    table, proof = tmp_path / "table.csv", tmp_path / "proof.json"
    np.savetxt(table, np.column_stack([X, Y]), "%d", ",", header="a,b,c,d,e,f,g,y", comments="")
    assert (
        cli("shortest", table, "--engine", "greedy", "--certificate", proof, "--json").json["status"]
        == "feasible"
    )
    assert (
        cli("shortest", table, "--resume", proof, "--certificate", proof, "--json").json["status"]
        == "optimal"
    )
    assert cli("check", proof, "--data", table).status == 0


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"y": 1 - Y}, "another table"),
        ({"minimize": "size"}, "the measure rules"),
        ({"width": "any"}, "another width"),
        ({"bins": 3}, "bins"),
        ({"penalty": 0.1}, "allows errors"),
    ],
)
def test_resuming_another_question(change, reason):
    earlier = dlsym.shortest(X, Y, engine="greedy")
    with pytest.raises(dlsym.InputError, match=reason):
        dlsym.shortest(X, **{"y": Y, **change}, resume=earlier)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"penalty": 0.2}, "another penalty"),
        ({"max_rules": 3}, "limit on the rules"),
        ({"width": 1}, "another width"),
        ({"weights": 1 + Y}, "other weights"),
        ({"y": 1 - Y}, "another table"),
        ({"penalty": None}, "not from an exact search"),
    ],
)
def test_resuming_another_penalised_question(change, reason):
    earlier = dlsym.shortest(X, Y, penalty=0.3)
    with pytest.raises(dlsym.InputError, match=reason):
        dlsym.shortest(X, **{"y": Y, "penalty": 0.3, **change}, resume=earlier)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"formula": "a & b | ~c"}, "another formula"),
        ({"dont_care": "a & c"}, "other don't-cares"),
        ({"minimize": "size"}, "the measure rules"),
        ({"width": "any"}, "another width"),
    ],
)
def test_resuming_another_formula(change, reason):
    earlier = dlsym.shortest(formula="a & b | c")
    with pytest.raises(dlsym.InputError, match=reason):
        dlsym.shortest(**{"formula": "a & b | c", **change}, resume=earlier)


def test_an_unfinished_certificate_of_version_1_is_resumed():
    random, earlier = np.random.default_rng(3), FIXTURES / "resuming" / "version1.json"
    rows, labels = random.integers(2, size=(36, 6)), random.integers(2, size=36)
    assert "at least size 24" in dlsym.check(earlier).claim
    answer = dlsym.shortest(rows, labels, width="any", minimize="size", resume=earlier)
    assert (answer.status, answer.cost) == ("optimal", 26)
    assert dlsym.check(answer).claim == dlsym.check(FIXTURES / "resuming" / "journal.json").claim


@pytest.fixture
def saves(monkeypatch, tmp_path):
    """Every different state of the file run.json, as `kill -9` would have left it."""
    states, save = {}, resume.Checkpoints.save

    def save_and_copy(self, certificate):
        save(self, certificate)
        states[(tmp_path / "run.json").read_bytes()] = None

    monkeypatch.setattr(lines, "IN_MEMORY_BYTES", 0)
    monkeypatch.setattr(resume, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(resume.Checkpoints, "save", save_and_copy)
    return states


@pytest.mark.parametrize(
    "question",
    [
        {"source": X[:45], "y": Y[:45], "minimize": "size"},
        {"formula": " | ".join(map(" & ".join, combinations("abcde", 3))), "minimize": "size"},
    ],
    ids=["table", "formula"],
)
def test_a_killed_run_goes_on_in_its_own_file(question, saves, tmp_path, monkeypatch):
    monkeypatch.setattr(Search, "quota", SECOND // 3000)
    options = {**question, "width": "any", "engine": "landmark", "jobs": 1}
    whole = dlsym.shortest(**options, certificate=(path := tmp_path / "run.json"))
    assert dlsym.check(path).claim == dlsym.check(whole).claim == whole.claim
    midway = [state for state in saves if b'"unfinished"' in state.splitlines()[-1]][-1]
    path.write_bytes(midway + b'{"nodes":[0,')
    with pytest.warns(UserWarning, match="middle of a save"):
        evidence = dlsym.check(path).certificate.evidence
        answer = dlsym.shortest(**options, resume=path, certificate=path)
    assert dlsym.check(path).claim == answer.claim == whole.claim
    final = answer.certificate.evidence
    before = list(evidence.get("points", evidence)["unfinished"]["pieces"])
    assert before == list(final.get("points", final)["bound"]["pieces"])[: len(before)] != []


def test_a_killed_penalised_run_keeps_its_list_and_its_bound(saves, tmp_path):
    whole = dlsym.shortest(X, Y, penalty=0.03, jobs=1, certificate=tmp_path / "run.json")
    claims = [json.loads(state)["claim"] for state in saves]
    midway = max(range(len(claims) - 1), key=lambda i: claims[i]["bound"])
    assert claims[0]["bound"] < claims[midway]["bound"] < claims[-1]["bound"]
    (path := tmp_path / "killed.json").write_bytes(list(saves)[midway])
    at_once = dlsym.shortest(X, Y, penalty=0.03, resume=path, work_limit=1e-12)
    assert at_once.certificate.claim["bound"] == claims[midway]["bound"]
    assert at_once.certificate.claim["regret"] <= claims[midway]["regret"]
    assert dlsym.shortest(X, Y, penalty=0.03, resume=at_once).claim == whole.claim


def test_a_formula_keeps_its_bound_when_no_time_is_left():
    earlier = dlsym.shortest(formula="a ^ b ^ c ^ d")
    assert dlsym.shortest(formula="a ^ b ^ c ^ d", resume=earlier, time_limit=1e-3).claim == earlier.claim


def test_a_run_that_fails_early_leaves_the_older_file(saves, tmp_path, cli):
    (path := tmp_path / "run.json").write_text("older")
    assert cli("shortest", "--formula", "a & b", "--resume", path, "--certificate", path).status == 2
    assert cli("shortest", "--formula", "a &", "--certificate", path).status == 2
    assert (path.read_text(), saves) == ("older", {})


def test_a_failed_save_costs_no_answer(tmp_path, monkeypatch):
    with pytest.raises(dlsym.InputError, match="cannot write"):
        dlsym.shortest(X, Y, certificate=tmp_path / "absent" / "run.json")
    monkeypatch.setattr("os.fsync", lambda _: os.write(-1, b""))
    with pytest.warns(UserWarning, match="not saved"):
        assert dlsym.shortest(X, Y, engine="greedy", certificate=tmp_path / "run.json").checked


def test_an_interrupt_does_not_wait_for_the_check_of_an_earlier_run(stopped, monkeypatch):
    monkeypatch.setattr(resume, "replay_tree", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        dlsym.shortest(X, Y, width="any", minimize="size", resume=stopped.certificate)


def test_the_time_to_check_grows_with_the_file(monkeypatch):
    monkeypatch.setattr("dlsym.api.certificates.DEFAULT_SECONDS", 0)
    monkeypatch.setattr("dlsym.api.certificates.SECONDS_PER_MEGABYTE", 2**20)
    monkeypatch.setattr(kernel, "check", lambda _, deadline, __: deadline.remaining)
    path = FIXTURES / "resuming" / "journal.json"
    assert dlsym.check(path).claim == pytest.approx(path.stat().st_size, abs=100)


def test_processes_check_the_pieces_on_many_cores(monkeypatch, optimum):
    monkeypatch.setattr(tree, "_THREADS_SUFFICE", 1)
    monkeypatch.setattr(tree, "_WORTH_A_PROCESS", 0)
    sent, submit = [], Processes.submit
    monkeypatch.setattr(Processes, "submit", lambda *given: sent.append(submit(*given)) or sent[-1])
    assert search(jobs=2).lower_bound == optimum
    assert any(future.done() and not future.exception() for future in sent)


def test_resuming_from_a_false_certificate():
    earlier = dlsym.shortest(X, Y, engine="greedy")
    earlier.certificate.claim["lower_bound"] = earlier.cost
    with pytest.raises(dlsym.InputError, match="not valid"):
        dlsym.shortest(X, Y, resume=earlier)


def test_a_full_disk_leaves_an_honest_bound(monkeypatch, optimum, caplog):
    monkeypatch.setattr(lines, "IN_MEMORY_BYTES", 0)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=20_000))
    outcome = search(work_limit=1)
    assert outcome.lower_bound < optimum <= outcome.cost
    assert "too little room is left" in caplog.text


def test_a_failed_cluster_leaves_the_work_here(monkeypatch, optimum, caplog):
    class Gone(Executor):
        def submit(self, *_):
            raise ConnectionError

    monkeypatch.setattr(tree, "_WORTH_SENDING", 0)
    assert search(cluster=Workers(Gone(), 4)).lower_bound == optimum
    assert "the cluster failed" in caplog.text


def test_a_piece_from_a_cluster_that_cannot_be_checked_ends_its_tree(monkeypatch):
    trees = []

    def without_memory(self, *_):
        def check():
            trees.append(self)
            raise MemoryError

        return check

    monkeypatch.setattr(tree, "_WORTH_SENDING", -1)
    monkeypatch.setattr(tree.SearchTree, "_locally_checked", without_memory)
    with local_workers(1) as workers:
        assert search(cluster=workers, work_limit=0.1).out_of_memory
    assert trees and all(each.overgrown for each in trees)


def test_a_faulty_worker_makes_no_false_proof(monkeypatch, optimum, caplog):
    class Faulty(Executor):
        def submit(self, task):
            explored, future = task(), Future()
            steps = {"nodes": [0], "rules": [-1], "prices": [-1], "ends": [0]}
            future.set_result(explored._replace(piece={**explored.piece, **steps}, open=[], complete=False))
            return future

    monkeypatch.setattr(tree, "_WORTH_SENDING", 0)
    assert search(cluster=Workers(Faulty(), 4)).lower_bound == optimum
    assert "a price is negative" in caplog.text


def test_a_trusted_cluster_checks_and_the_claim_says_so(monkeypatch, optimum):
    from distributed import LocalCluster

    monkeypatch.setattr(tree, "_WORTH_SENDING", 0)
    monkeypatch.setattr("dlsym.core.processes.SECONDS_ALONE", -1)
    sent, submit = [], cluster._ClusterPool.submit
    monkeypatch.setattr(
        cluster._ClusterPool, "submit", lambda *given: sent.append(submit(*given)) or sent[-1]
    )
    layout = {"n_workers": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1"}
    with LocalCluster(**layout, dashboard_address=None) as local:
        address = local.scheduler_address
        answer = dlsym.shortest(X, Y, width="any", minimize="size", scheduler=address, trust_workers=True)
        remotely = dlsym.check(path := FIXTURES / "resuming" / "journal.json", scheduler=address)
    assert (answer.status, answer.cost) == ("optimal", optimum)
    assert answer.claim == dlsym.check(answer).claim + cluster.TRUSTED
    assert remotely.claim == dlsym.check(path, jobs=1).claim + cluster.TRUSTED
    assert len([future.result() for future in sent]) > 10


def test_a_killed_worker_loses_no_result(monkeypatch, optimum):
    from distributed import Client, LocalCluster

    monkeypatch.setattr(tree, "_WORTH_SENDING", 0)
    monkeypatch.setattr(Search, "quota", SECOND // 3000)
    layout = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**layout) as local, Client(local) as client:
        killed = []

        def kill_a_busy_worker(_):
            if not killed and (busy := [worker for worker, tasks in client.processing().items() if tasks]):
                killed.append(next(w for w in local.workers.values() if w.worker_address == busy[0]))
                killed[0].process.process._process.kill()

        options = {"width": "any", "minimize": "size", "jobs": 1, "progress": kill_a_busy_worker}
        answer = dlsym.shortest(X, Y, scheduler=local.scheduler_address, **options)
    assert killed
    assert (answer.status, answer.cost) == ("optimal", optimum)
    assert dlsym.check(answer)


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr("dlsym.search.runtime.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(dlsym.InputError, match="no Dask scheduler answers"):
            dlsym.shortest(X, Y, scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


def test_an_interrupt_stops_the_compiler_and_leaves_it_usable():
    from numba import njit

    deadline, double = Deadline(), njit(lambda x: 2 * x)
    deadline.interrupt()
    with loading(deadline):
        double(1)
    assert not double.signatures
    assert double(2) == 4
