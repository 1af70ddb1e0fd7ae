"""The kernel refuses a list that breaks a loss or a constraint, and a bound that holds only under one."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest

import dlsym
from dlsym import kernel
from dlsym.core.documents.fields import Malformed, packed, unpacked
from dlsym.core.documents.records import list_record, literal_record
from dlsym.core.formulas.decision_list import DecisionList
from dlsym.core.formulas.literal import Literal
from dlsym.kernel import Refusal
from dlsym.kernel.tolerant.losses import Brier
from tests.kernel.tolerant.rejection import rejects

random = np.random.default_rng(0)
TABLE = {"age": random.integers(12, size=60), "job": random.choice(list("pqr"), 60)}
LABELS = ((TABLE["age"] > 6) ^ (TABLE["job"] == "p") ^ (random.random(60) < 0.2)).astype(int)
OPTIONS = {
    "costs": {"costs": [[0, 1], [3, 0]]},
    "brier": {"loss": "brier", "grid": 10},
    "tests": {"tests": ["age <= 3", "job = q"]},
    "forbid": {"forbid": ["!=", "age >"]},
    "monotone": {"monotonic_cst": {"age": 1}},
    "support": {"min_support": 17},
    "first": {"first_rules": "if age > 9 then 0"},
    "ordered": {"loss": "brier", "grid": 10, "monotonic_cst": {"age": 1}, "engine": "greedy"},
    "tabled": {"tests": 12},
    "one": {"max_rules": 1},
}


@cache
def certificate(name):
    return dlsym.shortest(TABLE, LABELS, jobs=1, **{"max_rules": 3} | OPTIONS[name]).certificate


def claiming(name, text=None, **changes):
    given = certificate(name)
    changes |= {"list": list_record(DecisionList.parse(text))} if text else {}
    return replace(given, claim={**given.claim, **changes})


def constrained(name, **changes):
    return claiming(name, constraints={**certificate(name).claim["constraints"], **changes})


def starting_with(rule):
    """Its probabilities are in order, whatever its label."""
    first = list_record(DecisionList.parse(f"{rule} else 0"))["rules"]
    constraints = {**certificate("ordered").claim["constraints"], "first": first}
    return claiming("ordered", 'if age > 9 then "4:6" else "5:5"', constraints=constraints)


def with_sets(change):
    proof = dict(certificate("support").evidence["invariant"])
    assert proof["supported"]
    proof["sets"] = packed(change(unpacked(proof, "sets", "<u8").copy()), "<u8")
    return replace(certificate("support"), evidence={"invariant": proof})


def three_classes():
    sample = {**certificate("monotone").claim["sample"], "classes": [0, 1, 2]}
    return claiming("monotone", sample=sample)


def with_tabled(**changes):
    proof = dict(certificate("tabled").evidence["invariant"])
    tabled = unpacked(proof, "tabled", "<i4")
    assert tabled.size
    for key, change in changes.items():
        kind = "<i8" if key == "bounds" else "<i4"
        proof[key] = packed(change(unpacked(proof, key, kind)), kind)
    return replace(certificate("tabled"), evidence={"invariant": proof})


REFUSALS = {
    "allows more than two rules": lambda: with_tabled(tabled=lambda states: np.append(states, 0)),
    "two rules beat the bound": lambda: with_tabled(bounds=lambda bounds: bounds + 10),
    "a label that is not a class": lambda: claiming("costs", "else 7"),
    "not on the grid": lambda: claiming("brier", 'else "3:8"'),
    "probabilities that are not": lambda: claiming("brier", "else 1"),
    "`job = p` has a test that is not allowed": lambda: claiming("tests", "if job = p then 1 else 0"),
    "`job != q` has a test that is not allowed": lambda: claiming("forbid", "if job != q then 1 else 0"),
    "opposite directions": lambda: claiming("monotone", "if age > 2 & age <= 7 then 1 else 0"),
    "`age > 2` goes against": lambda: claiming("monotone", "if age > 2 then 0 else 1"),
    "`age <= 2` goes against": lambda: claiming("ordered", 'if age <= 2 then "4:6" else "5:5"'),
    "a rule or the default decides too few": lambda: claiming("support", "if age > 10 then 1 else 0"),
    "the default decides too few": lambda: claiming("support", "if age <= 10 then 1 else 0"),
    "a first rule decides too few": lambda: constrained("first", min_support=30),
    "does not start with the first rules": lambda: claiming("first", "if age > 9 then 1 else 0"),
    "first rule's label is not a class": lambda: starting_with("if age > 9 then 7"),
    "`age > 9` goes against": lambda: starting_with("if age > 9 then 0"),
    "too many rules": lambda: claiming("first", max_rules=0),
    "`z` is not a test on": lambda: constrained("tests", tests=[literal_record(Literal("z"))]),
    "both bins and declared tests": lambda: claiming("tests", bins=3),
    "not one of numbers": lambda: constrained("monotone", monotone={"job": 1}),
    "need two classes": three_classes,
    "first state lacks some rows": lambda: with_sets(lambda sets: sets & ~np.uint64(1)),
    "lacks some of its rows": lambda: with_sets(lambda sets: np.append(sets[:1], sets[1:] & ~np.uint64(1))),
    "settle one rule": lambda: claiming("one", max_rules=2),
    "not the one proved": lambda: claiming("one", bound=certificate("one").claim["bound"] + 1),
}

MALFORMED = {
    "tabled state does not exist": lambda: with_tabled(tabled=lambda states: states - 10**6),
    "grid is not between": lambda: claiming("brier", loss={"grid": 0}),
    "for each pair of classes": lambda: claiming("costs", loss={"costs": [0, 1, 1], "unit": [1, 1]}),
    "not a natural number for": lambda: claiming("costs", loss={"costs": [0, -1, 1, 0], "unit": [1, 1]}),
    "not 1 or -1": lambda: constrained("monotone", monotone={"age": 2}),
    "no column": lambda: constrained("forbid", bans=[{"sign": "=", "column": None, "category": "p"}]),
    "takes none": lambda: constrained("forbid", bans=[{"sign": ">", "column": "age", "category": "3"}]),
}


test_refusal, test_malformed = rejects(REFUSALS, Refusal), rejects(MALFORMED, Malformed)


@pytest.mark.parametrize("name", ["tests", "forbid", "monotone", "support", "first"])
def test_a_bound_does_not_outlive_its_constraint(name):
    free = dlsym.shortest(TABLE, LABELS, max_rules=3)
    assert free.cost < dlsym.shortest(TABLE, LABELS, max_rules=3, **OPTIONS[name]).lower_bound
    with pytest.raises((Refusal, Malformed)):
        kernel.check(claiming(name, constraints=None))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("costs", "the costs are 1 for 0 as 1, 3 for 1 as 0"),
        ("brier", "multiples of 1/10"),
        ("tests", "uses only the tests `age <= 3`, `job = q` and their opposites"),
        ("forbid", "has no test of the form `!=`, `age >`"),
        ("monotone", "move the class 1 only up with age"),
        ("support", "at least 17 rows by each rule and by the default"),
        ("first", "starts with the fixed rules `if age > 9 then 0`"),
    ],
)
def test_the_claim_states_it(name, words):
    assert words in kernel.check(certificate(name))


@pytest.mark.parametrize(("classes", "grid"), [(1, 3), (2, 7), (3, 5), (4, 4)])
def test_the_nearest_probabilities_are_the_best_on_the_grid(classes, grid):
    loss, votes = Brier(tuple(range(classes)), grid), np.random.default_rng(0).integers(4, size=(classes, 80))
    points = np.array([p for p in product(range(grid + 1), repeat=classes) if sum(p) == grid])
    costs = ((points[:, None] - grid * np.eye(classes, dtype=int)) ** 2).sum(axis=2) @ votes
    channels, unavoidable = loss.channels(votes)
    assert (2 * unavoidable == costs.min(axis=0)).all() and loss.scale == Fraction(1 + (classes > 2), grid**2)
    assert (2 * (loss.by_class(channels).max(axis=0) + unavoidable) == costs.max(axis=0)).all()
