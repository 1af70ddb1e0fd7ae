"""Loading compiled code: from threads, from a damaged or full cache, and without a compiler."""

import errno
import importlib
import subprocess
import sys
from pathlib import Path

import pytest
from numba.core import caching, config

import dlsym
from dlsym.core.deadline import Deadline
from dlsym.search.runtime.jit import entry_point
from dlsym.search.runtime.loading import load_in_parallel, loading

PARITY = [[i & 1, i >> 1 & 1, i >> 2] for i in range(8)], [i.bit_count() % 2 for i in range(8)]


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    return tmp_path


def doubled():
    """Twice 21 by a new entry point, and whether that came from the cache."""
    double = entry_point(lambda x: 2 * x)
    return double(21), bool(double.stats.cache_hits)


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 255]) + data[middle + 1 :]


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [("nbi", lambda _: b""), ("nbi", lambda data: data[:-9]), ("nbc", lambda _: b""), ("nbc", flipped)],
)
def test_a_damaged_cache_is_made_anew(cache, suffix, damage):
    assert doubled() == (42, False)
    [path] = cache.rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    assert [doubled(), doubled()] == [(42, False), (42, True)]


def test_a_full_disk_costs_only_the_cache(cache, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(caching.IndexDataCacheFile, "_open_for_write", full)
    assert [doubled(), doubled()] == [(42, False), (42, False)]


LOOPS = """
import os, time
from dlsym.search.runtime.jit import entry_point, in_place

@in_place
def times(x, factor):
    return x * factor

@entry_point
def sextuple(x):
    return times(times(x, 2), 3)

@entry_point
def successor(x):
    return x + 1

def own():
    assert sextuple(7) == 42
    for _ in range(3000):
        if not os.path.exists(os.environ.get("AWAITED", ".")):
            time.sleep(0.02)

def other():
    assert successor(1) == 2
    open(os.environ.get("AWAITED", os.devnull), "w").close()
"""


@pytest.fixture
def loops(cache, monkeypatch):
    """A new module with two entry points."""
    (cache / "loops.py").write_text(LOOPS)
    monkeypatch.syspath_prepend(cache)
    yield importlib.import_module("loops")
    del sys.modules["loops"]


def announcements(loops, jobs=2):
    heard = []
    with loading(deadline := Deadline()):
        load_in_parallel([loops.own], [loops.other], jobs, deadline, lambda: heard.append(1))
    return len(heard)


def test_another_process_compiles_half_and_only_on_first_use(loops, cache, monkeypatch):
    monkeypatch.setenv("AWAITED", str(cache / "done"))
    assert announcements(loops) == 1
    assert loops.successor.stats.cache_hits and not loops.sextuple.stats.cache_hits
    monkeypatch.setattr(subprocess, "Popen", None)
    assert announcements(importlib.reload(loops)) == 0


def test_constants_do_not_make_a_function_compile_twice(loops):
    assert loops.sextuple(7) == 42 and len(loops.times.signatures) == 1


@pytest.mark.parametrize(
    ("name", "value", "jobs"), [("frozen", True, 2), ("executable", "/bin/server", 2), ("unused", 0, 1)]
)
def test_no_process_starts_in_a_frozen_or_embedding_program_or_on_one_core(
    loops, monkeypatch, name, value, jobs
):
    monkeypatch.setattr(sys, name, value, raising=False)
    monkeypatch.setattr(subprocess, "Popen", None)
    assert announcements(loops, jobs) == 1 and loops.successor.stats.cache_misses


def test_an_interpreter_that_does_not_start_costs_only_time(loops, cache, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(cache / "python"))
    assert announcements(loops) == 1 and loops.successor.stats.cache_misses


def test_an_interrupt_ends_the_other_process(loops, monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[0])
    with loading(deadline := Deadline()):
        load_in_parallel([loops.own], [loops.other], 2, deadline, deadline.interrupt)
    assert started[0].returncode and not loops.sextuple.signatures


def test_a_disabled_compiler_is_named(monkeypatch):
    monkeypatch.setattr(config, "DISABLE_JIT", 1)
    with pytest.raises(dlsym.InputError, match="NUMBA_DISABLE_JIT"):
        dlsym.shortest(*PARITY, engine="landmark")


def test_the_first_searches_of_a_process_may_come_from_several_threads():
    script = f"""
from concurrent.futures import ThreadPoolExecutor
import dlsym
options = [dict(engine="landmark"), dict(penalty=0.01)] * 2
with ThreadPoolExecutor(4) as pool:
    print(*pool.map(lambda own: dlsym.shortest(*{PARITY}, width=3, **own).status, options))
"""
    root = Path(dlsym.__file__).parents[1]
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=root, capture_output=True, text=True, timeout=600
    )
    assert run.stdout.split() == ["optimal"] * 4, run.stderr


@pytest.mark.parametrize(
    ("place", "error"),
    [
        ("warm_up.for_search", ImportError("libllvmlite.so: failed to map segment from shared object")),
        ("landmarks.tree.explore", MemoryError()),
    ],
)
def test_a_lack_of_memory_leaves_the_best_list_so_far(monkeypatch, place, error):
    dlsym.shortest(*PARITY, engine="landmark")

    def fail(*_, **__):
        raise error

    monkeypatch.setattr(f"dlsym.search.{place}", fail)
    answer = dlsym.shortest(*PARITY, engine="landmark", work_limit=0.1)
    assert (answer.status, answer.errors) == ("feasible", 0) and dlsym.check(answer)
    assert "The memory ran out" in str(answer)


def test_the_heuristics_go_on_when_the_prover_lacks_memory(monkeypatch):
    dlsym.shortest(*PARITY, penalty=0.01)
    monkeypatch.setattr("dlsym.search.tolerant.replicas.MAX_LINKS", 2**60 // 8)
    answer = dlsym.shortest(*PARITY, width=3, penalty=0.01, work_limit=0.05)
    assert (answer.status, answer.errors) == ("feasible", 0) and "The memory ran out" in str(answer)
