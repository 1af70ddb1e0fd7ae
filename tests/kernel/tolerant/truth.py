"""Whether a small tolerant claim is true, by brute force on its record and with no code of the kernel."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product

from dlsym.core.data.column import Kind
from dlsym.core.documents.records import read_list, read_literal, read_sample
from dlsym.core.formulas.decision_list import DecisionList, Rule
from dlsym.core.formulas.literal import Literal, Relation, Test

FREE = {"tests": None, "bans": [], "monotone": {}, "min_support": 0, "first": []}
SIGNS = {None: ("yes", "no"), "=": ("=", "!="), "missing": ("is missing", "is not missing")}
SLOPES = {"yes": 1, ">": 1, "no": -1, "<=": -1}


def sign(literal):
    relation = None if isinstance(literal.atom, str) else literal.atom.relation.value
    return SIGNS[relation][not literal.positive] if relation in SIGNS else relation


def both_sides(literal):
    if sign(literal) not in ("<=", ">"):
        return [literal, ~literal]
    return [Literal(Test(literal.column, each, literal.atom.value)) for each in map(Relation, ("<=", ">"))]


def tests_on(column, binned):
    yield Literal(Test(column.name, Relation.MISSING))
    values = column.levels.tolist()
    if column.kind is Kind.BOOLEAN:
        yield Literal(column.name)
    elif column.kind is Kind.TEXT:
        yield from (Literal(Test(column.name, Relation.EQUALS, value)) for value in values)
    else:
        cuts = values if binned else [-1e300, *values]
        yield from (Literal(Test(column.name, Relation.AT_MOST, cut)) for cut in cuts)


def is_banned(literal, bans):
    own = {"sign": sign(literal), "column": literal.column, "category": getattr(literal.atom, "value", None)}
    return any(all(ban[key] in (None, own[key]) for key in own) for ban in bans)


def hold(claim, binned_columns):
    """The list meets the constraints, and is no further above the best that does than the claim says."""
    sample, loss, limits = (
        read_sample(claim["sample"]),
        claim.get("loss") or {},
        claim.get("constraints") or FREE,
    )
    classes, grid, penalty = len(sample.classes), loss.get("grid", 1), Fraction(*claim["penalty"])
    weights = [1] * len(sample) if claim["weights"] is None else list(map(int, claim["weights"]))
    # In the whole numbers of the claim, a rule costs `penalty` and a unit of the loss `scale`.
    halves = 2 if "grid" in loss and classes > 2 and not loss.get("halved", True) else 1
    penalty, scale = (
        penalty * sum(weights) / Fraction(*loss.get("unit", (halves, grid**2)))
    ).as_integer_ratio()
    outputs = [odds for odds in product(range(grid + 1), repeat=classes) if sum(odds) == grid]
    first = read_list({"rules": limits["first"], "default": 0}).rules

    @cache
    def lost(rows, odds):
        def of(label):
            if "costs" in loss:
                return int(loss["costs"][label * classes + odds.index(1)])
            return sum((share - grid * (c == label)) ** 2 for c, share in enumerate(odds)) // 2

        return scale * sum(weights[row] * of(int(sample.labels[row])) for row in rows)

    def described(term):
        """Its rows, its slopes and its price."""
        fired = DecisionList((Rule(term, 0),), 0).fired(sample.columns, len(sample))
        slopes = {limits["monotone"].get(each.column, 0) * SLOPES.get(sign(each), 0) for each in term}
        size = {"rules": 1, "literals": len(term), "size": len(term) + 1}[claim["measure"]]
        return (
            frozenset(i for i, rule in enumerate(fired) if rule == 0),
            frozenset(slopes - {0}),
            penalty * size,
        )

    def supported(rows):
        return sum(weights[row] > 0 for row in rows) >= limits["min_support"]

    def least(choices, last):
        """`choices(i)` has the terms that rule i may have, with None for the default, and their outputs.

        Positions from `last` on are all alike.
        """

        @cache
        def rest(left, position, low, high):
            found, (terms, allowed) = [], choices(position)
            allowed = [odds for odds in allowed if low <= odds[-1] <= high]
            for term in terms if position != claim["max_rules"] else {None} & set(terms):
                rows, slopes, price = term or (left, frozenset(), 0)
                rows &= left
                idle = term and len(terms) > 1 and rows in (left, frozenset())
                for odds in allowed if supported(rows) and len(slopes) < 2 and not idle else ():
                    if slopes and "grid" not in loss and odds[-1] != (1 in slopes):
                        continue
                    span = (odds[-1] if -1 in slopes else low, odds[-1] if 1 in slopes else high)
                    later = rest(left - rows, min(position + 1, last), *span) if term else 0
                    found += [] if later is None else [price + lost(rows, odds) + later]
            return min(found, default=None)

        return rest(frozenset(range(len(sample))), 0, 0, grid)

    def odds_of(output):
        if "grid" in loss:
            return tuple(map(int, output.split(":")))
        return tuple(int(output == label) for label in sample.classes)

    tests = [each for column in binned_columns for each in tests_on(column, claim["bins"] is not None)]
    tests = tests if limits["tests"] is None else map(read_literal, limits["tests"])
    literals = [each for test in tests for each in both_sides(test) if not is_banned(each, limits["bans"])]
    widths = range(1, 1 + min(3 if claim["width"] is None else claim["width"], 3))
    free = [None, *{described(term) for width in widths for term in combinations(literals, width)}]
    fixed = [([described(term)], outputs if "grid" in loss else [odds_of(label)]) for term, label in first]
    best = least(lambda i: fixed[i] if i < len(fixed) else (free, outputs), claim["max_rules"] or len(fixed))

    given = read_list(claim["list"])
    terms = [term for term, _ in given.rules]
    assert terms[: len(first)] == [term for term, _ in first]
    assert not any(is_banned(each, limits["bans"]) for term in terms for each in term)
    assert limits["tests"] is None or all(set(term) <= set(literals) for term in terms[len(first) :])
    own = [*map(described, terms), None]
    value = least(lambda i: ([own[i]], [odds_of(given.outputs[i])]), len(terms))
    assert value is not None
    assert value - best <= claim["regret"] - claim["bound"]
