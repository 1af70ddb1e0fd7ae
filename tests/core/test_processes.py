import os
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from dlsym.core import processes as module
from dlsym.core.processes import Processes, mapped, processes, using


@pytest.fixture(autouse=True)
def no_patience(monkeypatch):
    monkeypatch.setattr(module, "SECONDS_ALONE", -1)


def test_results_come_in_order_from_other_processes_and_errors_from_this_one():
    def where(number):
        return os.getpid(), 1 / (30 - number)

    seen = []
    with pytest.raises(ZeroDivisionError), using(processes(2)), mapped(where, range(10**9)) as results:
        seen += results
    assert [(number, value) for number, (_, value) in seen] == [(i, 1 / (30 - i)) for i in range(30)]
    workers = {pid for _, (pid, _) in seen} - {os.getpid()}
    assert workers
    assert not any(map(psutil.pid_exists, workers))


def test_a_worker_that_dies_leaves_the_work_here():
    here = os.getpid()

    def fatal_elsewhere(number):
        return -number if os.getpid() == here else os._exit(1)

    with using(processes(2)), mapped(fatal_elsewhere, range(20)) as results:
        assert list(results) == [(i, -i) for i in range(20)]


def test_a_worker_that_grows_is_not_taken_for_a_leak(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_MEMORY_LEAK_SIZE", "1e6")
    hoard = []

    def growing(seconds):
        hoard.append(b"x" * 10**7)
        time.sleep(seconds)  # loky measures a worker once a second.
        return os.getpid()

    with closing(Processes(growing, 1)) as pool:
        assert len({pool.submit(seconds).result() for seconds in (0, 1.1, 0)}) == 1


def test_a_pool_that_cannot_start_leaves_the_work_here():
    def refused(_):
        raise OSError

    with using(refused), mapped(abs, [-1, -2, -3]) as results:
        assert list(results) == [(-1, 1), (-2, 2), (-3, 3)]


def test_workers_do_not_rerun_a_script_and_end_when_it_is_killed(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import os\n"
        "from dlsym.core.processes import Processes\n"
        "pool = Processes(lambda _: os.getpid(), 1)\n"
        "print(pool.submit(0).result(), flush=True)\n"
        "input()\n"
    )
    with subprocess.Popen([sys.executable, script], stdin=-1, stdout=-1, stderr=-1) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        # The pipes end only when every process that holds them has.
        assert parent.communicate(timeout=60)[0] == b""
