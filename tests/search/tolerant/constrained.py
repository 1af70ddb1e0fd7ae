"""Every loss and constraint by brute force, from their definitions and with no code of the kernel."""

from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np


class Case(NamedTuple):
    """A literal is a tuple (column, sign, value), and an output the chances of the classes."""

    table: dict
    labels: list
    options: dict
    declared: list | None = None
    first: tuple = ()


def holds(literal, table, row):
    (column, sign, value), cell = literal, table[literal[0]][row]
    if sign in ("is missing", "is not missing"):
        return (cell is None) == (sign == "is missing")
    if sign == "!=":
        return cell != value
    return (
        cell is not None
        and {"=": cell == value, "<=": column == "n" and cell <= value, ">": column == "n" and cell > value}[
            sign
        ]
    )


def text(literal):
    return " ".join(str(part) for part in literal if part is not None)


OTHER_SIDE = {"=": "!=", "<=": ">", "is missing": "is not missing"}


def all_tests(thresholds=range(-1, 7)):
    """The column n holds numbers, t text, and b yes or no."""
    gaps = [(column, "is missing", None) for column in "nt"]
    return [*gaps, *(("n", "<=", v) for v in thresholds), *(("t", "=", v) for v in "pqr"), ("b", "=", True)]


def edges(case):
    """The top value of each of some equally filled bins."""
    values, bins = sorted(v for v in case.table["n"] if v is not None), case.options["bins"]
    if len(set(values)) <= bins:
        return set(values)
    return {values[(i * len(values) - 1) // bins] for i in range(1, bins + 1)}


def literals(case):
    tests = case.declared or (all_tests(edges(case)) if "bins" in case.options else all_tests())
    both = [
        each
        for c, s, v in tests
        for each in [(c, s, v), (c, "=", False) if c == "b" else (c, OTHER_SIDE[s], v)]
    ]
    bans = case.options.get("forbid", ())
    return [
        (c, s, v)
        for c, s, v in both
        if c == "b" or not {s, f"{c} {s}", text((c, s, v)), *(["missing"] if v is None else [])} & {*bans}
    ]


def slopes(term, case):
    directions = case.options.get("monotonic_cst", {})
    signs = (directions.get(c, 0) * (1 if s == ">" or v is True else -1) for c, s, v in term if v is not None)
    return set(signs) - {0}


def least(case):
    """The least objective, or None if no list meets the constraints."""
    table, labels, options = case.table, case.labels, case.options
    classes, rows = len(set(labels)), range(len(labels))
    weights = options.get("weights", [1] * len(labels))
    grid, support = options.get("grid", 1), options.get("min_support", 0)
    outputs = [p for p in product(range(grid + 1), repeat=classes) if sum(p) == grid]
    costs = options.get("costs", 1 - np.eye(classes, dtype=int))
    penalty = options.get("penalty", 0)

    @cache
    def of(label, output):
        if "grid" in options:
            return sum((p / grid - (c == label)) ** 2 for c, p in enumerate(output)) / (1 + (classes <= 2))
        return costs[label][output.index(1)]

    @cache
    def loss(decided, output):
        return sum(weights[row] * of(labels[row], output) for row in decided) / sum(weights)

    def cover(term):
        return frozenset(row for row in rows if all(holds(each, table, row) for each in term))

    def price(term):
        return penalty * (len(term) if options.get("minimize") == "literals" else 1)

    def enough(decided):
        return sum(weights[row] > 0 for row in decided) >= support

    terms = (term for width in range(1, options["width"] + 1) for term in combinations(literals(case), width))
    kinds = {}
    for term in terms:
        kinds.setdefault((cover(term), frozenset(slopes(term, case))), price(term))

    @cache
    def rest(left, position, low, high):
        """The later rules must give the last class a chance from `low` to `high`."""
        allowed, found = [p for p in outputs if low <= p[-1] <= high], []
        if position < len(case.first):
            term, label = case.first[position]
            choices = {(left & cover(term), frozenset(slopes(term, case)), price(term))}
            allowed = [p for p in allowed if "grid" in options or p[label]]
            if slopes(term, case) - {1 if label else -1}:
                return None
        else:
            found += [loss(left, p) for p in allowed if enough(left)]
            choices = {(left & c, way, paid) for (c, way), paid in kinds.items() if left & c and left - c}
        for covered, way, paid in choices if position != options.get("max_rules") else ():
            for p in allowed if enough(left & covered) and len(way) < 2 else ():
                if "grid" not in options and way and p[-1] != (1 in way):
                    continue
                span = (p[-1] if -1 in way else low, p[-1] if 1 in way else high)
                if (later := rest(left - covered, position + 1, *span)) is not None:
                    found.append(paid + loss(left & covered, p) + later)
        return min(found, default=None)

    return rest(frozenset(rows), 0, 0, grid)


def random_case(seed, *features, rows=9):
    random = np.random.default_rng(seed)
    classes = 2 if "monotone" in features else int(random.integers(2, 4))

    def column(values, needed):
        return random.permutation(
            np.array([*needed, *random.choice(np.array(values, object), rows - len(needed))], object)
        ).tolist()

    table = {
        "n": column([0, 1, 2, 3, 4, 5, 6, None], [2, 5]),
        "t": column(["p", "q", "r", None], "pqr"),
        "b": column([True, False], [True, False]),
    }
    case = Case(table, column(range(classes), range(classes)), {"width": int(random.choice([1, 2, 2]))})
    options = case.options
    options |= [{"penalty": 0.02}, {"penalty": 0.04, "max_rules": 2}, {"max_rules": 1}, {"max_rules": 3}][
        seed % 4
    ]
    if random.random() < 0.3:
        options["weights"] = [1, *random.integers(4, size=rows - 1).tolist()]
    if "bins" in features:
        options["bins"] = int(random.integers(2, 6))
    if "literals" in features:
        options["minimize"] = "literals"
    if "costs" in features:
        options["costs"] = (
            (random.integers(1, 9, (classes, classes)) / 2 * (1 - 0.8 * np.eye(classes))).round(2).tolist()
        )
    if "brier" in features:
        options |= {"loss": "brier", "grid": int(random.integers(1, 9 - 2 * classes + 1))}
    if "tests" in features:
        case = case._replace(
            declared=[all_tests()[i] for i in random.choice(len(all_tests()), 4, replace=False)]
        )
        options["tests"] = list(map(text, case.declared))
    if "forbid" in features:
        options["forbid"] = random.choice(
            ["!=", "missing", "n <=", "t = p", "is not missing", ">"], 2
        ).tolist()
    if "monotone" in features:
        options["monotonic_cst"] = {"n": int(random.choice([-1, 1])), "b": int(random.integers(-1, 2))}
    if "support" in features:
        options["min_support"] = int(random.integers(2, 5))
    if "first" in features:
        term, label = (
            [("t", "=", "q"), ("b", "=", True)][: random.integers(1, 3)],
            int(random.integers(classes)),
        )
        case = case._replace(first=((term, label),))
        options["first_rules"] = f"if {' & '.join(map(text, term))} then {label}"
    return case
