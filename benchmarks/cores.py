"""Time the exact search on one core and on several, and the check of its certificate.

    python benchmarks/cores.py TABLE... --jobs 2

Targets, on searches of several seconds: two cores give 1.7 times the speed, and checking takes less time
than searching. The search's time includes the checking that goes on while it runs.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import dlsym


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--width", metavar="K|any")
    parser.add_argument("--minimize", default="rules")
    parser.add_argument("--time-limit", type=float, default=60)
    options = vars(parser.parse_args())
    tables, jobs, gains = options.pop("tables"), options.pop("jobs"), []
    print(f"{'table':32}{'status':10}{'cost':>5}{'1 core':>9}{'jobs':>9}{'gain':>7}{'check':>8}{'MB':>7}")
    for table in tables:
        alone, shared = (dlsym.shortest(table, jobs=cores, **options) for cores in (1, jobs))
        checking, megabytes = time_check(shared)
        if alone.status == shared.status == "optimal":
            gains.append(alone.seconds / shared.seconds)
        times = (
            f"{alone.seconds:9.2f}{shared.seconds:9.2f}{alone.seconds / shared.seconds:7.2f}{checking:8.2f}"
        )
        print(f"{table.stem:32}{shared.status:10}{shared.cost:5}{times}{megabytes:7.1f}", flush=True)
    if gains:
        print(f"geometric mean gain where both finish: {statistics.geometric_mean(gains):.2f}")


def time_check(answer) -> tuple[float, float]:
    """The seconds that reading and checking the certificate take, and its size."""
    with tempfile.TemporaryDirectory() as folder:
        answer.save_certificate(path := Path(folder, "proof.json"))
        start = time.perf_counter()
        if not dlsym.check(path):
            raise SystemExit("the certificate was refused")
        return time.perf_counter() - start, path.stat().st_size / 1e6


if __name__ == "__main__":
    main()
