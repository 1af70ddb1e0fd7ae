"""Smallest normal forms agree with brute force, by each route through the search."""

from itertools import combinations, product
from random import Random

import pytest

import dlsym
from dlsym import CNF, DNF, Literal
from dlsym.core.formulas.formula import value
from dlsym.search.normal_forms import minimiser, solving, trees
from tests.search.normal_forms.oracle import least_cost, of_truth_table

FORMS, MEASURES = ("dnf", "cnf"), ("rules", "literals", "size")


def where(values, wanted):
    places = range(len(values).bit_length() - 1)
    points = (p for p, given in enumerate(values) if given == wanted)
    return DNF(tuple(tuple(Literal(f"x{i}", bool(p >> i & 1)) for i in places) for p in points))


def agrees(values, form, measure="rules", width=None):
    formula, free = where(values, 1), where(values, None)
    answer = dlsym.shortest(formula, dont_care=free, form=form, minimize=measure, width=width)
    least = of_truth_table(values, form, measure, width)
    assert (answer.status, answer.cost) == ("infeasible" if least is None else "optimal", least)
    if least is not None:
        assert isinstance(answer.normal_form, DNF if form == "dnf" else CNF)
        for point, wanted in enumerate(values):
            assignment = {f"x{i}": bool(point >> i & 1) for i in range(8)}
            assert wanted in (None, value(answer.normal_form, assignment))


@pytest.fixture(params=["table", "solver", "crowded", "solver and crowded", "in rounds"])
def route(request, monkeypatch):
    if "solver" in request.param:
        monkeypatch.setattr(solving, "TABLE_VARIABLES", -1)
    if "crowded" in request.param:
        monkeypatch.setattr(trees, "_MOST_NODES", 3)
    if request.param == "in rounds":
        monkeypatch.setattr(minimiser, "_SMALL_TABLE", 0)
    return Random(request.param)


@pytest.mark.parametrize(("form", "measure"), [("dnf", "rules"), ("cnf", "literals")])
def test_every_function_of_three_variables(form, measure):
    for values in product((0, 1), repeat=8):
        agrees(values, form, measure)


def test_functions_of_four_and_five_variables(route):
    for size in [16] * 30 + [32] * 6:
        values = route.choices((0, 1, None), (3, 3, route.choice((0, 2))), k=size)
        agrees(values, route.choice(FORMS), route.choice(MEASURES), route.choice((None, None, None, 3, 2, 0)))


@pytest.mark.parametrize("crowded", [False, True])
def test_tables_with_gaps(crowded, monkeypatch):
    monkeypatch.setattr(trees, "_MOST_NODES", 2 if crowded else 600)
    chance, pandas = Random(crowded), pytest.importorskip("pandas")
    cells = {"n": [1, 2, 3, 5, None], "m": [2, 4, 6], "t": ["p", "q", "r", None], "b": [True, False, None]}
    for _ in range(40):
        rows = [
            dict(zip(cells, row, strict=True)) for row in chance.sample(list(product(*cells.values())), 12)
        ]
        labels = chance.sample([0, 1] * 6, 12)
        literals = []
        for name, choices in cells.items():
            column = [row[name] for row in rows]
            for cell in choices:
                equal = {i for i, x in enumerate(column) if x == cell}
                present = {i for i, x in enumerate(column) if x is not None}
                if cell is None or name in "tb":
                    literals += [equal, set(range(12)) - equal]
                else:
                    below = {i for i in present if column[i] <= cell}
                    literals += [below, present - below]
        form, measure, width = chance.choice(FORMS), chance.choice(MEASURES), chance.choice((None, None, 2))
        sides = [[i for i in range(12) if (labels[i] == (form == "dnf")) == side] for side in (True, False)]
        frame = pandas.DataFrame(rows)
        answer = dlsym.shortest(frame, labels, form=form, minimize=measure, width=width)
        assert answer.cost == least_cost(literals, *sides, measure, width)
        assert answer.status in ("optimal", "infeasible")
        if answer.cost is not None:
            assert list(dlsym.predict(answer.decision_list, frame)) == labels


@pytest.mark.parametrize("complete", [False, True])
def test_formulas_with_relations(complete):
    tests = {
        "x > 1": lambda x, y, a: x is not None and x > 1,
        "x <= 1": lambda x, y, a: x is not None and x <= 1,
        "x > 3": lambda x, y, a: x is not None and x > 3,
        "x <= 3": lambda x, y, a: x is not None and x <= 3,
        "x is missing": lambda x, y, a: x is None,
        "y = p": lambda x, y, a: y == "p",
        "y = q": lambda x, y, a: y == "q",
        "y is missing": lambda x, y, a: y is None,
        "a": lambda x, y, a: a,
    }
    rows = [
        r for r in product((0, 2, 4, None), ("p", "q", "r", None), (0, 1)) if not (complete and None in r)
    ]
    true = {text: {i for i, row in enumerate(rows) if test(*row)} for text, test in tests.items()}
    chance, everything = Random(complete), set(range(len(rows)))
    for _ in range(20):
        pairs = [("x > 1", "y = p"), ("x <= 3", "y = q"), *chance.sample(list(combinations(tests, 2)), 2)]
        positives = set()
        for first, second in pairs:
            positives ^= true[first] & true[second]
        text = " ^ ".join(f"(({first}) & ({second}))" for first, second in pairs)
        form, measure = chance.choice(FORMS), chance.choice(MEASURES)
        positives = positives if form == "dnf" else everything - positives
        literals = [*true.values(), *(everything - held for held in true.values())]
        answer = dlsym.shortest(formula=text, form=form, minimize=measure, complete=complete)
        assert answer.status == "optimal"
        assert answer.cost == least_cost(literals, positives, everything - positives, measure)
        assert dlsym.equivalent(answer.normal_form, text, complete=complete)
        assert not (complete and "~(" in str(answer.normal_form))


def test_a_gap_above_the_relaxation_is_closed_by_branching():
    """A term holds two of a triple, so a triple takes one and a half in the relaxation, but two in a DNF."""
    rows = [[int(i == j) for j in range(6)] for i in range(6)]
    triples = [(0, 1, 2), (3, 4, 5), *product((0, 1, 2), (3, 4, 5))]
    # A term that holds some unit vectors holds the vector with a 1 for each of them.
    rows += [[int(j in group) for j in range(6)] for group in triples]
    answer = dlsym.shortest(rows, [1] * 6 + [0] * len(triples), form="dnf")
    assert (answer.status, answer.cost) == ("optimal", 4)
    assert len(answer.certificate.evidence["bound"]["pieces"][0]["nodes"]) > 1


def test_the_symmetric_function_9sym_has_84_terms():
    answer = dlsym.shortest(where([int(3 <= p.bit_count() <= 6) for p in range(512)], 1), form="dnf")
    assert (answer.status, answer.cost) == ("optimal", 84)


def test_many_variables():
    text = " | ".join(f"a{i} & b{i} | a{i} & ~b{i} & c{i}" for i in range(12))
    answer = dlsym.shortest(text, form="dnf", minimize="literals")
    assert (answer.status, answer.cost) == ("optimal", 48)


@pytest.mark.parametrize("text", ["a ^ b ^ c", "(a ^ b ^ c)" + "".join(f" & x{i}" for i in range(20))])
def test_an_interrupt_leaves_a_form_and_a_checked_bound(text, monkeypatch):
    monkeypatch.setattr(minimiser.Minimiser, "_round", lambda self, _: stop(self))

    def stop(search):
        search._settings.deadline.interrupt()
        search._settings.deadline.poll()

    answer = dlsym.shortest(text, form="dnf")
    assert (answer.status, answer.cost, answer.lower_bound, answer.interrupted) == ("feasible", 4, 1, True)
    assert dlsym.check(answer.certificate)


@pytest.mark.parametrize(
    ("limit", "text", "status"),
    [
        ("MAX_TERMS", "a ^ b ^ c", "unknown"),
        ("MAX_TERMS", "a | b | c", "feasible"),
        ("MAX_WITNESSES", "a ^ b ^ c", "feasible"),
    ],
)
def test_a_limit_is_named(limit, text, status, monkeypatch):
    monkeypatch.setattr(minimiser, limit, 2)
    answer = dlsym.shortest(text, form="dnf")
    assert answer.status == status and "more than 2" in answer.report.remarks[-1]
