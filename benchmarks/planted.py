"""Recover planted lists: label random tables by a random list of width 2, and search for one as short.

    python benchmarks/planted.py --half held-out --time-limit 10 --jobs 2

Each half has 30 tables of 1,000 to 50,000 rows and 10 to 50 columns, labelled by 4 to 12 rules. A third have
text columns, and a third three classes. Those of 1,000 rows and at most 5 rules should be proved. The first
six are of that kind, and `--half small` has 18 more. Times leave out compiling.
The exit status is 1 if a target is missed.
"""

import argparse
import sys
import time
from typing import NamedTuple

import numpy as np
import pandas as pd

import dlsym

SEEDS = {"tuning": range(30), "held-out": range(1000, 1030)}
SMALL = 6
SEEDS["small"] = [thousand + i for thousand in (4000, 5000, 6000) for i in range(SMALL)]


class Planted(NamedTuple):
    table: pd.DataFrame
    labels: np.ndarray
    rules: int


def planted(seed: int) -> Planted:
    random, small = np.random.default_rng(seed), seed % 1000 < SMALL
    rows = 1000 if small else int(random.choice([1000, 2000, 5000, 10_000, 20_000, 50_000]))
    rules = int(random.integers(4, 6 if small else 13))
    texts, classes = 0.3 * (seed % 3 == 1), 2 + (seed // 3 % 3 == 1)
    columns = [column(random, rows, random.random() < texts) for _ in range(random.integers(10, 51))]
    labels, label = np.full(rows, -1), 0
    for _ in range(rules):
        first, second = (test(random, columns[i]) for i in random.choice(len(columns), 2, replace=False))
        labels[(labels < 0) & first & second] = label
        label = (label + random.integers(1, classes)) % classes
    labels[labels < 0] = label
    return Planted(pd.DataFrame({f"x{i}": values for i, values in enumerate(columns)}), labels, rules)


def column(random: np.random.Generator, rows: int, text: bool) -> np.ndarray:
    """Only the order of numbers matters to a list, so they differ just in how many values they take."""
    if text:
        return random.choice(list("abcdef"[: random.integers(3, 7)]), rows)
    return random.random(rows).round(random.choice([2, 3, 3, 6]))


def test(random: np.random.Generator, values: np.ndarray) -> np.ndarray:
    if values.dtype.kind == "U":
        return (values == random.choice(values)) == (random.random() < 0.7)
    return abs(random.integers(2) - values) < random.uniform(0.3, 0.55)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--half", choices=SEEDS, default="tuning")
    parser.add_argument("--time-limit", type=float, default=10, metavar="SECONDS", help="for each table (10)")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    seeds, recovered, far, proved = SEEDS[options.half], 0, 0, []
    print("seed", "rows", "columns", "planted", "found", "bound", "recovered after", "seconds", sep="\t")
    for seed in seeds:
        table, labels, rules = planted(seed)
        answer, after = timed(table, labels, rules, time_limit=options.time_limit, jobs=options.jobs)
        found = answer.cost or np.inf
        recovered += found <= rules
        far += found >= 1.5 * rules
        if len(table) <= 1000 and rules <= 5:
            proved.append(answer.status == "optimal")
        figures = found, answer.lower_bound, f"{after:.1f}", f"{answer.seconds:.1f}"
        print(seed, *table.shape, rules, *figures, sep="\t", flush=True)
    print(f"no longer than the planted list: {recovered} of {len(seeds)} (target 90%)")
    print(f"1.5 times as long or more: {far} (target 0)")
    print(f"small tables proved: {sum(proved)} of {len(proved)} (target all)")
    return int(10 * recovered < 9 * len(seeds) or far > 0 or not all(proved))


def timed(table: pd.DataFrame, labels: np.ndarray, rules: int, **options) -> tuple[dlsym.Answer, float]:
    """The answer, and the seconds after which its list was first as short as the planted one."""
    reports = []
    answer = dlsym.shortest(
        table, labels, progress=lambda p: reports.append((time.monotonic(), p)), **options
    )
    start = time.monotonic() - answer.seconds
    return answer, min(
        (max(at - start, 0) for at, p in reports if p.cost and p.cost <= rules), default=np.inf
    )


if __name__ == "__main__":
    sys.exit(main())
