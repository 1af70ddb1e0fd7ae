"""What the runs of the shortest-list benchmark add up to."""

import csv
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from shortest_runs import Run

OVERRUN = 1.0
SLOW = 1.0


class Known(NamedTuple):
    """A published or earlier result. Unless it is an optimum, its lower bound is 0."""

    cost: float
    lower_bound: float


class Entry(NamedTuple):
    table: str
    half: str
    runs: dict[str, Run]
    known: Known | None

    def contradictions(self) -> Iterator[str]:
        sources = {**self.runs, **({"known": self.known} if self.known else {})}
        for (first, low), (second, high) in product(sources.items(), repeat=2):
            if high.cost is not None and low.lower_bound > high.cost:
                yield f"{self.table}: {first} has the bound {low.lower_bound}, {second} the cost {high.cost}"

    def line(self) -> str:
        cells = [
            f"{name} {run.status:<8} {run.lower_bound:>3g}..{'-' if run.cost is None else run.cost:<4}"
            f"{run.seconds:6.2f} s"
            for name, run in self.runs.items()
        ]
        known = [f"known {self.known.cost:g}"] if self.known else []
        return " | ".join([f"{self.table:<36}width {self.runs['dlsym'].width!s:<3}", *cells, *known])


def read_known(path: Path) -> dict[tuple[str, str, str], Known]:
    """By table, measure and width."""
    with path.open(newline="") as file:
        return {
            (row["table"], row["minimize"], row["width"]): Known(
                int(row["cost"]), int(row["cost"]) if row["kind"] == "optimum" else 0
            )
            for row in csv.DictReader(file, delimiter="\t")
        }


def summary(entries: list[Entry], time_limit: float) -> Iterator[str]:
    yield f"{'solver':<10}{'solved':>12}{'even':>10}{'odd':>10}{'peak MB':>9}  speed-up of dlsym"
    halves = [[entry for entry in entries if entry.half == half] for half in ("even", "odd")]
    for name in entries[0].runs:
        total, even, odd = (f"{sum(e.runs[name].solved for e in p)}/{len(p)}" for p in (entries, *halves))
        peak = max(entry.runs[name].megabytes for entry in entries)
        speed_up = "" if name == "dlsym" else _speed_up(entries, name)
        yield f"{name:<10}{total:>12}{even:>10}{odd:>10}{peak:>9}  {speed_up}".rstrip()
    ours = [(entry, entry.runs["dlsym"]) for entry in entries]
    findings = {
        "contradictions": [text for entry in entries for text in entry.contradictions()],
        "no list": [f"{e.table}: {r.status}" for e, r in ours if r.cost is None and not r.solved],
        "longer than known": [
            f"{e.table}: {r.cost} against {e.known.cost}"
            for e, r in ours
            if e.known and r.cost is not None and r.cost > e.known.cost
        ],
        f"over the limit by more than {OVERRUN:g} s": [
            f"{e.table}: {'killed' if r.status == 'killed' else f'{r.seconds:.1f} s'}"
            for e, r in ours
            if r.seconds > time_limit + OVERRUN or r.status == "killed"
        ],
    }
    for heading, cases in findings.items():
        yield f"{heading}: {len(cases)}"
        yield from (f"  {case}" for case in cases)


def write_table(path: Path, entries: list[Entry]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["table", "half", "solver", *Run._fields, "known"])
        for table, half, runs, known in entries:
            for name, run in runs.items():
                rounded = run._replace(seconds=round(run.seconds, 4))
                writer.writerow([table, half, name, *rounded, known and known.cost])


def draw_cactus(path: Path, entries: list[Entry], time_limit: float, title: str) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for name in entries[0].runs:
        times = sorted(max(e.runs[name].seconds, 0.001) for e in entries if e.runs[name].solved)
        axes.plot(range(1, len(times) + 1), times, marker=".", label=f"{name} ({len(times)})")
    axes.axhline(time_limit, color="grey", linestyle=":")
    axes.set(yscale="log", xlabel=f"tables solved, of {len(entries)}", ylabel="seconds a table", title=title)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()
    figure.savefig(path)


def _speed_up(entries: list[Entry], peer: str) -> str:
    """Where dlsym did not finish, its time so far stands in, which flatters it. So those are counted."""
    pairs = [(entry.runs[peer], entry.runs["dlsym"]) for entry in entries]
    slow = [(theirs, ours) for theirs, ours in pairs if theirs.solved and theirs.seconds >= SLOW]
    if not slow:
        return f"(it solved none in {SLOW:g} s or more)"
    mean = geometric_mean(theirs.seconds / ours.seconds for theirs, ours in slow)
    missed = sum(not ours.solved for _, ours in slow)
    return f"{mean:.1f}x on the {len(slow)} that took it {SLOW:g} s or more, of which dlsym missed {missed}"
