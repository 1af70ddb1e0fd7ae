"""One run of one solver on one table, in a process of its own so that time and memory are its alone."""

import json
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]

# Seconds past the limit after which a process is killed. They leave room for imports and compiling.
COMPILING_GRACE = 60
IMPORTING_GRACE = 2

WORKER = """
import json, sys, dlsym
answer = dlsym.shortest(sys.argv[1], **json.loads(sys.argv[2]))
print(json.dumps([answer.status, answer.cost, answer.lower_bound, answer.width, answer.seconds]))
"""


class Job(NamedTuple):
    """A `width` of None is dlsym's default: 2, raised until a list fits."""

    table: Path
    width: int | str | None
    minimize: str
    time_limit: float


class Run(NamedTuple):
    """`seconds` leaves out start-up. `megabytes` is the peak of the largest process."""

    status: str
    cost: float | None
    lower_bound: float
    width: int | str | None
    seconds: float
    megabytes: int

    @property
    def solved(self) -> bool:
        return self.status in ("optimal", "infeasible")


class Ended(NamedTuple):
    output: str
    failure: str | None
    megabytes: int

    def as_failure(self, job: Job) -> Run:
        return Run(self.failure or "crashed", None, 0, job.width, job.time_limit, self.megabytes)


def run_dlsym(job: Job, engine: str, jobs: int) -> Run:
    options = {"width": job.width, "minimize": job.minimize, "time_limit": job.time_limit}
    arguments = ["-c", WORKER, job.table, json.dumps({**options, "engine": engine, "jobs": jobs})]
    ended = _python(arguments, job.time_limit + COMPILING_GRACE)
    if ended.failure:
        return ended.as_failure(job)
    status, cost, bound, width, seconds = json.loads(ended.output)
    bound = math.inf if status == "infeasible" else bound
    return Run(status, cost, bound, "any" if width is None else width, seconds, ended.megabytes)


def run_prototype(job: Job, script: Path) -> Run:
    ended = _python(
        [script, job.width, job.minimize, job.time_limit, job.table], job.time_limit + COMPILING_GRACE
    )
    if ended.failure:
        return ended.as_failure(job)
    status, cost, _, seconds = ended.output.split()[-4:]
    return _peer(job, status.replace("none", "infeasible"), cost, float(seconds), ended)


def run_dlsat(job: Job, script: Path) -> Run:
    """Only these options make it minimise size. Its count of rules includes the default."""
    arguments = [script, "-a", "perfect", "--mode", "complete", "-v", job.table]
    ended = _python(arguments, job.time_limit + IMPORTING_GRACE)
    figures = dict(re.findall(r"^c\d (.+): ([\d.]+)$", ended.output, re.MULTILINE))
    if ended.failure or "total time" not in figures:
        return ended.as_failure(job)
    size = int(figures["cover nof_rules"]) - 1 + int(figures["cover nof_lits"])
    return _peer(
        job, "optimal", str(size), float(figures["total time"]) - float(figures["parse time"]), ended
    )


def _peer(job: Job, status: str, cost_text: str, seconds: float, ended: Ended) -> Run:
    """An answer that came late is still compared, but does not count as solved."""
    cost = None if cost_text == "None" else int(cost_text)
    bound = {"optimal": cost or 0, "infeasible": math.inf}.get(status, 0)
    late = status in ("optimal", "infeasible") and seconds > job.time_limit
    return Run("late" if late else status, cost, bound, job.width, seconds, ended.megabytes)


def _python(arguments: list[object], seconds: float) -> Ended:
    with tempfile.TemporaryFile("w+") as output:
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(command, stdout=output, cwd=ROOT, start_new_session=True)

        def kill() -> None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        timer = threading.Timer(seconds, kill)
        timer.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        finally:
            timer.cancel()
            kill()
        output.seek(0)
        failure = {0: None, -signal.SIGKILL: "killed"}.get(process.returncode, "crashed")
        return Ended(output.read(), failure, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10))
